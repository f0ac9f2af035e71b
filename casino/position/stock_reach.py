"""The seen cards that turning the stock can bring up."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from casino.game.cards import Card, Move
from casino.game.paytable import dollars
from casino.game.rules import hides_packets
from casino.support.errors import IllegalMoveError

if TYPE_CHECKING:
    from casino.position.hand import View

_TURN = Move("d")


class InReach(NamedTuple):
    """A seen card, and the turns of the stock that bring it to the top of the waste."""

    card: Card
    turns: int
    can_play: bool
    #: It lies in the next pass, and passes are counted or paid for.
    costs_a_pass: bool
    #: The cents that those turns make due.
    price: int

    @property
    def moves(self) -> tuple[Move, ...]:
        return (_TURN,) * self.turns

    def __str__(self) -> str:
        return f"{self.card}{'*' * self.can_play}"


def in_reach(view: View) -> list[InReach]:
    """List the cards in reach, nearest first.

    None that lies beyond an unseen card is listed, unless a look through the stock is free and
    shows all of it.
    """
    found: dict[Card, InReach] = {}
    start, paytable, turns, price = view, view.paytable, 0, 0
    is_counted = isinstance(view.rules.passes, int) or bool(paytable.redeal_fee_cents)
    unpaid = paytable.left_to_pay(view.outcome, view.rules.decks)
    may_look = not (is_counted or unpaid or hides_packets(view.rules))
    while _TURN in view.legal_moves():
        price += view.price_of(_TURN) if paytable.depends_on_play else 0
        view, turns = view.after(_TURN), turns + 1
        is_unseen = view.waste_top is None and view.waste
        if view.pass_number > start.pass_number + 1 or (is_unseen and not may_look):
            break
        if (card := view.waste_top) and card != start.waste_top:
            can_play = any(move.source == "w" for move in view.legal_moves())
            costs = is_counted and view.pass_number > start.pass_number
            found.setdefault(card, InReach(card, turns, can_play, costs, price))
    return list(found.values())


def find(view: View, card: Card) -> InReach:
    """Find how to turn to a card, or raise why it is out of reach."""
    for each in (cards := in_reach(view)):
        if each.card == card:
            return each
    if card == view.waste_top:
        raise IllegalMoveError(f"{card} is on top of the waste already")
    others = f"these can: {' '.join(map(str, cards))}" if cards else "no seen card can"
    raise IllegalMoveError(f"{card} cannot be turned to; {others}")


def in_words(cards: Sequence[InReach], chosen: InReach | None = None) -> str:
    """Join the cards into a phrase that says what each costs. Any `chosen` is in brackets."""
    phrases = []
    for (is_later, price), same in groupby(cards, lambda card: (card.costs_a_pass, card.price)):
        terms = "in the next pass " * is_later + f"for {dollars(price, short=True)}, " * bool(price)
        phrases.append(terms + " ".join(f"[{c}]" if c is chosen else str(c) for c in same))
    return "; ".join(phrases)


def listing(view: View) -> str:
    """Say which cards are in reach, and which of them can play."""
    if not (cards := in_reach(view)):
        return "No seen card can be turned to."
    return f"In reach (* can play): {in_words(cards)}."
