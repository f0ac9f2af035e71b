"""How cards are written, given what the terminal can show."""

import re
from dataclasses import dataclass

from rich.text import Text

from casino.game.cards import RANKS, SUITS, Card

_NOTATION = re.compile(rf"\b((?:10|[{RANKS}])[{SUITS}])\b")


def rank_name(rank: int) -> str:
    """Write a rank as a card's corner prints it."""
    return RANKS[rank - 1].replace("T", "10")


@dataclass(frozen=True)
class CardStyle:
    """Writes cards with or without colour, and with suit signs or ASCII letters."""

    color: bool = True
    ascii: bool = False

    def suit(self, card: Card) -> str:
        """Return the card's suit sign. Without colour, the red suits are the hollow ones."""
        signs = SUITS if self.ascii else "♣♦♥♠" if self.color else "♣♢♡♠"
        return signs[SUITS.index(card.suit)]

    def card(self, card: Card) -> str:
        return rank_name(card.rank) + self.suit(card)

    def text(self, words: str, red: str = "bright_red") -> Text:
        """Style a message, giving each card in it its sign and colour."""
        text = Text()
        for index, part in enumerate(_NOTATION.split(words)):
            if index % 2:
                card = Card.parse(part)
                text.append(self.card(card), red if card.red and self.color else "")
            else:
                text.append(part)
        return text
