"""IDA* as a kernel. It expands states in the same order as `textbook/ida_star.py`."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.search.compiled.calls import FAILED
from wayout.search.compiled.cross_check import cross_check
from wayout.search.compiled.expander import evaluate
from wayout.search.compiled.functions import UserFunctions
from wayout.search.compiled.program import Program
from wayout.search.compiled.table import ABSENT, StateTable, add_states, copy_row, rows_match
from wayout.search.kernels.growth import enlarged
from wayout.search.kernels.progress import (
    EXHAUSTED,
    FOUND,
    NEEDS_ROOM,
    RUNNING,
    USER_ERROR,
    Progress,
)
from wayout.search.kernels.slices import run_in_slices
from wayout.search.query import Query, cost_in
from wayout.search.result import Result, Status
from wayout.search.textbook.ida_star import TABLE_SIZE

_FIRST_DEPTH = 256
_FEWEST_CHAINS = 1 << 12


@record
class Stack:
    """The states that this round has yet to try, each with its cost and depth."""

    words: NDArray[np.int64]
    costs: NDArray[np.float64]
    depths: NDArray[np.int64]


@record
class Roots:
    """The starts, each with its initial cost and that plus its estimate."""

    words: NDArray[np.int64]
    costs: NDArray[np.float64]
    priorities: NDArray[np.float64]


@record
class CurrentPath:
    """The states from the start to the present one, in hash chains so that a cycle is noticed."""

    words: NDArray[np.int64]
    hashes: NDArray[np.int64]
    deepest: NDArray[np.int64]  # For each chain, its deepest state's depth plus one, or 0.
    shallower: NDArray[np.int64]  # The same for the next state up in each state's chain.
    width: int
    length: int = 0

    @inline
    def push(self, words: NDArray[Any], row: int, hashed: int) -> None:
        depth, chain = unsigned(self.length), unsigned(hashed & (len(self.deepest) - 1))
        copy_row(self.words, depth, words, row, self.width)
        self.hashes[depth], self.shallower[depth] = hashed, self.deepest[chain]
        self.deepest[chain] = self.length = depth + 1

    @inline
    def pop(self) -> None:
        self.length = depth = unsigned(self.length - 1)
        self.deepest[unsigned(self.hashes[depth] & (len(self.deepest) - 1))] = self.shallower[depth]

    @inline
    def contains(self, words: NDArray[Any], row: int, hashed: int) -> Any:
        link = self.deepest[unsigned(hashed & (len(self.deepest) - 1))]
        while link and not self.is_at(link - 1, words, row):
            link = self.shallower[unsigned(link - 1)]
        return link != 0

    @inline
    def is_at(self, depth: int, words: NDArray[Any], row: int) -> bool:
        return rows_match(self.words, depth, words, row, self.width)


@record
class IDAStarSearch:
    """`progress.frontier_size` is the height of the stack."""

    functions: UserFunctions
    roots: Roots
    stack: Stack
    path: CurrentPath
    table: StateTable  # The transposition table, which holds the first states met.
    best_costs: NDArray[np.float64]  # For each node of the table.
    bounds: NDArray[np.float64]  # The bound of the round that set each best cost.
    progress: Progress
    next_bound: float  # The least f = g + h that has exceeded this round's bound.
    bound: float = 0.0

    def resize(self, depth: int) -> None:
        """Make room for so many states on the stack and on the path."""
        stack, path = self.stack, self.path
        stack.words = enlarged(stack.words, depth * path.width)
        stack.costs, stack.depths = enlarged(stack.costs, depth), enlarged(stack.depths, depth)
        path.words = enlarged(path.words, depth * path.width)
        path.hashes, path.shallower = enlarged(path.hashes, depth), np.zeros(depth, np.int64)
        path.deepest = np.zeros(max(_FEWEST_CHAINS, 1 << depth.bit_length()), np.int64)
        if path.length:
            _rebuild_chains(path)

    @inline
    def is_duplicate(
        self, words: NDArray[Any], row: int, hashed: int, node: int, cost: float
    ) -> Any:
        """Whether the state is on the path, or has been expanded at a cost that is as low."""
        if node != ABSENT:
            best = self.best_costs[node]
            if cost > best or (cost == best and self.bounds[node] == self.bound):
                return True
        return self.path.contains(words, row, hashed)

    @inline
    def begin_round(self) -> None:
        """Raise the bound, and push the starts that are within it, the first on top."""
        roots, stack, progress = self.roots, self.stack, self.progress
        self.bound, self.next_bound = self.next_bound, math.inf
        for root in range(len(roots.costs) - 1, -1, -1):
            if roots.priorities[root] <= self.bound:
                top = unsigned(progress.frontier_size)
                copy_row(stack.words, top, roots.words, root, self.path.width)
                stack.costs[top], stack.depths[top] = roots.costs[root], 0
                progress.frontier_size += 1
            else:
                self.next_bound = min(self.next_bound, roots.priorities[root])

    @inline
    def push_successors(self, count: int, cost: float) -> None:
        """Push those of the buffer's moves that are within the bound, the first on top."""
        functions, stack, path, progress = self.functions, self.stack, self.path, self.progress
        states = functions.next_states
        for move in range(count - 1, -1, -1):
            if path.length > 1 and path.is_at(path.length - 2, states, move):
                continue
            next_cost, estimate = cost + functions.costs[move], functions.estimate(states, move)
            if estimate == FAILED:
                progress.outcome = USER_ERROR
            elif next_cost + estimate <= self.bound:
                top = unsigned(progress.frontier_size)
                copy_row(stack.words, top, states, move, path.width)
                stack.costs[top], stack.depths[top] = next_cost, path.length
                progress.frontier_size += 1
            elif next_cost + estimate < self.next_bound:
                hashed = self.table.hash_of(states, move)
                node = self.table.node_in(self.table.probe(states, move, hashed))
                if not self.is_duplicate(states, move, hashed, node, next_cost):
                    self.next_bound = next_cost + estimate


@kernel
def ida_star(search: IDAStarSearch, allowance: int) -> None:
    """Expand up to `allowance` more states, round after round (Korf, 1985).

    The path's first state is a start. At a goal or an error, the state concerned is its last.
    """
    functions, stack, path, table = search.functions, search.stack, search.path, search.table
    progress, last = search.progress, search.progress.expanded + allowance
    progress.outcome = RUNNING
    while progress.outcome == RUNNING:
        if progress.frontier_size == 0:
            if search.next_bound == math.inf:
                progress.outcome = EXHAUSTED
                break
            search.begin_round()

        top = unsigned(progress.frontier_size - 1)
        cost = stack.costs[top]
        while path.length > stack.depths[top]:
            path.pop()
        hashed = table.hash_of(stack.words, top)
        slot = table.probe(stack.words, top, hashed)
        node = table.node_in(slot)
        if search.is_duplicate(stack.words, top, hashed, node, cost):
            progress.frontier_size = top
            continue

        # Nothing is changed until the expansion is known to fit, so that it can be tried again.
        progress.peak_frontier = max(progress.peak_frontier, top + 1)
        if progress.expanded == last:
            break
        is_goal = functions.test_goal(stack.words, top, node)
        count = 0 if is_goal != 0 else functions.generate(stack.words, top)
        is_full = top + 1 + count > len(stack.costs) or path.length == len(path.hashes)
        if is_full or count > len(functions.costs):
            progress.outcome = NEEDS_ROOM
            break
        path.push(stack.words, top, hashed)
        progress.frontier_size = top
        progress.expanded += 1
        if is_goal != 0 or count < 0:
            progress.outcome = FOUND if is_goal == 1 else USER_ERROR
            break
        if node == ABSENT and table.size < TABLE_SIZE + functions.goal_count:
            node = table.add_at(slot, stack.words, top, hashed)
        if node != ABSENT:
            search.best_costs[node], search.bounds[node] = cost, search.bound
        search.push_successors(count, cost)


@kernel
def _rebuild_chains(path: CurrentPath) -> None:
    length, path.length = path.length, 0
    for depth in range(length):
        path.push(path.words, depth, path.hashes[depth])


def run_ida_star(program: Program, query: Query) -> Result:
    search, width = _new_search(program, query), program.layout.width
    functions, path, progress = search.functions, search.path, search.progress

    def make_room() -> bool:
        if progress.outcome == USER_ERROR:
            program.raise_user_error(path.words.reshape(-1, width)[path.length - 1])
        moves = functions.move_count
        depth = max(len(path.hashes), 2 * (progress.frontier_size + moves), 2 * path.length)
        if not query.budget.allows_memory(depth * (4 * width + 8) * 8):
            return False
        functions.resize_buffer(max(len(functions.costs), 2 * moves))
        search.resize(depth)
        return True

    status = run_in_slices(
        lambda allowance: ida_star(search, allowance), make_room, progress, query.budget, paced=True
    )
    # The table has the first states that were met, and the path has the last.
    met = np.concatenate(
        [search.table.rows()[functions.goal_count :], path.words.reshape(-1, width)[: path.length]]
    )
    cross_check(program, met, range(len(met)))
    counts = progress.expanded, progress.peak_frontier
    if status is not Status.FOUND:
        return query.result("idastar", status, (), None, *counts)
    states = program.layout.states_of(path.words.reshape(-1, width)[: path.length])
    cost = cost_in(query, search.stack.costs[progress.frontier_size], program.has_whole_costs)
    return query.result("idastar", status, states, cost, *counts)


def _new_search(program: Program, query: Query) -> IDAStarSearch:
    functions, width = program.functions, program.layout.width
    starts, count = program.layout.checked_words(query.starts, "start"), len(query.starts)
    costs, estimates = np.array(query.initial_costs or [0] * count, float), np.zeros(count)
    if functions.heuristic:
        evaluate(functions, starts, np.arange(count, dtype=np.int64), estimates)
        if estimates.min() < 0:
            program.raise_user_error(starts.reshape(count, width)[estimates.argmin()])
    roots = Roots(starts, costs, costs + estimates)
    states, none = TABLE_SIZE + functions.goal_count, np.zeros(0, np.int64)
    search = IDAStarSearch(
        functions,
        roots,
        Stack(none, np.zeros(0), none),
        CurrentPath(none, none, none, none, width),
        StateTable.empty(width, 1 << (2 * states - 1).bit_length()),
        best_costs=np.full(states, np.inf),
        bounds=np.zeros(states),
        progress=Progress(),
        next_bound=float(roots.priorities.min()),
    )
    add_states(search.table, program.goal_words)
    search.resize(max(_FIRST_DEPTH, count))
    return search
