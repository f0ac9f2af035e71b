"""The report on recorded runs: of one game, or of several with a grid across them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from casino.phrases import listed
from casino.report import charts, json_data, stronger, tables, wording
from casino.report.answers import Questions
from casino.report.game import GameReport
from casino.report.glossary import Glossary
from casino.report.model import Block, Commands, Paragraph, Report, Section, named
from casino.stats.analysis import Analysis
from casino.stats.risk import Session


def runs_report(games: Sequence[Analysis], session: Session, asked: Questions) -> Report:
    if not games:
        return _nothing_yet()
    glossary = Glossary()
    if len(games) == 1:
        (game,), part = games, GameReport(games[0], session, asked)
        return Report(
            title=f"Payout report: {game.rules.name}",
            finding=wording.finding(game),
            sections=list(part.sections(glossary)),
            data=part.data(),
        )
    parts = [GameReport(game, session, asked, f"{n}-") for n, game in enumerate(games, start=1)]
    sections = [Section("Across the rules", list(_across(games, glossary)))]
    sections += [
        replace(section, title=f"{part.game.rules.name}: {section.title}")
        for part in parts
        for section in part.sections(glossary)
    ]
    return Report(
        title=f"Payout report: {len(games)} games",
        finding=_finding(games),
        sections=sections,
        data=json_data.across([part.data() for part in parts]),
    )


def _finding(games: Sequence[Analysis]) -> str:
    sides: dict[int, list[str]] = {1: [], -1: [], 0: []}
    for game, label in zip(games, tables.game_labels(games), strict=True):
        if game.policies:
            sides[max(policy.ev.sign for policy in game.policies)].append(named(label))
    verdicts = {
        1: "some policy beats the house on {}",
        -1: "the house beats every policy tried on {}",
        0: "it is too early to tell on {}",
    }
    clauses = [verdicts[sign].format(listed(names)) for sign, names in sides.items() if names]
    if not clauses:
        return " ".join(map(wording.result, games))
    one_price = len({game.paytable for game in games}) == 1
    at = f"at {wording.price(games[0].paytable)}, " if one_price else ""
    return " ".join([wording.capital(f"{at}{'; '.join(clauses)}."), *stronger.remarks(games)])


def _across(games: Sequence[Analysis], glossary: Glossary) -> Iterator[Block]:
    columns = tables.players(games)
    grid = tables.grid("House edge by rules and policy", games, columns, "House edge")
    yield from glossary.explaining(grid, "House edge")
    levels = dict.fromkeys(wording.level(game.level) for game in games)
    yield Paragraph(
        f"Ranges are {listed(list(levels), 'or')} confidence intervals. A dash marks a "
        "policy that did not play those rules.",
        aside=True,
    )
    yield charts.grid(games, columns, "grid")
    yield from (Paragraph(wording.result(game)) for game in games)


def _nothing_yet() -> Report:
    start: list[Block] = [Paragraph("Record a run, then ask again:"), Commands(["casino simulate"])]
    return Report(
        title="Payout report",
        finding="The ledger has no runs yet, so there is nothing to report.",
        sections=[Section("To begin", start)],
        data={"run": None, "hands": 0, "policies": [], "comparisons": []},
    )
