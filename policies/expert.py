"""Sample worlds that fit what has been seen, try plans in them, and play the one that does best.

Where passes are plentiful it first looks through the stock. Then it lists the likeliest ways to see
one more card, and races them: each is rolled out in the same sampled worlds, and drops out once
more rollouts of it are not worth their work. When nothing more can be uncovered, the solver brings
home all that can still go.

In Canfield with the stock known, a rollout is a short all-seeing search, and a win counts for more
the easier it was to find. Elsewhere hindsight misleads, and a rollout is played as `counter` would
play it.

It plays for dollars: a rollout counts mostly for what its cards are paid, and where more cards can
pay less it stops when going on is worth less. A rollout is charged for its redeals, and an
instalment is paid only if rollouts say that the hand is worth the rest of its price. With
`dollars=false` it always plays for cards, whatever that costs.

`effort` scales the work done in a hand, so play does not depend on the machine's speed.
"""

import threading

import numpy as np

from casino import Move, View
from casino.policy.plans import (
    Race,
    Stakes,
    best_from,
    cards_sent,
    last_net_search,
    last_search,
    lines_in_order,
)

WORLDS = 400  # tried before it goes through a dip in the pay


class Expert:
    def __init__(self, effort: float = 1.0, dollars: bool = True) -> None:
        if not 0.001 <= effort <= 1000:
            raise ValueError("effort must be from 0.001 to 1000")
        self.effort, self.dollars = effort, dollars
        self.stakes = Stakes(np.zeros(0))  # on the scale of cards
        self.has_terms = False  # the wager depends on the play
        self.moves: list[Move] = []  # what is left of the plan, last move first
        self.is_final = False  # the hand ends with the plan
        self.seen = 0  # how many cards had been seen when the plan was made

    def choose(self, view: View) -> Move | None:
        if not self.stakes.pays.size:
            self.stakes = Stakes(np.arange(view.rules.cards + 1.0))
            if self.dollars:
                self.stakes = Stakes.in_cards(view.paytable, view.rules.decks)
                self.has_terms = view.paytable.depends_on_play
        if self.is_final and view.table.cards_seen > self.seen:  # a card showed after all
            self.moves, self.is_final = [], False
        if not (self.moves or self.is_final):
            self.moves, self.seen = list(reversed(self.plan(view))), view.table.cards_seen
        move = self.moves.pop() if self.moves else None
        return None if move and move.target == "f" and self.should_stop(view) else move

    def should_stop(self, view: View) -> bool:
        """Whether the next card lowers the pay, and those after it are unlikely to make that up."""
        home, pays = view.cards_home, self.stakes.pays
        if pays[home + 1] >= pays[home] or (self.is_final and self.has_terms):
            return False
        if self.is_final:
            most = home + 1 + sum(map(cards_sent, self.moves))
            return bool(pays[home + 1 : most + 1].max() <= pays[home])
        cards = WORKSPACE.race.outcomes(view.table, WORLDS, self.effort)
        return bool(best_from(pays, home + 1)[cards].mean() <= pays[home])

    def plan(self, view: View) -> tuple[Move, ...]:
        race, effort = WORKSPACE.race, self.effort
        for line in lines_in_order(race, view, self.stakes, effort, may_decline=self.has_terms):
            self.is_final = line.is_final
            return line.moves
        self.is_final = True
        return (last_net_search if self.has_terms else last_search)(view, effort).moves


class Workspace(threading.local):
    """Scratch memory for the race, which each thread keeps from hand to hand."""

    def __init__(self) -> None:
        self.race = Race()


WORKSPACE = Workspace()
