"""Remember the stock, and take the steps that a small fitted network likes best.

Where passes are plentiful it first looks through the whole stock. Once that is known, any card that
turning can bring up is one step away, and the network weighs what taking it does to the packets and
what it costs in passes. If the best steps lead to a dead end, it searches for a way round. It never
guesses at a hidden card. With `positions=0` it hurries, and takes the moves that draw on the
reserve without weighing them.

Where a redeal costs money, quitting is one more step for the network to weigh. Where the price
is paid in instalments, it buys a deal that shows enough points, and then pays all of them.
"""

import math

from casino.policy.compiled import (
    DRAW,
    NO_BASE,
    STOP,
    Mind,
    Table,
    compiled,
    draw_until,
    helper,
    instalments_due,
    within,
)
from casino.policy.plans import (
    QUIT,
    commonest_base,
    deal_points,
    has_a_free_look,
    has_a_free_packet,
    must_turn_first,
    noted_step,
    plan_ahead,
    priced_view,
    step_card,
    step_move,
)

STEPS_LEFT, SEEN = range(2)  # the notes: the plan's steps, and the cards seen when it was made


@within(positions=(0, 5000))
@compiled(positions=150)  # the most that one search looks at, for one pack
def choose(view: Table, mind: Mind) -> int:
    if view.base == NO_BASE:
        return commonest_base(view)
    if mind.buying_limit and instalments_due(view) == 1:
        if has_a_free_packet(view):
            return DRAW
        if deal_points(view) < mind.buying_limit:
            return STOP
    return next_move(priced_view(view, mind) if mind.redeal_fee else view, mind)


@helper
def next_move(table: Table, mind: Mind) -> int:
    if not mind.notes[STEPS_LEFT] or (table.pass_cost and table.cards_seen > mind.notes[SEEN]):
        if has_a_free_look(table):
            return draw_until(0)
        # With an open reserve or two packs there are many more choices, and more searches a hand.
        budget = math.ceil(mind.params[0] / (3 if table.reserve_open else table.decks))
        mind.notes[STEPS_LEFT] = plan_ahead(table, mind.moves, budget)
        mind.notes[SEEN] = table.cards_seen
    step = noted_step(mind.moves, mind.notes[STEPS_LEFT]) if mind.notes[STEPS_LEFT] else QUIT
    if step == QUIT:
        return STOP
    if must_turn_first(table, step):
        return draw_until(step_card(step)) if step_card(step) else DRAW
    mind.notes[STEPS_LEFT] -= 1
    return step_move(step)
