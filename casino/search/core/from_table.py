"""Convert the engine's table, and its hidden cards, into the solver's problem and root position."""

from casino.engine.table import (
    ALL_CARDS,
    BUILD_ALTERNATE,
    BUILD_ANY,
    BUILD_SUIT,
    MAX_CARDS,
    MOVES_CARD,
    MOVES_PILE,
    MOVES_RUN,
    SPACES_WASTE,
    Table,
)
from casino.jit.decorators import inline, kernel
from casino.jit.structs import IntArray
from casino.search.core.problem import (
    BASES,
    BLACK,
    CLUBS,
    CURSOR,
    DEADLOCK,
    FOUNDATION,
    LAST_PASS,
    LATER_PASSES,
    LAZY_RETURNS,
    LAZY_SPLITS,
    LAZY_TALON,
    NOWHERE,
    PLACES,
    RED,
    SKIP_DRAWS,
    SPACE,
    Problem,
    face_bit,
)
from casino.search.core.search_state import (
    RETURN,
    TALON,
    SearchState,
    add,
    safe_faces,
    settle_virtual_cards,
)


@kernel
def load_table(
    problem: Problem, position: SearchState, table: Table, pack: IntArray, pruning: int
) -> None:
    """Fill `problem` and `position` from a table whose base has been picked.

    Pruning rules that do not apply to its rules are dropped. Cards that are missing from the table
    become virtual.
    """
    _load_rules(problem, table)
    problem.pruning = pruning & _applicable_pruning(table, pruning & SKIP_DRAWS != 0)
    problem.lazy_source = TALON if problem.pruning & LAZY_TALON else -1
    if problem.pruning & LAZY_RETURNS:
        problem.lazy_source = RETURN
    position.key = position.regret = 0
    position.must_cover = position.must_send = NOWHERE
    for deck in range(2):
        position.talon[deck] = position.shown[deck] = position.tops[deck] = position.heads[deck] = 0
    _load_foundations(problem, position, table)
    met = _load_piles(problem, position, table, pack)
    met = _load_reserve(problem, position, table, pack, met)
    met = _load_talon(problem, position, table, pack, met)
    problem.virtual = ALL_CARDS & ~met & ~position.started
    problem.splits_at_once = problem.pruning & LAZY_SPLITS != 0 and not problem.virtual
    if problem.virtual:
        settle_virtual_cards(problem, position)


@inline
def _load_rules(problem: Problem, table: Table) -> None:
    problem.decks, problem.piles, problem.build = table.decks, table.piles, table.build
    either = BLACK | RED if table.build == BUILD_ANY else 0
    problem.next_to_black = RED if table.build == BUILD_ALTERNATE else either
    problem.next_to_red = BLACK if table.build == BUILD_ALTERNATE else either
    problem.next_to_own = ALL_CARDS if table.build == BUILD_SUIT else 0
    problem.wrap = BASES if table.build_on_base else 0
    problem.lifts_tops = 0 if table.moves == MOVES_PILE else ALL_CARDS
    problem.lifts_heads = 0 if table.moves == MOVES_CARD else ALL_CARDS
    problem.lifts_any = ALL_CARDS if table.moves == MOVES_RUN else 0
    problem.space_takes = _from_base(table, table.space_takes)
    problem.space_takes_piles = table.spaces != SPACES_WASTE
    problem.auto_fill = table.auto_fill
    problem.forced = _from_base(table, table.forced)
    problem.take_back, problem.one_stays, problem.all_stay = table.take_back, 0, 0
    for suit in range(4):
        problem.one_stays |= (table.dealt_home[suit] > 0) << suit
        problem.all_stay |= (table.dealt_home[suit] == table.decks) << suit
    problem.redeal_cost = 1 if table.passes else 0
    if problem.draw != table.draw:
        problem.draw, problem.packet_starts = table.draw, 0
        for start in range(0, 63, table.draw):
            problem.packet_starts |= 1 << start
        for size in range(PLACES):
            problem.phase[size] = size % table.draw


@inline
def _applicable_pruning(table: Table, skips_draws: bool) -> int:
    useless = 0 if skips_draws else CURSOR | LAZY_TALON
    if table.draw > 1 or table.passes or table.take_back:
        useless |= LAZY_TALON
    if table.decks > 1 or not table.take_back:
        useless |= LAZY_RETURNS
    if table.moves != MOVES_RUN:
        useless |= LAZY_SPLITS
    # `upper_bounds._deadlock_bound` knows two ways off a card: home, and singly onto another card.
    other_ways = table.moves == MOVES_RUN or (
        table.moves != MOVES_PILE and table.spaces != SPACES_WASTE
    )
    if other_ways or table.decks > 1:
        useless |= DEADLOCK
    if table.decks > 1:
        useless |= LAST_PASS | LATER_PASSES
    return ~useless


@inline
def _load_foundations(problem: Problem, position: SearchState, table: Table) -> None:
    position.cards_home = table.cards_home
    position.started = position.gone = 0
    for suit in range(4):
        in_suit = CLUBS << suit
        on_taller = (1 << (4 * table.foundation[suit, 0])) - 1
        on_both = (1 << (4 * table.foundation[suit, table.decks - 1])) - 1
        position.started |= in_suit & on_taller
        position.gone |= in_suit & on_both
    position.safe = safe_faces(problem, position.gone)
    # A card is home unless it is then found elsewhere.
    for card in range(len(position.under) if table.take_back else 0):
        position.under[card] = FOUNDATION


@inline
def _load_piles(problem: Problem, position: SearchState, table: Table, pack: IntArray) -> int:
    met = position.spaces = position.face_down = 0
    for pile in range(table.piles):
        below = SPACE
        for depth in range(table.size[pile]):
            card, met = _identify(table, pack, table.pile[pile, depth], met)
            position.under[card] = below
            below = card
            if depth < table.face_down[pile]:
                position.face_down += 1
            else:
                add(position.shown, card)
            if depth == table.face_down[pile]:
                add(position.heads, card)
        problem.first_tops[pile] = below
        if below == SPACE:
            position.spaces += 1
        else:
            add(position.tops, below)
    return met


@inline
def _load_reserve(
    problem: Problem, position: SearchState, table: Table, pack: IntArray, met: int
) -> int:
    position.reserve_size = table.reserve_size
    problem.reserve[0], problem.in_reserve[0] = NOWHERE, 0
    for size in range(table.reserve_size):
        card, met = _identify(table, pack, table.reserve[size], met)
        position.under[card] = NOWHERE
        put_on_reserve(problem, size, card)
    return met


@inline
def put_on_reserve(problem: Problem, size: int, card: int) -> None:
    """Add a card on top of a reserve of `size` cards."""
    problem.reserve[size + 1] = card
    problem.in_reserve[size + 1] = problem.in_reserve[size] | face_bit(card)


@inline
def _load_talon(
    problem: Problem, position: SearchState, table: Table, pack: IntArray, met: int
) -> int:
    position.waste_size, position.talon_size = table.waste_size, table.talon_size
    # No card needs more than one redeal, so more of them than there are cards are of no use.
    position.redeals = min(table.passes - table.pass_number, MAX_CARDS) if table.passes else 1
    for index in range(position.talon_size):
        card, met = _identify(table, pack, table.talon[index], met)
        position.under[card] = NOWHERE
        put_in_talon(problem, position, index, card)
    return met


@inline
def put_in_talon(problem: Problem, position: SearchState, index: int, card: int) -> None:
    """Add a card at the end of the talon."""
    problem.before[card, 0], problem.before[card, 1] = position.talon[0], position.talon[1]
    problem.talon[index] = card
    add(position.talon, card)


@inline
def _identify(table: Table, pack: IntArray, code: int, met: int) -> tuple[int, int]:
    """Return the search's number for one of the table's cards, and `met` with its face added."""
    face = (code if code >= 0 else pack[~code]) - 4 * table.base
    face += 52 if face < 0 else 0
    return face + (64 if met & face_bit(face) else 0), met | face_bit(face)


@inline
def _from_base(table: Table, cards: int) -> int:
    """Convert one of the table's sets of cards into a set of faces."""
    return ((cards >> (4 * table.base)) | cards << (52 - 4 * table.base)) & ALL_CARDS
