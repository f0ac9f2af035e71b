"""How well `expert` plays, and at what cost. `advantages` has the method.

python -m benchmarks.expert_strength [GAME ...] [--effort 1] [--hands N] [--keep FOLDER]

With `--keep`, a run that is stopped goes on where it left off.
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import sem, t

from benchmarks.advantages import Playouts
from benchmarks.c_baseline import Baseline
from benchmarks.checkpoints import Figures, run_checkpointed
from benchmarks.counter_strength import SEED, shown
from casino import Hand, Rules
from casino.game.deal_numbers import first_deal
from casino.inputs.rules import as_rules
from casino.policy.loading import Policy, load_policy
from casino.policy.runner import play_hand
from casino.stats.intervals import Estimate, Floats

HANDS = {
    "casino": 20_000,
    "klondike-1911": 10_000,
    "klondike": 10_000,
    "canfield": 5000,
    "klondike draw=3 passes=unlimited": 4000,
}
#: `expert` plays the first deals of a batch, and the rest are played out. The means of batches are
#: near enough to normal for Student's interval.
_PLAYED, _BATCH = 100, 30_000


def batch(rules: Rules, policy: Policy, baseline: Baseline, first: int) -> Figures:
    """Play a batch of deals, and return the mean of each figure."""
    playouts, hands = Playouts(rules), [Hand(rules, first + n) for n in range(_PLAYED)]
    began = time.process_time()
    moves = [list(play_hand(policy, hand)) for hand in hands]
    cost = (time.process_time() - began) / _PLAYED / baseline.seconds_a_hand()
    lead = np.mean([playouts.advantage(first + n, each) for n, each in enumerate(moves)], axis=0)
    cards, clears = playouts.mean(range(first + _PLAYED, first + _BATCH)) + lead
    plain = float(np.mean([hand.cards_home for hand in hands]))
    return {"cards": cards, "clears": clears, "plain": plain, "cost": cost}


def interval(means: Floats) -> Estimate:
    return Estimate(means.mean(), *t.interval(0.95, len(means) - 1, means.mean(), sem(means)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=HANDS)
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--hands", type=int)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--keep", type=Path, help="a folder for the hands played so far")
    args = parser.parse_args()
    policy, baseline = load_policy(f"expert:effort={args.effort}"), Baseline()
    print("| Game | Hands | Cards | Clears | Plain mean | Cost |")
    with tempfile.TemporaryDirectory() as folder:
        keep, first = args.keep or Path(folder), first_deal(args.seed)
        keep.mkdir(parents=True, exist_ok=True)
        for game in args.games:
            batches = max((args.hands or HANDS.get(game, 2000)) // _PLAYED, 2)
            deals = range(first, first + batches * _BATCH, _BATCH)
            path = keep / f"{game} {args.effort:g} {args.seed} {policy.source_hash[:8]}"
            found = run_checkpointed(path, partial(batch, as_rules(game), policy, baseline), deals)
            forms = {"cards": ".3f", "clears": ".2%", "plain": ".2f"}
            cells = " | ".join(shown(interval(found[name]), form) for name, form in forms.items())
            hands, cost = batches * _PLAYED, found["cost"].mean()
            print(f"| `{game}` | {hands:,} | {cells} | {cost:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
