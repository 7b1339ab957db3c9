"""Bucket queues, which push and pop in constant time if priorities rise in small steps."""

from dataclasses import field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.search.kernels.frontiers.frontier import FIRST_CAPACITY, Frontier
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.growth import doubled
from wayout.search.tolerances import REOPEN_TOLERANCE

END = 0  # Slot 0 holds no entry, so it can end a linked list.


@record
class BucketQueue(Frontier):
    """A ring of buckets, one for each whole priority (Dial, 1969). Each bucket is a linked stack.

    A pushed priority must be no less than the last one popped, and less than the ring's length
    above it. Ties go to the newest entry, which in A* is the nearest to the goal.
    """

    heads: NDArray[np.uint32]  # The slot of each bucket's next entry. A power of two long.
    entries: NDArray[np.int64]
    next_slot: NDArray[np.uint32]  # For each slot, the next in its bucket or in the free list.
    current: int  # The number of the bucket that is being emptied.
    first_free: int
    size: int

    @classmethod
    def empty(cls, largest_rise: float, *others: Any) -> Any:
        """A queue for priorities that are at most `largest_rise` buckets above the last popped."""
        return cls(
            np.zeros(1 << int(largest_rise).bit_length(), np.uint32),
            np.zeros(FIRST_CAPACITY, np.int64),
            np.zeros(FIRST_CAPACITY, np.uint32),
            0,
            END,
            0,
            *others,
        )

    def grow(self) -> None:
        self.entries, self.next_slot = doubled(self.entries), doubled(self.next_slot)

    @inline
    def bucket_of(self, priority: float) -> int:
        return int(priority)

    @inline
    def clear(self, least_priority: float) -> None:
        for bucket in range(len(self.heads)):
            self.heads[bucket] = END
        self.current, self.first_free, self.size = self.bucket_of(least_priority), END, 0

    @inline
    def has_room(self, pushes: int) -> bool:
        return self.size + pushes < len(self.entries)

    @inline
    def lower_bound(self) -> Any:
        """No waiting entry has a lower priority."""
        return self.current

    @inline
    def peek(self) -> Any:
        """The next entry of the current bucket, or 0 if that is empty."""
        return self.entries[self.heads[unsigned(self.current & (len(self.heads) - 1))]]

    @inline
    def new_slot(self, entry: int) -> int:
        self.size += 1
        slot = unsigned(self.first_free)
        if slot == END:  # With no gaps to fill, the entries occupy the first slots.
            slot = unsigned(self.size)
        else:
            self.first_free = self.next_slot[slot]
        self.entries[slot] = entry
        return slot

    @inline
    def push(self, entry: int, priority: float) -> None:
        slot = self.new_slot(entry)
        bucket = unsigned(self.bucket_of(priority) & (len(self.heads) - 1))
        self.next_slot[slot] = self.heads[bucket]
        self.heads[bucket] = slot

    @inline
    def pop(self) -> Any:
        return self.entries[self.pop_slot()]

    @inline
    def pop_slot(self) -> Any:
        bucket = unsigned(self.current & (len(self.heads) - 1))
        while self.heads[bucket] == END:
            self.current += 1
            bucket = unsigned(self.current & (len(self.heads) - 1))
        slot = self.heads[bucket]
        self.heads[bucket] = self.next_slot[slot]
        self.next_slot[slot] = self.first_free
        self.first_free = slot
        self.size -= 1
        return slot


@record
class CheckedBucketQueue(BucketQueue):
    """For a space whose costs are not known in advance. It refuses a priority that does not fit."""

    @inline
    def accepts(self, priority: float) -> Any:
        is_in_ring = self.current <= priority < self.current + len(self.heads)
        return is_in_ring and priority == int(priority)

    def as_heap(self) -> Heap:
        """Move the entries into a heap."""
        heap = Heap.empty()
        while len(heap.entries) <= len(self.entries):
            heap.grow()
        _move_entries(self, heap)
        return heap


@record
class ScaledBucketQueue(BucketQueue):
    """Buckets for real priorities, each narrower than the cheapest move (Dinitz, 1978).

    No entry of a bucket can then improve another, so Dijkstra's algorithm may take them in any
    order. That is not true of A*, where a move can leave the priority unchanged.
    """

    buckets_per_cost: float

    @inline
    def bucket_of(self, priority: float) -> int:
        return int(priority * self.buckets_per_cost)

    @inline
    def lower_bound(self) -> Any:
        return self.current / self.buckets_per_cost


@record
class FIFOBucketQueue(ScaledBucketQueue):
    """Narrow buckets for A* with real priorities. Each bucket is a queue.

    The order within a bucket is only approximate, so a state is sometimes closed too early, and
    must be reopened. A search with this frontier is over only when `lower_bound` says so. First in,
    first out keeps reopening rare. With stacks, nearly equal costs can make it exponential.

    The exception is a new state that ties with its parent, which goes to the front. The search then
    crosses a region where the heuristic is exact in a line, and does not fill it.
    """

    # The slot of each bucket's last entry, unless the bucket is empty.
    tails: NDArray[np.uint32] = field(init=False)
    priorities: NDArray[np.float64] = field(init=False)  # For each slot.
    last_priority: float = 0.0

    is_exact = False

    def __post_init__(self) -> None:
        self.tails, self.priorities = np.zeros_like(self.heads), np.zeros(len(self.entries))

    def grow(self) -> None:
        self.priorities = doubled(self.priorities)
        BucketQueue.grow(self)

    @inline
    def push(self, entry: int, priority: float) -> None:
        self.push_successor(entry, priority, False)

    @inline
    def push_successor(self, entry: int, priority: float, is_new: bool) -> None:
        slot = self.new_slot(entry)
        self.priorities[slot] = priority
        # Rounding can put a priority just below the current bucket.
        bucket = unsigned(max(self.bucket_of(priority), self.current) & (len(self.heads) - 1))
        head = self.heads[bucket]
        if priority <= self.last_priority * (1 + REOPEN_TOLERANCE) and is_new and head != END:
            self.next_slot[slot], self.heads[bucket] = head, slot
            return
        self.next_slot[slot] = END
        self.next_slot[self.tails[bucket] if head != END else END] = slot
        self.heads[bucket] = head if head != END else slot
        self.tails[bucket] = slot

    @inline
    def pop(self) -> Any:
        slot = self.pop_slot()
        self.last_priority = self.priorities[slot]
        return self.entries[slot]


@kernel
def _move_entries(buckets: BucketQueue, heap: Heap) -> None:
    heap.clear(-1.0)
    while buckets.size > 0:
        entry = buckets.pop()
        heap.push(entry, float(buckets.current))
