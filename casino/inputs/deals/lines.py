"""The lines of a packs file, within its limits, with a look ahead."""

from collections.abc import Iterator
from typing import TextIO

from casino.errors import InputError

MAX_LINE = 100_000
#: One JSON value, which a program may write on a single line.
MAX_JSON = 20_000_000


class Lines(Iterator[str]):
    """`number` is that of the line last taken, counted from 1."""

    def __init__(self, file: TextIO) -> None:
        self.number = 0
        self._file = file
        self._ahead: str | None = None

    def __next__(self) -> str:
        line, self._ahead = self.peek(), None
        if not line:
            raise StopIteration
        self.number += 1
        return line

    def peek(self) -> str:
        """The next line, which stays to be taken. It is empty at the end of the file."""
        if self._ahead is None:
            self._ahead = self._read()
        return self._ahead

    def _read(self) -> str:
        line, limit = self._file.readline(MAX_LINE + 2), MAX_LINE
        if len(line) > MAX_LINE and line.startswith("[") and not line.endswith("\n"):
            line, limit = line + self._file.readline(MAX_JSON - MAX_LINE), MAX_JSON
        if "\0" in line:
            raise InputError("this is not a text file; save it as CSV or plain text")
        if len(line.rstrip("\n")) > limit:
            raise InputError(f"over the limit of {limit:,} characters; write one deal a line")
        return line
