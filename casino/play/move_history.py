"""A hand's moves with checkpoints, so that a move or an undo costs the same however long it is."""

from collections.abc import Iterable
from dataclasses import dataclass

from casino.game.cards import FOUNDATIONS, Card, Move
from casino.ledger.records import HandRecord
from casino.play.offers import outlay_of
from casino.position.hand import Hand

#: The moves from one checkpoint to the next, and so the most that an undo plays again.
_INTERVAL = 32


@dataclass(frozen=True)
class Checkpoint:
    """The position after so many moves, with the facts that undo and auto-move need."""

    _hand: Hand
    played: int = 0
    #: How many moves had been played when a new card last showed, and at the last payment.
    last_new_card: int = 0
    last_payment: int = 0
    #: The cards that were taken back, and not sent home again.
    taken_back: frozenset[Card | None] = frozenset()

    @property
    def final(self) -> int:
        """How many of its moves cannot be undone in a hand that counts."""
        return max(self.last_new_card, self.last_payment)

    def hand(self) -> Hand:
        """Return a hand to play on. Its `moves` are only those that are played from here."""
        return self._hand.branch()

    def after(self, moves: Iterable[Move]) -> "Checkpoint":
        """Return the checkpoint that these moves lead to."""
        hand, played, last_new_card = self.hand(), self.played, self.last_new_card
        taken_back, last_payment, paid = self.taken_back, self.last_payment, outlay_of(hand)
        for move in moves:
            if move.source in FOUNDATIONS:
                taken_back |= {hand.view().card(move)}
            elif taken_back and move.target == "f":
                taken_back -= {hand.view().card(move)}
            seen = hand.cards_seen
            hand.play(move)
            played += 1
            if hand.cards_seen > seen:
                last_new_card = played
            if hand.paytable.depends_on_play and outlay_of(hand) > paid:
                last_payment, paid = played, outlay_of(hand)
        return Checkpoint(hand, played, last_new_card, last_payment, taken_back)


class MoveHistory:
    """The moves of a recorded hand. Each is refereed once, as the record is read."""

    def __init__(self, record: HandRecord) -> None:
        self.moves: list[Move] = []
        self.now = Checkpoint(record.replay(0))
        self._checkpoints = [self.now]
        parsed = {text: Move.parse(text) for text in set(record.moves)}
        self.rewrite(0, (parsed[text] for text in record.moves))

    def at(self, played: int) -> Checkpoint:
        """Return the checkpoint after so many moves."""
        before = self._checkpoints[played // _INTERVAL]
        return before.after(self.moves[before.played : played])

    def rewrite(self, kept: int, moves: Iterable[Move]) -> None:
        """Keep the first `kept` moves, and play these after them."""
        self.moves[kept:] = moves
        del self._checkpoints[kept // _INTERVAL + 1 :]
        now = self.now if kept == self.now.played else self._checkpoints[-1]
        while now.played < len(self.moves):
            now = now.after(self.moves[now.played : len(self._checkpoints) * _INTERVAL])
            if now.played % _INTERVAL == 0:
                self._checkpoints.append(now)
        self.now = now
