"""The PAR sheet, against sums that are worked out here from the hands."""

import csv
import io
import json
import re
import shlex
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import casino
from casino.api.results import Result
from casino.cli.app import run
from casino.stats.analysis import analyse
from tests.naive_model import NaiveGame
from tests.synthetic_runs import hands, run_of

LADDER = "price=40; pays={8=45, 12=80, 20=200}; clear_pays=1000"
PAYS = {
    "per_card=5; price=50": lambda cards: 5 * cards,
    "tiers={1=6, 10=2}; price=52": lambda cards: 6 * min(cards, 9) + 2 * max(cards - 9, 0),
    LADDER: lambda cards: {52: 1000}.get(cards, (0, 45, 80, 200)[np.digitize(cards, [8, 12, 20])]),
    "pays={5=80, 6=10}; price=50": lambda cards: 80 if cards == 5 else 10 * (cards > 5),
}


def rows_of(sheet, section):
    """The figures of a section, by row and column."""
    rows = csv.DictReader(io.StringIO(sheet.render("csv")))
    return {(r["row"], r["column"]): r for r in rows if r["section"].startswith(section)}


@pytest.mark.parametrize("paytable", PAYS)
def test_the_awards_are_those_of_the_hands_played(paytable):
    result = casino.simulate("greedy", "casino", hands=3000, seed=5, per_hand="hands.csv")
    with Path("hands.csv").open(encoding="utf-8") as file:
        played = [int(row["cards"]) for row in csv.DictReader(file)]
    pay, document = PAYS[paytable], result.reprice(paytable).par_sheet().to_dict()
    for policy in document["policies"]:
        ended = [min(cards, policy["stops_at"] or 52) for cards in played]
        paid, awards = sum(map(pay, ended)), policy["awards"]
        spans = [range(award["from"], award["to"] + 1) for award in awards]
        assert [cards for span in spans for cards in span] == list(range(53))
        assert all(a["pays"] != b["pays"] for a, b in pairwise(awards))
        for award, span in zip(awards, spans, strict=True):
            hits = sum(cards in span for cards in ended)
            assert {pay(cards) for cards in span} == {award["pays"]}
            assert award["chance"]["value"] == pytest.approx(hits / 3000)
            assert award["share_of_return"] == pytest.approx(hits * award["pays"] / paid)
        returned = Fraction(int(paid), 3000) / Fraction(document["paytable"]["price"])
        assert policy["return_to_player"]["value"] == pytest.approx(returned)


@pytest.mark.parametrize("paytable", list(PAYS)[:3])
@pytest.mark.parametrize("rules", ["casino", "klondike"])
def test_awards_add_up_to_a_narrowed_return(rules, paytable):
    sheet = casino.study(rules).reprice(paytable).par_sheet()
    document = sheet.to_dict()
    assert any(policy["narrowed"] for policy in document["policies"])
    for policy in document["policies"]:
        chances = [award["chance"] for award in policy["awards"]]
        paid = sum(award["pays"] * award["chance"]["value"] for award in policy["awards"])
        returned = policy["return_to_player"]["value"]
        assert paid / document["paytable"]["price"] == pytest.approx(returned, rel=1e-9)
        assert sum(chance["value"] for chance in chances) == pytest.approx(1)
        assert all(chance["low"] <= chance["value"] <= chance["high"] for chance in chances)
    shown = {row: r for (row, column), r in rows_of(sheet, "Awards").items() if column == "Return"}
    total = float(shown.pop("All")["value"])
    assert sum(float(row["value"]) for row in shown.values()) == pytest.approx(total)
    returns = rows_of(sheet, "Return")["Return to player", "expert"]
    assert float(returns["value"]) == pytest.approx(total)


def test_the_rates_and_ranges_agree_with_sampled_sessions():
    cards = hands(20_000)
    sheet = Result(analyse([run_of({"a": cards})])).reprice(LADDER).par_sheet()
    paid = np.array([PAYS[LADDER](count) for count in range(53)])[cards]
    figures = {row: float(r["value"]) for (row, _), r in rows_of(sheet, "Return").items()}
    assert figures == pytest.approx(
        {
            "Return to player": paid.mean() / 40,
            "House edge": 1 - paid.mean() / 40,
            "Hit frequency": (paid > 0).mean(),
            "Profit rate": (paid > 40).mean(),
            "Top award": 1 / (paid == 1000).mean(),
            "Standard deviation": paid.std(),
            "Volatility index": 1.645 * paid.std() / 40,
        }
    )
    amounts, counts = np.unique(paid, return_counts=True)
    for size in (1_000, 10_000, 1_000_000):
        sessions = np.random.default_rng(1).multinomial(size, counts / 20_000, 20_000) @ amounts
        luck, wider = (
            [float(rows_of(sheet, "Range")[f"{size:,}", column][end]) for end in ("low", "high")]
            for column in ("By luck alone", "With the error")
        )
        assert (sessions / size / 40 < luck[0]).mean() == pytest.approx(0.05, abs=0.006)
        assert (sessions / size / 40 > luck[1]).mean() == pytest.approx(0.05, abs=0.006)
        error = 1.9 * paid.std() / 40 / 20_000**0.5
        assert wider[0] < luck[0] - error < luck[1] + error < wider[1]


def wanderer(view):
    """Leave a deal that has no move at once, and buy up to five passes of any other."""
    moves, limit = view.legal_moves(), 5 if view.cards_home > 4 or len(view.reserve) < 13 else 0
    useful = [move for move in moves if move.target == "f" or move.source in "rw"]
    return next(iter(useful), "d" if "d" in moves and view.pass_number < limit else None)


def test_awards_outlay_and_ranges_add_up_under_every_term():
    rules = "storehouse passes=5"  # so that suits are finished in hands that fail
    wager = "instalments=[13, 13, 26]; redeal_fee=5; suit_bonus=20; tiers={1=4, 20=2}"
    result = casino.simulate(wanderer, rules, paytable=wager, hands=200, seed=0, jobs=1)
    settled = []
    for deal in range(200):
        hand = casino.Hand(rules, deal)
        naive = NaiveGame(hand.rules, " ".join(map(str, hand.pack)))
        while move := wanderer(hand.view()):
            hand.play(move)
            naive.play(str(move))
        suits, fees = [len(each) for each in naive.foundations].count(13), naive.pass_number - 1
        pay = result.paytable.payout(naive.cards_home, 1) / 100 + 20 * suits
        due = sum([13, 13, 26][: naive.instalments])
        settled.append((pay, 52, 5 * fees, suits) if pay >= 52 - due else (0, due, 5 * fees, -1))
    paid, price, fees, suits = np.array(settled).T
    outlay, sheet = price + fees, result.par_sheet()
    assert {-1, 0, 1, 4} <= set(suits)

    awards = sheet.to_dict()["policies"][0]["awards"]
    chances = np.array([award["chance"]["value"] for award in awards])
    assert chances.sum() == pytest.approx(1)
    assert chances @ [award["pays"] for award in awards] == pytest.approx(paid.mean())
    assert (awards[0]["bought"], chances[0]) == (False, pytest.approx((suits < 0).mean()))
    shown = {key: r["value"] for key, r in rows_of(sheet, "Awards").items()}
    returns = [float(value) for (_, column), value in shown.items() if column == "Return"]
    assert sum(returns[:-1]) == pytest.approx(returns[-1]) == paid.sum() / outlay.sum()
    assert float(shown["and 1 suit", "Chance"]) == pytest.approx((suits == 1).mean())
    figures = {row: float(r["value"]) for (row, _), r in rows_of(sheet, "Return").items()}
    parts = [figures[name] for name in ("Mean outlay", "In instalments", "In redeal fees")]
    assert parts == pytest.approx([outlay.mean(), price.mean(), fees.mean()])
    assert figures["Standard deviation"] == pytest.approx((paid - outlay).std())

    sessions = np.random.default_rng(1).multinomial(1000, [1 / 200] * 200, 20_000)
    luck, sampled = (
        rows_of(sheet, "Range")["1,000", "By luck alone"],
        sessions @ paid / (sessions @ outlay),
    )
    assert (sampled < float(luck["low"])).mean() == pytest.approx(0.05, abs=0.006)
    assert (sampled > float(luck["high"])).mean() == pytest.approx(0.05, abs=0.006)


def test_it_names_the_strongest_the_simplest_and_the_limit(report):
    text = " ".join(report("--study", "casino", "--par").split())
    assert re.search(r"returns 94\.\d+% \(.*\) to expert, .* to greedy\. No fair player", text)
    assert "random" not in text
    assert "0 $0 0% never" in text
    assert "not seen" in text


def test_no_award_is_left_out_of_a_long_paytable():
    steps = ",".join(f"{cards}={cards * cards}" for cards in range(1, 105))
    sheet = casino.study("variegated").reprice(f"pays={{{steps}}}").par_sheet()
    for form in ("table", "html", "markdown"):
        text = sheet.render(form)
        assert all(f"${cards * cards:,}" in text for cards in range(105))


@pytest.mark.parametrize(
    "plays",
    [
        ["--price 52 --clear-pays 500"],
        ["--set draw=2", "--set draw=2 --seed 4 --policy random"],
        [],
    ],
    ids=["one run", "two runs", "the study"],
)
def test_its_commands_repeat_it(plays, report, capsys, monkeypatch):
    def play(options):
        assert run(f"simulate --rules casino --policy greedy --hands 200 {options}".split()) == 0

    play("--seed 77")  # so that the numbers of the runs are not those of a new ledger
    for options in plays:
        play(options)
    capsys.readouterr()
    runs = [f"2-{len(plays) + 1}"] if plays else ["--study", "casino"]
    asked = [*runs, "--par", "--price", "50", "--per-card", "4.75", "--confidence", "90%"]
    first = report(*asked)
    for line in re.findall("^casino (.*)", first, re.MULTILINE):
        capsys.readouterr()
        assert run(shlex.split(line)) == 0
    assert capsys.readouterr().out == first


def test_a_name_stays_text():
    name = "<script>x</script>"
    page = Result(analyse([run_of({name: hands(50)})])).par_sheet().render("html")
    assert "<script" not in page
    assert "&lt;script&gt;" in page


def test_what_has_no_sheet_is_refused(report, ledger):
    assert "no runs yet" in report("--par", status=2)
    assert "of one game" in report("--study", "--par", status=2)
    assert "--ruin is not on" in report("--study", "casino", "--par", "--ruin", "5%", status=2)
    assert "--par is for a report on runs" in report("--par", "--player", "ada", status=2)
    ledger.runs.save(run_of({}, found=hands(20), id=None))
    assert "needs a player's hands" in report("--par", status=2)


def test_a_paytable_that_never_pays_has_a_sheet(report):
    text = report("--study", "casino", "--par", "--per-card", "0", "--format", "json", "--out", "-")
    (award,) = json.loads(text)["policies"][0]["awards"]
    assert (award["from"], award["to"], award["share_of_return"]) == (0, 52, 0)
