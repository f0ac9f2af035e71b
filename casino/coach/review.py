"""Price each decision of a finished hand, on what could be seen when it was made."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from casino.coach import advice
from casino.coach.findings import STOP, UNBOUGHT, Mistake, Review, first_of, in_cents
from casino.coach.reasons import why_worse
from casino.coach.sure_cards import with_one_stop
from casino.coach.valuation import Variation
from casino.game.cards import FOUNDATIONS, Move
from casino.game.outcome import Outcome
from casino.position.hand import Hand, View
from casino.search.best_net import solve_for
from casino.stats.intervals import Estimate

#: The most work on one decision, and the work on the deal's worth, in hands of `expert`.
_HANDS, _DEAL_HANDS = 0.6, 1.0
_ALL_SEEING_POSITIONS = 1_000_000

#: The moves that had been played when a hint was given, and the move that it named or None.
Hints = Collection[tuple[int, str | None]]


class _SuspectMove(NamedTuple):
    view: View
    done: int  # the moves before it
    step: tuple[Move, ...]
    best: Variation
    own: Variation  # the step, and the best that can follow it
    cost: Estimate


def review(
    dealt: Hand,
    moves: Sequence[Move],
    hints: Hints = (),
    progress: Callable[[int, int], object] = lambda done, total: None,
    outcome: Outcome | None = None,
) -> Review:
    """Review the moves played on a deal. `progress` is told the moves done, and their total.

    `outcome` is as the hand was settled, in case its player turned down the rest of the price.
    """
    view, hand = dealt.view(), dealt.copy()
    worth = advice.worth(view, advice.best_variation(view), _DEAL_HANDS)
    errors = list(find_errors(hand, moves, hints, lambda done: progress(done, len(moves))))
    errors = with_one_stop(dealt, moves, errors)
    paytable, decks = view.paytable, view.rules.decks
    found = solve_for(dealt, paytable, budget=_ALL_SEEING_POSITIONS)
    settled = paytable.settled(hand.outcome, decks)
    ends = outcome or settled, settled, found.found, found.upper
    result, due, best, most = accumulate((paytable.net(end, decks) / 100 for end in ends), max)
    if left := round(due - result, 2):
        cost = Estimate(left, left, left)
        errors.append(Mistake(len(moves) + 1, STOP, (), cost, "stop", UNBOUGHT, ends_hand=True))
    return Review(worth, result, tuple(errors), best, best == most)


def find_errors(
    hand: Hand,
    moves: Sequence[Move],
    hints: Hints,
    progress: Callable[[int], object],
    stops: bool = True,
) -> Iterator[Mistake]:
    """Play the moves on the hand, and yield each decision that cost more than the noise.

    The best line is looked for again only when play leaves it. Unless `stops`, the hand goes on
    after these moves, and stopping is not priced.
    """
    done, best, is_hinted = 0, None, False
    suspects: list[_SuspectMove] = []  # since the last new card
    for step in _decisions(hand.copy(), moves, {after for after, _ in hints}):
        if not (step or stops):
            break
        progress(done)
        view, seen = hand.view(), hand.cards_seen
        was_advised = any(at == done and (move or STOP) == first_of(step) for at, move in hints)
        if was_advised and not is_hinted:
            best = advice.advised_variation(view)
        best = best or advice.best_variation(view)
        is_hinted |= was_advised
        if step and best.moves[: len(step)] == step:
            line = best
        else:
            line = advice.variation_starting(view, step)
            # An earlier release, or a hint before an undo, may have advised another move.
            is_excused = was_advised and first_of(best.moves) != first_of(step)
            if not is_excused and (cost := _cost(view, best, line)).low > 0:
                suspects.append(_SuspectMove(view, done, step, best, line, cost))
            elif not is_excused and cost.high < 0:
                _reconsider(suspects, moves[:done], line)
            is_hinted = False
        for move in step:
            hand.play(move)
        done += len(step)
        best = line.after(len(step)) if len(line.moves) > len(step) and not line.is_look else None
        is_hinted &= best is not None
        if hand.cards_seen > seen:
            yield from map(_mistake, suspects)
            suspects = []
    yield from map(_mistake, suspects)


def _reconsider(suspects: list[_SuspectMove], played: Sequence[Move], better: Variation) -> None:
    """Price the suspects again, now that a better line which they left open has been found."""
    while suspects:
        suspect = suspects.pop()
        own = Variation((*played[suspect.done :], *better.moves), better.known)
        if (cost := _cost(suspect.view, suspect.best, own)).low > 0:
            suspects.append(suspect._replace(own=own, cost=cost))
            return


def _decisions(
    hand: Hand, moves: Sequence[Move], breaks: Collection[int]
) -> Iterator[tuple[Move, ...]]:
    """Group moves into decisions. Stopping is one with no moves.

    Turns that show nothing are one decision with the next move, unless a hint came between.
    """
    start = 0
    for end, move in enumerate(moves, 1):
        seen = hand.cards_seen
        hand.play(move)
        if move.source != "d" or hand.cards_seen > seen or end in breaks or end == len(moves):
            yield tuple(moves[start:end])
            start = end
    if hand.cards_home < hand.rules.cards:
        yield ()


def _cost(view: View, best: Variation, own: Variation) -> Estimate:
    """Estimate what a line loses against the best, until it is plain whether that is noise."""
    if best.moves == own.moves:
        return Estimate(0.0, 0.0, 0.0)
    for sample in advice.samples(view, [best, own], _HANDS):
        cost = sample.cost(1)
        if cost.high <= 2 * sample.resolution or cost.margin < cost.value / 5:
            break
    return in_cents(cost)


def _mistake(suspect: _SuspectMove) -> Mistake:
    """Report a suspect at the first move that leaves the best line."""
    view, done, step, best, own, cost = suspect
    shared = len(list(takewhile(lambda two: two[0] == two[1], zip(step, best.moves, strict=False))))
    for move in step[:shared]:
        view = view.after(move)
    played, plan = step[shared:], best.moves[shared:]
    kind = error_kind(view, next(iter(played), None), next(iter(plan), None), best.is_look)
    return Mistake(
        done + shared + 1,
        first_of(played),
        tuple(map(str, plan)),
        cost,
        kind,
        why_worse(view, own.moves[shared:], plan, is_look=best.is_look),
        ends_hand=own.known is not None,
    )


def error_kind(view: "View", played: Move | None, best: Move | None, is_look: bool) -> str:
    """Return a key of `ERROR_KINDS`. `is_look`: the best plan was to look through the stock."""
    if played is None or best is None:
        return "stop" if played is None else "go-on"
    if is_look:
        return "blind"
    if played.source in ("d", "b", *FOUNDATIONS):
        return {"d": "pass", "b": "base"}.get(played.source, "back")
    if played.target == "f":
        return "home"
    if not view.piles[int(played.target) - 1]:
        return "space"
    return {"w": "waste", "r": "reserve"}.get(played.source, "shift")
