"""Take samples of the study's proof again, and compare each with its published row.

python reports/replay.py 17 [18 ...] [--prize]
"""

import argparse
import sys
from pathlib import Path

from generator import sample_rows
from generator.plan import PRIZE, PROOF
from generator.tally_files import TallyFile

from casino.simulation.fair_sample import sample

HERE = Path(__file__).resolve().parent


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=int, nargs="+", metavar="N", help="a row of the CSV file")
    parser.add_argument("--prize", action="store_true", help="of the run with $500 for a clear")
    args = parser.parse_args(words)
    run = TallyFile(HERE, PRIZE if args.prize else PROOF).load()
    if not (run and run.fair and run.bounds and run.fair.rows):
        parser.error("that run has no rows; make it with study.py")
    rows, differing = run.fair.rows, 0
    if wrong := [number for number in args.samples if not 1 <= number <= len(rows)]:
        parser.error(f"there is no sample {wrong[0]}; give a number from 1 to {len(rows)}")
    for number in args.samples:
        kept, worlds = rows[number - 1], run.fair.worlds
        (again,) = sample(
            run.rules, run.paytable, kept.deal, worlds, run.bounds.settings, None
        ).rows
        figures = sample_rows.figures(number, again, run.fair)
        print(", ".join(f"{name} {value}" for name, value in figures.items()))
        print("as published" if again == kept else "NOT as published")
        differing += again != kept
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main())
