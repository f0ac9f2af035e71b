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

    millions: tuple[float, ...]  # of samples in all, by the end of each stage
    #: The share of tied rivals that are tried. Those of one hand share its luck, so it is lower
    #: where a hand has many.
    rival_rate: float
    shares: dict[str, int]  # in percent of the work; the rest goes to rules taken at random
    #: The values of `Table.pass_cost`, which the games take in turn.
    pass_costs: tuple[int, ...] = (0,)

    @property
    def stages(self) -> list[int]:
        return [round(1_000_000 * samples) for samples in self.millions]


MIXES = {
    "one-pass": TrainingMix((1, 4, 16, 64), 0.7, {"casino": 86, "rainbow": 3, "chameleon": 3}),
    "singles": TrainingMix(
        (1.5,),
        0.15,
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
    "packets": TrainingMix((1, 5, 12), 0.15, {"canfield": 87, "superior": 6}),
    "counted-packets": TrainingMix(
        (3,), 0.4, {"canfield passes=3": 40, "canfield passes=2": 25, "canfield passes=10": 23}
    ),
    "two-packs": TrainingMix(
        (1, 4, 10),
        0.15,
        {"variegated": 62, "variegated passes=2": 8, "canfield decks=2 piles=7 passes=3": 15},
    ),
    "klondike": TrainingMix((1, 5, 16), 0.5, {"klondike": 94}),
    "klondike-redeals": TrainingMix(
        (1, 4, 12, 40),
        0.2,
        {"klondike draw=3 passes=unlimited": 58, "klondike draw=3 passes=3": 26, "vegas": 9},
    ),
    "hidden-packets": TrainingMix(
        (2.5, 8),
        0.15,
        {
            "canfield packet=top": 50,
            "bsd": 24,
            "canfield packet=top passes=3": 6,
            "klondike draw=3 packet=top passes=3": 6,
            "klondike draw=3 packet=top passes=unlimited": 6,
        },
    ),
    "paid-passes": TrainingMix(
        (1, 5, 12),
        0.3,
        {"bsd": 66, "canfield": 11, "demon": 5, "klondike draw=3 passes=unlimited": 7, "vegas": 3},
        (8, 2, 8, 8, 16, 8, 4, 8, 8, 40, 8),
    ),
    "klondike-piles": TrainingMix((1, 8, 20, 40), 0.5, {"klondike-1911": 96}),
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
    """List a hundred games, each of which is to have as much work as any other."""
    shares, costs = MIXES[family].shares, cycle(MIXES[family].pass_costs)
    named = (as_rules(game) for game, share in shares.items() for _ in range(share))
    games = [table_of(rules, next(costs)) for rules in named]
    while len(games) < 100:
        with suppress(CasinoError):
            options = {key: random.choice(values) for key, values in _RANDOM_OPTIONS.items()}
            table = table_of(Rules().replace(**options), next(costs))
            games += [table] * (FAMILIES[family_of(table)] == family)
    return games
