"""Ceilings on the count of a one-pack game, from the cards that can never be uncovered.

Each lets a set of cards grow until nothing more can join it, as if no move ever spoilt another.
"""

from casino.engine.intrinsics import count_bits, lowest_bit
from casino.engine.jit import inline
from casino.engine.table import BUILD_ANY
from casino.search.core.position import Position
from casino.search.core.puzzle import (
    BASES,
    CLUBS,
    DEADLOCK,
    HOLDERS,
    LAST_PASS,
    SPACE,
    Puzzle,
    face_bit,
    followers,
    lower_in_suit,
    next_up,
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
    """With no redeal to come, the waste is a second reserve: its cards come off only in order.

    The stock is turned onto it only when the sets have stopped growing.
    """
    turned, waste = _waste(puzzle, position)  # an index into the root's talon, and cards
    stock = position.talon[0] & ~waste
    loose = 0  # cards of the talon that may come to hand
    left, released = position.reserve_size, 0  # of the reserve
    shown, heads, exposed = position.shown[0], position.heads[0], position.tops[0]
    lifted = 0  # pile cards that may come off the card beneath
    before = -1, 0, 0, 0, 0
    while True:
        reserve_top = face_bit(puzzle.reserve[left])
        home = unbroken(position.gone | exposed | loose | released | reserve_top)
        if count_bits(home) > floor:
            return 52
        is_settled = (home, exposed, lifted, left, loose) == before
        if is_settled and not stock:
            return count_bits(home)
        before = home, exposed, lifted, left, loose
        fitting = followers(puzzle, exposed)
        movable = home | fitting

        # A card that can go neither home nor on a pile needs a pile of its own, for good.
        spaces = puzzle.piles - count_bits(heads & ~(movable & (exposed | puzzle.lifts_heads)))
        hosts, homeward = exposed | position.shown[0], home | next_up(home)
        while left and count_bits((released | face_bit(puzzle.reserve[left])) & ~movable) <= spaces:
            out = position.shown[0] | released | face_bit(puzzle.reserve[left])
            if _piles_for(puzzle, out & ~homeward, hosts) > puzzle.piles:
                break
            released |= face_bit(puzzle.reserve[left])
            left -= 1
        if puzzle.auto_fill:  # the reserve takes its piles before the waste can have one
            free = 0 if left else spaces - count_bits(released & ~movable)
        else:
            free = spaces
        starting = puzzle.space_takes if free > 0 else 0

        playable = movable | next_up(home)
        if is_settled:
            turned, stock = _turn_until(puzzle, turned, stock, playable | starting)
        dug = _dig(puzzle, position, turned, playable, starting, free, hosts, homeward)
        loose |= dug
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
def _turn_until(puzzle: Puzzle, turned: int, stock: int, wanted: int) -> tuple[int, int]:
    """Turn packets until one ends in a wanted card, or the stock ends."""
    top = 0
    while stock and not top & wanted:
        after = max(count_bits(stock) - puzzle.draw, 0)
        while count_bits(stock) > after:
            top = face_bit(puzzle.talon[turned])
            stock, turned = stock & ~top, turned + 1
    return turned, stock


@inline
def _dig(
    puzzle: Puzzle,
    position: Position,
    end: int,
    movable: int,
    starting: int,
    free: int,
    hosts: int,
    homeward: int,
) -> int:
    """Take cards off a waste that ends at `end`. One that is not movable uses up a free pile, and
    all that are not homeward must find room on the piles together."""
    dug = 0
    while end:
        card = face_bit(puzzle.talon[end - 1]) & position.talon[0]
        if card & ~movable:
            free -= 1
            if free < 0 or not card & starting:
                break
        staying = (position.shown[0] | dug | card) & ~homeward
        if card & staying and _piles_for(puzzle, staying, hosts) > puzzle.piles:
            break
        dug, end = dug | card, end - 1
    return dug


@inline
def _piles_for(puzzle: Puzzle, cards: int, hosts: int) -> int:
    """The fewest piles that hold these cards, if each of the hosts may hold one."""
    hosts = hosts >> 4 | (hosts & puzzle.wrap) << 48
    if puzzle.next_to_own:
        return count_bits(cards & ~hosts)
    if puzzle.build == BUILD_ANY:
        return _excess(_black(cards) + _red(cards), _black(hosts) + _red(hosts))
    return _excess(_black(cards), _red(hosts)) + _excess(_red(cards), _black(hosts))


@inline
def _black(faces: int) -> int:
    """How many there are of each rank, in that rank's four bits."""
    return (faces & CLUBS) + ((faces >> 3) & CLUBS)


@inline
def _red(faces: int) -> int:
    return ((faces >> 1) & CLUBS) + ((faces >> 2) & CLUBS)


@inline
def _excess(counts: int, others: int) -> int:
    """Summed over the ranks where it is positive. Each rank borrows from its own spare bit."""
    left = (counts | 8 * CLUBS) - others
    left &= ((left >> 3) & CLUBS) * 7
    return (
        count_bits(left & CLUBS)
        + 2 * count_bits(left & 2 * CLUBS)
        + 4 * count_bits(left & 4 * CLUBS)
    )


@inline
def _waste(puzzle: Puzzle, position: Position) -> tuple[int, int]:
    """Where the waste ends in the root's talon, and its cards."""
    end = cards = 0
    while count_bits(cards) < position.waste_size:
        end += position.waste_size - count_bits(cards)
        last = puzzle.talon[end - 1]
        cards = position.talon[0] & (puzzle.before[last, 0] | face_bit(last))
    return end, cards
