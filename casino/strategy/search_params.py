"""The settings of `expert`'s search, by family of games and by effort."""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from casino.engine.table import MAX_CARDS
from casino.strategy.evaluator import families

_ALWAYS = MAX_CARDS
_LONGEST_SEARCH = 20_000


class SearchParams(NamedTuple):
    """Work is counted in steps scored. A position of an all-seeing search counts as half of one."""

    # The candidates.
    max_candidates: int
    max_score_gap: float  # behind the evaluator's favourite
    # The prior.
    prior_weight: float  # in rollouts, for each square of the unseen cards
    # First guesses at the gap between two plans in one world: its root mean square in cards, and
    # its mean size as a share of that.
    spread: float
    stakes_ratio: float
    # A rollout.
    max_unseen_to_search: int  # with the stock known and so few cards unseen, it searches
    search_budget: int  # in positions
    # When the race ends.
    work_price: float  # in cards
    most_work: int = 1_000_000
    # Against a search's hindsight. The evaluator plays too freely to list every plan that a search
    # can make good, but a point of its score stays worth so many cards, however long the race.
    shortest_plans: int = 0
    score_worth: float = 0.0
    # The winner races again, against `hindsight_plans` from so many worlds for each unit of
    # effort past 1. Up to there, the first race makes as good use of the work.
    hindsight_worlds: int = 0
    also_search: bool = False  # a rollout also reports an all-seeing search from its start
    # About how many times a rollout's further cards `expert` brings home. A fee is weighed by it.
    over_rollout: float = 1.0
    # What a redeal costs and a finished suit wins, in the unit of the race's pays.
    redeal_fee: float = 0.0
    suit_bonus: float = 0.0


_SEARCHING = SearchParams(
    max_candidates=10,
    max_score_gap=8.0,
    prior_weight=0.1,
    spread=12.0,
    stakes_ratio=0.35,
    max_unseen_to_search=_ALWAYS,
    search_budget=1000,
    work_price=1.5e-6,
)
_PLAYING_OUT = SearchParams(
    max_candidates=5,
    max_score_gap=8.0,
    prior_weight=0.25,
    spread=2.3,
    stakes_ratio=0.25,
    max_unseen_to_search=6,
    search_budget=300,
    work_price=1e-6,
)
_COUNTED = _SEARCHING._replace(max_candidates=6, spread=4.0, work_price=3e-6)
_KLONDIKE = _PLAYING_OUT._replace(max_unseen_to_search=8, work_price=5.5e-7)
_PARAMS = {
    families.ONE_PASS: _PLAYING_OUT._replace(spread=0.75, stakes_ratio=0.35, work_price=1.5e-7),
    families.SINGLES: _SEARCHING._replace(max_candidates=6, spread=8.0, work_price=6e-6),
    families.PACKETS: _SEARCHING._replace(shortest_plans=10, score_worth=0.5, hindsight_worlds=64),
    families.COUNTED_PACKETS: _COUNTED,
    families.TWO_PACKS: _COUNTED,
    families.KLONDIKE: _KLONDIKE,
    families.KLONDIKE_PILES: _KLONDIKE,
    families.KLONDIKE_REDEALS: _PLAYING_OUT._replace(
        max_candidates=8,
        prior_weight=0.2,
        spread=9.0,
        max_unseen_to_search=10,
        search_budget=500,
        work_price=4.2e-6,
        shortest_plans=6,
    ),
    families.HIDDEN_PACKETS: _PLAYING_OUT._replace(prior_weight=0.15, spread=12.0, work_price=3e-6),
    families.PAID_PASSES: _PLAYING_OUT._replace(
        prior_weight=0.03,
        spread=7.0,
        max_unseen_to_search=-1,
        work_price=5e-6,
        over_rollout=1.25,
    ),
}


@lru_cache(maxsize=64)
def params_for(family: int, effort: float) -> SearchParams:
    """Scale a family's settings so that time grows about as `effort` does.

    It uses square roots because they, unlike powers, round alike on every machine.
    """
    params, root = _PARAMS[family], sqrt(effort)
    width = min(sqrt(root), 2.5)
    return params._replace(
        max_candidates=round(params.max_candidates * width),
        search_budget=int(min(max(params.search_budget * root, 100), _LONGEST_SEARCH)),
        hindsight_worlds=round(params.hindsight_worlds * min(max(effort - 1, 0), root)),
        work_price=params.work_price / (effort * root),
        most_work=int(params.most_work * effort),
    )


def against_hindsight(params: SearchParams) -> SearchParams:
    """Return the settings of the second race, whose few plans are unscored and slow to clear."""
    return params._replace(
        prior_weight=params.prior_weight / 5,
        search_budget=min(4 * params.search_budget, _LONGEST_SEARCH),
        work_price=params.work_price / 4,
    )
