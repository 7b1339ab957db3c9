"""Cost allocation: which start each cell of a field is nearest to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import kernel
from wayout.grid.terrain import Terrain
from wayout.search.kernels.growth import chunks
from wayout.search.kernels.nodes import START
from wayout.search.kernels.paths import SearchTree

NO_START = -1


def label_by_start(
    tree: SearchTree, terrain: Terrain, starts: NDArray[np.int64], labels: Any
) -> NDArray[np.int32]:
    """For each node, the label of the start that its path begins at."""
    found = np.full(len(tree.nodes.marks), NO_START, np.int32)
    nodes = tree.expander.node_of(starts)
    # A start that has an initial cost may have been reached more cheaply from another.
    is_root = tree.nodes.move_into(nodes) == START
    found[nodes[is_root]] = np.resize(labels, len(starts))[is_root]
    for chunk in chunks(len(terrain.exits)):
        _label(tree, terrain, found, chunk.start, chunk.stop)
    return found[: len(terrain.exits)]


@kernel(steps=lambda first, end: 3 * (end - first))
def _label(tree: SearchTree, terrain: Terrain, labels: NDArray[Any], first: int, end: int) -> None:
    """Follow each path back to a node that has a label, and give it to all the nodes on the way."""
    expander, nodes = tree.expander, tree.nodes
    for node in range(first, end):
        if labels[node] == NO_START and nodes.marks[node] != 0:
            state = ancestor = terrain.packed_cell_of(node)
            while labels[expander.node_of(ancestor)] == NO_START:
                ancestor = expander.parent_of(nodes, ancestor)
            while state != ancestor:
                labels[expander.node_of(state)] = labels[expander.node_of(ancestor)]
                state = expander.parent_of(nodes, state)
