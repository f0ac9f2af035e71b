"""The values of a policy's swept parameter, set against one another deal by deal."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from casino.game.paytable import Paytable
from casino.game.rules import Rules, format_options
from casino.stats import pooling
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates
from casino.stats.intervals import Confidence, Floats
from casino.stats.outcomes import KEPT_CODE, distinct, price
from casino.stats.paired_comparison import PairedComparison, PairedSample
from casino.stats.runs import Run


class _Value(NamedTuple):
    game: Analysis
    player: PlayerEstimates


@dataclass(frozen=True)
class ValueComparison:
    """One policy on one game: the value that made the most, against each of the others."""

    game: Analysis
    #: Its name without the swept parameters.
    policy: str
    #: As `lead=2`, from best to worst.
    values: Sequence[str]
    pairs: Sequence[PairedComparison]


def compare_values(games: Sequence[Analysis]) -> list[ValueComparison]:
    """Compare the values of each swept policy, on each set of rules."""
    groups: dict[tuple[Rules, Paytable, str], dict[str, _Value]] = {}
    for game, run in [(each, run) for each in games for run in each.runs]:
        for place, params in run.swept_policies.items():
            player = game.named(run.policies[place].name)
            assert run.sweep
            assert player
            values = groups.setdefault((game.rules, game.paytable, run.sweep.players[place]), {})
            values.setdefault(format_options(params), _Value(game, player))
    return [_against_best(key[-1], values) for key, values in groups.items() if len(values) > 1]


def _against_best(policy: str, values: Mapping[str, _Value]) -> ValueComparison:
    """The hands choose the best, so the intervals are corrected for every pair of values."""
    names = sorted(values, key=lambda name: -values[name].player.ev.value)
    best, *others = (values[name] for name in names)
    among = math.comb(len(values), 2)
    pairs = [PairedComparison(best.player, b.player, _pairing(best, b), among) for b in others]
    return ValueComparison(best.game, policy, names, pairs)


def _pairing(first: _Value, second: _Value) -> PairedSample:
    gaps: Counter[int] = Counter()
    anytime = False
    for (ours, a), (theirs, b) in product(_kept(*first), _kept(*second)):
        if (ours.deals.first, ours.deals.packs_hash) == (
            theirs.deals.first,
            theirs.deals.packs_hash,
        ):
            both = min(len(a), len(b))
            gaps.update(distinct(a[:both] - b[:both]))
            anytime |= bool(ours.precision_cents or theirs.precision_cents)
    return PairedSample(gaps, gaps, Confidence(first.game.level, anytime))


def _kept(game: Analysis, player: PlayerEstimates) -> Iterator[tuple[Run, Floats]]:
    """The runs that count for it, no two with a deal in common, and the net of each deal kept."""
    for run in pooling.pool(game.runs, game.level, pooling.key(player.tally)).runs:
        place = [tally.name for tally in run.policies].index(player.name)
        if run.sweep is None:
            continue
        if not game.paytable.depends_on_play:
            yield run, player.net_cents[np.frombuffer(run.sweep.cards.get(place, b""), np.uint8)]
        elif kept := run.sweep.outcomes.get(place):
            yield run, price(np.frombuffer(kept, KEPT_CODE), game.paytable, game.rules.decks).net
