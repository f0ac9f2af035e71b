"""Measure a slow policy by what each of its plans gains over playouts, which are fast.

A plan's *advantage* is the mean of playouts after it, less that of playouts in its place. Over a
hand the advantages add up, on average, to exactly the policy's lead on the playouts (the
performance difference lemma). Their sum leaves out the luck of the cards that turn up, so it
scatters far less than the hand's result.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from casino import Hand, Rules
from casino.engine.deal import deal, face_down_table
from casino.engine.shuffle import fill_pack
from casino.engine.table import Table
from casino.game.cards import Move
from casino.jit.decorators import kernel
from casino.jit.structs import IntArray, Records
from casino.stats.intervals import Floats
from casino.strategy.evaluator.network import Weights
from casino.strategy.evaluator.weights import WEIGHTS
from casino.strategy.guided_playout import play_to_next_card
from casino.strategy.plan_selection import FREE_LOOK, classify_position
from casino.strategy.rollout import (
    DEAD_END_BUDGET,
    RolloutState,
    RolloutWorkspace,
    new_rollout_workspace,
    rollout,
    sample_results,
    start_sampling,
)
from casino.strategy.search_params import SearchParams, params_for

#: The worlds in which a plan is priced, for each unseen card.
_WORLDS = 6
_TURN = Move("d")


class Playouts:
    """The playouts of a game whose base is dealt. Each figure is a pair: cards, and clears."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._work = rules, new_rollout_workspace()
        family = classify_position(np.array([Hand(rules, 0).table]))[1]
        self._weights = WEIGHTS[family]
        self._params = params_for(family, 1.0)._replace(max_unseen_to_search=-1)

    def mean(self, deals: range) -> Floats:
        """Return the mean result of playing these deals out."""
        cards, face_down = np.empty(len(deals), np.int64), face_down_table(self._rules)[0]
        _play_out(self._work, self._weights, self._params, face_down, deals.start, cards)
        return self._means(cards)

    def advantage(self, number: int, moves: Sequence[Move]) -> Floats:
        """Return the sum of the advantages of a whole hand's moves."""
        hand, total = Hand(self._rules, number), np.zeros(2)
        for before, plan in _plans(hand, moves):
            if hand.cards_seen == before["cards_seen"][0]:
                total += self._means(np.array([hand.cards_home])) - self._after(before, ())
            elif not self._is_their_own(before, plan, hand):
                total += self._after(before, plan) - self._after(before, ())
        return total

    def _is_their_own(self, before: Records, plan: Sequence[Move], after: Hand) -> bool:
        """Whether a playout would have done the same, so that the plan gains nothing."""
        if classify_position(before.copy())[0] == FREE_LOOK:
            return plan == [_TURN]
        table = before.copy()[0]
        play_to_next_card(self._work.search, self._weights, table, after.dealt, DEAD_END_BUDGET)
        return bool(table == after.table)

    def _after(self, tables: Records, plan: Sequence[Move]) -> Floats:
        """Play out a plan in worlds that `expert` never tries, which are the same for any plan."""
        start_sampling(self._work.state, tables, True)
        worlds = _WORLDS * max(self._rules.cards - int(tables["cards_seen"][0]), 1)
        steps = [move.code for move in reversed(plan)]
        found = sample_results(self._work, self._weights, self._params, [steps], worlds)
        return self._means(found["cards"])

    def _means(self, cards: IntArray) -> Floats:
        return np.array([np.mean(cards), np.mean(np.equal(cards, self._rules.cards))])


def _plans(hand: Hand, moves: Sequence[Move]) -> Iterator[tuple[Records, list[Move]]]:
    """Play the moves. At each new card and at the end, yield the plan and its starting table."""
    before, plan = np.array([hand.table]), list[Move]()
    for move in moves:
        hand.play(move)
        plan.append(move)
        if hand.cards_seen > before["cards_seen"][0]:
            yield before, plan
            before, plan = np.array([hand.table]), []
    yield before, plan


@kernel
def _play_out(
    work: RolloutWorkspace,
    weights: Weights,
    params: SearchParams,
    face_down: Table,
    first: int,
    cards: IntArray,
) -> None:
    state: RolloutState = work.state[0]
    for hand in range(len(cards)):
        fill_pack(state.world, face_down.decks, first + hand)
        deal(state.tables[0], face_down, state.world)
        rollout(work, weights, params, state.tables[0], 0)
        cards[hand] = state.results[0].cards
