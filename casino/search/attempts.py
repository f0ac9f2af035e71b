"""The searches that are tried on a position, in turn, until its best count is known.

A search of the game itself finds lines. A search of an easier game finds none, but whatever it
cannot reach is out of reach in the real one too, and it often has far fewer positions.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, cast

from casino.engine.table import BUILD_ALTERNATE, MOVES_RUN, Table
from casino.search.core.puzzle import (
    ALL_SHORTCUTS,
    CURSOR,
    DEADLOCK,
    EASIER_GAMES,
    LAST_PASS,
    LAZY_SPLITS,
    SAFE_HOME,
    SKIP_DRAWS,
)

#: Best first costs twice as much a position, and finds little that is new after this many.
MOST_KEPT = 1 << 18


@dataclass
class Attempt:
    table: Table
    shortcuts: int
    finds_lines: bool = True  # its moves are legal in the real game
    proves: bool = True  # if it runs to its end, it has missed no count
    share: float = 1.0  # of what is left of the budget
    most: float = float("inf")  # positions, whatever the budget
    best_first: int = MOST_KEPT  # positions, after which it goes on depth first
    loose: int | None = None  # for the game with loose cards: how many of the talon are real
    ended: bool = False  # set once it has been made, unless it ran out of positions


def plan(table: Table, shortcuts: int) -> Iterator[Attempt]:
    """Cheap attempts come first. The base must have been picked."""
    exact = Attempt(table, shortcuts & _sound_shortcuts(table))
    if not shortcuts & EASIER_GAMES:
        yield exact
    elif table.forced:
        # Few shortcuts are sound under the forced wrap, but it seldom changes the count. So look
        # for a line with all of them, and for a ceiling in the game without it.
        hunt = Attempt(table, shortcuts, proves=False)
        yield replace(hunt, share=0.3, most=20_000)
        unforced = without_forced_wrap(table, shortcuts)
        yield replace(unforced, share=0.3, most=200_000)
        yield replace(hunt, share=0.3)
        yield replace(unforced, share=0.6)
        yield exact
    elif table.passes == table.pass_number:
        yield exact
    elif _is_like_klondike(table):
        yield from _with_loose_ladder(exact)
    elif table.draw == 1 and not table.passes:
        yield exact
    else:
        if table.decks == 1 and not (table.build_on_base or table.take_back):
            yield replace(exact, share=0.5, most=1_000)
            yield from _ghost_ladder(table, shortcuts)
        yield replace(exact, share=0.95)
        yield with_free_talon(table, shortcuts)


def _ghost_ladder(table: Table, shortcuts: int) -> Iterator[Attempt]:
    """Ever closer to the real game, and ever larger, until one is too large."""
    yield replace(with_free_talon(table, shortcuts), share=0.1, most=500)
    for kept in (7, 11, 15, 19, 23):
        rung = with_ghosts(table, shortcuts, kept)
        rung.share, rung.most, rung.best_first = 0.1, 2_000 * kept, 1_000
        yield rung
        if not rung.ended:
            return


def _is_like_klondike(table: Table) -> bool:
    last_rank = 15 << 4 * ((int(cast(Any, table)["base"]) + 12) % 13)
    plain = table.decks == 1 and not table.reserve_size and not table.build_on_base
    runs = table.moves == MOVES_RUN and table.build == BUILD_ALTERNATE
    return bool(plain and runs and table.space_takes == last_rank)


def _with_loose_ladder(exact: Attempt) -> Iterator[Attempt]:
    """Most lost deals are lost with every talon card a ghost. The higher rungs are dear, so they
    wait until a longer search has failed to find a line."""
    rungs = [0, 4, 7, 10, 13, 16, 19, 22]
    for line_hunt, most in ((1_000, 20_000), (3_000_000, float("inf"))):
        yield replace(exact, share=0.3, most=line_hunt)
        while rungs:
            rung = with_loose_cards(exact.table, rungs[0])
            rung.share, rung.most = 0.15, most
            yield rung
            if not rung.ended:
                break
            del rungs[0]
    yield exact


def _sound_shortcuts(table: Table) -> int:
    if table.forced and table.take_back and table.decks > 1:
        return 0  # a King taken back lets its twin go home, but only if the stock was turned first
    if table.forced:
        return SKIP_DRAWS | DEADLOCK | LAST_PASS
    return ~LAZY_SPLITS if table.build_on_base else ALL_SHORTCUTS


def without_forced_wrap(table: Table, shortcuts: int) -> Attempt:
    easier = copy(table)
    easier.forced = 0
    return Attempt(easier, shortcuts & _sound_shortcuts(easier), finds_lines=False)


def with_free_talon(table: Table, shortcuts: int) -> Attempt:
    """The game in which every talon card is always in reach."""
    attempt = without_forced_wrap(table, shortcuts)
    attempt.table.draw, attempt.table.passes = 1, 0
    return attempt


def with_ghosts(table: Table, shortcuts: int, kept: int) -> Attempt:
    """The game in which the talon ends after `kept` cards, and its other cards are ghosts.

    A ghost is always in reach, and need not be played to link two cards in a pile. The first cards
    of a talon are the hard ones to get at, because few cards before them can shift the packets.
    Only for one pack, without building on a base card, and without taking cards back.
    """
    easier = without_forced_wrap(table, shortcuts).table
    easier.waste_size = min(table.waste_size, kept)
    easier.talon_size = min(table.talon_size, kept)
    return Attempt(
        easier, shortcuts & (SKIP_DRAWS | CURSOR | SAFE_HOME | LAZY_SPLITS), finds_lines=False
    )


def with_loose_cards(table: Table, kept: int) -> Attempt:
    """The game of `core.loose`, with ghosts after `kept` talon cards. Only for one like Klondike."""
    return Attempt(table, SKIP_DRAWS | CURSOR, finds_lines=False, loose=kept)
