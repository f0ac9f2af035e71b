"""When a run that plays to a precision may stop.

The intervals behind this hold at every number of hands at once, so asking as often as one likes
and stopping at the first yes keeps their confidence. Reports on such a run use the same ones.
"""

import math
from collections.abc import Iterator

from casino.stats.estimates import PlayerEstimates
from casino.stats.intervals import Confidence
from casino.stats.runs import Run

#: What to tell someone who has stopped or resumed a run of a fixed length.
LOOKING = (
    "Stopping, looking and resuming voids a fixed interval, if what you see decides whether you go "
    "on. To stop when the answer is clear, use simulate --precision, whose intervals hold however "
    "often you look."
)


def precise_enough(run: Run) -> bool:
    """Whether both ends of each policy's expected value lie within the run's precision of it."""
    return run.hands > 0 and all(shortfall <= 1 for shortfall in _shortfalls(run))


def hands_needed(run: Run) -> int:
    """Roughly the hands in all after which the run will be precise enough."""
    return math.ceil(run.hands * max([1.0, *_shortfalls(run)]) ** 2) if run.hands else 1


def _shortfalls(run: Run) -> Iterator[float]:
    """Each policy's margin, as a multiple of the precision.

    The ceiling is left out, since more hands never close the gap that undecided deals leave.
    """
    if run.precision_cents is None:
        raise ValueError("the run has no precision to reach")
    confidence = Confidence(run.confidence, anytime=True)
    for tally in run.policies:
        ev = PlayerEstimates.of(tally, run.rules, run.paytable, confidence).ev
        yield 100 * ev.margin / run.precision_cents
