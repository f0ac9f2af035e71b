"""The exact search with a price on each position, for where the most cards need not pay most."""

from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import count_bits
from casino.jit.structs import IntArray, IntMatrix
from casino.search.core.best_first import (
    RUNNING,
    BestFirstState,
    Workspace,
    advance,
    keep_if_best,
    list_new_steps,
    queue_steps,
)
from casino.search.core.problem import Problem
from casino.search.core.search_state import SearchState
from casino.search.core.upper_bounds import upper_bound
from casino.search.portfolio import MAX_BEST_FIRST


@kernel
def net_search(work: Workspace, pays: IntMatrix, best_pays: IntArray, fee: int, limit: int) -> None:
    """Continue a search whose `best` and `goal` are values, up to `limit` positions in all.

    A position's value is `pays[cards, suits]`, plus the fee for each redeal that it has left.
    `best_pays` is the most that is paid for each count of cards or fewer, up to the highest count
    that can be reached.
    """
    search: BestFirstState = work.search[0]
    while search.status == RUNNING and search.positions < limit:
        position: SearchState = work.slots[search.slot]
        if _may_gain(search.problem, position, best_pays, fee, search.best):
            queue_steps(search, work, position, list_new_steps(search, work.buckets, position))
        if advance(search, work.slots, work.queue, MAX_BEST_FIRST):
            position = work.slots[search.slot]
            pay = pays[position.cards_home, suits_finished(search.problem, position)]
            keep_if_best(search, pay + fee * position.redeals)


@inline
def _may_gain(
    problem: Problem, position: SearchState, best_pays: IntArray, fee: int, best: int
) -> bool:
    redeals, most = position.redeals, len(best_pays) - 1
    to_beat = best - fee * redeals
    if best_pays[most] <= to_beat or position.cards_home == 52 * problem.decks:  # a clear ends it
        return False
    alpha = most
    while alpha >= 0 and best_pays[alpha] > to_beat:
        alpha -= 1
    if best_pays[most] - fee <= to_beat:  # no redeal can pay for itself, so this is the last pass
        position.redeals = 0
    bound = upper_bound(problem, position, alpha)
    position.redeals = redeals
    return bound > alpha


@inline
def suits_finished(problem: Problem, position: SearchState) -> int:
    """Count the foundations that hold all 13 cards."""
    second = position.gone if problem.decks == 2 else 0
    return count_bits(position.started >> 48) + count_bits(second >> 48)
