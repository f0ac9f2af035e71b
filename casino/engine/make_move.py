"""Carry out a move that is known to be legal.

Each function that can uncover a card takes `dealt`, the cards in the order of dealing, to say
which card it is.
"""

from casino.engine.moves import BASE, FOUNDATION, HOME, RESERVE, STOCK, WASTE, unpack
from casino.engine.table import (
    ACE,
    ACES,
    ALL_CARDS,
    BLANK,
    FITS_ON,
    KINGS,
    MOVED,
    STOCK_BOUGHT,
    Table,
    bit,
    card_at_height,
    height,
    stock_size,
)
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import close_gap
from casino.jit.structs import IntArray


@inline
def reveal(table: Table, dealt: IntArray, card: int) -> int:
    """Return the card that a code stands for, and count it as seen if it was hidden."""
    if card >= 0:
        return card
    table.cards_seen += 1
    return dealt[~card]


@inline
def make_move(table: Table, dealt: IntArray, code: int) -> None:
    """Play a legal move. This is inlined into its caller; `play` is the same as a call."""
    source, target, count = unpack(code)
    if source == STOCK:
        turn_stock(table, dealt)
        return
    table.idle_passes = 0
    if source == BASE:
        pick_base(table, target)
        return
    table.stage |= MOVED
    if source == FOUNDATION:
        _take_back(table, count, target)
    elif count > 1 or (source < RESERVE and target != HOME):
        _move_between_piles(table, dealt, source, target, count)
    else:
        table.stalled = (
            _stalled_after_return(table, source) if table.below_peak and target == HOME else 0
        )
        card = _lift(table, dealt, source)
        if target == HOME:
            send_home(table, card)
        else:
            _lay(table, target, card)


@kernel
def play(table: Table, dealt: IntArray, code: int) -> None:
    """Play a legal move by a call, for where speed matters less than compile time."""
    make_move(table, dealt, code)


@inline
def turn_stock(table: Table, dealt: IntArray) -> None:
    """Turn the next packet or, on an empty stock, turn the waste over."""
    if stock_size(table):
        turn_until(table, dealt, ALL_CARDS | bit(BLANK))
    else:
        turn_waste_over(table)


@inline
def turn_waste_over(table: Table) -> None:
    """Start the next pass."""
    table.waste_size = table.packet_size = 0
    table.pass_number += 1
    table.idle_passes += 1
    table.stalled += 1


@inline
def turn_until(table: Table, dealt: IntArray, wanted: int) -> None:
    """Turn packets until one has a wanted card on top or the stock, not yet empty, runs out."""
    if table.hides_packets:
        _turn_hidden_packets(table, dealt, wanted)
    elif table.draw == 3:  # the usual packet gets a copy of the loops, which the compiler unrolls
        _turn_packets(table, dealt, wanted, 3)
    else:
        _turn_packets(table, dealt, wanted, table.draw)


@inline
def _turn_packets(table: Table, dealt: IntArray, wanted: int, draw: int) -> None:
    waste, end = table.waste_size, table.talon_size
    unseen = table.pass_number == 1
    packet = turns = 0
    # "& 127" shows the compiler that an index is not negative, which spares a test at each use.
    while waste < end:
        packet = min(draw, end - waste)
        if unseen:
            for i in range(waste, waste + packet):
                table.talon[i & 127] = dealt[~table.talon[i & 127] & 127]
        waste += packet
        turns += 1
        if bit(table.talon[(waste - 1) & 127]) & wanted:
            break
    table.cards_seen += waste - table.waste_size if unseen else 0
    table.stage |= STOCK_BOUGHT if waste > packet else 0
    table.waste_size = waste
    table.packet_size = packet
    table.stalled += turns


@kernel
def _turn_hidden_packets(table: Table, dealt: IntArray, wanted: int) -> None:
    while stock_size(table):
        table.stage |= STOCK_BOUGHT if table.waste_size else 0
        table.packet_size = min(table.draw, stock_size(table))
        table.waste_size += table.packet_size
        table.stalled += 1
        if bit(_show_waste(table, dealt)) & wanted:
            break


@inline
def _show_waste(table: Table, dealt: IntArray) -> int:
    """Turn the waste's top card face up, and return it."""
    top = (table.waste_size - 1) & 127
    card = reveal(table, dealt, table.talon[top])
    table.talon[top] = card
    return card


@inline
def send_home(table: Table, card: int) -> None:
    """Put a card, already lifted from its place, on its foundation."""
    suit, steps = card & 3, height(table, card)
    deck = 0 if table.foundation[suit, 0] == steps else 1
    table.foundation[suit, deck] = steps + 1
    table.cards_home += 1
    # With two packs the suit's other foundation may be waiting for this card's twin.
    if table.decks == 1 or deck == 1 or table.foundation[suit, 1] != steps:
        table.wanted_home &= ~bit(card)
    if steps < 12:
        table.wanted_home |= bit(card_at_height(table, suit, steps + 1))


@kernel
def _take_back(table: Table, suit: int, pile: int) -> None:
    steps = table.foundation[suit, 0] - 1
    # Of two foundations of one height it is the second that shrinks, so the taller stays first.
    level = table.foundation[suit, 1] > steps
    table.foundation[suit, int(level)] = steps
    card = card_at_height(table, suit, steps)
    if steps < 12 and not level:
        table.wanted_home &= ~bit(card_at_height(table, suit, steps + 1))
    table.wanted_home |= bit(card)
    table.cards_home -= 1
    table.below_peak += 1
    table.stalled += 1
    _lay(table, pile, card)


@inline
def _stalled_after_return(table: Table, source: int) -> int:
    """Count a card that makes up for one taken back, and return the new `stalled`.

    One from a pile is no progress, since it may be going round in a circle.
    """
    table.below_peak -= 1
    return table.stalled + 1 if source < RESERVE else 0


@inline
def mark_dealt_home(table: Table) -> None:
    """Record the cards that are home now as those that can never be taken back."""
    for suit in range(4 if table.take_back else 0):
        table.dealt_home[suit] = table.foundation[suit, 0] + table.foundation[suit, 1]


@kernel
def set_base(table: Table, rank: int) -> None:
    """Set the base rank, and the masks that depend on it."""
    table.base = rank
    table.wanted_home = 15 << (4 * rank)
    table.buildable = ALL_CARDS
    if not table.build_on_base:
        table.buildable &= ~(15 << (4 * ((rank + 12) % 13)))
    if table.forced_wrap and rank != ACE:
        # A King of the base rank starts a foundation; it does not continue one.
        table.forced = (KINGS | ACES) & ~table.wanted_home


@kernel
def pick_base(table: Table, choice: int) -> None:
    """Send the chosen card home as the base, and start the piles with the others."""
    set_base(table, table.base_choices[choice] >> 2)
    send_home(table, table.base_choices[choice])
    mark_dealt_home(table)
    for pile in range(table.piles):
        _lay(table, pile, table.base_choices[pile + (pile >= choice)])


@inline
def update_top_masks(table: Table, pile: int, card: int) -> None:
    """Update `top_bit` and `takes` for a pile's new top card."""
    table.top_bit[pile] = bit(card)
    table.takes[pile] = FITS_ON[table.build, card & 63] & table.buildable


@inline
def _lay(table: Table, pile: int, card: int) -> None:
    size = table.size[pile]
    table.pile[pile, size] = card
    table.size[pile] = size + 1
    table.head_bit[pile] |= 0 if size else bit(card)
    table.empty_piles &= ~(1 << pile)
    update_top_masks(table, pile, card)


@inline
def _lift(table: Table, dealt: IntArray, source: int) -> int:
    if source == WASTE:
        return _lift_waste(table, dealt)
    if source == RESERVE:
        return _lift_reserve(table, dealt)
    card = table.pile[source, table.size[source] - 1]
    _shorten(table, dealt, source, 1)
    return card


@inline
def _lift_waste(table: Table, dealt: IntArray) -> int:
    top = table.waste_size - 1
    card = table.talon[top & 127]
    close_gap(table.talon, top)
    table.waste_size = top
    table.talon_size -= 1
    table.packet_size = max(table.packet_size - 1, 0)
    if table.hides_packets and top:
        _show_waste(table, dealt)
    return card


@inline
def _lift_reserve(table: Table, dealt: IntArray) -> int:
    left = table.reserve_size - 1
    table.reserve_size = left
    if left > 0:
        table.reserve[left - 1] = reveal(table, dealt, table.reserve[left - 1])
    return table.reserve[left]


@inline
def _move_between_piles(
    table: Table, dealt: IntArray, source: int, target: int, count: int
) -> None:
    start, size = table.size[source] - count, table.size[target]
    if not size:
        table.head_bit[target] = bit(table.pile[source, start])
        table.empty_piles &= ~(1 << target)
    for i in range(count):
        table.pile[target, size + i] = table.pile[source, start + i]
    table.size[target] = size + count
    table.top_bit[target], table.takes[target] = table.top_bit[source], table.takes[source]
    table.stalled += 1
    _shorten(table, dealt, source, count)


@inline
def _shorten(table: Table, dealt: IntArray, pile: int, count: int) -> None:
    """Take cards off a pile, then turn up the one beneath or fill the space."""
    size = table.size[pile] - count
    table.size[pile] = size
    if size > table.face_down[pile]:
        update_top_masks(table, pile, table.pile[pile, size - 1])
    elif size:
        turn_up_pile(table, dealt, pile)
    elif table.auto_fill and table.reserve_size:
        table.head_bit[pile] = 0
        _lay(table, pile, _lift_reserve(table, dealt))
        table.stalled = 0
    else:
        table.top_bit[pile] = table.head_bit[pile] = table.takes[pile] = 0
        table.empty_piles |= 1 << pile


@inline
def turn_up_pile(table: Table, dealt: IntArray, pile: int) -> None:
    """Turn a pile's top card face up."""
    top = table.size[pile] - 1
    card = reveal(table, dealt, table.pile[pile, top])
    table.pile[pile, top] = card
    table.face_down[pile] = top
    table.head_bit[pile] = bit(card)
    table.stalled = 0
    update_top_masks(table, pile, card)
