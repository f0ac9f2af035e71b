"""The network that scores each step of a position, and the files of its weights.

The weight rows of the position's features and the step's are summed and rectified, and a second
layer follows. Only differences between scores mean anything, and they hold no scale of cards: see
`share_gained`. So games with high stakes and low can share weights.
"""

from io import BytesIO
from math import sqrt
from pathlib import Path

import numpy as np

from casino.engine.table import Table
from casino.jit.cache import write_atomically
from casino.jit.decorators import inline, kernel, shared
from casino.jit.simd import (
    Matrix,
    Vector,
    add,
    as_floats,
    load,
    multiply,
    scale,
    store,
    total,
)
from casino.jit.simd import where_positive as gated
from casino.jit.structs import Records, field, record_dtype
from casino.strategy.evaluator.bitboards import BITBOARDS, Bitboards, compute_bitboards
from casino.strategy.evaluator.feature_rows import FEATURE_INDEXES, FEATURES, FeatureIndexes
from casino.strategy.evaluator.position_features import position_features
from casino.strategy.evaluator.step_effects import (
    EFFECT,
    Effect,
    ScoredStep,
    relaxed_limit,
    step_effect,
)
from casino.strategy.evaluator.step_features import quit_features, step_features
from casino.strategy.steps import QUIT

FIRST_WIDTH, SECOND_WIDTH = 64, 16
#: The first layer holds each weight times this, as one byte, so that a row is one cache line.
ROW_SCALE = 128
FOLDER = Path(__file__).with_name("weights")
_CACHE_LINE = 64


class DenseLayers:
    """The weights from the first layer's sum to the score."""

    second: Matrix = field(np.float32, FIRST_WIDTH, SECOND_WIDTH)
    bias: Matrix = field(np.float32, 1, SECOND_WIDTH)
    output: Matrix = field(np.float32, 1, SECOND_WIDTH)
    shortcut: Matrix = field(np.float32, 1, FIRST_WIDTH)  # from the first layer to the score


DENSE_LAYERS = record_dtype(DenseLayers)


class Network:
    first: Matrix = field(np.int8, FEATURES, FIRST_WIDTH)
    dense: DenseLayers = field(DENSE_LAYERS)


NETWORK = record_dtype(Network)
#: An array of one `Network`.
Weights = Records


class Activations:
    first: Matrix = field(np.float32, 1, FIRST_WIDTH)
    second: Matrix = field(np.float32, 1, SECOND_WIDTH)


ACTIVATIONS = record_dtype(Activations)


class EvaluatorWorkspace:
    """Scratch memory for scoring the steps of one position."""

    activations: Activations = field(ACTIVATIONS)
    boards: Bitboards = field(BITBOARDS)
    effect: Effect = field(EFFECT)
    position: FeatureIndexes = field(FEATURE_INDEXES)
    step: FeatureIndexes = field(FEATURE_INDEXES)


EVALUATOR_WORKSPACE = record_dtype(EvaluatorWorkspace)


@inline
def sum_rows(first: Matrix, rows: FeatureIndexes) -> Vector:
    """Add up the rows of some features, of which there is at least one."""
    summed = load(first, rows.row[0])
    for i in range(1, rows.count):
        summed = add(summed, load(first, rows.row[i & 63]))
    return summed


@inline
def output(dense: DenseLayers, active: Activations, summed: Vector) -> float:
    """Return the score for the first layer's sum, and leave each layer's values in `active`."""
    first = gated(summed, summed)
    store(active.first, 0, first)
    # Four sums, so that no addition waits for the last.
    a, b, c, d = (
        add(load(dense.bias, 0), _from_lane(dense, active, 0)),
        _from_lane(dense, active, 1),
        _from_lane(dense, active, 2),
        _from_lane(dense, active, 3),
    )
    for lane in range(4, FIRST_WIDTH, 4):
        a = add(a, _from_lane(dense, active, lane))
        b = add(b, _from_lane(dense, active, lane + 1))
        c = add(c, _from_lane(dense, active, lane + 2))
        d = add(d, _from_lane(dense, active, lane + 3))
    second = add(add(a, b), add(c, d))
    second = gated(second, second)
    store(active.second, 0, second)
    direct = total(multiply(first, load(dense.shortcut, 0)))
    return total(multiply(second, load(dense.output, 0))) + direct


@inline
def _from_lane(dense: DenseLayers, active: Activations, lane: int) -> Vector:
    return scale(load(dense.second, lane), active.first[0, lane])


@inline
def share_gained(lead: float) -> float:
    """Return what one step's lead in score over another stands for, from -1 to 1.

    It is the mean of the gap between their results, divided by the mean size of that gap.
    """
    return lead / sqrt(4 + lead * lead)


@shared
def encode_position(work: EvaluatorWorkspace, table: Table) -> None:
    """Fill in the bitboards, and `work.position` with the features that all steps share."""
    compute_bitboards(work.boards, table)
    position_features(work.position, table, work.boards)


@shared
def encode_step(work: EvaluatorWorkspace, table: Table, choice: ScoredStep) -> None:
    """Fill in `work.step` with a step's features, after `encode_position`."""
    if choice.step == QUIT:
        quit_features(work.step, table)
    else:
        step_effect(work.effect, table, work.boards, choice)
        step_features(work.step, table, work.boards, choice, work.effect)
        choice.most_home = relaxed_limit(work.effect, table, work.boards, choice)


@kernel
def score_steps(
    work: EvaluatorWorkspace, weights: Weights, table: Table, choices: Records, count: int
) -> int:
    """Give each step its score, and return the index of the best."""
    network: Network = weights[0]
    encode_position(work, table)
    position, best = sum_rows(network.first, work.position), 0
    for i in range(count):
        encode_step(work, table, choices[i])
        summed = as_floats(add(position, sum_rows(network.first, work.step)))
        choices[i].score = output(network.dense, work.activations, scale(summed, 1 / ROW_SCALE))
        best = i if choices[i].score > choices[best].score else best
    return best


def aligned_record(kind: np.dtype[np.void]) -> Records:
    """Return an array of one record of zeros, so placed that no row spans an extra cache line."""
    buffer = np.zeros(kind.itemsize + _CACHE_LINE, np.uint8)
    start = -buffer.ctypes.data % _CACHE_LINE
    return buffer[start : start - _CACHE_LINE].view(kind)


def write_weights(path: Path, weights: Weights, samples: int) -> None:
    """Save weights that have been trained on so many samples, whole or not at all."""
    packed = BytesIO()
    np.savez_compressed(packed, first=weights["first"], dense=weights["dense"], samples=samples)
    write_atomically(path, packed.getvalue())


def samples_in(path: Path) -> int:
    """Return how many samples a file of weights has been trained on."""
    with np.load(path) as file:
        return int(file["samples"])


def read_weights(path: Path) -> Weights:
    """Load what `write_weights` saved, read-only as a frozen copy is: one version compiles both."""
    weights = aligned_record(NETWORK)
    with np.load(path) as file:
        weights["first"], weights["dense"] = file["first"], file["dense"]
    weights.flags.writeable = False
    return weights
