"""The features of games in which the stock comes round again."""

from casino.engine.moves import STOCK, WASTE, unpack
from casino.engine.stock import unseen_in_talon, unseen_tops
from casino.engine.table import Table
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import count_bits
from casino.strategy.evaluator import feature_rows as f
from casino.strategy.evaluator.bitboards import Bitboards, cards_under, in_step_from, talon_bit
from casino.strategy.evaluator.feature_rows import FeatureIndexes, add_row, up_to
from casino.strategy.evaluator.step_effects import Effect, ScoredStep


@inline
def passes_left(table: Table) -> int:
    left = table.passes - table.pass_number
    return f.PASSES_LEFT[min(left, 5)] if 0 <= left <= table.talon_size else 5


@inline
def minds_its_passes(table: Table) -> bool:
    """Whether it matters in which pass a card comes up, as it does not in most games."""
    return table.passes != 1 and (table.pass_cost > 0 or table.hides_packets)


@inline
def add_packets(
    rows: FeatureIndexes,
    n: int,
    table: Table,
    boards: Bitboards,
    choice: ScoredStep,
    effect: Effect,
) -> int:
    """Add what taking a card does to the cards that turning brings up."""
    now, after, index, wraps = boards.now, effect.after, choice.index, int(choice.next_pass)
    stretch = 6 * index // table.talon_size
    n = add_row(rows, n, f.WHERE, stretch, wraps, passes_left(table))
    is_top = int(index == table.waste_size - 1 and not wraps)
    n = add_row(rows, n, f.PACKET, index % 3, table.talon_size % 3, is_top)
    playable, under = now.plays & boards.in_reach & ~effect.moved, cards_under(boards, index)
    skipped = playable & ~cards_under(boards, table.waste_size - 1)
    skips = int((skipped if wraps else skipped & under) != 0)
    n = add_row(rows, n, f.AROUND, up_to(2, playable & under), up_to(2, playable & ~under), skips)
    had, has = (now.at_hand | now.again) & ~effect.moved, after.at_hand | after.again
    gained, lost = has & ~had, had & ~has
    helps = boards.helpful
    is_near = int(has & helps & after.plays != 0)
    n = add_row(rows, n, f.HELP, up_to(2, gained & helps), up_to(2, lost & helps), is_near)
    soon = after.lands_later | after.home_later
    n = add_row(rows, n, f.SOON, up_to(3, gained & soon), up_to(3, lost & soon))
    ready = after.plays & after.to_come
    behind, ahead = up_to(4, ready & under), up_to(4, ready & ~(under | after.at_hand))
    n = add_row(rows, n, f.SHIFTERS, behind, ahead, up_to(4, ready & after.at_hand))
    n = add_row(rows, n, f.FIRST_TAKEN, min(index >> 2, 8), min(after.first_index >> 2, 8))
    next_time, hoped = up_to(4, after.again & after.plays), up_to(4, has & boards.hopeful)
    return add_row(rows, n, f.NEXT_PASS, next_time, hoped)


@inline
def _rest_of_pass(table: Table, boards: Bitboards, top: int) -> int:
    """Return the seen cards that top the packets after the talon's card at `top`."""
    last = boards.last if top < table.talon_size - 1 else 0
    return in_step_from(boards, table, top + table.draw) | last


@kernel
def add_pass(rows: FeatureIndexes, n: int, table: Table, boards: Bitboards) -> int:
    """Add what the rest of this pass holds, and the next, in unseen cards and playable ones."""
    waste, now = table.waste_size, boards.now
    n = add_row(rows, n, f.FEE, f.COST[table.pass_cost & 127], int(table.hides_packets))
    n = add_row(rows, n, f.UNSEEN_TALON, f.MANY[unseen_in_talon(table) >> (table.decks - 1) & 127])
    tops, next_tops = f.FEW[unseen_tops(table, waste) & 127], f.FEW[unseen_tops(table, 0) & 127]
    n = add_row(rows, n, f.UNSEEN_TOPS, tops, next_tops, min(waste % table.draw, 2))
    ahead = up_to(3, now.plays & _rest_of_pass(table, boards, waste - 1))
    stretch = 5 * waste // max(table.talon_size, 1)
    n = add_row(rows, n, f.AHEAD, stretch, ahead, up_to(3, now.plays & now.again))
    unseen, home = now.plays & boards.unseen, now.home_later & (now.to_come | boards.now.on_piles)
    return add_row(rows, n, f.READY, f.FEW[count_bits(unseen)], f.FEW[count_bits(home)])


@kernel
def add_use_of_pass(
    rows: FeatureIndexes,
    n: int,
    table: Table,
    boards: Bitboards,
    choice: ScoredStep,
    effect: Effect,
) -> int:
    """Add what a step pays for, what it turns past, and what it leaves to come or brings to see."""
    source, wraps, after = unpack(choice.step & 0xFFFF)[0], int(choice.next_pass), effect.after
    turns = int(WASTE <= source <= STOCK)
    top = choice.index if turns else table.waste_size - 1
    n = add_row(rows, n, f.WRAPS, turns + (source == STOCK), wraps, f.COST[table.pass_cost & 127])
    near = effect.bared if source == WASTE else talon_bit(table, top)
    ahead = near | _rest_of_pass(table, boards, top)
    plays, plays_again = up_to(3, ahead & after.plays), up_to(3, after.again & after.plays)
    n = add_row(rows, n, f.LEFT_AHEAD, turns, wraps, plays, plays_again)
    if not turns:
        return n
    was_ahead = talon_bit(table, table.waste_size - 1)
    was_ahead |= _rest_of_pass(table, boards, table.waste_size - 1)
    passed = (was_ahead | wraps * boards.now.again) & ~(ahead | effect.moved * (source == WASTE))
    passed &= boards.now.plays
    n = add_row(
        rows,
        n,
        f.PASSED,
        int(source == STOCK),
        wraps,
        up_to(3, passed),
        up_to(2, passed & table.wanted_home),
    )
    if source == STOCK:
        return n
    # Taking a card shows the one beneath, and in the next pass each later packet has a new top.
    shifted = unseen_tops(table, top - top % table.draw + 1)
    hidden, deeper = int(top > 0 and not effect.bared), int(top > 1 and not effect.beneath)
    n = add_row(rows, n, f.SHOWS, hidden, deeper, wraps, f.FEW[shifted & 127])
    return add_row(rows, n, f.SHIFTS_IN, f.FEW[shifted & 127], f.FEW[unseen_tops(table, 0) & 127])
