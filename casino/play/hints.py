"""Hints at the table: asking the coach, recording its advice, and playing its plan.

Each `ask_` method returns a function that any thread may call, and the matching `give_` method
takes its result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from casino.api.bots import Bot
from casino.api.precompile import is_precompiling
from casino.coach import messages
from casino.coach.aims import is_look
from casino.coach.findings import Advice, Plan
from casino.coach.messages import describe_plan, steps_of
from casino.game.cards import Move
from casino.ledger.records import HandRecord
from casino.play.session import Session
from casino.play.words import fitted
from casino.position.hand import View
from casino.support.errors import InputError


@dataclass(frozen=True)
class PendingHint:
    """Advice that is yet to be given, with the state of the hand that it was asked in."""

    record: HandRecord
    advice: Advice


def advise(view: View, keeping: Sequence[Move]) -> Advice:
    """Ask the coach. It is imported here, so that the table need not wait for it at the start."""
    from casino.coach import advice

    return advice.advise(view, keeping)


class HintProvider:
    """Gives one session its hints, and keeps the plan that is being followed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._given: PendingHint | None = None
        #: The hand as it stood when a quick hint was last given.
        self._quickly: HandRecord | None = None

    @property
    def advice(self) -> Advice | None:
        """The hint that was given for the position on the table."""
        given = self._given
        return given.advice if given and _same_state(given.record, self._session.record) else None

    @property
    def plan(self) -> tuple[Move, ...]:
        """The moves left of the advised plan, for as long as play follows it."""
        given, now = self._given, self._session.record
        if not given or given.record.id != now.id or now.settled:
            return ()
        moves, done = given.advice.best.moves, len(now.moves) - len(given.record.moves)
        if not 0 <= done < len(moves):
            return ()
        if now.moves != (*given.record.moves, *map(str, moves[:done])):
            return ()
        rest = moves[done:]
        return rest if rest[0] in self._session.view.legal_moves() else ()

    def ask_hint(self) -> Callable[[], PendingHint]:
        """Return a function that works out the hint for the position on the table."""
        self._session.hand.require_open()
        record, view, known, plan = self._session.record, self._session.view, self.advice, self.plan
        return lambda: PendingHint(record, known or advise(view, plan))

    def quick_hint(self) -> str:
        """Give `greedy`'s move, once in a position, while the coach compiles. Else return ""."""
        session = self._session
        session.hand.require_open()
        if not is_precompiling() or self._was_hinted_quickly:
            return ""
        move = Bot("greedy").choose(session.view)
        session.hand.record_hint(move)
        self._quickly = session.record
        plan = describe_plan(session.view, [move] if move else [], 1)
        return f"Quick hint, by rule of thumb: {plan}."

    @property
    def _was_hinted_quickly(self) -> bool:
        return self._quickly is not None and _same_state(self._quickly, self._session.record)

    def give_hint(self, hint: PendingHint) -> bool:
        """Record a hint in the ledger, once. Return False if the hand has moved on since."""
        if not _same_state(hint.record, self._session.record):
            return False
        if hint.advice is not self.advice:
            if not self._was_hinted_quickly:
                self._session.hand.record_hint(next(iter(hint.advice.best.moves), None))
            self._given = hint
        return True

    def play_step(self) -> str:
        return self._session.play_line(next(steps_of(self._plan_to_play())))

    def play_plan(self) -> str:
        return self._session.play_line(self._plan_to_play())

    def _plan_to_play(self) -> tuple[Move, ...]:
        self._session.hand.require_open()
        if not self.plan:
            reason = "the hint is to stop" if self.advice else "ask for a hint first"
            raise InputError(f"there is no plan to play; {reason}")
        return self.plan

    def ask_why_not(self, moves: Sequence[Move]) -> Callable[[], tuple[PendingHint, Plan]]:
        """Return a function that prices these moves against the hint. No moves mean stopping.

        The answer tells as much as a hint, and is recorded as one.
        """
        ask, view = self.ask_hint(), self._session.view
        for move in moves:  # an illegal one is refused now
            view = view.after(move)

        def work() -> tuple[PendingHint, Plan]:
            from casino.coach.advice import price_move

            hint = ask()
            return hint, price_move(hint.advice, moves)

        return work

    def give_why_not(self, answer: tuple[PendingHint, Plan]) -> str:
        """Record the hint, and word the answer. Return "" if the hand has moved on since."""
        hint, plan = answer
        if not self.give_hint(hint):
            return ""
        return messages.why_not(hint.advice.view, plan, hint.advice.best, hint.record.staked)


def _same_state(a: HandRecord, b: HandRecord) -> bool:
    return (a.id, a.moves, a.settled) == (b.id, b.moves, b.settled)


def hint_lines(advice: Advice, staked: bool) -> list[str]:
    """Word each plan in full, as a line."""
    others = (messages.runner_up(advice.view, plan, staked) for plan in advice.plans[1:])
    return [_best_plan(advice, staked), *others]


def brief_hint_lines(advice: Advice, staked: bool) -> list[str]:
    """Word each plan for under the table. A runner-up leads with its price and its first step."""
    lines = [fitted(partial(_best_plan, advice, staked))]
    for plan in advice.plans[1:]:
        cost = messages.ranged(plan.cost, staked).partition(" (")[0]
        first, *rest = list(steps_of(plan.moves)) or [()]
        if is_look(advice.view, plan.moves) or not rest:
            step = f"{describe_plan(advice.view, plan.moves)}."
        else:
            step = f"{describe_plan(advice.view, first)}, and so on."
        why = f" {messages.in_units(plan.reason.text, staked)}" if plan.reason else ""
        lines.append(f"{f'{cost} less' if plan.is_worse else 'Too close to call'}: {step}{why}")
    return lines


def _best_plan(advice: Advice, staked: bool, most: int = 8) -> str:
    worth = messages.ranged(advice.best.ev, staked, signed=True)
    return f"Hint: {messages.hint(advice, most, staked)}. Worth {worth}."
