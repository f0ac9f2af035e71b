"""What a player knows of a position, in Python's terms."""

from collections import Counter
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

import numpy as np

from casino.cards import CARDS, RANKS, SUITS, Card, Move, decode_move
from casino.engine.table import NO_BASE, TABLE, Table, is_safe
from casino.rules import Rules

#: The table as a ctypes structure, whose fields Python reads far faster than NumPy's.
TableStruct: Any = np.ctypeslib.as_ctypes_type(TABLE)


class View:
    """A snapshot of one position. It holds no hidden card: an unseen one shows as None.

    Every sequence of cards runs from the bottom to the top, except `stock`.
    """

    __slots__ = ("_legal", "_random", "_table", "rules")

    def __init__(
        self, rules: Rules, table: Any, legal: list[int], random: Callable[[], Random]
    ) -> None:
        self.rules = rules
        self._table = table
        self._legal = legal
        self._random = random

    def legal_moves(self) -> list[Move]:
        return list(map(decode_move, self._legal))

    @property
    def random(self) -> Random:
        """The hand's random stream. It is seeded from the cards on view at the deal alone."""
        return self._random()

    @property
    def cards_home(self) -> int:
        return int(self._table.cards_home)

    @property
    def base(self) -> int | None:
        """The rank that starts the foundations (1 is Ace), or None until it is picked."""
        return None if self._table.base == NO_BASE else int(self._table.base) + 1

    @property
    def base_choices(self) -> tuple[Card, ...]:
        """The cards that `b1`, `b2`, ... pick, while the base is still to be picked."""
        return () if self.base else _cards(self._table.base_choices[: self.rules.piles + 1])

    @property
    def foundations(self) -> tuple[tuple[Card, ...], ...]:
        """Clubs, diamonds, hearts and spades; with two packs, two of each suit."""
        base = self._table.base
        return tuple(
            tuple(CARDS[(base + step) % 13 * 4 + suit] for step in range(height))
            for suit, heights in enumerate(self._table.foundation)
            for height in heights[: self.rules.decks]
        )

    @property
    def piles(self) -> tuple[tuple[Card, ...], ...]:
        """The face-up cards of each pile. `piles[0]` is pile 1."""
        table = self._table
        pile, down, size = table.pile, table.face_down, table.size
        return tuple([_cards(pile[i][down[i] : size[i]]) for i in range(table.piles)])

    @property
    def face_down(self) -> tuple[int, ...]:
        """How many face-down cards lie under each pile."""
        return tuple(self._table.face_down[: self.rules.piles])

    @property
    def reserve(self) -> tuple[Card | None, ...]:
        return _known(self._table.reserve[: self._table.reserve_size])

    @property
    def reserve_top(self) -> Card | None:
        size: int = self._table.reserve_size
        return CARDS[int(self._table.reserve[size - 1])] if size else None

    @property
    def waste(self) -> tuple[Card, ...]:
        return _cards(self._table.talon[: self._table.waste_size])

    @property
    def waste_top(self) -> Card | None:
        size: int = self._table.waste_size
        return CARDS[int(self._table.talon[size - 1])] if size else None

    @property
    def packet(self) -> tuple[Card, ...]:
        """What is left on the waste of the packet that was turned last."""
        size = self._table.waste_size
        return _cards(self._table.talon[size - self._table.packet_size : size])

    @property
    def stock(self) -> tuple[Card | None, ...]:
        """The stock, next card first. After the first pass all of it is known."""
        return _known(self._table.talon[self._table.waste_size : self._table.talon_size])

    @property
    def pass_number(self) -> int:
        return int(self._table.pass_number)

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards that have never been face up, sorted."""
        places = (self.reserve, self.stock, self.waste, self.base_choices)
        left: Counter[Card | None] = Counter(CARDS * self.rules.decks)
        for place in (*places, *self.piles, *self.foundations):
            left.subtract(place)
        return tuple(card for card in CARDS for _ in range(left[card]))

    @property
    def table(self) -> Table:
        """A copy of the position as the record that compiled code takes."""
        record: Table = np.frombuffer(bytearray(self._table), TABLE).view(np.recarray)[0]
        return record

    def card(self, move: Move | str) -> Card | None:
        """The card that a move plays (the lowest of a run), or None if there is none."""
        move = Move.parse(move) if isinstance(move, str) else move
        if move.source == "b":
            return next(iter(self.base_choices[int(move.target) - 1 :]), None)
        if move.source in "rwd":
            return (
                self.reserve_top
                if move.source == "r"
                else self.waste_top
                if move.source == "w"
                else None
            )
        table, pile = self._table, int(move.source) - 1
        depth = table.size[pile] - move.count
        return CARDS[int(table.pile[pile][depth])] if depth >= table.face_down[pile] else None

    def is_safe(self, card: Card) -> bool:
        """Whether every card that could be laid on this one is home already.

        Playing a safe card from the waste still shifts the packets when `draw` is above 1.
        """
        return is_safe(self.table, card.code)

    def safe_moves(self) -> list[Move]:
        """The legal moves that send a safe card home.

        Where packets are turned, none is from the waste: taking a card shifts the packets after it.
        """
        return [
            move
            for move in self.legal_moves()
            if move.target == "f"
            and (move.source != "w" or self.rules.draw == 1)
            and (card := self.card(move))
            and self.is_safe(card)
        ]

    def __str__(self) -> str:
        base = RANKS[self.base - 1] if self.base else f"to pick from {_text(self.base_choices)}"
        homes = " ".join(
            str(cards[-1]) if cards else "-" + SUITS[i // self.rules.decks]
            for i, cards in enumerate(self.foundations)
        )
        piles = [
            f"pile {number}: {_text([*[None] * down, *cards])}"
            for number, (down, cards) in enumerate(zip(self.face_down, self.piles, strict=True), 1)
        ]
        return "\n".join(
            [
                f"base {base}, {self.cards_home} home: {homes}",
                f"reserve: {_text(self.reserve)}",
                f"waste: {_text(self.waste)}",
                f"stock: {len(self.stock)} cards, pass {self.pass_number}",
                *piles,
            ]
        )


def _cards(codes: list[int]) -> tuple[Card, ...]:
    return tuple([CARDS[code] for code in codes])


def _known(codes: list[int]) -> tuple[Card | None, ...]:
    return tuple([CARDS[code] if code >= 0 else None for code in codes])


def _text(cards: Iterable[Card | None]) -> str:
    return " ".join(str(card or "##") for card in cards) or "empty"
