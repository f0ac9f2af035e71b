"""`counter`, `expert` and the coach, where payments depend on the play and packets are hidden."""

from itertools import islice
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import casino
from casino import Bot, Hand, Move, Rules
from casino.coach.advice import advise
from casino.coach.messages import describe_mistake, hint
from casino.coach.review import review
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.strategy.card.quitting import instalments_after
from casino.strategy.guided_playout import has_a_free_look, take_free_look
from casino.strategy.world_sampling import reshuffled
from tests.naive_model import NaiveGame
from tests.random_games import _valid_rules, any_rules, some_pack, some_wager

EXPERT = "expert:effort=0.05"
PLAYERS = ("counter", EXPERT)
FEE = "price=52; redeal_fee=5"


def played(policy, rules, deal, wager, moves=None):
    hand = Hand(rules, deal, wager)
    list(islice(play_hand(load_policy(policy), hand), moves))
    return hand


def net(hand):
    decks = hand.rules.decks
    return hand.paytable.net(hand.paytable.settled(hand.outcome, decks), decks) / 100


@pytest.mark.parametrize("policy", PLAYERS)
@settings(max_examples=12)
@given(any_rules(), st.integers(0, 2**32).map(Random))
def test_any_wager_is_played_legally_to_an_end_and_on_no_unseen_card(policy, rules, random):
    rules, wager = rules.replace(packet="top"), some_wager(random)
    hand = played(policy, rules, some_pack(rules, random), wager)
    assert hand.stalled < 1000
    assert played(policy, rules, reshuffled(hand, random).pack, wager).moves == hand.moves


def test_counter_nets_more_by_minding_the_fee():
    deals = range(300)
    minding = [played("counter", "bsd", deal, FEE) for deal in deals]
    heedless = [played("counter", "bsd", deal, None).outcome for deal in deals]
    wager = minding[0].paytable
    assert (
        np.mean(list(map(net, minding))) > np.mean([wager.net(x, 1) for x in heedless]) / 100 + 15
    )


@pytest.mark.parametrize("policy", PLAYERS)
@pytest.mark.parametrize("rules", ["bsd", "canfield", "demon", "vegas"])
def test_a_pass_that_cannot_pay_for_itself_is_never_bought(policy, rules):
    assert not any(played(policy, rules, n, "redeal_fee=300").outcome.redeals for n in range(4))


@pytest.mark.parametrize("policy", PLAYERS)
@pytest.mark.parametrize("rules", ["bsd", "casino", "demon"])
def test_a_deal_is_bought_where_that_is_plainly_right_and_only_there(policy, rules):
    for deal in range(4):
        assert played(policy, rules, deal, "instalments=[50, 1, 1]").outcome.instalments == 3
        assert net(played(policy, rules, deal, "instalments=[1, 150, 150]")) == -1


def test_expert_quits_some_deals_of_bsd_and_buys_most():
    bought = [played(EXPERT, "bsd", deal, "bsd", 12).outcome.instalments == 3 for deal in range(60)]
    assert 30 < sum(bought) < 60


def test_expert_for_cards_buys_whatever_is_offered():
    spec, wager = f"{EXPERT},dollars=false", "instalments=[1, 150, 150]; redeal_fee=300"
    assert Bot(spec).play(Hand("bsd", 3, wager)) == Bot(spec).play(Hand("bsd", 3))


def test_a_free_look_at_hidden_packets_leaves_the_same_cards_in_reach():
    def tops(model):
        found = set(model.waste[-1:])
        for _ in range(30):
            model.play("d")
            found |= set(model.waste[-1:])
        return found

    rules, looks = Rules(packet="top"), 0
    for deal in range(5):
        hand = Hand(rules, deal)
        for _ in play_hand(load_policy("counter"), hand):
            if has_a_free_look(table := hand.table):
                before, after = (NaiveGame(rules, " ".join(map(str, hand.pack))) for _ in range(2))
                take_free_look(table, hand.dealt)
                for move in map(str, hand.moves):
                    before.play(move), after.play(move)
                for _ in range(table.stalled - hand.stalled):
                    after.play("d")
                assert table.cards_seen > hand.cards_seen
                assert tops(before) == tops(after)
                looks += hand.view().pass_number > 1
    assert looks > 10


def first_offer(wager, deal=0):
    """The position in which `greedy` would first pay for something."""
    hand = Hand("bsd", deal, wager)
    while not hand.view().price_of(move := Bot("greedy").choose(hand.view())):
        hand.play(move)
    return hand


def test_the_coach_says_whether_a_payment_is_worth_it():
    cheap, dear = (first_offer(f"instalments=[5, 0, {price}]") for price in (2, 200))
    assert "Paying $2 is worth it, by about $" in hint(advise(cheap.view()))
    assert "$" not in hint(advise(cheap.view()), staked=False)
    advice = advise(dear.view())
    assert (advice.best.moves, advice.best.ev.value) == ((), -5)
    assert "Paying $200 is not worth it" in hint(advice)


def test_a_review_counts_the_fees_and_charges_a_wasted_pass():
    dealt, wasted = Hand("bsd", 0, "bsd"), [Move("d")] * 39
    found = review(dealt, wasted)
    assert found.result == 5 - 52 - 3 * 5
    assert found.lost > 10
    assert found.all_seeing >= -13
    assert review(dealt, []).result == -13


def test_a_review_charges_turning_down_a_rest_that_would_have_paid():
    dealt = Hand("bsd", 0, "instalments=[40, 1, 1]")
    bought, unbought = review(dealt, []), review(dealt, [], outcome=dealt.outcome)
    assert (bought.result, unbought.result) == (5 - 42, -40)
    assert (unbought.lost, unbought.luck) == (pytest.approx(bought.lost + 3), bought.luck)
    assert "cost $3 not to pay" in describe_mistake(dealt.view(), unbought.errors[-1], staked=True)


def test_the_runs_of_counter_know_that_it_would_play_a_fee_differently():
    flat = casino.simulate("counter", "bsd", hands=50, seed=3)
    assert flat.reprice(price=52)["counter"].played_for is None
    assert flat.reprice(paytable="bsd")["counter"].played_for is not None


def test_a_policy_knows_which_instalments_a_move_makes_due():
    random = Random(1)
    for _ in range(60):
        rules = _valid_rules(random)
        hand = Hand(rules, some_pack(rules, random))
        while hand.legal_moves() and len(hand.moves) < 8:
            table, move = hand.table, random.choice(hand.legal_moves())
            hand.play(move)
            assert instalments_after(table, move.code) == hand.outcome.instalments
