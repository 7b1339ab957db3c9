"""IDA* as a kernel. It expands states in the same order as `engines.orders.deepening`."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.search.engines.orders import REMEMBERED
from wayout.search.machine.calls import FAILED
from wayout.search.machine.problem import (
    AT_GOAL,
    EXHAUSTED,
    NEEDS_ROOM,
    SLICE_SPENT,
    USER_ERROR,
    Problem,
)
from wayout.search.machine.table import ABSENT, Table, copy_row, rows_match

# Why the kernel returned, the stack's height, the path's length, the last count of moves, states
# expanded, the stack's greatest height, this round's bound, and the least estimate that it has cut.
Progress = tuple[int, int, int, int, int, int, float, float]


class Stack(NamedTuple):
    """The states that this round has yet to try, each with its cost and depth."""

    words: NDArray[Any]
    costs: NDArray[Any]
    depths: NDArray[Any]


class Path(NamedTuple):
    """The states from the start to the present one, chained by hash to spot one that recurs."""

    words: NDArray[Any]
    hashes: NDArray[Any]
    deepest: NDArray[Any]  # For each chain, its deepest state's depth plus one, or 0.
    shallower: NDArray[Any]  # The same for the next state up in each one's chain.
    width: int

    @inline
    def extend(self, depth: int, words: NDArray[Any], row: int, hashed: int) -> None:
        copy_row(self.words, depth, words, row, self.width)
        chain = unsigned(hashed & (len(self.deepest) - 1))
        self.hashes[depth], self.shallower[depth] = hashed, self.deepest[chain]
        self.deepest[chain] = depth + 1

    @inline
    def retract(self, depth: int) -> None:
        self.deepest[unsigned(self.hashes[depth] & (len(self.deepest) - 1))] = self.shallower[depth]

    @inline
    def holds(self, words: NDArray[Any], row: int, hashed: int) -> Any:
        link = self.deepest[unsigned(hashed & (len(self.deepest) - 1))]
        while link and not self.is_at(link - 1, words, row):
            link = self.shallower[unsigned(link - 1)]
        return link != 0

    @inline
    def is_at(self, depth: int, words: NDArray[Any], row: int) -> bool:
        return rows_match(self.words, depth, words, row, self.width)


class Memory(NamedTuple):
    """For the first states met: the best cost of each, and the bound of the round that set it."""

    table: Table
    best: NDArray[Any]
    rounds: NDArray[Any]

    @inline
    def rules_out(self, node: int, cost: float, bound: float) -> Any:
        if node == ABSENT:
            return False
        return cost > self.best[node] or (cost == self.best[node] and self.rounds[node] == bound)


@kernel
def deepen(
    problem: Problem, stack: Stack, path: Path, memory: Memory, progress: Progress, allowance: int
) -> Progress:
    """Expand up to `allowance` more states, round after round (Korf, 1985).

    The path's first state is the start. At a goal or an error, the state concerned is its last.
    """
    _, height, length, count, expanded, peak, bound, next_bound = progress
    table, done = memory.table, 0
    while True:
        if height == 0:
            if next_bound == math.inf:
                outcome = EXHAUSTED
                break
            bound, next_bound, height = next_bound, math.inf, 1
            copy_row(stack.words, 0, path.words, 0, path.width)
            stack.costs[0], stack.depths[0] = 0.0, 0

        top = unsigned(height - 1)
        cost, depth = stack.costs[top], unsigned(stack.depths[top])
        while length > depth:
            length -= 1
            path.retract(unsigned(length))
        hashed = table.hash_of(stack.words, top)
        slot = table.probe(stack.words, top, hashed)
        node = table.node_in(slot)
        if memory.rules_out(node, cost, bound) or path.holds(stack.words, top, hashed):
            height = top
            continue

        # Nothing is changed until the state is known to fit, so that it can be tried again.
        peak = max(peak, height)
        if done == allowance:
            outcome = SLICE_SPENT
            break
        is_goal = problem.test_goal(stack.words, top, node)
        count = 0 if is_goal != 0 else problem.generate(stack.words, top)
        if (
            count > len(problem.costs)
            or height + count > len(stack.costs)
            or depth == len(path.hashes)
        ):
            outcome = NEEDS_ROOM
            break
        path.extend(depth, stack.words, top, hashed)
        height, length, done = top, depth + 1, done + 1
        if is_goal != 0 or count < 0:
            outcome = AT_GOAL if is_goal == 1 else USER_ERROR
            break
        if node == ABSENT and table.size[0] < REMEMBERED + problem.goal_count:
            node = table.add_at(slot, path.words, depth, hashed)
        if node != ABSENT:
            memory.best[node], memory.rounds[node] = cost, bound

        outcome = SLICE_SPENT
        for move in range(count - 1, -1, -1):
            if depth > 0 and path.is_at(depth - 1, problem.next_states, move):
                continue
            next_cost = cost + problem.costs[move]
            left = problem.cost_left(problem.next_states, move)
            if left == FAILED:
                outcome = USER_ERROR
            elif next_cost + left <= bound:
                copy_row(stack.words, height, problem.next_states, move, path.width)
                stack.costs[unsigned(height)], stack.depths[unsigned(height)] = next_cost, length
                height += 1
            elif next_cost + left < next_bound and _is_new(
                problem, path, memory, move, next_cost, bound
            ):
                next_bound = next_cost + left
        if outcome == USER_ERROR:
            break
    return outcome, height, length, count, expanded + done, peak, bound, next_bound


@inline
def _is_new(
    problem: Problem, path: Path, memory: Memory, move: int, cost: float, bound: float
) -> bool:
    """Whether a move that this round cuts off could be of use to the next."""
    hashed = memory.table.hash_of(problem.next_states, move)
    node = memory.table.node_in(memory.table.probe(problem.next_states, move, hashed))
    return not (
        memory.rules_out(node, cost, bound) or path.holds(problem.next_states, move, hashed)
    )


@kernel
def rechain(path: Path, length: int) -> None:
    """Chain the first `length` states of a path whose chains are empty."""
    for depth in range(length):
        path.extend(depth, path.words, depth, path.hashes[depth])
