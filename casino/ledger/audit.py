"""The audit: small checks, each of which yields a sentence for every fault that it finds.

The checks trust no trigger and no stored total, since whoever edits the file can drop the one and
rewrite the other. No sentence shows the deal or the pack of a hand.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from sqlmodel import Session, col, func, select

from casino.game.cards import format_pack
from casino.game.outcome import Outcome
from casino.game.paytable import dollars
from casino.ledger.accounts import SIDES
from casino.ledger.columns import DamagedRowError, outcome_columns, read_hand
from casino.ledger.drill_store import read_try
from casino.ledger.ledger_file import Ledger, in_memory
from casino.ledger.payments import payments
from casino.ledger.records import HandRecord
from casino.ledger.run_store import outcome_faults, read_run
from casino.ledger.schema import (
    CASHIER,
    AccountRow,
    DrillTryRow,
    EntryRow,
    HandRow,
    PostingRow,
    RunRow,
)
from casino.ledger.secret_deals import SecretDeals
from casino.stats.runs import Run
from casino.support.errors import CasinoError, InputError, quoted
from casino.support.phrases import ordinal

#: Rows are read in batches of this many, so memory does not grow with the books.
_BATCH = 1000


@dataclass(frozen=True)
class Fault:
    #: The name of the check that found it.
    check: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Audit:
    """The faults that an audit found, and how many rows it covered."""

    faults: tuple[Fault, ...]
    entries: int
    hands: int
    runs: int


def audit(ledger: Ledger, progress: Callable[[int, int], object] | None = None) -> Audit:
    """Run every check. Each sees the books at one moment, so others may play meanwhile."""
    faults = []
    for done, (name, check) in enumerate(CHECKS.items()):
        if progress:
            progress(done, len(CHECKS))
        try:
            with ledger.database.reading() as session:
                for message in check(session):
                    faults.append(Fault(name, message))
        except (CasinoError, TypeError, ValueError) as error:
            faults.append(Fault(name, f"the check could not be finished: {error}"))
    entries, hands, runs = (_count(ledger, table) for table in (EntryRow, HandRow, RunRow))
    return Audit(faults=tuple(faults), entries=entries, hands=hands, runs=runs)


def _count(ledger: Ledger, table: type) -> int:
    try:
        with ledger.database.reading() as session:
            return session.exec(select(func.count()).select_from(table)).one()
    except CasinoError:  # the checks have named the damage
        return 0


def _sql(session: Session, statement: str) -> list[Any]:
    return list(session.connection().exec_driver_sql(statement))


def integrity_check(session: Session) -> Iterator[str]:
    """Check the pages, indexes and constraints, and that no row points at one that is gone."""
    for (verdict,) in _sql(session, "PRAGMA integrity_check"):
        if verdict != "ok":
            yield f"SQLite reports: {' '.join(verdict.split())}"
    for table, row, parent, _ in _sql(session, "PRAGMA foreign_key_check"):
        yield f"{table} {row} belongs to a row of {parent} that is gone"


def schema_unchanged(session: Session) -> Iterator[str]:
    """Check that the tables, indexes and triggers are those of a new ledger."""
    with closing(in_memory(Path("new"))) as new, new.reading() as model:
        expected = _schema(model)
    found = _schema(session)
    for (kind, name), definition in expected.items():
        if (kind, name) not in found:
            yield f"the {kind} {name} has been dropped"
        elif found[kind, name] != definition:
            yield f"the {kind} {name} has been changed"
    for kind, name in sorted(found.keys() - expected.keys()):
        if kind == "trigger":
            yield f"the trigger {quoted(name)} has been added"


def _schema(session: Session) -> dict[tuple[str, str], list[str]]:
    # Alembic's own table is left out, since its wording may differ between Alembic's releases.
    rows = _sql(
        session, "SELECT type, name, sql FROM sqlite_master WHERE name != 'alembic_version'"
    )
    return {(kind, name): sql.split() for kind, name, sql in rows if sql}


def nothing_deleted(session: Session) -> Iterator[str]:
    """Check that rows are numbered without a gap, up to the last number that SQLite gave out."""
    last = dict(_sql(session, "SELECT name, seq FROM sqlite_sequence"))
    for table in ("account", "hand", "entry", "posting", "drill_try"):
        ids = [id for (id,) in _sql(session, f"SELECT id FROM {table} ORDER BY id")]
        for before, after in pairwise([0, *ids, last.get(table, 0) + 1]):
            if after - before == 2:
                yield f"{table} {before + 1} has been deleted"
            elif after - before > 2:
                yield f"every {table} from {before + 1} to {after - 1} has been deleted"


def entries_balance(session: Session) -> Iterator[str]:
    """Check that each entry is two postings that cancel, between the accounts of its kind."""
    query = select(EntryRow, PostingRow).outerjoin(PostingRow).order_by(col(EntryRow.id))
    rows = session.exec(query.execution_options(yield_per=_BATCH))
    for entry, pairs in groupby(rows, key=lambda pair: pair[0]):
        postings = sorted((p.account_id, p.cents) for _, p in pairs if p is not None)
        hand = "" if entry.hand_id is None else f" of hand {entry.hand_id}"
        title = f"entry {entry.id} ({entry.kind}{hand})"
        if len(postings) != 2:
            yield f"{title} should have 2 postings and has {len(postings)}"
            continue
        (other, other_cents), (player, cents) = postings
        expected_other, sign = SIDES.get(entry.kind, (None, 0))
        if cents + other_cents:
            yield f"{title} does not balance: its postings add up to {dollars(cents + other_cents)}"
        if other != expected_other or player <= CASHIER:
            yield f"{title} is posted to the wrong accounts"
        elif cents * sign < 0:
            yield f"{title} moves {dollars(abs(cents))} the wrong way"


def balances_follow(session: Session) -> Iterator[str]:
    """Check that each balance is the one before plus the posting, and no player is overdrawn."""
    names = dict(session.exec(select(AccountRow.id, AccountRow.name)).all())
    balances: dict[int, int] = defaultdict(int)
    query = select(PostingRow).order_by(col(PostingRow.id))
    for posting in session.exec(query.execution_options(yield_per=_BATCH)):
        account, stated = posting.account_id, posting.balance_cents
        name, due = names.get(account, f"account {account}"), balances[account] + posting.cents
        if stated != due:
            yield (
                f"posting {posting.id} leaves {name} with {dollars(stated)}, but the balance "
                f"before it and its {dollars(posting.cents)} make {dollars(due)}"
            )
        if account > CASHIER and stated < 0:
            yield f"posting {posting.id} leaves {name} overdrawn at {dollars(stated)}"
        balances[account] = stated


def hands_are_posted(session: Session) -> Iterator[str]:
    """Check that a staked hand has its outlay posted and, once settled, its payout; no more."""
    query = (
        select(HandRow, EntryRow.kind, EntryRow.number, PostingRow)
        .select_from(HandRow)
        .outerjoin(EntryRow)
        .outerjoin(
            PostingRow,
            (col(PostingRow.entry_id) == EntryRow.id) & (col(PostingRow.account_id) > CASHIER),
        )
        .order_by(col(HandRow.id))
    )
    rows = session.exec(query.execution_options(yield_per=_BATCH))
    for row, group in groupby(rows, key=lambda joined: joined[0]):
        posted = {(kind, number): posting for _, kind, number, posting in group if posting}
        try:
            hand = read_hand(row, "")
        except DamagedRowError:  # the replay names it
            continue
        due = _due(hand) if hand.staked else {}
        for key in due | posted:
            if fault := _misposted(*key, due.get(key), row, posted.get(key)):
                yield f"hand {row.id} {fault}"


def _due(hand: HandRecord) -> dict[tuple[str, int], int | None]:
    """List the cents of each entry that a staked hand calls for, by its kind and number."""
    # The replay names a count of redeals beyond the moves, which could be too many to list.
    outcome = hand.outcome._replace(redeals=min(hand.redeals, len(hand.moves)))
    paid = payments(hand.paytable, outcome, hand.rules.decks)
    return {**{(kind, n): cents for kind, n, cents in paid}, ("payout", 0): hand.payout_cents}


def _misposted(
    kind: str, number: int, due: int | None, hand: HandRow, posting: PostingRow | None
) -> str | None:
    name = f"{ordinal(number)} {kind}" if number else kind
    if posting is None:
        return None if due is None else f"has no posting for its {name} of {dollars(due)}"
    paid = dollars(posting.cents * (1 if kind == "payout" else -1))
    if due is None:
        state = "is open" if kind == "payout" else "did not owe it"
        state = state if hand.mode == "staked" else "is not staked"
        return f"{state}, yet a {name} of {paid} is posted for it"
    if paid != dollars(due):
        return f"has a {name} of {dollars(due)}, but {paid} is posted"
    if posting.account_id != hand.player_id:
        return f"has its {name} posted to another player"
    return None


def hands_replay(session: Session) -> Iterator[str]:
    """Check that each hand's pack is its deal's, and its moves are legal and give its result."""
    query = select(HandRow).order_by(col(HandRow.id))
    for row in session.exec(query.execution_options(yield_per=_BATCH)):
        try:
            yield from (f"hand {row.id} {fault}" for fault in _replay(session, read_hand(row, "")))
        except DamagedRowError as error:
            yield str(error)


def _replay(session: Session, record: HandRecord) -> Iterator[str]:
    from casino.engine.shuffle import deal_pack

    def is_shown() -> bool:
        """Whether a fault may be told in full. A planted move could use its refusal to peek."""
        return not SecretDeals(session, None).holding(record)

    decks = record.rules.decks
    try:
        hand = record.replay(0)
    except InputError:
        if record.position is None:
            yield "has a pack with a card missing, doubled or unknown"
        else:
            yield "starts at a position that cannot be read"
        return
    if (hand.rules, hand.paytable) != (record.rules, record.paytable):
        yield "starts at a position of another game"
    if record.deal is not None and (
        record.deal < 0 or format_pack(deal_pack(record.deal, decks)) != record.pack
    ):
        yield "has a pack that does not match its deal number"
    for number, move in enumerate(record.moves, 1):
        try:
            hand.play(move)
        except InputError as error:
            fault = f"has an illegal move, {quoted(move)} at move {number}"
            yield f"{fault}: {error}" if is_shown() else fault
            return
    faults = list(_unearned(record, hand.outcome))
    yield from (
        ["records a result that its moves do not earn"] if faults and not is_shown() else faults
    )


def _unearned(record: HandRecord, outcome: Outcome) -> Iterator[str]:
    """Compare a hand's record with the outcome of its moves."""
    paytable, decks = record.paytable, record.rules.decks
    if record.settled and record.instalments > outcome.instalments:  # the rest was bought
        outcome = paytable.settled(outcome, decks)
    for name, count in outcome_columns(paytable, outcome).items():
        if getattr(record, name) != count:
            yield f"records its {name} as {getattr(record, name)}, but its moves make {count}"
    if record.settled is None:
        return
    due = paytable.winnings(outcome, decks)
    if record.cards != outcome.cards:
        yield f"records {record.cards} cards home, but its moves bring {outcome.cards}"
    if record.payout_cents != due:
        yield (
            f"records a payout of {dollars(record.payout_cents or 0)}, "
            f"but its moves earn {dollars(due)}"
        )


def runs_add_up(session: Session) -> Iterator[str]:
    """Check that each tally counts all its run's hands, and agrees with its joint histograms."""
    for row in session.exec(select(RunRow).order_by(col(RunRow.id))).all():
        try:
            yield from (f"run {row.id} {f}" for f in _miscounts(read_run(session, row), row.hands))
        except DamagedRowError as error:
            yield str(error)


def _miscounts(run: Run, hands: int) -> Iterator[str]:
    counted = {}
    for position, tally in enumerate(run.tallies):
        counted[position] = Counter(dict(enumerate(tally.histogram)))
        if sum(tally.histogram) != hands:
            yield f"has {hands:,} hands, but {quoted(tally.name)} tallies {sum(tally.histogram):,}"
    if fair := run.fair:
        deals, in_cents = sum(fair.all_seeing.values()), sum(fair.cent_drops.values())
        adds_up = in_cents in (0, hands) and fair.undecided <= sum(fair.found.values()) <= deals
        priced = hands * max(fair.deals_each - 1, 1) * run.paytable.depends_on_play
        adds_up &= sum(fair.values.values()) == priced
        adds_up &= Counter(row.card_drop for row in fair.rows) <= Counter(fair.card_drops)
        adds_up &= all(sum(row.weights) == fair.worlds for row in fair.rows)
        if (fair.samples, deals) != (hands, hands * fair.deals_each) or not adds_up:
            yield f"has {hands:,} hands, but its fair ceiling does not have a sample for each"
    for position, cards in run.sweep.cards.items() if run.sweep else ():
        if not Counter(cards) <= counted.get(position, Counter()):
            yield f"keeps deals that disagree with its tally {position}"
    yield from outcome_faults(run)
    for pair, joint in run.joints.items():
        margins: tuple[Counter[int], Counter[int]] = Counter(), Counter()
        for (a, b), count in joint.items():
            margins[0][a] += count
            margins[1][b] += count
        if margins != tuple(map(counted.get, pair)):
            yield f"has a joint histogram that disagrees with its tallies {pair[0]} and {pair[1]}"


def drills_are_own(session: Session) -> Iterator[str]:
    """Check that each try at a drill can be read, and is at a move of its player's settled hand."""
    query = select(DrillTryRow, HandRow).outerjoin(HandRow).order_by(col(DrillTryRow.id))
    for row, hand in session.exec(query.execution_options(yield_per=_BATCH)):
        try:
            move = read_try(row).drill.move or 0
        except DamagedRowError as error:
            yield str(error)
            continue
        if hand and (hand.player_id != row.player_id or hand.settled is None):
            yield f"drill try {row.id} is from hand {hand.id}, which its player has not settled"
        elif hand and move > len(hand.moves.split()) + 1:
            yield f"drill try {row.id} is at a move that hand {hand.id} does not have"


CHECKS: dict[str, Callable[[Session], Iterator[str]]] = {
    "file": integrity_check,
    "guards": schema_unchanged,
    "numbering": nothing_deleted,
    "entries": entries_balance,
    "balances": balances_follow,
    "stakes": hands_are_posted,
    "replay": hands_replay,
    "runs": runs_add_up,
    "drills": drills_are_own,
}
