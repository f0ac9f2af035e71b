"""The network's sparse input: a position and a step as lists of rows of the weights.

A feature is a few facts taken together, and has a row for each of their combinations. No feature
names a suit or a rank, only how a card stands to others, so what is learnt of one holds for all. A
change here calls for fitting the weights again.
"""

from math import prod

import numpy as np
from numpy.typing import NDArray

from casino.engine.moves import FOUNDATION, HOME, RESERVE, STOCK, WASTE, unpack
from casino.engine.stock import known_talon, unseen_in_talon, unseen_tops
from casino.engine.table import MAX_PILES, Table, face_up, height, reserve_bit
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import count_bits
from casino.jit.structs import IntArray, field, record_dtype
from casino.strategy.evaluator.bitboards import (
    DISTANCES,
    PLACES,
    Bitboards,
    in_step_from,
    only_card,
    place_of,
    talon_bit,
)
from casino.strategy.evaluator.card_sets import (
    BEFORE,
    CLUBS,
    last_home,
    may_hold,
    may_lie_on,
    next_home,
)
from casino.strategy.evaluator.step_effects import Effect, ScoredStep

#: Its first row, and how many rows apart the values of its first four facts are.
Feature = tuple[int, int, int, int, int]
_blocks: list[int] = []


def _feature(*shape: int) -> Feature:
    """Set aside a row for each combination of up to five facts, with so many values each."""
    start = sum(_blocks)
    _blocks.append(prod(shape))
    return start, prod(shape[1:]), prod(shape[2:]), prod(shape[3:]), prod(shape[4:])


def _buckets(*starts: int) -> NDArray[np.int8]:
    """Return a table from a count to its bucket. The first starts at zero."""
    return np.searchsorted(starts, np.arange(128), "right").astype(np.int8)


_AWAY = _buckets(1, 2, 3, 4, 5, 7, 9)
_MANY = _buckets(1, 2, 3, 5, 7, 10, 13, 16, 20, 24, 29, 35)
_FEW = _buckets(1, 2, 3, 4, 6, 9)
_PASSES_LEFT = _buckets(1, 2, 3, 5)
_COST = _buckets(1, 3, 6, 12, 24, 48, 96)

# The parts that a card can play in a step.
_ROLES = 8
SENT, LAID, MOVED, COVERED, BARED_IN_WASTE, BARED, PASSED_BY, RESERVE_TOP = range(_ROLES)
# And those of which less is told.
_EXTRAS = 4
BENEATH_IN_WASTE, BENEATH, TARGET_HEAD, WASTE_TOP = range(_ROLES, _ROLES + _EXTRAS)

# For a card.
_NEED, _HOLDERS = _feature(_ROLES + _EXTRAS, 8, 6), _feature(_ROLES + _EXTRAS, 3, 4, 3)
_WAIT, _CHAIN = _feature(_ROLES, 4, 3, 4), _feature(_ROLES, PLACES, PLACES)
_FOLLOWERS, _TWIN = _feature(_ROLES, 3, 2, 4, 2), _feature(_ROLES, PLACES, 3)
_HEIGHT = _feature(_ROLES, 13)
# For a step.
_SOURCES, _TARGETS = 7, 3
_KIND = _feature(_SOURCES, _TARGETS, 2, 2)
_DISTANCE, _FREED = _feature(2, DISTANCES, DISTANCES), _feature(2, 4, 4)
_TRADE, _LEFT = _feature(4, 4, 2), _feature(7, 7)
_STAKE = _feature(13)
_CHANGES = 9
_LUCK, _RUNS, _LANDINGS = (_feature(2, _CHANGES) for _ in range(3))
_DEEPEST_DIG = 6
_DIG = _feature(2, _DEEPEST_DIG + 1, 4)
_FROM_PILE, _ONTO_PILE, _BURDEN = _feature(7, 4, 3), _feature(7, 5), _feature(3, 3, 2)
_WHERE, _PACKET = _feature(6, 2, 6), _feature(3, 3, 2)
_AROUND, _HELP, _SOON, _NEXT_PASS = (
    _feature(3, 3, 2),
    _feature(3, 3, 2),
    _feature(4, 4),
    _feature(5, 5),
)
# For a position.
_UNTURNED, _TALON, _FACE_DOWN, _RESERVE, _CARDS_HOME = (_feature(13) for _ in range(5))
_SPACES, _PASSES, _HOPES, _ALIVE = _feature(3, 3), _feature(6, 2), _feature(13), _feature(13)
_BUILDING, _FILLING, _TURNING = _feature(3, 4, 2), _feature(3, 2, 2), _feature(4, 2, 2)
_SIZE = _feature(MAX_PILES + 1, 2)
# Where packets are hidden or passes cost money: for a position, and then for a step.
_FEE, _UNSEEN_TALON, _UNSEEN_TOPS = _feature(8, 2), _feature(13), _feature(7, 7, 3)
_AHEAD, _READY = _feature(6, 4, 4), _feature(7, 7)
_QUIT, _WRAPS, _LEFT_AHEAD = _feature(8), _feature(3, 2, 8), _feature(2, 2, 4, 4)
_PASSED, _SHOWS, _SHIFTS_IN = _feature(2, 2, 4, 3), _feature(2, 2, 2, 7), _feature(7, 7)
FEATURES = sum(_blocks)

MOST_ROWS = 63


class FeatureIndexes:
    """The rows of the weights that are active."""

    count: int = field(np.int16)
    row: IntArray = field(np.int16, MOST_ROWS)


FEATURE_INDEXES = record_dtype(FeatureIndexes)


@inline
def _add(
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
def _up_to(most: int, cards: int) -> int:
    return min(count_bits(cards), most)


@inline
def _change(before: int, after: int) -> int:
    return min(max(count_bits(after) - count_bits(before) + _CHANGES // 2, 0), _CHANGES - 1)


@inline
def _nearness(boards: Bitboards, cards: int) -> int:
    """Grade how near to hand the best of some cards is in the talon: 0 if none is there."""
    near = boards.in_reach
    coming = near | boards.coming
    return (cards & near != 0) + (cards & coming != 0) + (cards & (coming | boards.stuck) != 0)


@inline
def _passes_left(table: Table) -> int:
    left = table.passes - table.pass_number
    return _PASSES_LEFT[min(left, 5)] if 0 <= left <= table.talon_size else 5


@inline
def _minds_its_passes(table: Table) -> bool:
    """Whether it matters in which pass a card comes up, as it does not in most games."""
    return table.passes != 1 and (table.pass_cost > 0 or table.hides_packets)


@inline
def _rest_of_pass(table: Table, boards: Bitboards, top: int) -> int:
    """Return the seen cards that top the packets after the talon's card at `top`."""
    last = boards.last if top < table.talon_size - 1 else 0
    return in_step_from(boards, table, top + table.draw) | last


@kernel
def _add_card(
    rows: FeatureIndexes, n: int, table: Table, boards: Bitboards, role: int, card: int
) -> int:
    """Add the features of one card, given as a set, in its role."""
    before = BEFORE[table.base & 15, only_card(card)] & ~boards.home
    away = count_bits(before)
    trouble = count_bits(before & boards.coming) + 2 * count_bits(before & boards.stuck)
    trouble = min(trouble + count_bits(before & boards.lost), 5)
    n = _add(rows, n, _NEED, role, _AWAY[away & 63], trouble)
    above = may_hold(table, card)
    on_table = (above & boards.on_piles != 0) + (above & boards.now.tops != 0)
    unseen = _up_to(2, above & boards.unseen)
    n = _add(rows, n, _HOLDERS, role, unseen, _nearness(boards, above), on_table)
    if role >= _ROLES:
        return n

    second = next_home(table, card)
    third = next_home(table, second)
    free = (second | third | next_home(table, third)) & (boards.on_piles | boards.now.at_hand)
    covered = _up_to(2, before & boards.on_piles)
    n = _add(rows, n, _WAIT, role, _up_to(3, before & boards.unseen), covered, _up_to(3, free))
    first = last_home(table, card)
    n = _add(rows, n, _CHAIN, role, place_of(boards, first), place_of(boards, second))
    below = may_lie_on(table, card)
    hopeful = int(below & boards.hopeful & ~boards.on_piles != 0)
    unseen, blocks = _up_to(2, below & boards.unseen), int(below & boards.now.blockers != 0)
    n = _add(rows, n, _FOLLOWERS, role, unseen, hopeful, _nearness(boards, below), blocks)
    twin = only_card(card) ^ 3  # of the same rank and colour
    lag = count_bits(BEFORE[table.base & 15, twin] & ~boards.home) - away
    n = _add(rows, n, _TWIN, role, place_of(boards, 1 << twin), (lag >= 0) + (lag > 0))
    return _add(rows, n, _HEIGHT, role, height(table, only_card(card)))


@kernel
def position_features(rows: FeatureIndexes, table: Table, boards: Bitboards) -> None:
    """Fill `rows` with the features that all the steps of a position share."""
    face_down, halve = 0, table.decks - 1
    for pile in range(table.piles):
        face_down += table.face_down[pile]
    n = _add(rows, 0, _UNTURNED, _MANY[(table.talon_size - known_talon(table)) >> halve & 127])
    n = _add(rows, n, _TALON, _MANY[table.talon_size >> halve & 127])
    n = _add(rows, n, _FACE_DOWN, _MANY[face_down & 127])
    n = _add(rows, n, _RESERVE, min(table.reserve_size, 12))
    n = _add(rows, n, _CARDS_HOME, _MANY[table.cards_home >> halve & 127])
    n = _add(rows, n, _HOPES, _MANY[count_bits(boards.hopeful & ~boards.stuck)])
    n = _add(rows, n, _ALIVE, _MANY[count_bits(boards.alive)])
    claims = table.space_takes & (boards.now.blockers | boards.now.to_come)
    n = _add(rows, n, _SPACES, _up_to(2, table.empty_piles), _up_to(2, claims))
    n = _add(rows, n, _PASSES, _passes_left(table), int(table.pass_number > 1))
    n = _add(rows, n, _BUILDING, table.build, table.moves, int(table.build_on_base))
    n = _add(rows, n, _FILLING, table.spaces, int(table.auto_fill), int(table.reserve_open))
    draw = min(table.draw, 4) - 1
    n = _add(rows, n, _TURNING, draw, int(table.forced != 0), int(table.take_back))
    n = _add(rows, n, _SIZE, table.piles, halve)
    if table.reserve_size:
        n = _add_card(rows, n, table, boards, RESERVE_TOP, reserve_bit(table))
    if table.waste_size:
        top = talon_bit(table, table.waste_size - 1)
        n = _add_card(rows, n, table, boards, WASTE_TOP, top)
    rows.count = _add_pass(rows, n, table, boards) if _minds_its_passes(table) else n


@kernel
def _add_pass(rows: FeatureIndexes, n: int, table: Table, boards: Bitboards) -> int:
    """Add what the rest of this pass holds, and the next, in unseen cards and playable ones."""
    waste, now = table.waste_size, boards.now
    n = _add(rows, n, _FEE, _COST[table.pass_cost & 127], int(table.hides_packets))
    n = _add(rows, n, _UNSEEN_TALON, _MANY[unseen_in_talon(table) >> (table.decks - 1) & 127])
    tops, next_tops = _FEW[unseen_tops(table, waste) & 127], _FEW[unseen_tops(table, 0) & 127]
    n = _add(rows, n, _UNSEEN_TOPS, tops, next_tops, min(waste % table.draw, 2))
    ahead = _up_to(3, now.plays & _rest_of_pass(table, boards, waste - 1))
    stretch = 5 * waste // max(table.talon_size, 1)
    n = _add(rows, n, _AHEAD, stretch, ahead, _up_to(3, now.plays & now.again))
    unseen, home = now.plays & boards.unseen, now.home_later & (now.to_come | boards.on_piles)
    return _add(rows, n, _READY, _FEW[count_bits(unseen)], _FEW[count_bits(home)])


@inline
def quit_features(rows: FeatureIndexes, table: Table) -> None:
    """Fill `rows` with the one feature of buying no more passes."""
    rows.count = _add(rows, 0, _QUIT, _COST[table.pass_cost & 127])


@inline
def step_features(
    rows: FeatureIndexes, table: Table, boards: Bitboards, choice: ScoredStep, effect: Effect
) -> None:
    """Fill `rows` with the features of one step."""
    source, target, count = unpack(choice.step & 0xFFFF)
    n = _add_kind(rows, table, effect, source, target, count)
    n = _add_cards(rows, n, table, boards, effect, source, target)
    n = _add_outcome(rows, n, table, boards, effect, choice.index if source == WASTE else -1)
    if source < RESERVE:
        waiting = table.space_takes & (effect.after.blockers | effect.after.at_hand)
        hidden = min(table.face_down[source], 6)
        n = _add(rows, n, _FROM_PILE, hidden, min(count, 4) - 1, _up_to(2, waiting))
    if target < HOME:
        n = _add_target(rows, n, table, boards, target)
    if source == WASTE and table.passes != 1:
        n = _add_packets(rows, n, table, boards, choice, effect)
    if _minds_its_passes(table):
        n = _add_use_of_pass(rows, n, table, boards, choice, effect)
    rows.count = n


@kernel
def _add_use_of_pass(
    rows: FeatureIndexes,
    n: int,
    table: Table,
    boards: Bitboards,
    choice: ScoredStep,
    effect: Effect,
) -> int:
    """Add what a step pays for, what it turns past, and what it leaves to come or brings to see."""
    source, wraps, after = unpack(choice.step & 0xFFFF)[0], int(choice.next_pass), effect.after
    turns = int(WASTE <= source <= STOCK)
    top = choice.index if turns else table.waste_size - 1
    n = _add(rows, n, _WRAPS, turns + (source == STOCK), wraps, _COST[table.pass_cost & 127])
    near = effect.bared if source == WASTE else talon_bit(table, top)
    ahead = near | _rest_of_pass(table, boards, top)
    plays, plays_again = _up_to(3, ahead & after.plays), _up_to(3, after.again & after.plays)
    n = _add(rows, n, _LEFT_AHEAD, turns, wraps, plays, plays_again)
    if not turns:
        return n
    was_ahead = talon_bit(table, table.waste_size - 1)
    was_ahead |= _rest_of_pass(table, boards, table.waste_size - 1)
    passed = (was_ahead | wraps * boards.now.again) & ~(ahead | effect.moved * (source == WASTE))
    passed &= boards.now.plays
    n = _add(
        rows,
        n,
        _PASSED,
        int(source == STOCK),
        wraps,
        _up_to(3, passed),
        _up_to(2, passed & table.wanted_home),
    )
    if source == STOCK:
        return n
    # Taking a card shows the one beneath, and in the next pass each later packet has a new top.
    shifted = unseen_tops(table, top - top % table.draw + 1)
    hidden, deeper = int(top > 0 and not effect.bared), int(top > 1 and not effect.beneath)
    n = _add(rows, n, _SHOWS, hidden, deeper, wraps, _FEW[shifted & 127])
    return _add(rows, n, _SHIFTS_IN, _FEW[shifted & 127], _FEW[unseen_tops(table, 0) & 127])


@inline
def _add_kind(
    rows: FeatureIndexes, table: Table, effect: Effect, source: int, target: int, count: int
) -> int:
    if source < RESERVE:  # part of a pile, all its face-up cards, or all of it
        origin = (count == face_up(table, source)) + (count == table.size[source])
    else:
        origin = 6 if source == FOUNDATION else 3 + source - RESERVE
    end = 0 if target >= HOME else 1 + (not effect.covered)
    is_last = int(not effect.spaces)
    return _add(rows, 0, _KIND, origin, end, int(effect.uncovers), is_last)


@inline
def _add_cards(
    rows: FeatureIndexes,
    n: int,
    table: Table,
    boards: Bitboards,
    effect: Effect,
    source: int,
    target: int,
) -> int:
    in_talon = WASTE <= source <= STOCK
    role = SENT if target == HOME else LAID if source == WASTE else MOVED
    if effect.moved:
        n = _add_card(rows, n, table, boards, PASSED_BY if source == STOCK else role, effect.moved)
    if effect.covered:
        n = _add_card(rows, n, table, boards, COVERED, effect.covered)
    if effect.bared and source != STOCK:
        n = _add_card(rows, n, table, boards, BARED_IN_WASTE if in_talon else BARED, effect.bared)
    if effect.beneath and source != STOCK:
        role = BENEATH_IN_WASTE if in_talon else BENEATH
        n = _add_card(rows, n, table, boards, role, effect.beneath)
    return n


@inline
def _add_outcome(
    rows: FeatureIndexes, n: int, table: Table, boards: Bitboards, effect: Effect, taken: int
) -> int:
    """Add how the playable sets change. `taken` indexes the card leaving the talon, or is -1."""
    now, after, uncovers = boards.now, effect.after, int(effect.uncovers)
    n = _add(rows, n, _DISTANCE, uncovers, now.distance, after.distance)
    n = _add(rows, n, _STAKE, _MANY[count_bits(_waits_for(table, boards, effect.moved))])
    freed = _up_to(3, now.blockers & (now.lands_later | now.home_later))
    freed_after = _up_to(3, after.blockers & (after.lands_later | after.home_later))
    n = _add(rows, n, _FREED, uncovers, freed, freed_after)
    had = (now.plays & now.at_hand | now.wanted & now.tops) & ~effect.moved
    has = (after.plays & after.at_hand | after.wanted & after.tops) & ~effect.moved
    helps = int(effect.moved & boards.helpful != 0)
    n = _add(rows, n, _TRADE, _up_to(3, has & ~had), _up_to(3, had & ~has), helps)
    waiting = after.plays & after.to_come & ~after.at_hand
    n = _add(rows, n, _LEFT, _FEW[count_bits(has)], _FEW[count_bits(waiting)])
    unseen, seen = boards.unseen, now.to_come & ~effect.moved
    n = _add(rows, n, _LUCK, 0, _change(now.plays & unseen, after.plays & unseen))
    soon, soon_after = now.lands_soon | now.home_soon, after.lands_soon | after.home_soon
    n = _add(rows, n, _LUCK, 1, _change(soon & unseen, soon_after & unseen))
    n = _add(rows, n, _RUNS, 0, _change(now.home_soon, after.home_soon))
    n = _add(rows, n, _RUNS, 1, _change(now.home_later, after.home_later))
    n = _add(rows, n, _LANDINGS, 0, _change(now.lands_soon & seen, after.lands_soon & seen))
    n = _add(rows, n, _LANDINGS, 1, _change(now.lands_later & seen, after.lands_later & seen))
    top = taken - 1 if taken >= 0 else table.waste_size - 1
    dug = _dig(table, effect, top)
    return _add(rows, n, _DIG, int(taken >= 0), count_bits(dug), _up_to(3, dug & boards.alive))


@inline
def _waits_for(table: Table, boards: Bitboards, card: int) -> int:
    """Return the card, and those after it in its suit that no stuck card holds up."""
    return (
        boards.alive & (CLUBS << (only_card(card) & 3)) & ~BEFORE[table.base & 15, only_card(card)]
    )


@inline
def _dig(table: Table, effect: Effect, top: int) -> int:
    """Return the cards that could then be played off the waste, one after the other."""
    after, dug = effect.after, 0
    lands, wanted, loose = after.lands, after.wanted, after.tops
    for depth in range(_DEEPEST_DIG):
        card = talon_bit(table, top - depth)
        wanted |= next_home(table, wanted & loose)
        if not card & (lands | wanted):
            break
        dug, loose = dug | card, loose | card
        lands |= may_lie_on(table, card & lands)
    return dug


@inline
def _add_target(rows: FeatureIndexes, n: int, table: Table, boards: Bitboards, pile: int) -> int:
    shown = face_up(table, pile)
    n = _add(rows, n, _ONTO_PILE, min(table.face_down[pile], 6), min(_FEW[shown & 127], 4))
    cards = boards.pile[pile]
    near, is_due = _up_to(2, cards & boards.now.home_later), int(cards & table.wanted_home != 0)
    n = _add(rows, n, _BURDEN, _up_to(2, cards & boards.hopeful), near, is_due)
    if shown > 1:
        n = _add_card(rows, n, table, boards, TARGET_HEAD, table.head_bit[pile])
    return n


@inline
def _add_packets(
    rows: FeatureIndexes,
    n: int,
    table: Table,
    boards: Bitboards,
    choice: ScoredStep,
    effect: Effect,
) -> int:
    """Add what taking a card does to the cards that turning brings up."""
    now, after, index, wraps = boards.now, effect.after, choice.index, int(choice.next_pass)
    stretch = 6 * index // table.talon_size
    n = _add(rows, n, _WHERE, stretch, wraps, _passes_left(table))
    is_top = int(index == table.waste_size - 1 and not wraps)
    n = _add(rows, n, _PACKET, index % 3, table.talon_size % 3, is_top)
    playable, under = now.plays & boards.in_reach & ~effect.moved, boards.under[index & 255]
    skipped = playable & ~boards.under[max(table.waste_size - 1, 0) & 255]
    skips = int((skipped if wraps else skipped & under) != 0)
    n = _add(rows, n, _AROUND, _up_to(2, playable & under), _up_to(2, playable & ~under), skips)
    had, has = (now.at_hand | now.again) & ~effect.moved, after.at_hand | after.again
    gained, lost = has & ~had, had & ~has
    helps = boards.helpful
    is_near = int(has & helps & after.plays != 0)
    n = _add(rows, n, _HELP, _up_to(2, gained & helps), _up_to(2, lost & helps), is_near)
    soon = after.lands_later | after.home_later
    n = _add(rows, n, _SOON, _up_to(3, gained & soon), _up_to(3, lost & soon))
    next_time, hoped = _up_to(4, after.again & after.plays), _up_to(4, has & boards.hopeful)
    return _add(rows, n, _NEXT_PASS, next_time, hoped)
