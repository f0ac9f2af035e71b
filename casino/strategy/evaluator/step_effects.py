"""Predict a step's effect from the bitboards, without playing it."""

import numpy as np

from casino.engine.moves import FOUNDATION, HOME, RESERVE, STOCK, WASTE, has_passes_left, unpack
from casino.engine.stock import known_talon
from casino.engine.table import Table, bit, may_come_back, reserve_bit
from casino.jit.decorators import inline
from casino.jit.intrinsics import copy_record, count_bits
from casino.jit.structs import field, record_dtype
from casino.strategy.evaluator.bitboards import (
    Bitboards,
    cards_under,
    in_step_from,
    only_card,
    talon_bit,
)
from casino.strategy.evaluator.card_sets import may_lie_on, next_home
from casino.strategy.evaluator.relaxation import PLAYABLE_SETS, PlayableSets, play_relaxed

NO_LIMIT = 127


class ScoredStep:
    """A step, where its card lies in the talon, and the evaluator's score for it."""

    step: int = field(np.int32)
    index: int = field(np.int16)  # in the talon, of the card that it plays or turns up
    next_pass: bool = field(np.bool_)  # the waste must be turned over to bring that card up
    most_home: int = field(np.int8)  # see `relaxed_limit`
    score: float = field(np.float32)  # against the other choices; see `network`


SCORED_STEP = record_dtype(ScoredStep)


class Effect:
    """What a step changes. The first four fields are sets of one card, or of none."""

    moved: int = field()  # the lowest of several
    covered: int = field()
    bared: int = field()  # the seen card that lay under the one moved
    beneath: int = field()  # and the one under that
    uncovers: bool = field(np.bool_)  # it takes from the reserve, or turns up a pile's card
    after: PlayableSets = field(PLAYABLE_SETS)


EFFECT = record_dtype(Effect)


@inline
def step_effect(effect: Effect, table: Table, boards: Bitboards, choice: ScoredStep) -> None:
    """Fill in `effect` for a step."""
    source, target, count = unpack(choice.step & 0xFFFF)
    after = effect.after
    copy_record(after, boards.now)
    effect.covered = effect.bared = effect.beneath = 0
    effect.uncovers = False
    if source < RESERVE:
        _leave_pile(effect, table, source, count)
    elif source == RESERVE:
        _leave_reserve(effect, table)
    elif source == FOUNDATION:
        effect.moved = may_come_back(table, count)
        after.wanted = after.wanted & ~next_home(table, effect.moved) | effect.moved
    elif source == WASTE:
        _leave_waste(effect, table, boards, choice)
    else:
        _turn_stock(effect, table, boards, choice)
    if target == HOME:
        after.wanted = after.wanted & ~effect.moved | next_home(table, effect.moved)
        after.on_piles &= ~effect.moved
    elif source != STOCK:
        effect.covered = table.top_bit[target]
        after.spaces &= ~(1 << target)
        after.on_piles |= effect.moved
        after.heads |= 0 if effect.covered else effect.moved
        after.tops &= ~effect.covered
        after.tops |= table.top_bit[source] if source < RESERVE else effect.moved
    after.lands = may_lie_on(table, after.tops) | (table.space_takes if after.spaces else 0)
    _play_relaxed_after(effect, table, boards, choice.index if source == WASTE else -1)


@inline
def _play_relaxed_after(effect: Effect, table: Table, boards: Bitboards, taken: int) -> None:
    """Link the cards as the step leaves them, for the time of relaxed play.

    `taken` indexes the card that leaves the talon, or is -1.
    """
    beneath, is_placed = boards.links.beneath, effect.after.on_piles & effect.moved != 0
    moved = only_card(effect.moved if is_placed else 0)
    over = only_card(talon_bit(table, taken + 1) if taken >= 0 else 0)
    was_under_moved, was_under_over = beneath[moved], beneath[over]
    beneath[moved], beneath[over] = effect.covered, effect.bared
    play_relaxed(effect.after, table, boards.links)
    beneath[moved], beneath[over] = was_under_moved, was_under_over


@inline
def relaxed_limit(effect: Effect, table: Table, boards: Bitboards, choice: ScoredStep) -> int:
    """Return the most cards that can end up home after a step, or NO_LIMIT if a card may yet show.

    Relaxed play knows one pack, and no taking back.
    """
    after = effect.after
    may_show = effect.uncovers or after.played & after.blockers != 0
    may_show |= count_bits(boards.now.talon) < table.talon_size
    if may_show or not after.is_complete or table.decks > 1 or table.take_back:
        return NO_LIMIT
    return table.cards_home + (unpack(choice.step & 0xFFFF)[1] == HOME) + count_bits(after.sent)


@inline
def _pile_bit(table: Table, pile: int, index: int) -> int:
    return bit(table.pile[pile, index & 127]) if index >= table.face_down[pile] else 0


@inline
def _leave_pile(effect: Effect, table: Table, pile: int, count: int) -> None:
    after, left = effect.after, table.size[pile] - count
    effect.moved = _pile_bit(table, pile, left)
    effect.bared, effect.beneath = (
        _pile_bit(table, pile, left - 1),
        _pile_bit(table, pile, left - 2),
    )
    effect.uncovers = left > 0 and not effect.bared
    if not left and table.auto_fill and table.reserve_size:
        effect.uncovers, effect.bared = True, reserve_bit(table)
        after.at_hand &= ~effect.bared
        after.on_top &= ~effect.bared
        after.on_piles |= effect.bared
        after.heads |= effect.bared
    elif not left:
        after.spaces |= 1 << pile
    after.heads &= ~effect.moved
    after.tops = after.tops & ~table.top_bit[pile] | effect.bared
    after.blockers &= ~effect.moved


@inline
def _leave_reserve(effect: Effect, table: Table) -> None:
    after, left = effect.after, table.reserve_size - 1
    effect.moved, effect.uncovers = reserve_bit(table), True
    if table.reserve_open:
        effect.bared = bit(table.reserve[(left - 1) & 127]) if left > 0 else 0
        effect.beneath = bit(table.reserve[(left - 2) & 127]) if left > 1 else 0
    after.at_hand = after.at_hand & ~effect.moved | effect.bared
    after.on_top = after.on_top & ~effect.moved | effect.bared
    after.blockers = after.blockers & ~effect.moved | effect.bared


@inline
def _turn_stock(effect: Effect, table: Table, boards: Bitboards, choice: ScoredStep) -> None:
    """Bury the waste's card, and all that is passed on the way to an unseen one."""
    after = effect.after
    effect.moved, after.at_hand = talon_bit(table, table.waste_size - 1), reserve_bit(table)
    after.on_top = after.at_hand
    if table.hides_packets and table.passes != 1:
        after.again *= table.pass_number + choice.next_pass != table.passes
        after.at_hand |= in_step_from(boards, table, choice.index) | boards.last | after.again


@inline
def _leave_waste(effect: Effect, table: Table, boards: Bitboards, choice: ScoredStep) -> None:
    """Play the waste's card, which moves up all after it."""
    after, index, draw = effect.after, choice.index, table.draw
    effect.moved = talon_bit(table, index)
    effect.bared, effect.beneath = talon_bit(table, index - 1), talon_bit(table, index - 2)
    last = boards.last if index < table.talon_size - 1 else effect.bared
    reach, after.again = effect.bared, 0
    if has_passes_left(table) and table.pass_number + choice.next_pass != table.passes:
        before, later = cards_under(boards, index), ~cards_under(boards, index + 1)
        unshifted = in_step_from(boards, table, draw - 1) & before
        after.again = unshifted | boards.now.one_off & later | last
        after.one_off = boards.now.one_off & before | in_step_from(boards, table, 1) & later
    else:
        after.to_come &= ~cards_under(boards, index - 3)
        after.to_come |= talon_bit(table, index - 3)
    if table.passes != 1 and known_talon(table) == table.talon_size:
        reach |= in_step_from(boards, table, index + draw) | last | after.again
    after.at_hand, after.on_top = reach | reserve_bit(table), effect.bared | reserve_bit(table)
    after.to_come &= ~effect.moved
    after.talon &= ~effect.moved
