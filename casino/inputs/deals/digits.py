"""ShootMe's digit strings: a rank from 01 to 13 and a suit from 1 to 4, in the order of dealing."""

import re

from casino.cards import RANKS, SUITS
from casino.errors import InputError

_NAMES = {
    f"{rank:02}{suit}": RANKS[rank - 1] + SUITS[suit - 1]
    for rank in range(1, 14)
    for suit in range(1, 5)
}
#: Longer than any number that could label a deal.
_DIGITS = re.compile(r"[0-9]{30,}")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+(?:15[45]|31[01])\b", re.IGNORECASE)


def spell_digits(words: list[str]) -> list[str]:
    """The same words, with the cards of any digit string in the usual notation."""
    if sum(word in _NAMES for word in words) >= 50:  # written three digits at a time
        return [_NAMES.get(word, word) for word in words]
    if any(map(_ROUNDED.search, words)):
        raise InputError(
            "a spreadsheet has rounded this digit string to a number; save its column as text"
        )
    return [
        card for word in words for card in (_cards(word) if _DIGITS.fullmatch(word) else [word])
    ]


def _cards(digits: str) -> list[str]:
    if len(digits) % 156:
        raise InputError(
            f"the digit string has {len(digits)} digits; a pack takes 156, three for each card, "
            "with any 0 at the start"
        )
    threes = [digits[i : i + 3] for i in range(0, len(digits), 3)]
    for place, three in enumerate(threes, 1):
        if three not in _NAMES:
            raise InputError(
                f"card {place} of the digit string is {three}; "
                "write a rank from 01 to 13 and a suit from 1 to 4, for C, D, H and S"
            )
    return [_NAMES[three] for three in threes]
