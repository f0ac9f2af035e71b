"""The training loop: collect samples with the weights so far, train on them, and repeat."""

from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from casino.game.deal_numbers import first_deal
from casino.jit.simd import WIDTH
from casino.strategy.evaluator.network import (
    FOLDER,
    HEIGHT,
    JOINING,
    JOINING_BIAS,
    OUTPUT,
    SHORTCUT,
    new_weights,
    read_weights,
)
from training.optimizer import AdamState, train_epoch
from training.self_play import GAME_STATS, SAMPLE, SELF_PLAY_STATE, Trainer, collect_samples
from training.training_mix import MIXES, games_of

#: The deals that are learnt from. No figure is measured on them.
SEED = 8
ROUND = 50_000
#: A sample is used about _EPOCHS times, while it is in the latest half and in the replay buffer.
_EPOCHS, _BUFFER_SIZE = 5, 8_000_000
_BATCH = 2048
#: The learning rate and the weight decay fall from the first value to the second over the run.
_RATE, _DECAY = (3e-3, 4e-4), (0.4, 0.1)
#: The weights that play are a mean over about this share of the batches so far.
_AVERAGED_SHARE = 0.1


def _first_weights(random: np.random.Generator) -> NDArray[np.float32]:
    weights = new_weights(HEIGHT)
    weights[:] = random.uniform(-0.03, 0.03, weights.shape)
    weights[JOINING:JOINING_BIAS] = random.uniform(-0.35, 0.35, (WIDTH, WIDTH))
    weights[[OUTPUT, SHORTCUT]] = random.uniform(-0.2, 0.2, (2, WIDTH))
    weights[JOINING_BIAS] = 0.1
    return weights


def _new_trainer(family: str, weights: NDArray[np.float32]) -> Trainer:
    tables = games_of(family, Random(SEED))
    state, games = np.zeros(1, SELF_PLAY_STATE), np.zeros(len(tables), GAME_STATS)
    state["worlds"], state["next_deal"] = MIXES[family].worlds, first_deal(SEED)
    games["face_down"], games["mean_square"] = tables, 10
    played = weights.view()
    played.flags.writeable = False  # as the shipped weights are, so the compiled code is the same
    return Trainer(state, games, played)


def fit(family: str, rounds: int) -> Iterator[Trainer]:
    """Train one family's weights. After each round, yield the trainer that holds them."""
    random = np.random.default_rng(SEED)
    parent = MIXES[family].starts_from
    weights = read_weights(FOLDER / f"{parent}.npz") if parent else _first_weights(random)
    adam = AdamState(weights, *(new_weights(rows) for rows in [HEIGHT] * 4 + [2, 2]))
    adam.average[:] = weights
    trainer = _new_trainer(family, adam.average)
    samples = np.zeros(min(_BUFFER_SIZE, rounds * ROUND), SAMPLE)
    for done in range(1, rounds + 1):
        end = done * ROUND
        start = (end - ROUND) % len(samples)
        collect_samples(trainer, samples[start : start + ROUND])
        oldest = max(min(end // 2, end - ROUND), end - len(samples))
        order = random.integers(oldest, end, _EPOCHS * ROUND) % len(samples)
        rate, decay = (np.interp(np.sqrt(done / rounds), (0, 1), ends) for ends in (_RATE, _DECAY))
        window = 10 + _AVERAGED_SHARE * _EPOCHS * end / _BATCH
        train_epoch(adam, samples, order, _BATCH, rate * MIXES[family].pace, decay, window)
        yield trainer
