"""Runs under instalments, a redeal fee and a suit bonus: what they keep, and what that is worth."""

import csv
import signal
import sqlite3
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import casino as library
from casino import Hand, InputError, Paytable, Rules
from casino.api.run_context import RunContext
from casino.api.simulate import play_runs
from casino.api.study import read_run, run_as_json
from casino.game.outcome import Outcome
from casino.game.paytable import WAGERS
from casino.ledger import open_ledger
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.simulation import simulate
from casino.simulation.deal_sources import DealRange, numbered
from casino.simulation.job import Job
from casino.simulation.run import Simulation
from casino.stats import outcomes
from casino.stats.analysis import analyse
from casino.support.progress import reporting_progress
from tests.naive_model import NaiveGame
from tests.random_games import any_rules, some_pack, some_wager

BSD, RULES = WAGERS["bsd"], Rules.preset("bsd")
PAIR = ["greedy", "random"]
AT_BSD = ("--rules", "bsd", "--paytable", "bsd", "--seed", 1, "--jobs", 1)


class Picky:
    """Stops before its first move, before the stock or after a redeal, by the base's rank."""

    def __init__(self, patience=3):
        self.patience, self.moves = patience, 0

    def choose(self, view):
        self.moves += 1
        for move in view.legal_moves() if self.moves < 60 else ():
            after = view.after(move).outcome
            if after.instalments <= (view.base or 0) % self.patience + 1 and after.redeals < 2:
                return move
        return None


@pytest.fixture(autouse=True)
def on_threads(monkeypatch):
    """A process for each run of a Python policy would take most of the time."""
    monkeypatch.setattr(Job, "releases_gil", True)


def result_of(policies=PAIR, paytable=BSD, hands=300, **more):
    return library.simulate(policies, RULES, paytable=paytable, hands=hands, seed=1, jobs=1, **more)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(any_rules(), st.integers(0, 2**32))
def test_a_run_agrees_with_the_naive_model_at_any_wager(rules, seed):
    random = Random(seed)
    played_at, other = some_wager(random), some_wager(random)
    packs, policies = [some_pack(rules, random) for _ in range(3)], ["greedy", Picky]
    result = library.simulate(policies, rules, packs=packs, paytable=played_at, jobs=1)
    models = {name: [NaiveGame(rules, pack) for pack in packs] for name in result}
    for name, policy in zip(result, policies, strict=True):
        for model, pack in zip(models[name], packs, strict=True):
            for move in play_hand(load_policy(policy), Hand(rules, pack)):
                model.play(str(move))
    for wager in (played_at, other):
        for score in result.reprice(wager).policies:
            nets = [model.net(wager) for model in models[score.name]]
            assert score.ev.value == pytest.approx(np.mean(nets) / 100)
            due = np.mean([model.outlay(wager) for model in models[score.name]])
            assert score.outlay.value >= due / 100 - 1e-9
    gaps = [a.net(played_at) - b.net(played_at) for a, b in zip(*models.values(), strict=True)]
    pair = result.comparisons[0]
    assert pair.ev_difference.value == pytest.approx(np.mean(gaps) / 100)
    assert (pair.won, pair.drawn) == (sum(gap > 0 for gap in gaps), gaps.count(0))


@pytest.mark.parametrize("decks", [1, 2])
def test_many_outcomes_are_priced_as_the_paytable_prices_one(decks):
    codes, random = outcomes.extremes(decks, 130_000), Random(decks)
    for wager in [some_wager(random) for _ in range(8)]:
        for settle in (True, False):
            each = [outcomes.decode_outcome(code) for code in codes.tolist()]
            each = [wager.settled(one, decks) for one in each] if settle else each
            found = outcomes.price(codes, wager, decks, settle=settle)
            assert found.outlays.tolist() == [wager.outlay(one, decks) for one in each]
            assert found.payouts.tolist() == [wager.winnings(one, decks) for one in each]


def test_a_flat_run_repriced_is_a_run_at_the_wager_but_unpaired():
    repriced = result_of(["greedy", Picky], Paytable(), 60).reprice("bsd")
    direct = result_of(["greedy", Picky], BSD, 60)
    assert 0 < direct["Picky"].bought_rate.value < 1
    for name in direct:
        for figure in ("ev", "outlay", "house_edge", "bought_rate", "mean_redeals"):
            assert getattr(repriced[name], figure) == getattr(direct[name], figure)
    assert [each.comparisons[0].evidence for each in (repriced, direct)] == ["unpaired", "paired"]
    assert ["not paired" in " ".join(each.cautions) for each in (repriced, direct)] == [True, False]


def test_pairs_hold_at_another_price_and_at_any_flat_wager():
    result, flat = result_of(), result_of(paytable=Paytable())
    assert result.reprice("instalments=[1, 13, 26]").comparisons == result.comparisons
    assert result.reprice(Paytable()).to_dict() == flat.to_dict()
    assert result.reprice("redeal_fee=1").comparisons[0].evidence == "unpaired"


def test_runs_pool_their_outcomes_and_gaps_in_either_order_of_policies():
    def run(policies, first, hands):
        deals = DealRange(first, hands)
        simulation = Simulation.start(policies, RULES, deals, paytable=BSD)
        RunContext(jobs=1).play([simulation])
        return simulation.run

    pooled, whole = analyse([run(PAIR, 0, 100), run(PAIR[::-1], 100, 50)]), run(PAIR, 0, 150)
    assert [p.tally.outcomes for p in pooled.policies] == [t.outcomes for t in whole.tallies]
    assert pooled.comparisons[0].summary() == analyse([whole]).comparisons[0].summary()


def test_an_interrupted_run_is_stored_and_resumed_whole(tmp_path):
    simulation = Simulation.start(PAIR, RULES, numbered(1, 3000), paytable=BSD)

    def show(done, total):
        if done:
            signal.raise_signal(signal.SIGINT)

    with open_ledger(write=True) as ledger:
        with reporting_progress(lambda *_: nullcontext(show)), pytest.raises(KeyboardInterrupt):
            play_runs([simulation], RunContext(jobs=1, saver=ledger.runs), tmp_path / "resumed.csv")
        assert 0 < ledger.runs.load().hands < 3000
        library.resume(1, jobs=1, per_hand=tmp_path / "resumed.csv")
        resumed = ledger.runs.load()
    whole = simulate(PAIR, RULES, hands=3000, seed=1, paytable=BSD, jobs=1)
    assert (resumed.tallies, resumed.gaps) == (whole.tallies, whole.gaps)
    result_of(hands=3000, per_hand=tmp_path / "whole.csv")
    assert (tmp_path / "resumed.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    (path := tmp_path / "run.json").write_text(run_as_json(whole))
    assert (read_run(path).tallies, read_run(path).gaps) == (whole.tallies, whole.gaps)


def edit(ledger_path, statement, *values):
    with sqlite3.connect(ledger_path) as database:
        database.execute(statement, values)
    database.close()


def test_a_run_without_outcomes_reports_as_before_and_refuses_a_new_term(casino, ledger_path):
    casino("simulate", "--policy", "greedy", "--hands", 200, "--jobs", 1)
    before = casino("report", "--full").out
    edit(ledger_path, "UPDATE tally SET outcomes = NULL")
    assert casino("report", "--full").out == before
    refused = casino("report", "--paytable", "redeal_fee=2")
    assert refused.status == 2
    assert refused.err.count("\n") == 1
    assert "run 1 kept only the cards" in refused.err
    assert "redeal_fee; simulate again" in refused.err


@pytest.mark.parametrize(
    ("column", "value", "fault"),
    [
        ("tally", None, "damaged"),
        ("tally", "bm90IHpsaWI=", "damaged"),
        ("tally", outcomes.to_text({Outcome(53): 50}), "damaged"),
        ("tally", outcomes.to_text({Outcome(3, 2**20): 50}), "damaged"),
        ("tally", outcomes.to_text({}), "damaged"),
        ("tally", outcomes.to_text({Outcome(3): 50}), "outcomes that disagree"),
        ("joint", None, "damaged"),
        ("joint", "[3]", "damaged"),
        ("joint", "[[100,50]]", "gaps that disagree"),
    ],
)
def test_the_audit_finds_edited_outcomes(casino, ledger_path, column, value, fault):
    casino("simulate", "--policy", "greedy", "--policy", "random", "--hands", 50, *AT_BSD)
    assert casino("ledger", "audit").status == 0
    edit(ledger_path, f"UPDATE {column} SET outcomes = ?", value)
    assert fault in " ".join(casino("ledger", "audit").out.split())


def test_each_hand_is_listed_with_its_settled_outcome_and_money(tmp_path):
    result = result_of(["greedy", Picky], hands=60, per_hand=tmp_path / "hands.csv")
    rows = list(csv.DictReader((tmp_path / "hands.csv").read_text().splitlines()))
    assert Counter(row["instalments"] for row in rows).keys() == {"1", "2", "3"}
    for row in rows:
        outcome = Outcome(*(int(row[field]) for field in Outcome._fields))
        assert 100 * float(row["outlay"]) == BSD.outlay(outcome, 1)
    for score in result.policies:
        own = [(row["outlay"], row["payout"]) for row in rows if row["policy"] == score.name]
        outlay, payout = np.array(own, float).mean(axis=0)
        assert score.outlay.value == pytest.approx(outlay)
        assert score.house_edge.value == pytest.approx(1 - payout / outlay)


def test_swept_values_are_paired_at_any_wager_and_after_a_reload():
    swept = result_of(Picky, hands=40, sweep={"patience": [2, 3]}, ledger=True)
    for results in (swept, library.Books().result("1-2"), swept.reprice("redeal_fee=1")):
        (pair,), values = results.comparisons, [each.policies[0].ev.value for each in results]
        assert pair.paired_hands == 40
        assert pair.ev_difference.value == pytest.approx(max(values) - min(values))


def test_two_policies_differ_most_where_their_results_do():
    found = library.compare(*PAIR, RULES, paytable=BSD, hands=200, top=3, jobs=1)
    assert (found.a_ahead, found.b_ahead) == (found.comparisons[0].won, found.comparisons[0].lost)
    widest = found.to_records()[0]
    hand = library.watch("random", widest["deal"], rules=RULES, paytable=BSD)
    played = Hand(RULES, widest["deal"])
    for move in hand.moves:
        played.play(move)
    assert 100 * widest["b_net"] == BSD.net(played.outcome, 1)
    assert f"+${widest['a_net'] - widest['b_net']:.0f}" in str(found)


def test_a_run_to_a_precision_allows_for_its_fees():
    result = result_of("greedy", hands=None, precision=5)
    assert 3 < result["greedy"].ev.margin <= 5


def test_the_ceiling_is_the_best_net_result_and_only_at_its_own_wager():
    rules, wager = Rules.preset("demon-limited"), replace(BSD, suit_bonus_cents=20_00)
    terms = {"hands": 8, "seed": 1, "jobs": 1, "budget": 5000}
    result = library.simulate("greedy", rules, paytable=wager, ceiling=True, **terms)
    solved = library.solve(rules=rules, paytable=wager, **terms)
    best = np.mean([wager.net(deal.found, 1) for deal in solved.deals]) / 100
    assert solved.ceiling.ev.value == pytest.approx(best)
    assert result.ceiling.ev.value >= result["greedy"].ev.value
    dearer = result.reprice("instalments=[23, 13, 26]").ceiling
    assert dearer.ev.high == pytest.approx(result.ceiling.ev.high - 10)
    flat = library.simulate("greedy", rules, ceiling=True, **terms)
    for other in (result.reprice("redeal_fee=1"), result.reprice(Paytable()), flat.reprice(wager)):
        assert other.ceiling is None
        assert other.true_edge["low"] is None
        assert any("left out" in caution for caution in other.cautions)
    with pytest.raises(InputError, match="solve again"):
        solved.reprice("redeal_fee=1")
