"""The training mix: the games that each family's weights learn from."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from random import Random

import numpy as np

from casino import Rules
from casino.engine.deal import face_down_table
from casino.engine.table import Table
from casino.game.rules import CHOICES
from casino.inputs.rules import as_rules
from casino.strategy.evaluator.families import FAMILIES, family_of
from casino.support.errors import CasinoError


@dataclass(frozen=True)
class TrainingMix:
    """How many samples a family is trained on, and from which games."""

    samples: int
    worlds: int  # in a sample
    shares: dict[str, int]  # of a hundred samples; the rest have rules taken at random
    #: The values of `Table.pass_cost`, which the games take in turn.
    pass_costs: tuple[int, ...] = (0,)
    #: The family whose shipped weights it starts from, in place of random ones.
    starts_from: str | None = None
    #: Scales the learning rate. At the full rate, good first weights are soon lost in the noise.
    pace: float = 1.0


MIXES = {
    "one-pass": TrainingMix(24_000_000, 2, {"casino": 80, "rainbow": 5, "chameleon": 5}),
    "singles": TrainingMix(
        4_000_000,
        1,
        {
            "demon": 15,
            "american": 5,
            "demon-limited": 20,
            "superior-demon": 20,
            "thirteen-up": 5,
            "storehouse": 5,
            "canfield draw=1": 5,
            "casino passes=2": 10,
            "casino passes=3": 5,
        },
    ),
    "packets": TrainingMix(12_000_000, 1, {"canfield": 85, "superior": 8}),
    "counted-packets": TrainingMix(
        9_000_000,
        1,
        {
            "canfield passes=2": 27,
            "canfield passes=3": 33,
            "canfield passes=10": 20,
            "variegated": 10,
        },
    ),
    "klondike": TrainingMix(16_000_000, 2, {"klondike": 72, "klondike-1911": 22}),
    "klondike-redeals": TrainingMix(
        10_000_000,
        1,
        {"klondike draw=3 passes=3": 40, "vegas": 8, "klondike draw=3 passes=unlimited": 45},
    ),
    "hidden-packets": TrainingMix(
        5_000_000,
        1,
        {
            "canfield packet=top": 50,
            "bsd": 24,
            "canfield packet=top passes=3": 6,
            "klondike draw=3 packet=top passes=3": 6,
            "klondike draw=3 packet=top passes=unlimited": 6,
        },
        starts_from="packets",
        pace=0.03,
    ),
    "paid-passes": TrainingMix(
        12_000_000,
        1,
        {"bsd": 56, "canfield": 14, "demon": 7, "klondike draw=3 passes=unlimited": 9, "vegas": 4},
        (8, 2, 8, 8, 16, 8, 4, 8, 8, 40, 8),
        starts_from="packets",
    ),
}

_RANDOM_OPTIONS: dict[str, list[object]] = {
    "decks": [1, 1, 1, 2],
    "piles": [3, 4, 4, 5, 6, 7],
    "reserve": [0, 7, 10, 13, 13, 16],
    "base": ["dealt", "A"],
    "draw": [1, 1, 2, 3, 3, 4],
    "passes": [1, 2, 3, 5, "unlimited"],
    **{key: list(CHOICES[key]) for key in ("layout", "build", "moves", "spaces", "packet")},
    **{key: [True, True, False] for key in ("auto_fill", "build_on_base")},
    **{key: [False, False, False, True] for key in ("reserve_open", "take_back", "forced_wrap")},
}


def table_of(rules: Rules, pass_cost: int) -> Table:
    """Return a game's face-down table, as a policy has it where a pass costs so much."""
    table: Table = face_down_table(rules).copy().view(np.recarray)[0]
    table.pass_cost = pass_cost
    return table


def games_of(family: str, random: Random) -> list[Table]:
    """List a hundred games, each of which is to give as many samples as any other."""
    shares, costs = MIXES[family].shares, cycle(MIXES[family].pass_costs)
    named = (as_rules(game) for game, share in shares.items() for _ in range(share))
    games = [table_of(rules, next(costs)) for rules in named]
    while len(games) < 100:
        with suppress(CasinoError):
            options = {key: random.choice(values) for key, values in _RANDOM_OPTIONS.items()}
            table = table_of(Rules().replace(**options), next(costs))
            games += [table] * (FAMILIES[family_of(table)] == family)
    return games
