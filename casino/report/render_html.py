"""A report as one HTML file, with its style and charts inside and no script."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from casino.report.model import Block, Chart, DataTable, Report, split_marked, strip_marks
from casino.report.render_chart import svgs

#: HTML needs no namespaces, and Matplotlib's ids for groups would repeat from chart to chart.
_UNWANTED = re.compile(r' xmlns(?::xlink)?="[^"]*"|(?<=<g) id="[^"]*"')
#: A cell of more letters than this may wrap.
_LONGEST_LINE = 14


def page(report: Report) -> str:
    """Render a report as a whole page."""
    rest = report.appendix
    folded = rest.sections() if rest and (rest.on_page or report.full) else ()
    templates = _templates(report.charts([*report.sections, *folded]))
    if report.one_page:
        return templates.get_template("sheet.html").render(report=report)
    folds = [(name, list(some)) for name, some in groupby(folded, lambda s: s.part or s.title)]
    return templates.get_template("report.html").render(report=report, folds=folds)


def fragment(blocks: Sequence[Block]) -> str:
    """Render blocks to stand in another's page, such as a notebook, in that page's style."""
    charts = [block for block in blocks if isinstance(block, Chart)]
    return _templates(charts).get_template("fragment.html").render(blocks=blocks)


def _templates(charts: Sequence[Chart]) -> Environment:
    drawn = dict(zip(map(id, charts), svgs(charts), strict=True))

    def picture(chart: Chart) -> Markup:
        """Matplotlib escapes the text in a chart."""
        return Markup(_UNWANTED.sub("", drawn[id(chart)]))

    templates = Environment(
        loader=PackageLoader("casino.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(prose=_prose, plain=strip_marks, picture=picture, letters=_letters)
    templates.filters.update(halves=_halves, kind=lambda block: type(block).__name__)
    return templates


def _letters(table: DataTable) -> int:
    """About how many digits wide a table must be. With less room, the style stacks each row."""

    def width(column: int) -> float:
        cells = [row[column] for row in table.rows]
        words = re.split("[ -]", table.columns[column])
        texts = [min(len(strip_marks(cell.text)), _LONGEST_LINE) for cell in cells]
        intervals = [0.7 * len(cell.interval) for cell in cells]
        return max(*texts, *intervals, 0.9 * max(map(len, words))) + 1.3

    return round(sum(map(width, range(len(table.columns)))))


def _halves(table: DataTable) -> list[DataTable]:
    """Cut a long table in two, to stand side by side on a sheet."""
    middle = (len(table.rows) + 1) // 2
    return [replace(table, rows=rows) for rows in (table.rows[:middle], table.rows[middle:])]


def _prose(text: str) -> Markup:
    code = Markup("<code>{}</code>")
    return Markup().join(
        code.format(p) if is_name else escape(p) for p, is_name in split_marked(text)
    )
