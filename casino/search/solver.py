"""The perfect-information solver: the most cards that can go home, with a line and a proof."""

import threading
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, cast

from casino.engine.make_move import pick_base
from casino.engine.table import NO_BASE, Table
from casino.game.cards import RANKS, Move
from casino.game.rules import Rules, format_value
from casino.jit.structs import IntArray
from casino.position.hand import Hand
from casino.search.core.beam_eval import new_beam_weights
from casino.search.core.beam_search import beam_search
from casino.search.core.best_first import (
    COMPLETE,
    RUNNING,
    SLOT_BYTES,
    Workspace,
    allocate,
    best_first_search,
    start_search,
)
from casino.search.core.klondike_relaxation import relaxed_search, start_relaxed
from casino.search.core.line_shortening import Steps, steps_to
from casino.search.core.line_to_moves import to_moves
from casino.search.core.problem import ALL_PRUNING
from casino.search.core.transposition import BUCKET
from casino.search.portfolio import MAX_BEST_FIRST, Method, Phase, schedule_phases
from casino.support.errors import InputError
from casino.support.limits import (
    DEFAULT_BUDGET,
    DEFAULT_MEMORY_MB,
    MAX_BUDGET,
    MAX_MEMORY_MB,
    MIN_MEMORY_MB,
)

#: Positions between two chances to stop: a few hundredths of a second.
SLICE = 200_000

_BEAM_WEIGHTS = new_beam_weights()
_thread = threading.local()

_ANY_VALUE = None
#: Each option that `core.from_table` reads or that only deals or hides cards, with its words.
SUPPORTED: dict[str, tuple[str, ...] | None] = {
    "decks": _ANY_VALUE,
    "piles": _ANY_VALUE,
    "layout": ("flat", "staircase"),
    "reserve": _ANY_VALUE,
    "reserve_open": _ANY_VALUE,
    "base": ("dealt", "chosen", *RANKS),
    "base_laid": _ANY_VALUE,
    "build": ("alternate", "suit", "any"),
    "build_on_base": _ANY_VALUE,
    "moves": ("card", "pile", "card-or-pile", "run"),
    "auto_fill": _ANY_VALUE,
    "spaces": ("waste", "any", "king"),
    "draw": _ANY_VALUE,
    "packet": ("all", "top"),
    "passes": _ANY_VALUE,
    "take_back": _ANY_VALUE,
    "forced_wrap": _ANY_VALUE,
}


@dataclass(frozen=True)
class Solution:
    """The solver's answer. The best count is from `cards` to `upper`: proven if they are equal."""

    cards: int  # home after `moves`
    upper: int
    moves: tuple[Move, ...]
    positions: int  # searched


def solve(
    hand: Hand,
    *,
    budget: int = DEFAULT_BUDGET,
    winnable: bool = False,
    memory_mb: int = DEFAULT_MEMORY_MB,
    stop: Callable[[], bool] | None = None,
    trim: bool = False,
) -> Solution:
    """Search at most `budget` positions for the best play from where the hand stands.

    With `winnable` the search ends as soon as a clear is found or ruled out. It also ends, with
    what it knows so far, once `stop` returns true. The answer depends on nothing but the position,
    `budget`, `winnable` and `memory_mb`. Threads may call this at the same time. With `trim` a few
    milliseconds more go into a shorter line.
    """
    check_supported(hand.rules)
    return solve_world(
        hand.table, hand.dealt, budget, winnable=winnable, memory_mb=memory_mb, stop=stop, trim=trim
    )


def solve_world(
    table: Table,
    dealt: IntArray,
    budget: int,
    *,
    winnable: bool = False,
    memory_mb: int = DEFAULT_MEMORY_MB,
    stop: Callable[[], bool] | None = None,
    trim: bool = False,
    shortcuts: int = ALL_PRUNING,
    with_moves: bool = True,
) -> Solution:
    """Solve a table whose hidden cards are given by `dealt`. The options are those of `solve`.

    `shortcuts` has a bit for each pruning rule that may be used; see `core.problem`.
    """
    _check_range("budget", budget, 1, MAX_BUDGET)
    _check_range("memory_mb", memory_mb, MIN_MEMORY_MB, MAX_MEMORY_MB)
    roots = [
        _Root(opening, start, schedule_phases(start, shortcuts), upper=52 * int(table.decks))
        for opening, start in base_choices(table)
    ]
    state = _SolveState(thread_workspaces(budget, memory_mb), dealt, stop or (lambda: False))
    state.cards = int(table.cards_home)
    state.min_count = 52 * int(table.decks) if winnable else 0
    unsettled = roots
    while unsettled and state.positions < budget:
        for done, root in enumerate(unsettled):
            state.run_phase(root, (budget - state.positions) // (len(unsettled) - done))
        unsettled = [root for root in unsettled if root.is_open and root.upper > state.alpha]
    upper = max(root.upper for root in roots)
    moves: tuple[Move, ...] = ()
    if state.line and with_moves:
        root, steps = state.line
        moves = root.opening + to_moves(root.table, dealt, steps, trim)
    return Solution(state.cards, upper, moves, state.positions)


def _check_range(name: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise InputError(f"{name} cannot be {value:,}; give a number from {low:,} to {high:,}")


def base_choices(table: Table) -> list[tuple[tuple[Move, ...], Table]]:
    """List the table after each choice of base, with that move; or the table, if it has one."""
    if cast(Any, table)["base"] != NO_BASE:  # in Python, `table.base` is NumPy's own attribute
        return [((), table)]
    tables = [copy(table) for _ in range(table.piles + 1)]
    for choice, picked in enumerate(tables):
        pick_base(picked, choice)
    return [((Move("b", str(number)),), picked) for number, picked in enumerate(tables, 1)]


@dataclass
class _Root:
    """One of the starting tables, with the phases left for it and its upper bound so far."""

    opening: tuple[Move, ...]
    table: Table
    phases: Iterator[Phase]
    upper: int
    is_open: bool = True


@dataclass
class _SolveState:
    """The best line so far in one call of the solver, and the phases that improve on it."""

    workspaces: "Workspaces"
    dealt: IntArray
    stop: Callable[[], bool]
    min_count: int = 0  # the lowest count that is asked about
    cards: int = 0
    line: tuple[_Root, Steps] | None = None
    positions: int = 0
    paused: Table | None = None  # of the search that the main workspace holds

    @property
    def alpha(self) -> int:
        """The highest count that is no longer of interest."""
        return max(self.cards, self.min_count - 1)

    def run_phase(self, root: _Root, budget: int) -> None:
        """Run the root's next phase, with its share of `budget`, and record what it found."""
        phase = next(root.phases, None) if root.upper > self.alpha else None
        if phase is None:
            root.is_open = False
            return
        work = self._set_up(root, phase)
        search = work.search[0]
        before = int(search["positions"])
        self._run(work, phase, before + int(min(phase.max_positions, budget * phase.share)))
        self.positions += int(search["positions"]) - before
        phase.improved = phase.finds_lines and search["best"] > self.cards
        if phase.improved:
            self.cards = int(search["best"])
            self.line = root, steps_to(work.slots, int(search["best_slot"]))
        phase.completed, phase.cards = search["status"] == COMPLETE, self.cards
        if phase.proves and phase.completed:
            root.upper = min(root.upper, int(max(search["best"], search["pruned_bound"])))

    def _set_up(self, root: _Root, phase: Phase) -> Workspace:
        work = self.workspaces.main if phase.resumes else self.workspaces.side
        if phase.resumes and self.paused is phase.table:
            work.search["alpha"], work.search["goal"] = self.alpha, root.upper
            return work
        if phase.resumes:
            self.paused = phase.table
        start_search(work, phase.table, self.dealt, phase.pruning, self.alpha, root.upper)
        if phase.method is Method.REARRANGEMENT:
            start_relaxed(work, phase.talon_kept)
        return work

    def _run(self, work: Workspace, phase: Phase, limit: int) -> None:
        search = work.search[0]
        while search["status"] == RUNNING and search["positions"] < limit and not self.stop():
            until = min(limit, int(search["positions"]) + SLICE)
            if phase.method is Method.BEST_FIRST:
                best_first_search(work, until, phase.best_first)
            elif phase.method is Method.REARRANGEMENT:
                relaxed_search(work, until)
            else:
                beam_search(work, _BEAM_WEIGHTS, limit)
                return


class Workspaces(NamedTuple):
    """The scratch memory of one thread's searches."""

    main: Workspace  # for the search that resumes after others
    side: Workspace


def thread_workspaces(budget: int, memory_mb: int) -> Workspaces:
    """Return this thread's workspaces, kept between calls because fresh pages are slow to come by.

    At most three quarters of the cap is used; the rest is left for Python.
    """
    cap = memory_mb << 20
    sizes = _sizes(budget, cap // 8, cap // 2), _sizes(budget, cap // 16, cap // 16)
    if getattr(_thread, "sizes", None) != sizes:
        _thread.workspaces, _thread.sizes = Workspaces(*(allocate(*size) for size in sizes)), sizes
    workspaces: Workspaces = _thread.workspaces
    return workspaces


def _sizes(budget: int, for_positions: int, for_table: int) -> tuple[int, int]:
    """Return the arguments of `allocate` that suit the budget and fit in so many bytes."""
    table_bits = min(2 * budget, for_table // BUCKET.itemsize).bit_length() - 1
    return min(budget, MAX_BEST_FIRST, for_positions // SLOT_BYTES), table_bits


@lru_cache(maxsize=64)
def check_supported(rules: Rules) -> None:
    """Refuse a rule option that `SUPPORTED` does not list, unless it is at its default.

    The search has its own move generator and pruning, so an option that it ignored would give a
    false proof. An option at its default leaves the game as it was before that option existed.
    """
    defaults = type(rules)().to_dict()
    for key, value in rules.to_dict().items():
        words = SUPPORTED.get(key, ())
        if words is not _ANY_VALUE and value != defaults[key] and value not in (words or ()):
            raise InputError(
                f"the solver does not know {key}={format_value(value)}, so it could prove nothing; "
                "leave that option out"
            )
