"""Play the strategy card as a person might, and overlook each move with a chance of `slip`.

The rate is an assumption, as we found no measurements of real players. Having overlooked a card,
it goes on as if that card could not move: to the card's next move, which it may overlook too, or to
turn the stock, or to stop. After any move or turn it looks afresh.
"""

from casino.policy.card_player import play_card
from casino.policy.compiled import Mind, Table, compiled, random_below, unpack, within

STEPS = 1 << 30  # in which the chance is counted


@within(slip=(0, 1))
@compiled(slip=0.05)
def choose(view: Table, mind: Mind) -> int:
    overlooked = 0  # a bit for each pile, the reserve and the waste
    while True:
        rule, answer = play_card(view, False, 0, overlooked)
        if not rule or random_below(mind, STEPS) >= mind.params[0] * STEPS:
            return answer
        overlooked |= 1 << unpack(answer)[0]
