"""What a paytable means to a player's search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.engine.table import CARD_PARTS, Table
from casino.game.paytable import Paytable
from casino.jit.decorators import kernel
from casino.jit.structs import FloatArray, IntArray

Pays = NDArray[np.float64]
#: The most that `Table.pass_cost` holds. A dearer pass is never bought.
_DEAREST = 127


class Stakes(NamedTuple):
    """The pay by cards home, the fee for a redeal and the bonus for a suit, in one unit."""

    pays: Pays
    redeal_fee: float = 0.0
    suit_bonus: float = 0.0

    @staticmethod
    def in_dollars(paytable: Paytable, decks: int) -> "Stakes":
        pays = np.divide(paytable.payouts(decks), 100.0)
        return Stakes(pays, paytable.redeal_fee_cents / 100, paytable.suit_bonus_cents / 100)

    @staticmethod
    def in_cards(paytable: Paytable, decks: int) -> "Stakes":
        """Scale them as `Paytable.shape` does, so that a card is worth 1 on average."""
        if not (paytable.redeal_fee_cents or paytable.suit_bonus_cents):
            return Stakes(np.array(paytable.shape(decks), float))
        pays, fee, bonus = Stakes.in_dollars(paytable, decks)
        scale = 52 * decks / (np.ptp(pays) + 4 * decks * bonus or 1)
        return Stakes(scale * (pays - pays.min()), scale * fee, scale * bonus)


@kernel
def price_passes(table: Table, pays: IntArray | FloatArray, fee: float, bonus: float) -> None:
    """Note what a redeal costs on a policy's own copy of the table, for the evaluator."""
    cards = 52 * table.decks
    least = most = pays[0]
    for count in range(cards + 1):
        least, most = min(least, pays[count]), max(most, pays[count])
    parts, span = CARD_PARTS * cards * fee, most - least + 4 * table.decks * bonus
    if parts > _DEAREST * span:
        table.passes = table.pass_number
    elif fee:
        table.pass_cost = int(parts / span + 0.5)
