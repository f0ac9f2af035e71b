"""Self-play: measure what the network's step gains over a rival step, in the same deal.

The luck of a deal is worth several cards, and a choice a tenth of one. So a hand is played out, and
then again from some of its close decisions with a rival step, where the luck that the two share
cancels. Most rivals soon rejoin the hand, or end level with it, and give no sample.
"""

from typing import NamedTuple

import numpy as np

from casino.engine.deal import deal
from casino.engine.make_move import pick_base
from casino.engine.shuffle import below, fill_pack
from casino.engine.table import CARD_PARTS, MAX_CARDS, NO_BASE, TABLE, Table
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import copy_record
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.strategy.candidate_steps import STEP_LIST, StepList, best_step, take_listed_step
from casino.strategy.evaluator.feature_rows import FEATURE_INDEXES, FeatureIndexes
from casino.strategy.evaluator.network import Weights, encode_position, encode_step
from casino.strategy.evaluator.step_effects import SCORED_STEP, ScoredStep
from casino.strategy.guided_playout import has_a_free_look, take_free_look
from casino.strategy.plan_tree import transposition_key
from casino.strategy.steps import QUIT

#: A rival this far behind in score is tried half as often as one that is tied.
_GAP_SCALE = 0.7
#: However far behind a rival seems, it is tried this often, so that a mistake can be unlearnt.
_MIN_RIVAL_WEIGHT = 0.03
#: The share of rivals that are played in the hand itself, so that the network also meets the
#: positions that a search leads it to.
_EXPLORATION_RATE = 0.01
#: A game's scale follows about so many of its latest samples.
_AVERAGE_WINDOW = 20_000
_MOST_DECISIONS, _SLOTS = 128, 512


class Sample:
    """The features of a position and of two steps, and how they ended."""

    position: FeatureIndexes = field(FEATURE_INDEXES)
    best: FeatureIndexes = field(FEATURE_INDEXES)
    rival: FeatureIndexes = field(FEATURE_INDEXES)
    gain: float = field(np.float32)  # of the best over the rival, on the game's own scale


SAMPLE = record_dtype(Sample)


class Decision:
    table: Table = field(TABLE)
    shifted: int = field()  # see `candidate_steps`
    best: ScoredStep = field(SCORED_STEP)
    rival: ScoredStep = field(SCORED_STEP)


class SelfPlayState:
    """The random stream, the next deal, and scratch memory for playing hands."""

    rival_rate: float = field(np.float64)  # the share of tied rivals that are tried
    next_deal: int = field()
    random: int = field()
    listed: StepList = field(STEP_LIST)
    table: Table = field(TABLE)
    dealt: IntArray = field(np.int8, MAX_CARDS)
    # The latest hand: its decisions, and a transposition table of the positions that it came to.
    count: int = field()
    decisions: Records = field(record_dtype(Decision), _MOST_DECISIONS)
    keys: IntArray = field(np.int64, _SLOTS)
    passes: IntArray = field(np.int16, _SLOTS)


SELF_PLAY_STATE = record_dtype(SelfPlayState)


class GameStats:
    """One game of the training mix, with the work spent on it and the scale of its gains."""

    face_down: Table = field(TABLE)
    work: int = field()  # in steps listed
    samples: int = field()
    mean_square: float = field(np.float64)  # of the gains, in cards


GAME_STATS = record_dtype(GameStats)


class Trainer(NamedTuple):
    """What self-play needs: its state, the games, and the weights that play them."""

    state: Records  # an array of one
    games: Records
    weights: Weights


@inline
def _uniform(state: SelfPlayState) -> float:
    state.random, number = below(state.random, 1 << 30)
    return number / (1 << 30)


@inline
def _key(table: Table) -> int:
    """Hash a position, alike for two that differ only in the passes paid for."""
    own = table.pass_number
    table.pass_number = own if table.passes else min(own, 2)
    key, table.pass_number = transposition_key(table), own
    return key


@inline
def _fees(table: Table, passes: int) -> float:
    return table.pass_cost * passes / CARD_PARTS


@inline
def _net_cards(table: Table) -> float:
    """Return the cards home, less what the passes have cost."""
    return table.cards_home - _fees(table, table.pass_number - 1)


@inline
def _forget_hand(state: SelfPlayState) -> None:
    state.count = 0
    for slot in range(_SLOTS):
        state.keys[slot] = 0


@inline
def _note_rivals(state: SelfPlayState, shifted: int) -> int:
    """Note some rivals of the best step, the closer the likelier, and return the step to take."""
    listed = state.listed
    best: ScoredStep = listed.choices[listed.best]
    for i in range(listed.count):
        behind = (best.score - listed.choices[i].score) / _GAP_SCALE
        chance = state.rival_rate * (_MIN_RIVAL_WEIGHT + 1 / (1 + behind * behind))
        if i != listed.best and state.count < _MOST_DECISIONS and _uniform(state) < chance:
            if _uniform(state) < _EXPLORATION_RATE:
                _forget_hand(state)  # its end no longer shows what the earlier steps were worth
                return int(listed.choices[i].step)
            decision: Decision = state.decisions[state.count]
            copy_record(decision.table, state.table)
            copy_record(decision.best, best)
            copy_record(decision.rival, listed.choices[i])
            decision.shifted, state.count = shifted, state.count + 1
    return best.step


@inline
def _next_step(trainer: Trainer, shifted: int) -> int:
    state: SelfPlayState = trainer.state[0]
    if has_a_free_look(state.table):
        take_free_look(state.table, state.dealt)
    return best_step(state.listed, trainer.weights, state.table, shifted)


@kernel
def _play_hand(trainer: Trainer) -> float:
    """Play the dealt hand, noting its decisions and positions, and return its net cards."""
    state: SelfPlayState = trainer.state[0]
    table, shifted = state.table, 0
    _forget_hand(state)
    while _next_step(trainer, shifted):
        step = _note_rivals(state, shifted)
        if step == QUIT:
            break
        shifted = take_listed_step(table, state.dealt, step, shifted)
        key = _key(table)
        state.keys[key & _SLOTS - 1], state.passes[key & _SLOTS - 1] = key, table.pass_number
    return _net_cards(table)


@inline
def _gain(trainer: Trainer, decision: Decision, made: float) -> float:
    """Play on from a decision's rival step, and return what the hand itself gained over that."""
    state: SelfPlayState = trainer.state[0]
    table, step, shifted = state.table, decision.rival.step, decision.shifted
    copy_record(table, decision.table)
    while step and step != QUIT:
        shifted = take_listed_step(table, state.dealt, step, shifted)
        key = _key(table)
        if state.keys[key & _SLOTS - 1] == key:
            return _fees(table, table.pass_number - state.passes[key & _SLOTS - 1])
        step = _next_step(trainer, shifted)
    return made - _net_cards(table)


@inline
def _write_sample(state: SelfPlayState, decision: Decision, sample: Sample) -> None:
    evaluator = state.listed.evaluator
    encode_position(evaluator, decision.table)
    copy_record(sample.position, evaluator.position)
    encode_step(evaluator, decision.table, decision.best)
    copy_record(sample.best, evaluator.step)
    encode_step(evaluator, decision.table, decision.rival)
    copy_record(sample.rival, evaluator.step)


@inline
def _on_its_scale(game: GameStats, gain: float) -> float:
    """Divide a gain by the running root mean square of its game's gains."""
    game.samples += 1
    game.mean_square += (gain * gain - game.mean_square) / min(game.samples + 10, _AVERAGE_WINDOW)
    return gain / np.sqrt(game.mean_square)  # type: ignore[no-any-return]


@kernel
def _deal(state: SelfPlayState, face_down: Table, number: int) -> None:
    fill_pack(state.dealt, face_down.decks, number)
    deal(state.table, face_down, state.dealt)
    if state.table.base == NO_BASE:
        pick_base(state.table, 0)


@inline
def _least_worked(games: Records) -> GameStats:
    """Return the game to be dealt next. A hand of some takes a hundred times the work of others."""
    game: GameStats = games[0]
    for i in range(len(games)):
        game = games[i] if games[i].work < game.work else game
    return game


@kernel
def collect_samples(trainer: Trainer, samples: Records) -> None:
    """Fill `samples` by self-play, with about as much work on each game."""
    state: SelfPlayState = trainer.state[0]
    written = 0
    while written < len(samples):
        game = _least_worked(trainer.games)
        _deal(state, game.face_down, state.next_deal)
        state.next_deal, state.listed.work = state.next_deal + 1, 1
        made = _play_hand(trainer)
        for i in range(state.count):
            gain = _gain(trainer, state.decisions[i], made)
            if gain and written < len(samples):
                _write_sample(state, state.decisions[i], samples[written])
                samples[written].gain = _on_its_scale(game, gain)
                written += 1
        game.work += state.listed.work


@kernel
def mean_cards(trainer: Trainer, face_down: Table, first: int, hands: int) -> float:
    """Stop trying rivals, and return the mean net cards on so many deals, with no search."""
    state: SelfPlayState = trainer.state[0]
    state.rival_rate, cards = 0.0, 0.0
    for number in range(first, first + hands):
        _deal(state, face_down, number)
        cards += _play_hand(trainer)
    return cards / hands
