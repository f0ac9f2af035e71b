"""`casino report`: the payout report on recorded runs, or on a person's hands."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from casino import inputs
from casino import ledger as books
from casino.cli import options, output
from casino.errors import InputError, quoted
from casino.report.formats import FOLDER, Format, file_name, format_of
from casino.runs import Run

if TYPE_CHECKING:
    from casino.report.model import Report
    from casino.report.on_person import Books

SESSION_HANDS, MOST_SESSION_HANDS = 100, 100_000
BANKROLL_CENTS = 1_000_00
COMPARED, MOST_COMPARED = 30, 10_000
_LARGEST_ID = 2**63 - 1
_RISK, _PERSON = "Risk, on runs", "On a person"


def _option(flag: str, metavar: str, text: str, panel: str | None = None) -> object:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel=panel)


def report(
    runs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RUN]...", help="Runs to pool or compare. By default, the latest."),
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default, that of --out, or table."),
    ] = None,
    out: Annotated[
        str | None,
        _option("--out", "PATH", "A file, a folder, or - for standard output. Default: reports/."),
    ] = None,
    price: options.PriceOption = None,
    per_card: options.PerCardOption = None,
    clear_pays: options.ClearPaysOption = None,
    confidence: options.ConfidenceOption = None,
    bankroll: Annotated[
        str | None, _option("--bankroll", "DOLLARS", "What you start with. Default: 1000.", _RISK)
    ] = None,
    hands: Annotated[
        str | None, _option("--hands", "N", f"How long you play. Default: {SESSION_HANDS}.", _RISK)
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
            f"Expert and the solver play the latest N deals too; 0 for none. Default: {COMPARED}.",
            _PERSON,
        ),
    ] = None,
    path: options.LedgerOption = None,
) -> None:
    """Report on recorded runs at any paytable, without playing again, or on a person's hands.

    Examples:
      casino report
      casino report 3 --price 52 --clear-pays 500
      casino report 3 4 5 --format html
      casino report --bankroll 2000 --hands 500 --out risk.md
      casino report --player ada --since 2025-01-01
    """
    wager = {"--price": price, "--per-card": per_card, "--clear-pays": clear_pays}
    on_runs = {"a run's number": runs or None, **wager, "--bankroll": bankroll, "--hands": hands}
    on_person = {"--since": since, "--until": until, "--compare": compare}
    if not players:
        _refuse(on_person, "is for a report on a person; add --player NAME")
    else:
        _refuse(on_runs, "is for a report on runs; leave out either it or --player")
    level = None if confidence is None else options.read_confidence(confidence)
    form = form or (Format.table if out in (None, "-") else _format_for(out))
    with books.open_ledger(path) as ledger:
        if players:
            subject, found = _on_people(ledger, players, since, until, compare, level)
        else:
            chosen = _load_runs(ledger, runs or [])
            subject = "-".join(["run", *(str(run.id) for run in chosen)])
            found = _on_runs(chosen, (price, per_card, clear_pays), level, bankroll, hands)
    _deliver(found, form, out, file_name(subject, form), ledger.path)


def _refuse(given: Mapping[str, object], why: str) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(f"{name} {why}")


def _is_folder(out: str) -> bool:
    return out.endswith(("/", "\\")) or Path(out).expanduser().is_dir()


def _format_for(out: str) -> Format:
    return Format.html if _is_folder(out) else format_of(Path(out))


def _load_runs(ledger: "books.Ledger", numbers: list[str]) -> list[Run]:
    ids = dict.fromkeys(inputs.parse_count(text, "a run", 1, _LARGEST_ID) for text in numbers)
    return [ledger.runs.load(id) for id in ids] if ids else ledger.runs.all(limit=1)


def _on_runs(
    runs: list[Run],
    amounts: tuple[str | None, str | None, str | None],
    level: float | None,
    bankroll: str | None,
    hands: str | None,
) -> "Report":
    from casino.report.on_runs import runs_report
    from casino.stats.analysis import analyse, by_rules
    from casino.stats.risk import Session

    games = [
        analyse(game, options.read_paytable(*amounts, base=game[-1].paytable), level)
        for game in by_rules(runs)
    ]
    dearest = max((game.paytable.stake(game.rules.decks) for game in games), default=0)
    session = Session(bankroll_cents=max(BANKROLL_CENTS, 10 * dearest), hands=SESSION_HANDS)
    if bankroll is not None:
        session = replace(session, bankroll_cents=inputs.parse_cents(bankroll, "--bankroll"))
    if hands is not None:
        session = replace(
            session, hands=inputs.parse_count(hands, "--hands", 1, MOST_SESSION_HANDS)
        )
    return runs_report(games, session)


def _on_people(
    ledger: "books.Ledger",
    players: list[str],
    since: str | None,
    until: str | None,
    compare: str | None,
    level: float | None,
) -> tuple[str, "Report"]:
    from casino.report.on_person import Books, people_report

    first, last = _read_day(since, "--since"), _read_day(until, "--until")
    if first and last and first > last:
        raise InputError(f"--since {first} is after --until {last}; swap them")
    latest = inputs.parse_count(compare or str(COMPARED), "--compare", 0, MOST_COMPARED)
    names = dict.fromkeys(ledger.accounts.player(name).name for name in players)
    people = [Books.read(ledger, name, first, last) for name in names]
    reports = [_on_person(person, latest, level or Run.confidence) for person in people]
    return "-".join(["player" if len(names) == 1 else "players", *names]), people_report(reports)


def _on_person(person: "Books", latest: int, level: float) -> "Report":
    from rich.progress import MofNCompleteColumn, Progress

    from casino.report.on_person import person_report
    from casino.report.rivals import play_rivals

    rivals = None
    if latest := min(latest, len(person.hands)):
        console = output.console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        ) as bar:
            task = bar.add_task("Playing the same deals", total=latest)
            rivals = play_rivals(
                person.hands, latest, level, lambda n: bar.update(task, completed=n)
            )
    return person_report(person, rivals, level)


def _read_day(text: str | None, option: str) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(
            f"{option} cannot be {quoted(text)}; write a day as YYYY-MM-DD, such as 2025-01-31"
        ) from None


def _deliver(found: "Report", form: Format, out: str | None, name: str, ledger: Path) -> None:
    from casino.report import files, terminal

    if form is Format.table and out in (None, "-"):
        terminal.print_report(output.console(), found)
        return
    if out != "-":
        target = FOLDER if out is None else Path(out).expanduser()
        target = target / name if out is None or _is_folder(out) else target
        if target.resolve() == ledger:
            raise InputError(f"{target} is the ledger itself; give --out another path")
        files.write(found, form, target)
        output.note(f"Wrote {target}")
    piped_data = out is None and form in (Format.json, Format.csv) and not sys.stdout.isatty()
    if out == "-" or piped_data:
        sys.stdout.write(files.render(found, form))
