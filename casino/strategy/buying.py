"""Whether to pay an instalment, for a player who can say how many cards to expect."""

from casino.engine.moves import BASE, DRAW, unpack
from casino.engine.table import Table, finished_suits, instalments_due, stock_size
from casino.game.outcome import INSTALMENTS
from casino.jit.decorators import inline, kernel
from casino.jit.structs import IntArray

#: The moves that the second instalment buys are taken to scale the cards to come by one of these.
_SCALES = (0.5, 1.0, 1.5)


@inline
def instalments_after(table: Table, move: int) -> int:
    """Count the parts of the price that are due once a move, or one turn, has been played."""
    due = instalments_due(table)
    if move == DRAW:
        return INSTALMENTS if table.waste_size and stock_size(table) else due
    return due if unpack(move)[0] == BASE else max(due, 2)


@kernel
def worth_buying(
    table: Table, move: int, expected: float, pays: IntArray, instalments: IntArray, bonus: int
) -> bool:
    """Return whether to play a move rather than stop. One that makes no instalment due passes.

    `expected` is the cards home at the end if the hand is played out, less a card for each card's
    pay that will go on redeals. The amounts are those of `Mind`.
    """
    price = later = 0
    for part in range(instalments_due(table), INSTALMENTS):
        if part < instalments_after(table, move):
            price += instalments[part]
        else:
            later += instalments[part]
    if not price:
        return True
    more = max(expected - table.cards_home, 0.0)
    stop = max(_expected_pay(table, 0.0, pays, bonus) - price - later, 0.0)
    if not later:
        return _expected_pay(table, more, pays, bonus) - price >= stop
    total = 0.0
    for scale in _SCALES:  # the third need not be bought, if the hand turns out poor
        total += max(_expected_pay(table, scale * more, pays, bonus) - later, 0.0)
    return total / len(_SCALES) - price >= stop


@kernel
def _expected_pay(table: Table, more: float, pays: IntArray, bonus: int) -> float:
    """Return the mean pay if `more` cards are to come on average, each as likely to be the last.

    Suits that are not finished yet are counted only in a clear.
    """
    left, low, high = 52 * table.decks - table.cards_home, 0.0, 1.0
    for _ in range(20):  # bisect for the chance of one card more
        chance = (low + high) / 2
        is_short = chance * (1 - chance**left) / (1 - chance) < more
        low, high = (chance, high) if is_short else (low, chance)
    suits, reached = finished_suits(table), 1.0
    pay = float(pays[table.cards_home] + bonus * suits)
    for cards in range(table.cards_home, 52 * table.decks):
        reached *= low
        pay += reached * (pays[cards + 1] - pays[cards])
    return pay + reached * bonus * (4 * table.decks - suits)
