"""What the coach takes from the strategy card: the rule that agrees with it, and a card's wait."""

from collections.abc import Sequence

from casino.coach.findings import CitedRule
from casino.game.cards import CARDS, Card, Move
from casino.policy.card_player import card_move
from casino.position.hand import View
from casino.strategy.card.conditions import awaited


def rule_for(view: View, plan: Sequence[Move]) -> CitedRule | None:
    """Return the rule by which the card makes the plan's first move, or stops too, if it does."""
    move, number, text = card_move(view)
    return CitedRule(number, text) if number and move == next(iter(plan), None) else None


def cards_before(card: Card, view: View) -> list[Card]:
    """List the cards that must go home before this one can, in their order."""
    waits = awaited(view.table, card.code)
    found = (each for each in CARDS if waits >> each.code & 1)
    return sorted(found, key=lambda each: (each.rank - card.rank) % 13)
