"""The state of a hand, which is also exactly what its player knows.

A card is `rank * 4 + suit`, from 0 (AC) to 51 (KS), and a set of cards is a mask with one bit for
each. A card that has never been face up is a negative number: `~n` stands for the nth card dealt.
Only the referee holds the `dealt` array that says which card that is, so a table can be handed to
a policy as it is, and a table with any `dealt` array that fits it is a complete world.
"""

import numpy as np

from casino.game.cards import CARDS, Card
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import lowest_bit
from casino.jit.structs import IntArray, IntMatrix, field, record_dtype

MAX_PILES = 9
MAX_CARDS = 104

#: Stands in for an unseen card while a plan is tried out. It fits nowhere and takes nothing.
BLANK = 52

# The values of the options, in the order of `rules.CHOICES`.
BUILD_ALTERNATE, BUILD_SUIT, BUILD_ANY = range(3)
MOVES_CARD, MOVES_PILE, MOVES_CARD_OR_PILE, MOVES_RUN = range(4)
SPACES_WASTE, SPACES_ANY, SPACES_KING = range(3)

#: The bits of `stage`: the second instalment is due, and the third is due with it.
MOVED, STOCK_BOUGHT = 1, 3
CARD_PARTS = 8

ACE, KING = 0, 12
NO_BASE = -1
ALL_CARDS = (1 << 52) - 1
ACES, KINGS = 15 << (4 * ACE), 15 << (4 * KING)


def _fits_on(top: Card) -> tuple[int, int, int]:
    below = [card for card in CARDS if card.rank % 13 == (top.rank - 1) % 13]
    return (
        sum(1 << card.code for card in below if card.red != top.red),
        sum(1 << card.code for card in below if card.suit == top.suit),
        sum(1 << card.code for card in below),
    )


#: FITS_ON[build, card] is the set of cards that may be laid on `card`, or on BLANK.
FITS_ON: IntMatrix = np.array([*map(_fits_on, CARDS), (0, 0, 0)], np.int64).T.copy()


class Table:
    """The layout of a position, rules included, as one fixed-size record."""

    # The rules.
    decks: int = field()
    piles: int = field()
    build: int = field()
    moves: int = field()
    spaces: int = field()
    draw: int = field()
    passes: int = field()  # 0 for unlimited
    reserve_open: bool = field(np.bool_)
    base_laid: bool = field(np.bool_)
    build_on_base: bool = field(np.bool_)
    auto_fill: bool = field(np.bool_)
    forced_wrap: bool = field(np.bool_)
    take_back: bool = field(np.bool_)
    hides_packets: bool = field(np.bool_)  # `packet=top`, with packets of more than one card
    stage: int = field(np.int8)  # no rule, but MOVED and STOCK_BOUGHT, once they have happened

    # The foundations.
    base: int = field()  # a rank from 0 (Ace) to 12, or NO_BASE until it is picked
    cards_home: int = field()
    foundation: IntMatrix = field(np.int8, 4, 2)  # heights by suit and deck, the taller first
    base_choices: IntArray = field(np.int8, MAX_PILES + 1)
    # These, like the three fields before `base`, lie in what would be padding and start at zero in
    # older games. The table's bytes seed a hand's random stream, which no release may change.
    dealt_home: IntArray = field(np.int8, 4)  # by suit: the cards that stay, as the deal laid them
    below_peak: int = field(np.int8)  # how far `cards_home` is under the most that it has been
    # The redeal fee, in CARD_PARTS of a card's pay. Only a policy sets it, on its own copy.
    pass_cost: int = field(np.int8)

    # Sets of cards, kept up to date so that most questions cost one AND.
    wanted_home: int = field()  # could go to a foundation, wherever they lie
    forced: int = field()  # must go there when they can: Kings and Aces under the forced wrap
    buildable: int = field()  # may be laid on some card: all, unless base cards accept none
    space_takes: int = field()  # may start an empty pile
    top_bit: IntArray = field(np.int64, MAX_PILES)  # each pile's top card; no card for a space
    head_bit: IntArray = field(np.int64, MAX_PILES)  # each pile's lowest face-up card
    takes: IntArray = field(
        np.int64, MAX_PILES
    )  # what may be laid on each pile; no card for a space
    empty_piles: int = field()  # a bit for each pile that is a space

    # The course of the hand.
    pass_number: int = field()  # from 1
    cards_seen: int = field()
    idle_passes: int = field()  # times the waste was turned over since a card last moved
    stalled: int = field()  # moves since a new peak, or a card showed or left reserve or waste

    # The stock and waste share `talon`: the waste is talon[:waste_size], top card last, and the
    # stock is talon[waste_size:talon_size], next card first. So turning cards moves none.
    # With `hides_packets` any of them may be unseen, in any pass, except the top of the waste.
    waste_size: int = field()
    packet_size: int = field()  # the cards of the last packet that are still on the waste
    talon_size: int = field()
    reserve_size: int = field()
    size: IntArray = field(np.int8, MAX_PILES)  # face-down cards included
    face_down: IntArray = field(np.int8, MAX_PILES)
    talon: IntArray = field(np.int8, 2 * MAX_CARDS)  # half of it spare, for `close_gap`
    reserve: IntArray = field(np.int8, MAX_CARDS)  # top card last
    pile: IntMatrix = field(
        np.int8, MAX_PILES, MAX_CARDS
    )  # top card last; any length, as piles wrap


TABLE = record_dtype(Table)


@inline
def bit(card: int) -> int:
    """Return the set of just this card. The mask tells the compiler that the shift is in range."""
    return 1 << (card & 63)


@inline
def reserve_bit(table: Table) -> int:
    """Return the reserve's top card as a set, which is empty if the reserve is."""
    return bit(table.reserve[table.reserve_size - 1]) if table.reserve_size > 0 else 0


@inline
def waste_bit(table: Table) -> int:
    """Return the waste's top card as a set, which is empty if the waste is."""
    return bit(table.talon[table.waste_size - 1]) if table.waste_size > 0 else 0


@inline
def stock_size(table: Table) -> int:
    """Count the cards left to turn in this pass."""
    return table.talon_size - table.waste_size


@inline
def instalments_due(table: Table) -> int:
    """Count the parts of the price that the play so far has made due, from 1 to 3."""
    return 1 + (table.stage & 1) + (table.stage >> 1)


@inline
def finished_suits(table: Table) -> int:
    """Count the foundations that hold all 13 cards."""
    suits = 0
    for suit in range(4):
        suits += (table.foundation[suit, 0] == 13) + (table.foundation[suit, 1] == 13)
    return suits


@inline
def face_up(table: Table, pile: int) -> int:
    """Count a pile's face-up cards."""
    return table.size[pile] - table.face_down[pile]


@inline
def height(table: Table, card: int) -> int:
    """Return how many cards a foundation must hold before this one can join it."""
    steps = (card >> 2) - table.base
    return steps + 13 if steps < 0 else steps


@inline
def card_at_height(table: Table, suit: int, steps: int) -> int:
    """Return the card that goes on a foundation of this suit which holds `steps` cards."""
    rank = table.base + steps
    return (rank - 13 if rank >= 13 else rank) * 4 + suit


@inline
def may_come_back(table: Table, suit: int) -> int:
    """Return the top card of a suit's taller foundation as a set, if it may be taken back."""
    taller, shorter = table.foundation[suit, 0], table.foundation[suit, 1]
    if not table.take_back or taller + shorter == table.dealt_home[suit]:
        return 0
    return bit(card_at_height(table, suit, taller - 1))


@inline
def any_pile(table: Table, sets: IntArray) -> int:
    """Return the union over all piles of `top_bit`, `head_bit` or `takes`."""
    # Piles that the rules do not use hold no cards, so two fixed loops serve, and both unroll.
    cards = 0
    for pile in range(4):
        cards |= sets[pile]
    if table.piles > 4:
        for pile in range(4, MAX_PILES):
            cards |= sets[pile]
    return cards


@inline
def pile_holding(table: Table, sets: IntArray, cards: int) -> int:
    """Find the first pile whose `top_bit`, `head_bit` or `takes` has one of the cards, or -1."""
    # Gathering bits, not leaving at the first hit, spares the processor a branch it cannot guess.
    hits = 0
    for pile in range(4):
        hits |= (sets[pile] & cards != 0) << pile
    if table.piles > 4:
        for pile in range(4, MAX_PILES):
            hits |= (sets[pile] & cards != 0) << pile
    return lowest_bit(hits) if hits else -1


@inline
def into_space(table: Table) -> int:
    """Return the set of cards that a space would take, which is empty if there is no space."""
    return table.space_takes if table.empty_piles else 0


@kernel
def is_safe(table: Table, card: int) -> bool:
    """Return whether every card that could be laid on this one is home, so no pile needs it."""
    followers = FITS_ON[table.build, card] & table.buildable
    while followers:
        follower = lowest_bit(followers)
        if table.foundation[follower & 3, table.decks - 1] <= height(table, follower):
            return False
        followers &= followers - 1
    return True
