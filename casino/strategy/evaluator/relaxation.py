"""Relaxed play: what could be done with the seen cards if no play got in the way of another.

In each round every card that is at hand and has somewhere to go is played. That frees the card
beneath it and, where the stock comes round again, shifts the packets after it. But a card that has
been covered still takes others, and one that has been in reach stays so. It takes a few shifts and
no search, and of all that the network is told it matters most.
"""

import numpy as np

from casino.engine.stock import known_talon
from casino.engine.table import MOVES_PILE, MOVES_RUN, SPACES_WASTE, Table, bit
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import lowest_bit, select
from casino.jit.structs import IntArray, field, record_dtype
from casino.strategy.evaluator.card_sets import may_lie_on, next_home

#: The talon's indices, and as many again for a packet that reaches past its end.
TALON_SLOTS = 256
_MOST_ROUNDS, _EARLY_ROUNDS = 12, 2
#: `distance` is below this, and its last value is for never.
DISTANCES = 7


class CardLinks:
    """How the seen cards lie against one another."""

    beneath: IntArray = field(np.int64, 64)  # by card: the seen card under it, as a set
    index: IntArray = field(np.int8, 64)  # by card, in the talon
    under: IntArray = field(np.int64, TALON_SLOTS)  # by index in the talon: the cards before it


CARD_LINKS = record_dtype(CardLinks)


class PlayableSets:
    """The sets of cards from which relaxed play starts, and what it comes to."""

    # The position.
    lands: int = field()  # a pile or a space takes it
    wanted: int = field()  # a foundation takes it
    on_piles: int = field()
    tops: int = field()  # of the piles
    heads: int = field()  # the lowest face-up card of each
    blockers: int = field()  # moving it would uncover a card
    spaces: int = field()  # a bit for each pile that is one
    on_top: int = field()  # tops the reserve or the waste
    at_hand: int = field()  # that, or turning alone brings it up
    talon: int = field()  # seen in the stock or the waste
    to_come: int = field()  # that, and not yet out of reach for good
    again: int = field()  # tops a packet in the next pass
    one_off: int = field()  # would, if one card before it were taken

    # What follows from it.
    plays: int = field()  # could be played, were it at hand
    sure_home: int = field()  # how many can go home with no other move; this is not relaxed
    lands_later: int = field()
    home_later: int = field()
    played: int = field()
    played_early: int = field()  # in the first rounds
    sent: int = field()  # those of the played that go home
    reached: int = field()  # at hand in the end
    first_index: int = field()  # in the talon, of the first card that is played from it
    distance: int = field()  # grades the rounds before a blocker moves
    is_complete: bool = field(np.bool_)  # it came to an end before the rounds ran out


PLAYABLE_SETS = record_dtype(PlayableSets)


@inline
def _count_sure_home(sets: PlayableSets, table: Table, links: CardLinks) -> int:
    loose, wanted, count = sets.tops | sets.on_top, sets.wanted, 0
    while loose & wanted:
        card = lowest_bit(loose & wanted) & 63
        loose = loose ^ bit(card) | links.beneath[card]
        wanted, count = wanted ^ bit(card) | next_home(table, bit(card)), count + 1
    return count


@kernel
def play_relaxed(sets: PlayableSets, table: Table, links: CardLinks) -> None:
    """Fill in what follows from the position."""
    sets.plays, sets.sure_home = sets.lands | sets.wanted, _count_sure_home(sets, table, links)
    hand, tops, lands, home = sets.at_hand, sets.tops, sets.lands, sets.wanted
    free_heads, from_waste = sets.heads & ~sets.blockers, table.spaces == SPACES_WASTE
    may_fill, builds = select(from_waste, 0, ~free_heads), may_lie_on(table, tops)
    opens = select(from_waste and sets.spaces != 0, 0, table.space_takes)
    singly = select(table.moves == MOVES_PILE, 0, -1)
    liftable = select(table.moves == MOVES_RUN, sets.on_piles, sets.heads)
    shifting = select(sets.again != 0, sets.talon, 0)
    first = second = known_talon(table)  # the least indices of the cards played from the talon
    played = early = sent = stuck_for = 0
    sets.is_complete = False
    for rounds in range(_MOST_ROUNDS):
        going_home, laid = (hand | tops) & home & ~sent, hand & lands
        moving = (liftable | tops & singly) & (builds | lands & may_fill)
        new = (going_home | laid | moving) & ~played
        if not going_home | new:
            sets.is_complete = True
            break
        played, sent = played | new, sent | going_home
        early = select(rounds < _EARLY_ROUNDS, played, early)
        stuck_for += not played & sets.blockers
        lands |= select(new & free_heads != 0, opens, 0)
        bared = 0
        while new:
            card, new = lowest_bit(new) & 63, new & (new - 1)
            bared |= links.beneath[card]
            index = select(bit(card) & sets.talon != 0, links.index[card], TALON_SLOTS)
            first, second = min(first, index), min(second, max(first, index))
        tops |= laid | bared & sets.on_piles
        builds = may_lie_on(table, tops)
        lands, home = lands | builds, home | next_home(table, going_home)
        shifted = sets.one_off & ~links.under[first & 255] | ~links.under[second & 255]
        hand |= bared & ~sets.on_piles | shifted & shifting
    sets.lands_later, sets.home_later, sets.reached, sets.first_index = lands, home, hand, first
    sets.played, sets.played_early, sets.sent = played, early, sent
    grade = min(stuck_for, 4) + (stuck_for > 5)
    sets.distance = select(played & sets.blockers != 0, grade, DISTANCES - 1)
