"""Searches of a grid that have no goal, and the fields of costs that they leave."""

import math
from collections.abc import Iterator
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief
from wayout.grid.board import Board, as_cost
from wayout.grid.finders import read_path
from wayout.grid.heuristics import spot_of
from wayout.grid.kernels.flooding import write_costs, write_marks
from wayout.grid.kernels.links import NO_LINKS, Links, NoLinks
from wayout.grid.kernels.scratch import BY_LINK, DIRECTION_BITS, FROM_NOWHERE, STAMP_STEP, Scratch
from wayout.grid.kernels.terrain import WholeTerrain, col_of, row_of, spot_at
from wayout.grid.kernels.walking import Walker
from wayout.grid.moves import STEPS, Cell
from wayout.grid.path import GridPath, array_view
from wayout.grid.spreading import blank_scratch, exhaust, flooded, frontier_for
from wayout.grid.workspace import new_paper
from wayout.search.fields import Distances, Sweep
from wayout.search.frontiers import Heap, Line

_STEP_BACK = -np.array([*STEPS, (0, 0), (0, 0)], np.int32)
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
        reverse: bool,
        scratch: Scratch,
        links: Links | NoLinks = NO_LINKS,
        window: tuple[slice, slice] = _EVERYWHERE,
        levels: NDArray[np.uint32] | None = None,
    ) -> None:
        self._grid = grid
        self._terrain = grid._board.exact
        self._has_whole_steps = grid._board.has_whole_steps
        self._edits = grid._engine.index.edits
        self._reverse = reverse
        self._scratch = scratch
        self._links = links
        self._window = window  # Of padded cells. Nothing beyond it was reached.
        self._levels = levels  # A flood leaves these and every cost, but no marks.

    @cached_property
    def _marked(self) -> Scratch:
        if self._levels is not None:
            write_marks(self._levels, self._terrain.stride, self._scratch)
        return self._scratch

    def _table(self, flat: NDArray[Any]) -> NDArray[Any]:
        return flat.reshape(-1, self._terrain.stride)

    def _cell_at(self, cell: Cell) -> int:
        return self._terrain.cell_at(spot_of(self._grid.check_state(cell, "state")))  # type: ignore[no-any-return]

    def __getitem__(self, cell: Cell) -> float:
        at = self._cell_at(cell)
        if self._levels is None and not self._scratch.is_reached(at):
            return math.inf
        return as_cost(self._scratch.cost_to.item(at), self._has_whole_steps)

    def __iter__(self) -> Iterator[Cell]:
        return iter(GridPath(self.arrays()[0]))

    def __len__(self) -> int:
        return int(np.count_nonzero(self._table(self._marked.marks)[self._window]))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return array_view(self._costs, dtype, copy)

    @cached_property
    def _costs(self) -> NDArray[np.float64]:
        if self._levels is None:
            np.copyto(self._scratch.cost_to, math.inf, where=self._scratch.marks == 0)
        return self._table(self._scratch.cost_to)[1:-1, 1:-1]

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The cells that were reached, as rows of an array, and their costs."""
        rows, cols = self._window
        is_reached = self._table(self._marked.marks)[rows, cols] != 0
        cells = np.argwhere(is_reached) + np.array([rows.start - 1, cols.start - 1])
        return cells.astype(np.int32), self._table(self._scratch.cost_to)[rows, cols][is_reached]

    @cached_property
    def _walker(self) -> Walker:
        terrain = self._terrain
        return Walker(terrain, self._links, terrain.lengths, 0, 0, self._marked)  # type: ignore[arg-type]

    def path(self, state: Cell) -> GridPath:
        """A cheapest path from the nearest start to this cell; if reversed, the way back."""
        if self[state] == math.inf:
            return GridPath(np.empty((0, 2), np.int32))
        end = spot_of(self._grid.check_state(state, "state"))
        path = GridPath(read_path(self._walker, end, new_paper())[0])
        return self._grid.path_of(path[::-1] if self._reverse else path)  # type: ignore[no-any-return]

    def next_step(self, cell: Cell) -> Cell | None:
        """In a reversed field, where to go from `cell`. None at a start, and out of reach."""
        self._require_reversed("next_step")
        at = self._cell_at(cell)
        mark = self._marked.marks.item(at)
        if mark == 0 or mark & DIRECTION_BITS == FROM_NOWHERE:
            return None
        row, col = divmod(int(self._walker.cell_before(at)), self._terrain.stride)
        return row - 1, col - 1

    def next_steps(self) -> NDArray[np.int32]:
        """The flow field: `[row, col]` holds that cell's next step, or the cell itself if none."""
        self._require_reversed("next_steps")
        marks = self._table(self._marked.marks)[1:-1, 1:-1]
        directions = np.where(marks, marks & DIRECTION_BITS, FROM_NOWHERE)
        flow: NDArray[np.int32] = _STEP_BACK.take(directions, 0)
        flow[..., 0] += np.arange(len(marks), dtype=np.int32)[:, None]
        flow[..., 1] += np.arange(marks.shape[1], dtype=np.int32)
        if isinstance(self._links, Links):
            is_linked = directions == BY_LINK
            spots = self._links.tails[self._table(self._links.taken)[1:-1, 1:-1][is_linked]]
            flow[is_linked] = np.stack([row_of(spots), col_of(spots)], 1) - 1
        return flow

    def _require_reversed(self, name: str) -> None:
        if not self._reverse:
            raise InputError(
                f"{name} leads to the starts, so it needs distances(..., reverse=True)"
            )

    def fleeing(self, foresight: float = 1.2) -> "GridDistances":
        """A reversed field whose steps lead away from this one's starts, and never through them.

        Each cell heads for the refuge where `foresight` times the distance gained most exceeds the
        cost of the way. So a larger one leaves a near corner sooner for a far escape.

        >>> import wayout
        >>> threat = wayout.distances(wayout.Grid([[1] * 6]), (0, 1))
        >>> threat.fleeing().path((0, 3))
        GridPath([(0, 3), (0, 4), (0, 5)])
        """
        if not (isinstance(foresight, Real) and 1 < foresight < 1e100):
            raise InputError(f"foresight must be a number above 1, not {brief(foresight)}")
        return self._grid._gate.reading(self._fleeing, float(foresight))

    def _fleeing(self, foresight: float) -> "GridDistances":
        if self._edits != self._grid._engine.index.edits:
            raise InputError("the grid has been edited since this field; call distances again")
        board: Board = self._grid._board
        cells, costs = self.arrays()
        spots = spot_at(*(cells.astype(np.int64).T + 1))
        is_refuge = self._marked.entered_by(board.exact.cell_at(spots)) != FROM_NOWHERE
        # All else is marked as reached for nothing, so that no way can lead through it.
        window = _EVERYWHERE if board.links else self._window
        scratch, links = blank_scratch(board.costs.size), board.links_for(None, backwards=True)
        marks = self._table(scratch.marks)[window]
        marks[:] = scratch.stamp | BY_LINK
        handicaps = foresight * (costs.max() - costs[is_refuge])
        terrain = board.exact._replace(backwards=True)
        exhaust(terrain, links, Heap.empty(), scratch, spots[is_refuge], handicaps=handicaps)
        refuges = board.exact.cell_at(spots[is_refuge])
        found = scratch.marks[refuges]
        marks[:] = 0
        scratch.marks[refuges] = found
        field = GridDistances(self._grid, True, scratch, links, window)
        field._has_whole_steps = False
        return field


def spread(board: Board, sweep: Sweep) -> GridDistances:
    """Dijkstra's algorithm from every start at once, into arrays that the field then keeps."""
    terrain = board.exact._replace(backwards=sweep.reverse)
    starts, cells = _spots(sweep), board.costs.size
    # A flood reads the whole grid, which is a waste if the field is to cover little of it.
    is_wide = sweep.reach >= board.least_rate * math.sqrt(cells / len(starts)) / 4
    if board.moves == 4 and board.is_plain and is_wide and not board.may_overflow:
        levels = flooded(terrain, starts, sweep.reach, sweep.budget)
        scratch = Scratch(np.zeros(cells, np.uint16), np.empty(cells), STAMP_STEP)
        write_costs(levels, terrain.common_cost, scratch.cost_to)
        return GridDistances(sweep.space, sweep.reverse, scratch, levels=levels)

    terrain = WholeTerrain(*terrain) if board.suits_buckets else terrain
    scratch, links = blank_scratch(cells), board.links_for(None, sweep.reverse)
    frontier = frontier_for(terrain, board.step_range)
    exhaust(terrain, links, frontier, scratch, starts, sweep.reach, sweep.budget)
    if board.may_overflow and np.isinf(scratch.cost_to).any():
        raise LimitError("a cell's distance is too large for a 64-bit float; scale the costs down")
    return GridDistances(
        sweep.space, sweep.reverse, scratch, links, _window(board, starts, sweep.reach)
    )


def _window(board: Board, starts: NDArray[np.int64], reach: float) -> tuple[slice, slice]:
    """A box that holds all within reach, and their neighbours."""
    if board.links or not reach < board.least_rate * board.costs.size:
        return _EVERYWHERE
    margin = int(reach / board.least_rate) + 2
    rows, cols = (
        slice(max(int(numbers.min()) - margin, 0), int(numbers.max()) + margin + 1)
        for numbers in (row_of(starts), col_of(starts))
    )
    return rows, cols


def flood_levels(board: Board, sweep: Sweep) -> NDArray[Any]:
    """The number of moves to each cell that can be reached, in no particular order."""
    terrain, links = WholeTerrain(*board.exact._replace(unit_costs=True)), board.links_for(None)
    if isinstance(links, Links):
        links = links._replace(costs=np.ones(len(links.costs)))
    scratch, queue = blank_scratch(board.costs.size), Line.empty(newest_first=False)
    exhaust(terrain, links, queue, scratch, _spots(sweep), budget=sweep.budget)
    return np.extract(scratch.marks, scratch.cost_to).astype(np.int64)


def _spots(sweep: Sweep) -> NDArray[np.int64]:
    return np.array(list(map(spot_of, sweep.starts)), np.int64)
