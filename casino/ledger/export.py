"""The books as rows for other programs, in CSV or JSON. Money is in dollars."""

import csv
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

from sqlmodel import Session, col, select

from casino.game.paytable import PLAY_TERMS
from casino.game.rules import format_options
from casino.ledger import accounts
from casino.ledger.ledger_file import Ledger
from casino.ledger.records import Entry, HandRecord
from casino.ledger.schema import AccountRow, EntryRow, PostingRow
from casino.support.errors import InputError
from casino.support.outputs import check_outputs, escape_formula

Row = dict[str, Any]

COLUMNS = {
    "postings": "entry time kind hand account account_kind amount balance",
    "hands": "hand player mode opened settled rules price per_card clear_pays stake cards payout "
    "hints undos deal pack moves position tiers pays held_back "
    "instalments redeal_fee suit_bonus instalments_paid redeals suits",
}
_MONEY = {"amount", "balance", "price", "per_card", "clear_pays", "stake", "payout"}
_MONEY |= {"redeal_fee", "suit_bonus"}
_BATCH = 1000


@contextmanager
def atomic_output(path: Path) -> Iterator[TextIO]:
    """Open a stream that becomes the file at `path` only once it is whole."""
    target = Path(os.path.realpath(path))
    check_outputs("--out", path)
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not a file; give --out a file's name, such as books.csv")
    partial = target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        stream = partial.open("w", encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}); give --out another path"
        ) from error
    try:
        with stream:
            yield stream
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_csv(ledger: Ledger, out: TextIO, table: str, player: str | None = None) -> list[int]:
    """Write one table as CSV. Return the numbers of the hands that are held back."""
    names, held = COLUMNS[table].split(), list[int]()
    with ledger.database.reading() as session:
        rows = _rows(ledger, session, table, player, held)
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(names)
        writer.writerows([_cell(name, row[name]) for name in names] for row in rows)
    return held


def write_json(
    ledger: Ledger, out: TextIO, tables: Iterable[str], player: str | None = None
) -> list[int]:
    """Write one object with a list for each table, a row at a time, all from one moment.

    Return the numbers of the hands that are held back.
    """
    held: list[int] = []
    with ledger.database.reading() as session:
        lists = {table: _rows(ledger, session, table, player, held) for table in tables}
        for position, (table, rows) in enumerate(lists.items()):
            out.write(f'{"," if position else "{"}"{table}": [')
            for number, row in enumerate(rows):
                out.write(f"{',' if number else ''}\n{json.dumps(row)}")
            out.write("\n]")
        out.write("}\n")
    return held


def entry_row(entry: Entry) -> Row:
    return {
        "entry": entry.id,
        "time": iso(entry.at),
        "kind": entry.kind,
        "hand": entry.hand,
        "player": entry.player,
        "amount": entry.cents / 100,
        "balance": entry.balance_cents / 100,
    }


def hand_row(hand: HandRecord) -> Row:
    """Turn a hand into a row. Its `stake` is its whole outlay. Practice has none, and no payout."""
    paid = hand.payout_cents if hand.staked else None
    counts = {"instalments_paid": hand.instalments, "redeals": hand.redeals, "suits": hand.suits}
    has_counts = hand.paytable.depends_on_play and (hand.staked or not hand.held_back)
    return {
        "hand": hand.id,
        "player": hand.player,
        "mode": hand.mode,
        "opened": iso(hand.opened),
        "settled": hand.settled and iso(hand.settled),
        "rules": hand.rules.to_dict(),
        **dict.fromkeys(("tiers", "pays", *PLAY_TERMS)),
        **hand.paytable.in_dollars(),
        "stake": hand.outlay_cents / 100 if hand.staked else None,
        "cards": hand.cards,
        "payout": None if paid is None else paid / 100,
        "hints": len(hand.hints),
        "undos": hand.undos,
        "deal": hand.deal,
        "pack": hand.pack or None,
        "moves": list(hand.moves),
        "position": hand.position and "; ".join(hand.position.splitlines()),
        "held_back": hand.held_back or None,
        **(counts if has_counts else dict.fromkeys(counts)),
    }


def iso(moment: datetime) -> str:
    return moment.isoformat(timespec="microseconds")


def _rows(
    ledger: Ledger, session: Session, table: str, player: str | None, held: list[int]
) -> Iterator[Row]:
    """Stream a table's rows. An unknown player is refused at once, before anything is written."""
    player_id = None if player is None else accounts.require_account(session, player).id
    if table == "postings":
        return _postings(session, player_id)
    return _hands(ledger.hands.stream(session, player_id), held)


def _postings(session: Session, player_id: int | None) -> Iterator[Row]:
    query = select(PostingRow, EntryRow, AccountRow).select_from(PostingRow)
    query = query.join(EntryRow).join(AccountRow).order_by(col(PostingRow.id))
    if player_id is not None:
        query = query.where(PostingRow.account_id == player_id)
    for posting, entry, account in session.exec(query.execution_options(yield_per=_BATCH)):
        row = entry_row(accounts.read_entry(entry, posting, account))
        yield {"account": row.pop("player"), "account_kind": account.kind, **row}


def _hands(records: Iterable[HandRecord], held: list[int]) -> Iterator[Row]:
    for record in records:
        if record.held_back:
            held.append(record.id)
        yield hand_row(record)


def _cell(name: str, value: Any) -> object:
    if value is None:
        return ""
    if name in _MONEY:
        return f"{value:.2f}"
    if name == "rules":
        return format_options(value)
    if name in ("tiers", "pays"):
        return ", ".join(f"{cards}={pay:.2f}" for cards, pay in value.items())
    if name == "instalments":
        return ", ".join(f"{part:.2f}" for part in value)
    if name == "moves":
        return " ".join(value)
    return escape_formula(value) if isinstance(value, str) else value
