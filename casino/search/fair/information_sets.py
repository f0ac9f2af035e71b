"""Information sets: worlds that the player cannot yet tell apart, and how a card splits them."""

from typing import NamedTuple

import numpy as np

from casino.engine.table import MAX_CARDS
from casino.jit.decorators import inline, kernel
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.search.core.search_state import add
from casino.search.fair.prices import Prices
from casino.search.fair.world_layout import SIGHT, Sight, World

#: In place of a set or a split, when there is no memory for it.
NO_MEMORY = -1


class InformationSet:
    """Worlds that have looked the same so far."""

    key: int = field()  # the sum of its worlds' keys
    weight: int = field()
    root_bound: int = field()  # no strategy gets more out of these worlds, even from the root
    is_abandoned: bool = field(np.bool_)  # too hard to search, so a bound stands for each value
    size: int = field(np.int32)
    members: int = field(np.int32)  # where `lists` has its worlds
    world: int = field(np.int32)  # the first of them, in which the set's positions are held
    sight: Sight = field(SIGHT)  # a card, or a whole packet, is known if they all agree on it
    halves: IntArray = field(np.int32, 2)  # the sets into which its first fork parts it, once known
    splits: IntArray = field(np.int32, MAX_CARDS)  # by place: its parts in `lists`, once known


class Usage:
    """How much of `InformationSets.table` and `.lists` is taken."""

    infosets: int = field()
    lists: int = field()


INFORMATION_SET, USAGE = record_dtype(InformationSet), record_dtype(Usage)


class InformationSets(NamedTuple):
    """The pool of all the information sets met in one sample."""

    worlds: Records
    prices: Prices
    table: Records  # of sets, from number 1 on
    numbers: IntArray  # of sets, by their keys, and never more than half full
    lists: IntArray  # of worlds, and of sets with their count in front
    used: Records  # of one


def new_information_sets(worlds: Records, prices: Prices, size: int) -> InformationSets:
    """Allocate a pool of about `size` bytes. `lists` starts with all the worlds, in order."""
    capacity = size // (2 * INFORMATION_SET.itemsize)
    lists = np.zeros(size // 12 + len(worlds), np.int32)
    lists[: len(worlds)] = np.arange(len(worlds))
    used = np.zeros(1, USAGE)
    used["lists"] = len(worlds)
    numbers = np.zeros(2 << capacity.bit_length(), np.int32)
    table = np.zeros(capacity, INFORMATION_SET)
    return InformationSets(worlds, prices, table, numbers, lists, used)


@kernel
def find_or_add(infosets: InformationSets, members: int, size: int) -> int:
    """Return the number of the set of the `size` worlds that `lists` has from `members` on."""
    key = 0
    for i in range(members, members + size):
        key += infosets.worlds[infosets.lists[i]].key
    last = len(infosets.numbers) - 1
    slot = key & last
    while infosets.numbers[slot] and infosets.table[infosets.numbers[slot]].key != key:
        slot = (slot + 1) & last
    if not infosets.numbers[slot]:
        used: Usage = infosets.used[0]
        if used.infosets + 1 == len(infosets.table):
            return NO_MEMORY
        infosets.numbers[slot] = used.infosets = used.infosets + 1
        infoset: InformationSet = infosets.table[used.infosets]
        infoset.key, infoset.members, infoset.size = key, members, size
        _summarise(infosets, infoset)
    return infosets.numbers[slot]


@inline
def _summarise(infosets: InformationSets, infoset: InformationSet) -> None:
    infoset.world = infosets.lists[infoset.members]
    first: World = infosets.worlds[infoset.world]
    end = agreed = int(first.root.talon_size)
    for i in range(infoset.members, infoset.members + infoset.size):
        world: World = infosets.worlds[infosets.lists[i]]
        infoset.weight += world.weight
        infoset.root_bound += world.weight * world.max_value
        if first.hides_packets:
            for place in range(end):
                if world.cards[place] != first.cards[place]:
                    add(infoset.sight.covered, first.cards[place])
        else:
            agreed = _first_difference(first, world, 0, agreed)
    into_packet = (agreed - first.root.waste_size) % first.problem.draw
    infoset.sight.horizon = end if agreed == end else agreed - into_packet


@inline
def _first_difference(a: World, b: World, place: int, end: int) -> int:
    while place < end and a.cards[place] == b.cards[place]:
        place += 1
    return place


@inline
def try_halve(infosets: InformationSets, infoset: InformationSet) -> bool:
    """Give a set of several worlds its `halves`, and return whether there was memory for them."""
    if not infoset.halves[0]:
        _halve(infosets, infoset)
    return min(infoset.halves[0], infoset.halves[1]) != NO_MEMORY


@kernel
def _halve(infosets: InformationSets, infoset: InformationSet) -> None:
    used: Usage = infosets.used[0]
    start, end = used.lists, used.lists + infoset.size
    if end > len(infosets.lists):
        infoset.halves[0] = NO_MEMORY
        return
    used.lists, fork = end, _first_fork(infosets, infoset)
    low, high = start, end
    for i in range(infoset.members, infoset.members + infoset.size):
        world = infosets.lists[i]
        if infosets.worlds[world].path & fork:
            high -= 1
            infosets.lists[high] = world
        else:
            infosets.lists[low] = world
            low += 1
    infoset.halves[0] = find_or_add(infosets, start, low - start)
    infoset.halves[1] = find_or_add(infosets, high, end - high)


@inline
def _first_fork(infosets: InformationSets, infoset: InformationSet) -> int:
    """Return the highest bit in which its worlds' paths differ."""
    forks = 0
    for i in range(infoset.members, infoset.members + infoset.size):
        forks |= infosets.worlds[infosets.lists[i]].path ^ infosets.worlds[infoset.world].path
    while forks & (forks - 1):
        forks &= forks - 1
    return forks


@inline
def split_by_place(infosets: InformationSets, infoset: InformationSet, place: int) -> int:
    """Return where `lists` has the sets left once a place is seen, with any packet shown."""
    if not infoset.splits[place]:
        infoset.splits[place] = _split(infosets, infoset, place)
    return infoset.splits[place]


@kernel
def _split(infosets: InformationSets, infoset: InformationSet, place: int) -> int:
    used: Usage = infosets.used[0]
    lists, parts = infosets.lists, used.lists
    if parts + 2 * infoset.size + 1 > len(lists):
        return NO_MEMORY
    start = parts + 1 + infoset.size  # past the longest list of parts that there could be
    end = used.lists = start + infoset.size
    for i in range(infoset.size):
        lists[start + i] = lists[infoset.members + i]
    while start < end:
        size = _gather(infosets, start, end, place)
        lists[parts] += 1
        part = lists[parts + lists[parts]] = find_or_add(infosets, start, size)
        if part == NO_MEMORY:
            return NO_MEMORY
        start += size
    return parts


@inline
def _gather(infosets: InformationSets, start: int, end: int, place: int) -> int:
    """Move up the worlds that show what the one at `start` does, and count them with it."""
    lists = infosets.lists
    first: World = infosets.worlds[lists[start]]
    talon = first.root.talon_size
    shows_packet = place < talon and not first.hides_packets
    past = min(place + first.problem.draw, talon) if shows_packet else place + 1
    alike = start + 1
    for i in range(alike, end):
        if _first_difference(first, infosets.worlds[lists[i]], place, past) == past:
            lists[alike], lists[i] = lists[i], lists[alike]
            alike += 1
    return alike - start
