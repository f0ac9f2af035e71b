"""The candidates that `expert` lists, and its choice among them."""

from itertools import islice
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino import Hand, Move, Rules, View
from casino.engine.moves import HOME
from casino.jit.decorators import kernel
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.strategy.candidate_plans import drop_what_can_wait, try_step
from casino.strategy.plan_selection import Race
from casino.strategy.racing import posterior, value_of_information
from casino.strategy.steps import waste_step
from casino.strategy.world_sampling import reshuffled
from tests.random_games import any_rules, some_pack
from tests.strategy.plan_replay import take

COUNTER = load_policy("counter")
RACE = Race()


def part_played(rules, random):
    hand = Hand(rules, some_pack(rules, random))
    list(islice(play_hand(COUNTER, hand), random.randrange(60)))
    return hand


def best_plan(hand, race=RACE, effort=0.01):
    return race.best_plan(hand.view().table, np.arange(hand.rules.cards + 1.0), effort)[::-1]


@given(any_rules(), st.integers(0, 2**32).map(Random))
def test_the_best_plan_is_legal_and_shows_no_card_before_its_last_step(rules, random):
    hand = part_played(rules, random)
    seen = hand.cards_seen
    for step in best_plan(hand):
        assert hand.cards_seen == seen
        take(hand, step)


@given(any_rules(), st.integers(0, 2**32).map(Random))
def test_the_choice_depends_on_no_unseen_card_and_on_no_earlier_race(rules, random):
    hand = part_played(rules, random)
    assert best_plan(hand) == best_plan(reshuffled(hand, random), Race())


def test_rollouts_from_a_position_are_of_worlds_that_fit_it():
    hand = Hand(Rules.preset("casino"), 7)
    list(islice(play_hand(COUNTER, hand), 20))
    tried = RACE.outcomes(hand.view().table, 3000)
    played = []
    for seed in range(500):
        world = hand.view().sample(seed)
        list(play_hand(COUNTER, world))
        played.append(world.cards_home)
    assert tried.min() >= hand.cards_home
    assert tried.mean() == pytest.approx(np.mean(played), abs=4 * np.std(played) / 500**0.5)


def tables(view):
    return np.array([view.table, view.table])


def shortened(view, *moves):
    line = np.array([Move.parse(move).code for move in reversed(moves)], np.int32)
    steps = drop_what_can_wait(tables(view), line)
    return [str(Move.from_code(code)) for code in line[:steps][::-1].tolist()]


def position(*piles):
    table = "; ".join(f"pile {number}: {cards}" for number, cards in enumerate(piles, 1))
    hidden = 16 - len(" ".join(piles).split())
    return View.parse(f"base: A; home: AC; reserve: ?x{hidden} 7H; stock: ?x34; {table}")


def test_a_move_that_can_wait_for_the_next_card_is_left_out():
    assert shortened(position("3D 2C", "8S", "9D", "KS"), "1f", "r2") == ["r2"]


def test_a_move_that_the_plan_needs_stays():
    view = position("9H 8S 7D", "5S 4H 3C 2H", "9D 8C", "KS")
    assert shortened(view, "13", "r1") == ["13", "r1"]


@kernel
def tried_step(table, step):
    return try_step(table, step)


def test_the_stock_is_not_turned_while_a_card_is_forced_home():
    hands = (Hand(Rules.preset("demon-limited"), deal) for deal in range(200))
    tried = 0
    for hand in hands:
        for _ in play_hand(COUNTER, hand):
            view = hand.view()
            if view.pass_number > 1 and view.stock and Move("d") not in view.legal_moves():
                for card in view.stock:
                    assert not tried_step(view.table, waste_step(card.code, HOME))
                tried += 1
    assert tried


def test_the_posterior_moves_from_the_prior_to_what_the_trials_show():
    noise = np.random.default_rng(1).normal(0.5, 2, 4000)
    leads = [noise[:n] for n in (0, 40, 4000)]
    beliefs = [posterior(each.sum(), each @ each, len(each), -1.0, 4.0, 10.0) for each in leads]
    assert beliefs[0][0] == -1
    assert beliefs[2] == pytest.approx((0.5, 4 / 4000, 4), rel=0.1)
    assert beliefs[0][1] > beliefs[1][1] > beliefs[2][1]


@pytest.mark.parametrize("lead", [0, -0.3, -0.7])
def test_the_value_of_information_is_what_changing_ones_mind_gains(lead):
    random = np.random.default_rng(1)
    truth = random.normal(lead, 1, 400_000)
    seen = truth + random.normal(0, 1, len(truth))  # the mean of four trials of variance 4
    gain = truth[(lead + seen) / 2 > 0].sum() / len(truth)
    assert value_of_information(lead, 1.0, 4.0, 4) == pytest.approx(gain, rel=0.1)
