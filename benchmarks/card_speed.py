"""What a hand costs `basic` and `human`, in hands of `greedy`. `basic` may cost at most five.

python -m benchmarks.card_speed
"""

import argparse
import sys
from functools import partial
from statistics import median

from benchmarks.c_baseline import cpu_seconds
from benchmarks.policy_speed import ROUNDS, deals
from casino import Rules
from casino.policy.loading import load_policy
from casino.policy.runner import play_deals

HANDS, MOST = 30_000, 5
GAMES = ("casino", "canfield", "demon", "klondike")


def greedy_hands(spec: str, game: str) -> float:
    """The median of alternating rounds on the same deals, as a machine's pace drifts."""
    plays = [partial(play_deals, load_policy(s), Rules.preset(game)) for s in (spec, "greedy")]
    for play in plays:
        play(range(3))
    rounds = ([cpu_seconds(partial(p, deals(HANDS, n))) for p in plays] for n in range(ROUNDS))
    return median(ours / greedy for ours, greedy in rounds)


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(f"{'rules':10} {'basic':>6} {'human':>6}")
    costs = []
    for game in GAMES:
        costs.append(greedy_hands("basic", game))
        print(f"{game:10} {costs[-1]:6.1f} {greedy_hands('human', game):6.1f}", flush=True)
    print(
        f"Tracking the packets at canfield: {greedy_hands('basic:tracking=true', 'canfield'):.1f}"
    )
    return max(costs) > MOST


if __name__ == "__main__":
    sys.exit(main())
