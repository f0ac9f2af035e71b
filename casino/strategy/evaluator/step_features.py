"""The features of one step: what it moves, and what can be played after it."""

from casino.engine.moves import FOUNDATION, HOME, RESERVE, STOCK, WASTE, unpack
from casino.engine.table import Table, face_up
from casino.jit.decorators import inline
from casino.jit.intrinsics import count_bits
from casino.strategy.evaluator import feature_rows as f
from casino.strategy.evaluator.bitboards import Bitboards, only_card
from casino.strategy.evaluator.card_features import add_card, still_before
from casino.strategy.evaluator.card_sets import CLUBS, last_home, may_hold
from casino.strategy.evaluator.feature_rows import FeatureIndexes, add_row, change, many, up_to
from casino.strategy.evaluator.pass_features import add_packets, add_use_of_pass, minds_its_passes
from casino.strategy.evaluator.relaxation import PlayableSets
from casino.strategy.evaluator.step_effects import Effect, ScoredStep


@inline
def quit_features(rows: FeatureIndexes, table: Table) -> None:
    """Fill `rows` with the one feature of buying no more passes."""
    rows.count = add_row(rows, 0, f.QUITS, f.COST[table.pass_cost & 127])


@inline
def step_features(
    rows: FeatureIndexes, table: Table, boards: Bitboards, choice: ScoredStep, effect: Effect
) -> None:
    """Fill `rows` with the features of one step."""
    source, target, count = unpack(choice.step & 0xFFFF)
    n = _add_kind(rows, table, effect, source, target, count)
    n = _add_cards(rows, n, table, boards, effect, source, target)
    n = _add_next_plays(rows, n, table, boards, effect)
    n = _add_relaxed_play(rows, n, table, boards, effect, source == WASTE, target == HOME)
    if source < RESERVE:
        waiting = table.space_takes & (effect.after.blockers | effect.after.at_hand)
        hidden = min(table.face_down[source], 6)
        n = add_row(rows, n, f.FROM_PILE, hidden, min(count, 4) - 1, up_to(2, waiting))
        if count > 1:
            n = add_card(rows, n, table, boards, f.TAIL, table.top_bit[source])
    if target < HOME:
        n = _add_target(rows, n, table, boards, target)
    if source == WASTE and table.passes != 1:
        n = add_packets(rows, n, table, boards, choice, effect)
    if minds_its_passes(table):
        n = add_use_of_pass(rows, n, table, boards, choice, effect)
    rows.count = n


@inline
def _add_kind(
    rows: FeatureIndexes, table: Table, effect: Effect, source: int, target: int, count: int
) -> int:
    if source < RESERVE:  # part of a pile, all its face-up cards, or all of it
        origin = (count == face_up(table, source)) + (count == table.size[source])
    else:
        origin = 6 if source == FOUNDATION else 3 + source - RESERVE
    end = 0 if target >= HOME else 1 + (not effect.covered)
    is_last = int(not effect.after.spaces)
    return add_row(rows, 0, f.KIND, origin, end, int(effect.uncovers), is_last)


@inline
def _add_cards(
    rows: FeatureIndexes,
    n: int,
    table: Table,
    boards: Bitboards,
    effect: Effect,
    source: int,
    target: int,
) -> int:
    in_talon = WASTE <= source <= STOCK
    role = f.SENT if target == HOME else f.LAID if source == WASTE else f.MOVED
    if effect.moved:
        n = add_card(rows, n, table, boards, f.PASSED_BY if source == STOCK else role, effect.moved)
    if effect.covered:
        n = add_card(rows, n, table, boards, f.COVERED, effect.covered)
    if effect.bared and source != STOCK:
        n = add_card(
            rows, n, table, boards, f.BARED_IN_WASTE if in_talon else f.BARED, effect.bared
        )
    if effect.beneath and source != STOCK:
        role = f.BENEATH_IN_WASTE if in_talon else f.BENEATH
        n = add_card(rows, n, table, boards, role, effect.beneath)
    return n


@inline
def _add_target(rows: FeatureIndexes, n: int, table: Table, boards: Bitboards, pile: int) -> int:
    shown = face_up(table, pile)
    n = add_row(rows, n, f.ONTO_PILE, min(table.face_down[pile], 6), min(f.FEW[shown & 127], 4))
    cards = boards.pile[pile]
    near, is_due = up_to(2, cards & boards.now.home_later), int(cards & table.wanted_home != 0)
    n = add_row(rows, n, f.BURDEN, up_to(2, cards & boards.hopeful), near, is_due)
    if shown > 1:
        n = add_card(rows, n, table, boards, f.TARGET_HEAD, table.head_bit[pile])
    return n


@inline
def _add_next_plays(
    rows: FeatureIndexes, n: int, table: Table, boards: Bitboards, effect: Effect
) -> int:
    """Add which cards could be played next, against those that can be now."""
    now, after, unseen = boards.now, effect.after, boards.unseen
    had = (now.plays & now.at_hand | now.wanted & now.tops) & ~effect.moved
    has = (after.plays & after.at_hand | after.wanted & after.tops) & ~effect.moved
    helps = int(effect.moved & boards.helpful != 0)
    n = add_row(rows, n, f.TRADE, up_to(3, has & ~had), up_to(3, had & ~has), helps)
    waiting = after.plays & after.to_come & ~after.at_hand
    n = add_row(rows, n, f.LEFT, f.FEW[count_bits(has)], f.FEW[count_bits(waiting)])
    luck = change(count_bits(now.plays & unseen), count_bits(after.plays & unseen))
    n = add_row(rows, n, f.LUCK, luck)
    lost, won = now.lands & ~after.lands & ~effect.moved, after.lands & ~now.lands
    in_need = now.blockers | now.to_come
    lose, win = up_to(3, lost & in_need), up_to(3, won & in_need)
    n = add_row(rows, n, f.LANDINGS, up_to(3, lost & unseen), lose, up_to(3, won & unseen), win)
    card = only_card(effect.moved)
    at_stake = boards.alive & (CLUBS << (card & 3)) & ~still_before(table, boards, card)
    return add_row(rows, n, f.STAKE, many(at_stake))


@inline
def _add_relaxed_play(
    rows: FeatureIndexes,
    n: int,
    table: Table,
    boards: Bitboards,
    effect: Effect,
    takes: bool,
    sends: bool,
) -> int:
    """Add what relaxed play comes to after a step that may take a talon card or send one home."""
    now, after, unseen, uncovers = boards.now, effect.after, boards.unseen, int(effect.uncovers)
    stock = table.talon_size - table.waste_size
    stage, cash = (stock > 0) + (stock > 2) + (stock > 7), after.sure_home + sends
    n = add_row(
        rows, n, f.CASH, uncovers, stage, change(now.sure_home, cash), min(now.sure_home, 3)
    )
    n = add_row(rows, n, f.DISTANCE, uncovers, now.distance, after.distance)
    freed = up_to(3, now.played & now.blockers), up_to(3, after.played & after.blockers)
    n = add_row(rows, n, f.FREED, uncovers, freed[0], freed[1])
    outs = _outs(table, now, now.blockers & ~effect.moved), _outs(table, after, after.blockers)
    ready = up_to(2, after.blockers & after.plays)
    n = add_row(
        rows, n, f.OUTS, uncovers, up_to(4, outs[0] & unseen), up_to(4, outs[1] & unseen), ready
    )
    taken = now.played & now.talon, after.played & after.talon
    n = _add_change(rows, n, f.TAKEN, uncovers, taken, takes)
    early = now.played_early & now.talon, after.played_early & after.talon
    n = _add_change(rows, n, f.TAKEN_EARLY, uncovers, early, False)
    n = _add_change(rows, n, f.SENT_HOME, uncovers, (now.sent, after.sent), sends)
    cover = (
        (now.lands_later | now.home_later) & unseen,
        (after.lands_later | after.home_later) & unseen,
    )
    n = _add_change(rows, n, f.COVER, uncovers, cover, False)
    unreached = now.talon & ~now.reached, after.talon & ~after.reached
    return _add_change(rows, n, f.UNREACHED, uncovers, unreached, False)


@inline
def _outs(table: Table, sets: PlayableSets, blockers: int) -> int:
    """Return the cards that could be played, and would then free one of the blockers."""
    return (
        may_hold(table, blockers) & sets.lands_later | last_home(table, blockers) & sets.home_later
    )


@inline
def _add_change(
    rows: FeatureIndexes,
    n: int,
    feature: f.Feature,
    uncovers: int,
    sets: tuple[int, int],
    own: bool,
) -> int:
    """Add the size of the second set, and its gain on the first with the step's `own` card."""
    before, after = count_bits(sets[0]), count_bits(sets[1])
    return add_row(rows, n, feature, uncovers, f.MANY[after], change(before, after + own))
