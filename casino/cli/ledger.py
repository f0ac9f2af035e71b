"""`casino ledger`: the books."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import casino
from casino.api.defaults import ROWS_SHOWN
from casino.cli import output
from casino.cli.options import JsonOption, LedgerOption
from casino.support.errors import InputError

if TYPE_CHECKING:
    from casino.api.result_base import Displayable

app = typer.Typer()

OnePlayerOption = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Only this player.")
]
OwnerOption = Annotated[
    str | None,
    typer.Option("--player", metavar="NAME", help="Whose money. By default, your login name."),
]
LimitOption = Annotated[
    str | None,
    typer.Option(
        "--limit", metavar="N", help=f"Only the latest N. A table shows {ROWS_SHOWN}, JSON all."
    ),
]
AmountArgument = Annotated[str, typer.Argument(metavar="DOLLARS", help="Such as 200 or 12.50.")]
#: So that `deposit -5` is refused as an amount, not as an unknown option.
_NEGATIVE_AMOUNTS = {"ignore_unknown_options": True}


class ExportTable(StrEnum):
    postings = "postings"
    hands = "hands"


class ExportFormat(StrEnum):
    csv = "csv"
    json = "json"


@app.callback(invoke_without_command=True)
def ledger(context: typer.Context) -> None:
    """The books: balances, hands and runs.

    Examples:
      casino ledger balance
      casino ledger deposit 200 --player ada
      casino ledger audit
    """
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
def balance(
    player: OnePlayerOption = None, path: LedgerOption = None, as_json: JsonOption = False
) -> None:
    """Show what each player has.

    Examples:
      casino ledger balance
      casino ledger balance --player ada --json
    """
    output.show(casino.Books(path).balance(player), as_json)


@app.command()
def history(
    player: OnePlayerOption = None,
    hands: Annotated[
        bool, typer.Option("--hands", help="List the hands, practice too, in place of the money.")
    ] = False,
    limit: LimitOption = None,
    path: LedgerOption = None,
    as_json: JsonOption = False,
) -> None:
    """List deposits, withdrawals, stakes, fees and payouts, or the hands played.

    Examples:
      casino ledger history --player ada
      casino ledger history --hands --limit 100
    """
    books = casino.Books(path)
    _list(partial(books.hands if hands else books.history, player), limit, as_json)


@app.command()
def runs(limit: LimitOption = None, path: LedgerOption = None, as_json: JsonOption = False) -> None:
    """List the recorded runs of simulate and solve.

    Examples:
      casino ledger runs
      casino ledger runs --limit 5 --json
    """
    _list(casino.Books(path).runs, limit, as_json)


@app.command(context_settings=_NEGATIVE_AMOUNTS)
def deposit(
    amount: AmountArgument,
    player: OwnerOption = None,
    path: LedgerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add play money to a player's balance.

    Examples:
      casino ledger deposit 200
      casino ledger deposit 12.50 --player ada
    """
    output.show(casino.Books(path).deposit(amount, player), as_json)


@app.command(context_settings=_NEGATIVE_AMOUNTS)
def withdraw(
    amount: AmountArgument,
    player: OwnerOption = None,
    path: LedgerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take play money out of a player's balance.

    Examples:
      casino ledger withdraw 200 --player ada
    """
    output.show(casino.Books(path).withdraw(amount, player), as_json)


@app.command()
def export(
    table: Annotated[
        ExportTable | None,
        typer.Argument(case_sensitive=False, help="By default CSV has the postings, JSON both."),
    ] = None,
    format: Annotated[
        ExportFormat | None,
        typer.Option(case_sensitive=False, help="By default it follows --out, or else is CSV."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A file, in place of standard output.")
    ] = None,
    player: OnePlayerOption = None,
    path: LedgerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the postings or the hands as CSV or JSON.

    Examples:
      casino ledger export --out books.csv
      casino ledger export hands --player ada --out hands.csv
      casino ledger export --json
    """
    if as_json and format is ExportFormat.csv and not out:
        raise InputError("--json contradicts --format csv; give one of them")
    if as_json and not (format or (out and out.suffix.lower() == ".csv")):
        format = ExportFormat.json
    casino.Books(path).export(out, table, format=format, player=player)
    if out and as_json:
        output.print_json({"out": str(out)})
    elif out:
        output.note(f"Wrote {out}")


@app.command()
def audit(path: LedgerOption = None, as_json: JsonOption = False) -> None:
    """Check that the books balance, and replay every hand to its payout.

    Each fault is named, and makes the exit status 1.

    Examples:
      casino ledger audit
      casino ledger audit --ledger backup.sqlite --json
    """
    result = casino.Books(path).audit(progress=True)
    output.show(result, as_json)
    raise typer.Exit(0 if result.ok else 1)


def _list(
    latest: Callable[[str | int | None], "Displayable"], limit: str | None, as_json: bool
) -> None:
    cut_short = limit is None and not as_json
    listing = latest(ROWS_SHOWN if cut_short else limit)
    output.show(listing, as_json)
    if cut_short and len(listing.to_records()) == ROWS_SHOWN:
        output.note(f"These are the latest {ROWS_SHOWN}; --limit N shows more.")
