"""A designer's questions about many games: a table for each, with a row for each game."""

from collections.abc import Callable, Iterator, Sequence

from casino.report import cells, design_section, games_overview, wording
from casino.report.design_section import MIX, DesignAnswers
from casino.report.model import Block, Cell, DataTable, Paragraph
from casino.report.varied_options import GameSet, LabelledGame
from casino.stats.fair_ceiling import FAIR_CEILING
from casino.support.phrases import counted
from casino.support.progress import map_with_progress

#: A game's cells by their columns. Any that it lacks is left blank.
_Row = dict[str, Cell]


def blocks(varied: GameSet, found: Sequence[DesignAnswers]) -> Iterator[Block]:
    """Tabulate the answers, given those for each of the games."""
    asked, pairs = found[0].asked, list(zip(varied.variants, found, strict=True))

    def table(
        title: str, columns: Sequence[str], row: Callable[[LabelledGame, DesignAnswers], _Row]
    ) -> DataTable:
        answered = map_with_progress(lambda pair: row(*pair), pairs, "Answering", "games")
        rows = [[each.get(name, cells.BLANK) for name in columns] for each in answered]
        return games_overview.by_game(varied, title, columns, rows)

    with_mix = [*varied.players, *[MIX] * bool(asked.mix)]
    if asked.mix:
        yield table(f"Against a mix of {wording.shares(asked.mix)}", _OF_MIX, _mix)
    if asked.target_edge is not None:
        title = f"Price of a pack for a house edge of {wording.level(asked.target_edge)}"
        fair = [FAIR_CEILING] * any(each.game.fair for each in varied.variants)
        yield table(title, [*with_mix, *fair], _prices)
    if asked.ruin is not None:
        risk = f"a {wording.level(asked.ruin)} risk of ruin in {counted(found[0].hands, 'hand')}"
        ceilings = {each.game.ceiling.name for each in varied.variants if each.game.ceiling}
        policies = [name for name in varied.players if name not in ceilings]
        yield table(f"The player's bankroll for {risk}", policies, _players_bankrolls)
        against = [name for name in with_mix if name not in ceilings]
        yield table(f"The house's bankroll for {risk}", against, _houses_bankrolls)
    for text in games_overview.merge_cautions(varied, [each.cautions() for each in found]):
        yield Paragraph(text, caution=True)


_OF_MIX = ("Expected value", "House edge")


def _mix(_: LabelledGame, found: DesignAnswers) -> _Row:
    if (mix := found.mix) is None:
        return {}
    figures = cells.result(mix.ev), cells.edge(mix.house_edge)
    return {
        name: design_section.marked(cell, mix) for name, cell in zip(_OF_MIX, figures, strict=True)
    }


def _prices(variant: LabelledGame, found: DesignAnswers) -> _Row:
    edge = found.asked.target_edge
    assert edge is not None
    row = {
        name: design_section.price_cell(player, edge)
        for name, player in variant.players.items()
        if not player.clears_only
    }
    if variant.game.fair:
        row[FAIR_CEILING] = design_section.price_cell(variant.game.fair, edge)
    if found.mix:
        row[MIX] = design_section.mix_price_cell(found.mix, edge)
    return row


def _bankrolls(variant: LabelledGame, found: DesignAnswers, side: int) -> _Row:
    return {
        name: cells.amount(found.bankrolls[player.name][side].session)
        for name, player in variant.players.items()
        if not player.sees_every_card
    }


def _players_bankrolls(variant: LabelledGame, found: DesignAnswers) -> _Row:
    return _bankrolls(variant, found, 0)


def _houses_bankrolls(variant: LabelledGame, found: DesignAnswers) -> _Row:
    row = _bankrolls(variant, found, 1)
    if found.against_mix:
        row[MIX] = cells.amount(found.against_mix.session)
    return row
