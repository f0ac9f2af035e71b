"""A report as Markdown, in the dialect that GitHub shows."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from casino.report.cells import inline
from casino.report.model import (
    Block,
    Chart,
    Commands,
    DataTable,
    Facts,
    Lines,
    Paragraph,
    Report,
    split_marked,
    strip_marks,
)

#: Dollar signs are here because GitHub reads "$52 ... $5" as mathematics.
_SPECIAL = re.compile(r"[\\`*_\[\]|$~#]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
#: Where a paragraph would start a list, or a bare address would become a link.
_BY_POSITION = re.compile(r"^[-+](?= )|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )|:(?=//)|(?<=www)\.")
_SAFE_AS_CODE = re.compile(r"[\w=:,.()$ -]+")


def chart_file(stem: str, chart: Chart) -> str:
    """Name the SVG file that holds a chart, beside the report."""
    return f"{stem}-{chart.slug}.svg"


def markdown(report: Report, stem: str | None) -> str:
    """Render a report. Charts link to `chart_file(stem, chart)`, or need a `stem` to be shown."""
    parts = [f"# {escaped(report.title)}", escaped(report.finding)]
    parts += _all_parts(report.summary, stem)
    for section in report.shown():
        parts += [f"## {escaped(section.heading)}", *_all_parts(section.blocks, stem)]
    parts += _all_parts(report.left_out(), stem)
    return "\n\n".join(parts) + "\n"


def escaped(text: str) -> str:
    """Escape text, so that none of it is read as Markdown or HTML."""

    def piece(words: str, is_name: bool) -> str:
        if is_name and _SAFE_AS_CODE.fullmatch(words):
            return f"`{words}`"
        return _SPECIAL.sub(r"\\\g<0>", words).translate(_ENTITIES)

    return _BY_POSITION.sub(
        r"\\\g<0>", "".join(piece(*each) for each in split_marked(text.strip()))
    )


def table(block: DataTable) -> str:
    """Render a table, with its figures to the right."""
    rule = ["---:" if block.is_numeric(n) else "---" for n in range(len(block.columns))]
    body = [[escaped(inline(cell)) for cell in row] for row in block.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (map(escaped, block.columns), rule, *body))


def _all_parts(blocks: Sequence[Block], stem: str | None) -> list[str]:
    return [part for block in blocks for part in _parts(block, stem)]


def _parts(block: Block, stem: str | None) -> Iterator[str]:
    match block:
        case Paragraph():
            yield escaped(block.text)
        case Facts():
            yield "\n".join(f"- **{escaped(name)}**: {escaped(text)}" for name, text in block.items)
        case Commands():  # indented, since a fence could be closed by what stands inside it
            yield "\n".join(f"    {strip_marks(line)}" for line in block.lines)
        case Lines(heading=True):
            yield from (f"## {escaped(line)}" for line in block.lines)
        case DataTable():
            if block.title:
                yield f"### {escaped(block.title)}"
            yield table(block)
        case Chart() if stem is not None:
            yield f"![{escaped(strip_marks(block.caption))}]({quote(chart_file(stem, block))})"
            yield f"*{escaped(block.caption)}*"
