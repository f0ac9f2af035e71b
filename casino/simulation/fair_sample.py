"""One sample of the fair ceiling: a set of worlds, and some plain deals."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random
from statistics import fmean

from casino.game.deal_numbers import MAX_DEAL
from casino.game.paytable import Paytable, best_payouts, marginal_payouts
from casino.game.rules import Rules, cards_home_at_once
from casino.position.hand import Hand
from casino.search.fair.ceiling import MeanPayBounds, SearchLimits, bound_deal
from casino.search.fair.scenario_tree import FEW_LEVELS
from casino.stats.runs import PARTS_OF_A_CARD, FairSample, FairTally, SolverLimits

#: A drop is rounded down to so many binary digits, which keeps a run's record small.
_DIGITS = 10
#: A branch has all its worlds if they take no more than this share of a plain deal's mean work.
_EFFORT = 0.5
#: The deals from which that mean is judged.
_TRIAL_DEALS = 128


def sample(
    rules: Rules,
    paytable: Paytable,
    deal: int,
    worlds: int,
    settings: SolverLimits,
    stop: Callable[[], bool] | None,
) -> FairTally:
    """Take one sample. The deal gives the set its face-up cards, and is the first plain deal."""
    limits = SearchLimits(
        max(settings.budget // worlds, 1), settings.memory, stop or (lambda: False)
    )
    random, hand = Random(f"fair ceiling {deal}"), Hand(rules, deal)
    wagers = _wagers(rules, paytable)
    count = FairTally(worlds=worlds).deals_each
    hands = [hand, *(Hand(rules, random.randint(0, MAX_DEAL)) for _ in range(count - 1))]
    plain = [limits.solve(each.table, each.dealt, wagers) for each in hands]
    positions_each = _positions_each(rules, deal, limits) if worlds > 1 << FEW_LEVELS else math.inf
    found = bound_deal(hand.table, hand.dealt, worlds, random, wagers, limits, positions_each)
    in_cards, *in_cents = found.means
    row = FairSample(
        deal=deal,
        worlds=found.worlds,
        weights=found.weights_by_cards,
        card_drop=_drop(in_cards, PARTS_OF_A_CARD),
        cent_drop=_drop(in_cents[0], 1) if in_cents else None,
        plain_cards=sum(each.upper for each in plain),
        is_loose=found.is_loose,
    )
    return FairTally(
        worlds=worlds,
        all_seeing=Counter(each.upper for each in plain),
        found=Counter(each.cards for each in plain),
        undecided=sum(each.cards < each.upper for each in plain),
        card_drops={row.card_drop: 1},
        cent_drops={} if row.cent_drop is None else {row.cent_drop: 1},
        values=Counter(each.values[-1] for each in plain[1:] or plain if paytable.depends_on_play),
        loose=int(found.is_loose),
        rows=(row,),
    )


def _positions_each(rules: Rules, deal: int, limits: SearchLimits) -> float:
    """Judge it from deals of its own, as a set must not depend on the plain deals that count."""
    random = Random(f"usual work {deal}")
    hands = (Hand(rules, random.randint(0, MAX_DEAL)) for _ in range(_TRIAL_DEALS))
    usual = fmean(limits.solve(each.table, each.dealt, ()).positions for each in hands)
    return max(_EFFORT * usual, 1)


def _wagers(rules: Rules, paytable: Paytable) -> list[Paytable]:
    """List the wagers to bound: a cent a card, and the run's own unless every card pays alike.

    Where more cards would pay less, the player is given the best pay on the way.
    """
    least, in_cards = cards_home_at_once(rules), Paytable(per_card_cents=1)
    is_linear = len(set(marginal_payouts(paytable, rules.decks, least))) == 1
    if is_linear and not paytable.depends_on_play:
        return [in_cards]
    if (pays := paytable.payouts(rules.decks)) != sorted(pays):
        best = best_payouts(paytable, rules.decks, least)
        steps = tuple((cards, best[max(cards, least)]) for cards in range(len(best)))
        paytable = replace(
            paytable, per_card_cents=0, clear_pays_cents=None, tiers_cents=(), pays_cents=steps
        )
    return [in_cards, paytable]


def _drop(worth: MeanPayBounds, scale: int) -> int:
    drop = int((worth.all_seeing - worth.fair) * scale)
    spare = max(drop.bit_length() - _DIGITS, 0)
    return drop >> spare << spare
