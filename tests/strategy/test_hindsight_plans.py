"""The plans that `expert` takes from searches that see every card."""

from itertools import chain
from random import Random

import numpy as np
import pytest

from casino import Bot, Hand
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.search.probe import new_workspace
from casino.strategy import plan_selection
from casino.strategy.evaluator.families import PACKETS
from casino.strategy.hindsight_plans import hindsight_plans
from casino.strategy.search_params import params_for
from casino.strategy.world_sampling import reshuffled
from tests.strategy.plan_replay import take

WORK, RACE = new_workspace(), plan_selection.Race()
PARAMS = params_for(PACKETS, 1.0)._replace(search_budget=200, hindsight_worlds=8)


def at_each_new_card(game, deal):
    """Along `counter`'s play, once it has seen the stock."""
    hand, seen = Hand(game, deal), 0
    for _ in play_hand(load_policy("counter"), hand):
        if seen < hand.cards_seen < hand.rules.cards - 1 and hand.view().pass_number > 1:
            yield hand
        seen = hand.cards_seen


def plans(hand):
    """Against the shortest plan."""
    table = hand.view().table
    shortest = np.array(next(iter(RACE.shortest_plans(table, 1)), []), np.int32)
    found = hindsight_plans(WORK, np.array([table, table]), shortest, PARAMS)
    return [plan.tolist() for plan in found]


@pytest.mark.parametrize(
    "game",
    [
        "canfield",
        "canfield passes=12 take_back=true",
        "canfield decks=2 reserve=16 build=suit draw=4",
    ],
)
def test_each_is_legal_ends_at_a_new_card_and_depends_on_no_unseen_one(game):
    longest, random = 0, Random(1)
    for hand in chain.from_iterable(at_each_new_card(game, deal) for deal in range(10)):
        found = plans(hand)
        assert found == plans(reshuffled(hand, random))
        for plan in found:
            world, longest = reshuffled(hand, random), max(longest, len(plan))
            for step in reversed(plan):
                assert world.cards_seen == hand.cards_seen
                take(world, step)
            assert world.cards_seen > hand.cards_seen
    assert longest > 5


def test_there_are_none_over_an_unseen_stock():
    assert not any(plans(Hand("canfield passes=12", deal)) for deal in range(12))


def test_expert_clears_a_deal_by_one(monkeypatch):
    found, missed = Hand("canfield", 2), Hand("canfield", 2)
    Bot("expert:effort=1.5").play(found)
    monkeypatch.setattr(plan_selection, "hindsight_plans", lambda *_: ())
    Bot("expert:effort=1.5").play(missed)
    assert missed.cards_home < found.cards_home == 52
