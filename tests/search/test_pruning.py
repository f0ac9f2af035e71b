"""Every pruning rule keeps the count that a search of the plain engine finds without any."""

from functools import cache
from random import Random

import pytest

from casino import Hand, Rules
from casino.search import portfolio
from casino.search.core import problem
from casino.search.core.beam_eval import new_beam_weights
from casino.search.core.beam_search import beam_search
from casino.search.core.best_first import COMPLETE, best_first_search, start_search
from casino.search.core.klondike_relaxation import relaxed_search, start_relaxed
from casino.search.core.line_shortening import steps_to
from casino.search.core.line_to_moves import to_moves
from casino.search.core.problem import ALL_PRUNING, SKIP_DRAWS
from casino.search.probe import new_workspace, probe
from casino.search.solver import solve, solve_world
from tests.search.endgames import endgame, random_options, replayed, unpruned

#: Each pruning rule, and options under which it has something to do.
RULES = {
    "SKIP_DRAWS": {"forced_wrap": True},
    "CURSOR": {"forced_wrap": False},
    "SAFE_HOME": {"forced_wrap": False},
    "LAZY_TALON": {"draw": 1, "passes": "unlimited", "forced_wrap": False},
    "LAZY_SPLITS": {"moves": "run", "build_on_base": False, "forced_wrap": False},
    "DEADLOCK": {"decks": 1, "build_on_base": True, "spaces": "waste", "moves": "card-or-pile"},
    "LAST_PASS": {"decks": 1, "passes": 1},
    "LATER_PASSES": {"decks": 1, "draw": 3, "passes": "unlimited"},
    "RELAXATIONS": {"forced_wrap": True, "base": "Q"},
    "LAZY_RETURNS": {"decks": 1, "take_back": True, "forced_wrap": False},
}


@cache
def cases(count, **options):
    """Endgames, each with its true count."""
    made = (endgame(Random(seed), **options) for seed in range(count))
    return [(*case, best) for case in made if (best := unpruned(*case[1:])) >= 0]


def check(case, pruning):
    """The positions that the search took to get the case right."""
    rules, table, dealt, best = case
    found = solve_world(table, dealt, 10**6, shortcuts=pruning, trim=pruning == ALL_PRUNING)
    assert (found.cards, found.upper) == (best, best), rules.name
    assert replayed(table, dealt, found.moves) == best
    return found.positions


@pytest.mark.parametrize("name", RULES)
def test_a_rule_saves_positions_and_keeps_the_count(name):
    rule = getattr(problem, name)
    without = SKIP_DRAWS & ~rule if name != "RELAXATIONS" else ALL_PRUNING & ~rule
    games = cases(250, **RULES[name])
    on, off = (sum(check(case, bits) for case in games) for bits in (without | rule, without))
    assert on < off


def test_pruning_in_any_mixture_under_any_rules():
    games, random = cases(1200), Random(0)
    assert sum(table.cards_home < best < rules.cards for rules, table, _, best in games) > 200
    for case in games:
        check(case, ALL_PRUNING)
        check(case, random.randrange(ALL_PRUNING))


def test_pruning_in_any_mixture_where_cards_come_back():
    random, needed = Random(0), 0
    for case in cases(1000, take_back=True):
        check(case, ALL_PRUNING)
        check(case, random.randrange(ALL_PRUNING))
        _, table, dealt, best = case
        without = table.copy()
        without.take_back = False
        needed += 0 <= unpruned(without, dealt) < best
    assert needed >= 10


def test_winnable_gives_the_verdict_and_true_bounds():
    for rules, table, dealt, best in cases(1200):
        found = solve_world(table, dealt, 10**6, winnable=True)
        assert found.cards <= best <= found.upper
        assert (found.cards == rules.cards) == (found.upper == rules.cards) == (best == rules.cards)


@pytest.mark.parametrize(("take_back", "least"), [(False, 80), (True, 70)])
def test_whole_deals_with_few_piles(take_back, least):
    proven = 0
    for seed in range(200):
        random = Random(seed)
        options = random_options(random) | {"piles": random.randint(1, 3), "reserve": 13}
        if options["layout"] == "flat":
            options["base"] = random.choice(["chosen", "dealt"])
        hand = Hand(Rules(**options, take_back=take_back), seed)
        if (best := unpruned(hand.table, hand.dealt)) >= 0:
            found = solve(hand, budget=50_000)
            assert replayed(hand.table, hand.dealt, found.moves) == found.cards
            assert found.cards <= best <= found.upper, hand.rules.name
            proven += found.cards == found.upper
    assert proven > least


@pytest.mark.parametrize("best_first", [1, 10**6])
def test_a_relaxation_never_gives_less(best_first):
    work, tight = new_workspace(), 0
    for number, (rules, table, dealt, best) in enumerate(cases(500, decks=1, build_on_base=False)):
        for relaxed in (
            portfolio.with_free_talon(table, ALL_PRUNING),
            portfolio.with_virtual_cards(table, ALL_PRUNING, talon_kept=number % 8),
        ):
            start_search(work, relaxed.table, dealt, relaxed.pruning, 0, 52)
            best_first_search(work, 10**6, best_first)
            assert work.search["status"] == COMPLETE
            assert work.search["best"] >= best, rules.name
            tight += work.search["best"][0] == best < 52
    assert tight > 100


def test_free_rearrangement_never_gives_less_and_often_no_more():
    klondike = {"layout": "staircase", "reserve": 0, "base": "A", "spaces": "king", "moves": "run"}
    klondike |= {"decks": 1, "build": "alternate", "build_on_base": False, "forced_wrap": False}
    work, tight = new_workspace(), 0
    games = [*cases(300, **klondike), *cases(300, **klondike, take_back=True)]
    for number, (rules, table, dealt, best) in enumerate(games):
        start_search(work, table, dealt, portfolio.with_free_rearrangement(table, 0).pruning, 0, 52)
        start_relaxed(work, number % 12)
        relaxed_search(work, 10**6)
        assert work.search["status"] == COMPLETE
        assert work.search["best"] >= best, rules.name
        tight += work.search["best"][0] == best < 52
    assert tight > 100


def test_free_rearrangement_proves_a_loss_that_the_real_game_leaves_undecided():
    hands = (Hand("klondike draw=3 passes=unlimited take_back=true", deal) for deal in range(150))
    limits = {"budget": 100_000, "winnable": True}
    found = [(hand, solve(hand, **limits)) for hand in hands]
    plain = ALL_PRUNING & ~problem.RELAXATIONS & ~problem.LATER_PASSES
    lost = [
        solve_world(h.table, h.dealt, shortcuts=plain, **limits) for h, f in found if f.upper < 52
    ]
    assert all(each.cards < 52 for each in lost)
    assert sum(each.upper == 52 for each in lost) >= 3


def test_a_beam_search_finds_legal_lines_and_nearly_always_the_best():
    work, weights, exact = new_workspace(), new_beam_weights(), 0
    games = [case for case in cases(1200) if case[1].passes]
    for _, table, dealt, best in games:
        start_search(work, table, dealt, portfolio.BEAM_PRUNING, 0, 104)
        beam_search(work, weights, 20_000)
        found, steps = work.search["best"][0], steps_to(work.slots, work.search["best_slot"][0])
        assert replayed(table, dealt, to_moves(table, dealt, steps, trim=False)) == found <= best
        exact += found == best
    assert exact > 0.95 * len(games)


def test_a_probe_finds_a_count_that_can_be_reached_and_nearly_always_the_best():
    work = new_workspace()
    shortfalls = [best - probe(work, table, dealt, 5000) for _, table, dealt, best in cases(1200)]
    assert min(shortfalls) == 0
    assert shortfalls.count(0) > 0.99 * len(shortfalls)
