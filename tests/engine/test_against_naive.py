"""The engine against the naive model, under any valid options."""

import os
import pickle
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino import Hand, IllegalMoveError, Rules
from casino.game.cards import CARDS, parse_pack
from casino.game.rules import PRESETS
from casino.policy.loading import load_policy
from casino.policy.runner import Packs, play_deals, play_hand
from casino.strategy.world_sampling import reshuffled
from tests.naive_model import RANKS, NaiveGame, notation
from tests.random_games import any_rules, some_pack, some_wager

seeds = st.integers(0, 2**32)

EVERY_MOVE = [
    "d",
    *[f"b{n}" for n in range(1, 11)],
    *[f"f{suit}{pile}" for suit in "cdhs" for pile in range(1, 10)],
    *[
        notation(source, target, count)
        for source in "rw123456789"
        for target in "f123456789"
        for count in (1, 2, 3, 4, 99)
    ],
]


def positions(rules, random, length=100, keen=0, wager=None):
    """Each position of a hand played in step by both, with part greedy and part random moves.

    `keen` is the chance of taking a card back where one can be.
    """
    pack, care = some_pack(rules, random), random.choice([0, 0.7, 0.95])
    hand, model = Hand(rules, pack, wager), NaiveGame(rules, pack)
    for _ in range(length * rules.decks):
        yield hand, model
        legal = sorted(model.legal_moves())
        if not legal:
            return
        move = (random.random() < care and model.greedy_move()) or random.choice(legal)
        if (backs := [move for move in legal if move[0] == "f"]) and random.random() < keen:
            move = random.choice(backs)
        hand.play(move)
        model.play(move)


def shown(cards):
    return [card and str(card) for card in cards]


def known(cards):
    return [card if card.seen else None for card in cards]


def check_position(hand, model):
    view = hand.view()
    assert sorted(map(str, hand.legal_moves())) == sorted(model.legal_moves())
    assert view.legal_moves() == hand.legal_moves()
    assert hand.cards_home == view.cards_home == model.cards_home
    assert (view.base and RANKS[view.base - 1]) == model.base
    assert shown(view.base_choices) == model.base_choices
    assert sorted(shown(cards) for cards in view.foundations if cards) == sorted(model.foundations)
    assert [shown(pile) for pile in view.piles] == model.piles
    assert list(view.face_down) == [len(cards) for cards in model.face_down]
    assert shown(view.reserve) == known(model.reserve)
    assert shown(view.stock) == known(reversed(model.stock))
    assert shown(view.waste) == known(model.waste)
    assert shown(view.packet) == known(model.packet)
    assert shown(filter(None, [view.reserve_top])) == model.reserve[-1:]
    assert shown(filter(None, [view.waste_top])) == model.waste[-1:]
    assert view.pass_number == model.pass_number

    hidden = [
        card
        for place in (model.reserve, model.stock, model.waste, *model.face_down)
        for card in place
        if not card.seen
    ]
    assert sorted(shown(view.unseen)) == sorted(hidden)
    assert hand.cards_seen == hand.rules.cards - len(hidden)
    places = (view.reserve, view.stock, view.waste, view.base_choices, *view.piles)
    on_view = [card for place in (*places, *view.foundations) for card in place if card]
    assert Counter(shown(on_view) + hidden) == Counter(shown(CARDS * hand.rules.decks))


@pytest.mark.parametrize("name", PRESETS)
def test_every_position_agrees_on_the_presets(name):
    for seed in range(2):
        for hand, model in positions(Rules.preset(name), Random(f"{name}{seed}")):
            check_position(hand, model)


@settings(max_examples=100)
@given(any_rules(), seeds)
def test_every_position_agrees(rules, seed):
    for hand, model in positions(rules, Random(seed)):
        check_position(hand, model)


@settings(max_examples=100)
@given(any_rules(), seeds)
def test_the_money_agrees_after_every_move(rules, seed):
    wager, due = some_wager(Random(seed)), {}
    for hand, model in positions(rules, Random(seed), wager=wager):
        outlay = wager.outlay(hand.outcome, rules.decks)
        assert outlay == model.outlay(wager) == due.get(hand.moves[-1:], outlay)
        assert wager.net(wager.settled(hand.outcome, rules.decks), rules.decks) == model.net(wager)
        due = {(move,): outlay + hand.view().price_of(move) for move in hand.legal_moves()}


def test_every_position_agrees_where_cards_are_taken_back():
    taken = Counter()

    @settings(max_examples=40)
    @given(any_rules(), seeds)
    def agrees(rules, seed):
        rules, random = rules.replace(take_back=True), Random(seed)
        for hand, model in positions(rules, random, keen=0.4):
            check_position(hand, model)
        taken[rules.decks] += sum(move.source[0] == "f" for move in hand.moves)

    agrees()
    assert min(taken[1], taken[2]) > 50


@given(any_rules(), seeds)
def test_greedy_agrees_move_for_move_and_in_a_batch(rules, seed):
    pack, greedy = some_pack(rules, Random(seed)), load_policy("greedy")
    model = NaiveGame(rules, pack)
    assert list(map(str, play_hand(greedy, Hand(rules, pack)))) == model.play_greedily()
    codes = np.array([[card.code for card in parse_pack(pack, rules.decks)]], np.int8)
    assert play_deals(greedy, rules, Packs(1, codes)).cards.tolist() == [model.cards_home]


@settings(max_examples=25)
@given(any_rules(), seeds)
def test_any_other_move_is_refused_with_a_reason_and_changes_nothing(rules, seed):
    random = Random(seed)
    for number, (hand, model) in enumerate(positions(rules, random)):
        if number % 40 and model.legal_moves():
            continue
        before = bytes(hand.table), hand.moves
        for move in set(EVERY_MOVE) - model.legal_moves():
            with pytest.raises(IllegalMoveError) as refusal:
                hand.play(move)
            assert len(str(refusal.value).removeprefix(f"{move} is not allowed: ").split()) >= 4
        assert (bytes(hand.table), hand.moves) == before
        check_position(hand, model)


@settings(max_examples=25)
@given(any_rules(), seeds)
def test_undo_retraces_the_hand_and_leaves_a_copy_alone(rules, seed):
    history = []
    for hand, model in positions(rules, Random(seed), length=30):  # noqa: B007
        history.append((hand.moves, bytes(hand.table), hand.legal_moves()))
    copy = hand.copy()
    for position in reversed(history):
        while len(hand.moves) > len(position[0]):
            assert hand.moves[-1] == hand.undo()
        assert (hand.moves, bytes(hand.table), hand.legal_moves()) == position
    check_position(copy, model)


@settings(max_examples=10)
@given(any_rules(), seeds)
def test_a_branch_starts_where_its_hand_stands(rules, seed):
    *_, (hand, model) = positions(rules, Random(seed), length=12)
    moves, branch = hand.moves, hand.branch()
    assert (branch.moves, branch.pack) == ((), hand.pack)
    assert branch.view().random.getstate() == hand.copy().view().random.getstate()
    for move in branch.legal_moves()[:1]:
        branch.play(move)
        assert pickle.loads(pickle.dumps(branch)).to_text() == branch.to_text()
        branch.undo()
    check_position(branch, model)
    assert hand.moves == moves


@given(any_rules(), seeds)
def test_not_one_byte_of_the_view_depends_on_an_unseen_card(rules, seed):
    random = Random(seed)
    for number, (hand, _) in enumerate(positions(rules, random, length=45)):
        if number % 11 == 0:
            other = reshuffled(hand, random)
            assert bytes(other.view().table) == bytes(hand.view().table)
            assert other.view().random.getstate() == hand.copy().view().random.getstate()
            assert other.pack != hand.pack or len(hand.view().unseen) < 10


@pytest.mark.slow
def test_all_of_this_holds_with_bounds_checks_on():
    """Compiled code checks no index by default, so a stray one could pass unnoticed above."""
    wanted = "test_every_position_agrees and not presets or test_greedy or refused"
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", wanted],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert "4 passed" in result.stdout, result.stdout + result.stderr
