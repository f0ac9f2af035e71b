"""The solver's portfolio: which searches to run on a position, in what order and for how long.

A search of the real game finds lines. A search of a relaxation, a game that allows more, finds
none. But its best count is an upper bound on the real one, and it often has far fewer positions.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, cast

from casino.engine.table import BUILD_ALTERNATE, BUILD_ANY, MOVES_RUN, Table
from casino.search.core.beam_search import MAX_REDEALS
from casino.search.core.problem import (
    ALL_PRUNING,
    CURSOR,
    DEADLOCK,
    LAST_PASS,
    LATER_PASSES,
    LAZY_SPLITS,
    RELAXATIONS,
    SAFE_HOME,
    SKIP_DRAWS,
)

#: Best first costs twice as much a position, and finds little that is new after this many.
MAX_BEST_FIRST = 1 << 18
_LONG_GAME = 20  # cards home
BEAM_PRUNING = SAFE_HOME | LAZY_SPLITS | DEADLOCK | LAST_PASS


class Method(Enum):
    """The search algorithm of a phase."""

    BEST_FIRST = auto()
    BEAM = auto()
    REARRANGEMENT = auto()


@dataclass
class Phase:
    """One search in the schedule. The solver fills in its outcome before it asks for the next."""

    table: Table
    pruning: int
    method: Method = Method.BEST_FIRST
    finds_lines: bool = True  # its moves are legal in the real game
    proves: bool = True  # if it runs to its end, it has missed no count
    share: float = 1.0  # of what is left of the budget
    max_positions: float = float("inf")  # whatever the budget
    best_first: int = MAX_BEST_FIRST  # positions, after which it goes on depth first
    resumes: bool = False  # from where the last such phase at the same game left off
    talon_kept: int = 0  # for REARRANGEMENT: the talon cards that are not virtual

    # Set once it has been run.
    completed: bool = False  # it did not run out of positions
    improved: bool = False  # it found a better line
    cards: int = 0  # that the best line so far brings home


def schedule_phases(table: Table, pruning: int) -> Iterator[Phase]:
    """Yield the phases for a table, cheapest first. The base must have been picked."""
    exact = Phase(table, pruning & sound_pruning(table), resumes=True)
    if not pruning & RELAXATIONS:
        yield exact
    elif table.forced:
        yield from _forced_wrap_phases(exact, pruning)
    elif table.passes == table.pass_number:
        if table.build != BUILD_ANY:  # such games are short, and nearly all the work is the proof
            exact.best_first = 2_000
        yield from _beam_phases(exact, table, pruning)
        yield exact
    else:
        yield replace(exact, share=0.5, max_positions=1_000)
        yield from _redeal_phases(exact, pruning)


def _forced_wrap_phases(exact: Phase, pruning: int) -> Iterator[Phase]:
    """Look for a line with all pruning, and for an upper bound in the game without the forced wrap.

    Few pruning rules are sound under the forced wrap, but it seldom changes the count.
    """
    table = exact.table
    unsound = Phase(table, pruning, proves=False)
    unforced = replace(without_forced_wrap(table, pruning), resumes=True)
    yield replace(unsound, share=0.3, max_positions=20_000)
    if table.passes:
        yield replace(with_free_talon(table, pruning), share=0.03, max_positions=100_000)
    yield from _beam_phases(unforced, table, pruning)
    yield replace(unforced, share=0.2, max_positions=200_000)
    yield replace(unsound, share=0.05 if table.passes else 0.3)
    yield replace(unforced, share=0.9)
    yield replace(unsound, share=0.5)
    yield exact


def _redeal_phases(exact: Phase, pruning: int) -> Iterator[Phase]:
    """Yield the phases for a game with a redeal left: relaxations, beams and the exact search."""
    table, is_free = exact.table, exact.table.draw == 1 and not exact.table.passes
    if _is_like_klondike(table):
        # Most lost deals are lost with every talon card virtual. Longer talons cost more.
        sizes = [0, 4, 7, 10, 13, 16, 19, 22]
        yield from _klondike_relaxations(table, sizes, max_positions=20_000)
        yield from _beam_phases(exact, table, pruning)
        yield replace(exact, share=0.3, max_positions=2_000_000)
        yield from _klondike_relaxations(table, sizes, max_positions=float("inf"))
    elif not is_free:
        if table.decks == 1 and not (table.build_on_base or table.take_back):
            yield from _virtual_card_relaxations(table, pruning)
        yield from _beam_phases(exact, table, pruning)
    if not is_free:
        yield replace(exact, share=0.95)
        yield with_free_talon(table, pruning)
    yield exact


def _beam_phases(first: Phase, table: Table, pruning: int) -> Iterator[Phase]:
    """Where passes are few, yield a short run of `first` and then beam searches.

    A wider beam follows if the first found a better line, or if the game is so long that no proof
    is likely.
    """
    if not 0 <= table.passes - table.pass_number <= MAX_REDEALS:
        return
    yield replace(first, share=0.1, max_positions=300_000)
    for share, max_positions in ((0.1, 100_000), (0.8, 700_000)):
        beam = Phase(table, pruning & BEAM_PRUNING, Method.BEAM, proves=False)
        beam.share, beam.max_positions = share, max_positions
        yield beam
        if not beam.improved and beam.cards < _LONG_GAME:
            return


def _klondike_relaxations(table: Table, sizes: list[int], max_positions: float) -> Iterator[Phase]:
    """Yield ever tighter relaxations until one runs out. Those that complete leave `sizes`."""
    while sizes:
        phase = with_free_rearrangement(table, sizes[0])
        phase.share, phase.max_positions = 0.15, max_positions
        yield phase
        if not phase.completed:
            return
        del sizes[0]


def _virtual_card_relaxations(table: Table, pruning: int) -> Iterator[Phase]:
    """Yield ever larger relaxations, with ever fewer virtual cards, until one runs out."""
    yield replace(with_free_talon(table, pruning), share=0.1, max_positions=500)
    for talon_kept in (7, 11, 15, 19, 23):
        phase = with_virtual_cards(table, pruning, talon_kept)
        phase.share, phase.max_positions, phase.best_first = 0.1, 2_000 * talon_kept, 1_000
        yield phase
        if not phase.completed:
            return


def _is_like_klondike(table: Table) -> bool:
    last_rank = 15 << 4 * ((int(cast(Any, table)["base"]) + 12) % 13)
    plain = table.decks == 1 and not table.reserve_size and not table.build_on_base
    runs = table.moves == MOVES_RUN and table.build == BUILD_ALTERNATE
    return bool(plain and runs and table.space_takes == last_rank)


def sound_pruning(table: Table) -> int:
    """Return the pruning rules that keep the best count under the table's rules."""
    if table.forced and table.take_back and table.decks > 1:
        return 0  # a King taken back lets its twin go home, but only if the stock was turned first
    if table.forced:
        return SKIP_DRAWS | DEADLOCK | LAST_PASS | LATER_PASSES
    return ~LAZY_SPLITS if table.build_on_base else ALL_PRUNING


def without_forced_wrap(table: Table, pruning: int) -> Phase:
    """Return the relaxation that ignores the forced wrap."""
    relaxed = copy(table)
    relaxed.forced = 0
    return Phase(relaxed, pruning & sound_pruning(relaxed), finds_lines=False)


def with_free_talon(table: Table, pruning: int) -> Phase:
    """Return the relaxation in which every talon card is always in reach."""
    phase = without_forced_wrap(table, pruning)
    phase.table.draw, phase.table.passes = 1, 0
    return phase


def with_virtual_cards(table: Table, pruning: int, talon_kept: int) -> Phase:
    """Return the relaxation whose talon ends after `talon_kept` cards. The rest are virtual.

    A virtual card is never played. It counts as home once the cards below it are, and until it has
    to be home it lets a card be laid across the gap where it would lie. Erase the virtual cards
    from a real line, and a line of this game remains.

    Most positions of a lost deal differ only in which late talon cards have been played, while the
    loss is caused by the reserve and by the first few talon cards, whose packets can hardly be
    shifted. Only for one pack, without building on a base card, and without taking cards back.
    """
    relaxed = without_forced_wrap(table, pruning).table
    relaxed.waste_size = min(table.waste_size, talon_kept)
    relaxed.talon_size = min(table.talon_size, talon_kept)
    return Phase(
        relaxed, pruning & (SKIP_DRAWS | CURSOR | SAFE_HOME | LAZY_SPLITS), finds_lines=False
    )


def with_free_rearrangement(table: Table, talon_kept: int) -> Phase:
    """Return the relaxation of `core.klondike_relaxation`, with `talon_kept` real talon cards."""
    return Phase(
        table, SKIP_DRAWS | CURSOR, Method.REARRANGEMENT, finds_lines=False, talon_kept=talon_kept
    )
