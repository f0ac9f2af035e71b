"""The tallies of many hands as one flat array, so that merging a batch is one addition.

Outcomes, and the gaps between two players' results, have no useful bound and are counted beside it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.stats.intervals import Floats
from casino.stats.outcomes import Codes, decode_outcome, distinct, pack
from casino.stats.runs import Gaps, Joint, Run, Tally


class SparseCounts(NamedTuple):
    """The cells of a `Histograms` that are not zero: small, however few hands they hold."""

    where: NDArray[np.intp]
    hands: NDArray[np.int64]
    outcomes: Sequence[Mapping[int, int]]
    gaps: Mapping[tuple[int, int], Gaps]


class Histograms:
    """Each tally's histogram, outcomes and circled hands, and each pair's joint one and gaps."""

    def __init__(self, tallies: int, cards: int) -> None:
        bins, pairs = cards + 1, list(combinations(range(tallies), 2))
        self._flat = np.zeros(tallies + tallies * bins + len(pairs) * bins**2, np.int64)
        self._circled, histograms, joints = np.split(self._flat, [tallies, tallies * (1 + bins)])
        self._histograms = histograms.reshape(tallies, bins)
        self._joints = dict(zip(pairs, joints.reshape(len(pairs), bins, bins), strict=True))
        self._outcomes: list[Counter[int]] = [Counter() for _ in range(tallies)]
        self._gaps: dict[tuple[int, int], Counter[int]] = {}

    @classmethod
    def of(cls, run: Run) -> "Histograms":
        """Start from the counts that a run already has."""
        counts = cls(len(run.tallies), run.rules.cards)
        counts._circled[:] = [tally.circled for tally in run.tallies]
        counts._histograms[:] = [tally.histogram for tally in run.tallies]
        for pair, joint in run.joints.items():
            for cell, hands in joint.items():
                counts._joints[pair][cell] = hands
        for by_code, tally in zip(counts._outcomes, run.tallies, strict=True):
            by_code.update({pack(*each): n for each, n in (tally.outcomes or {}).items()})
        counts._gaps = {pair: Counter(gaps) for pair, gaps in run.gaps.items()}
        return counts

    def count(self, outcomes: Sequence[Codes], circled: Sequence[int]) -> None:
        """Count hands in. `outcomes` holds a row for each tally, with an entry for each deal."""
        bins, cards = self._histograms.shape[1], [row.astype(np.uint8) for row in outcomes]
        self._circled += circled
        for histogram, by_code, row in zip(self._histograms, self._outcomes, outcomes, strict=True):
            found, hands = np.unique(row, return_counts=True)
            by_code.update(dict(zip(found.tolist(), hands.tolist(), strict=True)))
            np.add.at(histogram, found.astype(np.uint8), hands)
        for (a, b), joint in self._joints.items():
            cells = cards[a].astype(np.uint16) * bins + cards[b]
            joint += np.bincount(cells, minlength=bins**2).reshape(bins, bins)

    def count_gaps(self, net_cents: Sequence[Floats]) -> None:
        """Count in each pair's differences, from rows of the same hands' results."""
        self._add_gaps({(a, b): distinct(net_cents[a] - net_cents[b]) for a, b in self._joints})

    def sparse(self) -> SparseCounts:
        where = np.flatnonzero(self._flat)
        return SparseCounts(where, self._flat[where], self._outcomes, self._gaps)

    def add(self, counts: SparseCounts) -> None:
        self._flat[counts.where] += counts.hands
        for by_code, more in zip(self._outcomes, counts.outcomes, strict=True):
            by_code.update(more)
        self._add_gaps(counts.gaps)

    def fill(self, tallies: Sequence[Tally]) -> tuple[Tally, ...]:
        """Return the tallies with these counts, as plain integers. Some keep no outcomes."""
        counts = self._histograms.tolist(), self._circled.tolist(), self._outcomes
        return tuple(
            replace(
                tally,
                histogram=tuple(histogram),
                circled=circled,
                outcomes=None
                if tally.outcomes is None
                else {decode_outcome(code): hands for code, hands in by_code.items()},
            )
            for tally, histogram, circled, by_code in zip(tallies, *counts, strict=True)
        )

    def joints(self) -> dict[tuple[int, int], Joint]:
        return {pair: _sparse(joint) for pair, joint in self._joints.items()}

    def gaps(self) -> dict[tuple[int, int], Gaps]:
        return {pair: dict(gaps) for pair, gaps in self._gaps.items()}

    def _add_gaps(self, more: Mapping[tuple[int, int], Gaps]) -> None:
        for pair, gaps in more.items():
            self._gaps.setdefault(pair, Counter()).update(gaps)


def _sparse(joint: NDArray[np.int64]) -> Joint:
    a, b = joint.nonzero()
    return dict(zip(zip(a.tolist(), b.tolist(), strict=True), joint[a, b].tolist(), strict=True))
