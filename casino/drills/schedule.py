"""Leitner's boxes: a drill that is solved moves up a box and waits longer; a miss starts again."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from casino.ledger.records import DrillKey, DrillTry

#: The days that a drill waits in each box. One that is solved in the last is learnt.
WAITS = (1, 3, 7, 14, 30)


class Standing(NamedTuple):
    """Where a drill stands. A new one is in the first box, and has no day yet."""

    box: int = 1
    due: date | None = None

    @property
    def is_learnt(self) -> bool:
        return self.box > len(WAITS)

    @property
    def is_new(self) -> bool:
        return self.due is None and not self.is_learnt

    def is_due(self, day: date) -> bool:
        """Whether it has been tried, and its wait is over."""
        return self.due is not None and self.due <= day

    def after(self, solved: bool, day: date) -> "Standing":
        """Return the standing after a try. Solving a drill before its day changes nothing."""
        if solved and not (self.is_new or self.is_due(day)):
            return self
        box = self.box + 1 if solved else 1
        return Standing(box, day + timedelta(WAITS[box - 1]) if box <= len(WAITS) else None)


def standings(tries: Iterable[DrillTry]) -> dict[DrillKey, Standing]:
    """Work out where each drill stands from its tries, oldest first. Days are local."""
    found: dict[DrillKey, Standing] = {}
    for drill, at, solved in tries:
        found[drill] = found.get(drill, Standing()).after(solved, at.astimezone().date())
    return found
