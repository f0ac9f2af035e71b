"""Fit a strategy card to a wager: which card to play, and where to quit.

No table could hold the limits for every game and paytable. So the card is played on fixed deals,
buying everything, and each limit is put where it would have netted the most.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from casino.engine.deal import deal, face_down_table
from casino.engine.make_move import play, turn_until, turn_waste_over
from casino.engine.shuffle import fill_pack
from casino.engine.table import MAX_CARDS, TABLE, Table, stock_size
from casino.game.deal_numbers import first_deal
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.jit.decorators import kernel
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.policy.card_answers import as_move, follow_fitted
from casino.policy.compiled import STOP
from casino.policy.compiled_loop import is_draw_until, outcome_code
from casino.stats.outcomes import price
from casino.strategy.card import quitting as q
from casino.strategy.card.cards import RuleCard, card_for, cards_under_a_fee
from casino.strategy.card.vocabulary import encode, patience

#: The deals that a card is fitted on. The seed is the one on which the rules were found.
SEED, DEALS = 7, 40_000
#: The rules whose limits are fitted. Each can refuse only the first time that it is asked.
_FITTED = (q.FIRST_MOVE, q.STOCK, q.UNDUG)
_SLOTS = len(_FITTED)

Cents = NDArray[np.float64]


class Course:
    """How a hand went: its outcome, and each fitted rule's score and outcome when it was asked."""

    end: int = field(np.uint32)
    scores: IntArray = field(np.int16, _SLOTS)  # NEVER, if it was not
    stops: IntArray = field(np.uint32, _SLOTS)


COURSE = record_dtype(Course)


@dataclass(frozen=True)
class FittedCard:
    """A card, with the limits of its rules for quitting."""

    card: RuleCard
    #: By the rules of `quitting.py`, and 0 for one that is not on the card.
    limits: tuple[int, ...] = (0,) * q.QUITTING_RULES
    #: Whether its player turns the free packet before deciding on an instalment.
    looks: bool = False

    @property
    def array(self) -> NDArray[np.int64]:
        """The fit, as compiled code reads it."""
        card = self.card
        return np.array([*self.limits, self.looks, card.number + 1, len(card.rules)], np.int64)


def card_at(rules: Rules, paytable: Paytable, tracking: bool) -> FittedCard:
    """Return what `basic` plays in this game at this wager. Under a fee it never tracks."""
    prices = q.prices(rules, paytable)
    card = card_for(rules, tracking and not prices[q.UNDUG])
    return _best_fit(card, rules, paytable) if any(prices) else FittedCard(card)


@lru_cache(maxsize=256)
def _best_fit(usual: RuleCard, rules: Rules, paytable: Paytable) -> FittedCard:
    cards = cards_under_a_fee(rules) if q.prices(rules, paytable)[q.UNDUG] else [usual]
    return max((fitted(card, rules, paytable) for card in cards), key=lambda fit: fit[1])[0]


def fits_for_mind(rules: Rules, paytable: Paytable) -> list[NDArray[np.int64]]:
    """Return `Mind.card_fit`."""
    return [card_at(rules, paytable, tracking).array for tracking in (False, True)]


def fitted(card: RuleCard, rules: Rules, paytable: Paytable) -> tuple[FittedCard, float]:
    """Find a card's limits, and the total that it nets with them."""
    prices, limits = q.prices(rules, paytable), [0] * q.QUITTING_RULES
    if prices[q.UNDUG]:
        limits[q.UNPLAYED] = (MAX_CARDS + 1 - rules.stock) * (patience(card.rules) == 1)
        limits[q.HOME] = _home_limit(rules, paytable)
    start = FittedCard(card, tuple(limits), looks=any(prices[: q.UNDUG]))
    courses = _courses(start, rules, first_deal(SEED), DEALS)
    scores = courses["scores"].T
    *stops, end = price(np.vstack([courses["stops"].T, courses["end"]]), paytable, rules.decks).net
    # The first round goes back from the last payment. The second knows which hands get that far.
    for _ in range(2):
        nets = end
        for rule in (rule for rule in reversed(_FITTED) if prices[rule]):
            passed = [scores[earlier] >= limits[earlier] for earlier in range(rule)]
            if (asked := np.all([scores[rule] < q.NEVER, *passed], axis=0)).any():
                limits[rule] = best_limit(scores[rule][asked], (stops[rule] - nets)[asked])
            nets = np.where(scores[rule] < limits[rule], stops[rule], nets)
    if limits[q.UNDUG] == q.NEVER:
        limits[q.UNPLAYED] = limits[q.HOME] = 0
    looks = bool(limits[q.FIRST_MOVE] or limits[q.STOCK])
    return replace(start, limits=tuple(limits), looks=looks), float(nets.sum())


def nets_of(fit: FittedCard, rules: Rules, paytable: Paytable, first: int, hands: int) -> Cents:
    """Play any card, shipped or not, on consecutive deals."""
    return price(_courses(fit, rules, first, hands)["end"], paytable, rules.decks).net


def _home_limit(rules: Rules, paytable: Paytable) -> int:
    """Refuse a redeal from the count at which all the cards left could not pay for it."""
    pays, suits = paytable.payouts(rules.decks), 4 * rules.decks

    def cannot_pay(home: int) -> bool:
        bonus = paytable.suit_bonus_cents * min(suits, rules.cards - home)
        return max(pays[home:]) - pays[home] + bonus < paytable.redeal_fee_cents

    counts = list(takewhile(cannot_pay, reversed(range(rules.cards))))
    return MAX_CARDS + 1 - counts[-1] if counts else 0


def best_limit(scores: NDArray[np.int16], gains: Cents) -> int:
    """Return the limit under which quitting gains most, less a standard error; or 0 for none."""
    totals, squares = (np.cumsum([0, *np.bincount(scores, each)]) for each in (gains, gains**2))
    limit = int(np.argmax(totals - np.sqrt(squares)))
    return q.NEVER if limit and limit == len(totals) - 1 else limit


def _courses(fit: FittedCard, rules: Rules, first: int, hands: int) -> Records:
    courses, card = np.zeros(hands, COURSE), encode(fit.card.rules, fit.card.tracks)
    courses["scores"], card.flags.writeable = q.NEVER, False  # as the shipped cards are
    tables, dealt = np.zeros(1, TABLE), np.zeros(MAX_CARDS, np.int8)
    _play_hands(tables, face_down_table(rules), dealt, card, fit.array, first, courses)
    return courses


@kernel
def _play_hands(
    tables: Records,
    face_down: Records,
    dealt: IntArray,
    card: IntArray,
    fit: IntArray,
    first: int,
    courses: Records,
) -> None:
    table: Table = tables[0]
    for hand in range(len(courses)):
        course: Course = courses[hand]
        fill_pack(dealt, face_down[0].decks, first + hand)
        deal(table, face_down[0], dealt)
        while table.cards_home < 52 * table.decks:
            answer = follow_fitted(table, card, fit, 0, 0)[1]
            if answer == STOP or q.refusing_rule(table, as_move(answer), fit, 0):
                break
            for rule in range(_SLOTS):
                if course.scores[rule] == q.NEVER and q.is_asked(table, as_move(answer), rule):
                    course.scores[rule] = q.score(table, rule)
                    course.stops[rule] = outcome_code(table)
            if not is_draw_until(answer):
                play(table, dealt, answer)
                continue
            if not stock_size(table):
                turn_waste_over(table)
            turn_until(table, dealt, answer | (table.forced & table.wanted_home))
        course.end = outcome_code(table)
