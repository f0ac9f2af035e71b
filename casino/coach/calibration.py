"""Estimate `expert`'s pay in a world from `counter`'s result and an all-seeing search's.

`expert` goes part of the way from the one to the other: less far the more cards are unseen, and the
harder the search had to look. And it may clear a world in which that short search gave up. The odds
against each are a product of powers, which `python -m training.calibration` fits to real hands.
"""

import json
from pathlib import Path

import numpy as np

from casino.jit.structs import Records
from casino.stats.intervals import Floats

FILE = Path(__file__).with_name("calibration.json")
COST_SCALES = FILE.with_name("cost_scales.json")


def read_calibration() -> dict[str, Floats]:
    """Return each family's fitted rows.

    They are for a search that fell short, for one that cleared, and for `clear_chance`.
    """
    return {name: np.array(rows) for name, rows in json.loads(FILE.read_bytes()).items()}


def read_cost_scales() -> dict[str, float]:
    """Return, for the families that need one, the factor that shrinks the cost of a move.

    The best line is chosen by the same rollouts that price it, so it is also the one that they
    flatter most. Fresh worlds remove the luck of the sample, but not that error of the method.
    """
    scales: dict[str, float] = json.loads(COST_SCALES.read_bytes())
    return scales


def expected_pay(results: Records, pays: Floats, fitted: Floats) -> Floats:
    """Return `expert`'s mean pay for each `RolloutResult`. `pays` is by the cards home."""
    is_clear = results["seeing"] == len(pays) - 1
    guesses = np.maximum(results["unseen"] - 1.0, 0)  # the last card is known by elimination
    share = _chance(fitted[is_clear * 1], guesses, results["positions"])
    blind, seeing = pays[results["cards"]], pays[results["seeing"]]
    usual = blind + share * (seeing - blind)
    paid: Floats = usual + ~is_clear * clear_chance(results, fitted) * (pays[-1] - usual)
    return paid


def clear_chance(results: Records, fitted: Floats) -> Floats:
    """Return the chance that `expert` clears, if the search did not."""
    return _chance(fitted[2], 1.0 + results["unseen"], results["positions"])


def _chance(fitted: Floats, unseen: Floats, positions: Floats) -> Floats:
    scale, by_unseen, by_positions = np.moveaxis(fitted, -1, 0)
    chance: Floats = 1 / (1 + np.exp(scale) * unseen**by_unseen * (1.0 + positions) ** by_positions)
    return chance
