"""Find plans that the evaluator would never list: the starts of clears that need a long set-up.

Each comes from a search that sees every card of one sampled world, so it may suit no other. Only a
race can tell.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from casino.engine.make_move import play
from casino.engine.moves import DRAW, WASTE, unpack
from casino.engine.stock import knows_stock
from casino.engine.table import Table
from casino.jit.decorators import kernel
from casino.jit.intrinsics import copy_record
from casino.jit.structs import IntArray, Records
from casino.search.core.line_shortening import steps_to
from casino.search.core.line_to_moves import to_moves
from casino.search.probe import Workspace, probe
from casino.strategy.candidate_plans import drop_what_can_wait, is_plan
from casino.strategy.plan_tree import after_plan
from casino.strategy.search_params import SearchParams, against_hindsight
from casino.strategy.steps import waste_step
from casino.strategy.world_sampling import worlds_fitting

Plan = NDArray[np.int32]


def hindsight_plans(
    work: Workspace, tables: Records, plan: Plan, params: SearchParams
) -> Iterator[Plan]:
    """Yield a plan for each sampled world that can be cleared, but not after `plan`.

    The position is the first table, and the second is scratch.
    """
    budgets = params.search_budget, against_hindsight(params).search_budget
    for world in worlds_fitting(tables[0], params.hindsight_worlds):
        if _clears_only_without(work, tables, plan, world, *budgets):
            steps = steps_to(work.slots, int(work.search["best_slot"][0]))
            moves = np.array([move.code for move in to_moves(tables[0], world, steps, trim=False)])
            line = np.empty(len(moves), np.int32)
            line = line[: _steps_to_next_card(tables, world, moves, line)][::-1].copy()
            if is_plan(tables, line):  # with two packs, a step may turn to its card's twin
                yield line[: drop_what_can_wait(tables, line)]


@kernel
def _clears_only_without(
    work: Workspace, tables: Records, plan: Plan, world: IntArray, short: int, long: int
) -> bool:
    """If so, the workspace holds the line. Over an unseen stock a search is no guide."""
    table: Table = tables[0]
    if not knows_stock(table):
        return False
    every = 52 * table.decks
    if probe(work, after_plan(tables, plan, world), world, short) == every:
        return False
    return bool(probe(work, table, world, long) == every)


@kernel
def _steps_to_next_card(tables: Records, world: IntArray, moves: IntArray, steps: Plan) -> int:
    """Write the moves as steps, first to last, until a card shows, and return how many."""
    table: Table = tables[1]
    copy_record(table, tables[0])
    count = 0
    for i in range(len(moves)):
        move = moves[i]
        source, target, _ = unpack(move)
        if move != DRAW:
            steps[count] = (
                waste_step(table.talon[table.waste_size - 1], target) if source == WASTE else move
            )
            count += 1
        play(table, world, move)
        if table.cards_seen > tables[0].cards_seen:
            break
    return count
