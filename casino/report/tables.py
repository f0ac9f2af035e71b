"""The tables that the summary, the full report and the study have in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from casino.report import cells, wording
from casino.report.model import Cell, DataTable
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates
from casino.stats.fair_ceiling import FairCeiling
from casino.stats.intervals import Estimate
from casino.stats.paired_comparison import PairedComparison

#: Marks a figure of a policy that played for another paytable.
REPRICED = "*"
#: By heading: the estimate's name in `PlayerEstimates`, and how it is shown.
MEASURES: Mapping[str, tuple[str, Callable[[Estimate], Cell]]] = {
    "Expected value": ("ev", cells.result),
    "House edge": ("house_edge", cells.edge),
    "Return to player": ("return_to_player", partial(cells.percent, most=3)),
    "Mean cards": ("mean_cards", cells.number),
    "Clear rate": ("clear_rate", cells.percent),
    "Profit rate": ("profit_rate", cells.percent),
    "Push rate": ("push_rate", cells.percent),
    "Fair price": ("fair_price", cells.money),
    "Fair pay per card": ("fair_per_card", cells.money),
    "Standard deviation": ("standard_deviation", cells.money),
    "Volatility index": ("volatility_index", cells.number),
}


def measure(figures: PlayerEstimates | FairCeiling | None, heading: str) -> Cell:
    """Show one of a player's estimates by its column's heading, or a dash if it has none."""
    if figures is None:
        return cells.BLANK
    if heading == "Hands":
        return cells.count(figures.hands)
    name, show = MEASURES[heading]
    estimate = getattr(figures, name) if figures.has(name) else None
    cell = show(estimate) if estimate else cells.BLANK
    in_doubt = figures.played_for and name in ("ev", "house_edge")
    return repriced(cell) if in_doubt else cell


def repriced(cell: Cell) -> Cell:
    """Mark a figure whose policy played for another paytable."""
    return replace(cell, text=f"{cell.text}{REPRICED}")


def measures(
    title: str, players: Sequence[PlayerEstimates | FairCeiling], names: Sequence[str]
) -> DataTable:
    """A row for each player, a column for each measure."""
    rows = [[Cell(p.name), *(measure(p, name) for name in names)] for p in players]
    return DataTable(title, ["Policy", *names], rows)


def differences(title: str, pairs: Sequence[PairedComparison]) -> DataTable:
    """Tabulate paired differences, each with its verdict."""
    rows = [
        [
            Cell(f"{pair.a.name} - {pair.b.name}"),
            cells.money(pair.corrected, signed=True),
            Cell(wording.verdict(pair)),
        ]
        for pair in pairs
    ]
    return DataTable(title, ["Pair", "Difference a hand", "Verdict"], rows)


def neighbours(analysis: Analysis) -> list[PairedComparison]:
    """Pair each policy with the next best."""
    return [analysis.compare(a, b) for a, b in pairwise(analysis.ranked)]
