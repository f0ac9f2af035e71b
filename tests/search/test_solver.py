from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino import Hand, InputError, Rules
from casino.game.rules import PRESETS
from casino.search.core.best_first import COMPLETE, allocate, best_first_search, start_search
from casino.search.core.problem import ALL_PRUNING
from casino.search.post_mortem import post_mortem
from casino.search.probe import new_workspace, positions_used, probe
from casino.search.solver import solve
from tests.random_games import any_rules, some_pack

#: A standard deal that takes many positions, and one that is quickly cleared.
HARD, EASY = 0, 13


def played(hand, moves):
    hand = hand.copy()
    for move in moves:
        hand.play(move)
    return hand


def wandered(hand, random, most):
    for _ in range(random.randint(0, most)):
        if hand.legal_moves():
            hand.play(random.choice(hand.legal_moves()))
    return hand


@given(any_rules(), st.integers(0, 2**32).map(Random))
def test_a_line_from_any_position_replays_to_its_count(rules, random):
    hand = wandered(Hand(rules, some_pack(rules, random)), random, 60)
    before = str(hand), hand.moves
    found = solve(hand, budget=5000)
    assert (str(hand), hand.moves) == before
    assert hand.cards_home <= played(hand, found.moves).cards_home == found.cards
    assert found.cards <= found.upper <= rules.cards
    assert found.positions <= 5000


@pytest.mark.parametrize("preset", PRESETS)
def test_a_proven_count_holds_along_its_line_and_is_never_beaten_off_it(preset):
    for deal in range(6):
        hand = Hand(Rules.preset(preset), deal)
        found = solve(hand, budget=20_000)
        halfway = solve(played(hand, found.moves[: len(found.moves) // 2]), budget=20_000)
        assert halfway.cards <= found.upper and halfway.upper >= found.cards
        assert solve(wandered(hand, Random(deal), 10), budget=20_000).cards <= found.upper


@pytest.mark.parametrize("preset", PRESETS)
def test_a_trimmed_line_reaches_the_same_count_in_fewer_moves(preset):
    saved = 0
    for deal in range(4):
        hand = Hand(Rules.preset(preset), deal)
        found, trimmed = (solve(hand, budget=5000, trim=trim) for trim in (False, True))
        assert played(hand, trimmed.moves).cards_home == trimmed.cards == found.cards
        assert len(trimmed.moves) <= len(found.moves)
        saved += len(found.moves) - len(trimmed.moves)
    assert saved


def test_a_cleared_hand_needs_no_search():
    hand = Hand(Rules(), EASY)
    found = solve(played(hand, solve(hand).moves))
    assert (found.cards, found.upper, found.moves, found.positions) == (52, 52, (), 0)


def test_answers_do_not_depend_on_earlier_calls_or_on_other_threads():
    hands = [Hand(Rules.preset(name), deal) for name in PRESETS for deal in range(3)]
    alone = [solve(hand, budget=10_000) for hand in hands]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda hand: solve(hand, budget=10_000), reversed(hands)))
    assert together[::-1] == alone


def test_stop_ends_a_huge_search_with_what_is_known():
    hand, answers = Hand(Rules(), HARD), iter([False])
    found = solve(hand, budget=10**12, memory_mb=16, stop=lambda: next(answers, True))
    assert 0 < found.positions <= 200_000
    assert played(hand, found.moves).cards_home == found.cards < found.upper


def test_a_full_transposition_table_costs_positions_but_not_the_answer():
    compared = 0
    for deal in range(40):
        hand, ends = Hand(Rules(), deal), []
        for work in (allocate(10_000, 14), allocate(1, 0)):
            start_search(work, hand.table, hand.dealt, ALL_PRUNING, 0, 52)
            best_first_search(work, 40_000, 10_000)
            ends.append(work.search[0])
        if all(end["status"] == COMPLETE for end in ends):
            assert ends[0]["best"] == ends[1]["best"]
            compared += ends[1]["positions"] > 3000
    assert compared


@pytest.mark.parametrize("limits", [{"budget": 0}, {"budget": 10**13}, {"memory_mb": 1}])
def test_limits_out_of_range_are_refused(limits):
    with pytest.raises(InputError, match=f"{next(iter(limits))} cannot be"):
        solve(Hand(Rules(), 1), **limits)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_probe_keeps_to_its_budget_and_forgets_earlier_ones(preset):
    used = new_workspace()
    used.search["transpositions"]["epoch"] = 2**15 - 3  # about to start again from 1
    for deal in range(6):
        hand, fresh = Hand(Rules.preset(preset), deal), new_workspace()
        answers = [
            (probe(work, hand.table, hand.dealt, 500), positions_used(work))
            for work in (fresh, used)
        ]
        assert answers[0] == answers[1]
        assert answers[0][0] <= solve(hand, budget=5000).upper
        assert 0 < answers[0][1] <= 500


def test_a_probe_stops_at_a_clear():
    hand, work = Hand(Rules(), EASY), new_workspace()
    assert probe(work, hand.table, hand.dealt, 10_000) == 52
    assert positions_used(work) < 200


def test_a_post_mortem_of_best_play_finds_no_fault():
    hand = Hand(Rules(), EASY)
    verdict = post_mortem(hand, solve(hand).moves)
    assert (verdict.best.cards, verdict.cards, verdict.lost_at) == (52, 52, None)


def test_a_post_mortem_blames_stopping_when_nothing_was_lost_before():
    hand = Hand(Rules(), EASY)
    moves = solve(hand).moves[:30]
    verdict = post_mortem(hand, moves)
    assert (verdict.lost_at, verdict.certain) == (30, True)
    assert played(hand, moves + verdict.instead).cards_home == 52


@pytest.mark.parametrize("deal", range(8))
def test_a_post_mortem_names_the_very_move_that_lost_the_count(deal):
    hand = Hand(Rules.preset("casino"), deal)
    moves = played(hand, ["d"] * 34).moves
    verdict = post_mortem(hand, moves)
    counts = [solve(played(hand, moves[:count])).upper for count in range(len(moves) + 1)]
    assert verdict.certain and verdict.best.cards == counts[0]
    if verdict.cards < counts[0]:
        assert verdict.lost_at == counts.count(counts[0]) - 1
        assert played(hand, moves[: verdict.lost_at] + verdict.instead).cards_home == counts[0]


def test_a_post_mortem_says_when_it_cannot_tell():
    hand = Hand(Rules(passes=1000), EASY)
    verdict = post_mortem(hand, ["d"] * 40, budget=200)
    assert verdict.best.cards == 52 and not verdict.certain


@pytest.mark.parametrize("packet", ["all", "top"])
def test_a_post_mortem_blames_no_turn_of_a_stock_that_comes_round_again(packet):
    hand = Hand(Rules(packet=packet), EASY)
    verdict = post_mortem(hand, ["d"] * 40, budget=200)
    assert (verdict.lost_at, verdict.certain) == (40, True)
    assert played(hand, ["d"] * 40 + list(verdict.instead)).cards_home == 52


def test_hiding_the_packets_changes_nothing_for_a_solver_at_any_point_of_a_hand():
    for deal in range(6):
        hidden = wandered(Hand(Rules(packet="top"), deal), Random(deal), 60)
        shown = played(Hand(Rules(), deal), hidden.moves)
        assert None in hidden.view().waste + hidden.view().stock
        assert solve(hidden, budget=5000, trim=True) == solve(shown, budget=5000, trim=True)
        probes = [probe(new_workspace(), hand.table, hand.dealt, 500) for hand in (hidden, shown)]
        assert probes[0] == probes[1]


def test_a_post_mortem_never_offers_less_than_was_played():
    hand = Hand(Rules(), EASY)
    moves = solve(hand).moves
    verdict = post_mortem(hand, moves, budget=5)
    assert (verdict.best.cards, verdict.best.moves, verdict.lost_at) == (52, moves, None)


@pytest.mark.parametrize("budget", [200, 500, 2000])
def test_a_post_mortem_never_offers_the_move_that_was_played(budget):
    for deal in range(15):
        hand = Hand(Rules(passes=4), deal)
        moves = played(hand, ["d"] * 40).moves
        verdict = post_mortem(hand, moves, budget=budget)
        if verdict.lost_at is not None:
            assert verdict.instead[:1] != moves[verdict.lost_at :][:1]
            line = moves[: verdict.lost_at] + verdict.instead
            assert played(hand, line).cards_home >= verdict.best.cards


def test_an_option_or_a_value_that_is_new_to_the_solver_is_refused():
    @dataclass(frozen=True, kw_only=True)
    class Later(Rules):
        take_two: bool = False

        def __post_init__(self):
            pass

    hand = Hand(Rules(), EASY)
    hand.rules = Later()
    assert solve(hand).cards == 52
    for option, value in (("take_two", True), ("spaces", "queen")):
        hand.rules = Later(**{option: value})
        with pytest.raises(InputError, match=f"the solver does not know {option}="):
            solve(hand)
