"""Remember the stock, and take the steps that a small fitted network likes best.

Where passes are plentiful it first looks through the whole stock. Once that is known, any card that
turning can bring up is one step away, and the network weighs what taking it does to the packets and
what it costs in passes. If the best steps lead to a dead end, it searches for a way round. It never
guesses at a hidden card.
"""

from casino.policy.compiled import NO_BASE, STOP, Mind, Table, compiled, draw_until, waste_bit
from casino.policy.plans import (
    commonest_base,
    has_a_free_look,
    noted_step,
    plan_ahead,
    step_card,
    step_move,
)

POSITIONS = 600  # the most that one search looks at, for one pack
STEPS_LEFT = 0  # the note that counts the plan's steps


@compiled
def choose(view: Table, mind: Mind) -> int:
    if view.base == NO_BASE:
        return commonest_base(view)
    if not mind.notes[STEPS_LEFT]:
        if has_a_free_look(view):
            return draw_until(0)
        # With an open reserve or two packs there are many more choices, and more searches a hand.
        budget = POSITIONS // (3 if view.reserve_open else view.decks)
        mind.notes[STEPS_LEFT] = plan_ahead(view, mind.moves, budget)
    if not mind.notes[STEPS_LEFT]:
        return STOP
    step = noted_step(mind.moves, mind.notes[STEPS_LEFT])
    if step_card(step) & ~waste_bit(view):
        return draw_until(step_card(step))
    mind.notes[STEPS_LEFT] -= 1
    return step_move(step)
