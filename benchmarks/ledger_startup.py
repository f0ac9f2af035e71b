"""How much slower `balance` and `play` start with 100,000 hands on the books than with none.

    python -m benchmarks.ledger_startup [--hands N] [--repeats N] [--audit]

The target is 2x at most. All the hands are one player's, which is the worst case.
"""

import argparse
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from casino import Hand, Paytable, Rules
from casino.ledger import open_ledger
from casino.ledger.audit import audit
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand

PLAYED = 50
TARGET = 2
COMMANDS = {"balance": ["ledger", "balance"], "play": ["play", "--plain", "--player", "ada"]}


def fill(path: Path, hands: int) -> None:
    """Play a few hands with greedy, and enter them again and again, with every trigger in force."""
    greedy = load_policy("greedy")
    with open_ledger(path, write=True) as ledger:
        ledger.accounts.deposit("ada", 1_000_000_000_00)
        for deal in range(min(hands, PLAYED)):
            record = ledger.hands.start("ada", Rules(), Paytable(), deal)
            moves = play_hand(greedy, Hand(Rules(), deal), f"deal {deal}")
            ledger.hands.settle(ledger.hands.save(record, moves))
    with closing(sqlite3.connect(path)) as file, file:
        played = file.execute("SELECT * FROM hand").fetchall()
        for number in range(PLAYED, hands):
            copy_hand(file, played[number % PLAYED])


def copy_hand(file: sqlite3.Connection, row: tuple) -> None:
    original, created, *_ = row
    hand = file.execute(f"INSERT INTO hand VALUES (NULL{', ?' * len(row[1:])})", row[1:]).lastrowid
    for kind in ("stake", "payout"):
        entry = file.execute("INSERT INTO entry VALUES (NULL, ?, ?, ?, 0)", (created, kind, hand))
        file.execute(
            """INSERT INTO posting SELECT NULL, ?, account_id, cents, cents + (
                   SELECT balance_cents FROM posting AS last
                   WHERE last.account_id = posting.account_id ORDER BY id DESC LIMIT 1)
               FROM posting JOIN entry ON entry.id = entry_id WHERE hand_id = ? AND kind = ?""",
            (entry.lastrowid, original, kind),
        )


def start_up(command: list[str], path: Path) -> tuple[float, float]:
    """The wall and CPU seconds of one command. `play` stakes a new hand, shows it and quits."""

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = clocks()
    line = [sys.executable, "-m", "casino", *command, "--ledger", str(path)]
    subprocess.run(line, input=b"quit\n", stdout=subprocess.DEVNULL, check=True)
    after = clocks()
    with open_ledger(path, write=True) as ledger:
        if record := ledger.hands.current("ada"):
            ledger.hands.settle(record)
    return after[0] - before[0], after[1] - before[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--audit", action="store_true", help="also time an audit of the hands")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        empty, full = Path(folder, "empty.sqlite"), Path(folder, "full.sqlite")
        fill(empty, 0)
        fill(full, args.hands)
        print(f"{args.hands:,} hands take {full.stat().st_size / 1e6:.0f} MB")
        ratios = []
        for name, command in COMMANDS.items():
            start_up(command, empty)  # compiles, and warms the caches
            timings = [[start_up(command, p) for p in (empty, full)] for _ in range(args.repeats)]
            for clock, label in enumerate(("wall", "CPU")):
                none, many = (median(timing[side][clock] for timing in timings) for side in (0, 1))
                ratios.append(many / none)
                print(f"{name:8}{label:5}{none:.2f} s with none, {many:.2f} s: {many / none:.2f}x")
        if args.audit:
            with open_ledger(full) as ledger:
                began = time.process_time()
                faults = audit(ledger).faults
            print(f"audit: {len(faults)} faults in {time.process_time() - began:.0f} s of CPU")
    if max(ratios) > TARGET:
        raise SystemExit(f"over the target of {TARGET}x")


if __name__ == "__main__":
    main()
