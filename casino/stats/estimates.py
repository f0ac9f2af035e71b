"""The estimates of one policy, or of the ceiling, at a paytable. Money here is in dollars."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from casino.game.paytable import Paytable, best_payouts, step_tables
from casino.game.paytable_use import indistinguishable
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
ESTIMATES = ("mean_cards", "ev", "house_edge", "clear_rate", "fair_price")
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
        return self.paytable.stake(self.decks) / 100

    @property
    def house_edge(self) -> Estimate:
        return self.ev.map(lambda ev: (0 - ev) / self.stake)

    @property
    def fair_price(self) -> Estimate:
        """The price of one pack at which neither side is ahead."""
        return self.ev.map(lambda ev: (ev + self.stake) / self.decks)

    def price_for_edge(self, edge: float) -> Estimate:
        """The price of one pack at which the house keeps this share of it, at the same pays."""
        return self.fair_price.map(lambda paid: paid / (1 - edge))

    def estimates(self, *names: str) -> dict[str, Any]:
        """The estimates of these names, as JSON gives them."""
        found = {name: getattr(self, name) for name in names}
        return {name: estimate and asdict(estimate) for name, estimate in found.items()}


@dataclass(frozen=True)
class PlayerEstimates(PricedEstimates):
    """Estimates from one tally, each worked out when it is first asked for.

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
        return not (self.sees_every_card and measure in _NOT_BOUNDED)

    @property
    def hands(self) -> int:
        return sum(self.tally.histogram)

    @property
    def decks(self) -> int:
        return len(self.tally.histogram) // 52

    @cached_property
    def counts(self) -> Floats:
        return np.array(self.tally.histogram, dtype=float)

    @cached_property
    def payouts(self) -> list[int]:
        """What a hand is paid in cents, by cards home."""
        if self.sees_every_card:
            return best_payouts(self.paytable, self.decks, self.least)
        payouts = self.paytable.payouts(self.decks)
        if self.stops_at is None:
            return payouts
        return [payouts[min(cards, self.stops_at)] for cards in range(len(payouts))]

    @property
    def top_prize(self) -> float:
        """The most that the paytable offers for a hand, whether or not this player would win it."""
        return max(self.paytable.payouts(self.decks)[self.least :]) / 100

    @property
    def played_for(self) -> Paytable | None:
        """The paytable for which it chose its moves, if it might choose others at this one."""
        then = self.played_at or self.paytable
        return (
            None if indistinguishable(then, self.paytable, self.tally.stakes, self.decks) else then
        )

    @cached_property
    def net_cents(self) -> Floats:
        """What a hand wins, less the stake, by cards home."""
        paid: Floats = np.array(self.payouts, dtype=float)
        return paid - self.paytable.stake(self.decks)

    def to_dict(self) -> dict[str, Any]:
        """Its entry in a run's JSON."""
        if self.clears_only:
            return {"sees_every_card": True, "hands": self.hands} | self.estimates("clear_rate")
        counts = {"hands": self.hands, "histogram": list(self.tally.histogram)}
        if self.sees_every_card:
            upper = {"upper_histogram": list(self.at_best.tally.histogram)}
            return {"sees_every_card": True} | counts | upper | self.estimates(*ESTIMATES)
        return {
            "name": self.name,
            **counts,
            "circled": self.tally.circled,
            "stakes": self.tally.stakes,
            "played_for": self.played_for and self.played_for.in_dollars(),
            "stops_at": self.stops_at,
            **self.estimates(*ESTIMATES),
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
        return replace(self, paytable=paytable)

    def stopping_at(self, cards: int, choices: int) -> "PlayerEstimates":
        """The same hands, each stopped once so many cards are home.

        The intervals allow for that count being picked from so many by what these hands show.
        """
        played = self.tally.histogram
        stopped = (*played[:cards], sum(played[cards:]), *[0] * len(played[cards + 1 :]))
        return replace(
            self,
            tally=replace(self.tally, histogram=stopped),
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
        if self.guide is None:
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
        return self._mean(np.arange(len(self.counts)))

    @cached_property
    def ev(self) -> Estimate:
        """The player's mean result for a hand, after paying the stake."""
        return self._mean(self.net_cents).map(lambda cents: cents / 100)

    @property
    def return_to_player(self) -> Estimate:
        return self.ev.map(lambda ev: 1 + ev / self.stake)

    @cached_property
    def fair_per_card(self) -> Estimate | None:
        """The pay per card at which neither side is ahead, other things unchanged.

        None if there is no one pay per card, or if the hands leave it open: too few cards came
        home to put a limit on it, or the pay for clears returns the stake by itself.
        """
        if step_tables(self.paytable):
            return None
        if self.paytable.clear_pays_cents is None:
            known = self.mean_cards.low >= 0.01
            return self.mean_cards.map(lambda mean: self.stake / mean) if known else None
        prize = self.paytable.clear_pays_cents / 100

        def net(pay: float) -> Floats:
            paid = np.append(pay * np.arange(52 * self.decks), prize)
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
        return self.standard_deviation.map(lambda spread: VOLATILITY_Z * spread / self.stake)

    @cached_property
    def clear_rate(self) -> Estimate:
        return self.rate(np.arange(len(self.counts)) == 52 * self.decks)

    @cached_property
    def profit_rate(self) -> Estimate:
        return self.rate(self.net_cents > 0)

    @cached_property
    def push_rate(self) -> Estimate:
        return self.rate(self.net_cents == 0)

    def payout_table(self) -> list["PayoutRow"]:
        """A row for each number of cards that some hand ended on."""
        payouts, histogram = self.payouts, self.tally.histogram
        as_found = replace(self, bounds=None)  # the bounds do not enclose one count's share
        paid = sum(hits * cents for hits, cents in zip(histogram, payouts, strict=True))
        return [
            PayoutRow(
                cards=cards,
                hits=hits,
                probability=as_found.rate(np.arange(len(histogram)) == cards),
                payout=payouts[cards] / 100,
                share_of_return=hits * payouts[cards] / paid if paid else 0.0,
            )
            for cards, hits in enumerate(histogram)
            if hits
        ]

    def rate(self, chosen: ArrayLike) -> Estimate:
        """The share of hands that end on any of the chosen counts of cards."""
        if not np.any(chosen):  # no hand can, such as a push at $52 and $5 a card
            return Estimate(0.0, 0.0, 0.0)

        def interval(counts: Floats) -> Estimate:
            return self.confidence.rate(int(counts @ np.asarray(chosen)), int(counts.sum()))

        return self._estimate(chosen, interval, lambda counts: interval(counts).high)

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
        basis = self.basis or self
        estimate = interval(basis.counts)
        if self.bounds:
            high = proven_most(basis.at_best.counts)
            estimate = CeilingEstimate(estimate.value, estimate.low, high)
        return estimate.around(float(np.asarray(values, dtype=float) @ self.counts / self.hands))


@dataclass(frozen=True, kw_only=True)
class PayoutRow:
    """How often hands ended on one count of cards, and what they were paid."""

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
