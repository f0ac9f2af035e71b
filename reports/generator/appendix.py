"""The study's appendix: how sure it is, every figure, and how each was made."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from casino.report import cells, provenance, tables
from casino.report.heat_map import heat_map
from casino.report.model import Block, Cell, Commands, DataTable, Paragraph, named
from casino.report.varied_options import GameSet
from casino.stats.runs import Run
from casino.stats.stopping import LOOKING
from casino.support.phrases import listed
from generator import folklore
from generator.game_findings import JOINT_LEVEL, PRICES, GameFinding
from generator.plan import EXPERT, PRIZE_SEED, PROOF_SEED, SEED


def appendix(games: Sequence[GameFinding], runs: Sequence[Run]) -> dict[str, Iterable[Block]]:
    """Return the appendix's sections by title."""
    return {
        "Appendix: the verdicts": _verdicts(games),
        "Appendix: every player in every game": _grids(games),
        "Appendix: how it was played": _method(games, runs),
    }


def _verdicts(games: Sequence[GameFinding]) -> Iterator[Block]:
    yield Paragraph(
        f"A game is beaten if {named(EXPERT)}'s whole interval is above the price. For that, and "
        "for every other claim that a player wins or loses, the intervals are widened to "
        f"{JOINT_LEVEL:.2%}, so that the claims for all the games hold together at 95%. A game is "
        "safe if the whole 95% interval of a limit is below the price; that was planned for "
        f"{named('casino')} alone. Otherwise it is open. Ranges in the tables are 95% intervals."
    )
    yield Paragraph(
        "The top of a limit's range is a betting bound, after Waudby-Smith and Ramdas, and so a "
        "theorem. The other ranges come from a bound that its authors only conjecture, and whose "
        f"coverage we have measured. The proof for {named('casino')} has a row for each sample in "
        f"{named('proof-samples.csv')}. This takes one again, and compares it with its row:"
    )
    yield Commands(["python reports/replay.py 1"])
    rows = [
        [
            Cell(game.rules.name),
            *(tables.measure(each, "Fair price") for each in (game[EXPERT], game.limit)),
            Cell("fair play" if game.limit is game.fair else "seeing every card"),
            *(Cell(game.priced(price).verdict) for price in PRICES),
        ]
        for game in games
    ]
    columns = ["Rules", EXPERT, "Limit", "Which is for", "At $50", "At $52"]
    yield DataTable("What a pack pays back, and the verdict", columns, rows)
    yield Paragraph(
        "The limit for fair play is shown where it is the lower. The top is the bar in the first "
        "chart, and allows for all that the solver could not rule out. The players and the limits "
        "have different numbers of deals, so by luck a player may be shown above a limit.",
        aside=True,
    )


def _grids(games: Sequence[GameFinding]) -> Iterator[Block]:
    varied = GameSet([game.game for game in games])
    chart = heat_map(varied, "grid")
    yield replace(chart, caption=f"At $50. {chart.caption}")
    for name in ("House edge", "Mean cards", "Clear rate"):
        rows = [
            [Cell(each.rules), *(tables.measure(each.players.get(p), name) for p in varied.players)]
            for each in varied.variants
        ]
        title = name + " at $50" * (name == "House edge")
        yield DataTable(title, ["Rules", *varied.players], rows, folded=True)
    yield folklore.compare_printed_advice(games)


def _method(games: Sequence[GameFinding], runs: Sequence[Run]) -> Iterator[Block]:
    versions = listed(sorted({run.version for run in runs}))
    yield Paragraph(
        f"Version {versions} of canfield-casino played the deals of seed {SEED}, and for the "
        f"limits of {named('casino')} those of seeds {PROOF_SEED} and {PRIZE_SEED}. Nothing was "
        "tuned on them, and the sizes were fixed beforehand. The players played for a flat pay, so "
        "they might make a little more of a prize for a clear. A game with two packs costs twice "
        f"the price. Where it narrows the interval, {named(EXPERT)}'s mean is a fast player's over "
        "all its hands, plus their difference on the deals that both played. This plays whatever "
        "the tallies lack or have from other play versions, and writes the study again:"
    )
    yield Commands(["python reports/study.py"])
    for run in runs:
        if not run.complete:
            yield Paragraph(
                f"A run of {named(run.rules.name)} is partial: it has played {run.hands:,} of "
                f"{run.deals.count:,} hands. {LOOKING}"
            )
    yield DataTable("Hands played", _SIZES, list(map(_sizes, games)))
    yield Paragraph(
        "A sample of the limit for fair play is a set of orders of the pack, or worlds. It is "
        "loose if a search ran out of room, so that a higher bound stands in. The figures for "
        "seeing every card come from the solved deals: each sample's own, or else the many plain "
        "deals that go with it.",
        aside=True,
    )
    yield Paragraph(
        f"The share of deals that can be won is {folklore.PUBLISHED_WINNABLE:.3%} in Blake and "
        "Gent, The Winnability of Klondike Solitaire and Many Other Patience Games (arXiv "
        "1906.12314), under rules that let part of a pile move and never build on a base card.",
        aside=True,
    )
    commands = [[Cell(run.rules.name), Cell(provenance.command(run) or "")] for run in runs]
    yield DataTable("The command for each run", ["Rules", "Command"], commands, folded=True)


_SIZES = ["Rules", "Fast players", EXPERT, "Samples", "Worlds", "Loose", "Solved", "Undecided"]


def _sizes(game: GameFinding) -> list[Cell]:
    fair, hands = game.fair.tally, (game[name].hands for name in ("greedy", EXPERT))
    solved = (game.all_seeing.hands, game.game.undecided or 0)
    counts = (*hands, fair.samples, fair.worlds, fair.loose, *solved)
    return [Cell(game.rules.name), *map(cells.count, counts)]
