"""Find the lines of play that the coach compares: `expert`'s best, and the player's own."""

from collections.abc import Iterator, Sequence
from math import inf

from casino.coach.line_outcome import moves_to_a_new_card
from casino.coach.valuation import Variation, paid_for
from casino.game.cards import Move
from casino.position.hand import View
from casino.search.solver import check_supported
from casino.strategy.instalments import Line, is_unpaid, lines_in_order, outcome_after
from casino.strategy.plan_selection import Race, last_net_search, moves_of, turns_of_a_free_look
from casino.strategy.stakes import Stakes

#: The coach thinks longer than `expert` does at its usual effort.
EFFORT = 1.6
#: The race leaves out a plainly bad plan, which a player may still want to see priced.
_SHORTEST = 4
TURN = Move("d")


class VariationFinder:
    """Finds lines by `expert`'s race. Use one for each thread."""

    def __init__(self) -> None:
        self._race = Race()

    def lines(self, view: View) -> Iterator[Variation]:
        """Yield the best line, then those that came nearest to it, and then the shortest."""
        stakes = Stakes.in_cards(view.paytable, view.rules.decks)
        if view.cards_home == view.rules.cards:
            yield stopping(view)
        elif not is_unpaid(view) and (turns := turns_of_a_free_look(view.table, stakes)):
            yield Variation((TURN,) * turns, is_look=True)
            yield from (Variation((move,)) for move in view.legal_moves() if move != TURN)
        else:
            lines = lines_in_order(self._race, view, stakes, EFFORT, may_decline=True)
            found = (_variation(view, line) for line in lines)
            first = next(found, None)
            yield first or _last_line(view)
            yield from found
            for plan in self._race.shortest_plans(view.table, _SHORTEST) if first else ():
                yield Variation(moves_of(view, plan))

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
    return ending(view, ())


def ending(view: View, moves: Sequence[Move], most: float = -inf) -> Variation:
    """Return the line that stops after these moves. A better one may be paid up to `most`."""
    paid = paid_for(view, outcome_after(view, moves))
    return Variation(tuple(moves), (paid, max(paid, most)))


def _variation(view: View, line: Line) -> Variation:
    is_known = line.is_final and not moves_to_a_new_card(view.sample(0), line.moves)
    return ending(view, line.moves) if is_known else Variation(line.moves)


def _last_line(view: View) -> Variation:
    """Return the solver's line, as far as it pays best or until it shows a card to guess at."""
    check_supported(view.rules)  # as its upper bound is taken for a proof
    found = last_net_search(view)
    line = found.moves if view.paytable.depends_on_play else found.most_cards.moves
    if len(view.unseen) > 1 and (shown := moves_to_a_new_card(view.sample(0), line)):
        return Variation(line[:shown])
    return ending(view, found.moves, paid_for(view, found.upper))
