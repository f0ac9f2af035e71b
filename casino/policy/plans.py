"""What a policy that plans imports: `counter` and `expert` are built from these names."""

from casino.engine.stock import knows_stock
from casino.planning.candidates import Planner
from casino.planning.finishing import has_a_free_look
from casino.planning.guidance import commonest_base, noted_step, plan_ahead
from casino.planning.plans import (
    LONGEST_PLAN,
    advances,
    cards_in_reach,
    grow,
    list_plan_steps,
    make_child,
    new_tree,
    step_card,
    step_move,
    write_steps,
)
from casino.planning.race import Race, best_from
from casino.planning.trials import Trials
from casino.planning.worlds import sample_worlds

__all__ = [
    "LONGEST_PLAN",
    "Planner",
    "Race",
    "Trials",
    "advances",
    "best_from",
    "cards_in_reach",
    "commonest_base",
    "grow",
    "has_a_free_look",
    "knows_stock",
    "list_plan_steps",
    "make_child",
    "new_tree",
    "noted_step",
    "plan_ahead",
    "sample_worlds",
    "step_card",
    "step_move",
    "write_steps",
]
