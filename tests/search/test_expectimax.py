"""The fair ceiling's search, against expectimax on the plain engine."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, count, permutations
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

from casino import Hand, Paytable
from casino.search.core.problem import DEADLOCK, LAST_PASS
from casino.search.fair import ceiling, world_layout
from casino.search.fair.ceiling import SearchLimits, bound_set
from casino.search.fair.scenario_tree import WorldSet, draw_worlds
from casino.search.fair.world_layout import WorldLayout
from casino.search.solver import base_choices, solve
from tests.search.endgames import endgame
from tests.search.naive_expectimax import expectimax

CARDS = Paytable(per_card_cents=1)
AMPLE = SearchLimits(budget=10**6, memory_mb=32)


def flat(orders):
    return WorldSet(list(orders), [1] * len(orders), [range(len(orders))])


def every_world(layout):
    hidden = np.flatnonzero(layout.hidden)
    shuffles = np.array(list(permutations(hidden)))
    orders = np.tile(np.arange(len(layout.codes), dtype=np.int8), (len(shuffles), 1))
    orders[:, hidden] = shuffles
    return flat(orders)


def mean_pay(table, dealt, drawn, wager=CARDS, limits=AMPLE):
    return bound_set(table, dealt, drawn, [wager], limits).means[0]


def true_mean_pay(table, dealt, drawn, wager=CARDS):
    """None if the endgame is too large."""
    layout = WorldLayout.of(table, dealt)
    orders = np.repeat(drawn.orders, drawn.weights, axis=0)
    total = expectimax(table, [layout.pack(order) for order in orders], wager)
    return total if total is None else Fraction(total, len(orders))


def any_endgame(seed, **options):
    random = Random(seed)
    return endgame(random, **{"take_back": random.random() < 0.2} | options)[1:]


def with_every_world(seed, **options):
    """None unless it has two to five hidden cards."""
    table, dealt = any_endgame(seed, **options)
    layout = WorldLayout.of(table, dealt)
    return (table, dealt, every_world(layout)) if 2 <= layout.hidden.sum() <= 5 else None


def with_four_worlds(seed, **options):
    """With one pack, since the names of twins would tell so few worlds apart."""
    table, dealt = any_endgame(seed, **options, decks=1)
    drawn = draw_worlds(WorldLayout.of(table, dealt), 4, Random(seed))
    return (table, dealt, drawn) if drawn.forks else None


#: Seeds whose endgames pay less to a fair player. About one in a thousand does.
GUESSES = (399, 793, 1773, 2197, 3845, 4288, 5088, 5560, 7019, 8007, 11102, 11280)


@pytest.mark.parametrize("seed", GUESSES)
def test_given_every_world_it_is_the_true_value_where_a_player_must_guess(seed):
    case = with_every_world(seed)
    found = mean_pay(*case)
    assert found.fair == true_mean_pay(*case) < found.all_seeing
    steep = np.cumsum([Random(seed + cards).choice([0, 0, 1, 50]) for cards in range(105)])
    steep = Paytable(pays_cents=dict(enumerate(steep)))
    assert mean_pay(*case, steep).fair == true_mean_pay(*case, steep)


def test_given_every_world_it_is_the_true_value_under_any_rules():
    cases = filter(None, map(with_every_world, range(150)))
    pairs = [(mean_pay(*case).fair, true_mean_pay(*case)) for case in cases]
    known = [(found, true) for found, true in pairs if true is not None]
    assert len(known) > 20
    assert all(found == true for found, true in known)


def close_wager(seed, table):
    """Any of the terms, at prices that make each payment a close decision in this endgame."""
    random, home, decks = Random(seed), int(table.cards_home), int(table.decks)
    left = 52 * decks - home
    parts = (1, random.randint(0, 10 * left) // decks, random.randint(0, 10 * left) // decks)
    parts = random.choice([parts, parts, ()])
    return Paytable(
        price_cents=sum(parts) or 1,
        instalments_cents=parts,
        pays_cents={home + more: 10 * more for more in range(left + 1)},
        redeal_fee_cents=random.choice([0, 3, 10, 25]),
        suit_bonus_cents=random.choice([0, 0, 15]),
    )


def with_some_worlds(seed, **options):
    """Up to six worlds, of an endgame with one pack and any number of hidden cards."""
    table, dealt = any_endgame(seed, **options, decks=1)
    layout, random = WorldLayout.of(table, dealt), Random(seed)
    hidden = np.flatnonzero(layout.hidden).tolist()
    orders = np.tile(np.arange(len(layout.codes), dtype=np.int8), (6, 1))
    for order in orders:
        order[hidden] = random.sample(hidden, len(hidden))
    return (table, dealt, flat(np.unique(orders, axis=0))) if len(hidden) > 1 else None


def with_covered_cards(seed):
    return with_some_worlds(seed, packet="top", draw=2 + seed // 4 % 2)


@pytest.mark.parametrize("seed", [264, 577, 1012, 1185, 1284, 1445, 1497])
def test_it_is_the_true_value_where_a_covered_card_must_be_guessed(seed):
    case = with_covered_cards(seed)
    found = mean_pay(*case)
    assert found.fair == true_mean_pay(*case) < found.all_seeing


@pytest.mark.parametrize("seed", [80, 264, 353, 360, 388, 448, 477, 504, 577, 592])
def test_it_is_the_true_value_where_a_payment_must_be_guessed(seed):
    case = with_covered_cards(seed)
    wager = close_wager(seed, case[0])
    found = mean_pay(*case, wager)
    assert found.fair == true_mean_pay(*case, wager) < found.all_seeing


@pytest.mark.slow
@pytest.mark.parametrize("make", [with_every_world, with_some_worlds])
def test_it_is_the_true_value_under_any_rules_and_wager(make):
    compared = 0
    for seed in range(100):
        if case := make(seed, packet=["top", "top", "all"][seed % 3]):
            wager = close_wager(seed, case[0])
            if (true := true_mean_pay(*case, wager)) is not None:
                assert mean_pay(*case, wager).fair == true, seed
                compared += 1
    assert compared > 10


def test_no_shortcut_changes_a_value_under_hidden_packets_or_payments(monkeypatch):
    cases = [(case, seed) for seed in range(90) if (case := with_covered_cards(seed))]
    cases = [(*case, [CARDS, close_wager(seed, case[0])]) for case, seed in cases]
    limits = SearchLimits(budget=5000, memory_mb=32)
    found = [bound_set(*case, limits) for case in cases]
    monkeypatch.setattr(world_layout, "fair_pruning", lambda table: 0)
    pairs = zip(found, (bound_set(*case, limits) for case in cases), strict=True)
    known = [(a.means, b.means) for a, b in pairs if not (a.is_loose or b.is_loose)]
    assert all(pruned == plain for pruned, plain in known)
    assert sum(means[1].fair < means[1].all_seeing for means, _ in known) > 1


def test_a_drawn_set_gets_its_true_value():
    cases = filter(None, (with_four_worlds(seed, passes=1) for seed in range(1200)))
    guesses = [
        (case, found) for case in cases if (found := mean_pay(*case)).fair < found.all_seeing
    ]
    known = [(found.fair, true) for case, found in guesses if (true := true_mean_pay(*case))]
    assert len(known) > 5
    assert all(found == true for found, true in known)


@pytest.mark.parametrize("seed", GUESSES[:6])
def test_fewer_worlds_average_no_less(seed):
    table, dealt, every = with_every_world(seed)
    means = []
    for size in (1, 2):
        sets = list(map(flat, combinations(every.orders, size)))
        means.append(sum(mean_pay(table, dealt, each).fair for each in sets) / len(sets))
    assert mean_pay(table, dealt, every).all_seeing == means[0] > means[1]
    assert means[1] >= true_mean_pay(table, dealt, every)


@pytest.mark.parametrize("rules", ["casino", "canfield", "selective", "klondike", "american"])
def test_with_one_world_it_is_the_solver(rules):
    hand, limits = Hand(rules, 3), SearchLimits(budget=20_000, memory_mb=32)
    as_dealt = flat(
        [np.arange(len(WorldLayout.of(base_choices(hand.table)[0][1], hand.dealt).codes))]
    )
    found = mean_pay(hand.table, hand.dealt, as_dealt, limits=limits)
    assert found.fair == found.all_seeing == solve(hand, budget=20_000, memory_mb=32).upper


@cache
def casino_set(deal, rules="casino"):
    hand = Hand(rules, deal)
    layout = WorldLayout.of(base_choices(hand.table)[0][1], hand.dealt)
    return hand.table, hand.dealt, draw_worlds(layout, 8, Random(deal))


@pytest.mark.parametrize("rules", ["casino", "casino draw=3 passes=2", "casino base=chosen"])
def test_the_pruning_and_the_forks_change_no_value_of_a_whole_deal(rules, monkeypatch):
    cases = [casino_set(deal, rules) for deal in range(4 if "chosen" in rules else 8)]
    found = [mean_pay(*case) for case in cases]
    assert any(each.fair < each.all_seeing for each in found)
    monkeypatch.setattr(world_layout, "fair_pruning", lambda table: DEADLOCK | LAST_PASS)
    for (table, dealt, drawn), expected in zip(cases, found, strict=True):
        one_fork = WorldSet(drawn.orders, drawn.weights, drawn.forks[-1:])
        plain = bound_set(table, dealt, one_fork, [CARDS], AMPLE)
        assert plain.means == [expected] or (plain.is_loose and plain.means[0].fair > expected.fair)


def test_a_search_that_is_cut_short_gives_a_higher_bound_and_says_so():
    raised = 0
    for case in map(casino_set, range(10)):
        whole = bound_set(*case, [CARDS], AMPLE)
        assert not whole.is_loose
        for limits in (
            *(SearchLimits(budget, 16) for budget in (1, 300, 5000)),
            SearchLimits(10**6, 16, lambda: True),
        ):
            cut = bound_set(*case, [CARDS], limits)
            assert cut.means[0].all_seeing >= cut.means[0].fair >= whole.means[0].fair
            assert cut.is_loose or cut == whole
            raised += cut.means[0].all_seeing > cut.means[0].fair > whole.means[0].fair
    assert raised


def test_with_no_memory_for_information_sets_it_falls_back_on_the_all_seeing_bound(monkeypatch):
    case = next(case for case in map(casino_set, count()) if len(set(mean_pay(*case))) > 1)
    usual, made = mean_pay(*case), ceiling.new_information_sets
    monkeypatch.setattr(
        ceiling, "new_information_sets", lambda worlds, prices, _: made(worlds, prices, 2000)
    )
    cramped = bound_set(*case, [CARDS], AMPLE)
    assert (cramped.means, cramped.is_loose) == ([(usual.all_seeing, usual.all_seeing)], True)


@pytest.mark.parametrize("seed", [15, 104, 618])
def test_on_average_a_drawn_set_weighs_every_world_alike(seed):
    table, dealt, every = with_every_world(seed, passes=1)
    layout, random, draws = WorldLayout.of(table, dealt), Random(0), 1500
    shares = Counter({order.tobytes(): 0.0 for order in every.orders})
    forks = 0
    for _ in range(draws):
        drawn = draw_worlds(layout, 4, random)
        forks += len(drawn.forks)
        for order, weight in zip(drawn.orders, drawn.weights, strict=True):
            shares[order.tobytes()] += weight / 4
    assert forks > draws / 4
    assert len(shares) == len(every.orders)
    assert chisquare(list(shares.values())).pvalue > 0.001


@pytest.mark.parametrize("charges", [False, True])
def test_forks_deal_covered_cards_again_and_weigh_each_card_alike(charges):
    hand, random, shares, varied = Hand("bsd", 1), Random(0), np.zeros((47, 47)), 0
    layout = WorldLayout.of(hand.table, hand.dealt)
    for _ in range(200):
        drawn = draw_worlds(layout, 4, random, charges=charges)
        orders = np.array(drawn.orders)
        varied += (orders[:, :34] != orders[0, :34]).any()
        for order, weight in zip(orders, drawn.weights, strict=True):
            shares[np.arange(47), order] += weight / 4
    assert varied > 150
    assert min(chisquare(shares[place, :46]).pvalue for place in range(46)) > 0.001 / 46


def test_hard_branches_fork_less_and_every_card_still_weighs_alike():
    hand, random = Hand("casino", 1), Random(0)
    layout, sizes, shares = WorldLayout.of(hand.table, hand.dealt), [], np.zeros(2)

    def difficulty(order):
        return 8 if order[0] % 2 else 1

    for _ in range(40):
        drawn = draw_worlds(layout, 256, random, difficulty=difficulty)
        assert sum(drawn.weights) == 256
        sizes.append((drawn.orders[0][0] % 2, min(drawn.weights)))
        np.add.at(shares, np.array(drawn.orders)[:, 30] % 2, np.array(drawn.weights) / 256)
    assert {least for is_hard, least in sizes if is_hard} == {4}
    assert min(least for is_hard, least in sizes if not is_hard) == 1
    assert shares[0] / 40 == pytest.approx(0.5, abs=0.05)


def test_a_place_holds_each_hidden_card_as_often_though_the_forks_follow_the_cards():
    hand, random = Hand("casino", 1), Random(0)
    layout, sizes, shares = WorldLayout.of(hand.table, hand.dealt), set(), np.zeros(47)
    for _ in range(600):
        drawn = draw_worlds(layout, 8, random)
        sizes.add(len(drawn.orders))
        assert sum(drawn.weights) == 8
        assert all(
            order[~layout.hidden] == np.flatnonzero(~layout.hidden) for order in drawn.orders
        )
        np.add.at(shares, np.array(drawn.orders)[:, 20], np.array(drawn.weights) / 8)
    assert len(sizes) > 1
    assert chisquare(shares[layout.hidden]).pvalue > 0.001
