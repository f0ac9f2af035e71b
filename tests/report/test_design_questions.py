"""A price for an edge, the edge against a mix, and a bankroll for a risk of ruin."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from casino import InputError, Paytable, Rules
from casino.api.results import Result, Results
from casino.inputs.mixes import read_mix
from casino.stats.analysis import analyse
from casino.stats.intervals import Confidence
from tests.synthetic_runs import hands, run_of

TIERS = Paytable(price_cents=47_50, tiers_cents={1: 4_00, 11: 5_00, 21: 7_00})
STEPS = Paytable(pays_cents={10: 50_00, 15: 100_00, 30: 20_00}, clear_pays_cents=400_00)
GOOD, POOR = hands(5000, 1), hands(5000, 2, clear=0.03, typical=5)
each_paytable = pytest.mark.parametrize("paytable", [Paytable(), TIERS, STEPS])


def result_of(policies, paytable=None, **fields):
    return Result(analyse([run_of(policies, **fields)], paytable))


@each_paytable
@pytest.mark.parametrize("decks", [1, 2])
@pytest.mark.parametrize("edge", [0.045, 0, -0.1])
def test_the_price_gives_the_edge_and_its_ends_give_the_ends(paytable, decks, edge):
    rules = Rules.preset("variegated") if decks == 2 else Rules()
    result = result_of({"a": GOOD}, paytable, rules=rules)
    price = result["a"].price_for_edge(edge)
    for ours, theirs in (("value", "value"), ("high", "low"), ("low", "high")):
        repriced = result.reprice(price=round(getattr(price, ours), 2))["a"]
        assert getattr(repriced.house_edge, theirs) == pytest.approx(edge, abs=0.006 / price.low)


@each_paytable
def test_a_mix_of_two_is_judged_deal_by_deal(paytable):
    mix = result_of({"a": GOOD, "b": POOR}, paytable).mix("b=30%,a=70%")
    net = (np.array(paytable.payouts(1)) - paytable.price_cents) / 100
    each = [*(0.7 * net[GOOD] + 0.3 * net[POOR]), net.min(), net.max()]
    assert asdict(mix.ev) == pytest.approx(asdict(Confidence().mean(each, [1] * 5000 + [0, 0])))
    assert mix.house_edge.high == pytest.approx(-100 * mix.ev.low / paytable.price_cents)


@pytest.mark.parametrize("names", ["ab", "abc"])
def test_a_mix_of_twins_is_known_no_better_than_one_of_them(names):
    result = result_of(dict.fromkeys(names, GOOD))
    mix = result.mix(dict.fromkeys(names, "33.3%" if len(names) == 3 else 0.5))
    assert asdict(mix.ev) == pytest.approx(asdict(result["a"].ev))


def test_a_mix_counts_hands_that_were_not_paired():
    runs = [run_of({"a": GOOD}), run_of({"b": POOR[:500]}, id=2)]
    result = Result(analyse(runs))
    mix, a, b = result.mix({"a": 0.25, "b": 0.75}), result["a"].ev, result["b"].ev
    assert mix.ev.high == pytest.approx(0.25 * a.high + 0.75 * b.high)
    assert not mix.to_dict()["paired"]


@pytest.mark.parametrize(
    "text",
    [
        "a=70%,b:x=1,y=2=30%",
        " a = 70 % , b:x=1,y=2 = 30 % ,",
        "a=0.7,b:x=1,y=2=.3",
        "b:x=1,y=2=30,a=70",
    ],
)
def test_mixes_as_people_type_them(text):
    assert read_mix(text, ["a", "b", "b:x=1", "b:x=1,y=2"]) == {"a": 0.7, "b:x=1,y=2": 0.3}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("greedy=70%,random=20%", "add up to 90%"),
        ("greedy=70%,randm=30%", "'randm', which did not play; did you mean random"),
        ("greedy=70%,greedy=30%", "twice"),
        ("greedy=130%,random=-30%", "from 0% to 100%"),
        ("greedy=70%,random=lots", "share of 'random'"),
        ("mine=50%,mine:x=1=50%", "name each policy once"),
        *[(text, "such as greedy=70%") for text in ("", "greedy,random", "greedy=70,5%")],
    ],
)
def test_mixes_that_are_refused(text, why):
    result = result_of(dict.fromkeys(("greedy", "random", "mine:x=1"), GOOD[:50]))
    with pytest.raises(InputError, match=why):
        result.mix(text)


@pytest.mark.parametrize("paytable", [Paytable(), Paytable(price_cents=60_00), STEPS])
def test_each_bankroll_holds_as_often_as_it_says(paytable):
    result = result_of({"a": GOOD, "b": POOR}, paytable)
    data = result.report(ruin="10%", hands=200, mix="a=0.6,b=0.4").to_dict()
    rng, stake = np.random.default_rng(3), paytable.price_cents / 100
    net = np.array(paytable.payouts(1)) / 100 - stake
    good, poor = (rng.choice(net[cards], (10_000, 200)) for cards in (GOOD, POOR))
    mixed = np.where(rng.random(good.shape) < 0.6, good, poor)
    entry = data["policies"][0]
    for needed, found in (
        (stake - good.cumsum(axis=1)[:, :-1].min(axis=1), entry["bankroll_for_ruin"]),
        (good.cumsum(axis=1).max(axis=1), entry["house_bankroll_for_ruin"]),
        (mixed.cumsum(axis=1).max(axis=1), data["mix"]["house_bankroll_for_ruin"]),
    ):
        assert (needed > found).mean() - 0.01 <= 0.1
        assert (needed >= found).mean() + 0.01 >= 0.1 or found == net.max() + stake


@pytest.mark.parametrize("paytable", [Paytable(), Paytable(price_cents=45_00), STEPS])
def test_a_night_against_a_mix_agrees_with_direct_simulation(paytable):
    result, shares = result_of({"a": GOOD, "b": POOR}, paytable), "a=0.6,b=0.4"
    found = result.report(hands=200, bankroll=500, mix=shares).to_dict()
    night = found["mix"]["risk"]
    assert night.keys() == found["policies"][0]["risk"].keys()
    assert night == asdict(result.mix(shares).risk(hands=200, bankroll=500))
    rng, stake = np.random.default_rng(4), paytable.price_cents / 100
    net = np.array(paytable.payouts(1)) / 100 - stake
    good, poor = (rng.choice(net[cards], (10_000, 200)) for cards in (GOOD, POOR))
    paths = np.where(rng.random(good.shape) < 0.6, good, poor).cumsum(axis=1)
    ends, peaks = paths[:, -1], paths.max(axis=1)
    assert night["ahead"] == pytest.approx((ends > 0).mean(), abs=0.015)
    assert night["ruin"] == pytest.approx((500 + paths[:, :-1] < stake).any(1).mean(), abs=0.015)
    for percent, amount in night["spread"].items():
        assert (ends < amount).mean() - 0.015 <= percent / 100 <= (ends <= amount).mean() + 0.015
    reserve = night["house_reserve"]
    assert (peaks < reserve).mean() - 0.004 <= 0.99 <= (peaks <= reserve).mean() + 0.004


def test_a_mix_allows_for_a_prize_that_is_rare_for_one_of_its_players():
    never = hands(5000, 3, clear=0)
    result = result_of({"a": GOOD, "b": never}, Paytable(clear_pays_cents=10_000_00))
    prize, a, b = result.mix("a=25%,b=75%").risk().rare_prize, result["a"], result["b"]
    assert (prize.pays, prize.hits) == (10_000, (GOOD == 52).sum())
    assert prize.probability.high == pytest.approx((a.clear_rate.high + 3 * b.clear_rate.high) / 4)
    assert result.mix("b=100%").to_dict()["risk"] == b.to_dict()["risk"]


@pytest.mark.parametrize("prize", [250, 10_000])
def test_the_house_can_always_pay_the_top_prize(prize):
    table = Paytable(
        price_cents=52_00, tiers_cents={1: 6_00, 10: 2_00}, clear_pays_cents=100 * prize
    )
    result = result_of({"a": hands(10**6, clear=0, typical=5)}, table)
    data = result.report(ruin="5%", hands=1000, mix="a=100%").to_dict()
    (entry,) = data["policies"]
    for side in (entry, data["mix"]):
        assert side["house_bankroll_for_ruin"] == side["house_bankroll_for_endless_play"] == prize
    assert entry["risk"]["house_reserve"] == prize
    assert result["a"].bankroll_for_ruin("5%", house=True) == prize


def test_other_paytables_keep_the_users_pays():
    for table in (TIERS, STEPS, Paytable(per_card_cents=6_00), Paytable(clear_pays_cents=900_00)):
        data = result_of({"a": GOOD}, table).report().to_dict()
        paid = np.array(table.payouts(1))[GOOD].mean() / 100
        for row in data["paytables"] + data["prices"]:
            assert row["policies"][0]["ev"]["value"] == pytest.approx(
                paid - row["paytable"]["price"]
            )
    usual = result_of({"a": GOOD}).report().to_dict()["paytables"]
    assert [row["paytable"]["clear_pays"] for row in usual] == [None, None, 500, 500]


def test_the_bankroll_is_the_least_that_the_risk_of_ruin_allows():
    result = result_of({"a": GOOD}, TIERS)
    least = result["a"].bankroll_for_ruin(0.05, hands=30)
    enough, short = (
        result.report(bankroll=amount, hands=30).to_dict()["policies"][0]["risk"]
        for amount in (least, least - 0.01)
    )
    assert enough["ruin"] <= 0.05 < short["ruin"]
    assert result["a"].bankroll_for_ruin("1%", hands=30, house=True) == enough["house_reserve"]


def test_only_a_side_that_is_shown_to_have_the_edge_can_play_without_end():
    result = result_of({"a": GOOD})
    fair = round(result["a"].fair_price.value)
    for price, lasts in ((fair - 5, ""), (fair, None), (fair + 5, "house_")):
        (entry,) = result.reprice(price=price).report(ruin=0.05, hands=5000).to_dict()["policies"]
        for side in ("", "house_"):
            endless = entry[f"{side}bankroll_for_endless_play"]
            assert endless > entry[f"{side}bankroll_for_ruin"] if side == lasts else endless is None


def test_a_price_is_marked_if_the_policy_looked_at_the_price():
    run = run_of({"a": GOOD, "b": POOR})
    run = replace(run, tallies=(replace(run.tallies[0], stakes="all"), run.tallies[1]))
    report = Result(analyse([run])).report(target_edge="4.5%", full=True)
    table = report.render("table").partition("Price for a house edge")[2]
    rows = [line.split()[:2] for line in table.splitlines()]
    marks = {row[0]: row[1][-1] == "*" for row in reversed(rows) if row[:1] in (["a"], ["b"])}
    assert marks == {"a": True, "b": False}
    assert any("supposes the same play, but a " in text for text in report.to_dict()["cautions"])


def test_a_game_that_lacks_one_of_the_mix_has_none():
    runs = [run_of({"a": GOOD, "b": POOR}), run_of({"a": GOOD}, rules=Rules(draw=1), id=2)]
    report = Results([analyse([run]) for run in runs]).report(mix="a=50%,b=50%", full=True)
    assert [game["mix"] is None for game in report.to_dict()["runs"]] == [False, True]
    assert "There is no mix here" in report.render("markdown")


def test_the_command_answers_in_every_format(ledger, report):
    ledger.runs.save(run_of({"<i>[red]": GOOD, "=b": POOR}, found=np.maximum(GOOD, POOR), id=None))
    asked = ["--target-edge", "4.5 %", "--mix", "<i>[red]=70%", "--mix", "=b=30%", "--ruin", "5%"]
    data = json.loads(report(*asked, "--format", "json", "--out", "-"))
    price = data["policies"][0]["price_for_edge"]["value"]
    assert price == pytest.approx(5 * GOOD.mean() / 0.955)
    assert data["ceiling"]["price_for_edge"]["value"] > price
    assert data["mix"]["ev"]["value"] == pytest.approx(3.5 * GOOD.mean() + 1.5 * POOR.mean() - 50)
    assert f"against <i>[red], charge ${price:.2f}" in report(*asked)
    page, sheet = (report(*asked, "--format", form, "--out", "-") for form in ("html", "csv"))
    assert f"${price:.2f}" in page
    assert "<i>" not in page
    assert "What you asked,A mix of players,'=b,Share of hands,0.3" in sheet
    assert "price_for_edge" not in report("--format", "json", "--out", "-")
    assert "either it or --player" in report("--player", "ada", "--ruin", "5%", status=2)
