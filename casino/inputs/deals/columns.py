"""CSV: a row that runs over several lines, and the columns that hold its cards."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from casino.errors import InputError
from casino.inputs.deals.boards import part_named
from casino.inputs.deals.titles import column_numbers
from casino.inputs.deals.words import mostly_cards, words_of


class CardCell(NamedTuple):
    #: The part of a layout that its column is named for, if any.
    part: str
    text: str
    words: list[str]


@dataclass(frozen=True)
class Header:
    """The last title met, read as the names of columns."""

    names: tuple[str, ...] = ()
    delimiter: str = ","

    @classmethod
    def read(cls, line: str) -> "Header":
        numbers = column_numbers(line)
        if len(numbers) >= 52 and len(set(numbers)) == len(numbers) and numbers != sorted(numbers):
            raise InputError("the numbered columns are out of order; sort them, top card first")
        delimiter = _delimiter(line)
        return cls(tuple(next(csv.reader([line], delimiter=delimiter))), delimiter)

    @cached_property
    def _parts(self) -> list[str]:
        return list(map(part_named, self.names))

    @cached_property
    def has_stock(self) -> bool:
        """Then the columns are the parts of a layout, in any order."""
        return len(self.names) > 1 and "stock" in self._parts

    def whole_row(self, line: str, more: Iterator[str]) -> str:
        """The line, with those that follow while a quoted cell is open."""
        if not line.count('"') % 2:
            return line
        taken = [line]

        def feed() -> Iterator[str]:
            yield line
            for another in more:
                taken.append(another)
                yield another

        delimiter = self.delimiter if len(self.names) > 1 else _delimiter(line)
        try:
            next(csv.reader(feed(), delimiter=delimiter, strict=True))
        except csv.Error:
            raise InputError('a quoted cell does not end; add or remove a "') from None
        return "".join(taken)

    def card_cells(self, row: str) -> list[CardCell]:
        """The cells meant for cards. Empty if the row is not of this table."""
        if len(self.names) < 2:
            return []
        try:
            cells = next(csv.reader([row], delimiter=self.delimiter))
        except csv.Error:  # its line ends lie outside the quotes
            return []
        if len(cells) != len(self.names):
            return []
        every = map(CardCell, self._parts, cells, map(words_of, cells))
        return [
            cell
            for name, cell in zip(self.names, every, strict=True)
            if name.strip()[-1:].isdigit() or mostly_cards(cell.words)
        ]


def _delimiter(line: str) -> str:
    return max(",;\t", key=line.count)
