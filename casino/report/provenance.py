"""What was run, and the command that runs it again."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby

from casino.game.paytable import step_tables
from casino.game.rules import Rules, format_options
from casino.game.rules_text import explain
from casino.report import cells, wording
from casino.report.model import Block, Cell, Commands, DataTable, Facts, Paragraph, named
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates
from casino.stats.runs import Run
from casino.support.phrases import counted, format_ranges, listed

#: Enough of a source's SHA-256 to tell two versions apart.
HASH_SHOWN = 10


def in_brief(game: Analysis) -> str:
    """`From run 3: 20,000 deals of seed 1.`"""
    numbers, many = format_ranges(run.id for run in game.runs), len(game.runs) > 1
    source = f"{'runs' if many else 'run'} {numbers}" if numbers else counted(len(game.runs), "run")
    return f"From {source}: {counted(game.hands, 'deal') if many else wording.deals(game.runs[0])}."


def blocks(game: Analysis) -> Iterator[Block]:
    """List the rules, the paytable, the runs and the players behind a report."""
    facts = [
        ("Rules", f"{named(game.rules_name)}. {' '.join(explain(game.rules))}"),
        ("Paytable", _paytable(game)),
    ]
    facts += [("Run" if run.id is None else f"Run {run.id}", _run(run, game)) for run in game.runs]
    yield Facts(facts)
    if step_tables(game.paytable):
        pays = enumerate(game.paytable.payouts(game.rules.decks))
        steps = [next(same) for _, same in groupby(pays, key=lambda step: step[1])]
        rows = [[cells.count(cards), cells.amount(cents / 100)] for cards, cents in steps]
        yield DataTable("The paytable, count by count", ["From cards", "Pays"], rows, folded=True)
    rows = [
        [Cell(player.name), cells.count(player.hands), Cell(_sees(player)), Cell(_source(player))]
        for player in game.everyone
    ]
    yield DataTable("Who played", ["Policy", "Hands", "Could see", "Source and parameters"], rows)
    if len(game.runs) > 1:
        yield Paragraph(
            "The runs are pooled policy by policy, and a deal played twice counts once. Two "
            "policies are paired on the runs in which both played, and their other hands count "
            "too where those tell more.",
            aside=True,
        )
    if any(run.deals.first is None for run in game.runs):
        yield Paragraph(
            "The intervals speak for the game only if the given packs or deals were drawn "
            "fairly and not picked.",
            aside=True,
        )
    if commands := list(filter(None, map(command, game.runs))):
        yield Paragraph("To play the same hands again:")
        yield Commands(commands)


def command(run: Run) -> str | None:
    """The command that ends with this run's tallies, even if the run was cut short.

    None for a run from Python that played what no option can name.
    """
    if not run.has_command or (run.deals.first and run.deals.seed is None and run.hands > 1):
        return None
    words = ["casino", run.command, *rules_options(run.rules)]
    for tally in run.policies:
        words += ["--policy", tally.spec]
    if run.bounds:
        solver = run.bounds.settings
        words += ["--ceiling"] if run.command == "simulate" else []
        words += ["--fair", "--worlds", str(run.fair.worlds)] if run.fair else []
        words += ["--winnable"] if solver.winnable else []
        words += ["--budget", str(solver.budget), "--memory", str(solver.memory)]
    return shlex.join([*words, *_deal_options(run), *_wager_options(run)])


def rules_options(rules: Rules) -> list[str]:
    """List the options that give these rules."""
    preset, *changes = rules.name.split()
    return ["--rules", preset, *(word for change in changes for word in ("--set", change))]


def _run(run: Run, game: Analysis) -> str:
    text = f"{wording.deals(run)}, on {run.created:%Y-%m-%d}, version {run.version}"
    return text if run in game.counting else f"{text} (not counted: other runs hold its deals)"


def _deal_options(run: Run) -> list[str]:
    if run.precision_cents is not None and run.complete:
        length = ["--precision", f"{run.precision_cents / 100:.10g}"]
    else:
        length = ["--hands", str(run.hands)]
    if run.deals.first is None:
        form = ["--packs-format", run.deals.packs_form] if run.deals.packs_form else []
        return ["--packs", str(run.deals.packs_path), *form, *length]
    if run.deals.seed is None:
        return ["--deal", str(run.deals.first)]
    return ["--seed", str(run.deals.seed), *length]


def _wager_options(run: Run) -> list[str]:
    words = run.paytable.as_options()
    if run.confidence != Run.confidence:
        words += ["--confidence", f"{run.confidence:g}"]
    return words


def _paytable(game: Analysis) -> str:
    text = game.paytable.describe(game.rules.decks)
    others = dict.fromkeys(run.paytable for run in game.runs if run.paytable != game.paytable)
    played = listed([wording.price(paytable) for paytable in others])
    return f"{text} (repriced from {played})" if others else text


def _sees(player: PlayerEstimates) -> str:
    return "every card, hidden ones too" if player.sees_every_card else "cards once face up"


def _source(player: PlayerEstimates) -> str:
    if player.bounds:
        source, settings = "solver", asdict(player.bounds.settings)
    else:
        source, settings = player.tally.source_hash[:HASH_SHOWN], dict(player.tally.params)
    return f"{source} {format_options(dict(sorted(settings.items())))}".rstrip()
