"""The best net result, against a search of every line in the naive model."""

from dataclasses import replace
from random import Random

import pytest

from casino import Hand, Paytable, Rules
from casino.game.cards import format_pack
from casino.game.outcome import Outcome
from casino.game.paytable import WAGERS
from casino.search.best_net import solve_for
from casino.search.solver import solve
from tests.naive_model import NaiveGame
from tests.random_games import some_pack, some_wager
from tests.search.endgames import random_options
from tests.search.test_solver import EASY, played

BSD = WAGERS["bsd"]


def any_wager(random):
    """Some of them pay less for more cards."""
    wager = replace(some_wager(random), suit_bonus_cents=random.choice([0, 0, 700, 2000]))
    if random.random() < 0.35:
        return replace(wager, pays_cents={n: 100 * random.randint(1, 120) for n in range(105)})
    return wager


def small_game(random):
    """A hand near its end, or near its start with few cards in the talon, and its naive twin."""
    options = random_options(random) | {"packet": random.choice(["all", "top"])}
    options |= {"decks": random.choice([1] * 7 + [2]), "take_back": random.random() < 0.15}
    if random.random() < 0.3:
        options |= {"layout": "flat", "piles": 2, "base": random.choice(["chosen", "dealt"])}
        options["reserve"] = 52 * options["decks"] - random.randint(8, 14)
    rules = Rules(**options)
    hands = (Hand(rules, some_pack(rules, random)) for _ in range(6))
    hand, best = max(((h, solve(h, budget=2000)) for h in hands), key=lambda pair: pair[1].cards)
    game = NaiveGame(rules, format_pack(hand.pack))
    last = best.cards - random.randint(5, 12)
    for move in best.moves if rules.reserve < 20 else ():
        if hand.cards_home < last:
            hand.play(move)
            game.play(str(move))
    return hand, game


def best_net(game, wagers, limit=400):
    """The best result of any line at each wager, or None if there are too many positions."""
    best, waiting, met = [game.net(wager) for wager in wagers], [game], set()
    while waiting:
        waiting.sort(key=lambda game: -game.pass_number)  # so a position is first met at its least
        game = waiting.pop()
        places = game.piles, game.face_down, game.reserve, game.waste, game.stock, game.base
        if (key := str((places, game.instalments))) in met:
            continue
        met.add(key)
        if len(met) > limit:
            return None
        best = [max(net, game.net(wager)) for net, wager in zip(best, wagers, strict=True)]
        for move in sorted(game.legal_moves()):
            waiting.append(game.clone())
            waiting[-1].play(move)
    return best


def compare(seed):
    """Return whether the game was small enough to compare."""
    random = Random(seed)
    hand, game = small_game(random)
    wagers, decks = [any_wager(random) for _ in range(8)], hand.rules.decks
    exact = best_net(game, wagers)
    for wager, net in zip(wagers, exact or [], strict=False):
        for budget in (random.randint(1, 40), 100_000):
            best = solve_for(hand, wager, budget=budget, trim=seed % 2 == 0)
            assert wager.net(best.found, decks) <= net <= wager.net(best.upper, decks), seed
            assert wager.settled(played(hand, best.moves).outcome, decks) == best.found, seed
            assert best.positions <= budget
        assert best.found == best.upper, seed
    return exact is not None


def test_it_agrees_with_every_line_of_the_naive_model():
    assert sum(map(compare, range(8))) >= 4


@pytest.mark.slow
def test_it_agrees_on_many_more_games():
    assert sum(map(compare, range(8, 120))) >= 30


def test_at_a_flat_wager_it_is_the_search_for_the_most_cards():
    for deal in range(4):
        hand = Hand("canfield", deal)
        best, most = solve_for(hand, Paytable(), budget=5000), solve(hand, budget=5000)
        assert best.most_cards == most and best.positions == most.positions
        assert (best.found.cards, best.upper.cards) == (most.cards, most.upper)


def test_a_deal_that_cannot_pay_is_left_after_the_first_instalment():
    best = solve_for(Hand("bsd", 7000), BSD)
    assert best.found == best.upper == Outcome(1, instalments=1) and not best.moves


def test_a_clear_spends_no_pass_that_it_does_not_need():
    hand = Hand("bsd", 7007)
    best = solve_for(hand, BSD, budget=200_000, trim=True)
    assert best.found == best.upper == played(hand, best.moves).outcome
    assert best.found.redeals < played(hand, best.most_cards.moves).outcome.redeals
    fewer = Hand(hand.rules.replace(passes=best.found.redeals), 7007)
    assert solve(fewer, budget=200_000).upper < best.found.cards == 52


@pytest.mark.parametrize("deal", [7002, 7004, 7007, 7008, 7030, 7032])
def test_a_search_that_runs_out_still_brackets_the_best(deal):
    hand = Hand("bsd", deal)
    proven = solve_for(hand, BSD, budget=200_000)
    assert proven.found == proven.upper
    for budget in (300, 3000, 10_000, 30_000):
        best = solve_for(hand, BSD, budget=budget)
        assert BSD.net(best.found, 1) <= BSD.net(proven.found, 1) <= BSD.net(best.upper, 1)


def test_no_card_comes_back_after_a_clear_though_that_would_pay():
    hand = Hand(Rules(take_back=True, spaces="any"), EASY)
    hand = played(hand, solve(hand).moves)
    best = solve_for(hand, Paytable(pays_cents={49: 10_00, 50: 900_00, 52: 5_00}))
    assert best.found == best.upper == hand.outcome and not best.moves
