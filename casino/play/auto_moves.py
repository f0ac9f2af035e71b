"""Moves made for the player: obvious moves, auto-move, finishing, and the gain before stopping.

None of them depends on a hidden card.
"""

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from casino.game.cards import FOUNDATIONS, Card, Move
from casino.play.offers import net_on_stopping
from casino.play.words import cards_at, listed, refusal_reason
from casino.position.hand import Hand, View
from casino.position.move_text import cards_sent
from casino.position.visible_search import best_count, moves_home, sure_line
from casino.support.errors import IllegalMoveError

DRAW = Move("d")
#: More sure cards than this are counted, and not named.
_MOST_NAMED = 8


def moves_from(view: View, source: str, count: int = 0) -> list[Move]:
    """List the legal moves from a place, best first: home, onto a pile, into a space.

    Of equals, the move of most cards leads. If some take exactly `count` cards, only those are
    listed.
    """
    moves = [move for move in view.legal_moves() if move.source == source]
    moves = [move for move in moves if move.count == count] or moves
    spaces = {str(number) for number, cards in enumerate(view.piles, 1) if not cards}
    return sorted(moves, key=lambda move: (move.target != "f", move.target in spaces, -move.count))


def move_between(view: View, source: str, target: str, count: int = 0) -> Move | None:
    """Find the legal move between two places: of `count` cards if it can be, else of the most."""
    moves = [move for move in moves_from(view, source) if move.target == target]
    return min(moves, key=lambda move: move.count != count, default=None)


def obvious_move(view: View, source: str, count: int = 0) -> Move:
    """Return the best move from a place, or raise the rule that leaves it none."""
    if moves := moves_from(view, source, count):
        return moves[0]
    raise IllegalMoveError(_why_no_move(view, source))


def _why_no_move(view: View, source: str) -> str:
    """Say why a place's cards cannot move, by the rule that bars their likeliest move."""
    cards = cards_at(view, source)
    near = [
        Move(source, str(number), count)
        for count in range(1, len(cards) + 1)
        for number, pile in enumerate(view.piles, 1)
        if str(number) != source and (not pile or pile[-1].rank == cards[-count].rank % 13 + 1)
    ]
    far = Move(source, "1" if source in FOUNDATIONS else "f")
    reason = _refusal(view, near[0] if near else far)
    if not cards:
        return reason
    return f"{cards[-1]} has no move: {reason}" + ("" if near else ", and no pile takes it")


def _refusal(view: View, move: Move) -> str:
    """Return the rule that forbids an illegal move."""
    try:
        view.after(move)
    except IllegalMoveError as error:
        return refusal_reason(error)
    raise AssertionError(f"{move} is legal")


def automatic_moves(view: View, spared: Container[Card | None] = ()) -> list[Move]:
    """List the free, safe moves home; not of `spared` cards, nor if a card more lowers the pay."""
    home, decks = view.cards_home, view.rules.decks
    moves = [
        move
        for move in view.safe_moves()
        if view.card(move) not in spared and not view.price_of(move)
    ]
    return (
        moves
        if moves and view.paytable.payout(home + 1, decks) >= view.paytable.payout(home, decks)
        else []
    )


def play_all(hand: Hand, candidates: Callable[[View], list[Move]]) -> None:
    """Play the first candidate, again and again, until there is none."""
    while moves := candidates(hand.view()):
        hand.play(moves[0])


class SureCards(NamedTuple):
    """The net change to the foundations of the best line that needs no unseen card."""

    sent: list[Card]  # in the order that they go
    returned: list[Card]  # home now, and not at its end


def sure_cards(view: View) -> SureCards:
    """Work out which cards that line sends home, and which it takes back."""
    gains: Counter[Card] = Counter()
    for move in sure_line(view):
        change = cards_sent(move)
        if change and (card := view.card(move)):
            gains[card] += change
        view = view.after(move)
    return SureCards(list(gains.elements()), list((-gains).elements()))


def finishing_moves(hand: Hand) -> tuple[Move, ...]:
    """Return the moves that clear the hand if they are forced, or else none.

    They are forced once every card is known, clearing takes only turning the stock and sending
    cards home, and no count on the way pays more, after any fees.
    """
    every = hand.rules.cards
    if hand.cards_seen < every or best_count(hand.view()) < every:
        return ()
    trial, turnovers, best = hand.copy(), 0, net_on_stopping(hand)
    while trial.cards_home < hand.rules.cards:
        view = trial.view()
        if moves := moves_home(view):
            trial.play(moves[0])
            turnovers, best = 0, max(best, net_on_stopping(trial))
        elif DRAW in view.legal_moves() and turnovers < 2:
            trial.play(DRAW)
            turnovers += not view.stock
        else:
            return ()
    return trial.moves[len(hand.moves) :] if net_on_stopping(trial) >= best else ()


@dataclass(frozen=True)
class SureGain:
    """The offer of a sure gain before stopping, in words. The search runs only when it is read."""

    view: View
    can_finish: bool

    @cached_property
    def _sure(self) -> SureCards:
        return SureCards([], []) if self.can_finish else sure_cards(self.view)

    @property
    def text(self) -> str:
        """The offer as a sentence, or "" if nothing is to be gained."""
        sent, returned = self._sure
        clears = self.view.cards_home + len(sent) == self.view.rules.cards and not returned
        if self.can_finish or (sent and clears):
            return "Every card can still go home."
        if len(returned) > len(sent):
            swap = f", and sending {_named(sent)} home," * bool(sent)
            return f"Taking back {_named(returned)}{swap} pays more."
        swap = f", in exchange for {_named(returned)}" * bool(returned)
        return f"{_named(sent)} can still go home{swap}." if sent else ""

    @property
    def action(self) -> str:
        """The verb for accepting it."""
        return "take back" if len(self._sure.returned) > len(self._sure.sent) else "send home"


def _named(cards: list[Card]) -> str:
    return listed(cards) if len(cards) <= _MOST_NAMED else f"{len(cards)} cards"
