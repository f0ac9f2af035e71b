"""The tree of positions that a player can reach for certain, without knowing a hidden card.

A plan is a list of steps that ends as soon as it shows something new, and it is always stored last
step first. Steps are tried on a copy of the player's own table, where each card that they uncover
is a BLANK. `plan_search` grows the tree breadth first, and `discrepancy_search` best first.
"""

import numpy as np
from numpy.typing import NDArray

from casino.engine.moves import (
    WASTE,
    has_passes_left,
    unpack,
)
from casino.engine.shuffle import mix
from casino.engine.stock import passes_are_free
from casino.engine.table import (
    TABLE,
    Table,
    waste_bit,
)
from casino.jit.decorators import inline, jit, kernel
from casino.jit.intrinsics import copy_record, lowest_bit
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.strategy.lookahead import BLANKS
from casino.strategy.steps import step_card, step_move, take_plan_step

LONGEST_PLAN = 15
NO_NODE = -1


class Node:
    """A position that some steps lead to."""

    parent: int = field()
    step: int = field()
    depth: int = field()
    taken: int = field()  # a sum over the cards played from the waste on the way
    # Of the breadth-first search.
    is_past_goal: bool = field(np.bool_)  # a card has been uncovered on the way
    # Of the discrepancy search.
    discrepancy: int = field()  # the score that its steps gave up against the best steps
    shifted: int = field()  # see `candidate_steps`
    table: Table = field(TABLE)


NODE = record_dtype(Node)


@kernel
def make_child(nodes: Records, index: int, parent: int, step: int) -> None:
    """Write the position after a step into node `index`, whether or not it is new."""
    node: Node = nodes[index]
    node.parent, node.step, node.depth = parent, step, nodes[parent].depth + 1
    node.taken, node.is_past_goal = nodes[parent].taken, nodes[parent].is_past_goal
    copy_record(node.table, nodes[parent].table)
    if unpack(step_move(step))[0] == WASTE:
        node.taken += step_card(step) or waste_bit(node.table)
    take_plan_step(node.table, BLANKS, step)


@kernel
def layout_key(table: Table, taken: int) -> int:
    """Hash where the cards lie, alike for any order of the piles.

    A pile counts by its ends and length. The cards between could differ only by changing places
    with their twins in another pile, which is too fine a point for a plan.
    """
    key = mix(taken) ^ table.wanted_home ^ (table.reserve_size << 52)
    for pile in range(table.piles):
        ends = lowest_bit(table.head_bit[pile]) | lowest_bit(table.top_bit[pile]) << 8
        under = table.pile[pile, 0] & 255 if table.face_down[pile] else 0
        key ^= mix(ends | table.size[pile] << 16 | under << 24) >> 1
    return key


@inline
def position_key(table: Table, taken: int) -> int:
    """Hash the layout, and the place in the stock where that decides which cards are in reach."""
    if not table.passes and table.waste_size % table.draw == 0:
        return layout_key(table, taken)
    return layout_key(table, taken) ^ mix(table.waste_size + 1)


@inline
def state_key(table: Table, taken: int) -> int:
    """Hash the layout, the cards seen, and the place in the stock and the pass where they count."""
    if passes_are_free(table):  # then only the way that the packets fall matters
        place = table.waste_size if table.waste_size % table.draw else 0
    else:
        place = table.waste_size | has_passes_left(table) << 8 | table.pass_number << 9
    return layout_key(table, taken) ^ mix(~(place | table.cards_seen << 32))


@inline
def transposition_key(table: Table) -> int:
    """Hash a position so that lines from one start, in one world, match where they meet again."""
    return state_key(table, table.talon_size | table.cards_home << 8)


@inline
def slots_for(keys: int) -> int:
    """Return the length of a set of keys that holds so many at most half full."""
    slots = 2
    while slots < 2 * keys:
        slots *= 2
    return slots


@inline
def insert_if_new(seen: IntArray, key: int) -> bool:
    """Add a key to an open-addressed set, and return whether it was new. Zero is a free slot."""
    key |= 1
    last_slot = len(seen) - 1
    slot = (key >> 1) & last_slot
    while seen[slot] and seen[slot] != key:
        slot = (slot + 1) & last_slot
    fresh = seen[slot] != key
    seen[slot] = key
    return fresh


@inline
def set_root(nodes: Records, seen: IntArray, table: Table, key: int) -> None:
    """Make the table node 0 of a new search, and its key the only one in `seen`."""
    root: Node = nodes[0]
    root.parent, root.depth, root.taken = NO_NODE, 0, 0
    root.is_past_goal, root.discrepancy, root.shifted = False, 0, 0
    copy_record(root.table, table)
    for slot in range(len(seen)):
        seen[slot] = 0
    insert_if_new(seen, key)


@jit
def new_tree(table: Table, room: int) -> tuple[Records, IntArray]:
    """Return `nodes` with the table as node 0, and `seen`, for a search of `room` positions."""
    nodes, seen = np.empty(room, NODE), np.empty(slots_for(room), np.int64)
    set_root(nodes, seen, table, position_key(table, 0))
    return nodes, seen


@kernel
def grow(nodes: Records, seen: IntArray, size: int, parent: int, step: int) -> int:
    """Add the position after a step, if it is new and a plan could go on. Return the new size."""
    make_child(nodes, size, parent, step)
    node: Node = nodes[size]
    key = position_key(node.table, node.taken)
    return size + (node.depth < LONGEST_PLAN and insert_if_new(seen, key))


@kernel
def write_steps(nodes: Records, index: int, steps: IntArray) -> int:
    """Write the steps that lead to a node, last step first, and return how many."""
    depth: int = nodes[index].depth
    for i in range(depth):
        steps[i] = nodes[index].step
        index = nodes[index].parent
    return depth


@inline
def take_plan(table: Table, world: IntArray, plan: NDArray[np.int32]) -> None:
    """Take a plan's steps. Zeros that pad it are skipped."""
    for i in range(len(plan) - 1, -1, -1):
        if plan[i]:
            take_plan_step(table, world, plan[i])


@inline
def after_plan(tables: Records, plan: NDArray[np.int32], world: IntArray) -> Table:
    """Take a plan on a copy of the first table. The copy is the second table."""
    table: Table = tables[1]
    copy_record(table, tables[0])
    take_plan(table, world, plan)
    return table
