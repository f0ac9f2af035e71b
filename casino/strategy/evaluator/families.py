"""Families of games. The games of one call for like play, and share one set of weights."""

from casino.engine.table import SPACES_KING, Table
from casino.jit.decorators import inline

FAMILIES = (
    *("one-pass", "singles", "packets", "counted-packets", "klondike", "klondike-redeals"),
    *("hidden-packets", "paid-passes"),
)
ONE_PASS, SINGLES, PACKETS, COUNTED_PACKETS, KLONDIKE, KLONDIKE_REDEALS = range(6)
HIDDEN_PACKETS, PAID_PASSES = range(6, len(FAMILIES))
#: About what the evaluator's unit is in cards, in each family's chief game.
UNITS = (0.75, 8.0, 12.0, 4.0, 2.3, 9.0, 12.0, 7.0)
#: No hand has a use for more passes than this.
_AS_GOOD_AS_FREE = 36


@inline
def family_of(table: Table) -> int:
    """Return the index in `FAMILIES` of the table's game."""
    if table.passes != 1 and (table.pass_cost or table.hides_packets):
        return PAID_PASSES if table.pass_cost else HIDDEN_PACKETS
    if table.spaces == SPACES_KING:
        return KLONDIKE if table.passes == 1 else KLONDIKE_REDEALS
    if table.passes == 1:
        return ONE_PASS
    if table.draw == 1:
        return SINGLES
    return COUNTED_PACKETS if 0 < table.passes < _AS_GOOD_AS_FREE else PACKETS
