"""`expert`'s plans in order, once it has decided whether to pay the instalments that they need."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from casino.engine.game_buffer import step
from casino.game.cards import Move
from casino.game.outcome import Outcome
from casino.position.hand import View, blank_game
from casino.position.table_conversion import outcome_of
from casino.strategy.plan_selection import Race, moves_of
from casino.strategy.stakes import Stakes
from casino.strategy.steps import QUIT
from casino.strategy.world_sampling import sample_worlds

_TURN = Move("d")
#: The worlds that settle whether a hand is worth its price: more, while it is too close to call.
_WORLDS = (40, 200, 800)
#: The moves that the second instalment buys are taken to scale the hand's worth by one of these.
_NEWS = np.array([0.7, 1.0, 1.3])


class Line(NamedTuple):
    """A plan as moves."""

    moves: tuple[Move, ...]
    #: The hand ends with it, unless it shows a card.
    is_final: bool = False


def lines_in_order(
    race: Race, view: View, stakes: Stakes, effort: float, *, may_decline: bool
) -> Iterator[Line]:
    """Yield the race's plans, best first, or none if `Race.best_plan` has no steps.

    With `may_decline`, where the hand is not worth an instalment that the winner needs, the plans
    that need none come first, and then stopping.
    """
    may_decline = may_decline and is_unpaid(view)
    if may_decline and not view.waste and view.stock and _TURN in view.legal_moves():
        yield Line((_TURN,))  # it is free, and covers nothing
        return
    if not (best := race.best_plan(view.table, stakes, effort)):
        return
    lines = (Line(moves_of(view, plan), plan[0] == QUIT) for plan in (best, *race.runners_up()))
    if not may_decline:
        yield from lines
        return
    ranked = list(lines)
    if _is_worth_buying(race, view, outcome_after(view, ranked[0].moves).instalments, effort):
        yield from ranked
        return
    free = [line for line in ranked if not _instalments_for(view, line.moves)]
    yield from (*free, Line((), True), *(line for line in ranked if line not in free))


def is_unpaid(view: View) -> bool:
    """Whether some of the price is still to pay."""
    paytable = view.paytable
    return paytable.depends_on_play and paytable.left_to_pay(view.outcome, view.rules.decks) > 0


def outcome_after(view: View, moves: Sequence[Move]) -> Outcome:
    """Return what will have happened after these moves, which depend on no unseen card."""
    game = blank_game(view)
    game.fields.dealt[:] = sample_worlds(view, 1)[0].tolist()  # the last is known by elimination
    for move in moves:
        step(game.records, move.code)
    return outcome_of(game.fields.table)


def _instalments_for(view: View, moves: Sequence[Move]) -> int:
    due = slice(view.outcome.instalments, outcome_after(view, moves).instalments)
    return sum(view.paytable.instalments_cents[due])


def _is_worth_buying(race: Race, view: View, instalments: int, effort: float) -> bool:
    """Whether paying up to so many instalments, and playing on, beats stopping."""
    paytable, decks, outcome = view.paytable, view.rules.decks, view.outcome
    parts = np.multiply(paytable.instalments_cents, decks / 100)
    price, later = parts[outcome.instalments : instalments].sum(), parts[instalments:].sum()
    if not price:
        return True
    now = paytable.net_on_stopping(outcome, decks) - paytable.net(outcome, decks)
    for worlds in _WORLDS:
        won = race.going_on(view.table, Stakes.in_dollars(paytable, decks), worlds, effort)
        gain = np.maximum(_NEWS * won.mean() - later, 0).mean() - price - now / 100
        if abs(gain) > 2.5 * max(won.std(), won.mean()) / worlds**0.5:
            break
    return bool(gain > 0)
