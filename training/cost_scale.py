"""Fit the factor that shrinks the cost of a move, so that a weak player's errors add up.

python -m training.cost_scale [GAME] [--hands N] [--keep FILE]

On average, the errors in `greedy`'s hands must come to its gap to `expert`, which the study gives.
"""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import casino
from benchmarks.checkpoints import Figures, run_checkpointed
from benchmarks.coach_accuracy import played_by, result
from casino import Hand, Rules
from casino.coach.calibration import COST_SCALES, read_cost_scales
from casino.coach.review import find_errors
from casino.game.deal_numbers import first_deal
from casino.inputs.rules import as_rules
from casino.strategy.evaluator.families import FAMILIES
from casino.strategy.plan_selection import classify_position

_SEED = 9
_GREEDY_HANDS = 1_000_000


def costs(rules: Rules, scale: float, deal: int) -> Figures:
    """What `greedy` makes of a deal, and its errors unshrunk: those that shrink, and the rest."""
    hand = played_by("greedy", rules, deal)
    errors = list(find_errors(Hand(rules, deal), hand.moves, (), lambda done: None))
    return {
        "result": result(hand),
        "sampled": sum(error.cost.value for error in errors if not error.ends_hand) / scale,
        "exact": sum(error.cost.value for error in errors if error.ends_hand),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="canfield", help="a game of the study")
    parser.add_argument("--hands", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a file for the hands done so far")
    args = parser.parse_args()
    rules, scales = as_rules(args.game), read_cost_scales()
    family = FAMILIES[classify_position(np.array([Hand(rules, 0).table]))[1]]
    deals = range(first_deal(_SEED), first_deal(_SEED) + args.hands)
    with tempfile.TemporaryDirectory() as folder:
        work = partial(costs, rules, scales.get(family, 1.0))
        found = run_checkpointed(args.keep or Path(folder) / "hands", work, deals)
    greedy = casino.simulate("greedy", rules, hands=_GREEDY_HANDS, seed=_SEED)["greedy"].ev.value
    gap = casino.study(rules)["expert"].ev.value - greedy
    # Each mean is read off its regression on greedy's result, at that result's true mean.
    sampled, exact = (
        np.polyfit(found["result"] - greedy, found[part], 1)[1] for part in ("sampled", "exact")
    )
    scales[family] = round(min(1.0, float((gap - exact) / sampled)), 2)
    print(f"gap {gap:.2f}; errors {sampled:.2f} sampled and {exact:.2f} exact; {scales}")
    COST_SCALES.write_text(json.dumps(scales) + "\n", "utf-8")


if __name__ == "__main__":
    main()
