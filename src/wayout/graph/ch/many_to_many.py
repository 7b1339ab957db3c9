"""Cost matrices from a hierarchy (Knopp, Sanders, Schultes, Schulz and Wagner, 2007).

The upward search from each target leaves its costs in *buckets*, one at each node that it reaches.
The upward search from a source then needs only to scan the buckets of the nodes that it reaches.
So a matrix takes one search for each row and one for each column, and not two for each entry.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.graph.adjacency import Adjacency
from wayout.graph.ch.query import UpwardSearch

SEARCHES_IN_A_SLICE = 256
FIRST_ROOM = 1 << 16


@record
class BucketEntries:
    """Entries in the order that they are found. `column` is the next target to search from."""

    nodes: NDArray[np.int32]
    columns: NDArray[np.int32]
    costs: NDArray[np.float64]
    count: int = 0
    column: int = 0

    @inline
    def append(self, search: UpwardSearch, node: int) -> None:
        entry = unsigned(self.count)
        self.nodes[entry], self.columns[entry] = node, self.column
        self.costs[entry] = search.costs[unsigned(node)]
        self.count += 1


def fill_buckets(backward: UpwardSearch, targets: NDArray[np.int32]) -> Adjacency:
    """The buckets of these ranks. A node's "arcs" lead to columns, at the cost of getting there."""
    nodes = backward.hierarchy.node_count
    room = FIRST_ROOM + nodes
    entries = BucketEntries(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room))
    while entries.column < len(targets):
        if entries.count + nodes > len(entries.costs):
            for array in (entries.nodes, entries.columns, entries.costs):
                array.resize(2 * len(array), refcheck=False)
        _add_entries(backward, targets[: entries.column + SEARCHES_IN_A_SLICE], entries)
    used = slice(entries.count)
    return Adjacency.from_arcs(
        nodes, entries.nodes[used], entries.columns[used], entries.costs[used]
    )


@inline
def _search_from(search: UpwardSearch, node: int) -> None:
    search.begin_at(node)
    search.upward_search()
    search.prune_dominated()


@kernel(steps=lambda targets, entries: 200 * (len(targets) - entries.column))
def _add_entries(search: UpwardSearch, targets: NDArray[Any], entries: BucketEntries) -> None:
    """Go on for as long as there is room for the most entries that one search can give."""
    while entries.column < len(targets) and entries.count + len(search.costs) <= len(entries.costs):
        _search_from(search, targets[entries.column])
        for position in range(search.reached_count):
            node = search.reached[position]
            if node < search.hierarchy.first_core and not search.is_stalled(node):
                entries.append(search, node)
        for position in range(search.access_count):
            entries.append(search, search.access_nodes[position])
        entries.column += 1


@kernel(steps=lambda sources, rows: 10 * len(rows) + 200 * len(sources))
def fill_rows(
    search: UpwardSearch, buckets: Adjacency, sources: NDArray[Any], rows: NDArray[Any]
) -> None:
    """Write a row of the matrix for each of these ranks, end to end. `search` runs forwards."""
    first_core, width = search.hierarchy.first_core, len(rows) // len(sources)
    for number in range(len(sources)):
        row = rows[number * width : (number + 1) * width]
        for column in range(len(row)):
            row[column] = math.inf
        _search_from(search, sources[number])
        for position in range(search.reached_count):
            node = unsigned(search.reached[position])
            if node < first_core:
                _scan(buckets, node, search.costs[node], row)
        for node in range(first_core, len(search.costs) if search.access_count else first_core):
            if buckets.first_arc[node] < buckets.first_arc[node + 1]:
                _scan(buckets, node, search.best_access_node(node)[1], row)


@inline
def _scan(buckets: Adjacency, node: int, cost: float, row: NDArray[Any]) -> None:
    for entry in buckets.arcs(node):
        column = unsigned(buckets.heads[unsigned(entry)])
        row[column] = min(row[column], cost + buckets.costs[unsigned(entry)])
