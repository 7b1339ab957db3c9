"""Each frontier gives back what was pushed, in its stated order, however often it grows."""

import numpy as np
import pytest

from wayout._jit import kernel
from wayout.search.kernels.frontiers.buckets import (
    BucketQueue,
    CheckedBucketQueue,
    FIFOBucketQueue,
    ScaledBucketQueue,
)
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.frontiers.frontier import FIRST_CAPACITY
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.frontiers.stable_heap import StableHeap


@kernel
def push(frontier, entry: int, priority: float):
    frontier.push(entry, priority)


@kernel
def pop(frontier):
    return frontier.pop()


def pops_of(frontier, rise):
    """Push and pop at random, as a search does. Yield each entry popped, with all that waited."""
    rng, waiting, last_priority, first_bytes = np.random.default_rng(0), {}, 0, frontier.nbytes()
    frontier.clear(0)
    for entry in range(4 * FIRST_CAPACITY):
        if not frontier.has_room(1):
            frontier.grow()
        waiting[entry] = last_priority + rise(rng)
        push(frontier, entry, waiting[entry])
        if rng.random() < 0.6:
            yield (popped := pop(frontier)), waiting
            last_priority = waiting.pop(popped)
    while waiting:
        yield (popped := pop(frontier)), waiting
        del waiting[popped]
    assert frontier.nbytes() > first_bytes


def whole(rng):
    return int(rng.integers(8))


def real(rng):
    return 7 * rng.random()


def either_way(rng):
    """Many priorities tie, and many that do not have the same hash."""
    return int(rng.integers(-4, 400)) / rng.choice([1, 1024])


@pytest.mark.parametrize(
    ("make", "rise", "rank"),
    [
        (lambda: Deque.empty(False), real, lambda entry, priority: entry),
        (lambda: Deque.empty(True), real, lambda entry, priority: -entry),
        (lambda: BucketQueue.empty(7), whole, lambda entry, priority: (priority, -entry)),
        (lambda: ScaledBucketQueue.empty(15, 2.0), real, lambda entry, p: (int(2 * p), -entry)),
        (lambda: FIFOBucketQueue.empty(15, 2.0), real, lambda entry, p: (int(2 * p), entry)),
        (Heap.empty, real, lambda entry, priority: priority),
        (Heap.empty, whole, lambda entry, priority: priority),
        (StableHeap.empty, either_way, lambda entry, priority: (priority, -entry)),
    ],
    ids=["queue", "stack", "buckets", "scaled", "fifo", "heap", "heap with ties", "stable"],
)
def test_the_entry_of_least_rank_comes_out(both_ways, make, rise, rank):
    for entry, waiting in pops_of(make(), rise):
        assert rank(entry, waiting[entry]) == min(map(rank, waiting, waiting.values()))


def test_no_waiting_priority_is_below_the_lower_bound():
    frontier = FIFOBucketQueue.empty(15, 2.0)
    for _, waiting in pops_of(frontier, real):
        assert min(waiting.values()) - 0.5 < frontier.lower_bound() <= min(waiting.values())


def test_an_entry_that_ties_with_the_last_one_popped_comes_next(both_ways):
    heap = Heap.empty()
    heap.clear(0)
    for entry in range(3):
        push(heap, entry, 5)
    pop(heap)
    push(heap, 9, 5)
    assert pop(heap) == 9


def test_checked_buckets_refuse_what_they_cannot_order_and_become_a_heap(both_ways):
    buckets = CheckedBucketQueue.empty(7)
    buckets.clear(10)
    fits = [buckets.accepts(priority) for priority in (9, 10, 10.5, 17, 18, np.inf)]
    assert fits == [False, True, False, True, False, False]
    for entry, priority in enumerate((17, 10, 12)):
        push(buckets, entry, priority)
    heap = buckets.as_heap()
    push(heap, 3, 10.5)
    assert [pop(heap) for _ in range(4)] == [1, 3, 2, 0] and heap.is_empty()
