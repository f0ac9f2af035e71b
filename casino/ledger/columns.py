"""How values are written in the ledger's columns, and read back."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from operator import index
from typing import Any, cast

from sqlalchemy import ColumnElement, SQLColumnExpression
from sqlmodel import SQLModel

from casino.game.outcome import Outcome
from casino.game.paytable import Paytable, play_terms, step_tables
from casino.game.rules import Rules
from casino.ledger.records import HandRecord, Hint, Mode
from casino.ledger.schema import GameRow, HandRow
from casino.support.errors import CasinoError

_COUNTS = ("redeals", "suits", "instalments")


class DamagedRowError(CasinoError):
    """A row holds something that this program never writes."""


@contextmanager
def decoding(what: str, *rows: SQLModel) -> Iterator[None]:
    """Turn the failure to read edited or damaged rows into one line."""
    try:
        # SQLite lets any column hold any type, and a table's model does not validate.
        for row in rows:
            for name, field in type(row).model_fields.items():
                if not isinstance(getattr(row, name), cast(type, field.annotation)):
                    raise TypeError(name)
        yield
    except (ValueError, TypeError, AttributeError, zlib.error) as error:
        raise DamagedRowError(
            f"{what} is damaged and cannot be read; restore the ledger from a backup"
        ) from error


def to_json(value: object) -> str:
    """Write compact JSON. The only foreign values that reach it are NumPy's integers."""
    return json.dumps(value, separators=(",", ":"), default=int)


def to_stamp(moment: datetime) -> str:
    """Write a time in UTC at a fixed width, so that text sorts in the order of time."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def now() -> str:
    return to_stamp(datetime.now(UTC))


def between(
    column: SQLColumnExpression[Any], since: datetime | None, until: datetime | None
) -> list[ColumnElement[bool]]:
    """Build the conditions for `since <= column < until`, where either may be left open."""
    after = [] if since is None else [column >= to_stamp(since)]
    before = [] if until is None else [column < to_stamp(until)]
    return after + before


def game_columns(rules: Rules, paytable: Paytable) -> dict[str, Any]:
    """Write a game's columns with every option, so that a preset may change and the row not."""
    tables, terms = step_tables(paytable), play_terms(paytable)
    return {
        "rules": to_json(rules.to_dict()),
        "price_cents": paytable.price_cents,
        "per_card_cents": paytable.per_card_cents,
        "clear_pays_cents": paytable.clear_pays_cents,
        "pay_steps": to_json(tables) if tables else None,
        "play_terms": to_json(terms) if terms else None,
    }


def outcome_columns(paytable: Paytable, outcome: Outcome) -> dict[str, Any]:
    """Write what a hand keeps of its outcome beside its cards: nothing, at a flat wager."""
    return {name: getattr(outcome, name) for name in _COUNTS if paytable.depends_on_play}


@lru_cache(maxsize=256)
def read_rules(text: str) -> Rules:
    return Rules(**json.loads(text))


def read_paytable(row: GameRow) -> Paytable:
    further = json.loads(row.pay_steps or "{}") | json.loads(row.play_terms or "{}")
    return Paytable(
        price_cents=row.price_cents,
        per_card_cents=row.per_card_cents,
        clear_pays_cents=row.clear_pays_cents,
        **{f"{name}_cents": cents for name, cents in further.items()},
    )


def read_hand(row: HandRow, player: str) -> HandRecord:
    """Decode a hand's row, cards and all."""
    with decoding(f"hand {row.id}", row):
        counts: dict[str, Any] = {
            name: index(getattr(row, name)) for name in _COUNTS if row.play_terms
        }
        return HandRecord(
            id=row.id,
            player=player,
            mode=cast(Mode, row.mode),
            rules=read_rules(row.rules),
            paytable=read_paytable(row),
            deal=row.deal,
            pack=row.pack,
            moves=tuple(row.moves.split()),
            hints=tuple(Hint(*hint) for hint in json.loads(row.hints)),
            undos=row.undos,
            opened=datetime.fromisoformat(row.created),
            settled=None if row.settled is None else datetime.fromisoformat(row.settled),
            cards=row.cards,
            payout_cents=row.payout_cents,
            revision=row.revision,
            position=row.position,
            **counts,
        )
