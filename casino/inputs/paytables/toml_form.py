"""A paytable in TOML: `price`, `clear_pays`, and one of `per_card`, `tiers` and `pays`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from casino.game.paytable import Paytable, format_steps, step_tables
from casino.inputs import lenient_toml
from casino.inputs.paytables.tier_rows import on_line, read_amount, read_row, read_steps
from casino.support.errors import InputError, quoted, suggest

AMOUNTS, TABLES = ("price", "per_card", "clear_pays"), ("tiers", "pays")
_KEYS = (*AMOUNTS, *TABLES)
_KINDS_OF_PAY = {f"{key}_cents" for key in ("per_card", *TABLES)}


def read_toml(lines: Sequence[str]) -> dict[str, Any]:
    """Parse TOML lines into the fields of a `Paytable`."""
    fields: dict[str, Any] = {}
    for written, value in _flattened(_load(lines)):
        key, line = lenient_toml.plain_key(written), lenient_toml.line_of(lines, written) or 1
        with on_line(line):
            if f"{key}_cents" in _KINDS_OF_PAY and fields.keys() & _KINDS_OF_PAY:
                raise InputError("per_card, tiers and pays each say what cards pay; keep one")
            if key in AMOUNTS:
                read_amount(key, value, fields)
            elif key in TABLES and not isinstance(value, dict):
                raise InputError(f"{key} is a table; write {key} = {{ 1 = 4, 11 = 5 }}")
            elif key not in TABLES and not (key in ("title", "description") and type(value) is str):
                raise InputError(f"a paytable has no {quoted(key)}; {suggest(key, _KEYS)}")
        if key in TABLES:
            rows = [
                read_row(lenient_toml.line_of(lines, n, line) or line, n, value[n]) for n in value
            ]
            fields[f"{key}_cents"] = read_steps(rows, key)
    if not fields.keys() & _KINDS_OF_PAY:
        raise InputError("it does not say what cards pay; add per_card, tiers or pays")
    return fields


def toml_lines(paytable: Paytable) -> list[str]:
    """Write a paytable as the lines of a file that reads back as the same one."""
    tables = step_tables(paytable)
    amounts = {key: getattr(paytable, f"{key}_cents") for key in AMOUNTS}
    return [
        f"{key} = {cents // 100}.{cents % 100:02}".removesuffix(".00")
        for key, cents in amounts.items()
        if cents is not None and not (tables and key == "per_card")
    ] + [f"{key} = {{{format_steps(steps).replace('=', ' = ')}}}" for key, steps in tables.items()]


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
        if isinstance(value, dict) and lenient_toml.plain_key(key) == "paytable":
            yield from _flattened(value)
            continue
        under = list(value) if isinstance(value, dict) else []
        amounts = [(k, value.pop(k)) for k in under if lenient_toml.plain_key(k) in AMOUNTS]
        yield from [(key, value), *amounts]
