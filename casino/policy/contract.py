"""The contract that every policy must keep, checked by playing hands with it."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from random import Random

from casino.game.cards import Move
from casino.game.outcome import Outcome
from casino.game.paytable import WAGERS, Paytable
from casino.game.rules import Rules
from casino.policy.adapters import ViewModifiedError
from casino.policy.compiled_loop import CIRCLE_LIMIT
from casino.policy.loading import Policy
from casino.policy.runner import play_deals, play_hand, replayable
from casino.position.hand import Hand
from casino.stats.outcomes import decode_outcome
from casino.strategy.world_sampling import reshuffled
from casino.support.errors import PolicyError

#: Each check, and what passing it shows.
CHECKS = {
    "legal": "it raises nothing, and returns only legal moves",
    "ends": "it ends every hand by itself",
    "repeats": "it plays a deal the same way again",
    "fair": "it makes the same moves when unseen cards are shuffled",
    "read-only": "it leaves its view unchanged",
    "batch": "it scores the same at full speed as move by move",
}
_COMPILED_ONLY = ("read-only", "batch")
#: The checks that cannot be decided once a check has failed.
_SPOILS = {"legal": tuple(CHECKS), "read-only": tuple(CHECKS), "repeats": ("fair",)}
#: A wager with every term that depends on the play. One deal in so many is played again at it.
_WITH_FEES, _FEES_EVERY = replace(WAGERS["bsd"], suit_bonus_cents=20_00), 5
#: Called before the policy is asked anything, with the place and how many hands it is to play.
Heartbeat = Callable[[str, int], object]


@dataclass(frozen=True)
class CheckOutcome:
    check: str
    #: "passed", "failed", or "skipped" where another failure made it impossible to tell.
    result: str
    detail: str


def check_policy(
    policy: Policy,
    games: Iterable[Rules],
    deals: range,
    heartbeat: Heartbeat = lambda where, hands: None,
) -> list[CheckOutcome]:
    """Play the deals under each of the rules, and give each check's first fault, if any."""
    policy.prepare()
    faults: dict[str, str] = {}
    runs = (
        _ContractRun(policy, rules, paytable, some, heartbeat)
        for rules in games
        for paytable, some in ((Paytable(), deals), (_WITH_FEES, deals[::_FEES_EVERY]))
    )
    for run in runs:
        try:
            with policy.running():
                for check, fault in run.faults():
                    faults.setdefault(check, f"{run.where}, {fault}")
        except PolicyError as error:
            check = "read-only" if isinstance(error.__cause__, ViewModifiedError) else "legal"
            faults[check] = f"{run.where}, {error}"
            break
    spoiled = {check: failed for failed in faults for check in _SPOILS.get(failed, ())}
    return check_outcomes(policy.compiled, faults, spoiled)


def check_outcomes(
    compiled: bool, faults: Mapping[str, str], spoiled: Mapping[str, str]
) -> list[CheckOutcome]:
    """List each check's outcome. `spoiled` says which failure, if any, leaves it undecided."""
    return [
        _check_outcome(check, faults.get(check), spoiled.get(check))
        for check in CHECKS
        if compiled or check not in _COMPILED_ONLY
    ]


def _check_outcome(check: str, fault: str | None, spoiled_by: str | None) -> CheckOutcome:
    if fault:
        return CheckOutcome(check, "failed", fault)
    if spoiled_by:
        return CheckOutcome(check, "skipped", f"mend '{spoiled_by}' first")
    return CheckOutcome(check, "passed", CHECKS[check])


@dataclass(frozen=True)
class _ContractRun:
    """The checks under one set of rules, at one wager."""

    policy: Policy
    rules: Rules
    paytable: Paytable
    deals: range
    heartbeat: Heartbeat

    @property
    def where(self) -> str:
        return " ".join(["under", self.rules.name, *map(shlex.quote, self.paytable.as_options())])

    def faults(self) -> Iterator[tuple[str, str]]:
        played = {deal: Hand(self.rules, deal, self.paytable) for deal in self.deals}
        for i, (deal, hand) in enumerate(played.items()):
            with replayable(self.policy, hand, self.deals, i):
                self._moves(hand, f"deal {deal}")
            if hand.stalled >= CIRCLE_LIMIT:
                circle = " ".join(map(str, hand.moves[-6:]))
                yield (
                    "ends",
                    f"deal {deal} went {CIRCLE_LIMIT:,} moves with no progress (... {circle}); "
                    "stop when a pass through the stock brings nothing",
                )
        # Backwards, so that whatever leaks from one hand into the next is different this time.
        for deal, hand in reversed(played.items()):
            again = self._moves(Hand(self.rules, deal, self.paytable), f"deal {deal}")
            if change := _first_change(hand.moves, again):
                yield (
                    "repeats",
                    f"on a second playing of deal {deal}, {change}; take random numbers only from "
                    "the hand's own stream, and keep nothing from hand to hand",
                )
            elif change := self._change_in_other_worlds(hand, deal):
                yield (
                    "fair",
                    f"on deal {deal} with the unseen cards shuffled, {change}; use only the view",
                )
        if self.policy.compiled:
            yield from self._batch_faults([hand.outcome for hand in played.values()])

    def _moves(self, hand: Hand, label: str, most: int | None = None) -> tuple[Move, ...]:
        where = f"{self.where}, on {label} at move"
        self.heartbeat(f"{where} 1", 1)
        for number, _ in enumerate(islice(play_hand(self.policy, hand, label), most), 2):
            self.heartbeat(f"{where} {number}", 1)
        return hand.moves

    def _change_in_other_worlds(self, played: Hand, deal: int) -> str | None:
        """Shuffle what was still unseen at some point, and play up to that point afresh.

        A policy may have a memory, so it has to start from the deal. It has seen the same cards in
        both worlds, so each move until the next card shows must be the same.
        """
        random, moves = Random(deal), played.moves
        hand, points = Hand(played.rules, played.pack), []
        for number, move in enumerate(moves):
            seen = hand.cards_seen
            hand.play(move)
            if hand.cards_seen > seen:
                points.append(number)
        points.append(len(moves))
        for point in sorted({points[0], random.choice(points), points[-1]}):
            hand = Hand(played.rules, played.pack)
            for move in moves[:point]:
                hand.play(move)
            other = Hand(played.rules, reshuffled(hand, random).pack, self.paytable)
            again = self._moves(other, f"deal {deal} reshuffled", point + 1)
            if change := _first_change(moves[: point + 1], again):
                return change
        return None

    def _batch_faults(self, singly: list[Outcome]) -> Iterator[tuple[str, str]]:
        self.heartbeat(f"{self.where}, at full speed", len(self.deals))
        try:
            codes = play_deals(self.policy, self.rules, self.deals, self.paytable).outcomes
        except PolicyError as error:
            yield "batch", str(error)
            return
        for deal, slow, fast in zip(
            self.deals, singly, map(decode_outcome, codes.tolist()), strict=True
        ):
            if slow != fast:
                what, a, b = next(
                    part
                    for part in zip(Outcome._fields, slow, fast, strict=True)
                    if part[1] != part[2]
                )
                yield (
                    "batch",
                    f"deal {deal} ended with {a} {what} move by move and {b} at full speed; "
                    "mind.moves is not cleared between hands, so write it before reading it",
                )


def _first_change(before: Iterable[Move], after: Iterable[Move]) -> str | None:
    for number, (old, new) in enumerate(zip_longest(before, after, fillvalue="stop"), 1):
        if old != new:
            return f"move {number} changed from {old} to {new}"
    return None
