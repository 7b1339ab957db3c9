"""Translates between a caller's grid or graph and the vertices of a roadmap."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief
from wayout._jit import kernel
from wayout.agents.roadmap import NO_CROSSINGS, Roadmap, rings_of
from wayout.graph import access as graphs
from wayout.graph.adjacency import Adjacency
from wayout.graph.model import Graph
from wayout.graph.network import MOST_ARCS
from wayout.graph.path import GraphPath
from wayout.grid import access as grids
from wayout.grid.costs import is_open
from wayout.grid.model import Grid
from wayout.grid.path import GridPath
from wayout.grid.terrain import Terrain
from wayout.search.space import Role

_BYTES_PER_ARC = 64  # At the peak, while a roadmap is built.


class GraphSites:
    """A graph's nodes keep their numbers. No edge crosses another."""

    def __init__(self, graph: Graph) -> None:
        self.space = graph

    def edits(self) -> int:
        return 0

    def bytes_to_build(self) -> int:
        return _BYTES_PER_ARC * len(graphs.arcs_of(self.space).heads)

    def build(self, with_costs: bool, kept: Sequence[Any] = ()) -> Roadmap:
        arcs = graphs.arcs_of(self.space)
        if not with_costs:
            arcs = Adjacency(arcs.first_arc, arcs.heads, np.ones(len(arcs.heads)))
        return Roadmap.of(arcs, NO_CROSSINGS, not self.space.directed)

    def vertices_of(self, states: Sequence[Any]) -> NDArray[np.int32]:
        return np.array(list(map(self.space.nodes.index, states)), np.int32)

    def path_of(self, vertices: NDArray[np.int32]) -> Sequence[Any]:
        return GraphPath(self.space.nodes, vertices)  # type: ignore[arg-type]

    def array_of(self, vertices: NDArray[np.int32]) -> NDArray[Any]:
        """The nodes as numbers or rows of numbers if they all are, or else as objects."""
        distinct, places = np.unique(vertices, return_inverse=True)
        nodes = list(self.path_of(distinct))
        array = np.fromiter(nodes, object, len(nodes))
        with suppress(ValueError):
            numbers = np.array(nodes)
            array = numbers if numbers.dtype.kind in "iuf" else array
        return array[places.reshape(vertices.shape)]


class GridSites:
    """A grid's open cells are numbered in reading order. `build` must be called first."""

    def __init__(self, grid: Grid) -> None:
        self.space, self._board = grid, grids.board_of(grid)

    def edits(self) -> int:
        return self._board.edits

    def bytes_to_build(self) -> int:
        arcs = int(np.count_nonzero(self._board.exits)) * self._board.moves
        if arcs > MOST_ARCS:
            raise LimitError(f"agents can have at most {MOST_ARCS:,} moves in all; crop the grid")
        return _BYTES_PER_ARC * arcs + 5 * self._board.costs.size

    def build(self, with_costs: bool, kept: Sequence[Any] = ()) -> Roadmap:
        """`kept` are cells that get a vertex even if they are walls. No arc leads into a wall."""
        board, kept_nodes = self._board, self._nodes_of(kept)
        is_vertex = is_open(board.costs).ravel()
        walls = [cell for cell, node in zip(kept, kept_nodes, strict=True) if not is_vertex[node]]
        is_vertex[kept_nodes] = True
        nodes = np.flatnonzero(is_vertex)
        self._vertex_at = np.zeros(len(is_vertex), np.int32)
        self._vertex_at[nodes] = np.arange(len(nodes))
        self._cells = np.stack(np.unravel_index(nodes, board.costs.shape), 1).astype(np.int32) - 1

        exits = board.exits.ravel()[nodes]
        bits = np.unpackbits(exits.view(np.uint8), bitorder="little").view(bool)
        tails, moves = np.divmod(np.flatnonzero(bits), 8 * exits.itemsize)
        heads = self._vertex_at[nodes[tails] + board.exact.node_steps[moves]]
        costs = np.ones(len(moves))
        if with_costs or board.exact.may_forbid:
            _write_step_costs(board.exact, nodes[tails], moves, costs)
        if has_forbidden := np.isinf(costs).any():
            tails, heads, costs = (each[costs < math.inf] for each in (tails, heads, costs))
        arcs = Adjacency.from_arcs(len(nodes), tails, heads, costs)
        is_step = None
        if extras := self._links() + self._ways_out_of(walls, costs.max(initial=1)):
            steps = tails << 32 | heads
            *ends, extra_costs = zip(*extras, strict=True)
            columns = zip((tails, heads, costs), (*map(self.vertices_of, ends), extra_costs))  # noqa: B905
            arcs = Adjacency.simple(len(nodes), *map(np.concatenate, columns))
            is_step = np.isin(arcs.tails().astype(np.int64) << 32 | arcs.heads, steps)
        if not with_costs:
            arcs.costs = np.ones(len(arcs.heads))
        return Roadmap.of(arcs, self._crossings(arcs, is_step), not (extras or has_forbidden))

    def _links(self) -> list[tuple[Any, Any, float]]:
        cost_at = self._board.cost_at
        return [
            link for link in self._board.links.listed() if max(map(cost_at, link[:2])) < math.inf
        ]

    def _ways_out_of(self, walls: list[Any], cost: float) -> list[tuple[Any, Any, float]]:
        """So an agent on whom a door has closed can step to an open cell beside it."""
        board, ways = self._board, []
        for wall in walls:
            thin_walls = 0 if board.thin_walls is None else int(board.thin_walls[wall])
            for move, offset in enumerate(board.stencil.offsets):
                cell = tuple(np.add(wall, offset).tolist())
                gap = math.dist(*board.lattice.centres([wall, cell]))
                is_beside = math.isclose(gap, 1) and not thin_walls >> move & 1
                if is_beside and is_open(board.costs[tuple(np.add(cell, 1))]):
                    ways.append((wall, cell, cost))
        return ways

    def _crossings(self, arcs: Adjacency, is_step: NDArray[np.bool_] | None) -> NDArray[np.int32]:
        if self._board.moves <= 6:
            return NO_CROSSINGS
        points = self._board.lattice.coordinates(self._cells)
        codes = np.ravel_multi_index(tuple(points.T), tuple(4 * np.array(self.space.shape)))
        midpoints = codes[arcs.tails()] + codes[arcs.heads]
        if is_step is not None:  # A link crosses nothing.
            midpoints[~is_step] = -1 - np.flatnonzero(~is_step)
        return rings_of(midpoints)

    def _nodes_of(self, cells: Sequence[Any]) -> Any:
        shape = self._board.costs.shape
        return np.ravel_multi_index(
            tuple(np.array(cells, int).reshape(-1, len(shape)).T + 1), shape
        )

    def vertices_of(self, states: Sequence[Any]) -> NDArray[np.int32]:
        return self._vertex_at[self._nodes_of(states)]  # type: ignore[no-any-return]

    def path_of(self, vertices: NDArray[np.int32]) -> Sequence[Any]:
        return GridPath(self.array_of(vertices), self.space, self._board.lattice)

    def array_of(self, vertices: NDArray[np.int32]) -> NDArray[Any]:
        return self._cells.take(vertices, 0)


Sites = GridSites | GraphSites


def sites_of(space: object) -> Sites:
    if isinstance(space, Grid):
        return GridSites(space)
    if isinstance(space, Graph):
        return GraphSites(space)
    raise InputError(f"agents move on a wayout.Grid or a wayout.Graph, not on {brief(space)}")


def checked_end(space: Grid | Graph, state: Any, role: Role, agent: int) -> Any:
    """A start or a goal in the space's own form. An error names the agent."""
    try:
        if isinstance(space, Grid):
            return grids.open_cell(space, state, role)
        return space.check_state(state, role)
    except InputError as error:
        raise InputError(f"agent {agent}: {error}") from None


def require_distinct(states: Sequence[Any], role: Role) -> None:
    first_at: dict[Any, int] = {}
    for agent, state in enumerate(states):
        if (other := first_at.setdefault(state, agent)) != agent:
            raise InputError(
                f"agents {other} and {agent} have the same {role}, {brief(state)}; "
                "give each its own" + ", or use a Crowd" * (role == "goal")
            )


@kernel
def _write_step_costs(
    terrain: Terrain, nodes: NDArray[Any], moves: NDArray[Any], costs: NDArray[Any]
) -> None:
    for arc in range(len(costs)):
        costs[arc] = terrain.step_cost(nodes[arc], moves[arc])
