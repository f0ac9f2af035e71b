"""The bytes that a ledger keeps of a run of `greedy` and `random` on `bsd`, as its hands grow."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import casino

COLUMNS = ("tally.histogram", "joint.counts", "tally.outcomes", "joint.outcomes")


def stored(hands):
    with TemporaryDirectory() as folder:
        ledger = Path(folder, "ledger.sqlite")
        terms = {"paytable": "bsd", "hands": hands, "seed": 1, "jobs": 1, "ledger": ledger}
        casino.simulate(["greedy", "random"], "bsd", **terms)
        with closing(sqlite3.connect(ledger)) as database:
            queries = (f"SELECT sum(length({c})) FROM {c.partition('.')[0]}" for c in COLUMNS)
            return [database.execute(query).fetchone()[0] for query in queries]


def main():
    print("| hands | cards | pairs of cards | outcomes | gaps | in all |")
    for hands in (10_000, 100_000, 1_000_000, 3_000_000):
        sizes = stored(hands)
        print(f"| {hands:,} |", *(f"{size:,} |" for size in (*sizes, sum(sizes))), flush=True)


if __name__ == "__main__":
    main()
