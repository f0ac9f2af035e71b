"""How often each kind of 95% interval holds the true expected value, and how wide it is.

The truth is a million `greedy` hands of `canfield` or `casino`, from which samples are drawn.
With --pooled, the same for intervals that are chosen or combined from several runs.
"""

import argparse
from dataclasses import replace

import numpy as np
from scipy import stats

from casino import Paytable, Rules
from casino.runs import Deals
from casino.simulation import simulate
from casino.stats.analysis import analyse
from casino.stats.intervals import Confidence
from casino.stats.stopping import precise_enough

CASES = {
    "canfield": (Rules(), Paytable()),
    "casino, $10,000 clear": (Rules.preset("casino"), Paytable(clear_pays_cents=10_000_00)),
}


def t_interval(values, counts):
    hands = counts.sum()
    mean = values @ counts / hands
    margin = stats.t.ppf(0.975, hands - 1) * np.sqrt(
        (values - mean) ** 2 @ counts / (hands - 1) / hands
    )
    return mean - margin, mean + margin


def ends(confidence):
    def interval(values, counts):
        estimate = confidence.mean(values, counts)
        return estimate.low, estimate.high

    return interval


class Population:
    """Draws runs of `greedy` and `reserve-first` from a million deals that both have played."""

    def __init__(self):
        self.run = simulate(["greedy", "reserve-first"], Rules(), hands=1_000_000)
        self.truth, self.rng = analyse([self.run]), np.random.default_rng(0)
        self.cards = np.array(list(self.run.joints[0, 1]))
        self.chances = np.array(list(self.run.joints[0, 1].values())) / self.run.hands

    def draw(self, hands):
        return self.rng.multinomial(hands, self.chances)

    def run_of(self, counts, players, seed=0, **fields):
        histograms = (np.bincount(self.cards[:, i], counts, 53).astype(int) for i in players)
        tallies = tuple(
            replace(self.run.tallies[i], histogram=tuple(histogram.tolist()))
            for i, histogram in zip(players, histograms, strict=True)
        )
        joint = {tuple(self.cards[cell]): int(counts[cell]) for cell in counts.nonzero()[0]}
        deals = Deals(count=int(counts.sum()), first=seed * 10**10)
        return replace(self.run, tallies=tallies, joints={(0, 1): joint}, deals=deals, **fields)

    def partly_paired(self, paired):
        """20,000 deals for each, and a third run in which both play the first of them."""
        first = self.draw(paired)
        whole = first + self.draw(20_000 - paired)
        runs = [self.run_of(whole, [0]), self.run_of(whole, [1]), self.run_of(first, [0, 1])]
        return analyse(runs).comparisons[0].difference, self.truth.comparisons[0].difference.value

    def lopsided(self, paired):
        """The second policy plays only the first of 20,000 deals."""
        first = self.draw(paired)
        runs = [self.run_of(first + self.draw(20_000 - paired), [0]), self.run_of(first, [0, 1])]
        return analyse(runs).comparisons[0].difference, self.truth.comparisons[0].difference.value

    def with_precision(self, cents):
        """2,000 deals, and others until the precision is reached."""
        counts = self.draw(100)
        while not precise_enough(run := self.run_of(counts, [0], 1, precision_cents=cents)):
            counts = counts + self.draw(counts.sum() // 10)
        pooled = analyse([self.run_of(self.draw(2000), [0]), run])
        return pooled.policies[0].ev, self.truth.policies[0].ev.value


def pooled(samples):
    population = Population()
    cases = {
        population.partly_paired: (10, 2000, 10_000),
        population.lopsided: (200, 10_000),
        population.with_precision: (1000, 300, 100),
    }
    print("| case | size | covers |")
    for case, sizes in cases.items():
        for size in sizes:
            drawn = (case(size) for _ in range(samples))
            covers = sum(found.low <= truth <= found.high for found, truth in drawn) / samples
            print(f"| {case.__name__} | {size:,} | {covers:.1%} |")


def single(samples):
    methods = (t_interval, ends(Confidence()), ends(Confidence(anytime=True)))
    print("| game | hands | t covers | fixed covers | width / t | anytime covers | width / t |")
    for name, (rules, paytable) in CASES.items():
        run = simulate(["greedy"], rules, hands=1_000_000)
        chances = np.array(run.tallies[0].histogram) / run.hands
        values = np.array(paytable.payouts(rules.decks)) / 100
        truth = values @ chances
        for hands in (20, 100, 2000, 1_000_000):
            drawn = np.random.default_rng(hands).multinomial(hands, chances, samples)
            found = np.array([[method(values, counts) for counts in drawn] for method in methods])
            low, high = found[..., 0], found[..., 1]
            t, fixed, anytime = ((low <= truth) & (truth <= high)).mean(axis=1)
            widths = (high - low).mean(axis=1) / (high - low)[0].mean()
            print(
                f"| {name} | {hands:,} | {t:.1%} | {fixed:.1%} | {widths[1]:.2f} "
                f"| {anytime:.1%} | {widths[2]:.2f} |"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--pooled", action="store_true")
    args = parser.parse_args()
    (pooled if args.pooled else single)(args.samples)


if __name__ == "__main__":
    main()
