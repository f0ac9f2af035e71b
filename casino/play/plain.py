"""The line front end, for pipes and screen readers: a move or a command in, whole lines out."""

import re
from collections.abc import Callable, Iterator
from typing import TextIO

from rich.console import Console

from casino.cards import FOUNDATIONS, Move
from casino.errors import CasinoError, IllegalMoveError, InputError, MalformedMoveError, quoted
from casino.ledger.records import ConflictError
from casino.play import assists, words
from casino.play.hindsight import look_back
from casino.play.look import Look
from casino.play.replay import Replay
from casino.play.sitting import Sitting

HELP = """\
A move is a source (r reserve, w waste, 1-9 pile) and a target (f foundation, 1-9 pile).
  rf, w2, 13   move one card
  13x4         move four cards from pile 1 to pile 3
  fh2          take the top heart back onto pile 2, where the rules let you
  r, w, 3, fh  a source alone makes its obvious move
  d            turn the stock, or turn the waste over
  b1, b2       pick the base, where the rules let you
  moves        list the legal moves
  table        show the table again
  seen         list the stock cards seen so far
  hint, h      ask a fair policy, which sees only what you do
  undo, u      undo a move; with a stake, not one that showed a new card
  restart      undo all that can be
  auto         send safe cards home by themselves, on or off
  finish       play the rest, once it is forced
  rules        explain this game
  stop         settle the hand
  best         after settling: what the deal could have paid
  again        after settling: deal again
  quit, q      leave; an open hand is kept for next time"""

LINE_LIMIT = 10_000
_ALIASES = {"?": "help", "h": "hint", "u": "undo", "q": "quit", "exit": "quit", "f": "finish"}
_ALIASES |= {"deal": "again", "dealagain": "again", "new": "again", "n": "no", "y": "yes"}


class LineTable:
    def __init__(self, sitting: Sitting, console: Console, look: Look, source: TextIO) -> None:
        self._sitting, self._console, self._look = sitting, console, look
        self._at_keyboard = source.isatty()
        self._lines = self._read(source)
        self._commands: dict[str, Callable[[], str]] = {
            "help": lambda: HELP,
            "rules": lambda: "\n".join(
                words.rules_and_wager(sitting.view.rules, sitting.record.paytable)
            ),
            "moves": lambda: f"Legal: {' '.join(map(str, sitting.view.legal_moves())) or 'none'}",
            "table": lambda: "\n".join(self._table()),
            "seen": lambda: "\n".join(words.seen(sitting.view, 78)),
            "hint": self._hint,
            "undo": sitting.undo,
            "restart": lambda: sitting.undo(everything=True),
            "auto": sitting.toggle_auto,
            "finish": sitting.finish,
            "stop": self._stop,
            "best": lambda: look_back(sitting.record).verdict,
            "again": sitting.deal_again,
        }
        self._unread: str | None = None

    def run(self) -> None:
        """Play until `quit` or the end of the input."""
        self._say(self._sitting.greeting + " Type help for the commands.", *self._table())
        while (line := self._next_line()) and line != "quit":
            before = self._shown()
            try:
                self._say(self._obey(line))
            except CasinoError as error:
                # After a failed save, a script's next moves would be meant for another position.
                if not (self._at_keyboard or isinstance(error, InputError | ConflictError)):
                    raise
                self._console.print(self._look.text(f"Refused: {error}."), style="bold")
            if self._shown() != before:
                self._say(*self._table())

    def _shown(self) -> object:
        record = self._sitting.record
        return record.id, record.moves, record.settled

    def _read(self, source: TextIO) -> Iterator[str]:
        """The lines that say something, without case, spacing or comments."""
        while True:
            if self._at_keyboard:
                self._console.print("> ", end="")
            if not (line := source.readline(LINE_LIMIT + 1)):
                return
            if len(line) > LINE_LIMIT:
                raise InputError(f"a line is over {LINE_LIMIT:,} characters; give one move a line")
            if bare := "".join(line.partition("#")[0].lower().split()):
                yield _ALIASES.get(bare, bare)

    def _next_line(self) -> str | None:
        line, self._unread = self._unread, None
        return line or next(self._lines, None)

    def _obey(self, line: str) -> str:
        sitting = self._sitting
        if line in self._commands:
            return self._commands[line]()
        if line in ("r", "w", *"123456789", *FOUNDATIONS):
            return sitting.play_obvious(line)
        try:
            move = Move.parse(line)
        except MalformedMoveError:
            if sitting.view.rules.take_back and re.fullmatch(r"f\w?\d+", line):
                raise
            raise InputError(
                f"{quoted(line)} is neither a move, such as rf, w2, 13x4 or d, nor a command; "
                "type help to list them"
            ) from None
        try:
            return sitting.play(move)
        except IllegalMoveError as error:
            if meant := assists.move_between(sitting.view, move.source, move.target):
                raise IllegalMoveError(f"{error}; {meant} is legal") from None
            raise

    def _hint(self) -> str:
        advice = self._sitting.ask_hint()()
        return f"{self._sitting.give_hint(advice)} Type {advice.move or 'stop'}."

    def _stop(self) -> str:
        """Offer to send cards home first. With no answer, the hand settles as it stands."""
        offer = self._sitting.offer()
        while offer:
            action = self._sitting.offered_action.capitalize()
            self._say(f"{offer} {action} first? (yes, no, or back to play on)")
            answer = self._next_line()
            if answer == "back":
                return "Playing on."
            if answer in ("yes", "no", None):
                return self._sitting.stop(send_home=answer == "yes")
            if not self._at_keyboard:  # a script that expected no question
                self._unread = answer
                break
        return self._sitting.stop(send_home=False)

    def _table(self) -> list[str]:
        sitting = self._sitting
        record = sitting.record
        if sitting.settled:
            return ["Type again to deal again, best for what the deal could have paid, or quit."]
        standing = words.standing(sitting.view, record.paytable, record.staked)
        lines = [
            "",
            *words.position(sitting.view),
            words.sentence(", ".join(standing)),
            words.sentence(", ".join(sitting.purse())),
        ]
        if sitting.can_finish:
            lines.append("The rest is forced. Type finish to clear.")
        if sitting.dead:
            lines.append(f"{words.DEAD} Type stop to settle.")
        return lines

    def _say(self, *lines: str) -> None:
        self._console.print(self._look.text("\n".join(lines)))


def print_replay(replay: Replay, console: Console, look: Look, source: TextIO | None) -> None:
    """Print the hand move by move. With a `source`, wait for a line from it between moves."""
    console.print(replay.title)
    for step in range(replay.length + 1):
        replay.go(step)
        standing = words.sentence(", ".join(replay.standing()))
        lines = ["", *words.position(replay.view), standing, replay.caption()]
        console.print(look.text("\n".join(lines)))
        if source and step < replay.length:
            console.print("Enter plays it, q quits > ", end="")
            if source.readline().lower()[:1] in ("q", ""):
                return
