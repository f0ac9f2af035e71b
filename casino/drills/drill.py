"""A drill, the moves of a try at it, and the coach's verdict on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from casino.coach.findings import Mistake, Reason
from casino.game.cards import Move
from casino.ledger.records import DrillKey
from casino.position.hand import View
from casino.stats.intervals import Estimate


@dataclass(frozen=True, kw_only=True)
class Drill:
    """A position as its player saw it, with the best plan and the try that goes wrong."""

    key: DrillKey
    view: View
    kind: str
    plan: tuple[Move, ...]
    #: What the player did, or in the first set what is tempting.
    wrong: tuple[Move, ...]
    #: Whether amounts are dollars, and not points.
    staked: bool = True
    #: The review's finding, if it is the player's own error.
    error: Mistake | None = None
    #: In the first set: what it teaches, and the number of the strategy card's rule, if any.
    lesson: str = ""
    rule: int = 0
    #: Whether that is the card for a player who tracks the packets.
    tracking: bool = False


class Try:
    """The moves of a try so far. A free turn to a seen card decides nothing, so it goes on."""

    def __init__(self, start: View) -> None:
        #: The position before each move. A whole try adds none, as it may turn up a card.
        self._views = [start]
        self.moves: tuple[Move, ...] = ()
        self.is_whole = False

    @property
    def view(self) -> View:
        return self._views[-1]

    def play(self, moves: Iterable[Move]) -> None:
        """Play moves until the try is whole, and ignore the rest. An illegal one is refused."""
        for move in moves:
            if self.is_whole:
                return
            after = self.view.after(move)
            self.moves += (move,)
            shows = after.table.cards_seen > self.view.table.cards_seen
            self.is_whole = move.source != "d" or shows or self.view.price_of(move) > 0
            if not self.is_whole:
                self._turn_to(after)

    def stop(self) -> None:
        """Make it the try to stop the hand, which turning first does not change."""
        self.moves, self.is_whole = (), True

    def _turn_to(self, view: View) -> None:
        """Go on to a view. Where passes are free, turns that went full circle are dropped."""
        wastes = [each.waste for each in self._views]
        if view.waste in wastes and not isinstance(view.rules.passes, int):
            turns = wastes.index(view.waste)
            self._views, self.moves = self._views[: turns + 1], self.moves[:turns]
        else:
            self._views.append(view)


def first_try(view: View, moves: Iterable[Move]) -> tuple[Move, ...]:
    """Return as much of a line as makes one try."""
    attempt = Try(view)
    attempt.play(moves)
    return attempt.moves


class Verdict(NamedTuple):
    """What a try loses against the best plan, and why."""

    moves: tuple[Move, ...]
    cost: Estimate
    reason: Reason | None = None

    @property
    def is_right(self) -> bool:
        """Whether it is level with the best plan: no loss shows above the noise."""
        return self.cost.low <= 0


def known_verdict(drill: Drill, moves: Sequence[Move]) -> Verdict | None:
    """Judge the two tries that need no trials: the best, and the error that a review priced."""
    moves = tuple(moves)
    if moves == first_try(drill.view, drill.plan):
        return Verdict(moves, Estimate(0.0, 0.0, 0.0))
    if drill.error and moves == drill.wrong:
        return Verdict(moves, drill.error.cost, drill.error.reason)
    return None


def judge(drill: Drill, moves: Sequence[Move]) -> Verdict:
    """Price a whole try, followed by the best that can follow it, against the drill's plan."""
    if known := known_verdict(drill, moves):
        return known
    from casino.coach.advice import advise, price_move

    plan = price_move(advise(drill.view, drill.plan), moves)
    return Verdict(tuple(moves), plan.cost, plan.reason if plan.is_worse else None)
