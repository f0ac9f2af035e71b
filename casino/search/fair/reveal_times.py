"""Random playouts that estimate when a world's cards come into view, and when decisions arise.

A playout's *time* is its horizon, or one more once a decision made there has uncovered a card. When
it has seen all the talon, and from the start if packets are hidden, each card that it uncovers adds
one. What it does up to a time depends only on what it has seen by then.
"""

import numpy as np
from numpy.typing import NDArray

from casino.engine.shuffle import below, mix
from casino.engine.table import MAX_CARDS, STOCK_BOUGHT
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import copy_record
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.search.core.problem import FOUNDATION, deck_of, face_bit
from casino.search.core.search_state import (
    SEARCH_STATE,
    TURN,
    SearchState,
    add,
    take_step,
    unpack_step,
)
from casino.search.fair.macro_moves import (
    NO_PLACE,
    MacroMove,
    Stacks,
    StackSizes,
    list_macro_moves,
    place_shown,
)
from casino.search.fair.world_layout import SIGHT, Sight, World

#: Later than any time.
NEVER = MAX_CARDS + 1
_PLAYOUTS = 8
# The odds of a playout's moves.
_TO_TURN, _TO_BUILD, _TO_SEND = 1, 2, 20


class RevealTimes:
    """The combined result of one world's playouts."""

    first_seen: IntArray = field(np.int16, MAX_CARDS)  # by place: the earliest time, or NEVER
    decisions: IntArray = field(np.int32, NEVER)  # by time: how many the playouts made in all
    position: SearchState = field(SEARCH_STATE)  # of the current playout
    sight: Sight = field(SIGHT)


REVEAL_TIMES = record_dtype(RevealTimes)


@kernel
def sample_reveal_times(
    found: Records,
    stacks: Stacks,
    worlds: Records,
    hidden: NDArray[np.bool_],
    looks_first: bool,
    seed: int,
) -> None:
    """Fill `found` from playouts of the first world, of which some places are `hidden`.

    With `looks_first` a playout sees all of the talon that it can before it moves a card.
    """
    reveals: RevealTimes = found[0]
    world: World = worlds[0]
    end = world.root.talon_size
    start = 0 if world.hides_packets else end if looks_first else world.root.waste_size
    for place in range(MAX_CARDS):
        reveals.first_seen[place] = start if place < start else NEVER
    for time in range(NEVER):
        reveals.decisions[time] = 0
    for number in range(_PLAYOUTS):
        reveals.sight.horizon = end if world.hides_packets else start
        reveals.sight.covered[0] = reveals.sight.covered[1] = 0
        for place in range(end if world.hides_packets else 0):
            if hidden[place]:
                add(reveals.sight.covered, world.cards[place])
        _play_out(reveals, stacks, world, start, looks_first, mix(seed + number))


@inline
def _play_out(
    reveals: RevealTimes, stacks: Stacks, world: World, time: int, looks_first: bool, random: int
) -> None:
    position, sight, end = reveals.position, reveals.sight, world.root.talon_size
    sizes: StackSizes = stacks.sizes[0]
    copy_record(position, world.root)
    decided = -1  # the horizon at its last decision
    while True:
        sizes.quiets = sizes.macros = 0
        if not list_macro_moves(stacks, world, sight, position, STOCK_BOUGHT) or not sizes.macros:
            return
        if looks_first and not world.problem.phase[position.waste_size]:
            _keep_only_a_look(stacks)
        horizon, odds = sight.horizon, _total_odds(stacks)
        # A choice that can send a card home is seldom a hard one.
        if sizes.macros > 1 and odds < _TO_SEND:
            reveals.decisions[time] += 1
            decided = horizon
        random, lot = below(random, odds)
        macro = _drawn(stacks, lot)
        copy_record(position, stacks.quiets[macro.quiet].position)
        place = place_shown(world, sight, position, macro.step)
        take_step(world.problem, position, macro.step)
        if horizon == place < end:
            sight.horizon = time = min(horizon + world.problem.draw, end)
            for seen in range(place, time):
                reveals.first_seen[seen] = time
        elif place != NO_PLACE:
            time = time + 1 if horizon == end else horizon + (decided == horizon)
            reveals.first_seen[place] = min(reveals.first_seen[place], time)
            sight.covered[deck_of(world.cards[place])] &= ~face_bit(world.cards[place])


@inline
def _keep_only_a_look(stacks: Stacks) -> None:
    for index in range(stacks.sizes[0].macros):
        if unpack_step(stacks.macros[index].step)[0] == TURN:
            copy_record(stacks.macros[0], stacks.macros[index])
            stacks.sizes[0].macros = 1
            return


@inline
def _odds(step: int) -> int:
    source, _, onto, _ = unpack_step(step)
    return _TO_TURN if source == TURN else _TO_SEND if onto == FOUNDATION else _TO_BUILD


@inline
def _total_odds(stacks: Stacks) -> int:
    total = 0
    for index in range(stacks.sizes[0].macros):
        total += _odds(stacks.macros[index].step)
    return total


@inline
def _drawn(stacks: Stacks, lot: int) -> MacroMove:
    index = 0
    while lot >= _odds(stacks.macros[index].step):
        lot -= _odds(stacks.macros[index].step)
        index += 1
    macro: MacroMove = stacks.macros[index]
    return macro
