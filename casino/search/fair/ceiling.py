"""Bound the mean value of a set of worlds, for a fair player and for one who sees every card."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import NamedTuple

import numpy as np

from casino.engine.table import Table
from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.jit.structs import IntArray, Records
from casino.search.best_net import solve_world_for
from casino.search.core.best_first import COMPLETE, RUNNING
from casino.search.core.ordering_weights import new_ordering_weights, style_of
from casino.search.fair.expectimax import (
    ExpectimaxWorkspace,
    expectimax,
    new_expectimax_workspace,
    start_expectimax,
)
from casino.search.fair.information_sets import NO_MEMORY, find_or_add, new_information_sets
from casino.search.fair.prices import Prices
from casino.search.fair.scenario_tree import WorldSet, draw_worlds
from casino.search.fair.value_bounds import BOUND_ENTRY
from casino.search.fair.world_layout import Cards, WorldLayout
from casino.search.solver import SLICE, base_choices, solve_world

#: The first aspiration window, as a share of the fork's bound. It doubles after each failure.
_FIRST_GAP = Fraction(1, 400)
_POSITIONS_PER_ENTRY = 16


class SolvedWorld(NamedTuple):
    """What the solver says of one world."""

    cards: int
    upper: int
    #: At each wager: an upper bound on the net result plus the whole price.
    values: list[int]
    is_proven: bool
    positions: int  # searched for the most cards


@dataclass(frozen=True)
class SearchLimits:
    """The budget, the memory cap and the stop test of a set's searches."""

    #: Positions for each world: to solve it, and as many again for all the forks above it.
    budget: int
    memory_mb: int
    stop: Callable[[], bool] = lambda: False

    def solve(self, table: Table, dealt: IntArray, wagers: Sequence[Paytable]) -> SolvedWorld:
        """Solve one world, for its bounds alone. Plain deals must use this same search."""
        most = solve_world(
            table, dealt, self.budget, memory_mb=self.memory_mb, stop=self.stop, with_moves=False
        )
        values, is_proven, decks = [], most.cards == most.upper, int(table.decks)
        for wager in wagers:
            upper = Outcome(most.upper)
            if wager.depends_on_play:
                best = solve_world_for(
                    table, dealt, wager, self.budget, memory_mb=self.memory_mb, stop=self.stop
                )
                upper, is_proven = best.upper, is_proven and best.found == best.upper
            # The fees of earlier passes are left out.
            upper = upper._replace(redeals=max(upper.redeals - (int(table.pass_number) - 1), 0))
            values.append(wager.net(upper, decks) + wager.stake(decks))
        return SolvedWorld(most.cards, most.upper, values, is_proven, most.positions)


class MeanPayBounds(NamedTuple):
    """Upper bounds on the mean value of a set's worlds: the net result plus the whole price."""

    all_seeing: Fraction
    fair: Fraction


class SetBounds(NamedTuple):
    """The result for one set of worlds."""

    #: At each of the wagers.
    means: list[MeanPayBounds]
    #: Whether some search was cut short, so that a looser bound stands in for its answer.
    is_loose: bool
    worlds: int
    #: The worlds' weights, by the most cards that the solver could not rule out.
    weights_by_cards: list[int]


def bound_deal(
    table: Table,
    dealt: IntArray,
    worlds: int,
    random: Random,
    wagers: Sequence[Paytable],
    limits: SearchLimits,
    positions_each: float = math.inf,
) -> SetBounds:
    """Draw a set of at most `worlds` worlds that share the table's face-up cards, and bound it.

    A branch has fewer where they take the solver more than `positions_each`.
    """
    layout = WorldLayout.of(base_choices(table)[0][1], dealt)
    charges = any(wager.redeal_fee_cents or wager.instalments_cents for wager in wagers)

    def difficulty(order: Cards) -> float:
        return limits.solve(table, layout.pack(order), ()).positions / positions_each

    drawn = draw_worlds(layout, worlds, random, charges=charges, difficulty=difficulty)
    return bound_set(table, dealt, drawn, wagers, limits)


def bound_set(
    table: Table, dealt: IntArray, drawn: WorldSet, wagers: Sequence[Paytable], limits: SearchLimits
) -> SetBounds:
    """Bound a set at each of the wagers, none of which may pay less for more cards."""
    layouts = [WorldLayout.of(start, dealt) for _, start in base_choices(table)]
    solved = [limits.solve(table, layouts[0].pack(order), wagers) for order in drawn.orders]
    means, is_loose = [], not all(each.is_proven for each in solved)
    uppers = [each.upper for each in solved]
    for index, wager in enumerate(wagers):
        values = [each.values[index] for each in solved]
        searches = []
        for layout in layouts:
            prices, worlds = Prices.of(wager, layout.table), _worlds(layout, drawn)
            worlds["max_cards"], worlds["max_value"] = uppers, values
            worlds["problem"]["redeal_cost"] |= prices.fee > 0  # so no redeal is taken for free
            searches.append(_BottomUpSearch(layout, drawn, worlds, prices, limits).run())
        totals, cuts = zip(*searches, strict=True)
        sums = int(np.dot(values, drawn.weights)), max(totals)
        means.append(MeanPayBounds(*(Fraction(total, sum(drawn.weights)) for total in sums)))
        is_loose |= any(cuts)
    by_cards = np.bincount(np.repeat(uppers, drawn.weights))
    return SetBounds(means, is_loose, len(solved), by_cards.tolist())


class _BottomUpSearch:
    """Searches the forks from the last to the first. The sum of those below one is its bound."""

    def __init__(
        self,
        layout: WorldLayout,
        drawn: WorldSet,
        worlds: Records,
        prices: Prices,
        limits: SearchLimits,
    ) -> None:
        self._forks, self._limits = drawn.forks, limits
        #: By world. A fork's bound is gathered at its first world.
        self._bounds = worlds["max_value"] * worlds["weight"]
        self._work = _workspace(layout, worlds, prices, limits)

    def run(self) -> tuple[int, bool]:
        """Return the sum of weights times values, and whether a fork was cut short."""
        levels, was_cut = max(len(self._bounds) - 1, 1).bit_length(), False
        for fork in self._forks:
            infoset = find_or_add(self._work.infosets, fork.start, len(fork))
            bounds = self._bounds[fork.start : fork.stop]
            if infoset == NO_MEMORY:
                was_cut = True
                continue
            record = self._work.infosets.table[infoset]
            record["root_bound"] = bounds.sum()
            record["is_abandoned"] = not self._lower(
                infoset, len(fork) * self._limits.budget // levels
            )
            was_cut |= bool(record["is_abandoned"])
            bounds[:], bounds[0] = 0, record["root_bound"]
        return int(self._bounds.sum()), was_cut

    def _lower(self, infoset: int, budget: int) -> bool:
        """Lower a set's bound to its value by aspiration search. False if the budget ran out."""
        work, state = self._work, self._work.state[0]
        record, limit = work.infosets.table[infoset], int(state["positions"]) + budget
        gap = int(record["root_bound"] * _FIRST_GAP) + 1
        while True:
            alpha = int(record["root_bound"]) - gap
            start_expectimax(work, infoset, alpha)
            while state["status"] == RUNNING and state["positions"] < limit:
                if self._limits.stop():
                    break
                expectimax(work, min(limit, int(state["positions"]) + SLICE))
            if state["status"] != COMPLETE:
                return False
            record["root_bound"] = work.branches[0]["bound"]
            if record["root_bound"] > alpha:
                return True
            gap *= 2


def _worlds(layout: WorldLayout, drawn: WorldSet) -> Records:
    worlds = layout.worlds(np.array(drawn.orders))
    worlds["key"] = np.frombuffer(Random(0).randbytes(8 * len(worlds)), "<i8")
    worlds["weight"] = drawn.weights
    worlds["path"] = np.cumsum(drawn.weights) - drawn.weights
    return worlds


def _workspace(
    layout: WorldLayout, worlds: Records, prices: Prices, limits: SearchLimits
) -> ExpectimaxWorkspace:
    """Allocate it. The information sets and the bound table each get 1/16 of the memory cap."""
    share, style = (limits.memory_mb << 20) // 16, style_of(layout.table)
    entries = min(
        share // BOUND_ENTRY.itemsize, 1 + len(worlds) * limits.budget // _POSITIONS_PER_ENTRY
    )
    infosets = new_information_sets(worlds, prices, share)
    return new_expectimax_workspace(
        infosets, new_ordering_weights()[style : style + 1], entries.bit_length() - 1
    )
