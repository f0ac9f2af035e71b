"""Take a plan's steps under the referee."""

from casino.game.cards import decode_move
from casino.strategy.steps import LOOK, step_card, step_move


def top_bit(hand):
    top = hand.view().waste_top
    return 1 << top.code if top else 0


def take(hand, step):
    """Its turns of the stock may show no card, but for the last of a look."""
    seen = hand.cards_seen
    while step_card(step) and step_card(step) != top_bit(hand):
        hand.play("d")
    assert hand.cards_seen == seen
    hand.play(decode_move(step_move(step)))
    if step == LOOK:
        first_pass = hand.view().pass_number
        while hand.cards_seen == seen:
            assert hand.view().pass_number <= first_pass + 1
            hand.play("d")
