"""Playouts that follow the evaluator, as `counter` does, and see no card until it shows."""

from casino.engine.make_move import turn_until, turn_waste_over
from casino.engine.moves import HOME, RESERVE, forced_cards, move
from casino.engine.stock import passes_are_free, reachable
from casino.engine.table import Table, any_pile, pile_holding, reserve_bit, stock_size
from casino.jit.decorators import inline, kernel, shared
from casino.jit.intrinsics import copy_record, lowest_bit
from casino.jit.structs import IntArray
from casino.strategy.candidate_steps import StepList, best_step, take_listed_step
from casino.strategy.discrepancy_search import (
    LONGEST_LINE,
    DiscrepancyState,
    DiscrepancyWorkspace,
    next_plan,
    start_search,
    write_line,
)
from casino.strategy.evaluator.network import Weights
from casino.strategy.heuristics import home_move, whole_pile_move
from casino.strategy.plan_tree import NO_NODE, take_plan
from casino.strategy.steps import QUIT, can_look, waste_step

_PLENTY_OF_PASSES = 6


@inline
def has_a_free_look(table: Table) -> bool:
    """Whether to look through the stock before playing on, as that costs little or nothing."""
    is_cheap = not table.passes or table.passes >= _PLENTY_OF_PASSES
    if table.pass_cost or not is_cheap:
        return False
    if table.hides_packets and passes_are_free(table):
        # A pass brings back the same packets only if no card has been taken since it began.
        comes_round = not (table.waste_size % table.draw and stock_size(table))
        is_new = comes_round and can_look(table)
    else:
        is_new = table.pass_number == 1 and stock_size(table) > 0
    return is_new and not forced_cards(table)


@kernel
def take_free_look(table: Table, world: IntArray) -> None:
    """Turn the stock for as long as that is a free look."""
    while has_a_free_look(table):
        if not stock_size(table):
            turn_waste_over(table)
        turn_until(table, world, table.forced & table.wanted_home)


@inline
def _hasty_step(table: Table) -> int:
    """Return a step home if the hand is as good as won, which spares the network; or 0."""
    if table.cards_seen < 52 * table.decks or table.reserve_size or not passes_are_free(table):
        return 0
    step = home_move(table, forced_cards(table) or table.wanted_home)
    cards = 0 if step else reachable(table) & table.wanted_home
    return waste_step(lowest_bit(cards), HOME) if cards else step


@inline
def _hurried_step(table: Table) -> int:
    """Return a move that draws on the reserve or, if there is none, sends a card home; or 0."""
    if forced_cards(table) or not table.reserve_size:
        return home_move(table, forced_cards(table) or table.wanted_home)
    card = reserve_bit(table)
    pile = pile_holding(table, table.takes, card)
    if pile >= 0 and not card & table.wanted_home:
        return move(RESERVE, pile)
    lone_cards = any_pile(table, table.top_bit) & any_pile(table, table.head_bit)
    return home_move(table, card | lone_cards) or whole_pile_move(table)


@shared
def greedy_descent(
    step_list: StepList,
    weights: Weights,
    table: Table,
    world: IntArray,
    steps: IntArray,
    hurries: bool,
) -> int:
    """Take the best steps until a card shows or the table is cleared, and write them in `steps`.

    Return how many they are, or 0 at a dead end. That is nearly always the plan that a search
    would find, and it needs no tree. One that `hurries` asks the evaluator less often.
    """
    seen, shifted = table.cards_seen, 0
    for length in range(LONGEST_LINE):
        step = _hasty_step(table) or (_hurried_step(table) if hurries else 0)
        step = step or best_step(step_list, weights, table, shifted)
        if not step or step == QUIT:
            break
        steps[length], shifted = step, take_listed_step(table, world, step, shifted)
        if table.cards_seen > seen or table.cards_home == 52 * table.decks:
            return length + 1
    return 0


@shared
def play_to_next_card(
    work: DiscrepancyWorkspace, weights: Weights, table: Table, world: IntArray, budget: int
) -> bool:
    """Play as `counter` would until a card shows, and return whether the hand goes on.

    Where the greedy descent is stuck it searches, since going back over steps that showed nothing
    is only thinking ahead. Once the hand is over, only the table's `cards_home` and
    `pass_number` are exact.
    """
    state: DiscrepancyState = work.state[0]
    start: Table = work.nodes[1].table
    if has_a_free_look(table):
        take_free_look(table, world)
        return True
    copy_record(start, table)
    if not greedy_descent(state.step_list, weights, table, world, state.line[:], False):
        start_search(work, start, budget, True)
        end = next_plan(work, weights)
        if end == NO_NODE:
            table.cards_home, table.pass_number = state.most_home, state.best_pass
            return False
        copy_record(table, work.nodes[0].table)
        take_plan(table, world, state.line[: write_line(work, end)])
    return table.cards_home < 52 * table.decks
