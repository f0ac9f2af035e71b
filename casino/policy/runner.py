"""Play hands with a policy, move by move or in the compiled loop, and report its faults."""

import shlex
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from casino.engine.deal import face_down_table
from casino.engine.shuffle import fill_pack
from casino.game.cards import CARDS, Move, format_pack
from casino.game.paytable import Paytable
from casino.game.paytable_use import PaytableSpy, PaytableUse
from casino.game.rules import Rules
from casino.policy.adapters import ViewModifiedError, load_paytable, paytable_use
from casino.policy.compiled_loop import CIRCLE_LIMIT, LOOP_STATE, batch_player
from casino.policy.loading import Policy
from casino.policy.tracebacks import describe_fault, own_lines
from casino.position.hand import Hand
from casino.stats.outcomes import Codes, pack
from casino.support.errors import IllegalMoveError, MalformedMoveError, PolicyError, quoted


@dataclass(frozen=True)
class Packs:
    """Given packs, one a row as `Card.code`, and the number by which to call the first."""

    first_number: int
    cards: NDArray[np.int8]
    #: The options of the command line that name their file, if they have one.
    options: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.cards)


#: Deal numbers, or given packs.
DealBatch = Sequence[int] | Packs


@dataclass(frozen=True)
class BatchOutcome:
    #: Hand by hand, with the instalments that fell due.
    outcomes: Codes
    #: How many hands were ended at CIRCLE_LIMIT.
    circled: int
    #: How much of the paytable the policy looked at.
    stakes: PaytableUse = "none"

    @property
    def cards(self) -> NDArray[np.uint8]:
        """The cards home, hand by hand."""
        return self.outcomes.astype(np.uint8)


def play_deals(
    policy: Policy, rules: Rules, deals: DealBatch, paytable: Paytable | None = None
) -> BatchOutcome:
    """Play the deals in turn. A compiled policy does so without holding the GIL."""
    if policy.compiled:
        return _play_compiled(policy, rules, deals, paytable or Paytable())
    codes, circled, watch = np.empty(len(deals), np.uint32), 0, PaytableSpy(paytable or Paytable())
    with policy.running():
        for i in range(len(deals)):
            hand = _play_singly(policy, rules, watch.paytable, deals, i)
            codes[i] = pack(*hand.outcome)
            circled += hand.stalled >= CIRCLE_LIMIT
    return BatchOutcome(codes, circled, watch.stakes)


def play_hand(policy: Policy, hand: Hand, label: str = "the hand") -> Iterator[Move]:
    """Play a hand on to its end, and yield each move once it is made."""
    policy.prepare()
    choose, cards = None, hand.rules.cards
    while hand.cards_home < cards and hand.stalled < CIRCLE_LIMIT:
        try:
            choose = choose or policy.start()
            move = choose(hand.view())
        except ViewModifiedError as error:
            what = "changed its view, which a policy may only read"
            raise _fault(policy, hand, label, what) from error
        except (Exception, SystemExit) as error:
            what = f"raised {describe_fault(error)}"
            raise _fault(policy, hand, label, what, own_lines(error)) from error
        if move is None:
            return
        try:
            if not isinstance(move, Move):
                move = as_move(move)
            hand.play(move)
        except (IllegalMoveError, MalformedMoveError) as error:
            raise _fault(policy, hand, label, f"returned an illegal move: {error}") from None
        yield move


def as_move(answer: object) -> Move:
    if not isinstance(answer, str):
        raise MalformedMoveError(f"{quoted(answer)} is not a Move, its notation or None")
    return Move.parse(answer)


def _fault(policy: Policy, hand: Hand, label: str, what: str, lines: str = "") -> PolicyError:
    position = "; ".join(str(hand).splitlines())
    return PolicyError(
        f"policy {policy.name}, on {label} at move {len(hand.moves) + 1}, {what}. "
        f"Position: {position}" + (f"\n{lines}" if lines else "")
    )


def deal_numbers(deals: DealBatch) -> Sequence[int]:
    """Return the numbers of a batch's deals or packs."""
    if isinstance(deals, Packs):
        return range(deals.first_number, deals.first_number + len(deals))
    return deals


def deal_hand(rules: Rules, paytable: Paytable | None, deals: DealBatch, i: int) -> Hand:
    """Deal the hand at index `i` of a batch."""
    deal = [CARDS[c] for c in deals.cards[i].tolist()] if isinstance(deals, Packs) else deals[i]
    return Hand(rules, deal, paytable)


def label_of(deals: DealBatch, i: int) -> str:
    return f"{'pack' if isinstance(deals, Packs) else 'deal'} {deal_numbers(deals)[i]}"


@contextmanager
def replayable(policy: Policy, hand: Hand, deals: DealBatch, i: int) -> Iterator[None]:
    """Add to a policy's fault on one of the deals how to see it again."""
    try:
        yield
    except PolicyError as error:
        gap = "\n" if "\n" in str(error) else ". "
        again = _replay_command(policy, hand, deals, i)
        raise PolicyError(f"{error}{gap}Replay it with: {again}") from error.__cause__


def _replay_command(policy: Policy, hand: Hand, deals: DealBatch, i: int) -> str:
    """Write the command that plays a deal again or, where none can name it, the library call."""
    file = deals.options if isinstance(deals, Packs) else ()
    unnamed = isinstance(deals, Packs) and not file
    if policy.spec and not unnamed:
        deal = [*file, "--deal", str(deal_numbers(deals)[i])]
        game = ["--rules", hand.rules.name, *hand.paytable.as_options()]
        return shlex.join(["casino", "policies", "watch", policy.spec, *deal, *game])
    which = f"packs=[{format_pack(hand.pack)!r}]" if isinstance(deals, Packs) else deals[i]
    wager = "" if hand.paytable == Paytable() else f", paytable=casino.{hand.paytable}"
    who = repr(policy.spec) if policy.spec else policy.name.partition(":")[0]
    return f"casino.watch({who}, {which}, rules={hand.rules.name!r}{wager})"


def _play_singly(
    policy: Policy, rules: Rules, paytable: Paytable | None, deals: DealBatch, i: int
) -> Hand:
    hand = deal_hand(rules, paytable, deals, i)
    with replayable(policy, hand, deals, i):
        deque(play_hand(policy, hand, label_of(deals, i)), maxlen=0)
    return hand


def _play_compiled(
    policy: Policy, rules: Rules, deals: DealBatch, paytable: Paytable
) -> BatchOutcome:
    policy.prepare()
    first, packs = _as_arguments(deals, rules)
    codes, state = np.empty(len(deals), np.uint32), np.zeros(1, LOOP_STATE)
    state["mind"]["params"][0, : len(policy.params)] = list(policy.params.values())
    load_paytable(state["mind"][0], policy.entry.choose, rules, paytable)
    state["guarded"] = policy.needs_guard
    play_batch = batch_player()
    with suppress(Exception):  # the policy's own; playing the hand again below reports it
        play_batch(policy.entry.choose, state, face_down_table(rules), first, packs, codes)
    played = int(state["played"][0])
    if played < len(deals):
        _play_singly(policy, rules, paytable, deals, played)
        raise PolicyError(
            f"policy {policy.name} failed on {label_of(deals, played)}, but not when that was "
            "played again; it must depend only on its view and on what it wrote in this hand"
        )
    return BatchOutcome(codes, int(state["circled"][0]), paytable_use(policy.entry.choose))


def _as_arguments(deals: DealBatch, rules: Rules) -> tuple[int, NDArray[np.int8]]:
    """Give the compiled loop the first of consecutive deals, or else -1 and the packs."""
    if isinstance(deals, Packs):
        return -1, np.ascontiguousarray(deals.cards, np.int8).reshape(len(deals), rules.cards)
    if isinstance(deals, range) and deals.step == 1:
        return deals.start, np.empty((0, 0), np.int8)
    packs = np.empty((len(deals), rules.cards), np.int8)
    for row, number in zip(packs, deals, strict=True):
        fill_pack(row, rules.decks, number)
    return -1, packs
