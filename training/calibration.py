"""Fit the coach's calibration to hands that `expert` plays, and write it where the coach reads it.

python -m training.calibration [FAMILY ...] [--hands N]
"""

import argparse
import json
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from benchmarks.advantages import Playouts
from casino import Hand, Paytable, Rules
from casino.coach.calibration import FILE, clear_chance, expected_pay
from casino.coach.valuation import Valuer
from casino.engine.table import CARD_PARTS
from casino.game.deal_numbers import first_deal
from casino.inputs.rules import as_rules
from casino.jit.structs import Records
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.stats.intervals import Floats
from casino.strategy.evaluator.families import FAMILIES
from casino.strategy.stakes import Stakes
from training.training_mix import MIXES

_SEED = 8
#: It takes thousands of hands to fix a worth to a dollar or two at `canfield`, where a hand
#: scatters by $100, and to a few cents at `casino`, where a rare clear weighs much.
_HANDS = dict.fromkeys(FAMILIES, 1200) | {
    "one-pass": 8000,
    "counted-packets": 2400,
    "packets": 4000,
    "hidden-packets": 800,
    "two-packs": 400,
}
#: A rollout from the deal is quick, so there are so many for each hand of `expert`'s.
_DEALS_A_HAND = 30
#: These families mix games so unlike that one curve would suit none, and the first game stands in.
_ONE_GAME = {
    "hidden-packets": {"canfield packet=top": 100},
    "paid-passes": {"bsd": 100},
    "two-packs": {"variegated": 100},
}
#: A plain fit misjudges the deal, so its bias counts for more: over any span of unseen cards in
#: these families, and at the deal itself in the others.
_BY_STAGE = {"hidden-packets", "paid-passes"}
_STAGE, _BIAS_WEIGHT = 8, 20
#: Where a fit starts, and to which it is pulled where the hands say little.
_GUESS = np.array([[-4.0, 1.5, 0.2], [-6.0, 1.5, 0.3], [14.0, 0.0, -1.0]])
_LEAST = np.array([[-np.inf, 0.1, -1.0]] * 2 + [[-np.inf, -2.0, -4.0]])


def rollouts_along(hand: Hand) -> Records:
    """Play a hand with `expert`, and return rollouts along the way.

    There is one rollout, in the real world, from the deal and from each new card.
    """
    rules, valuer = hand.rules, Valuer()
    tables, seen = [hand.table] * bool(hand.view().base), hand.cards_seen
    for move in play_hand(load_policy("expert"), hand):
        # The turns of a free look all lead to one position.
        if hand.cards_seen > seen and (move.source != "d" or rules.passes != "unlimited"):
            tables.append(hand.table)
        seen = hand.cards_seen
    stakes = Stakes.in_dollars(hand.paytable, rules.decks)
    return np.concatenate([valuer.result_in_world(table, stakes, hand.dealt) for table in tables])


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


def bias_at_deal(rules: Rules, played: dict[int, Hand]) -> Callable[[Floats], float]:
    """Return the error in the mean worth of a deal, in cards, as a function of the fit.

    The true mean comes from `expert`'s advantages in these hands, which leave out their luck.
    """
    playouts, valuer, stakes = Playouts(rules), Valuer(), Stakes.in_dollars(Paytable(), rules.decks)
    lead = np.mean([playouts.advantage(deal, hand.moves)[0] for deal, hand in played.items()])
    deals = range(min(played), min(played) + _DEALS_A_HAND * len(played))
    hands = (Hand(rules, deal) for deal in deals)
    results = np.concatenate([valuer.result_in_world(h.table, stakes, h.dealt) for h in hands])
    true, cards = playouts.mean(deals)[0] + lead, np.arange(rules.cards + 1.0)
    return lambda fitted: float(expected_pay(results, cards, fitted).mean() - true)


def fit(family: str, hands: int) -> Floats:
    """Fit a family's games by least squares, with each game on the scale of its own scatter."""
    games, at_deal, fee = [], [], MIXES[family].pass_costs[0] / CARD_PARTS
    paytable = Paytable(redeal_fee_cents=round(fee * Paytable.per_card_cents))
    for game, percent in _ONE_GAME.get(family, MIXES[family].shares).items():
        rules, count = as_rules(game), max(hands * percent // 100, 2)
        deals = range(first_deal(_SEED), first_deal(_SEED) + count)
        played = {deal: Hand(rules, deal, paytable) for deal in deals}
        ends = [(rollouts_along(hand), hand.outcome) for hand in played.values()]
        results = np.concatenate([along for along, _ in ends])
        real, redeals, *_ = np.array([end for along, end in ends for _ in along], float).T
        fees = fee * (redeals - results["redeals"])
        scale = max(np.std(real - results["cards"]), 0.5)
        games.append((partial(residuals, results, real, fees, rules.cards), scale))
        if family not in _BY_STAGE:
            at_deal.append((bias_at_deal(rules, played), _BIAS_WEIGHT * np.sqrt(count) / scale))

    def all_residuals(flat: Floats) -> Floats:
        fitted = flat.reshape(_GUESS.shape)
        scaled = [errors(fitted) / scale for errors, scale in games]
        if family in _BY_STAGE:
            scaled.append(_BIAS_WEIGHT * biases(scaled[0][: len(results)], results["unseen"]))
        weighted = [weight * bias(fitted) for bias, weight in at_deal]
        return np.concatenate([*scaled, weighted, flat - _GUESS.ravel()])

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
