"""What a policy that plans imports: `counter` and `expert` are built from these names."""

from casino.planning.candidates import Planner
from casino.planning.plans import (
    LONGEST_PLAN,
    advances,
    cards_in_reach,
    grow,
    knows_stock,
    list_plan_steps,
    make_child,
    new_tree,
    step_card,
    step_move,
    write_steps,
)
from casino.planning.trials import Trials
from casino.planning.worlds import sample_worlds

__all__ = [
    "LONGEST_PLAN",
    "Planner",
    "Trials",
    "advances",
    "cards_in_reach",
    "grow",
    "knows_stock",
    "list_plan_steps",
    "make_child",
    "new_tree",
    "sample_worlds",
    "step_card",
    "step_move",
    "write_steps",
]
