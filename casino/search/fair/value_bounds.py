"""Upper bounds on a position's value in an information set, and the table that stores them.

The table leaves out the fees that have been paid, so an entry serves every way to its position.
"""

from typing import NamedTuple

import numpy as np

from casino.engine.shuffle import mix
from casino.engine.table import STOCK_BOUGHT
from casino.jit.decorators import inline
from casino.jit.structs import Records, field, record_dtype
from casino.search.core.search_state import SEARCH_STATE, SearchState
from casino.search.core.upper_bounds import upper_bound
from casino.search.fair.information_sets import InformationSet, InformationSets, try_halve
from casino.search.fair.macro_moves import key_of
from casino.search.fair.prices import most_paid
from casino.search.fair.world_layout import World, carry_over

_UNKNOWN = -(1 << 62)
#: Each halving takes one bit of a world's path.
_MAX_SPLITS = 64


class Branch:
    """A node of the expectimax search: a position in an information set."""

    position: SearchState = field(SEARCH_STATE)  # as it lies in the set's first world
    infoset: int = field()
    stage: int = field()  # as the engine's table has it
    fees: int = field()  # paid since the root
    key: int = field()  # of the position alone
    lateness: int = field()
    bound: int = field()  # it pays no more
    is_exact: bool = field(np.bool_)


class BoundEntry:
    """A stored bound, or exact value, of a position in an information set."""

    key: int = field()  # the position's plus the set's
    bound: int = field()
    lateness: int = field(np.int32)
    is_exact: bool = field(np.bool_)


class PendingSplit:
    """An information set that waits for the bounds of its halves."""

    infoset: int = field()
    first_bound: int = field()


BRANCH, BOUND_ENTRY, PENDING_SPLIT = map(record_dtype, (Branch, BoundEntry, PendingSplit))


class BoundTable(NamedTuple):
    """The expectimax search's transposition table, and a stack for `_bound_by_halves`."""

    entries: Records
    pending: Records  # a stack


def new_bound_table(bits: int) -> BoundTable:
    return BoundTable(np.zeros(1 << bits, BOUND_ENTRY), np.zeros(_MAX_SPLITS, PENDING_SPLIT))


@inline
def set_bound(bounds: BoundTable, infosets: InformationSets, branch: Branch) -> int:
    """Give a new branch its key and its bound. Return how many bounds were combined for it."""
    infoset: InformationSet = infosets.table[branch.infoset]
    branch.key, branch.lateness = key_of(infosets.worlds[infoset.world].problem, branch.position)
    branch.key += _price_key(infosets, branch)
    entry, used = _entry_of(bounds, branch, infoset), 1
    if _applies(entry, branch, infoset):
        branch.bound = _bound_in(entry, branch, infoset)
        branch.is_exact = entry.is_exact and entry.lateness == branch.lateness
    else:
        branch.bound, used = _bound_by_halves(bounds, infosets, branch)
        branch.is_exact = False
        store_bound(bounds, branch, infoset)
    branch.is_exact |= infoset.is_abandoned
    return used


@inline
def _price_key(infosets: InformationSets, branch: Branch) -> int:
    """Tell apart the positions of one key that only a payment leads from one to the other.

    A spare redeal makes up for a longer waste only at a fee, and until the stock is bought an
    earlier cursor cannot be turned on to a later one for nothing.
    """
    position = branch.position
    if branch.stage != STOCK_BOUGHT:
        return mix((branch.stage + 1) << 16 | position.redeals << 8 | position.waste_size)
    return mix(position.redeals << 8) if infosets.prices.fee else 0


@inline
def _bound_in(entry: BoundEntry, branch: Branch, infoset: InformationSet) -> int:
    return min(entry.bound - infoset.weight * branch.fees, infoset.root_bound)


@inline
def _bound_by_halves(
    bounds: BoundTable, infosets: InformationSets, branch: Branch
) -> tuple[int, int]:
    """Bound a branch that has no entry by adding the bounds of its halves, and count those.

    Being told which half he is in can only help the player. The forks below were searched first,
    and may have left entries for this very position. Those are quicker than the solver's upper
    bounds, and much closer.
    """
    index, depth, used = branch.infoset, 0, 0
    while True:
        part: InformationSet = infosets.table[index]
        # The caller has already missed at depth 0.
        bound = _stored_bound(bounds, branch, part) if depth else _UNKNOWN
        if bound == _UNKNOWN:
            bound = _computed_bound(infosets, branch, part)
        if bound == _UNKNOWN:
            bounds.pending[depth].infoset, bounds.pending[depth].first_bound = index, _UNKNOWN
            index, depth = part.halves[0], depth + 1
            continue
        used += 1
        while depth and bounds.pending[depth - 1].first_bound != _UNKNOWN:
            depth -= 1
            done: PendingSplit = bounds.pending[depth]
            bound = min(done.first_bound + bound, infosets.table[done.infoset].root_bound)
        if not depth:
            return bound, used
        waiting: PendingSplit = bounds.pending[depth - 1]
        waiting.first_bound, index = bound, infosets.table[waiting.infoset].halves[1]


@inline
def _stored_bound(bounds: BoundTable, branch: Branch, part: InformationSet) -> int:
    entry = _entry_of(bounds, branch, part)
    return _bound_in(entry, branch, part) if _applies(entry, branch, part) else _UNKNOWN


@inline
def _computed_bound(infosets: InformationSets, branch: Branch, part: InformationSet) -> int:
    """Bound some of the branch's worlds without the table. _UNKNOWN means: add up their halves."""
    if part.size == 1:
        return _all_seeing_bound(infosets, branch, infosets.worlds[part.world])
    return _UNKNOWN if try_halve(infosets, part) else part.root_bound


@inline
def _all_seeing_bound(infosets: InformationSets, branch: Branch, world: World) -> int:
    """Bound one world by the solver's upper bounds. The position passes into it and back."""
    own: World = infosets.worlds[infosets.table[branch.infoset].world]
    carry_over(branch.position, own, world)
    max_cards = min(
        world.max_cards, upper_bound(world.problem, branch.position, world.max_cards - 1)
    )
    carry_over(branch.position, world, own)
    most = max(most_paid(infosets.prices, max_cards), infosets.prices.unpaid[branch.stage])
    return world.weight * min(most - branch.fees, world.max_value)


@inline
def store_bound(bounds: BoundTable, branch: Branch, infoset: InformationSet) -> None:
    """Store the branch's bound, in place of whatever its entry held."""
    entry = _entry_of(bounds, branch, infoset)
    entry.key, entry.bound = branch.key + infoset.key, branch.bound + infoset.weight * branch.fees
    entry.lateness, entry.is_exact = branch.lateness, branch.is_exact


@inline
def _entry_of(bounds: BoundTable, branch: Branch, infoset: InformationSet) -> BoundEntry:
    """Return the entry for a key, chosen by its high bits, which are its best mixed."""
    entry: BoundEntry = bounds.entries[
        ((branch.key + infoset.key) >> 24) & (len(bounds.entries) - 1)
    ]
    return entry


@inline
def _applies(entry: BoundEntry, branch: Branch, infoset: InformationSet) -> bool:
    return entry.key == branch.key + infoset.key and entry.lateness <= branch.lateness
