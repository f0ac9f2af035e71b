"""Remember the stock, and plan which waste plays shift the packets to bring up needed cards.

Where passes are free it first looks through the whole stock. Then, while a card lies hidden, it
finds the shortest few ways to uncover the next one and takes the most promising. Once nothing is
hidden it searches best first for a way to bring the rest home. It never guesses at a hidden card.
Where passes are counted, it plans only with the table and the top of the waste.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino.policy.compiled import (
    BASE,
    DRAW,
    NO_BASE,
    STOP,
    Mind,
    Table,
    any_pile,
    can_draw,
    compiled,
    count_bits,
    draw_until,
    face_up,
    forced_cards,
    has_passes_left,
    helper,
    home_move,
    move,
    routine,
    stock_size,
    waste_bit,
)
from casino.policy.plans import (
    LONGEST_PLAN,
    advances,
    cards_in_reach,
    grow,
    knows_stock,
    list_plan_steps,
    make_child,
    new_tree,
    step_card,
    step_move,
    write_steps,
)

NODES = 100  # positions in one search
FURTHER = 10  # positions still searched once a way to uncover a card is found
STEPS_LEFT = LONGEST_PLAN  # the note that counts the plan's steps, which come before it, last first

Nodes = NDArray[Any]
Row = Any  # an array of integers


@compiled
def choose(view: Table, mind: Mind) -> int:
    if view.base == NO_BASE:
        return move(BASE, 0)
    if not (view.passes or knows_stock(view)):
        return home_move(view, forced_cards(view)) or draw_until(0)
    if not mind.notes[STEPS_LEFT]:
        if not has_passes_left(view) and home_move(view, view.wanted_home):
            return home_move(view, forced_cards(view) or view.wanted_home)  # now or never
        mind.notes[STEPS_LEFT] = make_plan(view, mind)
    if not mind.notes[STEPS_LEFT]:
        otherwise = DRAW if view.passes and can_draw(view) else STOP
        return home_move(view, forced_cards(view) or view.wanted_home) or otherwise
    step = mind.notes[mind.notes[STEPS_LEFT] - 1]
    if step_card(step) & ~waste_bit(view):
        return draw_until(step_card(step))
    mind.notes[STEPS_LEFT] -= 1
    return step_move(step)


@routine
def make_plan(view: Table, mind: Mind) -> int:
    """Write a plan into the notes, and return its length."""
    nodes, seen = new_tree(view, NODES + 1)
    steps = np.empty(len(mind.moves), np.int32)
    if view.reserve_size or np.any(view.face_down):  # type: ignore[call-overload]
        goal = uncover_a_card(nodes, seen, mind.moves, steps)
    else:
        goal = bring_the_rest_home(nodes, seen, mind.moves, steps)
    return write_steps(nodes, goal, mind.notes)


@routine
def uncover_a_card(nodes: Nodes, seen: Row, moves: Row, steps: Row) -> int:
    """Breadth first. The spare last node holds each way of uncovering a card while it is judged."""
    size, head, last = 1, 0, NODES
    best, best_parent, best_step = -np.inf, -1, 0
    while head < size and head <= last:
        table = nodes[head].table
        for i in range(list_plan_steps(table, moves, steps)):
            if advances(table, steps[i]):
                make_child(nodes, NODES, head, steps[i])
                value = promise(nodes[NODES].table) - 0.75 * nodes[head].depth
                if value > best:
                    best, best_parent, best_step = value, head, steps[i]
                last = min(last, head + FURTHER)
            elif steps[i] != DRAW and size < NODES and size <= last:
                size = grow(nodes, seen, size, head, steps[i])
        head += 1
    if best_parent < 0:
        return most_gained(nodes, size)
    make_child(nodes, NODES, best_parent, best_step)
    return NODES


@routine
def bring_the_rest_home(nodes: Nodes, seen: Row, moves: Row, steps: Row) -> int:
    """Best first. Only half of the best line is played, as its far end has not been tested."""
    worth = np.zeros(NODES)
    waiting = np.zeros(NODES, np.bool_)
    size, head = 1, 0
    while size < NODES and head >= 0:
        waiting[head] = False
        table, first_child = nodes[head].table, size
        for i in range(list_plan_steps(table, moves, steps)):
            if steps[i] != DRAW and size < NODES:
                size = grow(nodes, seen, size, head, steps[i])
        for child in range(first_child, size):
            worth[child] = progress(nodes[child].table) - progress(nodes[0].table)
            waiting[child] = True
        head = -1
        for node in range(size):
            if waiting[node] and (head < 0 or worth[node] > worth[head]):
                head = node
    goal = node = int(np.argmax(worth))
    half = nodes[goal].depth / 2
    while node > 0 and nodes[node].depth >= half:
        goal = node if worth[node] > 0 else goal
        node = nodes[node].parent
    return goal or most_gained(nodes, size)


@helper
def most_gained(nodes: Nodes, size: int) -> int:
    """With nothing better to do: the most cards home, and then the most out of the stock."""
    goal, best = 0, -np.inf
    for node in range(size):
        gain = 8 * nodes[node].table.cards_home - talon_size(nodes[node].table)
        if gain > best:
            goal, best = node, gain
    return goal


@helper
def promise(table: Table) -> float:
    """Cards home on level foundations, short piles, and a stock that still has plays in it.

    The weights were fitted by random search on `canfield` deals of seed 7.
    """
    value = 2.4 * table.cards_home + talon_size(table)
    for suit in range(4):
        value -= 0.22 * (table.foundation[suit, 0] - table.cards_home / (4 * table.decks)) ** 2
    for pile in range(table.piles):
        value += 0.7 * (face_up(table, pile) == 1)
    if knows_stock(table):
        wanted = table.wanted_home | any_pile(table, table.takes)
        value += 2.5 * count_bits(cards_in_reach(table) & wanted) ** 0.5
    return value


@helper
def progress(table: Table) -> float:
    return table.cards_home + count_bits(table.empty_piles) - talon_size(table) / 2


@helper
def talon_size(table: Table) -> int:
    return table.waste_size + stock_size(table)
