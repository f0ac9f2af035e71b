"""Tell the moves that stopping plays, to send sure cards home, from the player's own.

The ledger stores both alike. So a hand's last moves count as its decision to stop if they are
exactly what stopping would have played.
"""

from collections.abc import Sequence
from itertools import dropwhile
from math import hypot

from casino.coach.findings import STOP, Mistake, Reason, in_cents
from casino.game.cards import Move
from casino.position.hand import Hand
from casino.position.move_text import cards_sent
from casino.position.visible_search import send_sure_cards_home
from casino.stats.intervals import Estimate

ONLY_THE_SURE_CARDS = Reason(
    "stops-early", "Stopping takes only the sure cards, and playing on is worth more."
)


def with_one_stop(dealt: Hand, moves: Sequence[Move], errors: Sequence[Mistake]) -> list[Mistake]:
    """Charge the errors in those last moves as one, to stopping, where the first of them was."""
    last = list(dropwhile(lambda error: not _is_stopping(dealt, moves, error.number - 1), errors))
    if not last:
        return list(errors)
    value = sum(error.cost.value for error in last)
    below = hypot(*(error.cost.value - error.cost.low for error in last))
    above = hypot(*(error.cost.high - error.cost.value for error in last))
    cost = in_cents(Estimate(value, value - below, value + above))
    stop = Mistake(last[0].number, STOP, last[0].plan, cost, "stop", ONLY_THE_SURE_CARDS, True)
    return [*errors[: -len(last)], stop]


def _is_stopping(dealt: Hand, moves: Sequence[Move], done: int) -> bool:
    """Whether there are moves after the first `done`, and stopping would have played just those."""
    if not (moves[done:] and cards_sent(moves[-1])):
        return False
    hand = dealt.branch()
    for move in moves[:done]:
        hand.play(move)
    send_sure_cards_home(hand)
    return hand.moves == tuple(moves)
