"""Train the evaluator's weights through the stages that they have not had yet.

python -m training [FAMILY ...] [--out FOLDER] [--jobs N]

With an empty folder it starts from nothing, and ends with the files that the package ships.
"""

import argparse
import time
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from casino.game.deal_numbers import first_deal
from casino.strategy.evaluator.families import FAMILIES
from casino.strategy.evaluator.network import FOLDER, read_weights, samples_in, write_weights
from training.self_play import Trainer, mean_cards
from training.train_loop import train_stage
from training.training_mix import MIXES

#: They show how the fit is going and have no effect on it.
_VALIDATION_DEALS = range(first_deal(7), first_deal(7) + 100_000)


def _progress(trainer: Trainer, family: str) -> str:
    table = trainer.games["face_down"][0]
    cards = mean_cards(trainer, table, _VALIDATION_DEALS.start, len(_VALIDATION_DEALS))
    return f"{cards:.3f} cards on {next(iter(MIXES[family].shares))}"


def train(folder: Path, family: str) -> None:
    """Run the stages that a family's file lacks, and write it after each."""
    path = folder / f"{family}.npz"
    for end in MIXES[family].stages:
        start, done = (read_weights(path), samples_in(path)) if path.exists() else (None, 0)
        if done < end:
            began = time.process_time()
            trainer = train_stage(family, start, done, end)
            write_weights(path, trainer.weights, end)
            spent = f"{end:,} samples, {time.process_time() - began:.0f} s more"
            print(f"{family}: {spent}, {_progress(trainer, family)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help=f"of {', '.join(FAMILIES)}; by default, all")
    parser.add_argument("--out", type=Path, default=FOLDER)
    parser.add_argument("--jobs", type=int, help="the families at a time; by default, one a core")
    args = parser.parse_args()
    if unknown := set(args.families) - set(FAMILIES):
        parser.error(f"there is no family {min(unknown)}; choose from {', '.join(FAMILIES)}")
    with Pool(args.jobs) as pool:
        pool.map(partial(train, args.out), dict.fromkeys(args.families or FAMILIES), chunksize=1)


if __name__ == "__main__":
    main()
