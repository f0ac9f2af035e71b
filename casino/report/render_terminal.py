"""A report in the terminal. Everything is printed as `Text`, so no name is read as markup."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich import box
from rich import table as rich_table
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.constrain import Constrain
from rich.segment import Segment, Segments
from rich.text import Text

from casino.report.cells import inline
from casino.report.model import (
    Block,
    Cell,
    Chart,
    Commands,
    DataTable,
    Facts,
    Lines,
    Paragraph,
    split_marked,
    strip_marks,
)

#: Longer lines of prose are hard to read, however wide the window.
_PROSE_WIDTH = 100
#: Text columns wrap at this width when a table does not fit.
_LABEL_WIDTH = 20
_GAP = 2
_SHORT_HEADING = 8
#: Outside a terminal each row of a listing stays on one line.
_PIPE_WIDTH = 10_000
_COLOURS = {"player": "blue", "house": "yellow", "": ""}


def console(*, stderr: bool = False) -> Console:
    """A Rich console that prints strings as they are: a name such as `[red]` stays text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def as_text(blocks: Sequence[Block], width: int | None = None) -> str:
    """Render blocks as plain text, with no colour."""
    text = io.StringIO()
    print_blocks(
        Console(file=text, width=width or _PROSE_WIDTH, color_system=None, force_jupyter=False),
        blocks,
    )
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def print_blocks(console: Console, blocks: Sequence[Block]) -> None:
    """Print blocks to fit the console, with a blank line between each and the next."""
    gap = ""
    for block in blocks:
        width, unwrapped = min(console.width, _PROSE_WIDTH), isinstance(block, Commands | Lines)
        if isinstance(block, DataTable):
            width = _PIPE_WIDTH if block.listing and not console.is_terminal else console.width
        options = console.options.update(width=width, no_wrap=unwrapped)
        if unwrapped:  # so that they can be copied
            options = options.update(overflow="ignore")
        for part in _parts(block, width, options.ascii_only):
            console.print(Segments([Segment(gap), *console.render(part, options)]), crop=False)
            gap = "\n"


def _parts(block: Block, width: int, ascii_only: bool) -> Iterator[RenderableType]:
    match block:
        case Paragraph():
            yield _text(block.text, "dim" if block.aside else "")
        case Facts():
            yield _facts(block)
        case Commands():
            yield Text("\n".join(map(strip_marks, block.lines)), "cyan")
        case Lines():
            style = "bold underline" if block.heading else ""
            yield Text("\n").join(_text(line.expandtabs(), style) for line in block.lines)
        case DataTable(listing=True):
            yield _table(block, range(len(block.columns)), stacked=False)
        case DataTable():
            while block.brief and not _fits(block, width):
                block = block.brief
            yield from _tables(_marked(block, ascii_only), width)
            if block.note:
                yield Constrain(_text(block.note, "dim"), _PROSE_WIDTH)
        case Chart() if block.table:
            yield from _parts(block.table, width, ascii_only)


def _text(text: str, style: str = "") -> Text:
    return Text.assemble(
        *((p, "bold" if name else "") for p, name in split_marked(text)), style=style
    )


def _facts(facts: Facts) -> RenderableType:
    grid = rich_table.Table.grid(padding=(0, _GAP))
    grid.add_column(max_width=_LABEL_WIDTH, overflow="fold")
    grid.add_column(overflow="fold")
    for label, text in facts.items:
        grid.add_row(_text(label), _text(text), style="dim" if facts.terms else "")
    return grid


def _tables(table: DataTable, width: int) -> Iterator[RenderableType]:
    """Fit a table to the window with no figure cut short.

    Intervals go beside their values if there is room and else under them, and the columns that
    still do not fit are shared evenly among further tables.
    """
    columns = range(len(table.columns))
    if _fits(table, width):
        yield _table(table, columns, stacked=False)
        return
    widths = [_width(table, column, stacked=True) + _GAP for column in columns]
    keys, rest = columns[: table.keys], columns[table.keys :]
    parts = [list(columns)]
    for count in range(1, len(rest) + 1):
        size = math.ceil(len(rest) / count)
        parts = [[*keys, *rest[start : start + size]] for start in range(0, len(rest), size)]
        if all(sum(widths[column] for column in part) - _GAP <= width for part in parts):
            break
    yield from (_table(table, part, stacked=True) for part in parts)


def _fits(table: DataTable, width: int) -> bool:
    columns = range(len(table.columns))
    return sum(_width(table, column, stacked=False) + _GAP for column in columns) - _GAP <= width


def _marked(table: DataTable, ascii_only: bool) -> DataTable:
    """A shade is drawn in characters, so that it shows without colour."""
    marks = ".:+*#" if ascii_only else "·░▒▓█"

    def marked(cell: Cell) -> Cell:
        mark = marks[0 if cell.shade is None else 1 + min(3, int(4 * cell.shade))]
        return cell if cell.value is None else replace(cell, text=f"{cell.text} {mark * 2}")

    if all(cell.shade is None for row in table.rows for cell in row):
        return table

    return replace(table, rows=[list(map(marked, row)) for row in table.rows])


def _heading(table: DataTable, column: int, stacked: bool) -> str:
    """Over a table of many columns, a long name breaks after a hyphen or an equals sign."""
    text = table.columns[column].replace("\n", "?")
    if not stacked or table.keys == 1:
        return text
    room = max(_SHORT_HEADING, *(cell_len(row[column].text) for row in table.rows))
    return re.sub(r"(?<=[-=_:,])(?=\S)", "\n", text) if cell_len(text) > room else text


def _width(table: DataTable, column: int, *, stacked: bool) -> int:
    """What a column needs. Words may wrap, figures may not."""
    cells = [row[column] for row in table.rows]
    text = _heading(table, column, stacked)
    heading = text.split() if stacked else [text]
    if not table.is_numeric(column):
        widest = max(cell_len(strip_marks(text)) for text in (*heading, *(c.text for c in cells)))
        return min(widest, _LABEL_WIDTH)
    texts = [t for c in cells for t in ((c.text, c.interval) if stacked else (inline(c),))]
    return max(map(cell_len, (*heading, *texts)))


def _table(table: DataTable, columns: Sequence[int], *, stacked: bool) -> RenderableType:
    shown = rich_table.Table(
        title=_text(table.title, "italic") if table.title else None,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, _GAP - 1, 0, 0),
        min_width=cell_len(strip_marks(table.title)),
    )
    for column in columns:
        heading = Text("\n").join(map(_text, _heading(table, column, stacked).split("\n")))
        if table.is_numeric(column):
            width = _width(table, column, stacked=stacked)
            shown.add_column(heading, justify="right", width=width, overflow="fold")
        else:
            shown.add_column(heading, overflow="fold")
    for row in table.rows:
        shown.add_row(*(_cell(row[column], stacked) for column in columns))
    return shown


def _cell(cell: Cell, stacked: bool) -> Text:
    text = Text.assemble(_text(cell.text, "bold red" if cell.alarm else _COLOURS[cell.favours]))
    if cell.interval:
        text.append(f"\n{cell.interval}" if stacked else f" ({cell.interval})", "dim")
    return text
