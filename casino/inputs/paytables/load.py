"""Load a paytable from `--paytable`, `--price`, `--per-card` and `--clear-pays`."""

import os
import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from casino.game.paytable import WAGERS, Paytable, dollars, inline_settings
from casino.inputs import lenient_toml
from casino.inputs.numbers import Number, parse_cents
from casino.inputs.paytables.amounts import PAY_FIELDS, PRICE_FIELDS, setting_key
from casino.inputs.paytables.csv_form import read_csv
from casino.inputs.paytables.toml_form import KEYS, read_toml
from casino.support.errors import InputError, quoted
from casino.support.phrases import listed

#: The paytable itself, a wager's name, a file, or its settings: `per_card = 4; price = 47.50`.
PaytableLike = Paytable | str | os.PathLike[str]

_SETTING = re.compile(r"\W*+(\w[\w -]{0,60}?)\W*[=:\]]")
#: Settings on one line end at a semicolon, or at a comma before the next key.
_BETWEEN = re.compile(r"[;\n]|,(?= *[A-Za-z][\w -]{0,60}=)")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def load_paytable(source: str | os.PathLike[str], price: Number | None = None) -> Paytable:
    """Load a named wager, or a TOML or CSV file. `price`, in dollars, overrides the file's."""
    return read_paytable(price, None, None, file=source) or Paytable()


def as_paytable(given: PaytableLike | None) -> Paytable | None:
    """Convert a library argument to a `Paytable`: it may be given as a file or its settings."""
    return given if isinstance(given, Paytable | None) else load_paytable(given)


def read_paytable(
    price: Number | None,
    per_card: Number | None,
    clear_pays: Number | None,
    base: Paytable | None = None,
    file: PaytableLike | None = None,
) -> Paytable | None:
    """Apply a file, and then these dollar amounts, to `base` or else the standard paytable.

    A file that says what cards pay is a whole wager. Any other amends `base`, as settings after a
    wager's name amend that. With no change, `base` is returned.
    """
    name, _, changes = file.partition(";") if isinstance(file, str) else ("", "", "")
    if is_named := name.strip().lower() in WAGERS:
        base, file = _named_wager(name), changes.strip() or None
    if isinstance(file, Paytable):
        base = file
    elif file is not None:
        fields = _read_file(file)
        if per_card is not None and fields.keys() & {"tiers_cents", "pays_cents"}:
            raise InputError("--per-card and --paytable both say what cards pay; leave one out")
        base = _with_file(
            base or Paytable(), fields, amends=is_named or not fields.keys() & PAY_FIELDS
        )
    given = {"price": price, "per_card": per_card, "clear_pays": clear_pays}
    amounts: dict[str, Any] = {
        f"{key}_cents": parse_cents(amount, f"--{key.replace('_', '-')}")
        for key, amount in given.items()
        if amount is not None
    }
    if per_card is not None:
        amounts |= {"tiers_cents": (), "pays_cents": ()}
    if base and base.instalments_cents and price is not None:
        _check_price(base, amounts["price_cents"])
    return replace(base or Paytable(), **amounts) if amounts else base


def _named_wager(name: str) -> Paytable:
    wager = WAGERS[name.strip().lower()]
    if Path(name).is_file():
        raise InputError(
            f"{name} is both a wager and a file here; write ./{name} for the file, "
            f"or '{inline_settings(wager)}' for the wager"
        )
    return wager


def _with_file(base: Paytable, fields: dict[str, Any], *, amends: bool) -> Paytable:
    """A file either amends `base`, or is a whole wager that keeps only the old price."""
    kept = asdict(base) if amends else {"price_cents": base.price_cents}
    if any(map(fields.get, PRICE_FIELDS)):
        kept = {name: value for name, value in kept.items() if name not in PRICE_FIELDS}
    return Paytable(**kept | fields)


def _check_price(wager: Paytable, price: int) -> None:
    """Refuse a price that the instalments contradict, and show some that would give it."""
    if price and price != wager.price_cents:
        _, *later = wager.instalments_cents
        parts = (price - sum(later), *later) if price >= sum(later) else (price, 0, 0)
        other = replace(wager, price_cents=price, instalments_cents=parts)
        raise InputError(
            f"the instalments add up to {dollars(wager.price_cents, short=True)}; in place of "
            f"--price, change them: --paytable '{inline_settings(other)}'"
        )


def _read_file(source: str | os.PathLike[str]) -> dict[str, Any]:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{quoted(source)} is no paytable; give a Paytable or a file, or price=52")
    name, suffix = os.fspath(source), Path(source).suffix.lower()
    is_text = isinstance(source, str) and not os.path.exists(name)  # noqa: PTH110 (never raises)
    if is_text and name.isalpha():
        fix = listed(["a file's path", *WAGERS], "or")
        raise InputError(f"there is no wager or file named {quoted(name)}; give {fix}")
    is_misspelt = re.match(r"[\w -]+=", name) and not re.search(r"\.[a-z]+$", name, re.I)
    if is_text and (is_misspelt or _is_setting(name)):
        if len(name) > lenient_toml.MAX_LINE:
            raise InputError(
                f"--paytable is over {lenient_toml.MAX_LINE:,} characters; give a file"
            )
        lines, name, suffix = _BETWEEN.split(name), "--paytable", ".toml"
    elif suffix in _WORKBOOKS:
        raise InputError(f"{name} is a workbook; save its sheet as CSV, and give that")
    else:
        lines = lenient_toml.read_lines(name, "paytable")
    is_toml = suffix == ".toml" or (suffix != ".csv" and any(map(_is_setting, lines)))
    try:
        return read_toml(lines) if is_toml else read_csv(lines)
    except InputError as error:
        raise InputError(
            f"{name}{',' if str(error).startswith('line ') else ':'} {error}"
        ) from None


def _is_setting(line: str) -> bool:
    return bool((match := _SETTING.match(line)) and setting_key(match[1]) in KEYS)
