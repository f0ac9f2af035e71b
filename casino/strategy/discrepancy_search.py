"""Limited discrepancy search of the plan tree, in the order of the evaluator's scores.

A descent takes the best step again and again, until a card shows or it is stuck. The next starts
from whichever step was passed over for the least loss of score. So the first plan found is nearly
always the best, and a dead end costs only the search that it takes to get round it. A line
is dropped where relaxed play can neither show a card nor bring more home than the best line so far.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.engine.moves import HOME, unpack
from casino.engine.table import CARD_PARTS, Table
from casino.jit.decorators import inline, jit, kernel, shared
from casino.jit.structs import IntArray, Records, field, record_dtype
from casino.strategy.candidate_steps import (
    STEP_LIST,
    StepList,
    best_step,
    card_shifted,
    has_moved_on,
)
from casino.strategy.evaluator.network import Weights
from casino.strategy.evaluator.step_effects import ScoredStep
from casino.strategy.plan_tree import (
    NO_NODE,
    NODE,
    Node,
    insert_if_new,
    make_child,
    set_root,
    slots_for,
    state_key,
    write_steps,
)
from casino.strategy.steps import QUIT, step_move

#: No line is longer. One that has reached it counts as a plan.
LONGEST_LINE = 250
#: A discrepancy is a score times this, so that it can share one integer with its node and step.
SCORE_SCALE = 1024
_STEP_BITS, _NODE_BITS = 23, 18
_QUEUED_PER_NODE = 6
_NEVER = 1 << 62


class DiscrepancyState:
    size: int = field()  # of the tree
    queued: int = field()
    slots: int = field()  # in use, of `seen`
    budget: int = field()
    # Where passes cost money: whether to take the evaluator's word on quitting, and the last pass
    # in which a plan may then show a card.
    may_quit: bool = field(np.bool_)
    last_pass: int = field()
    # The line that brings the most cards home, less what its passes cost: a node, and one more step
    # or 0.
    most_home: int = field()
    best_pass: int = field()
    best_node: int = field()
    last_step: int = field()
    step_list: StepList = field(STEP_LIST)
    line: NDArray[np.int32] = field(np.int32, LONGEST_LINE + 2)


DISCREPANCY_STATE = record_dtype(DiscrepancyState)


class DiscrepancyWorkspace(NamedTuple):
    state: Records  # an array of one
    nodes: Records
    queue: IntArray  # a heap of the steps passed over
    seen: NDArray[np.int64]


@jit
def new_discrepancy_workspace(budget: int) -> DiscrepancyWorkspace:
    """Allocate scratch memory for searches of up to `budget` positions, one after the other."""
    nodes = _most_nodes(budget)
    return DiscrepancyWorkspace(
        np.empty(1, DISCREPANCY_STATE),
        np.empty(nodes, NODE),
        np.empty(nodes * _QUEUED_PER_NODE, np.int64),
        np.empty(slots_for(nodes), np.int64),
    )


@inline
def _most_nodes(budget: int) -> int:
    """No descent starts once the budget is spent, but one that has started is finished."""
    return budget + LONGEST_LINE + 2


@shared
def start_search(work: DiscrepancyWorkspace, table: Table, budget: int, may_quit: bool) -> None:
    """Start a search of about `budget` positions, whose plans `next_plan` then gives.

    With `may_quit`, no plan pays for more passes than a descent that has come to an end.
    """
    state: DiscrepancyState = work.state[0]
    state.size, state.budget, state.slots = 1, budget, slots_for(_most_nodes(budget))
    state.most_home, state.best_node, state.last_step = table.cards_home, 0, 0
    state.best_pass, state.last_pass = table.pass_number, _NEVER
    state.may_quit = may_quit and table.pass_cost > 0
    set_root(work.nodes, work.seen[: state.slots], table, state_key(table, 0))
    work.queue[0], state.queued = 0, 1  # no step, from the root


@shared
def next_plan(work: DiscrepancyWorkspace, weights: Weights) -> int:
    """Return the next node at which a card shows or the table is cleared, or NO_NODE."""
    state: DiscrepancyState = work.state[0]
    while state.queued and state.size <= state.budget:
        entry = heap_pop(work.queue, state.queued)
        state.queued -= 1
        step, at = entry & (1 << _STEP_BITS) - 1, entry >> _STEP_BITS & (1 << _NODE_BITS) - 1
        if step:
            at = _add_child(work, at, step, entry >> _STEP_BITS + _NODE_BITS)
        while at != NO_NODE:
            pass_number = work.nodes[at].table.pass_number
            if _ends_plan(work, work.nodes[at]):
                if pass_number <= state.last_pass:
                    return at
                break
            step = _expand(work, weights, at)
            if state.may_quit and not step:
                state.last_pass = min(state.last_pass, pass_number)
            at = _add_child(work, at, step, work.nodes[at].discrepancy) if step else NO_NODE
    return NO_NODE


@kernel
def write_line(work: DiscrepancyWorkspace, node: int) -> int:
    """Write the steps to a node into `line`, last step first, and return how many.

    For NO_NODE they are the steps that bring the most cards home. Where passes cost money, they
    allow for that, and end with QUIT.
    """
    state: DiscrepancyState = work.state[0]
    extra = int(node == NO_NODE and work.nodes[0].table.pass_cost > 0)
    state.line[0] = QUIT
    state.line[extra] = state.last_step
    extra += node == NO_NODE and state.last_step != 0
    end = state.best_node if node == NO_NODE else node
    return extra + write_steps(work.nodes, end, state.line[extra:])


@inline
def _ends_plan(work: DiscrepancyWorkspace, node: Node) -> bool:
    table = node.table
    shows = table.cards_seen > work.nodes[0].table.cards_seen
    is_done = table.cards_home == 52 * table.decks or node.depth == LONGEST_LINE
    return shows or is_done or work.state[0].size == len(work.nodes)


@inline
def _expand(work: DiscrepancyWorkspace, weights: Weights, at: int) -> int:
    """Return the best step from a node, or 0 if the line ends there, and queue the others."""
    state: DiscrepancyState = work.state[0]
    node: Node = work.nodes[at]
    listed = state.step_list
    step = best_step(listed, weights, node.table, node.shifted)
    for i in range(listed.count):
        choice: ScoredStep = listed.choices[i]
        is_home = unpack(step_move(choice.step))[1] == HOME
        cards, pass_number = node.table.cards_home + 1, node.table.pass_number + choice.next_pass
        fees = node.table.pass_cost * (pass_number - state.best_pass)
        if is_home and CARD_PARTS * (cards - state.most_home) > fees:
            state.most_home, state.best_pass = cards, pass_number
            state.best_node, state.last_step = at, choice.step
        if choice.step == QUIT or choice.most_home <= state.most_home:
            step = 0 if i == listed.best else step
        elif i != listed.best and state.queued < len(work.queue):
            gap = int(SCORE_SCALE * (listed.choices[listed.best].score - choice.score))
            discrepancy = min(node.discrepancy + 1 + gap, 1 << 21)
            entry = (discrepancy << _NODE_BITS | at) << _STEP_BITS | choice.step
            heap_push(work.queue, state.queued, entry)
            state.queued += 1
    return step


@kernel
def _add_child(work: DiscrepancyWorkspace, parent: int, step: int, discrepancy: int) -> int:
    """Add the node after a step and return it, or NO_NODE if it has been reached before."""
    state: DiscrepancyState = work.state[0]
    make_child(work.nodes, state.size, parent, step)
    before: Node = work.nodes[parent]
    node: Node = work.nodes[state.size]
    node.discrepancy, node.shifted = discrepancy, 0
    if not has_moved_on(node.table, step):
        node.shifted = before.shifted | card_shifted(before.table, step)
    if not insert_if_new(work.seen[: state.slots], state_key(node.table, node.taken)):
        return NO_NODE
    state.size += 1
    return state.size - 1


@inline
def heap_push(heap: IntArray, size: int, entry: int) -> None:
    """Add to a binary heap, least first. Numba's `heapq` needs a list, and so allocates."""
    while size and heap[(size - 1) >> 1] > entry:
        heap[size], size = heap[(size - 1) >> 1], (size - 1) >> 1
    heap[size] = entry


@inline
def heap_pop(heap: IntArray, size: int) -> int:
    least, entry, hole = heap[0], heap[size - 1], 0
    while 2 * hole + 2 < size:
        child = 2 * hole + 1
        child += child + 2 < size and heap[child + 1] < heap[child]
        if heap[child] >= entry:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = entry
    return least
