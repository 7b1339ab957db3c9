"""A heap-on-top, or hot, queue (Cherkassky, Goldberg and Silverstein, 1997)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, prefetch, record, unsigned
from wayout.search.kernels.frontiers.frontier import Frontier
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.growth import doubled
from wayout.search.kernels.nodes import NodeStore

SMALL_HEAP = 32  # So few entries are not worth a search for the next bucket that has any.
LAST_BUCKET = 2.0**60
CHUNK = 16  # Slots, which fill a cache line. The first links to the bucket's previous chunk.
FIRST_CHUNKS = 64
EMPTY = 0  # Chunk 0 is never used.


@record
class HotQueue(Frontier):
    """The frontier of Dijkstra's algorithm for any range of costs.

    Nodes wait unsorted in a ring of buckets, and move into a heap when their bucket is next, so the
    heap stays small. One that is too near or too far for the ring goes straight into the heap.

    A bucket holds only nodes, in four bytes each. A node's priority is its cost in the store, so
    one that has been closed since it was pushed never reaches the heap.
    """

    expander: Any  # It also has `state_of(node)` and `prefetch_around(nodes, node)`.
    nodes: NodeStore
    buckets_per_cost: float
    ends: NDArray[np.uint32]  # For each bucket, the slot after its last. A power of two long.
    slots: NDArray[np.uint32]
    heap: Heap
    sorts: bool  # False if a bucket is narrower than any move, so its order does not matter.
    current: int = 0  # The number of the last bucket that was moved into the heap.
    size: int = 0  # Of the ring.
    first_free: int = EMPTY  # The free chunks make a linked list too,
    first_unused: int = CHUNK  # and those from here on have never been used.

    @classmethod
    def over(
        cls, expander: Any, nodes: NodeStore, buckets: int, per_cost: float, sorts: bool
    ) -> "HotQueue":
        slots = np.zeros(FIRST_CHUNKS * CHUNK, np.uint32)
        ends, heap = np.zeros(buckets, np.uint32), Heap.empty(room=len(slots))
        return cls(expander, nodes, per_cost, ends, slots, heap, sorts)

    def grow(self) -> None:
        """Little of the heap is ever in use, so the rest is left untouched and takes no memory."""
        self.slots, full = doubled(self.slots), self.heap
        self.heap = heap = Heap.empty(room=len(self.slots))
        heap.size, heap.tie_count, heap.last_priority = (
            full.size,
            full.tie_count,
            full.last_priority,
        )
        heap.priorities[: full.size] = full.priorities[: full.size]
        heap.entries[: full.size] = full.entries[: full.size]
        heap.ties[: full.tie_count] = full.ties[: full.tie_count]

    @inline
    def clear(self, least_priority: float) -> None:
        if self.size:
            for bucket in range(len(self.ends)):
                self.ends[bucket] = EMPTY
        self.current, self.size, self.first_free, self.first_unused = 0, 0, EMPTY, CHUNK
        self.heap.clear(least_priority)

    @inline
    def has_room(self, pushes: int) -> bool:
        """The heap may come to hold every entry. If no chunk is left, pushes go there too."""
        has_chunk = self.first_free != EMPTY or self.first_unused < len(self.slots)
        return has_chunk and self.heap.has_room(self.size + pushes)

    @inline
    def push(self, entry: int, priority: float) -> None:
        number = priority * self.buckets_per_cost
        fits = self.current + 1 <= number < self.current + len(self.ends)
        if not (fits and self.size + self.heap.size >= SMALL_HEAP and self.has_room(1)):
            self.heap.push(entry, priority)
            return
        bucket = unsigned(int(number) & (len(self.ends) - 1))
        end = unsigned(self.ends[bucket])
        if end % CHUNK == 0:
            chunk = self.new_chunk()
            self.slots[chunk], end = end, chunk + 1
        self.slots[unsigned(end)], self.ends[bucket] = self.expander.node_of(entry), end + 1
        self.size += 1

    @inline
    def new_chunk(self) -> int:
        chunk = unsigned(self.first_free)
        if chunk == EMPTY:
            chunk, self.first_unused = unsigned(self.first_unused), self.first_unused + CHUNK
        else:
            self.first_free = self.slots[chunk]
        return chunk

    @inline
    def pop(self) -> Any:
        heap = self.heap
        while self.size > 0 and (
            heap.is_empty() or heap.next_priority() * self.buckets_per_cost >= self.current + 1
        ):
            self.current += 1
            self.move_into_heap(unsigned(self.current & (len(self.ends) - 1)))
        if self.size == 0:
            self.current = int(min(heap.next_priority() * self.buckets_per_cost, LAST_BUCKET))
        return heap.pop()

    @inline
    def move_into_heap(self, bucket: int) -> None:
        nodes, end = self.nodes, unsigned(self.ends[bucket])
        self.ends[bucket] = EMPTY
        prefetch(self.slots, self.ends[unsigned(bucket + 1 & (len(self.ends) - 1))] - 1)
        while end != EMPTY:
            chunk = kept = unsigned(end - 1 & -CHUNK)
            previous = unsigned(self.slots[chunk])
            prefetch(self.slots, previous - 1)
            for slot in range(chunk + 1, end):  # With no branch, these reads overlap.
                node = self.slots[unsigned(kept)] = unsigned(self.slots[unsigned(slot)])
                prefetch(nodes.costs, node)
                kept += int(not nodes.is_closed(node))
            for slot in range(chunk, kept):
                node = unsigned(self.slots[unsigned(slot)])
                self.expander.prefetch_around(nodes, node)
                # A priority that ties with the last one goes on the heap's stack, which is quick.
                priority = nodes.costs[node] if self.sorts else self.heap.last_priority
                self.heap.push(self.expander.state_of(node), priority)
            self.size -= end - chunk - 1
            self.slots[chunk], self.first_free, end = self.first_free, chunk, previous
