"""`casino strategy`, and the library's `strategy_card`."""

import json
from pathlib import Path

import pytest

import casino
from casino.cli.app import run

CARDS = [(game, False) for game in ("casino", "canfield", "demon", "klondike")]


@pytest.mark.parametrize(("game", "tracking"), [*CARDS, ("canfield", True)])
def test_a_card_is_at_most_twelve_rules_each_with_an_example(game, tracking):
    found = casino.strategy_card(game, tracking=tracking, hands=50, jobs=1)
    assert 4 <= len(found.card) <= 12
    assert all(rule.example and len(rule.text) < 180 for rule in found.card)
    assert len(found.slips) == (0 if tracking else 4)
    assert "made for" not in found.finding


def test_the_manual_shows_the_whole_card_for_casino():
    page = (Path(__file__).parents[2] / "docs/reference/card.md").read_text(encoding="utf-8")
    card, page = casino.strategy_card("casino", hands=50, jobs=1).to_dict(), " ".join(page.split())
    words = [card["instructions"], card["ties"], *card["terms"].values()]
    words += [f"| {number} | {rule['text']} |" for number, rule in enumerate(card["card"], 1)]
    assert [each for each in words if each not in page] == []


def test_the_manual_shows_the_rules_for_bsds_wager():
    page = (Path(__file__).parents[2] / "docs/reference/card.md").read_text(encoding="utf-8")
    card = casino.strategy_card("bsd", paytable="bsd", hands=50, jobs=1).card
    rows = [f"| {number} | {rule.text} |" for number, rule in enumerate(card, 1)]
    assert [row for row in rows if row not in page.replace("\\$", "$")] == []


def test_its_figures_are_those_of_the_policies_on_the_same_deals(capsys):
    deals = ["--rules", "klondike-1911", "--price", "52", "--hands", "400", "--seed", "5"]
    assert run(["strategy", *deals, "--json"]) == 0
    card = json.loads(capsys.readouterr().out)
    policies = ["basic", "basic:without=2", "human:slip=0.1"]
    wager = casino.Paytable(price_cents=52_00)
    played = casino.simulate(policies, "klondike-1911", paytable=wager, hands=400, seed=5)
    basic, without, human = (played[name].ev.value for name in policies)
    assert card["ev"]["value"] == pytest.approx(basic)
    assert card["card"][1]["worth"]["value"] == pytest.approx(basic - without)
    assert {each["slip"]: each["ev"]["value"] for each in card["slips"]}[0.1] == pytest.approx(
        human
    )
    assert "made for klondike," in card["finding"]
    assert not any("Split" in rule["text"] for rule in card["card"])


def test_under_bsds_wager_it_says_which_deals_to_buy_and_prices_that_rule():
    how = {"paytable": "bsd", "hands": 3000, "seed": 5, "jobs": 1}
    found = casino.strategy_card("bsd", **how)
    number, rule = next((n, r) for n, r in enumerate(found.card, 1) if "first move" in r.text)
    played = casino.simulate(["basic", f"basic:without={number}"], "bsd", **how)
    basic, always = (played[name] for name in played)
    assert found.ev.value == pytest.approx(basic.ev.value)
    assert rule.worth.value == pytest.approx(basic.ev.value - always.ev.value)
    assert found.bought_rate.value < 0.5 < always.bought_rate.value
    assert found.buying.startswith("Buy a deal that has at least")
    assert "Points" in found.to_dict()["terms"] and "points" in rule.example
    assert "made for" not in found.finding


def test_it_fits_80_columns_and_writes_a_sheet(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "80")
    page = tmp_path / "card.html"
    assert run(["strategy", "--rules", "casino", "--hands", "50", "--out", str(page)]) == 0
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines())) <= 80
    assert "assumptions" in printed
    assert 'class="sheet"' in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        ("--rules casino --tracking", "leave out --tracking"),
        ("--paytable bsd --tracking", "leave out --tracking"),
        ("--hands 0", "--hands"),
        ("--hands 50 --out card.pdf", "end it with"),
    ],
)
def test_bad_input_gets_one_line(words, fix, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run(["strategy", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert fix in line


def test_a_mix_of_fallible_players_gets_a_nights_figures():
    result = casino.simulate(["basic", "human", "human:slip=0.2"], "casino", hands=2000, seed=1)
    mix = result.mix("basic=20%,human=50%,human:slip=0.2=30%")
    edges = [result[name].house_edge.value for name in result]
    assert min(edges) < mix.house_edge.value < max(edges)
    assert mix.to_dict()["risk"].keys() == result["human"].to_dict()["risk"].keys()
