"""Play deals for about a minute, and print the cards and the CPU time as JSON.

`strength.py` runs this in each checkout, so it uses only names that every release has.
"""

import json
import sys
import time

from casino import Rules
from casino.policy.loading import load_policy
from casino.policy.playing import play_deals

SECONDS = 60


def main(options: str, spec: str, first: str, end: str) -> None:
    rules, policy = Rules(**json.loads(options)), load_policy(spec)
    play_deals(policy, rules, range(3))
    deals, began = range(int(first), int(end)), time.process_time()
    cards: list[int] = []
    while len(cards) < len(deals) and time.process_time() - began < SECONDS:
        cards += play_deals(
            policy, rules, deals[len(cards) :][: 1 + len(cards) // 8]
        ).cards.tolist()
    print(json.dumps({"cards": cards, "seconds": time.process_time() - began}))


if __name__ == "__main__":
    main(*sys.argv[1:])
