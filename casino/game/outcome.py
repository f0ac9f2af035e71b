"""What happened in a hand, as far as any paytable can depend on it."""

from typing import NamedTuple

#: A price may be paid in so many parts: at the deal, at the first move, and for the stock.
INSTALMENTS = 3


class Outcome(NamedTuple):
    """A hand's result before it is priced. A flat wager looks only at `cards`."""

    #: Home.
    cards: int
    #: Times that the waste was turned over.
    redeals: int = 0
    #: Finished foundations.
    suits: int = 0
    #: The parts of the price that have fallen due or been bought, from 1.
    instalments: int = INSTALMENTS
