"""The seen cards that turning the stock can bring up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from casino.game.cards import Card, Move
from casino.support.errors import IllegalMoveError

if TYPE_CHECKING:
    from casino.position.hand import View

_TURN = Move("d")


class InReach(NamedTuple):
    """A seen card, and the turns of the stock that bring it to the top of the waste."""

    card: Card
    turns: int
    can_play: bool
    costs_a_pass: bool

    @property
    def moves(self) -> tuple[Move, ...]:
        return (_TURN,) * self.turns

    def __str__(self) -> str:
        return f"{self.card}{'*' * self.can_play}"


def in_reach(view: View) -> list[InReach]:
    """List the cards in reach, nearest first.

    Where passes are counted, none that lies beyond an unseen card is listed.
    """
    found: dict[Card, InReach] = {}
    start, is_counted, turns = view, isinstance(view.rules.passes, int), 0
    while _TURN in view.legal_moves() and not (is_counted and None in view.stock):
        view, turns = view.after(_TURN), turns + 1
        if view.pass_number > start.pass_number + 1:
            break
        if (card := view.waste_top) and card != start.waste_top:
            can_play = any(move.source == "w" for move in view.legal_moves())
            costs = is_counted and view.pass_number > start.pass_number
            found.setdefault(card, InReach(card, turns, can_play, costs))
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


def in_words(cards: Sequence[InReach | str], later: int) -> str:
    """Join the cards into a phrase. The last `later` of them cost a pass."""
    now, then = (
        " ".join(map(str, part))
        for part in (cards[: len(cards) - later], cards[len(cards) - later :])
    )
    return "; ".join(filter(None, [now, then and f"in the next pass {then}"]))


def listing(view: View) -> str:
    """Say which cards are in reach, and which of them can play."""
    if not (cards := in_reach(view)):
        return "No seen card can be turned to."
    return f"In reach (* can play): {in_words(cards, sum(c.costs_a_pass for c in cards))}."
