"""A paytable from the amounts that were given."""

from dataclasses import replace

from casino.inputs.numbers import Number, parse_cents
from casino.wager import Paytable


def read_paytable(
    price: Number | None,
    per_card: Number | None,
    clear_pays: Number | None,
    base: Paytable | None = None,
) -> Paytable | None:
    """`base`, or else the standard paytable, with these dollars. With none of them, just `base`."""
    given = {
        "price_cents": (price, "--price"),
        "per_card_cents": (per_card, "--per-card"),
        "clear_pays_cents": (clear_pays, "--clear-pays"),
    }
    amounts = {
        field: parse_cents(amount, option)
        for field, (amount, option) in given.items()
        if amount is not None
    }
    return replace(base or Paytable(), **amounts) if amounts else base
