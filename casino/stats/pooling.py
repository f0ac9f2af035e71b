"""Several runs of one game as one sample, with no deal counted twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from casino.game.outcome import Outcome
from casino.game.paytable_use import indistinguishable, widest_use
from casino.stats.intervals import Confidence
from casino.stats.outcomes import OutcomeCounts
from casino.stats.runs import Gaps, Joint, Run, SolverBounds, Tally
from casino.support.errors import InputError, quoted

#: What makes two tallies the same player: a policy's name, or one side of the ceiling.
Key = tuple[str, str]
FOUND: Key = ("found", "")
UPPER: Key = ("upper", "")


class PoolingError(InputError):
    """Two runs cannot be taken as one sample."""

    def __init__(self, a: Run, b: Run, why: str) -> None:
        self.runs, self.why = sorted((a.id or 0, b.id or 0)), why
        super().__init__(
            f"runs {self.runs[0]} and {self.runs[1]} cannot be pooled, because {why}; "
            "report on one at a time"
        )


@dataclass(frozen=True)
class Pool:
    """The runs that count for one player, or for two on the same deals."""

    runs: Sequence[Run]
    #: The runs from which intervals are made: the same ones, or those of a fixed length alone.
    basis: Sequence[Run]
    confidence: Confidence


def key(tally: Tally) -> Key:
    """Identify a tally's player across runs."""
    return tally.kind, tally.name if tally.kind == "policy" else ""


def pool(runs: Sequence[Run], level: float, player: Key, *others: Key) -> Pool:
    """Choose the runs that count for these players together, and the kind of interval.

    One run that stopped on its results needs the wider kind of interval for all that is pooled
    with it. So the intervals use its hands only if there are enough of them to make up for that.
    """
    runs = [run for run in runs if {player, *others} <= set(_keys(run))]
    _refuse_unlike(runs, player)
    counting = _distinct(runs, player)
    fixed, anytime = Confidence(level), Confidence(level, anytime=True)
    if all(run.precision_cents is None for run in counting):
        return Pool(counting, counting, fixed)
    planned = _distinct([run for run in runs if run.precision_cents is None], player)
    if planned and _reference_width(planned, fixed) <= _reference_width(counting, anytime):
        return Pool(counting, planned, fixed)
    return Pool(counting, counting, anytime)


def total_tally(runs: Sequence[Run], player: Key) -> Tally:
    """A player's hands in the runs of a pool."""
    parts = [_tally(run, player) for run in runs]
    return replace(
        parts[0],
        histogram=tuple(map(sum, zip(*(part.histogram for part in parts), strict=True))),
        outcomes=_total_outcomes(parts),
        circled=sum(part.circled for part in parts),
        stakes=widest_use(*(part.stakes for part in parts)),
    )


def total_bounds(runs: Sequence[Run]) -> SolverBounds:
    """The solver's result in the runs of a pool."""
    return SolverBounds.of(total_tally(runs, FOUND), total_tally(runs, UPPER))


def total_joint(runs: Sequence[Run], a: Key, b: Key) -> Joint:
    """Hands by (cards of a, cards of b), in the runs of a pool."""
    total: Counter[tuple[int, int]] = Counter()
    for run in runs:
        i, j = _keys(run).index(a), _keys(run).index(b)
        for (first, second), hands in run.joints[min(i, j), max(i, j)].items():
            total[(first, second) if i < j else (second, first)] += hands
    return total


def total_gaps(runs: Sequence[Run], a: Key, b: Key) -> Gaps:
    """Hands by how much more they netted a than b, in runs of a pool that keep that."""
    total: Counter[int] = Counter()
    for run in runs:
        i, j = _keys(run).index(a), _keys(run).index(b)
        for cents, hands in run.gaps[min(i, j), max(i, j)].items():
            total[cents if i < j else -cents] += hands
    return total


def distinct_hands(runs: Sequence[Run]) -> int:
    """The deals that some run played."""
    total = 0
    reached: dict[str, int] = {}
    for run in sorted(runs, key=lambda run: _span(run).start):
        span, source = _span(run), _source(run)
        total += len(range(max(span.start, reached.get(source, 0)), span.stop))
        reached[source] = max(span.stop, reached.get(source, 0))
    return total


def _total_outcomes(parts: Sequence[Tally]) -> OutcomeCounts | None:
    total: Counter[Outcome] = Counter()
    for part in parts:
        if part.outcomes is None:
            return None
        total.update(part.outcomes)
    return total


def _refuse_unlike(runs: Sequence[Run], player: Key) -> None:
    for (a, first), (b, second) in combinations([(run, _tally(run, player)) for run in runs], 2):
        if first.params != second.params:
            raise PoolingError(a, b, f"{_name(player)} had different parameters in them")
        # Every release promises to play the shipped `greedy` alike, whatever else has changed.
        promised = a.version != b.version and first.spec == second.spec == "greedy"
        if first.source_hash != second.source_hash and not promised:
            raise PoolingError(a, b, f"the source of {_name(player)} changed between them")
        if not indistinguishable(
            a.paytable, b.paytable, widest_use(first.stakes, second.stakes), a.rules.decks
        ):
            raise PoolingError(a, b, f"{_name(player)} played for different paytables in them")


def _reference_width(runs: Sequence[Run], confidence: Confidence) -> float:
    """How wide an interval so many tosses of a coin get, so that no result sways the choice."""
    hands = sum(run.hands for run in runs)
    return confidence.mean((0, 1), (hands / 2, hands / 2)).width


def _distinct(runs: Sequence[Run], player: Key) -> list[Run]:
    """Drop each run whose deals all lie in another. Of equals, keep one that ran as planned.

    A run keeps totals and not single deals, so any other overlap cannot be taken out.
    """

    def precedence(run: Run) -> tuple[int, bool, bool]:
        return -run.hands, not run.complete, run.precision_cents is not None

    kept: list[Run] = []
    for run in sorted(runs, key=precedence):
        span, repeats = _span(run), False
        for other in kept:
            if _source(run) != _source(other):
                why = f"{_name(player)} played a packs file that may repeat deals of the other"
                raise PoolingError(other, run, why)
            inside = [deal in _span(other) for deal in (span[0], span[-1])]
            if any(inside) and not all(inside):
                raise PoolingError(other, run, f"{_name(player)} played only some deals in both")
            repeats |= all(inside)
        if not repeats:
            kept.append(run)
    return kept


def _keys(run: Run) -> list[Key]:
    return [key(tally) for tally in run.tallies]


def _tally(run: Run, player: Key) -> Tally:
    return run.tallies[_keys(run).index(player)]


def _source(run: Run) -> str:
    """Empty for numbered deals."""
    return run.deals.packs_hash or run.deals.packs_path or ""


def _span(run: Run) -> range:
    first = run.deals.first or 0
    return range(first, first + run.hands)


def _name(player: Key) -> str:
    return quoted(player[1]) if player[0] == "policy" else "the solver"
