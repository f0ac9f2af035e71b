"""The screen on which a recorded hand is stepped through."""

from collections.abc import Callable
from pathlib import Path

from textual.timer import Timer

from casino.coach import messages
from casino.coach.findings import Review
from casino.ledger.records import HandRecord
from casino.play.card_style import CardStyle
from casino.play.hindsight import Hindsight, find_best_play
from casino.play.replay import Replay
from casino.play.screen.base_screen import BaseScreen
from casino.play.screen.layout import Highlights, highlight_move
from casino.report.coach_report import told_errors
from casino.support.errors import InputError

HELP = """\
right or left       The next move, or the one before. The cards about to move are lit.
pagedown or pageup  Ten moves on, or back.
home or end         The deal, or the last position.
space               Play the moves by themselves, or pause.

r   The review: your errors, priced on what you could see, and your luck.
e   The next error, from the costliest down.
t   Try it yourself: play on from this position, for practice.
b   What the deal could have paid with every card known, at the move that lost it.
l   Switch between the hand as it was played and the best line.
v   The cards seen so far, and those not yet seen.
i   The rules of this game.
q   Leave."""

_STEPS = {"right": 1, "enter": 1, "left": -1, "backspace": -1, "pagedown": 10, "pageup": -10}
_SECONDS_A_MOVE = 0.6


class ReplayScreen(BaseScreen):
    """Steps through a `Replay`, and shows its review and its best line."""

    def __init__(
        self,
        record: HandRecord,
        card_style: CardStyle,
        hindsight: Hindsight | None = None,
        first_key: str = "",
        ledger: Path | None = None,
        practise: Callable[[int], object] | None = None,
    ) -> None:
        """`practise` is told after how many moves the player wants to take over."""
        super().__init__(card_style)
        self.replay, self._first_key = Replay(record), first_key
        self._ledger, self._practise = ledger, practise
        self._review: Review | None = None
        self._hindsight = hindsight
        self._autoplay: Timer | None = None
        if hindsight:
            self._show_hindsight(hindsight)

    def on_mount(self) -> None:
        if self._first_key:
            self.press(self._first_key)

    def press(self, key: str) -> None:
        replay, was_playing = self.replay, self._autoplay
        self._pause()
        self.message = ""
        match key:
            case "q" | "escape":
                self._leave()
            case "t":
                self._take_over()
            case "e" if self._review:
                self._next_error(self._review)
            case "r" | "e":
                self.review_in_background(self._ledger, replay.record, self._show_review)
            case "?" | "f1":
                self.show_page("Replaying a hand", HELP)
            case "i":
                self.show_rules(replay.record)
            case "v":
                self.show_seen(replay.view)
            case "home" | "end":
                replay.go(0 if key == "home" else replay.length)
            case "space" if not was_playing:
                self._autoplay = self.set_interval(_SECONDS_A_MOVE, lambda: self.act(self._advance))
            case "l" if self._hindsight:
                self._switch_line(self._hindsight)
            case "b" if self._hindsight:
                self._show_hindsight(self._hindsight)
            case "b" | "l":
                self.run_in_background(
                    "the best play", lambda: find_best_play(replay.record), self._show_hindsight
                )
            case _:
                replay.go(replay.step + _STEPS.get(key, 0))

    def _leave(self) -> None:
        if len(self.app.screen_stack) > 1:
            self.app.pop_screen()
        else:
            self.app.exit()

    def _take_over(self) -> None:
        replay = self.replay
        if not (replay.as_played and self._practise and replay.record.settled):
            raise InputError("practice starts from a settled hand as it was played")
        if replay.view.cards_home == replay.view.rules.cards:
            raise InputError("nothing is left to play here; step back first")
        self._practise(replay.step)
        self._leave()

    def _as_played(self, step: int) -> None:
        self.replay = Replay(self.replay.record)
        if self._review:
            self.replay.mark(self._review)
        self.replay.go(step)

    def _show_review(self, review: Review) -> None:
        """Go to the costliest error, and show the review's page over it."""
        record, self._review, self.message = self.replay.record, review, ""
        self._as_played(review.costliest[0].number - 1 if review.errors else self.replay.step)
        if self.is_active:
            self.show_page(f"The review of hand {record.id}", review_page(record, review))

    def _next_error(self, review: Review) -> None:
        steps = [error.number - 1 for error in review.costliest]
        if not steps:
            raise InputError("the review found no error in this hand")
        here = steps.index(self.replay.step) if self.replay.step in steps else -1
        self._as_played(steps[(here + 1) % len(steps)])

    def _advance(self) -> None:
        self.replay.go(self.replay.step + 1)
        if self.replay.next_move is None:
            self._pause()

    def _pause(self) -> None:
        if self._autoplay:
            self._autoplay.stop()
        self._autoplay = None

    def _show_hindsight(self, hindsight: Hindsight) -> None:
        self._hindsight, self.message = hindsight, hindsight.verdict
        self._as_played(hindsight.divergence)

    def _switch_line(self, hindsight: Hindsight) -> None:
        """Switch between the hand as played and the best line, no later than where they part."""
        shown = self.replay
        self._as_played(min(shown.step, hindsight.divergence))
        if shown.as_played:
            step, self.replay = self.replay.step, Replay(shown.record, hindsight.line)
            self.replay.go(step)

    def redraw(self) -> None:
        replay, move = self.replay, self.replay.next_move
        self.table_widget.show(replay.view, highlight_move(move) if move else Highlights())
        keys = [
            ("left", "back"),
            ("right", "on"),
            ("e", "errors") if replay.errors else ("r", "review"),
        ]
        keys.append(("t", "try it"))
        if self._hindsight:
            keys.append(("l", "best line" if replay.as_played else "as played"))
        else:
            keys.append(("b", "best"))
        keys += [("?", "help"), ("q", "leave")]
        title = replay.title, "".join(replay.outlay()).capitalize()
        self.paint(title, replay.standing(), self.message or replay.caption(), keys)


def review_page(record: HandRecord, review: Review) -> str:
    """Word a review: the split of the result, each error, and the best play."""
    errors = [f"{label}: {text}" for label, text in told_errors(record, review)]
    split, best = messages.split(review, record.staked), messages.all_seeing(review, record.staked)
    return "\n\n".join([split, *errors, best])
