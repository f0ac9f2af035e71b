"""A worker's job: play a batch of deals with each policy and the solver."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.game.cards import Move
from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.game.paytable_use import PaytableUse
from casino.game.rules import Rules
from casino.policy.identity import solver_identity
from casino.policy.loading import Policy
from casino.policy.runner import DealBatch, deal_hand, deal_numbers, play_deals
from casino.position.hand import Hand, hand_from_position
from casino.position.state import Position
from casino.simulation.histograms import Histograms, SparseCounts
from casino.stats.outcomes import Codes, codes_of, price, unpack
from casino.stats.runs import FairTally, SolverLimits, Tally

FOUND = "solver (best found)"
UPPER = "solver (upper bound)"


class SolvedDeal(NamedTuple):
    """The best line found on a deal, its cards home, and the proven upper bound."""

    deal: int
    cards: int
    upper: int
    moves: tuple[Move, ...]
    #: If the best net result was sought: the line's outcome, and one that no line nets more than.
    #: `cards` and `upper` are then theirs.
    found: Outcome | None = None
    bound: Outcome | None = None

    def to_dict(self) -> dict[str, Any]:
        outcomes = {"found": self.found, "bound": self.bound}
        counts = {"deal": self.deal, "cards": self.cards, "upper": self.upper}
        known = {name: outcome._asdict() for name, outcome in outcomes.items() if outcome}
        return counts | {"moves": list(map(str, self.moves))} | known


@dataclass(frozen=True)
class Batch:
    """The results of some consecutive hands of a run."""

    numbers: Sequence[int]
    counts: SparseCounts
    seconds: float
    #: In a `detailed` job: a row of outcomes for each tally, and the solver's lines.
    outcomes: list[Codes]
    solved: list[SolvedDeal]
    #: How much of the paytable each policy looked at.
    stakes: Sequence[PaytableUse] = ()
    fair: FairTally | None = None

    @property
    def cards(self) -> list[NDArray[np.uint8]]:
        """The cards home of those outcomes."""
        return [row.astype(np.uint8) for row in self.outcomes]


@dataclass(frozen=True)
class Job:
    """All that a worker needs in order to play any batch of a run."""

    rules: Rules
    policies: tuple[Policy, ...]
    paytable: Paytable
    ceiling: SolverLimits | None = None
    #: Where the solver starts, if not at the deal. A deal's number then deals the unknown cards.
    position: Position | None = None
    #: Whether batches bring back each hand, or only the counts.
    detailed: bool = False
    #: In each sample of the fair ceiling, or 0 for none. It takes the limits of `ceiling`.
    worlds: int = 0
    #: Whether the solver's lines are for a person to read.
    trim_lines: bool = False

    @property
    def releases_gil(self) -> bool:
        return all(policy.compiled for policy in self.policies)

    @property
    def _seeks_net(self) -> bool:
        """Whether the solver seeks the best net result, and not the most cards."""
        return self.paytable.depends_on_play and not (self.ceiling and self.ceiling.winnable)

    def empty_tallies(self) -> tuple[Tally, ...]:
        empty = (0,) * (self.rules.cards + 1)
        tallies = [
            Tally(
                name=name,
                params=policy.params,
                spec=policy.spec,
                source_hash=policy.source_hash,
                histogram=empty,
                outcomes={},
            )
            for name, policy in zip(unique_names(self.policies), self.policies, strict=True)
        ]
        if self.ceiling:
            found = Tally(
                name=FOUND,
                kind="found",
                params=asdict(self.ceiling),
                source_hash=solver_identity(fair=bool(self.worlds)),
                histogram=empty,
                outcomes={} if self._seeks_net else None,
            )
            tallies += [found, replace(found, name=UPPER, kind="upper")]
        return tuple(tallies)

    def play(self, deals: DealBatch, dropped: Callable[[], bool] | None = None) -> Batch:
        """Play a batch. The solver gives up once `dropped` says that nobody wants it."""
        started = time.perf_counter()
        played = [play_deals(each, self.rules, deals, self.paytable) for each in self.policies]
        rows, circled = [each.outcomes for each in played], [each.circled for each in played]
        solved = []
        if self.ceiling:
            solved = [
                self._solve(self._hand(deals, index), number, self.ceiling, dropped)
                for index, number in enumerate(deal_numbers(deals))
            ]
            rows += self._solver_rows(solved, rows)
            circled += [0, 0]
        counts = Histograms(len(rows), self.rules.cards)
        counts.count(rows, circled)
        if self.paytable.depends_on_play and len(rows) > 1:
            counts.count_gaps([price(row, self.paytable, self.rules.decks).net for row in rows])
        if not self.detailed:
            rows, solved = [], []
        fair = self._fair_samples(deals, dropped)
        seconds, stakes = time.perf_counter() - started, [each.stakes for each in played]
        return Batch(deal_numbers(deals), counts.sparse(), seconds, rows, solved, stakes, fair)

    def _solver_rows(self, solved: Sequence[SolvedDeal], played: Sequence[Codes]) -> list[Codes]:
        """The best line known and the bound. A policy's line is as good as one that it found."""
        lines = np.array([codes_of(deal.found or Outcome(deal.cards) for deal in solved), *played])
        worth = (
            price(lines, self.paytable, self.rules.decks).net
            if self._seeks_net
            else unpack(lines)[0]
        )
        best = np.take_along_axis(lines, worth.argmax(axis=0)[None], axis=0)[0]
        return [best, codes_of(deal.bound or Outcome(deal.upper) for deal in solved)]

    def _fair_samples(self, deals: DealBatch, stop: Callable[[], bool] | None) -> FairTally | None:
        if not (self.ceiling and self.worlds):
            return None
        from casino.simulation.fair_sample import sample  # as slow to import as the solver

        tally = FairTally(worlds=self.worlds)
        for deal in deal_numbers(deals):
            tally += sample(self.rules, self.paytable, deal, self.worlds, self.ceiling, stop)
        return tally

    def _solve(
        self, hand: Hand, number: int, ceiling: SolverLimits, stop: Callable[[], bool] | None
    ) -> SolvedDeal:
        from casino.search.best_net import solve_for  # slow to import, and most runs do without
        from casino.search.solver import solve

        limits: dict[str, Any] = {"budget": ceiling.budget, "memory_mb": ceiling.memory}
        limits |= {"stop": stop, "trim": self.trim_lines}
        if self._seeks_net:
            net = solve_for(hand, self.paytable, **limits)
            found, bound = net.found, net.upper
            return SolvedDeal(number, found.cards, bound.cards, net.moves, found, bound)
        best = solve(hand, winnable=ceiling.winnable, **limits)
        return SolvedDeal(number, best.cards, best.upper, best.moves)

    def _hand(self, deals: DealBatch, index: int) -> Hand:
        if self.position:
            return hand_from_position(
                self.position.with_unknowns_dealt(Random(deal_numbers(deals)[index]))
            )
        return deal_hand(self.rules, None, deals, index)


def unique_names(policies: Sequence[Policy]) -> Iterator[str]:
    """Yield the policies' names. Of two with one name, the second is `NAME (2)`."""
    for index, policy in enumerate(policies):
        namesakes = sum(other.name == policy.name for other in policies[:index])
        yield f"{policy.name} ({namesakes + 1})" if namesakes else policy.name
