"""A position as bit sets of cards, and where each lies. They serve all the steps of a position."""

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
from casino.jit.intrinsics import lowest_bit, select
from casino.jit.structs import IntArray, field, record_dtype
from casino.strategy.evaluator.card_sets import gone_home, last_home, may_hold, next_home
from casino.strategy.evaluator.relaxation import (
    CARD_LINKS,
    PLAYABLE_SETS,
    TALON_SLOTS,
    CardLinks,
    PlayableSets,
    play_relaxed,
)

#: A waste card with fewer cards than this on it is coming, and with _DEEP or more it is lost.
_SHALLOW, _DEEP = 3, 7

#: Where a card lies. In the talon it is graded by its depth in the waste or, if there is another
#: pass, by its depth in its packet then.
PLACES = 12
(
    HOME_OR_NONE,
    UNSEEN,
    RESERVE_CARD,
    LONE_BLOCKER,
    COVERED_BLOCKER,
    TOP,
    SECOND_FROM_TOP,
    DEEP_IN_PILE,
    TALON_TOP,
    TALON_SECOND,
    TALON_NEAR,
    TALON_DEEP,
) = range(PLACES)


class Bitboards:
    """The sets of cards from which the features of a position and its steps are read."""

    now: PlayableSets = field(PLAYABLE_SETS)
    home: int = field()
    unseen: int = field()
    # The talon's seen cards, in three parts.
    in_reach: int = field()
    coming: int = field()  # near the top of the waste, or tops a packet in the next pass
    stuck: int = field()
    lost: int = field()  # those of the stuck that lie deep, with no pass left

    alive: int = field()  # not home, and no stuck card comes before it
    hopeful: int = field()  # alive, and near home
    helpful: int = field()  # in the talon, and a link in a chain that frees a blocker
    last: int = field()  # the talon's last card, which always tops a packet
    pile: IntArray = field(np.int64, MAX_PILES)  # each pile's face-up cards
    place: IntArray = field(np.int8, 64)  # by card
    links: CardLinks = field(CARD_LINKS)
    # By index in the talon: that card, and those a whole number of packets on. So what a play does
    # to the packets takes no loop.
    in_step: IntArray = field(np.int64, TALON_SLOTS)


BITBOARDS = record_dtype(Bitboards)


@inline
def talon_bit(table: Table, index: int) -> int:
    """Return a card of the talon as a set, which is empty if it is absent or unseen."""
    card = table.talon[index & 127]
    return bit(card) & ALL_CARDS if 0 <= index < table.talon_size and card >= 0 else 0


@inline
def only_card(cards: int) -> int:
    """Return the first card of a set, or 63 for none: an index that is plainly in range."""
    return lowest_bit(cards | -1 << 63) & 63


@inline
def place_of(boards: Bitboards, cards: int) -> int:
    """Return where the first card of a set lies."""
    return boards.place[only_card(cards)]


@inline
def in_step_from(boards: Bitboards, table: Table, index: int) -> int:
    """Return the talon's seen cards at `index` and at each whole packet after it."""
    return boards.in_step[index & 255] if index < known_talon(table) else 0


@inline
def cards_under(boards: Bitboards, index: int) -> int:
    """Return the talon's seen cards before an index, which is at most `known_talon`."""
    return boards.links.under[max(index, 0) & 255]


@kernel
def compute_bitboards(boards: Bitboards, table: Table) -> None:
    """Fill in `boards` from the table."""
    boards.home = gone_home(table)
    away = ALL_CARDS & ~boards.home
    for card in range(64):
        boards.place[card] = away >> card & UNSEEN
    _scan_talon(boards, table)
    _grade_talon(boards, table)
    _scan_piles(boards, table)
    boards.unseen = away & ~(boards.now.on_piles | boards.now.talon | _scan_reserve(boards, table))
    boards.place[63] = HOME_OR_NONE
    play_relaxed(boards.now, table, boards.links)
    _find_live_cards(boards, table)


@inline
def _scan_talon(boards: Bitboards, table: Table) -> None:
    """Link the talon's cards. An unseen one is written down as card 63, which is never read."""
    known, links, comes_round = known_talon(table), boards.links, has_passes_left(table)
    seen = last = in_packet = 0
    for i in range(known):
        card = select(table.talon[i & 127] < 0, 63, table.talon[i & 127]) & 63
        links.under[i & 255], links.beneath[card], links.index[card] = seen, last, i
        last = bit(card) & ALL_CARDS
        seen |= last
        in_packet = select(in_packet != 0, in_packet, table.draw) - 1
        depth = select(comes_round, in_packet, abs(table.waste_size - 1 - i))
        boards.place[card] = TALON_TOP + min(depth, 2) + (depth > 4)
    links.under[known & 255] = boards.now.talon = seen


@inline
def _grade_talon(boards: Bitboards, table: Table) -> None:
    known, waste, draw, now = known_talon(table), table.waste_size, table.draw, boards.now
    boards.last = talon_bit(table, table.talon_size - 1)
    now.again = now.one_off = 0
    now.on_top = boards.in_reach = talon_bit(table, waste - 1)
    if table.passes != 1:
        for i in range(known - 1, -1, -1):
            card = (table.talon[i & 127] >= 0) << (table.talon[i & 127] & 63)
            boards.in_step[i & 255] = card | in_step_from(boards, table, i + draw)
        if has_passes_left(table):
            now.again = in_step_from(boards, table, draw - 1) | boards.last
            now.one_off = in_step_from(boards, table, 0)
        if known == table.talon_size:
            boards.in_reach |= in_step_from(boards, table, waste + draw - 1)
            boards.in_reach |= boards.last | now.again
    buried = cards_under(boards, waste - _SHALLOW)
    boards.coming = (cards_under(boards, waste) & ~buried | now.again) & ~boards.in_reach
    boards.stuck = now.talon & ~(boards.in_reach | boards.coming)
    boards.lost = 0 if has_passes_left(table) else cards_under(boards, waste - _DEEP)
    now.to_come = now.talon if has_passes_left(table) else now.talon & ~buried


@inline
def _scan_piles(boards: Bitboards, table: Table) -> None:
    now = boards.now
    now.on_piles, now.blockers = 0, reserve_bit(table)
    for pile in range(table.piles):
        cards, last, size = 0, 0, table.size[pile]
        for i in range(table.face_down[pile], size):
            card = table.pile[pile, i & 127] & 63
            boards.links.beneath[card], boards.place[card] = last, TOP + min(size - 1 - i, 2)
            last = bit(card)
            cards |= last
        boards.pile[pile] = cards
        now.on_piles |= cards
        head = select((table.face_down[pile] | table.reserve_size) != 0, table.head_bit[pile], 0)
        boards.place[only_card(head)] = LONE_BLOCKER + (head != cards)
        now.blockers |= head
    now.lands, now.wanted = any_pile(table, table.takes) | into_space(table), table.wanted_home
    now.tops, now.heads = any_pile(table, table.top_bit), any_pile(table, table.head_bit)
    now.spaces = table.empty_piles


@inline
def _scan_reserve(boards: Bitboards, table: Table) -> int:
    """Link the reserve's seen cards, and return them."""
    seen = last = 0
    for i in range(0 if table.reserve_open else max(table.reserve_size - 1, 0), table.reserve_size):
        card = table.reserve[i & 127] & 63
        boards.links.beneath[card], boards.place[card] = last, RESERVE_CARD
        last = bit(card)
        seen |= last
    boards.now.on_top |= last
    boards.now.at_hand = boards.in_reach | last
    return seen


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
