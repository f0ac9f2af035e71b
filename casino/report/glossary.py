"""The terms of a report, each explained under the first table that uses it."""

from collections.abc import Iterator

from casino.report.model import Block, DataTable, Facts
from casino.stats.risk import EDGE_SHOWS, RESERVE_HOLDS

TERMS = {
    "Expected value": "The player's mean result for a hand, after paying the stake.",
    "House edge": (
        "The share of each stake that the house keeps in the long run. It is negative when the "
        "player is ahead."
    ),
    "Return to player": "The share of each stake that is paid back: 100% less the house edge.",
    "Mean cards": "The cards that are home, on the foundations, when a hand ends.",
    "Profit rate": "How often a hand pays more than its stake.",
    "Push rate": "How often a hand pays exactly its stake.",
    "Clear rate": "How often every card goes home.",
    "Fair price": "The price of a pack at which neither side would be ahead.",
    "Fair pay per card": (
        "The pay for a card that would do the same at the present price. A dash means that the "
        "paytable has no one rate, that these hands put no limit on it, or that clears alone "
        "return the stake."
    ),
    "Standard deviation": "The typical distance of one hand's result from the expected value.",
    "Volatility index": (
        "1.645 standard deviations, in stakes. Over many hands N, about 9 times in 10 the return "
        "lies within this index, divided by the square root of N, of its long-run value."
    ),
    "Mean outlay": "All that the player pays for a hand: instalments and fees.",
    "Deals bought": "How often the whole price is paid. Any other hand wins nothing.",
    "Mean redeals": "The times that the waste is turned over in a hand.",
    "Hits": "The hands that ended with so many cards home.",
    "1 in": "The same probability as odds: one hand in so many.",
    "Share of return": "The part of all the money paid out that went to these hands.",
    "Ahead": "The chance of having won more than was staked, after all the hands.",
    "Risk of ruin": "The chance that the bankroll cannot pay for one of the hands.",
    "Hands until edge shows": (
        f"The hands after which the side with the edge is ahead {EDGE_SHOWS:.0%} of the time, so "
        "that the edge outweighs luck."
    ),
    "House reserve": (
        f"What the house must hold to pay this player throughout {RESERVE_HOLDS:.0%} of sessions, "
        "and never less than the top prize."
    ),
    "House bankroll": "Never less than the top prize, which any hand may win.",
    "Price a pack": "The price that gives the house this edge against that player, at these pays.",
    "No end": (
        "Enough for that risk however long play goes on, even if the edge is the least in its "
        "range. A dash means that the side is not shown to have the edge; without it no bankroll "
        "lasts."
    ),
}

#: What some of them mean where one hand may cost more than another.
_WITH_OUTLAY = {
    "Expected value": "The player's mean result for a hand, after all that was paid for it.",
    "House edge": (
        "The share of all that is paid in that the house keeps in the long run. It is negative "
        "when the player is ahead."
    ),
    "Return to player": "The share that is paid back: 100% less the house edge.",
    "Profit rate": "How often a hand pays more than it cost.",
    "Push rate": "How often a hand pays exactly what it cost.",
    "Fair price": (
        "The whole price of a pack at which neither side would be ahead, with the same fees. The "
        "change falls on the first payment, even if that takes it below zero."
    ),
    "Price a pack": (
        "The whole price that gives the house this edge against that player. The change falls on "
        "the first payment, and none will do if that would be below zero."
    ),
    "Ahead": "The chance of having won more than was paid in, after all the hands.",
    "Risk of ruin": "The chance that the bankroll cannot meet some payment, even in mid-hand.",
    "Volatility index": "1.645 standard deviations, in mean outlays.",
}


class Glossary:
    """Remembers what one report has explained so far."""

    def __init__(self, *, outlay_varies: bool = False) -> None:
        self._left = TERMS | (_WITH_OUTLAY if outlay_varies else {})

    def explaining(self, table: DataTable, *terms: str) -> Iterator[Block]:
        """The table, then the meaning of each of its columns and of `terms` that is still new."""
        yield table
        new = [(t, self._left.pop(t)) for t in (*table.columns, *terms) if t in self._left]
        if new:
            yield Facts(new, terms=True)
