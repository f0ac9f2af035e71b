"""Scale the pays of a paytable to a return, and round them to amounts that a felt could show.

A paytable is linear in its amounts: each adds to the return in proportion to how often it is paid.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from casino.game.paytable import Paytable
from casino.stats.intervals import Floats

#: The units of round amounts, in cents: 1, 5, 10, 25, 50, 100, 250 ...
_UNITS = [1, 5, *(step * 10**power for power in range(10) for step in (10, 25, 50))]
#: Rounding may move an amount by this share of itself.
_MOST_MOVE = 0.25
#: Costs are squares of digits. This move costs as much as one digit, and the largest miss so much.
_MOVE_LIKE_A_DIGIT, _MISS_COST = 0.1, 5
#: The multiples of a unit that are tried on each side of an amount.
_MULTIPLES = 4
#: The search ends by these and never by the clock, so that it always finds the same.
_SOLVER_LIMITS = {"mip_rel_gap": 0.02, "node_limit": 300}


@dataclass(frozen=True, eq=False)
class PaytableFit:
    """A paytable's shape, and a player's chance of being paid for each count. Money is in cents."""

    shape: Paytable
    chances: Floats
    #: Whether the pay for a clear is fixed, and no part of what is scaled.
    keeps_prize: bool = False
    #: The suit bonuses that are paid in a hand, on average.
    suits: float = 0

    @property
    def fixed_pay(self) -> float:
        """What the fixed prize returns in a hand, on average."""
        return self.mean_pay(self._paying([0] * len(self._amounts)))

    @property
    def scalable_pay(self) -> float:
        """What the rest of the shape returns."""
        return float(self._times_paid @ self._amounts)

    def mean_pay(self, paytable: Paytable) -> float:
        bonus = self.suits * paytable.suit_bonus_cents
        return float(self.chances @ paytable.payouts(self._decks)) + bonus

    def scaled(self, pay: float) -> tuple[Paytable, Paytable]:
        """The shape scaled to return so much, with its amounts cut to the cent, and a cent more."""
        cents = [math.floor(amount) for amount in self._ideal(pay)]
        above = [each + bool(amount) for each, amount in zip(cents, self._amounts, strict=True)]
        return self._paying(cents), self._paying(above)

    def rounded(self, pay: float, tolerance: float) -> Paytable | None:
        """The roundest pays near the shape whose return is within the tolerance of `pay`, if any.

        An integer program picks one candidate for each amount, and keeps their order.
        """
        from scipy.optimize import LinearConstraint, milp  # slow to import

        ideal = self._ideal(pay)
        options = [(place, cents) for place, each in enumerate(ideal) for cents in _near(each)]
        # The variables are the options, each taken or not, and then the miss in tolerances.
        taken = np.zeros((len(ideal), len(options) + 1))
        taken[[place for place, _ in options], range(len(options))] = 1
        amounts = taken * [*(cents for _, cents in options), 0]
        miss = np.append(np.zeros(len(options)), 1)
        paid, wanted = self._times_paid @ amounts / tolerance, (pay - self.fixed_pay) / tolerance
        rises, least = self._order(ideal)
        found = milp(
            [*(_cost(cents, ideal[place]) for place, cents in options), _MISS_COST],
            integrality=1 - miss,
            bounds=(0, 1),
            constraints=[
                LinearConstraint(taken, 1, 1),
                LinearConstraint([paid + miss, miss - paid], [wanted, -wanted]),
                LinearConstraint(rises @ amounts, least),
            ],
            options=dict(_SOLVER_LIMITS),
        )
        if found.x is None:
            return None
        return self._paying([round(cents) for cents in amounts @ found.x.round()])

    @property
    def _decks(self) -> int:
        return len(self.chances) // 52

    @property
    def _steps(self) -> tuple[tuple[int, int], ...]:
        return self.shape.tiers_cents or self.shape.pays_cents or ((1, self.shape.per_card_cents),)

    @cached_property
    def _amounts(self) -> list[int]:
        return [cents for _, cents in self._steps] + list(self._extras.values())

    @cached_property
    def _extras(self) -> dict[str, Any]:
        """The amounts that are scaled besides the steps, by their fields: any prize and bonus."""
        prize = None if self.keeps_prize else self.shape.clear_pays_cents
        extras = {
            "clear_pays_cents": prize,
            "suit_bonus_cents": self.shape.suit_bonus_cents or None,
        }
        return {field: cents for field, cents in extras.items() if cents is not None}

    def _paying(self, amounts: list[int]) -> Paytable:
        """The shape with other amounts."""
        steps = tuple(zip((cards for cards, _ in self._steps), amounts, strict=False))
        extras: dict[str, Any] = dict(zip(self._extras, amounts[len(steps) :], strict=True))
        is_by_count = bool(self.shape.pays_cents)
        return replace(
            self.shape,
            per_card_cents=0,
            tiers_cents=() if is_by_count else steps,
            pays_cents=steps if is_by_count else (),
            **extras,
        )

    @cached_property
    def _basis(self) -> Floats:
        """What a cent of each amount adds to the pay for each count of cards."""
        units = np.eye(len(self._amounts) + 1, len(self._amounts), dtype=int).tolist()
        pays = np.array([self._paying(unit).payouts(self._decks) for unit in units], dtype=float)
        basis: Floats = pays[:-1] - pays[-1]
        return basis

    @cached_property
    def _times_paid(self) -> Floats:
        times: Floats = self._basis @ self.chances
        times[-1] += self.suits if self.shape.suit_bonus_cents else 0
        return times

    def _ideal(self, pay: float) -> Floats:
        scale = (pay - self.fixed_pay) / self.scalable_pay
        return np.array([scale * amount for amount in self._amounts])

    def _order(self, ideal: Floats) -> tuple[Floats, Floats]:
        """Constraints that keep each step on its side of the last, and a clear on its side too."""
        to_clear = self._basis[:, -1] - self._basis[:, -2]
        rises = np.vstack([np.diff(np.eye(len(ideal))[: len(self._steps)], axis=0), to_clear])
        fixed = np.zeros(len(rises))
        fixed[-1] = self._paying([0] * len(ideal)).payouts(self._decks)[-1]
        gaps = rises @ ideal + fixed
        sides = np.sign(gaps.round(6))
        return rises * sides[:, None], (np.abs(gaps) >= 1) - sides * fixed


def _near(ideal: float) -> list[int]:
    """The candidates for an amount."""
    steps = range(1 - _MULTIPLES, 1 + _MULTIPLES)
    found = {unit * (int(ideal // unit) + step) for unit in _UNITS for step in steps}
    return sorted(c for c in found if abs(c - ideal) <= _MOST_MOVE * ideal or abs(c - ideal) < 1)


def _cost(cents: int, ideal: float) -> float:
    """The digits that an amount takes to say, and a charge for its distance from the shape."""
    digits = math.log10(cents / max(u for u in _UNITS if cents % u == 0)) if cents else 0.0
    return digits**2 + ((cents - ideal) / max(ideal, 1) / _MOVE_LIKE_A_DIGIT) ** 2
