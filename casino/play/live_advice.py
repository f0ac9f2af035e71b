"""`advise --live`: the commands for following a hand of real cards, and their line front end."""

import re
from collections.abc import Callable
from typing import TextIO

from rich.console import Console

from casino.coach import messages
from casino.coach.aims import is_look
from casino.coach.findings import Advice
from casino.game.cards import Card, Move
from casino.game.paytable import dollars
from casino.game.rules import hides_packets
from casino.play import words
from casino.play.card_style import CardStyle
from casino.play.hints import advise, brief_hint_lines, hint_lines
from casino.play.line_mode import read_lines
from casino.play.real_hand import RealHand
from casino.play.typed_moves import parse_turns
from casino.position import stock_reach
from casino.support.errors import InputError, MalformedMoveError, quoted

HELP = """\
7H 10S QD    the cards that are asked for, on one line or on several. A packet
             and an open reserve go from the bottom up, so the top card is last.
             Under packet=top, type only the card that shows
KD 9C 2D 8H  cards past the end of a packet turn the stock, so that all of it
             can go on one line
Enter, ok    you have followed the hint, as far as the next new card
w2, 13x4, d  the moves that you made instead
turn 3 times turn the stock so often
to KC        turn the stock until that seen card is on top
why w2       what that move would cost
undo         take back the last line
fix 7H 7D    the card that you typed as 7H is really the 7D
quit         leave; nothing is kept"""

_LIKE_A_CARD = re.compile(r"(10|[2-9atjqk])[cdhs♣♦♥♠]", re.IGNORECASE)
#: Turns of the stock, as a hint words them.
_TURNS = re.compile(r"\bturn(?: it| the stock| the waste over)?(?: (once|twice|\d+(?: times)?))?\b")
_TURN_TO = re.compile(rf"(?:{_TURNS.pattern} )?to (?:the )?(?P<card>\S+)")


class LiveAdvisor:
    """Takes the typed cards and moves of a real hand. `record` is given each new advice."""

    def __init__(self, hand: RealHand, record: Callable[[Advice], object] = lambda _: None) -> None:
        self.hand, self._record = hand, record
        self._advice: Advice | None = None

    def prompt(self, brief: bool = False) -> list[str]:
        """Ask for the cards that are awaited, or else give the hint, which takes a moment."""
        view = self.hand.view
        if view is None or self.hand.awaited:
            return [f"Type {self.hand.awaited}.{self._rest_of_the_stock()}"]
        if view.cards_home == view.rules.cards:
            return ["Cleared! Every card is home."]
        return (brief_hint_lines if brief else hint_lines)(self._advised(), staked=True)

    def outlay(self) -> list[str]:
        """Say what has fallen due, under a wager that depends on the play."""
        if not self.hand.paytable.depends_on_play:
            return []
        return [f"outlay {dollars(self.hand.outlay, short=True)}"]

    def _rest_of_the_stock(self) -> str:
        """Offer to take the whole stock at once, if the hint was to look through it."""
        advice, unseen = self._advice, self.hand.stock_to_come
        if advice and unseen and is_look(advice.view, advice.best.moves):
            if hides_packets(advice.view.rules):
                return f" Or type all {unseen} new top cards on one line."
            return f" Or type all {unseen} on one line, packet by packet, each from the bottom up."
        return ""

    def execute(self, line: str) -> str:
        """Carry out a typed line. Return the answer to a question, or "" if the hand went on."""
        command, *rest = line.lower().replace(",", " ").split() or ["ok"]
        if command in ("help", "?"):
            return HELP
        if command == "why":
            advice = self._advised()
            from casino.coach.advice import price_move

            move = Move.parse("".join(rest).removeprefix("not").rstrip("?"))
            advice.view.after(move)  # an illegal one is refused
            return messages.why_not(
                advice.view, price_move(advice, [move]), advice.best, staked=True
            )
        if command in ("undo", "u"):
            self.hand.undo()
        elif command == "fix":
            if len(rest) != 2:
                raise InputError(
                    "fix takes the wrong card and then the right one, as in: fix 7H 7D"
                )
            self.hand.correct(*map(Card.parse, rest))
        elif command == "ok":
            if not (moves := self._advised().best.moves):
                raise InputError("the hint is to stop; type quit, or the move that you make")
            self.hand.play(moves)
        else:
            self.hand.enter(self._entries(" ".join([command, *rest])))
        return ""

    def _entries(self, line: str) -> list[Card | Move]:
        """Read cards and moves. The line may start by turning to a card."""
        turns: tuple[Move, ...] = ()
        if to := _TURN_TO.match(line):
            turns = stock_reach.find(self.hand.known_view(), Card.parse(to["card"])).moves
            line = line[to.end() :]
        line = _TURNS.sub(lambda turn: " d " * parse_turns(turn[1] or ""), line)
        return [*turns, *map(_entry, line.split())]

    def _advised(self) -> Advice:
        view = self.hand.known_view()
        if self._advice is None or self._advice.view != view:
            advice = advise(view, ())
            self._record(advice)
            self._advice = advice
        return self._advice


def _entry(word: str) -> Card | Move:
    try:
        return Card.parse(word) if _LIKE_A_CARD.fullmatch(word) else Move.parse(word)
    except MalformedMoveError:
        raise InputError(
            f"{quoted(word)} is neither a card, such as 7H, nor a move, such as w2; type help"
        ) from None


def advise_live(live: LiveAdvisor, console: Console, card_style: CardStyle, source: TextIO) -> None:
    """Advise in line mode until `quit` or the end of the input.

    An empty line counts only at a keyboard.
    """

    def say(*lines: str) -> None:
        console.print(card_style.text("\n".join(lines)))

    def next_wanted() -> list[str]:
        view = None if live.hand.awaited else live.hand.view
        table = ["", *words.position(view)] if view else []
        if view and (outlay := live.outlay()):
            standing = [*words.standing(view, view.paytable, staked=True), *outlay]
            table.append(words.sentence(", ".join(standing)))
        return [*table, *live.prompt()]

    say("Advice for a real pack. Type help for the commands.", *next_wanted())
    for line in read_lines(source, console):
        if line.lower() in ("quit", "q", "exit"):
            return
        if line or source.isatty():
            try:
                answer = live.execute(line)
                say(*([answer] if answer else next_wanted()))
            except InputError as error:
                console.print(card_style.text(f"Refused: {error}."), style="bold")
