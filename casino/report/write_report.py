"""A report in each format, and on disk."""

import csv
import io
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from casino.report import render_terminal
from casino.report.cells import BLANK
from casino.report.model import (
    Commands,
    CsvOnly,
    DataTable,
    Facts,
    Paragraph,
    Report,
    named,
    strip_marks,
)
from casino.report.render_markdown import chart_file, markdown
from casino.stats.estimates import CEILING, CEILING_KEY
from casino.stats.fair_ceiling import FAIR_CEILING
from casino.support.outputs import Format, check_outputs, escape_formula, write_files

_COLUMNS = ("section", "table", "row", "column", "value", "low", "high")
#: What CSV calls a table, a row or a column that people know by other words.
_KEYS = {
    CEILING: CEILING_KEY,
    FAIR_CEILING: "fair ceiling",
    "The best player and the limits": "The best player and the ceilings",
}


def render(report: Report, form: Format, stem: str | None = None) -> str:
    """The text of a report. `stem` starts the names of the chart files that Markdown links to."""
    match form:
        case Format.table:
            return render_terminal.as_text(report.blocks())
        case Format.html:
            from casino.report.render_html import page  # imports Matplotlib and Jinja

            return page(report)
        case Format.markdown:
            return markdown(report, stem)
        case Format.csv:
            rows = (
                [escape_formula(c) if isinstance(c, str) else c for c in row]
                for row in _rows(report)
            )
            csv.writer(text := io.StringIO(), lineterminator="\n").writerows([_COLUMNS, *rows])
            return text.getvalue()
        case Format.json:
            return json.dumps(report.document(), indent=2, allow_nan=False) + "\n"


def write(report: Report, form: Format, path: Path) -> None:
    """Write the report, and beside Markdown its charts. All is rendered before any is written."""
    charts = report.charts(report.shown()) if form is Format.markdown else []
    beside = [path.with_name(chart_file(path.stem, chart)) for chart in charts]
    check_outputs("--out", path, *beside)
    files = {path: render(report, form, path.stem)}
    if charts:
        from casino.report.render_chart import svgs

        files |= zip(beside, svgs(charts), strict=True)
    write_files(files)


def records(report: Report) -> list[dict[str, object]]:
    """Return the rows of the CSV as dictionaries."""
    return [dict(zip(_COLUMNS, row, strict=True)) for row in _rows(report)]


def _rows(report: Report) -> Iterator[list[object]]:
    """One row for each figure, so that every table fits the same columns."""

    def texts(*words: str) -> list[object]:
        marked = (word.replace(named(CEILING), CEILING_KEY) for word in words)
        return [_KEYS.get(word) or strip_marks(word) for word in marked]

    yield [*texts(report.title, "", "Finding", "", report.finding), None, None]
    for section in report.whole():
        opened = (each.blocks if isinstance(each, CsvOnly) else [each] for each in section.blocks)
        for block in chain.from_iterable(opened):
            if isinstance(block, DataTable) and not block.repeats:
                for place, (first, *row) in enumerate(block.rows):
                    name = block.names[place] if block.names else first.text
                    for column, cell in zip(block.columns[1:], row, strict=True):
                        where = texts(section.heading, block.title, name, column)
                        words = [None] if cell is BLANK else texts(cell.text)
                        value = words if cell.value is None else [cell.value]
                        yield [*where, *value, cell.low, cell.high]
            elif isinstance(block, Facts) and not block.terms:
                for label, text in block.items:
                    yield [*texts(section.heading, "", label, "", text), None, None]
            elif isinstance(block, Paragraph) and block.caution:
                yield [*texts(section.heading, "", "Caution", "", block.text), None, None]
            elif isinstance(block, Commands):
                for line in block.lines:
                    yield [*texts(section.heading, "", "Command", "", line), None, None]
