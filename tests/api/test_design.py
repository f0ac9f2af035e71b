"""`casino design`. In most tests `counter` stands in for `expert`, so that samples are large."""

import json
import math
import re
import shlex
from pathlib import Path

import pytest

import casino
from casino.api import design_runs
from casino.cli.app import run
from casino.simulation.run import Simulation

SHAPE = "tiers={1=6, 10=2}; clear_pays=250"
DESIGN = ["design", "--rules", "casino", "--target-edge", "3%"]


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def quick(monkeypatch, tmp_path):
    monkeypatch.setattr(design_runs, "TALLIES", tmp_path)
    monkeypatch.setattr(design_runs, "STRONG", "counter")
    monkeypatch.setattr(design_runs, "FAST", ("greedy",))
    monkeypatch.setattr(design_runs, "_TRIAL_SECONDS", 0.01)


def stored_runs():
    return [(row["run"], row["hands"]) for row in casino.Books().runs().to_records()]


def test_expert_confirms_the_pays_that_are_written(capsys):
    options = ["--paytable", SHAPE, "--hands", "10", "--out", "new/table.toml", "--json"]
    assert run([*DESIGN, *options]) == 0
    found = json.loads(capsys.readouterr().out)
    assert casino.load_paytable("new/table.toml").in_dollars() == found["paytable"]
    confirmed = casino.Books().result(*found["runs"])
    assert confirmed["expert"].hands == 10
    assert confirmed["expert"].played_for is None
    assert confirmed.seed != casino.Books().result(2).seed
    assert confirmed[found["policy"]].house_edge.value == found["house_edge"]["value"]
    assert "PAR sheet" in Path("new/table-par.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("rules", "brief"),
    [
        ("casino", {"paytable": SHAPE}),
        ("casino", {"price": 20, "clear_pays": 100}),
        ("casino", {"paytable": "pays={5=80, 6=10}"}),
        ("klondike", {"paytable": "pays={6=30, 10=60, 20=100}"}),
    ],
)
def test_the_edge_holds_on_other_deals(quick, rules, brief):
    found = casino.design(rules, target_edge="3%", hands=4000, **brief)
    assert found.house_edge.low <= 0.03 <= found.house_edge.high
    assert found.paytable.price_cents == 100 * brief.get("price", 50)
    if "clear_pays" in brief:
        assert found.paytable.clear_pays_cents == 100_00
    players = ["counter", "greedy"]
    other = casino.simulate(players, rules, paytable=found.paytable, hands=20_000, seed=3)
    edge = min((policy.house_edge for policy in other.policies), key=lambda edge: edge.value)
    assert edge.value == pytest.approx(0.03, abs=math.hypot(edge.margin, found.house_edge.margin))


#: Buys the stock only after a good start, and more of the deals and passes at a better pay.
#: When `blind` it buys every deal and no pass, and so misleads the first guess.
THRIFTY = """
from casino.policy.compiled import *

@compiled(blind=0)
def choose(view, mind):
    card = 800 if mind.params[0] else mind.pays[2] - mind.pays[1]
    if found := home_move(view, view.wanted_home) or whole_pile_move(view):
        return found
    for source in (RESERVE, WASTE):
        for pile in range(view.piles):
            if is_legal(view, move(source, pile)):
                return move(source, pile)
    if instalments_due(view) < 3 and view.waste_size and card * (view.cards_home + 4) < 3000:
        return STOP
    is_dear = not stock_size(view) and view.pass_number * mind.redeal_fee > 4 * card
    is_dear |= not stock_size(view) and mind.params[0] > 0
    return DRAW if can_draw(view) and not is_dear else STOP
"""


def test_the_edge_holds_against_a_player_who_reacts_to_the_pays(quick, monkeypatch):
    Path("thrifty.py").write_text(THRIFTY, encoding="utf-8")
    monkeypatch.setattr(design_runs, "STRONG", "thrifty.py")
    monkeypatch.setattr(design_runs, "FAST", ("thrifty.py:blind=1",))
    monkeypatch.setattr(design_runs, "_LONGER", 2)
    shape = "instalments=[13, 13, 26]; redeal_fee=5; per_card=0.5; suit_bonus=2"  # none is bought
    found = casino.design("bsd", shape, target_edge="10%", hands=8000, ledger=True)
    pays = found.paytable
    assert (pays.instalments_cents, pays.redeal_fee_cents) == ((13_00, 13_00, 26_00), 5_00)
    assert 2.5 < pays.suit_bonus_cents / pays.per_card_cents < 6
    assert casino.Books().result(found.to_dict()["runs"][-1]).paytable == pays
    other = casino.simulate("thrifty.py", "bsd", paytable=pays, hands=40_000, seed=3)
    edge = other.policies[0].house_edge
    assert edge.value == pytest.approx(0.1, abs=math.hypot(edge.margin, found.house_edge.margin))
    assert casino.load_paytable(found.write("table.toml")[0]) == pays


def test_the_command_in_the_file_makes_it_again(quick, capsys, ledger_path):
    options = ["--set", "draw=2", "--paytable", SHAPE, "--clear-pays", "99.5", "--price", "20"]
    assert run([*DESIGN, *options, "--hands", "300", "--seed", "4"]) == 0
    assert re.search(r"This will take about \d+ minute", capsys.readouterr().err)
    (table,) = Path("reports").glob("*.toml")
    text = table.read_text(encoding="utf-8")
    again = shlex.split(re.search("Made by: casino (.*)", text)[1])
    assert run([*again, "--out", "again.toml", "--ledger", "other.sqlite"]) == 0
    assert Path("again.toml").read_text(encoding="utf-8") == text


def test_the_same_command_goes_on_after_ctrl_c(quick, capsys, monkeypatch):
    command = [*DESIGN, "--paytable", SHAPE, "--hands", "1000", "--json"]
    assert run([*command, "--ledger", "whole.sqlite"]) == 0
    whole, count = capsys.readouterr().out, Simulation.count

    def interrupted(simulation, batch):
        if simulation.run.deals.count == 1000 and simulation.hands:
            raise KeyboardInterrupt
        count(simulation, batch)

    with monkeypatch.context() as patch:
        patch.setattr(Simulation, "count", interrupted)
        assert run(command) == 130
    assert "the same command goes on." in capsys.readouterr().err.splitlines()[-1]
    *done, (_, so_far) = sorted(stored_runs())
    assert 0 < so_far < 1000
    assert run(command) == 0
    printed = capsys.readouterr()
    assert f"going on from hand {so_far}" in printed.err
    assert "Fitting" not in printed.err
    assert printed.out == whole
    assert sorted(stored_runs())[:4] == [*done, (4, 1000)]


def test_another_target_needs_no_new_fit(quick):
    for edge in ("3%", "8%"):
        casino.design("casino", SHAPE, target_edge=edge, hands=500, ledger=True)
    assert [hands for _, hands in stored_runs()].count(900) == 1


def test_the_study_serves_at_a_flat_wager():
    runs = design_runs.DesignRuns(casino.study("casino").rules, 0.95, None)
    assert runs.from_study(casino.Paytable(per_card_cents=1)).named("expert").hands > 10_000
    assert runs.from_study(casino.load_paytable(SHAPE)).named("expert").played_for
    assert runs.from_study(casino.load_paytable("redeal_fee=5")) is None


def test_only_todays_expert_at_the_same_pays_replaces_a_fit(monkeypatch):
    game = casino.simulate("expert", "casino", hands=3, seed=1)
    assert design_runs.can_replace_a_fit(game._game)
    assert not design_runs.can_replace_a_fit(game.reprice(SHAPE)._game)
    monkeypatch.setattr(design_runs, "STRONG", "expert:effort=2")
    assert not design_runs.can_replace_a_fit(game._game)


def fit_on(monkeypatch, game):
    """Give the fit another game's hands in place of its own."""
    measure = design_runs.DesignRuns.measure

    def misled(runs, *args, purpose, **more):
        return game if purpose == "Fitting" else measure(runs, *args, purpose=purpose, **more)

    monkeypatch.setattr(design_runs.DesignRuns, "measure", misled)


def test_the_study_guards_against_an_unlucky_fit(quick, monkeypatch):
    study = casino.study("casino").reprice(SHAPE)
    monkeypatch.setattr(design_runs.DesignRuns, "from_study", lambda *_: study._game)
    fit_on(monkeypatch, casino.simulate("random", "casino", hands=1000, seed=2)._game)
    found = casino.design("casino", SHAPE, target_edge="3%", hands=100)
    edge = study.reprice(found.paytable)["expert"].house_edge
    assert edge.value == pytest.approx(0.03, abs=0.005)


def test_a_missed_confirmation_is_fitted_again(quick, monkeypatch):
    fit_on(monkeypatch, casino.simulate("counter", "klondike-1911", hands=10, seed=2)._game)
    found = casino.design("casino", target_edge="3%", hands=3000, ledger=True).to_dict()
    assert found["seed"] > 9001
    assert found["house_edge"]["low"] <= 0.03 <= found["house_edge"]["high"]


def test_pays_that_are_never_confirmed_are_not_written(quick, monkeypatch, capsys):
    fit_on(monkeypatch, casino.study("canfield")._game)
    assert run([*DESIGN, "--hands", "100"]) == 1
    assert "missed its target on 3 sets" in capsys.readouterr().err
    assert not Path("reports").exists()


def test_it_warns_when_the_house_is_not_shown_ahead(quick):
    assert "too few" in repr(casino.design("casino", SHAPE, target_edge="1%", hands=50))
    assert "too few" not in repr(casino.design("casino", SHAPE, target_edge="20%", hands=500))


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("--target-edge 97%", "for a return of 97% give 3%"),
        ("--paytable per_card=0", "none won a pay"),
        ("--paytable pays={60=5}", "none won a pay"),
        ("--clear-pays 1000000", "by itself; lower --clear-pays"),
        ("--paytable per_card=5;clear_pays=1e6", "unsure by"),
        ("--price 0.25 --hands 500", "whole cents give"),
        ("--out table.csv", "end --out with .toml"),
        ("--paytable shape.toml --out shape.toml", "would overwrite it"),
        ("--ledger books.toml --out books.toml", "would overwrite it"),
        ("--out shape.toml/table.toml", "cannot write"),
    ],
)
def test_a_hopeless_brief_gets_one_line(quick, capsys, options, why):
    Path("shape.toml").write_text("per_card = 5\n", encoding="utf-8")
    assert run([*DESIGN, *options.split()]) == 2
    *before, line = capsys.readouterr().err.splitlines()
    assert why in line
    assert not before or "cents" in why
    assert [path.name for path in Path().glob("*.toml")] == ["shape.toml"]
