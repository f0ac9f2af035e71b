"""Ceilings on the count of a one-pack game, from the cards that can never be uncovered.

Each lets a set of cards grow until nothing more can join it, as if no move ever spoilt another.
"""

from casino.engine.intrinsics import count_bits, lowest_bit
from casino.engine.jit import inline
from casino.search.core.position import Position
from casino.search.core.puzzle import (
    BASES,
    DEADLOCK,
    HOLDERS,
    LAST_PASS,
    SPACE,
    Puzzle,
    face_bit,
    followers,
    lower_in_suit,
    unbroken,
)
from casino.search.core.returns import could_return, gone_for_good


@inline
def ceiling(puzzle: Puzzle, position: Position, floor: int) -> int:
    """No more cards can go home. A ceiling that would be above `floor` may be given as all."""
    if puzzle.shortcuts & LAST_PASS and not position.redeals:
        return _in_last_pass(puzzle, position, floor)
    if puzzle.shortcuts & DEADLOCK and covered_bases(position):
        return _under_wraps(puzzle, position)
    return 52 * puzzle.decks


@inline
def covered_bases(position: Position) -> int:
    return (
        (position.shown[0] & ~position.tops[0]) | (position.shown[1] & ~position.tops[1])
    ) & BASES


@inline
def _under_wraps(puzzle: Puzzle, position: Position) -> int:
    """Building on a base card puts high cards on low ones, which they may never be able to leave.

    Peel the piles: a card may come off if no lower card of its suit is still covered, or if it
    may move singly and another card that could hold it is neither covered nor home for good.
    """
    covered = position.shown[0] & ~position.tops[0]
    stuck, out_of_play = position.tops[0], gone_for_good(puzzle, position)
    while covered & BASES:
        waiting, stuck, before = stuck, 0, covered
        while waiting:
            card = lowest_bit(waiting)
            waiting &= waiting - 1
            while not position.heads[0] & face_bit(card):
                refuges = HOLDERS[puzzle.build, card] & puzzle.lifts_tops & ~out_of_play
                if covered & lower_in_suit(card) and not refuges & ~covered:
                    stuck |= face_bit(card)
                    break
                card = position.under[card]
                covered ^= face_bit(card)
        if covered == before:
            return count_bits(unbroken(~covered))
    return 52


@inline
def _in_last_pass(puzzle: Puzzle, position: Position, floor: int) -> int:
    """With no redeal to come, the waste is a second reserve: its cards come off only in order."""
    waste_end, waste = _waste(puzzle, position)
    loose = position.talon[0] & ~waste  # cards of the talon that may come to hand
    left, released = position.reserve_size, 0  # of the reserve
    shown, heads, exposed = position.shown[0], position.heads[0], position.tops[0]
    lifted = 0  # pile cards that may come off the card beneath
    before = -1, 0, 0, 0
    while True:
        reserve_top = face_bit(puzzle.reserve[left])
        waste_top = face_bit(puzzle.talon[waste_end - 1]) & waste if waste_end else 0
        home = unbroken(position.gone | exposed | loose | released | reserve_top | waste_top)
        if count_bits(home) > floor:
            return 52
        if (home, exposed, lifted, left + waste_end) == before:
            return count_bits(home)
        before = home, exposed, lifted, left + waste_end
        fitting = followers(puzzle, exposed)
        movable = home | fitting

        # A card that can go neither home nor on a pile needs a pile of its own, for good.
        spaces = puzzle.piles - count_bits(heads & ~(movable & (exposed | puzzle.lifts_heads)))
        while left and count_bits((released | face_bit(puzzle.reserve[left])) & ~movable) <= spaces:
            released |= face_bit(puzzle.reserve[left])
            left -= 1
        filled = (left > 0 or spaces <= count_bits(released & ~movable)) and puzzle.auto_fill
        starting = puzzle.space_takes if spaces and not filled else 0

        blocked = waste & ~movable & ~starting
        while waste_end and not face_bit(puzzle.talon[waste_end - 1]) & blocked:
            waste_end -= 1
            loose |= face_bit(puzzle.talon[waste_end]) & waste
        exposed |= (loose & (fitting | starting)) | (released if spaces else released & fitting)

        leaders = (exposed & (puzzle.lifts_tops | heads)) | (heads & puzzle.lifts_heads)
        onward = fitting | (starting * puzzle.space_takes_piles)
        if puzzle.take_back:
            exposed |= could_return(puzzle, position, onward)
        leaving = shown & ~lifted & ((exposed & home) | ((leaders | puzzle.lifts_any) & onward))
        lifted |= leaving
        while leaving:
            card = lowest_bit(leaving)
            leaving &= leaving - 1
            if position.under[card] != SPACE:
                beneath = face_bit(position.under[card])
                shown, exposed = shown | beneath, exposed | beneath
                heads ^= (face_bit(card) | beneath) * ((heads >> card) & 1)


@inline
def _waste(puzzle: Puzzle, position: Position) -> tuple[int, int]:
    """Where the waste ends in the root's talon, and its cards."""
    end = cards = 0
    while count_bits(cards) < position.waste_size:
        end += position.waste_size - count_bits(cards)
        last = puzzle.talon[end - 1]
        cards = position.talon[0] & (puzzle.before[last, 0] | face_bit(last))
    return end, cards
