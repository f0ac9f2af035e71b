"""The fixed data of one search (rules, pruning, order of the cards), and bit sets of cards.

The search counts ranks from the base, so a card's *face* is `height * 4 + suit`, from 0 to 51. A
*card* is its face, plus 64 for the second of two like cards. A set of faces is one mask, and a set
of cards is a mask for each deck. A *virtual* card is a talon card that a relaxation lets the player
use without playing it.
"""

import numpy as np

from casino.engine.table import ALL_CARDS, FITS_ON, MAX_CARDS, MAX_PILES
from casino.jit.decorators import inline
from casino.jit.structs import IntArray, IntMatrix, field, record_dtype

#: Places that are not cards. They take numbers that no card has.
NOWHERE, FOUNDATION, SPACE = 61, 62, 63
PLACES = 128

BASES = 15
BLACK, RED = 0b1001, 0b0110  # the suits are C, D, H, S
CLUBS = ALL_CARDS // 15

# The pruning rules, each a bit. Each keeps the best count; the code that applies it says why.
SKIP_DRAWS = 1  # go straight to any talon card that turning the stock can bring up
CURSOR = 2  # of two positions that differ only in the stock's turning, keep the earlier
SAFE_HOME = 4  # send a card home at once if the piles can have no use for it
LAZY_TALON = 8  # when any talon card can be had at any time, lay one only to build on it
LAZY_SPLITS = 16  # split a run only to send home the card beneath
DEADLOCK = 32  # give up where cards are buried for ever under a wrapped pile
LAST_PASS = 64  # or, when the waste will not be turned over again, anywhere
RELAXATIONS = 128  # take upper bounds from games that allow more
LAZY_RETURNS = 256  # send home any card that can come back, and take one back only to build on it
LATER_PASSES = 512  # as LAST_PASS, where redeals put most talon cards in reach
ALL_PRUNING = 1023

#: MAY_HOLD[build, face] is the set of faces on which `face` may be laid.
MAY_HOLD: IntMatrix = np.array(
    [
        [
            sum(((int(FITS_ON[build, top]) >> face) & 1) << top for top in range(52))
            for face in range(52)
        ]
        for build in range(3)
    ]
)


class Problem:
    """Everything that is the same in all positions of one search."""

    decks: int = field()
    piles: int = field()
    pruning: int = field()
    virtual: int = field()  # the faces that a relaxation has taken out of the talon
    splits_at_once: bool = field(np.bool_)  # a split is followed by sending home the card beneath

    build: int = field()
    next_to_black: int = field()  # the suits that pair with a black card in a pile, as four bits
    next_to_red: int = field()
    next_to_own: int = field()  # every face if piles build in suit, else none
    wrap: int = field()  # BASES if a base card accepts the highest rank, else none

    # All bits or none, to be ANDed with a set: whether such cards may lead a move between piles.
    lifts_tops: int = field()
    lifts_heads: int = field()
    lifts_any: int = field()

    space_takes: int = field()  # faces that may start a pile
    space_takes_piles: bool = field(np.bool_)
    auto_fill: bool = field(np.bool_)
    forced: int = field()  # faces that must go home when they can
    take_back: bool = field(np.bool_)
    one_stays: int = field()  # faces of which the deal laid a card home
    all_stay: int = field()  # those of which it laid every card
    lazy_source: int = field()  # a card laid from here must be built on next; -1 for nowhere

    draw: int = field()
    redeal_cost: int = field()  # 1, or 0 where passes are unlimited
    phase: IntArray = field(np.int8, PLACES)  # n % draw, without the division
    packet_starts: int = field()  # a bit at each multiple of `draw`

    first_tops: IntArray = field(np.int8, MAX_PILES)  # at the root, by pile number; SPACE for none
    reserve: IntArray = field(np.int8, MAX_CARDS + 1)  # the top card of a reserve of n, or NOWHERE
    in_reserve: IntArray = field(np.int64, MAX_CARDS + 1)  # the faces in a reserve of n
    talon: IntArray = field(np.int8, MAX_CARDS)  # at the root, in order
    before: IntMatrix = field(np.int64, PLACES, 2)  # the cards that precede a card in the talon
    cursors: IntArray = field(np.int16, PLACES)  # scratch: how far to turn the stock for a card


PROBLEM = record_dtype(Problem)


@inline
def face_bit(card: int) -> int:
    return 1 << (card & 63)


@inline
def deck_of(card: int) -> int:
    return (card >> 6) & 1


@inline
def lower_in_suit(card: int) -> int:
    """Return the faces that must be home before this card."""
    in_suit, lower = CLUBS << (card & 3), face_bit(card) - 1
    return in_suit & lower


@inline
def next_up(home: int) -> int:
    """Return the faces that continue four foundations which hold the faces in `home`."""
    return (home << 4 | BASES) & ~home & ALL_CARDS


@inline
def and_higher(faces: int) -> int:
    """Return the faces, and all that follow any of them in its suit."""
    for shift in (4, 8, 16, 32):
        faces |= faces << shift
    return faces & ALL_CARDS


@inline
def and_lower(faces: int) -> int:
    """Return the faces, and all that precede any of them in its suit."""
    for shift in (4, 8, 16, 32):
        faces |= faces >> shift
    return faces


@inline
def unbroken(faces: int) -> int:
    """Return those of the faces that have all the lower cards of their suit among them."""
    return ALL_CARDS ^ and_higher(~faces)


@inline
def may_lie_on(problem: Problem, faces: int) -> int:
    """Return the faces that may be laid on any of these."""
    paired = _paired(problem, faces)
    return (paired >> 4) | (paired & problem.wrap) << 48


@inline
def may_hold(problem: Problem, faces: int) -> int:
    """Return the faces on which any of these may be laid."""
    paired = _paired(problem, faces)
    return ((paired << 4) & ALL_CARDS) | ((paired >> 48) & problem.wrap)


@inline
def may_lie_on_through(problem: Problem, faces: int, links: int) -> int:
    """Return the faces that may be laid on any of these, at once or on a chain of `links`."""
    found = 0
    while faces:
        fresh = may_lie_on(problem, faces) & ~found
        found, faces = found | fresh, fresh & links
    return found


@inline
def may_hold_through(problem: Problem, faces: int, links: int) -> int:
    """Return the faces on which any of these may be laid, at once or on a chain of `links`."""
    found = 0
    while faces:
        fresh = may_hold(problem, faces) & ~found
        found, faces = found | fresh, fresh & links
    return found


@inline
def _paired(problem: Problem, faces: int) -> int:
    """Replace each face by those of its rank whose suits go next to it in a pile.

    A colour is first reduced to one bit a rank, so that a product copies four bits into each.
    """
    black = (faces | (faces >> 3)) & CLUBS
    red = ((faces >> 1) | (faces >> 2)) & CLUBS
    return (
        (black * problem.next_to_black)
        | (red * problem.next_to_red)
        | (faces & problem.next_to_own)
    )
