"""The rows of a table of tiers or pays: which counts each covers, and what it gives."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from casino.game.paytable import MOST_CARDS
from casino.inputs.numbers import Number, parse_count
from casino.inputs.paytables.amounts import read_pay
from casino.support.errors import InputError, quoted
from casino.support.phrases import counted

_CARDS = re.compile(
    r"""(?:from\s|at\sleast\s|>=|≥)? \s* (?P<first>[-+]?[\d.]+) (?:st|nd|rd|th)? \s*
        (?: (?:-|–|—|\.\.|to) \s* (?P<last>\d+) (?:st|nd|rd|th)?
          | (?:cards?)? \s* (?: \+ | (?:or|and)\s(?:more|up|over|above) ) )? \s* (?:cards?)?""",
    re.VERBOSE,
)


class TierRow(NamedTuple):
    line: int
    first: int
    #: None unless it names where it ends, as in `10-14`.
    last: int | None
    cents: int


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Put a line number before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None


def read_row(line: int, cards: str, pay: Number) -> TierRow:
    """Parse one row, in which `cards` is `10`, `10+` or `10-14`."""
    with on_line(line):
        match = _CARDS.fullmatch(" ".join(cards.lower().split()))
        if match is None:
            raise InputError(f"{quoted(cards)} is no count of cards; write 10, 10+ or 10-14")
        first = parse_count(match["first"], "a count of cards", 0, MOST_CARDS)
        end = match["last"]
        last = parse_count(end, "a range's end", first, MOST_CARDS) if end else None
        return TierRow(line, first, last, read_pay(pay, f"the pay for {counted(first, 'card')}"))


def read_steps(rows: Sequence[TierRow], name: str, sheet: bool = False) -> dict[int, int]:
    """Build `{cards: cents}` from rows in any order, and refuse a repeat or a gap."""
    if not rows:
        raise InputError(f"the table of {name} has no rows; give one, such as 10 cards and $50")
    ordered = sorted(rows, key=lambda row: row.first)
    lowest, highest = ordered[0], ordered[-1]
    # Between thresholds a pay just holds. Where a sheet lists nine counts in ten, a row was lost.
    every_count = sheet and len(rows) >= max(20, 0.9 * (highest.first - lowest.first + 1))
    for lower, upper in pairwise(ordered):
        end = lower.last or lower.first
        # Tiers count cards from the first, so a rate "from 0" is one from 1.
        if upper.first <= max(end, name == "tiers" and lower.cents not in (0, upper.cents)):
            other, line = sorted((lower.line, upper.line))
            twice = "listed twice" + f", also on line {other}" * (other != line)
            raise InputError(f"line {line}: {counted(upper.first, 'card')} is {twice}; keep one")
        if (every_count or lower.last is not None) and upper.first > end + 1:
            raise _gap(upper.line, end + 1, upper.first - 1)
    if name == "tiers" and lowest.first > 1:
        raise _gap(lowest.line, 1, lowest.first - 1)
    if highest.last is not None and highest.last not in (51, 52, MOST_CARDS - 1, MOST_CARDS):
        raise InputError(
            f"line {highest.line}: the table ends at {highest.last} cards, which leaves a gap; "
            f"write {highest.first}+, or add the rows above it"
        )
    return {max(row.first, int(name == "tiers")): row.cents for row in ordered}


def _gap(line: int, first: int, last: int) -> InputError:
    cards = counted(first, "card") if first == last else f"{first} to {last} cards"
    return InputError(f"line {line}: there is a gap, as nothing is given for {cards}; add a row")
