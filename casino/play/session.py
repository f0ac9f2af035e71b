"""The controller of both front ends: one player's hands, one after another.

Each action returns what to tell the player, or raises a CasinoError that says why not.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from casino.api.standings import standings
from casino.game.cards import Move
from casino.game.paytable import MAX_CENTS, Paytable, dollars
from casino.game.rules import Rules
from casino.ledger import Ledger, open_ledger
from casino.ledger.accounts import check_funds
from casino.ledger.payments import due_at_the_deal
from casino.ledger.player_names import default_player
from casino.ledger.records import OPENING_DEPOSIT_CENTS, TUTOR, HandRecord, InsufficientFundsError
from casino.play import offers, result_text, words
from casino.play.hand_in_play import HandInPlay
from casino.play.offers import Offer, outlay_of
from casino.play.play_options import PlayOptions, open_hand
from casino.position.hand import Hand, View
from casino.position.visible_search import best_count, send_sure_cards_home
from casino.report.render_terminal import as_text
from casino.report.standings import Contest
from casino.support.errors import InputError
from casino.support.phrases import counted

NOT_PAID = "Nothing was paid."


@dataclass(frozen=True)
class HeldAction:
    """Moves that would show a new card, pay or end the hand, and so wait for the tutor."""

    moves: tuple[Move, ...]
    #: The player stops, and the moves are those that send the sure cards home.
    stops: bool
    carry_out: Callable[[], str]


class Session:
    """Deals, plays and settles hands. It starts by resuming one or dealing one: see `greeting`."""

    hand: HandInPlay
    title: str
    #: Under the tutor, an action that returned "" and is yet to be played: see `release`.
    held: HeldAction | None = None
    _offer: Offer | None = None

    def __init__(
        self, ledger: Ledger, player: str, options: PlayOptions, auto: bool | None = False
    ) -> None:
        """With `auto` None, auto-move is as the player last set it."""
        self._ledger, self._options, self.ledger_path = ledger, options, ledger.path
        #: The hands of this session before the present one, by number.
        self._earlier: dict[int, HandRecord] = {}
        account = ledger.accounts.join(player)
        self.player = account.name
        self.auto = ledger.notes.auto_move(self.player) if auto is None else auto
        self.greeting = self._next_hand()
        if account.new and options.staked:
            deposit = dollars(account.balance_cents, short=True)
            self.greeting = f"Welcome! You start with {deposit} of play money. {self.greeting}"

    @property
    def record(self) -> HandRecord:
        return self.hand.record

    @property
    def view(self) -> View:
        return self.hand.view

    @property
    def offer(self) -> Offer | None:
        """The payment that waits for an answer. The action that met it has gone no further."""
        return self._offer if self._offer and self._offer.view is self.view else None

    def play(self, move: Move) -> str:
        """Play one move, and any auto-moves that follow it."""
        return self.play_line([move])

    def play_line(self, moves: Sequence[Move]) -> str:
        """Play moves as one action. It ends early at a new card that is forced home.

        It also pauses at each move that has a price, and makes an `offer` of that one.
        """
        return self._play_on(self.hand.trial(), moves)

    def accept(self) -> str:
        """Pay what is on offer, and go on with the action."""
        return self._answered().accept()

    def decline(self) -> str:
        """Leave a move unplayed; or if the offer is of the rest of the price, settle without it."""
        offer = self._answered()
        return offer.forgo() if offer.forgo else NOT_PAID

    def withdraw_offer(self) -> None:
        self._offer = None

    def toggle_auto(self) -> str:
        """Switch auto-move on or off, and remember the choice."""
        self._ledger.notes.save_auto_move(self.player, not self.auto)
        self.auto = not self.auto
        if not self.auto:
            return "Auto-move is off."
        message = "Auto-move is on: cards that no pile can use go home by themselves."
        return message if self.hand.settled else self._commit(self.hand.trial(), message)

    def finish(self) -> str:
        """Play the rest of a hand whose clear is forced."""
        trial = self.hand.trial()
        if best_count(self.view) < self.view.rules.cards:
            raise InputError("a clear pays less than fewer cards here; play on by hand, and stop")
        if not self.hand.can_finish:
            raise InputError(
                "the rest is not forced yet; finishing needs every card seen, and nothing left "
                "to do but turn the stock and send cards home"
            )
        for move in self.hand.finishing_moves:
            trial.play(move)
        finish = partial(self._commit, trial, "")
        if not (cents := outlay_of(trial) - outlay_of(self.view)):
            return finish()
        terms = f"Finishing costs {words.amount(cents, self.record.staked)}."
        return self._make_offer(Offer(view=self.view, cents=cents, terms=terms, accept=finish))

    def stop(self, send_home: bool) -> str:
        """Settle the hand; with `send_home`, after taking its sure gain.

        Where it pays to buy the rest of the price, that is offered first.
        """
        trial = self.hand.trial()
        if send_home:
            if self.hand.can_finish:
                return self.finish()
            send_sure_cards_home(trial)
            assert outlay_of(trial) == outlay_of(self.view), "the sure cards cost nothing"
        return self._hold(HeldAction(trial.moves, True, partial(self._stop, trial)))

    def release(self) -> str:
        """Play the action that is held."""
        action, self.held = self.held, None
        return action.carry_out() if action else ""

    def deal_again(self, deal: int | None = None) -> str:
        """Deal the next hand. `deal` is one that `search_for_a_deal` has found."""
        self._put_away()
        return self._next_hand() if deal is None else self._open(replace(self._options, deal=deal))

    @property
    def search_for_a_deal(self) -> Callable[[], int] | None:
        """A function that finds the next deal, if that takes a while. Any thread may call it."""
        return self._options.draw_number if self._options.winnable else None

    def practise(self, record: HandRecord, moves: int = 0) -> str:
        """Play a settled hand's cards again, from after so many of its moves.

        `deal_again` then goes back to the session's own game.
        """
        self._put_away()
        again = PlayOptions.again(self._ledger.hands.load(record.id), moves)
        return self._open(replace(again, tutor=self._options.tutor))

    def rebuy(self) -> str:
        """Add play money, if the balance does not cover a payment, or another hand; then deal."""
        self.hand.read_balance()
        if not self.hand.settled and (short := self._last_price - self.hand.balance) > 0:
            rebought = _rebuy(self._ledger, self.player, short)
            self.hand.read_balance()
            return f"{rebought} Now make the move again."
        self._put_away()
        rules, paytable = self._options.rules or Rules(), self._options.paytable or Paytable()
        short = due_at_the_deal(paytable, rules.decks) - self.hand.balance
        if short <= 0 or not self._options.staked:
            raise InputError("a rebuy is for when you cannot pay for a hand; deal again")
        return f"{_rebuy(self._ledger, self.player, short)} {self._next_hand()}"

    def settled_hand(self) -> HandRecord:
        """Load the settled hand for a replay or a review. The ledger may hold it back."""
        self._require_settled()
        return self._ledger.hands.load(self.record.id)

    def players_record(self) -> str:
        """Tell the player's hands, clears, streaks and grade. Any thread may call it."""
        from casino.api.grades import record_of  # its statistics would slow the table's start

        return as_text(record_of(self._ledger, self.player), words.MESSAGE_COLUMNS).rstrip()

    @property
    def contest(self) -> Contest | None:
        """The match or the daily deal that is being played, if any."""
        if self.record.mode == "daily" and self.record.deal:
            return Contest.of_day(self.record.deal, self.record.rules)
        return Contest.of_match(self._options.match) if self._options.match else None

    @property
    def has_ended_contest(self) -> bool:
        """Whether the hand is settled, and was the daily deal or the last of a match."""
        is_last = self._options.match and self.record.deal == self._options.match.deals[-1]
        mode = self.record.mode
        return self.hand.settled and (mode == "daily" or (mode == "match" and bool(is_last)))

    def ask_standings(self) -> Callable[[], str]:
        """Return a function that works out par and the standings. Any thread may call it."""
        contest, ledger, player = self.contest, self._ledger, self.player
        if contest is None:
            raise InputError("only a match and the daily deal have standings; see casino match -h")
        self._require_settled()
        return lambda: as_text(standings(ledger, contest).blocks(player)).rstrip()

    def result(self) -> str:
        """Say how the settled hand came out, and the session so far."""
        record = self.record
        outcome = result_text.outcome(record, record.outcome)
        total = result_text.session_total(self._settled_records())
        parts = outcome, self._new_best, total, f"Hand {record.id} was {self._origin}."
        return " ".join(filter(None, parts))

    def farewell(self) -> str:
        """Say the session's total, the balance, and how to resume a hand that is left open."""
        settled = self._settled_records()
        parts = [result_text.session_total(settled)] if settled else []
        if any(record.staked for record in (self.record, *settled)):
            parts.append(f"Your balance is {dollars(self.hand.balance, short=True)}.")
        if not self.hand.settled:
            command = self._ledger.hands.resume_command(self.record)
            parts.append(f"Hand {self.record.id} stays open. Resume it with: {command}")
        return "\n".join(parts)

    def _settled_records(self) -> list[HandRecord]:
        records = self._earlier | {self.record.id: self.record}
        return [record for record in records.values() if record.settled]

    def _require_settled(self) -> None:
        if not self.hand.settled:
            raise InputError("this hand is still open; stop it first")

    def _put_away(self) -> None:
        """Keep the settled hand for the session's total, before another takes its place."""
        self._require_settled()
        self._earlier[self.record.id] = self.record

    def _next_hand(self) -> str:
        greeting = self._open(self._options)
        self._options = self._options.after(self.record.rules, self.record.paytable)
        return greeting

    def _open(self, options: PlayOptions) -> str:
        record, resumed = open_hand(self._ledger, self.player, options)
        self.hand, self._new_best = HandInPlay(self._ledger, record), ""
        #: The cents that were last asked for in this hand, if it is staked.
        self._last_price = 0
        self._origin = options.origin(record)
        number = f"hand {record.id}" if record.staked else self._origin
        self.title = f"{self.player}, {number}: {record.rules.name}"
        if options.tutor and not record.tutored:
            self.hand.record_hint(TUTOR)
        # This makes the first auto-moves, and pays a hand whose process died as it cleared.
        return self._commit(self.hand.trial(), options.greeting(record, resumed)) or self.release()

    def _play_on(self, trial: Hand, moves: Sequence[Move], paid: Move | None = None) -> str:
        """Play the move that has been `paid` for, if any, and then those that are free."""
        rest: Sequence[Move] = ()
        if paid:
            trial.play(paid)
        for at, move in enumerate(moves):
            if (at or paid) and move not in trial.legal_moves():
                break
            if trial.paytable.depends_on_play and trial.view().price_of(move):
                rest = moves[at:]
                break
            trial.play(move)
        if not trial.moves:
            return self._offer_first_of(rest)
        return self._commit(trial, words.played(self.view, trial.moves, trial.view()), rest)

    def _offer_first_of(self, moves: Sequence[Move]) -> str:
        """Offer a move that has a price. The others are played on from it, once it is paid for."""
        if not moves:
            return ""
        view, move = self.view, moves[0]
        offer = Offer(
            view=view,
            cents=view.price_of(move),
            terms=offers.terms_of_move(view, move, self.record.staked),
            accept=partial(self._play_on, self.hand.trial(), moves[1:], move),
            move=move,
        )
        return self._make_offer(offer)

    def _make_offer(self, offer: Offer) -> str:
        """Ask for a payment, or refuse it if the player cannot make it."""
        self._offer = None
        if self.record.staked:
            self._last_price = offer.cents
            self.hand.read_balance()  # which another window may have changed
            what = offers.what_is_bought(offer.view, offer.move) if offer.move else "finishing"
            check_funds(self.player, self.hand.balance, what, offer.cents)
        self._offer = offer
        return ""

    def _answered(self) -> Offer:
        offer, self._offer = self.offer, None
        if offer is None:
            raise InputError("no payment is on offer, so there is nothing to answer")
        return offer

    def _commit(self, trial: Hand, message: str, rest: Sequence[Move] = ()) -> str:
        """Save a trial's moves with their auto-moves, and settle the hand if it is cleared.

        `rest` are the action's later moves, which wait for a payment. Auto-moves wait with them.
        """
        sent = self.hand.add_auto_moves(trial) if self.auto and not rest else 0
        message += f" Auto-move sent {counted(sent, 'card')} home." if sent else ""
        save, cards = partial(self._save, trial, message, rest), self.view.rules.cards
        clears_at_a_loss = trial.cards_home == cards and best_count(self.view) < cards
        pays = outlay_of(trial) > outlay_of(self.view)
        if trial.cards_seen > self.view.table.cards_seen or pays or clears_at_a_loss:
            return self._hold(HeldAction(trial.moves, False, save))
        return save()

    def _hold(self, action: HeldAction) -> str:
        self.held = action
        return "" if self._options.tutor else self.release()

    def _save(self, trial: Hand, message: str, rest: Sequence[Move]) -> str:
        self.hand.commit(trial)
        return (self._end() if self.hand.cleared else self._offer_first_of(rest)) or message

    def _stop(self, trial: Hand) -> str:
        self.hand.commit(trial)
        return self._end()

    def _end(self) -> str:
        """Settle the hand, or first offer the rest of the price, which its winnings would cover."""
        view = self.view
        if not offers.rest_is_worth_buying(view):
            return self._settle(buy_rest=False)
        self._offer = Offer(
            view=view,
            cents=offers.unpaid(view),
            terms=offers.terms_of_rest(view, self.record.staked),
            accept=partial(self._settle, buy_rest=True),
            forgo=partial(self._settle, buy_rest=False),
        )
        return ""

    def _settle(self, buy_rest: bool) -> str:
        self.hand.settle(buy_rest)
        if (record := self.record).staked:
            earlier = self._ledger.hands.bests(self.player, record.id).get(record.rules)
            self._new_best = result_text.new_best_message(record, earlier)
        return self.result()


@contextmanager
def start_session(
    path: Path | None,
    player: str | None,
    options: PlayOptions,
    auto: bool | None = False,
    confirm: Callable[[str], bool] = lambda question: False,
) -> Iterator[Session]:
    """Open the ledger and start a session, by default for the login name on the user's own ledger.

    A player who cannot pay for a hand is asked, through `confirm`, whether to rebuy.
    """
    name = default_player() if player is None else player
    with open_ledger(path, write=True) as ledger:
        if options.resume:
            record, match = ledger.hands.resume(options.resume, player)
            name, options = record.player, replace(options, mode=record.mode, match=match)
        try:
            session = Session(ledger, name, options, auto)
        except InsufficientFundsError as error:
            if not confirm(f"{words.sentence(words.shortage_reason(error))} Rebuy?"):
                raise
            rebought = _rebuy(ledger, name, error.short_cents)
            session = Session(ledger, name, options, auto)
            session.greeting = f"{rebought} {session.greeting}"
        yield session


def _rebuy(ledger: Ledger, player: str, short_cents: int) -> str:
    """Deposit as much as a new player gets, or more if the hand needs it."""
    cents = min(max(OPENING_DEPOSIT_CENTS, short_cents), MAX_CENTS)
    ledger.accounts.deposit(player, cents)
    return f"You rebought for {dollars(cents, short=True)} of play money."
