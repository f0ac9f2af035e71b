"""A few rounds of benchmarks/ledger_stress.py, which fails on any fault or lost change."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from casino import CasinoError, Paytable, Rules
from casino.ledger.audit import audit

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the players are forked")


def stress(*args):
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.ledger_stress", *map(str, args)],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@needs_fork
def test_eight_processes_on_a_ledger_that_does_not_exist_yet(tmp_path):
    counts = stress("crowd", tmp_path, "--count", 25)
    assert counts["withdrawals"] == 100  # of the 200 that were tried, the $1,000 covers these
    assert counts["settled"] > 0 and counts["instalments"] > 0


@needs_fork
def test_killed_at_random_moments(tmp_path):
    assert stress("kills", tmp_path, "--count", 6)["acknowledged"] > 0


@needs_fork
def test_a_file_that_cannot_grow(tmp_path):
    counts = stress("full-disk", tmp_path, "--limit", 900_000)
    assert "free some space" in counts["message"] and counts["redeals"] > 0


def test_a_full_database_takes_no_stake_without_a_hand(ledger):
    ledger.accounts.join("Ada")
    with ledger.database.reading() as session:
        session.connection().exec_driver_sql("PRAGMA max_page_count = 1")  # no more than it has
    paid = 0
    with pytest.raises(CasinoError, match="is full"):
        for deal in range(100):
            record = ledger.hands.start("Ada", Rules(), Paytable(price_cents=1), deal)
            paid -= 1
            paid += ledger.hands.settle(record).payout_cents
    assert ledger.accounts.player("Ada").balance_cents == 1000_00 + paid
    assert audit(ledger).faults == ()


def test_a_full_database_takes_no_fee_without_its_move(ledger):
    record = ledger.hands.start("Ada", Rules(reserve=45), Paytable(redeal_fee_cents=1), 7)
    with ledger.database.reading() as session:
        session.connection().exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(CasinoError, match="is full"):
        for kept in range(0, 1000, 2):
            record = ledger.hands.save(record, ["d", "d"], kept)
    assert ledger.hands.current("Ada") == record and record.redeals > 0
    assert ledger.accounts.player("Ada").balance_cents == 950_00 - record.redeals
    assert audit(ledger).faults == ()
