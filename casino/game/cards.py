"""Cards, packs and moves, and their notation."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from casino.support.errors import InputError, MalformedMoveError, quoted

RANKS = "A23456789TJQK"
SUITS = "CDHS"
#: The source of a move that takes a card back, for each suit.
FOUNDATIONS = ("fc", "fd", "fh", "fs")
_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")  # less emoji selectors


@dataclass(frozen=True, slots=True, order=True)
class Card:
    """A playing card. `rank` runs from 1 (Ace) to 13 (King); `suit` is C, D, H or S."""

    rank: int
    suit: str

    @property
    def red(self) -> bool:
        return self.suit in "DH"

    @property
    def code(self) -> int:
        """The card as compiled code holds it: its index in `CARDS`."""
        return (self.rank - 1) * 4 + SUITS.index(self.suit)

    @staticmethod
    def parse(text: str) -> "Card":
        """Read `TH`, `10h` or `10♥`."""
        card = _BY_NAME.get(text.strip().upper().translate(_SUIT_SIGNS))
        if card is None:
            raise InputError(
                f"{quoted(text)} is not a card; write a rank (A, 2-10, J, Q, K) "
                "and a suit (C, D, H, S), such as 7H"
            )
        return card

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Card):
            return self.rank == other.rank and self.suit == other.suit
        _warn_of_text(self, other)
        return NotImplemented

    def __hash__(self) -> int:
        """Hash the code. A string's hash would put sets in a new order in each process."""
        return self.code

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit

    __repr__ = __str__


CARDS = tuple(Card(rank, suit) for rank in range(1, 14) for suit in SUITS)
_BY_NAME = {str(card): card for card in CARDS} | {f"10{suit}": Card(10, suit) for suit in SUITS}


def parse_pack(pack: str | Iterable[Card | str], decks: int = 1) -> tuple[Card, ...]:
    """Read a pack, top card first, and check that it holds each card once a deck."""
    items = pack.replace(",", " ").split() if isinstance(pack, str) else pack
    cards = tuple(item if isinstance(item, Card) else Card.parse(str(item)) for item in items)
    held, whole = Counter(cards), Counter(CARDS * decks)
    if held == whole:
        return cards
    faults = [
        f"{label} {_listed(wrong)}"
        for label, wrong in (("missing", whole - held), ("too many of", held - whole))
        if wrong
    ]
    raise InputError(
        f"the pack has {len(cards)} cards: {'; '.join(faults)}; these rules need each of the "
        f"52 cards {'once' if decks == 1 else 'twice'}"
    )


def _listed(cards: Counter[Card], most: int = 8) -> str:
    names = " ".join(str(card) for card in list(cards)[:most])
    return names if len(cards) <= most else f"{names} and {len(cards) - most} more"


def with_tens(text: str) -> str:
    """Write the tens in a message as a card's corner has them: `10D` for `TD`."""
    return re.sub(rf"\bT([{SUITS}])\b", r"10\1", text)


def format_pack(pack: Iterable[Card]) -> str:
    """Write cards with spaces between, as `parse_pack` reads them."""
    return " ".join(map(str, pack))


# In compiled code a move is one integer: source | target << 4 | count << 8.
# Piles are numbered from 0 there, and the other places follow them. The four foundations
# share one number, so a card taken back has its suit in place of the count.
_SOURCES = (*"123456789", "r", "w", "d", "b", *FOUNDATIONS)
_FOUNDATION = _SOURCES.index(FOUNDATIONS[0])
_TARGETS = (*"123456789", "f", "", "10")
_NOTATION = re.compile(
    r"d|b(?P<base>10|[1-9])|(?P<foundation>f[cdhs])[1-9]"
    r"|[rw1-9][f1-9](?:x(?P<count>10[0-4]|[1-9][0-9]?))?"
)


@dataclass(frozen=True, slots=True)
class Move:
    """A move, held as its notation writes it.

    `source` is `r`, `w` or a pile `1`-`9`, and `target` is `f` or a pile. Turning the stock has
    source `d` and no target; choosing the base has source `b` and the card's number as target.
    Taking a card back has source `fc`, `fd`, `fh` or `fs`, by its suit.
    """

    source: str
    target: str = ""
    count: int = 1
    code: int = field(init=False, repr=False, compare=False)
    _text: str = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        text = f"{self.source}{self.target}" + (f"x{self.count}" if self.count != 1 else "")
        if not (_NOTATION.fullmatch(text) and self.source in _SOURCES and self.target in _TARGETS):
            raise _malformed(text)
        target = int(self.target) - 1 if self.source == "b" else _TARGETS.index(self.target)
        source, count = _SOURCES.index(self.source), self.count
        if source >= _FOUNDATION:
            source, count = _FOUNDATION, source - _FOUNDATION
        object.__setattr__(self, "code", source | target << 4 | count << 8)
        object.__setattr__(self, "_text", text)

    @staticmethod
    def parse(text: str) -> "Move":
        """Read `rf`, `w2`, `13x4`, `d`, `b1` or `fh2`, in any case and spacing."""
        bare = "".join(text.split()).translate(_SUIT_SIGNS).lower().replace("×", "x")
        match = _NOTATION.fullmatch(bare)
        if match is None:
            raise _malformed(text)
        if match["foundation"]:
            return Move(bare[:2], bare[2])
        return Move(bare[0], match["base"] or bare[1:2], int(match["count"] or 1))

    @staticmethod
    def from_code(code: int) -> "Move":
        """Return the move that compiled code encodes as this integer."""
        return decode_move(code)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Move):
            return self.code == other.code
        _warn_of_text(self, other)
        return NotImplemented

    def __hash__(self) -> int:
        return self.code

    def __str__(self) -> str:
        return self._text

    __repr__ = __str__


class Moves(list[Move]):
    """A list in which a move is also found by its notation: `"d" in moves`."""

    __slots__ = ()

    def __contains__(self, move: object) -> bool:
        return super().__contains__(_as_move(move))

    def index(self, move: Move | str, *span: Any) -> int:
        return super().index(_as_move(move), *span)

    def count(self, move: Move | str) -> int:
        return super().count(_as_move(move))

    def remove(self, move: Move | str) -> None:
        super().remove(_as_move(move))


def _as_move(move: object) -> Any:
    if isinstance(move, str):
        with suppress(MalformedMoveError):
            return Move.parse(move)
    return move


def _warn_of_text(value: Card | Move, other: object) -> None:
    """Warn when a card or move is compared with its own text, which it never equals.

    To equal its text it would have to hash like it, and so differently in each process.
    """
    if isinstance(other, str) and other == str(value):
        kind = type(value).__name__
        message = f"a {kind} never equals the text {other!r}; compare str({kind.lower()}) with it"
        warnings.warn(message, stacklevel=3)


@cache
def decode_move(code: int) -> Move:
    """Return the move that compiled code encodes as `code`. Each is built only once."""
    source, target = _SOURCES[code & 15], (code >> 4) & 15
    if source in FOUNDATIONS:
        if code & 15 != _FOUNDATION or not 0 <= code >> 8 < len(SUITS):
            raise _malformed(str(code))
        return Move(FOUNDATIONS[code >> 8], _TARGETS[target])
    return Move(source, str(target + 1) if source == "b" else _TARGETS[target], code >> 8)


def _malformed(text: str) -> MalformedMoveError:
    if text.strip()[:1] in ("f", "F"):
        return MalformedMoveError(
            f"{quoted(text)} is not a move; to take a card back, write f, its suit (c, d, h, s) "
            "and a pile, such as fh2"
        )
    return MalformedMoveError(
        f"{quoted(text)} is not a move; write a source (r, w, 1-9) and a target (f, 1-9), "
        "such as rf, w2 or 13x4, or d to turn the stock"
    )
