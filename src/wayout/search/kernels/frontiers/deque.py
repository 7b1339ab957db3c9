"""The frontier of BFS and DFS."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.search.kernels.frontiers.frontier import FIRST_CAPACITY, Frontier
from wayout.search.kernels.growth import doubled


@record
class Deque(Frontier):
    """A queue in a circular buffer, or a stack if `newest_first`. It ignores priorities."""

    entries: NDArray[np.int64]  # The length is a power of two.
    newest_first: bool
    front: int = 0  # The position of the oldest entry.
    size: int = 0

    is_ordered = False

    @classmethod
    def empty(cls, newest_first: bool) -> "Deque":
        return cls(np.zeros(FIRST_CAPACITY, np.int64), newest_first)

    def grow(self) -> None:
        entries = doubled(self.entries)
        wrapped = max(self.front + self.size - len(self.entries), 0)
        entries[len(self.entries) :][:wrapped] = self.entries[:wrapped]
        self.entries = entries

    @inline
    def clear(self, least_priority: float) -> None:
        self.front = self.size = 0

    @inline
    def has_room(self, pushes: int) -> bool:
        return self.size + pushes < len(self.entries)

    @inline
    def push(self, entry: int, priority: float) -> None:
        self.entries[unsigned((self.front + self.size) & (len(self.entries) - 1))] = entry
        self.size += 1

    @inline
    def pop(self) -> Any:
        self.size -= 1
        if self.newest_first:
            return self.entries[unsigned(self.size)]
        front = unsigned(self.front)
        self.front = (front + 1) & (len(self.entries) - 1)
        return self.entries[front]
