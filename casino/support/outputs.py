"""Safe outputs: none overwrites a file that was read, data is UTF-8, and CSV holds no formula.

Each reader calls `protect` on its file, and each writer calls `check_outputs` before it starts. A
file is known by its device and inode, so no link or other spelling of its path gets past.
"""

import io
import os
import re
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import TextIO

from casino.support.errors import InputError

#: How a database begins, and its write-ahead log in either byte order.
_SQLITE = (b"SQLite format 3\0", b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")
_SQLITE_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")

_protected: dict[object, str] = {}
_ledgers: set[str] = set()


class Format(StrEnum):
    """The formats that a report can be written in."""

    table = "table"
    html = "html"
    markdown = "markdown"
    csv = "csv"
    json = "json"


def protect(file: Path | int, what: str) -> None:
    """Forbid outputs to overwrite a file, given by path or descriptor and called `what`."""
    if identity := _identity(file):
        _protected[identity] = what


def protect_ledger(real_path: str) -> None:
    """Forbid outputs to overwrite a ledger. It is known by name, as it may not exist yet."""
    _ledgers.add(os.path.normcase(real_path))


def forget_protected() -> None:
    """Clear the protected files, as each command does when it starts.

    The library never calls this, so there a file stays protected until it changes.
    """
    _protected.clear()
    _ledgers.clear()


def check_outputs(option: str, *paths: str | os.PathLike[str] | None) -> None:
    """Refuse an output path that is protected, is a database, or is given twice."""
    taken = dict(_protected)
    for path in filter(None, paths):
        file = os.path.realpath(path)
        identity = _identity(file) or file
        what = "the ledger itself, or another database" if _is_database(file) else None
        if what := what or taken.get(identity):
            raise InputError(
                f"{path} is {what}, and {option} would overwrite it; name another file"
            )
        taken[identity] = f"also written as {path}"


def write_files(texts: Mapping[Path, str]) -> None:
    """Write the files that `--out` names, and make their folders."""
    for path, text in texts.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
        except OSError as error:
            raise InputError(
                f"cannot write {path} ({error.strerror}); give --out another path"
            ) from error


def _identity(file: str | Path | int) -> tuple[int, ...] | None:
    """Identify a regular file. Its size and time count, as a deleted file's inode is reused."""
    with suppress(OSError):
        if stat.S_ISREG((found := os.stat(file)).st_mode):  # noqa: PTH116 (takes a descriptor)
            return found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns
    return None


def _is_database(file: str) -> bool:
    for name in {file, _SQLITE_SIDE_FILE.sub("", file)}:
        if os.path.normcase(name) in _ledgers:
            return True
        if _identity(name):
            with suppress(OSError), Path(name).open("rb") as opened:
                if opened.read(len(_SQLITE[0])).startswith(_SQLITE):
                    return True
    return False


@contextmanager
def utf8_stdout() -> Iterator[TextIO]:
    """Switch standard output to UTF-8 for a page, CSV or JSON, whatever the locale's encoding."""
    stream = sys.stdout
    if not isinstance(stream, io.TextIOWrapper):
        yield stream
        return
    encoding, errors = stream.encoding, stream.errors
    stream.reconfigure(encoding="utf-8", errors=errors)
    try:
        yield stream
    finally:
        stream.reconfigure(encoding=encoding, errors=errors)


_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def escape_formula(cell: str) -> str:
    """Escape a CSV cell with an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
