"""Searches of a grid that have no goal, and the fields of costs that they leave."""

import dataclasses
import math
from collections.abc import Iterator
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief
from wayout.grid.board import Board
from wayout.grid.cells import col_of, pack_cell, pack_cells, row_of, unpack_cells
from wayout.grid.moves import STEPS, Cell
from wayout.grid.path import GridPath, array_view
from wayout.grid.search.dijkstra import dijkstra, dijkstra_search
from wayout.grid.search.expander import GridExpander, LinkedGridExpander, expander_for
from wayout.grid.search.flood_fill import flood_fill, write_costs, write_marks
from wayout.grid.search.flood_tree import FloodTree
from wayout.grid.search.path_buffer import NO_CELLS, new_path_buffer
from wayout.search.batch.tree import Tree
from wayout.search.budget import Budget
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.engine import engine_of
from wayout.search.kernels.nodes import MOVE_BITS, STAMP_STEP, START, UNNUMBERED, NodeStore
from wayout.search.kernels.paths import SearchTree
from wayout.search.kernels.progress import Progress
from wayout.search.result import as_cost

_STEP_BACK = -np.array([*STEPS] + [(0, 0)] * (MOVE_BITS + 1 - len(STEPS)), np.int32)
_EVERYWHERE = slice(0, None), slice(0, None)


class GridDistances(Distances):
    """A grid's `Distances`. `np.asarray(field)` has each cell's cost, and infinity out of reach.

    It answers from its own arrays, so a later edit of the grid does not change it.

    >>> import wayout
    >>> home = wayout.distances(wayout.Grid([[1, 2, 9]]), (0, 0), reverse=True)
    >>> np.asarray(home), home.next_step((0, 2)), home.next_steps().shape
    (array([[0., 1., 3.]]), (0, 1), (1, 3, 2))
    """

    def __init__(
        self,
        grid: Any,
        board: Board,
        reverse: bool,
        expander: GridExpander,
        nodes: NodeStore,
        window: tuple[slice, slice] = _EVERYWHERE,
        levels: NDArray[np.uint32] | None = None,
    ) -> None:
        self._grid = grid
        self._board = board
        self._terrain = expander.terrain
        self._has_whole_steps = board.has_whole_steps
        self._edits = board.edits
        self._reverse = reverse
        self._expander = expander
        self._nodes = nodes
        self._window = window  # Of padded cells. Nothing beyond it was reached.
        self._levels = levels  # A flood fill leaves these and the costs, but no marks.

    @cached_property
    def _marked(self) -> NodeStore:
        if self._levels is not None:
            write_marks(self._levels, self._terrain.stride, self._nodes)
        return self._nodes

    def _table(self, flat: NDArray[Any]) -> NDArray[Any]:
        return flat.reshape(-1, self._terrain.stride)

    def _packed(self, cell: Cell) -> int:
        return pack_cell(self._grid.check_state(cell, "state"))

    def __getitem__(self, cell: Cell) -> float:
        node = self._terrain.node_of(self._packed(cell))
        if self._levels is None and not self._nodes.is_reached(node):
            return math.inf
        return as_cost(self._nodes.costs.item(node), self._has_whole_steps)

    def __iter__(self) -> Iterator[Cell]:
        return iter(GridPath(self.arrays()[0]))

    def __len__(self) -> int:
        return int(np.count_nonzero(self._table(self._marked.marks)[self._window]))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return array_view(self._costs, dtype, copy)

    @cached_property
    def _costs(self) -> NDArray[np.float64]:
        if self._levels is None:
            np.copyto(self._nodes.costs, math.inf, where=self._nodes.marks == 0)
        return self._table(self._nodes.costs)[1:-1, 1:-1]

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The cells that were reached, as rows of an array, and their costs."""
        rows, cols = self._window
        is_reached = self._table(self._marked.marks)[rows, cols] != 0
        cells = np.argwhere(is_reached) + np.array([rows.start - 1, cols.start - 1])
        return cells.astype(np.int32), self._table(self._nodes.costs)[rows, cols][is_reached]

    def path(self, state: Cell) -> GridPath:
        """A cheapest path from the nearest start to this cell; if reversed, the way back."""
        if self[state] == math.inf:
            return GridPath(np.empty((0, 2), np.int32))
        tree = SearchTree(self._expander, self._marked)
        path = GridPath(tree.path_to(self._packed(state), NO_CELLS)[0])
        return self._grid.path_of(path[::-1] if self._reverse else path)  # type: ignore[no-any-return]

    def next_step(self, cell: Cell) -> Cell | None:
        """In a reversed field, where to go from `cell`. None at a start, and out of reach."""
        self._require_reversed("next_step")
        packed_cell = self._packed(cell)
        mark = self._marked.marks.item(self._terrain.node_of(packed_cell))
        if mark == 0 or mark & MOVE_BITS == START:
            return None
        parent = int(self._expander.parent_of(self._marked, packed_cell))
        return row_of(parent) - 1, col_of(parent) - 1

    def next_steps(self) -> NDArray[np.int32]:
        """The flow field: `[row, col]` holds that cell's next step, or the cell itself if none."""
        self._require_reversed("next_steps")
        marks = self._table(self._marked.marks)[1:-1, 1:-1]
        moves = np.where(marks, marks & MOVE_BITS, START)
        flow: NDArray[np.int32] = _STEP_BACK.take(moves, 0)
        flow[..., 0] += np.arange(len(marks), dtype=np.int32)[:, None]
        flow[..., 1] += np.arange(marks.shape[1], dtype=np.int32)
        if isinstance(self._expander, LinkedGridExpander):
            is_linked = moves == UNNUMBERED
            links = self._table(self._expander.link_into)[1:-1, 1:-1][is_linked]
            flow[is_linked] = unpack_cells(self._expander.links.tails[links])
        return flow

    def _require_reversed(self, name: str) -> None:
        if not self._reverse:
            raise InputError(
                f"{name} leads to the starts, so it needs distances(..., reverse=True)"
            )

    def fleeing(self, foresight: float = 1.2) -> "GridDistances":
        """A reversed field whose steps lead away from this one's starts, and never through them.

        Each path ends at the cell that maximises `foresight` times its distance from the starts,
        minus the cost of getting there. A larger `foresight` favours far cells over near dead ends.

        >>> import wayout
        >>> threat = wayout.distances(wayout.Grid([[1] * 6]), (0, 1))
        >>> threat.fleeing().path((0, 3))
        GridPath([(0, 3), (0, 4), (0, 5)])
        """
        if not (isinstance(foresight, Real) and 1 < foresight < 1e100):
            raise InputError(f"foresight must be a number above 1, not {brief(foresight)}")
        return engine_of(self._grid).lock.reading(self._fleeing, float(foresight))

    def _fleeing(self, foresight: float) -> "GridDistances":
        board = self._board
        if self._edits != board.edits:
            raise InputError("the grid has been edited since this field; call distances again")
        cells, costs = self.arrays()
        packed_cells = pack_cells(cells)
        is_refuge = self._marked.move_into(board.exact.node_of(packed_cells)) != START
        refuges, window = packed_cells[is_refuge], _EVERYWHERE if board.links else self._window
        expander, nodes = (
            expander_for(board, board.exact.replace(backwards=True)),
            _new_nodes(board),
        )
        # Every other cell is marked as already reached at no cost, so no path can lead through it.
        marks = self._table(nodes.marks)[window]
        marks[:] = STAMP_STEP | UNNUMBERED
        initial_costs = foresight * (costs.max() - costs[is_refuge])
        dijkstra(expander, board.step_range, nodes, refuges, Budget(), initial_costs=initial_costs)
        refuge_marks = nodes.marks[board.exact.node_of(refuges)]
        marks[:] = 0
        nodes.marks[board.exact.node_of(refuges)] = refuge_marks
        field = GridDistances(self._grid, board, True, expander, nodes, window)
        field._has_whole_steps = False
        return field


def distance_field(board: Board, query: DistancesQuery) -> GridDistances:
    """Search from every start at once, into arrays that the field then keeps."""
    terrain = board.exact.replace(backwards=query.reverse)
    starts, size, max_cost = pack_cells(query.starts), board.costs.size, query.float_max_cost
    # A flood fill reads the whole grid, which is a waste if the field is to cover little of it.
    is_wide = max_cost >= board.least_rate * math.sqrt(size / len(starts)) / 4
    if is_wide and _can_flood(board):
        levels = flood_fill(terrain, starts, max_cost, query.budget, Progress())
        nodes = NodeStore(np.zeros(size, np.uint16), np.empty(size), STAMP_STEP)
        write_costs(levels, terrain.common_cost, nodes.costs)
        expander = expander_for(board, terrain)
        return GridDistances(query.space, board, query.reverse, expander, nodes, levels=levels)

    expander, nodes = _field_expander(board, query.reverse), _new_nodes(board)
    dijkstra(expander, board.step_range, nodes, starts, query.budget, max_cost)
    if board.may_overflow and np.isinf(nodes.costs).any():
        raise LimitError("a cell's distance is too large for a 64-bit float; scale the costs down")
    window = _window(board, starts, max_cost)
    return GridDistances(query.space, board, query.reverse, expander, nodes, window)


def new_tree(board: Board, backwards: bool) -> Tree:
    """It runs the same kernels as a field does."""
    search = dijkstra_search(_field_expander(board, backwards), board.step_range, _new_nodes(board))
    return FloodTree(search, board.exact) if _can_flood(board) else Tree(search, new_path_buffer())


def _can_flood(board: Board) -> bool:
    return board.moves == 4 and board.is_plain and not board.may_overflow


def _field_expander(board: Board, backwards: bool) -> GridExpander:
    terrain = board.exact.replace(backwards=backwards)
    return expander_for(board, terrain.as_whole() if board.suits_buckets else terrain)


def move_counts(board: Board, query: DistancesQuery) -> NDArray[np.int64]:
    """The number of moves to each cell that can be reached, in no particular order."""
    expander = expander_for(board, board.exact.replace(unit_costs=True).as_whole())
    if isinstance(expander, LinkedGridExpander):
        links = expander.links
        expander.links = dataclasses.replace(links, costs=np.ones(len(links.costs)))
    nodes = _new_nodes(board)
    dijkstra(expander, board.step_range, nodes, pack_cells(query.starts), query.budget)
    return np.extract(nodes.marks, nodes.costs).astype(np.int64)


def _new_nodes(board: Board) -> NodeStore:
    return NodeStore.empty(board.costs.size, np.float64)


def _window(board: Board, starts: NDArray[np.int64], max_cost: float) -> tuple[slice, slice]:
    """A box that holds every cell within `max_cost`, and their neighbours."""
    if board.links or not max_cost < board.least_rate * board.costs.size:
        return _EVERYWHERE
    margin = int(max_cost / board.least_rate) + 2
    rows, cols = (
        slice(max(int(numbers.min()) - margin, 0), int(numbers.max()) + margin + 1)
        for numbers in (row_of(starts), col_of(starts))
    )
    return rows, cols
