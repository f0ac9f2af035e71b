"""The limit for fair play from a fixed number of samples, by one bet that is tuned on the first.

A set whose worlds pay well also drops far. So every world that pays less than a *cap* is *padded*
by a share of the difference, in the sets and in the plain deals alike. That control variate leaves
the limit as it was and the drops positive, and takes out most of their scatter.

For amounts x >= 0 with the mean m, a stake s, and a centre c below 1 / s, the factor
(1 + s (x - c)) / exp(s (m - c)) is positive, and its mean is at most 1. So the product of all the
factors passes 1 / tail with a chance of at most `tail` (Markov).
"""

import math
from typing import NamedTuple

import numpy as np

from casino.stats.intervals import Floats

#: One in so many of the sets, from the first, chooses the bet and is not bet on.
PILOT_SHARE = 8
#: With fewer sets, the pilot is too small to choose well.
FEWEST_SETS = 64

# What the pilot chooses from. A cap is a quantile of its worlds' pay, and a stake is per top prize.
_CAPS, _SLOPES = (0.5, 0.8, 0.95), np.arange(9) / 20
_STAKES = 2.0 ** (np.arange(-12, 25) / 2)
#: The share of the wealth that one amount of zero may lose.
_MOST_RISKED = 0.9


class Bet(NamedTuple):
    """All that the pilot settles."""

    padding: Floats  # by cards
    stake: float  # on each set
    #: The pilot's means: of the padded drop, and of what the padded pay falls short of the top.
    drop: float
    shortfall: float


class Limit(NamedTuple):
    value: float
    high: float


def bound_limit(pays: Floats, plain: Floats, worlds: Floats, drops: Floats, tail: float) -> Limit:
    """Estimate the plain deals' mean pay less the mean drop, and prove an upper end for it.

    `plain` counts deals by their cards, as `pays` is listed. Each set has a row in `worlds`, with
    its shares by cards, and a drop.
    """
    pilot, deals = len(drops) // PILOT_SHARE, float(plain.sum())
    sets, doubt = len(drops) - pilot, -math.log(tail)
    bet = _choose(pays, worlds[:pilot], drops[:pilot], sets / deals, doubt / sets)
    padded, shortfalls = drops + worlds @ bet.padding, pays[-1] - pays - bet.padding
    proven = _discounted(padded[pilot:], np.ones(sets), bet.stake, bet.drop)
    proven += _discounted(shortfalls, plain, bet.stake * sets / deals, bet.shortfall)
    measured = padded.mean() + shortfalls @ plain / deals
    return Limit(float(pays[-1] - measured), float(pays[-1] - proven + doubt / (sets * bet.stake)))


def _choose(pays: Floats, worlds: Floats, drops: Floats, per_deal: float, doubt: float) -> Bet:
    """Find the bet that would prove the most, if all the sets and plain deals were like these."""
    shares, stakes = worlds.mean(axis=0), _STAKES / (pays[-1] - pays[0])
    best: list[tuple[float, Bet]] = []
    for cap in pays[shares.cumsum().searchsorted(_CAPS)]:
        for slope in _SLOPES:
            padding = slope * np.maximum(cap - pays, 0)
            padded, shortfalls = drops + worlds @ padding, pays[-1] - pays - padding
            centres = float(padded.mean()), float(shortfalls @ shares)
            proven = _discounted(padded, np.ones(len(drops)), stakes, centres[0]) - doubt / stakes
            proven += _discounted(shortfalls, shares, stakes * per_deal, centres[1])
            best.append((proven.max(), Bet(padding, stakes[proven.argmax()], *centres)))
    return max(best, key=lambda each: each[0])[1]


def _discounted(amounts: Floats, counts: Floats, stakes: Floats | float, centre: float) -> Floats:
    """The mean at which a bet at each stake would have broken even."""
    stake = np.asarray(stakes)[..., None]
    centres = np.minimum(centre, _MOST_RISKED / stake)
    each = centres + np.log1p(stake * (amounts - centres)) / stake
    return np.asarray(each @ counts / counts.sum())
