"""A game in brief: how `simulate` and `solve` end, and what a report starts with.

No plotting library is imported.
"""

from collections.abc import Iterator, Sequence

from casino.report import cautions, games_overview, stronger_policies, tables, verdict_text, wording
from casino.report.model import Block, Json, Lines, Paragraph, strip_marks
from casino.report.swept_values import value_blocks
from casino.report.varied_options import GameSet
from casino.stats.analysis import Analysis
from casino.stats.runs import Run
from casino.support.phrases import format_ranges


def blocks(games: Sequence[Analysis]) -> list[Block]:
    """A table for each of a few games, or one table across many."""
    if not games:
        return [Paragraph("There are no runs.")]
    if games_overview.needs_overview(games):
        return list(_many(games))
    shown = [block for game in games for block in _one_game(game, alone=len(games) == 1)]
    remarks = stronger_policies.remarks(games) if len(games) > 1 else []
    return [*shown, *map(Paragraph, remarks), legend(games)]


def finding(game: Analysis, *, alone: bool = True) -> str:
    """The best player's result, the verdict if a limit was run, and who else should have played."""
    verdict = [verdict_text.sentence(game)] if game.verdict.ceiling else []
    return " ".join([wording.result(game), *verdict, *stronger_policies.remarks([game] * alone)])


def legend(games: Sequence[Analysis]) -> Paragraph:
    """Explain the table of the players."""
    sentences = [wording.about_figures(games)]
    if any(map(tables.shows_fair, games)):
        sentences.append("The limit for fair play bounds every player who sees no hidden card.")
    return Paragraph(" ".join(sentences), aside=True)


def document(game: Analysis) -> Json:
    """One game's JSON: its figures, and what a reader must know of them."""
    return game.to_dict() | {
        "stronger_not_run": stronger_policies.not_run(game),
        "cautions": list(map(strip_marks, cautions.dangers(game))),
        "notes": list(map(strip_marks, cautions.on_method(game))),
    }


def _heading(run: Run, game: Analysis) -> str:
    number = "" if run.id is None else f"Run {run.id}: "
    paytable = game.paytable.describe(run.rules.decks)
    return f"{number}{run.rules_name}, {wording.deals(run)}, {paytable}"


def _one_game(game: Analysis, *, alone: bool) -> Iterator[Block]:
    yield Lines([_heading(run, game) for run in game.runs], heading=True)
    next_step = verdict_text.next_step(game) if game.fair else ""
    yield Paragraph(f"{finding(game, alone=alone)} {next_step}".rstrip())
    yield tables.players(game)
    pairs = tables.neighbours(game)
    if alone and len(pairs) > 1:
        yield from tables.comparisons("Each against the next, deal by deal", pairs)
    elif pairs:
        yield Paragraph(wording.comparison(pairs[0]))
    yield from cautions.paragraphs(game)


def _many(games: Sequence[Analysis]) -> Iterator[Block]:
    varied, runs = GameSet(games), [run for game in games for run in game.runs]
    numbers = f"Runs {format_ranges(run.id for run in runs)}: " if varied.recorded else ""
    deals = {wording.deals(run) for run in runs}
    paytables = {game.paytable.describe(game.rules.decks) for game in games}
    shared = [each for found in (deals, paytables) if len(found) == 1 for each in found]
    yield Lines([numbers + ", ".join([games_overview.title(varied), *shared])], heading=True)
    yield Paragraph(games_overview.finding(varied))
    yield games_overview.table(varied)
    yield from value_blocks(games)
    yield from games_overview.notes(varied)
