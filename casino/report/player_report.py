"""The report on one person's staked hands."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, time
from itertools import groupby
from typing import TYPE_CHECKING

from casino.coach.findings import Review
from casino.ledger.payments import OUTLAY_KINDS
from casino.ledger.records import Entry, HandRecord, HouseTotals
from casino.report import cells, charts, tables, wording
from casino.report.errors_section import ErrorsSection
from casino.report.glossary import Glossary
from casino.report.grades import ScaleOf
from casino.report.luck_and_skill import AgainstBaselines, Baselines, ReviewTotals, results_of
from casino.report.model import (
    Appendix,
    Block,
    Cell,
    Chart,
    DataTable,
    Json,
    KeyFigures,
    Lines,
    Paragraph,
    Report,
    Section,
    strip_marks,
)
from casino.stats.estimates import PlayerEstimates
from casino.stats.hand_results import Wager
from casino.stats.intervals import Confidence
from casino.support.phrases import counted, listed

if TYPE_CHECKING:
    from casino.ledger import Ledger

#: With entries on more days than this, the bankroll is listed by month.
_MOST_DAYS = 31
#: The first screen lists so many of the most played games.
_MOST_GAMES = 6
#: Fewer hands than this make no histogram worth drawing.
_FEWEST_FOR_HISTOGRAM = 50
_REST = "the bankroll, the worst hands, luck against skill and the house's books"


@dataclass(frozen=True, kw_only=True)
class PlayerStatement:
    """What the ledger holds on one person from one UTC day to another, both included."""

    name: str
    since: date | None
    until: date | None
    #: Settled and staked. Practice counts only towards errors, and only if that is asked for.
    hands: Sequence[HandRecord]
    practice: Sequence[HandRecord] = ()
    #: The practice hands that are left out, since the ledger holds them back.
    held_back: int = 0
    entries: Sequence[Entry]
    house: HouseTotals
    house_with_all: HouseTotals

    @classmethod
    def read(
        cls, ledger: "Ledger", name: str, since: date | None, until: date | None
    ) -> "PlayerStatement":
        start = datetime.combine(since, time.min, UTC) if since else None
        end = datetime.combine(until, time.max, UTC) if until else None
        settled = ledger.hands.settled(name, start, end, staked=None)
        return cls(
            name=ledger.accounts.player(name).name,
            since=since,
            until=until,
            hands=[hand for hand in settled if hand.staked],
            practice=[hand for hand in settled if not (hand.staked or hand.held_back)],
            held_back=sum(bool(hand.held_back) for hand in settled),
            entries=ledger.accounts.history(name, start, end),
            house=ledger.accounts.house(name, start, end),
            house_with_all=ledger.accounts.house(None, start, end),
        )


def player_report(
    statement: PlayerStatement,
    baselines: Baselines | None,
    level: float,
    reviews: Mapping[int, Review],
    scale_of: ScaleOf,
) -> Report:
    """Build the report on one person. `reviews` are by hand, and some hands may have none."""
    # People stop and look when they please, often because of how it is going.
    confidence = Confidence(level, anytime=True)
    ev = results_of(statement.hands).mean(confidence) if statement.hands else None
    games = _by_wager(statement, confidence)
    staked, practice = (
        ErrorsSection.of(hands, reviews, scale_of, level)
        for hands in (statement.hands, statement.practice)
    )
    split = ReviewTotals(statement.hands, reviews)
    comparison = baselines and AgainstBaselines(
        statement.name, statement.hands, baselines, confidence
    )
    luck = [*split.blocks(), *(comparison.blocks() if comparison else ())]
    findings = [errors.finding() for errors in (staked, practice) if errors]
    if statement.held_back:
        held = counted(statement.held_back, "hand")
        findings.append(f"A match that is not over holds back {held} from this report.")
    sections = [
        Section("Where the money went", list(staked.blocks()) if staked else []),
        Section("Errors in practice", list(practice.blocks()) if practice else []),
        Section("Bankroll over time", list(_bankroll(statement.entries))),
        Section("Results by rules and paytable", list(_results(games, level))),
        Section("Luck against skill", luck),
        Section("The house's side", list(_house(statement))),
    ]
    summary = list(_in_brief(statement, list(games.values()), staked))
    summary += [comparison.in_brief()] if comparison else []
    summary += [block for errors in (staked, practice) if errors for block in errors.in_brief()]
    return Report(
        title=f"Player report: {statement.name}",
        finding=" ".join([_finding(statement, list(games.values())), *findings]),
        summary=summary,
        appendix=Appendix(about=_REST, sections=lambda: [s for s in sections if s.blocks]),
        data={
            "player": statement.name,
            "since": statement.since and statement.since.isoformat(),
            "until": statement.until and statement.until.isoformat(),
            "hands": len(statement.hands),
            "confidence": level,
            "net": results_of(statement.hands).total,
            "ev": ev and asdict(ev),
            "bankroll": [
                {"at": e.at.isoformat(), "kind": e.kind, "balance": e.balance_cents / 100}
                for e in statement.entries
            ],
            "results": [_result_json(wager, figures) for wager, figures in games.items()],
            "errors": staked and staked.data(),
            "practice_errors": practice and practice.data(),
            "luck_and_skill": comparison and split.data() | comparison.data(),
            "house": _house_figures(statement.house),
            "house_with_all_players": _house_figures(statement.house_with_all),
        },
    )


def join_reports(reports: Sequence[Report]) -> Report:
    """The reports on one or more people, as one."""
    if len(reports) == 1:
        return reports[0]
    names = [report.data["player"] for report in reports]
    summary: list[Block] = []
    sections = []
    for n, (name, report) in enumerate(zip(names, reports, strict=True), start=1):
        summary += [Lines([name], heading=True), *(_numbered(each, n) for each in report.summary)]
        sections += [
            Section(section.title, [_numbered(each, n) for each in section.blocks], part=name)
            for section in report.whole()
        ]
    return Report(
        title=f"Player report: {listed(names)}",
        finding=" ".join(report.finding for report in reports),
        summary=summary,
        appendix=Appendix(about=_REST, sections=lambda: sections),
        data={"players": [{**r.data, "finding": strip_marks(r.finding)} for r in reports]},
    )


def _numbered(block: Block, number: int) -> Block:
    """One person's charts must not overwrite another's."""
    return replace(block, slug=f"{number}-{block.slug}") if isinstance(block, Chart) else block


def _finding(statement: PlayerStatement, games: Sequence[PlayerEstimates]) -> str:
    period = (f" from {statement.since}" if statement.since else "") + (
        f" up to {statement.until}" if statement.until else ""
    )
    if not games:
        return f"{statement.name} has settled no staked hand{period}, so there is no result yet."
    standing = _standing(results_of(statement.hands).total)
    hands = counted(len(statement.hands), "staked hand")
    several = f" in {len(games)} games that differ in rules or paytable" * (len(games) > 1)
    text = f"{statement.name} is {standing} after {hands}{period}{several}"
    if decided := [game for game in games if game.ev.sign]:
        worth = cells.inline(cells.result(decided[0].ev))
        return f"{text}. On {decided[0].name} that is more than chance: a hand is worth {worth}."
    return f"{text}; it is too early to tell who is ahead in the long run."


def _standing(net: float) -> str:
    return f"{'up' if net > 0 else 'down'} {cells.amount(abs(net)).text}" if net else "even"


def _in_brief(
    statement: PlayerStatement, games: Sequence[PlayerEstimates], errors: ErrorsSection | None
) -> Iterator[Block]:
    if not games:
        return
    figures = [
        ("Result", cells.amount(results_of(statement.hands).total, signed=True)),
        ("Staked hands", cells.count(len(statement.hands))),
    ]
    if errors and (game := errors.headline).grade:
        figures.append((f"Grade on {game.name}", game.grade_cell()))
    yield KeyFigures(figures)
    yield from _balance_chart(statement.entries)
    rows = [
        [*_result_cells(game), Cell(f"{game.mean_cards.value:.1f}", value=game.mean_cards.value)]
        for game in games[:_MOST_GAMES]
    ]
    title = f"The {_MOST_GAMES} most played games" if games[_MOST_GAMES:] else ""
    yield DataTable(title, ["Game", "Hands", "Result", "Mean cards"], rows)


def _result_cells(game: PlayerEstimates) -> list[Cell]:
    return [Cell(game.name), cells.count(game.hands), cells.amount(_net(game), signed=True)]


def _balance_chart(entries: Sequence[Entry]) -> Iterator[Chart]:
    if not entries:
        return
    opening = entries[0].balance_cents - entries[0].cents
    points = [(0, opening / 100)] if entries[0].kind != "deposit" or opening else []
    paid = {entry.hand for entry in entries if entry.kind == "payout"}
    # A hand's last entry is its payout, or else an instalment that was bought out of that.
    ends = {entry.hand: entry for entry in entries if entry.hand in paid}
    settled = 0
    for entry in entries:
        ends_a_hand = entry is ends.get(entry.hand)
        settled += ends_a_hand
        if ends_a_hand or entry.hand is None or entry is entries[-1]:  # or an open hand's
            points.append((settled, entry.balance_cents / 100))
    days = (entries[end].at.date().isoformat() for end in (0, -1))
    yield charts.balance(points, " to ".join(dict.fromkeys(days)))


def _bankroll(entries: Sequence[Entry]) -> Iterator[Block]:
    if not entries:
        return
    opening, days = entries[0].balance_cents - entries[0].cents, {e.at.date() for e in entries}
    unit, pattern = ("Day", "%Y-%m-%d") if len(days) <= _MOST_DAYS else ("Month", "%Y-%m")
    rows = [
        [Cell(label), *_period_cells(list(group))]
        for label, group in groupby(entries, lambda entry: entry.at.strftime(pattern))
    ]
    columns = [f"{unit} (UTC)", "Hands", "Deposits less withdrawals", "Staked", "Paid", "Balance"]
    yield DataTable(f"From a balance of {cells.amount(opening / 100).text}", columns, rows)


def _period_cells(entries: Sequence[Entry]) -> list[Cell]:
    cents: Counter[str] = Counter()
    for entry in entries:
        cents[entry.kind] += entry.cents
    outlay = -sum(cents[kind] for kind in OUTLAY_KINDS)
    amounts = cents["deposit"] + cents["withdrawal"], outlay, cents["payout"]
    hands = cells.count(sum(entry.kind == "payout" for entry in entries))
    return [hands, *(cells.amount(x / 100) for x in (*amounts, entries[-1].balance_cents))]


def _by_wager(statement: PlayerStatement, confidence: Confidence) -> dict[Wager, PlayerEstimates]:
    """The most played first."""
    games = {}
    for wager, outcomes in results_of(statement.hands).by_wager().items():
        name = f"{wager.rules.name} at {wording.price(wager.paytable)}"
        games[wager] = wager.estimates(outcomes, confidence, name)
    return games


def _results(games: dict[Wager, PlayerEstimates], level: float) -> Iterator[Block]:
    if not games:
        return
    names = ["Expected value", "Mean cards", "Clear rate"]
    rows = [
        [*_result_cells(game), *(tables.measure(game, name) for name in names)]
        for game in games.values()
    ]
    yield from Glossary().explaining(
        DataTable("Results", ["Game", "Hands", "Result", *names], rows)
    )
    if varying := [game for game in games.values() if game.paytable.depends_on_play]:
        rows = [[Cell(game.name), *_outlay_cells(game)] for game in varying]
        yield DataTable("Outlay and winnings", ["Game", "Outlay", "Won", "House edge"], rows)
    yield Paragraph(
        f"Ranges are {wording.level(level)} confidence intervals that hold however often one "
        "looks, and whenever one stops. Practice hands and open hands are left out.",
        aside=True,
    )
    if (chief := next(iter(games.values()))).hands >= _FEWEST_FOR_HISTOGRAM:
        yield charts.distributions([chief], "payouts")


def _outlay_cells(game: PlayerEstimates) -> list[Cell]:
    totals = (float(cents @ game.counts) / 100 for cents in (game.prices.outlays, game.payouts))
    return [*map(cells.amount, totals), tables.measure(game, "House edge")]


def _net(game: PlayerEstimates) -> float:
    return float(game.net_cents @ game.counts) / 100


def _result_json(wager: Wager, game: PlayerEstimates) -> Json:
    return {
        "rules_name": wager.rules.name,
        "rules": wager.rules.to_dict(),
        "paytable": wager.paytable.in_dollars(),
        "hands": game.hands,
        "net": _net(game),
        "histogram": list(game.tally.histogram),
        **game.estimates("mean_cards", "ev", "house_edge", "clear_rate", "outlay"),
    }


def _house(statement: PlayerStatement) -> Iterator[Block]:
    rows = []
    for who, house in (
        (statement.name, statement.house),
        ("all players", statement.house_with_all),
    ):
        staked = house.stakes_cents
        rows.append(
            [
                Cell(who),
                cells.count(house.hands),
                cells.amount(staked / 100),
                cells.amount(house.payouts_cents / 100),
                cells.amount(house.net_cents / 100, signed=True),
                cells.share(house.net_cents / staked) if staked else cells.BLANK,
                cells.amount(house.open_stakes_cents / 100),
            ]
        )
    columns = ["With", "Hands", "Took", "Paid", "Kept", "Hold", "Open stakes"]
    yield DataTable("The house's books", columns, rows)
    yield Paragraph(
        "Hold is the share of the stakes that the house has in fact kept. Open "
        "stakes were paid for hands that are not yet settled.",
        aside=True,
    )


def _house_figures(house: HouseTotals) -> Json:
    return {
        "hands": house.hands,
        "stakes": house.stakes_cents / 100,
        "payouts": house.payouts_cents / 100,
        "net": house.net_cents / 100,
        "open_stakes": house.open_stakes_cents / 100,
    }
