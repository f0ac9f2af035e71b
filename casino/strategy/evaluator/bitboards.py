"""A position as bit sets of cards: where each lies, and which could be played soon.

They are computed once for all the steps of a position. Plays ahead are followed as if none got in
the way of another, which takes a few shifts and no search.
"""

import numpy as np

from casino.engine.moves import has_passes_left
from casino.engine.stock import known_talon
from casino.engine.table import (
    ALL_CARDS,
    MAX_PILES,
    Table,
    any_pile,
    bit,
    into_space,
    reserve_bit,
)
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import lowest_bit
from casino.jit.structs import IntArray, field, record_dtype
from casino.strategy.evaluator.card_sets import (
    gone_home,
    last_home,
    may_hold,
    may_lie_on,
    next_home,
)

#: How many plays ahead the sets are followed.
_AHEAD = 3
#: `distance` is from 0 to this, less one.
DISTANCES = _AHEAD + 3


class PlayableSets:
    """The cards that can be played now, soon and later."""

    # The position.
    lands: int = field()  # a pile or a space takes it
    wanted: int = field()  # a foundation takes it
    tops: int = field()  # of the piles
    blockers: int = field()  # moving it would uncover a card
    at_hand: int = field()  # tops the reserve or the waste, or turning alone brings it up
    again: int = field()  # tops a packet in the next pass
    to_come: int = field()  # seen in the talon, and not yet out of reach for good

    # What follows from it.
    plays: int = field()  # could be played, were it at hand
    lands_soon: int = field()  # after some cards at hand have been played
    home_soon: int = field()
    lands_later: int = field()  # after some cards still to come, too
    home_later: int = field()
    distance: int = field()  # plays before a blocker can move; the last two are later and never


PLAYABLE_SETS = record_dtype(PlayableSets)


@inline
def _misses(sets: PlayableSets, lands: int, home: int) -> int:
    """Return 1 if no blocker can move, given the cards that can land and go home."""
    loose = sets.tops | sets.at_hand
    return int(not sets.blockers & (lands | home & loose))


@kernel
def close_playable(sets: PlayableSets, table: Table) -> None:
    """Fill in the sets that follow from the position, by looking a few plays ahead."""
    lands, home, at_hand = sets.lands, sets.wanted, sets.at_hand
    sets.plays, distance = lands | home, _misses(sets, lands, home)
    for _ in range(_AHEAD):
        lands |= may_lie_on(table, lands & at_hand)
        home |= next_home(table, home & (at_hand | sets.tops))
        distance += _misses(sets, lands, home)
    sets.lands_soon, sets.home_soon = lands, home
    for _ in range(_AHEAD):
        lands |= may_lie_on(table, lands & sets.to_come)
        home |= next_home(table, home & (sets.to_come | at_hand | sets.tops))
    sets.lands_later, sets.home_later = lands, home
    sets.distance = distance + _misses(sets, lands, home)


#: A waste card with fewer cards than this on it is coming, and with _DEEP or more it is lost.
_SHALLOW, _DEEP = 3, 7
#: The talon's indices, and as many again for a packet that reaches past its end.
_TALON_SLOTS = 256
#: What `place_of` gives is from 0 to this, less one.
PLACES = 8


class Bitboards:
    """The sets of cards from which the features of a position and its steps are read."""

    now: PlayableSets = field(PLAYABLE_SETS)
    home: int = field()
    unseen: int = field()
    on_piles: int = field()
    # The talon's seen cards, in three parts.
    in_reach: int = field()
    coming: int = field()  # near the top of the waste, or tops a packet in the next pass
    stuck: int = field()
    lost: int = field()  # those of the stuck that lie deep, with no pass left

    alive: int = field()  # not home, and no stuck card comes before it
    hopeful: int = field()  # alive, and near home
    helpful: int = field()  # in the talon, and a link in a chain that frees a blocker
    place_bits: IntArray = field(np.int64, 3)  # see `place_of`
    pile: IntArray = field(np.int64, MAX_PILES)  # each pile's face-up cards

    # By index in the talon, so that what a play does to the packets takes no loop.
    under: IntArray = field(np.int64, _TALON_SLOTS)  # the cards before it
    in_step: IntArray = field(
        np.int64, _TALON_SLOTS
    )  # it, and the cards a whole number of packets on
    last: int = field()  # the talon's last card, which always tops a packet


BITBOARDS = record_dtype(Bitboards)


@inline
def talon_bit(table: Table, index: int) -> int:
    """Return a card of the talon as a set, which is empty if it is absent or unseen."""
    card = table.talon[index & 127]
    return bit(card) & ALL_CARDS if 0 <= index < table.talon_size and card >= 0 else 0


@inline
def _seen_bit(table: Table, index: int) -> int:
    """As `talon_bit`, for an index that is in range."""
    card = table.talon[index & 127]
    return (card >= 0) << (card & 63)


@inline
def place_of(boards: Bitboards, cards: int) -> int:
    """Return a code for where one card lies. It is 0 for a card that is home, and for none."""
    bits = boards.place_bits
    return (cards & bits[0] != 0) + 2 * (cards & bits[1] != 0) + 4 * (cards & bits[2] != 0)


@inline
def in_step_from(boards: Bitboards, table: Table, index: int) -> int:
    """Return the talon's seen cards at `index` and at each whole packet after it."""
    return boards.in_step[index & 255] if index < known_talon(table) else 0


@kernel
def compute_bitboards(boards: Bitboards, table: Table) -> None:
    """Fill in `boards` from the table."""
    _scan_talon(boards, table)
    in_reserve = _scan_table(boards, table)
    in_talon = boards.in_reach | boards.coming | boards.stuck
    boards.home = gone_home(table)
    boards.unseen = ALL_CARDS & ~(boards.home | boards.on_piles | in_reserve | in_talon)
    close_playable(boards.now, table)
    _find_live_cards(boards, table)
    # Each of seven places has its own three bits.
    tops, covered = boards.now.tops, boards.on_piles & ~boards.now.tops
    boards.place_bits[0] = boards.unseen | covered | boards.in_reach | boards.stuck
    boards.place_bits[1] = tops | covered | boards.coming | boards.stuck
    boards.place_bits[2] = in_reserve | in_talon


@inline
def _scan_talon(boards: Bitboards, table: Table) -> None:
    known, waste, draw, now = known_talon(table), table.waste_size, table.draw, boards.now
    seen = 0
    for i in range(known):
        boards.under[i & 255] = seen
        seen |= _seen_bit(table, i)
    boards.under[known & 255] = seen
    boards.last = talon_bit(table, table.talon_size - 1)
    now.again, boards.in_reach = 0, talon_bit(table, waste - 1)
    if table.passes != 1:
        for i in range(known - 1, -1, -1):
            boards.in_step[i & 255] = _seen_bit(table, i) | in_step_from(boards, table, i + draw)
        if has_passes_left(table):
            now.again = in_step_from(boards, table, draw - 1) | boards.last
        if known == table.talon_size:
            boards.in_reach |= in_step_from(boards, table, waste + draw - 1)
            boards.in_reach |= boards.last | now.again
    buried = boards.under[max(waste - _SHALLOW, 0) & 255]
    boards.coming = (boards.under[waste & 255] & ~buried | now.again) & ~boards.in_reach
    boards.stuck = seen & ~(boards.in_reach | boards.coming)
    boards.lost = 0 if has_passes_left(table) else boards.under[max(waste - _DEEP, 0) & 255]
    now.to_come = seen if has_passes_left(table) else seen & ~buried


@inline
def _scan_table(boards: Bitboards, table: Table) -> int:
    """Fill in the sets of the piles, and return the cards that can be seen in the reserve."""
    now, in_reserve = boards.now, reserve_bit(table)
    boards.on_piles, now.blockers = 0, in_reserve
    for pile in range(table.piles):
        cards = 0
        for i in range(table.face_down[pile], table.size[pile]):
            cards |= bit(table.pile[pile, i & 127])
        boards.pile[pile] = cards
        boards.on_piles |= cards
        now.blockers |= table.head_bit[pile] if table.face_down[pile] or in_reserve else 0
    now.lands, now.wanted = any_pile(table, table.takes) | into_space(table), table.wanted_home
    now.tops, now.at_hand = any_pile(table, table.top_bit), boards.in_reach | in_reserve
    for i in range(table.reserve_size if table.reserve_open else 0):
        in_reserve |= bit(table.reserve[i & 127])
    return in_reserve


@inline
def _find_live_cards(boards: Bitboards, table: Table) -> None:
    now = boards.now
    hopeful, above, before = now.wanted, now.blockers, now.blockers & now.home_later
    for _ in range(3):
        hopeful |= next_home(table, hopeful & ~boards.stuck)
        above |= may_hold(table, above & ~now.lands) & now.to_come
        before |= last_home(table, before)
    boards.alive = hopeful
    for _ in range(9):
        boards.alive |= next_home(table, boards.alive & ~boards.stuck)
    boards.hopeful, boards.helpful = hopeful, (above & now.lands_later | before) & now.to_come


@inline
def only_card(cards: int) -> int:
    """Return the card of a set of one, as an index that the compiler knows to be in range."""
    return lowest_bit(cards) & 63
