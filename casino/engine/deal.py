"""Lay out a hand.

Face down, every deal under the same rules looks alike. So Python lays out that table once, and
compiled code copies it and turns up the first cards.
"""

from functools import lru_cache

import numpy as np

from casino.engine.make_move import (
    mark_dealt_home,
    reveal,
    send_home,
    set_base,
    turn_up_pile,
    update_top_masks,
)
from casino.engine.table import ALL_CARDS, KINGS, NO_BASE, TABLE, Table, bit, card_at_height
from casino.game.cards import RANKS
from casino.game.rules import CHOICES, UNLIMITED, Rules, hides_packets
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import copy_record
from casino.jit.structs import IntArray, Records


@lru_cache(maxsize=64)
def face_down_table(rules: Rules) -> Records:
    """Lay out the table before any card shows. The array is shared: copy it to play."""
    cell = np.zeros(1, TABLE)
    table = cell[0]
    for key, value in rules.to_dict().items():
        if key in ("build", "moves", "spaces"):
            table[key] = CHOICES[key].index(value)
        elif key not in ("layout", "reserve", "base", "packet"):
            table[key] = 0 if value == UNLIMITED else value
    table["base"] = NO_BASE if rules.base in ("dealt", "chosen") else RANKS.index(rules.base)
    table["space_takes"] = KINGS if rules.spaces == "king" else ALL_CARDS
    table["pass_number"], table["hides_packets"] = 1, hides_packets(rules)

    hidden = (~position for position in range(rules.cards))
    table["reserve_size"], table["talon_size"] = rules.reserve, rules.stock
    choices = {"dealt": 1, "chosen": rules.piles + 1}.get(rules.base, 0)
    for place, count in (("reserve", rules.reserve), ("base_choices", choices)):
        table[place][:count] = [next(hidden) for _ in range(count)]
    rows = 0 if rules.base == "chosen" else 1 if rules.layout == "flat" else rules.piles
    for row in range(rows):
        for pile in range(row, rules.piles):
            table["pile"][pile, row] = next(hidden)
            table["size"][pile] += 1
    table["talon"][: rules.stock] = [next(hidden) for _ in range(rules.stock)]
    return cell


@kernel
def deal(table: Table, face_down: Table, dealt: IntArray) -> None:
    """Start a hand from the pack in `dealt`, which loses any base cards that are laid first."""
    copy_record(table, face_down)
    if table.base != NO_BASE:
        set_base(table, table.base)
        if table.base_laid:
            _lay_base_cards(table, dealt)
    elif table.size[0]:
        card = reveal(table, dealt, table.base_choices[0])
        set_base(table, card >> 2)
        send_home(table, card)
    else:  # the piles wait until the player has picked the base
        for choice in range(table.piles + 1):
            table.base_choices[choice] = reveal(table, dealt, table.base_choices[choice])
    mark_dealt_home(table)
    for pile in range(table.piles):
        if table.size[pile]:
            turn_up_pile(table, dealt, pile)
    first = 0 if table.reserve_open else max(table.reserve_size - 1, 0)
    for i in range(first, table.reserve_size):
        table.reserve[i] = reveal(table, dealt, table.reserve[i])


@inline
def _lay_base_cards(table: Table, dealt: IntArray) -> None:
    kept = 0
    for position in range(52 * table.decks):
        card = dealt[position]
        if card >> 2 == table.base:
            send_home(table, card)
            table.cards_seen += 1
        else:
            dealt[kept] = card
            kept += 1


@inline
def rebuild_sets(table: Table) -> None:
    """Recompute the masks and counts of a face-down table whose cards were replaced."""
    if table.base == NO_BASE:
        return
    set_base(table, table.base)
    table.wanted_home = 0
    for suit in range(4):
        for deck in range(table.decks):
            steps = table.foundation[suit, deck]
            table.cards_home += steps
            if steps < 13:
                table.wanted_home |= bit(card_at_height(table, suit, steps))
    for pile in range(table.piles):
        if table.size[pile]:
            table.head_bit[pile] = bit(table.pile[pile, table.face_down[pile]])
            update_top_masks(table, pile, table.pile[pile, table.size[pile] - 1])
        else:
            table.empty_piles |= 1 << pile
