"""Draw a scenario tree: worlds that start alike, and part just after the player has had to decide.

A *fork*, or branch point, keeps the cards that random playouts have seen by some time, and deals
the rest again in two ways. Whether it comes at a time depends only on the cards that it keeps. So
however the forks fall, every order of the hidden cards has the same weight on average.

Some branches take a thousand times as long to search as others, and lower the bound only a few
times as much. So a large tree forks less often where trial shuffles of the open cards are hard.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino.search.fair.macro_moves import new_stacks
from casino.search.fair.reveal_times import NEVER, REVEAL_TIMES, sample_reveal_times
from casino.search.fair.world_layout import Cards, WorldLayout

#: The shuffles from which it is guessed how many decisions are still to come.
_PILOTS = 8
#: The decisions after the last fork, as a multiple of those between two forks.
_TAIL = 1.5
#: No branch has fewer forks than this for being hard, nor is one tried that has fewer left.
FEW_LEVELS = 6
#: Branches are tried at every so many levels, by so many shuffles.
_TRIAL_INTERVAL, _TRIALS = 3, 8

#: How many times more work the world of an order is than one should be.
Difficulty = Callable[[Cards], float]


@dataclass
class WorldSet:
    """The leaves of a scenario tree, their weights, and its forks."""

    orders: list[Cards] = field(default_factory=list)
    weights: list[int] = field(default_factory=list)
    #: The worlds under each fork, after those of all the forks below it.
    forks: list[range] = field(default_factory=list)


def draw_worlds(
    layout: WorldLayout,
    max_worlds: int,
    random: Random,
    *,
    charges: bool = False,
    difficulty: Difficulty = lambda _: 1,
) -> WorldSet:
    """Draw at most `max_worlds` worlds. The layout's own order of hidden cards plays no part.

    `charges` says that turning the stock has a price.
    """
    builder = _TreeBuilder(layout, max_worlds.bit_length() - 1, random, charges, difficulty)
    builder.grow(builder.shuffled(), layout.hidden, -1, 0, builder.levels)
    return builder.drawn


class _TreeBuilder:
    def __init__(
        self,
        layout: WorldLayout,
        levels: int,
        random: Random,
        charges: bool,
        difficulty: Difficulty,
    ) -> None:
        self.drawn, self.levels, self._difficulty = WorldSet(), levels, difficulty
        self._layout, self._random, self._seed = layout, random, random.getrandbits(62)
        self._sightings, self._stacks = np.zeros(1, REVEAL_TIMES), new_stacks(0)
        # Where passes have no limit and no price, a player may as well look through the stock.
        self._looks_first = not (layout.table.passes or charges)
        pilots = [self._reveal_times(self.shuffled())["decisions"] for _ in range(_PILOTS)]
        usual = np.mean(pilots, axis=0)
        self._after = usual.sum() - usual.cumsum()  # by time: the decisions to come after it

    def shuffled(self) -> Cards:
        as_dealt = np.arange(len(self._layout.codes), dtype=np.int8)
        return self._reshuffled(as_dealt, np.flatnonzero(self._layout.hidden))

    def grow(
        self, order: Cards, free: NDArray[np.bool_], last_time: int, depth: int, most_depth: int
    ) -> None:
        """Add the worlds under a fork of that time, which left the `free` places open."""
        levels = most_depth - depth
        time, unseen = self._next_fork(order, last_time, levels) if levels > 0 else (NEVER, free)
        places = np.flatnonzero(free & unseen)
        if time >= NEVER - 1 or len(places) < 2:
            self.drawn.orders.append(order)
            self.drawn.weights.append(1 << (self.levels - depth))
            return
        if depth % _TRIAL_INTERVAL == 0 and levels > FEW_LEVELS:
            most_depth = self._affordable_depth(order, places)
        first = len(self.drawn.orders)
        for each in self._two_ways(order, places):
            self.grow(each, free & unseen, time, depth + 1, most_depth)
        self.drawn.forks.append(range(first, len(self.drawn.orders)))

    def _affordable_depth(self, order: Cards, places: NDArray[np.intp]) -> int:
        """Take off a level for each doubling of the work. How `places` were dealt plays no part."""
        trials = [self._difficulty(self._reshuffled(order, places)) for _ in range(_TRIALS)]
        return max(self.levels - round(math.log2(max(sum(trials) / _TRIALS, 1))), FEW_LEVELS)

    def _reshuffled(self, order: Cards, places: NDArray[np.intp]) -> Cards:
        again = order.copy()
        again[places] = self._random.sample(sorted(order[places]), len(places))
        return again

    def _next_fork(self, order: Cards, last_time: int, levels: int) -> tuple[int, Any]:
        """Return the time when a fork's share of decisions is made, and what is unseen then."""
        reveals, start = self._reveal_times(order), last_time + 1
        made = reveals["decisions"][start:].cumsum()
        share = np.maximum((made + self._after[start:]) / (levels + _TAIL), 1)
        time = start + int(np.append(made >= share, True).argmax())
        return time, reveals["first_seen"][: len(order)] > time

    def _reveal_times(self, order: Cards) -> Any:
        worlds, hidden = self._layout.worlds(order[None]), self._layout.hidden
        sample_reveal_times(
            self._sightings, self._stacks, worlds, hidden, self._looks_first, self._seed
        )
        return self._sightings[0].copy()

    def _two_ways(self, order: Cards, places: NDArray[np.intp]) -> Iterator[Cards]:
        """Deal again twice: every other card and then the rest backwards; and that reversed.

        What one way shows first, the other shows last or never, and the forks below keep it late
        for a while. A new shuffle might bring it early again, where a player could count on it.
        """
        talon = places < self._layout.table.talon_size
        by_reveal_order = np.concatenate([places[talon], places[~talon][::-1]])
        cards = order[by_reveal_order]
        folded = np.concatenate([cards[::2], cards[1::2][::-1]])
        for each in (folded, folded[::-1]):
            way = order.copy()
            way[by_reveal_order] = each
            yield way
