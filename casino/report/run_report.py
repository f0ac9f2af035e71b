"""The report on recorded runs: of one game, or of several with one table across them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from casino.report import design_tables, games_overview, summary
from casino.report.design_section import DesignQuestions
from casino.report.game_sections import GameReport
from casino.report.heat_map import heat_map
from casino.report.model import Appendix, Block, Commands, CsvOnly, Json, Paragraph, Report, Section
from casino.report.swept_values import value_blocks, value_entries
from casino.report.varied_options import GameSet
from casino.stats.analysis import Analysis
from casino.stats.risk import RiskSession
from casino.support.progress import map_with_progress

#: The tables of more games than this would make a page too heavy to open.
_MOST_ON_PAGE = 50


def runs_report(games: Sequence[Analysis], session: RiskSession, asked: DesignQuestions) -> Report:
    """Build the report on these games, with risk figures for this session."""
    if not games:
        return _nothing_yet()
    if len(games) > 1:
        parts = [GameReport(game, session, asked, f"{n}-") for n, game in enumerate(games, start=1)]
        return _several(GameSet(games), parts)
    part = GameReport(games[0], session, asked)
    return Report(
        title=f"Payout report: {games[0].rules_name}",
        finding=summary.finding(games[0]),
        summary=list(part.first_screen()),
        appendix=Appendix(
            about="every figure, and how to repeat the run",
            sections=cache(lambda: list(part.sections())),
            data=cache(part.data),
        ),
    )


def _several(varied: GameSet, parts: Sequence[GameReport]) -> Report:
    games = [part.game for part in parts]
    many = games_overview.needs_overview(games)
    differ = list(games_overview.rules_table(varied))
    rules = [Section("The rules", differ)] if differ else []

    def each_game(sections: Callable[[GameReport], Iterable[Section]]) -> list[Section]:
        def of(place: int) -> list[Section]:
            variant = varied.variants[place]
            number = f"{'Run' if varied.recorded else 'Game'} {variant.number}, " * many
            return [replace(each, part=number + variant.label) for each in sections(parts[place])]

        return list(chain(*map_with_progress(of, range(len(parts)), "Reporting", "games")))

    def for_people(part: GameReport) -> list[Section]:
        finding = Paragraph(summary.finding(part.game, alone=False))
        return [
            Section("In brief", [finding, *part.in_brief()]),
            *([] if many else part.sections()),
        ]

    @cache
    def data() -> Json:
        runs = map_with_progress(GameReport.data, parts, "Reporting", "games")
        return {"runs": runs, **value_entries(games)}

    across = [games_overview.table(varied), *value_blocks(games), *games_overview.notes(varied)]
    answers = list(design_tables.blocks(varied, [part.answers for part in parts]))
    overview = [Section("Across the rules", [*across, CsvOnly(differ)])]
    overview += [Section("What you asked", answers)] if answers else []
    return Report(
        title=f"Payout report: {games_overview.title(varied)}",
        finding=games_overview.finding(varied),
        summary=[heat_map(varied, "grid")],
        sections=overview,
        appendix=Appendix(
            about=f"each game {'in brief' if many else 'in full'}",
            sections=cache(lambda: rules + each_game(for_people)),
            all_sections=cache(lambda: each_game(GameReport.sections)),
            data=data,
            on_page=len(games) <= _MOST_ON_PAGE,
        ),
    )


def _nothing_yet() -> Report:
    start: list[Block] = [Paragraph("Record a run, then ask again:"), Commands(["casino simulate"])]
    return Report(
        title="Payout report",
        finding="The ledger has no runs yet, so there is nothing to report.",
        sections=[Section("To begin", start)],
        data={"run": None, "hands": 0, "policies": [], "comparisons": []},
    )
