"""How often each kind of 95% interval holds the true expected value, and how wide it is.

The truth is a million `greedy` hands of `canfield` or `casino`, from which samples are drawn.
With --pooled, the same for intervals that are chosen or combined from several runs. With
--narrowed, for a slow policy's interval that a long run has narrowed, and with --mix for a mix of
players. With --wager, for each kind of figure under `bsd`, whose outlay varies and has no limit.
"""

import argparse
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy import stats

from casino import Paytable, Rules
from casino.game.outcome import Outcome
from casino.game.paytable import WAGERS
from casino.policy.loading import load_policy
from casino.policy.runner import play_deals
from casino.simulation import cards_home, simulate
from casino.simulation.histograms import Histograms
from casino.stats.analysis import analyse
from casino.stats.intervals import Confidence
from casino.stats.outcomes import pack, price
from casino.stats.player_mix import Mix
from casino.stats.runs import Deals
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


class KnownDeals:
    """Draws runs from deals on which the cards of every policy are known. The last is the slow."""

    def __init__(self, rules, names, deals):
        cards = cards_home(names, Rules.preset(rules), range(deals), jobs=1)
        self.cards, counts = np.unique(np.array(list(cards.values())).T, axis=0, return_counts=True)
        self.chances, self.rng = counts / deals, np.random.default_rng(0)
        self.run = simulate(names, Rules.preset(rules), hands=1, jobs=1)
        self.everyone = range(len(names))

    def draw(self, hands):
        return self.rng.multinomial(hands, self.chances)

    def truth(self, paytable):
        """Each policy's expected value."""
        net = (np.array(paytable.payouts(1)) - paytable.price_cents) / 100
        return self.chances @ net[self.cards]

    def run_of(self, counts, players, paired=True):
        def joint(i, j):
            cells = np.bincount(53 * self.cards[:, i] + self.cards[:, j], counts)
            return {divmod(int(cell), 53): int(cells[cell]) for cell in cells.nonzero()[0]}

        def tally(i):
            histogram = np.bincount(self.cards[:, i], counts, 53).astype(int)
            return replace(self.run.tallies[i], histogram=tuple(histogram.tolist()))

        joints = {pair: joint(*pair) for pair in combinations(players, 2) if paired}
        deals = Deals(count=int(counts.sum()), first=0)
        return replace(self.run, tallies=tuple(map(tally, players)), joints=joints, deals=deals)

    def slow(self, hands, long, paytable):
        """All play the first deals, and the fast ones go on."""
        first = self.draw(hands)
        fast = self.run_of(first + self.draw(long - hands), self.everyone[:-1], paired=False)
        return analyse([fast, self.run_of(first, self.everyone)], paytable).policies[-1]


def holds(estimates, truth):
    return np.mean([found.low <= truth <= found.high for found in estimates])


def narrowed(samples):
    """The whole procedure is tried: the choice of a guide, and of whether to use one."""
    casino = KnownDeals("casino", ["greedy", "reserve-first", "waste-first", "counter"], 100_000)
    klondike = KnownDeals(
        "klondike", ["greedy", "reserve-first", "waste-first", "counter"], 100_000
    )
    million, prize = 1_000_000, Paytable(clear_pays_cents=1000_00)
    cases = [
        *((casino, Paytable(), hands, million) for hands in (100, 600, 2000, 20_000)),
        (casino, Paytable(), 20_000, 60_000),
        *((casino, prize, hands, million) for hands in (2000, 20_000)),
        *((klondike, Paytable(), hands, million) for hands in (200, 2000)),
    ]
    print("| game | paytable | hands | long run | used | covers | plain covers | width / plain |")
    for table, paytable, hands, long in cases:
        found = [table.slow(hands, long, paytable) for _ in range(samples)]
        ours, plain = [each.ev for each in found], [each.plain.ev for each in found]
        used, truth = np.mean([bool(each.narrowed_by) for each in found]), table.truth(paytable)[-1]
        ratio = sum(each.width for each in ours) / sum(each.width for each in plain)
        print(
            f"| {found[0].name} on {table.run.rules.name} | {paytable.describe(1)} | {hands:,} "
            f"| {long:,} | {used:.0%} | {holds(ours, truth):.1%} | {holds(plain, truth):.1%} "
            f"| {ratio:.2f} |"
        )


def mixes(samples):
    names = ["greedy", "reserve-first", "random"]
    table = KnownDeals("casino", names, 1_000_000)
    print("| mix | hands | covers | as if independent |")
    for shares in ([0.5, 0.5, 0], [0.7, 0, 0.3], [0.4, 0.3, 0.3]):
        truth = table.truth(Paytable()) @ shares
        for hands in (100, 20_000):
            games = (analyse([table.run_of(table.draw(hands), range(3))]) for _ in range(samples))
            found = [Mix(game, dict(zip(names, shares, strict=True))) for game in games]
            covers = holds([mix.ev for mix in found], truth)
            naive = np.mean(
                [
                    abs(mix.ev.value - truth)
                    <= np.linalg.norm([share * p.ev.width / 2 for p, share in mix.players])
                    for mix in found
                ]
            )
            print(f"| {shares} | {hands:,} | {covers:.1%} | {naive:.1%} |")


class WagerDeals:
    """Draws runs at `bsd` of `greedy` and of another player, whose outcomes on each deal are known.

    Only `random` is a real policy. The others are `greedy` with some of its hands changed.
    """

    def __init__(self, deals):
        rules, self.wager, self.rng = Rules.preset("bsd"), WAGERS["bsd"], np.random.default_rng(0)
        names, chance = ["greedy", "random"], self.rng.random(deals)
        self.run = simulate(names, rules, hands=1, paytable=self.wager, jobs=1)
        self.greedy, random = (
            play_deals(load_policy(n), rules, range(deals)).outcomes for n in names
        )
        self.others = {
            "random": random,
            "quits 19 deals in 20": np.where(
                chance < 0.05, self.greedy, pack(*Outcome(1, instalments=1))
            ),
            "a long tail of passes": self._redealing(10 * self.rng.pareto(2.5, deals)),
            "1 hand in 500 makes 500 passes": self._redealing(500 * (chance < 0.002)),
        }

    def _redealing(self, more):
        return self.greedy + pack(0, more.astype(np.uint32), 0, 0)

    def truth(self, player):
        own, rival = (price(codes, self.wager, 1) for codes in (self.others[player], self.greedy))
        edge = 1 - own.payouts.mean() / own.outlays.mean()
        gap = (own.net - rival.net).mean()
        return own.net.mean() / 100, own.outlays.mean() / 100, edge, gap / 100

    def estimates(self, player, deals, anytime):
        """The expected value, outlay, house edge and difference from `greedy`, on these deals."""
        rows, counts = [self.others[player][deals], self.greedy[deals]], Histograms(2, 52)
        counts.count(rows, [0, 0])
        counts.count_gaps([price(row, self.wager, 1).net for row in rows])
        run = replace(self.run, tallies=counts.fill(self.run.tallies), gaps=counts.gaps())
        game = analyse([replace(run, precision_cents=1 if anytime else None)])
        own = game.policies[0]
        return own.ev, own.outlay, own.house_edge, game.comparisons[0].difference

    def coverage(self, player, looks, samples, anytime=False):
        """How often each of the four held the truth after every one of these numbers of hands."""
        truth, held = self.truth(player), np.ones((samples, 4), bool)
        for sample in held:
            deals = self.rng.integers(len(self.greedy), size=max(looks))
            for hands in looks:
                found = self.estimates(player, deals[:hands], anytime)
                sample &= [e.low <= true <= e.high for e, true in zip(found, truth, strict=True)]
        return held.mean(axis=0)


def wagers(samples):
    table, sizes = WagerDeals(200_000), (30, 300, 3000)
    print("| player | hands | expected value | outlay | house edge | difference |")
    for player in table.others:
        cases = [(f"{hands:,}", [hands], False) for hands in sizes]
        for label, looks, anytime in [*cases, ("anytime", sizes, True)]:
            covers = table.coverage(player, looks, samples, anytime)
            print(f"| {player} | {label} |", *(f"{each:.1%} |" for each in covers), flush=True)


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
    trials = {"--pooled": pooled, "--narrowed": narrowed, "--mix": mixes, "--wager": wagers}
    for flag, trial in trials.items():
        parser.add_argument(flag, dest="trial", action="store_const", const=trial)
    args = parser.parse_args()
    (args.trial or single)(args.samples)


if __name__ == "__main__":
    main()
