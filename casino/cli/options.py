"""Options that several commands share.

Numbers are passed on as text and are read by the library, so `$52` and `1e6` work everywhere.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import casino
from casino.game.paytable import WAGERS
from casino.game.rules import PRESETS, Rules
from casino.inputs.packs import FORMS
from casino.inputs.rules import load_rules
from casino.support import limits
from casino.support.errors import InputError

if TYPE_CHECKING:
    from casino.api.result_base import Displayable

#: The options that leave a run's result alone, and so may differ when it is resumed.
_FREE_ON_RESUME = {"resume", "jobs", "scheduler", "ledger", "json", "per_hand"}
RULES_HELP = "A preset (see 'casino rules') or a file of options."


def complete_rules(incomplete: str) -> list[str]:
    return [name for name in PRESETS if name.startswith(incomplete)]


def complete_paytable(incomplete: str) -> list[str]:
    return [name for name in WAGERS if name.startswith(incomplete)]


def complete_policy(incomplete: str) -> list[str]:
    names = (row["name"] for row in casino.list_policies().to_records())
    return [name for name in names if name.startswith(incomplete)]


LedgerOption = Annotated[
    Path | None,
    typer.Option(
        "--ledger",
        envvar="CASINO_LEDGER",
        metavar="PATH",
        help="The ledger's file. By default it is in your data folder.",
    ),
]
RulesOption = Annotated[
    str | None,
    typer.Option(
        "--rules", metavar="NAME|FILE.toml", autocompletion=complete_rules, help=RULES_HELP
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one option of the rules. Repeats."),
]
PaytableOption = Annotated[
    str | None,
    typer.Option(
        "--paytable",
        metavar="NAME|FILE",
        autocompletion=complete_paytable,
        help="The wager: bsd, a TOML or CSV file, or settings, as in 'redeal_fee=5; per_card=6'.",
    ),
]
PriceOption = Annotated[
    str | None, typer.Option("--price", metavar="DOLLARS", help="The price of one pack.")
]
PerCardOption = Annotated[
    str | None, typer.Option("--per-card", metavar="DOLLARS", help="The pay for each card home.")
]
ClearPaysOption = Annotated[
    str | None,
    typer.Option("--clear-pays", metavar="DOLLARS", help="The whole pay for a full clear."),
]
ConfidenceOption = Annotated[
    str | None,
    typer.Option("--confidence", metavar="LEVEL", help="The intervals' level: 0.99 or 99%."),
]
PlayerOption = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Whose. By default, your login name.")
]
HandArgument = Annotated[
    str | None,
    typer.Argument(metavar="[HAND]", help="The hand's number. By default, the last settled."),
]
OwnerOption = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Take this person's last hand.")
]
DealOption = Annotated[str | None, typer.Option("--deal", metavar="N", help="One numbered deal.")]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print one JSON document, and nothing else.")
]
SeedOption = Annotated[
    str | None,
    typer.Option("--seed", metavar="S", help="Which deals. Without it one is drawn and shown."),
]
PacksOption = Annotated[
    Path | None,
    typer.Option("--packs", metavar="FILE", help="The deals of a file, in any known form."),
]
JobsOption = Annotated[
    str | None,
    typer.Option("--jobs", metavar="N", help="Workers; all usable cores by default."),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
]
ResumeOption = Annotated[
    str | None,
    typer.Option(
        "--resume", metavar="RUN", help="Finish a run that was interrupted, or runs: 3-29."
    ),
]
BudgetOption = Annotated[
    str | None,
    typer.Option(
        "--budget",
        metavar="N",
        help=f"The positions that the solver may search in a deal ({limits.DEFAULT_BUDGET:,}).",
    ),
]
FairOption = Annotated[
    bool,
    typer.Option("--fair", help="Also bound what any player who sees no hidden card can make."),
]
WorldsOption = Annotated[
    str | None,
    typer.Option(
        "--worlds",
        metavar="N",
        help=f"In each sample of --fair ({limits.DEFAULT_WORLDS}). More give a closer bound.",
    ),
]
MemoryOption = Annotated[
    str | None,
    typer.Option(
        "--memory",
        metavar="MB",
        help=f"The solver's memory cap for each worker ({limits.DEFAULT_MEMORY_MB:,}).",
    ),
]
PacksFormatOption = Annotated[
    str | None,
    typer.Option(
        "--packs-format",
        metavar="FORM",
        autocompletion=lambda: list(FORMS),
        help=f"How to read --packs, where the file does not show it: {', '.join(FORMS)}.",
    ),
]
PositionOption = Annotated[
    Path | None,
    typer.Option("--position", metavar="FILE", help="Start from the position in this file."),
]
PlainOption = Annotated[
    bool,
    typer.Option("--plain", help="Lines in and out, as is chosen when there is no terminal."),
]
AsciiOption = Annotated[
    bool, typer.Option("--ascii", help="Draw with ASCII characters only, suits as C, D, H and S.")
]


def read_rules(name: str | None, overrides: list[str] | None) -> Rules | None:
    """Read `--rules` and `--set`. Return None if neither was given."""
    if name is None and not overrides:
        return None
    return load_rules("canfield" if name is None else name, overrides or [])


def without_none(**options: Any) -> dict[str, Any]:
    """Drop the options that were not given, so that the library's defaults hold for them."""
    return {name: value for name, value in options.items() if value is not None}


def read_resume(
    context: typer.Context, ledger: Path | None, numbers: str
) -> Callable[..., "Displayable"]:
    """Return the call that resumes these runs, unless another option would change them."""
    from casino.api.books import load_runs

    for option in context.command.params:
        if option.name not in _FREE_ON_RESUME and context.params.get(str(option.name)):
            raise InputError(
                f"{option.opts[0]} cannot go with --resume, since a run keeps the settings "
                "that it began with; leave it out"
            )
    runs = load_runs(ledger, [numbers])
    for run in runs:
        if run.command != context.command.name:
            raise InputError(
                f"run {run.id} was begun by {run.command}; "
                f"use: casino {run.command} --resume {run.id}"
            )
    return partial(casino.resume, runs)
