"""The evaluator's steps and the search through them, held against the referee."""

import heapq
from itertools import islice
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino import Hand, Rules
from casino.game.cards import CARDS
from casino.jit.decorators import kernel
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.search.solver import solve
from casino.strategy.candidate_steps import STEP_LIST, best_step
from casino.strategy.discrepancy_search import heap_pop, heap_push
from casino.strategy.evaluator import card_sets
from casino.strategy.evaluator.families import FAMILIES, family_of
from casino.strategy.evaluator.feature_rows import FEATURES
from casino.strategy.evaluator.network import EVALUATOR_WORKSPACE, encode_position, encode_step
from casino.strategy.evaluator.step_effects import NO_LIMIT
from casino.strategy.evaluator.weights import WEIGHTS
from tests.naive_model import Card, NaiveGame
from tests.random_games import any_rules, some_pack
from tests.strategy.plan_replay import take

COUNTER = load_policy("counter")


@kernel
def gone_home(table):
    return card_sets.gone_home(table)


def choices(hand):
    listed = np.zeros(1, STEP_LIST)[0]
    best_step(listed, WEIGHTS[family_of(hand.table)], hand.table, 0)
    return listed["choices"][: listed["count"]]


@given(any_rules(), st.integers(0, 2**32).map(Random))
def test_every_choice_is_legal_and_has_a_score(rules, random):
    hand = Hand(rules, some_pack(rules, random))
    for _ in play_hand(COUNTER, hand):
        if random.random() < 0.1:
            listed = choices(hand)
            assert np.isfinite(listed["score"]).all()
            assert len(set(listed["step"])) == len(listed)
            for step in listed["step"].tolist():
                take(hand.copy(), step)
    assert hand.stalled < 1000


@given(any_rules(), st.integers(0, 2**32).map(Random))
def test_the_features_fit_their_rows_and_depend_on_no_earlier_position(rules, random):
    hand, used = Hand(rules, some_pack(rules, random)), np.zeros(1, EVALUATOR_WORKSPACE)
    for _ in play_hand(COUNTER, hand):
        if random.random() < 0.2 and len(listed := choices(hand)) > 1:
            choice, fresh = random.choice(listed), np.zeros(1, EVALUATOR_WORKSPACE)
            fresh.view(np.uint8)[:] = 0x35
            rows = active_rows(used[0], hand.table, choice)
            assert rows == active_rows(fresh[0], hand.table, choice)
            assert max(rows) < FEATURES


def active_rows(work, table, choice):
    encode_position(work, table)
    encode_step(work, table, choice)
    parts = [work[part] for part in ("position", "step")]
    assert all(part["count"] < len(part["row"]) for part in parts)
    return [row for part in parts for row in part["row"][: part["count"]].tolist()]


def steps_that_show_nothing(game, deals):
    """Yield a hand, a step that the evaluator scores there, and the hand after it."""
    for hand in (Hand(game, deal) for deal in range(deals)):
        for _ in play_hand(COUNTER, hand):
            listed = choices(hand)
            for choice in listed if len(listed) > 1 else ():
                take(taken := hand.copy(), int(choice["step"]))
                if taken.cards_seen == hand.cards_seen:
                    yield hand, choice, taken


@pytest.mark.parametrize("game", ["canfield", "casino", "klondike", "klondike-1911"])
def test_relaxed_play_after_a_step_is_what_it_is_once_the_step_is_taken(game):
    before, after = np.zeros(2, EVALUATOR_WORKSPACE)
    compared = 0
    for hand, choice, taken in steps_that_show_nothing(game, 10):
        # Until the step is taken, piles still count as blocking the reserve's last card.
        if len(hand.view().reserve) != 1 and (hand.view().pass_number > 1 or game != "canfield"):
            active_rows(before, hand.table, choice)
            encode_position(after, taken.table)
            for name in ("sure_home", "played", "sent", "lands_later", "distance"):
                assert before["effect"]["after"][name] == after["boards"]["now"][name]
            compared += 1
    assert compared > 100


@pytest.mark.parametrize(
    "game",
    ["canfield", "canfield passes=3", "demon", "bsd", "klondike draw=3 passes=unlimited"],
)
def test_no_line_beats_the_relaxed_limit(game):
    steps = steps_that_show_nothing(game, 40)
    limited = ((choice, taken) for _, choice, taken in steps if choice["most_home"] != NO_LIMIT)
    spare = [choice["most_home"] - solve(taken).cards for choice, taken in islice(limited, 300)]
    assert min(spare) == 0


@given(any_rules(), st.integers(0, 2**32).map(Random))
def test_sets_of_cards_bear_on_one_another_as_the_cards_do(rules, random):
    pack = some_pack(rules, random)
    hand, naive = Hand(rules, pack), NaiveGame(rules, pack)
    if hand.view().base is None:
        hand.play("b1"), naive.play("b1")
    table, card = hand.view().table, random.choice(CARDS)

    def those(fit):
        return sum(1 << other.code for other in CARDS if fit(Card(other)))

    assert card_sets.may_lie_on(table, 1 << card.code) == those(
        lambda c: naive.builds_on(c, Card(card))
    )
    assert card_sets.may_hold(table, 1 << card.code) == those(
        lambda c: naive.builds_on(Card(card), c)
    )
    home = [card.code for pile in hand.view().foundations for card in pile]
    assert gone_home(table) == sum(1 << c for c in set(home) if home.count(c) == rules.decks)


@pytest.mark.parametrize(
    ("game", "family"),
    [
        (Rules(), "packets"),
        (Rules(passes=200), "packets"),
        (Rules(passes=3), "counted-packets"),
        (Rules.preset("variegated"), "two-packs"),
        (Rules.preset("casino"), "one-pass"),
        (Rules.preset("demon"), "singles"),
        (Rules.preset("klondike"), "klondike"),
        (Rules.preset("klondike-1911"), "klondike-piles"),
        (Rules.preset("vegas"), "klondike-redeals"),
        (Rules.preset("bsd"), "hidden-packets"),
        (Rules(packet="top", draw=1), "singles"),
    ],
)
def test_each_family_has_its_games(game, family):
    assert FAMILIES[family_of(Hand(game, 1).view().table)] == family


@given(st.lists(st.integers(0, 50) | st.none()))
def test_the_heap_gives_what_pythons_does(entries):
    ours, theirs = [0] * len(entries), []
    for entry in entries:
        if entry is not None:
            heap_push(ours, len(theirs), entry)
            heapq.heappush(theirs, entry)
        elif theirs:
            assert heap_pop(ours, len(theirs)) == heapq.heappop(theirs)
