"""What a player can tell about the stock: whether it is known, and what turning it brings up."""

from casino.engine.moves import has_passes_left
from casino.engine.table import Table, bit, stock_size
from casino.jit.decorators import inline


@inline
def unseen_in_talon(table: Table) -> int:
    """Count the cards of the stock and the waste that have not been seen."""
    unseen = 0
    for i in range(table.talon_size):
        unseen += table.talon[i & 127] < 0
    return unseen


@inline
def knows_stock(table: Table) -> bool:
    """Return whether every card now in the stock, and in the waste, has been seen."""
    if table.hides_packets:
        return not unseen_in_talon(table)
    return table.pass_number > 1 or not stock_size(table)


@inline
def known_talon(table: Table) -> int:
    """Count the cards of `talon`, from its start, that have been turned.

    They have all been seen, unless the table hides its packets.
    """
    return table.talon_size if table.pass_number > 1 else table.waste_size


@inline
def passes_are_free(table: Table) -> bool:
    """Return whether the passes left are as good as unlimited, and cost nothing.

    A pass is only worth making to play a card, so more passes than cards are enough.
    """
    are_plenty = not table.passes or table.passes - table.pass_number > table.talon_size
    return are_plenty and not table.pass_cost


@inline
def packet_tops(table: Table, next_pass: bool) -> int:
    """Return the cards that turning alone brings to the top of the waste, up to an unseen one.

    That is in this pass, and with `next_pass` in the next too. Turning also halts at a card that
    the forced wrap sends home.
    """
    halt = table.forced & table.wanted_home
    cards = 0
    for turned in (table.waste_size, 0 if next_pass else table.talon_size):
        while turned < table.talon_size and not cards & halt:
            turned = min(turned + table.draw, table.talon_size)
            card = table.talon[(turned - 1) & 127]
            if card < 0:
                return cards
            cards |= bit(card)
    return cards


@inline
def reachable(table: Table) -> int:
    """Return the cards that turning can bring up without showing an unseen one."""
    return packet_tops(table, has_passes_left(table))


@inline
def unseen_tops(table: Table, turned: int) -> int:
    """Count the unseen cards that top a packet in the rest of a pass, from so many turned."""
    unseen = 0
    while turned < table.talon_size:
        turned = min(turned + table.draw, table.talon_size)
        unseen += table.talon[(turned - 1) & 127] < 0
    return unseen


@inline
def next_turn_shows(table: Table) -> bool:
    """Return whether one turn of the stock would bring up an unseen card."""
    top = min(table.waste_size + table.draw, table.talon_size) - 1
    return stock_size(table) > 0 and table.talon[top & 127] < 0
