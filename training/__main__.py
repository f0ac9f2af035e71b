"""Fit the evaluator's weights again, and write them where the package reads them.

python -m training [FAMILY ...] [--share 0.1] [--out FOLDER]
"""

import argparse
import time
from pathlib import Path

from casino.game.deal_numbers import first_deal
from casino.strategy.evaluator.families import FAMILIES
from casino.strategy.evaluator.network import FOLDER, write_weights
from training.self_play import Trainer, mean_cards
from training.train_loop import ROUND, fit
from training.training_mix import MIXES

#: They show how the fit is going and have no effect on it.
_VALIDATION_DEALS = range(first_deal(7), first_deal(7) + 20_000)
_REPORTS = 5


def _progress(trainer: Trainer, family: str) -> str:
    table = trainer.games["face_down"][0]
    cards = mean_cards(trainer, table, _VALIDATION_DEALS.start, len(_VALIDATION_DEALS))
    return f"{cards:.3f} cards on {next(iter(MIXES[family].shares))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help=f"of {', '.join(FAMILIES)}; by default, all")
    parser.add_argument("--share", type=float, default=1, help="of the samples, for a quick try")
    parser.add_argument("--out", type=Path, default=FOLDER)
    args = parser.parse_args()
    if unknown := set(args.families) - set(FAMILIES):
        parser.error(f"there is no family {min(unknown)}; choose from {', '.join(FAMILIES)}")
    args.out.mkdir(parents=True, exist_ok=True)
    for family in args.families or FAMILIES:
        rounds = max(1, round(args.share * MIXES[family].samples / ROUND))
        began = time.process_time()
        for done, trainer in enumerate(fit(family, rounds), 1):
            if done * _REPORTS // rounds > (done - 1) * _REPORTS // rounds:
                spent = f"{done * ROUND:,} samples, {time.process_time() - began:.0f} s"
                print(f"{family}: {spent}, {_progress(trainer, family)}", flush=True)
        write_weights(args.out / f"{family}.npz", trainer.weights)


if __name__ == "__main__":
    main()
