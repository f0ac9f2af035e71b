"""Depth-first expectimax with pruning, for a player who cannot yet tell some worlds apart.

A search tests whether a position pays more than `alpha`. It returns the exact value if so, and
otherwise a bound that is no higher than `alpha`. A macro move leads to one *branch* for each card
that it may show, and is cut off as soon as the bounds of its branches add up to no more than
`alpha`. Every value is a sum of weights times the values of `prices`, and the player may stop
anywhere. The stack is explicit, so a search can pause.
"""

from typing import NamedTuple

import numpy as np

from casino.jit.decorators import inline, kernel, shared
from casino.jit.intrinsics import copy_record
from casino.jit.structs import Records, field, record_dtype
from casino.search.core.best_first import COMPLETE, OUT_OF_MEMORY, RUNNING
from casino.search.core.move_ordering import needs_of, step_score
from casino.search.core.ordering_weights import OrderingWeights
from casino.search.core.problem import NOWHERE
from casino.search.core.search_state import REDEAL, TURN, SearchState, take_step, unpack_step
from casino.search.fair.information_sets import (
    NO_MEMORY,
    InformationSet,
    InformationSets,
    split_by_place,
)
from casino.search.fair.macro_moves import (
    NO_PLACE,
    MacroMove,
    Stacks,
    StackSizes,
    list_macro_moves,
    new_stacks,
    place_shown,
)
from casino.search.fair.prices import pay_now, stage_after
from casino.search.fair.value_bounds import (
    BRANCH,
    BoundTable,
    Branch,
    new_bound_table,
    set_bound,
    store_bound,
)
from casino.search.fair.world_layout import World, carry_over

_MAX_DEPTH, _MAX_BRANCHES, _MAX_QUIET = 1024, 1 << 14, 1 << 15
_LAST = -(1 << 30)  # as a score


class StackFrame:
    """A branch that is being searched."""

    branch: int = field()
    alpha: int = field()
    found: int = field()  # the highest value or bound of its moves so far

    # Its part of each stack ends here. The moves before `macro` have been expanded.
    quiets_end: int = field()
    macros_end: int = field()
    branches_end: int = field()
    macro: int = field()

    # Of the current move.
    next_branch: int = field()
    total: int = field()  # of its branches' bounds


class ExpectimaxState:
    """The progress of a search."""

    status: int = field()
    positions: int = field()
    depth: int = field()


STACK_FRAME, EXPECTIMAX_STATE = record_dtype(StackFrame), record_dtype(ExpectimaxState)


class ExpectimaxWorkspace(NamedTuple):
    """Scratch memory for a search. The bounds found for one set serve for larger ones."""

    infosets: InformationSets
    stacks: Stacks
    branches: Records  # the root first
    frames: Records  # the first is a dummy, with the root for its one branch
    bounds: BoundTable
    weights: Records  # of one
    state: Records  # of one


def new_expectimax_workspace(
    infosets: InformationSets, weights: Records, table_bits: int
) -> ExpectimaxWorkspace:
    """Allocate a workspace whose bound table has 2 ** table_bits entries."""
    return ExpectimaxWorkspace(
        infosets,
        new_stacks(_MAX_QUIET),
        np.zeros(_MAX_BRANCHES, BRANCH),
        np.zeros(_MAX_DEPTH, STACK_FRAME),
        new_bound_table(table_bits),
        weights,
        np.zeros(1, EXPECTIMAX_STATE),
    )


@kernel
def start_expectimax(work: ExpectimaxWorkspace, infoset: int, alpha: int) -> None:
    """Set up a search of whether an information set pays more than `alpha` from its root."""
    root: Branch = work.branches[0]
    copy_record(root.position, work.infosets.worlds[work.infosets.table[infoset].world].root)
    root.infoset, root.stage, root.fees = infoset, work.infosets.prices.stage, 0
    _bound_branch(work, root)
    frame: StackFrame = work.frames[0]
    frame.alpha, frame.found, frame.total = alpha, 0, root.bound
    frame.quiets_end = frame.macros_end = frame.macro = frame.next_branch = 0
    frame.branches_end = 1
    state: ExpectimaxState = work.state[0]
    state.status, state.depth = RUNNING, 0


@shared
def expectimax(work: ExpectimaxWorkspace, limit: int) -> None:
    """Continue until the root's bound is the answer, or `limit` positions have been met in all."""
    state: ExpectimaxState = work.state[0]
    while state.status == RUNNING and state.positions < limit:
        frame: StackFrame = work.frames[state.depth]
        alpha = max(frame.alpha, frame.found)
        if frame.next_branch < frame.branches_end and frame.total > alpha:
            branch: Branch = work.branches[frame.next_branch]
            frame.next_branch += 1
            if not branch.is_exact:
                _enter(work, frame, alpha - (frame.total - branch.bound))
            continue
        frame.found = max(frame.found, frame.total)
        if not state.depth:
            state.status = COMPLETE
        elif frame.macro < frame.macros_end and frame.found < work.branches[frame.branch].bound:
            _expand_best_move(work, frame)
        else:
            _leave(work, frame)


@inline
def _enter(work: ExpectimaxWorkspace, parent: StackFrame, alpha: int) -> None:
    state: ExpectimaxState = work.state[0]
    sizes: StackSizes = work.stacks.sizes[0]
    branch: Branch = work.branches[parent.next_branch - 1]
    infoset: InformationSet = work.infosets.table[branch.infoset]
    world: World = work.infosets.worlds[infoset.world]
    sizes.quiets, sizes.macros = parent.quiets_end, parent.macros_end
    listed = list_macro_moves(work.stacks, world, infoset.sight, branch.position, branch.stage)
    state.depth += 1
    if not listed or state.depth == len(work.frames):
        state.status = OUT_OF_MEMORY
        return
    frame: StackFrame = work.frames[state.depth]
    frame.branch, frame.alpha = parent.next_branch - 1, alpha
    prices = work.infosets.prices
    on_stopping = prices.unpaid[branch.stage]
    for index in range(parent.quiets_end, sizes.quiets):
        paid = pay_now(prices, world.problem, work.stacks.quiets[index].position)
        on_stopping = max(on_stopping, paid)
    frame.found = frame.total = infoset.weight * (on_stopping - branch.fees)
    frame.quiets_end, frame.macros_end = sizes.quiets, sizes.macros
    frame.macro = parent.macros_end
    frame.next_branch = frame.branches_end = parent.branches_end
    if frame.macros_end - frame.macro > 1:
        _score_moves(work.stacks, work.weights[0], world, frame)


@inline
def _score_moves(stacks: Stacks, weights: OrderingWeights, world: World, frame: StackFrame) -> None:
    """Score the frame's moves for ordering. That may use hidden cards, as it changes no value."""
    needs = needs_of(world.problem, stacks.quiets[stacks.macros[frame.macro].quiet].position)
    for index in range(frame.macro, frame.macros_end):
        macro: MacroMove = stacks.macros[index]
        position: SearchState = stacks.quiets[macro.quiet].position
        macro.score = _LAST
        if unpack_step(macro.step)[0] != TURN:
            macro.score = step_score(weights, world.problem, position, needs, macro.step)


@inline
def _expand_best_move(work: ExpectimaxWorkspace, frame: StackFrame) -> None:
    """Make the branches of the best macro move that is left."""
    quiet, step = _pop_best(work.stacks.macros, frame)
    position: SearchState = work.stacks.quiets[quiet].position
    parent: Branch = work.branches[frame.branch]
    infosets, index = work.infosets, parent.infoset
    infoset: InformationSet = infosets.table[index]
    world: World = infosets.worlds[infoset.world]
    frame.total = 0
    frame.next_branch = frame.branches_end = work.frames[work.state[0].depth - 1].branches_end
    place = place_shown(world, infoset.sight, position, step) if infoset.size > 1 else NO_PLACE
    parts = 0 if place == NO_PLACE else split_by_place(infosets, infoset, place)
    count = infosets.lists[parts] if parts else 1
    if parts == NO_MEMORY or frame.branches_end + count > len(work.branches):
        work.state[0].status = OUT_OF_MEMORY
        return
    stage = stage_after(world.problem, position, step, parent.stage)
    fees = parent.fees + infosets.prices.fee * (unpack_step(step)[3] >= REDEAL)
    for part in range(count):
        branch: Branch = work.branches[frame.branches_end]
        branch.infoset = infosets.lists[parts + 1 + part] if parts else index
        its_world: World = infosets.worlds[infosets.table[branch.infoset].world]
        copy_record(branch.position, position)
        if parts:
            carry_over(branch.position, world, its_world)
        take_step(its_world.problem, branch.position, step)
        branch.position.must_send = NOWHERE  # which a key does not tell
        if infosets.prices.is_endless:
            branch.position.redeals = 1
        branch.stage, branch.fees = stage, fees
        _bound_branch(work, branch)
        frame.total += branch.bound
        frame.branches_end += 1


@inline
def _pop_best(macros: Records, frame: StackFrame) -> tuple[int, int]:
    best = frame.macro
    for index in range(best + 1, frame.macros_end):
        if macros[index].score > macros[best].score:
            best = index
    quiet, step = macros[best].quiet, macros[best].step
    copy_record(macros[best], macros[frame.macro])
    frame.macro += 1
    return quiet, step


@inline
def _leave(work: ExpectimaxWorkspace, frame: StackFrame) -> None:
    branch: Branch = work.branches[frame.branch]
    value = min(frame.found, branch.bound)
    work.state[0].depth -= 1
    work.frames[work.state[0].depth].total += value - branch.bound
    branch.bound, branch.is_exact = value, value > frame.alpha
    store_bound(work.bounds, branch, work.infosets.table[branch.infoset])


@kernel
def _bound_branch(work: ExpectimaxWorkspace, branch: Branch) -> None:
    work.state[0].positions += set_bound(work.bounds, work.infosets, branch)
