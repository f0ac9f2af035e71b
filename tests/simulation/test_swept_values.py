"""The paired differences between the values of a swept parameter."""

import sqlite3
import zlib
from base64 import b64encode
from contextlib import closing
from dataclasses import replace

import pytest

import casino as library
from casino.stats.analysis import analyse
from casino.stats.runs import Sweep

SWEEP = ("--policy", "greedy", "--policy", "waste-first", "--sweep", "lead=1,3,5")
DEALS = ("--hands", 3000, "--seed", 1)


def test_they_are_those_of_one_run_of_all_the_values(casino):
    swept = casino("simulate", *SWEEP, *DEALS, "--json").json["comparisons"]
    assert casino("report", "--format", "json", "--out", "-").json["comparisons"] == swept
    values = [word for lead in (5, 3, 1) for word in ("--policy", f"waste-first:lead={lead}")]
    together = casino("simulate", *values, *DEALS, "--json").json["comparisons"]
    assert swept == [{"rules_name": "canfield"} | pair for pair in together[:2]]
    assert "waste-first on canfield made the most with lead=5" in casino("report", "1-3").out
    assert casino("ledger", "audit").status == 0


def test_sweeps_of_other_seeds_add_their_pairs_and_a_repeated_one_does_not(casino):
    for seed, leads in ((1, "1,5"), (2, "5,1"), (1, "1,5")):
        words = ("--sweep", f"lead={leads}", "--hands", 200, "--seed", seed)
        casino("simulate", "--policy", "waste-first", *words)
    (first,), (second,), (both,) = (
        library.Books().result(runs).comparisons for runs in ("1-2", "3-4", "1-6")
    )
    assert (both.paired_hands, both.won) == (400, first.won + second.won)


def test_only_the_first_deals_are_kept(monkeypatch):
    def compared(hands):
        return library.simulate("waste-first", sweep="lead=1,5", hands=hands, seed=1).comparisons[0]

    short = compared(700)
    monkeypatch.setattr(Sweep, "deals_kept", 700)
    long = compared(2000)
    assert (long.paired_hands, long.won, long.lost) == (700, short.won, short.lost)


def test_a_sweep_to_a_precision_gets_intervals_that_hold_wherever_it_stops():
    results = library.simulate("waste-first", sweep="lead=1,5", precision=5, seed=1)
    (watched,) = results.comparisons
    hands = min(result.hands for result in results)
    (fixed,) = library.simulate("waste-first", sweep="lead=1,5", hands=hands, seed=1).comparisons
    assert (watched.paired_hands, watched.won) == (hands, fixed.won)
    assert watched.ev_difference.width > 1.3 * fixed.ev_difference.width


def test_runs_that_kept_no_deals_are_not_paired_and_say_so(casino, recorded):
    casino("simulate", *SWEEP, *DEALS)
    games = [analyse([replace(run, sweep=replace(run.sweep, cards={}))]) for run in recorded()]
    old, new = type(library.Books().result())(games), library.Books().result()
    assert {(pair.evidence, pair.paired_hands) for pair in old.comparisons} == {("unpaired", 0)}
    assert old.comparisons[0].ev_difference.width > 1.5 * new.comparisons[0].ev_difference.width
    assert [str(each.report()).count("kept no deals") for each in (old, new)] == [1, 0]


@pytest.mark.parametrize(
    ("cards", "said"),
    [
        (b"not zlib", "is damaged"),
        (zlib.compress(bytes([53])), "is damaged"),
        (zlib.compress(bytes([51] * 99)), "keeps deals that disagree"),
    ],
)
def test_the_audit_finds_damage_to_the_kept_deals(cards, said, casino, ledger_path):
    casino("simulate", *SWEEP, "--hands", 100)
    with closing(sqlite3.connect(ledger_path)) as database, database:
        edit = "UPDATE run SET sweep = json_set(sweep, '$.cards.1', ?) WHERE id = 1"
        database.execute(edit, [b64encode(cards).decode()])
    status, out, _ = casino("ledger", "audit")
    assert status
    assert said in " ".join(out.split())
