"""`expert`'s choice of what to play, for callers in Python. The coach makes the same choice."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from casino.engine.moves import DRAW
from casino.engine.stock import passes_are_free
from casino.engine.table import NO_BASE, TABLE, Table
from casino.game.cards import Move, decode_move
from casino.jit.decorators import kernel
from casino.jit.structs import Records
from casino.position.hand import View
from casino.search.best_net import NetSolution, solve_world_for
from casino.search.solver import Solution, solve_world
from casino.strategy.candidate_plans import MOST_PLANS, add_plan, list_candidates
from casino.strategy.evaluator.families import family_of
from casino.strategy.evaluator.weights import WEIGHTS
from casino.strategy.guided_playout import has_a_free_look, take_free_look
from casino.strategy.hindsight_plans import hindsight_plans
from casino.strategy.lookahead import BLANKS
from casino.strategy.plan_search import Planner
from casino.strategy.racing import new_race_workspace, run_race
from casino.strategy.rollout import sample_results, start_sampling
from casino.strategy.search_params import SearchParams, against_hindsight, params_for
from casino.strategy.stakes import Pays, Stakes, price_passes
from casino.strategy.steps import QUIT, bring_up, step_move, take_plan_step
from casino.strategy.world_sampling import sample_worlds

#: What a position calls for.
BASE_TO_PICK, FREE_LOOK, CHOICE, ALL_KNOWN = range(4)
#: At a table that is not flat, the share of a rollout's value that still goes by cards.
_BY_CARDS = 0.4
_WORLDS_TO_SCALE = 24
#: A plan that the evaluator has not scored starts this far behind its favourite.
_UNSCORED_GAP = 3.0
#: The positions of `last_search`, at effort 1 and at the least.
_LAST_SEARCH, _SHORTEST_LAST_SEARCH = 200_000, 20_000


def best_from(pays: Pays, least: int) -> Pays:
    """Return, by the most cards that can go home, the best pay on the way there from `least`."""
    return np.append(np.full(least, pays[least]), np.maximum.accumulate(pays[least:]))


def last_search(view: View, effort: float = 1.0) -> Solution:
    """Solve the rest of the hand in one world, for when `Race.best_plan` has no steps."""
    return solve_world(view.table, sample_worlds(view, 1)[0], _budget(effort))


def last_net_search(view: View, effort: float = 1.0) -> NetSolution:
    """As `last_search`, but for the best net result at the view's paytable."""
    return solve_world_for(view.table, sample_worlds(view, 1)[0], view.paytable, _budget(effort))


def _budget(effort: float) -> int:
    return max(_SHORTEST_LAST_SEARCH, int(effort * _LAST_SEARCH))


def moves_of(view: View, steps: Sequence[int]) -> tuple[Move, ...]:
    """Spell out a plan's steps as moves, with the turns of the stock. QUIT is none."""
    tables, moves = np.array([view.table]), list[Move]()
    for step in filter(QUIT.__ne__, reversed(steps)):
        moves += [decode_move(DRAW)] * _take_counting_turns(tables, step)
        moves.append(decode_move(step_move(step)))
    return tuple(moves)


@kernel
def _take_counting_turns(tables: Records, step: int) -> int:
    """Take a step on the first table, and return the turns of the stock before its move."""
    table: Table = tables[0]
    before = table.stalled
    bring_up(table, BLANKS, step)
    turns = table.stalled - before
    take_plan_step(table, BLANKS, step_move(step))
    return turns


def turns_of_a_free_look(table: Table, stakes: Stakes) -> int:
    """Count the turns that `expert` makes first, because they show cards and cost nothing."""
    tables = priced_table(table, stakes)
    if classify_position(tables)[0] == FREE_LOOK:
        take_free_look(tables[0], BLANKS)
    return int(tables["stalled"][0] - table.stalled)


class Race:
    """Chooses plans by racing them. Use one for each thread. No answer depends on an earlier
    one."""

    def __init__(self) -> None:
        self._work, self._planner = new_race_workspace(), Planner(nodes=1000)
        # Views of the fields, as NumPy is slow to look one up.
        candidates = self._work.candidates
        self._tables, self._count = candidates["tables"][0], candidates["count"]
        self._steps, self._lengths = candidates["steps"][0], candidates["lengths"][0]
        self._ranked: list[list[int]] = []

    def best_plan(self, table: Table, pays: Pays | Stakes, effort: float = 1.0) -> list[int]:
        """Return the best plan, last step first.

        It has no steps if no card can be uncovered, or if none is left to guess at. `pays` is
        `Paytable.shape`: what each count of cards home is paid. With `Stakes.in_cards` in its
        place, passes are spent by their price, and a plan may end with QUIT.
        """
        stakes = pays if isinstance(pays, Stakes) else Stakes(pays)
        kind, family = self._set_position(table, stakes)
        if kind in (FREE_LOOK, ALL_KNOWN):
            self._ranked = []
            return [DRAW] * (kind == FREE_LOOK)
        params = params_for(family, effort)
        pays, fee, bonus = self._in_cards(stakes, kind, family, params)
        if fee or bonus:
            params = params._replace(redeal_fee=fee / params.over_rollout, suit_bonus=bonus)
        self._list_candidates(kind, family, params)
        self._ranked = self._race(family, pays, params)
        if self._ranked and kind == CHOICE and params.hindsight_worlds:
            self._challenge(family, pays, params)
        return self._ranked[0] if self._ranked else []

    def runners_up(self) -> list[list[int]]:
        """Return the other plans of the last race, those that lasted longest first."""
        return self._ranked[1:]

    def shortest_plans(self, table: Table, most: int) -> list[list[int]]:
        """Return the shortest ways to see one more card, whatever the evaluator thinks of them."""
        return [plan[plan > 0].tolist() for plan in self._planner.candidates(table, most)]

    def outcomes(self, table: Table, worlds: int, effort: float = 1.0) -> NDArray[np.int64]:
        """Return the cards home at the end of a rollout, in each of so many sampled worlds."""
        return np.array(self._results(worlds, *self._set_trial(table, None, effort))["cards"])

    def going_on(self, table: Table, stakes: Stakes, worlds: int, effort: float = 1.0) -> Pays:
        """Estimate by world what `expert` wins by playing on, less the fees still to come."""
        family, params = self._set_trial(table, stakes, effort)
        results, home = self._results(worlds, family, params), int(table.cards_home)
        pays = best_from(stakes.pays, home)
        more = pays[results["cards"]] - pays[home] + stakes.suit_bonus * results["suits"]
        fees = stakes.redeal_fee * (results["redeals"] - table.pass_number + 1)
        won: Pays = pays[home] + params.over_rollout * results["share"] * more - fees
        return won

    def _set_trial(
        self, table: Table, stakes: Stakes | None, effort: float
    ) -> tuple[int, SearchParams]:
        kind, family = self._set_position(table, stakes)
        if kind == BASE_TO_PICK:
            raise ValueError("no trial can start before the base is picked")
        return family, params_for(family, effort)

    def _results(self, worlds: int, family: int, params: SearchParams) -> Records:
        rollouts = self._work.rollouts
        start_sampling(rollouts.state, self._tables, False)
        results: Records = sample_results(rollouts, WEIGHTS[family], params, [()], worlds)[0]
        return results

    def _in_cards(self, stakes: Stakes, kind: int, family: int, params: SearchParams) -> Stakes:
        """Scale the pays to vary over some rollouts as the cards do, which the settings suit.

        Some weight stays on cards. A rollout that just reaches a step in the pay may owe that to
        luck or hindsight, and the cards to spare tell how surely real play would reach it. Against
        a fee, though, a card must count for just what it is paid.
        """
        cards = np.arange(len(stakes.pays), dtype=float)
        if kind == BASE_TO_PICK or (stakes.pays == cards).all():
            return stakes._replace(pays=cards)
        pays = best_from(stakes.pays, int(self._tables["cards_home"][0]))
        if stakes.redeal_fee or stakes.suit_bonus:
            return stakes._replace(pays=pays)
        seen = self._results(_WORLDS_TO_SCALE, family, params)["cards"]
        scale = seen.std() / pays[seen].std() if np.ptp(pays[seen]) else 1.0
        return Stakes((1 - _BY_CARDS) * scale * pays + _BY_CARDS * cards)

    def _set_position(self, table: Table, stakes: Stakes | None) -> tuple[int, int]:
        self._tables[:1] = priced_table(table, stakes)
        return classify_position(self._tables)

    def _list_candidates(self, kind: int, family: int, params: SearchParams) -> None:
        candidates, table = self._work.candidates, self._tables[0]
        self._count[0], shortest, gap = 0, MOST_PLANS, 0.0
        if kind != BASE_TO_PICK:  # the evaluator knows nothing of that choice
            list_candidates(candidates, self._work.rollouts.search, WEIGHTS[family], params)
            shortest = params.shortest_plans if self._count[0] else 0
            gap = candidates["score_gaps"][0, 0] + _UNSCORED_GAP
        for plan in self.shortest_plans(table, shortest) if shortest else ():
            add_plan(candidates[0], np.array(plan, np.int32), gap)

    def _race(self, family: int, pays: Pays, params: SearchParams) -> list[list[int]]:
        """Return the candidates, the winner first and then those that lasted longest."""
        order: Sequence[int] = range(self._count[0])
        if len(order) > 1:
            run_race(self._work, WEIGHTS[family], pays, params)
            order = self._work.state["order"][0, : len(order)].tolist()
        return [self._steps[plan, : self._lengths[plan]].tolist() for plan in order]

    def _challenge(self, family: int, pays: Pays, params: SearchParams) -> None:
        """Race the winner against the plans that clear sampled worlds in which it does not."""
        candidates, winner = self._work.candidates[0], np.array(self._ranked[0], np.int32)
        self._count[0] = 0
        add_plan(candidates, winner, 0.0)
        for plan in hindsight_plans(self._work.rollouts.solver, self._tables, winner, params):
            add_plan(candidates, plan, 0.0)
            if self._count[0] == MOST_PLANS:
                break
        best = self._race(family, pays, against_hindsight(params))[0]
        self._ranked = [best, *(plan for plan in self._ranked if plan != best)]


def priced_table(table: Table, stakes: Stakes | None) -> Records:
    """Return a copy of the table, in an array of one, that knows what a redeal costs."""
    tables = np.empty(1, TABLE)
    tables[0] = table
    if stakes and stakes.redeal_fee:
        price_passes(tables[0], *stakes)
    return tables


@kernel
def classify_position(tables: Records) -> tuple[int, int]:
    """Return what the first table calls for, and its family. Lift a pass limit that cannot bite."""
    table: Table = tables[0]
    if passes_are_free(table):
        table.passes = 0
    family = family_of(table)
    if table.base == NO_BASE:
        return BASE_TO_PICK, family
    if has_a_free_look(table):
        return FREE_LOOK, family
    return CHOICE if 52 * table.decks - table.cards_seen > 1 else ALL_KNOWN, family
