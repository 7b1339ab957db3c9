"""Tells observers what a grid's kernels did."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import kernel
from wayout.grid.board import Board, as_cost
from wayout.grid.kernels.scratch import Scratch
from wayout.grid.kernels.terrain import col_of, row_of, spot_at
from wayout.search.query import Query


def report_slice(
    board: Board, scratch: Scratch, spots: NDArray[Any], is_whole: bool, query: Query
) -> None:
    """The lab's own observers take a whole slice as arrays, which a large map needs."""
    rows, cols = row_of(spots) - 1, col_of(spots) - 1
    with np.errstate(over="ignore"):
        costs = scratch.cost_to[board.exact.cell_at(spots)] * board.unit
    takers = [getattr(observer, "_notify_cells", None) for observer in query.observers]
    if not all(takers):
        cells = zip(rows.tolist(), cols.tolist(), strict=True)
        query.report_expanded(
            zip(cells, (as_cost(c, is_whole) for c in costs.tolist()), strict=True)
        )
        return
    with query._off_the_clock():
        for take in filter(None, takers):
            take(rows, cols, costs)


def report_details(board: Board, finder: Any, method: str, query: Query) -> None:
    """Tell the lab's observers the estimate, the costs, and where each jump began."""
    takers = [getattr(observer, "_notify_details", None) for observer in query.observers]
    if not any(takers):
        return
    with query._off_the_clock():
        estimate = leaps = None
        if method in ("astar", "jps", "theta"):
            estimate = partial(_estimates, finder.goals, board.unit)
        if method == "jps":
            landings = np.flatnonzero(finder.first_parents)
            leaps = [
                tuple(np.array(np.divmod(cells, board.exact.stride)) - 1)
                for cells in (finder.first_parents[landings], landings)
            ]
        for take in filter(None, takers):
            take(estimate, leaps, partial(_costs, board, finder.scratch))


def _costs(board: Board, scratch: Scratch) -> NDArray[np.float64]:
    costs = np.where(scratch.marks >= scratch.stamp, scratch.cost_to, np.nan)
    with np.errstate(over="ignore"):
        return costs.reshape(board.costs.shape)[1:-1, 1:-1] * board.unit


def _estimates(goals: Any, unit: float, rows: Any, cols: Any) -> NDArray[np.float64]:
    estimates = np.empty(len(rows))
    _estimate_each(goals, spot_at(rows.astype(np.int64) + 1, cols + 1), estimates)
    return estimates * unit


@kernel
def _estimate_each(goals: Any, spots: NDArray[Any], estimates: NDArray[Any]) -> None:
    for place in range(len(spots)):
        estimates[place] = float(goals.estimate(spots[place]))
