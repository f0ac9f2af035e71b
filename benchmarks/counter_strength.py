"""How well `counter` plays, and at what cost.

python -m benchmarks.counter_strength [GAME ...] [--hands N] [--policy counter:positions=0]
"""

import argparse
import time

import numpy as np

from benchmarks.c_baseline import Baseline
from casino.game.deal_numbers import first_deal
from casino.inputs.rules import as_rules
from casino.policy.loading import load_policy
from casino.policy.runner import play_deals
from casino.stats.intervals import Confidence, Estimate

#: No policy was tuned on these deals, and no weight was fitted to them.
SEED = 1895
RULES_OF_THUMB = ("foundation-only", "greedy", "reserve-first", "waste-first")
HANDS = {
    "casino": 2_000_000,
    "klondike-1911": 1_000_000,
    "klondike": 1_000_000,
    "klondike draw=3 passes=3": 200_000,
    "canfield": 200_000,
    "canfield passes=3": 200_000,
}


def shown(estimate: Estimate, form: str) -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def row(policy: str, game: str, hands: int, baseline: Baseline) -> str:
    rules, counter = as_rules(game), load_policy(policy)
    deals, most = range(first_deal(SEED), first_deal(SEED) + hands), rules.cards
    play_deals(counter, rules, range(3))  # compiles
    before, began = baseline.seconds_a_hand(), time.process_time()
    cards = play_deals(counter, rules, deals).cards.astype(int)
    cost = 2 * (time.process_time() - began) / hands / (before + baseline.seconds_a_hand())
    best = max((play_deals(load_policy(n), rules, deals).cards for n in RULES_OF_THUMB), key=np.sum)
    counts = np.bincount(cards, minlength=most + 1)
    leads = np.bincount(most + cards - best, minlength=2 * most + 1)
    cells = [
        shown(Confidence().mean(range(most + 1), counts), ".3f"),
        shown(Confidence().rate(int(counts[most]), hands), ".2%"),
        shown(Confidence().mean(range(-most, most + 1), leads), "+.2f"),
    ]
    return f"| `{game}` | {hands:,} | {' | '.join(cells)} | {cost:,.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=HANDS)
    parser.add_argument("--hands", type=int)
    parser.add_argument("--policy", default="counter")
    args, baseline = parser.parse_args(), Baseline()
    print("| Game | Hands | Cards | Clears | Lead | Cost |")
    for game in args.games:
        print(row(args.policy, game, args.hands or HANDS.get(game, 20_000), baseline), flush=True)


if __name__ == "__main__":
    main()
