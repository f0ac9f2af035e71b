"""The outcomes of many hands at once: packed into integers, priced and written as text.

A run keeps each outcome as the hand left it, with only the instalments that fell due. Whether the
rest is worth buying depends on the paytable, so that is decided when the outcome is priced.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, product, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from casino.game.outcome import INSTALMENTS, Outcome
from casino.game.paytable import Paytable

#: Packed outcomes. The lowest byte of each is its cards.
Codes = NDArray[np.uint32]
#: How a code is kept as bytes, on any machine.
KEPT_CODE = np.dtype("<u4")
#: Hands by outcome. Those that no hand had are left out.
OutcomeCounts = Mapping[Outcome, int]

#: The bits at which the other parts start. The redeals have room for more than a hand can make.
INSTALMENTS_AT, SUITS_AT, REDEALS_AT = 8, 10, 14


def pack(cards: Any, redeals: Any = 0, suits: Any = 0, instalments: Any = INSTALMENTS) -> Any:
    """Make the code of an outcome or, from arrays, of many."""
    return cards | instalments << INSTALMENTS_AT | suits << SUITS_AT | redeals << REDEALS_AT


def unpack(codes: Any) -> tuple[Any, Any, Any, Any]:
    """Split a code, or an array of them, into the fields of `Outcome`."""
    return codes & 255, codes >> REDEALS_AT, codes >> SUITS_AT & 15, codes >> INSTALMENTS_AT & 3


@lru_cache(maxsize=2**16)
def decode_outcome(code: int) -> Outcome:
    """Return the outcome that has this code."""
    return Outcome(*unpack(code))


def codes_of(outcomes: Iterable[Outcome]) -> Codes:
    """Pack each of these outcomes."""
    return np.fromiter(starmap(pack, outcomes), np.uint32)


@lru_cache(maxsize=256)
def extremes(decks: int, redeals: int | None) -> Codes:
    """List outcomes that enclose any result: each count of cards, with the extremes of all else.

    `redeals` is the most to allow for, or None at a flat wager, where the cards are all there is.
    """
    counts = range(52 * decks + 1)
    if redeals is None:
        return codes_of(map(Outcome, counts))
    return codes_of(
        Outcome(cards, *rest)
        for cards in counts
        for rest in product(
            (0, redeals), (max(0, cards - 48 * decks), cards // 13), range(1, INSTALMENTS + 1)
        )
    )


class Prices(NamedTuple):
    """Of each of some outcomes: its winnings and outlay in cents, and whether it was bought."""

    payouts: NDArray[np.float64]
    outlays: NDArray[np.float64]
    bought: NDArray[np.bool_]

    @property
    def net(self) -> NDArray[np.float64]:
        return self.payouts - self.outlays


def price(
    codes: Codes,
    paytable: Paytable,
    decks: int,
    pays: ArrayLike | None = None,
    *,
    settle: bool = True,
) -> Prices:
    """Price outcomes as `Paytable` does one, and first `settle` them.

    `pays` is for each count of cards, in place of the paytable's own.
    """
    cards, redeals, suits, due = unpack(codes.astype(np.int64))
    paid = decks * np.cumsum(paytable.instalments_cents or (paytable.price_cents, 0, 0))
    pay = np.array(paytable.payouts(decks) if pays is None else pays, float)[cards]
    pay += paytable.suit_bonus_cents * suits
    if settle or not paytable.instalments_cents:
        bought = pay >= paid[-1] - paid[due - 1]
    else:
        bought = due == INSTALMENTS
    outlays = np.where(bought, paid[-1], paid[due - 1]) + paytable.redeal_fee_cents * redeals
    return Prices(pay * bought, outlays.astype(float), bought)


def differ_only_in_price(a: Paytable, b: Paytable, decks: int) -> bool:
    """Whether every outcome nets the same at the two, but for one amount that all hands pay."""
    first, second = (
        (p.payouts(decks), p.instalments_cents[1:], p.redeal_fee_cents, p.suit_bonus_cents)
        for p in (a, b)
    )
    return first == second


def distinct(numbers: ArrayLike, hands: ArrayLike | None = None) -> dict[int, int]:
    """Count the hands of each whole number. An entry stands for one, or for so many `hands`."""
    if hands is None:
        found, counts = np.unique(numbers, return_counts=True)
    else:
        found, cell = np.unique(numbers, return_inverse=True)
        counts = np.bincount(cell, np.asarray(hands, float)).astype(np.int64)
    return dict(zip(found.astype(np.int64).tolist(), counts.tolist(), strict=True))


def to_text(counts: OutcomeCounts) -> str:
    """Write counts compactly: the steps from each code to the next, then the hands, compressed."""
    by_code = dict(sorted((pack(*outcome), hands) for outcome, hands in counts.items()))
    columns = np.diff([0, *by_code]).tolist(), list(by_code.values())
    return b64encode(zlib.compress(json.dumps(columns, separators=(",", ":")).encode())).decode()


def from_text(text: str) -> OutcomeCounts:
    """Read counts back. Damaged text raises ValueError, TypeError or zlib's error."""
    steps, hands = json.loads(zlib.decompress(b64decode(text, validate=True)))
    are_counts = all(isinstance(number, int) and 0 < number < 2**63 for number in (*steps, *hands))
    if not (are_counts and sum(steps) < 2**32):
        raise ValueError(text)
    return dict(zip(map(decode_outcome, accumulate(steps)), hands, strict=True))
