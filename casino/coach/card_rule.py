"""Name the rule of the strategy card that agrees with the coach."""

from collections.abc import Sequence

from casino.coach.findings import CitedRule
from casino.game.cards import Move
from casino.policy.card_player import card_move
from casino.position.hand import View


def rule_for(view: View, plan: Sequence[Move]) -> CitedRule | None:
    """Return the rule by which the card makes the plan's first move, if it does."""
    move, number, text = card_move(view)
    return CitedRule(number, text) if number and move in plan[:1] else None
