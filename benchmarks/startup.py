"""How long commands take to start, first with nothing compiled, and how soon Ctrl-C stops them.

python -m benchmarks.startup [--warm-only]
"""

import argparse
import compileall
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import casino

CASINO = (sys.executable, "-m", "casino")
STARTS = ("simulate --policy greedy --hands 1000", "simulate", "solve --deal 7")
ROUNDS = 3


def seconds(*command: str, cwd: Path | None = None, env: dict[str, str] | None = None) -> float:
    began = time.perf_counter()
    subprocess.run(command, cwd=cwd, env=env, check=True, capture_output=True)
    return time.perf_counter() - began


def best(*command: str) -> float:
    return min(seconds(*command) for _ in range(ROUNDS))


def stopping(line: str, after: float) -> float:
    """The seconds from Ctrl-C until the process has recorded its run, printed it and gone."""
    process = subprocess.Popen(
        [*CASINO, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    time.sleep(after)
    pressed = time.perf_counter()
    process.send_signal(signal.SIGINT)
    _, notes = process.communicate()
    if process.returncode != 130 or "--resume" not in notes:
        sys.exit(f"casino {line} left no partial run: {notes}")
    return time.perf_counter() - pressed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm-only", action="store_true", help="use the cache that is there")
    warm_only = parser.parse_args().warm_only
    compileall.compile_dir(Path(casino.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CASINO_LEDGER"] = str(Path(folder, "ledger.sqlite"))
        imports = best(sys.executable, "-c", "import numba, scipy.special, sqlmodel, typer")
        print(f"Importing the libraries alone takes {imports:.2f} s")
        print(f"casino --help takes {best(*CASINO, '--help'):.2f} s")
        print(f"{'casino':40} first s  later s  later / imports")
        caches = {}
        for index, line in enumerate(STARTS):
            if not warm_only:
                os.environ["CASINO_CACHE"] = caches[line] = str(Path(folder, f"cache{index}"))
            first, later = seconds(*CASINO, *line.split()), best(*CASINO, *line.split())
            print(f"{line:40} {first:7.1f} {later:8.2f} {later / imports:16.1f}")
        for line in STARTS[1:]:
            if not warm_only:
                os.environ["CASINO_CACHE"] = caches[line]
            endless = f"{line.split()[0]} --hands 1e9 --seed 1"
            print(f"Ctrl-C stops {endless} in {stopping(endless, 6 * imports):.2f} s")


if __name__ == "__main__":
    main()
