"""What a compiled policy answers by a strategy card: its rules, and what it says beside them."""

from casino.engine.moves import BASE, DRAW, can_draw, forced_cards, move
from casino.engine.stock import unseen_tops
from casino.engine.table import ALL_CARDS, NO_BASE, Table, instalments_due, stock_size
from casino.game.outcome import INSTALMENTS
from casino.jit.decorators import inline, shared
from casino.jit.structs import IntArray
from casino.policy.compiled import STOP, draw_until
from casino.policy.compiled_loop import is_draw_until
from casino.strategy.card.cards import ARRAYS, card_number
from casino.strategy.card.interpreter import MOST_RULES, PATIENCE, TRACKS, first_rule
from casino.strategy.card.quitting import CARD, LOOKS, MOVE_RULES, QUITTING_RULES, refusing_rule
from casino.strategy.heuristics import home_move

__all__ = ["LAST_RULE", "play_card", "unless_quitting"]

#: The rules for quitting are numbered after the others.
LAST_RULE = MOST_RULES + QUITTING_RULES


@shared
def follow_card(view: Table, card: IntArray, without: int, overlooked: int) -> tuple[int, int]:
    """Return the number of the rule that applies, or 0, and the answer if all were free.

    `without` and `overlooked` are those of `first_rule`.
    """
    if view.base == NO_BASE:
        return 0, move(BASE, 0)
    if forced_cards(view):
        return 0, home_move(view, forced_cards(view))
    if card[TRACKS] and view.pass_number == 1 and stock_size(view):
        return 0, draw_until(0)
    rule, found, wanted = first_rule(view, card, without, overlooked)
    if rule:
        # Under `packet=top` a card that shows on the way may call for another move.
        return rule, draw_until(wanted) if wanted and not view.hides_packets else found
    if card[TRACKS]:
        return 0, DRAW if unseen_tops(view, view.waste_size) or unseen_tops(view, 0) else STOP
    if not can_draw(view) or (not stock_size(view) and view.idle_passes >= card[PATIENCE]):
        return 0, STOP
    return 0, DRAW if overlooked or wanted == ALL_CARDS else draw_until(wanted)


@inline
def follow_fitted(
    view: Table, card: IntArray, fit: IntArray, without: int, overlooked: int
) -> tuple[int, int]:
    """As `follow_card`, with any free look first. No run of turns goes past an instalment."""
    due = instalments_due(view)
    is_unturned = due == 1 and view.pass_number == 1 and not view.waste_size
    if fit[LOOKS] and is_unturned and view.base != NO_BASE and can_draw(view):
        return 0, home_move(view, forced_cards(view)) or DRAW
    rule, answer = follow_card(view, card, without, overlooked)
    return rule, DRAW if fit[LOOKS] and due < INSTALMENTS and is_draw_until(answer) else answer


@inline
def as_move(answer: int) -> int:
    """Return the first move of an answer that is not STOP."""
    return DRAW if is_draw_until(answer) else answer


@inline
def play_card(
    view: Table, tracking: bool, fit: IntArray, without: int, overlooked: int
) -> tuple[int, int]:
    """As `follow_fitted`, with the card for the game and its wager."""
    card = ARRAYS[fit[CARD] - 1 if fit[CARD] else card_number(view, tracking)]
    return follow_fitted(view, card, fit, without, overlooked)


@inline
def unless_quitting(
    view: Table, fit: IntArray, without: int, rule: int, answer: int
) -> tuple[int, int]:
    """Return what `play_card` did, or else the rule that refuses to pay for it, and STOP."""
    if not fit[CARD] or answer == STOP:
        return rule, answer
    refusing = refusing_rule(view, as_move(answer), fit, without - fit[MOVE_RULES])
    return (fit[MOVE_RULES] + refusing, STOP) if refusing else (rule, answer)
