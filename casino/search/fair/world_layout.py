"""Worlds: the ways in which the hidden cards of one table may lie.

Each card of the talon, of the reserve and under a pile has a *place*, numbered in that order. A
world says which card is in each, and an *order* gives a world as the places that its cards have in
the one that was dealt. Cards keep the search's names, so with two packs a card is told from its
twin. That can only help the player.
"""

from copy import copy
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from casino.engine.table import MAX_CARDS, Table
from casino.jit.decorators import inline, kernel
from casino.jit.intrinsics import copy_record
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.search.core.from_table import load_table, put_in_talon, put_on_reserve
from casino.search.core.problem import (
    CURSOR,
    DEADLOCK,
    LAST_PASS,
    LAZY_SPLITS,
    PLACES,
    PROBLEM,
    SAFE_HOME,
    SKIP_DRAWS,
    SPACE,
    Problem,
)
from casino.search.core.search_state import SEARCH_STATE, SearchState

Cards = NDArray[np.int8]


class World:
    """One order of the hidden cards, in the solver's form."""

    problem: Problem = field(PROBLEM)
    root: SearchState = field(SEARCH_STATE)
    cards: IntArray = field(np.int8, MAX_CARDS)  # by place
    place: IntArray = field(np.int8, PLACES)  # by card
    hides_packets: bool = field(np.bool_)

    key: int = field()
    weight: int = field()  # its chance, as a whole number
    path: int = field()  # the weight of all before it, whose bits are the ways taken at each fork
    max_cards: int = field()  # no play brings more of its cards home
    max_value: int = field()  # and none gets more from it; see `prices`


class Sight:
    """How much of a world's talon the player knows."""

    #: Nothing is known from this place on. Where packets are hidden it is the talon's end, and
    #: `covered` holds the cards that are not known, wherever they lie.
    horizon: int = field()
    covered: IntArray = field(np.int64, 2)


WORLD, SIGHT = record_dtype(World), record_dtype(Sight)


def fair_pruning(table: Table) -> int:
    """Return the pruning rules that hold for a player who cannot see what comes next.

    SKIP_DRAWS and CURSOR apply only to the known part of the talon, where turning tells nothing.
    Turning past it is a step of its own, which splits the worlds. What is safe for SAFE_HOME
    depends only on the foundations; sending it may show a card sooner, and a player can ignore what
    he sees. LAZY_SPLITS swaps two places that are both face up. DEADLOCK and LAST_PASS do use
    hidden cards, but only to bound each world from above, and no fair player passes such a bound.

    Hidden packets leave each argument whole. Turning tells nothing until an unknown card comes to
    the top, which is then a step of its own, and so is uncovering one by taking the card above it.
    A player who turns an earlier cursor on to a later one sees more on the way, and never less.
    `macro_moves` and `value_bounds` say what holds where moves and turns have a price.
    """
    bounding = DEADLOCK | LAST_PASS
    if table.forced:
        return bounding
    splits = 0 if table.build_on_base else LAZY_SPLITS
    return bounding | SKIP_DRAWS | CURSOR | SAFE_HOME | splits


@dataclass(frozen=True)
class WorldLayout:
    """The places of a table whose base has been picked, and the world that was dealt."""

    table: Table
    dealt: IntArray
    #: That world, in an array of one.
    model: Records
    #: By place: the table's name for the card, which is negative if it is hidden.
    codes: Cards

    @classmethod
    def of(cls, table: Table, dealt: IntArray) -> "WorldLayout":
        if table.hides_packets and table.passes - table.pass_number > MAX_CARDS:
            # The search counts no more redeals than cards, but here a card may need two: one to
            # see where it lies. Lifting the limit can only raise a bound.
            table = copy(table)
            table.passes = 0
        model, fields = np.zeros(1, WORLD), cast(Any, table)
        model["hides_packets"] = table.hides_packets
        problem, root = model[0]["problem"], model[0]["root"]
        load_table(problem, root, table, dealt, fair_pruning(table))
        talon, reserve = int(table.talon_size), int(table.reserve_size)
        cards = [*problem["talon"][:talon], *problem["reserve"][1 : reserve + 1]]
        codes = [*fields["talon"][:talon], *fields["reserve"][:reserve]]
        for pile in range(table.piles):
            pile_cards = [problem["first_tops"][pile]]
            while pile_cards[0] != SPACE:
                pile_cards.insert(0, root["under"][pile_cards[0]])
            face_down = int(table.face_down[pile])
            cards += pile_cards[1 : face_down + 1]
            codes += list(fields["pile"][pile, :face_down])
        model["cards"][0, : len(cards)] = cards
        return cls(table, dealt, model, np.array(codes, np.int8))

    @property
    def cards(self) -> Cards:
        cards: Cards = self.model["cards"][0, : len(self.codes)]
        return cards

    @property
    def hidden(self) -> NDArray[np.bool_]:
        return self.codes < 0

    def worlds(self, orders: Cards) -> Records:
        """Make a record for each order. The fields from `key` on are left at zero."""
        worlds = np.zeros(len(orders), WORLD)
        _rearrange_all(worlds, self.model, self.cards[orders])
        return worlds

    def pack(self, order: Cards) -> IntArray:
        """Return what the table's hidden cards stand for, in the world of that order."""
        dealt, hidden = np.array(self.dealt), self.hidden
        dealt[~self.codes[hidden]] = dealt[~self.codes[order[hidden]]]
        return cast(IntArray, dealt)


@kernel
def _rearrange_all(worlds: Records, model: Records, rows: Cards) -> None:
    for index in range(len(worlds)):
        copy_record(worlds[index], model[0])
        _rearrange(worlds[index], model[0], rows[index])


@inline
def _rearrange(world: World, model: World, cards: Any) -> None:
    problem, root = world.problem, world.root
    # For now `place` says which card stands in for each of the model's.
    for card in range(PLACES):
        world.place[card] = card
    for place in range(len(cards)):
        world.place[model.cards[place]] = world.cards[place] = cards[place]
    for card in range(len(root.under)):
        root.under[world.place[card]] = world.place[model.root.under[card]]
    for place in range(len(cards)):
        world.place[cards[place]] = place

    root.talon[0] = root.talon[1] = 0
    for index in range(root.talon_size):
        put_in_talon(problem, root, index, cards[index])
    for size in range(root.reserve_size):
        put_on_reserve(problem, size, cards[root.talon_size + size])


@inline
def carry_over(position: SearchState, old: World, new: World) -> None:
    """Turn a position of one world into that of another, which has looked the same so far."""
    for deck in range(2):
        position.talon[deck] ^= old.root.talon[deck] ^ new.root.talon[deck]
    if position.face_down:
        for card in range(len(position.under)):
            if old.root.under[card] != new.root.under[card]:
                position.under[card] = new.root.under[card]
