"""Measure the probe on fresh deals or, with --fit, fit the weights that order its search.

    python benchmarks/solver_tuning.py canfield "klondike draw=3 passes=3"
    python benchmarks/solver_tuning.py canfield selective --fit 200000

Fitting is simultaneous perturbation: each deal is probed twice, with every weight nudged one way
at random and then the other, and the weights drift towards the better probe. The games named must
share a style. The result is printed, to be copied into casino/search/core/weights.py.
"""

import argparse
import time
from math import log

import numpy as np

from casino import Hand, Rules
from casino.engine.deal import deal, face_down_table
from casino.engine.jit import jit
from casino.engine.shuffle import fill_pack
from casino.engine.table import MAX_CARDS
from casino.inputs import load_rules
from casino.search.core.weights import WEIGHTS
from casino.search.probe import new_workspace, positions_used, probe

FITTING_DEALS, MEASURING_DEALS = 70 * 10**10, 71 * 10**10
#: Weights that multiply a count, and so are nudged less than those that apply once.
FINE = {"card_home", "card_hidden", "card_in_talon", "card_to_turn", "to_space_height", "wait"}
FINE |= {"tried_root", "tried_log", "depth_in_talon"}


@jit
def probe_deals(work, face_down, first, count, budget):
    """The cards home, the clears and the positions, each summed over the deals."""
    tables, pack = face_down.copy(), np.zeros(MAX_CARDS, np.int8)
    cards = clears = positions = 0
    for number in range(first, first + count):
        table = tables[0]  # a record does not keep its array alive
        fill_pack(pack, table.decks, number)
        deal(table, face_down[0], pack)
        found = probe(work, table, pack, budget)
        cards, clears = cards + found, clears + (found == 52 * table.decks)
        positions += positions_used(work)
    return cards, clears, positions


def measure(work, rules: Rules, deals: int) -> None:
    print(rules.name)
    face_down = face_down_table(rules)
    for budget in (0, 100, 300, 1000, 3000):
        start = time.process_time()
        cards, clears, positions = probe_deals(work, face_down, MEASURING_DEALS, deals, budget)
        spent = time.process_time() - start
        print(
            f"  budget {budget:6,}: {clears / deals:6.1%} cleared, {cards / deals:5.2f} cards, "
            f"{positions / deals:5.0f} positions, {spent / deals * 1e6:6.1f} us with dealing"
        )


def reward(work, rules: Rules, number: int, budget: int) -> float:
    """The share of the cards brought home, and more for a clear the sooner it comes."""
    cards, clears, positions = probe_deals(work, face_down_table(rules), number, 1, budget)
    return cards / rules.cards + clears * 0.35 * log(budget / max(positions, 1))


def fit(work, games: list[Rules], deals: int, budget: int, rate: float) -> None:
    hand = Hand(games[0], 0)
    probe(work, hand.table, hand.dealt, 1)
    live = work.weights.view(np.int64).reshape(len(work.weights), -1)[work.search["style"][0]]
    weights, mean = live.astype(float), np.zeros(len(live))
    nudge = np.array([4.0 if name in FINE else 20.0 for name in WEIGHTS.names])
    random, variance = np.random.default_rng(deals), 1.0
    for turn in range(deals):
        change = nudge * (2 * random.integers(2, size=len(live)) - 1)
        rewards = []
        for trial in (weights + change, weights - change):
            live[:] = trial.round()
            rewards.append(reward(work, games[turn % len(games)], FITTING_DEALS + turn, budget))
        gain = rewards[0] - rewards[1]
        variance += (gain**2 - variance) / (turn + 2)
        weights += rate * (1 - turn / deals) * gain / variance**0.5 * change
        if 2 * turn >= deals:  # the mean of the second half is steadier than its end
            mean += weights / (deals // 2)
    live[:] = mean.round()
    print(dict(zip(WEIGHTS.names, live.tolist(), strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="+", help='a preset and overrides: "canfield passes=3"')
    parser.add_argument("--deals", type=int, default=2000, help="to measure on")
    parser.add_argument("--fit", type=int, metavar="DEALS", help="to fit on first")
    parser.add_argument("--budget", type=int, default=700, help="of the probes that are fitted")
    parser.add_argument("--rate", type=float, default=0.008, help="of the fit")
    args = parser.parse_args()

    games = [load_rules(name, changes) for name, *changes in map(str.split, args.games)]
    work = new_workspace()
    probe_deals(work, face_down_table(games[0]), 0, 1, 1)  # compile, or load the cache
    if args.fit:
        fit(work, games, args.fit, args.budget, args.rate)
    for rules in dict.fromkeys(games):
        measure(work, rules, args.deals)


if __name__ == "__main__":
    main()
