from itertools import islice
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import casino
from casino import Hand, InputError, Move, Paytable, Rules, View
from casino.coach.advice import advise, price_move
from casino.coach.messages import describe_plan, ranged, tell_plan
from casino.policy.loading import load_policy
from casino.policy.runner import play_deals, play_hand
from casino.search.solver import solve
from casino.stats.intervals import Estimate
from casino.strategy.world_sampling import reshuffled
from tests.random_games import any_rules, some_pack, some_wager

CASINO = Rules.preset("casino")


def after(policy, hand, moves):
    list(islice(play_hand(load_policy(policy), hand), moves))
    return hand


def moves(text):
    return list(map(Move.parse, text.split()))


@settings(max_examples=12)
@given(any_rules(), st.integers(0, 2**32).map(Random))
def test_plans_are_legal_best_first_and_blind_to_unseen_cards(rules, random):
    hand = Hand(rules, some_pack(rules, random), some_wager(random))
    hand = after("counter", hand, random.randrange(90))
    plans = advise(hand.view()).plans
    assert plans == advise(reshuffled(hand, random).view()).plans
    assert [plan.ev.value for plan in plans] == sorted((p.ev.value for p in plans), reverse=True)
    for plan in plans:
        assert plan.ev.low <= plan.ev.value <= plan.ev.high
        assert describe_plan(hand.view(), plan.moves)
        trial = hand.copy()
        for move in plan.moves:
            if str(move) == "d" and move not in trial.legal_moves():
                break  # a look at the stock has turned up a card that is forced home
            trial.play(move)


def test_a_worth_is_nearer_to_fair_play_than_to_seeing_every_card():
    view = Hand("klondike", 7).view()
    worlds = [view.sample(seed) for seed in range(200)]
    seeing = np.mean([5 * solve(world, budget=3000).cards - 50 for world in worlds])
    counter = np.mean([5 * after("counter", world, None).cards_home - 50 for world in worlds])
    assert counter - 10 < advise(view).best.ev.value < (counter + seeing) / 2


def test_with_every_card_known_the_worth_is_exact():
    deal = int(np.argmax(play_deals(load_policy("counter"), Rules(), range(20)).cards == 52))
    hand = Hand(Rules(), deal, Paytable(clear_pays_cents=1000_00))
    for _ in play_hand(load_policy("counter"), hand):
        if not hand.view().unseen:
            break
    best = advise(hand.view()).best
    assert (best.ev.low, best.ev.value, best.ev.high) == (950, 950, 950)
    assert tell_plan(hand.view(), best.moves).startswith("to clear, in ")


def test_the_hint_is_to_stop_where_every_card_more_pays_less():
    hand = Hand(CASINO, 7, casino.load_paytable("pays={1=80, 2=0}"))
    for _ in range(200):
        if not (plan := advise(hand.view()).best.moves):
            break
        for move in plan:
            hand.play(move)
    assert hand.cards_home == 1


OPEN_SPACE = """
rules: canfield; base: A; home: AC; reserve: ?x12 9H; stock: ?x34
pile 1: 8S; pile 2: TS; pile 3: 2C; pile 4: KD
"""


def test_a_first_hint_is_the_whole_look_through_the_stock():
    view = View.parse(OPEN_SPACE)
    assert (
        describe_plan(view, advise(view).best.moves)
        == "look through the stock first: turn it 12 times"
    )


def test_why_not_prices_stopping_at_all_that_is_left():
    advice = advise(View.parse(OPEN_SPACE))
    stop = price_move(advice, [])
    assert stop.cost.low > 50
    assert stop.cost.low < advice.best.ev.value + 45 < stop.cost.high
    assert price_move(advice, moves("d")) is advice.best


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "stop here"),
        ("d", "turn the stock"),
        ("r2", "to free the reserve: put the reserve's 9H on the TS"),
        ("3f", "to empty pile 3 for the reserve's 9H: send the 2C home"),
    ],
)
def test_a_plan_in_words(line, words):
    assert tell_plan(View.parse(OPEN_SPACE), moves(line)) == words


def test_turns_are_told_with_the_card_that_they_bring_up():
    hand = Hand(Rules(), 7)
    for _ in range(12):
        hand.play("d")
    told = describe_plan(hand.view(), moves("d " * 10 + "w1"))
    assert told == "turn 10 times to the KS and put it on the AH"


def test_the_library_gives_the_documented_json_at_any_paytable():
    plain, dear = (
        casino.advise(OPEN_SPACE, paytable=Paytable(price_cents=c)) for c in (5000, 6000)
    )
    assert plain.moves[0]["move"] == plain.moves[0]["plan"][0] == "d"
    assert plain.moves[0]["ev"]["value"] - dear.moves[0]["ev"]["value"] == pytest.approx(10)


def test_a_card_that_lies_face_up_must_be_named():
    with pytest.raises(InputError, match="face up"):
        advise(View.parse(OPEN_SPACE).after("d"))


@pytest.mark.parametrize(
    ("rules", "paytable", "played"),
    [
        ("canfield", "per_card=5", 40),
        ("canfield", "pays={52=1000}", 40),
        ("casino", "pays={5=80, 6=10}", 5),
        ("casino", "pays={20=500}", 20),
        ("vegas", "pays={3=80.50, 9=20}", 30),
    ],
)
def test_no_range_passes_what_the_paytable_can_still_pay(rules, paytable, played):
    for deal in range(3):
        hand = after("counter", Hand(rules, deal, paytable), played)
        advice, pays = advise(hand.view()), hand.paytable.payouts(1)
        left = [pay / 100 - 50 for pay in pays[0 if hand.rules.take_back else hand.cards_home :]]
        stop = price_move(advice, [])
        assert stop.ev.high == min(pays[hand.cards_home] / 100 - 50, max(left))
        for plan in (*advice.plans, stop, *(price_move(advice, [m]) for m in hand.legal_moves())):
            assert min(left) <= plan.ev.low <= plan.ev.value <= plan.ev.high <= max(left)
            assert 0 <= plan.cost.value <= plan.cost.high <= max(left) - min(left)


@pytest.mark.parametrize(
    ("estimate", "staked", "words"),
    [
        ((209.2, 198.3, 209.5), True, "+$209 (+$199 to +$209)"),
        ((-49.5, -49.5, -40), False, "-49 points (-49 to -40)"),
        ((1.2, 0.9, 1.5), True, "+$1.20 (+$0.90 to +$1.50)"),
        ((210, 210, 210), True, "+$210"),
    ],
)
def test_a_range_is_never_rounded_outwards(estimate, staked, words):
    assert ranged(Estimate(*estimate), staked, signed=True) == words
