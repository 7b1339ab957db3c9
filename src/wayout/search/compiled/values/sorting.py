"""Sorting, heaps and bisection. A sort is stable, and items that tie keep Python's order."""

import bisect
import heapq
from typing import Any

from wayout.search.compiled.translation.overloads import overload
from wayout.search.compiled.translation.value_types import List
from wayout.search.compiled.values.aggregates import key_of
from wayout.search.compiled.values.lists import check_writable, put
from wayout.search.compiled.values.memory import copy_bytes
from wayout.search.compiled.values.sequences import item_at, item_size


def insertion_sort(items: Any, is_before: Any) -> None:
    """Each item's place is found by bisection, so long lists cost little more than `memmove`."""
    size = item_size(items)
    for end in range(1, len(items)):
        item, low, high = item_at(items, end), 0, end
        if not is_before(item, item_at(items, end - 1)):
            continue
        while low < high:
            middle = (low + high) >> 1
            if is_before(item, item_at(items, middle)):
                high = middle
            else:
                low = middle + 1
        copy_bytes(items.address + (low + 1) * size, items.address + low * size, (end - low) * size)
        put(items, low, item)


@overload(".sort", List)
def _sort(items: Any) -> None:
    check_writable(items)
    insertion_sort(items, lambda a, b: a < b)


@overload(".sort", List)
def _sort_by_key(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    check_writable(items)
    pairs = [(key_of(key, item), item) for item in items]
    insertion_sort(pairs, lambda a, b: b[0] < a[0] if reverse else a[0] < b[0])
    for position in range(len(pairs)):
        put(items, position, pairs[position][1])


@overload(sorted)
def _sorted(iterable: Any) -> Any:
    items = list(iterable)
    items.sort()
    return items


@overload(sorted)
def _sorted_by_key(iterable: Any, *, key: Any = None, reverse: bool = False) -> Any:
    items = list(iterable)
    items.sort(key=key, reverse=reverse)
    return items


@overload(heapq.heappush, List)
def _push(heap: Any, item: Any) -> None:
    heap.append(item)
    _sift_up(heap, len(heap) - 1, 0)


def _sift_up(heap: Any, position: int, root: int) -> None:
    while position > root and heap[position] < heap[parent := (position - 1) >> 1]:
        heap[position], heap[parent] = heap[parent], heap[position]
        position = parent


def _sift_down(heap: Any, root: int) -> None:
    """The item sinks to a leaf and rises again, which leaves the list as `heapq` would."""
    position = root
    while (child := 2 * position + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[position], heap[child] = heap[child], heap[position]
        position = child
    _sift_up(heap, position, root)


@overload(heapq.heappop, List)
def _pop(heap: Any) -> Any:
    heap[0], heap[-1] = heap[-1], heap[0]
    least = heap.pop()
    if heap:
        _sift_down(heap, 0)
    return least


@overload(heapq.heapify, List)
def _heapify(heap: Any) -> None:
    for root in reversed(range(len(heap) // 2)):
        _sift_down(heap, root)


def _first_failing(items: Any, test: Any) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if test(items[middle]) else (low, middle)
    return low


@overload(bisect.bisect_left)
def _bisect_left(items: Any, value: Any) -> int:
    return _first_failing(items, lambda item: item < value)


@overload(bisect.bisect_right)
def _bisect_right(items: Any, value: Any) -> int:
    return _first_failing(items, lambda item: not value < item)
