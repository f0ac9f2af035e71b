"""Ask a game's strategy card what it says in a position."""

from typing import NamedTuple

from casino.engine.table import Table
from casino.game.cards import Move, decode_move
from casino.jit.decorators import kernel
from casino.jit.structs import IntArray
from casino.policy.card_answers import as_move, play_card, unless_quitting
from casino.policy.card_fit import card_at
from casino.policy.compiled import STOP
from casino.position.hand import View
from casino.strategy.card.small_print import rule_texts


class CardMove(NamedTuple):
    """What the game's card says in one position."""

    #: None to stop. On a card for tracking, it may be a turn towards the rule's card.
    move: Move | None
    #: The rule's number on the printed card, and its words. They are 0 and "" if none applies.
    number: int
    text: str


def card_move(view: View, *, tracking: bool = False, without: int = 0) -> CardMove:
    """Say which rule of the game's card picks which move. It is the move of `basic`."""
    fit = card_at(view.rules, view.paytable, tracking)
    number, answer = _answer(view.table, fit.array, without)
    found = None if answer == STOP else decode_move(as_move(answer))
    texts = rule_texts(fit.card, fit.limits, view.rules, view.paytable) if number else []
    return CardMove(found, number, texts[number - 1] if number else "")


@kernel
def _answer(table: Table, fit: IntArray, without: int) -> tuple[int, int]:
    rule, answer = play_card(table, False, fit, without, 0)
    return unless_quitting(table, fit, without, rule, answer)
