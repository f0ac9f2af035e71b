"""A report as plain data, which every renderer walks.

All strings are text, never markup, and each renderer escapes them. The one exception is `named`,
which marks the name of a policy or game with two control characters that no format can misread.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Json = dict[str, Any]

_NAMED = re.compile("\x02([^\x02\x03]*)\x03")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def named(name: str) -> str:
    """Mark a name, so that `casino` the game stands out from the word."""
    return f"\x02{name}\x03"


def split_marked(text: str) -> Iterator[tuple[str, bool]]:
    """Split text into (piece, whether it is a name), with no control character left in."""
    for index, piece in enumerate(_NAMED.split(text)):
        if piece:
            yield _CONTROL.sub("?", piece), index % 2 == 1


def strip_marks(text: str) -> str:
    """Return text without the marks of `named`, or any other control character."""
    return "".join(piece for piece, _ in split_marked(text))


@dataclass(frozen=True)
class Cell:
    """What a reader sees in a table, with the unrounded numbers behind it."""

    text: str
    interval: str = ""
    value: float | None = None
    low: float | None = None
    high: float | None = None
    #: The side that the whole interval favours. It only repeats what the sign already says.
    favours: Literal["player", "house", ""] = ""
    #: Something is wrong, and the reader must not miss it.
    alarm: bool = False
    #: In a heat map, how deep its colour is, from 0 to 1.
    shade: float | None = None


@dataclass(frozen=True)
class Paragraph:
    """Running text."""

    text: str
    #: A remark on method, set smaller than the rest.
    aside: bool = False
    #: It bears on the figures, so even CSV keeps it. Unless it is an aside, it warns of a danger.
    caution: bool = False


@dataclass(frozen=True)
class Facts:
    """Labelled lines: what was run or, as `terms`, what words mean."""

    items: Sequence[tuple[str, str]]
    terms: bool = False


@dataclass(frozen=True)
class Commands:
    """Commands to copy, which are never wrapped."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Lines:
    """Text that is laid out already, and is not wrapped."""

    lines: Sequence[str]
    heading: bool = False


@dataclass(frozen=True)
class DataTable:
    """Rows of cells. The first cell of each row names it, or the first `keys` cells."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    #: Detail for look-up: closed at first on the page.
    folded: bool = False
    #: Records and not figures. The terminal wraps its cells, and keeps its columns together.
    listing: bool = False
    keys: int = 1
    #: What CSV calls the rows, if not their first cells.
    names: Sequence[str] = ()
    #: What the terminal shows where this would not fit with a line for each row.
    brief: "DataTable | None" = None
    #: What the terminal says under it.
    note: str = ""
    #: Other tables have its figures, so CSV leaves it out.
    repeats: bool = False

    def is_numeric(self, column: int) -> bool:
        return any(row[column].value is not None for row in self.rows)

    def numeric_columns(self) -> list[bool]:
        return list(map(self.is_numeric, range(len(self.columns))))


@dataclass(frozen=True)
class KeyFigures:
    """The few figures that a page sets large, each under its label. Other formats have tables."""

    items: Sequence[tuple[str, Cell]]


@dataclass(frozen=True)
class Chart:
    """A picture of figures that a table also holds."""

    #: Lower-case words and hyphens, for the file that Markdown links to.
    slug: str
    caption: str
    draw: Callable[["Figure"], None]
    #: In inches, at a width of `drawing.WIDTH`.
    height: float = 2.8
    #: What the terminal shows in the picture's place.
    table: DataTable | None = None


@dataclass(frozen=True)
class CsvOnly:
    """What only CSV holds, since a reader has no use for it or is told it elsewhere."""

    blocks: Sequence["Block"]


Block = Paragraph | Facts | Commands | Lines | DataTable | KeyFigures | Chart | CsvOnly


@dataclass(frozen=True)
class Section:
    """A titled part of a report."""

    title: str
    blocks: Sequence[Block]
    #: The game that it is about, in a report on several.
    part: str = ""
    #: On a sheet, it stands beside the next or the last.
    half_width: bool = False

    @property
    def heading(self) -> str:
        return f"{self.part}: {self.title}" if self.part else self.title


@dataclass(frozen=True, kw_only=True)
class Appendix:
    """The rest of a report, which is worked out only for a format that holds it.

    The page folds it, text has it if the report is `full`, and CSV and JSON always do.
    """

    #: What it has, to end the sentence "--full adds".
    about: str
    sections: Callable[[], Sequence[Section]]
    #: What CSV holds, where that is more than `sections`.
    all_sections: Callable[[], Sequence[Section]] | None = None
    data: Callable[[], Mapping[str, Any]] = dict
    #: False if it would make a page too heavy, so that only a full one has it.
    on_page: bool = True


@dataclass(frozen=True, kw_only=True)
class Report:
    """A headline and its sections, with the same figures as JSON."""

    title: str
    #: The answer in a sentence or two, which comes before all else.
    finding: str
    #: The first screen. It repeats figures of the sections, so CSV leaves it out.
    summary: Sequence[Block] = ()
    sections: Sequence[Section] = ()
    #: The same figures for programs, as `--format json` writes them.
    data: Mapping[str, Any] = field(default_factory=dict)
    appendix: Appendix | None = None
    full: bool = False
    #: A sheet to print on one page. Nothing in it is folded or left out.
    one_page: bool = False
    #: A file of `templates/` with more styles for the sheet.
    stylesheet: str = ""

    def whole(self) -> list[Section]:
        """Every section, as CSV holds them."""
        rest = self.appendix
        return [*self.sections, *((rest.all_sections or rest.sections)() if rest else ())]

    def shown(self) -> list[Section]:
        """The sections that text has."""
        return [*self.sections, *(self.appendix.sections() if self.appendix and self.full else ())]

    def left_out(self) -> list[Block]:
        """Say how to get the sections that are not `shown`."""
        if self.full or not self.appendix:
            return []
        return [Paragraph(f"{named('--full')} adds {self.appendix.about}.", aside=True)]

    def document(self) -> dict[str, Any]:
        more = self.appendix.data() if self.appendix else {}
        return {**self.data, **more, "finding": strip_marks(self.finding)}

    def blocks(self) -> list[Block]:
        """What text has of it, in a row, titles included."""
        blocks = [Lines([self.title], heading=True), Paragraph(self.finding), *self.summary]
        for section in self.shown():
            blocks += [Lines([section.heading], heading=True), *section.blocks]
        return [*blocks, *self.left_out()]

    def charts(self, sections: Sequence[Section]) -> list[Chart]:
        """Those of the summary and of these sections."""
        blocks = [*self.summary, *(block for section in sections for block in section.blocks)]
        return [block for block in blocks if isinstance(block, Chart)]
