"""Roll plans out in sampled worlds. This one loop serves `expert`'s race and the coach.

A rollout plays on as `counter` would, or searches with every card known, or does first the one and
then the other. A search finds more than a fair player would, and most of all where its clear was
hard to find, so such a clear counts for less.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.engine.shuffle import mix
from casino.engine.stock import knows_stock
from casino.engine.table import MAX_CARDS, TABLE, Table, finished_suits
from casino.jit.decorators import inline, kernel, shared
from casino.jit.intrinsics import copy_record
from casino.jit.structs import IntArray, IntMatrix, Records, field, record_dtype
from casino.search.probe import Workspace, new_workspace, positions_blind, positions_used, probe
from casino.strategy.candidate_plans import MOST_PLANS, MOST_POSITIONS
from casino.strategy.discrepancy_search import DiscrepancyWorkspace, new_discrepancy_workspace
from casino.strategy.evaluator.network import Weights
from casino.strategy.guided_playout import play_to_next_card, take_free_look
from casino.strategy.lookahead import UNSEEN, Unseen, deal_stratified, list_unseen
from casino.strategy.plan_tree import after_plan, transposition_key
from casino.strategy.search_params import SearchParams

#: A clear loses this share of its worth for the root of the positions that it needed while a card
#: was still hidden: a tenth at 125, and a half at 3,000. Real hands are cleared about as much less.
_HARD_CLEAR_DISCOUNT = 0.009
#: The positions that a playout may search to get round a dead end.
DEAD_END_BUDGET = 60
#: Setting up a playout, and a search, in units of work.
_PLAYOUT_WORK, _SEARCH_WORK = 2, 6


class RolloutResult:
    cards: int = field()  # home at the end
    share: float = field(np.float64)  # of the pay for those cards that counts
    suits: int = field()  # finished. A search counts new ones only in a clear
    redeals: int = field()  # since the deal. A search counts none of its own
    # With `also_search`.
    seeing: int = field()  # the cards that the search finds, or `cards` if that is more
    unseen: int = field()  # the cards that it saw and the player has not
    positions: int = field()  # that it needed while one of them was still hidden


ROLLOUT_RESULT = record_dtype(RolloutResult)


class RolloutState:
    tables: Records = field(TABLE, 2)  # the position, and a copy to play on
    unseen: Unseen = field(UNSEEN)
    random: int = field()
    # Running totals.
    worlds: int = field()
    rollouts: int = field()
    clears: int = field()
    work: int = field()
    # The latest world, by a plan's place in the order of rolling out.
    world: IntArray = field(np.int8, MAX_CARDS)
    results: Records = field(ROLLOUT_RESULT, MOST_PLANS)
    keys: IntMatrix = field(np.int64, MAX_CARDS + 1, MOST_PLANS)  # its positions, by the cards seen


ROLLOUT_STATE = record_dtype(RolloutState)


class RolloutWorkspace(NamedTuple):
    """Scratch memory for one thread's rollouts."""

    state: Records  # an array of one
    search: DiscrepancyWorkspace
    solver: Workspace


def new_rollout_workspace() -> RolloutWorkspace:
    search = new_discrepancy_workspace(MOST_POSITIONS)
    return RolloutWorkspace(np.zeros(1, ROLLOUT_STATE), search, new_workspace())


@kernel
def start_sampling(states: Records, tables: Records, is_independent: bool) -> None:
    """Start a series of worlds that fit the first table.

    It is seeded from what the player knows, so asking again gives the same. An independent series
    is a second one, for pricing a plan that was chosen on the first.
    """
    state: RolloutState = states[0]
    copy_record(state.tables[0], tables[0])
    list_unseen(state.unseen, state.tables[0])
    seed = 0
    for i in range(state.unseen.count):
        seed = mix(seed + state.unseen.cards[i])
    state.random = mix(~seed) if is_independent else seed
    state.worlds = state.rollouts = state.clears = state.work = 0


@shared
def sample_world(
    work: RolloutWorkspace,
    weights: Weights,
    params: SearchParams,
    plans: NDArray[np.int32],
    lengths: IntArray,
    order: IntArray,
) -> None:
    """Deal the next world, and roll out in it the plans that `order` lists, into `results`."""
    state: RolloutState = work.state[0]
    state.random = deal_stratified(state.unseen, state.world, state.worlds, state.random)
    is_lost = False
    for place in range(len(order)):
        if is_lost:
            copy_record(state.results[place], state.results[0])
        else:
            plan = plans[order[place]][: lengths[order[place]]]
            table = after_plan(state.tables, plan, state.world)
            rollout(work, weights, params, table, place)
            state.clears += state.results[place].cards == 52 * table.decks
            is_lost = place == 0 and len(order) > 2 and _is_lost(work, params)
    state.worlds, state.rollouts = state.worlds + 1, state.rollouts + len(order)


def sample_results(
    work: RolloutWorkspace,
    weights: Weights,
    params: SearchParams,
    plans: Sequence[Sequence[int]],
    worlds: int,
) -> Records:
    """Return a `RolloutResult` by plan and world, for so many more worlds of the series."""
    lengths = [len(plan) for plan in plans]
    steps = np.zeros((len(plans), max(lengths, default=0)), np.int32)
    for row, plan in zip(steps, plans, strict=True):
        row[: len(plan)] = plan
    results, order = np.empty((len(plans), worlds), ROLLOUT_RESULT), np.arange(len(plans))
    _fill_results(work, weights, params, steps, np.array(lengths, np.int64), order, results)
    return results


@kernel
def _fill_results(
    work: RolloutWorkspace,
    weights: Weights,
    params: SearchParams,
    plans: NDArray[np.int32],
    lengths: IntArray,
    order: IntArray,
    results: Records,
) -> None:
    for world in range(results.shape[1]):
        sample_world(work, weights, params, plans, lengths, order)
        for place in range(len(order)):
            copy_record(results[place, world], work.state[0].results[place])


@inline
def _is_lost(work: RolloutWorkspace, params: SearchParams) -> bool:
    """Whether no plan clears in this world, where the first did not and some worlds do.

    Searches that fail are most of the work, and one from the start stands for all of them.
    """
    state: RolloutState = work.state[0]
    table: Table = state.tables[0]
    every = 52 * table.decks
    if not (is_searched(table, params) and state.clears and state.results[0].cards < every):
        return False
    _search_world(work, table, state.results[1], params.search_budget)
    return bool(state.results[1].cards < every)


@inline
def is_searched(table: Table, params: SearchParams) -> bool:
    """Whether a rollout searches from here. Over an unseen stock it would put off every look."""
    return 52 * table.decks - table.cards_seen <= params.max_unseen_to_search and knows_stock(table)


@shared
def rollout(
    work: RolloutWorkspace, weights: Weights, params: SearchParams, table: Table, place: int
) -> None:
    """Finish the hand in the latest world, and write its result at `place`.

    A playout that meets an earlier one in this world ends as that did. That saves most of the
    work, as plans soon come together.
    """
    state: RolloutState = work.state[0]
    result: RolloutResult = state.results[place]
    step_list = work.search.state[0].step_list
    if params.also_search:
        _search_first(work, table, result, params.search_budget)
    for seen in range(MAX_CARDS + 1):
        state.keys[seen, place] = 0
    step_list.work = _PLAYOUT_WORK
    while not _is_transposition(state, table, place):
        if is_searched(table, params):
            _search_world(work, table, result, params.search_budget)
            break
        if not play_to_next_card(work.search, weights, table, state.world, DEAD_END_BUDGET):
            _write_result(result, table, table.cards_home)
            break
    result.seeing = max(result.seeing, result.cards)
    state.work += step_list.work


@inline
def _is_transposition(state: RolloutState, table: Table, place: int) -> bool:
    """Take the result of an earlier rollout that came to this position, or else record it."""
    seen, key = table.cards_seen, transposition_key(table)
    for other in range(place):
        if state.keys[seen, other] == key:
            result, earlier = state.results[place], state.results[other]
            result.cards, result.share = earlier.cards, earlier.share
            result.suits, result.redeals = earlier.suits, earlier.redeals
            return True
    state.keys[seen, place] = key
    return False


@inline
def _search_first(work: RolloutWorkspace, table: Table, result: RolloutResult, budget: int) -> None:
    """Take any free look through the stock, and fill in the fields of `also_search`."""
    take_free_look(table, work.state[0].world)
    _search_world(work, table, result, budget)
    result.seeing, result.unseen = result.cards, 52 * table.decks - table.cards_seen
    is_clear = result.cards == 52 * table.decks
    result.positions = positions_blind(work.solver) if is_clear else positions_used(work.solver)


@shared
def _search_world(work: RolloutWorkspace, table: Table, result: RolloutResult, budget: int) -> None:
    state: RolloutState = work.state[0]
    _write_result(result, table, probe(work.solver, table, state.world, budget))
    state.work += _SEARCH_WORK + positions_used(work.solver) // 2
    if result.cards == 52 * table.decks:
        result.share = max(1 - _HARD_CLEAR_DISCOUNT * sqrt(positions_blind(work.solver)), 0.4)


@inline
def _write_result(result: RolloutResult, table: Table, cards: int) -> None:
    result.cards, result.share, result.redeals = cards, 1.0, table.pass_number - 1
    result.suits = cards // 13 if cards == 52 * table.decks else finished_suits(table)
