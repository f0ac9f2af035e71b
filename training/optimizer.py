"""Backpropagation and Adam, on whether one step ends better than another.

A sample counts for as much as its gain. So the step that scores higher is the one that is better on
average, and the network need not learn how much is at stake. The loss is nearly the logistic one,
but needs only a square root, which is rounded alike on every machine.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.jit.decorators import inline, jit, kernel
from casino.jit.intrinsics import prefetch
from casino.jit.simd import Matrix, Vector, add, load, multiply, scale, store, total
from casino.jit.simd import where_positive as gated
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.strategy.evaluator.feature_rows import FEATURES, FeatureIndexes
from casino.strategy.evaluator.network import (
    DENSE_LAYERS,
    FIRST_WIDTH,
    Activations,
    DenseLayers,
    output,
    share_gained,
    sum_rows,
)
from training.self_play import Sample


class FloatNetwork:
    """A `Network` before its first layer is rounded."""

    first: Matrix = field(np.float32, FEATURES, FIRST_WIDTH)
    dense: DenseLayers = field(DENSE_LAYERS)


FLOAT_NETWORK = record_dtype(FloatNetwork)


class AdamState(NamedTuple):
    """Each is an array of one `FloatNetwork`."""

    weights: Records
    gradient: Records
    mean: Records  # Adam's running means, of the gradient and of its square
    square: Records
    average: Records  # a running mean of the weights, which is steadier than they are


@inline
def _add_to(sheet: Matrix, row: int, lanes: Vector) -> None:
    store(sheet, row, add(load(sheet, row), lanes))


@inline
def _add_to_rows(gradient: Matrix, rows: FeatureIndexes, lanes: Vector) -> None:
    for i in range(rows.count):
        _add_to(gradient, rows.row[i & 63], lanes)


@inline
def _backpropagate(
    dense: DenseLayers, gradient: DenseLayers, active: Activations, error: float
) -> Vector:
    """Run `output` backwards. Return the gradient at the sum of the rows."""
    first, second = load(active.first, 0), load(active.second, 0)
    _add_to(gradient.output, 0, scale(second, error))
    _add_to(gradient.shortcut, 0, scale(first, error))
    to_second = gated(second, scale(load(dense.output, 0), error))
    _add_to(gradient.bias, 0, to_second)
    for lane in range(FIRST_WIDTH):
        _add_to(gradient.second, lane, scale(to_second, active.first[0, lane]))
        active.first[0, lane] = total(multiply(to_second, load(dense.second, lane)))
    return gated(first, add(load(active.first, 0), scale(load(dense.shortcut, 0), error)))


@kernel
def accumulate_gradient(adam: AdamState, active: Records, sample: Sample) -> float:
    """Add one sample's part to the downhill gradient, and return its loss.

    `active` is scratch: two `Activations`.
    """
    weights: FloatNetwork = adam.weights[0]
    gradient: FloatNetwork = adam.gradient[0]
    position = sum_rows(weights.first, sample.position)
    lead = output(weights.dense, active[0], add(position, sum_rows(weights.first, sample.best)))
    lead -= output(weights.dense, active[1], add(position, sum_rows(weights.first, sample.rival)))
    error = sample.gain - abs(sample.gain) * share_gained(lead)
    to_best = _backpropagate(weights.dense, gradient.dense, active[0], error)
    to_rival = _backpropagate(weights.dense, gradient.dense, active[1], -error)
    _add_to_rows(gradient.first, sample.best, to_best)
    _add_to_rows(gradient.first, sample.rival, to_rival)
    _add_to_rows(gradient.first, sample.position, add(to_best, to_rival))
    return abs(sample.gain) * sqrt(4 + lead * lead) - sample.gain * lead


@kernel
def accumulate_batch(adam: AdamState, active: Records, samples: Records, order: IntArray) -> None:
    for i in range(len(order)):
        prefetch(samples[order[min(i + 2, len(order) - 1)]])
        accumulate_gradient(adam, active, samples[order[i]])


def adam_step(adam: AdamState, rate: float, decay: float, window: float) -> None:
    """Move the weights along the gradient, and clear it. `window` steps are averaged."""
    _adam_step(tuple(part.view(np.float32) for part in adam), rate, decay, window)


@jit
def _adam_step(
    parts: tuple[NDArray[np.float32], ...], rate: float, decay: float, window: float
) -> None:
    (w, g, m, s, a), f = parts, np.float32
    for i in range(len(w)):
        # The tiny amounts keep unused rows from decaying into subnormal numbers, which are slow.
        m[i] = f(0.9) * m[i] + f(0.1) * g[i] + f(1e-12)
        s[i] = f(0.998) * s[i] + f(0.002) * g[i] * g[i] + f(1e-20)
        w[i] += f(rate) * (m[i] / (np.sqrt(s[i]) + f(0.3)) - f(decay) * w[i])
        a[i] += f(1 / window) * (w[i] - a[i])
        g[i] = 0
