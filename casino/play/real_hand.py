"""A hand on a real table, of which only what the player types is known."""

from collections.abc import Container, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import groupby
from typing import Any

from casino.game.cards import SUITS, Card, Move
from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.game.rules import Rules, hides_packets
from casino.position.hand import Hand, View, position_of_view
from casino.position.notation import write_position
from casino.position.state import Cards, Position
from casino.support.errors import IllegalMoveError, InputError
from casino.support.phrases import counted, listed

Entry = Card | Move
_BASE, _STOCK, _UNCOVERED = "the base card", "the stock", "the waste's new top card"
_TURN = Move("d")


class RealHand:
    """Keeps all that was entered, so that a slip can be put right anywhere by replaying it."""

    def __init__(self, rules: Rules, paytable: Paytable, start: Position | None = None) -> None:
        self._start = start.as_seen() if start else _face_down(rules, paytable)
        self.paytable = self._start.paytable
        self._asks_base = start is None and rules.base == "dealt"
        self._entries: list[list[Entry]] = []  # a list for each action
        self._table: _TypedTable = _TypedTable(self._start, self._asks_base)

    @property
    def view(self) -> View | None:
        """The last position in which every card on view was known."""
        return self._table.view

    @property
    def outlay(self) -> int:
        """The cents that the moves entered have made due, even if their cards are still awaited."""
        now = self._table.position
        so_far = Outcome(0, now.pass_number - 1, instalments=now.instalments)
        return self.paytable.outlay(so_far, now.rules.decks)

    def known_view(self) -> View:
        """Return the position as it stands, or refuse if cards are awaited."""
        if self.view is None or self.awaited:
            raise InputError(f"first type {self.awaited}")
        return self.view

    @property
    def stock_to_come(self) -> int:
        """The stock's cards yet to be typed, if some of them are awaited and the rest are not."""
        awaited = self._table.awaited
        left = self._table.stock_to_come
        return left if set(awaited) == {_STOCK} and left > len(awaited) else 0

    @property
    def awaited(self) -> str:
        """The cards to be typed next, in words and in order; or ""."""
        runs = [(place, len(list(alike))) for place, alike in groupby(self._table.awaited)]
        return listed([_asked_for(place, cards, self._start.rules) for place, cards in runs])

    def enter(self, entries: Sequence[Entry]) -> None:
        """Add typed cards and moves as one action. If it is refused, nothing changes."""
        table = copy(self._table)
        table.take(entries)
        self._entries, self._table = [*self._entries, list(entries)], table

    def play(self, moves: Sequence[Move]) -> None:
        """Enter the moves, as far as the first that shows a card."""
        view, played = self.known_view(), list[Entry]()
        for move in moves:
            view = view.after(move)
            played.append(move)
            if any(_unnamed_places(position_of_view(view), _STOCK)):
                break
        self.enter(played)

    def undo(self) -> None:
        if not self._entries:
            raise InputError("there is nothing to undo")
        self._replay(self._entries[:-1])

    def correct(self, wrong: Card, right: Card) -> None:
        """Replace the latest `wrong` by `right`. If that was typed too, the two change places."""
        entries = [list(action) for action in self._entries]
        places = [(action, i) for action in entries for i in range(len(action))]
        typed = {card: [(a, i) for a, i in places if a[i] == card] for card in (wrong, right)}
        if not typed[wrong]:
            raise InputError(f"you have not typed {wrong}; give the wrong card, then the right one")
        changes = [(typed[wrong][-1], right)]
        if len(typed[right]) == self._start.rules.decks:
            changes.append((typed[right][-1], wrong))
        for (action, i), card in changes:
            action[i] = card
        try:
            self._replay(entries)
        except IllegalMoveError as error:
            raise InputError(
                f"with {right} there, a later move fails ({error}); undo that first"
            ) from None

    def _replay(self, entries: list[list[Entry]]) -> None:
        """Play the entries from the start. If one is refused, nothing changes."""
        table = _TypedTable(self._start, self._asks_base)
        for action in entries:
            table.take(action)
        self._entries, self._table = entries, table


class _TypedTable:
    """The position that the entries so far lead to, with the cards that it still needs.

    Its fields are replaced and never changed in place, so a shallow copy is independent.
    """

    def __init__(self, start: Position, asks_base: bool) -> None:
        self.position, self._asks_base = start, asks_base
        self.view: View | None = None
        #: Typed, but not yet all that have turned up.
        self._cards: tuple[Card, ...] = ()
        #: Turns of the stock that wait for the packet before them to be typed.
        self._turns = 0
        #: Where the waste's unnamed cards have come from.
        self._waste_from = _STOCK
        self._settle()

    @property
    def _unnamed(self) -> list[str]:
        places = [_BASE] * self._asks_base + list(_unnamed_places(self.position, self._waste_from))
        return places[len(self._cards) :]

    @property
    def awaited(self) -> list[str]:
        """The place of each card that is to be typed, those of the waiting turns included."""
        return self._unnamed + [_STOCK] * self._to_show(self._turns)

    @property
    def stock_to_come(self) -> int:
        return self._unnamed.count(_STOCK) + self._to_show(len(self.position.stock))

    def _to_show(self, turns: int) -> int:
        """Count the unknown cards that so many turns will show in this pass."""
        rules = self.position.rules
        turned = self.position.stock[: turns * rules.draw]
        packets = [
            turned[start : start + rules.draw] for start in range(0, len(turned), rules.draw)
        ]
        return sum(
            (packet[-1:] if hides_packets(rules) else packet).count(None) for packet in packets
        )

    def take(self, action: Sequence[Entry]) -> None:
        """Take a line. Cards that run on past a packet of the stock are those of the next."""
        runs_on = False
        for entry in action:
            if isinstance(entry, Move):
                self._play(entry)
                runs_on = False
                continue
            while runs_on and not self._unnamed and self.stock_to_come:
                self._play(_TURN)
            runs_on = self._unnamed[:1] == [_STOCK]
            self._name(entry)

    def _play(self, move: Move) -> None:
        if move == _TURN and set(self._unnamed) == {_STOCK}:
            self._turns += 1
        elif self._unnamed or self.view is None:
            raise InputError(f"{move} comes too soon; first type {self._unnamed[0]}")
        else:
            self.position = position_of_view(self.view.after(move))
            self._waste_from = _STOCK if move == _TURN else _UNCOVERED
            self._settle()

    def _name(self, card: Card) -> None:
        if self._asks_base:
            self.position, self._asks_base = _with_base(self.position, card), False
        elif not self._unnamed:
            raise InputError(f"{card} is one card too many; type the move that turned it up first")
        elif self.position.unnamed().count(card) <= self._cards.count(card):
            raise InputError(
                f"{card} has been seen; if the first was the slip, type: fix {card} CARD"
            )
        else:
            self._cards += (card,)
        self._settle()
        while self._turns and self.view and not self._unnamed:
            self._turns -= 1
            if _TURN in self.view.legal_moves():  # the last pass may end, or a card be forced home
                self._play(_TURN)

    def _settle(self) -> None:
        """Put the typed cards in their places, once there are as many as have turned up."""
        if not self._unnamed:
            self.position, self._cards = _named(self.position, self._cards), ()
            self.view = View.parse(write_position(self.position))


def _asked_for(place: str, cards: int, rules: Rules) -> str:
    if place == _STOCK and hides_packets(rules):
        return "the packet's top card" if cards == 1 else f"the top cards of {cards} packets"
    is_plain = cards == 1 and place != _STOCK
    return place if is_plain else f"{counted(cards, 'card')} of {place}"


def _face_down(rules: Rules, paytable: Paytable) -> Position:
    """Return the deal with no card named but those that the rules lay."""
    deal = position_of_view(Hand(rules, 0, paytable).view())
    blank = replace(
        deal,
        reserve=(None,) * len(deal.reserve),
        piles=tuple((None,) * len(pile) for pile in deal.piles),
        base_choices=(None,) * len(deal.base_choices),  # type: ignore[arg-type]
    )
    return (
        replace(blank, foundations=((),) * len(deal.foundations))
        if rules.base == "dealt"
        else blank
    )


def _with_base(position: Position, card: Card) -> Position:
    rules = position.rules
    firsts = [Card(card.rank, suit) for suit in SUITS for _ in range(rules.decks)]
    laid = range(len(firsts)) if rules.base_laid else [firsts.index(card)]
    return replace(
        position,
        base=card.rank,
        base_card=card if position.base_card else None,
        foundations=tuple((first,) * (place in laid) for place, first in enumerate(firsts)),
    )


def _unnamed_places(position: Position, waste_from: str) -> Iterator[str]:
    """Yield the place of each face-up card that has no name, in the order of `_named`."""
    piles = enumerate(zip(position.piles, position.face_down, strict=True), 1)
    rows: list[tuple[str, Cards, Container[int]]] = [
        ("the base choices", position.base_choices, ()),
        *((f"pile {number}", pile, range(down)) for number, (pile, down) in piles),
        ("the reserve", position.reserve, position.hidden_in_reserve),
        (waste_from, position.waste, position.hidden_in_waste),
    ]
    for place, cards, hidden in rows:
        yield from (place for i, card in enumerate(cards) if not card and i not in hidden)


def _named(position: Position, cards: Sequence[Card]) -> Position:
    """Fill in the face-up cards that have no name."""
    names = iter(cards)

    def filled(row: Cards, hidden: Container[int] = ()) -> tuple[Any, ...]:
        return tuple([card if card or i in hidden else next(names) for i, card in enumerate(row)])

    return replace(
        position,
        base_choices=filled(position.base_choices),
        piles=tuple(map(filled, position.piles, map(range, position.face_down))),
        reserve=filled(position.reserve, position.hidden_in_reserve),
        waste=filled(position.waste, position.hidden_in_waste),
    )
