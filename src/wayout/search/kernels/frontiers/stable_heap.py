"""A heap that breaks every tie as the textbook's `PriorityQueue` does."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.search.kernels.frontiers.frontier import FIRST_CAPACITY, Frontier
from wayout.search.kernels.growth import doubled


@record
class StableHeap(Frontier):
    """A binary min-heap in which ties go to the newest entry.

    `Heap` is faster, but the order of its ties is arbitrary. That will not do where the order
    decides the cost of the path, as it does in greedy search.
    """

    priorities: NDArray[np.float64]
    serials: NDArray[np.int64]  # How many entries had been pushed before each.
    entries: NDArray[np.int64]
    size: int = 0
    pushes: int = 0

    @classmethod
    def empty(cls) -> Self:
        room = FIRST_CAPACITY
        return cls(np.zeros(room), np.zeros(room, np.int64), np.zeros(room, np.int64))

    def grow(self) -> None:
        arrays = map(doubled, (self.priorities, self.serials, self.entries))
        self.priorities, self.serials, self.entries = arrays

    @inline
    def clear(self, least_priority: float) -> None:
        self.size = self.pushes = 0

    @inline
    def has_room(self, pushes: int) -> bool:
        return self.size + pushes < len(self.entries)

    @inline
    def lower_bound(self) -> Any:
        return self.priorities[0]

    @inline
    def peek(self) -> Any:
        """The entry that is next, if there is one."""
        return self.entries[0]

    @inline
    def push(self, entry: int, priority: float) -> None:
        self.sift_up(unsigned(self.size), entry, priority, self.pushes)
        self.size += 1
        self.pushes += 1

    @inline
    def pop(self) -> Any:
        first, hole = self.entries[0], 0
        self.size = last = unsigned(self.size - 1)
        while 2 * hole + 1 < last:
            child = unsigned(2 * hole + 1)
            is_right = self.precedes(self.priorities[child + 1], self.serials[child + 1], child)
            child = unsigned(child + int(is_right & (child + 1 < last)))
            self.move(child, hole)
            hole = child
        self.sift_up(hole, self.entries[last], self.priorities[last], self.serials[last])
        return first

    @inline
    def precedes(self, priority: float, serial: int, slot: int) -> Any:
        other = self.priorities[slot]
        return (priority < other) | ((priority == other) & (serial > self.serials[slot]))

    @inline
    def move(self, slot: int, to: int) -> None:
        self.priorities[to], self.serials[to] = self.priorities[slot], self.serials[slot]
        self.entries[to] = self.entries[slot]

    @inline
    def sift_up(self, hole: int, entry: int, priority: float, serial: int) -> None:
        while hole > 0:
            parent = unsigned(hole - 1) >> 1
            if not self.precedes(priority, serial, parent):
                break
            self.move(parent, hole)
            hole = parent
        self.priorities[hole], self.serials[hole], self.entries[hole] = priority, serial, entry
