"""What a line of play does to a position, as far as its player can see."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from casino.game.cards import Card, Move
from casino.game.outcome import Outcome
from casino.game.paytable import dollars
from casino.support.phrases import counted, listed

if TYPE_CHECKING:  # the words of a stored review should not wait for Numba
    from casino.position.hand import Hand, View

_TURN = Move("d")


class Play(NamedTuple):
    """A move of a line that is no turn of the stock."""

    move: Move
    card: Card
    #: The card that it is put on, if any.
    onto: Card | None
    before: View
    after: View


class LineOutcome:
    """A line played out from a view. A card that it turns up stays unknown."""

    def __init__(self, start: View, moves: Sequence[Move]) -> None:
        self.start, self.moves = start, tuple(moves)
        self.plays: list[Play] = []
        self.end = start
        for move, after in zip(moves, _views_along(start, moves), strict=True):
            if card := self.end.card(move):
                is_build = move.source != "b" and move.target != "f"
                pile = self.end.piles[int(move.target) - 1] if is_build else ()
                self.plays.append(Play(move, card, pile[-1] if pile else None, self.end, after))
            self.end = after

    @property
    def first(self) -> Play | None:
        """The first card played."""
        return next(iter(self.plays), None)

    @cached_property
    def played(self) -> set[Card]:
        """The cards that it moves, those of a run included."""
        runs = (
            p.before.piles[int(p.move.source) - 1][-p.move.count :]
            for p in self.plays
            if p.move.count > 1
        )
        return {play.card for play in self.plays}.union(*runs)

    @cached_property
    def in_reach(self) -> set[Card]:
        return reachable(self.end)

    @cached_property
    def home(self) -> Counter[Card]:
        return Counter(card for cards in self.end.foundations for card in cards)

    @cached_property
    def covered(self) -> Counter[Card]:
        """The face-up cards of the piles that end under another."""
        return Counter(card for pile in self.end.piles for card in pile[:-1])

    @cached_property
    def tops(self) -> list[Card]:
        return [pile[-1] for pile in self.end.piles if pile and pile[-1]]

    @property
    def spaces(self) -> int:
        return sum(not pile for pile in self.end.piles)

    @property
    def reserve_freed(self) -> int:
        return len(self.start.reserve) - len(self.end.reserve)

    @property
    def passes_spent(self) -> int:
        return self.end.pass_number - self.start.pass_number

    @cached_property
    def turned_up_in(self) -> int | None:
        """The pile in which it turns up a card, counted from 0."""
        counts = enumerate(zip(self.start.face_down, self.end.face_down, strict=True))
        return next((pile for pile, (before, after) in counts if after < before), None)

    @property
    def shows_a_card(self) -> bool:
        return bool(self.end.table.cards_seen > self.start.table.cards_seen)

    @property
    def settled(self) -> Outcome:
        """The outcome of stopping at its end, when the rest of the price is bought if that pays."""
        return self.start.paytable.settled(self.end.outcome, self.start.rules.decks)

    def pays_beyond(self, other: Outcome) -> str:
        """Say what it pays that another outcome has not: `$13 for the first move`."""
        paytable, decks, ours = self.start.paytable, self.start.rules.decks, self.end.outcome
        if not paytable.depends_on_play:
            return ""
        parts = zip(paytable.instalments_cents, ("", "the first move", "the stock"), strict=False)
        due = [(cents * decks, what) for cents, what in parts][other.instalments : ours.instalments]
        passes = max(ours.redeals - other.redeals, 0)
        what = "a pass" if passes == 1 else counted(passes, "pass", "passes")
        due.append((passes * paytable.redeal_fee_cents, what))
        said = [f"{dollars(cents, short=True)} for {what}" for cents, what in due if cents]
        is_dearer = paytable.outlay(ours, decks) > paytable.outlay(other, decks)
        return listed(said) if is_dearer else ""


def reachable(view: View) -> set[Card]:
    """The seen cards that are on top of the waste, or come there in this pass or the next.

    Turning goes on past an unseen card, since where a seen one lies does not depend on it.
    """
    found: set[Card] = set()
    last = view.pass_number + 1
    while view.pass_number <= last:
        found.update(filter(None, [view.waste_top]))
        if _TURN not in view.legal_moves():
            break
        view = view.after(_TURN)
    return found


def moves_to_a_new_card(hand: Hand, moves: Sequence[Move]) -> int:
    """Play moves until one shows a card, and return how many that took, or else 0."""
    seen = hand.cards_seen
    for number, move in enumerate(moves, 1):
        hand.play(move)
        if hand.cards_seen > seen:
            return number
    return 0


def _views_along(view: View, moves: Sequence[Move]) -> Iterator[View]:
    """One unseen card is known by elimination, so a line may go on past it."""
    hand = view.sample(0) if len(view.unseen) == 1 else None
    for move in moves:
        if hand:
            hand.play(move)
        yield (view := hand.view() if hand else view.after(move))
