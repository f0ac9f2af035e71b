"""TOML as people type it: a key and a value a line, with or without the quotes."""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from casino.inputs.text_files import open_text, too_large
from casino.support.errors import InputError

MAX_BYTES = 1_000_000
MAX_LINE = 2_000

QUOTES = str.maketrans("“”„‘’\u00a0\u202f", '"""\'\'  ', "\ufeff\u200b")
#: A line of one key and one plain value, with or without the quotes that TOML asks for.
_SETTING = re.compile(r"""(\w[\w +-]{0,60})[=:](?:\s*"([^"]*)"\s*|([^"\[{#=]*))(?:#.*)?""")
#: A key and a table in braces, which may run over several lines.
_BRACES = re.compile(r"^(\w[\w -]{0,60})[=:] *\{([^{}]*)\}", re.MULTILINE)
#: A key and a list in square brackets, which may too.
_BRACKETS = re.compile(r"^(\w[\w -]{0,60})[=:] *\[([^\[\]]*)\]", re.MULTILINE)
#: A comma parts two settings only if a key follows it, so `1,000` stays whole.
_BETWEEN = re.compile(r"\n|,(?=[^,=:\n]*[=:])")


def read_lines(path: str | Path, what: str) -> list[str]:
    """Read a small file's lines, with plain quotes and spaces. `what` names it in a refusal."""
    with open_text(path, what, MAX_BYTES) as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise too_large(path, what, MAX_BYTES)
    lines = text.translate(QUOTES).split("\n")
    for number, line in enumerate(lines, 1):
        if len(line.strip()) > MAX_LINE:
            raise InputError(
                f"{path}, line {number}: over the limit of {MAX_LINE:,} characters; "
                "write one setting a line"
            )
    return lines


def load(lines: Sequence[str]) -> dict[str, Any]:
    """Parse the lines. Errors are `tomllib`'s, with the lines numbered as they were given."""
    bare = (re.sub(r"^```\w*$", "", line.strip()) for line in lines)  # as copied from a page
    text = _BRACKETS.sub(_list_as_text, _BRACES.sub(_inline_table, "\n".join(bare)))
    return tomllib.loads("".join(f"{_as_toml(line)}\n" for line in text.split("\n")))


def _inline_table(match: re.Match[str]) -> str:
    parts = (part.strip(", \t") for part in _BETWEEN.split(re.sub("#.*(?=\n)", "", match[2])))
    table = ", ".join(map(_as_toml, filter(None, parts)))
    return f"{json.dumps(match[1].strip())} = {{{table}}}" + "\n" * match[2].count("\n")


def _list_as_text(match: re.Match[str]) -> str:
    """Make a list's contents one string, since its reader knows best what `[$1,000, 5]` holds."""
    items = json.dumps(" ".join(re.sub("#.*(?=\n)", "", match[2]).split()), ensure_ascii=False)
    return f"{json.dumps(match[1].strip())} = [{items}]" + "\n" * match[2].count("\n")


def _as_toml(line: str) -> str:
    """Quote a plain value, so that `Build: Alternate` reads as `"Build" = "Alternate"`."""
    match = _SETTING.fullmatch(line)
    if match is None:
        return line
    parts = match[1], (match[2] or match[3] or "").strip().strip("'")
    return " = ".join(json.dumps(part.strip(), ensure_ascii=False) for part in parts)


def line_of(lines: Sequence[str], key: str, start: int = 1) -> int | None:
    """Find the number of the first line, from `start` on, that sets the key as it is written."""
    sets = re.compile(rf"(^|[{{,.])\s*\W{{0,2}}{re.escape(key)}\W{{0,2}}\s*([=:\].]|$)")
    numbered = enumerate(lines[start - 1 :], start)
    return next((n for n, line in numbered if sets.search(line.partition("#")[0].strip())), None)


def plain_key(text: str) -> str:
    """Normalise a key: `Build on base` and `build-on-base` are `build_on_base`."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())
