"""`GridDistances`: the field of costs that a search with no goal leaves."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from numbers import Real
from operator import sub
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.moves import Cell
from wayout.grid.path import GridPath, array_view, path_from
from wayout.grid.search.dijkstra import dijkstra
from wayout.grid.search.expander import LinkedGridExpander, expander_for
from wayout.grid.search.flood_fill import write_marks
from wayout.grid.search.path_buffer import NO_CELLS
from wayout.search.budget import Budget
from wayout.search.distances import Distances
from wayout.search.engine import engine_of
from wayout.search.kernels.nodes import MOVE_BITS, STAMP_STEP, START, UNNUMBERED, NodeStore
from wayout.search.kernels.paths import SearchTree
from wayout.search.result import as_cost

Window = tuple[slice, ...]  # Of padded cells.


class Starts(NamedTuple):
    """The states that a field began at, and for each its position in the caller's list."""

    states: NDArray[np.int64]
    positions: Any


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
        expander: Any,
        nodes: NodeStore,
        starts: Starts | None,
        window: Window | None = None,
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
        self._starts = starts
        self._window = window or (slice(0, None),) * len(board.shape)  # Nothing else was reached.
        self._levels = levels  # A flood fill leaves these and the costs, but no marks.
        self._closing: Callable[[], Any] | None = None

    def _note_avoided(self, board: Board, closing: Callable[[], Any]) -> None:
        """The field was made on an overlay of `board`, which `closing` makes again."""
        self._board, self._closing = board, closing

    @cached_property
    def _marked(self) -> NodeStore:
        if self._levels is not None:
            write_marks(self._levels, self._terrain.stride, self._nodes)
        return self._nodes

    def _table(self, flat: NDArray[Any]) -> NDArray[Any]:
        shape = self._board.costs.shape
        return flat[: math.prod(shape)].reshape(shape)

    def _packed(self, cell: Cell) -> int:
        return self._board.packing.pack_cell(self._grid.check_state(cell, "state"))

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
        costs = self._table(self._nodes.costs)
        if self._levels is None:
            np.copyto(costs, math.inf, where=self._table(self._nodes.marks) == 0)
        return inner(costs)

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The cells that were reached, as rows of an array, and their costs."""
        window = self._window
        is_reached = self._table(self._marked.marks)[window] != 0
        cells = np.argwhere(is_reached) + np.array([side.start - 1 for side in window])
        return cells.astype(np.int32), self._table(self._nodes.costs)[window][is_reached]

    def nearest(self) -> NDArray[np.int32]:
        """For each cell, the index of its nearest start, or -1 if it is out of reach.

        The starts count in the order given. Those of a mask count in the order of `np.argwhere`.

        >>> import wayout
        >>> wayout.distances(wayout.Grid([[1, 1, 1, 1, 0, 1]]), starts=[(0, 3), (0, 0)]).nearest()
        array([[ 1,  1,  0,  0, -1, -1]], dtype=int32)
        """
        from wayout.grid.allocation import label_by_start

        if self._starts is None:
            raise InputError("a fleeing field has no starts; call nearest on the first field")
        tree = SearchTree(self._expander, self._marked)
        return inner(self._table(label_by_start(tree, self._board.exact, *self._starts))).copy()

    def path(self, state: Cell) -> GridPath:
        """A cheapest path from the nearest start to this cell; if reversed, the way back."""
        board, tree = self._board, SearchTree(self._expander, self._marked)
        if self[state] == math.inf:
            return GridPath(np.empty((0, len(board.shape)), np.int32))
        written, _ = tree.path_to(self._packed(state), NO_CELLS)
        path = path_from(board.packing, board.lattice, written)
        return self._grid.path_of(path[::-1] if self._reverse else path)  # type: ignore[no-any-return]

    def next_step(self, cell: Cell) -> Cell | None:
        """In a reversed field, where to go from `cell`. None at a start, and out of reach."""
        self._require_reversed("next_step")
        packed_cell = self._packed(cell)
        mark = self._marked.marks.item(self._terrain.node_of(packed_cell))
        if mark == 0 or mark & MOVE_BITS == START:
            return None
        if mark & MOVE_BITS != UNNUMBERED:
            return tuple(map(sub, map(int, cell), self._board.stencil.offsets[mark & MOVE_BITS]))
        parent = self._expander.parent_of(self._marked, packed_cell)
        return tuple(self._board.packing.unpack_cells(np.array([parent]))[0].tolist())

    def next_steps(self) -> NDArray[np.int32]:
        """The flow field: `[row, col]` holds that cell's next step, or the cell itself if none."""
        self._require_reversed("next_steps")
        marks, offsets = inner(self._table(self._marked.marks)), self._board.stencil.offsets
        moves = np.where(marks, marks & MOVE_BITS, START)
        steps_back = -np.pad(
            np.array(offsets, np.int32), [(0, MOVE_BITS + 1 - len(offsets)), (0, 0)]
        )
        flow: NDArray[np.int32] = steps_back.take(moves, 0)
        for axis, size in enumerate(marks.shape):
            np.moveaxis(flow[..., axis], axis, -1)[...] += np.arange(size, dtype=np.int32)
        if isinstance(self._expander, LinkedGridExpander):
            is_linked = moves == UNNUMBERED
            links = inner(self._table(self._expander.link_into))[is_linked]
            flow[is_linked] = self._board.packing.unpack_cells(self._expander.links.tails[links])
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
        if self._edits != self._board.edits:
            raise InputError("the grid has been edited since this field; call distances again")
        if self._closing is None:
            return self._fleeing_on(self._board, foresight)
        with self._closing() as overlay:
            field = self._fleeing_on(overlay.board, foresight)
        field._board, field._closing = self._board, self._closing  # noqa: SLF001
        return field

    def _fleeing_on(self, board: Board, foresight: float) -> "GridDistances":
        if board.turn_costs is not None:
            raise InputError("fleeing needs a grid with no turn cost")
        cells, costs = self.arrays()
        packed_cells = board.packing.pack_cells(cells)
        is_refuge = self._marked.move_into(board.exact.node_of(packed_cells)) != START
        refuges, window = packed_cells[is_refuge], None if board.links else self._window
        expander, nodes = (
            expander_for(board, board.exact.replace(backwards=True)),
            new_nodes(board),
        )
        # Every other cell is marked as already reached at no cost, so no path can lead through it.
        marks = self._table(nodes.marks)[window or ...]
        marks[:] = STAMP_STEP | UNNUMBERED
        initial_costs = foresight * (costs.max(initial=0) - costs[is_refuge])
        dijkstra(expander, board, nodes, refuges, Budget(), initial_costs=initial_costs)
        refuge_marks = nodes.marks[board.exact.node_of(refuges)]
        marks[:] = 0
        nodes.marks[board.exact.node_of(refuges)] = refuge_marks
        field = GridDistances(self._grid, board, True, expander, nodes, None, window)
        field._has_whole_steps = False
        return field


def new_nodes(board: Board) -> NodeStore:
    return NodeStore.empty(board.node_count, np.float64)
