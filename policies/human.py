"""Play the strategy card as a person might, and overlook each move with a chance of `slip`.

The rate is an assumption, as we found no measurements of real players. Having overlooked a card,
it goes on as if that card could not move: to the card's next move, which it may overlook too, or to
turn the stock, or to stop. After any move or turn it looks afresh. It never overlooks a rule for
quitting.
"""

from casino.policy.card_answers import play_card, unless_quitting
from casino.policy.compiled import Mind, Table, compiled, random_below, unpack, within

STEPS = 1 << 30  # in which the chance is counted


@within(slip=(0, 1))
@compiled(slip=0.05)
def choose(view: Table, mind: Mind) -> int:
    overlooked = 0  # a bit for each pile, the reserve and the waste
    fit = mind.card_fit[0]
    while True:
        rule, answer = play_card(view, False, fit, 0, overlooked)
        if not rule or random_below(mind, STEPS) >= mind.params[0] * STEPS:
            return unless_quitting(view, fit, 0, rule, answer)[1]
        overlooked |= 1 << unpack(answer)[0]
