"""The features of one card, in the part that it plays in a step or a position."""

from casino.engine.table import Table, height
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import count_bits
from casino.strategy.evaluator import feature_rows as f
from casino.strategy.evaluator.bitboards import Bitboards, only_card, place_of
from casino.strategy.evaluator.card_sets import BEFORE, last_home, may_hold, may_lie_on, next_home
from casino.strategy.evaluator.feature_rows import FeatureIndexes, add_row, pair_of, up_to


@inline
def still_before(table: Table, boards: Bitboards, card: int) -> int:
    """Return the cards that have yet to go home before this one can."""
    return BEFORE[table.base & 15, card & 63] & ~boards.home


@inline
def places_of_two(boards: Bitboards, cards: int) -> int:
    """Return a code for where the first two cards of a set lie."""
    return pair_of(place_of(boards, cards), place_of(boards, cards & (cards - 1)))


@inline
def _nearness(boards: Bitboards, cards: int) -> int:
    """Grade how near to hand the best of some cards is in the talon: 0 if none is there."""
    near = boards.in_reach
    coming = near | boards.coming
    return (cards & near != 0) + (cards & coming != 0) + (cards & (coming | boards.stuck) != 0)


@kernel
def add_card(
    rows: FeatureIndexes, n: int, table: Table, boards: Bitboards, role: int, card: int
) -> int:
    """Add the features of one card, given as a set."""
    now, code = boards.now, only_card(card)
    before = still_before(table, boards, code)
    away = count_bits(before)
    trouble = count_bits(before & boards.coming) + 2 * count_bits(before & boards.stuck)
    trouble = min(trouble + count_bits(before & boards.lost), 5)
    n = add_row(rows, n, f.NEED, role, f.AWAY[away & 63], trouble)
    above = may_hold(table, card)
    on_table = (above & now.on_piles != 0) + (above & now.tops != 0)
    unseen = up_to(2, above & boards.unseen)
    n = add_row(rows, n, f.HOLDERS, role, unseen, _nearness(boards, above), on_table)
    if role >= f.ROLES:
        return n

    first, second = last_home(table, card), next_home(table, card)
    third = next_home(table, second)
    free = (second | third | next_home(table, third)) & (now.on_piles | now.at_hand)
    covered = up_to(2, before & now.on_piles)
    n = add_row(rows, n, f.WAIT, role, up_to(3, before & boards.unseen), covered, up_to(3, free))
    n = add_row(rows, n, f.CHAIN, role, place_of(boards, first), place_of(boards, second))
    below = may_lie_on(table, card)
    hopeful = int(below & boards.hopeful & ~now.on_piles != 0)
    unseen, blocks = up_to(2, below & boards.unseen), int(below & now.blockers != 0)
    n = add_row(rows, n, f.FOLLOWERS, role, unseen, hopeful, _nearness(boards, below), blocks)
    twin = code ^ 3  # of the same rank and colour
    lag = count_bits(still_before(table, boards, twin)) - away
    n = add_row(rows, n, f.TWIN, role, boards.place[twin], (lag >= 0) + (lag > 0))
    n = add_row(rows, n, f.HEIGHT, role, height(table, code))
    if table.passes != 1:
        return n

    # With no second chance at a card, just where its neighbours lie matters more.
    n = add_row(rows, n, f.HOLDER_PLACES, role, places_of_two(boards, above))
    n = add_row(rows, n, f.FOLLOWER_PLACES, role, places_of_two(boards, below))
    earlier = place_of(boards, last_home(table, first))
    n = add_row(rows, n, f.NEXT_BUT_ONE, role, earlier, place_of(boards, third))
    lower, higher = may_lie_on(table, below), may_hold(table, above)
    unplaced, waiting = lower & ~(boards.home | now.on_piles), lower & (now.blockers | now.to_come)
    holds = up_to(3, higher & now.tops)
    n = add_row(rows, n, f.TWO_STEPS_OFF, role, up_to(2, unplaced), up_to(2, waiting), holds)
    # The two cards of the same rank and the other colour.
    a = up_to(5, still_before(table, boards, code ^ 1))
    b = up_to(5, still_before(table, boards, code ^ 2))
    return add_row(rows, n, f.LAGS, role, min(a, b), max(a, b))
