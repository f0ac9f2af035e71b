from random import Random

import numpy as np
import pytest

from casino import Hand, Move, Rules
from casino.coach.advice import advise
from casino.coach.findings import Review
from casino.coach.review import find_errors, review
from casino.game.deal_numbers import first_deal
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.position.visible_search import send_sure_cards_home
from casino.strategy.world_sampling import reshuffled

CASINO = Rules.preset("casino")


def played(policy, deal, rules=CASINO):
    hand = Hand(rules, deal)
    list(play_hand(load_policy(policy), hand))
    return hand


def errors(dealt, moves, hints=()):
    return list(find_errors(dealt.copy(), moves, hints, lambda done: None))


def test_the_parts_add_up_and_survive_keeping():
    hand = played("random", 7)
    told = []
    found = review(Hand(CASINO, 7), hand.moves, progress=lambda *counts: told.append(counts))
    assert found.result == 5 * hand.cards_home - 50 <= found.all_seeing
    assert found.worth.value + found.luck - found.lost == pytest.approx(found.result, abs=1e-9)
    assert found.errors and all(error.cost.low > 0 for error in found.errors)
    assert all(str(hand.moves[e.number - 1]) == e.played != e.best for e in found.errors)
    assert Review.from_json(found.to_json()) == found
    assert told[0] == (0, len(hand.moves)) and told == sorted(told)


def test_errors_rank_the_players():
    deals = range(first_deal(3), first_deal(3) + 4)
    lost = [
        np.mean(
            [sum(e.cost.value for e in errors(Hand(CASINO, d), played(p, d).moves)) for d in deals]
        )
        for p in ("foundation-only", "expert")
    ]
    assert lost[0] > 5 and lost[1] < 0.5


def test_stopping_at_once_loses_what_the_hand_was_worth():
    found = review(Hand(Rules(), 7), [])
    (error,) = found.errors
    assert (error.number, error.played, error.habit) == (1, "stop", "stop")
    assert error.cost.low - 10 < found.worth.value + 45 < error.cost.high + 10


def test_a_decision_is_priced_alike_whatever_was_unseen():
    moves = played("random", 7).moves
    error = errors(Hand(CASINO, 7), moves)[0]
    hand = Hand(CASINO, 7)
    for move in moves[: error.number - 1]:
        hand.play(move)
    other = reshuffled(hand, Random(1))
    assert other.pack != hand.pack
    assert errors(Hand(CASINO, other.pack), moves[: error.number])[0] == error


def test_a_move_that_a_hint_named_is_no_error_whoever_gave_it():
    moves = played("random", 7).moves
    first, *others = errors(Hand(CASINO, 7), moves)
    assert errors(Hand(CASINO, 7), moves, [(first.number - 1, first.played)]) == others
    assert errors(Hand(CASINO, 7), moves, [(first.number - 1, first.best)])[0] == first


@pytest.mark.parametrize("preset", ["casino", "selective"])
def test_following_every_plan_makes_no_error(preset):
    hand, hints = Hand(Rules.preset(preset), 11), []
    while True:
        plan = advise(hand.view()).best.moves
        hints.append((len(hand.moves), str(plan[0]) if plan else None))
        if not plan:
            break
        for move in plan:
            hand.play(move)
    assert errors(Hand(hand.rules, 11), hand.moves, hints) == []


def test_going_round_a_free_stock_again_costs_nothing():
    hand = Hand(Rules(), 7)
    for _ in range(12 + 3 * 13):
        hand.play("d")
    assert [error.played for error in errors(Hand(Rules(), 7), hand.moves)] == ["stop"]


def test_a_chance_missed_twice_is_charged_once():
    """The first slip leaves a long way round, which the coach finds only after the next move."""
    moves = list(map(Move.parse, ("d " * 12 + "41 " + "d " * 6 + "w1 " + "d " * 10).split()))
    moves += map(Move.parse, ("w3", "wf"))
    found = [e for e in errors(Hand(Rules(), first_deal(1896) + 27), moves) if e.played != "stop"]
    assert 110 < sum(e.cost.value for e in found) < 220  # no hand swings by more, once shrunk


def test_the_moves_that_stopping_plays_are_charged_as_the_stop():
    hand = Hand(Rules(), 7)
    for move in ["d"] * 12:
        hand.play(move)
    send_sure_cards_home(hand)
    apart = errors(Hand(Rules(), 7), hand.moves)
    assert any(error.played != "stop" for error in apart)
    (stop,) = review(Hand(Rules(), 7), hand.moves).errors
    assert (stop.played, stop.habit, stop.reason.kind) == ("stop", "stop", "stops-early")
    assert stop.cost.value == pytest.approx(sum(error.cost.value for error in apart))
    own = review(Hand(Rules(), 7), [*hand.moves, Move("d")]).errors
    assert own[0] == apart[0]
