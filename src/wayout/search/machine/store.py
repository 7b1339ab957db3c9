"""The arrays of a search that keeps every state, and their growth within the memory limit."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.search.budget import Budget
from wayout.search.frontiers import Frontier, as_heap
from wayout.search.growth import chunks, enlarged
from wayout.search.machine.exploring import Progress, Tree, explore, plant
from wayout.search.machine.problem import AT_GOAL, EXHAUSTED, NEEDS_HEAP, NEEDS_ROOM, USER_ERROR
from wayout.search.machine.program import Program
from wayout.search.machine.table import (
    MOST_SLOTS,
    Table,
    add_states,
    capacity_of,
    find_state,
    rehash,
)
from wayout.search.result import Status
from wayout.search.space import State

SLICE = 1 << 18
TRACED_SLICE = 1 << 12

_FIRST_SLOTS = 1 << 10


def slots_for(states: int) -> int:
    return max(_FIRST_SLOTS, 1 << (2 * states).bit_length())


class Store:
    """A table of states that begins with the goals and the starts, and grows on demand."""

    _quadruples_below = 0  # Slots. Below this, memory matters less than the time to rehash.

    def __init__(self, program: Program, starts: Sequence[State], budget: Budget) -> None:
        self.program = program
        self.problem = program.problem
        self.budget = budget
        self._start_words = program.layout.checked_words(starts, "start")
        self.table = Table.empty(
            self.problem.width, slots_for(self.problem.goal_count + len(starts))
        )
        add_states(self.table, np.concatenate([program.goal_words, self._start_words]))

    def node_of(self, words: NDArray[np.int64]) -> int:
        return find_state(self.table, words)

    def make_room(self, moves: int) -> bool:
        """Grow whatever is too small for an expansion of this many moves. False if it may not."""
        try:
            if moves > len(self.problem.costs):
                if not self._may_add(16 * moves * (self.problem.width + 2)):
                    return False
                self.problem = self.problem.with_room_for(2 * moves)
            return bool(self.table.can_take(moves)) or self._grow_table()
        except MemoryError:
            return False

    def _arrays(self) -> list[NDArray[Any]]:
        """Those that grow with the table."""
        return [self.table.words, self.table.slots]

    def _bytes_held(self) -> int:
        return sum(array.nbytes for array in (*self._arrays(), self.problem.next_states))

    def _may_add(self, extra: int) -> bool:
        return self.budget.allows_memory(self._bytes_held() + extra)

    def _grow_table(self) -> bool:
        slots, size = 2 * len(self.table.slots), sum(array.nbytes for array in self._arrays())
        if slots > MOST_SLOTS or not self._may_add(size):
            return False
        if slots < self._quadruples_below and self._may_add(3 * size):
            slots *= 2
        # The old slots go first, so that the peak is no more than what is held afterwards.
        self.table = self.table._replace(slots=np.zeros(0, np.uint32))
        self._grow_arrays(capacity_of(slots))
        self.table = self.table._replace(slots=np.zeros(slots, np.uint32))
        for chunk in chunks(int(self.table.size[0])):
            if self.budget.is_late():
                return False
            rehash(self.table, chunk.start, chunk.stop)
        return True

    def _grow_arrays(self, capacity: int) -> None:
        self.table = self.table._replace(
            words=enlarged(self.table.words, capacity * self.table.width)
        )


class Exploration(Store):
    """A store that also keeps the way to each state, and a frontier."""

    _quadruples_below = 1 << 21

    def __init__(
        self, program: Program, starts: Sequence[State], budget: Budget, frontier: Frontier
    ) -> None:
        super().__init__(program, starts, budget)
        capacity = capacity_of(len(self.table.slots))
        self.tree = Tree(
            np.zeros(capacity), np.zeros(capacity, np.uint32), np.zeros(capacity, np.uint8)
        )
        while not frontier.has_room(len(starts)):
            frontier = frontier.grown()
        self._frontier = frontier
        rows = self._start_words.reshape(len(starts), -1)
        self.starts = np.array([self.node_of(words) for words in rows], np.int64)
        self._progress: Progress = plant(self.tree, frontier, self.starts)
        self.status = Status.GAVE_UP

    @property
    def node(self) -> int:
        """The last node that was expanded."""
        return self._progress[1]

    @property
    def counts(self) -> tuple[int, int]:
        """States expanded, and the peak frontier."""
        return self._progress[3], self._progress[5]

    def run(self, max_cost: float, traced: bool) -> Iterator[NDArray[np.int64]]:
        """Search to the end, and set `status`. If `traced`, yield each slice's expanded nodes."""
        trace = np.empty(TRACED_SLICE if traced else 0, np.int64)
        while True:
            before = self.counts[0]
            allowance = self.budget.allowance(before, len(trace) or SLICE, paced=True)
            self._progress = explore(
                self.problem,
                self.table,
                self.tree,
                self._frontier,
                max_cost,
                self._progress,
                allowance,
                trace,
            )
            outcome, node, moves, expanded, _, _ = self._progress
            if outcome == USER_ERROR:
                self.program.raise_user_error(self.table.rows()[node])
            if traced and expanded > before:
                yield trace[: expanded - before]
            if outcome in (AT_GOAL, EXHAUSTED):
                self.status = Status.FOUND if outcome == AT_GOAL else Status.NO_PATH
                return
            if outcome == NEEDS_HEAP:
                self._frontier = as_heap(self._frontier)  # type: ignore[arg-type]
            elif not (self.make_room(moves) if outcome == NEEDS_ROOM else allowance):
                return

    def make_room(self, moves: int) -> bool:
        try:
            if not self._frontier.has_room(moves):
                if not self._may_add(2 * self._frontier_bytes()):
                    return False
                self._frontier = self._frontier.grown()
        except MemoryError:
            return False
        return super().make_room(moves)

    def path_to(self, node: int) -> list[State]:
        nodes, parent_of = [node], self.tree.parents.item
        while (parent := parent_of(nodes[-1])) != nodes[-1]:
            nodes.append(parent)
        return self.program.layout.states_of(self.table.rows()[nodes[::-1]])

    def _frontier_bytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in self._frontier)

    def _arrays(self) -> list[NDArray[Any]]:
        return [*super()._arrays(), *self.tree]

    def _bytes_held(self) -> int:
        return super()._bytes_held() + self._frontier_bytes()

    def _grow_arrays(self, capacity: int) -> None:
        super()._grow_arrays(capacity)
        for name in Tree._fields:
            self.tree = self.tree._replace(**{name: enlarged(getattr(self.tree, name), capacity)})
