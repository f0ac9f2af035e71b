"""A player's chance of each award of a paytable, and the other figures of a PAR sheet."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from casino.stats.distribution import Distribution
from casino.stats.estimates import VOLATILITY_Z, PlayerEstimates
from casino.stats.intervals import Estimate, Floats, bisect_threshold

#: The share of sessions whose return lies in a range, as the volatility index has it.
RANGE_HOLDS = 0.9
#: The tilt is sought up to this, on pays that are scaled to run from 0 to 1.
_MOST_TILT = 500


@dataclass(frozen=True, kw_only=True)
class Award:
    """The counts of cards in a row that pay alike. Money is in dollars."""

    cards: range
    pays: float
    chance: Estimate
    share_of_return: float

    def to_dict(self) -> dict[str, Any]:
        figures = {key: value for key, value in asdict(self).items() if key != "cards"}
        return {"from": self.cards[0], "to": self.cards[-1], **figures}


@dataclass(frozen=True)
class ParFigures:
    """Figures that all come from one set of chances, and so add up to the player's return."""

    player: PlayerEstimates

    @cached_property
    def chances(self) -> Floats:
        """By cards home.

        A control variate moves the mean off that of the player's own hands. Exponential tilting is
        the least change to their shares, by relative entropy, that moves them to the same mean.
        """
        player = self.player
        shares: Floats = player.counts / player.hands
        seen = shares > 0
        spread = np.ptp(player.net_cents[seen])
        if not (player.narrowed_by and spread):
            return shares
        gaps = np.where(seen, player.net_cents - 100 * player.ev.value, 0) / spread
        if not gaps.min() < 0 < gaps.max():
            return shares
        tilt = bisect_threshold(
            lambda tilt: bool(shares * np.exp(tilt * gaps) @ gaps > 0), -_MOST_TILT, _MOST_TILT, 60
        )
        tilted: Floats = shares * np.exp(tilt * gaps)
        tilted /= tilted.sum()
        return tilted

    @cached_property
    def awards(self) -> list[Award]:
        """From no card up to a clear."""
        paid, found = float(self.chances @ self._cents), []
        for cents, alike in groupby(range(len(self._cents)), self._cents.__getitem__):
            counts = list(alike)
            chance = self._rate(np.isin(np.arange(len(self._cents)), counts))
            award = Award(
                cards=range(counts[0], counts[-1] + 1),
                pays=float(cents) / 100,
                chance=chance,
                share_of_return=float(chance.value * cents / paid) if paid else 0.0,
            )
            found.append(award)
        return found

    @property
    def return_to_player(self) -> Estimate:
        returned = float(self.chances @ self._cents) / 100 / self.player.stake
        return self.player.return_to_player.around(returned)

    @property
    def hit_frequency(self) -> Estimate:
        """How often a hand pays anything."""
        return self._rate(self._cents > 0)

    @property
    def profit_rate(self) -> Estimate:
        return self._rate(self.player.net_cents > 0)

    @property
    def top_award(self) -> Estimate:
        """How often a hand pays the most that the paytable offers."""
        return self._rate(self._cents == self._cents[self.player.least :].max())

    @property
    def standard_deviation(self) -> Estimate:
        variance = self.chances @ (self._cents - self.chances @ self._cents) ** 2
        return self.player.standard_deviation.around(math.sqrt(variance) / 100)

    @property
    def volatility_index(self) -> Estimate:
        return self.standard_deviation.map(lambda each: VOLATILITY_Z * each / self.player.stake)

    def actual_return(self, hands: int) -> tuple[Estimate, Estimate]:
        """The range of the return of so many hands: by luck alone, and with the mean's error."""
        total, mean = Distribution.of(self._cents, self.chances).total(hands), self.return_to_player
        tail, staked = (1 - RANGE_HOLDS) / 2, 100 * self.player.stake * hands
        low, high = (total.quantile(share) / staked for share in (tail, 1 - tail))
        wider = max(0.0, low + mean.low - mean.value), high + mean.high - mean.value
        return Estimate(mean.value, low, high), Estimate(mean.value, *wider)

    @cached_property
    def _cents(self) -> Floats:
        return np.array(self.player.paytable.payouts(self.player.decks), dtype=float)

    def _rate(self, chosen: ArrayLike) -> Estimate:
        """No hand ends below the cards that are home at once, so a rate may be known exactly."""
        possible = np.arange(len(self._cents)) >= self.player.least
        counted = possible & np.asarray(chosen, dtype=bool)
        if (counted == possible).all():
            return Estimate(1.0, 1.0, 1.0)
        return self.player.rate(counted).around(float(self.chances @ counted))
