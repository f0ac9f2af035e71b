"""The compiled loop that plays hands with a compiled policy."""

from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, types

from casino.engine.deal import deal
from casino.engine.make_move import make_move, turn_until, turn_waste_over
from casino.engine.moves import DRAW, LEGAL, refusal
from casino.engine.shuffle import fill_pack, mix
from casino.engine.table import (
    ALL_CARDS,
    MAX_CARDS,
    NO_BASE,
    TABLE,
    Table,
    finished_suits,
    instalments_due,
    reserve_bit,
    stock_size,
)
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import copy_record, same_record
from casino.jit.structs import IntArray, IntMatrix, Records, field, record_dtype
from casino.policy.compiled import DRAW_UNTIL, MIND, STOP, Choose, Mind
from casino.stats.outcomes import INSTALMENTS_AT, REDEALS_AT, SUITS_AT

#: A hand is ended after this many moves in a row in which no card goes home, leaves the reserve
#: or the waste, or turns up in a pile.
CIRCLE_LIMIT = 1000
#: A move of no cards, which is never legal.
_NO_MOVE = 0


class LoopState:
    """Scratch memory for one thread. After a fault, `played` says which hand it was."""

    table: Table = field(TABLE)
    mind: Mind = field(MIND)
    dealt: IntArray = field(np.int8, MAX_CARDS)
    played: int = field()
    circled: int = field()
    guarded: bool = field(np.bool_)  # see after each answer that the table is as it was
    before: Table = field(TABLE)


LOOP_STATE = record_dtype(LoopState)
CHOOSE = types.int64(from_dtype(TABLE), from_dtype(MIND))


@inline
def reset_mind(mind: Mind, table: Table) -> None:
    """Clear the notes, and seed the random stream from cards on view, so it betrays no others."""
    for i in range(len(mind.notes)):
        mind.notes[i] = 0
    seed = reserve_bit(table) ^ (table.wanted_home << 8)
    for pile in range(table.piles):
        seed = mix(seed) ^ (
            table.base_choices[pile] if table.base == NO_BASE else table.top_bit[pile]
        )
    mind.random = seed


@kernel
def reset_first_mind(minds: Records, table: Table) -> None:
    """`reset_mind` for a caller in Python."""
    reset_mind(minds[0], table)


@inline
def is_draw_until(answer: int) -> bool:
    return answer & ~ALL_CARDS == DRAW_UNTIL


@inline
def _ask_guarded(choose: Choose, state: LoopState) -> int:
    """Ask for a move, and return an illegal one if the policy changed the table."""
    copy_record(state.before, state.table)
    answer = choose(state.table, state.mind)
    return answer if same_record(state.before, state.table) else _NO_MOVE


@inline
def _play_hand(choose: Choose, state: LoopState) -> bool:
    """Play to the end, or return False at an illegal move."""
    table, dealt, guarded = state.table, state.dealt, state.guarded
    while table.cards_home < 52 * table.decks:
        if table.stalled >= CIRCLE_LIMIT:
            state.circled += 1
            break
        answer = _ask_guarded(choose, state) if guarded else choose(table, state.mind)
        if is_draw_until(answer):
            if refusal(table, DRAW) != LEGAL:
                return False
            if not stock_size(table):
                turn_waste_over(table)
            turn_until(table, dealt, answer | (table.forced & table.wanted_home))
        elif answer == STOP:
            break
        elif refusal(table, answer) == LEGAL:
            make_move(table, dealt, answer)
        else:
            return False
    return True


@inline
def outcome_code(table: Table) -> int:
    """Pack the outcome so far, as `stats.outcomes.pack` does."""
    return (
        table.cards_home
        | instalments_due(table) << INSTALMENTS_AT
        | finished_suits(table) << SUITS_AT
        | (table.pass_number - 1) << REDEALS_AT
    )


@kernel
def _play_batch(
    choose: Choose,
    states: Records,
    face_down: Records,
    first: int,
    packs: IntMatrix,
    outcomes: IntArray,
) -> None:
    """Fill `outcomes` with their codes: from `packs` or, if `first` is a number, from it up."""
    state: LoopState = states[0]
    for hand in range(len(outcomes)):
        if first >= 0:
            fill_pack(state.dealt, face_down[0].decks, first + hand)
        else:
            for i in range(52 * face_down[0].decks):
                state.dealt[i] = packs[hand, i]
        deal(state.table, face_down[0], state.dealt)
        reset_mind(state.mind, state.table)
        if not _play_hand(choose, state):
            return
        outcomes[hand] = outcome_code(state.table)
        state.played += 1


@cache
def batch_player() -> Any:
    """Compile `_play_batch` to take any policy as a function pointer, which keeps it cacheable."""
    dispatcher: Any = _play_batch
    return dispatcher.compile(
        (
            types.FunctionType(CHOOSE),
            from_dtype(LOOP_STATE)[::1],
            from_dtype(TABLE)[::1],
            types.int64,
            types.int8[:, ::1],
            types.uint32[::1],
        )
    )


def only_reads(choose: Any) -> bool:
    """Whether the compiler has proved that a compiled `choose` never writes to its view.

    Guarding the view would halve the speed of a quick policy, and those are the easiest to prove.
    """
    result = choose.overloads[CHOOSE.args]
    function = result.library._get_module_for_linking().get_function(result.fndesc.mangled_name)
    *_, view, _mind = function.arguments
    return not {b"readonly", b"readnone"}.isdisjoint(view.attributes)
