"""The probe: a short solver search for compiled callers, who run thousands of them a hand."""

import numpy as np

from casino.engine.make_move import pick_base
from casino.engine.table import NO_BASE, Table
from casino.jit.decorators import jit, kernel
from casino.jit.intrinsics import copy_record
from casino.jit.structs import IntArray
from casino.search.core.best_first import (
    BestFirstState,
    Workspace,
    allocate,
    best_first_search,
    start_search,
    workspace_with,
)
from casino.search.core.ordering_weights import new_ordering_weights
from casino.search.core.problem import ALL_PRUNING, LATER_PASSES
from casino.search.core.search_state import SearchState
from casino.search.core.transposition import BUCKET, FIRST_BITS

__all__ = ["Workspace", "new_workspace", "positions_blind", "positions_used", "probe", "search"]

_WEIGHTS = new_ordering_weights()
_MAX_KEPT = 1 << 15
#: In a short search, that bound saves no more time than it takes.
_PRUNING = ALL_PRUNING & ~LATER_PASSES


def new_workspace() -> Workspace:
    """Allocate scratch memory for one thread's probes, of up to some 30,000 positions each."""
    return allocate(kept=_MAX_KEPT, table_bits=15)


@kernel
def probe(work: Workspace, table: Table, pack: IntArray, budget: int) -> int:
    """Return the most cards home that a search of `budget` positions finds, seeing every card.

    That count can be reached, and is the same whatever was probed before. A higher one may exist
    even if the search ends early, since it uses pruning rules that are not sound in every game.
    """
    state: BestFirstState = work.search[0]
    cards = 52 * table.decks
    choices = table.piles + 1 if table.base == NO_BASE else 1
    best = used = 0
    for choice in range(choices):
        start = table
        if table.base == NO_BASE:
            start = state.scratch
            copy_record(start, table)
            pick_base(start, choice)
        start_search(work, start, pack, _PRUNING, best, cards)
        best_first_search(work, (budget - used) // (choices - choice), budget)
        best, used = max(best, state.best), used + state.positions
        if best == cards:
            break
    state.positions = used
    return best


@kernel
def positions_used(work: Workspace) -> int:
    """Return how many positions the last probe searched."""
    state: BestFirstState = work.search[0]
    return state.positions


@kernel
def positions_blind(work: Workspace) -> int:
    """Estimate the positions that the last probe used before its line showed the last hidden card.

    Slots are taken in the order that positions are met, so a slot's number is that count.
    """
    slot: int = work.search[0].best_slot
    while slot:
        before: SearchState = work.slots[work.slots[slot].parent]
        if before.reserve_size + before.face_down > 1:
            break
        slot = work.slots[slot].parent
    return slot


@jit
def search(table: Table, world: IntArray, budget: int) -> int:
    """Return the most cards home that a search of `budget` positions finds in that world.

    It is `probe` for a caller that keeps no workspace, and allocates one at each call.
    """
    kept = max(min(budget, _MAX_KEPT), 1)
    buckets = 1 << FIRST_BITS
    while buckets < kept:
        buckets *= 2
    work = workspace_with(kept, np.zeros(buckets, BUCKET), _WEIGHTS.copy())
    return probe(work, table, world, budget)
