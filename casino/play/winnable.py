"""Find a deal that the solver, which sees every card, has cleared."""

import time
from collections.abc import Callable

from casino.game.rules import Rules
from casino.position.hand import Hand
from casino.support.errors import InputError

#: The positions spent on a deal of one pack. Trying many deals briefly finds a clear soonest.
_BUDGET = 4_000
SECONDS = 10


def can_be_cleared(rules: Rules, deal: int) -> bool:
    from casino.search.solver import solve

    budget = _BUDGET * rules.decks**2
    return solve(Hand(rules, deal), budget=budget, winnable=True).cards == rules.cards


def winnable_deal(rules: Rules, draw: Callable[[], int]) -> int:
    """Draw deals until one is cleared, or refuse after `SECONDS`."""
    tried, deadline = 1, None
    while not can_be_cleared(rules, deal := draw()):
        deadline = deadline or time.monotonic() + SECONDS  # the first may have had to compile
        if time.monotonic() > deadline:
            raise InputError(
                f"the solver cleared none of {tried:,} deals of {rules.name} in {SECONDS} seconds; "
                "try again, choose easier rules, or leave out --winnable"
            )
        tried += 1
    return deal
