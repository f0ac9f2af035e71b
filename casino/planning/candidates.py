"""The plans worth comparing: each distinct way to see another card, with no move that could wait.

A move that can just as well be made after the next card shows should be, since then more is known.
So the search goes on past each plan, with the new card blank. A longer plan that ends in a position
found that way is only a shorter one plus moves that could wait, and is dropped.
"""

import numpy as np
from numpy.typing import NDArray

from casino.engine.jit import inline, kernel
from casino.engine.moves import BASE, DRAW, MAX_MOVES, unpack
from casino.engine.records import Records, Row
from casino.engine.shuffle import mix
from casino.engine.table import Table
from casino.planning.plans import (
    LONGEST_PLAN,
    NODE,
    Node,
    advances,
    grow,
    is_new,
    layout_key,
    list_plan_steps,
    make_child,
    plant,
    step_move,
    write_steps,
)


class Planner:
    """Finds candidates, in room that it keeps from one search to the next."""

    def __init__(self, nodes: int) -> None:
        self._nodes = np.empty(nodes, NODE)
        self._seen = np.empty(2 << nodes.bit_length(), np.int64)
        self._moves = np.empty(MAX_MOVES, np.int16)
        self._steps = np.empty(MAX_MOVES, np.int32)

    def candidates(self, table: Table, most: int) -> NDArray[np.int32]:
        """A plan a row, shortest first. Its steps run from last to first, and zeros follow them."""
        self._seen.fill(0)
        plant(self._nodes, self._seen, table)
        goals = np.empty(most, np.int64)
        goals = goals[: _search(self._nodes, self._seen, self._moves, self._steps, goals)]
        plans = np.zeros((len(goals), LONGEST_PLAN), np.int32)
        for goal, plan in zip(goals.tolist(), plans, strict=True):
            write_steps(self._nodes, goal, plan)
        return plans


@inline
def _ends_plan(table: Table, step: int) -> bool:
    """Turning the stock is a step only where it costs a pass or shows cards, so it ends one too."""
    return step == DRAW or unpack(step_move(step))[0] == BASE or advances(table, step)


@inline
def _goal_key(node: Node) -> int:
    """The place in the stock counts only where passes do; otherwise one can come round again."""
    table = node.table
    place = table.waste_size | table.pass_number << 8 if table.passes else 0
    return layout_key(node) ^ mix(~(place | table.cards_seen << 24))


@kernel
def _search(nodes: Records, seen: Row, moves: Row, steps: Row, goals: Row) -> int:
    """Fill `goals` with the nodes at which plans end, and return how many there are."""
    found, start, size = 0, 0, 1
    while start < size:
        end = size
        # At each depth the positions past a goal go first, to claim what could have waited.
        for past_goal in (True, False):
            for parent in range(start, end):
                if nodes[parent].is_past_goal != past_goal:
                    continue
                table = nodes[parent].table
                for i in range(list_plan_steps(table, moves, steps)):
                    if size == len(nodes) or found == len(goals):
                        return found
                    if not past_goal and not _ends_plan(table, steps[i]):
                        size = grow(nodes, seen, size, parent, steps[i])
                    elif past_goal != _ends_plan(table, steps[i]) and _is_new_goal(
                        nodes, seen, size, parent, steps[i]
                    ):
                        goals[found] = size
                        found += not past_goal
                        size += 1
        start = end
    return found


@inline
def _is_new_goal(nodes: Records, seen: Row, index: int, parent: int, step: int) -> bool:
    make_child(nodes, index, parent, step)
    nodes[index].is_past_goal = True
    return nodes[index].depth <= LONGEST_PLAN and is_new(seen, _goal_key(nodes[index]))
