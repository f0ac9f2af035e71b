"""The fitted weights, a file for each family of games. `python -m training` makes them."""

from casino.strategy.evaluator.families import FAMILIES
from casino.strategy.evaluator.network import FOLDER, read_weights

#: By `family_of`.
WEIGHTS = tuple(read_weights(FOLDER / f"{family}.npz") for family in FAMILIES)
