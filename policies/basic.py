"""Play the game's strategy card exactly, as `casino strategy` prints it.

It uses only the cards on view. With `tracking=true` it plays the card for a player who remembers
the stock, in a game that has one: packets, turned without limit. `without=N` skips rule N, which is
how a rule's worth is measured.
"""

from casino.policy.card_player import MOST_RULES, play_card
from casino.policy.compiled import Mind, Table, compiled, within

TRACKING, WITHOUT = range(2)


@within(without=(0, MOST_RULES))
@compiled(tracking=False, without=0)
def choose(view: Table, mind: Mind) -> int:
    return play_card(view, mind.params[TRACKING] != 0, int(mind.params[WITHOUT]), 0)[1]
