"""The arrays of a search that keeps every state, and their growth within the memory limit."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.search.algorithms import DIJKSTRA, Algorithm
from wayout.search.budget import Budget
from wayout.search.compiled.cross_check import cross_check
from wayout.search.compiled.expander import (
    CompiledExpander,
    CompiledGoals,
    CompiledHeuristic,
    expand_level,
    price_path,
)
from wayout.search.compiled.functions import UserFunctions
from wayout.search.compiled.program import Program
from wayout.search.compiled.table import (
    MOST_SLOTS,
    StateTable,
    add_states,
    capacity_of,
    find_state,
    rehash,
)
from wayout.search.kernels.beam import BeamSearch
from wayout.search.kernels.best_first import BestFirstSearch, best_first
from wayout.search.kernels.frontiers.frontier import Frontier
from wayout.search.kernels.growth import chunks, enlarged
from wayout.search.kernels.nodes import CLOSED, ParentNodeStore
from wayout.search.kernels.progress import NEEDS_HEAP, USER_ERROR, Progress
from wayout.search.kernels.slices import SLICE, TRACED_SLICE, final_status, run_in_slices
from wayout.search.kernels.weighted import WeightedSearch
from wayout.search.result import Status
from wayout.search.space import State

_FIRST_SLOTS = 1 << 10


class StateStore:
    """A table of states that begins with the goals and the starts, and grows on demand."""

    # With fewer slots than this the table grows fourfold, as rehashing matters more than memory.
    _quadruples_below = 0

    def __init__(self, program: Program, starts: Sequence[State], budget: Budget) -> None:
        self.program = program
        self.budget = budget
        self.progress = Progress()
        self._node_stores: list[ParentNodeStore] = []
        functions = program.functions
        start_words = program.layout.checked_words(starts, "start")
        slots = max(_FIRST_SLOTS, 1 << (2 * (functions.goal_count + len(starts))).bit_length())
        self.table = StateTable.empty(functions.width, slots)
        self.expander = CompiledExpander(functions, self.table, self.progress)
        add_states(self.table, np.concatenate([program.goal_words, start_words]))
        rows = start_words.reshape(len(starts), -1)
        self.starts = np.array([self.node_of(words) for words in rows], np.int64)

    def node_of(self, words: NDArray[np.int64]) -> int:
        return find_state(self.table, words)

    def states_at(self, nodes: Any) -> list[State]:
        return self.program.layout.states_of(self.table.rows()[nodes])

    def closed_in(self, nodes: ParentNodeStore) -> NDArray[np.intp]:
        return np.flatnonzero((nodes.marks[: self.table.size] & CLOSED).astype(bool))

    def cost_along(self, path: Sequence[int], initial_cost: float) -> float:
        """What the successor function says that these nodes cost: infinity if they are no path."""
        nodes, steps, done = np.array(path, np.int64), np.empty(len(path) - 1), 0
        functions = self.program.functions
        while (done := done + price_path(self.expander, nodes[done:], steps[done:])) < len(steps):
            self._raise_any_user_error()
            functions.resize_buffer(2 * functions.move_count)
        return reduce(add, steps.tolist(), initial_cost)

    def level_sizes(self) -> list[int]:
        """Search breadth first, and count the states at each depth."""
        sizes = []
        while self.table.size > self.progress.expanded:
            sizes.append(self.table.size - self.progress.expanded)
            if self._run_level(self.table.size) is Status.GAVE_UP:
                raise self.budget.error()
        cross_check(self.program, self.table.rows(), range(self.table.size))
        return sizes

    def _run_level(self, level_end: int) -> Status:
        return run_in_slices(
            lambda allowance: expand_level(self.expander, level_end, allowance),
            self._make_room,
            self.progress,
            self.budget,
            paced=True,
        )

    def _raise_any_user_error(self) -> None:
        if self.progress.outcome == USER_ERROR:
            self.program.raise_user_error(self.table.rows()[self.progress.state])

    def _make_room(self) -> bool:
        self._raise_any_user_error()
        try:
            return self._grow()
        except MemoryError:
            self.budget.note_no_memory()
            return False

    def _grow(self) -> bool:
        """Grow whatever is too small for the last expansion, if the budget allows."""
        return self._grow_for(self.program.functions)

    def _grow_frontier(self, frontier: Any, moves: int) -> bool:
        if not frontier.has_room(moves):
            if not self._may_add(2 * frontier.nbytes()):
                return False
            frontier.grow()
        return True

    def _grow_for(self, functions: UserFunctions) -> bool:
        moves = functions.move_count
        if moves > len(functions.costs):
            if not self._may_add(16 * moves * (functions.width + 2)):
                return False
            functions.resize_buffer(2 * moves)
        return self.table.has_room(moves) or self._grow_table()

    def _arrays(self) -> list[NDArray[Any]]:
        """Those that grow with the table."""
        arrays = [self.table.words, self.table.slots]
        for nodes in self._node_stores:
            arrays += nodes.marks, nodes.costs, nodes.parents
        return arrays

    def _bytes_held(self) -> int:
        return sum(array.nbytes for array in (*self._arrays(), self.program.functions.next_states))

    def _may_add(self, extra: int) -> bool:
        return self.budget.allows_memory(self._bytes_held() + extra)

    def _grow_table(self) -> bool:
        table = self.table
        slots, size = 2 * len(table.slots), sum(array.nbytes for array in self._arrays())
        if slots > MOST_SLOTS:
            raise MemoryError
        if not self._may_add(size):
            return False
        if slots < self._quadruples_below and self._may_add(3 * size):
            slots *= 2
        # The old slots are freed first, so that the peak is no more than what is held afterwards.
        table.slots = np.zeros(0, np.uint32)
        self._grow_arrays(capacity_of(slots))
        table.slots = np.zeros(slots, np.uint32)
        for chunk in chunks(table.size):
            if self.budget.is_late():
                return False
            rehash(table, chunk.start, chunk.stop)
        return True

    def _grow_arrays(self, capacity: int) -> None:
        self.table.words = enlarged(self.table.words, capacity * self.table.width)
        for nodes in self._node_stores:
            nodes.costs = enlarged(nodes.costs, capacity)
            nodes.parents = enlarged(nodes.parents, capacity)
            nodes.marks = enlarged(nodes.marks, capacity)

    def _add_node_store(self) -> ParentNodeStore:
        """One that grows with the table."""
        nodes = ParentNodeStore.empty(capacity_of(len(self.table.slots)), np.float64)
        self._node_stores.append(nodes)
        return nodes


class CompiledSearch(StateStore):
    """A best-first search. Besides the states, it keeps the path to each and a frontier.

    With a `max_cost` it does not stop at a goal, but closes every state within that cost.
    """

    _quadruples_below = 1 << 21

    def __init__(
        self,
        program: Program,
        starts: Sequence[State],
        budget: Budget,
        frontier: Frontier,
        max_cost: float | None = None,
        initial_costs: Sequence[float] | None = None,
        algorithm: Algorithm = DIJKSTRA,
    ) -> None:
        super().__init__(program, starts, budget)
        self.nodes = self._add_node_store()
        goals = CompiledGoals(
            self.expander, np.inf if max_cost is None else max_cost, max_cost is None
        )
        heuristic = CompiledHeuristic(self.expander)
        parts = self.expander, heuristic, goals, frontier, self.nodes, self.progress
        self._search = BestFirstSearch(*parts)
        if algorithm.width:
            self._search = BeamSearch(*parts, algorithm.width)
        elif algorithm.is_suboptimal:
            self._search = WeightedSearch(*parts, algorithm.weight)
        is_guided = algorithm.uses_heuristic and len(starts) > 1
        self._search.start_from_all(self.starts, initial_costs, is_guided)
        self._raise_any_user_error()

    def run(self, on_slice: Callable[[NDArray[np.int64]], None] | None = None) -> Status:
        """Search to the end. `on_slice` is given the nodes that each slice has expanded."""
        trace, progress = np.empty(TRACED_SLICE if on_slice else 0, np.int64), self.progress

        def advance(allowance: int) -> None:
            before = progress.expanded
            best_first(self._search, allowance, trace)
            if on_slice and progress.expanded > before and progress.outcome != USER_ERROR:
                on_slice(trace[: progress.expanded - before])

        size = len(trace) or SLICE
        status = run_in_slices(advance, self._make_room, progress, self.budget, size, paced=True)
        return final_status(self._search, status, self.budget)

    def cross_check(self) -> None:
        cross_check(self.program, self.table.rows(), self.closed_in(self.nodes))

    def path_to(self, node: int) -> list[State]:
        return self.states_at(self.nodes.path_to(node))

    def _grow(self) -> bool:
        frontier = self._search.frontier
        if self.progress.outcome == NEEDS_HEAP:
            self._search.frontier = frontier.as_heap()
        elif not self._grow_frontier(frontier, self.program.functions.move_count):
            return False
        return super()._grow()

    def _bytes_held(self) -> int:
        return super()._bytes_held() + int(self._search.frontier.nbytes())
