"""Theta*: paths at any angle (Nash, Daniel, Koenig and Felner, 2007)."""

import math
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, lowest_bit, record, unsigned
from wayout.grid.search.heuristics import BoxHeuristic
from wayout.grid.search.line_of_sight import line_length, line_of_sight
from wayout.grid.search.method import Method, least_quick_cost
from wayout.grid.search.segments import write_cell
from wayout.grid.search.weighted_lines import WeightedLines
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
    unit: float  # What a cost of 1 in the search is worth.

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
        return self.unit * length


@record
class WeightedThetaStarExpander(ThetaStarExpander):
    """Where costs vary, a line from the grandparent is taken only if it is also no dearer."""

    lines: WeightedLines
    least_cost: float

    @inline
    def expand(self, search: BestFirstPathSearch, state: int, node: int) -> None:
        terrain, nodes, lines = self.terrain, search.nodes, self.lines
        grandparent = unsigned(nodes.parents[node])
        far_cell, far_cost = terrain.packed_cell_of(grandparent), nodes.costs[grandparent]
        exits = terrain.exits[node]
        while exits:
            move = unsigned(lowest_bit(exits))
            exits &= exits - 1
            successor, neighbour = state + terrain.packed_steps[move], terrain.neighbour(node, move)
            if nodes.is_reached_and_closed(neighbour):
                continue
            is_new = not nodes.is_reached(neighbour)
            to_beat = math.inf if is_new else nodes.costs[neighbour] * CLEARLY_SHORTER
            parent, cost = node, nodes.costs[node] + lines.cost(state, successor)
            most = min(cost / CLEARLY_SHORTER, to_beat)
            if far_cost + self.least_cost * lines.length(far_cell, successor) <= most:
                direct = far_cost + lines.cost(far_cell, successor)
                if direct <= most and line_of_sight(terrain, far_cell, successor):
                    parent, cost = grandparent, direct
            if is_new or cost < to_beat:
                search.relax(parent, successor, neighbour, cost, move)


class ThetaStarMethod(Method):
    name = "theta"
    takes_whole_steps = False
    slice_size = 1 << 12  # One expansion can look across the whole map.

    def new_search(
        self, workspace: Workspace, goals: Sequence[int], heuristic: str
    ) -> BestFirstPathSearch:
        board = workspace.board
        expander = ThetaStarExpander(board.quick, board.unit)
        if not board.is_uniform:
            lines = WeightedLines(board.exact, *board.cell_size)
            expander = WeightedThetaStarExpander(board.exact, 1.0, lines, board.cost_range.least)
        return BestFirstPathSearch(
            expander,
            BoxHeuristic.around(goals, "euclidean", least_quick_cost(board)),
            Goals.of(goals),
            workspace.frontier(Heap),
            workspace.nodes_with_parents,
            Progress(),
        )


THETA_STAR_METHOD = ThetaStarMethod()
