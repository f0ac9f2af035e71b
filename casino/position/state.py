"""`Position`: where every card lies, as plain data."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from random import Random

from casino.game.cards import CARDS, Card
from casino.game.paytable import Paytable
from casino.game.rules import Rules

#: None stands for a card that is not known.
Cards = tuple[Card | None, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Position:
    """A whole position. Its fields are `View`'s, but `piles` includes the face-down cards.

    A card may be named though the player cannot see it, as for the solver. It may be unknown though
    it lies face up, as when looking ahead.
    """

    rules: Rules
    paytable: Paytable
    base: int | None
    base_choices: tuple[Card, ...]
    foundations: tuple[tuple[Card, ...], ...]
    reserve: Cards
    piles: tuple[Cards, ...]
    face_down: tuple[int, ...]
    waste: Cards
    packet_size: int
    stock: Cards
    pass_number: int
    #: The card that set the base, where that matters: under `take_back` it alone stays home.
    base_card: Card | None = None
    #: The cards that have never been face up, as indexes into `waste + stock`.
    unseen_talon: frozenset[int] = frozenset()
    #: The parts of the price paid. They count only under a wager that has any, so `View` compares
    #: them apart.
    instalments: int = field(default=1, compare=False)

    @property
    def hidden_in_reserve(self) -> range:
        """The indexes of the reserve's cards that have never been face up."""
        return range(0 if self.rules.reserve_open else len(self.reserve) - 1)

    @property
    def hidden_in_waste(self) -> set[int]:
        return {index for index in self.unseen_talon if index < len(self.waste)}

    @property
    def hidden_in_stock(self) -> set[int]:
        return {index - len(self.waste) for index in self.unseen_talon - self.hidden_in_waste}

    def cards(self) -> Iterator[Card | None]:
        """Yield every card of the position, with None for each unknown one."""
        rows = (self.base_choices, self.reserve, self.waste, self.stock, *self.foundations)
        return (card for row in (*rows, *self.piles) for card in row)

    def unnamed(self) -> list[Card]:
        """List the cards that the unknown ones must be, sorted."""
        named = Counter(card.code for card in self.cards() if card)
        return [card for card in CARDS for _ in range(self.rules.decks - named[card.code])]

    def as_seen(self) -> "Position":
        """Return the player's view of it: each card that has never been face up is unknown."""
        return self._with_rows(
            lambda cards, hidden: tuple([None if i in hidden else c for i, c in enumerate(cards)])
        )

    def may_be(self, other: "Position") -> bool:
        """Return whether the other differs only in naming some cards that are unknown here."""
        if self._with_rows(_blanks) != other._with_rows(_blanks):
            return False
        return all(a in (None, b) for a, b in zip(self.cards(), other.cards(), strict=True))

    def with_unknowns_dealt(self, random: Random) -> "Position":
        """Return a copy with the unknown cards dealt at random."""
        left = self.unnamed()
        random.shuffle(left)
        return self._with_rows(lambda cards, _: tuple([card or left.pop() for card in cards]))

    def _with_rows(self, change: Callable[[Cards, Collection[int]], Cards]) -> "Position":
        """Apply `change` to each row that can hold unknown cards, with the hidden indexes."""
        return replace(
            self,
            reserve=change(self.reserve, self.hidden_in_reserve),
            piles=tuple(map(change, self.piles, map(range, self.face_down))),
            waste=change(self.waste, self.hidden_in_waste),
            stock=change(self.stock, self.hidden_in_stock),
        )


def _blanks(cards: Cards, hidden: Collection[int]) -> Cards:
    return (None,) * len(cards)
