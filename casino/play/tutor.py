"""The tutor: it questions a costly move before a new card, a payment or the payout makes it final.

It is given only what the player has seen. As with hints, `ask` returns a function that any thread
may call, and `give` takes its result.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import add
from statistics import mean

from casino.api.precompile import is_precompiling
from casino.coach.findings import Reason, in_cents
from casino.coach.line_outcome import moves_to_a_new_card
from casino.coach.messages import NO_REASON, describe_plan, in_units, ranged
from casino.coach.sure_cards import ONLY_THE_SURE_CARDS
from casino.game.cards import Move
from casino.ledger.records import TUTOR, Hint
from casino.play.offers import net_on_stopping
from casino.play.session import HeldAction, Session
from casino.position.hand import View
from casino.position.visible_search import send_sure_cards_home
from casino.stats.intervals import Estimate
from casino.support.phrases import counted

COMPILING = "The tutor is still compiling (first start only), so it did not check that."
#: The least loss that is questioned, in cards' pay. One pass leaves far less to skill.
_CARDS_IN_ONE_PASS, _CARDS_IN_MORE = 0.5, 2.0
#: What stopping is paid is averaged over so many ways in which the unseen cards may lie.
_WORLDS = 8


@dataclass(frozen=True)
class Question:
    """A costly decision, made in `view` after `done` moves of the hand. No move is to stop."""

    view: View
    done: int
    move: Move | None
    cost: Estimate
    reason: Reason | None

    @property
    def decision(self) -> Hashable:
        return self.view, self.move

    @property
    def lesson(self) -> Hashable:
        """What it has in common with the same error, made again on a later pass or card."""
        if self.reason is None or self.move is None:
            return self.decision
        return self.reason.lesson


class Tutor:
    """Checks the action that a session holds, and then plays it or takes the error back."""

    def __init__(self, session: Session) -> None:
        self._session = session
        #: The action that was last questioned, and why.
        self._questioned: tuple[HeldAction, Question] | None = None
        #: With the hand's number, each decision that was questioned and each lesson refused.
        self._asked: set[tuple[int, Hashable]] = set()

    @property
    def question(self) -> Question | None:
        """The question that waits for an answer."""
        action, question = self._questioned or (None, None)
        return question if action is self._session.held else None

    def pass_if_compiling(self) -> str | None:
        """Play the held action unchecked, and say so, if the coach is not ready."""
        return f"{self._session.release()} {COMPILING}" if is_precompiling() else None

    def ask(self) -> Callable[[], list[Question]]:
        """Return a function that finds the costly decisions that the action would make final."""
        hand, action = self._session.hand, self._session.held
        assert action
        done, view, played = hand.undoable_moves()
        hints = [Hint(at - done, move) for at, move in hand.record.hints if move != TUTOR]
        # Moves past a new card would tell of it.
        shown = moves_to_a_new_card(hand.trial(), action.moves)
        moves = [*played, *action.moves[: shown or None] * (not action.stops)]
        now, sends_home = hand.view, bool(action.moves)

        def work() -> list[Question]:
            found = list(_errors(view, done, moves, hints))
            if action.stops:
                found += _stopping(now, done + len(played), sends_home)
            least = least_questioned(view)
            return [each for each in found if each.cost.low > 0 and each.cost.value >= least]

        return work

    def give(self, questions: Sequence[Question]) -> str:
        """Put the costliest question that is new, which counts as a hint; or play the action."""
        session = self._session
        number, action = session.record.id, session.held
        new = [
            each
            for each in questions
            if not self._asked & {(number, each.decision), (number, each.lesson)}
        ]
        if not (new and action):
            return session.release()
        question = max(new, key=lambda each: each.cost.value)
        session.hand.record_hint(TUTOR)
        self._questioned = action, question
        self._asked.add((number, question.decision))
        return self.in_words()

    def play_anyway(self) -> str:
        if question := self.question:
            self._asked.add((self._session.record.id, question.lesson))
        return self._session.release()

    def take_back(self) -> str:
        """Drop the held action, and undo the questioned move if it was an earlier one."""
        session, question = self._session, self.question
        session.held = None
        if question and question.done < len(session.record.moves):
            return session.hand.undo_to(question.done)
        return "Taken back."

    def in_words(self) -> str:
        """Word the waiting question, with its reason and its price."""
        record, question = self._session.record, self.question
        assert question
        what = describe_plan(question.view, [question.move] if question.move else [])
        ago = len(record.moves) - question.done
        asked = f"did you mean to {what}, {counted(ago, 'move')} ago" if ago > 0 else what
        why = in_units(question.reason.text, record.staked) if question.reason else NO_REASON
        return f"Tutor: {asked}? {why} It costs {ranged(question.cost, record.staked)}."


def least_questioned(view: View) -> float:
    """Return the least loss that is worth a question in this game, in dollars.

    A card's pay is its share of the paytable's range, but at most a tenth of the stake, since a
    rare prize says little of what a move is worth.
    """
    rules = view.rules
    pays = view.paytable.payouts(rules.decks)
    card = (max(pays) - min(pays)) / rules.cards
    card = min(card, view.paytable.stake(rules.decks) / rules.decks / 10 or card)
    return card / 100 * (_CARDS_IN_ONE_PASS if rules.passes == 1 else _CARDS_IN_MORE)


def _errors(
    view: View, done: int, moves: Sequence[Move], hints: Sequence[Hint]
) -> Iterator[Question]:
    """Review the moves from a view, as the hand's review will."""
    from casino.coach.review import find_errors

    for error in find_errors(view.sample(0), moves, hints, lambda _: None, stops=False):
        before, at = view, error.number - 1
        for move in moves[:at]:
            before = before.after(move)
        yield Question(before, done + at, moves[at], error.cost, error.reason)


def _stopping(view: View, done: int, sends_home: bool) -> Iterator[Question]:
    """Price stopping, less what the sure cards are expected to add if they are sent home."""
    from casino.coach.review import find_errors

    for error in find_errors(view.sample(0), (), (), lambda _: None):
        gain = _sure_gain(view) if sends_home else 0.0
        cost = in_cents(error.cost.map(partial(add, -gain)))
        yield Question(view, done, None, cost, ONLY_THE_SURE_CARDS if sends_home else error.reason)


def _sure_gain(view: View) -> float:
    """Estimate in dollars what sending the sure cards home adds, with those that they turn up."""
    nets = []
    for world in map(view.sample, range(_WORLDS)):
        send_sure_cards_home(world)
        nets.append(net_on_stopping(world))
        if world.cards_seen == view.table.cards_seen:  # so every world is paid alike
            break
    return (mean(nets) - net_on_stopping(view)) / 100
