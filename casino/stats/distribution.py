"""Sums of many hands, worked out from one hand's distribution with no normal approximation.

Amounts are whole cents on an evenly spaced grid, so that adding hands is convolution. The grid's
step is the amounts' greatest common divisor, which is exact. Only where that would take too many
points is it widened, and each amount split between its two neighbours so as to keep the mean.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from casino.stats.intervals import Floats, bisect_threshold
from casino.stats.random_walk import StepBlock, Walk, power, transform_size

#: Outcomes with a chance below exp(-_NEGLIGIBLE), about 1 in 66 million, may be lost.
_NEGLIGIBLE = 18
#: The most grid points. A sum takes one transform, but a peak takes one for each block of hands.
_SUM_POINTS = 2_000_000
_PEAK_POINTS = 16_000
#: The most entries in the matrix that corrects a block.
_BLOCK_ENTRIES = 1_500_000
#: So many hands at the start of a session are each held to their own outlay, on so many points.
_EARLY_HANDS, _OUTLAY_POINTS = 250, 600
#: The rates, a cent, at which Chernoff's bound is tried. Each gives a true bound.
_RATES = 2.0 ** np.arange(-56, 6, 0.5)


@dataclass(frozen=True)
class Distribution:
    """Amounts in rising order, and the chance of each."""

    cents: NDArray[np.int64]
    chances: Floats
    #: False once a grid has had to be widened.
    exact: bool = True

    @classmethod
    def of(cls, cents: ArrayLike, counts: ArrayLike) -> "Distribution":
        amounts, cell = np.unique(np.asarray(cents, dtype=np.int64), return_inverse=True)
        hands = np.bincount(cell, weights=np.asarray(counts, dtype=float))
        return cls(amounts[hands > 0], hands[hands > 0] / hands.sum())

    def __neg__(self) -> "Distribution":
        return self._mirror

    @cached_property
    def _mirror(self) -> "Distribution":
        return Distribution(-self.cents[::-1], self.chances[::-1], self.exact)

    @cached_property
    def mean(self) -> float:
        return float(self.cents @ self.chances)

    def above(self, cents: float) -> float:
        """The chance of more than this, without the transform's rounding noise."""
        return round(float(self.chances[self.cents > cents].sum()), 6)

    def quantile(self, share: float) -> int:
        """The least amount that this share of outcomes does not exceed."""
        return int(self.cents[np.searchsorted(self.chances.cumsum(), share - 1e-9)])

    def cover(self, chance: float) -> int:
        """The least amount for which `above` is at most this chance."""
        beyond = np.append(self.chances[:0:-1].cumsum()[::-1], 0).round(6)
        return int(self.cents[np.argmax(beyond <= chance)])

    def total(self, hands: int) -> "Distribution":
        """The sum of so many independent hands."""
        low, high = self._window(hands)
        step = self._spacing * max(1, math.ceil((high - low) / _SUM_POINTS / self._spacing))
        grid = self if step == self._spacing else self._on_grid(int(self.cents[0]), step)
        return grid._total(hands, step, (low, high) if grid is self else None)

    def peak(self, hands: int) -> "Distribution":
        """The highest that the running sum gets within so many hands, counting 0 at the start."""
        early = min(hands, self.hands_until_drift_rules(_NEGLIGIBLE))
        reach = self._reach(early)
        # A fall from the very top to zero is as deep as a fall can matter.
        hand = Distribution.of(np.maximum(self.cents, -reach), self.chances)
        step = _step(self.cents, (reach + int(np.ptp(hand.cents))) / _PEAK_POINTS)
        hand = Distribution.of(np.maximum(self.cents, -reach // step * step), self.chances)
        hand = hand._on_grid(0, step)
        peak = _spaced(0, step, np.diff(hand._peak(early, step), prepend=0), hand.exact)
        if self.mean <= 0 or early == hands:
            return peak
        # From here on the sum stays above its start, so the remaining hands simply add.
        rest = self._on_grid(0, step)._total(hands - early, step)
        size = transform_size(len(peak.cents) + len(rest.cents))
        spectrum = np.fft.rfft(peak.chances, size) * np.fft.rfft(rest.chances, size)
        chances = np.fft.irfft(spectrum, size)
        return _spaced(int(rest.cents[0]), step, chances, peak.exact and rest.exact)

    def endless_cover(self, chance: float) -> int | None:
        """An amount that the running sum ever passes with at most this chance (Lundberg's bound).

        None unless the sum drifts down.
        """
        if self.cents[-1] <= 0:
            return 0
        if self.mean >= 0 or not (falling := _RATES[self._growth < 0]).size:
            return None
        low = float(falling[-1])
        rate = bisect_threshold(
            lambda rate: self._growth_at(np.array([rate])).item() > 0, low, 2 * low
        )
        return math.ceil(-math.log(chance) / rate)

    def hands_until_drift_rules(self, rarity: float) -> int:
        """Hands after which the sum keeps its mean's sign, but for a chance of exp(-rarity)."""
        decay = -float((-self if self.mean > 0 else self)._growth.min())
        return math.ceil(rarity / max(decay, 1e-15))

    @cached_property
    def _spacing(self) -> int:
        return _step(self.cents - self.cents[0], 1)

    @cached_property
    def _growth(self) -> Floats:
        return self._growth_at(_RATES)

    def _growth_at(self, rates: Floats) -> Floats:
        """The logarithm of the mean of exp(rate × amount), from which Chernoff's bound is made."""
        top = self.cents[-1]
        growth: Floats = np.log(np.exp(np.outer(rates, self.cents - top)) @ self.chances)
        growth += rates * top
        return growth

    def _reach(self, hands: int, rarity: float = _NEGLIGIBLE) -> int:
        """How high the running sum can get at any time within so many hands."""
        bound = ((hands * self._growth.clip(0) + rarity) / _RATES).min()
        return max(0, min(math.ceil(bound), hands * int(self.cents[-1])))

    def _most(self, hands: int) -> float:
        """How high the sum of so many hands can end."""
        bound = float(((hands * self._growth + _NEGLIGIBLE) / _RATES).min())
        return min(bound, hands * int(self.cents[-1]))

    def _window(self, hands: int) -> tuple[float, float]:
        return -(-self)._most(hands), self._most(hands)

    def _on_grid(self, origin: int, step: int) -> "Distribution":
        over = (self.cents - origin) % step
        if not over.any():
            return self
        below, up = self.cents - over, self.chances * over / step
        split = Distribution.of(np.append(below, below + step), np.append(self.chances - up, up))
        return replace(split, exact=False)

    def _total(
        self, hands: int, step: int, window: tuple[float, float] | None = None
    ) -> "Distribution":
        """The transform is circular, so it need only be as long as the window of likely sums."""
        low, high = window or self._window(hands)
        least = hands * int(self.cents[0])
        first, size = int((low - least) // step), transform_size(int((high - low) // step) + 2)
        spectrum = Walk((self.cents - self.cents[0]) // step, self.chances).spectrum(size)
        circle, start = np.fft.irfft(power(spectrum, hands), size), first % size
        chances = np.concatenate((circle[start:], circle[:start]))
        return _spaced(least + first * step, step, chances, self.exact)

    def _peak(self, hands: int, step: int) -> Floats:
        """The chance that the peak is at most 0, at most one step of the grid, and so on."""
        points = self._reach(hands) // step + 1
        if points == 1:
            return np.ones(1)
        block = self._block(hands, step)
        times, odd = divmod(hands, block.steps)
        walk = Walk(self.cents // step, self.chances)
        return walk.advance(self._peak(odd, step), points, block, times)

    def _block(self, hands: int, step: int) -> StepBlock:
        """As many hands at a time as pays for the making of their matrix."""
        rarity = _NEGLIGIBLE + math.log(hands)  # each block may lose a little

        def of(steps: int) -> StepBlock:
            fall, rise = (side._reach(steps, rarity) // step + 1 for side in (-self, self))
            return StepBlock(steps, fall, rise)

        block = of(math.isqrt(hands))
        while block.steps > 1 and block.fall * block.rise > min(_BLOCK_ENTRIES, 1000 * hands):
            block = of(block.steps * 2 // 3)
        return block


def funds_needed(
    losses: ArrayLike, outlays: ArrayLike, chances: Floats, hands: int
) -> Distribution:
    """The least bankroll that meets every payment of a session. A hand is paid only at its end.

    With one more hand in front, that is the larger of its outlay and its loss plus the rest's need.
    After `_EARLY_HANDS` each hand is taken to need the dearest outlay, so that blocks of them can
    be worked out at once. That is exact if all cost alike, and otherwise errs on the safe side.
    """
    seen = chances > 0
    lost, paid = (np.asarray(each, np.int64)[seen] for each in (losses, outlays))
    chances, dearest = chances[seen] / chances.sum(), int(paid.max())
    loss, early = Distribution.of(lost, chances), min(hands, _EARLY_HANDS) * bool(np.ptp(paid))
    later = Distribution.of([0], [1])
    if early < hands:
        deepest = loss.peak(hands - early - 1)
        later = replace(deepest, cents=deepest.cents + dearest)
    if not early:
        return later
    top = int(later.cents[-1]) + loss._reach(early) + dearest
    step = _step(np.append(lost, paid), max(top / _PEAK_POINTS, dearest / _OUTLAY_POINTS))
    points, later = top // step + 2, later._on_grid(0, step)
    moves, over = np.divmod(np.maximum(lost, -points * step), step)
    up = chances * over / step
    at_most = Walk(
        np.append(moves, moves + (over > 0)), np.append(chances - up, up)
    ).advance_paying(
        np.bincount(later.cents // step, later.chances, points).cumsum(),
        np.tile(-(-paid // step), 2),
        early,
    )
    exact = later.exact and not (over.any() or (paid % step).any())
    return _spaced(0, step, np.diff(at_most, prepend=0), exact)


def _step(cents: NDArray[np.int64], at_least: float) -> int:
    exact = max(1, int(np.gcd.reduce(cents)))
    return exact * max(1, math.ceil(at_least / exact))


def _spaced(first: int, step: int, chances: Floats, exact: bool) -> Distribution:
    chances = np.maximum(chances, 0)
    return Distribution(first + step * np.arange(len(chances)), chances / chances.sum(), exact)
