"""How the ledger's records are shown. Tables are in local time, and JSON in UTC."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from casino.game.paytable import dollars
from casino.ledger.records import OPENING_DEPOSIT_CENTS, Entry, HandRecord, Player
from casino.report.model import Block, Cell, DataTable, Lines
from casino.stats.runs import Run
from casino.support.phrases import counted, format_ranges

if TYPE_CHECKING:
    from casino.ledger import Ledger
    from casino.ledger.audit import Audit

#: This many faults are shown; the document has them all.
FAULTS_SHOWN = 100


def nothing(ledger: "Ledger", what: str, command: str = "casino play") -> Block:
    """Say that a listing is empty, and name the command that would start it."""
    where = f"in {ledger.path}" if ledger.exists else f"yet: there is no ledger at {ledger.path}"
    return Lines([f"No {what} {where}. Start with: {command}"])


def players(found: Iterable[Player]) -> Block:
    """Tabulate the players' balances."""
    rows = ((each.name, _money(each.balance_cents), _number(each.open_hand)) for each in found)
    return _table(("Player", "Balance", "Open hand"), rows)


def house(cents: int, cashier: int) -> Block:
    """Give the house's balance and the cashier's."""
    standing = f"The house stands at {dollars(cents, signed=True)}, open stakes included."
    return Lines([f"{standing} Deposits less withdrawals: {dollars(-cashier)}."])


def transfer(player: Player, verb: str, cents: int) -> Block:
    """Confirm a deposit or a withdrawal."""
    lines = [f"{player.name} {verb} {dollars(cents)} and now has {dollars(player.balance_cents)}."]
    if player.new:
        opening = dollars(OPENING_DEPOSIT_CENTS, short=True)
        lines.insert(0, f"{player.name} is a new player, and starts with {opening} of play money.")
    return Lines(lines)


def entries(found: Iterable[Entry]) -> Block:
    """Tabulate deposits, withdrawals, stakes, fees and payouts."""
    rows = (
        (
            _local(entry.at),
            entry.player,
            entry.kind,
            _number(entry.hand),
            _money(entry.cents, signed=True),
            _money(entry.balance_cents),
        )
        for entry in found
    )
    return _table(("Time", "Player", "Entry", "Hand", "Amount", "Balance"), rows)


def hands(found: Iterable[HandRecord]) -> Block:
    """Tabulate hands, without the cards of those that are open or held back."""
    rows = (
        (
            _number(hand.id),
            _local(hand.opened),
            hand.player,
            hand.rules.name,
            "open" if hand.settled is None else "held" if hand.held_back else _number(hand.cards),
            _money(hand.net_cents, signed=True) if hand.staked else hand.mode,
            _number(len(hand.hints) or None),
        )
        for hand in found
    )
    return _table(("Hand", "Dealt", "Player", "Rules", "Cards", "Result", "Hints"), rows)


def held_back(hands: Sequence[int]) -> str:
    """Say why these hands are listed without their cards."""
    which = f"hand {hands[0]}" if len(hands) == 1 else f"hands {format_ranges(hands)}"
    return f"The cards of {which} are held back until everyone who has that deal to play is done."


def runs(found: Iterable[Run]) -> Block:
    """Tabulate recorded runs."""
    rows = (
        (
            _number(run.id),
            _local(run.created),
            run.rules_name,
            ", ".join([*(tally.name for tally in run.policies), *_ceilings(run)]),
            Cell(_hands(run), value=run.hands),
            _deals(run),
        )
        for run in found
    )
    return _table(("Run", "Started", "Rules", "Policies", "Hands", "Deals"), rows)


def _ceilings(run: Run) -> list[str]:
    return ["the solver"] * bool(run.bounds) + ["the limit for fair play"] * bool(run.fair)


def audit(ledger: "Ledger", found: "Audit") -> Block:
    """List an audit's faults, or say that it passed."""
    if not ledger.exists:
        return Lines([f"There is no ledger at {ledger.path} yet, so nothing to audit."])
    lines = [f"{fault.check}: {fault.message}" for fault in found.faults[:FAULTS_SHOWN]]
    if len(found.faults) > FAULTS_SHOWN:
        lines.append(f"... and {len(found.faults) - FAULTS_SHOWN:,} more; --json lists them all")
    checked = (
        f"{counted(found.entries, 'entry', 'entries')}, {counted(found.hands, 'hand')} "
        f"and {counted(found.runs, 'run')}"
    )
    if found.faults:
        lines.append(f"The audit failed: {counted(len(found.faults), 'fault')} in {checked}.")
    else:
        lines.append(f"The audit passed: the books balance and every hand replays ({checked}).")
    return Lines(lines)


def _hands(run: Run) -> str:
    return f"{run.hands:,}{'' if run.complete else ' (partial)'}" if run.hands else "not begun"


def _deals(run: Run) -> str:
    if run.deals.first is None:
        return run.deals.packs_path or "a list"
    return f"deal {run.deals.first}" if run.deals.seed is None else f"seed {run.deals.seed}"


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _number(value: int | None) -> Cell:
    return Cell("" if value is None else str(value), value=value)


def _money(cents: int, *, signed: bool = False) -> Cell:
    return Cell(dollars(cents, signed=signed), value=cents / 100)


def _table(headings: Sequence[str], rows: Iterable[Iterable[Cell | str]]) -> DataTable:
    cells = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return DataTable("", headings, cells, listing=True)
