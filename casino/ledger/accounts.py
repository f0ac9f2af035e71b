"""Players and their money.

Money moves only through `post`, as one entry of two postings that cancel. Each posting carries
its account's running total, which a trigger verifies, so a balance is one look-up however long
the books are.
"""

import shlex
from collections import Counter
from datetime import datetime
from difflib import get_close_matches
from typing import cast

from sqlmodel import Session, col, func, select

from casino.game.paytable import MAX_CENTS, dollars, plain_dollars
from casino.ledger import columns
from casino.ledger.database import Database
from casino.ledger.payments import OUTLAY_KINDS
from casino.ledger.player_names import clean_name, name_key
from casino.ledger.records import (
    OPENING_DEPOSIT_CENTS,
    Entry,
    EntryKind,
    HouseTotals,
    InsufficientFundsError,
    Player,
)
from casino.ledger.schema import CASHIER, HOUSE, AccountRow, EntryRow, HandRow, PostingRow
from casino.support.errors import InputError, quoted

#: For each kind of entry, the other account, and whether the player gains (1) or pays (-1).
SIDES: dict[str, tuple[int, int]] = {
    "deposit": (CASHIER, 1),
    "withdrawal": (CASHIER, -1),
    **dict.fromkeys(OUTLAY_KINDS, (HOUSE, -1)),
    "payout": (HOUSE, 1),
}


class Accounts:
    """Reads balances and entries, and makes deposits and withdrawals."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def join(self, name: str) -> Player:
        """Find a player, or open their account with the opening deposit."""
        with self._database.writing() as session:
            return _player(session, *find_or_open(session, name))

    def knows(self, name: str) -> bool:
        with self._database.reading() as session:
            return find(session, name) is not None

    def player(self, name: str) -> Player:
        with self._database.reading() as session:
            return _player(session, require_account(session, name))

    def balances(self) -> tuple[list[Player], int, int]:
        """Read the players, the house's balance and the cashier's at once. They sum to zero."""
        with self._database.reading() as session:
            players = [_player(session, account) for account in _player_accounts(session)]
            return players, balance(session, HOUSE), balance(session, CASHIER)

    def deposit(self, name: str, cents: int) -> Player:
        _check_amount("deposit", cents)
        with self._database.writing() as session:
            account, new = find_or_open(session, name)
            post(session, "deposit", account.id, cents)
            return _player(session, account, new)

    def withdraw(self, name: str, cents: int) -> Player:
        _check_amount("withdraw", cents)
        with self._database.writing() as session:
            account = require_account(session, name)
            held = balance(session, account.id)
            if cents > held:
                raise InputError(
                    f"{account.name} has {dollars(held)} and cannot withdraw {dollars(cents)}; "
                    "ask for no more than the balance"
                )
            post(session, "withdrawal", account.id, cents)
            return _player(session, account)

    def history(
        self,
        player: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        limit: int | None = None,
    ) -> list[Entry]:
        """List the entries from `since` to before `until`, or the latest `limit`, oldest first."""
        query = (
            select(EntryRow, PostingRow, AccountRow)
            .select_from(PostingRow)
            .join(EntryRow)
            .join(AccountRow)
            .where(AccountRow.kind == "player")
            .where(*columns.between(col(EntryRow.created), since, until))
            .order_by(col(PostingRow.id).desc())
            .limit(limit)
        )
        with self._database.reading() as session:
            if player is not None:
                query = query.where(PostingRow.account_id == require_account(session, player).id)
            return [read_entry(*row) for row in session.exec(query)][::-1]

    def house(
        self,
        player: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> HouseTotals:
        """Total the postings. A hand counts, with all its outlay, on the day it was settled."""
        is_open = col(HandRow.id).is_not(None) & col(HandRow.settled).is_(None)
        moment = func.coalesce(HandRow.settled, EntryRow.created)
        query = (
            select(EntryRow.kind, is_open, func.count(), func.abs(func.sum(PostingRow.cents)))
            .select_from(PostingRow)
            .join(EntryRow)
            .outerjoin(HandRow)
            .where(PostingRow.account_id > CASHIER, *columns.between(moment, since, until))
            .group_by(EntryRow.kind, is_open)
        )
        with self._database.reading() as session:
            if player is not None:
                query = query.where(PostingRow.account_id == require_account(session, player).id)
            rows = session.exec(query).all()
        cents: Counter[str] = Counter()
        for kind, still_open, _, total in rows:
            cents["open" if still_open else kind] += total
        return HouseTotals(
            hands=sum(count for kind, _, count, _ in rows if kind == "payout"),
            stakes_cents=sum(cents[kind] for kind in OUTLAY_KINDS),
            payouts_cents=cents["payout"],
            open_stakes_cents=cents["open"],
            deposits_cents=cents["deposit"],
            withdrawals_cents=cents["withdrawal"],
        )


def find(session: Session, name: str) -> AccountRow | None:
    key = name_key(clean_name(name))
    return session.exec(select(AccountRow).where(AccountRow.name_key == key)).first()


def require_account(session: Session, name: str) -> AccountRow:
    """Find a player's account, or refuse the name and suggest another."""
    account = find(session, name)
    if account is not None:
        return account
    names = {row.name_key or "": row.name for row in _player_accounts(session)}
    if nearest := get_close_matches(name_key(name), names, n=1):
        fix = f"did you mean {names[nearest[0]]}?"
    elif names:
        fix = "list the players with: casino ledger balance"
    else:
        fix = "nobody has played yet, so start with: casino play"
    raise InputError(f"the ledger has no player named {quoted(name)}; {fix}")


def find_or_open(session: Session, name: str) -> tuple[AccountRow, bool]:
    """Return a player's account, and whether it had to be opened."""
    if account := find(session, name):
        return account, False
    name = clean_name(name)
    account = AccountRow(kind="player", name=name, name_key=name_key(name))
    session.add(account)
    session.flush()
    post(session, "deposit", account.id, OPENING_DEPOSIT_CENTS)
    return account, True


def balance(session: Session, account_id: int) -> int:
    """Read an account's balance in cents from its last posting."""
    postings = select(PostingRow).where(PostingRow.account_id == account_id)
    last = session.exec(postings.order_by(col(PostingRow.id).desc()).limit(1)).first()
    if last is None:
        return 0
    with columns.decoding(f"posting {last.id}", last):
        return last.balance_cents


def check_funds(name: str, held: int, what: str, cents: int) -> None:
    """Refuse a payment that a player's balance does not cover."""
    if held < cents:
        short = plain_dollars(min(cents - held, MAX_CENTS))
        raise InsufficientFundsError(
            f"{what} costs {dollars(cents)} and {name} has {dollars(held)}; add play "
            f"money with: casino ledger deposit {short} --player {shlex.quote(name)}",
            cents - held,
        )


def post(
    session: Session,
    kind: EntryKind,
    player_id: int,
    cents: int,
    hand_id: int | None = None,
    number: int = 0,
) -> None:
    """Move `cents` between a player and the house or the cashier, as `kind` directs."""
    entry = EntryRow(created=columns.now(), kind=kind, hand_id=hand_id, number=number)
    session.add(entry)
    session.flush()
    other, sign = SIDES[kind]
    for account_id, change in ((player_id, sign * cents), (other, -sign * cents)):
        after = balance(session, account_id) + change
        session.add(
            PostingRow(entry_id=entry.id, account_id=account_id, cents=change, balance_cents=after)
        )


def open_hand(session: Session, player_id: int, *, staked: bool = True) -> HandRow | None:
    """Find the player's open staked hand, or latest open practice hand."""
    mode = HandRow.mode == "staked" if staked else col(HandRow.mode).in_(("practice", "daily"))
    hands = select(HandRow).where(HandRow.player_id == player_id, col(HandRow.settled).is_(None))
    return session.exec(hands.where(mode).order_by(col(HandRow.id).desc()).limit(1)).first()


def _player_accounts(session: Session) -> list[AccountRow]:
    players = select(AccountRow).where(AccountRow.kind == "player")
    return list(session.exec(players.order_by(col(AccountRow.name_key))))


def _player(session: Session, account: AccountRow, new: bool = False) -> Player:
    hand = open_hand(session, account.id)
    return Player(
        name=account.name,
        balance_cents=balance(session, account.id),
        open_hand=hand.id if hand else None,
        new=new,
    )


def read_entry(entry: EntryRow, posting: PostingRow, account: AccountRow) -> Entry:
    """Decode an entry as the account of one of its postings sees it."""
    with columns.decoding(f"entry {entry.id}", entry, posting, account):
        return Entry(
            id=entry.id,
            at=datetime.fromisoformat(entry.created),
            kind=cast(EntryKind, entry.kind),
            player=account.name,
            hand=entry.hand_id,
            cents=posting.cents,
            balance_cents=posting.balance_cents,
        )


def _check_amount(verb: str, cents: int) -> None:
    if type(cents) is not int:
        raise InputError(f"cannot {verb} {quoted(cents)}; give a whole number of cents")
    if not 0 < cents <= MAX_CENTS:
        raise InputError(
            f"cannot {verb} {dollars(cents)}; "
            f"give an amount from $0.01 to {dollars(MAX_CENTS, short=True)}"
        )
