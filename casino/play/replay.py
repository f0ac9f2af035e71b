"""Stepping through a recorded hand, and the line front end for it."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TextIO

from rich.console import Console

from casino.coach.findings import Mistake, Review
from casino.coach.messages import describe_mistake
from casino.game.cards import Move
from casino.ledger.records import TUTOR, HandRecord
from casino.play import result_text, words
from casino.play.card_style import CardStyle
from casino.position.hand import View
from casino.position.move_text import describe


class Replay:
    """A cursor over the positions as the player saw them. `line` replaces the moves played."""

    def __init__(self, record: HandRecord, line: Sequence[Move] | None = None) -> None:
        self.record, self.as_played = record, line is None
        self._moves = [Move.parse(move) for move in record.moves] if line is None else line
        self._hints = {at: move for at, move in record.hints if self.as_played and move != TUTOR}
        hand = record.replay(0)
        self._views = [hand.view()]
        for move in self._moves:
            hand.play(move)
            self._views.append(hand.view())
        self.length, self.step = len(self._moves), 0
        #: By the step before each, once the hand has been reviewed.
        self.errors: dict[int, Mistake] = {}

    def mark(self, review: Review) -> None:
        """Attach a review's errors to their moves."""
        self.errors = {error.number - 1: error for error in review.errors}

    @cached_property
    def title(self) -> str:
        record = self.record
        kinds = ["practice"] * (not record.staked) + ["tutored"] * record.tutored
        kind = f" ({', '.join(kinds)})" if kinds else ""
        deal = "" if record.deal is None else f", deal {record.deal}"
        game = words.game(record.rules, record.paytable)
        return f"Hand {record.id}{kind}, {record.player}: {game}{deal}"

    @property
    def view(self) -> View:
        return self._views[self.step]

    @property
    def next_move(self) -> Move | None:
        return self._moves[self.step] if self.step < self.length else None

    def go(self, step: int) -> None:
        self.step = max(0, min(step, self.length))

    def standing(self) -> list[str]:
        return words.standing(self.view, self.record.paytable, self.record.staked)

    def outlay(self) -> list[str]:
        return result_text.outlay(self.record, self.view.outcome)

    def caption(self) -> str:
        """Describe the move that comes next, or how the hand ended."""
        record, move = self.record, self.next_move
        if error := self.errors.get(self.step):
            told = partial(describe_mistake, self.view, error, record.staked)
            return words.fitted(lambda most: f"Move {error.number} was an error. {told(most)}")
        hinted = self.step in self._hints
        hint = f" Hint given: {self._hints[self.step] or 'stop'}." if hinted else ""
        if move:
            name = "Move" if self.as_played else "Best line, move"
            what, price = describe(self.view, move), self.view.price_of(move)
            what += f", for {words.amount(price, record.staked)}" * bool(price)
            return f"{name} {self.step + 1} of {self.length}: {move}, {what}.{hint}"
        if self.as_played and record.settled is None:
            return f"The hand is still open here.{hint}"
        best_end = record.paytable.settled(self.view.outcome, record.rules.decks)
        return result_text.outcome(record, record.outcome if self.as_played else best_end) + hint


def print_replay(
    replay: Replay, console: Console, card_style: CardStyle, source: TextIO | None
) -> int | None:
    """Print the hand move by move.

    With a `source`, wait for a line from it between moves, and return the step from which the
    reader asks to play on.
    """
    console.print(replay.title)
    for step in range(replay.length + 1):
        replay.go(step)
        standing = words.sentence(", ".join([*replay.standing(), *replay.outlay()]))
        lines = ["", *words.position(replay.view), standing, replay.caption()]
        console.print(card_style.text("\n".join(lines)))
        if source and (step < replay.length or step in replay.errors):
            console.print("Enter plays it, t tries it from here, q quits > ", end="")
            if (key := source.readline().lower()[:1]) in ("t", "p", "q", ""):
                return None if key in ("q", "") else step
    return None
