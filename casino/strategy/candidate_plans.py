"""List the plans that are worth racing in a position, with the evaluator's score for each."""

import numpy as np
from numpy.typing import NDArray

from casino.engine.make_move import play
from casino.engine.moves import forced_cards, is_legal
from casino.engine.stock import reachable
from casino.engine.table import TABLE, Table, waste_bit
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import copy_record
from casino.jit.structs import FloatArray, IntArray, Records, field, record_dtype
from casino.strategy.discrepancy_search import (
    LONGEST_LINE,
    SCORE_SCALE,
    DiscrepancyWorkspace,
    next_plan,
    start_search,
    write_line,
)
from casino.strategy.evaluator.network import Weights
from casino.strategy.lookahead import BLANKS
from casino.strategy.plan_tree import NO_NODE, after_plan, transposition_key
from casino.strategy.search_params import SearchParams
from casino.strategy.steps import LOOK, bring_up, can_look, step_card, step_move

MOST_PLANS = 48
#: The positions searched for candidates, and for a first plan if those hold none.
_POSITIONS, MOST_POSITIONS = 500, 5000
#: Each step of a line has a bit of one integer.
_MOST_DEFERRABLE = 60


class CandidatePlans:
    tables: Records = field(TABLE, 2)  # the position, and a copy to take a plan on
    count: int = field()
    steps: NDArray[np.int32] = field(np.int32, MOST_PLANS, LONGEST_LINE + 2)
    lengths: NDArray[np.int64] = field(np.int64, MOST_PLANS)
    score_gaps: FloatArray = field(np.float64, MOST_PLANS)  # how far behind the best steps
    ends: IntArray = field(np.int64, MOST_PLANS)  # keys of the positions that they lead to


CANDIDATE_PLANS = record_dtype(CandidatePlans)


@kernel
def list_candidates(
    records: Records, work: DiscrepancyWorkspace, weights: Weights, params: SearchParams
) -> None:
    """List the plans that the evaluator scores highest."""
    plans: CandidatePlans = records[0]
    table: Table = plans.tables[0]
    plans.count = 0
    for budget in (_POSITIONS, MOST_POSITIONS):
        if not plans.count:
            start_search(work, table, budget, False)
            _add_search_results(plans, work, weights, params)
    # With the stock gone for good, a look may cost a card that is sure to go home without it.
    is_gone = table.pass_number == table.passes and table.waste_size == table.talon_size
    if plans.count and (is_gone or _pays_for_a_pass(plans)):
        line = work.state[0].line[: write_line(work, NO_NODE)]
        if len(line):
            add_plan(plans, line, plans.score_gaps[0] if is_gone else 0.0)


@inline
def _pays_for_a_pass(plans: CandidatePlans) -> bool:
    """Whether even the first plan costs money, so that quitting is a rival."""
    table: Table = plans.tables[0]
    end = after_plan(plans.tables, plans.steps[0, : plans.lengths[0]], BLANKS)
    return table.pass_cost > 0 and end.pass_number > table.pass_number


@inline
def _add_search_results(
    plans: CandidatePlans, work: DiscrepancyWorkspace, weights: Weights, params: SearchParams
) -> None:
    while plans.count < params.max_candidates:
        end = next_plan(work, weights)
        if end == NO_NODE:
            return
        gap = work.nodes[end].discrepancy / SCORE_SCALE
        if plans.count and gap > plans.score_gaps[0] + params.max_score_gap:
            return
        line = work.state[0].line[: write_line(work, end)]
        add_plan(plans, line[: drop_what_can_wait(plans.tables, line)], gap)


@kernel
def add_plan(plans: CandidatePlans, line: NDArray[np.int32], gap: float) -> None:
    """Add a plan, unless another leads to the same position."""
    plan = plans.count
    if plan == MOST_PLANS:
        return
    for i in range(len(line)):
        plans.steps[plan, i] = line[i]
    plans.lengths[plan], plans.score_gaps[plan] = len(line), gap
    plans.ends[plan] = transposition_key(after_plan(plans.tables, line, BLANKS))
    for other in range(plan):
        if plans.ends[other] == plans.ends[plan]:
            return
    plans.count += 1


@kernel
def drop_what_can_wait(tables: Records, line: IntArray) -> int:
    """Drop from a plan the steps that can wait until its card has shown, and return its length.

    More is known by then, so the shorter plan is never worse. The plan starts from the first
    table, and the second is scratch.
    """
    if len(line) > _MOST_DEFERRABLE:
        return len(line)
    end, waiting = _end_key(tables, line, 0), 0
    for i in range(1, len(line)):
        if _end_key(tables, line, waiting | 1 << i) == end:
            waiting |= 1 << i
    kept = 0
    for i in range(len(line)):
        line[kept] = line[i]
        kept += 1 - ((waiting >> i) & 1)
    return kept


def is_plan(tables: Records, line: NDArray[np.int32]) -> bool:
    """Whether the steps can be taken from the first table, and only the last shows a card."""
    is_legal_line = len(line) <= _MOST_DEFERRABLE and _end_key(tables, line, 0) != 0
    return bool(is_legal_line and tables["cards_seen"][1] > tables["cards_seen"][0])


@kernel
def _end_key(tables: Records, line: IntArray, waiting: int) -> int:
    """Hash where a plan ends if the steps in the bit set `waiting` come last; 0 if they cannot."""
    table: Table = tables[1]
    copy_record(table, tables[0])
    for is_late in range(2):
        for i in range(len(line) - 1, -1, -1):
            if (waiting >> i) & 1 == is_late:
                has_shown = table.cards_seen > tables[0].cards_seen
                if has_shown != is_late or not try_step(table, line[i]):
                    return 0
    return transposition_key(table) | 1


@inline
def try_step(table: Table, step: int) -> bool:
    """Take the step if it is legal and needs no unseen card, and return whether it was taken."""
    if step == LOOK and (forced_cards(table) or not can_look(table)):
        return False
    to_turn_up = step_card(step) & ~waste_bit(table)
    if to_turn_up and (forced_cards(table) or to_turn_up & ~reachable(table)):
        return False
    bring_up(table, BLANKS, step)
    legal = is_legal(table, step_move(step))
    if legal:
        play(table, BLANKS, step_move(step))
    return legal
