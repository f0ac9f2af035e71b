"""The best net result of a hand at a paytable, seeing every card.

A line that leaves an instalment unpaid wins nothing, and so does no better than stopping at once.
Any other pays the whole price. That leaves its cards, its finished suits and its redeals to choose.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from casino.engine.game_buffer import GameBuffer, step
from casino.engine.moves import LEGAL
from casino.engine.table import MAX_CARDS, Table
from casino.game.cards import Move
from casino.game.outcome import INSTALMENTS, Outcome
from casino.game.paytable import Paytable
from casino.jit.structs import IntArray, IntMatrix
from casino.position.hand import Hand
from casino.position.table_conversion import outcome_of
from casino.search.core.best_first import COMPLETE, RUNNING, Workspace, start_search
from casino.search.core.line_shortening import Steps, steps_to
from casino.search.core.line_to_moves import to_moves
from casino.search.core.problem import ALL_PRUNING, CURSOR, DEADLOCK, LAST_PASS, SKIP_DRAWS
from casino.search.core.search_state import REDEAL, unpack_step
from casino.search.net_search import net_search
from casino.search.portfolio import sound_pruning
from casino.search.solver import (
    SLICE,
    Solution,
    base_choices,
    check_supported,
    solve_world,
    thread_workspaces,
)
from casino.support.limits import DEFAULT_BUDGET, DEFAULT_MEMORY_MB

#: The pruning rules that keep every count on the way, and not just the highest.
_KEEPS_EVERY_COUNT = SKIP_DRAWS | CURSOR | DEADLOCK | LAST_PASS
#: Of the budget that the search for the most cards leaves. The rest is kept to lower the bound.
_FIRST_SHARE = 0.85


@dataclass(frozen=True)
class NetSolution:
    """The best net result is from that of `found` to that of `upper`. If proven, they are equal."""

    found: Outcome  # of `moves`, settled
    upper: Outcome  # no line nets more at this paytable, though none may end like this
    moves: tuple[Move, ...]
    positions: int  # searched
    #: The most cards that can go home, whatever that costs.
    most_cards: Solution


def solve_for(
    hand: Hand,
    paytable: Paytable,
    *,
    budget: int = DEFAULT_BUDGET,
    winnable: bool = False,
    memory_mb: int = DEFAULT_MEMORY_MB,
    stop: Callable[[], bool] | None = None,
    trim: bool = False,
) -> NetSolution:
    """Search for the best net result from where the hand stands. The options are those of `solve`.

    An outcome is the whole hand's, so it includes what has been paid already.
    """
    check_supported(hand.rules)
    return solve_world_for(
        hand.table,
        hand.dealt,
        paytable,
        budget,
        winnable=winnable,
        memory_mb=memory_mb,
        stop=stop,
        trim=trim,
    )


def solve_world_for(
    table: Table,
    dealt: IntArray,
    paytable: Paytable,
    budget: int,
    *,
    winnable: bool = False,
    memory_mb: int = DEFAULT_MEMORY_MB,
    stop: Callable[[], bool] | None = None,
    trim: bool = False,
) -> NetSolution:
    """Do as `solve_for` does, on a table whose hidden cards are given by `dealt`."""
    search = _NetSearch(table, dealt, paytable, trim)
    goes_on = search.needs_prices and not winnable
    first_budget = budget - budget // 2 if goes_on else budget
    most_cards = solve_world(
        table,
        dealt,
        first_budget,
        winnable=winnable,
        memory_mb=memory_mb,
        stop=stop,
        trim=trim,
    )
    search.learn(most_cards)
    if goes_on:
        work = thread_workspaces(first_budget, memory_mb).main
        search.run(work, budget, stop or (lambda: False))
    return NetSolution(search.found, search.upper, search.moves, search.positions, most_cards)


class _NetSearch:
    """The best line so far, and what is known of any that nets more."""

    def __init__(self, table: Table, dealt: IntArray, paytable: Paytable, trim: bool) -> None:
        self._table, self._dealt, self._paytable, self._trim = table, dealt, paytable, trim
        decks = int(table.decks)
        self._net = partial(paytable.net, decks=decks)
        self._start = outcome_of(self._game().fields.table)
        self.found = paytable.settled(self._start, decks)
        self.moves: tuple[Move, ...] = ()
        self.positions = 0
        self._payouts = paytable.payouts(decks)
        self._fee = paytable.redeal_fee_cents
        # A better line ends with so many cards home, and makes so many redeals from here.
        dealt_home = int(np.asarray(table.dealt_home).sum())
        self._least = dealt_home if table.take_back else self._start.cards
        self._most = 52 * decks
        self._fewest = 0
        self._allowed = int(table.passes - table.pass_number) if table.passes else MAX_CARDS

    @property
    def needs_prices(self) -> bool:
        """Whether the best line may be no part of a line to the most cards."""
        cards = self._start.cards
        pays_to_take_back = max(self._payouts[self._least : cards + 1]) > self._payouts[cards]
        charges = self._fee and self._allowed
        return bool(charges or self._paytable.suit_bonus_cents or pays_to_take_back)

    @property
    def upper(self) -> Outcome:
        """The best outcome that has not been ruled out."""
        counts = range(self._least, self._most + 1) if self._fewest <= self._allowed else ()
        redeals = self._start.redeals + self._fewest
        hoped = [Outcome(cards, redeals, cards // 13) for cards in reversed(counts)]
        return max([self.found, *hoped], key=self._net)

    def learn(self, most_cards: Solution) -> None:
        """Take in the answer of a search for the most cards."""
        self.positions += most_cards.positions
        self._most = most_cards.upper
        self._consider(most_cards.moves)

    def run(self, work: Workspace, budget: int, stop: Callable[[], bool]) -> None:
        """Search all the lines that might net more. If that runs out, those with few redeals."""
        if not self._fee:
            self._search(work, None, budget, stop)
            return
        first_share = self.positions + int((budget - self.positions) * _FIRST_SHARE)
        self._search(work, self._worth_making(), first_share, stop)
        while self.upper != self.found and self._search(work, self._fewest, budget, stop):
            pass

    def _worth_making(self) -> int:
        """Count the most redeals that a better line could make. Each is made to play a card."""
        gain = self._net(self.upper) - self._net(self.found)
        return min(self._fewest + gain // self._fee, self._allowed, int(self._table.talon_size))

    def _search(
        self, work: Workspace, redeals: int | None, limit: int, stop: Callable[[], bool]
    ) -> bool:
        """Search the lines of at most so many redeals. False if the positions reach `limit`."""
        table, search = copy(self._table), work.search[0]
        if redeals is not None:
            table.passes = table.pass_number + redeals
        is_all = redeals is None or redeals >= self._worth_making()
        pays, best_pays, pruning = self._prices()
        # From a net result to a value of the search.
        outlay = self._paytable.outlay(
            Outcome(0, self._start.redeals + (redeals or 0)), int(table.decks)
        )
        for opening, root in base_choices(table):
            self._consider(opening)
            if self.upper == self.found:
                break
            start_search(work, root, self._dealt, pruning & sound_pruning(root), 0, MAX_CARDS + 1)
            search["best"] = self._net(self.found) + outlay
            search["goal"] = self._net(self.upper) + outlay
            left = limit - self.positions
            while search["status"] == RUNNING and search["positions"] < left and not stop():
                until = min(left, int(search["positions"]) + SLICE)
                net_search(work, pays, best_pays, self._fee, until)
            self.positions += int(search["positions"])
            if search["best_slot"]:
                self._follow(opening, root, steps_to(work.slots, int(search["best_slot"])))
            if search["status"] != COMPLETE:
                return False
        self._fewest = self._allowed + 1 if is_all or redeals is None else redeals + 1
        return True

    def _prices(self) -> tuple[IntMatrix, IntArray, int]:
        """Return `pays` and `best_pays` for `net_search`, and the pruning rules that they allow."""
        bonuses = self._paytable.suit_bonus_cents * np.arange(MAX_CARDS // 13 + 1)
        pays = np.add.outer(self._payouts, bonuses)
        counts = np.arange(self._most + 1).clip(self._least)
        best_pays = np.maximum.accumulate(pays[counts, counts // 13])
        rises = (np.diff(pays[counts, 0]) >= 0).all()
        return pays, cast(IntArray, best_pays), ALL_PRUNING if rises else _KEEPS_EVERY_COUNT

    def _follow(self, opening: tuple[Move, ...], root: Table, steps: Steps) -> None:
        """Consider a line of the search. A trimmed one may lose a suit, so it is only preferred."""
        root = copy(root)
        if self._fee:
            root.passes = root.pass_number + sum(unpack_step(s)[3] >= REDEAL for s in steps)
        for trim in (True, False) if self._trim else (False,):
            self._consider(opening + to_moves(root, self._dealt, steps, trim))

    def _game(self) -> GameBuffer:
        game = GameBuffer(np.asarray(self._table).tobytes())
        game.fields.dealt[: len(self._dealt)] = np.asarray(self._dealt).tolist()
        return game

    def _consider(self, moves: tuple[Move, ...]) -> None:
        """Keep the line as far as it is best to follow it, if that beats the best so far."""
        game, cards = self._game(), self._start.cards
        table = game.fields.table
        for made, move in enumerate(moves, 1):
            refusal = step(game.records, move.code)
            assert refusal == LEGAL, move
            if table.cards_home != cards:
                cards = table.cards_home
                outcome = outcome_of(table)._replace(instalments=INSTALMENTS)
                if self._rank(outcome) > self._rank(self.found):
                    self.found, self.moves = outcome, moves[:made]

    def _rank(self, outcome: Outcome) -> tuple[int, int, int]:
        """Of two that net alike, prefer the one that pays less in fees, and then more cards."""
        return self._net(outcome), -self._fee * outcome.redeals, outcome.cards
