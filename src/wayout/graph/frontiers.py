"""Which frontier a search of a graph uses, when it need not expand nodes in exact order of cost.

A ring of first-in-first-out buckets is about 1.6 times as fast as a heap. Within a bucket the order
is approximate, so a few nodes are expanded twice, as in delta-stepping (Meyer and Sanders, 2003).
"""

from typing import Any, NamedTuple

import numpy as np

from wayout.graph.adjacency import Adjacency
from wayout.search.kernels.frontiers.buckets import FIFOBucketQueue
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.tolerances import REOPEN_TOLERANCE

MOST_BUCKETS = 1 << 15  # Each search begins by emptying them all.
MOST_WIDENING = 4  # By this factor, buckets may be widened so that there are not too many.
MOST_BUCKETS_PER_MEAN_COST = 64  # With more, skipping empty buckets is slower than a heap.
SAMPLE_SIZE = 1 << 14


class Buckets(NamedTuple):
    width: float
    largest_rise: float  # In buckets.


def new_frontier(buckets: Buckets | None) -> Any:
    if buckets is None:
        return Heap.empty()
    return FIFOBucketQueue.empty(buckets.largest_rise + 2, 1 / buckets.width)


def buckets_for(graph: Adjacency, tightness: float = 0.0) -> Buckets | None:
    """Buckets that suit these costs, or None if a heap is better.

    `tightness` is that of the search's heuristic. Estimates cancel so much of a typical arc's cost,
    and can double that of an arc that leads the wrong way.
    """
    sample = graph.costs[:: 1 + len(graph.costs) // SAMPLE_SIZE]
    sample = np.sort(sample[sample > 0])
    if not (len(sample) and sample[0] > 1e-290):
        return None
    # Few nodes are expanded twice if a bucket is narrow beside all but the cheapest few arcs.
    best = min(sample[len(sample) // 2] / 2, 4 * sample[len(sample) // 20]) * max(
        1 - tightness, 0.25
    )
    largest_rise = graph.costs.max() * (2 if tightness else 1)
    width = max(
        best, largest_rise / (MOST_BUCKETS - 3), graph.costs.mean() / MOST_BUCKETS_PER_MEAN_COST
    )
    return (
        Buckets(float(width), float(largest_rise / width))
        if width <= MOST_WIDENING * best
        else None
    )


def reopening_is_exact(graph: Adjacency, has_whole_costs: bool) -> bool:
    """A node is not reopened for a gain that looks like rounding, as 1 does beside a huge cost."""
    return not has_whole_costs or bool(graph.costs.sum() * REOPEN_TOLERANCE < 0.5)
