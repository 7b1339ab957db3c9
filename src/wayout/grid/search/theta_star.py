"""Theta*: paths at any angle, on a grid of one cost (Nash, Daniel, Koenig and Felner, 2007)."""

import math
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, lowest_bit, record, unsigned
from wayout.grid.search.heuristics import BoxHeuristic
from wayout.grid.search.line_of_sight import line_length, line_of_sight
from wayout.grid.search.method import Method
from wayout.grid.search.segments import write_cell
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import Terrain
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.goals import Goals
from wayout.search.kernels.nodes import START, ParentNodeStore
from wayout.search.kernels.paths import BestFirstPathSearch
from wayout.search.kernels.progress import Progress

# Collinear paths tie but for rounding. A new one must be shorter by this factor to replace an old.
CLEARLY_SHORTER = 1 - 1e-13


@record
class ThetaStarExpander:
    """A neighbour takes its grandparent as its parent if there is a line of sight between them.

    A closed cell's cost is at most that of the shortest grid path to it, so the any-angle path is
    never the longer of the two.
    """

    terrain: Terrain

    @inline
    def node_of(self, state: int) -> Any:
        return self.terrain.node_of(state)

    @inline
    def expand(self, search: BestFirstPathSearch, state: int, node: int) -> None:
        terrain, nodes = self.terrain, search.nodes
        grandparent = unsigned(nodes.parents[node])
        grandparent_cell, exits = terrain.packed_cell_of(grandparent), terrain.exits[node]
        while exits:
            move = unsigned(lowest_bit(exits))
            exits &= exits - 1
            successor, neighbour = state + terrain.packed_steps[move], terrain.neighbour(node, move)
            is_new = not nodes.is_reached(neighbour)
            to_beat = math.inf if is_new else nodes.costs[neighbour] * CLEARLY_SHORTER
            parent = grandparent
            cost = nodes.costs[grandparent] + line_length(grandparent_cell, successor)
            if cost >= to_beat or (not is_new and nodes.is_closed(neighbour)):
                continue
            if not line_of_sight(terrain, grandparent_cell, successor):
                parent, cost = node, nodes.costs[node] + line_length(state, successor)
            if cost < to_beat:
                search.relax(parent, successor, neighbour, cost, move)

    @inline
    def path_length(self, nodes: ParentNodeStore, end: int) -> int:
        length, node = 1, self.node_of(end)
        while nodes.move_into(node) != START:
            length, node = length + 1, unsigned(nodes.parents[node])
        return length

    @inline
    def write_path(
        self, nodes: ParentNodeStore, end: int, path: NDArray[Any], is_wanted: bool
    ) -> float:
        node = self.node_of(end)
        length: float = nodes.costs[node]
        for position in range(len(path) - 1, -1, -1):
            write_cell(path, position, self.terrain.packed_cell_of(node))
            node = unsigned(nodes.parents[node])
        return self.terrain.common_cost * length


class ThetaStarMethod(Method):
    name = "theta"
    takes_whole_steps = False
    slice_size = 1 << 12  # One expansion can look across the whole map.

    def new_search(
        self, workspace: Workspace, goals: Sequence[int], heuristic: str
    ) -> BestFirstPathSearch:
        return BestFirstPathSearch(
            ThetaStarExpander(workspace.board.quick),
            BoxHeuristic.around(goals, "euclidean", 1.0),
            Goals.of(goals),
            workspace.frontier(Heap),
            workspace.nodes_with_parents,
            Progress(),
        )


THETA_STAR_METHOD = ThetaStarMethod()
