"""The coach's findings as sentences, for every front end. Cards are in notation."""

from typing import TYPE_CHECKING

from casino.cards import Move
from casino.coach.findings import STOP, Error, Plan, Review
from casino.coach.telling import tell
from casino.phrases import counted
from casino.stats.intervals import Estimate
from casino.wager import dollars

if TYPE_CHECKING:
    from casino.view import View

ON_WORTH = (
    "A plan's worth is the whole hand's expected result, after the stake, if expert plays on from "
    "there. It is an estimate: the margins cover the sampling, and not the method."
)
ON_LUCK = (
    "Each decision is priced on what could be seen when it was made. A hint that was followed is "
    "no error, and differences within the noise are left in luck. In a hand with many errors, "
    "their total tends to be a little high."
)


def money(amount: float, *, signed: bool = False) -> str:
    return dollars(round(100 * amount), signed=signed, short=True)


def rough(estimate: Estimate, *, signed: bool = False) -> str:
    """`+$12 (± $3)`, or `$1.20 (± $0.30)` where cents tell something."""
    if not estimate.margin:
        return money(estimate.value, signed=signed)
    whole = estimate.margin >= 3
    value, margin = (
        round(100 * round(x, 0 if whole else 2)) for x in (estimate.value, estimate.margin)
    )
    return f"{dollars(value, signed=signed, short=whole)} (± {dollars(margin, short=whole)})"


def shortfall(plan: Plan) -> str:
    """Against the best plan."""
    return f"{rough(plan.cost)} less" if plan.cost.low > 0 else "too close to call"


def why_not(view: "View", plan: Plan, best: Plan) -> str:
    if plan is best:
        return "That is how the best plan starts."
    line = f"The best that can follow it: {tell(view, plan.moves, 3)}."
    if plan.cost.low > 0:
        return f"That is worth {rough(plan.cost)} less than the hint. {line}"
    return (
        f"That is too close to call: any loss is under {money(max(plan.cost.high, 0.01))}. {line}"
    )


def blame(view: "View", error: Error, most: int = 8) -> str:
    """What was played, and what was better. `view` is the position before it."""
    played = () if error.played == STOP else (Move.parse(error.played),)
    better = tell(view, list(map(Move.parse, error.plan)), most)
    return f"It cost {rough(error.cost)} to {tell(view, played)}. Better: {better}."


def split(review: Review) -> str:
    """The three parts of the result."""
    errors = f"{counted(len(review.errors), 'error')} cost {money(review.lost)}"
    return (
        f"The deal as you first saw it was worth {money(review.worth.value, signed=True)}, "
        f"luck {'gave' if review.luck >= 0 else 'took'} {money(abs(review.luck))}, and "
        f"{errors if review.errors else 'no error was found'}: "
        f"{money(review.result, signed=True)} in all."
    )


def all_seeing(review: Review) -> str:
    best = f"{'' if review.is_proven else 'at least '}{money(review.all_seeing, signed=True)}"
    return f"Seeing every card, as no player can, would have made {best}."
