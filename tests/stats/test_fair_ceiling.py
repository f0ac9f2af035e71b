"""The fair ceiling's figures and the verdict, from runs with known contents."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from casino import Paytable, Result
from casino.runs import FairTally
from casino.stats.analysis import analyse
from tests.made_up import hands, run_of, skewed


def fair_run(samples=400, seeing=10, drop=0.5, worlds=16, policies=None, **fields):
    tally = FairTally(
        worlds=worlds,
        all_seeing={seeing - 1: samples * worlds // 2, seeing + 1: samples * worlds // 2},
        card_drops={int(1024 * drop): samples},
        cent_drops=fields.pop("cent_drops", {}),
    )
    return run_of(policies or {}, found=[seeing] * samples, fair=tally, **fields)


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
    for _ in range(400):
        drops = random.choice([0, 1024, 30 * 1024], 30, p=[0.79, 0.2, 0.01]).tolist()
        seeing = Counter(random.choice(53, 120, p=chances).tolist())
        tally = FairTally(worlds=4, all_seeing=seeing, card_drops=Counter(drops))
        mean = analyse([run_of({}, found=[9] * 30, fair=tally)]).fair.mean_cards
        misses += not mean.low <= truth <= mean.high
    assert misses <= 10


def test_at_another_paytable_a_lost_card_costs_what_the_cheapest_card_pays():
    tiers = Paytable(price_cents=50_00, tiers_cents={1: 200, 11: 1000})
    run = fair_run(paytable=tiers, cent_drops={400: 400})
    seeing = (18 + 30) / 2
    assert analyse([run]).fair.ev.value == seeing - 4 - 50
    assert analyse([run], replace(tiers, price_cents=10_00)).fair.ev.value == seeing - 4 - 10
    assert analyse([run], Paytable(price_cents=50_00)).fair.ev.value == -2.5
    borrowed = Result(analyse([fair_run()], tiers))
    assert borrowed.fair_ceiling.ev.value == seeing - 0.5 * 2 - 50
    assert "looser than if it had been run for" in " ".join(borrowed.cautions)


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
    assert analyse(runs, prize).fair.fair_price.value == 47.5


@pytest.mark.parametrize(
    ("price", "verdict", "words"),
    [
        (40, "beaten", "Verdict: beaten."),
        (47, "open", "Verdict: open."),
        (49, "safe", "Verdict: safe against every fair player."),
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
    assert "casino solve --fair" in " ".join(str(result.report()).split())
