"""A grid's connected components: no path joins two cells that have different labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, lowest_bit, record, unsigned
from wayout.graph.components import flatten, union, union_pairs
from wayout.grid.board import Board
from wayout.grid.cells import node_of
from wayout.grid.moves import LEFT, UP, UP_LEFT, UP_RIGHT
from wayout.grid.terrain import Terrain
from wayout.search.kernels.growth import chunks


@record
class Components:
    labels: NDArray[np.uint32]  # For each node, the first node of its component. Empty if unknown.
    stride: int

    @inline
    def separates(self, start: int, goal: int) -> Any:
        """Whether it is known that no path joins two packed cells."""
        if len(self.labels) == 0:
            return False
        return self.labels[node_of(start, self.stride)] != self.labels[node_of(goal, self.stride)]


UNKNOWN_COMPONENTS = Components(np.zeros(0, np.uint32), 0)


def find_components(board: Board) -> Components:
    labels = np.empty(board.costs.size, np.uint32)
    upward_moves = 1 << UP
    if board.corners == "squeeze":  # Under other rules, straight steps join all that diagonals do.
        upward_moves |= 1 << UP_LEFT | 1 << UP_RIGHT
    if not board.is_standard:
        upward_moves = sum(1 << int(move) for move in np.flatnonzero(board.exact.node_steps < 0))
    for chunk in chunks(len(labels)):
        _union_neighbours(board.exact, upward_moves, labels, chunk.start, chunk.stop)
    if board.links:
        ends = board.packing.pack_cells([link[:2] for link in board.links.listed()])
        union_pairs(labels, board.exact.node_of(ends).reshape(-1, 2))
    for chunk in chunks(len(labels)):
        flatten(labels, chunk.start, chunk.stop)
    return Components(labels, board.exact.stride)


@kernel
def _union_neighbours(
    terrain: Terrain, upward_moves: int, labels: NDArray[Any], first: int, end: int
) -> None:
    """In reading order, join each node to its neighbours on the left and above."""
    label = labels[first - 1] if first else 0
    for position in range(first, end):
        node = unsigned(position)
        exits = terrain.exits[node]
        labels[node] = label = label if exits >> LEFT & 1 else node
        exits &= upward_moves
        while exits:
            above = terrain.neighbour(node, lowest_bit(exits))
            exits &= exits - 1
            if labels[above] != label:
                labels[node] = label = union(labels, label, labels[above])
