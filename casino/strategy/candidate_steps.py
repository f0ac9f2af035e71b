"""Generate the steps that the evaluator scores in a position, and pick the best.

A card that has been shifted between piles is not shifted off part of a pile again until the hand
has moved on. So whatever is chosen, play cannot go in circles.
"""

from casino.engine.moves import (
    DRAW,
    FOUNDATION,
    HOME,
    RESERVE,
    forced_cards,
    has_passes_left,
    may_lift,
    move,
    unpack,
)
from casino.engine.stock import reachable
from casino.engine.table import (
    MOVES_CARD,
    MOVES_RUN,
    SPACES_WASTE,
    Table,
    any_pile,
    bit,
    face_up,
    into_space,
    is_safe,
    may_come_back,
    reserve_bit,
    waste_bit,
)
from casino.jit.decorators import inline, kernel, shared
from casino.jit.intrinsics import lowest_bit
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.strategy.evaluator.network import (
    EVALUATOR_WORKSPACE,
    EvaluatorWorkspace,
    Weights,
    score_steps,
)
from casino.strategy.evaluator.step_effects import NO_LIMIT, SCORED_STEP, ScoredStep
from casino.strategy.heuristics import home_move
from casino.strategy.steps import (
    LOOK,
    QUIT,
    helps_to_uncover,
    step_move,
    take_plan_step,
    waste_step,
)

#: Any more are left out. It takes two packs and several spaces to come near it.
MOST_STEPS = 128


class StepList:
    """The scored steps of one position."""

    count: int = field()
    best: int = field()  # an index into `choices`
    work: int = field()  # a running count of the choices listed, by which effort is measured
    choices: Records = field(SCORED_STEP, MOST_STEPS)
    evaluator: EvaluatorWorkspace = field(EVALUATOR_WORKSPACE)


STEP_LIST = record_dtype(StepList)


@shared
def best_step(listed: StepList, weights: Weights, table: Table, shifted: int) -> int:
    """List and score the steps, and return the best, or 0 if there is none.

    Where every step costs a pass, and a pass costs money, one more step is to QUIT.
    """
    listed.count = listed.best = 0
    sure = _sure_move(table)
    if sure:
        _add_step(listed, sure, 0, False)
    elif table.cards_home < 52 * table.decks:
        _list_steps(listed, table, shifted)
        if table.pass_cost and _all_cost_a_pass(listed):
            _add_step(listed, QUIT, 0, False)
    listed.work += listed.count
    if listed.count > 1:
        listed.best = score_steps(listed.evaluator, weights, table, listed.choices, listed.count)
    return listed.choices[listed.best].step if listed.count else 0


@inline
def _all_cost_a_pass(listed: StepList) -> bool:
    paid = 0
    for i in range(listed.count):
        paid += listed.choices[i].next_pass
    return 0 < paid == listed.count


@kernel
def take_listed_step(table: Table, world: IntArray, step: int, shifted: int) -> int:
    """Take the step, and return the cards that have been shifted since the hand last moved on."""
    shifted |= card_shifted(table, step)
    take_plan_step(table, world, step)
    return 0 if has_moved_on(table, step) else shifted


@inline
def card_shifted(before: Table, step: int) -> int:
    """Return the card that the step lifts off a pile or a foundation, as a set; or 0."""
    source, _, count = unpack(step_move(step))
    if source < RESERVE:
        return bit(before.pile[source, before.size[source] - count])
    return may_come_back(before, count) if source == FOUNDATION else 0


@inline
def has_moved_on(after: Table, step: int) -> bool:
    return not after.stalled or step_move(step) == DRAW


@inline
def _sure_move(table: Table) -> int:
    """Return a move home that is forced, or is safe and shifts no packet; or 0."""
    forced = forced_cards(table)
    if forced:
        return home_move(table, forced)
    loose = reserve_bit(table) | any_pile(table, table.top_bit)
    cards = (loose | (waste_bit(table) if table.draw == 1 else 0)) & table.wanted_home
    while cards:
        if is_safe(table, lowest_bit(cards)):
            return home_move(table, bit(lowest_bit(cards)))
        cards &= cards - 1
    return 0


@inline
def _add_step(listed: StepList, step: int, index: int, next_pass: bool) -> None:
    choice: ScoredStep = listed.choices[listed.count & MOST_STEPS - 1]
    if listed.count < MOST_STEPS:
        choice.step, choice.index, choice.next_pass, choice.score = step, index, next_pass, 0
        choice.most_home = NO_LIMIT
        listed.count += 1


@kernel
def _add_landings(
    listed: StepList, table: Table, card: int, step: int, index: int, next_pass: bool, space: bool
) -> None:
    """Add `step` with each pile that takes the card as its target. One space stands for all."""
    source = unpack(step_move(step))[0]
    for pile in range(table.piles):
        if card & table.takes[pile] and pile != source:
            _add_step(listed, step | move(0, pile, 0), index, next_pass)
    if space and card & into_space(table):
        _add_step(listed, step | move(0, lowest_bit(table.empty_piles), 0), index, next_pass)


@inline
def _list_steps(listed: StepList, table: Table, shifted: int) -> None:
    lands = any_pile(table, table.takes) | into_space(table)
    if reserve_bit(table) & table.wanted_home:
        _add_step(listed, move(RESERVE, HOME), 0, False)
    if reserve_bit(table) & lands:
        _add_landings(listed, table, reserve_bit(table), move(RESERVE, 0), 0, False, True)
    if table.moves == MOVES_RUN or _pile_ends(table) & (lands | table.wanted_home):
        for pile in range(table.piles):
            _list_from_pile(listed, table, pile, lands, shifted)
    for suit in range(4 if table.take_back and table.spaces != SPACES_WASTE else 0):
        card = may_come_back(table, suit) & lands & ~shifted
        if card and helps_to_uncover(table, suit):
            _add_landings(listed, table, card, move(FOUNDATION, 0, suit), 0, False, True)
    _list_from_talon(listed, table, lands | table.wanted_home)


@inline
def _pile_ends(table: Table) -> int:
    return any_pile(table, table.top_bit) | any_pile(table, table.head_bit)


@inline
def _list_from_pile(listed: StepList, table: Table, pile: int, lands: int, shifted: int) -> None:
    shown, size, space = face_up(table, pile), table.size[pile], table.spaces != SPACES_WASTE
    if table.top_bit[pile] & table.wanted_home:
        _add_step(listed, move(pile, HOME), 0, False)
    head = table.head_bit[pile]
    if head & lands and may_lift(table, pile, shown):
        _add_landings(listed, table, head, move(pile, 0, shown), 0, False, space and shown < size)
    for count in range(1, shown if table.moves == MOVES_RUN else min(shown, 2)):
        card = bit(table.pile[pile, (size - count) & 127]) & lands & ~shifted
        if card and may_lift(table, pile, count) and _cannot_wait(table, pile, count, lands):
            _add_landings(listed, table, card, move(pile, 0, count), 0, False, space)


@inline
def _cannot_wait(table: Table, pile: int, count: int, lands: int) -> bool:
    """Whether to shift part of a pile now: it frees a card, or it may soon be pinned by another."""
    under = bit(table.pile[pile, (table.size[pile] - count - 1) & 127])
    if under & table.wanted_home or table.moves == MOVES_RUN:
        return under & table.wanted_home != 0
    comers = reserve_bit(table) | any_pile(table, table.head_bit) | waste_bit(table)
    comers |= reachable(table)
    frees = table.moves == MOVES_CARD and under & lands
    return bool(frees or table.empty_piles or comers & table.takes[pile])


@inline
def _list_from_talon(listed: StepList, table: Table, wanted: int) -> None:
    """Add the plays of each card that turning brings up, and the turn that shows a new one."""
    turned, size, next_pass = table.waste_size, table.talon_size, False
    while True:
        card = bit(table.talon[(turned - 1) & 127]) if turned else 0
        halts = card & table.forced & table.wanted_home
        if card & wanted:
            wanted &= ~card
            step = waste_step(lowest_bit(card), 0)
            if card & table.wanted_home:
                _add_step(listed, step | move(0, HOME, 0), turned - 1, next_pass)
            if not halts:
                _add_landings(listed, table, card, step, turned - 1, next_pass, True)
        if halts or (turned == size and (next_pass or not has_passes_left(table))):
            return
        if turned == size:
            turned, next_pass = 0, True
        turned = min(turned + table.draw, size)
        if turned and table.talon[(turned - 1) & 127] < 0:
            _add_step(listed, LOOK if table.hides_packets else DRAW, turned - 1, next_pass)
            return
