"""`casino design`."""

from typing import Annotated

import typer

import casino
from casino.api import defaults
from casino.cli import options, output
from casino.inputs.paytables.load import read_paytable
from casino.support.outputs import protect


def design(
    target_edge: Annotated[
        str,
        typer.Option(
            metavar="PERCENT", help="The share of all that is paid in that the house keeps."
        ),
    ],
    rules: options.RulesOption = None,
    overrides: options.SetOption = None,
    paytable: Annotated[
        str | None,
        typer.Option(metavar="SHAPE", help="The pays to scale, from a file. By default, flat."),
    ] = None,
    price: options.PriceOption = None,
    clear_pays: Annotated[
        str | None, typer.Option(metavar="DOLLARS", help="A prize for a clear that is not scaled.")
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.toml", help="The paytable; its sheet goes beside it. Default: reports/."
        ),
    ] = None,
    hands: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help=f"To confirm on: {defaults.DESIGN_HANDS:,} by default, or "
            f"{defaults.QUICK_DESIGN_HANDS:,} in a quick game such as casino.",
        ),
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(metavar="S", help="The deals to fit on. The next seed's confirm."),
    ] = None,
    confidence: options.ConfidenceOption = None,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    ledger: options.LedgerOption = None,
    json: options.JsonOption = False,
) -> None:
    """Find round pays that keep a house edge against expert, and write them with a PAR sheet.

    It takes minutes, and says how many. If it is stopped, the same command goes on.

    Examples:
      casino design --rules casino --target-edge 3%
      casino design --rules klondike --paytable shape.toml --target-edge 3% --out table.toml
      casino design --rules casino --price 10 --clear-pays 250 --target-edge 5%
    """
    from casino.api.design import output_files
    from casino.api.run_context import protect_ledger_file

    settings = options.without_none(
        rules=options.read_rules(rules, overrides),
        paytable=read_paytable(price, None, None, file=paytable),
        clear_pays=clear_pays,
        hands=hands,
        seed=seed,
        confidence=confidence,
        jobs=jobs,
        scheduler=scheduler,
    )
    protect_ledger_file(ledger or True)
    protect(1, "where standard output goes")
    output_files(out)  # now, and not after minutes of play
    found = output.run_and_show(
        lambda: casino.design(
            target_edge=target_edge, ledger=ledger or True, progress=True, **settings
        ),
        json,
    )
    output.note("Wrote {} and {}".format(*found.write(out)))
