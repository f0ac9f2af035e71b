"""Families of games. The games of one call for like play, and share one set of weights."""

from casino.engine.table import MOVES_PILE, SPACES_KING, Table
from casino.jit.decorators import inline

FAMILIES = (
    *("one-pass", "singles", "packets", "counted-packets", "klondike", "klondike-redeals"),
    *("hidden-packets", "paid-passes", "klondike-piles", "two-packs"),
)
ONE_PASS, SINGLES, PACKETS, COUNTED_PACKETS, KLONDIKE, KLONDIKE_REDEALS = range(6)
HIDDEN_PACKETS, PAID_PASSES, KLONDIKE_PILES, TWO_PACKS = range(6, len(FAMILIES))
#: No hand has a use for more passes than this.
_AS_GOOD_AS_FREE = 36


@inline
def family_of(table: Table) -> int:
    """Return the index in `FAMILIES` of the table's game."""
    if table.passes != 1 and (table.pass_cost or table.hides_packets):
        return PAID_PASSES if table.pass_cost else HIDDEN_PACKETS
    if table.spaces == SPACES_KING:
        if table.passes != 1:
            return KLONDIKE_REDEALS
        return KLONDIKE_PILES if table.moves == MOVES_PILE else KLONDIKE
    if table.passes == 1:
        return ONE_PASS
    if table.draw == 1:
        return SINGLES
    if not 0 < table.passes < _AS_GOOD_AS_FREE:
        return PACKETS
    return COUNTED_PACKETS if table.decks == 1 else TWO_PACKS
