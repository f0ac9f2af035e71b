"""The deals on which two policies differ most."""

from dataclasses import dataclass, field
from heapq import nsmallest

import numpy as np

from casino.game.paytable import Paytable
from casino.simulation.job import Batch
from casino.stats.outcomes import price


@dataclass(frozen=True)
class DealScores:
    """The cards that policies a and b brought home on one deal."""

    deal: int
    a: int
    b: int

    @property
    def gap(self) -> float:
        return self.a - self.b


@dataclass(frozen=True)
class DealResults(DealScores):
    """With their net results in dollars, under a wager that depends on the play."""

    a_net: float
    b_net: float

    @property
    def gap(self) -> float:
        return round(self.a_net - self.b_net, 2)


@dataclass
class LargestLeads:
    """The deals on which one of two policies is furthest ahead, gathered batch by batch.

    A lead is in cards at a flat wager, and otherwise in dollars.
    """

    #: 1 to follow policy a, and -1 to follow b.
    side: int
    #: How many deals to keep.
    most: int
    paytable: Paytable
    decks: int
    hands: int = 0
    #: The widest leads; of equal ones, the earliest deals.
    widest: list[DealScores] = field(default_factory=list)

    def add(self, batch: Batch) -> None:
        cards, by_net = batch.cards, self.paytable.depends_on_play
        a, b = (
            (price(row, self.paytable, self.decks).net for row in batch.outcomes)
            if by_net
            else (row.astype(np.int16) for row in cards)
        )
        leads = self.side * (a - b)
        ahead = int(np.count_nonzero(leads > 0))

        def scores(i: int) -> DealScores:
            deal = batch.numbers[i], int(cards[0][i]), int(cards[1][i])
            nets = float(a[i]) / 100, float(b[i]) / 100
            return DealResults(*deal, *nets) if by_net else DealScores(*deal)

        found = map(scores, np.argsort(-leads, kind="stable")[: min(ahead, self.most)])
        self.hands += ahead
        self.widest = nsmallest(self.most, [*self.widest, *found], key=lambda s: -abs(s.gap))
