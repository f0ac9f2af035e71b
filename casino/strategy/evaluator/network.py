"""The network that scores each step of a position, and the files of its weights.

The weight rows of the position's features and the step's are summed and rectified, and a second
layer follows. Only differences between scores mean anything. Their unit is the game's own: how far
apart two close steps typically end, in the same world. So games with high stakes and low can share
weights.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from casino.engine.table import Table
from casino.jit.decorators import inline, kernel, shared
from casino.jit.simd import (
    WIDTH,
    Vector,
    WeightMatrix,
    add,
    broadcast,
    load,
    multiply,
    store,
    total,
)
from casino.jit.simd import where_positive as gated
from casino.jit.structs import Records, field, record_dtype
from casino.strategy.evaluator.bitboards import BITBOARDS, Bitboards, compute_bitboards
from casino.strategy.evaluator.features import (
    FEATURE_INDEXES,
    FEATURES,
    FeatureIndexes,
    position_features,
    quit_features,
    step_features,
)
from casino.strategy.evaluator.step_effects import EFFECT, Effect, ScoredStep, step_effect
from casino.strategy.steps import QUIT

# The weights are one matrix: a row for each feature, and then these.
JOINING = FEATURES  # a row for each lane of the first layer
JOINING_BIAS, OUTPUT, SHORTCUT, HEIGHT = range(JOINING + WIDTH, JOINING + WIDTH + 4)

# The sums of the layers.
FIRST, SECOND = range(2)

FOLDER = Path(__file__).with_name("weights")
#: A file holds each weight times this, as whole numbers, which compress far better than floats.
_SCALE = 1024
_CACHE_LINE = 64


class EvaluatorWorkspace:
    """Scratch memory for scoring the steps of one position."""

    sums: WeightMatrix = field(np.float32, 2, WIDTH)
    boards: Bitboards = field(BITBOARDS)
    effect: Effect = field(EFFECT)
    position: FeatureIndexes = field(FEATURE_INDEXES)
    step: FeatureIndexes = field(FEATURE_INDEXES)


EVALUATOR_WORKSPACE = record_dtype(EvaluatorWorkspace)


@inline
def sum_rows(weights: WeightMatrix, rows: FeatureIndexes, start: Vector) -> Vector:
    """Add the features' rows to `start`, in two sums so that no addition waits for the last."""
    odd = broadcast(0)
    for i in range(0, rows.count - 1, 2):
        start = add(start, load(weights, rows.row[i & 63]))
        odd = add(odd, load(weights, rows.row[(i + 1) & 63]))
    if rows.count & 1:
        start = add(start, load(weights, rows.row[(rows.count - 1) & 63]))
    return add(start, odd)


@inline
def output(weights: WeightMatrix, sums: WeightMatrix, summed: Vector) -> float:
    """Return the score for the first layer's sum, and leave each layer's activations in `sums`."""
    first = gated(summed, summed)
    store(sums, FIRST, first)
    second, odd = load(weights, JOINING_BIAS), broadcast(0)
    for lane in range(0, WIDTH, 2):
        second = add(second, multiply(load(weights, JOINING + lane), broadcast(sums[FIRST, lane])))
        odd = add(
            odd, multiply(load(weights, JOINING + lane + 1), broadcast(sums[FIRST, lane + 1]))
        )
    second = add(second, odd)
    second = gated(second, second)
    store(sums, SECOND, second)
    direct = multiply(first, load(weights, SHORTCUT))
    return total(add(multiply(second, load(weights, OUTPUT)), direct))


@kernel
def encode_step(work: EvaluatorWorkspace, table: Table, choice: ScoredStep) -> None:
    """Fill in `work.step` with a step's features. The bitboards must have been computed."""
    if choice.step == QUIT:
        quit_features(work.step, table)
    else:
        step_effect(work.effect, table, work.boards, choice)
        step_features(work.step, table, work.boards, choice, work.effect)


@shared
def score_steps(
    work: EvaluatorWorkspace, weights: WeightMatrix, table: Table, choices: Records, count: int
) -> int:
    """Give each step its score, and return the index of the best."""
    compute_bitboards(work.boards, table)
    position_features(work.position, table, work.boards)
    position, best = sum_rows(weights, work.position, broadcast(0)), 0
    for i in range(count):
        encode_step(work, table, choices[i])
        choices[i].score = output(weights, work.sums, sum_rows(weights, work.step, position))
        best = i if choices[i].score > choices[best].score else best
    return best


def new_weights(rows: int) -> NDArray[np.float32]:
    """Return zeros aligned to a cache line, so that no load of a row fetches an extra line."""
    buffer = np.zeros(rows * WIDTH * 4 + _CACHE_LINE, np.uint8)
    start = -buffer.ctypes.data % _CACHE_LINE
    return buffer[start : start - _CACHE_LINE].view(np.float32).reshape(rows, WIDTH)


def write_weights(path: Path, weights: NDArray[np.float32]) -> None:
    """Save the weights, rounded to fixed point."""
    np.savez_compressed(path, lanes=np.rint(weights.T * _SCALE).astype(np.int16))


def read_weights(path: Path) -> NDArray[np.float32]:
    """Load the weights that `write_weights` saved."""
    with np.load(path) as file:
        parts = file["lanes"].T
    weights = new_weights(len(parts))
    weights[:] = parts / np.float32(_SCALE)
    return weights
