"""Drills in line mode, for pipes and screen readers."""

from collections.abc import Callable
from typing import TextIO

from rich.console import Console

from casino.api.precompile import wait_for_precompile
from casino.api.progress_bar import showing_progress
from casino.drills.drill import judge, known_verdict
from casino.play import words
from casino.play.card_style import CardStyle
from casino.play.drill_round import DrillRound
from casino.play.line_mode import read_lines
from casino.play.typed_moves import typed_moves
from casino.position import stock_reach
from casino.support.errors import InputError
from casino.support.progress import progress_task

HELP = """\
A try is one move. You may first turn the stock through cards that you have seen.
  rf, w2, 13x4  a source (r reserve, w waste, 1-9 pile) and a target (f is home)
  r, w, 3       a source alone makes its obvious move
  d             turn the stock; or: turn 3 times, to 6C
  stop          your try is to end the hand here
  undo          take back your turns
  table, seen   show the table again; the stock cards seen so far
  rules         explain this game
  answer, a     give up, and see the answer
  skip          leave this drill for another day
  quit, q       end the round"""

_ALIASES = {"?": "help", "a": "answer", "u": "undo", "q": "quit", "exit": "quit"}


class DrillLines:
    """Plays a round from typed lines. Once a drill is answered, the next is set at once."""

    def __init__(
        self, drills: DrillRound, console: Console, card_style: CardStyle, source: TextIO
    ) -> None:
        self._round, self._console, self._card_style = drills, console, card_style
        typed = ("".join(line.lower().split()) for line in read_lines(source, console))
        self._lines = (_ALIASES.get(line, line) for line in typed if line)
        self._commands: dict[str, Callable[[], str]] = {
            "help": lambda: HELP,
            "table": self._table,
            "seen": lambda: "\n".join([*words.seen(drills.view, 78), *words.unseen(drills.view)]),
            "reach": lambda: stock_reach.listing(drills.view),
            "rules": lambda: "\n".join(
                words.rules_and_wager(drills.view.rules, drills.view.paytable)
            ),
            "undo": lambda: f"Back at the start. {drills.restart()}",
            "answer": drills.answer,
            "skip": lambda: "Skipped.",
            "stop": self._stop,
        }

    def run(self) -> None:
        """Go on until the round's end, `quit` or the end of the input."""
        drills = self._round
        self._say("Type a move, or answer to give up, or help.")
        self._set()
        for line in self._lines:
            if line == "quit":
                return
            try:
                self._say(self._commands[line]() if line in self._commands else self._play(line))
            except InputError as error:
                refusal = words.sentence(f"Refused: {error}")
                self._console.print(self._card_style.text(refusal), style="bold")
            if drills.is_answered:
                self._say(drills.comes_back)
            if drills.is_answered or line == "skip":
                if drills.is_last:
                    return
                drills.advance()
                self._set()

    def _set(self) -> None:
        self._say(f"\n{self._round.title}\n{self._table()}\n{self._round.question}")

    def _table(self) -> str:
        view = self._round.view
        standing = words.standing(view, view.paytable, self._round.drill.staked)
        lines = [*words.position(view), words.sentence(", ".join(standing))]
        if view.rules.draw > 1 and stock_reach.in_reach(view):
            lines += [*filter(None, words.seen(view, 78)), stock_reach.listing(view)]
        return "\n".join(lines)

    def _play(self, line: str) -> str:
        return self._round.play(typed_moves(self._round.view, line)) or self._judge()

    def _stop(self) -> str:
        self._round.attempt.stop()
        return self._judge()

    def _judge(self) -> str:
        drills = self._round
        if not known_verdict(drills.drill, drills.attempt.moves):
            with showing_progress(), progress_task("Compiling the coach", "functions"):
                wait_for_precompile()
        told = drills.settle(judge(drills.drill, drills.attempt.moves))
        return told if drills.is_answered else f"{told}\nTry again from the start, or type answer."

    def _say(self, text: str) -> None:
        self._console.print(self._card_style.text(text))
