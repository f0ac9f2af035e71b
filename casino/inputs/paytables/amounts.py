"""A paytable's settings other than its tables: their keys and their amounts, as typed."""

import re
from collections.abc import Collection
from typing import Any

from casino.game.outcome import INSTALMENTS
from casino.game.paytable import PLAY_TERMS, Paytable
from casino.inputs.lenient_toml import plain_key
from casino.inputs.numbers import Number, parse_cents
from casino.support.errors import InputError, quoted

AMOUNTS = ("price", "per_card", "clear_pays", *PLAY_TERMS)
#: The fields of a `Paytable` that give its price, and those of which one says what cards pay.
PRICE_FIELDS = frozenset(("price_cents", "instalments_cents"))
PAY_FIELDS = frozenset(("per_card_cents", "tiers_cents", "pays_cents"))

#: How accountants' formats write nothing, and less than nothing.
_NIL = re.compile(r"\$?\s*[-–—]\s*\$?")
_BRACKETED = re.compile(r"\$?\s*\((.*)\)")
#: What may part instalments. A comma before three digits is tried last, as it may mark thousands.
_SEPARATORS = (r"[;/+|]", r",(?!\d{3}\b)", r"(?<=[\d$])\s+(?=\$?\d)", r",(?!0\d)")


def setting_key(written: str) -> str:
    """Normalise a key: `Installments` is `instalments`, and `Re-deal fee` is `redeal_fee`."""
    key = re.sub(r"^install?ments?(?=_|$)", "instalments", plain_key(written))
    return re.sub(r"^re_?deal_fees?$", "redeal_fee", key)


def read_amount(key: str, amount: Number, fields: dict[str, Any]) -> None:
    """Add one of the `AMOUNTS` to the fields of a `Paytable`, unless it contradicts them."""
    if (field := f"{key}_cents") in fields:
        raise InputError(f"{key} is set twice; keep one")
    fields[field] = _read_instalments(amount) if key == "instalments" else read_pay(amount, key)
    Paytable(**{name: fields[name] for name in fields.keys() & {field, *PRICE_FIELDS}})


def has_play_terms(fields: Collection[str]) -> bool:
    """Return whether these fields of a `Paytable` include a term that depends on the play."""
    return any(f"{key}_cents" in fields for key in PLAY_TERMS)


def read_pay(pay: Number, what: str) -> int:
    """Read dollars as a spreadsheet may show them. `what` names them in a refusal."""
    text = str(pay).strip()
    if not text:
        raise InputError(f"{what} is empty, which leaves a gap; fill it in, with 0 for no pay")
    if _BRACKETED.fullmatch(text):
        raise InputError(f"{what} cannot be {quoted(text)}: it is negative; give $0 or more")
    return 0 if _NIL.fullmatch(text) else parse_cents(pay, what)


def _read_instalments(given: object) -> tuple[int, ...]:
    """Read `13, 13, 26`, `[$13 + $13 + $26]` and the like, or `none` or `[]`."""
    text = ", ".join(map(str, given)) if isinstance(given, list) else str(given)
    if given == [""] or text.strip().lower() in ("none", "[]"):
        return ()
    bare = re.sub(r",?\s+(and|&)\s+", ", ", text.strip("[](), "))
    for separator in _SEPARATORS:
        if len(parts := re.split(separator, bare)) == INSTALMENTS:
            return tuple(read_pay(part, "an instalment") for part in parts)
    raise InputError(
        f"instalments cannot be {quoted(text)}; give three amounts, for the deal, the first move "
        "and the stock: [13, 13, 26]"
    )
