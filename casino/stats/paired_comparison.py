"""Which of two policies earns more, from the deals that both played and from all their hands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import Literal

import numpy as np

from casino.stats.estimates import PlayerEstimates
from casino.stats.intervals import Confidence, Estimate, Floats, bisect_threshold
from casino.stats.outcomes import distinct
from casino.stats.runs import Gaps, Joint

#: The chance of a verdict that `hands_to_decide` plans for.
POWER = 0.8


@dataclass(frozen=True)
class PairedSample:
    """The deals that two policies played in one run, by how much more they netted a than b."""

    gaps: Gaps
    #: Those from which the interval is made, and its kind. See `pooling.pool`.
    basis: Gaps
    confidence: Confidence

    def reversed(self) -> "PairedSample":
        gaps, basis = ({-cents: n for cents, n in each.items()} for each in (self.gaps, self.basis))
        return PairedSample(gaps, basis, self.confidence)


def gaps_by_cards(joint: Joint, net_cents: Floats) -> Gaps:
    """Price a joint histogram at a flat wager, whose results are given by cards home."""
    a, b = np.array(list(joint), np.intp).reshape(-1, 2).T
    return distinct(net_cents[a] - net_cents[b], list(joint.values()))


@dataclass(frozen=True, kw_only=True)
class Difference:
    """What a comparison comes to, as the library and the JSON give it: `a`'s result less `b`'s."""

    a: str
    b: str
    paired_hands: int
    evidence: str
    ev_difference: Estimate
    ev_difference_corrected: Estimate
    better: str | None
    hands_to_decide: int | None
    #: The paired deals that paid `a` more, less and the same.
    won: int
    lost: int
    drawn: int
    wins_more_often: str | None


@dataclass(frozen=True)
class PairedComparison:
    """The expected value of `a` less that of `b`.

    In pooled runs either may have hands that the other did not play beside it, and there are then
    two kinds of evidence: the paired deals, and the two separate intervals. The first stands alone
    if it is at least twice as sharp. Otherwise the truth must lie in both, each being allowed half
    the chance of a miss.
    """

    a: PlayerEstimates
    b: PlayerEstimates
    pairing: PairedSample
    #: How many pairs are being judged at once.
    pairs: int

    @property
    def paired_hands(self) -> int:
        return sum(self.pairing.gaps.values())

    @property
    def all_paired(self) -> bool:
        return self.paired_hands == self.a.hands == self.b.hands

    @cached_property
    def evidence(self) -> Literal["paired", "unpaired", "both"]:
        """What the verdict rests on."""
        if self._pairing_is_enough:
            return "paired"
        return "unpaired" if self.corrected == self._separate(self.pairs) else "both"

    @property
    def alike(self) -> bool:
        """The verdict rests on paired deals, and the two were paid the same on every one."""
        return self.evidence == "paired" and self.won_lost_drawn[2] == self.paired_hands

    @cached_property
    def won_lost_drawn(self) -> tuple[int, int, int]:
        """The paired deals that paid `a` more than `b`, less, and the same."""
        return _by_sign(self.pairing.gaps)

    @cached_property
    def wins_more_often(self) -> PlayerEstimates | None:
        """By a sign test, corrected like `better`. It says nothing of the size of the wins."""
        won, lost, _ = _by_sign(self.pairing.basis)
        if not won + lost:
            return None
        share = self.pairing.confidence.shared_by(self.pairs).rate(won, won + lost)
        return self.a if share.low > 0.5 else self.b if share.high < 0.5 else None

    @cached_property
    def difference(self) -> Estimate:
        """With an interval for this pair taken alone."""
        return self._estimate(1)

    @cached_property
    def corrected(self) -> Estimate:
        """With an interval so wide that those of all the pairs hold together (Bonferroni)."""
        return self._estimate(self.pairs)

    @cached_property
    def overrules_own_figures(self) -> bool:
        """The paired deals rule out the gap between the two expected values, so theirs is given."""
        if self.all_paired or not self._pairing_is_enough:
            return False
        paired = self._paired(1)
        return not paired.low <= self._own_gap <= paired.high

    @property
    def better(self) -> PlayerEstimates | None:
        """None if it is too close to call."""
        return {1: self.a, -1: self.b}.get(self.corrected.sign)

    def summary(self) -> Difference:
        won, lost, drawn = self.won_lost_drawn
        return Difference(
            a=self.a.name,
            b=self.b.name,
            paired_hands=self.paired_hands,
            evidence=self.evidence,
            ev_difference=self.difference,
            ev_difference_corrected=self.corrected,
            better=self.better.name if self.better else None,
            hands_to_decide=self.hands_to_decide,
            won=won,
            lost=lost,
            drawn=drawn,
            wins_more_often=self.wins_more_often.name if self.wins_more_often else None,
        )

    def reversed(self) -> "PairedComparison":
        return PairedComparison(self.b, self.a, self.pairing.reversed(), self.pairs)

    @cached_property
    def hands_to_decide(self) -> int | None:
        """The paired hands in all that would call it, four times in five, if their gap is real.

        None if it is called already, or there is no paired gap to go by.
        """
        if self.better or self.evidence != "paired":
            return None
        gaps, counts = self._gaps(self.pairing.gaps)
        shares, confidence = counts / counts.sum(), self.pairing.confidence.shared_by(self.pairs)
        if gaps @ counts == 0:
            return None
        spread = math.sqrt((gaps - gaps @ shares) ** 2 @ shares)

        def decides(digits: float) -> bool:
            """Whether the interval would clear zero by enough to spare for bad luck."""
            planned = confidence.mean(gaps, shares * 10**digits)
            return bool(
                max(planned.low, -planned.high)
                > NormalDist().inv_cdf(POWER) * spread / 10 ** (digits / 2)
            )

        digits = bisect_threshold(decides, math.log10(self.paired_hands), 15, steps=14)
        return round_up_hands(10**digits)

    @property
    def _own_gap(self) -> float:
        return self.a.ev.value - self.b.ev.value

    @cached_property
    def _pairing_is_enough(self) -> bool:
        if not self.paired_hands:
            return False
        paired = sum(self.pairing.basis.values()), self.pairing.confidence
        if all(
            paired == ((side.basis or side).hands, side.confidence) for side in (self.a, self.b)
        ):
            return True  # the separate intervals know nothing more
        return 2 * self._paired(self.pairs).width <= self._separate(self.pairs).width

    def _estimate(self, among: int) -> Estimate:
        """With an interval that is one of so many which hold together."""
        if self._pairing_is_enough:
            paired = self._paired(among)
            own_value = not self.all_paired and not self.overrules_own_figures
            return paired.around(self._own_gap) if own_value else paired
        separate = self._separate(among)
        if not self.paired_hands:
            return separate
        paired = self._paired(2 * among)
        low, high = max(paired.low, separate.low), min(paired.high, separate.high)
        return replace(separate, low=low, high=high).around(separate.value)

    def _paired(self, among: int) -> Estimate:
        gaps, counts = self._gaps(self.pairing.gaps)
        cents = self.pairing.confidence.shared_by(among).mean(*self._gaps(self.pairing.basis))
        return cents.around(float(gaps @ counts / counts.sum())).map(lambda amount: amount / 100)

    def _separate(self, among: int) -> Estimate:
        """From two intervals that are each allowed half the chance of a miss.

        Their margins add up, which is what the errors do at worst, whether or not the two share
        some deals. So with many hands the sum misses no more often than one of them does.
        """
        a, b = (
            replace(side.plain, confidence=side.confidence.shared_by(2 * among)).ev
            for side in (self.a, self.b)
        )
        return Estimate(a.value - b.value, a.low - b.high, a.high - b.low).around(self._own_gap)

    def _gaps(self, hands: Gaps) -> tuple[Floats, Floats]:
        """Each difference in cents with its hands, after the two extremes that could occur."""
        a, b, gaps = self.a.net_cents, self.b.net_cents, sorted(hands)
        cents = np.array([a.min() - b.max(), a.max() - b.min(), *gaps])
        return cents, np.array([0, 0, *map(hands.__getitem__, gaps)], float)


def _by_sign(gaps: Gaps) -> tuple[int, int, int]:
    won, drawn = sum(deals for cents, deals in gaps.items() if cents > 0), gaps.get(0, 0)
    return won, sum(gaps.values()) - won - drawn, drawn


def ranks(
    policies: Sequence[PlayerEstimates], comparisons: Sequence[PairedComparison]
) -> dict[str, int]:
    """Each policy's rank: one more than the number that were shown to be better."""
    rank = {policy.name: 1 for policy in policies}
    for pair in comparisons:
        if pair.better:
            rank[(pair.b if pair.better is pair.a else pair.a).name] += 1
    return rank


def round_up_hands(hands: float) -> int:
    """To two significant digits, which is all that a plan for more hands is good for."""
    unit = int(10 ** max(0, math.floor(math.log10(hands)) - 1))
    return math.ceil(hands / unit) * unit
