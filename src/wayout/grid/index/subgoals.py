"""The subgoal graph of a grid of one cost (Uras, Koenig and Hernández, 2013).

A subgoal is a cell at a wall's corner, where a shortest path may have to bend. One cell is
*direct-h-reachable* from another if every ordering of the steps between them is open and passes no
subgoal. Between any two cells, some shortest path consists of segments that join such cells, and
all the joints are subgoals.
"""

from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, prefetch, record, unsigned
from wayout.graph.adjacency import NO_NODE
from wayout.graph.ch.dynamic_graph import DynamicGraph
from wayout.grid.board import Board
from wayout.grid.cells import col_of, node_of, pack, row_of
from wayout.grid.lattice import Lattice
from wayout.grid.moves import (
    DOWN,
    DOWN_LEFT,
    DOWN_RIGHT,
    FIRST_DIAGONAL,
    LEFT,
    RIGHT,
    ROUNDED_SQRT2,
    UP,
    UP_LEFT,
    UP_RIGHT,
)
from wayout.grid.search.jps_rules import HORIZONTAL_PART, VERTICAL_PART, forcing_moves
from wayout.grid.search.jump_distances import JumpDistances, measure
from wayout.grid.search.segments import segment_steps, sign
from wayout.search.kernels.heuristics import ConsistentHeuristic

# Lengths are fixed-point integers, so that their sums and ties are exact.
STRAIGHT_LENGTH = 1 << 29
DIAGONAL_LENGTH = int(ROUNDED_SQRT2 * STRAIGHT_LENGTH)
_DIAGONAL_INVERSE = pow(DIAGONAL_LENGTH, -1, STRAIGHT_LENGTH)

# The move whose row and column steps have these signs is at 3 * (row + 1) + (col + 1).
MOVE_BY_SIGNS = (UP_LEFT, UP, UP_RIGHT, LEFT, -1, RIGHT, DOWN_LEFT, DOWN, DOWN_RIGHT)

_SLICE = 1 << 12
_AHEAD = 8  # A scan prefetches the cell that is this many steps on.


@record
class SubgoalGraph:
    """The subgoals, and the means to list those that are direct-h-reachable from any cell."""

    exits: NDArray[np.uint8]  # Under 8 moves, which show the corners even if only 4 are allowed.
    distances: JumpDistances  # To the next subgoal or wall.
    subgoal_at: NDArray[np.int32]  # For each node of the grid, its subgoal's number or `NO_NODE`.
    packed_cells: NDArray[np.int64]  # For each subgoal.
    node_steps: NDArray[np.int64]
    stride: int
    has_diagonals: bool
    is_corner: NDArray[np.uint8]  # For each mask of exits, whether such a cell is a subgoal.

    @classmethod
    def of(cls, board: Board) -> "SubgoalGraph":
        corners = board.corners if board.moves == 8 else "never"
        stencil = Lattice("square", 8, corners).stencil
        exits = board.exits_under(stencil)
        stops = np.where(forcing_moves(corners), np.uint8(0xFF), np.uint8(0))
        rows, stride = exits.shape
        distances = JumpDistances.unmeasured(exits.shape)
        deque(measure(distances, exits, stops, range(1, rows - 1), range(1, stride - 1)), 0)
        nodes = np.flatnonzero(stops[exits])
        subgoal_at = np.full(exits.size, NO_NODE, np.int32)
        subgoal_at[nodes] = np.arange(len(nodes))
        cells, steps = pack(*np.divmod(nodes, stride)), stencil.node_steps(exits.shape)
        has_diagonals = board.moves == 8
        return cls(exits.ravel(), distances, subgoal_at, cells, steps, stride, has_diagonals, stops)

    def new_neighbour_buffer(self) -> NDArray[np.int32]:
        """Room for all that `list_neighbours` can write."""
        return np.empty(8 * (max(self.stride, len(self.exits) // self.stride) + 2), np.int32)

    def arcs(self, most_arcs: int) -> DynamicGraph | None:
        """The explicit graph, which is symmetric, or None if it has more than `most_arcs`."""
        count, buffer = len(self.packed_cells), self.new_neighbour_buffer()
        degrees = np.zeros(count, np.int32)
        slices = [(first, min(first + _SLICE, count)) for first in range(0, count, _SLICE)]
        for first, end in slices:
            most_arcs -= _count_arcs(self, buffer, degrees, first, end)
            if most_arcs < 0:
                return None
        graph = DynamicGraph.with_degrees(degrees, np.int64)
        for first, end in slices:
            _write_arcs(self, buffer, graph, first, end)
        return graph

    def renumber(self, order: NDArray[Any], ranks: NDArray[np.int32]) -> None:
        self.subgoal_at[self.subgoal_at != NO_NODE] = ranks
        self.packed_cells = self.packed_cells[order]

    @inline
    def node_of(self, packed_cell: int) -> Any:
        return node_of(packed_cell, self.stride)

    @inline
    def list_neighbours(self, node: int, found: NDArray[Any]) -> int:
        """Write the subgoals that are direct-h-reachable from a grid node, and count them.

        The scans write grid nodes, with no branch on what they read, so their reads overlap.
        """
        count = 0
        for move in range(UP if self.has_diagonals else LEFT, FIRST_DIAGONAL):
            _, count = self.scan_straight(node, move, len(self.exits), found, count)
        for move in range(FIRST_DIAGONAL, 8) if self.has_diagonals else range(UP, LEFT):
            one = VERTICAL_PART[move] if self.has_diagonals else LEFT
            other = HORIZONTAL_PART[move] if self.has_diagonals else RIGHT
            count = self.scan(node, move, one, other, found, count)
        for position in range(count):
            found[position] = self.subgoal_at[unsigned(found[position])]
        return count

    @inline
    def scan(
        self, node: int, move: int, one: int, other: int, found: NDArray[Any], count: int
    ) -> int:
        """Step along `move`, and at each cell list the next subgoal in directions `one`, `other`.

        In each direction, a subgoal counts only within the least clearance of the earlier cells.
        """
        limit_one = _clearance(self.distances.get(node, one))
        limit_other = _clearance(self.distances.get(node, other))
        step = self.node_steps[move]
        while self.exits[node] >> move & 1:
            node = unsigned(node + step)
            prefetch(self.exits, node + _AHEAD * step)
            prefetch(self.distances.table, FIRST_DIAGONAL * (node + _AHEAD * step))
            if self.is_corner[self.exits[node]]:
                found[unsigned(count)] = node
                return count + 1
            limit_one, count = self.scan_straight(node, one, limit_one, found, count)
            limit_other, count = self.scan_straight(node, other, limit_other, found, count)
        return count

    @inline
    def scan_straight(
        self, node: int, move: int, limit: int, found: NDArray[Any], count: int
    ) -> tuple[int, int]:
        distance = self.distances.get(node, move)
        found[unsigned(count)] = node + distance * self.node_steps[move] * int(distance > 0)
        return min(limit, _clearance(distance)), count + int(unsigned(distance - 1) < limit)

    @inline
    def is_segment_open(self, begin: int, end: int) -> bool:
        """Whether the segment between two packed cells is open. If so, no path is shorter."""
        node = self.node_of(begin)
        rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
        while rows != 0 or cols != 0:
            down, right = sign(rows), sign(cols) if self.has_diagonals or rows == 0 else 0
            move = MOVE_BY_SIGNS[3 * (down + 1) + right + 1]
            if not self.exits[node] >> move & 1:
                return False
            node = unsigned(node + self.node_steps[move])
            rows, cols = rows - down, cols - right
        return True


@record
class SubgoalHeuristic(ConsistentHeuristic):
    """The distance over open ground from a subgoal to the packed cell `target`."""

    subgoals: SubgoalGraph
    target: int = 0

    @inline
    def aim_at(self, state: int, node: int) -> None:
        self.target = self.subgoals.packed_cells[node]

    @inline
    def estimate(self, state: int, node: int) -> Any:
        subgoals = self.subgoals
        return segment_length(subgoals.packed_cells[node], self.target, subgoals.has_diagonals)


@inline
def _clearance(distance: int) -> int:
    """How many cells in a direction are open and are not subgoals."""
    return max(distance - 1, -distance)


@inline
def segment_length(begin: int, end: int, has_diagonals: bool) -> int:
    steps, diagonals = segment_steps(begin, end, has_diagonals)
    return (steps - diagonals) * STRAIGHT_LENGTH + diagonals * DIAGONAL_LENGTH


@inline
def steps_in(length: int) -> tuple[int, int]:
    """How many steps a fixed-point length is made of, and how many of them are diagonal.

    Only diagonal steps add a fraction, and each count of them adds a different one.
    """
    diagonals = (length & (STRAIGHT_LENGTH - 1)) * _DIAGONAL_INVERSE & (STRAIGHT_LENGTH - 1)
    return (length - diagonals * DIAGONAL_LENGTH) // STRAIGHT_LENGTH + diagonals, diagonals


@kernel(steps=lambda first, end: 50 * (end - first))
def _count_arcs(
    subgoals: SubgoalGraph, buffer: NDArray[Any], degrees: NDArray[Any], first: int, end: int
) -> int:
    total = 0
    for subgoal in range(first, end):
        node = subgoals.node_of(subgoals.packed_cells[subgoal])
        degrees[subgoal] = subgoals.list_neighbours(node, buffer)
        total += degrees[subgoal]
    return total


@kernel(steps=lambda first, end: 50 * (end - first))
def _write_arcs(
    subgoals: SubgoalGraph, buffer: NDArray[Any], graph: DynamicGraph, first: int, end: int
) -> None:
    cells = subgoals.packed_cells
    for subgoal in range(first, end):
        subgoals.list_neighbours(subgoals.node_of(cells[subgoal]), buffer)
        for arc in graph.arcs(subgoal):
            graph.heads[arc] = buffer[arc - graph.first_arc[subgoal]]
            head = cells[graph.heads[arc]]
            graph.costs[arc] = segment_length(cells[subgoal], head, subgoals.has_diagonals)
