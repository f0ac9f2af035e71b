"""A wager in the form of the search, and what each step makes due.

A hand's *value* is its net result plus the whole price. So it is the pay for its cards and suits,
or else the instalments that are saved by stopping without them, less the fees.
"""

from typing import NamedTuple, cast

import numpy as np

from casino.engine.table import MOVED, STOCK_BOUGHT, Table
from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.jit.decorators import inline
from casino.jit.structs import IntArray
from casino.search.core.problem import Problem
from casino.search.core.search_state import REDEAL, TALON, TURN, SearchState, unpack_step
from casino.search.net_search import suits_finished


class Prices(NamedTuple):
    """A paytable that never pays less for more cards, at one table."""

    pays: IntArray  # by cards home
    suit_bonus: int
    fee: int
    unpaid: IntArray  # the instalments not yet due, by the table's `stage`
    stage: int  # at the root; the last, if nothing is left to pay
    is_endless: bool  # passes are unlimited

    @classmethod
    def of(cls, wager: Paytable, table: Table) -> "Prices":
        decks, unpaid = int(table.decks), np.zeros(STOCK_BOUGHT + 1, np.int64)
        for stage, due in ((0, 1), (MOVED, 2)):
            unpaid[stage] = wager.stake(decks) - wager.outlay(Outcome(0, instalments=due), decks)
        return cls(
            cast(IntArray, np.array(wager.payouts(decks), np.int64)),
            wager.suit_bonus_cents,
            wager.redeal_fee_cents,
            cast(IntArray, unpaid),
            int(table.stage) if unpaid[table.stage] else STOCK_BOUGHT,
            not table.passes,
        )


@inline
def pay_now(prices: Prices, problem: Problem, position: SearchState) -> int:
    """Return the pay for a position's cards and finished suits."""
    return prices.pays[position.cards_home] + prices.suit_bonus * suits_finished(problem, position)


@inline
def most_paid(prices: Prices, cards: int) -> int:
    """Return the most that is paid with at most so many cards home."""
    return prices.pays[cards] + prices.suit_bonus * (cards // 13)


@inline
def stage_after(problem: Problem, position: SearchState, step: int, stage: int) -> int:
    """Return the table's `stage` after a step, with all the turns of the stock that it takes."""
    source, _, _, cursor = unpack_step(step)
    waste, turned_to = position.waste_size, (cursor & 127) + (source == TALON)
    if cursor >= REDEAL:
        buys = _covers(problem, waste, position.talon_size) or _covers(problem, 0, turned_to)
    else:
        buys = _covers(problem, waste, turned_to)
    return stage | (STOCK_BOUGHT if buys else 0) | (0 if source == TURN else MOVED)


@inline
def _covers(problem: Problem, waste: int, turned_to: int) -> bool:
    """Test whether turning from the one size of the waste to the other lays a packet on a card."""
    return turned_to > (waste if waste else problem.draw)
