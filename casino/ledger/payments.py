"""A hand's outlay as the separate payments that the books hold."""

from typing import NamedTuple

from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.ledger.records import EntryKind

#: The kinds of entry that make up a hand's outlay.
OUTLAY_KINDS = ("stake", "instalment", "redeal")
AT_THE_DEAL = Outcome(0, instalments=1)


class Payment(NamedTuple):
    """The stake is what is due at the deal. Later instalments and redeals are numbered."""

    kind: EntryKind
    number: int
    cents: int


def payments(paytable: Paytable, outcome: Outcome, decks: int) -> list[Payment]:
    """List what an outcome has made due. After the stake, nothing that is free is listed."""
    first, *parts = (paytable.instalments_cents or [paytable.price_cents])[: outcome.instalments]
    later = [Payment("instalment", n, cents * decks) for n, cents in enumerate(parts, 2) if cents]
    if fee := paytable.redeal_fee_cents:
        later += [Payment("redeal", n + 1, fee) for n in range(outcome.redeals)]
    return [Payment("stake", 0, first * decks), *later]


def due_at_the_deal(paytable: Paytable, decks: int) -> int:
    return paytable.outlay(AT_THE_DEAL, decks)
