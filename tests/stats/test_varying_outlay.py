"""Estimates and risk where one hand may cost more than another."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.interval_coverage import WagerDeals
from casino import Paytable, Rules
from casino.game.outcome import Outcome
from casino.game.paytable import WAGERS
from casino.stats import outcomes
from casino.stats.distribution import funds_needed
from casino.stats.estimates import PlayerEstimates
from casino.stats.intervals import Confidence
from casino.stats.risk import RiskSession, player_bankroll, risk
from casino.stats.runs import SolverBounds, SolverLimits, Tally

BSD = WAGERS["bsd"]
QUIT = Outcome(1, instalments=1)
HANDS = {QUIT: 3000, Outcome(3, 0, 0, 2): 500, Outcome(9, 2): 4000, Outcome(14, 12, 1): 1500}
HANDS |= {Outcome(52, 4, 4): 1000}


def player(hands, paytable=BSD, **rules):
    cards = np.bincount([each.cards for each in hands], list(hands.values()), 53).astype(int)
    tally = Tally(name="p", histogram=tuple(cards.tolist()), outcomes=hands)
    return PlayerEstimates.of(tally, Rules(**rules), paytable, Confidence())


def at_price(paytable, dollars):
    """With the change on the first instalment."""
    cents, (_, *later) = round(100 * dollars), paytable.instalments_cents
    return replace(paytable, price_cents=cents, instalments_cents=(cents - sum(later), *later))


@pytest.fixture(scope="module")
def deals():
    return WagerDeals(5000)


@pytest.mark.parametrize("who", ["quits 19 deals in 20", "a long tail of passes"])
def test_intervals_cover_at_their_level(deals, who):
    assert deals.coverage(who, [30], 60).min() >= 0.95
    assert deals.coverage(who, [30, 300], 15, anytime=True).min() >= 0.93


def test_the_edge_of_many_hands_has_the_width_of_the_delta_method():
    found = player({outcome: 100 * hands for outcome, hands in HANDS.items()})
    paid, cost = (np.array([f(each, 1) for each in HANDS]) for f in (BSD.winnings, BSD.outlay))
    shares = np.array(list(HANDS.values())) / sum(HANDS.values())
    ratio = paid @ shares / (cost @ shares)
    error = np.sqrt((paid - ratio * cost) ** 2 @ shares / found.hands) / (cost @ shares)
    assert found.house_edge.value == pytest.approx(1 - ratio)
    assert found.house_edge.width == pytest.approx(2 * 1.96 * error, rel=0.02)
    assert found.return_to_player.low == pytest.approx(1 - found.house_edge.high)


def test_prices_and_pays_give_what_they_promise():
    found = player(HANDS)
    assert found.at(at_price(BSD, found.fair_price.value)).ev.value == pytest.approx(0, abs=0.01)
    price = found.price_for_edge(0.05)
    edges = [found.at(at_price(BSD, each)).house_edge for each in (price.value, price.high)]
    assert (edges[0].value, edges[1].low) == pytest.approx((0.05, 0.05), abs=2e-4)
    fair = replace(BSD, per_card_cents=round(100 * found.fair_per_card.value))
    assert found.at(fair).ev.value == pytest.approx(0, abs=0.06)


def test_a_player_who_pays_nothing_leaves_the_edge_open():
    found = player({QUIT: 50}, Paytable(instalments_cents=(0, 26_00, 26_00)))
    assert (found.ev.value, found.outlay.value, found.house_edge.value) == (0, 0, 0)
    assert (found.house_edge.low, found.house_edge.high) == pytest.approx((1 - 260 / 52, 1))
    assert risk(found, RiskSession(bankroll_cents=5200, hands=100)).ahead == 0


def test_the_worst_hand_that_is_allowed_for_follows_the_rules_and_the_hands():
    def most_redeals(hands, **rules):
        return outcomes.unpack(player(hands, **rules).codes)[1].max()

    assert most_redeals({QUIT: 9}) == 52
    assert most_redeals({Outcome(5, 40): 9}) == 80
    assert most_redeals({QUIT: 9}, passes=3) == 2
    assert not player({Outcome(5): 9}, Paytable(redeal_fee_cents=5_00), passes=1).outlay_varies


def test_a_suit_bonus_parts_the_rows_of_the_payout_table():
    hands = {Outcome(14, 1, 0): 3, Outcome(14, 2, 0): 4, Outcome(14, 1, 1): 1}
    found = player(hands, Paytable(suit_bonus_cents=20_00))
    assert [(row.hits, row.payout) for row in found.payout_table()] == [(7, 70), (1, 90)]
    assert (found.top_prize, found.outlay.width) == (340, 0)


@pytest.mark.parametrize("lines", [{Outcome(52, 3, 4): 900, QUIT: 100}, {Outcome(9, 1): 1000}])
def test_a_ceiling_bounds_the_edge_of_players_with_other_outlays(lines):
    best = player(lines)
    bounds = SolverBounds(settings=SolverLimits(), found=best.tally, upper=best.tally)
    ceiling = replace(best, bounds=bounds)
    rivals = [
        player({QUIT: quits, Outcome(52, redeals, 4): 100 - quits})
        for quits in range(0, 100, 5)
        for redeals in (0, 20, 44)
    ]
    bounded = [rival for rival in rivals if rival.ev.value <= ceiling.ev.high]
    assert ceiling.least_edge <= min(rival.house_edge.value for rival in bounded)
    safe = at_price(BSD, ceiling.safe_price(0.2).high)
    assert min(rival.at(safe).house_edge.value for rival in bounded) >= 0.2


@pytest.mark.parametrize(
    ("fee", "bankroll", "count"), [(500, 60, 1), (500, 150, 20), (475, 400, 50), (700, 900, 400)]
)
def test_ruin_is_a_payment_that_cannot_be_met(fee, bankroll, count):
    wager = replace(BSD, redeal_fee_cents=fee)
    drawn = np.random.default_rng(1).choice(5, (8000, count), p=np.divide([*HANDS.values()], 10**4))
    nets, outlays = (np.array([f(o, 1) for o in HANDS])[drawn] for f in (wager.net, wager.outlay))
    needed = (outlays - (nets.cumsum(axis=1) - nets)).max(axis=1) / 100
    found = player(HANDS, wager)
    ruin = risk(found, RiskSession(bankroll_cents=100 * bankroll, hands=count)).ruin
    assert ruin == pytest.approx((needed > bankroll).mean(), abs=0.02)
    enough = player_bankroll(found, count, 0.2).session
    assert (needed > enough).mean() <= 0.215
    assert (needed > 0.96 * enough).mean() >= 0.185


def test_the_funds_for_two_hands_are_exact():
    kinds = {(300, -200): 0.5, (1000, 700): 0.3, (100, 100): 0.2}  # by outlay and loss
    expected = Counter()
    for (outlay, loss), first in kinds.items():
        for (later, _), second in kinds.items():
            expected[max(outlay, loss + later)] += first * second
    outlays, losses = zip(*kinds, strict=True)
    found = funds_needed(losses, outlays, np.array([*kinds.values()]), 2)
    chances = dict(zip(found.cents.tolist(), found.chances.round(9), strict=True))
    assert {cents: p for cents, p in chances.items() if p} == pytest.approx(expected)
