"""Upper bounds on the count of a one-pack game, from the cards that can never be uncovered.

Each bound grows the set of cards that could ever be uncovered, supposing that no move spoils
another. The first card outside the set to be uncovered in real play would have been let in by the
same rule, so there is none. A suit stops below its lowest card outside the set.
"""

from typing import NamedTuple

from casino.engine.table import ALL_CARDS, BUILD_ANY
from casino.jit.decorators import inline
from casino.jit.intrinsics import count_bits, lowest_bit
from casino.search.core.problem import (
    BASES,
    CLUBS,
    DEADLOCK,
    LAST_PASS,
    LATER_PASSES,
    MAY_HOLD,
    SPACE,
    Problem,
    face_bit,
    lower_in_suit,
    may_lie_on,
    next_up,
    unbroken,
)
from casino.search.core.search_state import SearchState
from casino.search.core.take_backs import could_return, permanently_home


@inline
def upper_bound(problem: Problem, position: SearchState, alpha: int) -> int:
    """Return a count that no line passes. One above `alpha` may be given as the whole pack."""
    if problem.pruning & (LATER_PASSES if position.redeals else LAST_PASS):
        return _blocking_bound(problem, position, alpha)
    if problem.pruning & DEADLOCK and covered_bases(position):
        return _deadlock_bound(problem, position)
    return 52 * problem.decks


@inline
def covered_bases(position: SearchState) -> int:
    """Return the base cards that lie in a pile under another card."""
    return (
        (position.shown[0] & ~position.tops[0]) | (position.shown[1] & ~position.tops[1])
    ) & BASES


@inline
def _deadlock_bound(problem: Problem, position: SearchState) -> int:
    """Bound the count where high cards, built on a base card, can never leave it (DEADLOCK).

    Peel the piles: a card may come off if no lower card of its suit is still covered, or if it may
    move singly and another card that could hold it is neither covered nor permanently home.
    """
    covered = position.shown[0] & ~position.tops[0]
    stuck, out_of_play = position.tops[0], permanently_home(problem, position)
    while covered & BASES:
        waiting, stuck, before = stuck, 0, covered
        while waiting:
            card = lowest_bit(waiting)
            waiting &= waiting - 1
            while not position.heads[0] & face_bit(card):
                holders = MAY_HOLD[problem.build, card] & problem.lifts_tops & ~out_of_play
                if covered & lower_in_suit(card) and not holders & ~covered:
                    stuck |= face_bit(card)
                    break
                card = position.under[card]
                covered ^= face_bit(card)
        if covered == before:
            return count_bits(unbroken(~covered))
    return 52


class _PileSets(NamedTuple):
    """The sets of faces that describe what may become of the piles."""

    shown: int
    heads: int
    exposed: int  # may be a pile's top card
    lifted: int  # may come off the card beneath


class _Targets(NamedTuple):
    """The sets of faces that say where a card that comes to hand may go."""

    homeward: int  # the faces that may be home, or go next
    fitting: int  # that may go on a pile
    holders: int  # that may hold a card


@inline
def _blocking_bound(problem: Problem, position: SearchState, alpha: int) -> int:
    """Bound the count by what blocks what, or return 52 if above `alpha` (LAST_PASS, LATER_PASSES).

    In the last pass the waste is a second reserve, and both are peeled in order. The stock is
    turned only when the sets have stopped growing. Each card in the way that can go neither home
    nor on another takes a whole pile, and no card holds more than one. Under `take_back` a card
    counts as uncovered if it could come back.
    """
    # An index into the root's talon, and cards.
    turned, waste = (0, ALL_CARDS) if position.redeals else _waste(problem, position)
    stock = position.talon[0] & ~waste
    piles = _PileSets(position.shown[0], position.heads[0], position.tops[0], 0)
    # The talon cards that may come to hand.
    reachable = _in_any_pass(problem, position, 0, 0) if position.redeals else 0
    left = int(position.reserve_size)
    home = _may_go_home(problem, position, piles.exposed | reachable, left)
    while count_bits(home) <= alpha:
        before = home, piles.exposed, piles.lifted, left
        fitting = may_lie_on(problem, piles.exposed)
        targets = _Targets(home | next_up(home), fitting, piles.exposed | position.shown[0])

        # A card that can go neither home nor on a pile needs a pile of its own, for good.
        movable = home | fitting
        leaders = piles.exposed | problem.lifts_heads
        spaces = problem.piles - count_bits(piles.heads & ~(movable & leaders))
        left = _peel_reserve(problem, position, left, movable, spaces, targets)
        released = problem.in_reserve[position.reserve_size] & ~problem.in_reserve[left]
        free = spaces
        if problem.auto_fill:  # the reserve takes its piles before the waste can have one
            free = 0 if left else spaces - count_bits(released & ~movable)
        starting = problem.space_takes if free > 0 else 0

        laid = (reachable & (fitting | starting)) | (released if spaces else released & fitting)
        piles = _peel_piles(problem, position, piles, laid, home, fitting, starting)
        home = _may_go_home(problem, position, piles.exposed | reachable | released, left)
        if (home, piles.exposed, piles.lifted, left) != before:
            continue

        wanted = targets.homeward | fitting | starting
        useful = next_up(home) | ((fitting | starting) & ~piles.exposed)
        while True:
            known = reachable
            if position.redeals:
                reachable = _in_any_pass(problem, position, reachable, wanted)
            else:
                reachable |= _peel_waste(problem, position, turned, starting, free, targets)
            if reachable & useful:
                break
            if reachable == known if position.redeals else not stock:
                return count_bits(home)
            turned, stock = _turn_until(problem, turned, stock, wanted)
        exposed = piles.exposed | (reachable & (fitting | starting))
        piles = _PileSets(piles.shown, piles.heads, exposed, piles.lifted)
        home = _may_go_home(problem, position, exposed | reachable | released, left)
    return 52


@inline
def _in_any_pass(problem: Problem, position: SearchState, reachable: int, wanted: int) -> int:
    """Add the talon cards that may come up, if any `wanted` one that does may be taken.

    Each card taken uncovers the one before it, and shifts the later packets by one. So once all but
    one of a packet's number may be taken, every later card is in reach.
    """
    left, index, shown_at, taken, previous = position.talon[0], 0, 0, 0, 0
    in_this_pass = problem.phase[position.waste_size]
    while left and taken < problem.draw - 1:
        card = face_bit(problem.talon[index]) & left
        left, index = left ^ card, index + 1
        if card:
            shown_at += 1
            phase = problem.phase[shown_at]
            is_ahead = phase == in_this_pass and shown_at >= position.waste_size
            if phase <= taken or is_ahead or not left:
                reachable |= card
            if card & reachable & wanted:
                reachable, taken = reachable | previous, taken + 1
            previous = card
    return reachable | left


@inline
def _may_go_home(problem: Problem, position: SearchState, to_hand: int, left: int) -> int:
    return unbroken(position.gone | to_hand | face_bit(problem.reserve[left]))


@inline
def _peel_reserve(
    problem: Problem, position: SearchState, left: int, movable: int, spaces: int, targets: _Targets
) -> int:
    """Count the cards that stay in the reserve, once all have come off that have a place."""
    whole = problem.in_reserve[position.reserve_size]
    while left:
        out = whole & ~problem.in_reserve[left - 1]
        if count_bits(out & ~movable) > spaces or not _have_room(problem, position, out, targets):
            break
        left -= 1
    return left


@inline
def _peel_piles(
    problem: Problem,
    position: SearchState,
    piles: _PileSets,
    laid: int,
    home: int,
    fitting: int,
    starting: int,
) -> _PileSets:
    """Add the cards that may be `laid`, and uncover those beneath any that may leave."""
    shown, heads, exposed = piles.shown, piles.heads, piles.exposed | laid
    leaders = (exposed & (problem.lifts_tops | heads)) | (heads & problem.lifts_heads)
    onward = fitting | (starting * problem.space_takes_piles)
    if problem.take_back:
        exposed |= could_return(problem, position, onward)
    leaving = shown & ~piles.lifted & ((exposed & home) | ((leaders | problem.lifts_any) & onward))
    lifted = piles.lifted | leaving
    while leaving:
        card = lowest_bit(leaving)
        leaving &= leaving - 1
        if position.under[card] != SPACE:
            beneath = face_bit(position.under[card])
            shown, exposed = shown | beneath, exposed | beneath
            heads ^= (face_bit(card) | beneath) * ((heads >> card) & 1)
    return _PileSets(shown, heads, exposed, lifted)


@inline
def _turn_until(problem: Problem, turned: int, stock: int, wanted: int) -> tuple[int, int]:
    """Turn packets until one ends in a wanted card, or the stock ends."""
    if problem.draw == 1:  # the same, without the counting
        while stock:
            top = face_bit(problem.talon[turned]) & stock
            stock, turned = stock ^ top, turned + 1
            if top & wanted:
                break
        return turned, stock
    top = 0
    while stock and not top & wanted:
        after = max(count_bits(stock) - problem.draw, 0)
        while count_bits(stock) > after:
            top = face_bit(problem.talon[turned])
            stock, turned = stock & ~top, turned + 1
    return turned, stock


@inline
def _peel_waste(
    problem: Problem, position: SearchState, end: int, starting: int, free: int, targets: _Targets
) -> int:
    """Take cards off a waste that ends at `end`. One with no opening uses up a free pile."""
    peeled = 0
    while end:
        card = face_bit(problem.talon[end - 1]) & position.talon[0]
        if card & ~(targets.homeward | targets.fitting):
            free -= 1
            if free < 0 or not card & starting:
                break
        if card & ~targets.homeward and not _have_room(problem, position, peeled | card, targets):
            break
        peeled, end = peeled | card, end - 1
    return peeled


@inline
def _have_room(problem: Problem, position: SearchState, cards: int, targets: _Targets) -> bool:
    """Test whether those of the cards that cannot go home fit on the piles, with the ones there."""
    staying = (position.shown[0] | cards) & ~targets.homeward
    return _piles_for(problem, staying, targets.holders) <= problem.piles


@inline
def _piles_for(problem: Problem, cards: int, holders: int) -> int:
    """Count the fewest piles that hold these cards, if each of the holders may hold one."""
    holders = holders >> 4 | (holders & problem.wrap) << 48
    if problem.next_to_own:
        return count_bits(cards & ~holders)
    if problem.build == BUILD_ANY:
        return _excess(_black(cards) + _red(cards), _black(holders) + _red(holders))
    return _excess(_black(cards), _red(holders)) + _excess(_red(cards), _black(holders))


@inline
def _black(faces: int) -> int:
    """Count the black faces of each rank, in that rank's four bits."""
    return (faces & CLUBS) + ((faces >> 3) & CLUBS)


@inline
def _red(faces: int) -> int:
    return ((faces >> 1) & CLUBS) + ((faces >> 2) & CLUBS)


@inline
def _excess(counts: int, others: int) -> int:
    """Sum `counts - others` over the ranks where it is positive. Each borrows a spare bit."""
    left = (counts | 8 * CLUBS) - others
    left &= ((left >> 3) & CLUBS) * 7
    return (
        count_bits(left & CLUBS)
        + 2 * count_bits(left & 2 * CLUBS)
        + 4 * count_bits(left & 4 * CLUBS)
    )


@inline
def _waste(problem: Problem, position: SearchState) -> tuple[int, int]:
    """Return where the waste ends in the root's talon, and its cards."""
    end = cards = 0
    while count_bits(cards) < position.waste_size:
        end += position.waste_size - count_bits(cards)
        last = problem.talon[end - 1]
        cards = position.talon[0] & (problem.before[last, 0] | face_bit(last))
    return end, cards
