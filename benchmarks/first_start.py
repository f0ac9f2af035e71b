"""From an empty cache to a first hint or table, here and at an earlier commit, in turns.

    python -m benchmarks.first_start 752e5b3

Each command runs on a terminal of its own, and `hint` is typed at once, so the player takes no time
to look at the deal. Below 1 means sooner now. Needs POSIX.
"""

import argparse
import os
import pty
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.checkouts import ROOT, check_out

ANY_HINT, BEST_HINT = r"Hint: |Quick hint", r"Hint: "
#: Each command, what is typed, and what is waited for. An earlier release needs no search for its
#: first hint on `canfield`, which is to look through the stock.
STARTS = {
    "play --plain --deal 7 --rules casino": (
        "hint\nhint\n",
        {"first hint": ANY_HINT, "the coach's own hint": BEST_HINT},
    ),
    "play --plain --deal 7": ("hint\n", {"first hint": ANY_HINT}),
    "simulate": ("", {"first table": r"greedy .*\$"}),
}


def seconds_until(checkout: Path, line: str, typed: str, patterns: list[str]) -> list[float]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        env = os.environ | {"CASINO_LEDGER": f"{folder}/ledger", "CASINO_CACHE": f"{folder}/cache"}
        env |= {"PYTHONPATH": str(checkout), "NO_COLOR": "1"}
        ours, theirs = pty.openpty()
        command, began = [sys.executable, "-P", "-m", "casino", *line.split()], time.perf_counter()
        process = subprocess.Popen(command, env=env, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        os.write(ours, typed.encode())
        shown, times = "", []
        for pattern in patterns:
            while not re.search(pattern, shown):
                shown += os.read(ours, 1 << 16).decode(errors="replace")
            times.append(time.perf_counter() - began)
        process.kill()
        process.wait()
        os.close(ours)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        earlier = check_out(args.commit, Path(folder, "earlier"))
        print(f"{'casino':62} then s   now s   ratio")
        for line, (typed, awaited) in STARTS.items():
            turns = [
                [seconds_until(at, line, typed, list(awaited.values())) for at in (earlier, ROOT)]
                for _ in range(args.turns)
            ]
            for index, what in enumerate(awaited):
                pairs = [(then[index], now[index]) for then, now in turns]
                then, now = (median(times) for times in zip(*pairs, strict=True))
                ratio = median(b / a for a, b in pairs)
                print(f"{f'{line}: {what}':62} {then:6.1f} {now:7.1f} {ratio:7.2f}", flush=True)


if __name__ == "__main__":
    main()
