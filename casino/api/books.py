"""`Books`: the library's calls on a ledger, which read runs and hands and move play money."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from casino import ledger as storage
from casino.api import defaults
from casino.api.book_results import (
    AuditResult,
    Balances,
    HandList,
    History,
    RunList,
    Transfer,
    player_row,
    run_row,
)
from casino.api.full_report import FullReport
from casino.api.progress_bar import log_note, showing_progress
from casino.game.cards import Move
from casino.game.deal_numbers import MAX_DEAL
from casino.game.matches import Match, daily_deal
from casino.inputs.numbers import Number, parse_cents, parse_confidence, parse_count
from casino.inputs.rules import RulesLike, as_rules
from casino.inputs.run_numbers import RunsLike, read_runs
from casino.ledger.player_names import clean_name, default_player
from casino.report import listings
from casino.report.model import Paragraph
from casino.stats.runs import Run
from casino.support.errors import InputError, quoted, suggest
from casino.support.outputs import utf8_stdout
from casino.support.phrases import format_ranges
from casino.support.progress import map_with_progress, progress_task

if TYPE_CHECKING:
    from casino.api.coach import ReviewResult
    from casino.api.drills import DrillList, DrillResult
    from casino.api.results import Result, Results
    from casino.api.standings import StandingsResult
    from casino.ledger.records import HandRecord

_TABLES, _FORMATS = ("postings", "hands"), ("csv", "json")


class Books:
    """A ledger's file: by default the user's own. It is open only during each call."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._path = None if path is None else Path(path)

    def _open(self, write: bool = False) -> "storage.Ledger":
        return storage.open_ledger(self._path, write=write)

    def run(self, number: Number) -> Run:
        """Load one run as it is recorded."""
        first, *others = load_runs(self._path, [number])
        if others:
            raise InputError(f"{quoted(number)} is several runs; name one, or ask for result()")
        return first

    def hand(self, number: Number | None = None, player: str | None = None) -> "HandRecord":
        """Load one hand, by default the last settled. `replay()` gives a `Hand` after its moves."""
        wanted = None if number is None else parse_count(number, "the hand", 1, MAX_DEAL)
        with self._open() as ledger:
            return ledger.hands.load(wanted, player)

    def review(
        self, hand: Number | None = None, player: str | None = None, *, progress: bool = False
    ) -> "ReviewResult":
        """Review a settled hand's errors and luck. It takes seconds once, and is then kept."""
        from casino.api.coach import review_result, review_with_progress

        record = self.hand(hand, player)
        return review_result(record, review_with_progress(self._path, record, progress))

    def drills(
        self,
        player: str | None = None,
        *,
        kind: str | None = None,
        first: bool = False,
        review: Number = defaults.DRILL_REVIEWS,
        progress: bool = False,
    ) -> "DrillList":
        """List a person's drills, of one `kind` or only the `first` set, in the order to try them.

        Their latest `review` hands are reviewed first, unless that has been done.
        """
        from casino.api.drills import DrillChoice, list_drills

        return list_drills(self._path, DrillChoice.read(player, kind, first, review), progress)

    def drill(
        self, name: str, moves: str | Iterable[Move | str], player: str | None = None
    ) -> "DrillResult":
        """Try a drill with moves such as `"d d w2"` or `"stop"`. The try is priced and recorded."""
        from casino.api.drills import try_drill

        return try_drill(self._path, player, name, moves)

    def standings(
        self,
        match: str | None = None,
        *,
        rules: "RulesLike" = "canfield",
        player: str | None = None,
    ) -> "StandingsResult":
        """Rank the players of the match with this code, or else of today's deal under `rules`.

        `player` is whose line to share.
        """
        from casino.api.standings import standings, standings_result
        from casino.report.standings import Contest

        contest = (
            Contest.of_day(daily_deal(), as_rules(rules))
            if match is None
            else Contest.of_match(Match.parse(match))
        )
        with self._open() as ledger:
            name = default_player() if player is None else ledger.accounts.player(player).name
            return standings_result(standings(ledger, contest), name)

    def result(self, *runs: RunsLike) -> "Result | Results":
        """Analyse these runs or ranges, pooled by game; by default, the latest or its sweep."""
        from casino.api.results import one_or_several  # imports Numba
        from casino.stats.analysis import analyse, by_rules

        found = load_runs(self._path, runs)
        if waiting := [run for run in found if not run.hands]:
            numbers = format_ranges(run.id for run in waiting)
            whole = format_ranges(waiting[0].sibling_ids)
            which = f"run {numbers} has" if len(waiting) == 1 else f"runs {numbers} have"
            text = f"{which} not begun; go on with: casino simulate --resume {whole}"
            if len(waiting) == len(found):
                raise InputError(text)
            log_note(text.capitalize())
        begun = [run for run in found if run.hands]
        return one_or_several([analyse(game) for game in by_rules(begun)], begun)

    def player_report(
        self,
        players: str | Iterable[str],
        *,
        since: date | str | None = None,
        until: date | str | None = None,
        compare: Number = defaults.RIVAL_HANDS,
        confidence: Number = Run.confidence,
        progress: bool = False,
        review: Number | None = None,
        practice: bool = False,
        full: bool = False,
    ) -> FullReport:
        """Report on a person's staked hands: on one screen, or in `full`.

        `expert` and the solver play the latest `compare` deals too. The latest `review` hands, by
        default as many, are reviewed; with `practice`, practice hands too.
        """
        from casino.api.player_report import ReportScope, report_on_people

        names = [players] if isinstance(players, str) else list(players)
        latest = parse_count(compare, "--compare", 0, defaults.MOST_RIVAL_HANDS)
        level, most = parse_confidence(confidence), defaults.MOST_RIVAL_HANDS
        reviewed = latest if review is None else parse_count(review, "--review", 0, most)
        scope = ReportScope(latest, reviewed, practice, full)
        with self._open() as ledger, showing_progress(progress):
            return report_on_people(ledger, names, (since, until), scope, level)

    def runs(self, limit: Number | None = None) -> RunList:
        """List the recorded runs, or the latest `limit`."""
        with self._open() as ledger:
            found = ledger.runs.all(_limit(limit))
        table = (
            listings.runs(found) if found else listings.nothing(ledger, "runs", "casino simulate")
        )
        return RunList([table], list(map(run_row, found)))

    def hands(self, player: str | None = None, limit: Number | None = None) -> HandList:
        """List the hands played, practice too. One that is held back comes without its cards."""
        from casino.ledger.export import hand_row

        with self._open() as ledger:
            found = ledger.hands.all(player, _limit(limit))
        held = [hand.id for hand in found if hand.held_back and not hand.staked]
        notes = [Paragraph(listings.held_back(held))] if held else []
        table = listings.hands(found) if found else listings.nothing(ledger, "hands")
        return HandList([table, *notes], list(map(hand_row, found)))

    def history(self, player: str | None = None, limit: Number | None = None) -> History:
        """List deposits, withdrawals, stakes, fees and payouts."""
        from casino.ledger.export import entry_row

        with self._open() as ledger:
            found = ledger.accounts.history(player, limit=_limit(limit))
        table = listings.entries(found) if found else listings.nothing(ledger, "entries")
        return History([table], list(map(entry_row, found)))

    def balance(self, player: str | None = None) -> Balances:
        """List what each player has, or one player."""
        with self._open() as ledger:
            players, house, cashier = ledger.accounts.balances()
            if player is not None:
                players = [ledger.accounts.player(player)]
        rows = list(map(player_row, players))
        blocks = [listings.nothing(ledger, "players")]
        if players:
            blocks = [listings.players(players), listings.house(house, cashier)]
        return Balances(blocks if player is None else blocks[:1], rows, house / 100, cashier / 100)

    def deposit(self, amount: Number, player: str | None = None) -> Transfer:
        """Add dollars of play money: by default, to the account of the login name."""
        cents, name = _transfer(amount, player)
        with self._open(write=True) as ledger:
            after = ledger.accounts.deposit(name, cents)
        return Transfer([listings.transfer(after, "deposited", cents)], [player_row(after)])

    def withdraw(self, amount: Number, player: str | None = None) -> Transfer:
        """Take dollars of play money out: by default, of the account of the login name."""
        cents, name = _transfer(amount, player)
        self.balance(name)  # a mistyped name or path must not create a ledger
        with self._open(write=True) as ledger:
            after = ledger.accounts.withdraw(name, cents)
        return Transfer([listings.transfer(after, "withdrew", cents)], [player_row(after)])

    def export(
        self,
        out: str | os.PathLike[str] | None = None,
        table: str | None = None,
        *,
        format: str | None = None,
        player: str | None = None,
    ) -> None:
        """Write the `postings` or the `hands` as `csv` or `json`, to a file or standard output."""
        from casino.ledger.export import atomic_output, write_csv, write_json

        path = None if out is None else Path(out)
        format = format or (path.suffix.lower().lstrip(".") if path else "") or "csv"
        if format not in _FORMATS:
            raise InputError(
                f"{out or format} is neither .csv nor .json; rename it, or add --format csv"
            )
        if table not in (None, *_TABLES):
            raise InputError(f"there is no table {quoted(table)}; {suggest(str(table), _TABLES)}")
        with (
            self._open() as ledger,
            atomic_output(path) if path else utf8_stdout() as stream,
        ):
            if format == "json":
                held = write_json(ledger, stream, [table] if table else _TABLES, player)
            else:
                held = write_csv(ledger, stream, table or _TABLES[0], player)
        if held:
            log_note(listings.held_back(held))

    def audit(self, *, progress: bool = False) -> AuditResult:
        """Check that the books balance, and replay every hand to its payout."""
        from casino.ledger.audit import audit

        with (
            self._open() as ledger,
            showing_progress(progress),
            progress_task("Auditing", "checks") as show,
        ):
            found = audit(ledger, show)
        return AuditResult([listings.audit(ledger, found)], ok=not found.faults, **asdict(found))

    def __repr__(self) -> str:
        return f"Books({'' if self._path is None else repr(str(self._path))})"


def load_runs(path: Path | None, given: Sequence[RunsLike]) -> list[Run]:
    """Load these runs; or with none given, the latest sweep or the latest run that has begun."""
    with storage.open_ledger(path) as ledger:
        latest = ledger.runs.latest()
        numbers: Sequence[int] = read_runs(given, latest) if given else []
        if latest and not given:
            last = ledger.runs.load()
            if not last.swept:
                backwards = map(ledger.runs.load, reversed(last.sibling_ids))
                return [next((run for run in backwards if run.hands), last)]
            numbers = last.sibling_ids
        return map_with_progress(ledger.runs.load, numbers, "Reading", "runs")


def _limit(limit: Number | None) -> int | None:
    return None if limit is None else parse_count(limit, "--limit", 1, 10**9)


def _transfer(amount: Number, player: str | None) -> tuple[int, str]:
    """Check an amount and a name before the ledger is opened, so that a refusal creates none."""
    cents = parse_cents(amount, "the amount")
    if not cents:
        raise InputError("the amount cannot be $0; give $0.01 or more")
    return cents, clean_name(default_player() if player is None else player)
