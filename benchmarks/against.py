"""Warm commands, here and at an earlier commit, in turns. Above 1 means slower now.

python -m benchmarks.against 752e5b3
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.checkouts import ROOT, check_out

GREEDY = "simulate --policy greedy --seed 1 --jobs 1 --hands"
LINES = ("--help", "simulate --policy greedy --hands 1000", f"{GREEDY} 3000000", "solve --deal 7")
ROUNDS = 15


def timed(checkout: Path, line: str, ledger: Path) -> float:
    """`python -m` takes the package from the folder that it is run in."""
    env = os.environ | {"CASINO_LEDGER": str(ledger)}
    command, began = [sys.executable, "-m", "casino", *line.split()], time.perf_counter()
    subprocess.run(command, cwd=checkout, env=env, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    with tempfile.TemporaryDirectory() as folder:
        earlier = check_out(parser.parse_args().commit, Path(folder, "earlier"))
        ledgers = {earlier: Path(folder, "then.sqlite"), ROOT: Path(folder, "now.sqlite")}
        print(f"{'casino':62} then s   now s   ratio")
        for line in LINES:
            turns = [
                [timed(checkout, line, ledger) for checkout, ledger in ledgers.items()]
                for _ in range(1 + ROUNDS)
            ][1:]  # the first turn compiles
            then, now = (median(times) for times in zip(*turns, strict=True))
            print(f"{line:62} {then:6.2f} {now:7.2f} {median(b / a for a, b in turns):7.2f}")


if __name__ == "__main__":
    main()
