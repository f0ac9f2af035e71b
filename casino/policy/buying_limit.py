"""Which deals `counter` buys: those whose points, as the strategy card counts them, reach a limit.

The limit is put where it would have netted the most on fixed deals, as the card's are.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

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
from casino.policy.card_fit import SEED, best_limit
from casino.policy.compiled import MIND
from casino.policy.compiled_loop import LOOP_STATE, batch_player
from casino.policy.plans import commonest_base, deal_points, has_a_free_packet
from casino.stats.outcomes import price

_DEALS = range(first_deal(SEED), first_deal(SEED) + 10_000)


@lru_cache(maxsize=256)
def buying_limit(choose: Any, mind: bytes, rules: Rules, paytable: Paytable) -> int:
    """Return the fewest points at which to buy a deal, or 0 to buy every one.

    `mind` is the policy's, loaded with the paytable but with no limit yet.
    """
    if not any(paytable.instalments_cents[1:]):
        return 0
    state, bought = np.zeros(1, LOOP_STATE), np.zeros(len(_DEALS), np.uint32)
    state["mind"], no_packs = np.frombuffer(mind, MIND), np.empty((0, 0), np.int8)
    batch_player()(choose, state, face_down_table(rules), _DEALS.start, no_packs, bought)
    in_full = replace(paytable, instalments_cents=())
    quitting = -paytable.instalments_cents[0] * rules.decks
    points = np.zeros(len(_DEALS), np.int16)
    scratch = np.zeros(1, TABLE), np.zeros(MAX_CARDS, np.int8)
    _count_points(*scratch, face_down_table(rules), _DEALS.start, points)
    return best_limit(points, quitting - price(bought, in_full, rules.decks).net)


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
