"""The house edge of several games as a map: a picture, and shaded cells for the terminal."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from casino.report import cells, charts, tables
from casino.report.model import Cell, Chart, DataTable, strip_marks
from casino.report.varied_options import RULES, GameSet, LabelledGame
from casino.stats.estimates import PlayerEstimates

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Values = tuple[str, ...]

#: With more than this there is no room for a figure in each square, or a label on each line.
_MOST_COLUMNS, _MOST_ROWS = 8, 64
#: More rows than this are traded for columns, where they can be.
_HANDY_ROWS = 16
_LONGEST_LABEL = 26
_PALEST, _DEEPEST = 0.12, 0.68


@dataclass(frozen=True)
class _Map:
    #: What the rows and the columns stand for. Columns that stand for nothing are players.
    down: Sequence[str]
    across: Sequence[str]
    rows: Sequence[Values]
    columns: Sequence[Values]
    squares: Mapping[tuple[Values, Values], Cell]
    subject: str


def heat_map(varied: GameSet, slug: str) -> Chart:
    """Map the edge by two groups of options where they fill a grid, or else by player."""
    found = _shaded(_by_options(varied) or _by_player(varied))
    caption = (
        f"{found.subject}, in per cent. Orange and positive: the house is ahead. Blue and "
        "negative: the player is. Grey, or a question mark: the interval includes zero."
    )
    if sizes := [abs(c.value) for c in found.squares.values() if c.value and c.favours]:
        caption += f" The shade deepens from {min(sizes):.1%} to {max(sizes):.1%}, on either side."
    top = 0.55 + 0.18 * len(found.across) if found.across else 1.4
    height = top + 0.3 * min(len(found.rows), _MOST_ROWS)
    table = _table(found) if found.across else None  # by player, it would repeat the overview
    return Chart(slug, caption, partial(_draw, found), height, table=table)


def _by_options(varied: GameSet) -> _Map | None:
    """Some options down and the others across, if the games fill half of such a grid."""
    sizes = {key: len({each.values[key] for each in varied.variants}) for key in varied.axes}
    if len(sizes) < 2:
        return None
    across = _across(sizes)
    down = [key for key in sizes if key not in across]
    best = {
        (_values(each, down), _values(each, across)): each.strongest
        for each in varied.variants
        if each.swept_players
    }
    rows, columns = (list(dict.fromkeys(place[side] for place in best)) for side in (0, 1))
    if len(best) < len(varied.variants) or 2 * len(best) <= len(rows) * len(columns):
        return None
    squares = {place: _square(player) for place, (_, player) in best.items()}
    return _Map(down, across, rows, columns, squares, f"House edge against {varied.strongest}")


def _across(sizes: Mapping[str, int]) -> list[str]:
    """The longest option that fits, and others while the rows are too many."""
    keys = sorted(sizes, key=lambda key: (key != RULES, sizes[key]))[::-1]
    fitting = [key for key in keys if sizes[key] <= _MOST_COLUMNS]
    chosen = fitting[:1] or keys[-1:]
    for key in fitting[1:]:
        columns = math.prod(sizes[each] for each in chosen)
        rows = math.prod(sizes.values()) // columns
        if rows > _HANDY_ROWS and columns * sizes[key] <= _MOST_COLUMNS:
            chosen.append(key)
    return [key for key in sizes if key in chosen]


def _by_player(varied: GameSet) -> _Map:
    rows = {_values(each, varied.axes): each for each in varied.variants}
    down = varied.axes
    if len(rows) < len(varied.variants):
        down, rows = [RULES], {(each.label,): each for each in varied.variants}
    squares: dict[tuple[Values, Values], Cell] = {
        (row, (name,)): _square(player)
        for row, each in rows.items()
        for name, player in each.players.items()
        if not player.clears_only
    }
    return _Map(down, [], list(rows), [(name,) for name in varied.players], squares, "House edge")


def _values(variant: LabelledGame, keys: Sequence[str]) -> Values:
    return tuple(variant.values[key] for key in keys)


def _square(player: PlayerEstimates) -> Cell:
    edge = player.house_edge
    size = abs(edge.value)
    places = max(cells.decimals(100 * edge.margin, int(size < 1)), (size < 0.01) + (size < 0.0005))
    marks = tables.REPRICED * bool(player.played_for) + "?" * (not edge.sign)
    return replace(cells.edge(edge), text=f"{100 * edge.value:+.{places}f}{marks}", interval="")


def _shaded(found: _Map) -> _Map:
    """By the root of the size, so that one runaway game does not leave the others all pale."""
    sure = {place: c for place, c in found.squares.items() if c.favours}
    roots = {place: math.sqrt(abs(cell.value or 0)) for place, cell in sure.items()}
    low, high = min(roots.values(), default=0), max(roots.values(), default=0)
    # Differences that the intervals would cover must not take up the whole scale.
    noise = max(((c.high or 0) - (c.low or 0) for c in sure.values()), default=0)
    span = max(high, math.sqrt(low**2 + 2 * noise)) - low
    shaded = {
        place: replace(cell, shade=(roots[place] - low) / span if span else 0.0)
        for place, cell in sure.items()
    }
    return replace(found, squares={**found.squares, **shaded})


def _table(found: _Map) -> DataTable:
    headings = [_spelled(found.across, column) for column in found.columns]
    rows = [
        [*map(Cell, row), *(found.squares.get((row, c), cells.BLANK) for c in found.columns)]
        for row in found.rows
    ]
    note = "In per cent. The house is ahead above 0, and the mark is denser farther from 0."
    title = f"Heat map: {found.subject[0].lower()}{found.subject[1:]}"
    return DataTable(title, [*found.down, *headings], rows, keys=len(found.down), note=note)


def _spelled(keys: Sequence[str], values: Values) -> str:
    return " ".join(v if k == RULES else f"{k}={v}" for k, v in zip(keys, values, strict=True))


def _draw(found: _Map, figure: "Figure") -> None:
    from matplotlib.colors import to_rgba

    axes = figure.subplots()
    roomy = len(found.columns) <= _MOST_COLUMNS and len(found.rows) <= _MOST_ROWS
    colours = np.zeros((len(found.rows), len(found.columns), 4))
    for y, row in enumerate(found.rows):
        for x, column in enumerate(found.columns):
            if cell := found.squares.get((row, column)):
                hue = {"house": charts.HOUSE, "player": charts.PLAYER}.get(cell.favours)
                depth = _PALEST + (_DEEPEST - _PALEST) * (cell.shade or 0)
                colours[y, x] = to_rgba(hue or charts.NEUTRAL, depth)
                if roomy:
                    axes.text(x, y, cell.text, ha="center", va="center_baseline", fontsize=9.5)
    corners = [np.arange(len(side) + 1) - 0.5 for side in (found.columns, found.rows)]
    axes.pcolormesh(*corners, colours, edgecolors="white", linewidth=1.5 if roomy else 0.2)
    _label(axes, found)


def _wrapped(label: str) -> str:
    return "\n".join(
        textwrap.wrap(strip_marks(label), _LONGEST_LABEL, max_lines=2, placeholder="...")
    )


def _label(axes: "Axes", found: _Map) -> None:
    rows = [_spelled(found.down, row) for row in found.rows]
    if max(map(len, rows)) > _LONGEST_LABEL and len(found.down) > 1:
        rows = [", ".join(row) for row in found.rows]
        axes.set_ylabel(", ".join(found.down), loc="top")
    every = math.ceil(len(rows) / _MOST_ROWS)
    labels = [_wrapped(row) for row in rows[::every]]
    axes.set_yticks(range(0, len(rows), every), labels)
    columns = ["\n".join(map(charts.short, column)) for column in found.columns]
    every = math.ceil(len(columns) / (2 * _MOST_COLUMNS))
    widest = max(len(line) for column in columns for line in column.splitlines() or [""])
    upright = widest * len(columns[::every]) > 36
    labels = [column.replace("\n", ", ") if upright else column for column in columns[::every]]
    axes.set_xticks(range(0, len(columns), every), labels, rotation=90 * upright)
    axes.set_xlabel(", ".join(found.across))
    axes.xaxis.set_label_position("top")
    axes.invert_yaxis()
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
