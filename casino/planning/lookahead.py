"""Looking ahead from compiled code: copy the table, deal a world, and play on the copy."""

import numpy as np

from casino.engine.intrinsics import copy_record
from casino.engine.jit import inline, jit, kernel
from casino.engine.moves import is_legal
from casino.engine.play import play
from casino.engine.records import Row
from casino.engine.shuffle import shuffle
from casino.engine.table import BLANK, MAX_CARDS, NO_BASE, Table, card_at_height

#: The world in which every card that turns up is blank: it fits nowhere and takes nothing.
BLANKS = np.full(MAX_CARDS, BLANK, np.int8)


@inline
def copy_table(target: Table, source: Table) -> None:
    copy_record(target, source)


@kernel
def try_move(table: Table, world: Row, move: int) -> bool:
    """Play the move on a copy of the view if it is legal there, and say whether it was."""
    legal = is_legal(table, move)
    if legal:
        play(table, world, move)
    return legal


@jit
def deal_unseen(table: Table, world: Row, state: int) -> int:
    """Fill `world` with an order of dealing that fits the table. Returns the new random state."""
    left, places = np.full(BLANK + 1, table.decks), np.empty(MAX_CARDS, np.int64)
    hidden = _note(table.reserve, table.reserve_size, left, places, 0)
    hidden = _note(table.talon, table.talon_size, left, places, hidden)
    for pile in range(table.piles):
        hidden = _note(table.pile[pile], table.size[pile], left, places, hidden)  # type: ignore[index, arg-type]
    if table.base == NO_BASE:
        _note(table.base_choices, table.piles + 1, left, places, hidden)
    for suit in range(4):
        for deck in range(table.decks):
            for steps in range(table.foundation[suit, deck]):
                left[card_at_height(table, suit, steps)] -= 1
    unseen, count = np.empty(MAX_CARDS, np.int8), 0
    for card in range(BLANK):
        for _ in range(left[card]):
            unseen[count] = card
            count += 1
    state = shuffle(unseen, count, state)
    for i in range(hidden):
        world[places[i]] = unseen[i]
    return state


@inline
def _note(cards: Row, size: int, left: Row, places: Row, hidden: int) -> int:
    """Strike each seen card off `left`, and add each hidden one's place. Returns their count."""
    for i in range(size):
        if cards[i] < 0:
            places[hidden] = ~cards[i]
            hidden += 1
        else:
            left[cards[i]] -= 1
    return hidden
