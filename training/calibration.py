"""Fit the coach's calibration to hands that `expert` plays, and write it where the coach reads it.

python -m training.calibration [FAMILY ...] [--hands N]
"""

import argparse
import json
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from casino import Hand, Paytable, Rules
from casino.coach.calibration import FILE, clear_chance, expected_pay
from casino.coach.valuation import Valuer
from casino.engine.table import CARD_PARTS
from casino.game.deal_numbers import first_deal
from casino.game.outcome import Outcome
from casino.inputs.rules import as_rules
from casino.jit.structs import Records
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.stats.intervals import Floats
from casino.strategy.evaluator.families import FAMILIES
from casino.strategy.stakes import Stakes
from training.training_mix import MIXES

_SEED = 8
#: A hand of `canfield` scatters by $100, so it takes thousands to fix a value to a few dollars.
_HANDS = dict.fromkeys(FAMILIES, 400) | {
    "packets": 4000,
    "hidden-packets": 800,
    "paid-passes": 1200,
}
#: These families mix games so unlike that one curve would suit none, and the first game stands in.
_ONE_GAME = {"hidden-packets": {"canfield packet=top": 100}, "paid-passes": {"bsd": 100}}
#: In those a plain fit flatters the deal, so a bias over any span of unseen cards counts for more.
_STAGE, _BIAS_WEIGHT = 8, 20
#: Where a fit starts, and to which it is pulled where the hands say little.
_GUESS = np.array([[-4.0, 1.5, 0.2], [-6.0, 1.5, 0.3], [14.0, 0.0, -1.0]])
_LEAST = np.array([[-np.inf, 0.1, -1.0]] * 2 + [[-np.inf, -2.0, -4.0]])


def rollouts_along(rules: Rules, paytable: Paytable, deal: int) -> tuple[Records, Outcome]:
    """Play a deal with `expert`. Return rollouts along the way, and how the hand ended.

    There is one rollout, in the real world, from the deal and from each new card.
    """
    hand, valuer = Hand(rules, deal, paytable), Valuer()
    tables, seen = [hand.table] * bool(hand.view().base), hand.cards_seen
    for move in play_hand(load_policy("expert"), hand):
        # The turns of a free look all lead to one position.
        if hand.cards_seen > seen and (move.source != "d" or rules.passes != "unlimited"):
            tables.append(hand.table)
        seen = hand.cards_seen
    stakes = Stakes.in_dollars(paytable, rules.decks)
    results = [valuer.result_in_world(table, stakes, hand.dealt) for table in tables]
    return np.concatenate(results), hand.outcome


def residuals(results: Records, real: Floats, fees: Floats, cards: int, fitted: Floats) -> Floats:
    """Return the errors in cards, then in clears, so that no mere card passes for a clear.

    `fees` is how many cards more than the rollouts the real hands spent on redeals.
    """
    in_cards = expected_pay(results, np.arange(cards + 1.0), fitted) - (real - fees)
    in_clears = clear_chance(results, fitted) - (real == cards)
    return np.concatenate([in_cards, cards * in_clears[results["seeing"] < cards]])


def biases(errors: Floats, unseen: NDArray[np.int64]) -> Floats:
    """Return the mean error at each stage of a hand, times the root of its count."""
    stages = unseen // _STAGE
    return np.bincount(stages, errors) / np.sqrt(np.bincount(stages) + 1)


def fit(family: str, hands: int) -> Floats:
    """Fit one family by least squares, with each game on the scale of its own scatter."""
    games, fee = [], MIXES[family].pass_costs[0] / CARD_PARTS
    paytable = Paytable(redeal_fee_cents=round(fee * Paytable.per_card_cents))
    for game, percent in _ONE_GAME.get(family, MIXES[family].shares).items():
        rules, count = as_rules(game), hands * percent // 100
        played = [
            rollouts_along(rules, paytable, first_deal(_SEED) + n) for n in range(max(count, 2))
        ]
        results = np.concatenate([found for found, _ in played])
        real, redeals, *_ = np.array([end for found, end in played for _ in found], float).T
        fees, scale = fee * (redeals - results["redeals"]), np.std(real - results["cards"])
        games.append((partial(residuals, results, real, fees, rules.cards), max(scale, 0.5)))

    def all_residuals(flat: Floats) -> Floats:
        fitted = flat.reshape(_GUESS.shape)
        scaled = [errors(fitted) / scale for errors, scale in games]
        if family in _ONE_GAME:
            scaled.append(_BIAS_WEIGHT * biases(scaled[0][: len(results)], results["unseen"]))
        return np.concatenate([*scaled, flat - _GUESS.ravel()])

    found: Floats = least_squares(all_residuals, _GUESS.ravel(), bounds=(_LEAST.ravel(), np.inf)).x
    return found.reshape(_GUESS.shape)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help=f"of {', '.join(FAMILIES)}; by default, all")
    parser.add_argument("--hands", type=int, help="for each family")
    args = parser.parse_args()
    if unknown := set(args.families) - set(FAMILIES):
        parser.error(f"there is no family {min(unknown)}; choose from {', '.join(FAMILIES)}")
    for family in args.families or FAMILIES:
        fitted = fit(family, args.hands or _HANDS[family]).round(3).tolist()
        print(family, fitted, flush=True)
        calibration = json.loads(FILE.read_bytes()) | {family: fitted}
        rows = ",\n".join(f'  "{name}": {json.dumps(row)}' for name, row in calibration.items())
        FILE.write_text(f"{{\n{rows}\n}}\n", "utf-8")


if __name__ == "__main__":
    main()
