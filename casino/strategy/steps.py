"""Steps, of which plans are made: a move, with the turns of the stock that bring up its card."""

from casino.engine.make_move import play, turn_stock, turn_until, turn_waste_over
from casino.engine.moves import (
    DRAW,
    FOUNDATION,
    HOME,
    MAX_MOVES,
    RESERVE,
    WASTE,
    forced_cards,
    has_passes_left,
    list_moves,
    may_lift,
    move,
    unpack,
)
from casino.engine.stock import knows_stock, next_turn_shows, packet_tops, reachable, unseen_tops
from casino.engine.table import (
    ALL_CARDS,
    BLANK,
    FITS_ON,
    Table,
    any_pile,
    bit,
    face_up,
    into_space,
    may_come_back,
    reserve_bit,
    stock_size,
    waste_bit,
)
from casino.jit.decorators import inline, kernel, shared
from casino.jit.intrinsics import lowest_bit
from casino.jit.structs import IntArray

#: Where packets are hidden, the step that turns until an unseen card shows. Its move is one turn.
LOOK = DRAW | (BLANK + 1) << 16
#: Where passes cost money, the step that buys no more of them. It is no move.
QUIT = 15


@inline
def waste_step(card: int, target: int) -> int:
    """Encode the step that turns to `card` and plays it. Any other step is just its move."""
    return move(WASTE, target) | (card + 1) << 16


@inline
def step_move(step: int) -> int:
    """Return the move that a step ends with."""
    return step & 0xFFFF


@inline
def step_card(step: int) -> int:
    """Return the card that the step must first turn to, as a set; often it is empty."""
    return bit((step >> 16) - 1) & ALL_CARDS if step >> 16 else 0


@kernel
def must_turn_first(table: Table, step: int) -> bool:
    """Return whether the stock has to be turned before the step's own move."""
    return not next_turn_shows(table) if step == LOOK else step_card(step) & ~waste_bit(table) != 0


@inline
def can_look(table: Table) -> bool:
    """Return whether turning comes to an unseen card, in this pass or the next."""
    unseen = unseen_tops(table, table.waste_size) or has_passes_left(table) * unseen_tops(table, 0)
    return unseen > 0 and not reachable(table) & table.forced & table.wanted_home


@inline
def bring_up(table: Table, dealt: IntArray, step: int) -> None:
    """Turn the stock until the step's own move comes next."""
    while must_turn_first(table, step):
        if step == LOOK:
            turn_stock(table, dealt)
            continue
        if not stock_size(table):
            turn_waste_over(table)
        turn_until(table, dealt, step_card(step))


@shared
def take_plan_step(table: Table, dealt: IntArray, step: int) -> None:
    """Turn the stock to the step's card, if it has one, and play its move."""
    if step == QUIT:
        table.passes = table.pass_number
    else:
        bring_up(table, dealt, step)
        play(table, dealt, step_move(step))


@kernel
def cards_in_reach(table: Table) -> int:
    """Return the cards of a known stock that turning alone can bring up.

    The next pass counts too if passes are unlimited.
    """
    return packet_tops(table, not table.passes)


@kernel
def list_plan_steps(table: Table, moves: IntArray, steps: IntArray) -> int:
    """Write the steps worth trying into `steps`, and return how many. `moves` is scratch space.

    Once the stock is known, and if passes are unlimited, every card in reach is playable and a bare
    turn of the stock is no step. A card is taken back only where that could uncover another.
    """
    look_ahead = not table.passes and knows_stock(table)
    # Spaces are alike, so only the first is tried.
    later_spaces = table.empty_piles & (table.empty_piles - 1)
    total = 0
    for i in range(list_moves(table, moves)):
        source, target, suit = unpack(moves[i])
        if source == FOUNDATION and not helps_to_uncover(table, suit):
            continue
        second_space = target < HOME and (later_spaces >> target) & 1
        if not second_space and not (look_ahead and moves[i] == DRAW):
            steps[total] = moves[i]
            total += 1
    if not look_ahead or forced_cards(table):
        return total
    reach = cards_in_reach(table) & ~waste_bit(table)
    total = _add_waste_steps(reach & table.wanted_home, HOME, steps, total)
    reach &= ~(table.forced & table.wanted_home)
    if reach & any_pile(table, table.takes):
        for pile in range(table.piles):
            total = _add_waste_steps(reach & table.takes[pile], pile, steps, total)
    return _add_waste_steps(reach & into_space(table), lowest_bit(table.empty_piles), steps, total)


@inline
def _add_waste_steps(cards: int, target: int, steps: IntArray, total: int) -> int:
    while cards and total < MAX_MOVES:
        steps[total] = waste_step(lowest_bit(cards), target)
        total += 1
        cards &= cards - 1
    return total


@inline
def advances(table: Table, step: int) -> bool:
    """Whether the step takes a card from the reserve or turns one up in a pile or the waste."""
    source, _, count = unpack(step_move(step))
    if source == WASTE:  # a step that must turn first is listed only once no card there is unseen
        return table.waste_size > 1 and table.talon[(table.waste_size - 2) & 127] < 0
    if source >= RESERVE:
        return source == RESERVE
    left = table.size[source] - count
    if left:
        return left == table.face_down[source]
    return table.auto_fill and table.reserve_size > 0


@kernel
def helps_to_uncover(table: Table, suit: int) -> bool:
    """Whether to consider taking back a suit's top card.

    It must be able to hold a card that hides another and has nowhere else to go, perhaps through
    one more card from the waste or a foundation. A base card is left alone, as what could be laid
    on it is the last to go home, and would bury the suit.
    """
    homeward = table.wanted_home & (reserve_bit(table) | any_pile(table, table.top_bit))
    placed = any_pile(table, table.takes) | into_space(table) | homeward
    blocking = _blocking_cards(table) & ~placed
    bases = 15 << (4 * table.base)
    followers = _cards_that_fit(table, may_come_back(table, suit) & ~bases)
    links = waste_bit(table)
    for other in range(4):
        links |= may_come_back(table, other)
    return (followers | _cards_that_fit(table, followers & links & ~bases)) & blocking != 0


@inline
def _blocking_cards(table: Table) -> int:
    """Return the cards whose move to a pile would turn another up."""
    cards, refills = reserve_bit(table), table.auto_fill and table.reserve_size > 0
    for pile in range(table.piles):
        if (refills or table.face_down[pile]) and may_lift(table, pile, face_up(table, pile)):
            cards |= table.head_bit[pile]
    return cards


@inline
def _cards_that_fit(table: Table, cards: int) -> int:
    found = 0
    while cards:
        found |= FITS_ON[table.build, lowest_bit(cards)]
        cards &= cards - 1
    return found & table.buildable
