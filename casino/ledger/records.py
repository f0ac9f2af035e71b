"""The frozen records that the ledger returns, with money in cents and times in UTC."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from casino.game.outcome import INSTALMENTS, Outcome
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.support.errors import CasinoError, InputError

if TYPE_CHECKING:
    from casino.position.hand import Hand

#: The play money that a new player starts with.
OPENING_DEPOSIT_CENTS = 1_000_00

EntryKind = Literal["deposit", "withdrawal", "stake", "instalment", "redeal", "payout"]
Mode = Literal["staked", "practice", "daily", "match"]


class ConflictError(CasinoError):
    """Another process changed the hand or the run first. Nothing was written."""


class InsufficientFundsError(InputError):
    """The balance does not cover a payment."""

    def __init__(self, message: str, short_cents: int = 0) -> None:
        super().__init__(message)
        self.short_cents = short_cents


@dataclass(frozen=True, kw_only=True)
class Player:
    name: str
    balance_cents: int
    #: The staked hand that is not yet settled.
    open_hand: int | None = None
    #: The call that returned this record opened the account.
    new: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Entry:
    """One transaction, as its player sees it."""

    id: int
    at: datetime
    kind: EntryKind
    player: str
    hand: int | None
    #: What the player gained, or if negative paid, and the balance after it.
    cents: int
    balance_cents: int


@dataclass(frozen=True, kw_only=True)
class HouseTotals:
    """The other side of the players' books."""

    #: Settled hands, and what was staked on them, fees and all, and paid.
    hands: int
    stakes_cents: int
    payouts_cents: int
    open_stakes_cents: int
    deposits_cents: int
    withdrawals_cents: int

    @property
    def net_cents(self) -> int:
        """What the house has won on settled hands."""
        return self.stakes_cents - self.payouts_cents


class PersonalBests(NamedTuple):
    """One person's records over their settled staked hands under some rules."""

    most_cards: int
    clears: int


#: In place of a hint's move: the tutor began to watch the hand, or put a question.
TUTOR = "tutor"


class DrillKey(NamedTuple):
    """What a drill is: the position before a move of a hand, or a lesson of the first set."""

    hand: int | None = None
    move: int | None = None
    lesson: str | None = None

    def __str__(self) -> str:
        return self.lesson or f"hand-{self.hand}-move-{self.move}"


class DrillTry(NamedTuple):
    drill: DrillKey
    at: datetime
    solved: bool


class Hint(NamedTuple):
    """The move that was advised after so many moves, or `TUTOR`. None is the advice to stop."""

    after: int
    move: str | None


@dataclass(frozen=True, kw_only=True, slots=True)
class HandRecord:
    """A hand as it stood at one `revision`."""

    id: int
    player: str
    mode: Mode
    rules: Rules
    paytable: Paytable
    #: None if the pack was given as cards. Both stay out of logs and tracebacks.
    deal: int | None = field(repr=False)
    pack: str = field(repr=False)
    moves: tuple[str, ...]
    hints: tuple[Hint, ...]
    undos: int
    opened: datetime
    #: These three are None while the hand is open. A practice hand's payout is only points.
    settled: datetime | None
    cards: int | None
    payout_cents: int | None
    revision: int
    #: Where a practice hand began, as `Hand.to_text` writes it, unless that was the deal.
    position: str | None = field(default=None, repr=False)
    #: Until when its cards are left out of this record, in words; or "" if it is whole.
    held_back: str = ""
    #: The rest of its `outcome` so far. It is kept only if the wager depends on the play.
    redeals: int = 0
    suits: int = 0
    instalments: int = INSTALMENTS

    @property
    def staked(self) -> bool:
        return self.mode == "staked"

    @property
    def counts(self) -> bool:
        """Whether money or a match rides on it, so that undo must stop at a new card."""
        return self.mode in ("staked", "match")

    @property
    def secret(self) -> bool:
        """Whether its unseen cards still count, so that its deal and pack must not be shown."""
        return self.counts and self.settled is None

    @property
    def tutored(self) -> bool:
        """Whether the tutor watched it. Even its silence is help."""
        return any(hint.move == TUTOR for hint in self.hints)

    @property
    def outcome(self) -> Outcome:
        """What it is priced by. An open hand counts no cards yet."""
        return Outcome(self.cards or 0, self.redeals, self.suits, self.instalments)

    @property
    def stake_cents(self) -> int:
        """The whole price, whether or not it has all been paid."""
        return self.paytable.stake(self.rules.decks)

    @property
    def outlay_cents(self) -> int:
        """All that has been paid for it so far."""
        return self.paytable.outlay(self.outcome, self.rules.decks)

    @property
    def net_cents(self) -> int:
        return (self.payout_cents or 0) - self.outlay_cents

    def replay(self, upto: int | None = None) -> "Hand":
        """Play its first `upto` moves, or all of them, on a new `Hand`, which referees each."""
        from casino.position.hand import Hand

        if self.position is None:
            hand = Hand(self.rules, self.pack, self.paytable)
        else:
            hand = Hand.parse(self.position)
        for move in self.moves[:upto]:
            hand.play(move)
        return hand
