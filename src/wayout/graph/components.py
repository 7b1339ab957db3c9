"""Connected components, by union-find (disjoint sets).

`labels` has a parent for each node, which is the node itself or one with a lower number. So a set's
root is its lowest node. Arcs are taken as undirected: no path joins two nodes with different roots,
but in a directed graph equal roots do not promise a path.
"""

from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, kernel, unsigned


@inline
def find_root(labels: NDArray[Any], node: int) -> int:
    """It halves the path to the root as it goes."""
    node = unsigned(node)
    while labels[node] != node:
        labels[node] = labels[labels[node]]
        node = unsigned(labels[node])
    return node


@inline
def union(labels: NDArray[Any], one: int, other: int) -> int:
    """Merge two nodes' sets, and return the root of the result."""
    one, other = find_root(labels, one), find_root(labels, other)
    labels[max(one, other)] = min(one, other)
    return min(one, other)


@kernel
def union_pairs(labels: NDArray[Any], pairs: NDArray[Any]) -> None:
    for pair in range(len(pairs)):
        union(labels, pairs[pair, 0], pairs[pair, 1])


@kernel
def flatten(labels: NDArray[Any], first: int, end: int) -> None:
    """Label each node of a range with its root. The nodes before the range must be done."""
    for node in range(first, end):
        labels[unsigned(node)] = labels[labels[unsigned(node)]]
