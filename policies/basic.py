"""Play the game's strategy card exactly, as `casino strategy` prints it.

It uses only the cards on view. With `tracking=true` it plays the card for a player who remembers
the stock, in a game that has one: packets, turned without limit. `without=N` skips rule N, which is
how a rule's worth is measured. Under instalments or a redeal fee the card also says when to quit.
"""

from casino.policy.card_answers import LAST_RULE, play_card, unless_quitting
from casino.policy.compiled import Mind, Table, compiled, within

TRACKING, WITHOUT = range(2)


@within(without=(0, LAST_RULE))
@compiled(tracking=False, without=0)
def choose(view: Table, mind: Mind) -> int:
    tracking, without = mind.params[TRACKING] != 0, int(mind.params[WITHOUT])
    fit = mind.card_fit[int(tracking)]
    rule, answer = play_card(view, tracking, fit, without, 0)
    return unless_quitting(view, fit, without, rule, answer)[1]
