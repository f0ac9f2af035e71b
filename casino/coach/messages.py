"""Put plans and the coach's results into words, for every front end. Cards are in notation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import partial
from itertools import groupby
from math import ceil, floor
from typing import TYPE_CHECKING

from casino.coach.aims import aim_of, is_look
from casino.coach.findings import STOP, UNBOUGHT, Advice, CitedRule, Mistake, Plan, Reason, Review
from casino.coach.line_outcome import LineOutcome
from casino.game.cards import FOUNDATIONS, Move
from casino.game.paytable import dollars
from casino.stats.intervals import Estimate
from casino.support.phrases import counted

if TYPE_CHECKING:
    from casino.position.hand import View

Step = tuple[Move, ...]

ON_WORTH = (
    "A plan's worth is the whole hand's expected result, after the stake, if expert plays on from "
    "there. It is an estimate: the ranges cover the sampling, and not the method."
)
#: An amount with this margin, in dollars, is shown without cents.
_ROUGH = 1
_WHOLE_DOLLARS_FROM = 10
_DOLLARS = re.compile(r"\$(\d+(?:,\d{3})*(?:\.\d\d)?)")
NO_REASON = "No plain cause was found: the difference shows only in the trials."


def money(amount: float, staked: bool = True, *, signed: bool = False) -> str:
    """Format an amount: dollars in a staked hand, or else points, one for each dollar."""
    cents = round(100 * amount)
    text = dollars(cents, signed=signed, short=True)
    unit = "point" if abs(cents) == 100 else "points"
    return text if staked else f"{text.replace('$', '')} {unit}"


def in_units(text: str, staked: bool) -> str:
    """Turn the dollars of a reason or a rule into points, if the hand has no stake."""
    return (
        text if staked else _DOLLARS.sub(lambda m: money(float(m[1].replace(",", "")), False), text)
    )


def rough_money(amount: float, staked: bool) -> str:
    """Format a loss in whole dollars, unless it is so small that its cents would be missed."""
    return money(round(amount, 0 if amount >= _WHOLE_DOLLARS_FROM else 2), staked)


def ranged(estimate: Estimate, staked: bool, *, signed: bool = False) -> str:
    """Format an estimate as `+$12 (+$9 to +$15)`, with cents if its margin is small.

    The ends are rounded inwards, since either may be the most or the least that can be paid.
    """
    step = 100 if estimate.margin >= _ROUGH else 1
    value, low, high = (round(100 * x) / step for x in astuple(estimate))
    low, high = ceil(low), floor(high)
    middle = money(min(max(round(value), low), high) * step / 100, staked, signed=signed)
    ends = " to ".join(dollars(end * step, signed=signed, short=True) for end in (low, high))
    return middle if low == high else f"{middle} ({ends if staked else ends.replace('$', '')})"


def price_of_line(view: "View", moves: Sequence[Move]) -> int:
    """Return the cents that these moves make due."""
    if not view.paytable.depends_on_play:
        return 0
    outlay, hand = partial(view.paytable.outlay, decks=view.rules.decks), view.sample(0)
    for move in moves:
        if move in hand.legal_moves():  # a look ends at a card that is forced home
            hand.play(move)
    return outlay(hand.outcome) - outlay(view.outcome)


def payment_advice(advice: Advice, staked: bool) -> str | None:
    """Say whether the next payment is worth it, if the choice is between that and stopping."""
    priced = [(price_of_line(advice.view, plan.moves), plan) for plan in advice.plans]
    price, paying = next((each for each in priced if each[0]), (0, None))
    stop = next((plan for plan in advice.plans if not plan.moves), None)
    if not (paying and stop) or advice.best not in (paying, stop):
        return None
    loser, told = stop if paying is advice.best else paying, f"Paying {money(price / 100, staked)}"
    if not loser.is_worse:
        return f"{told} is about as good as stopping."
    gap = rough_money(loser.cost.value, staked)
    if loser is stop:
        return f"{told} is worth it, by about {gap}."
    return f"{told} is not worth it: it loses about {gap}."


def hint(advice: Advice, most: int = 8, staked: bool = True) -> str:
    """Tell the best plan, its cause first, and then whether any payment is worth it."""
    told, payment = in_units(_best_plan(advice, most), staked), payment_advice(advice, staked)
    return f"{told}. {payment.removesuffix('.')}" if payment else told


def _best_plan(advice: Advice, most: int) -> str:
    best, told = advice.best, tell_plan(advice.view, advice.best.moves, most)
    told += f" (card rule {best.rule.number})" if best.rule else ""
    if aim_of(advice.view, best.moves) or not any(plan.is_worse for plan in advice.plans):
        return told
    if best.reason:
        return f"{_clause(best.reason)}, so {told}"
    return f"{told}; the gain shows only in the trials"


def runner_up(view: "View", plan: Plan, staked: bool, most: int = 8) -> str:
    """Tell a plan that is not the best, how much less it is worth, and why."""
    is_long = len(list(steps_of(plan.moves))) > 2
    told = (tell_plan if is_long else describe_plan)(view, plan.moves, most)
    if not plan.is_worse:
        return in_units(f"Too close to call: {told}.", staked)
    why = f" {plan.reason.text}" if plan.reason else ""
    return in_units(f"{ranged(plan.cost, staked)} less: {told}.{why}", staked)


def why_not(view: "View", plan: Plan, best: Plan, staked: bool) -> str:
    """Say why the player's own move is worse than the hint, and by how much."""
    if plan is best:
        return "That is how the best plan starts."
    if plan.is_worse:
        why = plan.reason.text if plan.reason else NO_REASON
        price = f"{why} It is worth {ranged(plan.cost, staked)} less than the hint."
        price = in_units(price + citing(best.rule), staked)
    elif plan.cost.high:
        price = f"That is too close to call: any loss is at most {money(plan.cost.high, staked)}."
    else:
        price = "That is worth as much as the hint."
    played, *rest = list(steps_of(plan.moves)) or [()]
    if not rest or is_look(view, plan.moves):
        return price
    sequel = describe_plan(LineOutcome(view, played).end, plan.moves[len(played) :], 3)
    return f"{price} The best that can follow it: {sequel}."


def describe_mistake(view: "View", error: Mistake, staked: bool, most: int = 8) -> str:
    """Say why a move was an error, its cost, and what was better. `view` is from before it."""
    from casino.coach.card_rule import rule_for  # imports Numba

    if error.reason == UNBOUGHT:
        return f"{UNBOUGHT.text} It cost {ranged(error.cost, staked)} not to pay that."
    played = () if error.played == STOP else (Move.parse(error.played),)
    plan = list(map(Move.parse, error.plan))
    better = tell_plan(view, plan, most)
    told = (
        f"{error.reason.text if error.reason else NO_REASON} It cost {ranged(error.cost, staked)} "
        f"to {describe_plan(view, played)}. Better to {better.removeprefix('to ')}."
    )
    return in_units(told + citing(rule_for(view, plan)), staked)


def citing(rule: CitedRule | None) -> str:
    """Name a rule of the card, in a sentence to follow another."""
    return f" Rule {rule.number} of the strategy card: {rule.text}" if rule else ""


def split(review: Review, staked: bool) -> str:
    """Say how the result splits into the deal's worth, luck and errors."""
    is_rough = review.worth.margin >= _ROUGH
    worth, lost = (round(x, 0 if is_rough else 2) for x in (review.worth.value, review.lost))
    lost = lost or review.lost
    luck = round(review.result - worth + lost, 0 if is_rough else 2)
    errors = f"{counted(len(review.errors), 'error')} cost {money(lost, staked)}"
    return (
        f"The deal as you first saw it was worth {'about ' * is_rough}"
        f"{money(worth, staked, signed=True)}, luck {'gave' if luck >= 0 else 'took'} "
        f"{money(abs(luck), staked)}, and {errors if review.errors else 'no error was found'}: "
        f"{money(review.result, staked, signed=True)} in all."
    )


def all_seeing(review: Review, staked: bool) -> str:
    """Say what seeing every card would have made, and why the errors may come to more."""
    best = "at least " * (not review.is_proven) + money(review.all_seeing, staked, signed=True)
    text = f"Seeing every card, as no player can, would have made {best}."
    if review.lost >= review.all_seeing - review.result + _ROUGH:
        text += (
            " The errors cost more than that gap, since each is priced over all the ways that the "
            "unseen cards might have lain. As they did lie, there was less to lose."
        )
    return text


def tell_plan(view: "View", moves: Sequence[Move], most: int = 8) -> str:
    """Describe a plan, its aim first: "to free the reserve: put the reserve's 9H on the TS"."""
    aim, steps = aim_of(view, moves), describe_plan(view, moves, most)
    return f"{_clause(aim)}: {steps}" if aim and not is_look(view, moves) else steps


def _clause(reason: Reason) -> str:
    return reason.text[0].lower() + reason.text[1:].removesuffix(".")


def steps_of(moves: Sequence[Move]) -> Iterator[Step]:
    """Group moves into steps, each a move and the turns before it. The last may be all turns."""
    start = 0
    for end, move in enumerate(moves, 1):
        if move.source != "d" or end == len(moves):
            yield tuple(moves[start:end])
            start = end


def written(moves: Sequence[Move]) -> list[str]:
    """List the moves as they are typed, but turns in a row as one item: `turn 11 times`."""
    items = []
    for is_turn, same in groupby(moves, lambda move: move.source == "d"):
        row = list(map(str, same))
        items += [f"turn {times(len(row))}"] if is_turn else row
    return items


def describe_plan(view: "View", moves: Sequence[Move], most: int = 8) -> str:
    """Describe moves in a sentence. Past `most` steps, the rest are only counted.

    For example: "turn 6 times to the 6C and put it on the 7H; then send the reserve's JS home".
    """
    steps, said = list(steps_of(moves)), list[str]()
    if not steps:
        return "stop here"
    if is_look(view, moves):
        return f"look through the stock first: turn it {times(len(moves))}"
    most += len(steps) == most + 1  # to count one step is as long as to tell it
    # With one card unseen the plan may go on past it, since that card is known by elimination.
    hand, uncovers = view.sample(0), False
    for step in steps[:most]:
        start = hand.view()
        for move in step:
            before = hand.view()
            hand.play(move)
        said.append(_step(start, before, step, uncovers))
        uncovers = step[-1].source == "w"
    if len(steps) > most:
        said.append(counted(len(steps) - most, "more move"))
    return "; then ".join(said)


def times(count: int) -> str:
    """`once`, `twice` or `3 times`."""
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _step(start: "View", view: "View", step: Step, is_uncovered: bool) -> str:
    """Describe one step. `view` is the position before its last move."""
    move, turns = step[-1], len(step) - 1
    if move.source == "d":
        if turns:
            return f"turn the stock {times(turns + 1)}"
        return "turn the stock" if start.stock else "turn the waste over"
    card = view.card(move)
    if move.source == "w" and turns:
        return f"turn {times(turns)} to the {card} and {_placing(view, move, 'it')}"
    if move.source == "w" and is_uncovered:
        return _placing(view, move, f"the {card} under it")
    owner = {"r": "reserve's ", "w": "waste's "}.get(move.source, "")
    placing = _placing(view, move, f"the {owner}{card}" + " and its run" * (move.count > 1))
    return f"turn {times(turns)} and {placing}" if turns else placing


def _placing(view: "View", move: Move, cards: str) -> str:
    if move.source == "b":
        return f"pick {cards} as the base"
    if move.target == "f":
        return f"send {cards} home"
    pile = view.piles[int(move.target) - 1]
    verb = "take back and put" if move.source in FOUNDATIONS else "put"
    return f"{verb} {cards} " + (f"on the {pile[-1]}" if pile else "in the space")
