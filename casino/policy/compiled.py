"""The compiled kit: all that a compiled policy imports.

    @compiled
    def choose(view: Table, mind: Mind) -> int:
        return move(RESERVE, HOME) if reserve_bit(view) & view.wanted_home else STOP

`view` is the engine's own table, which holds no hidden card. Read it; never change it. To look
ahead, copy it into one of `mind.tables` and play on that.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from casino.engine.moves import (
    BASE,
    DRAW,
    FOUNDATION,
    HOME,
    MAX_MOVES,
    RESERVE,
    WASTE,
    can_draw,
    forced_cards,
    has_passes_left,
    is_legal,
    list_moves,
    may_lift,
    move,
    unpack,
)
from casino.engine.shuffle import below
from casino.engine.table import (
    ALL_CARDS,
    MAX_CARDS,
    NO_BASE,
    TABLE,
    Table,
    any_pile,
    bit,
    face_up,
    height,
    instalments_due,
    into_space,
    is_safe,
    may_come_back,
    pile_holding,
    reserve_bit,
    stock_size,
    waste_bit,
)
from casino.game.outcome import INSTALMENTS
from casino.jit.decorators import F, inline, jit
from casino.jit.intrinsics import count_bits, lowest_bit
from casino.jit.structs import IntArray, field, record_dtype
from casino.strategy.heuristics import (
    first_space,
    home_move,
    landing,
    passes_in_vain,
    play_out,
    whole_pile_move,
)
from casino.strategy.lookahead import BLANKS, copy_table, deal_unseen, try_move

if TYPE_CHECKING:
    from casino.search.probe import search

__all__ = [
    "ALL_CARDS",
    "BASE",
    "BLANKS",
    "DRAW",
    "FOUNDATION",
    "HOME",
    "NO_BASE",
    "RESERVE",
    "STOP",
    "WASTE",
    "Mind",
    "Table",
    "any_pile",
    "bit",
    "can_draw",
    "compiled",
    "copy_table",
    "count_bits",
    "draw_until",
    "face_up",
    "first_space",
    "forced_cards",
    "has_passes_left",
    "height",
    "helper",
    "home_move",
    "instalments_due",
    "into_space",
    "is_legal",
    "is_safe",
    "landing",
    "list_moves",
    "lowest_bit",
    "may_come_back",
    "may_lift",
    "move",
    "passes_in_vain",
    "pile_holding",
    "play_out",
    "random_below",
    "reserve_bit",
    "routine",
    "sample_world",
    "search",
    "stock_size",
    "try_move",
    "unpack",
    "waste_bit",
    "whole_pile_move",
    "within",
]

#: What a policy returns to end the hand.
STOP = -1
#: Marks the answer of `draw_until`, whose low bits are a set of cards.
DRAW_UNTIL = 1 << 60
MAX_PARAMS = 8
SPARE_TABLES = 8


class Mind:
    """A compiled policy's memory, parameters and scratch space for one hand."""

    random: int = field()  # the state behind `random_below`
    params: Any = field(np.float64, MAX_PARAMS)  # in the order that `compiled` was given them
    notes: IntArray = field(np.int64, 16)  # zero when a hand starts
    moves: IntArray = field(np.int16, MAX_MOVES)  # for `list_moves` or a plan; never cleared
    tables: Any = field(TABLE, SPARE_TABLES)  # scratch for copies of the view; never cleared
    world: IntArray = field(np.int8, MAX_CARDS)  # the last one that `sample_world` dealt
    pays: IntArray = field(np.int64, MAX_CARDS + 1)  # in cents, by the cards home at the end
    # The terms that depend on the play, in cents for the hand. They are zero at a flat wager.
    instalments: IntArray = field(np.int64, INSTALMENTS)
    redeal_fee: int = field()
    suit_bonus: int = field()
    # For `basic` and `human`: the strategy card as fitted to those terms, and that for tracking.
    card_fit: Any = field(np.int64, 2, 8)
    buying_limit: int = field()  # for `counter`: the fewest points at which it buys a deal


MIND = record_dtype(Mind)
Choose = Callable[[Table, Mind], int]


@dataclass(frozen=True)
class Compiled:
    """A compiled `choose`, with its parameters' defaults."""

    choose: Any
    defaults: dict[str, float]


@dataclass(frozen=True)
class Bounded(Compiled):
    """A compiled policy that refuses a parameter outside its range."""

    ranges: dict[str, tuple[float, float]]


@overload
def compiled(choose: Choose, /) -> Compiled: ...
@overload
def compiled(**params: float) -> Callable[[Choose], Compiled]: ...
def compiled(choose: Choose | None = None, /, **params: float) -> Any:
    """Mark `choose(view, mind)` as a compiled policy. Keywords declare parameters and defaults."""
    if len(params) > MAX_PARAMS:
        raise ValueError(f"a compiled policy takes at most {MAX_PARAMS} parameters")

    def mark(function: Choose) -> Compiled:
        # The C wrapper is what lets the engine call it without being compiled again.
        return Compiled(jit(function, boundscheck=True, no_cfunc_wrapper=False), params)

    return mark(choose) if choose else mark


def within(**ranges: tuple[float, float]) -> Callable[[Compiled], Compiled]:
    """Give the least and the most that some parameters of a compiled policy may be."""
    return lambda policy: Bounded(policy.choose, policy.defaults, ranges)


def helper(function: F) -> F:
    """Compile a function for a compiled policy to call."""
    return jit(function, boundscheck=True, forceinline=True)


def routine(function: F) -> F:
    """As `helper`, for a long function: it is compiled once, and not again in each caller."""
    return jit(function, boundscheck=True)


@inline
def draw_until(wanted: int) -> int:
    """Draw, and go on until a card of the set tops the waste or the stock is empty.

    It is the same as returning DRAW again and again, only faster.
    """
    return DRAW_UNTIL | (wanted & ALL_CARDS)


@inline
def random_below(mind: Mind, n: int) -> int:
    """A number from 0 to n - 1, from the hand's own random stream."""
    mind.random, number = below(mind.random, n)
    return number


@jit
def sample_world(view: Table, mind: Mind) -> IntArray:
    """Deal the unseen cards at random, from the hand's own stream, into `mind.world`."""
    mind.random = deal_unseen(view, mind.world, mind.random)
    return mind.world


def __getattr__(name: str) -> Any:
    """The search is slow to import, and most policies do without it."""
    if name == "search":
        from casino.search.probe import search

        return search
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
