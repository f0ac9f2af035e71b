"""The features that all the steps of a position share."""

from casino.engine.stock import known_talon
from casino.engine.table import KINGS, Table, bit, reserve_bit
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import count_bits, select
from casino.strategy.evaluator import feature_rows as f
from casino.strategy.evaluator.bitboards import Bitboards, cards_under, place_of, talon_bit
from casino.strategy.evaluator.card_features import add_card, places_of_two, still_before
from casino.strategy.evaluator.card_sets import CLUBS, may_hold, next_home
from casino.strategy.evaluator.feature_rows import FeatureIndexes, add_row, many, up_to
from casino.strategy.evaluator.pass_features import add_pass, minds_its_passes, passes_left


@inline
def position_features(rows: FeatureIndexes, table: Table, boards: Bitboards) -> None:
    """Fill `rows`. The bitboards must have been computed."""
    n = _add_prospects(rows, _add_rules(rows, table), table, boards)
    face_down, halve = 0, table.decks - 1
    for pile in range(table.piles):
        face_down += table.face_down[pile]
    n = add_row(rows, n, f.UNTURNED, f.MANY[(table.talon_size - known_talon(table)) >> halve & 127])
    n = add_row(rows, n, f.TALON, f.MANY[table.talon_size >> halve & 127])
    n = add_row(rows, n, f.FACE_DOWN, f.MANY[face_down & 127])
    n = add_row(rows, n, f.RESERVE_SIZE, min(table.reserve_size, 12))
    n = add_row(rows, n, f.CARDS_HOME, f.MANY[table.cards_home >> halve & 127])
    n = add_row(rows, n, f.PASSES, passes_left(table), int(table.pass_number > 1))
    if table.reserve_size:
        n = add_card(rows, n, table, boards, f.RESERVE_TOP, reserve_bit(table))
    if table.waste_size:
        n = add_card(rows, n, table, boards, f.WASTE_TOP, talon_bit(table, table.waste_size - 1))
    if face_down:
        n = _add_piles(rows, n, table, boards)
    if table.passes == 1:
        n = _add_only_pass(rows, n, table, boards)
    rows.count = add_pass(rows, n, table, boards) if minds_its_passes(table) else n


@inline
def _add_rules(rows: FeatureIndexes, table: Table) -> int:
    n = add_row(rows, 0, f.BUILDING, table.build, table.moves, int(table.build_on_base))
    n = add_row(rows, n, f.FILLING, table.spaces, int(table.auto_fill), int(table.reserve_open))
    draw = min(table.draw, 4) - 1
    n = add_row(rows, n, f.TURNING, draw, int(table.forced != 0), int(table.take_back))
    return add_row(rows, n, f.SIZE, table.piles, table.decks - 1)


@inline
def _add_prospects(rows: FeatureIndexes, n: int, table: Table, boards: Bitboards) -> int:
    now = boards.now
    n = add_row(rows, n, f.HOPES, many(boards.hopeful & ~boards.stuck))
    n = add_row(rows, n, f.ALIVE, many(boards.alive))
    claims = table.space_takes & (now.blockers | now.to_come)
    n = add_row(rows, n, f.SPACES, up_to(2, table.empty_piles), up_to(2, claims))
    n = add_row(rows, n, f.CAN_SEND, f.AWAY[now.sure_home & 127], f.AWAY[count_bits(now.sent)])
    n = add_row(rows, n, f.CAN_TAKE, many(now.played & now.talon), many(now.sent))
    covered = (now.lands_later | now.home_later) & boards.unseen
    n = add_row(rows, n, f.CAN_FREE, now.distance, many(covered))
    outs = now.plays & boards.unseen
    return add_row(rows, n, f.CHANCES, many(outs), up_to(3, outs & may_hold(table, now.blockers)))


@kernel
def _add_piles(rows: FeatureIndexes, n: int, table: Table, boards: Bitboards) -> int:
    """Add what stands between the player and the face-down cards."""
    now, piles, deepest, last_cards = boards.now, 0, 0, 0
    for pile in range(table.piles):
        down = table.face_down[pile]
        piles, deepest, last_cards = (
            piles + (down > 0),
            max(deepest, down),
            last_cards + (down == 1),
        )
        holders = places_of_two(boards, may_hold(table, table.head_bit[pile]))
        n = select(down > 0, add_row(rows, n, f.BLOCKER, holders, (down > 1) + (down > 3)), n)
    n = add_row(rows, n, f.PILES_LEFT, min(piles, 6), min(deepest, 6), min(last_cards, 3))
    blocking, waiting = up_to(2, KINGS & now.blockers), up_to(2, KINGS & now.talon)
    unseen = count_bits(KINGS & boards.unseen)
    return add_row(rows, n, f.KING_PLACES, unseen, blocking, waiting, up_to(2, now.spaces))


@kernel
def _add_only_pass(rows: FeatureIndexes, n: int, table: Table, boards: Bitboards) -> int:
    """Add what each suit waits for, and how much of the waste can ever be dug out."""
    waste = table.waste_size
    for suit in range(4):
        card, done = table.wanted_home & CLUBS << suit, table.foundation[suit, 0]
        places = place_of(boards, card), place_of(boards, next_home(table, card))
        n = add_row(rows, n, f.SUIT, places[0], places[1], (done > 0) + (done > 2))
    if waste > 1 and talon_bit(table, waste - 2):
        n = add_card(rows, n, table, boards, f.WASTE_SECOND, talon_bit(table, waste - 2))
    # A card is deadlocked if it lies on one that must go home first, and on all that could hold it.
    gone = boards.home | boards.now.on_piles & ~boards.now.tops
    dead = nearly_dead = depth = 0
    for i in range(waste):
        card, under = table.talon[i & 127], cards_under(boards, i)
        holders = count_bits(may_hold(table, bit(card)) & ~(under | gone))
        is_held_up = (card >= 0) & (still_before(table, boards, card) & under != 0)
        is_held_up &= bit(card) & table.space_takes & KINGS == 0
        dead, nearly_dead = (
            dead + (is_held_up & (holders == 0)),
            nearly_dead + (is_held_up & (holders == 1)),
        )
        depth = select(is_held_up & (holders == 0), waste - i, depth)
    n = add_row(rows, n, f.DEADLOCKS, min(dead, 3), min(nearly_dead, 3), f.FEW[depth & 127])
    return add_row(rows, n, f.WASTE_SIZE, min(waste, 34))
