"""Searches of a grid that have no goal, and the fields of costs that they leave."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError
from wayout.grid.board import DEAREST_FOR_BUCKETS, TRUE_LENGTHS, Board, as_cost
from wayout.grid.finders import read_path
from wayout.grid.heuristics import spot_of
from wayout.grid.kernels.scratch import DIRECTION_BITS, FROM_NOWHERE, Scratch
from wayout.grid.kernels.terrain import WholeTerrain
from wayout.grid.kernels.walking import Walker
from wayout.grid.moves import COL_STEP, ROW_STEP, Cell
from wayout.grid.path import GridPath
from wayout.grid.spreading import blank_scratch, exhaust, flooded, frontier_for
from wayout.grid.workspace import new_paper
from wayout.search.cheapest import Junctions
from wayout.search.fields import Distances, Sweep
from wayout.search.frontiers import Line
from wayout.search.space import Space

_STEP_BACK = -np.array([*zip(ROW_STEP, COL_STEP, strict=True), (0, 0)], np.int32)


class GridDistances(Distances):
    """A grid's `Distances`. `np.asarray(field)` has each cell's cost, and infinity out of reach.

    It answers from its own scratch, so a later edit of the grid does not change it.
    """

    def __init__(self, grid: Space, board: Board, scratch: Scratch, reverse: bool) -> None:
        self._grid = grid
        self._terrain = board.exact
        self._has_whole_steps = board.has_whole_steps
        self._scratch = scratch
        self._reverse = reverse

    def __getitem__(self, cell: Cell) -> float:
        at = self._terrain.cell_at(spot_of(self._grid.check_state(cell, "state")))
        if not self._scratch.is_reached(at):
            return math.inf
        return as_cost(self._scratch.cost_to.item(at), self._has_whole_steps)

    def __iter__(self) -> Iterator[Cell]:
        return iter(GridPath(self.arrays()[0]))

    def __len__(self) -> int:
        return int(np.count_nonzero(self._scratch.marks))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        costs = self._costs.view()
        return np.asarray(costs, dtype) if copy is None else np.array(costs, dtype, copy=copy)

    @cached_property
    def _costs(self) -> NDArray[np.float64]:
        if self._scratch.cost_to[-1] != math.inf:  # A flood has marked what is out of reach.
            np.copyto(self._scratch.cost_to, math.inf, where=self._scratch.marks == 0)
        costs = self._scratch.cost_to.reshape(-1, self._terrain.stride)[1:-1, 1:-1]
        costs.setflags(write=False)
        return costs

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        reached = np.isfinite(self._costs)
        return np.argwhere(reached).astype(np.int32), self._costs[reached]

    def path(self, state: Cell) -> GridPath:
        """A cheapest path from the nearest start to this cell; if reversed, the way back."""
        if self[state] == math.inf:
            return GridPath(np.empty((0, 2), np.int32))
        end = spot_of(self._grid.check_state(state, "state"))
        walker = Walker(self._terrain, TRUE_LENGTHS, 0, 0, self._scratch)  # type: ignore[arg-type]
        path = GridPath(read_path(walker, end, new_paper())[0])
        return path[::-1] if self._reverse else path

    def next_step(self, cell: Cell) -> Cell | None:
        """In a reversed field, where to go from `cell`. None at a start, and out of reach."""
        self._require_reversed("next_step")
        row, col = cell = self._grid.check_state(cell, "state")
        mark = self._scratch.marks.item(self._terrain.cell_at(spot_of(cell)))
        direction = mark & DIRECTION_BITS
        if mark == 0 or direction == FROM_NOWHERE:
            return None
        return row - ROW_STEP[direction], col - COL_STEP[direction]

    def next_steps(self) -> NDArray[np.int32]:
        """The flow field: `[row, col]` holds that cell's next step, or the cell itself if none."""
        self._require_reversed("next_steps")
        marks = self._scratch.marks.reshape(-1, self._terrain.stride)[1:-1, 1:-1]
        flow: NDArray[np.int32] = _STEP_BACK.take(
            np.where(marks, marks & DIRECTION_BITS, FROM_NOWHERE), 0
        )
        flow[..., 0] += np.arange(len(marks), dtype=np.int32)[:, None]
        flow[..., 1] += np.arange(marks.shape[1], dtype=np.int32)
        return flow

    def _require_reversed(self, name: str) -> None:
        if not self._reverse:
            raise InputError(
                f"{name} leads to the starts, so it needs distances(..., reverse=True)"
            )


def spread(board: Board, sweep: Sweep) -> GridDistances:
    """Dijkstra's algorithm from every start at once, into scratch that the field then keeps."""
    terrain, starts = board.exact._replace(backwards=sweep.reverse), _spots(sweep)
    # A flood reads the whole grid, which is a waste if the field is to cover little of it.
    side = math.sqrt(board.costs.size / len(starts))
    if board.moves == 4 and board.is_plain and sweep.reach >= terrain.common_cost * side / 4:
        scratch = flooded(terrain, starts, sweep.reach, sweep.budget)
    else:
        if board.has_whole_steps and board.cost_range.most <= DEAREST_FOR_BUCKETS:
            terrain = WholeTerrain(*terrain)
        scratch, frontier = blank_scratch(board.costs.size), frontier_for(terrain, board.cost_range)
        exhaust(terrain, frontier, scratch, starts, sweep.reach, sweep.budget)
    if board.may_overflow and np.isinf(scratch.cost_to).any(where=scratch.marks != 0):
        raise LimitError("a cell's distance is too large for a 64-bit float; scale the costs down")
    return GridDistances(sweep.space, board, scratch, sweep.reverse)


def flood_levels(board: Board, sweep: Sweep) -> NDArray[Any]:
    """The number of moves to each cell that can be reached, in no particular order."""
    terrain = WholeTerrain(*board.exact._replace(unit_costs=True))
    scratch, queue = blank_scratch(board.costs.size, np.uint32), Line.empty(newest_first=False)
    exhaust(terrain, queue, scratch, _spots(sweep), budget=sweep.budget)
    return np.extract(scratch.marks, scratch.cost_to)


def _spots(sweep: Sweep) -> NDArray[np.int64]:
    return np.array(list(map(spot_of, sweep.starts)), np.int64)


def junctions_of(
    board: Board,
    cost_to: NDArray[np.float64],
    cost: float,
    start: Cell,
    goals: Sequence[Cell],
    tolerance: float,
) -> Junctions:
    """Find the steps that a cheapest path could take: those that add just their own cost."""
    terrain = board.exact
    padded = np.pad(cost_to, 1, constant_values=np.inf).ravel()
    cells = np.flatnonzero(np.isfinite(padded))
    ways_in = np.zeros(len(padded), np.uint8)  # A bit for each direction that leads back.
    for direction in range(board.moves):
        here = cells[terrain.exits[cells] >> direction & 1 == 1]
        came = here + terrain.cell_steps[direction]
        paid = terrain.costs[here].astype(float)
        if terrain.mean_costs:
            paid = 0.5 * paid + 0.5 * terrain.costs[came].astype(float)
        is_tight = padded[came] + terrain.lengths[direction] * paid <= padded[here] * (
            1 + tolerance
        )
        ways_in[here[is_tight]] |= 1 << direction

    steps, bits, stride = terrain.cell_steps.tolist(), ways_in.tobytes(), terrain.stride
    steps_back = {
        mask: [step for bit, step in enumerate(steps) if mask >> bit & 1]
        for mask in set(ways_in[cells].tolist())
    }
    return Junctions(
        cost,
        start=terrain.cell_at(spot_of(start)),
        goals=[terrain.cell_at(spot_of(goal)) for goal in goals],
        before=lambda cell: [cell + step for step in steps_back[bits[cell]]],
        state_of=lambda cell: (cell // stride - 1, cell % stride - 1),
    )
