"""A compiled space as `best_first` takes it. Its states are nodes of a `StateTable`."""

import math
from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.search.compiled.calls import FAILED
from wayout.search.compiled.functions import UserFunctions
from wayout.search.compiled.table import ABSENT, StateTable, rows_match
from wayout.search.kernels.heuristics import KernelHeuristic
from wayout.search.kernels.nodes import UNNUMBERED, NodeStore
from wayout.search.kernels.progress import EXHAUSTED, NEEDS_ROOM, RUNNING, USER_ERROR, Progress


@record
class CompiledExpander:
    functions: UserFunctions
    table: StateTable
    progress: Progress

    @inline
    def node_of(self, state: int) -> int:
        return unsigned(state)

    @inline
    def expand(self, search: Any, state: int, node: int) -> None:
        functions = self.functions
        for move in range(self.generate(node)):
            cost = search.nodes.costs[node] + functions.costs[move]
            if cost <= search.goals.max_cost and functions.costs[move] < math.inf:
                successor = self.table.add(functions.next_states, move, functions.hashes[move])
                search.relax(node, successor, successor, cost, UNNUMBERED)
                if self.progress.outcome != RUNNING:
                    break

    @inline
    def generate(self, node: int) -> int:
        """Fill the buffer and count its moves. If the search must stop, say why and return 0.

        All the moves are hashed first, so that their slots are fetched from memory together.
        """
        functions, table = self.functions, self.table
        if self.progress.outcome != RUNNING:
            return 0
        count = functions.generate(table.words, node)
        if count < 0 or count > len(functions.costs) or not table.has_room(count):
            self.progress.outcome = USER_ERROR if count < 0 else NEEDS_ROOM
            return 0
        for move in range(count):
            functions.hashes[move] = hashed = table.hash_of(functions.next_states, move)
            table.prefetch_slot(hashed)
        return count


@record
class CompiledGoals:
    expander: CompiledExpander
    max_cost: float
    stops_at_goal: bool

    @inline
    def contains(self, state: int) -> bool:
        if not self.stops_at_goal:
            return False
        is_goal = self.expander.functions.test_goal(self.expander.table.words, state, state)
        if is_goal == FAILED:
            self.expander.progress.outcome, self.expander.progress.state = USER_ERROR, state
        return is_goal == 1


@record
class CompiledHeuristic(KernelHeuristic):
    expander: CompiledExpander

    @inline
    def estimate(self, state: int, node: int) -> float:
        estimate = self.expander.functions.estimate(self.expander.table.words, node)
        if estimate == FAILED:
            self.expander.progress.outcome = USER_ERROR
        return max(estimate, 0.0)


@kernel
def expand_level(expander: CompiledExpander, level_end: int, allowance: int) -> None:
    """Add the successors of the nodes before `level_end` to the table, and record nothing else.

    Nodes are numbered as they are found, so the table is its own breadth-first queue.
    """
    functions, progress = expander.functions, expander.progress
    progress.outcome = RUNNING
    for node in range(progress.expanded, min(progress.expanded + allowance, level_end)):
        progress.state = node
        for move in range(expander.generate(node)):
            if functions.costs[move] < math.inf:
                expander.table.add(functions.next_states, move, functions.hashes[move])
        if progress.outcome != RUNNING:
            return
        progress.expanded += 1
    if progress.expanded == level_end:
        progress.outcome = EXHAUSTED


@kernel
def evaluate(
    functions: UserFunctions, words: NDArray[Any], nodes: NDArray[Any], values: NDArray[Any]
) -> None:
    """Write each node's estimate if there is a heuristic, and otherwise whether it is a goal."""
    for position in range(len(nodes)):
        node = nodes[position]
        if functions.heuristic:
            values[position] = functions.estimate(words, node)
        else:
            values[position] = functions.test_goal(words, node, node)


@kernel
def price_path(expander: CompiledExpander, path: NDArray[Any], steps: NDArray[Any]) -> int:
    """Write the cost of the cheapest move for each step, or infinity where there is none.

    Returns how many steps it priced. If that is not all of them, the outcome says why.
    """
    functions, table, progress = expander.functions, expander.table, expander.progress
    for step in range(len(steps)):
        count = functions.generate(table.words, path[step])
        if count < 0 or count > len(functions.costs):
            progress.outcome, progress.state = USER_ERROR if count < 0 else NEEDS_ROOM, path[step]
            return step
        steps[step] = math.inf
        for move in range(count):
            if rows_match(functions.next_states, move, table.words, path[step + 1], table.width):
                steps[step] = min(steps[step], functions.costs[move])
    return len(steps)


@kernel
def list_tight_moves(
    expander: CompiledExpander,
    store: NodeStore,
    nodes: NDArray[Any],
    tolerance: float,
    pairs: NDArray[Any],
) -> tuple[int, int]:
    """Write `(to, from)` for each move out of `nodes` that is on a cheapest path to its end.

    Returns how many of the nodes there was room for, and how many pairs it wrote.
    """
    functions, table, written = expander.functions, expander.table, 0
    for position in range(len(nodes)):
        node = nodes[position]
        count = min(functions.generate(table.words, node), len(functions.costs))
        if written + count > len(pairs):
            return position, written
        for move in range(count):
            child = table.find(functions.next_states, move)
            if child == ABSENT or not store.is_closed(child):
                continue
            if store.costs[node] + functions.costs[move] <= store.costs[child] * (1 + tolerance):
                pairs[written, 0], pairs[written, 1] = child, node
                written += 1
    return len(nodes), written
