"""Advise on a position: find the few best plans, and estimate what each is worth."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from casino.coach.aims import aim_of
from casino.coach.card_rule import rule_for
from casino.coach.findings import Advice, Plan, clipped, in_cents
from casino.coach.line_outcome import LineOutcome
from casino.coach.messages import price_of_line, steps_of
from casino.coach.reasons import why_worse
from casino.coach.valuation import PayoutSample, Valuer, Variation, home_after, paid_for
from casino.coach.variations import VariationFinder, ending, stopping
from casino.game.cards import Move
from casino.position.hand import View, check_faces_known
from casino.stats.intervals import Estimate

PLANS = 3
#: The work of pricing them, and of a quick look at one, in hands of `expert`.
_HANDS, _QUICK_HANDS = 0.3, 0.1
#: Lines are level if they differ by no more than this, in the finest differences that can be told.
_LEVEL = 2
_NOTHING = Estimate(0.0, 0.0, 0.0)


class _Workspace(threading.local):
    def __init__(self) -> None:
        self.finder, self.valuer = VariationFinder(), Valuer()


_workspace = _Workspace()


def advise(view: View, keeping: Sequence[Move] = ()) -> Advice:
    """Return the best plans in a position, with their worths.

    `keeping` is the rest of a plan that was advised and has been followed. It stays first, since a
    new choice at every step could go in circles.
    """
    check_faces_known(view, "name it, and ask again")
    return Advice(view, _plans(view, _best_lines(view, keeping)))


def advised_variation(view: View) -> Variation:
    """Return the line that `advise` puts first."""
    return _best_lines(view, ()).lines[0]


def _best_lines(view: View, keeping: Sequence[Move]) -> PayoutSample:
    lines = _workspace.finder.lines(view)
    first = next(lines)
    # A look and a last line come out the same however often they are asked for.
    if keeping and not (first.is_look or tuple(keeping) == first.moves):
        lines, first = chain([first], lines), _kept_variation(view, keeping, first)
    chosen = list(islice(_distinct(chain(_with_stopping(view, first), lines)), PLANS))
    sample = _full_sample(view, chosen, _HANDS)
    if keeping or first.is_look:
        return sample
    if view.paytable.depends_on_play and not chosen[0].moves:
        # The race says to stop, but it only roughly knows what a payment buys.
        for line in range(1, len(chosen)):
            if sample.cost(line).high < 0:
                return sample.led_by(line)
    return sample.led_by(_most_natural(view, sample))


def _most_natural(view: View, sample: PayoutSample) -> int:
    """Of the lines that are level with the first, find the one that a person would play."""

    def is_level(line: int) -> bool:
        cost = sample.cost(line)
        return cost.low <= 0 and cost.value <= _LEVEL * sample.resolution

    lines = sample.lines
    level = [line for line in range(len(lines)) if not line or is_level(line)]
    return min(level, key=lambda line: _strangeness(view, lines[line].moves))


def _strangeness(view: View, moves: Sequence[Move]) -> tuple[int, int]:
    """Rank a plan by its first card: home, a card freed, a waste card built, none, a mere shift."""
    line = LineOutcome(view, next(steps_of(moves), ()))
    if not (play := line.first):
        return (3, 0) if moves else (-1, 0)
    if play.move.target == "f":
        kind = 0
    elif line.reserve_freed or line.turned_up_in is not None:
        kind = 1
    else:
        kind = 2 if play.move.source == "w" else 4
    return kind, len(list(steps_of(moves)))


def price_move(advice: Advice, moves: Sequence[Move]) -> Plan:
    """Price the best plan that starts with these legal moves, or stops, against the advice."""
    view, best = advice.view, advice.best
    if best.moves[: max(len(moves), 1)] == tuple(moves):
        return best
    lines = [_variation_of(view, best.moves), variation_starting(view, moves)]
    return _runner_up(view, best.ev, _full_sample(view, lines, _HANDS), 1)


def best_variation(view: View) -> Variation:
    """Return the winner of the race, without pricing it."""
    return _with_stopping(view, _workspace.finder.best(view))[0]


def variation_starting(view: View, moves: Sequence[Move]) -> Variation:
    """Return the best line that starts with these moves. With none, it is to stop."""
    return _workspace.finder.starting(view, moves) if moves else stopping(view)


def samples(view: View, lines: Sequence[Variation], hands: float) -> Iterator[PayoutSample]:
    """Yield ever larger samples of the lines' pay, up to the work of `hands` of `expert`'s."""
    return _workspace.valuer.samples(view, lines, hands)


def worth(view: View, line: Variation, hands: float) -> Estimate:
    """Estimate the hand's result, after the stake, if the line is played."""
    return _after_the_stake(view, _full_sample(view, [line], hands).mean(0))


def _variation_of(view: View, moves: Sequence[Move]) -> Variation:
    """Return an advised plan as the line that it came from."""
    return _kept_variation(view, moves, _workspace.finder.best(view)) if moves else stopping(view)


def _kept_variation(view: View, moves: Sequence[Move], best: Variation) -> Variation:
    if best.is_look or best.moves == tuple(moves):
        return best
    if not best.known:
        return Variation(tuple(moves))
    return ending(view, moves, best.known[1])


def _with_stopping(view: View, line: Variation) -> list[Variation]:
    """Put stopping before the line if that lowers the pay, and is unlikely to make it up.

    After a line that costs money, stopping comes second, to show what the payment is worth.
    """
    stop, pays = stopping(view), view.paytable.payouts(view.rules.decks)
    is_dip = pays[home_after(view, line.moves)] < pays[view.cards_home]
    now = paid_for(view, view.outcome)
    if is_dip and _full_sample(view, [line], _QUICK_HANDS).mean(0).value <= now:
        return [stop, line]
    return [line, stop] if price_of_line(view, line.moves) else [line]


def _distinct(lines: Iterable[Variation]) -> Iterator[Variation]:
    """Keep the lines that differ in their first step, which is the choice to be made now."""
    firsts = set()
    for line in lines:
        if (first := next(steps_of(line.moves), ())) not in firsts:
            firsts.add(first)
            yield line


def _full_sample(view: View, lines: Sequence[Variation], hands: float) -> PayoutSample:
    *_, sample = samples(view, lines, hands)
    return sample


def _plans(view: View, sample: PayoutSample) -> tuple[Plan, ...]:
    ev = _after_the_stake(view, sample.mean(0))
    others = [_runner_up(view, ev, sample, line) for line in range(1, len(sample.lines))]
    others.sort(key=lambda plan: plan.cost.value)
    # A plan with no aim of its own, such as a mere turn, is best for what it does not do.
    avoided = (plan.reason for plan in others if plan.is_worse and plan.reason)
    moves = sample.lines[0].moves
    reason = aim_of(view, moves) or next(avoided, None)
    return Plan(moves, ev, _NOTHING, reason, rule_for(view, moves)), *others


def _runner_up(view: View, best: Estimate, sample: PayoutSample, line: int) -> Plan:
    """Price a line against the best. One that leads here is level, as the race tried more."""
    stake, cost = view.paytable.stake(view.rules.decks) / 100, sample.cost(line)
    least, most = (paid - stake for paid in sample.limits[line])
    value = min(max(best.value - max(cost.value, 0.0), least), most, best.value)
    gap = best.value - value
    ev = clipped(best.map(lambda ev: ev - gap), least, most).around(value)
    moves, first = sample.lines[line].moves, sample.lines[0]
    plan = Plan(moves, in_cents(ev), in_cents(cost.around(gap)))
    if plan.is_worse:
        return replace(plan, reason=why_worse(view, moves, first.moves, is_look=first.is_look))
    return replace(plan, reason=aim_of(view, moves))


def _after_the_stake(view: View, paid: Estimate) -> Estimate:
    return in_cents(paid.map(lambda dollars: dollars - view.paytable.stake(view.rules.decks) / 100))
