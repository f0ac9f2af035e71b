"""The line front end, for pipes and screen readers: a move or a command in, whole lines out."""

from collections.abc import Callable, Iterator
from typing import TextIO

from rich.console import Console

from casino.api.coach import review_with_progress
from casino.api.precompile import wait_for_precompile
from casino.api.progress_bar import showing_progress
from casino.coach.findings import Review, first_of
from casino.inputs.numbers import parse_count
from casino.jit.compile_notice import functions_compiled
from casino.ledger.records import ConflictError, HandRecord, InsufficientFundsError
from casino.play import offers, result_text, words
from casino.play.card_style import CardStyle
from casino.play.hindsight import find_best_play
from casino.play.hints import HintProvider, hint_lines
from casino.play.session import NOT_PAID, Session
from casino.play.tutor import Tutor
from casino.play.typed_moves import typed_move, typed_moves
from casino.position import stock_reach
from casino.report.coach_report import review_blocks
from casino.report.render_terminal import as_text
from casino.support.errors import (
    CasinoError,
    InputError,
)
from casino.support.progress import progress_task

HELP = """\
A move is a source (r reserve, w waste, 1-9 pile) and a target (f foundation, 1-9 pile).
  rf, w2, 13   move one card
  13x4         move four cards from pile 1 to pile 3
  fh2          take the top heart back onto pile 2, where the rules let you
  r, w, 3, fh  a source alone makes its obvious move
  d            turn the stock, or turn the waste over
  turn 3 times do that so many times
  b1, b2       pick the base, where the rules let you
  moves        list the legal moves
  table        show the table again
  seen, unseen list the stock cards seen so far; the cards not yet seen
  reach        list the seen cards that turning can bring up
  to 6C        turn the stock until that card is on top
  hint, h      the best plans and their worth, on what you can see
  step, plan   play the hint's next step; all of it
  why w2       what a move would cost against the hint
  undo, u      undo a move; with a stake, not one that showed a card or was paid for
  redo         take back an undo
  restart      undo all that can be
  auto         send safe cards home by themselves, on or off
  finish       play the rest, once it is forced
  yes, no      answer the offer of a payment; hint first, if you like
  rules        explain this game
  stop         settle the hand
  record       your hands, clears, streaks and grade in each game
  quit, q      leave; an open hand is kept for next time
After settling:
  review       your errors, priced on what you could see, and your luck
  from 15      practise from just before move 15
  best         what the deal could have paid with every card known
  again, same  deal again; this deal again, for practice
  standings    of a match or the daily deal, against par
  rebuy        add play money, if you cannot pay for a hand or a move"""

LINE_LIMIT = 10_000
_ALIASES = {"?": "help", "h": "hint", "u": "undo", "q": "quit", "exit": "quit", "f": "finish"}
_ALIASES |= {"deal": "again", "dealagain": "again", "new": "again", "n": "no", "y": "yes"}
_ALIASES |= {"bests": "record"}
#: The commands that answer an offer or leave it standing. Any other withdraws it.
_KEEP_AN_OFFER = ("yes", "no", "hint", "help", "rules", "moves", "table", "seen", "unseen", "reach")


class LineFrontEnd:
    """Plays a session from typed lines, and prints the table after each change."""

    def __init__(
        self, session: Session, console: Console, card_style: CardStyle, source: TextIO
    ) -> None:
        self._session, self._console, self._card_style = session, console, card_style
        self._at_keyboard = source.isatty()
        self._lines = filter(None, map(_normalise, read_lines(source, console)))
        self._hints = hints = HintProvider(session)
        self._tutor = Tutor(session)
        self._commands: dict[str, Callable[[], str]] = {
            "help": lambda: HELP,
            "rules": lambda: "\n".join(
                words.rules_and_wager(session.view.rules, session.record.paytable)
            ),
            "moves": lambda: f"Legal: {' '.join(map(str, session.view.legal_moves())) or 'none'}",
            "table": lambda: "\n".join(self._table()),
            "seen": lambda: "\n".join(words.seen(session.view, 78)),
            "unseen": lambda: "\n".join(words.unseen(session.view)),
            "reach": lambda: stock_reach.listing(session.view),
            "hint": self._hint,
            "step": hints.play_step,
            "plan": hints.play_plan,
            "undo": lambda: session.hand.undo(),
            "redo": lambda: session.hand.redo(),
            "restart": lambda: session.hand.undo(everything=True),
            "auto": session.toggle_auto,
            "finish": session.finish,
            "stop": self._stop,
            "best": lambda: find_best_play(session.settled_hand()).verdict,
            "again": session.deal_again,
            "same": lambda: session.practise(session.record),
            "review": self._review,
            "record": session.players_record,
            "standings": lambda: session.ask_standings()(),
            "rebuy": session.rebuy,
            "yes": session.accept,
            "no": session.decline,
        }
        #: Each takes the rest of the line.
        self._prefixes: dict[str, Callable[[str], str]] = {
            "why": self._why_not,
            "from": self._practise_from,
        }
        self._unread: str | None = None

    def run(self) -> None:
        """Play until `quit` or the end of the input."""
        self._say(self._session.greeting + " Type help for the commands.", *self._table())
        self._put_the_offer()
        while (line := self._next_line()) and line != "quit":
            before = self._hand_state()
            try:
                answer = self._execute(line)
                if answer := self._consult_the_tutor() if self._session.held else answer:
                    self._say(answer)
            except CasinoError as error:
                self._session.held = None
                # After a failed save, a script's next moves would be meant for another position.
                if not (self._at_keyboard or isinstance(error, InputError | ConflictError)):
                    raise
                rebuy = ", or type rebuy" * isinstance(error, InsufficientFundsError)
                refusal = words.sentence(f"Refused: {error}{rebuy}")
                self._console.print(self._card_style.text(refusal), style="bold")
            if self._hand_state() != before:
                self._say(*self._table())
            self._put_the_offer()

    def _put_the_offer(self) -> None:
        """Ask about any payment that waits. Only `yes` pays, so a script cannot by accident."""
        if offer := self._session.offer:
            others = "no to settle for nothing, or back" if offer.forgo else "no, or hint"
            self._say(f"{offer.terms} Pay? (yes, {others})")

    def _hand_state(self) -> object:
        record = self._session.record
        return record.id, record.moves, record.settled

    def _next_line(self) -> str | None:
        line, self._unread = self._unread, None
        return line or next(self._lines, None)

    def _execute(self, line: str) -> str:
        session = self._session
        if session.offer and line not in _KEEP_AN_OFFER and not line.startswith("why"):
            session.withdraw_offer()
            if line == "back":
                return NOT_PAID
        if line in self._commands:
            return self._commands[line]()
        for word, command in self._prefixes.items():
            if line.startswith(word):
                return command(line.removeprefix(word))
        session.hand.require_open()
        return session.play_line(typed_moves(session.view, line))

    def _hint(self) -> str:
        if quick := self._hints.quick_hint():
            compiling = words.compiling(functions_compiled())
            return f"{quick}\n{compiling} Or type hint again, to wait for it."
        _wait_for_the_coach()
        hint = self._hints.ask_hint()()
        self._hints.give_hint(hint)
        moves = hint.advice.best.moves
        best, *others = hint_lines(hint.advice, hint.record.staked)
        whole = ["Or type plan, to play all of the hint."] * (len(moves) > 1)
        return "\n".join([f"{best} Type {first_of(moves)}.", *others, *whole])

    def _review(self) -> str:
        record, path = self._session.settled_hand(), self._session.ledger_path
        _wait_for_the_coach()
        return review_text(record, review_with_progress(path, record, progress=True), self._console)

    def _why_not(self, text: str) -> str:
        text = text.removeprefix("not").rstrip("?")
        if not text:
            raise InputError("say which move, as in: why w2")
        self._session.hand.require_open()
        moves = [] if text == "stop" else [typed_move(self._session.view, text)]
        _wait_for_the_coach()
        return self._hints.give_why_not(self._hints.ask_why_not(moves)())

    def _practise_from(self, text: str) -> str:
        record = self._session.settled_hand()
        number = parse_count(text, "the move", 1, len(record.moves) + 1)
        return self._session.practise(record, number - 1)

    def _stop(self) -> str:
        """Offer to send cards home first. With no answer, the hand settles as it stands."""
        gain = self._session.hand.sure_gain
        while gain.text:
            action = gain.action.capitalize()
            warning = offers.unpaid_warning(self._session.view, self._session.record.staked)
            self._say(
                f"{warning} {gain.text} {action} first? (yes, no, or back to play on)".lstrip()
            )
            answer = self._next_line()
            if answer == "back":
                return "Playing on."
            if answer in ("yes", "no", None):
                return self._session.stop(send_home=answer == "yes")
            if not self._at_keyboard:  # a script that expected no question
                self._unread = answer
                break
        return self._session.stop(send_home=False)

    def _consult_the_tutor(self) -> str:
        """Check the held action. With no answer to a question, it is not played."""
        tutor = self._tutor
        said = tutor.pass_if_compiling() or tutor.give(tutor.ask()())
        while tutor.question:
            self._say(said, "Go ahead anyway? (yes, or no to take it back)")
            answer = self._next_line()
            if answer in ("no", "back", "undo"):
                return tutor.take_back()
            if answer in ("quit", None):
                self._session.held, self._unread = None, answer
                return "That was not played."
            if answer != "yes" and not self._at_keyboard:  # a script that expected no question
                self._unread, answer = answer, "yes"
            if answer == "yes":
                return tutor.play_anyway()
        return said

    def _table(self) -> list[str]:
        session = self._session
        record = session.record
        if session.hand.settled:
            return self._after_the_hand()
        standing = words.standing(session.view, record.paytable, record.staked)
        lines = [
            "",
            *words.position(session.view),
            words.sentence(", ".join(standing)),
            words.sentence(", ".join(result_text.stake_and_balance(record, session.hand.balance))),
        ]
        if session.hand.can_finish:
            lines.append("The rest is forced. Type finish to clear.")
        if session.hand.dead:
            lines.append(f"{words.DEAD} Type stop to settle.")
        return lines

    def _after_the_hand(self) -> list[str]:
        session = self._session
        lines = ["", "KC KD KH KS   C L E A R E D !   KS KH KD KC", ""] * session.hand.cleared
        if session.has_ended_contest:
            lines += ["", session.ask_standings()(), ""]
        again = "again to deal again, " * (
            not (session.has_ended_contest and session.record.counts)
        )
        return [
            *lines,
            f"Type {again}review for your errors and your luck, same to retry, or quit.",
        ]

    def _say(self, *lines: str) -> None:
        self._console.print(self._card_style.text("\n".join(lines)))


def review_text(record: HandRecord, review: Review, console: Console) -> str:
    """Write a review to fit the terminal, with room for the tens to get their two digits."""
    width = console.width - 4 if console.is_terminal else None
    return as_text(review_blocks(record, review), width).rstrip()


def _wait_for_the_coach() -> None:
    with showing_progress(), progress_task("Compiling the coach", "functions"):
        wait_for_precompile()


def _normalise(line: str) -> str:
    """Drop a line's case and spacing, and expand an alias."""
    bare = "".join(line.lower().split())
    return _ALIASES.get(bare, bare)


def read_lines(source: TextIO, console: Console) -> Iterator[str]:
    """Yield each line without its comment. At a keyboard, prompt for it."""
    while True:
        if source.isatty():
            console.print("> ", end="")
        if not (line := source.readline(LINE_LIMIT + 1)):
            return
        if len(line) > LINE_LIMIT:
            raise InputError(f"a line is over {LINE_LIMIT:,} characters; give one move a line")
        yield line.partition("#")[0].strip()
