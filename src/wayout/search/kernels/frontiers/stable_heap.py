"""A heap that breaks every tie as the textbook's `PriorityQueue` does."""

from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.search.kernels.frontiers.buckets import END, BucketQueue
from wayout.search.kernels.frontiers.frontier import FIRST_CAPACITY, Frontier
from wayout.search.kernels.growth import doubled

RECENT_RUNS = 256
_SPREAD = 41.3  # Priorities that differ by a step, or by a part of one, seldom share a hash.
_LARGEST_HASHED = 1e15


@record
class StableHeap(Frontier):
    """A binary min-heap in which ties go to the newest entry.

    `Heap` breaks some ties arbitrarily. That will not do where the order decides the cost of the
    path, as it does in greedy search.

    The heap holds *runs*, which are linked stacks of entries that have one priority. A small hash
    table finds the newest run of a recent priority. So where ties are common, most pushes and pops
    take constant time. A run is known by its *anchor*: the slot of its oldest entry, which links
    to its newest.
    """

    priorities: NDArray[np.float64]  # These three are the heap of runs.
    serials: NDArray[np.int64]  # How many runs had been made before each.
    anchors: NDArray[np.uint32]
    entries: NDArray[np.int64]  # These two are the slots.
    next_slot: NDArray[np.uint32]  # The next in the slot's run, or in the free list.
    recent_priorities: NDArray[np.float64]  # These two are the hash table.
    recent_anchors: NDArray[np.uint32]
    size: int = 0  # In entries.
    runs: int = 0
    runs_made: int = 0
    first_free: int = END

    new_slot = cast(Any, BucketQueue.new_slot)

    @classmethod
    def empty(cls) -> Self:
        kinds = np.float64, np.int64, np.uint32, np.int64, np.uint32
        arrays: list[Any] = [np.zeros(FIRST_CAPACITY, kind) for kind in kinds]
        arrays += np.zeros(RECENT_RUNS), np.zeros(RECENT_RUNS, np.uint32)
        return cls(*arrays)

    def grow(self) -> None:
        for name in ("priorities", "serials", "anchors", "entries", "next_slot"):
            setattr(self, name, doubled(getattr(self, name)))

    @inline
    def clear(self, least_priority: float) -> None:
        self.size = self.runs = self.runs_made = self.first_free = 0
        for key in range(RECENT_RUNS):
            self.recent_anchors[key] = END

    @inline
    def has_room(self, pushes: int) -> bool:
        return self.size + pushes < len(self.entries)

    @inline
    def lower_bound(self) -> Any:
        return self.priorities[0]

    @inline
    def peek(self) -> Any:
        """The entry that is next, if there is one."""
        anchor = self.anchors[0]
        return self.entries[self.next_slot[anchor] if self.next_slot[anchor] != END else anchor]

    @inline
    def push(self, entry: int, priority: float) -> None:
        slot, key = self.new_slot(entry), _hash_of(priority)
        anchor = self.recent_anchors[key]
        if anchor != END and self.recent_priorities[key] == priority:
            self.next_slot[slot], self.next_slot[anchor] = self.next_slot[anchor], slot
            return
        self.next_slot[slot] = END
        self.recent_anchors[key], self.recent_priorities[key] = slot, priority
        self.sift_up(unsigned(self.runs), slot, priority, self.runs_made)
        self.runs += 1
        self.runs_made += 1

    @inline
    def pop(self) -> Any:
        last, hole = unsigned(self.runs - 1), 0
        entry = self.take_from(0)
        if self.runs == last:
            while 2 * hole + 1 < last:
                child = unsigned(2 * hole + 1)
                is_right = self.precedes(self.priorities[child + 1], self.serials[child + 1], child)
                child = unsigned(child + int(is_right & (child + 1 < last)))
                self.move(child, hole)
                hole = child
            self.sift_up(hole, self.anchors[last], self.priorities[last], self.serials[last])
        return entry

    @inline
    def pop_any(self) -> Any:
        """Remove whichever entry is quickest to remove."""
        return self.take_from(unsigned(self.runs - 1))

    @inline
    def take_from(self, position: int) -> Any:
        """Remove a run's newest entry. If that was its only one, the caller mends the heap."""
        anchor = unsigned(self.anchors[position])
        slot = unsigned(self.next_slot[anchor])
        if slot == END:
            slot, key = anchor, _hash_of(self.priorities[position])
            self.runs -= 1
            if self.recent_anchors[key] == anchor:
                self.recent_anchors[key] = END
        else:
            self.next_slot[anchor] = self.next_slot[slot]
        self.next_slot[slot], self.first_free = self.first_free, slot
        self.size -= 1
        return self.entries[slot]

    @inline
    def precedes(self, priority: float, serial: int, position: int) -> Any:
        other = self.priorities[position]
        return (priority < other) | ((priority == other) & (serial > self.serials[position]))

    @inline
    def move(self, position: int, to: int) -> None:
        self.priorities[to], self.serials[to] = self.priorities[position], self.serials[position]
        self.anchors[to] = self.anchors[position]

    @inline
    def sift_up(self, hole: int, anchor: int, priority: float, serial: int) -> None:
        while hole > 0:
            parent = unsigned(hole - 1) >> 1
            if not self.precedes(priority, serial, parent):
                break
            self.move(parent, hole)
            hole = parent
        self.priorities[hole], self.serials[hole], self.anchors[hole] = priority, serial, anchor


@inline
def _hash_of(priority: float) -> int:
    return unsigned(int(min(abs(priority), _LARGEST_HASHED) * _SPREAD) & (RECENT_RUNS - 1))
