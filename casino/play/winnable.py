"""Find a deal that the solver, which sees every card, has cleared."""

import time
from collections.abc import Callable

from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.position.hand import Hand
from casino.support.errors import InputError

#: The positions spent on a deal of one pack. Trying many deals briefly finds a clear soonest.
_BUDGET = 4_000
SECONDS = 10


def can_be_cleared(rules: Rules, paytable: Paytable, deal: int) -> bool:
    """Whether the solver finds a clear; and if redeals cost, one that makes a profit."""
    from casino.search.best_net import solve_for
    from casino.search.solver import solve

    hand, budget = Hand(rules, deal), _BUDGET * rules.decks**2
    if not paytable.redeal_fee_cents:
        return solve(hand, budget=budget, winnable=True).cards == rules.cards
    best = solve_for(hand, paytable, budget=budget, winnable=True, trim=True).found
    return best.cards == rules.cards and paytable.net(best, rules.decks) > 0


def winnable_deal(rules: Rules, paytable: Paytable, draw: Callable[[], int]) -> int:
    """Draw deals until one is cleared, or refuse after `SECONDS`."""
    tried, deadline = 1, None
    while not can_be_cleared(rules, paytable, deal := draw()):
        deadline = deadline or time.monotonic() + SECONDS  # the first may have had to compile
        if time.monotonic() > deadline:
            game = rules.name + " at a profit" * bool(paytable.redeal_fee_cents)
            raise InputError(
                f"the solver cleared none of {tried:,} deals of {game} in {SECONDS} seconds; "
                "try again, choose easier rules, or leave out --winnable"
            )
        tried += 1
    return deal
