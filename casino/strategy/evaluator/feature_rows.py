"""The network's sparse input: a position and a step as lists of rows of the weights.

A feature is a few facts taken together, and has a row for each of their combinations. No feature
names a suit, only how a card stands to others, so what is learnt of one holds for all. A change to
any feature calls for fitting the weights again.
"""

from math import prod

import numpy as np

from casino.engine.table import MAX_PILES
from casino.jit.decorators import inline
from casino.jit.intrinsics import count_bits
from casino.jit.structs import IntArray, field, record_dtype
from casino.strategy.evaluator.bitboards import PLACES
from casino.strategy.evaluator.relaxation import DISTANCES

#: Its first row, and how many rows apart the values of its first four facts are.
Feature = tuple[int, int, int, int, int]
_blocks: list[int] = []


def _feature(*shape: int) -> Feature:
    """Set aside a row for each combination of up to five facts, with so many values each."""
    start = sum(_blocks)
    _blocks.append(prod(shape))
    return start, prod(shape[1:]), prod(shape[2:]), prod(shape[3:]), prod(shape[4:])


def _buckets(*starts: int, least: int = 0) -> IntArray:
    """Return a table from a count, less `least`, to its bucket."""
    return np.searchsorted(starts, np.arange(least, least + 128), "right").astype(np.int8)


AWAY = _buckets(1, 2, 3, 4, 5, 7, 9)
MANY = _buckets(1, 2, 3, 5, 7, 10, 13, 16, 20, 24, 29, 35)
FEW = _buckets(1, 2, 3, 4, 6, 9)
PASSES_LEFT = _buckets(1, 2, 3, 5)
COST = _buckets(1, 3, 6, 12, 24, 48, 96)
_CHANGE, _CHANGES = _buckets(-7, -3, -1, 0, 1, 2, 4, 8, least=-64), 9
#: The places of two cards, in either order.
_PAIRS = PLACES * (PLACES + 1) // 2

# The parts that a card can play in a step.
ROLES = 8
SENT, LAID, MOVED, COVERED, BARED_IN_WASTE, BARED, PASSED_BY, RESERVE_TOP = range(ROLES)
# And those of which less is told.
_ALL_ROLES = ROLES + 6
BENEATH_IN_WASTE, BENEATH, TARGET_HEAD, WASTE_TOP, WASTE_SECOND, TAIL = range(ROLES, _ALL_ROLES)

# For a card.
NEED, HOLDERS = _feature(_ALL_ROLES, 8, 6), _feature(_ALL_ROLES, 3, 4, 3)
WAIT, CHAIN = _feature(ROLES, 4, 3, 4), _feature(ROLES, PLACES, PLACES)
FOLLOWERS, TWIN = _feature(ROLES, 3, 2, 4, 2), _feature(ROLES, PLACES, 3)
HEIGHT = _feature(ROLES, 13)
# For a card, in a game of one pass.
HOLDER_PLACES, FOLLOWER_PLACES = _feature(ROLES, _PAIRS), _feature(ROLES, _PAIRS)
TWO_STEPS_OFF, LAGS = _feature(ROLES, 3, 3, 4), _feature(ROLES, 6, 6)
NEXT_BUT_ONE = _feature(ROLES, PLACES, PLACES)
# For a step.
KIND = _feature(7, 3, 2, 2)
FROM_PILE, ONTO_PILE, BURDEN = _feature(7, 4, 3), _feature(7, 5), _feature(3, 3, 2)
TRADE, LEFT, LUCK = _feature(4, 4, 2), _feature(7, 7), _feature(_CHANGES)
LANDINGS, OUTS, STAKE = _feature(4, 4, 4, 4), _feature(2, 5, 5, 3), _feature(13)
# For relaxed play after a step.
CASH, DISTANCE = _feature(2, 4, _CHANGES, 4), _feature(2, DISTANCES, DISTANCES)
TAKEN, TAKEN_EARLY, SENT_HOME, COVER, UNREACHED = (_feature(2, 13, _CHANGES) for _ in range(5))
FREED = _feature(2, 4, 4)
# For taking a card from a stock that comes round again.
WHERE, PACKET, AROUND = _feature(6, 2, 6), _feature(3, 3, 2), _feature(3, 3, 2)
HELP, SOON, NEXT_PASS = _feature(3, 3, 2), _feature(4, 4), _feature(5, 5)
SHIFTERS, FIRST_TAKEN = _feature(5, 5, 5), _feature(9, 9)
# For a position.
UNTURNED, TALON, FACE_DOWN, RESERVE_SIZE, CARDS_HOME = (_feature(13) for _ in range(5))
SPACES, PASSES, HOPES, ALIVE = _feature(3, 3), _feature(6, 2), _feature(13), _feature(13)
BUILDING, FILLING, TURNING = _feature(3, 4, 2), _feature(3, 2, 2), _feature(4, 2, 2)
SIZE = _feature(MAX_PILES + 1, 2)
CAN_SEND, CAN_TAKE, CAN_FREE = _feature(8, 8), _feature(13, 13), _feature(DISTANCES, 13)
CHANCES = _feature(13, 4)
# For a position that has face-down cards in its piles, and for one in a game of one pass.
KING_PLACES, PILES_LEFT, BLOCKER = _feature(5, 3, 3, 3), _feature(7, 7, 4), _feature(_PAIRS, 3)
WASTE_SIZE, SUIT, DEADLOCKS = _feature(35), _feature(PLACES, PLACES, 3), _feature(4, 4, 7)
# Where packets are hidden or passes cost money: for a position, and then for a step.
FEE, UNSEEN_TALON, UNSEEN_TOPS = _feature(8, 2), _feature(13), _feature(7, 7, 3)
AHEAD, READY = _feature(6, 4, 4), _feature(7, 7)
QUITS, WRAPS, LEFT_AHEAD = _feature(8), _feature(3, 2, 8), _feature(2, 2, 4, 4)
PASSED, SHOWS, SHIFTS_IN = _feature(2, 2, 4, 3), _feature(2, 2, 2, 7), _feature(7, 7)
FEATURES = sum(_blocks)


class FeatureIndexes:
    """The rows of the weights that are active."""

    count: int = field(np.uint16)
    row: IntArray = field(np.uint16, 63)


FEATURE_INDEXES = record_dtype(FeatureIndexes)


@inline
def add_row(
    rows: FeatureIndexes,
    n: int,
    feature: Feature,
    a: int,
    b: int = 0,
    c: int = 0,
    d: int = 0,
    e: int = 0,
) -> int:
    """Write a feature's row at `n`, and return `n + 1`. Passed along, it stays in a register."""
    start, by_a, by_b, by_c, by_d = feature
    rows.row[n & 63] = start + a * by_a + b * by_b + c * by_c + d * by_d + e
    return n + 1


@inline
def up_to(most: int, cards: int) -> int:
    return min(count_bits(cards), most)


@inline
def many(cards: int) -> int:
    return MANY[count_bits(cards)]


@inline
def change(before: int, after: int) -> int:
    """Grade the change in a count."""
    return _CHANGE[(after - before + 64) & 127]


@inline
def pair_of(a: int, b: int) -> int:
    """Number two places, alike in either order."""
    return (max(a, b) * (max(a, b) + 1) >> 1) + min(a, b)
