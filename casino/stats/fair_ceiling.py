"""The fair ceiling: the all-seeing mean, less the drop that not seeing costs at the least."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from casino.game.outcome import Outcome
from casino.game.paytable import Paytable, best_payouts
from casino.game.rules import Rules, cards_home_at_once
from casino.stats import pooling, tuned_bet
from casino.stats.estimates import PricedEstimates
from casino.stats.intervals import CeilingEstimate, Confidence, Estimate
from casino.stats.outcomes import differ_only_in_price
from casino.stats.runs import PARTS_OF_A_CARD, FairTally, Run, SolverBounds

FAIR_CEILING = "limit for fair play"
MEASURES = ("mean_cards", "ev", "house_edge", "fair_price")


@dataclass(frozen=True)
class FairCeiling(PricedEstimates):
    """The fair ceiling's estimates at a paytable.

    Each figure estimates a bound. Only the end that favours the player bounds the game too.
    """

    tally: FairTally
    rules: Rules
    paytable: Paytable
    confidence: Confidence
    #: Those that the tally adds up.
    runs: Sequence[Run]
    #: All the runs that have a fair ceiling, from which those were chosen.
    offered: Sequence[Run]

    name = FAIR_CEILING
    played_for = None

    @classmethod
    def of(cls, runs: Sequence[Run], paytable: Paytable, level: float) -> "FairCeiling | None":
        """From the runs whose bound is the closest: of most worlds, and then of these pays."""
        offered = [run for run in runs if run.fair]
        if not offered:
            return None
        ranks = [(run.fair and run.fair.worlds, _was_found_for(run, paytable)) for run in offered]
        closest = [run for run, rank in zip(offered, ranks, strict=True) if rank == max(ranks)]
        pool = pooling.pool(closest, level, pooling.FOUND)
        first, *others = (run.fair for run in pool.basis if run.fair)
        return cls(
            sum(others, first), runs[0].rules, paytable, pool.confidence, pool.basis, offered
        )

    def at(self, paytable: Paytable) -> "FairCeiling":
        return self.of(self.offered, paytable, self.confidence.level) or self

    def to_dict(self) -> dict[str, Any]:
        counts = {"samples": self.hands, "worlds": self.tally.worlds, "loose": self.tally.loose}
        return counts | self.estimates(*MEASURES)

    def has(self, measure: str) -> bool:
        return measure in MEASURES

    @property
    def hands(self) -> int:
        """Its samples."""
        return self.tally.samples

    @property
    def is_borrowed(self) -> bool:
        """Whether the drop in dollars is only what the drop in cards implies, and so too small."""
        is_linear = min(self._margins) == max(self._margins) and not self.paytable.depends_on_play
        return not (self._has_own_drops or is_linear)

    @cached_property
    def mean_cards(self) -> Estimate:
        cards = range(self.rules.cards + 1)
        return self._bound(cards, 1 / PARTS_OF_A_CARD)

    @cached_property
    def ev(self) -> Estimate:
        pays = _payouts(self.paytable, self.rules)
        if self._has_own_drops:
            paid = self._bound(pays, 1, in_cents=True)
        else:  # each card that is lost costs at least what the cheapest card pays
            paid = self._bound(pays, min(self._margins) / PARTS_OF_A_CARD)
        return paid.map(lambda cents: cents / 100 - self.stake)

    @cached_property
    def house_edge(self) -> Estimate:
        """What its result implies, since a player with another outlay may keep a larger share."""
        return self.ev.map(self.edge_floor)

    @property
    def plain_undecided(self) -> int | None:
        """The plain deals that the solver left undecided. None if a run kept only their bounds."""
        tally = self.tally
        is_known = sum(tally.found.values()) == sum(tally.all_seeing.values())
        return tally.undecided if is_known else None

    @cached_property
    def plain_deals(self) -> SolverBounds | None:
        """The solver's result on the plain deals.

        Bounds alone pass for it only in a game that the solver can decide, as it did the own deals.
        """
        tally, own = self.tally, pooling.total_bounds(self.runs)
        found = tally.all_seeing if self.plain_undecided is None else tally.found
        if self.plain_undecided is None and own.found.histogram != own.upper.histogram:
            return None
        return SolverBounds(
            settings=replace(own.settings, budget=max(own.settings.budget // tally.worlds, 1)),
            found=replace(own.found, histogram=self._histogram(found)),
            upper=replace(own.upper, histogram=self._histogram(tally.all_seeing)),
        )

    def _bound(self, pays: Sequence[int], unit: float, *, in_cents: bool = False) -> Estimate:
        """The plain deals' mean pay less the mean drop. A set of worlds is one observation."""
        drops = self.tally.cent_drops if in_cents else self.tally.card_drops
        values = self.tally.values if in_cents and self.paytable.depends_on_play else None
        least, most = pays[self._least], pays[-1]
        counts = self._histogram(self.tally.all_seeing)
        others = [(pays[cards], deals) for cards, deals in self._other_deals.items()]
        if values is not None:
            others = list(values.items())
            pays, counts = [least, most, *values], (0, 0, *values.values())
        if self.tally.worlds == 1 or not unit or least == most:
            seeing = self.confidence.mean(pays, counts)
            value, low, high = seeing.value, seeing.low, self.confidence.proven_most(pays, counts)
        else:
            each = self.confidence.shared_by(2)
            sizes = {size * unit: n for size, n in drops.items()}
            seeing = each.mean(pays, counts)
            drop = each.mean([0, most - least, *sizes], [0, 0, *sizes.values()])
            value, low = seeing.value - drop.value, seeing.low - drop.high
            if values is None and self._suits_a_tuned_bet:
                value, high = self._by_tuned_bet(pays, unit, in_cents)
            else:
                shortfalls: Counter[float] = Counter()
                for paid, deals in others:
                    shortfalls[most - paid] += deals
                high = most - self.confidence.proven_least_sum(shortfalls, sizes)
        ends = value, min(low, value), max(high, value)
        return CeilingEstimate(*(max(end, least) for end in ends))

    @property
    def _suits_a_tuned_bet(self) -> bool:
        """Whether there are enough samples, each with its row, and their number was fixed."""
        rows = len(self.tally.rows)
        return tuned_bet.FEWEST_SETS <= rows == self.hands and not self.confidence.anytime

    def _by_tuned_bet(self, pays: Sequence[int], unit: float, in_cents: bool) -> tuned_bet.Limit:
        rows, least = self.tally.rows, self._least
        worlds = np.zeros((len(rows), len(pays)))
        for shares, row in zip(worlds, rows, strict=True):
            shares[: len(row.weights)] = np.divide(row.weights, self.tally.worlds)
        drops = np.array([row.cent_drop if in_cents else row.card_drop for row in rows]) * unit
        plain = np.array(self._histogram(self._other_deals)[least:], float)
        paid = np.array(pays[least:], float)
        return tuned_bet.bound_limit(paid, plain, worlds[:, least:], drops, self.confidence.tail)

    @cached_property
    def _other_deals(self) -> dict[int, int]:
        """The plain deals that are independent of the drops: all but each sample's own.

        An own deal counts at least the cards that the solver found in it. Where that leaves a
        choice the lowest count is taken out, which can only raise the bound.
        """
        others, owed = {}, 0
        for cards, own in enumerate(pooling.total_tally(self.runs, pooling.FOUND).histogram):
            left = self.tally.all_seeing.get(cards, 0) - own - owed
            owed = max(0, -left)
            if left > 0:
                others[cards] = left
        return others

    def _histogram(self, deals: Mapping[int, int]) -> tuple[int, ...]:
        return tuple(deals.get(cards, 0) for cards in range(self.rules.cards + 1))

    @property
    def decks(self) -> int:
        return self.rules.decks

    @property
    def _least(self) -> int:
        return cards_home_at_once(self.rules)

    @property
    def _margins(self) -> list[int]:
        return [b - a for a, b in pairwise(_payouts(self.paytable, self.rules)[self._least :])]

    @property
    def _has_own_drops(self) -> bool:
        return bool(self.tally.cent_drops) and _was_found_for(self.runs[0], self.paytable)


def _was_found_for(run: Run, paytable: Paytable) -> bool:
    if paytable.depends_on_play or run.paytable.depends_on_play:
        return differ_only_in_price(paytable, run.paytable, run.rules.decks)
    return _payouts(paytable, run.rules) == _payouts(run.paytable, run.rules)


def _payouts(paytable: Paytable, rules: Rules) -> list[int]:
    """By the most cards that can go home: a bound on the net result plus the whole price.

    It leaves out the fees, and counts every suit that so many cards could finish. A player who
    stops at the deal saves the later instalments.
    """
    saved = paytable.left_to_pay(Outcome(0, instalments=1), rules.decks)
    return [
        max(pay + paytable.suit_bonus_cents * (cards // 13), saved)
        for cards, pay in enumerate(best_payouts(paytable, rules.decks, cards_home_at_once(rules)))
    ]
