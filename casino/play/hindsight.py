"""What a settled hand could have paid with every card known, and where that was lost."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from casino.cards import Move
from casino.commentary import describe
from casino.errors import InputError
from casino.ledger.records import HandRecord
from casino.phrases import counted
from casino.play import words

if TYPE_CHECKING:
    from casino.search.review import Review


@dataclass(frozen=True)
class Hindsight:
    """`line` is the best play found. It follows the player's for the first `parting` moves."""

    hand: int
    verdict: str
    line: tuple[Move, ...]
    parting: int


def look_back(record: HandRecord) -> Hindsight:
    """This searches for some seconds at most, and the first call may have to compile."""
    if record.settled is None:
        raise InputError("the best play is shown only once the hand is settled")
    from casino.search.review import review

    return tell(record, review(record.replay(0), record.moves))


def tell(record: HandRecord, review: "Review") -> Hindsight:
    """Put a review into words that claim no more than its search proved."""
    best, played = review.best, tuple(map(Move.parse, record.moves))
    proven = best.cards == best.upper
    payout = words.amount(record.paytable.payout(best.cards, record.rules.decks), record.staked)
    worth = f"{payout} ({counted(best.cards, 'card')})"
    if review.lost_at is None:
        verdict = (
            f"Nobody could have done better: {worth} is all that this deal can pay."
            if proven
            else f"The search found nothing better than your {worth}, but could not rule it out."
        )
        return Hindsight(record.id, verdict, played, len(played))
    at, view = review.lost_at, record.replay(review.lost_at).view()
    instead = review.instead[0]
    better = f"{instead}, {describe(view, instead)}"
    if at == len(played):
        loss = f"It was still in reach when you stopped; the next move was {better}."
    else:
        loss = (
            f"That was {'' if review.certain else 'probably '}lost at move {at + 1}: "
            f"{played[at]}, {describe(view, played[at])}. Better was {better}."
        )
    ceiling = f"With every card known, this deal pays {'' if proven else 'at least '}{worth}."
    return Hindsight(record.id, f"{ceiling} {loss}", played[:at] + review.instead, at)
