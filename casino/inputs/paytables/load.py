"""Load a paytable from `--paytable`, `--price`, `--per-card` and `--clear-pays`."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from casino.game.paytable import WAGERS, Paytable, step_tables
from casino.inputs import lenient_toml
from casino.inputs.numbers import Number, parse_cents
from casino.inputs.paytables.csv_form import read_csv
from casino.inputs.paytables.toml_form import AMOUNTS, TABLES, read_toml
from casino.support.errors import InputError, quoted

#: The paytable itself, a file, or the settings of one: `tiers = {1 = 4, 11 = 5}; price = 47.50`.
PaytableLike = Paytable | str | os.PathLike[str]

_SETTING = re.compile(rf"\W*({'|'.join((*AMOUNTS, *TABLES))})\W*[=:\]]".replace("_", "[ _-]"), re.I)
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def load_paytable(source: str | os.PathLike[str], price: Number | None = None) -> Paytable:
    """Load a TOML or CSV paytable. `price` is in dollars, and overrides the file's."""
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

    A file replaces all but the price, unless it gives that too. With no change, `base` is returned.
    """
    if isinstance(file, Paytable):
        base = file
    elif isinstance(file, str) and file.strip().lower() in WAGERS:
        base = WAGERS[file.strip().lower()]
    elif file is not None:
        base = replace(Paytable(price_cents=(base or Paytable).price_cents), **_read_file(file))
        if per_card is not None and step_tables(base):
            raise InputError("--per-card and --paytable both say what cards pay; leave one out")
    given = dict(zip(AMOUNTS, (price, per_card, clear_pays), strict=True))
    amounts: dict[str, Any] = {
        f"{key}_cents": parse_cents(amount, f"--{key.replace('_', '-')}")
        for key, amount in given.items()
        if amount is not None
    }
    if per_card is not None:
        amounts |= {"tiers_cents": (), "pays_cents": ()}
    return replace(base or Paytable(), **amounts) if amounts else base


def _read_file(source: str | os.PathLike[str]) -> dict[str, Any]:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{quoted(source)} is no paytable; give a Paytable or a file, or price=52")
    name, suffix = os.fspath(source), Path(source).suffix.lower()
    if isinstance(source, str) and _SETTING.match(name) and not os.path.exists(name):  # noqa: PTH110 (never raises)
        if len(name) > lenient_toml.MAX_LINE:
            raise InputError(
                f"--paytable is over {lenient_toml.MAX_LINE:,} characters; give a file"
            )
        lines, name, suffix = re.split("[;\n]", name), "--paytable", ".toml"
    elif suffix in _WORKBOOKS:
        raise InputError(f"{name} is a workbook; save its sheet as CSV, and give that")
    else:
        lines = lenient_toml.read_lines(name, "paytable")
    is_toml = suffix == ".toml" or (suffix != ".csv" and any(map(_SETTING.match, lines)))
    try:
        return read_toml(lines) if is_toml else read_csv(lines)
    except InputError as error:
        raise InputError(
            f"{name}{',' if str(error).startswith('line ') else ':'} {error}"
        ) from None
