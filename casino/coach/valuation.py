"""Estimate what lines of play are paid, by rolling them out in the same sampled worlds.

What a line is *paid* is its net result plus the whole price. So fees come off it, and an instalment
that is never bought adds to it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import hypot, sqrt
from typing import NamedTuple

import numpy as np

from casino.coach.calibration import expected_pay, read_calibration, read_cost_scales
from casino.coach.findings import clipped, pay_limits
from casino.engine.table import Table
from casino.game.cards import Move
from casino.game.outcome import Outcome
from casino.jit.structs import IntArray, Records
from casino.position.hand import View
from casino.position.move_text import cards_sent
from casino.stats.intervals import Estimate, Floats
from casino.strategy.evaluator import families
from casino.strategy.evaluator.weights import WEIGHTS
from casino.strategy.instalments import is_unpaid, outcome_after
from casino.strategy.plan_selection import best_from, classify_position, priced_table
from casino.strategy.rollout import new_rollout_workspace, rollout, sample_results, start_sampling
from casino.strategy.search_params import SearchParams, params_for
from casino.strategy.stakes import Stakes

_Z = 1.96
_MOST_WORLDS = 20_000
#: The method cannot tell apart two lines that differ by this share of a hand's own scatter.
_RESOLUTION = 0.005


class _SampleBudget(NamedTuple):
    search: int  # the positions of a search
    hand: int  # about the work that `expert` does in a hand


_BUDGETS = {
    families.ONE_PASS: _SampleBudget(60, 100_000),
    families.SINGLES: _SampleBudget(500, 600_000),
    families.PACKETS: _SampleBudget(500, 600_000),
    families.COUNTED_PACKETS: _SampleBudget(500, 400_000),
    families.TWO_PACKS: _SampleBudget(500, 400_000),
    families.KLONDIKE: _SampleBudget(200, 300_000),
    families.KLONDIKE_PILES: _SampleBudget(200, 300_000),
    families.KLONDIKE_REDEALS: _SampleBudget(300, 800_000),
    families.HIDDEN_PACKETS: _SampleBudget(500, 600_000),
    families.PAID_PASSES: _SampleBudget(300, 600_000),
}


@dataclass(frozen=True)
class Variation:
    """Moves as far as the next new card, or to the end of the hand."""

    moves: tuple[Move, ...]
    #: The least and the most that it pays, where no unseen card has a say in that.
    known: tuple[float, float] | None = None
    #: It only looks through the stock.
    is_look: bool = False

    def after(self, moves: int) -> "Variation":
        return Variation(self.moves[moves:], self.known, self.is_look)


@dataclass(frozen=True)
class PayoutSample:
    """Dollars paid, by line and world."""

    lines: Sequence[Variation]
    paid: Floats
    block: int  # so many worlds try each unseen card once in every place
    limits: Sequence[tuple[float, float]]  # the least and the most that each line can be paid
    #: What a difference of two sampled lines is multiplied by. See `read_cost_scales`.
    cost_scale: float = 1.0

    def led_by(self, line: int) -> "PayoutSample":
        """Move a line to the first place."""
        order = sorted(range(len(self.lines)), key=lambda each: each != line)
        lines, limits = [self.lines[n] for n in order], [self.limits[n] for n in order]
        return replace(self, lines=lines, paid=self.paid[order], limits=limits)

    def mean(self, line: int) -> Estimate:
        """Estimate a line's pay."""
        value, margin = float(self.paid[line].mean()), self._margin(self.paid[line])
        sampled = Estimate(value, value - margin, value + margin + self._unproven(line))
        return clipped(sampled, *self.limits[line])

    def cost(self, line: int) -> Estimate:
        """Estimate how much less a line is paid than the first."""
        is_sampled = not (self.lines[0].known or self.lines[line].known)
        gaps = (self.paid[0] - self.paid[line]) * (self.cost_scale if is_sampled else 1)
        value, margin = float(gaps.mean()), hypot(self._margin(gaps), self.resolution)
        low, high = value - margin - self._unproven(line), value + margin + self._unproven(0)
        (least, most), (own_least, own_most) = self.limits[0], self.limits[line]
        return clipped(Estimate(value, low, high), least - own_most, most - own_least)

    @property
    def resolution(self) -> float:
        return _RESOLUTION * float(self.paid.std(axis=1).max())

    def _unproven(self, line: int) -> float:
        least, most = self.lines[line].known or (0.0, 0.0)
        return most - least

    def _margin(self, values: Floats) -> float:
        """Return the 95% margin of the mean, by whole blocks once there are enough of them."""
        if len(values) >= 20 * self.block:
            values = values.reshape(-1, self.block).mean(axis=1)
        return _Z * float(values.std(ddof=1)) / sqrt(len(values)) if len(values) > 1 else 0.0


class Valuer:
    """Samples the pay of lines. Use one for each thread."""

    def __init__(self) -> None:
        self._work, self._calibration = new_rollout_workspace(), read_calibration()
        self._cost_scales = read_cost_scales()

    def samples(
        self, view: View, lines: Sequence[Variation], hands: float
    ) -> Iterator[PayoutSample]:
        """Yield ever larger samples, until about the work of `hands` of `expert`'s is done."""
        stakes = Stakes.in_dollars(view.paytable, view.rules.decks)
        family, params = self._start(view.table, stakes)
        tried = [line for line in lines if line.known is None]
        # Every rollout takes a free look by itself.
        plans = [[] if line.is_look else [m.code for m in line.moves[::-1]] for line in tried]
        block, work = max(len(view.unseen), 1), hands * _BUDGETS[family].hand
        paid, worlds = np.empty((len(tried), 0)), block * -(-24 // block)
        limits = [line.known or _limits(view, line.moves) for line in lines]
        scale = self._cost_scales.get(families.FAMILIES[family], 1.0)
        while worlds:
            results = sample_results(self._work, WEIGHTS[family], params, plans, worlds)
            paid = np.hstack([paid, self._paid(view, stakes, family, tried, results)])
            rows, size = iter(paid), paid.shape[1]
            every = [np.full(size, line.known[0]) if line.known else next(rows) for line in lines]
            if is_unpaid(view):  # the rest need not be bought
                every = [_or_stopping(view, *each) for each in zip(lines, every, strict=True)]
            yield PayoutSample(lines, np.array(every), block, limits, scale)
            spent = max(int(self._work.state["work"][0]), 1)
            wanted = min(2 * size, size * (work / spent - 1), _max_worlds(block) - size)
            worlds = block * int(max(wanted, 0) / block) if tried else 0

    def result_in_world(self, table: Table, stakes: Stakes, world: IntArray) -> Records:
        """Return the one rollout of a position in a given world, to fit the calibration to."""
        family, params = self._start(table, stakes)
        state = self._work.state[0]
        state["world"] = world
        rollout(self._work, WEIGHTS[family], params, state["tables"][0], 0)
        results: Records = state["results"][:1].copy()
        return results

    def _start(self, table: Table, stakes: Stakes) -> tuple[int, SearchParams]:
        """Start a series of worlds, and return the table's family and the rollouts' settings."""
        tables = priced_table(table, stakes)
        _, family = classify_position(tables)
        # Not the worlds in which the best plan was chosen, where it was also the luckiest.
        start_sampling(self._work.state, tables, True)
        return family, params_for(family, 1.0)._replace(
            max_unseen_to_search=-1, search_budget=_BUDGETS[family].search, also_search=True
        )

    def _paid(
        self, view: View, stakes: Stakes, family: int, lines: Sequence[Variation], results: Records
    ) -> Floats:
        paid = np.empty(results.shape)
        fitted = self._calibration[families.FAMILIES[family]]
        for row, result, line in zip(paid, results, lines, strict=True):
            pays = best_from(stakes.pays, home_after(view, line.moves))
            pays[-1] += 4 * view.rules.decks * stakes.suit_bonus
            suits = result["suits"] * (result["cards"] < view.rules.cards)
            terms = stakes.suit_bonus * suits - stakes.redeal_fee * result["redeals"]
            row[:] = expected_pay(result, pays, fitted) + terms
        return paid


def paid_for(view: View, outcome: Outcome) -> float:
    """Return the dollars that a hand is paid if it stops at this outcome."""
    paytable, decks = view.paytable, view.rules.decks
    return (paytable.net_on_stopping(outcome, decks) + paytable.stake(decks)) / 100


def _limits(view: View, moves: Sequence[Move]) -> tuple[float, float]:
    """Return the least and the most that best play after these moves can be paid on average."""
    least, most = pay_limits(view.rules, view.paytable, home_after(view, moves))
    if not view.paytable.depends_on_play:
        return least, most
    outcome, paytable = outcome_after(view, moves), view.paytable
    terms = 4 * view.rules.decks * paytable.suit_bonus_cents
    terms -= paytable.redeal_fee_cents * outcome.redeals
    stop = paid_for(view, outcome)
    return stop, max(most + terms / 100, stop)


def _or_stopping(view: View, line: Variation, paid: Floats) -> Floats:
    """Return a line's pay by world, or that of stopping at its end if that is more on average."""
    stop = paid_for(view, outcome_after(view, line.moves))
    return paid if paid.mean() >= stop else np.full_like(paid, stop)


def home_after(view: View, moves: Sequence[Move]) -> int:
    """Count the cards home after the moves."""
    return view.cards_home + sum(map(cards_sent, moves))


def _max_worlds(unseen: int) -> int:
    """Cap the sample: with few cards unseen, each world has soon been dealt many times."""
    return min(_MOST_WORLDS, 24 * 3**unseen)
