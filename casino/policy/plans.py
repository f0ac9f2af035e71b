"""What a policy that plans imports: `counter` and `expert` are built from these names."""

import numpy as np

from casino.engine.moves import BASE, DRAW, is_legal, move
from casino.engine.stock import knows_stock
from casino.engine.table import TABLE, Table, bit, reserve_bit
from casino.jit.decorators import inline, jit
from casino.jit.intrinsics import count_bits
from casino.jit.structs import IntArray, field, record_dtype
from casino.policy.compiled import Mind, copy_table
from casino.position.move_text import cards_sent
from casino.strategy.candidate_steps import STEP_LIST, StepList
from casino.strategy.card.quitting import deal_points
from casino.strategy.discrepancy_search import (
    LONGEST_LINE,
    new_discrepancy_workspace,
    next_plan,
    start_search,
    write_line,
)
from casino.strategy.evaluator.families import family_of
from casino.strategy.evaluator.weights import WEIGHTS
from casino.strategy.guided_playout import greedy_descent, has_a_free_look
from casino.strategy.instalments import lines_in_order
from casino.strategy.lookahead import BLANKS
from casino.strategy.plan_search import Planner
from casino.strategy.plan_selection import Race, best_from, last_net_search, last_search
from casino.strategy.plan_tree import LONGEST_PLAN, grow, make_child, new_tree, write_steps
from casino.strategy.plan_trials import Trials
from casino.strategy.stakes import Stakes, price_passes
from casino.strategy.steps import (
    QUIT,
    advances,
    cards_in_reach,
    list_plan_steps,
    must_turn_first,
    step_card,
    step_move,
)
from casino.strategy.world_sampling import sample_worlds

__all__ = [
    "LONGEST_PLAN",
    "QUIT",
    "Planner",
    "Race",
    "Stakes",
    "Trials",
    "advances",
    "best_from",
    "cards_in_reach",
    "cards_sent",
    "commonest_base",
    "deal_points",
    "grow",
    "has_a_free_look",
    "has_a_free_packet",
    "knows_stock",
    "last_net_search",
    "last_search",
    "lines_in_order",
    "list_plan_steps",
    "make_child",
    "must_turn_first",
    "new_tree",
    "noted_step",
    "plan_ahead",
    "priced_view",
    "sample_worlds",
    "step_card",
    "step_move",
    "write_steps",
]


class _Descent:
    """Scratch memory for a greedy descent, which is far less than a search needs."""

    step_list: StepList = field(STEP_LIST)
    table: Table = field(TABLE)
    steps: IntArray = field(np.int32, LONGEST_LINE)


_DESCENT = record_dtype(_Descent)


@jit
def plan_ahead(table: Table, notes: IntArray, budget: int) -> int:
    """Note the evaluator's best plan, and return how many steps it has.

    If no card can be uncovered, it is the line that brings most cards home. `notes` is
    `mind.moves`, and `budget` the positions to search. With none it hurries, and takes the moves
    that draw on the reserve without weighing them.
    """
    weights, descent = WEIGHTS[family_of(table)], np.empty(1, _DESCENT)
    copy_table(descent[0].table, table)
    line = descent[0].steps[:]
    steps = greedy_descent(
        descent[0].step_list, weights, descent[0].table, BLANKS, line, not budget
    )
    for i in range(steps):
        _note_step(notes, steps - 1 - i, descent[0].steps[i])
    if steps:
        return steps
    work = new_discrepancy_workspace(budget)
    start_search(work, table, max(budget, 1), True)
    steps = write_line(work, next_plan(work, weights))
    for i in range(steps):
        _note_step(notes, i, work.state[0].line[i])
    return steps


@inline
def _note_step(notes: IntArray, place: int, step: int) -> None:
    notes[2 * place], notes[2 * place + 1] = step_move(step), step >> 16  # they hold 16 bits each


@inline
def noted_step(notes: IntArray, steps_left: int) -> int:
    """Return the next step of the plan that `plan_ahead` noted."""
    return notes[2 * steps_left - 2] | notes[2 * steps_left - 1] << 16


@inline
def commonest_base(table: Table) -> int:
    """Return the move that picks the rank with most cards on view, as those go home at once."""
    on_view = reserve_bit(table)
    for choice in range(table.piles + 1):
        on_view |= bit(table.base_choices[choice])
    best, most = 0, 0
    for choice in range(table.piles + 1):
        alike = count_bits(on_view & 15 << (table.base_choices[choice] & ~3))
        best, most = (choice, alike) if alike > most else (best, most)
    return move(BASE, best)


@inline
def priced_view(view: Table, mind: Mind) -> Table:
    """Return a copy of the view, in `mind.tables[0]`, that knows what a redeal costs."""
    table: Table = mind.tables[0]
    copy_table(table, view)
    price_passes(table, mind.pays, mind.redeal_fee, mind.suit_bonus)
    return table


@inline
def has_a_free_packet(table: Table) -> bool:
    """Whether a packet can be turned onto an empty waste, which makes no instalment due."""
    return not table.waste_size and is_legal(table, DRAW)
