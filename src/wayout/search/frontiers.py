"""The kernels' frontiers: states that are reached but not yet expanded, each as one integer.

All have the same verbs, and a search kernel is compiled for the one that it is given: the
frontier is what makes it BFS, DFS or best-first. None can change an entry. A state that is reached
more cheaply is pushed again, and the kernel skips the stale entry when it comes up.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.search.growth import doubled

FIRST_CAPACITY = 1024

# Slots of a frontier's `counters`.
SIZE = 0
FRONT = 1  # Line: where the oldest entry is. Buckets: the priority being emptied.
VACANT = 2  # Buckets: the first slot on the free list.
TIED = 3  # Heap: how many entries are on its stack.

END = 0  # Slot 0 holds no entry, and ends a linked list.
ARITY = 4


def _counters() -> NDArray[np.int64]:
    return np.zeros(4, np.int64)


class Line(NamedTuple):
    """A queue, or a stack if `newest_first`, in a circular buffer. It ignores priorities."""

    entries: NDArray[Any]  # The length is a power of two.
    counters: NDArray[Any]
    newest_first: bool

    @classmethod
    def empty(cls, newest_first: bool) -> "Line":
        return cls(np.zeros(FIRST_CAPACITY, np.int64), _counters(), newest_first)

    def grown(self) -> "Line":
        entries = doubled(self.entries)
        wrapped = max(self.counters[FRONT] + self.counters[SIZE] - len(self.entries), 0)
        entries[len(self.entries) :][:wrapped] = self.entries[:wrapped]
        return self._replace(entries=entries)

    @inline
    def clear(self, priority: float) -> None:
        self.counters[SIZE] = 0
        self.counters[FRONT] = 0

    @inline
    def is_ordered(self) -> bool:
        return False

    @inline
    def accepts(self, priority: float) -> Any:
        return True

    @inline
    def has_room(self, pushes: int) -> Any:
        return self.counters[SIZE] + pushes < len(self.entries)

    @inline
    def push(self, entry: int, priority: float) -> None:
        self.entries[
            unsigned((self.counters[FRONT] + self.counters[SIZE]) & (len(self.entries) - 1))
        ] = entry
        self.counters[SIZE] += 1

    @inline
    def pop(self) -> Any:
        self.counters[SIZE] -= 1
        if self.newest_first:
            return self.entries[unsigned(self.counters[SIZE])]
        front = unsigned(self.counters[FRONT])
        self.counters[FRONT] = (front + 1) & (len(self.entries) - 1)
        return self.entries[front]


class Buckets(NamedTuple):
    """A ring of last-in-first-out buckets, one for each whole priority (Dial, 1969).

    A pushed priority must be no less than the last one popped, and less than a ring's length above
    it. Ties go to the newest entry, which is nearest the goal.
    """

    newest: NDArray[Any]  # For each bucket, its newest entry's slot. The length is a power of two.
    entries: NDArray[Any]
    older: NDArray[Any]  # For each slot, the next in its bucket, or on the free list.
    counters: NDArray[Any]

    @classmethod
    def empty(cls, ring: int) -> "Buckets":
        slots = FIRST_CAPACITY
        return cls(
            np.zeros(ring, np.uint32),
            np.zeros(slots, np.int64),
            np.zeros(slots, np.uint32),
            _counters(),
        )

    def grown(self) -> "Buckets":
        return self._replace(entries=doubled(self.entries), older=doubled(self.older))

    @inline
    def clear(self, priority: float) -> None:
        for bucket in range(len(self.newest)):
            self.newest[bucket] = END
        self.counters[SIZE] = 0
        self.counters[FRONT] = int(priority)
        self.counters[VACANT] = END

    @inline
    def is_ordered(self) -> bool:
        return True

    @inline
    def accepts(self, priority: float) -> Any:
        front = self.counters[FRONT]
        return front <= priority < front + len(self.newest) and priority == int(priority)

    @inline
    def has_room(self, pushes: int) -> Any:
        return self.counters[SIZE] + pushes < len(self.entries)

    @inline
    def push(self, entry: int, priority: float) -> None:
        self.counters[SIZE] += 1
        slot = unsigned(self.counters[VACANT])
        if slot == END:  # With no gaps to fill, the entries are in the first slots.
            slot = unsigned(self.counters[SIZE])
        else:
            self.counters[VACANT] = self.older[slot]
        bucket = unsigned(int(priority) & (len(self.newest) - 1))
        self.entries[slot] = entry
        self.older[slot] = self.newest[bucket]
        self.newest[bucket] = slot

    @inline
    def pop(self) -> Any:
        bucket = unsigned(self.counters[FRONT] & (len(self.newest) - 1))
        while self.newest[bucket] == END:
            self.counters[FRONT] += 1
            bucket = unsigned(self.counters[FRONT] & (len(self.newest) - 1))
        slot = self.newest[bucket]
        self.newest[bucket] = self.older[slot]
        self.older[slot] = self.counters[VACANT]
        self.counters[VACANT] = slot
        self.counters[SIZE] -= 1
        return self.entries[slot]


class Bands(NamedTuple):
    """Buckets for any costs, each narrower than the cheapest step (Dinitz, 1978).

    No entry of a band can then improve another, so Dijkstra's algorithm may take them in any order.
    """

    buckets: Buckets
    per_cost: float  # How many bands a cost of 1 spans.

    def grown(self) -> "Bands":
        return self._replace(buckets=self.buckets.grown())

    @inline
    def clear(self, priority: float) -> None:
        self.buckets.clear(priority * self.per_cost)

    @inline
    def is_ordered(self) -> bool:
        return True

    @inline
    def has_room(self, pushes: int) -> Any:
        return self.buckets.has_room(pushes)

    @inline
    def push(self, entry: int, priority: float) -> None:
        self.buckets.push(entry, priority * self.per_cost)

    @inline
    def pop(self) -> Any:
        return self.buckets.pop()


class Heap(NamedTuple):
    """A 4-ary heap for any priorities, with a stack in front of it.

    An entry that ties with the last one popped goes on the stack, and so comes out next. That
    breaks ties towards the goal, and spares the heap the many steps that keep A*'s estimate.
    """

    priorities: NDArray[Any]
    entries: NDArray[Any]
    stack: NDArray[Any]
    current: NDArray[Any]  # One item: the last priority popped.
    counters: NDArray[Any]

    @classmethod
    def empty(cls, room: int = 0) -> "Heap":
        slots = FIRST_CAPACITY + room
        return cls(
            np.empty(slots),
            np.empty(slots, np.int64),
            np.empty(slots, np.int64),
            np.zeros(1),
            _counters(),
        )

    def grown(self) -> "Heap":
        return self._replace(
            priorities=doubled(self.priorities),
            entries=doubled(self.entries),
            stack=doubled(self.stack),
        )

    @inline
    def clear(self, priority: float) -> None:
        self.counters[SIZE] = 0
        self.counters[TIED] = 0
        self.current[0] = priority

    @inline
    def is_ordered(self) -> bool:
        return True

    @inline
    def accepts(self, priority: float) -> Any:
        return True

    @inline
    def has_room(self, pushes: int) -> Any:
        return self.counters[SIZE] + self.counters[TIED] + pushes + ARITY < len(self.entries)

    @inline
    def push(self, entry: int, priority: float) -> None:
        if priority == self.current[0]:
            self.stack[unsigned(self.counters[TIED])] = entry
            self.counters[TIED] += 1
        else:
            self.rise(unsigned(self.counters[SIZE]), entry, priority)
            self.counters[SIZE] += 1

    @inline
    def pop(self) -> Any:
        if self.counters[TIED] > 0:
            self.counters[TIED] -= 1
            return self.stack[unsigned(self.counters[TIED])]
        cheapest = self.entries[0]
        self.current[0] = self.priorities[0]
        self.counters[SIZE] -= 1
        size = unsigned(self.counters[SIZE])
        last_entry, last_priority = self.entries[size], self.priorities[size]
        for absent_child in range(ARITY - 1):
            self.priorities[size + absent_child] = np.inf
        # The last entry nearly always belongs near the bottom, so the hole sinks all the way
        # without comparing against it, and the entry then rises from there (Floyd, 1964).
        hole = 0
        while ARITY * hole + 1 < size:
            child = self.least_of_four(unsigned(ARITY * hole + 1))
            self.priorities[hole] = self.priorities[child]
            self.entries[hole] = self.entries[child]
            hole = child
        self.rise(hole, last_entry, last_priority)
        return cheapest

    @inline
    def is_empty(self) -> Any:
        return self.counters[SIZE] + self.counters[TIED] == 0

    @inline
    def last_priority(self) -> Any:
        return self.current[0]

    @inline
    def next_priority(self) -> Any:
        return self.current[0] if self.counters[TIED] > 0 else self.priorities[0]

    @inline
    def least_of_four(self, first: int) -> int:
        """The slot of least priority, by arithmetic: a branch here could not be predicted."""
        a, b = self.priorities[first], self.priorities[first + 1]
        c, d = self.priorities[first + 2], self.priorities[first + 3]
        left, right = int(b < a), 2 + int(d < c)
        return unsigned(first + left + (right - left) * (min(c, d) < min(a, b)))

    @inline
    def rise(self, hole: int, entry: int, priority: float) -> None:
        while hole > 0:
            parent = unsigned(hole - 1) // ARITY
            if self.priorities[parent] < priority:
                break
            self.priorities[hole] = self.priorities[parent]
            self.entries[hole] = self.entries[parent]
            hole = parent
        self.priorities[hole] = priority
        self.entries[hole] = entry


Frontier = Line | Buckets | Heap


def as_heap(buckets: Buckets) -> Heap:
    """Empty `buckets` into a heap, for a search that has met a priority which they cannot take."""
    heap = Heap.empty()
    while len(heap.entries) <= len(buckets.entries):
        heap = heap.grown()
    _pour(buckets, heap)
    return heap


@kernel
def _pour(buckets: Buckets, heap: Heap) -> None:
    heap.clear(-1.0)
    while buckets.counters[SIZE] > 0:
        entry = buckets.pop()
        heap.push(entry, float(buckets.counters[FRONT]))
