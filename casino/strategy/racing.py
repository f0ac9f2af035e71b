"""Race candidate plans in the same sampled worlds, while more rollouts are worth their work.

The evaluator's score is the prior. It says which plan is likelier to gain, and not by how much, for
stakes differ a hundredfold between positions. So those, like the noise, come from the rollouts.
While many cards are unseen the evaluator is as good as hundreds of rollouts, and with few it is no
better than ten. So most of the work goes to the end of a hand.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.jit.decorators import inline, kernel, shared
from casino.jit.structs import Records, field, record_dtype
from casino.strategy.candidate_plans import CANDIDATE_PLANS, MOST_PLANS, CandidatePlans
from casino.strategy.evaluator.network import Weights, share_gained
from casino.strategy.rollout import (
    RolloutResult,
    RolloutState,
    RolloutWorkspace,
    is_searched,
    new_rollout_workspace,
    sample_world,
    start_sampling,
)
from casino.strategy.search_params import SearchParams
from casino.strategy.stakes import Pays

_MOST_WORLDS = 8192
_MIN_BATCH = 3
#: The variance of the gap between two plans is first guessed to be this share of a plan's own.
_PRIOR_VARIANCE_RATIO = 0.3
#: The work of a playout, as a first guess.
_PRIOR_ROLLOUT_WORK = 60
#: So many rollouts count for as much as the first guess at the noise.
_PRIOR_NOISE_WEIGHT = 3
#: And so many for as much as the first guess at how far apart two plans end.
_PRIOR_STAKES_WEIGHT = 16


class RaceState:
    count: int = field()  # of the plans still in
    # The leader is first, and the first to drop out is last.
    order: NDArray[np.int64] = field(np.int64, MOST_PLANS)


RACE_STATE = record_dtype(RaceState)


class RaceWorkspace(NamedTuple):
    """Scratch memory for one thread's races."""

    candidates: Records  # an array of one
    state: Records  # an array of one
    values: NDArray[np.float32]  # by plan and world
    rollouts: RolloutWorkspace


def new_race_workspace() -> RaceWorkspace:
    values = np.empty((MOST_PLANS, _MOST_WORLDS), np.float32)
    return RaceWorkspace(
        np.zeros(1, CANDIDATE_PLANS), np.zeros(1, RACE_STATE), values, new_rollout_workspace()
    )


@kernel
def run_race(work: RaceWorkspace, weights: Weights, pays: Pays, params: SearchParams) -> None:
    """Put the candidates in `order`. `pays` is by the cards home, and on the scale of cards."""
    race: RaceState = work.state[0]
    plans: CandidatePlans = work.candidates[0]
    sample: RolloutState = work.rollouts.state[0]
    start_sampling(work.rollouts.state, plans.tables, False)
    race.count = plans.count
    for place in range(race.count):
        race.order[place] = place
    most = _max_worlds(sample.unseen.count)
    while True:
        _eliminate(work, params)
        if race.count == 1 or sample.worlds == most or sample.work > params.most_work:
            return
        order, start = race.order[: race.count], sample.worlds
        for world in range(start, min(start + max(_MIN_BATCH, start // 4), most)):
            sample_world(work.rollouts, weights, params, plans.steps[:], plans.lengths[:], order)
            for place in range(race.count):
                result: RolloutResult = sample.results[place]
                pay = (pays[result.cards] + params.suit_bonus * result.suits) * result.share
                pay -= params.redeal_fee * result.redeals
                plan = order[place]
                work.values[plan, world] = pay - params.score_worth * plans.score_gaps[plan]


@inline
def _max_worlds(unseen: int) -> int:
    """Return twice the orders of the unseen cards, as a sample repeats some.

    With two cards or fewer, one block holds every order.
    """
    most = 2 if unseen > 2 else 1
    for count in range(1, unseen + 1):
        most = min(most * count, _MOST_WORLDS)
    return most


@shared
def _eliminate(work: RaceWorkspace, params: SearchParams) -> None:
    """Put the leader first, and keep each other plan of which more rollouts are worth the work."""
    race: RaceState = work.state[0]
    guess = _prior_noise(work, params)
    for place in range(1, race.count):
        if _lead(work, params, place, guess)[0] > 0:
            race.order[0], race.order[place] = race.order[place], race.order[0]
    more = work.rollouts.state[0].worlds + 8
    cost, kept = more * _rollout_cost(work, params), 1
    for place in range(1, race.count):
        lead, variance, noise = _lead(work, params, place, guess)
        few = value_of_information(lead, variance, noise, more)
        # A few rollouts may be unable to change the choice where four times as many could.
        if max(few, value_of_information(lead, variance, noise, 4 * more) / 4) > cost:
            race.order[kept], race.order[place] = race.order[place], race.order[kept]
            kept += 1
    race.count = kept


@inline
def _rollout_cost(work: RaceWorkspace, params: SearchParams) -> float:
    """Estimate in cards the cost of one more rollout of a plan, with its share of the leader's."""
    sample: RolloutState = work.rollouts.state[0]
    guess = _PRIOR_ROLLOUT_WORK + is_searched(sample.tables[0], params) * params.search_budget / 4
    each = (sample.work + guess) / (sample.rollouts + 1)
    return float(params.work_price * each * (1 + 1 / max(work.state[0].count - 1, 1)))


@inline
def _lead(
    work: RaceWorkspace, params: SearchParams, place: int, guess: float
) -> tuple[float, float, float]:
    """Return the `posterior` of the plan at a place against the leader."""
    plans: CandidatePlans = work.candidates[0]
    plan, leader = work.state[0].order[place], work.state[0].order[0]
    ahead = plans.score_gaps[leader] - plans.score_gaps[plan]
    sample: RolloutState = work.rollouts.state[0]
    total = squares = 0.0
    apart = _PRIOR_STAKES_WEIGHT * params.stakes_ratio * sqrt(guess)
    for world in range(sample.worlds):
        gap = float(work.values[plan, world] - work.values[leader, world])
        total, squares, apart = total + gap, squares + gap * gap, apart + abs(gap)
    prior = share_gained(ahead) * apart / (sample.worlds + _PRIOR_STAKES_WEIGHT)
    weight = params.prior_weight * sample.unseen.count * sample.unseen.count
    return posterior(total, squares, sample.worlds, prior, guess, weight)


@inline
def _prior_noise(work: RaceWorkspace, params: SearchParams) -> float:
    """Guess the variance of a gap from the leader's own, and at first from the game's stakes."""
    worlds: int = work.rollouts.state[0].worlds
    values, total, squares = work.values[work.state[0].order[0]], 0.0, 0.0
    for world in range(worlds):
        total, squares = total + values[world], squares + values[world] * values[world]
    scatter = max(squares - total * total / max(worlds, 1), 0.0)
    return (_PRIOR_VARIANCE_RATIO * scatter + 2 * params.spread * params.spread) / (worlds + 2)


@inline
def posterior(
    total: float, squares: float, rollouts: int, prior: float, guess: float, prior_weight: float
) -> tuple[float, float, float]:
    """Return a plan's likely lead, the variance of that, and the variance of one more rollout.

    `total` and `squares` are sums of its leads in each world. `guess` is the first guess at their
    variance, and the prior lead counts for as much as `prior_weight` rollouts.
    """
    mean = total / rollouts - prior if rollouts else 0.0
    surprises = squares - prior * (2 * total - rollouts * prior)
    spread = (surprises + _PRIOR_NOISE_WEIGHT * guess) / (rollouts + _PRIOR_NOISE_WEIGHT)
    # A surprise that comes in every world is no noise, and soon outweighs the prior.
    noise = spread - mean * mean * max(rollouts - 1, 0) / (rollouts + _PRIOR_NOISE_WEIGHT)
    variance = 1 / (prior_weight / spread + rollouts / noise)
    return prior + variance * rollouts / noise * mean, variance, noise


@inline
def value_of_information(lead: float, variance: float, noise: float, rollouts: int) -> float:
    """Estimate the mean gain from so many more rollouts, which may change the choice."""
    # How far they are likely to move the estimate.
    swing = variance / sqrt(variance + noise / rollouts)
    z = abs(lead) / swing
    # The normal loss function, but with a heavy tail, since a rare world can be worth a clear.
    # It needs no `exp`, which is not rounded alike on every machine.
    return 0.4 * swing / (1 + z * (1.2 + z * (1.3 + z * (0.6 + z * 0.5))))
