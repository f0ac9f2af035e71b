"""A paytable as a spreadsheet saves it: the columns `cards` and `pays`, or the pays alone."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from casino.errors import InputError, quoted
from casino.inputs.paytables.steps import Row, gap, on_line, read_pay, read_row, read_steps
from casino.wager import MOST_CARDS

_CARDS = re.compile(r"(number of |no of )?cards?( home| count)?|count|home")
_PAYS = re.compile(r"(total )?(pays?|pay ?outs?|paid|prizes?)( usd| dollars)?")
_CLEAR = re.compile(r"(a |full )?clear(ed)?|all( cards)?")
_NOT_PAID_BY_COUNT = re.compile(r"price\b.*|.*\bper card")
_AMOUNT = re.compile(r"[-+($\s]*[\d.][\d.,'’\s]*\)?")
#: What is left of `$1,200.00` when it stands unquoted between commas.
_SPLIT_AMOUNT = re.compile(r"\$\d{1,3},\d{3}(\.\d\d)?")
#: A table lists every count if it has so many rows, and at least this share of the counts.
_EVERY_COUNT_ROWS, _EVERY_COUNT_SHARE = 20, 0.9


class _Line(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return "".join(self.cells[column : column + 1])

    def columns(self, heading: re.Pattern[str]) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if heading.fullmatch(_words(cell))]

    @property
    def is_heading(self) -> bool:
        return bool(self.columns(_CARDS) and self.columns(_PAYS))


def read_sheet(lines: Sequence[str]) -> dict[str, Any]:
    """The fields of a `Paytable`."""
    by_delimiter = {delimiter: _split(lines, delimiter) for delimiter in ",;\t"}
    for delimiter, table in by_delimiter.items():
        for at, line in enumerate(table):
            if line.is_heading:
                _refuse_other_terms(table[:at])
                return _under_headings(line, table[at + 1 :], delimiter)
    return _one_column(by_delimiter[max(";\t", key="".join(lines).count)])


def _split(lines: Sequence[str], delimiter: str) -> list[_Line]:
    """The rows that hold anything, each with the number of its last line."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        table = [_Line(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; save it again as CSV") from None
    return [line for line in table if any(line.cells) and not line.cells[0].startswith("#")]


def _words(cell: str) -> str:
    """`Pays ($)` is `pays`."""
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


def _refuse_other_terms(titles: Sequence[_Line]) -> None:
    """A title is skipped, but a price that was skipped would give wrong figures."""
    for line in titles:
        if _NOT_PAID_BY_COUNT.fullmatch(_words(next(filter(None, line.cells)))):
            raise InputError(
                f"line {line.number}: a spreadsheet gives only the pay for each count; "
                "take this line out, and give the price with --price"
            )


def _under_headings(heading: _Line, body: Sequence[_Line], delimiter: str) -> dict[str, Any]:
    (cards, *more_cards), (pays, *more_pays) = heading.columns(_CARDS), heading.columns(_PAYS)
    if more_cards or more_pays:
        raise InputError(
            f"line {heading.number}: two columns could be the "
            f"{'cards' if more_cards else 'pays'}; keep one"
        )
    rows: list[Row] = []
    clear = None
    for line in body:
        if line.is_heading:
            continue
        count, pay = line.cell(cards), _pay(line, pays, heading, delimiter)
        if _CLEAR.fullmatch(_words(count)):
            with on_line(line.number):
                if clear is not None:
                    raise InputError("the clear is listed twice; keep one")
                clear = read_pay(pay, "the pay for a clear")
        elif count or pay:
            rows.append(read_row(line.number, count, pay))
    steps = read_steps(rows, "pays") if rows or clear is None else {0: 0}
    _refuse_skipped_counts(sorted(rows, key=lambda row: row.first))
    return {"pays_cents": steps, "clear_pays_cents": clear}


def _pay(line: _Line, column: int, heading: _Line, delimiter: str) -> str:
    """A typed `$1,200.00` falls into two cells. In the last column they can only be one amount."""
    width = max(at for at, cell in enumerate(heading.cells) if cell) + 1
    rest = delimiter.join(line.cells[column:]).rstrip(delimiter)
    if column == width - 1 and delimiter == "," and _AMOUNT.fullmatch(rest):
        return rest
    split = delimiter == "," and _SPLIT_AMOUNT.fullmatch(",".join(line.cells[column : column + 2]))
    if split or any(line.cells[len(heading.cells) :]):
        raise InputError(
            f"line {line.number}: its cells do not match the headings; "
            'put quotes round an amount with a comma in it, as in "$1,200"'
        )
    return line.cell(column)


def _refuse_skipped_counts(rows: Sequence[Row]) -> None:
    """Between thresholds a pay just holds. Where all other counts have a row, one has been lost."""
    if len(rows) < _EVERY_COUNT_ROWS or any(row.last is not None for row in rows):
        return
    if len(rows) >= _EVERY_COUNT_SHARE * (rows[-1].first - rows[0].first + 1):
        for lower, upper in pairwise(rows):
            if upper.first > lower.first + 1:
                why = "the table goes count by count but "
                raise gap(upper.line, lower.first + 1, upper.first - 1, why)


def _one_column(table: Sequence[_Line]) -> dict[str, Any]:
    """A pay for each count, from 0 or from 1 up to a clear."""
    heading = max((at for at, line in enumerate(table) if line.columns(_PAYS)), default=-1)
    _refuse_other_terms(table[: max(heading, 0)])
    body = table[heading + 1 :]
    if heading < 0 or any(sum(map(bool, line.cells)) > 1 for line in body):
        begins = f", and it begins {quoted(' '.join(table[0].cells))}" if table else ""
        raise InputError(
            f"no row names the columns{begins}; put the headings cards and pays above the table"
        )
    first = {52: 1, 53: 0, MOST_CARDS: 1, MOST_CARDS + 1: 0}.get(len(body))
    rows = [
        read_row(line.number, str(min(count, MOST_CARDS)), "".join(line.cells))
        for count, line in enumerate(body, first or 0)
    ]
    if first is None:
        raise InputError(
            f"the column has {len(body)} pays, and one for each count makes 52, or 53 with no "
            "cards; fill the gap, or add a column named cards"
        )
    if first and (not rows[0].cents or body[-1].number - body[0].number >= len(body)):
        raise InputError(
            f"line {rows[0].line}: the column of {len(body)} pays may start at 1 card, or at 0 "
            "with one missing; add a column named cards"
        )
    return {"pays_cents": read_steps(rows, "pays")}
