"""A report, to read, to draw from or to write to a file."""

import os
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING

from casino.api.result_base import Displayable, Json
from casino.report import write_report
from casino.report.formats import FOLDER, file_name, format_for, is_folder, read_format
from casino.report.model import Block, Report, strip_marks
from casino.support.errors import InputError, quoted, suggest

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class FullReport(Displayable):
    """The result of `report`, which can be shown, rendered, charted or written to a file."""

    def __init__(self, report: Report, subject: str) -> None:
        """`subject` names its file, where the caller gives only a folder."""
        self._report, self._subject = report, subject
        #: The answer in a sentence or two.
        self.finding = strip_marks(report.finding)

    def to_dict(self) -> Json:
        return deepcopy(self._report.document())

    def to_records(self) -> list[Json]:
        return write_report.records(self._report)

    def render(self, format: str = "html") -> str:
        return write_report.render(self._report, read_format(format))

    def write(self, path: str | os.PathLike[str] | None = None, format: str | None = None) -> Path:
        """Write it to a file or into a folder, by default `reports`, and return the file."""
        out = f"{FOLDER}/" if path is None else os.fspath(path)
        form, target = read_format(format) if format else format_for(out), Path(out).expanduser()
        if is_folder(out):
            target /= file_name(self._subject, form)
        write_report.write(self._report, form, target)
        return target

    def charts(self) -> dict[str, "Figure"]:
        return {
            each.slug: self.chart(each.slug) for each in self._report.charts(self._report.whole())
        }

    def chart(self, name: str | None = None) -> "Figure":
        from casino.report.render_chart import figure  # imports Matplotlib

        report = self._report
        charts = {chart.slug: chart for chart in report.charts(report.sections)}
        if name is not None and name not in charts:
            charts = {chart.slug: chart for chart in report.charts(report.whole())}
        if not charts:
            raise InputError("there is nothing to chart; give it some hands with payouts")
        if name is not None and name not in charts:
            raise InputError(f"there is no chart {quoted(name)}; {suggest(name, charts)}")
        return figure(charts[name or next(iter(charts))])

    def _blocks(self) -> Sequence[Block]:
        return self._report.blocks()

    def _repr_html_(self) -> str:
        from casino.report.render_html import fragment

        return fragment(self._report.blocks())
