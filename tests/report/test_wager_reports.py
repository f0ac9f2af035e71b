"""Reports on runs under a wager that depends on the play."""

import json
from collections import Counter
from dataclasses import replace

import pytest

import casino
from casino import Paytable
from casino.game.paytable import WAGERS
from casino.report import render_terminal

BSD = WAGERS["bsd"]
ASKED = {"target_edge": "3%", "mix": "greedy=50%,reserve-first=50%", "ruin": "5%", "hands": 20}


@pytest.fixture(scope="module")
def result():
    policies = ["greedy", "reserve-first"]
    return casino.simulate(policies, "bsd", paytable=BSD, hands=2000, seed=1, jobs=1)


def words(shown):
    return " ".join(str(shown).split())


def test_the_first_screen_shows_the_outlay_in_no_more_lines(result):
    shown, flat = result.report(), result.reprice(Paytable(price_cents=70_00)).report()
    assert f"of a mean outlay of ${result['greedy'].outlay.value:.2f}" in shown.finding
    assert "Outlay Bought Redeals" in words(shown)
    assert "Outlay" not in words(flat)
    lines = [render_terminal.as_text(each._blocks()).count("\n") for each in (shown, flat)]
    assert lines[0] <= lines[1] + 1


@pytest.mark.parametrize(
    "paytable",
    [
        BSD,
        Paytable(suit_bonus_cents=20_00),
        Paytable(instalments_cents=(0, 0, 60_00), pays_cents={5: 90_00, 9: 10_00, 20: 200_00}),
        Paytable(redeal_fee_cents=10_00, clear_pays_cents=10_000_00),
    ],
    ids=["bsd", "bonus", "free deal and falling pays", "jackpot"],
)
def test_every_figure_is_finite_and_has_its_own_name(result, paytable):
    report = result.reprice(paytable).report(full=True, **ASKED)
    document = json.loads(report.render("json"))
    for entry in (*document["policies"], document["mix"]):
        ev, outlay, edge = (entry[key]["value"] for key in ("ev", "outlay", "house_edge"))
        assert edge == pytest.approx(-ev / outlay)
    for entry in document["policies"]:
        paid = sum(row["hits"] * row["payout"] for row in entry["payouts"]) / entry["hands"]
        assert paid == pytest.approx(entry["ev"]["value"] + entry["outlay"]["value"])
    rows = [row for row in report.to_records() if row["table"]]
    names = Counter((row["section"], row["table"], row["row"], row["column"]) for row in rows)
    assert max(names.values()) == 1


def test_a_page_has_its_charts(result):
    report = result.reprice("suit_bonus=20").report(full=True)
    assert report.render("html").count("<svg") == len(report.charts()) == 4


def test_another_price_falls_on_the_first_instalment(result):
    ladder = result.report().to_dict()["prices"]
    assert [each["paytable"]["instalments"] for each in ladder[:2]] == [[1, 13, 26], [6, 13, 26]]
    price = result["greedy"].price_for_edge(0.3).value
    said = words(result.report(target_edge="30%"))
    assert f"with ${price - 39:.2f} as the first instalment" in said
    assert "no price will do" in words(result.report(target_edge="-20%"))


def test_a_flat_wager_has_the_stake_as_its_outlay(result):
    flat = result.reprice(Paytable())
    assert flat.to_dict()["policies"][0]["outlay"] == {"value": 50, "low": 50, "high": 50}
    assert flat["greedy"].bought_rate is flat["greedy"].mean_redeals is None


def test_pays_that_fall_are_warned_of(result):
    falling = replace(BSD, per_card_cents=0, pays_cents={5: 90_00, 9: 10_00})
    assert any("can pay less here, after 8" in each for each in result.reprice(falling).cautions)
