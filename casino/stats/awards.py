"""A player's chance of each award of a paytable, and the other figures of a PAR sheet."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from casino.stats import outcomes
from casino.stats.distribution import Distribution
from casino.stats.estimates import VOLATILITY_Z, PlayerEstimates
from casino.stats.intervals import Estimate, Floats, bisect_threshold

#: The share of sessions whose return lies in a range, as the volatility index has it.
RANGE_HOLDS = 0.9
#: The tilt is sought up to this, on pays that are scaled to run from 0 to 1.
_MOST_TILT = 500

#: Some of a player's outcomes.
Chosen = NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class Award:
    """The counts of cards in a row that pay alike. Money is in dollars."""

    cards: range
    pays: float
    chance: Estimate
    share_of_return: float
    #: Under instalments, whether the whole price was paid.
    bought: bool | None = None
    #: The finished suits whose bonus is in the pay, if it holds any bonus.
    suits: int | None = None

    def to_dict(self) -> dict[str, Any]:
        figures = {k: v for k, v in asdict(self).items() if k != "cards" and v is not None}
        return {"from": self.cards[0], "to": self.cards[-1], **figures}


@dataclass(frozen=True)
class ParFigures:
    """Figures that all come from one set of chances, and so add up to the player's return."""

    player: PlayerEstimates

    @cached_property
    def chances(self) -> Floats:
        """By outcome, which at a flat wager is by cards home.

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
        """Each hand wins just one of these. A span of cards has one for each bonus seen with it."""
        if not self.player.paytable.suit_bonus_cents:
            return self.card_awards
        found = []
        for award, chosen in self._spans():
            seen = np.unique(self.suits[chosen & (self.chances > 0)]).tolist()
            if award.bought is False or not seen:
                found.append(award)
                continue
            for suits in seen:
                some = chosen & (self.suits == suits)
                both = self._award(award.cards, self._cents[some][0], some)
                found.append(replace(both, bought=award.bought, suits=suits))
        return found

    @cached_property
    def card_awards(self) -> list[Award]:
        """Any deal that is not bought, and then from no card up to a clear, before any bonus."""
        return [award for award, _ in self._spans()]

    @cached_property
    def bonus_awards(self) -> list[Award]:
        """The bonus for each number of finished suits. It is paid on top of a card award."""
        bonus, decks = self.player.paytable.suit_bonus_cents, self.player.decks
        return [
            replace(self._award(range(13 * n, 52 * decks + 1), n * bonus, chosen), suits=n)
            for n in range(1, 4 * decks + 1 if bonus else 0)
            for chosen in [self.player.prices.bought & (self.suits == n)]
        ]

    @cached_property
    def suits(self) -> NDArray[np.int64]:
        """The finished suits of each outcome."""
        suits: NDArray[np.int64] = outcomes.unpack(self.player.codes)[2].astype(np.int64)
        return suits

    @property
    def instalments(self) -> Estimate:
        """The part of the mean outlay that is the price, under a wager that has instalments."""
        return self.player.at(replace(self.player.paytable, redeal_fee_cents=0)).outlay

    @property
    def redeal_fees(self) -> Estimate:
        """The rest of the mean outlay."""
        fee = self.player.paytable.redeal_fee_cents / 100
        return self.player.mean_redeals.map(lambda redeals: fee * redeals)

    def of_outlay(self, dollars: float) -> float:
        """Express dollars a hand as a share of the mean outlay."""
        return dollars / (self.player.outlay.value or self.player.stake)

    @property
    def return_to_player(self) -> Estimate:
        if self.player.outlay_varies:  # and so the chances are not tilted
            return self.player.return_to_player
        return self.player.return_to_player.around(self.of_outlay(self._mean_pay / 100))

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
        return self._rate(self._cents == self._cents[self._possible].max())

    @property
    def standard_deviation(self) -> Estimate:
        net = self._cents - self.player.prices.outlays
        variance = self.chances @ (net - self.chances @ net) ** 2
        return self.player.standard_deviation.around(math.sqrt(variance) / 100)

    @property
    def volatility_index(self) -> Estimate:
        return self.standard_deviation.map(lambda each: VOLATILITY_Z * self.of_outlay(each))

    def actual_return(self, hands: int) -> tuple[Estimate, Estimate]:
        """The range of the return of so many hands: by luck alone, and with the mean's error."""
        mean, outlays = self.return_to_player, self.player.prices.outlays

        @cache
        def surplus(share: float) -> Distribution:
            return Distribution.of((self._cents - share * outlays).round(), self.chances).total(
                hands
            )

        def quantile(chance: float) -> float:
            """The return is at most r just when the payouts less r times the outlays are at most 0.

            With a fixed outlay one step of Newton's method finds that r, from anywhere.
            """
            share, steps = (mean.value, 2) if self.player.outlay_varies else (0.0, 1)
            for _ in range(steps):
                share += self.of_outlay(surplus(share).quantile(chance) / 100) / hands
            return max(share, 0.0)

        low, high = map(quantile, ((1 - RANGE_HOLDS) / 2, (1 + RANGE_HOLDS) / 2))
        wider = max(0.0, low + mean.low - mean.value), high + mean.high - mean.value
        return Estimate(mean.value, low, high), Estimate(mean.value, *wider)

    @cached_property
    def _cents(self) -> Floats:
        """What each outcome wins, even one beyond where this player stops."""
        player = self.player
        return outcomes.price(player.codes, player.paytable, player.decks).payouts

    @cached_property
    def _mean_pay(self) -> float:
        return float(self.chances @ self._cents)

    @cached_property
    def _possible(self) -> Chosen:
        """No hand ends below the cards that are home at once."""
        return self.player.cards >= self.player.least

    def _spans(self) -> Iterator[tuple[Award, Chosen]]:
        """Yield each card award, with the outcomes that win it."""
        paytable, cards, bought = self.player.paytable, self.player.cards, self.player.prices.bought
        pays, is_offered = paytable.payouts(self.player.decks), not bought.all()
        if is_offered:
            left = self._award(range(cards[~bought].max() + 1), 0, ~bought)
            yield replace(left, bought=False), ~bought
        for cents, alike in groupby(range(len(pays)), pays.__getitem__):
            counts = list(alike)
            chosen = bought & np.isin(cards, counts)
            award = self._award(range(counts[0], counts[-1] + 1), cents, chosen)
            yield replace(award, bought=is_offered or None), chosen

    def _award(self, cards: range, cents: float, chosen: Chosen) -> Award:
        chance, paid = self._rate(chosen), self._mean_pay
        share = float(chance.value * cents / paid) if paid else 0.0
        return Award(cards=cards, pays=float(cents) / 100, chance=chance, share_of_return=share)

    def _rate(self, chosen: ArrayLike) -> Estimate:
        """The rate of no possible outcome, or of them all, is known exactly."""
        counted = self._possible & np.asarray(chosen, dtype=bool)
        if (is_sure := (counted == self._possible).all()) or not counted.any():
            return Estimate(*[float(is_sure)] * 3)
        return self.player.rate(counted).around(float(self.chances @ counted))
