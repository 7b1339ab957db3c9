"""Tells observers what a grid's kernels did."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import kernel
from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.search.jps import JumpPointExpander
from wayout.grid.search.turns import CELL_BITS
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.paths import BestFirstPathSearch
from wayout.search.query import Query, cost_in, off_the_clock


class ArrayObserver:
    """The base of the lab's observers, which take whole arrays, as a large map needs.

    The hooks have private names only so that they stay out of the subclasses' public interface.
    """

    @property
    def _notify_cells(self) -> Callable[..., None] | None:
        """A function to call with an array for each axis and one of costs, or None for events."""
        raise NotImplementedError

    def _notify_details(self, estimate: Any, jumps: Any, costs: Callable[[], Any]) -> None:
        """Called when the search ends, with the heuristic, the jumps and the final costs."""
        raise NotImplementedError


def watch_jumps(board: Board, search: BestFirstPathSearch) -> None:
    """Have a jump point search note where each jump began. It must not be a reusable search."""
    if isinstance(search.expander, JumpPointExpander):
        search.expander.first_parents = np.zeros(board.costs.size, np.uint32)


def packed_cells_of(board: Board, states: NDArray[Any]) -> NDArray[Any]:
    """With turn costs, a cell is expanded once for each heading that is worth having."""
    return states if board.turn_costs is None else states & CELL_BITS


def report_slice(
    board: Board, search: BestFirstPathSearch, states: NDArray[Any], is_whole: bool, query: Query
) -> None:
    """Report the cells that one slice has expanded."""
    axes = board.packing.unpack_cells(packed_cells_of(board, states)).T.astype(np.int64)
    with np.errstate(over="ignore"):
        costs = search.nodes.costs[search.expander.node_of(states)] * board.unit
    hooks = [
        each._notify_cells if isinstance(each, ArrayObserver) else None for each in query.observers
    ]
    if not all(hooks):
        cells = zip(*axes.tolist(), strict=True)
        query.report_expanded(
            zip(cells, (cost_in(query, cost, is_whole) for cost in costs.tolist()), strict=True)
        )
        return
    with off_the_clock(query):
        for hook in filter(None, hooks):
            hook(*axes, costs)


def report_details(
    board: Board, search: BestFirstPathSearch, uses_heuristic: bool, query: Query
) -> None:
    observers = [each for each in query.observers if isinstance(each, ArrayObserver)]
    if not observers:
        return
    with off_the_clock(query):
        estimate = partial(_estimates, search.heuristic, board) if uses_heuristic else None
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
    costs = np.where(nodes.reached(), nodes.costs, np.nan)[: board.costs.size]
    with np.errstate(over="ignore"):
        return np.asarray(inner(costs.reshape(board.costs.shape)) * board.unit)


def _estimates(heuristic: Any, board: Board, *axes: Any) -> NDArray[np.float64]:
    estimates = np.empty(len(axes[0]))
    _estimate_each(heuristic, board.packing.pack_cells(np.stack(axes, 1)), estimates)
    return estimates * board.unit


@kernel(steps=lambda estimates: len(estimates))
def _estimate_each(heuristic: Any, packed_cells: NDArray[Any], estimates: NDArray[Any]) -> None:
    for position in range(len(packed_cells)):
        estimates[position] = float(heuristic.estimate(packed_cells[position], 0))
