"""Find the lines of play that the coach compares: `expert`'s best, and the player's own."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from casino.coach.line_outcome import moves_to_a_new_card
from casino.coach.valuation import Variation, dollars_by_count
from casino.game.cards import Move, decode_move
from casino.position.hand import View
from casino.position.move_text import cards_sent
from casino.search.solver import check_supported
from casino.strategy.plan_selection import FREE_LOOK, Race, classify_position, last_search
from casino.strategy.steps import step_card, step_move

#: The coach thinks longer than `expert` does at its usual effort.
EFFORT = 1.6
TURN = Move("d")


class VariationFinder:
    """Finds lines by `expert`'s race. Use one for each thread."""

    def __init__(self) -> None:
        self._race = Race()

    def lines(self, view: View) -> Iterator[Variation]:
        """Yield the best line, and then those that came nearest to it."""
        if view.cards_home == view.rules.cards:
            yield stopping(view)
        elif classify_position(np.array([view.table]))[0] == FREE_LOOK:
            yield Variation((TURN,) * -(-len(view.stock) // view.rules.draw), is_look=True)
            yield from (Variation((move,)) for move in view.legal_moves() if move != TURN)
        elif steps := self._race.best_plan(view.table, _shape(view), EFFORT):
            plans = [steps, *self._race.runners_up()]
            yield from (Variation(_moves_of(view, plan)) for plan in plans)
        else:
            yield _last_line(view)

    def best(self, view: View) -> Variation:
        return next(self.lines(view))

    def starting(self, view: View, moves: Sequence[Move]) -> Variation:
        """Return the best line that starts with these legal moves.

        Only the last may show a card.
        """
        hand = view.sample(0)
        seen = hand.cards_seen
        for move in moves:
            hand.play(move)
        if len(view.unseen) > 1 and (hand.cards_seen > seen or view.base is None):
            return Variation(tuple(moves))
        rest = self.best(hand.view())
        return Variation((*moves, *(() if rest.is_look else rest.moves)), rest.known)


def stopping(view: View) -> Variation:
    """Return the line that stops here."""
    paid = view.paytable.payout(view.cards_home, view.rules.decks) / 100
    return Variation((), (paid, paid))


def _shape(view: View) -> np.typing.NDArray[np.float64]:
    return np.array(view.paytable.shape(view.rules.decks), float)


def _moves_of(view: View, steps: list[int]) -> tuple[Move, ...]:
    """Spell out a plan's steps as moves, with the turns of the stock."""
    moves = []
    for step in reversed(steps):
        while step_card(step) & ~(1 << view.waste_top.code if view.waste_top else 0):
            moves.append(TURN)
            view = view.after(TURN)
        moves.append(decode_move(step_move(step)))
        view = view.after(moves[-1])
    return tuple(moves)


def _last_line(view: View) -> Variation:
    """Return the solver's line, as far as it pays best or until it shows a card to guess at."""
    check_supported(view.rules)  # as its upper bound is taken for a proof
    found, pays = last_search(view), dollars_by_count(view).tolist()
    if len(view.unseen) > 1 and (shown := moves_to_a_new_card(view.sample(0), found.moves)):
        return Variation(found.moves[:shown])
    counts = list(accumulate(map(cards_sent, found.moves), initial=view.cards_home))
    count = max(counts, key=lambda count: (pays[count], count))
    most = max(pays[count], *pays[view.cards_home : found.upper + 1])
    return Variation(found.moves[: counts.index(count)], (pays[count], most))
