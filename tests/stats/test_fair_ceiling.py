"""The fair ceiling's figures and the verdict, from runs with known contents."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

from casino import Paytable, Result, study
from casino.api.study import TALLIES, read_run
from casino.game.paytable import WAGERS
from casino.stats.analysis import analyse
from casino.stats.fair_ceiling import FairCeiling
from casino.stats.intervals import Confidence
from casino.stats.runs import FairSample, FairTally
from casino.stats.tuned_bet import _choose, bound_limit
from tests.synthetic_runs import hands, run_of, skewed


def fair_run(samples=400, seeing=10, drop=0.5, worlds=16, policies=None, **fields):
    tally = FairTally(
        worlds=worlds,
        all_seeing={seeing - 1: samples * worlds // 2, seeing + 1: samples * worlds // 2},
        card_drops={int(1024 * drop): samples},
        cent_drops=fields.pop("cent_drops", {}),
    )
    own = [seeing - 1, seeing + 1] * samples
    return run_of(policies or {}, found=own[:samples], fair=tally, **fields)


def test_it_is_the_all_seeing_mean_less_the_drop():
    fair = analyse([fair_run()], Paytable(price_cents=50_00)).fair
    assert (fair.mean_cards.value, fair.ev.value) == (9.5, -2.5)
    assert (fair.house_edge.value, fair.fair_price.value) == (0.05, 47.5)
    assert fair.ev.high == pytest.approx(5 * fair.mean_cards.high - 50)


def test_a_set_of_worlds_is_one_observation_however_many_worlds_it_has():
    few, many = (analyse([fair_run(samples=3, drop=1, worlds=n)]).fair for n in (2**10, 2**14))
    assert few.mean_cards.high > many.mean_cards.high > 9.7


def test_the_high_end_holds_though_large_drops_and_clears_are_rare():
    random, chances = np.random.default_rng(0), skewed(clear=0.003)
    truth, misses = chances @ np.arange(53) - (0.2 * 1 + 0.01 * 30), 0
    for _ in range(150):
        drops = random.choice([0, 1024, 30 * 1024], 30, p=[0.79, 0.2, 0.01]).tolist()
        seeing = random.choice(53, 120, p=chances).tolist()
        tally = FairTally(worlds=4, all_seeing=Counter(seeing), card_drops=Counter(drops))
        mean = analyse([run_of({}, found=seeing[:30], fair=tally)]).fair.mean_cards
        misses += not mean.low <= truth <= mean.high
    assert misses <= 3


def with_rows(random, samples, worlds=16):
    """Sets that differ in how well they pay, and drop by a fifth of their cards up to 20."""

    def dealt(count):
        level = random.gamma(6, 1.5, (samples, 1))
        cards = np.minimum(1 + random.poisson(level, (samples, count)), 52)
        return np.where(random.random(cards.shape) < 0.003, 52, cards)

    sets, plain = dealt(worlds), np.hstack([dealt(1) for _ in range(worlds)])
    drops = (1024 * np.minimum(sets, 20).mean(axis=1) * random.uniform(0.15, 0.25, samples)).astype(
        int
    )
    rows = tuple(
        FairSample(deal, worlds, np.bincount(cards).tolist(), int(drop), None, 0, False)
        for deal, (cards, drop) in enumerate(zip(sets, drops, strict=True))
    )
    counts = {"all_seeing": Counter(plain.ravel().tolist()), "card_drops": Counter(drops.tolist())}
    return run_of({}, found=plain[:, 0], fair=FairTally(worlds=worlds, rows=rows, **counts))


def test_with_rows_the_high_end_is_closer_and_holds_as_often_as_it_says():
    random = np.random.default_rng(0)
    truth = analyse([with_rows(random, 3000, 256)]).fair.mean_cards.value
    runs = [with_rows(random, 100, 64) for _ in range(60)]
    tuned = np.array([analyse([run], level=0.6).fair.mean_cards.high for run in runs])
    counted = [replace(run, fair=replace(run.fair, rows=())) for run in runs[:15]]
    mixed = np.array([analyse([run], level=0.6).fair.mean_cards.high for run in counted])
    assert (tuned < truth).mean() <= 0.2
    assert 0 < (tuned - truth).mean() < 0.6 * (mixed - truth).mean()


def test_the_tuned_bet_holds_though_the_pilot_often_misses_a_rare_kind_of_set():
    random, pays, misses = np.random.default_rng(1), np.array([0.0, 1, 10]), []
    kinds = np.array([[0.9, 0.1, 0], [0.1, 0.9, 0], [0.2, 0.3, 0.5]])
    odds, drops = np.array([0.5, 0.45, 0.05]), np.array([0, 0.5, 4])
    truth = odds @ (kinds @ pays - drops)
    for _ in range(300):
        sets, plain = random.choice(3, 64, p=odds), random.multinomial(6400, odds @ kinds)
        misses.append(bound_limit(pays, plain, kinds[sets], drops[sets], 0.25).high < truth)
    assert 0 < np.mean(misses) <= 0.25


def test_a_run_that_may_have_stopped_on_its_results_gets_no_tuned_bet():
    run = replace(with_rows(np.random.default_rng(0), 100), precision_cents=100)
    counted = replace(run, fair=replace(run.fair, rows=()))
    assert analyse([run]).fair.mean_cards == analyse([counted]).fair.mean_cards


def wealth(amounts, counts, mean):
    """Of 36 gamblers who bet that the true mean is above this one, worked out plainly."""
    bets = [0.9 / math.sqrt(2) ** n for n in range(36)]
    logs = [np.log(1 - bet + bet * np.outer(1 / mean, amounts)) @ counts for bet in bets]
    return logsumexp(logs, axis=0) - math.log(36)


def proof_and_its_plain_deals():
    run = read_run(TALLIES / "casino-fair.json")
    own = Counter(dict(enumerate(run.bounds.found.histogram)))
    return run, Counter(run.fair.all_seeing) - own


def test_the_published_bound_is_where_the_pilots_bet_grows_fortyfold():
    (run, others), cards = proof_and_its_plain_deals(), np.arange(1.0, 53)  # one starts at home
    weights = [np.pad(row.weights[1:], (0, 53 - len(row.weights))) for row in run.fair.rows]
    sets = np.array(weights) / run.fair.worlds
    drops = np.array([row.card_drop for row in run.fair.rows]) / 1024
    plain = np.repeat(list(others), list(others.values()))
    bet = _choose(cards, sets[:50], drops[:50], 350 / len(plain), math.log(40) / 350)

    def log_wealth(amounts, stake, centre, mean):
        centre = min(centre, 0.9 / stake)
        return np.sum(np.log(1 + stake * (amounts - centre)) - stake * (mean - centre))

    def product(limit, drop):
        """If the padded drop had that mean, and so the shortfall the rest."""
        short, each = (52 - cards - bet.padding)[plain - 1], bet.stake * 350 / len(plain)
        on_sets = log_wealth((drops + sets @ bet.padding)[50:], bet.stake, bet.drop, drop)
        return math.exp(on_sets + log_wealth(short, each, bet.shortfall, 52 - limit - drop))

    bound = study("casino").fair_ceiling.mean_cards.high
    assert [product(bound, drop) for drop in (0.5, 2)] == pytest.approx([40, 40], rel=1e-4)
    assert (round(bound, 2), study("casino").verdict) == (9.95, "safe")


def test_with_no_rows_the_bound_is_where_the_product_of_two_mixed_bets_grows_fortyfold():
    run, others = proof_and_its_plain_deals()
    bound = analyse([replace(run, fair=replace(run.fair, rows=()))]).fair.mean_cards.high
    short, drops = 52 - np.array(list(others)), np.array(list(run.fair.card_drops)) / 1024

    def least_product(fair_mean):
        seeing = np.linspace(10.5, 10.8, 601)
        both = wealth(short, list(others.values()), 52 - seeing)
        both += wealth(drops, list(run.fair.card_drops.values()), seeing - fair_mean)
        return math.exp(both.min())

    assert least_product(bound - 0.0005) < 40 < least_product(bound + 0.0005)


def test_the_all_seeing_ceiling_is_safe_only_by_the_betting_bound():
    cards = hands(2000, clear=0.01)
    ceiling = analyse([run_of({}, found=cards)]).ceiling
    conjectured = Confidence().mean(5 * np.arange(53), ceiling.counts).high
    (odds,) = wealth(
        260 - 5 * np.arange(53), ceiling.counts, np.array([260 - ceiling.fair_price.high])
    )
    assert math.exp(odds) == pytest.approx(40)
    between = round(50 * (conjectured + ceiling.fair_price.high))
    assert (
        Result(analyse([run_of({}, found=cards)], Paytable(price_cents=between))).verdict == "open"
    )


def test_the_all_seeing_figure_comes_from_the_plain_deals_unless_they_know_less():
    cards = hands(6400, clear=0.01)
    counts = Counter(cards.tolist())
    decided = FairTally(worlds=64, all_seeing=counts, found=counts, card_drops={0: 100})
    game = analyse([run_of({}, found=cards[:100], fair=decided)])
    assert (game.ceiling.hands, game.undecided) == (6400, 0)
    assert game.ceiling.mean_cards.value == game.fair.mean_cards.value == cards.mean()
    starved = replace(decided, all_seeing={52: 6400}, found={1: 6400}, undecided=6400)
    game = analyse([run_of({}, found=cards[:100], fair=starved)])
    assert (game.ceiling.hands, game.ceiling.mean_cards.value) == (100, cards[:100].mean())


@pytest.mark.parametrize(("prize", "runs"), [(None, 1), (500, 1), (10_000, 2)])
def test_in_the_study_the_cheat_is_above_the_fair_ceiling_and_nothing_says_otherwise(prize, runs):
    """Pays that the limit was run for take that run alone, and any others take both."""
    result = study("casino").reprice(clear_pays=prize)
    assert result.ceiling.hands == runs * 409_600
    assert result.ceiling.ev.value > result.fair_ceiling.ev.value > result["expert"].ev.value
    assert not [text for text in result.cautions if "below" in text]


def test_a_target_edge_has_a_price_against_the_best_player_and_one_against_all():
    report = study("casino").report(target_edge="3%", full=True)
    data, text = report.to_dict(), " ".join(report.render("table").split())
    fair = data["fair_ceiling"]
    assert fair["price_for_edge"]["high"] == pytest.approx(fair["fair_price"]["high"] / 0.97)
    assert "against expert, charge $48.54" in text
    assert "against every fair player, charge $51.29" in text
    # One bound has one spelling, rounded away from what was shown.
    assert 0.005 < data["true_edge"]["low"] < 0.006
    for spelled in ("1.2% (0.5 to", "gets back more than $49.75", "46.45 to 49.75"):
        assert spelled in text


def test_at_another_paytable_a_lost_card_costs_what_the_cheapest_card_pays():
    tiers = Paytable(price_cents=50_00, tiers_cents={1: 200, 11: 1000})
    run = fair_run(paytable=tiers, cent_drops={400: 400})
    seeing = (18 + 30) / 2
    assert analyse([run]).fair.ev.value == seeing - 4 - 50
    assert analyse([run], replace(tiers, price_cents=10_00)).fair.ev.value == seeing - 4 - 10
    assert analyse([run], Paytable(price_cents=50_00)).fair.ev.value == -2.5
    borrowed = Result(analyse([fair_run()], tiers))
    assert borrowed.fair_ceiling.ev.value == seeing - 0.5 * 2 - 50
    assert "loose as it was not run for" in " ".join(borrowed.to_dict()["notes"])


def bsd_run(values, drop=200):
    """Its plain deals are worth those cents, with the whole price added, equally often."""
    run = fair_run(seeing=20, cent_drops={drop: 400})
    tally = replace(run.fair, values=dict.fromkeys(values, 400 * 15 // len(values)))
    return replace(run, paytable=WAGERS["bsd"], fair=tally)


def test_under_its_own_wager_it_is_the_mean_net_result_less_the_drop():
    run = bsd_run([39_00, 101_00])
    assert FairCeiling.of([run], run.paytable, 0.95).ev.value == 70 - 2 - 52
    dearer = replace(run.paytable, price_cents=60_00, instalments_cents=(21_00, 13_00, 26_00))
    fair = FairCeiling.of([run], dearer, 0.95)
    assert (fair.ev.value, fair.is_borrowed) == (70 - 2 - 60, False)


@pytest.mark.parametrize(
    ("terms", "value"),
    [
        ({"redeal_fee_cents": 1_00}, 100 - 52),
        ({"suit_bonus_cents": 20_00}, 100 + 20 - 52),
        ({"per_card_cents": 1_00}, -13),
        ({"instalments_cents": ()}, 100 - 0.5 * 5 - 52),
    ],
)
def test_under_another_wager_it_leaves_out_the_fees_and_says_that_it_is_loose(terms, value):
    run = bsd_run([39_00, 101_00])
    fair = FairCeiling.of([run], replace(run.paytable, **terms), 0.95)
    assert (fair.ev.value, fair.is_borrowed) == (value, True)


@pytest.mark.parametrize("values", [[39_00, 45_00], [39_00, 101_00], [200_00, 260_00]])
def test_no_mix_of_outcomes_within_the_limit_leaves_the_house_less(values):
    run = bsd_run(values)
    fair = FairCeiling.of([run], run.paytable, 0.95)
    paid, outlay = np.array([(0, 13), (0, 26), (5, 52), (260, 52), (260, 152), (260, 400)]).T
    mixes = np.random.default_rng(0).dirichlet([0.2] * 6, 20_000)
    mixes = mixes[mixes @ (paid - outlay) <= fair.ev.high]
    least = (1 - mixes @ paid / (mixes @ outlay)).min()
    assert fair.least_edge == fair.house_edge.low <= least < fair.house_edge.low + 0.05


def test_runs_are_pooled_with_no_sample_twice_and_the_most_worlds_count():
    runs = [fair_run(), fair_run(samples=100), fair_run(first=400, drop=1.5)]
    fair = analyse([*runs, fair_run(first=800, worlds=4, drop=0)]).fair
    assert (fair.hands, fair.mean_cards.value) == (800, 9.0)


def test_drops_in_cents_for_different_paytables_are_not_added_up():
    prize, other = Paytable(clear_pays_cents=500_00), Paytable(clear_pays_cents=900_00)
    runs = [
        fair_run(paytable=prize, cent_drops={300: 400}),
        fair_run(paytable=other, cent_drops={900: 400}, first=400),
    ]
    fair = analyse(runs, prize).fair
    assert (fair.hands, fair.fair_price.value, fair.at(other).fair_price.value) == (400, 47, 41)
    assert (fair.at(Paytable()).hands, fair.at(Paytable()).fair_price.value) == (800, 47.5)


@pytest.mark.parametrize(
    ("price", "verdict", "words"),
    [
        (40, "beaten", "Verdict: beaten, though no fair player gets back more than $4"),
        (47, "open", "Verdict: open, as a fair player might get back up to $4"),
        (49, "safe", "Verdict: safe, as no fair player gets back more than $4"),
    ],
)
def test_the_true_edge_lies_between_the_best_player_and_the_fair_ceiling(price, verdict, words):
    played = run_of({"weak": [5] * 4000, "good": [9] * 4000}, first=10**6, id=2)
    result = Result(analyse([fair_run(), played], Paytable(price_cents=100 * price)))
    assert result.verdict == verdict
    assert result.true_edge == {
        "low": result.fair_ceiling.house_edge.low,
        "high": result["good"].house_edge.high,
    }
    for shown in (str(result), str(result.report())):
        assert words in " ".join(shown.split())


def test_without_a_ceiling_a_game_is_never_safe():
    result = Result(analyse([run_of({"poor": hands(5000, clear=0, typical=4)})]))
    assert (result.verdict, result.fair_ceiling, result.true_edge["low"]) == ("open", None, None)
    assert "casino solve --fair" in " ".join(str(result.report(full=True)).split())
