"""Macro moves: what a player may do next, knowing only a part of the talon.

A *quiet* step shows no card, costs nothing and might be undone, so quiet steps can go in circles. A
*macro move* is any number of them and then one irreversible step. No series of macro moves comes
back on itself, unless it pays a fee each time round.

A *look* turns the stock until it shows what the player does not know. Until the stock is bought no
card counts as safe, since sending it home may make an instalment due.
"""

from typing import NamedTuple

import numpy as np

from casino.engine.table import STOCK_BOUGHT
from casino.jit.decorators import inline, shared
from casino.jit.intrinsics import copy_record, lowest_bit
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.search.core.move_generation import MAX_STEPS, costs_nothing, list_steps, sends_home
from casino.search.core.problem import (
    FOUNDATION,
    NOWHERE,
    SAFE_HOME,
    SKIP_DRAWS,
    SPACE,
    Problem,
    face_bit,
)
from casino.search.core.search_state import (
    HEAD,
    REDEAL,
    RESERVE,
    RETURN,
    SEARCH_STATE,
    TALON,
    TURN,
    UPPER,
    SearchState,
    new_step,
    next_head,
    take_step,
    talon_index,
    transposition_key,
    unpack_step,
)
from casino.search.core.talon import in_reach
from casino.search.fair.prices import stage_after
from casino.search.fair.world_layout import Sight, World

#: In place of a place, for a step that shows no card.
NO_PLACE = -1
#: In place of a cursor, later than any.
_NO_LOOK = 2 * REDEAL
#: The quiet states of one position. With more, its moves are not listed.
_MAX_QUIET = 512

# What a step touches is a set of faces, with these bits above them.
_SUITS, _LONG_RUNS = 52, 1 << 56
_ALL = -1


class QuietState:
    """A position that quiet steps alone lead to."""

    position: SearchState = field(SEARCH_STATE)
    key: int = field()
    touched: int = field()  # by the quiet step that led here


class MacroMove:
    """An irreversible step, and the index of the quiet state in which it is taken."""

    quiet: int = field(np.int32)
    step: int = field(np.int32)
    score: int = field(np.int32)


class StackSizes:
    """How far the two stacks are filled."""

    quiets: int = field()
    macros: int = field()
    steps: IntArray = field(np.int64, MAX_STEPS)  # scratch


QUIET_STATE, MACRO_MOVE, STACK_SIZES = map(record_dtype, (QuietState, MacroMove, StackSizes))


class Stacks(NamedTuple):
    """The quiet states and macro moves of every position on the search's current path."""

    quiets: Records
    macros: Records
    sizes: Records  # of one


def new_stacks(quiets: int) -> Stacks:
    macros = np.empty(4 * quiets + 2 * MAX_STEPS, MACRO_MOVE)
    return Stacks(
        np.empty(quiets + _MAX_QUIET + MAX_STEPS, QUIET_STATE), macros, np.zeros(1, STACK_SIZES)
    )


@inline
def key_of(problem: Problem, position: SearchState) -> tuple[int, int]:
    """Return a position's transposition key and its lateness."""
    return transposition_key(
        problem, position, new_step(TURN, NOWHERE, NOWHERE, position.waste_size)
    )


@shared
def list_macro_moves(
    stacks: Stacks, world: World, sight: Sight, position: SearchState, stage: int
) -> bool:
    """Push the position's quiet states and macro moves, and return whether they fitted."""
    sizes: StackSizes = stacks.sizes[0]
    first = index = sizes.quiets
    start: QuietState = stacks.quiets[first]
    copy_record(start.position, position)
    start.key, start.touched = key_of(world.problem, position)[0], _ALL
    sizes.quiets, pruning = first + 1, world.problem.pruning
    if stage != STOCK_BOUGHT:
        start.position.safe, world.problem.pruning = 0, pruning & ~SAFE_HOME
    end = min(first + _MAX_QUIET, len(stacks.quiets) - MAX_STEPS - 1)
    while index < sizes.quiets <= end and sizes.macros + MAX_STEPS < len(stacks.macros):
        _list_from(stacks, world, sight, stage, first, index)
        index += 1
    world.problem.pruning = pruning
    return index == sizes.quiets


@inline
def _list_from(
    stacks: Stacks, world: World, sight: Sight, stage: int, first: int, index: int
) -> None:
    sizes: StackSizes = stacks.sizes[0]
    quiet: QuietState = stacks.quiets[index]
    problem, position = world.problem, quiet.position
    look, place = _next_look(world, sight, position)
    count = _list_known_steps(problem, position, look, place, sizes.steps)
    # A turn and a quiet step can be taken in either order, and it is better to look first.
    may_look = index == first and look != _NO_LOOK
    if may_look and not (count and costs_nothing(problem, position, position.safe, sizes.steps[0])):
        sizes.steps[count] = new_step(TURN, NOWHERE, NOWHERE, look)
        count += 1
    for i in range(count):
        step = sizes.steps[i]
        is_free = stage == STOCK_BOUGHT or stage_after(problem, position, step, stage) == stage
        if is_free and not _is_irreversible(world, sight, position, step):
            _add_quiet_state(stacks, problem, first, position, step)
        elif quiet.touched & _touched_by(problem, position, step):  # else it could have come first
            macro: MacroMove = stacks.macros[sizes.macros]
            macro.quiet, macro.step = index, step
            sizes.macros += 1


@inline
def _known(world: World, position: SearchState, horizon: int) -> int:
    """Count the cards left in the talon that lie before the horizon."""
    return position.talon_size - (world.root.talon_size - horizon)


@inline
def _next_look(world: World, sight: Sight, position: SearchState) -> tuple[int, int]:
    """Return the cursor after the next look and the place that it shows, if turns are skipped."""
    problem, look, place = world.problem, _NO_LOOK, NO_PLACE
    if not problem.pruning & SKIP_DRAWS:
        return look, place
    known = _known(world, position, sight.horizon)
    if known < position.talon_size:
        return min(known + problem.draw, position.talon_size), sight.horizon
    for deck in range(problem.decks):
        cards = in_reach(problem, position, deck, sight.covered[deck])
        while cards:
            card = lowest_bit(cards) | deck << 6
            cards &= cards - 1
            if problem.cursors[card] < look:
                look, place = problem.cursors[card] + 1, world.place[card]
    return look, place


@inline
def _list_known_steps(
    problem: Problem, position: SearchState, look: int, place: int, steps: IntArray
) -> int:
    """List the solver's steps that come before a look. One in this pass cuts the talon off."""
    first_deck, second_deck, redeals = position.talon[0], position.talon[1], position.redeals
    if look < REDEAL:
        position.talon[0] &= problem.before[problem.talon[place], 0]
        position.talon[1] &= problem.before[problem.talon[place], 1]
        position.redeals = 0
    count = list_steps(problem, position, steps)
    position.talon[0], position.talon[1], position.redeals = first_deck, second_deck, redeals
    if not REDEAL <= look < _NO_LOOK:
        return count
    kept = 0
    for i in range(count):
        steps[kept] = steps[i]
        kept += unpack_step(steps[i])[3] + 1 < look
    return kept


@inline
def _is_irreversible(world: World, sight: Sight, position: SearchState, step: int) -> bool:
    problem, (source, card, onto, _) = world.problem, unpack_step(step)
    if source == TURN:
        return problem.redeal_cost != 0 or place_shown(world, sight, position, step) != NO_PLACE
    if source in (TALON, RESERVE):
        return True
    if source == HEAD and next_head(problem, position, card) != NOWHERE:
        return True
    return sends_home(step, position.safe) if problem.take_back else onto == FOUNDATION


@inline
def _touched_by(problem: Problem, position: SearchState, step: int) -> int:
    """Return what a step touches. Two steps that touch nothing in common commute."""
    source, card, onto, _ = unpack_step(step)
    if problem.forced or source == TURN or position.must_send != NOWHERE:
        return _ALL
    touched = face_bit(card) | (face_bit(onto) if onto != FOUNDATION else 0)
    if onto == FOUNDATION or source == RETURN:
        touched |= 1 << (_SUITS + (card & 3))
    if source in (HEAD, UPPER):
        touched |= face_bit(position.under[card])
        if problem.lifts_any and problem.wrap:  # the order decides if a run would land on itself
            touched |= _LONG_RUNS
    return touched


@inline
def _add_quiet_state(
    stacks: Stacks, problem: Problem, first: int, position: SearchState, step: int
) -> None:
    sizes: StackSizes = stacks.sizes[0]
    key = transposition_key(problem, position, step)[0]
    for index in range(first, sizes.quiets):
        if stacks.quiets[index].key == key:
            return
    quiet: QuietState = stacks.quiets[sizes.quiets]
    quiet.key, quiet.touched = key, _touched_by(problem, position, step)
    copy_record(quiet.position, position)
    take_step(problem, quiet.position, step)
    sizes.quiets += 1


@inline
def place_shown(world: World, sight: Sight, position: SearchState, step: int) -> int:
    """Return the place of the card that a step brings into view, or NO_PLACE."""
    source, card, _, cursor = unpack_step(step)
    if source == TURN and _known(world, position, sight.horizon) < cursor < REDEAL:
        return sight.horizon
    if source in (TURN, TALON):
        return _covered_at(world, sight, position, (cursor & 127) - 1)
    if source == HEAD and position.under[card] != SPACE:
        return world.place[position.under[card]]
    takes_reserve = source == RESERVE or (source == HEAD and world.problem.auto_fill)
    if takes_reserve and position.reserve_size > 1:
        return world.root.talon_size + position.reserve_size - 2
    return NO_PLACE


@inline
def _covered_at(world: World, sight: Sight, position: SearchState, index: int) -> int:
    """Return the place of the card at this index of the talon if it is covered, or NO_PLACE."""
    for deck in range(2):
        cards = sight.covered[deck]
        while cards:
            card = lowest_bit(cards) | deck << 6
            cards &= cards - 1
            if talon_index(world.problem, position, card) == index:
                return world.place[card]
    return NO_PLACE
