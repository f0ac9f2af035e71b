"""The controller of both front ends for drills: one round, a drill after another.

Each action returns what to tell the player, or raises a CasinoError that says why not.
"""

from collections.abc import Sequence

from casino.drills.deck import Deck
from casino.drills.drill import Drill, Try, Verdict
from casino.game.cards import Move
from casino.position.hand import View
from casino.report import drill_report
from casino.support.errors import InputError


class DrillRound:
    """Sets drills in turn. Only the first try at each is recorded, and the player may try again."""

    def __init__(self, deck: Deck, drills: Sequence[Drill]) -> None:
        self.deck, self._drills, self._at = deck, drills, 0
        #: Whether the first try was right, by the drill's place in the round.
        self._solved: dict[int, bool] = {}
        self.attempt = Try(self.drill.view)
        self.is_answered = False

    @property
    def drill(self) -> Drill:
        return self._drills[self._at]

    @property
    def view(self) -> View:
        return self.attempt.view

    @property
    def title(self) -> str:
        return (
            f"Drill {self._at + 1} of {len(self._drills)}, from {drill_report.source(self.drill)}"
        )

    @property
    def score(self) -> str:
        return f"{sum(self._solved.values())} of {len(self._solved)} solved" if self._solved else ""

    @property
    def is_last(self) -> bool:
        return self._at + 1 == len(self._drills)

    @property
    def question(self) -> str:
        return drill_report.question(self.drill)

    @property
    def comes_back(self) -> str:
        return drill_report.comes_back(self.deck, self.drill)

    def play(self, moves: Sequence[Move]) -> str:
        """Add moves to the try. Once that is whole, it is for `settle` to say what came of it."""
        self.attempt.play(moves)
        top = self.view.waste_top
        turned = f"Turned to the {top}." if top else "Turned the waste over."
        prices = drill_report.prices(self.view, self.drill.staked)
        return "" if self.attempt.is_whole else f"{turned} Play a card, or turn on.{prices}"

    def restart(self) -> str:
        """Go back to the drill's position."""
        self.attempt = Try(self.drill.view)
        return self.question

    def settle(self, verdict: Verdict) -> str:
        """Tell the verdict on the whole try: with the answer if it is right, else to try again."""
        self.restart()
        self._record(verdict.is_right)
        told = drill_report.verdict(self.drill, verdict)
        return f"{told} {self.answer()}" if verdict.is_right else told

    def answer(self) -> str:
        """Give the answer. Asking for it before a try is a miss."""
        self.restart()
        self._record(False)
        self.is_answered = True
        return "\n".join(drill_report.answer(self.drill))

    def advance(self) -> str:
        """Go on to the next drill. One that was not tried stays as it stood."""
        if self.is_last:
            raise InputError("that was the last drill of the round")
        self._at, self.is_answered = self._at + 1, False
        return self.restart()

    def summary(self) -> list[str]:
        results = [(self._drills[at], solved) for at, solved in self._solved.items()]
        return drill_report.summary(self.deck, results)

    def _record(self, solved: bool) -> None:
        if self._at not in self._solved:
            self.deck.record(self.drill, solved)
            self._solved[self._at] = solved
