"""A paytable as a spreadsheet saves it: the columns `cards` and `pays`, or the pays alone.

Other amounts follow their labels. With a pay per card or a term that depends on the play, the table
may be left out.

To read a cell is to take it out of its row. What is left must be a note, or the file is refused.
"""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any

from casino.game.outcome import INSTALMENTS
from casino.game.paytable import PLAY_TERMS
from casino.inputs.paytables.amounts import read_amount
from casino.inputs.paytables.tier_rows import TierRow, on_line, read_row, read_steps
from casino.support.errors import InputError, quoted

#: The cells of a row that hold anything, by column.
Cells = dict[int, str]

_CARDS = re.compile(r"(number of |no of )?cards?( home| count)?|count|home")
_PAYS = re.compile(r"(total )?(pays?|pay ?outs?|paid|prizes?)( usd| dollars)?")
_LABEL = re.compile(
    r"(?P<price>(pack )?(price|cost)( (of a|per|a) pack)?)"
    r"|(?P<clear_pays>(a |full )?clear(ed| pays| prize)?|all( cards)?)"
    r"|(?P<per_card>(pays? )?per card)"
    r"|(?P<instalments>install?ments?)"
    r"|(?P<redeal_fee>re ?deal( fees?)?|(fee )?(per|a|for each) re ?deal)"
    r"|(?P<suit_bonus>suit bonus|bonus (per|a|for each) suit)"
)
#: The headings of columns whose numbers describe a row, and are no part of the wager.
_STATISTIC = re.compile(
    r"(hit |win )?(#|no|id|index|unnamed 0|row|line|order|rank|place|tier|level|year|%|percent|ev"
    r"|chance|odds|prob(ability)?|freq(uency)?|hit rate|share|hands|hits|net|profit|return)( %)?"
)
_ONE_AMOUNT = re.compile(r"\D*(\d+(,\d{3})*(\.\d+)?\D*)?")
_NUMBER_BUT_NO_DATE = re.compile(r"(?!\d+[-./]\d+[-./]\d)[^\w#]*\d[^a-z%:/]*(e[-+]?\d+|[kmx])?")
_NO_NOTE = re.compile(
    r"""[$€£\ufffd]\s?\d | \d\s?([$€£]|usd|dollars?|cards\b) | (^|\s)[+x×]\d  # an amount or a count
    | per\scard | \bin\s(cents|thousands)  # other terms
    | ^(price|install?ments?|re-?deal.fee|suit.bonus)\s*(:|$)  # a label without its amount
    | ^\#(ref|n/a|value|div|name|num|\#\#+$)  # a formula's error
    | \n[^\n]*\d | (?<![-/.:\d])\d+([;\s]|:\s|\sfor\s)\d  # a whole row, as after an open quote
    | ^(?=.*\d[km]?\b).*\b(price|pack|costs?|stake|bet|fee|entry|ticket|buy.?in|pays|prize|clear
        |install?ments?|re-?deals?
        |bonus|jackpot|usd|plus|extra|times)\b  # any number beside a word of the wager""",
    re.VERBOSE | re.DOTALL,
)


def read_csv(lines: Sequence[str]) -> dict[str, Any]:
    """Parse a spreadsheet's lines into the fields of a `Paytable`."""
    if sum(bool(line.strip(',;"\t ')) for line in lines) > 1000:
        raise InputError("it is over the limit of 1,000 rows; save only the paytable")
    sheet, top = _find_table(lines)
    fields: dict[str, Any] = {}
    if not top:
        for line, row in sheet.items():
            with on_line(line):
                _read_labels(row, row.keys(), fields)
                _refuse_all_but_notes(row, set(), "")
        return fields
    heading, columns = sheet[top], _heading_columns(sheet[top])
    if len(columns[0]) > 1 or len(columns[1]) > 1:
        which = "cards" if columns[0][1:] else "pays"
        raise InputError(f"line {top}: two columns could be the {which}; keep one")
    cards, pays = max(columns[0], default=-1), columns[1][0]
    table = {
        line: (row.pop(cards, ""), row.pop(pays, ""))
        for line, row in sheet.items()
        if line > top
        and _is_row(row.get(cards, ""), row.get(pays, ""))
        and _heading_columns(row) != columns
    }
    # A column of row numbers needs no heading. One beside the pays may hold the 200 of a 1,200.
    numbered = 0 not in heading and all(sheet[line].get(0, "").isdigit() for line in table)
    statistics = {*_columns(heading, _STATISTIC), *[0] * numbered}
    if not all(re.search(r"\d", sheet[line].get(pays + 1, "")) for line in table):
        statistics.discard(pays + 1)
    for line, row in sheet.items():
        with on_line(line):
            count, pay = table.get(line, ("", ""))
            _read_labels(row, row.keys() - (heading if line > top else ()), fields)
            _refuse_all_but_notes(row, statistics if line in table else set(), count)
            if _read_label(count, pay, fields):
                del table[line]
    if "per_card_cents" in fields:
        if table:
            raise InputError("the pay per card and the table both say what cards pay; keep one")
        return fields
    rows = [read_row(line, *table[line]) for line in table] if columns[0] else _lone_column(table)
    only_a_clear = not rows and "clear_pays_cents" in fields
    return fields | {"pays_cents": {0: 0} if only_a_clear else read_steps(rows, "pays", sheet=True)}


def _find_table(lines: Sequence[str]) -> tuple[dict[int, Cells], int]:
    """Split the lines into cells, and find the line of the headings: 0 if it needs none."""
    lone, sheets = [], [_split(lines, delimiter) for delimiter in ";\t,"]
    for sheet in sheets:
        for line, row in sheet.items():
            if all(_heading_columns(row)):
                return sheet, line
            if len(row) == 1 and _columns(row, _PAYS):
                lone.append((len(max(row.values())), sheet, line))
    if lone:  # the shortest, since a delimiter that was not split off is part of the cell
        return min(lone, key=lambda found: found[0])[1:]
    for sheet in sheets:
        labels = (cell for row in sheet.values() for at, cell in row.items() if at + 1 in row)
        if any(_key_of(label) in ("per_card", *PLAY_TERMS) for label in labels):
            return sheet, 0
    raise InputError("no row names the columns; put the headings cards and pays above the table")


def _split(lines: Sequence[str], delimiter: str) -> dict[int, Cells]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    sheet, line = {}, 1
    try:
        for cells in reader:
            if row := {at: cell.strip() for at, cell in enumerate(cells) if cell.strip()}:
                sheet[line] = _with_instalments_joined(row)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; save it again as CSV") from None
    return sheet


def _with_instalments_joined(row: Cells) -> Cells:
    """Put instalments that have a cell each into the one after their label."""
    for at in [at for at, cell in row.items() if _key_of(cell) == "instalments"]:
        after = range(at + 1, at + 1 + INSTALMENTS)
        if all(column in row for column in after) and _ONE_AMOUNT.fullmatch(row[at + 1]):
            row[at + 1] = "; ".join([row.pop(column) for column in after])
    return row


def _words(cell: str) -> str:
    """Normalise a heading: `Pays ($)` is `pays`, but a sign that changes the meaning is kept."""
    return " ".join(re.findall(r"[^\W_]+|[%<≤×¢]|>(?!=)", cell.lower()))


def _columns(row: Cells, heading: re.Pattern[str]) -> list[int]:
    return [at for at, cell in row.items() if heading.fullmatch(_words(cell) or cell)]


def _heading_columns(row: Cells) -> tuple[list[int], list[int]]:
    return _columns(row, _CARDS), _columns(row, _PAYS)


def _is_row(count: str, pay: str) -> bool:
    """Return whether a line is a row of the table. Any other must pass as a note."""
    has_data = pay or re.search(r"\d", count) or _key_of(count)
    return bool(has_data) and not (count or pay).startswith("# ")


def _key_of(label: str) -> str | None:
    match = _LABEL.fullmatch(_words(label))
    return match.lastgroup if match else None


def _read_labels(row: Cells, columns: Iterable[int], fields: dict[str, Any]) -> None:
    """Read each label in these columns, with the amount after it."""
    for at in sorted(columns):
        if at in row and at + 1 in row and _read_label(row[at], row[at + 1], fields):
            del row[at], row[at + 1]


def _read_label(label: str, amount: str, fields: dict[str, Any]) -> bool:
    """Add an amount, such as the price, to `fields`, and return whether the label named one."""
    if key := _key_of(label):
        read_amount(key, amount, fields)
    return bool(key)


def _refuse_all_but_notes(row: Cells, statistics: set[int], count: str) -> None:
    """Refuse a leftover cell that holds an amount, or another row's count."""
    for at, cell in row.items():
        text = re.sub(rf"\b{re.escape(count or '-')} cards", "", cell.lower())
        if at not in statistics if _NUMBER_BUT_NO_DATE.fullmatch(text) else _NO_NOTE.search(text):
            raise InputError(
                f"{quoted(cell)}, in column {at + 1}, would be left out; remove it, put quotes "
                'round an amount with a comma, as in "$1,200", or write a row such as Price,$30'
            )


def _lone_column(table: dict[int, tuple[str, str]]) -> list[TierRow]:
    """Read a column with a pay for each count, from 0 or from 1 up to a clear."""
    first, lines = int(len(table) in (52, 104)), list(table)
    rows = [read_row(line, str(min(n, 104)), table[line][1]) for n, line in enumerate(lines, first)]
    fault = f"the column has {len(rows)} pays"
    if len(rows) - 1 + first not in (52, 104):
        fault += ", and one for each count makes 52, or 53 with no cards"
    elif first and (not rows[0].cents or lines[-1] - lines[0] >= len(rows)):
        fault = f"line {lines[0]}: {fault}, and may start at 1 card, or at 0 with one missing"
    else:
        return rows
    raise InputError(f"{fault}; fill the gap, or add a column named cards")
