"""The estimates of one policy, or of the ceiling, at a paytable. Money here is in dollars."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from casino.game.outcome import Outcome
from casino.game.paytable import Paytable, best_payouts, step_tables
from casino.game.paytable_use import indistinguishable
from casino.game.rules import Rules, cards_home_at_once
from casino.stats import outcomes
from casino.stats.control_variate import ControlVariate
from casino.stats.intervals import CeilingEstimate, Confidence, Estimate, Floats
from casino.stats.runs import SolverBounds, Tally

#: The solver's name in tables and charts, and in CSV and the library.
CEILING, CEILING_KEY = "seeing every card", "ceiling (sees every card)"
#: Gaming's volatility index is the standard deviation per unit staked, times the z of 90%.
VOLATILITY_Z = 1.645
#: These do not rise with the cards home, so the solver's two tallies do not enclose them.
_NOT_BOUNDED = ("push_rate", "standard_deviation", "volatility_index")

#: The estimates of a run's summary, and those that a full report adds.
ESTIMATES = ("mean_cards", "ev", "house_edge", "clear_rate", "fair_price", "outlay")
#: These are given only under a wager that depends on the play.
PLAY_ESTIMATES = ("bought_rate", "mean_redeals")
FURTHER_ESTIMATES = (
    "return_to_player",
    "standard_deviation",
    "volatility_index",
    "profit_rate",
    "push_rate",
    "fair_per_card",
)


class PricedEstimates(ABC):
    """The estimates that follow from an expected value and a paytable."""

    paytable: Paytable

    @property
    @abstractmethod
    def decks(self) -> int: ...

    @property
    @abstractmethod
    def ev(self) -> Estimate: ...

    @property
    def stake(self) -> float:
        """The whole price of a hand."""
        return self.paytable.stake(self.decks) / 100

    @property
    def outlay_varies(self) -> bool:
        """Whether one hand may cost more than another."""
        return False

    @property
    def outlay(self) -> Estimate:
        """All that the player pays for a hand, on average."""
        return Estimate(self.stake, self.stake, self.stake)

    def surplus(self, share: float) -> Estimate:
        """The mean payout, less this share of the mean outlay."""
        return self.ev.map(lambda ev: ev + (1 - share) * self.stake)

    @cached_property
    def house_edge(self) -> Estimate:
        """1 - mean payout / mean outlay, and 0 for a player who has paid nothing.

        Where the outlay varies, the interval is Fieller's: the returns at which the `surplus` may
        be 0. No hand wins without paying the whole price, which limits the return.
        """
        if not self.outlay_varies:
            return self.ev.map(lambda ev: (0 - ev) / self.stake)
        surplus, most = cache(self.surplus), top_prize(self.paytable, self.decks) / self.stake
        returned = 1 + self.ev.value / self.outlay.value if self.outlay.value else 1.0
        low = _root(lambda share: -surplus(share).low, 0, returned) if surplus(0).low > 0 else 0
        high = _root(lambda share: -surplus(share).high, min(returned, most), most)
        return type(self.ev)(1 - returned, 1 - high, 1 - low).around(1 - returned)

    @property
    def fair_price(self) -> Estimate:
        """The price of one pack at which neither side is ahead.

        Any change of price falls on the first instalment, which every hand pays.
        """
        return self.ev.map(lambda ev: (ev + self.stake) / self.decks)

    def price_for_edge(self, edge: float) -> Estimate:
        """The price of one pack at which the house keeps this share of the outlay."""
        if not self.outlay_varies:
            return self.fair_price.map(lambda paid: paid / (1 - edge))
        return self.surplus(1 - edge).map(lambda x: (self.stake + x / (1 - edge)) / self.decks)

    @property
    def least_edge(self) -> float:
        """Of a ceiling: the least house edge against any player whom it bounds."""
        return self.edge_floor(self.ev.high)

    def edge_floor(self, gain: float) -> float:
        """The least house edge against a player who expects at most this much, at any outlay.

        One who loses is paid at most the top prize. One who gains pays the first instalment, and
        the rest at least as often as it takes top prizes to make that gain.
        """
        if not (gain and _charges_for_play(self.paytable)):
            return (0 - gain) / self.stake
        top = top_prize(self.paytable, self.decks)
        if gain < 0:
            return -gain / min(
                top - gain, math.inf if self.paytable.redeal_fee_cents else self.stake
            )
        first = self.paytable.outlay(Outcome(0, instalments=1), self.decks) / 100
        bought = min((first + gain) / max(top - self.stake + first, gain), 1)
        return -gain / (first + bought * (self.stake - first))

    def safe_price(self, edge: float) -> Estimate:
        """Of a ceiling: at the top of this range, nobody whom it bounds leaves a smaller edge."""
        if not _charges_for_play(self.paytable):
            return self.price_for_edge(edge)
        kept = max(edge, 0) / (1 - edge) * top_prize(self.paytable, self.decks) / self.decks
        price = self.price_for_edge(edge)
        return replace(price, high=max(price.high, self.fair_price.high + kept))

    def estimates(self, *names: str) -> dict[str, Any]:
        """The estimates of these names, as JSON gives them."""
        found = {name: getattr(self, name) for name in names}
        return {name: estimate and asdict(estimate) for name, estimate in found.items()}


def _charges_for_play(paytable: Paytable) -> bool:
    return bool(paytable.instalments_cents or paytable.redeal_fee_cents)


def top_prize(paytable: Paytable, decks: int, least: int = 0) -> float:
    """The most that a paytable offers for a hand that starts with `least` cards home."""
    pays = list(enumerate(paytable.payouts(decks)))[least:]
    return max(cents + cards // 13 * paytable.suit_bonus_cents for cards, cents in pays) / 100


@dataclass(frozen=True)
class PlayerEstimates(PricedEstimates):
    """Estimates from one tally, each worked out when it is first asked for.

    Its arrays have an entry for each outcome that some hand had, and for the extremes that one
    could have had. At a flat wager those are just the counts of cards, from 0 up.

    For the ceiling, `tally` is the best that the solver found. A value and its low end come from
    that and the high end from what it could not rule out, so an undecided deal counts as its worst
    for one end and as its best for the other.
    """

    tally: Tally
    paytable: Paytable
    confidence: Confidence
    #: The solver's result, for the ceiling.
    bounds: SolverBounds | None = None
    #: The hands from which intervals are made, if not all of them. See `pooling.pool`.
    basis: "PlayerEstimates | None" = None
    #: The paytable at which the hands were played.
    played_at: Paytable | None = None
    #: The cards that are home before the first move, so that no play can stop at fewer.
    least: int = 0
    #: A policy whose longer run may narrow the means. See `narrowed_by`.
    guide: ControlVariate | None = None
    #: The cards at which every hand is stopped, in place of where the policy went on to.
    stops_at: int | None = None
    #: The redeals that the rules allow, if they set a limit.
    redeal_limit: int | None = None
    #: The rest of the price is bought unless that loses. A person makes that choice themselves.
    settles: bool = True

    @classmethod
    def of(
        cls, tally: Tally, rules: Rules, paytable: Paytable, confidence: Confidence, **more: Any
    ) -> "PlayerEstimates":
        """With the bounds that these rules set on a hand."""
        limit = rules.passes - 1 if isinstance(rules.passes, int) else None
        least = cards_home_at_once(rules)
        return cls(tally, paytable, confidence, least=least, redeal_limit=limit, **more)

    @property
    def name(self) -> str:
        return CEILING if self.sees_every_card else self.name_for(self.tally.name)

    def name_for(self, policy: str) -> str:
        """Its name, if its policy goes by this one."""
        return policy if self.stops_at is None else f"{policy} stopping at {self.stops_at}"

    @property
    def sees_every_card(self) -> bool:
        return self.bounds is not None

    @property
    def clears_only(self) -> bool:
        """The solver was asked only whether deals clear, so no figure in dollars means anything."""
        return self.bounds is not None and self.bounds.settings.winnable

    def has(self, measure: str) -> bool:
        """Whether the estimate of that name means anything for this player."""
        if self.clears_only:
            return measure == "clear_rate"
        if measure in PLAY_ESTIMATES:
            return self.paytable.depends_on_play
        return not (self.sees_every_card and measure in _NOT_BOUNDED)

    @property
    def hands(self) -> int:
        return sum(self.tally.histogram)

    @property
    def decks(self) -> int:
        return len(self.tally.histogram) // 52

    @cached_property
    def codes(self) -> outcomes.Codes:
        """The outcomes, in the order of every other array."""
        if not self._by_outcome:
            return outcomes.extremes(self.decks, None)
        sides = [side for each in (self, self.basis) if each for side in (each, each.at_best)]
        seen = np.concatenate([outcomes.codes_of(side._hands) for side in sides])
        # Passes without a limit have no useful bound: see "Passes without a limit" in the manual.
        redeals = max(52 * self.decks, 2 * int(outcomes.unpack(seen)[1].max(initial=0)))
        redeals = redeals if self.redeal_limit is None else min(redeals, self.redeal_limit)
        return np.union1d(seen, outcomes.extremes(self.decks, redeals))

    @cached_property
    def cards(self) -> NDArray[np.int64]:
        """The cards home of each outcome."""
        return self.codes.astype(np.uint8).astype(np.int64)

    @cached_property
    def counts(self) -> Floats:
        """The hands that had each outcome."""
        return self._counts_of(self)

    @cached_property
    def pays(self) -> list[int]:
        """What its cards are paid in cents, by their count."""
        if self.sees_every_card and not self._by_outcome:
            return best_payouts(self.paytable, self.decks, self.least)
        pays = self.paytable.payouts(self.decks)
        if self.stops_at is None:
            return pays
        return [pays[min(cards, self.stops_at)] for cards in range(len(pays))]

    @cached_property
    def prices(self) -> outcomes.Prices:
        """What each outcome is paid and costs, in cents."""
        return outcomes.price(self.codes, self.paytable, self.decks, self.pays, settle=self.settles)

    @property
    def payouts(self) -> Floats:
        """What each outcome is paid, in cents."""
        return self.prices.payouts

    @property
    def top_prize(self) -> float:
        """The most that the paytable offers for a hand, whether or not this player would win it."""
        return top_prize(self.paytable, self.decks, self.least)

    @property
    def played_for(self) -> Paytable | None:
        """The paytable for which it chose its moves, if it might choose others at this one."""
        then = self.played_at or self.paytable
        return (
            None if indistinguishable(then, self.paytable, self.tally.stakes, self.decks) else then
        )

    @cached_property
    def net_cents(self) -> Floats:
        """What each outcome is paid, less its outlay."""
        return self.prices.net

    def to_dict(self) -> dict[str, Any]:
        """Its entry in a run's JSON."""
        if self.clears_only:
            return {"sees_every_card": True, "hands": self.hands} | self.estimates("clear_rate")
        counts = {"hands": self.hands, "histogram": list(self.tally.histogram)}
        estimates = self.estimates(*ESTIMATES, *filter(self.has, PLAY_ESTIMATES))
        if self.sees_every_card:
            upper = {"upper_histogram": list(self.at_best.tally.histogram)}
            return {"sees_every_card": True} | counts | upper | estimates
        return {
            "name": self.name,
            **counts,
            "circled": self.tally.circled,
            "stakes": self.tally.stakes,
            "played_for": self.played_for and self.played_for.in_dollars(),
            "stops_at": self.stops_at,
            **estimates,
            "narrowed": self.narrowing(),
        }

    def narrowing(self) -> dict[str, Any] | None:
        """Describe the control variate in use, if any, as JSON gives it."""
        if (guide := self.narrowed_by) is None:
            return None
        return {
            "by": guide.name,
            "hands": guide.hands,
            "paired_hands": guide.paired_hands,
            "plain": self.plain.estimates("mean_cards", "ev", "house_edge"),
        }

    def at(self, paytable: Paytable) -> "PlayerEstimates":
        """The same hands, priced differently."""
        return replace(self, paytable=paytable, basis=self.basis and self.basis.at(paytable))

    def stopping_at(self, cards: int, choices: int) -> "PlayerEstimates":
        """The same hands, each stopped once so many cards are home.

        The intervals allow for that count being picked from so many by what these hands show.
        """
        played = self.tally.histogram
        stopped = (*played[:cards], sum(played[cards:]), *[0] * len(played[cards + 1 :]))
        return replace(
            self,
            tally=replace(self.tally, histogram=stopped, outcomes=None),
            confidence=self.confidence.shared_by(choices),
            basis=self.basis and self.basis.stopping_at(cards, choices),
            guide=None,
            stops_at=cards,
        )

    @cached_property
    def plain(self) -> "PlayerEstimates":
        """From its own hands alone."""
        return replace(self, guide=None) if self.guide else self

    @cached_property
    def narrowed_by(self) -> ControlVariate | None:
        """The guide, unless it is no help at this paytable. Rates never use it."""
        if self.guide is None or self.paytable.depends_on_play:
            return None
        width = self.guide.mean(self.net_cents, self.confidence).width
        return self.guide if width < 100 * self.plain.ev.width else None

    @cached_property
    def at_best(self) -> "PlayerEstimates":
        """The ceiling if every undecided deal came out at its proven bound."""
        basis = self.basis and self.basis.at_best
        return replace(self, tally=self.bounds.upper, basis=basis) if self.bounds else self

    @cached_property
    def mean_cards(self) -> Estimate:
        return self._mean(self.cards)

    @cached_property
    def ev(self) -> Estimate:
        """The player's mean result for a hand, after paying for it."""
        return self._mean(self.net_cents).map(lambda cents: cents / 100)

    @property
    def outlay_varies(self) -> bool:
        return bool(np.ptp(self.prices.outlays))

    @cached_property
    def outlay(self) -> Estimate:
        return self._mean(self.prices.outlays / 100) if self.outlay_varies else super().outlay

    def surplus(self, share: float) -> Estimate:
        return self._mean((self.payouts - share * self.prices.outlays) / 100)

    @cached_property
    def bought_rate(self) -> Estimate:
        """The share of deals whose whole price was paid."""
        bought = self.prices.bought
        return Estimate(1.0, 1.0, 1.0) if bought.all() else self.rate(bought)

    @cached_property
    def mean_redeals(self) -> Estimate:
        return self._mean(outcomes.unpack(self.codes)[1])

    @property
    def return_to_player(self) -> Estimate:
        if self.outlay_varies:
            return self.house_edge.map(lambda edge: 1 - edge)
        return self.ev.map(lambda ev: 1 + ev / self.stake)

    @cached_property
    def fair_per_card(self) -> Estimate | None:
        """The pay per card at which neither side is ahead, other things unchanged.

        None if there is no one pay per card, or if the hands leave it open: too few cards came
        home to put a limit on it, or the pay for clears returns the stake by itself.
        """
        if step_tables(self.paytable):
            return None
        prize = self.paytable.clear_pays_cents
        if prize is None and not self._by_outcome:
            known = self.mean_cards.low >= 0.01
            return self.mean_cards.map(lambda mean: self.stake / mean) if known else None

        def net(pay: float) -> Floats:
            paid = pay * np.arange(52 * self.decks + 1.0)
            paid[-1] = paid[-1] if prize is None else prize / 100
            if self._by_outcome:
                return outcomes.price(self.codes, self.paytable, self.decks, 100 * paid).net / 100
            return (np.maximum.accumulate(paid) if self.sees_every_card else paid) - self.stake

        @cache
        def ev(pay: float) -> Estimate:
            return self._mean(net(pay))

        most = 100 * self.stake
        if ev(0).value >= 0 or ev(most).low <= 0:
            return None
        value = _root(lambda pay: ev(pay).value, 0, most)
        low = 0.0 if ev(0).high >= 0 else _root(lambda pay: ev(pay).high, 0, value)
        return Estimate(value, low, _root(lambda pay: ev(pay).low, value, most))

    @cached_property
    def standard_deviation(self) -> Estimate:
        """Of one hand's result. Its square is a bounded mean too, so it gets the same interval."""
        if self.guide:
            return self.plain.standard_deviation
        squares = self._mean((self.net_cents / 100 - self.ev.value) ** 2)
        # Squares about the measured mean exceed those about the true one by its error squared.
        low = max(0.0, squares.low - self.ev.margin**2)
        high = min(squares.high, (float(np.ptp(self.net_cents)) / 200) ** 2)
        return Estimate(squares.value, low, max(high, squares.value)).map(math.sqrt)

    @property
    def volatility_index(self) -> Estimate:
        staked = self.outlay.value or self.stake
        return self.standard_deviation.map(lambda spread: VOLATILITY_Z * spread / staked)

    @cached_property
    def clear_rate(self) -> Estimate:
        return self.rate(self.cards == 52 * self.decks)

    @cached_property
    def profit_rate(self) -> Estimate:
        return self.rate(self.net_cents > 0)

    @cached_property
    def push_rate(self) -> Estimate:
        return self.rate(self.net_cents == 0)

    def payout_table(self) -> list["PayoutRow"]:
        """A row for each number of cards that some hand ended on, and each payout for it."""
        cards, payouts, counts = self.cards, self.payouts, self.counts
        paid, rows = float(counts @ payouts), []
        for count, cents in sorted(set(zip(cards[counts > 0], payouts[counts > 0], strict=True))):
            chosen = (cards == count) & (payouts == cents)
            hits = int(counts @ chosen)
            # Not by `rate`, as the solver's bounds do not enclose one row's share.
            share = self._share(chosen, self._basis_counts).around(hits / self.hands)
            row = PayoutRow(
                cards=int(count),
                hits=hits,
                probability=share,
                payout=float(cents) / 100,
                share_of_return=hits * float(cents) / paid if paid else 0.0,
            )
            rows.append(row)
        return rows

    def rate(self, chosen: ArrayLike) -> Estimate:
        """The share of hands that have any of the chosen outcomes."""
        if not (np.any(chosen) or self._by_outcome):  # such as a push at $52 and $5 a card
            return Estimate(0.0, 0.0, 0.0)
        interval = partial(self._share, chosen)
        return self._estimate(chosen, interval, lambda counts: interval(counts).high)

    def _share(self, chosen: ArrayLike, counts: Floats) -> Estimate:
        return self.confidence.rate(int(counts @ np.asarray(chosen)), int(counts.sum()))

    @property
    def _by_outcome(self) -> bool:
        """Whether its hands must be told apart by more than their cards."""
        return self.paytable.depends_on_play and not self.clears_only

    @property
    def _hands(self) -> outcomes.OutcomeCounts:
        if not self._by_outcome:
            return {Outcome(cards): hands for cards, hands in enumerate(self.tally.histogram)}
        assert self.tally.outcomes is not None
        return self.tally.outcomes

    def _counts_of(self, other: "PlayerEstimates") -> Floats:
        hands, counts = other._hands, np.zeros(len(self.codes))
        counts[np.searchsorted(self.codes, outcomes.codes_of(hands))] = list(hands.values())
        return counts

    @cached_property
    def _basis_counts(self) -> Floats:
        return self._counts_of(self.basis) if self.basis else self.counts

    @cached_property
    def _best_counts(self) -> Floats:
        return self._counts_of((self.basis or self).at_best)

    def _mean(self, values: ArrayLike) -> Estimate:
        if self.narrowed_by:
            return self.narrowed_by.mean(values, self.confidence)
        mean, most = self.confidence.mean, self.confidence.proven_most
        return self._estimate(values, partial(mean, values), partial(most, values))

    def _estimate(
        self,
        values: ArrayLike,
        interval: Callable[[Floats], Estimate],
        proven_most: Callable[[Floats], float],
    ) -> Estimate:
        estimate = interval(self._basis_counts)
        if self.bounds:
            high = max(proven_most(self._best_counts), estimate.high)
            estimate = CeilingEstimate(estimate.value, estimate.low, high)
        return estimate.around(float(np.asarray(values, dtype=float) @ self.counts / self.hands))


@dataclass(frozen=True, kw_only=True)
class PayoutRow:
    """How often hands ended on one count of cards with one payout."""

    cards: int
    hits: int
    probability: Estimate
    payout: float
    share_of_return: float


def _root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Where a function that is close to a line passes 0, by false position (Illinois)."""
    (far, at_far), (near, at_near) = (low, rising(low)), (high, rising(high))
    for _ in range(60):
        if at_near * at_far >= 0:
            break
        point = near - at_near * (near - far) / (at_near - at_far)
        at_point = rising(point)
        if abs(at_point) <= 1e-7 * abs(rising(low)):
            return point
        far, at_far = (near, at_near) if at_point * at_near < 0 else (far, at_far / 2)
        near, at_near = point, at_point
    return near if abs(at_near) < abs(at_far) else far
