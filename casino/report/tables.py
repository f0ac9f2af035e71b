"""The tables that the first screen, the full report and the study have in common."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from casino.report import cells, wording
from casino.report.model import Block, Cell, CsvOnly, DataTable, Paragraph, named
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
    "Mean outlay": ("outlay", cells.money),
    "Deals bought": ("bought_rate", cells.percent),
    "Mean redeals": ("mean_redeals", cells.number),
    "Clear rate": ("clear_rate", cells.percent),
    "Profit rate": ("profit_rate", cells.percent),
    "Push rate": ("push_rate", cells.percent),
    "Fair price": ("fair_price", cells.money),
    "Fair pay per card": ("fair_per_card", cells.money),
    "Standard deviation": ("standard_deviation", cells.money),
    "Volatility index": ("volatility_index", cells.number),
}
_SHORT = {"Policy": "Player", "Mean cards": "Cards", "Clear rate": "Clears"}
_SHORT |= {"Mean outlay": "Outlay", "Deals bought": "Bought", "Mean redeals": "Redeals"}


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


def of_outlay(game: Analysis) -> list[str]:
    """Name the measures of what a hand costs, as far as that varies."""
    paytable = game.paytable
    parts = {"Deals bought": paytable.instalments_cents, "Mean redeals": paytable.redeal_fee_cents}
    return ["Mean outlay", *filter(parts.get, parts)] if game.outlay_varies else []


def shows_fair(game: Analysis) -> bool:
    """Whether a first screen has the limit for fair play. The study's must be the lower limit."""
    is_asked_for = not all(run.published for run in game.runs)
    return game.fair is not None and (is_asked_for or fair_is_lower(game))


def fair_is_lower(game: Analysis) -> bool:
    """Whether the limit for fair play has the lower top, and the lower estimate or the proof.

    Its estimate counts an undecided deal at its bound, and the solver's at the cards found.
    """
    fair, seeing, verdict = game.fair, game.ceiling, game.verdict
    if fair is None or verdict.ceiling is not fair:
        return False
    return seeing is None or fair.ev.value <= seeing.ev.value or verdict.word == "safe"


def players(game: Analysis) -> DataTable:
    """The table of the players and the limits.

    To keep a line a row, the terminal drops ranges, and then as many columns as the wager adds.
    """
    added = of_outlay(game)
    names = ["House edge", "Expected value", *added, "Mean cards", "Clear rate"]
    shown = game.with_fair(game.everyone) if shows_fair(game) else game.everyone
    table = measures("", shown, names if game.priced else names[-1:])
    columns, brief = [_SHORT.get(name, name) for name in table.columns], None
    shapes = [(2, len(columns) - dropped) for dropped in range(len(added), 0, -1)]
    shapes += [(ranged, len(columns)) for ranged in range(2, 4 if added else len(columns) + 1)]
    for ranged, kept in shapes:
        rows = [
            [*row[:ranged], *(replace(c, interval="") for c in row[ranged:kept])]
            for row in table.rows
        ]
        brief = replace(table, columns=columns[:kept], rows=rows, brief=brief)
    assert brief
    return brief


def differences(title: str, pairs: Sequence[PairedComparison]) -> DataTable:
    """Tabulate paired differences, each with the deals won and its verdict."""
    rows = [
        [
            Cell(f"{pair.a.name} - {pair.b.name}"),
            cells.money(pair.corrected, signed=True),
            *(cells.count(n) if pair.paired_hands else cells.BLANK for n in pair.won_lost_drawn),
            Cell(wording.verdict(pair)),
        ]
        for pair in pairs
    ]
    return DataTable(title, ["Pair", "Difference a hand", "Won", "Lost", "Drawn", "Verdict"], rows)


def comparisons(
    title: str, pairs: Sequence[PairedComparison], names: Sequence[str] = ()
) -> Iterator[Block]:
    """Show `differences` to a reader, with a verdict in words only for the first close call."""
    table = differences(title, pairs)
    yield CsvOnly([table])
    rows = [
        [Cell(names[place]) if names else row[0], *row[1:-1]]
        for place, row in enumerate(table.rows)
    ]
    columns = ["Against" if names else "Pair", *table.columns[1:-1]]
    yield DataTable(title, columns, rows, repeats=True)
    close = [place for place, pair in enumerate(pairs) if not pair.better]
    verdicts = [
        f"{named(rows[place][0].text)}: {wording.verdict(pair)}."
        for place, pair in enumerate(pairs)
        if place in close[:1] or pair.overrules_own_figures
    ]
    if close[1:]:
        verdicts.append(f"{len(close) - 1:,} more cannot be called: see the ranges that include 0.")
    if verdicts:
        yield Paragraph(" ".join(verdicts))


def neighbours(analysis: Analysis) -> list[PairedComparison]:
    """Pair each policy with the next best."""
    return [analysis.compare(a, b) for a, b in pairwise(analysis.ranked)]
