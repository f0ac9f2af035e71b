"""The hand on the table, kept in step with its record in the ledger.

A change is shown only once the ledger has it, so the table never differs from the books.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from casino.game.cards import Move
from casino.ledger import Ledger
from casino.ledger.records import ConflictError, HandRecord
from casino.play import auto_moves
from casino.play.move_history import MoveHistory
from casino.position.hand import Hand, View
from casino.position.move_text import describe
from casino.position.visible_search import is_dead
from casino.support.errors import InputError


class HandInPlay:
    """Saves one hand's moves, hints and settlement, and undoes and redoes its actions."""

    record: HandRecord
    view: View
    #: The player's balance in cents, when the hand was loaded, or money last moved.
    balance: int
    #: The moves that clear the hand, once the rest is forced.
    finishing_moves: tuple[Move, ...]
    #: It is proven that no move can make progress any more.
    dead: bool
    #: How many moves had been played when each action began. Stored moves count singly.
    _actions: list[int]
    #: The moves that each undo took away, since the last move.
    _undone: list[list[Move]]

    def __init__(self, ledger: Ledger, record: HandRecord) -> None:
        self._ledger = ledger
        self._load(record)

    @property
    def settled(self) -> bool:
        return self.record.settled is not None

    @property
    def cleared(self) -> bool:
        return self.view.cards_home == self.view.rules.cards

    @property
    def can_finish(self) -> bool:
        return bool(self.finishing_moves)

    @property
    def sure_gain(self) -> auto_moves.SureGain:
        """The gain to offer the player before stopping."""
        self.require_open()
        return self._sure_gain

    def require_open(self) -> None:
        if self.settled:
            raise InputError("this hand is settled; deal again, or quit")

    def trial(self) -> Hand:
        """Return a copy to try moves on. Its `moves` are only those that are played from here."""
        self.require_open()
        return self._history.now.hand()

    def undoable_moves(self) -> tuple[int, View, list[Move]]:
        """Return how many moves led to the latest new card or payment, that view, and the rest."""
        done = self._history.now.final
        return done, self._history.at(done).hand().view(), self._history.moves[done:]

    def add_auto_moves(self, trial: Hand) -> int:
        """Send the safe cards home on a trial, but none that was taken back. Return how many."""
        played, spared = len(trial.moves), self._history.now.after(trial.moves).taken_back
        auto_moves.play_all(trial, partial(auto_moves.automatic_moves, spared=spared))
        return len(trial.moves) - played

    def commit(self, trial: Hand) -> None:
        """Save a trial's moves as one action, after which no undo can be taken back."""
        if trial.moves:
            self._save(self._history.now.played, trial.moves)
            self._undone = []

    def undo(self, everything: bool = False) -> str:
        """Undo the last action, with the moves that were made for the player after it."""
        self.require_open()
        now = self._history.now
        floor = now.final if self.record.counts else 0
        if not now.played:
            raise InputError("there is no move to undo")
        if now.played == floor:
            where = "a staked hand" if self.record.staked else "a match"
            what = "was paid for" if floor == now.last_payment else "showed a new card"
            raise InputError(f"in {where}, undo stops at the last move that {what}")
        return self.undo_to(max(floor, 0 if everything else self._actions[-1]))

    def undo_to(self, kept: int) -> str:
        """Undo all but the first `kept` moves. The caller sees to it that this is allowed."""
        moves = self._history.moves[kept:]
        self._save(kept, ())
        self._undone.append(moves)
        return _describe_action("Undid", self.view, moves)

    def redo(self) -> str:
        """Play again what the last undo took away."""
        self.require_open()
        if not self._undone:
            raise InputError("there is no undo to take back")
        view, moves = self.view, self._undone[-1]
        self._save(self._history.now.played, moves)
        self._undone.pop()
        return _describe_action("Redid", view, moves)

    def record_hint(self, move: Move | str | None) -> None:
        with self._reloading_on_conflict():
            self.record = self._ledger.hands.hint(self.record, move)

    def settle(self, buy_rest: bool) -> None:
        with self._reloading_on_conflict():
            self._show(self._ledger.hands.settle(self.record, buy_rest))
        self.read_balance()

    def read_balance(self) -> None:
        self.balance = self._ledger.accounts.player(self.record.player).balance_cents

    def _save(self, kept: int, moves: Sequence[Move]) -> None:
        """Keep the first `kept` moves, and record these after them."""
        with self._reloading_on_conflict():
            record = self._ledger.hands.save(self.record, moves, kept)
        self._history.rewrite(kept, moves)
        self._actions[bisect_left(self._actions, kept) :] = [kept] if moves else []
        has_paid = record.outlay_cents > self.record.outlay_cents
        self._show(record)
        if has_paid:
            self.read_balance()

    @contextmanager
    def _reloading_on_conflict(self) -> Iterator[None]:
        """If another window has changed the hand, catch up with it and refuse the change."""
        try:
            yield
        except ConflictError:
            self._load(self._ledger.hands.refresh(self.record))
            raise ConflictError(
                f"another window has {'settled' if self.settled else 'played on in'} this hand, so "
                "nothing was done here; this is how it stands now"
            ) from None

    def _load(self, record: HandRecord) -> None:
        self._history = MoveHistory(record)
        self._actions, self._undone = list(range(len(record.moves))), []
        self._show(record)
        self.read_balance()

    def _show(self, record: HandRecord) -> None:
        """Update the public fields from the history, which must have this record's moves."""
        hand = self._history.now.hand()
        self.record, self.view = record, hand.view()
        self.finishing_moves = () if self.settled else auto_moves.finishing_moves(hand)
        self._sure_gain = auto_moves.SureGain(self.view, self.can_finish)
        self.dead = not self.settled and is_dead(self.view)


def _describe_action(verb: str, before: View, moves: Sequence[Move]) -> str:
    if len(moves) > 1:
        return f"{verb} {len(moves)} moves."
    return f"{verb}: {describe(before, moves[0])}."
