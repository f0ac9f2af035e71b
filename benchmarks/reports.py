"""Slow reports, here and at an earlier commit, in turns. Above 1 means faster now.

python -m benchmarks.reports 752e5b3 [--case NAME] [--rounds N]

The earlier commit records the runs, and both report on that one ledger.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.checkouts import ROOT, check_out

#: A rules file for each game of a sweep, since the earlier commit may have no `--sweep`.
GAMES = {
    f"{draw}-{passes}-{build}.toml": f'draw = {draw}\npasses = {passes}\nbuild = "{build}"\n'
    for draw, passes, build in product((1, 2, 3), (1, 2, 3), ("alternate", "suit", "any"))
}
#: By name: the command that records the runs, and the one that is timed.
CASES = {
    "page": (
        "simulate --hands 20000 --seed 1 " + " ".join(f"--rules {name}" for name in GAMES),
        f"report {' '.join(str(n + 1) for n in range(len(GAMES)))} --out page.html",
    ),
    "risk": ("simulate --seed 1", "report --hands 10000 --clear-pays 1000"),
}


def timed(checkout: Path, line: str, folder: Path) -> tuple[float, float]:
    """The seconds on the clock, and those of the CPU, which other work disturbs less."""
    env = os.environ | {"PYTHONPATH": str(checkout), "CASINO_LEDGER": str(folder / "runs.sqlite")}
    command = [sys.executable, "-m", "casino", *line.split()]
    clock, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
    return time.perf_counter() - clock, sum(os.times()[2:4]) - cpu


def measure(case: str, earlier: Path, folder: Path, rounds: int) -> None:
    record, report = CASES[case]
    folder.mkdir()
    for name, text in GAMES.items():
        (folder / name).write_text(text, encoding="utf-8")
    timed(earlier, record, folder)
    turns = [[timed(each, report, folder) for each in (earlier, ROOT)] for _ in range(rounds)]
    for index, kind in enumerate(("clock", "CPU")):
        pairs = [(then[index], now[index]) for then, now in turns]
        then, now = map(median, zip(*pairs, strict=True))
        print(f"{case:8} {kind:6} {then:6.2f} {now:7.2f} {median(a / b for a, b in pairs):7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--case", choices=CASES, action="append")
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        earlier = check_out(asked.commit, Path(folder, "earlier"))
        print("case     time   then s   now s   ratio")
        for case in asked.case or CASES:
            measure(case, earlier, Path(folder, case), asked.rounds)


if __name__ == "__main__":
    main()
