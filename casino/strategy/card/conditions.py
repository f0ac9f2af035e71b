"""What a rule of the card may ask about a move. `vocabulary.py` has the words for each test."""

from casino.engine.moves import HOME, RESERVE, can_draw
from casino.engine.table import (
    ALL_CARDS,
    KINGS,
    MOVES_CARD,
    Table,
    any_pile,
    bit,
    card_at_height,
    face_up,
    height,
    is_safe,
    reserve_bit,
    stock_size,
    waste_bit,
)
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import count_bits, lowest_bit
from casino.strategy.evaluator.card_sets import BEFORE, may_hold, may_lie_on, next_home

(
    ALWAYS,
    # These need only the card that moves, and are answered for all cards at once.
    IDLE,
    RESERVE_GONE,
    WAIT,
    LEVEL,
    TAKES,
    LINKS,
    # These are answered move by move.
    SAFE,
    GAP,
    COVERS_WAIT,
    COVERS_GAP,
    TURNS_UP,
    FREES,
    DIGS,
    THEN,
    THEN_TWO,
    # So are these, and turning the stock may change their answer for a move on the table.
    KING_READY,
    STOCK_LEFT,
    IN_THE_WAY,
) = range(19)

#: The sorts of card that THEN and THEN_TWO look for.
GOES_HOME, KEY, PLAYABLE = range(3)

#: A condition is test | number << 8, and this bit for "unless".
UNLESS = 1 << 16


@inline
def wait(table: Table, card: int) -> int:
    """Count the cards that must go home before this one can."""
    steps, taller = height(table, card), table.foundation[card & 3, 0]
    return steps - (taller if taller <= steps else table.foundation[card & 3, 1])


@kernel
def awaited(table: Table, card: int) -> int:
    """Return the cards that must go home before this one can."""
    first = card_at_height(table, card & 3, height(table, card) - wait(table, card))
    return BEFORE[table.base, card] & ~BEFORE[table.base, first]


@inline
def _gap(table: Table, card: int) -> int:
    """Count the awaited cards that are not face up in a pile or on top of the reserve."""
    shown = reserve_bit(table)
    for pile in range(table.piles):
        for place in range(table.face_down[pile], table.size[pile]):
            shown |= bit(table.pile[pile, place & 127])
    return count_bits(awaited(table, card) & ~shown)


@inline
def top_card(table: Table, pile: int) -> int:
    return lowest_bit(table.top_bit[pile])


@inline
def may_move_whole(table: Table, pile: int) -> bool:
    return table.moves != MOVES_CARD or face_up(table, pile) == 1


@inline
def _movers(table: Table) -> int:
    """Return the reserve's card, and the bottom face-up card of each pile that may move whole."""
    if table.moves != MOVES_CARD:
        return reserve_bit(table) | any_pile(table, table.head_bit)
    cards = reserve_bit(table)
    for pile in range(table.piles):
        cards |= table.head_bit[pile] * may_move_whole(table, pile)
    return cards


@inline
def cards_meeting(table: Table, condition: int) -> int:
    """Return the cards that may meet a condition: all, if it has to be asked of each move."""
    test, number = condition & 255, (condition >> 8) & 255
    if test == ALWAYS or test >= SAFE:
        return ALL_CARDS
    return _cards(table, test, number) ^ (ALL_CARDS if condition >= UNLESS else 0)


@inline
def _cards(table: Table, test: int, number: int) -> int:
    if test == IDLE:  # with the stock empty, as it will be after a redeal
        return ALL_CARDS if _is_idle(table, number - (not stock_size(table))) else 0
    if test == RESERVE_GONE:
        return 0 if table.reserve_size else ALL_CARDS
    if test == WAIT:
        cards = table.wanted_home
        for _ in range(number):
            cards |= next_home(table, cards)
        return cards
    if test == LEVEL:
        homes, last = table.foundation, table.decks - 1
        ranks = number + min(homes[0, last], homes[1, last], homes[2, last], homes[3, last])
        cards, shift = (1 << 4 * min(ranks, 13)) - 1, 4 * table.base
        return (cards << shift | cards >> (52 - shift)) & ALL_CARDS
    between = ALL_CARDS if test == TAKES else 0
    for place in range(0 if between else table.talon_size):
        between |= seen_card(table, place)
    cards = holders = may_hold(table, _movers(table))
    for _ in range(number):
        holders = may_hold(table, holders & between)
        cards |= holders
    return cards


@inline
def _is_idle(table: Table, redeals: int) -> bool:
    return table.idle_passes >= redeals or not can_draw(table)


@inline
def cards_to_watch(table: Table, condition: int) -> int:
    """Return the cards whose coming up can make a move on the table meet a condition."""
    test = condition & 255
    if not stock_size(table):
        return ALL_CARDS
    if condition == STOCK_LEFT:  # "the stock is empty", when turning ends anyway
        return 0
    return KINGS if test == KING_READY else ALL_CARDS if test > KING_READY else 0


@inline
def move_meets(
    table: Table, condition: int, card: int, source: int, target: int, place: int
) -> bool:
    """Return whether a move meets a condition that `cards_meeting` left open.

    `place` is where the card lies in its pile, or in `talon`.
    """
    test, number = condition & 255, (condition >> 8) & 255
    if test < SAFE:
        return test != IDLE or _is_idle(table, number)
    if test == SAFE:
        found = is_safe(table, card) or not height(table, card)
    elif test <= COVERS_GAP:
        found = _is_near_home(table, test, number, card, target)
    elif test in (THEN, THEN_TWO):
        found = count_bits(left_in_reach(table, number, target, place)) > (test == THEN_TWO)
    elif test == KING_READY:
        found = waste_bit(table) & KINGS != 0
        for pile in range(table.piles if any_pile(table, table.head_bit) & KINGS else 0):
            found |= table.face_down[pile] > 0 and table.head_bit[pile] & KINGS != 0
    elif test == STOCK_LEFT:
        found = stock_size(table) <= number
    elif source >= RESERVE:
        found = test in (DIGS, IN_THE_WAY)
    else:
        found = _of_pile(table, test, card, source, place)
    return found != (condition >= UNLESS)


@inline
def _is_near_home(table: Table, test: int, most: int, card: int, target: int) -> bool:
    """Answer GAP, COVERS_WAIT or COVERS_GAP. A gap is never more than the wait."""
    if test != GAP:
        if not table.size[target]:
            return False
        card = top_card(table, target)
    return wait(table, card) <= most or (test != COVERS_WAIT and _gap(table, card) <= most)


@inline
def _of_pile(table: Table, test: int, card: int, pile: int, place: int) -> bool:
    """Answer TURNS_UP, FREES, DIGS or IN_THE_WAY, from what the card lies on."""
    if place == table.face_down[pile]:
        return place > 0 if test == TURNS_UP else test != FREES
    under = table.pile[pile, (place - 1) & 127]
    if bit(under) & table.wanted_home:
        return test != TURNS_UP
    tops = reserve_bit(table) | waste_bit(table) | any_pile(table, table.top_bit)
    fitting = may_lie_on(table, bit(card) | bit(under))
    return test == IN_THE_WAY and bool(
        tops & next_home(table, bit(card)) or fitting & (_movers(table) | waste_bit(table))
    )


@inline
def seen_card(table: Table, place: int) -> int:
    """Return a card of the waste or stock as a set, which is empty if it has not been seen."""
    card = table.talon[place & 127]
    return bit(card) if card >= 0 else 0


@inline
def seen_tops(table: Table) -> int:
    """Return the seen cards that turning brings up in this pass or the next.

    Unlike `packet_tops` it goes on past an unseen one, as a player who tracks has passes to spare.
    """
    halt, cards = table.forced & table.wanted_home, 0
    for turned in (table.waste_size, 0):
        while turned < table.talon_size and not cards & halt:
            turned = min(turned + table.draw, table.talon_size)
            cards |= seen_card(table, turned - 1)
    return cards


@kernel
def left_in_reach(table: Table, sort: int, target: int, place: int) -> int:
    """Return the cards of a sort that are in reach once the one at `place` has been played."""
    cards = _tops_without(table, place, place) | _tops_without(table, 0, place)
    cards |= seen_card(table, place - 1) if place else 0
    return cards & _of_sort(table, sort, table.talon[place & 127], target)


@inline
def _tops_without(table: Table, turned: int, gone: int) -> int:
    """Return the cards that would top a packet after `turned`, without the one at `gone`."""
    cards, size = 0, table.talon_size - 1
    while turned < size:
        turned = min(turned + table.draw, size)
        cards |= seen_card(table, turned - 1 + (gone < turned))
    return cards


@inline
def _of_sort(table: Table, sort: int, card: int, target: int) -> int:
    """Return the cards of a sort, as they will be once `card` has moved to `target`."""
    home = table.wanted_home
    if target == HOME:
        heights = table.foundation[card & 3, 0], table.foundation[card & 3, 1]
        wanted_twice = table.decks > 1 and heights[0] == heights[1]
        home = (home if wanted_twice else home & ~bit(card)) | next_home(table, bit(card))
    if sort == GOES_HOME:
        return home
    movers = _movers(table)
    if target != HOME and not table.size[target]:
        movers |= bit(card)
    elif target != HOME and table.moves == MOVES_CARD:
        movers &= ~table.head_bit[target]
    fitting = table.space_takes if table.empty_piles & ~(1 << target) else 0
    for pile in range(table.piles):
        fitting |= may_lie_on(table, bit(card)) if pile == target else table.takes[pile]
    return home | (fitting & may_hold(table, movers) if sort == KEY else fitting)


@inline
def prospects(table: Table, target: int, place: int) -> int:
    """Score the cards in reach once the one at `place` has been played.

    Each counts 1 if it is playable, 1 more if it is a key card, and 1 more if the next pass has it.
    """
    playable = left_in_reach(table, PLAYABLE, target, place)
    keys = playable & _of_sort(table, KEY, table.talon[place & 127], target)
    lasting = playable & _tops_without(table, 0, place)
    return count_bits(playable) + count_bits(keys) + count_bits(lasting)
