"""Tells observers what a grid's kernels did."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import kernel
from wayout.grid.board import Board
from wayout.grid.cells import col_of, pack, row_of
from wayout.grid.search.jps import JumpPointExpander
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.paths import BestFirstPathSearch
from wayout.search.query import Query, off_the_clock
from wayout.search.result import as_cost


class ArrayObserver:
    """The base of the lab's observers, which take whole arrays, as a large map needs.

    The hooks have private names only so that they stay out of the subclasses' public interface.
    """

    @property
    def _notify_cells(self) -> Callable[[Any, Any, Any], None] | None:
        """A function to call with rows, columns and costs, or None to be sent each event."""
        raise NotImplementedError

    def _notify_details(self, estimate: Any, jumps: Any, costs: Callable[[], Any]) -> None:
        """Called when the search ends, with the heuristic, the jumps and the final costs."""
        raise NotImplementedError


def watch_jumps(board: Board, search: BestFirstPathSearch) -> None:
    """Have a jump point search note where each jump began. It must not be a reusable search."""
    if isinstance(search.expander, JumpPointExpander):
        search.expander.first_parents = np.zeros(board.costs.size, np.uint32)


def report_slice(
    board: Board, nodes: NodeStore, packed_cells: NDArray[Any], is_whole: bool, query: Query
) -> None:
    """Report the cells that one slice has expanded."""
    rows, cols = row_of(packed_cells) - 1, col_of(packed_cells) - 1
    with np.errstate(over="ignore"):
        costs = nodes.costs[board.exact.node_of(packed_cells)] * board.unit
    hooks = [
        each._notify_cells if isinstance(each, ArrayObserver) else None for each in query.observers
    ]
    if not all(hooks):
        cells = zip(rows.tolist(), cols.tolist(), strict=True)
        query.report_expanded(
            zip(cells, (as_cost(cost, is_whole) for cost in costs.tolist()), strict=True)
        )
        return
    with off_the_clock(query):
        for hook in filter(None, hooks):
            hook(rows, cols, costs)


def report_details(
    board: Board, search: BestFirstPathSearch, uses_heuristic: bool, query: Query
) -> None:
    observers = [each for each in query.observers if isinstance(each, ArrayObserver)]
    if not observers:
        return
    with off_the_clock(query):
        estimate = partial(_estimates, search.heuristic, board.unit) if uses_heuristic else None
        jumps = None
        if isinstance(search.expander, JumpPointExpander):
            landings = np.flatnonzero(search.expander.first_parents)
            jumps = [
                tuple(np.array(np.divmod(nodes, board.exact.stride)) - 1)
                for nodes in (search.expander.first_parents[landings], landings)
            ]
        for observer in observers:
            observer._notify_details(estimate, jumps, partial(_costs, board, search.nodes))


def _costs(board: Board, nodes: NodeStore) -> NDArray[np.float64]:
    costs = np.where(nodes.reached(), nodes.costs, np.nan)
    with np.errstate(over="ignore"):
        return costs.reshape(board.costs.shape)[1:-1, 1:-1] * board.unit


def _estimates(heuristic: Any, unit: float, rows: Any, cols: Any) -> NDArray[np.float64]:
    estimates = np.empty(len(rows))
    _estimate_each(heuristic, pack(rows.astype(np.int64) + 1, cols + 1), estimates)
    return estimates * unit


@kernel(steps=lambda estimates: len(estimates))
def _estimate_each(heuristic: Any, packed_cells: NDArray[Any], estimates: NDArray[Any]) -> None:
    for position in range(len(packed_cells)):
        estimates[position] = float(heuristic.estimate(packed_cells[position], 0))
