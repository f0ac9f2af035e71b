"""The exact search: best first while there is memory for positions, and then depth first.

Every step to a position not yet met waits in a queue, and the search is complete when the queue is
empty, in whatever order it was served. Serving the most promising step first finds good lines
early, but each position has to be kept. Serving the newest first needs only a stack of them.
"""

from typing import Any, NamedTuple, cast

import numpy as np

from casino.engine.table import TABLE, Table
from casino.jit.decorators import inline, jit, shared
from casino.jit.intrinsics import copy_record, prefetch
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.search.core.from_table import load_table
from casino.search.core.move_generation import MAX_STEPS, list_steps
from casino.search.core.move_ordering import STAGES, needs_of, position_score, stage_of, step_score
from casino.search.core.ordering_weights import OrderingWeights, new_ordering_weights, style_of
from casino.search.core.problem import PROBLEM, Problem
from casino.search.core.search_state import SEARCH_STATE, SearchState, take_step, transposition_key
from casino.search.core.transposition import (
    TRANSPOSITION_TABLE,
    TranspositionTable,
    bucket_of,
    clear_table,
    grow_if_full,
    insert_if_new,
    new_buckets,
)
from casino.search.core.upper_bounds import upper_bound

RUNNING, COMPLETE, OUT_OF_MEMORY = range(3)

_PRIORITIES = 1024
_ROOT_PRIORITY = 600
_COARSENESS = 16  # points of score to a priority
_NONE = -1
_WORST = -(1 << 30)
#: Positions set aside for the depth-first stack, and the queued steps allowed for each position.
_STACK, _STEPS_EACH = 8192, 4


class QueueEntry:
    """A step in the queue."""

    parent: int = field(np.int32)
    step: int = field(np.int32)
    regret: int = field(np.int32)
    next: int = field(np.int32)  # the one that was queued before it at the same priority


class BestFirstState:
    """The state of one search, which can be paused and resumed."""

    problem: Problem = field(PROBLEM)
    transpositions: TranspositionTable = field(TRANSPOSITION_TABLE)
    style: int = field()
    scratch: Table = field(TABLE)  # for a caller that has to change a table before it begins

    virtual: int = field()  # for `klondike_relaxation`, whose problem has none

    alpha: int = field()  # counts up to this one are of no interest
    goal: int = field()  # and this one ends the search

    status: int = field()
    positions: int = field()
    best: int = field()
    best_slot: int = field()
    pruned_bound: int = field()  # the highest bound of a position left unsearched for being too low

    slot: int = field()  # of the position to expand next
    kept: int = field()  # slots up to this one are never used again
    depth_first: bool = field(np.bool_)
    root_score: int = field()
    tried: IntArray = field(np.int32, STAGES)

    # The queue is a linked list for each priority, newest first.
    first: IntArray = field(np.int32, _PRIORITIES)
    highest: int = field()  # no list above this priority holds a step
    free_list: int = field()  # a list of the records that have been served
    queue_used: int = field()

    # The steps from the current position.
    steps: IntArray = field(np.int64, MAX_STEPS)
    keys: IntArray = field(np.int64, MAX_STEPS)
    lateness: IntArray = field(np.int64, MAX_STEPS)
    scores: IntArray = field(np.int64, MAX_STEPS)


QUEUE_ENTRY, BEST_FIRST_STATE = record_dtype(QueueEntry), record_dtype(BestFirstState)
#: What each position that is kept may cost, in bytes.
SLOT_BYTES = SEARCH_STATE.itemsize + _STEPS_EACH * QUEUE_ENTRY.itemsize


class Workspace(NamedTuple):
    """Scratch memory for one search at a time. No search depends on what the last left there."""

    search: Records  # of one
    slots: Records  # positions, the root first
    queue: Records
    buckets: Records
    weights: Records


def allocate(kept: int, table_bits: int) -> Workspace:
    """Allocate for `kept` positions searched best first, and 2 ** table_bits buckets."""
    in_python = cast(Any, workspace_with).py_func  # not worth compiling for this caller
    work: Workspace = in_python(kept, new_buckets(table_bits), new_ordering_weights())
    return work


@jit
def workspace_with(kept: int, buckets: Records, weights: Records) -> Workspace:
    """Allocate the rest of a workspace."""
    slots = kept + _STACK
    return Workspace(
        np.zeros(1, BEST_FIRST_STATE),
        np.empty(slots, SEARCH_STATE),
        np.empty(slots * _STEPS_EACH, QUEUE_ENTRY),
        buckets,
        weights,
    )


@shared
def start_search(
    work: Workspace, table: Table, pack: IntArray, pruning: int, alpha: int, goal: int
) -> None:
    """Set up a search for a count above `alpha`, which ends early if it finds `goal`."""
    search: BestFirstState = work.search[0]
    root: SearchState = work.slots[0]
    load_table(search.problem, root, table, pack, pruning)
    clear_table(search.transpositions, work.buckets)
    search.style, search.alpha, search.goal = style_of(table), alpha, goal
    search.best = root.cards_home
    search.status = COMPLETE if search.best >= goal else RUNNING
    search.positions = search.best_slot = search.pruned_bound = search.slot = search.kept = 0
    search.depth_first = False
    search.root_score = position_score(work.weights[search.style], search.problem, root, 0)
    for stage in range(STAGES):
        search.tried[stage] = 0
    for priority in range(_PRIORITIES):
        search.first[priority] = _NONE
    search.highest, search.free_list, search.queue_used = 0, _NONE, 0


@shared
def best_first_search(work: Workspace, limit: int, best_first: int) -> None:
    """Continue until the search ends, or has visited `limit` positions since it began.

    At most the first `best_first` of them are chosen by score.
    """
    search: BestFirstState = work.search[0]
    while search.status == RUNNING and search.positions < limit:
        position: SearchState = work.slots[search.slot]
        count = list_new_steps(search, work.buckets, position)
        if count < 2 or not _is_pruned(search, position):  # a bound costs more than one position
            queue_steps(search, work, position, count)
        if advance(search, work.slots, work.queue, best_first):
            keep_if_best(search, work.slots[search.slot].cards_home)


@inline
def queue_steps(search: BestFirstState, work: Workspace, position: SearchState, count: int) -> None:
    """Queue the steps that `list_new_steps` has found from the current position."""
    if search.depth_first or count == 1:  # nothing to order
        for i in range(count - 1, -1, -1):  # so that the lowest card is tried first
            _push(search, work.queue, search.steps[i], position.regret, search.highest)
    elif count:
        _push_by_score(search, work.queue, work.weights[search.style], position, count)


@inline
def _is_pruned(search: BestFirstState, position: SearchState) -> bool:
    alpha = max(search.alpha, search.best)
    most = upper_bound(search.problem, position, alpha)
    if most > alpha:
        return False
    search.pruned_bound = max(search.pruned_bound, most)
    return True


@inline
def list_new_steps(search: BestFirstState, buckets: Records, position: SearchState) -> int:
    """Leave in `search.steps` those that lead somewhere new, and return how many."""
    grow_if_full(search.transpositions, buckets)
    count = list_steps(search.problem, position, search.steps)
    for i in range(count):
        search.keys[i], search.lateness[i] = transposition_key(
            search.problem, position, search.steps[i]
        )
        prefetch(bucket_of(search.transpositions, buckets, search.keys[i]))
    kept = 0
    for i in range(count):
        search.steps[kept] = search.steps[i]
        kept += insert_if_new(search.transpositions, buckets, search.keys[i], search.lateness[i])
    return kept


@inline
def _push_by_score(
    search: BestFirstState,
    queue: Records,
    weights: OrderingWeights,
    position: SearchState,
    count: int,
) -> None:
    """Queue the steps, each at its position's score less the regret of all the steps to it."""
    needs = needs_of(search.problem, position)
    best = _WORST
    for i in range(count):
        search.scores[i] = step_score(weights, search.problem, position, needs, search.steps[i])
        best = max(best, search.scores[i])
    stage = stage_of(position)
    search.tried[stage] += 1
    gain = (
        position_score(weights, search.problem, position, search.tried[stage]) - search.root_score
    )
    for i in range(count):
        regret = position.regret + best - search.scores[i]
        priority = _ROOT_PRIORITY + (2 * gain - regret) // _COARSENESS
        _push(search, queue, search.steps[i], regret, min(max(priority, 0), _PRIORITIES - 1))


@inline
def _push(search: BestFirstState, queue: Records, step: int, regret: int, priority: int) -> None:
    index = search.free_list
    if index == _NONE:
        index = search.queue_used
        search.queue_used += 1
    else:
        search.free_list = queue[index].next
    entry: QueueEntry = queue[index]
    entry.parent, entry.step, entry.regret = search.slot, step, regret
    entry.next, search.first[priority] = search.first[priority], index
    search.highest = max(search.highest, priority)


@inline
def advance(search: BestFirstState, slots: Records, queue: Records, best_first: int) -> bool:
    """Pop the first step of the queue, and make its position the current one. False if none."""
    while search.first[search.highest] == _NONE:
        if search.highest == 0:
            search.status = COMPLETE
            return False
        search.highest -= 1
    index = search.first[search.highest]
    entry: QueueEntry = queue[index]
    search.first[search.highest], entry.next, search.free_list = entry.next, search.free_list, index

    # Depth first, whatever lies beyond the parent's slot has been searched to the end.
    search.slot = max(entry.parent, search.kept) + 1
    position: SearchState = slots[search.slot]
    copy_record(position, slots[entry.parent])
    take_step(search.problem, position, entry.step)
    position.parent, position.step, position.regret = entry.parent, entry.step, entry.regret
    search.positions += 1

    room = min(len(slots) - search.slot, (len(queue) - search.queue_used) // _STEPS_EACH)
    if not search.depth_first:
        search.kept, search.depth_first = search.slot, room <= _STACK or search.slot >= best_first
    elif room <= MAX_STEPS:
        search.status = OUT_OF_MEMORY
    return True


@inline
def keep_if_best(search: BestFirstState, value: int) -> None:
    """Keep the line to the current position, if its value is the highest so far."""
    if value > search.best:
        search.best = value
        search.best_slot = search.kept = search.slot
        if search.best >= search.goal:
            search.status = COMPLETE
