"""Which deals `counter` buys: those whose points, as the strategy card counts them, reach a limit.

The limit is put where it would have netted the most on fixed deals, as the card's are.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino.engine.deal import deal, face_down_table
from casino.engine.make_move import play
from casino.engine.moves import DRAW
from casino.engine.shuffle import fill_pack
from casino.engine.table import MAX_CARDS, NO_BASE, TABLE, Table
from casino.game.deal_numbers import first_deal
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.jit.decorators import kernel
from casino.jit.structs import IntArray, Records
from casino.policy.card_fit import SEED, Cents, best_limit
from casino.policy.compiled import MIND
from casino.policy.compiled_loop import LOOP_STATE, batch_player
from casino.policy.plans import commonest_base, deal_points, has_a_free_packet
from casino.stats.outcomes import price

#: A few deals settle it, unless a small change of price would move the limit.
_DEALS = (300, 10_000)


@lru_cache(maxsize=256)
def buying_limit(choose: Any, mind: bytes, rules: Rules, paytable: Paytable) -> int:
    """Return the fewest points at which to buy a deal, or 0 to buy every one.

    `mind` is the policy's, loaded with the paytable but with no limit yet.
    """
    if not any(paytable.instalments_cents[1:]):
        return 0
    for deals in _DEALS:
        points, gains = _gains_of_quitting(choose, mind, rules, paytable, deals)
        if len({best_limit(points, gains + side * gains.std() / 4) for side in (-1, 1)}) == 1:
            break
    return best_limit(points, gains)


def _gains_of_quitting(
    choose: Any, mind: bytes, rules: Rules, paytable: Paytable, deals: int
) -> tuple[NDArray[np.int16], Cents]:
    """Return each deal's points, and how much more stopping at once nets than playing it."""
    state, bought, first = np.zeros(1, LOOP_STATE), np.zeros(deals, np.uint32), first_deal(SEED)
    state["mind"], no_packs = np.frombuffer(mind, MIND), np.empty((0, 0), np.int8)
    batch_player()(choose, state, face_down_table(rules), first, no_packs, bought)
    nets = price(bought, replace(paytable, instalments_cents=()), rules.decks).net
    points, scratch = np.zeros(deals, np.int16), (np.zeros(1, TABLE), np.zeros(MAX_CARDS, np.int8))
    _count_points(*scratch, face_down_table(rules), first, points)
    return points, -paytable.instalments_cents[0] * rules.decks - nets


@kernel
def _count_points(
    tables: Records, dealt: IntArray, face_down: Records, first: int, points: IntArray
) -> None:
    table: Table = tables[0]
    for hand in range(len(points)):
        fill_pack(dealt, face_down[0].decks, first + hand)
        deal(table, face_down[0], dealt)
        if table.base == NO_BASE:
            play(table, dealt, commonest_base(table))
        if has_a_free_packet(table):
            play(table, dealt, DRAW)
        points[hand] = deal_points(table)
