"""Which of a hand's decisions the player made without help, and what their errors cost."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from casino.coach.findings import Review
from casino.game.cards import Move

if TYPE_CHECKING:
    from casino.position.hand import Hand, View


class UnaidedPlay(NamedTuple):
    """A hand's unaided decisions, their share of all its decisions, and what they lost."""

    decisions: int = 0
    share: float = 0.0
    lost: float = 0.0


def unaided_play(
    dealt: "Hand", moves: Sequence[Move], review: Review, hinted: Collection[int], undone: bool
) -> UnaidedPlay:
    """A decision is aided if a hint was given since the last new card.

    `hinted` has the moves that had been played at each hint. If moves were `undone`, a hint may
    have come before those that now precede it, and so it reaches back to that card.
    """
    hand, decisions, new_cards = dealt.branch(), list[int](), [0]
    for done, move in enumerate(moves):
        seen = hand.cards_seen
        decisions += [done] * _is_a_choice(hand.view(), move)
        hand.play(move)
        new_cards += [done + 1] * (hand.cards_seen > seen)
    if hand.cards_home < hand.rules.cards:
        decisions.append(len(moves))  # to stop
    else:  # the last run home plays itself
        while decisions and moves[decisions[-1]].target == "f":
            decisions.pop()

    def last_new_card(done: int) -> int:
        return new_cards[bisect_right(new_cards, done) - 1]

    hints = sorted(map(last_new_card, hinted) if undone else hinted)

    def is_unaided(done: int) -> bool:
        return bisect_left(hints, last_new_card(done)) == bisect_right(hints, done)

    count = sum(map(is_unaided, decisions))
    lost = sum(error.cost.value for error in review.errors if is_unaided(error.number - 1))
    return UnaidedPlay(count, count / len(decisions) if decisions else 0.0, lost)


def _is_a_choice(view: "View", move: Move) -> bool:
    """Sending a safe card home is none. Nor is a turn, unless it gives up a move for good."""
    if len(view.legal_moves()) == 1 or move in view.safe_moves():
        return False
    return move.source != "d" or view.rules.passes == 1
