"""Searches of a grid that have no goal."""

import dataclasses
import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError
from wayout.grid.arguments import cells_within
from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.costs import is_open
from wayout.grid.fields import GridDistances, Starts, Window, new_nodes
from wayout.grid.search.dijkstra import dijkstra, dijkstra_search
from wayout.grid.search.expander import LinkedGridExpander, expander_for
from wayout.grid.search.flood_fill import flood_fill, write_costs
from wayout.grid.search.flood_tree import FloodTree
from wayout.grid.search.path_buffer import new_path_buffer
from wayout.grid.search.turns import with_last_layer
from wayout.grid.terrain import GeneralTerrain
from wayout.search.batch.tree import Tree
from wayout.search.distances import DistancesQuery
from wayout.search.kernels.nodes import STAMP_STEP, NodeStore
from wayout.search.kernels.progress import Progress


def distance_field(board: Board, query: DistancesQuery, is_overlay: bool = False) -> GridDistances:
    """Search from every start at once, into arrays that the field then keeps.

    A flood fill reads costs and not exits, so it cannot see the cells that an overlay closes.
    """
    terrain = board.exact.replace(backwards=query.reverse)
    cells = np.asarray(query.starts, np.int64).reshape(-1, len(board.shape))
    states, size, max_cost = board.packing.pack_cells(cells), board.costs.size, query.float_max_cost
    starts = Starts(states, np.arange(len(states)) if query.positions is None else query.positions)
    initial_costs = None if query.initial_costs is None else np.array(query.initial_costs, float)
    field = partial(GridDistances, query.space, board, query.reverse)
    # A flood fill reads the whole grid, which is a waste if the field is to cover little of it.
    is_wide = max_cost >= board.least_rate * math.sqrt(size / max(len(states), 1)) / 4
    if is_wide and initial_costs is None and not is_overlay and _can_flood(board):
        levels = flood_fill(terrain, states, max_cost, query.budget, Progress())
        nodes = NodeStore(np.zeros(size, np.uint16), np.empty(size), STAMP_STEP)
        write_costs(levels, terrain.common_cost, nodes.costs)
        return field(expander_for(board, terrain), nodes, starts, levels=levels)

    if initial_costs is not None and board.turn_costs is not None:
        starts = starts._replace(states=with_last_layer(states, board.node_count // size))
        initial_costs = np.tile(initial_costs, 2)
    expander, nodes = _field_expander(board, query.reverse), new_nodes(board)
    dijkstra(expander, board, nodes, starts.states, query.budget, max_cost, initial_costs)
    if board.may_overflow and np.isinf(nodes.costs).any():
        raise LimitError("a cell's distance is too large for a 64-bit float; scale the costs down")
    result = field(expander, nodes, starts, _window(board, cells, max_cost))
    result._has_whole_steps &= query.has_whole_initial_costs  # noqa: SLF001
    return result


def starts_in_mask(board: Board, mask: Any) -> NDArray[np.int64]:
    cells = cells_within(board.shape, mask, "starts")
    if not len(cells):
        raise InputError("starts is empty; the mask must be true at one cell or more")
    for wall in cells[~is_open(inner(board.costs)[tuple(cells.T)])][:1].tolist():
        raise InputError(
            f"the start {tuple(wall)} is in a wall; "
            "to leave out all such, pass mask & np.isfinite(grid.costs)"
        )
    return cells


def new_tree(board: Board, backwards: bool) -> Tree:
    """It runs the same kernels as a field does."""
    search = dijkstra_search(_field_expander(board, backwards), board, new_nodes(board))
    return FloodTree(search, board.exact) if _can_flood(board) else Tree(search, new_path_buffer())


def _can_flood(board: Board) -> bool:
    return board.moves == 4 and board.is_plain and not board.may_overflow


def _field_expander(board: Board, backwards: bool) -> Any:
    terrain = board.exact.replace(backwards=backwards)
    return expander_for(board, terrain.as_whole() if board.suits_buckets else terrain)


def move_counts(board: Board, query: DistancesQuery) -> NDArray[np.int64]:
    """The number of moves to each cell that can be reached, in no particular order."""
    terrain: Any = board.exact.replace(unit_costs=True).as_whole()
    if isinstance(board.exact, GeneralTerrain):
        terrain = board.exact.replace(counts_moves=True)
    expander = expander_for(board, terrain, with_turns=False)
    if isinstance(expander, LinkedGridExpander):
        links = expander.links
        expander.links = dataclasses.replace(links, costs=np.ones(len(links.costs)))
    nodes = new_nodes(board)
    dijkstra(expander, board, nodes, board.packing.pack_cells(query.starts), query.budget)
    return np.extract(nodes.marks, nodes.costs).astype(np.int64)


def _window(board: Board, starts: NDArray[np.int64], max_cost: float) -> Window | None:
    """A box that holds every cell within `max_cost`, and their neighbours."""
    if board.links or not (len(starts) and max_cost < board.least_rate * board.costs.size):
        return None
    margin = (int(max_cost / board.least_rate) + 2) * board.stencil.padding
    return tuple(
        slice(max(int(numbers.min()) + 1 - margin, 0), int(numbers.max()) + margin + 2)
        for numbers in starts.T
    )
