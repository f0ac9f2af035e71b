"""Sample worlds that fit what has been seen, search them, and play the plan that does best.

Where passes are free it first looks through the stock. Then it lists the distinct ways to see one
more card, and races them: each is tried in the same sampled worlds by a short all-seeing search,
and those that fall behind drop out. The searches are kept short on purpose, as a win that is easy
to find with every card known is likelier to be found without. When nothing more can be uncovered,
the solver brings home all that can still go.

Where passes are counted, hindsight over an unturned stock misleads more than it helps. Until the
stock has been seen, each trial there is a playout by rules of thumb that see no hidden card.

It plays for dollars: a trial counts mostly for what its cards are paid, and where more cards can
pay less it stops when going on is worth less. With `dollars=false` it always plays for cards.

`effort` scales the positions searched in a hand, so play does not depend on the machine's speed.
"""

import math
import threading

import numpy as np
from numpy.typing import NDArray

from casino import Move, Rules, View
from casino.policy.compiled import DRAW
from casino.policy.plans import LONGEST_PLAN, Planner, Trials, sample_worlds, step_card, step_move

POSITIONS = 2_000_000  # searched in a hand at effort 1, if every choice is close
PROBE = 1000  # positions in one trial at effort 1
TRIAL_COST = 12  # a playout, or setting up a search, takes about as long as this many positions
WORLDS = 400  # the most that one race searches at effort 1
MOST_PLANS = 24
CURIOSITY = 0.5  # what uncovering a card now, and not after the next turn of the stock, is worth
EASE = 0.3  # the share of a clear's value that is lost if it takes the whole trial to find
CARDS = 0.4  # at a table that is not flat, the share of a trial's value that still goes by cards
DOUBT = 1.5  # standard errors behind the leader at which a plan drops out

Plans = NDArray[np.int32]
Worlds = NDArray[np.int8]
Values = NDArray[np.float64]
Counts = NDArray[np.int64]


class Expert:
    def __init__(self, effort: float = 1.0, dollars: bool = True) -> None:
        if not 0.001 <= effort <= 1000:
            raise ValueError("effort must be from 0.001 to 1000")
        self.effort, self.dollars = effort, dollars
        self.pays = np.zeros(0)  # by the cards home at the end, on the scale of cards
        self.steps: list[int] = []  # what is left of the plan, last step first
        self.unseen = -1  # how many cards were unseen when the plan was made
        self.is_final = False  # the plan is the solver's, and the hand ends with it

    def choose(self, view: View) -> Move | None:
        if not self.pays.size:
            rules = view.rules
            shape = view.paytable.shape(rules.decks) if self.dollars else range(rules.cards + 1)
            self.pays = np.array(shape, float)
        move = self.next_move(view)
        return None if move and move.target == "f" and self.had_better_stop(view) else move

    def had_better_stop(self, view: View) -> bool:
        """Whether the next card lowers the pay, and those after it are unlikely to make that up."""
        home, pays = view.cards_home, self.pays
        if pays[home + 1] >= pays[home]:
            return False
        if self.is_final:
            moves = (str(Move.from_code(step)) for step in self.steps)
            most = home + 1 + sum((move[1:] == "f") - (move[0] == "f") for move in moves)
            return bool(pays[home + 1 : most + 1].max() <= pays[home])
        judge = judge_for(view, self.effort, 1)
        cards, _ = judge.trials(np.zeros((1, LONGEST_PLAN), np.int32), judge.worlds)
        return bool(best_from(pays, home + 1)[cards].mean() <= pays[home])

    def next_move(self, view: View) -> Move | None:
        unseen = view.rules.cards - view.table.cards_seen
        if unseen != self.unseen or not (self.steps or self.is_final):
            self.unseen, self.is_final = unseen, False
            self.steps = self.plan(view)
        if not self.steps:
            return None
        top = view.waste_top
        if step_card(self.steps[-1]) & ~(1 << top.code if top else 0):
            return Move.from_code(DRAW)
        return Move.from_code(step_move(self.steps.pop()))

    def plan(self, view: View) -> list[int]:
        obvious = obvious_move(view)
        if obvious:
            return [obvious.code]
        if self.unseen > 1:
            plans = ROOM.planner.candidates(view.table, MOST_PLANS)
            if len(plans):
                best = race(view, plans, self.effort, self.pays) if len(plans) > 1 else 0
                return [step for step in plans[best].tolist() if step]
        # Should the solver's line uncover a card after all, `choose` will plan again.
        self.is_final = True
        budget = max(20_000, int(self.effort * POSITIONS / 5))
        line = ROOM.trials.best_line(view.table, sample_worlds(view, 1)[0], budget)
        return [move.code for move in reversed(line)]


class Searches:
    """Judges a plan by a short search with every card known."""

    def __init__(self, view: View, effort: float, plans: int, allowance: float) -> None:
        self.view = view
        self.worlds = sample_worlds(view, max(24, int(WORLDS * effort**0.5)))
        # With few worlds left to try, each can have a longer search.
        spare = allowance / plans / len(self.worlds)
        self.budget = int(min(max(PROBE * effort**0.25, 100, spare), 20_000))
        self.batch = len(view.unseen) if 6 <= len(view.unseen) <= 16 else 12

    def trials(self, plans: Plans, worlds: Worlds) -> tuple[Counts, Counts]:
        """The cards home and the positions searched, by plan and world."""
        return ROOM.trials.search(self.view.table, plans, worlds, self.budget)

    def values(self, plans: Plans, paid: Values, cards: Counts, positions: Counts) -> Values:
        values = paid * (1 - EASE * (cards == self.view.rules.cards) * positions / self.budget)
        # Who sees every card loses nothing by putting off a look, so the search needs a nudge.
        nudged: Values = values + CURIOSITY * (plans[:, :1] != DRAW)
        return nudged


class Playouts:
    """Judges a plan by finishing the hand blind."""

    def __init__(self, view: View, effort: float) -> None:
        self.view = view
        self.worlds = sample_worlds(view, max(48, min(int(5 * WORLDS * effort), 100_000)))
        self.batch = 96

    def trials(self, plans: Plans, worlds: Worlds) -> tuple[Counts, Counts]:
        cards = ROOM.trials.play_out(self.view.table, plans, worlds)
        return cards, np.zeros_like(cards)

    def values(self, plans: Plans, paid: Values, cards: Counts, positions: Counts) -> Values:
        return paid


def judge_for(view: View, effort: float, plans: int) -> Searches | Playouts:
    if view.rules.passes != "unlimited" and None in view.stock:
        return Playouts(view, effort)
    return Searches(view, effort, plans, effort * POSITIONS / races_in_a_hand(view.rules))


def best_from(pays: Values, least: int) -> Values:
    """By the most cards that can go home: the best pay on the way there from `least`."""
    return np.append(np.full(least, pays[least]), np.maximum.accumulate(pays[least:]))


def in_cards(pays: Values, seen: Counts) -> Values:
    """The pays, scaled to vary over these trials as the cards do, which the race's margins suit.

    Some weight stays on cards. A trial that just reaches a step in the pay may owe that to luck or
    hindsight, and the cards to spare tell how surely real play would reach it.
    """
    cards = np.arange(len(pays))
    if np.array_equal(pays[seen], seen):
        return pays
    scale = seen.std() / pays[seen].std() if np.ptp(pays[seen]) else 1.0
    return (1 - CARDS) * scale * pays + CARDS * cards


def race(view: View, plans: Plans, effort: float, pays: Values) -> int:
    """The best plan's row. The field shrinks as the work is spent, so close rivals get most."""
    allowance = effort * POSITIONS / races_in_a_hand(view.rules)
    judge, pays = judge_for(view, effort, len(plans)), best_from(pays, view.cards_home)
    # Of equal plans the shortest wins, since it comes first.
    values = np.zeros((len(plans), len(judge.worlds))) - 1e-3 * np.arange(len(plans))[:, None]
    alive, tried, spent = np.arange(len(plans)), 0, 0
    while len(alive) > 1 and spent < allowance and tried < len(judge.worlds):
        worlds = judge.worlds[tried : tried + judge.batch * max(1, tried // judge.batch // 3)]
        cards, positions = judge.trials(plans[alive], worlds)
        pays = pays if tried else in_cards(pays, cards)
        found = judge.values(plans[alive], pays[cards], cards, positions)
        values[alive, tried : tried + len(worlds)] += found
        tried, spent = tried + len(worlds), spent + int(positions.sum()) + TRIAL_COST * cards.size
        field = max(2, math.ceil(len(plans) ** (1 - spent / allowance)))
        alive = alive[still_in_the_race(values[alive, :tried])][:field]
    return int(alive[0])


def obvious_move(view: View) -> Move | None:
    """A free look at the stock, or a safe card that goes home without shifting the packets."""
    legal, turn = view.legal_moves(), Move.from_code(DRAW)
    if view.rules.passes == "unlimited" and None in view.stock and turn in legal:
        return turn
    return next(iter(view.safe_moves()), None)


def races_in_a_hand(rules: Rules) -> float:
    """A rough count, by which the work is shared out."""
    turns = 0 if isinstance(rules.passes, str) else min(rules.passes, 3) * rules.stock / rules.draw
    return (rules.cards - rules.stock) * 2 / 3 + turns / 3


def still_in_the_race(values: Values) -> NDArray[np.intp]:
    """The rows, best first, that are not clearly behind the leader over the same worlds."""
    order, tried = np.argsort(-values.mean(axis=1), kind="stable"), values.shape[1]
    behind = values[order[0]] - values[order]
    keep = behind.mean(axis=1) <= DOUBT * np.sqrt((behind.var(axis=1) + 4 / tried) / tried)
    if tried >= 24:  # a plan that has never once beaten the leader is not going to
        keep[1:] &= (behind[1:] < -0.05).any(axis=1)
    return order[np.flatnonzero(keep)]


class Room(threading.local):
    """Memory for the searches, which each thread keeps from hand to hand."""

    def __init__(self) -> None:
        self.planner, self.trials = Planner(nodes=4000), Trials()


ROOM = Room()
