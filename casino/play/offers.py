"""A payment that waits for the player's answer, and the words for it."""

from collections.abc import Callable
from dataclasses import dataclass

from casino.game.cards import Move
from casino.game.outcome import INSTALMENTS
from casino.play.words import amount
from casino.position.hand import Hand, View
from casino.position.move_text import describe
from casino.support.phrases import counted


@dataclass(frozen=True, kw_only=True)
class Offer:
    """Nothing is paid, or played, until `accept` is called."""

    #: The table that it is made on. It lapses once that changes.
    view: View
    cents: int
    #: What the money is for, in whole sentences.
    terms: str
    accept: Callable[[], str]
    #: The move that it pays for, if it is for one.
    move: Move | None = None
    #: If it is for the rest of the price: this settles the hand without, for nothing.
    forgo: Callable[[], str] | None = None


def outlay_of(table: Hand | View) -> int:
    """Return the cents that the play so far has made due."""
    return table.paytable.outlay(table.outcome, table.rules.decks)


def net_on_stopping(table: Hand | View) -> int:
    """Return the hand's result if it ends here, with the rest bought where that pays."""
    return table.paytable.net_on_stopping(table.outcome, table.rules.decks)


def unpaid(view: View) -> int:
    return view.paytable.left_to_pay(view.outcome, view.rules.decks)


def rest_is_worth_buying(view: View) -> bool:
    outcome = view.outcome
    return bool(unpaid(view)) and view.paytable.settled(outcome, view.rules.decks) != outcome


def what_is_bought(view: View, move: Move) -> str:
    """Name what a move with a price pays for."""
    if move.source != "d":
        return "the first move"
    return "the rest of the stock" if view.stock else f"pass {view.pass_number + 1}"


def terms_of_move(view: View, move: Move, staked: bool) -> str:
    """Say what a move costs, and why."""
    what = what_is_bought(view, move).capitalize()
    price = amount(view.price_of(move), staked)
    if move.source != "d":
        return f"{what} costs {price}: {describe(view, move)}."
    if not view.stock:
        return f"Turning the waste over for {what.lower()} costs {price}."
    return f"{what} costs {price}, which completes the price. Until then the hand wins nothing."


def terms_of_rest(view: View, staked: bool) -> str:
    """Say what buying the rest of the price costs, and what it wins."""
    paid_up = view.outcome._replace(instalments=INSTALMENTS)
    wins = amount(view.paytable.winnings(paid_up, view.rules.decks), staked)
    cards = counted(view.cards_home, "card")
    return f"{unpaid_warning(view, staked)} Then it wins {wins}, for {cards} home."


def unpaid_warning(view: View, staked: bool) -> str:
    """Warn a player who stops with part of the price unpaid, or return ""."""
    rest = unpaid(view)
    return f"The hand wins nothing unless you pay the last {amount(rest, staked)}." * bool(rest)
