"""A card's rules for quitting. Each refuses one payment where a score is under its limit.

The limits depend on the game and the wager: `policy/card_fit.py` finds them.
"""

from casino.engine.moves import BASE, DRAW, unpack
from casino.engine.table import (
    MAX_CARDS,
    Table,
    any_pile,
    face_up,
    instalments_due,
    reserve_bit,
    stock_size,
    waste_bit,
)
from casino.game.outcome import INSTALMENTS
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.jit.decorators import inline, kernel
from casino.jit.structs import IntArray
from casino.strategy.card.conditions import may_move_whole
from casino.strategy.evaluator.card_sets import next_home

#: The rules, in their order on the card. The first two go by points, and refuse an instalment. The
#: others refuse a redeal, by the cards that are yet to be dug out, in the waste, and home.
FIRST_MOVE, STOCK, UNDUG, UNPLAYED, HOME = range(5)
QUITTING_RULES = 5
#: A fit is an array of their limits, each 0 if the card has no such rule; then whether the player
#: first turns the packet that is free, 1 + the `card_number`, and the count of its other rules.
#: All are 0 at a flat wager.
LOOKS, CARD, MOVE_RULES = range(QUITTING_RULES, QUITTING_RULES + 3)
#: A limit that no score reaches.
NEVER = 1000
#: The points for a card that is home, or can go. The other things that count have one each.
HOME_POINTS = 2


def prices(rules: Rules, paytable: Paytable) -> tuple[int, int, int]:
    """Return the cents that the first move, the stock and a redeal cost in this game."""
    _, move, stock = paytable.instalments_cents or (0, 0, 0)
    return move * rules.decks, stock * rules.decks, paytable.redeal_fee_cents * (rules.passes != 1)


@kernel
def point_counts(table: Table) -> tuple[int, int, int]:
    """Count the cards that are home or can go, the top cards that wait for one, and the builds."""
    now, fitting = table.wanted_home, any_pile(table, table.takes)
    soon = next_home(table, now) & ~now
    home, near, builds = table.cards_home, 0, 0
    for card in (reserve_bit(table), waste_bit(table)):
        home += card & now != 0
        near += card & soon != 0
        builds += card & fitting != 0
    for pile in range(table.piles):
        home += table.top_bit[pile] & now != 0
        near += table.top_bit[pile] & soon != 0
        builds += max(face_up(table, pile) - 1, 0)
        builds += may_move_whole(table, pile) and table.head_bit[pile] & fitting != 0
    return home, near, builds


@inline
def deal_points(table: Table) -> int:
    """Add up the points by which a deal is bought."""
    home, near, builds = point_counts(table)
    return HOME_POINTS * home + near + builds


@kernel
def score(table: Table, rule: int) -> int:
    """Return what a rule holds against its limit. A count of cards is taken from MAX_CARDS."""
    if rule <= STOCK:
        return deal_points(table)
    if rule != UNDUG:
        return MAX_CARDS - (table.talon_size if rule == UNPLAYED else table.cards_home)
    undug = table.reserve_size
    for pile in range(table.piles):
        undug += table.face_down[pile]
    return MAX_CARDS - undug


@inline
def instalments_after(table: Table, move: int) -> int:
    """Count the parts of the price that are due once a move, or one turn, has been played."""
    due = instalments_due(table)
    if move == DRAW:
        return INSTALMENTS if table.waste_size and stock_size(table) else due
    return due if unpack(move)[0] == BASE else max(due, 2)


@inline
def is_asked(table: Table, move: int, rule: int) -> bool:
    """Return whether a move, or one turn, makes due the payment that a rule is about."""
    if rule > STOCK:
        return move == DRAW and not stock_size(table)
    part = 2 if rule == FIRST_MOVE else INSTALMENTS
    return instalments_due(table) < part <= instalments_after(table, move)


@inline
def refusing_rule(table: Table, move: int, fit: IntArray, without: int) -> int:
    """Return the first rule that refuses a move, counted from 1 among those on the card; or 0.

    Rule number `without` is skipped.
    """
    number = 0
    for rule in range(QUITTING_RULES):
        number += fit[rule] > 0
        is_held = fit[rule] > 0 and number != without and is_asked(table, move, rule)
        if is_held and score(table, rule) < fit[rule]:
            return number
    return 0
