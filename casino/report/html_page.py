"""A report as one HTML file, with its style and charts inside and no script."""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from casino.report.drawing import svg
from casino.report.model import Block, Chart, Report, pieces, plain

#: HTML needs no namespaces, and Matplotlib's ids for groups would repeat from chart to chart.
_UNWANTED = re.compile(r' xmlns(?::xlink)?="[^"]*"|(?<=<g) id="[^"]*"')


def page(report: Report) -> str:
    return _templates().get_template("report.html").render(report=report)


def fragment(blocks: Sequence[Block]) -> str:
    """To stand in another's page, such as a notebook, in that page's style."""
    return _templates().get_template("fragment.html").render(blocks=blocks)


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("casino.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        prose=_prose, plain=plain, picture=_picture, kind=lambda block: type(block).__name__
    )
    return templates


def _prose(text: str) -> Markup:
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(p) if is_name else escape(p) for p, is_name in pieces(text))


def _picture(chart: Chart) -> Markup:
    """Matplotlib escapes the text in a chart."""
    return Markup(_UNWANTED.sub("", svg(chart)))
