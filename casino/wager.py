"""The paytable. All money is whole cents."""

from dataclasses import dataclass
from numbers import Integral

from casino.errors import InputError, quoted

MAX_CENTS = 1_000_000_000_00


@dataclass(frozen=True, kw_only=True)
class Paytable:
    """The price of one pack, the pay for each card home, and the whole pay for a clear."""

    price_cents: int = 50_00
    per_card_cents: int = 5_00
    clear_pays_cents: int | None = None

    def __post_init__(self) -> None:
        for name, cents in list(vars(self).items()):
            if isinstance(cents, Integral) and not isinstance(cents, int):
                object.__setattr__(self, name, int(cents))  # one of NumPy's
        _check("the price", self.price_cents, least=1)
        _check("the pay per card", self.per_card_cents, least=0)
        if self.clear_pays_cents is not None:
            _check("the pay for a clear", self.clear_pays_cents, least=0)

    def stake(self, decks: int) -> int:
        """What a hand costs."""
        return self.price_cents * decks

    def payout(self, cards: int, decks: int) -> int:
        """What a hand pays that ends with `cards` home."""
        if cards == 52 * decks and self.clear_pays_cents is not None:
            return self.clear_pays_cents
        return cards * self.per_card_cents

    def payouts(self, decks: int) -> list[int]:
        """The payout for 0 cards home, for 1, and so on up to a clear."""
        return [self.payout(cards, decks) for cards in range(52 * decks + 1)]

    def break_even(self, decks: int) -> int | None:
        """The fewest cards that return the stake, or None if no hand does."""
        stake = self.stake(decks)
        return next((n for n, paid in enumerate(self.payouts(decks)) if paid >= stake), None)

    def describe(self, decks: int) -> str:
        """`$50 a pack, $5 a card`."""
        cost = f"{dollars(self.price_cents, short=True)} a pack"
        if decks > 1:
            cost += f" ({dollars(self.stake(decks), short=True)} a hand)"
        return ", ".join([cost, *self.describe_pays()])

    def describe_pays(self) -> list[str]:
        """`$5 a card`, and then any prize."""
        pays = [f"{dollars(self.per_card_cents, short=True)} a card"]
        if self.clear_pays_cents is not None:
            pays.append(f"{dollars(self.clear_pays_cents, short=True)} for a clear")
        return pays

    def as_options(self) -> list[str]:
        """The options of the command line that give this paytable."""
        usual = Paytable().in_dollars()
        return [
            word
            for name, amount in self.in_dollars().items()
            if amount != usual[name]
            for word in (f"--{name.replace('_', '-')}", f"{amount:.2f}".removesuffix(".00"))
        ]

    def in_dollars(self) -> dict[str, float | None]:
        """The paytable as JSON output gives it."""
        clear = self.clear_pays_cents
        return {
            "price": self.price_cents / 100,
            "per_card": self.per_card_cents / 100,
            "clear_pays": None if clear is None else clear / 100,
        }


def dollars(cents: int, *, signed: bool = False, short: bool = False) -> str:
    """`$1,050.00` or `-$5.00`; `signed` marks gains with `+`, and `short` drops `.00`."""
    sign = "-" if cents < 0 else "+" if signed and cents else ""
    whole, part = divmod(abs(cents), 100)
    return f"{sign}${whole:,}" + ("" if short and not part else f".{part:02}")


def _check(what: str, cents: int, least: int) -> None:
    if type(cents) is not int:
        raise InputError(f"{what} cannot be {quoted(cents)}; give a whole number of cents")
    if not least <= cents <= MAX_CENTS:
        raise InputError(
            f"{what} cannot be {dollars(cents)}; "
            f"give an amount from {dollars(least)} to {dollars(MAX_CENTS, short=True)}"
        )
