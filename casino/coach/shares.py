"""How much of the way from `counter`'s result to the all-seeing one `expert` goes, on average.

It goes less far the more cards are unseen, and the harder the search had to look. The odds against
are a product of powers of those two, which `python -m training.shares` fits to real hands.
"""

import json
from pathlib import Path

import numpy as np

from casino.engine.records import Records
from casino.stats.intervals import Floats

FILE = Path(__file__).with_name("shares.json")


def read_shares() -> dict[str, Floats]:
    """By family: a row for searches that fell short of a clear, and one for those that found it."""
    return {name: np.array(rows) for name, rows in json.loads(FILE.read_bytes()).items()}


def share(endings: Records, cards: int, fitted: Floats) -> Floats:
    scale, by_unseen, by_positions = np.moveaxis(fitted[(endings["seeing"] == cards) * 1], -1, 0)
    guesses = np.maximum(endings["unseen"] - 1.0, 0)  # the last card is known by elimination
    odds = np.exp(scale) * guesses**by_unseen * (1.0 + endings["positions"]) ** by_positions
    shares: Floats = 1 / (1 + odds)
    return shares
