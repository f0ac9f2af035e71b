"""The training loop: collect samples with the weights so far, train on them, and repeat.

Training goes in stages. Each starts from nothing but the file that the last one wrote, so that file
is the checkpoint, and a run that is stopped and taken up again ends with the same weights.
"""

from random import Random

import numpy as np

from casino.game.deal_numbers import first_deal
from casino.jit.structs import Records
from casino.strategy.evaluator.network import (
    ACTIVATIONS,
    NETWORK,
    ROW_SCALE,
    Weights,
    aligned_record,
)
from training.optimizer import FLOAT_NETWORK, AdamState, accumulate_batch, adam_step
from training.self_play import GAME_STATS, SAMPLE, SELF_PLAY_STATE, Trainer, collect_samples
from training.training_mix import MIXES, games_of

#: The deals that are learnt from. No figure is measured on them.
SEED = 8
#: A round has this share of the samples so far, within limits. Each sample is used _EPOCHS times.
_ROUND_SHARE, _LEAST_ROUND, _MOST_ROUND, _EPOCHS = 0.1, 20_000, 1_000_000, 2
_BATCH = 2048
#: The learning rate and the weight decay at the start. After the first _SETTLING samples both fall
#: as the root of the samples, so the weights always remember about the same share of them.
_RATE, _DECAY, _SETTLING = 6e-3, 0.8, 200_000
#: The batches that Adam's running means take to fill.
_WARM_UP = 500
#: The weights that play are a mean over about this share of the stage so far.
_AVERAGED_SHARE = 0.25


def _random_weights(random: np.random.Generator) -> Records:
    weights = aligned_record(FLOAT_NETWORK)
    dense = weights["dense"]
    for layer, most in (
        (weights["first"], 0.03),
        (dense["second"], 0.25),
        (dense["output"], 0.2),
        (dense["shortcut"], 0.15),
    ):
        layer[:] = random.uniform(-most, most, layer.shape)
    dense["bias"] = 0.1
    return weights


def as_floats(weights: Weights) -> Records:
    """Return the weights as a `FloatNetwork`."""
    floats = aligned_record(FLOAT_NETWORK)
    floats["first"], floats["dense"] = weights["first"] / ROW_SCALE, weights["dense"]
    return floats


def _rounded(floats: Records) -> Weights:
    weights = aligned_record(NETWORK)
    weights["first"] = np.rint(floats["first"] * ROW_SCALE).clip(-127, 127)
    weights["dense"] = floats["dense"]
    weights.flags.writeable = False  # as the shipped weights are, so the compiled code is the same
    return weights


def new_trainer(family: str, weights: Weights, done: int = 0) -> Trainer:
    """Set up self-play after so many samples. Far fewer than 100 deals go to a sample."""
    tables = games_of(family, Random(SEED + done))
    state, games = np.zeros(1, SELF_PLAY_STATE), np.zeros(len(tables), GAME_STATS)
    state["rival_rate"], state["random"] = MIXES[family].rival_rate, done
    state["next_deal"] = first_deal(SEED) + 100 * done
    games["face_down"], games["mean_square"] = tables, 10
    return Trainer(state, games, weights)


def train_stage(family: str, start: Weights | None, done: int, end: int) -> Trainer:
    """Go on from weights that have had `done` samples, until they have had `end`."""
    random = np.random.default_rng([SEED, done])
    weights = _random_weights(random) if start is None else as_floats(start)
    adam = AdamState(weights, *(aligned_record(FLOAT_NETWORK) for _ in range(4)))
    adam.average[:] = weights
    trainer = new_trainer(family, _rounded(weights), done)
    buffer, active, batches = np.zeros(_MOST_ROUND, SAMPLE), np.zeros(2, ACTIVATIONS), 0
    while done < end:
        size = np.clip(int(_ROUND_SHARE * done), _LEAST_ROUND, _MOST_ROUND)
        samples = buffer[: min(size, end - done)]
        collect_samples(trainer, samples)
        done += len(samples)
        order = np.concatenate([random.permutation(len(samples)) for _ in range(_EPOCHS)])
        pace = 1 / np.sqrt(1 + done / _SETTLING)
        for batch in np.array_split(order, max(len(order) // _BATCH, 1)):
            accumulate_batch(adam, active, samples, batch)
            batches += 1
            rate = _RATE * pace * np.sqrt(min(batches / _WARM_UP, 1))
            adam_step(adam, rate, _DECAY * pace, 5 + _AVERAGED_SHARE * batches)
        trainer = trainer._replace(weights=_rounded(adam.average))
    return trainer
