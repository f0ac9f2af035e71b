"""The screen on which a hand of real cards is typed in and advised."""

from functools import partial

from textual import events

from casino.play import words
from casino.play.card_style import CardStyle
from casino.play.live_advice import HELP, LiveAdvisor
from casino.play.screen.base_screen import BaseScreen
from casino.play.screen.layout import Highlights

_LONGEST = 600


class LiveScreen(BaseScreen):
    """A line editor above the table, whose lines go to a `LiveAdvisor`."""

    def __init__(self, live: LiveAdvisor, card_style: CardStyle) -> None:
        super().__init__(card_style)
        self.live, self._typed = live, ""

    def on_mount(self) -> None:
        self._answer(None)

    def on_paste(self, event: events.Paste) -> None:
        self._typed = (self._typed + " ".join(event.text.split()))[:_LONGEST]
        self.redraw()

    def press(self, key: str) -> None:
        if key in ("?", "f1"):
            self.show_page("Advice for a real pack", HELP)
        elif key == "backspace":
            self._typed = self._typed[:-1]
        elif key == "escape":
            self._typed = ""
        elif key == "enter" and self._typed.strip() in ("quit", "q", "exit"):
            self.app.exit()
        elif key == "enter" and not self.is_working:
            self._answer(self._typed)
        elif key == "space" or len(key) == 1:
            self._typed = (self._typed + key.replace("space", " "))[:_LONGEST]

    def _answer(self, line: str | None) -> None:
        self._typed = ""
        self.run_in_background("a hint", partial(self._execute, line), self._show)

    def _execute(self, line: str | None) -> list[str]:
        answer = "" if line is None else self.live.execute(line)
        return [answer] if answer else self.live.prompt(brief=True)

    def _show(self, lines: list[str]) -> None:
        if lines == [HELP]:
            self.show_page("Advice for a real pack", HELP)
            self._answer(None)
        else:
            self.say_hint(lines)

    def redraw(self) -> None:
        view = self.live.hand.view
        if view:
            self.table_widget.show(view, Highlights())
        keys = [
            ("enter", "done" if self._typed or self.live.hand.awaited else "I followed the hint")
        ]
        about = ", ".join(["Real cards", *self.live.outlay()])
        self.paint(
            (f"> {self._typed[len(about) - 70 :]}_", about),
            words.standing(view, view.paytable, staked=True) if view else [],
            self.message,
            [*keys, ("?", "help"), ("", "or type a move, undo, fix or quit")],
        )
