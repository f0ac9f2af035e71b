"""Storing hands, from the stake to the payout.

Every change names the revision that it builds on, and is refused if the hand has gone on since. So
two windows on one hand cannot fork it, and only one of them can settle it. What a move makes due is
worked out here, from the moves, and is posted in the transaction that stores them.

A hand comes with its cards only to be played. To be looked at, it passes through `SecretDeals`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from numbers import Integral
from typing import TYPE_CHECKING, cast

from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import Select

from casino.game.cards import Card, Move, format_pack, parse_pack
from casino.game.deal_numbers import check_deal
from casino.game.matches import Match
from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.ledger import accounts, columns
from casino.ledger.columns import read_hand
from casino.ledger.database import Database, by_number
from casino.ledger.payments import AT_THE_DEAL, due_at_the_deal, payments
from casino.ledger.records import ConflictError, HandRecord, Hint, Mode, PersonalBests
from casino.ledger.schema import AccountRow, HandRow, MatchRow
from casino.ledger.secret_deals import SecretDeals, UnfinishedDeal, play_command, refuse_if_held
from casino.support.errors import InputError
from casino.support.version import __version__

if TYPE_CHECKING:
    from casino.position.hand import Hand

_BATCH = 1000
#: Every hand, with its player's name.
_HANDS = select(HandRow, AccountRow.name).join(AccountRow)
#: The number, the pack and the position that a hand is recorded with.
_Start = tuple[int | None, str, str | None]


class HandStore:
    """Starts, saves, settles and finds the ledger's hands."""

    def __init__(self, database: Database, *, is_default: bool) -> None:
        self._database = database
        #: What a command needs as `--ledger`.
        self._path = None if is_default else database.path

    def secrets(self, session: Session, match: Match | None = None) -> SecretDeals:
        return SecretDeals(session, self._path, match)

    def start(
        self,
        player: str,
        rules: Rules,
        paytable: Paytable,
        deal: "int | str | Iterable[Card] | Hand",
        mode: Mode = "staked",
    ) -> HandRecord:
        """Record a new hand on a deal number or a pack, and take its stake, both or neither.

        Practice may also start where a `Hand` stands.
        """
        number, pack, position = _start_columns(deal, rules, paytable)
        if position and mode == "staked":
            raise InputError("a staked hand starts at the deal; practise on a position")
        outcome = cast("Hand", deal).outcome if position else AT_THE_DEAL
        with self._database.writing() as session:
            account, _ = accounts.find_or_open(session, player)
            stake = due_at_the_deal(paytable, rules.decks)
            if mode == "staked":
                if still_open := accounts.open_hand(session, account.id):
                    raise ConflictError(
                        f"{account.name} has not settled hand {still_open.id}; "
                        f"resume it with: {play_command(account.name, self._path)}"
                    )
                held = accounts.balance(session, account.id)
                accounts.check_funds(account.name, held, "the hand", stake)
            elif mode != "match":
                unfinished = self.secrets(session).unfinished_deal(number, pack, position)
                refuse_if_held("practice on these cards", unfinished)
            row = _insert(
                session, account, mode, rules, paytable, (number, pack, position), outcome
            )
            if mode == "staked":
                accounts.post(session, "stake", account.id, stake, row.id)
            return read_hand(row, account.name)

    def next_in_match(self, player: str, match: Match) -> tuple[HandRecord, bool] | None:
        """Resume the player's open hand in the match, or start one on their next deal.

        Return it and whether it was resumed, or None once they have played every deal.
        """
        starts = [_start_columns(deal, match.rules, Paytable()) for deal in match.deals]
        with self._database.writing() as session:
            account, _ = accounts.find_or_open(session, player)
            session.merge(MatchRow(code=match.code))
            query = select(HandRow).where(HandRow.player_id == account.id, HandRow.mode == "match")
            rows = session.exec(query.where(col(HandRow.deal).in_(match.deals))).all()
            for row in rows:
                if row.settled is None:
                    return read_hand(row, account.name), True
            for start in starts:
                if all(row.deal != start[0] for row in rows):
                    row = _insert(session, account, "match", match.rules, Paytable(), start)
                    return read_hand(row, account.name), False
        return None

    def current(self, player: str, staked: bool = True) -> HandRecord | None:
        """Find the player's open staked hand, or latest open practice hand if not held back."""
        with self._database.reading() as session:
            account = accounts.find(session, player)
            row = account and accounts.open_hand(session, account.id, staked=staked)
            record = _record(session, row) if row else None
            is_held = record and not staked and self.secrets(session).holding(record)
            return None if is_held else record

    def resume(self, id: int, player: str | None = None) -> tuple[HandRecord, Match | None]:
        """Load an open hand by its number, to play on, with the match that it belongs to."""
        with self._database.reading() as session:
            record, secrets = _owned(session, id, player), self.secrets(session)
            if record.settled:
                raise InputError(f"hand {id} is already settled, so there is nothing to resume")
            if not record.counts:
                secrets.check(record)
            return record, secrets.match_of(record)

    def resume_command(self, record: HandRecord) -> str:
        """Write the command that resumes this open hand."""
        with self._database.reading() as session:
            return self.secrets(session).resume_command(record)

    def refresh(self, record: HandRecord) -> HandRecord:
        """Load the same hand as it stands now."""
        with self._database.reading() as session:
            return _record(session, _find(session, record.id))

    def save(self, record: HandRecord, moves: Iterable[Move | str], kept: int = 0) -> HandRecord:
        """Store the moves that follow the first `kept`. If any stored one goes, that is an undo.

        In a staked hand it takes what they make due, and no move that was paid for may go.
        """
        line, replaced = tuple(map(str, moves)), record.moves[kept:]
        whole, outcome = record.moves[:kept] + line, record.outcome
        if record.paytable.depends_on_play:
            outcome = _outcome_after(self._unchanged(record), whole)
        with self._changing(record) as (session, row):
            _charge(session, row, record, outcome)
            start = row.moves.rsplit(maxsplit=len(replaced))[:1] if kept else []
            row.moves = " ".join([*start, *line])
            row.undos += line[: len(replaced)] != replaced
            counts = columns.outcome_columns(record.paytable, outcome)
            return replace(record, moves=whole, undos=row.undos, revision=row.revision, **counts)

    def hint(self, record: HandRecord, move: Move | str | None) -> HandRecord:
        """Note that the player was advised to play `move`, or to stop."""
        hints = (*record.hints, Hint(len(record.moves), None if move is None else str(move)))
        with self._changing(record) as (_, row):
            row.hints = columns.to_json(hints)
            return replace(record, hints=hints, revision=row.revision)

    def settle(self, record: HandRecord, buy_rest: bool = False) -> HandRecord:
        """End the hand, and pay what its stored moves win.

        With `buy_rest`, unpaid instalments are bought unless that loses. They come out of the
        winnings if the balance is short.
        """
        # Replayed before the lock is taken, since a first start has to compile the engine.
        stored = self._unchanged(record)
        outcome, paytable, decks = stored.replay().outcome, stored.paytable, stored.rules.decks
        rest = paytable.left_to_pay(outcome, decks)
        if buy_rest or not rest:
            outcome = paytable.settled(outcome, decks)
        payout = paytable.winnings(outcome, decks)
        with self._changing(stored) as (session, row):
            pays_first = bool(rest) and accounts.balance(session, row.player_id) < rest
            if not pays_first:
                _charge(session, row, stored, outcome)
            if stored.staked:
                accounts.post(session, "payout", row.player_id, payout, row.id)
            if pays_first:
                _charge(session, row, stored, outcome)
            row.settled, row.cards, row.payout_cents = columns.now(), outcome.cards, payout
            return read_hand(row, stored.player)

    def _unchanged(self, record: HandRecord) -> HandRecord:
        """Load the hand with its cards, and refuse it if it has gone on."""
        stored = self.refresh(record)
        _check_unchanged(record, stored)
        return stored

    def load(
        self, id: int | None = None, player: str | None = None, *, settled: bool = False
    ) -> HandRecord:
        """Load a whole hand to look at, by its number or else the last one settled.

        One that is held back is refused, and with `settled` so is open practice.
        """
        with self._database.reading() as session:
            secrets = self.secrets(session)
            number = self._last_settled(session, player) if id is None else id
            record = _owned(session, number, player)
            secrets.check(record)
            if settled and not record.settled:
                raise InputError(
                    f"hand {id} is still open; finish it with: {secrets.resume_command(record)}"
                )
            return record

    def _last_settled(self, session: Session, player: str | None) -> int:
        owner = None if player is None else accounts.require_account(session, player)
        query = select(HandRow).where(*([HandRow.player_id == owner.id] if owner else []))
        order = col(HandRow.settled).desc().nulls_last(), col(HandRow.id).desc()
        row = session.exec(query.order_by(*order).limit(1)).first()
        if row and row.settled:
            return row.id
        fix = f"play one with: {play_command(owner.name if owner else None, self._path)}"
        if row:
            command = self.secrets(session).resume_command(_record(session, row))
            fix = f"finish hand {row.id} with: {command}"
        raise InputError(f"{owner.name if owner else 'the ledger'} has no settled hand yet; {fix}")

    def settled(
        self,
        player: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        staked: bool | None = True,
    ) -> list[HandRecord]:
        """List the hands settled from `since` to before `until`. `staked` None means all."""
        query = (
            _HANDS.where(col(HandRow.settled).is_not(None))
            .where(*columns.between(col(HandRow.settled), since, until))
            .order_by(col(HandRow.settled), col(HandRow.id))
        )
        if staked is not None:
            query = query.where(HandRow.mode == "staked" if staked else HandRow.mode != "staked")
        with self._database.reading() as session:
            query = _of_player(session, query, player)
            return list(self._shown(session, query))

    def all(self, player: str | None = None, limit: int | None = None) -> list[HandRecord]:
        """List every hand, or the latest `limit`, oldest first."""
        query = _HANDS.order_by(col(HandRow.id).desc())
        with self._database.reading() as session:
            query = _of_player(session, query, player)
            return list(self._shown(session, query.limit(limit)))[::-1]

    def stream(self, session: Session, player_id: int | None) -> Iterator[HandRecord]:
        """Yield every hand, oldest first, reading a batch at a time."""
        query = _HANDS.order_by(col(HandRow.id))
        if player_id is not None:
            query = query.where(HandRow.player_id == player_id)
        return self._shown(session, query.execution_options(yield_per=_BATCH))

    def _shown(self, session: Session, query: Select[HandRow, str]) -> Iterator[HandRecord]:
        secrets = self.secrets(session)
        return (secrets.shown(read_hand(row, name)) for row, name in session.exec(query))

    def secret(self) -> list[HandRecord]:
        """List everyone's open staked and match hands, with their cards: never show them."""
        with self._database.reading() as session:
            rows = session.exec(_HANDS.where(col(HandRow.settled).is_(None)))
            return [record for row in rows if (record := read_hand(*row)).secret]

    def first_attempts(
        self, rules: Rules, deals: Sequence[int], match: Match | None
    ) -> tuple[list[HandRecord], list[UnfinishedDeal]]:
        """List each player's first hand on each deal of a match, or else of the day.

        Open hands are among them. The second list says who has yet to finish one of those deals.
        """
        query = _HANDS.order_by(col(HandRow.id))
        query = query.where(HandRow.mode == ("match" if match else "daily"))
        first: dict[tuple[str, int | None], HandRecord] = {}
        with self._database.reading() as session:
            secrets = self.secrets(session, match)
            for row, name in session.exec(query.where(col(HandRow.deal).in_(deals))):
                if (record := read_hand(row, name)).rules == rules:
                    first.setdefault((name, record.deal), record)
            waits = dict.fromkeys(filter(None, map(secrets.unfinished_deal, deals)))
            return list(map(secrets.shown, first.values())), list(waits)

    def bests(self, player: str, before: int | None = None) -> dict[Rules, PersonalBests]:
        """Find the personal bests in each game, of all staked hands or of those below `before`."""
        query = select(HandRow.rules, HandRow.cards, func.count()).group_by(
            HandRow.rules, col(HandRow.cards)
        )
        query = query.where(HandRow.mode == "staked", col(HandRow.cards).is_not(None))
        if before is not None:
            query = query.where(HandRow.id < before)
        found: dict[Rules, PersonalBests] = {}
        with self._database.reading() as session, columns.decoding("a hand"):
            query = query.where(HandRow.player_id == accounts.require_account(session, player).id)
            for text, cards, count in session.exec(query):
                rules = columns.read_rules(text)
                most, clears = found.get(rules, (0, 0))
                clears += count * (cards == rules.cards)
                found[rules] = PersonalBests(max(most, cards or 0), clears)
        return found

    @contextmanager
    def _changing(self, record: HandRecord) -> Iterator[tuple[Session, HandRow]]:
        with self._database.writing() as session:
            row = _find(session, record.id)
            _check_unchanged(record, row)
            row.revision += 1
            yield session, row


def _check_unchanged(record: HandRecord, stored: HandRow | HandRecord) -> None:
    if stored.settled is not None:
        raise ConflictError(f"hand {record.id} is already settled; deal again to play on")
    if stored.revision != record.revision:
        raise ConflictError(f"hand {record.id} has gone on in another window; resume it from there")


def _outcome_after(record: HandRecord, moves: Sequence[str]) -> Outcome:
    """Referee the moves that are to replace a hand's, and refuse to undo a payment of money."""
    pairs = enumerate(zip(record.moves, moves, strict=False))
    shared = next((at for at, (old, new) in pairs if old != new), len(moves))
    hand = record.replay(shared)
    paid = record.paytable.outlay(hand.outcome, record.rules.decks)
    if record.staked and paid < record.outlay_cents:
        raise InputError("in a staked hand, undo stops at the last move that was paid for")
    for move in moves[len(hand.moves) :]:
        hand.play(move)
    return hand.outcome


def _charge(session: Session, row: HandRow, record: HandRecord, outcome: Outcome) -> None:
    """Bring a hand to a later outcome, and if it is staked post what that adds to its outlay."""
    paytable, decks = record.paytable, record.rules.decks
    if record.staked and (due := paytable.outlay(outcome, decks) - record.outlay_cents):
        accounts.check_funds(record.player, accounts.balance(session, row.player_id), "that", due)
        posted = set(payments(paytable, record.outcome, decks))
        for kind, number, cents in payments(paytable, outcome, decks):
            if (kind, number, cents) not in posted:
                accounts.post(session, kind, row.player_id, cents, row.id, number)
    row.sqlmodel_update(columns.outcome_columns(paytable, outcome))


def _start_columns(
    deal: "int | str | Iterable[Card] | Hand", rules: Rules, paytable: Paytable
) -> _Start:
    if isinstance(deal, int | Integral):
        from casino.engine.shuffle import deal_pack

        number = check_deal(int(deal))
        return number, format_pack(deal_pack(number, rules.decks)), None
    if isinstance(deal, Iterable):
        return None, format_pack(parse_pack(deal, rules.decks)), None
    if (deal.rules, deal.paytable) != (rules, paytable):
        raise InputError("the hand has other rules or another paytable; give its own")
    return None, format_pack(deal.pack), deal.to_text()


def _insert(
    session: Session,
    account: AccountRow,
    mode: Mode,
    rules: Rules,
    paytable: Paytable,
    start: _Start,
    outcome: Outcome = AT_THE_DEAL,
) -> HandRow:
    deal, pack, position = start
    row = HandRow(
        created=columns.now(),
        version=__version__,
        player_id=account.id,
        mode=mode,
        **columns.game_columns(rules, paytable),
        **columns.outcome_columns(paytable, outcome),
        deal=deal,
        pack=pack,
        position=position,
    )
    session.add(row)
    session.flush()
    return row


def _of_player(
    session: Session, query: Select[HandRow, str], player: str | None
) -> Select[HandRow, str]:
    """Keep a query to one player's hands, if one is named."""
    if player is None:
        return query
    return query.where(HandRow.player_id == accounts.require_account(session, player).id)


def _find(session: Session, id: int) -> HandRow:
    row = by_number(session, HandRow, id)
    if row is None:
        raise InputError(
            f"there is no hand {id}; list the hands with: casino ledger history --hands"
        )
    return row


def _owned(session: Session, id: int, player: str | None) -> HandRecord:
    """Load a hand, which must be the player's if one is named."""
    owner = None if player is None else accounts.require_account(session, player)
    record = _record(session, _find(session, id))
    if owner and owner.name != record.player:
        raise InputError(f"hand {id} is {record.player}'s; leave out --player")
    return record


def _record(session: Session, row: HandRow) -> HandRecord:
    name = session.exec(select(AccountRow.name).where(AccountRow.id == row.player_id)).first()
    return read_hand(row, name or "")
