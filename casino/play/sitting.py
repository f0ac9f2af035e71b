"""The controller: one player's sitting at the table, whichever front end shows it.

Each action returns what to tell the player, or raises a CasinoError that says why not. An action
is tried on a copy of the hand and shown only once the ledger has it, so the table never differs
from the books.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from casino.api.bots import Bot
from casino.cards import Card, Move
from casino.commentary import describe
from casino.errors import IllegalMoveError, InputError
from casino.hand import Hand
from casino.ledger import Ledger, open_ledger
from casino.ledger.names import default_player
from casino.ledger.records import ConflictError, HandRecord
from casino.phrases import counted
from casino.play import assists, words
from casino.play.known_cards import best_count, is_dead
from casino.play.terms import Terms
from casino.rules import Rules
from casino.view import View
from casino.wager import Paytable, dollars

HINT_POLICY = "expert"
#: More sure cards than this are counted, and not named.
_NAMED_IN_OFFER = 8


@dataclass(frozen=True)
class Advice:
    """A hint, and the state of the hand that it was asked in."""

    record: HandRecord
    move: Move | None


class Sitting:
    """Sitting down resumes the open hand or deals one; `greeting` says which."""

    record: HandRecord
    view: View
    balance: int
    title: str
    #: The rest is forced, and `finish` will play it.
    can_finish: bool
    #: It is proven that no move can make progress any more.
    dead: bool
    _sure: assists.SureCards | None

    def __init__(self, ledger: Ledger, player: str, terms: Terms, auto: bool = False) -> None:
        self._ledger, self._terms, self.auto = ledger, terms, auto
        self._advice: Advice | None = None
        self._results: dict[int, int] = {}
        account = ledger.accounts.join(player)
        self.player = account.name
        self.greeting = self._open()
        if account.new and terms.staked:
            deposit = dollars(account.balance_cents, short=True)
            self.greeting = f"Welcome! You start with {deposit} of play money. {self.greeting}"

    @property
    def settled(self) -> bool:
        return self.record.settled is not None

    def deal_again(self) -> str:
        if not self.settled:
            raise InputError("this hand is still open; stop it before dealing again")
        return self._open()

    def play(self, move: Move) -> str:
        hand = self._trial()
        hand.play(move)
        said = words.sentence(describe(self.view, move))
        if move.source == "d":
            packet = hand.view().packet
            said = f"Turned {words.listed(packet)}." if packet else "Turned the waste over."
        return self._commit(hand, said)

    def play_obvious(self, source: str, count: int = 0) -> str:
        """Play the best move from a place, or say which rule leaves it none."""
        hand = self._trial()
        if moves := assists.moves_from(self.view, source, count):
            return self.play(moves[0])
        raise IllegalMoveError(assists.why_no_move(hand, source))

    def undo(self, everything: bool = False) -> str:
        """Undo the last action, with the moves that were made for the player after it."""
        hand = self._trial()
        played = len(hand.moves)
        if not played:
            raise InputError("there is no move to undo")
        if played == self._undo_floor:
            raise InputError("in a staked hand, undo stops at the last move that showed a new card")
        keep = max(self._undo_floor, 0 if everything else self._actions[-1])
        self._save(hand.moves[:keep])
        if played - keep > 1:
            return f"Undid {played - keep} moves."
        return f"Undid: {describe(self.view, hand.moves[-1])}."

    def toggle_auto(self) -> str:
        self.auto = not self.auto
        if not self.auto:
            return "Auto-move is off."
        said = "Auto-move is on: cards that no pile can use go home by themselves."
        return said if self.settled else self._commit(self._trial(), said)

    def finish(self) -> str:
        hand = self._trial()
        if best_count(self.view) < self.view.rules.cards:
            raise InputError("a clear pays less than fewer cards here; play on by hand, and stop")
        if not self._finish:
            raise InputError(
                "the rest is not forced yet; finishing needs every card seen, and nothing left "
                "to do but turn the stock and send cards home"
            )
        for move in self._finish:
            hand.play(move)
        return self._commit(hand, "")

    def offer(self) -> str:
        """What is sure to be gained, to be offered before stopping; or "" if nothing is."""
        self._require_open()
        if self._finish:
            return "Every card can still go home."
        sent, returned = self._sure_cards()
        if self.view.cards_home + len(sent) == self.view.rules.cards and not returned:
            return "Every card can still go home."
        if len(returned) > len(sent):
            swap = f", and sending {_named(sent)} home," * bool(sent)
            return f"Taking back {_named(returned)}{swap} pays more."
        swap = f", in exchange for {_named(returned)}" * bool(returned)
        return f"{_named(sent)} can still go home{swap}." if sent else ""

    @property
    def offered_action(self) -> str:
        """What accepting the offer does."""
        sent, returned = ([], []) if self._finish else self._sure_cards()
        return "take back" if len(returned) > len(sent) else "send home"

    def _sure_cards(self) -> assists.SureCards:
        self._sure = self._sure or assists.sure_cards(self.view)
        return self._sure

    def stop(self, send_home: bool) -> str:
        hand = self._trial()
        if send_home:
            if self._finish:
                return self.finish()
            assists.send_sure_cards_home(hand)
            self._save(hand.moves)
        return self._settle()

    def ask_hint(self) -> Callable[[], Advice]:
        """The work of finding a hint, which any thread may do. Pass its result to `give_hint`."""
        self._require_open()
        record, known = self.record, self._advice
        if known and known.record == record:
            return lambda: known
        view = self.view
        return lambda: Advice(record, self._adviser.choose(view))

    @cached_property
    def _adviser(self) -> Bot:
        """It sees only what the player does."""
        return Bot(HINT_POLICY)

    def give_hint(self, advice: Advice) -> str:
        """Record a hint and put it into words. One that the hand has outrun is dropped."""
        if advice.record != self.record:
            return ""
        if advice is not self._advice:
            with self._following_other_windows():
                self.record = self._ledger.hands.hint(self.record, advice.move)
            self._advice = Advice(self.record, advice.move)
        if advice.move is None:
            return "Hint: stop here."
        return f"Hint: {describe(self.view, advice.move)}."

    def result(self) -> str:
        """How the settled hand came out, and the sitting so far."""
        record = self.record
        outcome = words.outcome(self.view.cards_home, record.rules, record.paytable, record.staked)
        return f"{outcome} {self._total()} Hand {record.id} was {self._origin}."

    def purse(self) -> list[str]:
        """The stake and the balance."""
        stake = dollars(self.record.stake_cents, short=True)
        return [
            f"stake {stake}" if self.record.staked else "practice",
            f"balance {dollars(self.balance, short=True)}",
        ]

    def farewell(self) -> str:
        parts = [self._total()] if self._results else []
        if self.record.staked:
            parts.append(f"Your balance is {dollars(self.balance, short=True)}.")
        if not self.settled:
            which = "" if self.record.staked else " this deal"
            parts.append(
                f"Hand {self.record.id} stays open, and resumes when you next play{which}."
            )
        return " ".join(parts)

    def _total(self) -> str:
        total = words.amount(sum(self._results.values()), self.record.staked, signed=True)
        return f"This sitting: {total} in {counted(len(self._results), 'hand')}."

    def _open(self) -> str:
        hands, terms = self._ledger.hands, self._terms
        record = hands.current(self.player, staked=terms.staked)
        resumed = record is not None and (terms.staked or terms.asks_for(record))
        if record is None or not resumed:
            rules, paytable = terms.rules or Rules(), terms.paytable or Paytable()
            try:
                record = hands.start(self.player, rules, paytable, terms.draw_deal(), terms.mode)
            except ConflictError:  # another window dealt first
                return self._open()
        self._terms = terms.after(record.rules, record.paytable)
        #: How many moves had been played when each action began. Stored moves count singly.
        self._actions = list(range(len(record.moves)))
        self._origin = terms.origin(record)
        number = f"hand {record.id}" if record.staked else self._origin
        self.title = f"{self.player}, {number}: {record.rules.name}"
        self._show(record)
        self._read_balance()
        # This makes the first auto-moves, and pays a hand whose process died as it cleared.
        return self._commit(self._trial(), terms.greeting(record, resumed))

    @property
    def _cleared(self) -> bool:
        return self.view.cards_home == self.view.rules.cards

    def _require_open(self) -> None:
        if self.settled:
            raise InputError("this hand is settled; deal again, or quit")

    def _trial(self) -> Hand:
        self._require_open()
        return self._hand.copy()

    def _commit(self, hand: Hand, said: str) -> str:
        played = len(hand.moves)
        if self.auto:
            spared = assists.taken_back(self.record.replay(0), hand.moves)
            assists.play_all(hand, partial(assists.automatic_moves, spared=spared))
        self._save(hand.moves)
        if self._cleared:
            return self._settle()
        sent = len(hand.moves) - played
        return said + (f" Auto-move sent {counted(sent, 'card')} home." if sent else "")

    def _save(self, moves: Sequence[Move]) -> None:
        before = len(self._hand.moves)
        if len(moves) != before:
            with self._following_other_windows():
                self._show(self._ledger.hands.save(self.record, moves))
            self._actions = [start for start in (*self._actions, before) if start < len(moves)]

    def _settle(self) -> str:
        with self._following_other_windows():
            self._show(self._ledger.hands.settle(self.record))
        self._read_balance()
        return self.result()

    def _read_balance(self) -> None:
        self.balance = self._ledger.accounts.player(self.player).balance_cents

    @contextmanager
    def _following_other_windows(self) -> Iterator[None]:
        try:
            yield
        except ConflictError:
            self._show(self._ledger.hands.refresh(self.record))
            self._actions = list(range(len(self.record.moves)))
            self._read_balance()
            raise ConflictError(
                f"another window has {'settled' if self.settled else 'played on in'} this hand, so "
                "nothing was done here; this is how it stands now"
            ) from None

    def _show(self, record: HandRecord) -> None:
        """Set the table as the ledger has it."""
        hand, floor = record.replay(0), 0
        for played, move in enumerate(record.moves, 1):
            seen = hand.cards_seen
            hand.play(move)
            if record.staked and hand.cards_seen > seen:
                floor = played
        self.record, self._hand, self.view, self._undo_floor = record, hand, hand.view(), floor
        if self.settled:
            self._results[record.id] = record.net_cents
        self._finish = () if self.settled else assists.finishing_moves(hand)
        self._sure = None
        self.can_finish = bool(self._finish)
        self.dead = not (self.settled or self._cleared) and is_dead(self.view)


def _named(cards: list[Card]) -> str:
    return words.listed(cards) if len(cards) <= _NAMED_IN_OFFER else f"{len(cards)} cards"


@contextmanager
def sit_down(
    ledger: Path | None, player: str | None, terms: Terms, auto: bool = False
) -> Iterator[Sitting]:
    """With no names given, the login name plays on the user's own ledger."""
    with open_ledger(ledger, write=True) as books:
        yield Sitting(books, default_player() if player is None else player, terms, auto)
