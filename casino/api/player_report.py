"""The report on people's staked hands."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from casino.api.coach import reviews_of
from casino.api.full_report import FullReport
from casino.api.grades import scale_of
from casino.report.model import Report
from casino.report.player_report import PlayerStatement, join_reports, player_report
from casino.support.errors import InputError, quoted

if TYPE_CHECKING:
    from casino.ledger import Ledger

Day = date | str | None


class ReportScope(NamedTuple):
    """How many of the latest hands are compared and reviewed, and whether practice counts."""

    compared: int
    reviewed: int
    practice: bool
    full: bool


def report_on_people(
    ledger: "Ledger",
    players: Sequence[str],
    days: tuple[Day, Day],
    scope: ReportScope,
    level: float,
) -> FullReport:
    """Build the report on these players' hands between two days."""
    first, last = _read_day(days[0], "--since"), _read_day(days[1], "--until")
    if first and last and first > last:
        raise InputError(f"--since {first} is after --until {last}; swap them")
    names = list(dict.fromkeys(ledger.accounts.player(name).name for name in players))
    if not names:
        raise InputError("the list of players is empty; name at least one")
    people = [PlayerStatement.read(ledger, name, first, last) for name in names]
    report = join_reports([_on_person(ledger, person, scope, level) for person in people])
    subject = "-".join(["player" if len(names) == 1 else "players", *names])
    return FullReport(replace(report, full=scope.full), subject)


def _on_person(
    ledger: "Ledger", person: PlayerStatement, scope: ReportScope, level: float
) -> Report:
    baselines = None
    if latest := min(scope.compared, len(person.hands)):
        from casino.api.baselines import play_baselines  # imports Numba

        baselines = play_baselines(person.hands, latest, level)
    if not scope.practice:
        person = replace(person, practice=(), held_back=0)
    hands = sorted([*person.hands, *person.practice], key=attrgetter("settled", "id"))
    reviews = reviews_of(ledger, hands, scope.reviewed)
    return player_report(person, baselines, level, reviews, scale_of)


def _read_day(day: Day, option: str) -> date | None:
    try:
        return date.fromisoformat(day.strip()) if isinstance(day, str) else day
    except ValueError:
        raise InputError(
            f"{option} cannot be {quoted(day)}; write a day as YYYY-MM-DD, such as 2025-01-31"
        ) from None
