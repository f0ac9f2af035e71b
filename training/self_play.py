"""Self-play: at close decisions, measure what the best step gains over a rival step.

The luck of a deal is worth several cards, and a choice a tenth of one. So both steps are played on
in the same worlds, where the luck that they share cancels out of their difference.
"""

from typing import NamedTuple

import numpy as np

from casino.engine.deal import deal
from casino.engine.make_move import pick_base
from casino.engine.shuffle import below, fill_pack
from casino.engine.table import CARD_PARTS, MAX_CARDS, NO_BASE, TABLE, Table
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import copy_record
from casino.jit.simd import WeightMatrix
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.strategy.candidate_steps import STEP_LIST, StepList, best_step, take_listed_step
from casino.strategy.evaluator.features import FEATURE_INDEXES, FeatureIndexes
from casino.strategy.evaluator.network import encode_step
from casino.strategy.guided_playout import greedy_descent, take_free_look
from casino.strategy.lookahead import UNSEEN, Unseen, deal_stratified, list_unseen
from casino.strategy.plan_tree import transposition_key


class Sample:
    """One training sample: the features of a position and of two steps, and the measured gain."""

    position: FeatureIndexes = field(FEATURE_INDEXES)
    best: FeatureIndexes = field(FEATURE_INDEXES)
    rival: FeatureIndexes = field(FEATURE_INDEXES)
    gain: float = field(np.float32)  # of the best over the rival, in the game's unit


SAMPLE = record_dtype(Sample)


class SelfPlayState:
    """The random stream, the next deal, and scratch memory for playing hands."""

    worlds: int = field()
    next_deal: int = field()
    random: int = field()
    listed: StepList = field(STEP_LIST)
    spare: StepList = field(STEP_LIST)  # for the rollouts
    table: Table = field(TABLE)
    trials: Records = field(TABLE, 2)
    unseen: Unseen = field(UNSEEN)
    dealt: IntArray = field(np.int8, MAX_CARDS)
    world: IntArray = field(np.int8, MAX_CARDS)


SELF_PLAY_STATE = record_dtype(SelfPlayState)
#: A rival this far behind is tried half as often as one that is tied.
_GAP_SCALE = 0.2
#: The share of ties that become samples, and of samples after which the rival is played.
_SAMPLE_RATE, _EXPLORATION_RATE = 0.5, 0.05
#: A game's unit follows about so many of its latest samples.
_AVERAGE_WINDOW = 20_000
#: However far behind a rival seems, it is tried this often, so that a mistake can be unlearnt.
_MIN_RIVAL_WEIGHT = 0.02


class GameStats:
    """One game of the training mix, with its count of samples and the scale of its gains."""

    face_down: Table = field(TABLE)
    samples: int = field()
    mean_square: float = field(np.float64)  # of the gains, in cards


GAME_STATS = record_dtype(GameStats)


class Trainer(NamedTuple):
    """What self-play needs: its state, the games, and the weights that play them."""

    state: Records  # an array of one
    games: Records
    weights: WeightMatrix


@inline
def _uniform(state: SelfPlayState) -> float:
    state.random, number = below(state.random, 1 << 30)
    return number / (1 << 30)


@inline
def _pick_rival(state: SelfPlayState) -> int:
    """Return the index of a step to compare with the best, or -1 to take no sample here."""
    listed, rival, total = state.listed, -1, 0.0
    for i in range(listed.count):
        if i != listed.best:
            behind = (listed.choices[listed.best].score - listed.choices[i].score) / _GAP_SCALE
            weight = _MIN_RIVAL_WEIGHT + 1 / (1 + behind * behind)
            total += weight
            rival = i if _uniform(state) * total <= weight else rival
    return rival if _uniform(state) < _SAMPLE_RATE * min(total, 2.0) else -1


@inline
def _start_rollout(trainer: Trainer, trial: Table, step: int, shifted: int) -> bool:
    """Take the step, and play on until a card shows. False if the hand ends first."""
    state: SelfPlayState = trainer.state[0]
    copy_record(trial, state.table)
    shifted = take_listed_step(trial, state.world, step, shifted)
    return trial.cards_seen > state.table.cards_seen or _continue(trainer, trial, shifted)


@inline
def _continue(trainer: Trainer, trial: Table, shifted: int) -> bool:
    state: SelfPlayState = trainer.state[0]
    return greedy_descent(state.spare, trainer.weights, trial, state.world, shifted)


@inline
def _gain(trainer: Trainer, best: int, rival: int, shifted: int) -> float:
    """Return the net cards that `best` gains over `rival` in the current world.

    The two rollouts keep pace, since many soon meet, and from there neither gains.
    """
    state: SelfPlayState = trainer.state[0]
    a, b = state.trials[0], state.trials[1]
    a_goes_on, b_goes_on = (
        _start_rollout(trainer, a, best, shifted),
        _start_rollout(trainer, b, rival, shifted),
    )
    while a_goes_on or b_goes_on:
        if a_goes_on and b_goes_on and _have_met(a, b):
            break
        if a_goes_on and (a.cards_seen <= b.cards_seen or not b_goes_on):
            a_goes_on = _continue(trainer, a, 0)
        else:
            b_goes_on = _continue(trainer, b, 0)
    return _net_cards(a) - _net_cards(b)


@inline
def _have_met(a: Table, b: Table) -> bool:
    """Whether the rest of the hand is the same, although one may have paid for more passes."""
    own = a.pass_number
    a.pass_number = b.pass_number if not a.passes and min(own, b.pass_number) > 1 else own
    is_same, a.pass_number = transposition_key(a) == transposition_key(b), own
    return is_same


@inline
def _net_cards(table: Table) -> float:
    """Return the cards home, less what the passes have cost."""
    return table.cards_home - table.pass_cost * (table.pass_number - 1) / CARD_PARTS


@inline
def _write_sample(
    trainer: Trainer, game: GameStats, sample: Sample, rival: int, shifted: int
) -> None:
    state: SelfPlayState = trainer.state[0]
    listed, evaluator = state.listed, state.listed.evaluator
    copy_record(sample.position, evaluator.position)
    encode_step(evaluator, state.table, listed.choices[listed.best])
    copy_record(sample.best, evaluator.step)
    encode_step(evaluator, state.table, listed.choices[rival])
    copy_record(sample.rival, evaluator.step)
    list_unseen(state.unseen, state.table)
    worlds, gain = state.worlds if state.unseen.count > 1 else 1, 0.0
    for number in range(worlds):
        state.random = deal_stratified(state.unseen, state.world, number, state.random)
        gain += _gain(
            trainer, listed.choices[listed.best].step, listed.choices[rival].step, shifted
        )
    sample.gain = _in_units(game, gain / worlds)


@inline
def _in_units(game: GameStats, gain: float) -> float:
    """Scale a gain by the running root mean square of its game's gains."""
    game.samples += 1
    game.mean_square += (gain * gain - game.mean_square) / min(game.samples + 10, _AVERAGE_WINDOW)
    return gain / np.sqrt(game.mean_square + 0.1)  # type: ignore[no-any-return]


@kernel
def _deal(state: SelfPlayState, face_down: Table, number: int) -> None:
    fill_pack(state.dealt, face_down.decks, number)
    deal(state.table, face_down, state.dealt)
    if state.table.base == NO_BASE:
        pick_base(state.table, 0)


@inline
def _least_sampled(games: Records) -> GameStats:
    """Return the game with the fewest samples, to be dealt next.

    A hand of some games has ten times the decisions of others. Dealing one counts as a sample, or a
    game with no decision in it would be dealt for ever.
    """
    game: GameStats = games[0]
    for i in range(len(games)):
        game = games[i] if games[i].samples < game.samples else game
    game.samples += 1
    return game


@kernel
def collect_samples(trainer: Trainer, samples: Records) -> None:
    """Fill `samples` by self-play, with about as many from each game."""
    state: SelfPlayState = trainer.state[0]
    table, written = state.table, 0
    while written < len(samples):
        game = _least_sampled(trainer.games)
        _deal(state, game.face_down, state.next_deal)
        state.next_deal += 1
        shifted = 0
        while written < len(samples):
            take_free_look(table, state.dealt)
            step = best_step(state.listed, trainer.weights, table, shifted)
            if not step:
                break
            rival = _pick_rival(state)
            if rival >= 0:
                _write_sample(trainer, game, samples[written], rival, shifted)
                written += 1
                if _uniform(state) < _EXPLORATION_RATE:
                    step = state.listed.choices[rival].step
            shifted = take_listed_step(table, state.dealt, step, shifted)


@kernel
def mean_cards(trainer: Trainer, face_down: Table, first: int, hands: int) -> float:
    """Return the mean net cards that the weights make on so many deals, with no search."""
    state: SelfPlayState = trainer.state[0]
    table, cards = state.table, 0.0
    for number in range(first, first + hands):
        _deal(state, face_down, number)
        while greedy_descent(state.spare, trainer.weights, table, state.dealt, 0):
            pass
        cards += _net_cards(table)
    return cards / hands
