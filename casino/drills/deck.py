"""One player's drills, where each stands, and which of them make the next round."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from casino.drills.drill import Drill
from casino.drills.schedule import Standing, standings
from casino.ledger.records import DrillTry

if TYPE_CHECKING:
    from casino.ledger import Ledger


def now() -> datetime:
    return datetime.now(UTC)


class Deck:
    """Holds the drills that a player has asked for, and records the tries at them."""

    def __init__(self, ledger: "Ledger", player: str, drills: Sequence[Drill]) -> None:
        self._ledger, self.player, self.drills = ledger, player, drills
        self._standings = standings(ledger.drills.tries(player))

    @property
    def today(self) -> date:
        return now().astimezone().date()

    def standing(self, drill: Drill) -> Standing:
        return self._standings.get(drill.key, Standing())

    def record(self, drill: Drill, solved: bool) -> None:
        self._ledger.drills.save(self.player, DrillTry(drill.key, now(), solved))
        self._standings = standings(self._ledger.drills.tries(self.player))

    def ready(self) -> list[Drill]:
        """List those that are due, longest first; the player's new errors; then the first set."""
        due = [drill for drill in self.drills if self.standing(drill).is_due(self.today)]
        new = [drill for drill in self.drills if self.standing(drill).is_new]
        own = _by_turns([drill for drill in new if drill.error])
        return [*sorted(due, key=self._day), *own, *(drill for drill in new if not drill.error)]

    def resting(self) -> list[Drill]:
        """List the others, the soonest due first and the learnt last."""
        ready = {drill.key for drill in self.ready()}
        return sorted((drill for drill in self.drills if drill.key not in ready), key=self._day)

    def _day(self, drill: Drill) -> date:
        return self.standing(drill).due or date.max


def _by_turns(drills: Sequence[Drill]) -> list[Drill]:
    """Let the kinds take turns, each with its costliest error first, so that a round is mixed."""
    met: Counter[str] = Counter()

    def turn(drill: Drill) -> int:
        met[drill.kind] += 1
        return met[drill.kind]

    return sorted(sorted(drills, key=lambda d: -d.error.cost.value if d.error else 0), key=turn)
