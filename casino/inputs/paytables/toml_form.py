"""A paytable in TOML: one of `per_card`, `tiers` and `pays`, and any other amounts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from casino.game.paytable import Paytable, settings
from casino.inputs import lenient_toml
from casino.inputs.paytables.amounts import (
    AMOUNTS,
    PAY_FIELDS,
    has_play_terms,
    read_amount,
    setting_key,
)
from casino.inputs.paytables.tier_rows import on_line, read_row, read_steps
from casino.support.errors import InputError, quoted, suggest

TABLES = ("tiers", "pays")
KEYS = (*AMOUNTS, *TABLES)


def read_toml(lines: Sequence[str]) -> dict[str, Any]:
    """Parse TOML lines into the fields of a `Paytable`."""
    fields: dict[str, Any] = {}
    for written, value in _flattened(_load(lines)):
        key, line = setting_key(written), lenient_toml.line_of(lines, written) or 1
        with on_line(line):
            if f"{key}_cents" in PAY_FIELDS and fields.keys() & PAY_FIELDS:
                raise InputError("per_card, tiers and pays each say what cards pay; keep one")
            if key in AMOUNTS:
                read_amount(key, value, fields)
            elif key in TABLES and not isinstance(value, dict):
                raise InputError(f"{key} is a table; write {key} = {{ 1 = 4, 11 = 5 }}")
            elif key not in TABLES and not (key in ("title", "description") and type(value) is str):
                raise InputError(f"a paytable has no {quoted(key)}; {suggest(key, KEYS)}")
        if key in TABLES:
            rows = [
                read_row(lenient_toml.line_of(lines, n, line) or line, n, value[n]) for n in value
            ]
            fields[f"{key}_cents"] = read_steps(rows, key)
    if not (fields.keys() & PAY_FIELDS or has_play_terms(fields)):
        raise InputError("it does not say what cards pay; add per_card, tiers or pays")
    return fields


def toml_lines(paytable: Paytable) -> list[str]:
    """Write a paytable as the lines of a file that reads back as the same one."""
    return [f"{key}={value}".replace("=", " = ") for key, value in settings(paytable).items()]


def read_table(key: str, text: str) -> dict[int, int]:
    """Parse `1=4, 11=5` as the `tiers` or the `pays`. Errors carry no line number."""
    try:
        steps: dict[int, int] = read_toml([f"{key} = {{{text.strip('{}')}}}"])[f"{key}_cents"]
    except InputError as error:
        raise InputError(str(error).removeprefix("line 1: ")) from None
    return steps


def _load(lines: Sequence[str]) -> dict[str, Any]:
    try:
        return lenient_toml.load(lines)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        where = f"line {line[1]}: " if line else ""
        if re.match("Duplicate|Cannot (overwrite|declare)", str(error)):
            raise InputError(f"{where}a count or a setting is listed twice; keep one") from None
        raise InputError(
            f"{where}this is not TOML; write one setting a line, such as price = 50 "
            "or tiers = { 1 = 4, 11 = 5 }, and start a comment with #"
        ) from None


def _flattened(document: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the settings, with amounts typed under a heading moved to the top level."""
    for key, value in document.items():
        if isinstance(value, dict) and setting_key(key) == "paytable":
            yield from _flattened(value)
            continue
        under = list(value) if isinstance(value, dict) else []
        amounts = [(k, value.pop(k)) for k in under if setting_key(k) in AMOUNTS]
        yield from [(key, value), *amounts]
