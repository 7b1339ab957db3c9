"""The kernels that keep every state they meet: BFS, DFS, Dijkstra and A*, and counting levels."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.search.engines.orders import ROUNDING
from wayout.search.frontiers import Frontier
from wayout.search.machine.calls import FAILED
from wayout.search.machine.problem import (
    AT_GOAL,
    EXHAUSTED,
    NEEDS_HEAP,
    NEEDS_ROOM,
    SLICE_SPENT,
    USER_ERROR,
    Problem,
)
from wayout.search.machine.table import ABSENT, Table

UNSEEN, WAITING, EXPANDED = range(3)

# Why the kernel returned, the node it was at, that node's count of moves, states expanded, states
# waiting, and the most that ever waited.
Progress = tuple[int, int, int, int, int, int]


class Tree(NamedTuple):
    """The best way known to each node. A start is its own parent."""

    cost_to: NDArray[Any]
    parents: NDArray[Any]
    stages: NDArray[Any]

    @inline
    def improves(self, node: int, cost: float) -> Any:
        if self.stages[node] == EXPANDED:  # Only an inconsistent heuristic opens a node again.
            return cost < self.cost_to[node] * (1 - ROUNDING)
        return cost < self.cost_to[node]


@kernel
def plant(tree: Tree, frontier: Frontier, starts: NDArray[Any]) -> Progress:
    """Begin a search from these nodes, for which the frontier has room."""
    frontier.clear(0.0)
    for node in starts:
        tree.cost_to[node], tree.parents[node], tree.stages[node] = 0.0, node, WAITING
        frontier.push(node, 0.0)
    return SLICE_SPENT, 0, 0, 0, len(starts), len(starts)


@kernel
def explore(
    problem: Problem,
    table: Table,
    tree: Tree,
    frontier: Frontier,
    max_cost: float,
    progress: Progress,
    allowance: int,
    trace: NDArray[Any],
) -> Progress:
    """Expand up to `allowance` more nodes, and list them in `trace` unless that is empty.

    With an ordered frontier this is A*, or Dijkstra's algorithm. With a queue or a stack, the first
    way found to a state stands. An expansion that is cut short for want of room or of a heap is
    simply done again, since a move that was already relaxed then changes nothing.
    """
    outcome, node, count, expanded, waiting, peak = progress
    is_resuming = outcome != SLICE_SPENT
    done = 0
    while True:
        if not is_resuming:
            if waiting == 0 or done == allowance:
                outcome = EXHAUSTED if waiting == 0 else SLICE_SPENT
                break
            node = unsigned(frontier.pop())
            if tree.stages[node] == EXPANDED:
                continue
            tree.stages[node] = EXPANDED
            if len(trace):
                trace[done] = node
            done += 1
            waiting -= 1
            is_goal = problem.test_goal(table.words, node, node)
            if is_goal != 0:
                outcome = USER_ERROR if is_goal == FAILED else AT_GOAL
                break
        is_resuming = False

        count = problem.generate(table.words, node)
        outcome = _prepare(problem, table, count)
        if outcome == SLICE_SPENT and not frontier.has_room(count):
            outcome = NEEDS_ROOM
        if outcome == SLICE_SPENT:
            outcome, opened = _relax(problem, table, tree, frontier, node, count, max_cost)
            waiting += opened
            peak = max(peak, waiting)
        if outcome != SLICE_SPENT:
            break
    return outcome, node, count, expanded + done, waiting, peak


@inline
def _prepare(problem: Problem, table: Table, count: int) -> int:
    """Hash the moves in the buffer, so that memory fetches all their slots at once."""
    if count < 0:
        return USER_ERROR
    if count > len(problem.costs) or not table.can_take(count):
        return NEEDS_ROOM
    for move in range(count):
        hashed = table.hash_of(problem.next_states, move)
        problem.hashes[move] = hashed
        table.warm(hashed)
    return SLICE_SPENT


@inline
def _relax(
    problem: Problem,
    table: Table,
    tree: Tree,
    frontier: Frontier,
    node: int,
    count: int,
    max_cost: float,
) -> tuple[int, int]:
    """Follow the moves in the buffer. Also counts the nodes that join the frontier."""
    opened = 0
    for move in range(count):
        cost = tree.cost_to[unsigned(node)] + problem.costs[move]
        if cost > max_cost or problem.costs[move] == math.inf:
            continue
        slot = table.probe(problem.next_states, move, problem.hashes[move])
        if table.node_in(slot) == ABSENT:
            table.add_at(slot, problem.next_states, move, problem.hashes[move])
        child = unsigned(table.node_in(slot))
        if tree.stages[child] != UNSEEN and not (
            frontier.is_ordered() and tree.improves(child, cost)
        ):
            continue
        left = problem.cost_left(problem.next_states, move)
        if left == FAILED or not frontier.accepts(cost + left):
            return USER_ERROR if left == FAILED else NEEDS_HEAP, opened
        opened += tree.stages[child] != WAITING
        tree.cost_to[child], tree.parents[child], tree.stages[child] = cost, node, WAITING
        frontier.push(child, cost + left)
    return SLICE_SPENT, opened


@kernel
def widen(problem: Problem, table: Table, first: int, last: int) -> tuple[int, int, int]:
    """Add the successors of a range of nodes. Returns why it stopped, the node and its move count.

    Nodes are numbered as they are found, so the table is its own breadth-first queue.
    """
    for node in range(first, last):
        count = problem.generate(table.words, node)
        outcome = _prepare(problem, table, count)
        if outcome != SLICE_SPENT:
            return outcome, node, count
        for move in range(count):
            slot = table.probe(problem.next_states, move, problem.hashes[move])
            if table.node_in(slot) == ABSENT and problem.costs[move] < math.inf:
                table.add_at(slot, problem.next_states, move, problem.hashes[move])
    return SLICE_SPENT, last, 0


@kernel
def appraise(problem: Problem, table: Table, nodes: NDArray[Any], values: NDArray[Any]) -> None:
    """Write each node's estimate if there is a heuristic, and otherwise whether it is a goal."""
    for place, node in enumerate(nodes):
        if problem.heuristic:
            values[place] = problem.cost_left(table.words, node)
        else:
            values[place] = problem.test_goal(table.words, node, node)


@kernel
def list_tight_moves(
    problem: Problem,
    table: Table,
    tree: Tree,
    nodes: NDArray[Any],
    tolerance: float,
    pairs: NDArray[Any],
) -> tuple[int, int]:
    """Write `(to, from)` for each move out of `nodes` that lies on a cheapest way to its end.

    Returns how many of the nodes there was room for, and how many pairs it wrote.
    """
    written = 0
    for place, node in enumerate(nodes):
        count = min(problem.generate(table.words, node), len(problem.costs))
        if written + count > len(pairs):
            return place, written
        for move in range(count):
            hashed = table.hash_of(problem.next_states, move)
            child = table.node_in(table.probe(problem.next_states, move, hashed))
            is_settled = child != ABSENT and tree.stages[child] == EXPANDED
            if is_settled and tree.cost_to[node] + problem.costs[move] <= tree.cost_to[child] * (
                1 + tolerance
            ):
                pairs[written, 0], pairs[written, 1] = child, node
                written += 1
    return len(nodes), written
