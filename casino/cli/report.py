"""`casino report`: the payout report on recorded runs, or on a person's hands."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

import casino
from casino.api import defaults
from casino.cli import options, output
from casino.support.errors import InputError
from casino.support.outputs import Format, check_outputs, utf8_stdout

if TYPE_CHECKING:
    from casino.api.full_report import FullReport
    from casino.api.results import Result, Results

_DESIGN, _RISK, _PERSON = "Designing a game, on runs", "Risk, on runs", "On a person"


def _option(flag: str, metavar: str, text: str, panel: str | None = None) -> object:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel=panel)


def report(
    runs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RUN]...",
            help="Runs to pool or compare: 3, 3-29 or 1,4. By default, the latest run or sweep.",
        ),
    ] = None,
    study: Annotated[
        bool,
        typer.Option("--study", help="Report on the published study. Name its games as RUN."),
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Show every figure, and not just the first screen.")
    ] = False,
    par: Annotated[
        bool,
        typer.Option("--par", help="The PAR sheet: awards, odds and volatility on one page."),
    ] = False,
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default, that of --out, or table."),
    ] = None,
    out: Annotated[
        str | None,
        _option("--out", "PATH", "A file, a folder, or - for standard output. Default: reports/."),
    ] = None,
    paytable: options.PaytableOption = None,
    price: options.PriceOption = None,
    per_card: options.PerCardOption = None,
    clear_pays: options.ClearPaysOption = None,
    confidence: options.ConfidenceOption = None,
    target_edge: Annotated[
        str | None,
        _option("--target-edge", "PERCENT", "Find the price that gives this house edge.", _DESIGN),
    ] = None,
    mix: Annotated[
        list[str] | None,
        _option(
            "--mix", "POLICY=PERCENT,...", "Find the edge against this mix of players.", _DESIGN
        ),
    ] = None,
    ruin: Annotated[
        str | None,
        _option("--ruin", "PERCENT", "Find each side's bankroll for this risk of ruin.", _DESIGN),
    ] = None,
    bankroll: Annotated[
        str | None, _option("--bankroll", "DOLLARS", "What you start with. Default: 1000.", _RISK)
    ] = None,
    hands: Annotated[
        str | None,
        _option("--hands", "N", f"How long you play. Default: {defaults.SESSION_HANDS}.", _RISK),
    ] = None,
    players: Annotated[
        list[str] | None,
        _option("--player", "NAME", "Report on this person's staked hands. Repeats.", _PERSON),
    ] = None,
    since: Annotated[
        str | None, _option("--since", "YYYY-MM-DD", "The first day, in UTC.", _PERSON)
    ] = None,
    until: Annotated[
        str | None, _option("--until", "YYYY-MM-DD", "The last day, in UTC.", _PERSON)
    ] = None,
    compare: Annotated[
        str | None,
        _option(
            "--compare",
            "N",
            "Expert and the solver play the latest N deals too; 0 for none. "
            f"Default: {defaults.RIVAL_HANDS}.",
            _PERSON,
        ),
    ] = None,
    review: Annotated[
        str | None,
        _option(
            "--review",
            "N",
            "Review the latest N hands, if not yet done. Default: as --compare.",
            _PERSON,
        ),
    ] = None,
    practice: Annotated[
        bool,
        typer.Option(
            "--practice", help="Count the errors of practice hands too.", rich_help_panel=_PERSON
        ),
    ] = False,
    path: options.LedgerOption = None,
) -> None:
    """Report on recorded runs at any paytable, without playing again, or on a person's hands.

    Examples:
      casino report
      casino report --full
      casino report 3 --price 52 --clear-pays 500
      casino report 3 4 5 --format html
      casino report --study klondike-1911 --price 48
      casino report --study casino --par --out par.html
      casino report --bankroll 2000 --hands 500 --out risk.md
      casino report --target-edge 4.5% --mix greedy=70%,random=30% --ruin 5%
      casino report --player ada --since 2025-01-01
    """
    wager = {
        "--paytable": paytable,
        "--price": price,
        "--per-card": per_card,
        "--clear-pays": clear_pays,
    }
    questions = {"--bankroll": bankroll, "--hands": hands, "--target-edge": target_edge}
    on_report = {**questions, "--mix": mix or None, "--ruin": ruin}
    on_runs = {"a run's number": runs or None, **wager, **on_report}
    on_runs |= {"--study": "" if study else None, "--par": "" if par else None}
    on_person = {"--since": since, "--until": until, "--compare": compare}
    on_person |= {"--review": review, "--practice": "" if practice else None}
    books = casino.Books(path)
    check_outputs("--out", out)
    if players:
        _refuse(on_runs, "is for a report on runs; leave out either it or --player")
        asked = options.without_none(
            since=since, until=until, compare=compare, confidence=confidence
        )
        found = books.player_report(
            players, review=review, practice=practice, full=full, progress=True, **asked
        )
    else:
        _refuse(on_person, "is for a report on a person; add --player NAME")
        result = _games(runs or []) if study else books.result(*runs or [])
        result = result.reprice(
            paytable, price=price, per_card=per_card, clear_pays=clear_pays, confidence=confidence
        )
        check_outputs("--out", out)  # now that the paytable has been read
        if par:
            _refuse(on_report, "is not on a PAR sheet; leave out either it or --par")
            found = result.par_sheet()
        else:
            found = result.report(
                bankroll=bankroll,
                hands=hands,
                target_edge=target_edge,
                mix=",".join(mix) if mix else None,
                ruin=ruin,
                full=full,
            )
    _print_or_write(found, form, out)


def _games(names: list[str]) -> "Result | Results":
    return casino.study(names[0]) if len(names) == 1 else casino.study(names or None)


def _refuse(given: Mapping[str, object], why: str) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(f"{name} {why}")


def _print_or_write(found: "FullReport", form: Format | None, out: str | None) -> None:
    """Show the report, write it to a file, or print it as data, as the options ask."""
    if out in (None, "-") and form in (None, Format.table):
        found.show()
        return
    if out != "-":
        output.note(f"Wrote {found.write(out, form)}")
    piped_data = out is None and form in (Format.json, Format.csv) and not sys.stdout.isatty()
    if form and (out == "-" or piped_data):
        with utf8_stdout() as stdout:
            stdout.write(found.render(form))
