"""What `casino design` prints: the edge that was confirmed, the pays, and who gets what."""

from collections.abc import Iterator

from casino.game.paytable import MOST_RECITED
from casino.inputs.paytables.toml_form import toml_lines
from casino.report import cells, wording
from casino.report.model import Block, Cell, DataTable, Lines, Paragraph, named, strip_marks
from casino.stats.analysis import Analysis
from casino.stats.awards import ParFigures
from casino.support.phrases import counted, format_ranges


def finding(game: Analysis) -> str:
    """Give the edge in plain text, for a comment in the paytable's file."""
    return strip_marks(_finding(game))


def blocks(game: Analysis, target: float) -> Iterator[Block]:
    """Lay out a design from the runs that confirmed it."""
    yield Paragraph(_finding(game))
    paytable = game.paytable
    if max(len(paytable.tiers_cents), len(paytable.pays_cents)) > MOST_RECITED:
        yield from map(Paragraph, toml_lines(paytable))
    else:
        yield Lines(toml_lines(paytable))
    rows = [
        [Cell(each.player.name), *map(cells.percent, (each.return_to_player, each.profit_rate))]
        + [Cell(cells.money(each.player.outlay).text)] * each.player.outlay_varies
        for each in map(ParFigures, game.strongest_first)
    ]
    yield DataTable(
        "", ["Policy", "Return to player", "Profit rate", "Outlay"][: len(rows[0])], rows
    )
    if recorded := format_ranges(run.id for run in game.runs if run.id):
        command = named(f"casino report {recorded}")
        yield Paragraph(f"For the risks of a session, and all else: {command}", aside=True)
    player = game.strongest_first[0]
    if target > 0 and player.house_edge.sign <= 0:
        needed = player.hands * (2 * player.house_edge.margin / target) ** 2
        yield Paragraph(
            "These hands are too few to show that the house is ahead. "
            f"Design again with --hands {float(f'{needed:.1e}'):.0f} or so.",
            caution=True,
        )


def _finding(game: Analysis) -> str:
    player = game.strongest_first[0]
    edge = cells.inline(cells.edge(player.house_edge, most=2))
    edge += f" of a mean outlay of {cells.money(player.outlay).text}" * player.outlay_varies
    return (
        f"On {named(game.rules.name)} at {wording.price_alone(game.paytable)} a pack, these pays "
        f"keep {edge} against {named(player.name)}, on {counted(player.hands, 'fresh deal')}."
    )
