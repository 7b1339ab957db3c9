"""The frontier that suits any priorities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.search.kernels.frontiers.frontier import FIRST_CAPACITY, Frontier
from wayout.search.kernels.growth import doubled

ARITY = 4


@record
class Heap(Frontier):
    """A 4-ary min-heap, with a stack for ties.

    An entry whose priority equals the last one popped goes on the stack, and so comes out next.
    That breaks ties towards the goal, and the many moves that leave A*'s priority unchanged never
    touch the heap.
    """

    priorities: NDArray[np.float64]
    entries: NDArray[np.int64]
    ties: NDArray[np.int64]
    last_priority: float = 0.0
    size: int = 0  # The ties are not counted.
    tie_count: int = 0

    @classmethod
    def empty(cls, room: int = 0) -> "Heap":
        slots = FIRST_CAPACITY + room
        return cls(np.empty(slots), np.empty(slots, np.int64), np.empty(slots, np.int64))

    def grow(self) -> None:
        arrays = map(doubled, (self.priorities, self.entries, self.ties))
        self.priorities, self.entries, self.ties = arrays

    @inline
    def clear(self, least_priority: float) -> None:
        self.size = self.tie_count = 0
        self.last_priority = least_priority

    @inline
    def has_room(self, pushes: int) -> bool:
        return self.size + self.tie_count + pushes + ARITY < len(self.entries)

    @inline
    def is_empty(self) -> bool:
        return self.size + self.tie_count == 0

    @inline
    def next_priority(self) -> Any:
        return self.last_priority if self.tie_count > 0 else self.priorities[0]

    lower_bound = next_priority  # The name under which the bucket queues have it.

    @inline
    def push(self, entry: int, priority: float) -> None:
        if priority == self.last_priority:
            self.ties[unsigned(self.tie_count)] = entry
            self.tie_count += 1
        else:
            self.sift_up(unsigned(self.size), entry, priority)
            self.size += 1

    @inline
    def pop(self) -> Any:
        if self.tie_count > 0:
            self.tie_count -= 1
            return self.ties[unsigned(self.tie_count)]
        cheapest, self.last_priority = self.entries[0], self.priorities[0]
        self.size = size = unsigned(self.size - 1)
        last_entry, priority_of_last = self.entries[size], self.priorities[size]
        for absent_child in range(ARITY - 1):
            self.priorities[size + absent_child] = np.inf
        # The last entry nearly always belongs near the bottom. So the hole sinks all the way with
        # no comparison against that entry, which then rises from there (Floyd, 1964).
        hole = 0
        while ARITY * hole + 1 < size:
            child = self.least_of_four(unsigned(ARITY * hole + 1))
            self.priorities[hole] = self.priorities[child]
            self.entries[hole] = self.entries[child]
            hole = child
        self.sift_up(hole, last_entry, priority_of_last)
        return cheapest

    @inline
    def least_of_four(self, first: int) -> int:
        """The slot of least priority. It uses arithmetic, as a branch could not be predicted."""
        a, b = self.priorities[first], self.priorities[first + 1]
        c, d = self.priorities[first + 2], self.priorities[first + 3]
        left, right = int(b < a), 2 + int(d < c)
        return unsigned(first + left + (right - left) * (min(c, d) < min(a, b)))

    @inline
    def sift_up(self, hole: int, entry: int, priority: float) -> None:
        while hole > 0:
            parent = unsigned(hole - 1) // ARITY
            if self.priorities[parent] < priority:
                break
            self.priorities[hole] = self.priorities[parent]
            self.entries[hole] = self.entries[parent]
            hole = parent
        self.priorities[hole] = priority
        self.entries[hole] = entry
