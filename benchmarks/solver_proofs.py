"""How much the solver proves, at what cost, and whether it agrees with the published figures.

    python benchmarks/solver_proofs.py proven canfield --deals 1000
    python benchmarks/solver_proofs.py net bsd --paytable bsd --deals 200
    python benchmarks/solver_proofs.py published --deals 10000 --budget 1000000
    python benchmarks/solver_proofs.py answers klondike.jsonl.gz

Times are CPU times on one core. Peak memory needs a POSIX system.
"""

import argparse
import gzip
import json
import resource
import sys
import time

import numpy as np
from scipy.stats import binomtest

from casino import Hand, Paytable, Rules
from casino.inputs.paytables.load import as_paytable
from casino.inputs.rules import load_rules
from casino.search.best_net import solve_for
from casino.search.solver import solve
from casino.support.limits import DEFAULT_BUDGET

#: No weight or limit of the solver was fitted on the deals from this number on.
FIRST_DEAL = 72 * 10**10
PUBLISHED = {
    "71.245%": Rules(moves="run", spaces="any", build_on_base=False),
    "67.562%": Rules(moves="pile", build_on_base=False),
    "43.8%": Rules.preset("storehouse").replace(passes=3),
}


def solve_all(rules: Rules, deals: int, budget: int, winnable: bool) -> tuple[np.ndarray, ...]:
    """Solve the deals, and return each one's count and upper bound. Every line is replayed."""
    solve(Hand(rules, 0), budget=100)  # compile, or load the cache
    results, seconds = [], 0.0
    for number in range(FIRST_DEAL, FIRST_DEAL + deals):
        hand, start = Hand(rules, number), time.process_time()
        found = solve(hand, budget=budget, winnable=winnable)
        seconds += time.process_time() - start
        for move in found.moves:
            hand.play(move)
        assert hand.cards_home == found.cards, number
        results.append((found.cards, found.upper, found.positions))
    cards, upper, positions = np.array(results).T
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"{rules.name}, {deals:,} deals: {seconds / deals * 1000:.1f} ms and "
        f"{positions.mean():,.0f} positions a deal (median {np.median(positions):,.0f}), "
        f"peak memory {peak >> (20 if sys.platform == 'darwin' else 10)} MB"
    )
    return cards, upper


def prove_nets(rules: Rules, paytable: Paytable, deals: int, budget: int) -> None:
    """Print how many best net results are proven, and their mean. Every line is replayed."""
    solve_for(Hand(rules, 13), paytable, budget=1000)  # compile, or load the cache
    results = []
    for number in range(FIRST_DEAL, FIRST_DEAL + deals):
        hand, start = Hand(rules, number), time.process_time()
        best = solve_for(hand, paytable, budget=budget)
        seconds = time.process_time() - start
        for move in best.moves:
            hand.play(move)
        assert paytable.settled(hand.outcome, rules.decks) == best.found, number
        nets = (paytable.net(each, rules.decks) / 100 for each in (best.found, best.upper))
        results.append((*nets, seconds * 1000))
    found, upper, times = np.array(results).T
    print(
        f"{rules.name}: {(found == upper).sum():,} of {deals:,} proven; mean ${found.mean():.2f} "
        f"found, ${upper.mean():.2f} at most; {times.mean():.0f} ms a deal "
        f"(median {np.median(times):.0f})"
    )


def winnability(rules: Rules, cards: np.ndarray, upper: np.ndarray) -> str:
    """An undecided deal counts as lost for the low end, and as won for the high end."""
    won, perhaps = (int((count == rules.cards).sum()) for count in (cards, upper))
    low = binomtest(won, len(cards)).proportion_ci().low
    high = binomtest(perhaps, len(cards)).proportion_ci().high
    return f"{won:,} cleared, {perhaps - won} undecided: {low:.2%} to {high:.2%} at 95%"


def check_answers(path: str, budget: int) -> None:
    """Compare with another solver's verdicts, in the form of tests/data/klondike.jsonl."""
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    decided = agreed = 0
    for row in rows:
        rules = Rules(**row["rules"])
        found = solve(Hand(rules, row["pack"]), budget=budget, winnable=True)
        if found.cards == rules.cards or found.upper < rules.cards:
            decided += 1
            agreed += (found.cards == rules.cards) == row["winnable"]
    print(f"{path}: {decided} of {len(rows)} decided, and {agreed} of those agree")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["proven", "net", "published", "answers"])
    parser.add_argument("games", nargs="*", help='such as "canfield passes=3"; for answers, files')
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--budget", type=int, default=DEFAULT_BUDGET)
    parser.add_argument("--paytable", type=as_paytable, default="bsd", help="for net")
    args = parser.parse_args()

    if args.what == "answers":
        for path in args.games:
            check_answers(path, args.budget)
        return
    if args.what == "published":
        for figure, rules in PUBLISHED.items():
            found = solve_all(rules, args.deals, args.budget, winnable=True)
            print(f"  published {figure}; {winnability(rules, *found)}", flush=True)
        return
    for name, *changes in map(str.split, args.games or ["canfield", "casino"]):
        rules = load_rules(name, changes)
        if args.what == "net":
            prove_nets(rules, args.paytable, args.deals, args.budget)
            continue
        cards, upper = solve_all(rules, args.deals, args.budget, winnable=False)
        print(f"  proven {(cards == upper).mean():.2%}; {winnability(rules, cards, upper)}")
        print(f"  mean cards {cards.mean():.2f} found, {upper.mean():.2f} at most", flush=True)


if __name__ == "__main__":
    main()
