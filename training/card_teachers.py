"""Positions in which `counter` and `expert` have scored the choices, and a card's score on them.

It takes far less work to see that a change to a card suits a teacher than that it earns more.
"""

import numpy as np

from casino.engine.deal import deal, face_down_table
from casino.engine.make_move import play
from casino.engine.moves import DRAW, WASTE, unpack
from casino.engine.shuffle import fill_pack
from casino.engine.stock import knows_stock
from casino.engine.table import MAX_CARDS, TABLE, Table, stock_size, waste_bit
from casino.game.rules import Rules
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import copy_record, lowest_bit
from casino.jit.structs import FloatArray, IntArray, Records, field, record_dtype
from casino.policy.card_answers import follow_card
from casino.policy.compiled import STOP
from casino.policy.compiled_loop import is_draw_until
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.position.hand import Hand
from casino.strategy.candidate_steps import STEP_LIST, StepList, best_step
from casino.strategy.evaluator.families import family_of
from casino.strategy.evaluator.network import Weights
from casino.strategy.evaluator.weights import WEIGHTS
from casino.strategy.steps import bring_up, step_move, waste_step

_MOST_CHOICES = 16


class Decision:
    """A position, and a teacher's score for each step from it."""

    table: Table = field(TABLE)
    count: int = field()
    steps: IntArray = field(np.int32, _MOST_CHOICES)
    scores: FloatArray = field(np.float32, _MOST_CHOICES)
    unlisted: float = field(np.float32)  # the score of any other step
    stop: float = field(np.float32)


DECISION = record_dtype(Decision)


class Workspace:
    table: Table = field(TABLE)
    ahead: Table = field(TABLE)
    dealt: IntArray = field(np.int8, MAX_CARDS)
    listed: StepList = field(STEP_LIST)


WORKSPACE = record_dtype(Workspace)


@inline
def _as_step(table: Table, move: int) -> int:
    source, target, _ = unpack(move)
    return waste_step(lowest_bit(waste_bit(table)), target) if source == WASTE else move


@inline
def _next_step(work: Workspace, table: Table, card: IntArray) -> int:
    """Return the card's next step: a move with any turns of a known stock before it, or STOP."""
    copy_record(work.ahead, table)
    while True:
        answer = follow_card(work.ahead, card, 0, 0)[1]
        if answer == STOP:
            return STOP
        if answer != DRAW and not is_draw_until(answer):
            return _as_step(work.ahead, answer)
        if not knows_stock(table):
            return DRAW
        play(work.ahead, work.dealt, DRAW)
        while (
            answer != DRAW
            and stock_size(work.ahead)
            and not waste_bit(work.ahead) & (answer | work.ahead.forced)
        ):
            play(work.ahead, work.dealt, DRAW)


@kernel
def _score_own_hands(
    works: Records,
    face_down: Records,
    weights: Weights,
    card: IntArray,
    number: int,
    found: Records,
) -> None:
    work: Workspace = works[0]
    table, listed, total, step = work.table, work.listed, 0, STOP
    while total < len(found):
        if step == STOP:
            fill_pack(work.dealt, 1, number)
            deal(table, face_down[0], work.dealt)
            number += 1
        step = _next_step(work, table, card)
        best_step(listed, weights, table, 0)
        if 1 < listed.count <= _MOST_CHOICES and (knows_stock(table) or table.passes):
            decision: Decision = found[total]
            copy_record(decision.table, table)
            decision.count, decision.unlisted = listed.count, listed.choices[listed.best].score
            decision.stop = decision.unlisted
            for i in range(listed.count):
                choice = listed.choices[i]
                decision.steps[i], decision.scores[i] = choice.step, choice.score
                decision.stop = min(decision.stop, choice.score)
                decision.unlisted = choice.score if choice.step == step else decision.unlisted
            total += 1
        if step != STOP:
            bring_up(table, work.dealt, step)
            play(table, work.dealt, step_move(step))


def counters_scores(rules: Rules, card: IntArray, first: int, count: int) -> Records:
    """Play a card from deal `first` on, and have `counter`'s evaluator score its choices."""
    found, table = np.zeros(count, DECISION), face_down_table(rules)
    weights = WEIGHTS[family_of(Hand(rules, first).view().table)]
    _score_own_hands(np.zeros(1, WORKSPACE), table, weights, card, first, found)
    return found


def experts_choices(rules: Rules, first: int, count: int) -> Records:
    """Have `expert` play from deal `first` on. The step that it takes scores 1, and others 0."""
    found, total, expert = np.zeros(count, DECISION), 0, load_policy("expert:effort=0.1")
    while total < count:
        hand, first = Hand(rules, first), first + 1
        start = table = hand.view().table
        for move in play_hand(expert, hand):
            ends_step = move.code != DRAW or not knows_stock(start)
            if ends_step and total < count:
                found["table"][total], found["count"][total] = start, 1
                found["steps"][total, 0], found["scores"][total, 0] = _step_of(table, move.code), 1
                total += 1
            table = hand.view().table
            start = table if ends_step else start
    return found


@kernel
def _step_of(table: Table, move: int) -> int:
    return _as_step(table, move)


@kernel
def _total_score(works: Records, card: IntArray, decisions: Records) -> float:
    total = 0.0
    for number in range(len(decisions)):
        decision: Decision = decisions[number]
        step = _next_step(works[0], decision.table, card)
        score = decision.stop if step == STOP else decision.unlisted
        for i in range(decision.count):
            score = decision.scores[i] if decision.steps[i] == step else score
        total += score
    return total


def total_score(card: IntArray, decisions: Records) -> float:
    """Add up the teacher's scores of the steps that a card takes."""
    return _total_score(np.zeros(1, WORKSPACE), card, decisions)
