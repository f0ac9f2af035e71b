"""Play a strategy card: its rules, and what it says when none applies."""

from typing import NamedTuple

from casino.engine.moves import BASE, DRAW, can_draw, forced_cards, move
from casino.engine.stock import knows_stock
from casino.engine.table import ALL_CARDS, NO_BASE, Table, stock_size
from casino.game.cards import Move, decode_move
from casino.jit.decorators import inline, shared
from casino.jit.structs import IntArray
from casino.policy.compiled import STOP, draw_until
from casino.policy.compiled_loop import is_draw_until
from casino.position.hand import View
from casino.strategy.card.cards import ARRAYS, card_for, card_number
from casino.strategy.card.interpreter import MOST_RULES, PATIENCE, TRACKS, first_rule
from casino.strategy.heuristics import home_move

__all__ = ["MOST_RULES", "card_move", "play_card"]


@shared
def follow_card(view: Table, card: IntArray, without: int, overlooked: int) -> tuple[int, int]:
    """Return the number of the rule that applies, or 0, and what a policy should answer.

    `without` and `overlooked` are those of `first_rule`.
    """
    if view.base == NO_BASE:
        return 0, move(BASE, 0)
    if forced_cards(view):
        return 0, home_move(view, forced_cards(view))
    if card[TRACKS] and not knows_stock(view):
        return 0, draw_until(0)
    rule, found, wanted = first_rule(view, card, without, overlooked)
    if rule:
        return rule, draw_until(wanted) if wanted else found
    if card[TRACKS] or not can_draw(view):
        return 0, STOP
    if not stock_size(view) and view.idle_passes >= card[PATIENCE]:
        return 0, STOP
    return 0, DRAW if overlooked or wanted == ALL_CARDS else draw_until(wanted)


@inline
def play_card(view: Table, tracking: bool, without: int, overlooked: int) -> tuple[int, int]:
    """As `follow_card`, with the game's own card."""
    return follow_card(view, ARRAYS[card_number(view, tracking)], without, overlooked)


class CardMove(NamedTuple):
    """What the game's card says in one position."""

    #: None to stop. On a card for tracking, it may be a turn towards the rule's card.
    move: Move | None
    #: The rule's number on the printed card, and its words. They are 0 and "" if none applies.
    number: int
    text: str


def card_move(view: View, *, tracking: bool = False, without: int = 0) -> CardMove:
    """Say which rule of the game's card picks which move. It is the move of `basic`."""
    card = card_for(view.rules, tracking)
    number, answer = play_card(view.table, tracking, without, 0)
    found = None if answer == STOP else decode_move(DRAW if is_draw_until(answer) else answer)
    return CardMove(found, number, card.rules[number - 1].text(card.tracks) if number else "")
