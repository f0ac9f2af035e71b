"""Draw a set of worlds that start alike, and part just after the player has had to decide.

A *fork* keeps the cards that scouts have seen by some time, shuffles the rest, and deals them in
two ways. Whether it comes at a time depends only on the cards that it keeps. So however the forks
fall, every order of the hidden cards has the same weight on average.
"""

from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino.search.fair.choices import new_stacks
from casino.search.fair.scouting import NEVER, SIGHTINGS, scout
from casino.search.fair.worlds import Cards, Layout

#: The shuffles from which it is guessed how many decisions are still to come.
_PILOTS = 8
#: The decisions after the last fork, as a multiple of those between two forks.
_TAIL = 1.5


@dataclass
class WorldSet:
    orders: list[Cards] = field(default_factory=list)
    weights: list[int] = field(default_factory=list)
    #: The worlds under each fork, after those of all the forks below it.
    forks: list[range] = field(default_factory=list)


def draw_worlds(layout: Layout, most: int, random: Random) -> WorldSet:
    """At most so many, whatever the hidden cards of the layout's own world."""
    forker = _Forker(layout, random)
    forker.grow(forker.shuffled(), layout.hidden, -1, most.bit_length() - 1)
    return forker.drawn


class _Forker:
    def __init__(self, layout: Layout, random: Random) -> None:
        self.drawn = WorldSet()
        self._layout, self._random, self._seed = layout, random, random.getrandbits(62)
        self._sightings, self._stacks = np.zeros(1, SIGHTINGS), new_stacks(0)
        # Without a limit on passes, a player may as well look through the stock at once.
        table = layout.table
        self._horizon = int(table.waste_size if table.passes else table.talon_size)
        pilots = [self._scouted(self.shuffled())["decisions"] for _ in range(_PILOTS)]
        self._to_come = np.mean(pilots, axis=0)[::-1].cumsum()[::-1]

    def shuffled(self) -> Cards:
        order = np.arange(len(self._layout.codes), dtype=np.int8)
        return self._shuffle(order, np.flatnonzero(self._layout.hidden))

    def grow(self, order: Cards, free: NDArray[np.bool_], last_time: int, levels: int) -> None:
        """Add the worlds under a fork of that time, which left the `free` places open."""
        time, unseen = self._next_fork(order, last_time, levels) if levels else (NEVER, free)
        places = np.flatnonzero(free & unseen)
        if time >= NEVER - 1 or len(places) < 2:
            self.drawn.orders.append(order)
            self.drawn.weights.append(1 << levels)
            return
        first, one = len(self.drawn.orders), self._shuffle(order, places)
        for each in (one, self._opposite(one, places)):
            self.grow(each, free & unseen, time, levels - 1)
        self.drawn.forks.append(range(first, len(self.drawn.orders)))

    def _next_fork(self, order: Cards, last_time: int, levels: int) -> tuple[int, Any]:
        """The time by which a fork's share of the decisions is made, and what is unseen then."""
        sightings, start = self._scouted(order), last_time + 1
        share = max(self._to_come[start] / (levels + _TAIL), 1)
        time = start + int(sightings["decisions"][start:].cumsum().searchsorted(share))
        return time, sightings["first_seen"][: len(order)] > time

    def _scouted(self, order: Cards) -> Any:
        worlds = self._layout.worlds(order[None])
        scout(self._sightings, self._stacks, worlds, self._horizon, self._seed)
        return self._sightings[0].copy()

    def _shuffle(self, order: Cards, places: NDArray[np.intp]) -> Cards:
        order = order.copy()
        order[places] = self._random.sample(order[places].tolist(), len(places))
        return order

    def _opposite(self, order: Cards, places: NDArray[np.intp]) -> Cards:
        """Cut in half, so that what comes early in one world comes late, or never, in the other."""
        talon = places < self._layout.table.talon_size
        by_lateness = np.concatenate([places[talon], places[~talon][::-1]])
        other = order.copy()
        other[by_lateness] = np.roll(order[by_lateness], len(places) // 2)
        return other
