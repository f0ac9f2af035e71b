"""The paytable. All money is whole cents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import accumulate, groupby, pairwise
from numbers import Integral
from typing import Any
from zlib import crc32

from casino.game.outcome import INSTALMENTS, Outcome
from casino.support.errors import InputError, quoted
from casino.support.phrases import counted, listed, ordinal

MAX_CENTS = 1_000_000_000_00
#: The cards of two packs.
MOST_CARDS = 104
#: A table of more steps than this is summarised in words, and not listed.
MOST_RECITED = 4
#: The terms that depend on the play, by their keys in a file.
PLAY_TERMS = ("instalments", "redeal_fee", "suit_bonus")

#: A count of cards and the amount that holds from it up, in rising order of cards.
Steps = tuple[tuple[int, int], ...]


class _UsualPrice(int):
    """The type of a price that was left out, which instalments replace."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Paytable:
    """The price of one pack, and the pay for each count of cards home.

    The pay is `per_card_cents`, or else one of two tables, each given as `{cards: cents}`.
    `tiers_cents` is the pay for each card from that one on, and `pays_cents` is the whole pay from
    that count up. `clear_pays_cents` is the whole pay for a clear, whatever the rest says.

    Three terms depend on the play. `instalments_cents` is the price in three parts, so the price
    may be left out. `redeal_fee_cents` is due each time that the waste is turned over, and
    `suit_bonus_cents` is paid for each finished foundation.
    """

    price_cents: int = _UsualPrice(50_00)
    per_card_cents: int = 5_00
    clear_pays_cents: int | None = None
    tiers_cents: Steps = ()
    pays_cents: Steps = ()
    instalments_cents: tuple[int, ...] = ()
    redeal_fee_cents: int = 0
    suit_bonus_cents: int = 0

    def __post_init__(self) -> None:
        price, parts = _price_and_parts(self.price_cents, self.instalments_cents)
        per_card = _cents("the pay per card", self.per_card_cents)
        clear = self.clear_pays_cents
        clear = None if clear is None else _cents("the pay for a clear", clear)
        tiers, pays = _steps("tiers", self.tiers_cents, 1), _steps("pays", self.pays_cents, 0)
        if tiers or pays:
            if (tiers and pays) or per_card not in (0, Paytable.per_card_cents):
                raise InputError("a paytable pays by the card, by tiers or by count; give just one")
            if tiers and tiers[0][0] != 1:
                raise InputError(
                    f"the tiers start at the {ordinal(tiers[0][0])} card, which leaves a gap; "
                    "give one from 1, at $0 if the first cards pay nothing"
                )
            per_card, pays = 0, pays[bool(pays and not pays[0][1]) :]
        if len(tiers) == 1:  # so that tables which pay alike are equal
            per_card, tiers = tiers[0][1], ()
        terms = (
            parts,
            _cents("the redeal fee", self.redeal_fee_cents),
            _cents("the suit bonus", self.suit_bonus_cents),
        )
        values = (price, per_card, clear, tiers, pays, *terms)
        for field, value in zip(fields(self), values, strict=True):
            object.__setattr__(self, field.name, value)

    @property
    def depends_on_play(self) -> bool:
        """Whether a hand's result takes more than its count of cards to work out."""
        return bool(self.instalments_cents or self.redeal_fee_cents or self.suit_bonus_cents)

    def stake(self, decks: int) -> int:
        """Return the whole price of a hand: that of each of its packs."""
        return self.price_cents * decks

    def outlay(self, outcome: Outcome, decks: int) -> int:
        """Return all that the player pays for a hand. An instalment is for each pack."""
        price = sum((self.instalments_cents or [self.price_cents])[: outcome.instalments])
        return price * decks + self.redeal_fee_cents * outcome.redeals

    def winnings(self, outcome: Outcome, decks: int) -> int:
        """Return all that a hand is paid, which is nothing while an instalment is unpaid."""
        if self.instalments_cents and outcome.instalments < INSTALMENTS:
            return 0
        return self.payout(outcome.cards, decks) + self.suit_bonus_cents * outcome.suits

    def net(self, outcome: Outcome, decks: int) -> int:
        """Return a hand's winnings less its outlay."""
        return self.winnings(outcome, decks) - self.outlay(outcome, decks)

    def settled(self, outcome: Outcome, decks: int) -> Outcome:
        """Return the outcome of stopping: the rest of the price is bought, unless that loses."""
        bought = outcome._replace(instalments=INSTALMENTS)
        return bought if self.net(bought, decks) >= self.net(outcome, decks) else outcome

    def net_on_stopping(self, outcome: Outcome, decks: int) -> int:
        """Return the net result of a hand that is `settled` at this outcome."""
        return self.net(self.settled(outcome, decks), decks)

    def left_to_pay(self, outcome: Outcome, decks: int) -> int:
        """Return the part of the price that is still unpaid."""
        return sum(self.instalments_cents[outcome.instalments :]) * decks

    def payout(self, cards: int, decks: int) -> int:
        """Return the pay for `cards` home, before any suit bonus."""
        if cards == 52 * decks and self.clear_pays_cents is not None:
            return self.clear_pays_cents
        if self.tiers_cents:
            spans = pairwise([*self.tiers_cents, (MOST_CARDS + 1, 0)])
            return sum(
                cents * len(range(first, min(end, cards + 1))) for (first, cents), (end, _) in spans
            )
        reached = (cents for count, cents in reversed(self.pays_cents) if count <= cards)
        return next(reached, cards * self.per_card_cents)

    def payouts(self, decks: int) -> list[int]:
        """List the payout for 0 cards home, for 1, and so on up to a clear."""
        return [self.payout(cards, decks) for cards in range(52 * decks + 1)]

    def shape(self, decks: int) -> list[float]:
        """List the payouts scaled to run from 0 to the game's cards: 0, 1, 2 ... at a flat rate.

        Unless it `depends_on_play`, nothing else matters to a player who wants the best average.
        """
        payouts = self.payouts(decks)
        least, span = min(payouts), max(payouts) - min(payouts)
        return [52 * decks * (paid - least) / (span or 1) for paid in payouts]

    def describe(self, decks: int) -> str:
        """Put the paytable in words: `$50 a pack, $5 a card`."""
        cost = f"{dollars(self.price_cents, short=True)} a pack"
        if decks > 1:
            cost += f" ({dollars(self.stake(decks), short=True)} a hand)"
        if self.instalments_cents:
            cost += (
                f" in parts of {listed([dollars(n, short=True) for n in self.instalments_cents])}"
            )
        if self.redeal_fee_cents:
            cost += f", {dollars(self.redeal_fee_cents, short=True)} a redeal"
        return ", ".join([cost, *self.describe_pays()])

    def describe_pays(self) -> list[str]:
        """Put the pay in words: `$5 a card`, and then any prize for a clear."""
        pays = [_describe_steps(self) or f"{dollars(self.per_card_cents, short=True)} a card"]
        if self.clear_pays_cents is not None:
            pays.append(f"{dollars(self.clear_pays_cents, short=True)} for a clear")
        if self.suit_bonus_cents:
            pays.append(f"{dollars(self.suit_bonus_cents, short=True)} for each finished suit")
        return pays

    def as_options(self) -> list[str]:
        """List the command-line options that give this paytable."""
        if self.depends_on_play:
            named = next((name for name, wager in WAGERS.items() if wager == self), None)
            return ["--paytable", named or inline_settings(self)]
        usual = settings(Paytable())
        return [
            word
            for name, value in settings(self).items()
            if value != usual.get(name)
            for word in (
                ("--paytable", f"{name}={value}")
                if name in step_tables(self)
                else (f"--{name.replace('_', '-')}", value)
            )
        ]

    def in_dollars(self) -> dict[str, Any]:
        """Return the paytable in dollars, with the keys of JSON output and of a TOML file."""
        clear, tables = self.clear_pays_cents, step_tables(self)
        terms = {
            "instalments": [cents / 100 for cents in self.instalments_cents],
            "redeal_fee": self.redeal_fee_cents / 100,
            "suit_bonus": self.suit_bonus_cents / 100,
        }
        return {
            "price": self.price_cents / 100,
            "per_card": None if tables else self.per_card_cents / 100,
            "clear_pays": None if clear is None else clear / 100,
            **{name: {str(n): cents / 100 for n, cents in steps} for name, steps in tables.items()},
            **{name: amount for name, amount in terms.items() if amount},
        }

    def __repr__(self) -> str:
        tables = {f"{name}_cents": dict(steps) for name, steps in step_tables(self).items()}
        pay: dict[str, object] = {**tables} or {"per_card_cents": self.per_card_cents}
        shown = {"price_cents": self.price_cents, **pay, "clear_pays_cents": self.clear_pays_cents}
        shown |= {f"{name}_cents": cents for name, cents in play_terms(self).items()}
        return f"Paytable({', '.join(f'{name}={value}' for name, value in shown.items())})"


def step_tables(paytable: Paytable) -> dict[str, Steps]:
    """Return `{"tiers": steps}` or `{"pays": steps}`, or an empty dict at a flat rate."""
    tables = {"tiers": paytable.tiers_cents, "pays": paytable.pays_cents}
    return {name: steps for name, steps in tables.items() if steps}


def play_terms(paytable: Paytable) -> dict[str, Any]:
    """Return the terms that depend on the play, in cents, by their keys in a file; often none."""
    return {name: cents for name in PLAY_TERMS if (cents := getattr(paytable, f"{name}_cents"))}


def settings(paytable: Paytable) -> dict[str, str]:
    """Return each setting as a TOML file has it: `{"price": "47.50", "tiers": "{1=4, 11=5}"}`."""
    tables = step_tables(paytable)
    amounts = {
        "price": paytable.price_cents,
        "per_card": None if tables else paytable.per_card_cents,
        "clear_pays": paytable.clear_pays_cents,
    } | play_terms(paytable)
    return {
        name: f"[{', '.join(map(plain_dollars, cents))}]"
        if isinstance(cents, tuple)
        else plain_dollars(cents)
        for name, cents in amounts.items()
        if cents is not None
    } | {name: f"{{{format_steps(steps)}}}" for name, steps in tables.items()}


def inline_settings(paytable: Paytable) -> str:
    """Write all of a paytable as `--paytable` takes it: `price=47.50; per_card=5`."""
    return "; ".join(map("=".join, settings(paytable).items()))


def format_steps(steps: Steps) -> str:
    """Write steps in dollars: `1=4, 11=5.50`."""
    return ", ".join(f"{n}={plain_dollars(cents)}" for n, cents in steps)


def plain_dollars(cents: int) -> str:
    """Write an amount as it is typed in a file or an option: `47.50`, `50`."""
    return f"{cents // 100}.{cents % 100:02}".removesuffix(".00")


def best_payouts(paytable: Paytable, decks: int, least: int) -> list[int]:
    """List the best pay available, by the most cards that can go home.

    Where more cards would pay less, the player stops short, but not below the `least` that are home
    at once.
    """
    payouts = paytable.payouts(decks)
    return [*payouts[:least], *accumulate(payouts[least:], max)]


def marginal_payouts(paytable: Paytable, decks: int, least: int) -> list[int]:
    """List what each card after the first `least` adds to `best_payouts`."""
    return [more - less for less, more in pairwise(best_payouts(paytable, decks, least)[least:])]


def best_stop(payouts: Sequence[float], least: int, most: int) -> int:
    """Return the count from `least` to `most` cards that pays best; of equals, the highest."""
    return max(range(most, least - 1, -1), key=payouts.__getitem__)


def dollars(cents: int, *, signed: bool = False, short: bool = False) -> str:
    """Write cents as `$1,050.00` or `-$5.00`. `signed` adds `+` to gains; `short` drops `.00`."""
    sign = "-" if cents < 0 else "+" if signed and cents else ""
    whole, part = divmod(abs(cents), 100)
    return f"{sign}${whole:,}" + ("" if short and not part else f".{part:02}")


def _describe_steps(paytable: Paytable) -> str:
    steps = paytable.tiers_cents or paytable.pays_cents
    words: list[str] = []
    for cards, cents in steps:
        if paytable.tiers_cents:
            where = f"from the {ordinal(cards)}" if words else "a card"
        else:
            where = f"from {cards if words else counted(cards, 'card')}"
        words.append(f"{dollars(cents, short=True)} {where}")
    if len(words) <= MOST_RECITED:
        return ", ".join(words)
    # The checksum tells apart two long tables that begin and end alike.
    checksum = f"{crc32(format_steps(steps).encode()):08x}"[:4]
    return f"{words[0]} ... {words[-1]} ({len(steps)} steps, table {checksum})"


def _steps(name: str, given: Mapping[int, int] | Iterable[tuple[int, int]], least: int) -> Steps:
    """Check a table of steps, sort it, and drop any step that changes nothing."""
    try:
        rows: Any = given.items() if hasattr(given, "items") else given
        pairs = [(cards, cents) for cards, cents in rows]
    except (TypeError, ValueError):
        raise InputError(f"the {name} cannot be {quoted(given)}; give {{cards: cents}}") from None
    steps: dict[int, int] = {}
    for cards, cents in pairs:
        if not (_is_whole(cards) and least <= cards <= MOST_CARDS):
            raise InputError(
                f"the {name} cannot start at {quoted(cards)} cards; "
                f"give a whole number from {least} to {MOST_CARDS}"
            )
        if cards in steps:
            raise InputError(f"the {name} list {counted(cards, 'card')} twice; keep one")
        steps[int(cards)] = _cents(f"the pay from {counted(cards, 'card')}", cents)
    return tuple(next(same) for _, same in groupby(sorted(steps.items()), lambda step: step[1]))


def _price_and_parts(price: int, given: Iterable[int]) -> tuple[int, tuple[int, ...]]:
    parts = tuple(given) if isinstance(given, Iterable) else (given,)
    if parts and len(parts) != INSTALMENTS:
        raise InputError(
            f"a price cannot be paid in {counted(len(parts), 'instalment')}; give three: "
            "for the deal, the first move and the stock"
        )
    parts = tuple(_cents("an instalment", cents) for cents in parts)
    price = sum(parts) if parts and isinstance(price, _UsualPrice) else price
    price = _cents("the price", price, least=1)
    if parts and sum(parts) != price:
        raise InputError(
            f"the instalments add up to {dollars(sum(parts), short=True)}, and the price is "
            f"{dollars(price, short=True)}; change the instalments, or leave out the price"
        )
    return price, parts


def _is_whole(number: object) -> bool:
    """Return whether it is an integer. NumPy's count, and a bool does not."""
    return isinstance(number, Integral) and not isinstance(number, bool)


def _cents(what: str, cents: int, least: int = 0) -> int:
    if not _is_whole(cents):
        raise InputError(f"{what} cannot be {quoted(cents)}; give a whole number of cents")
    if not least <= cents <= MAX_CENTS:
        raise InputError(
            f"{what} cannot be {dollars(cents)}; "
            f"give an amount from {dollars(least)} to {dollars(MAX_CENTS, short=True)}"
        )
    return int(cents)


#: The wagers that `--paytable` knows by name.
WAGERS: Mapping[str, Paytable] = {
    "bsd": Paytable(instalments_cents=(13_00, 13_00, 26_00), redeal_fee_cents=5_00)
}
