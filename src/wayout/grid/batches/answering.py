"""Answers a chunk of queries on this thread, with one call of the kernel for many of them."""

import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._jit import clock
from wayout.grid.engine import GridEngine
from wayout.grid.finders import outfit_for, too_dear
from wayout.grid.heuristics import TIGHTEST
from wayout.grid.kernels.expansion import NEEDS_PAPER, NEEDS_ROOM, NOT_BEGUN, SLICE, not_begun
from wayout.grid.kernels.finding import CELLS, EXPANDED, Sheet, find_each
from wayout.grid.workspace import new_paper
from wayout.search.budget import Budget

LARGEST_CHUNK = 1024  # Each query takes a stamp, and a workspace has only so many.
MOST_PAPER_KEPT = 1 << 21

METHODS = ("astar", "jps", "hierarchy", "landmarks")

_NO_BUDGET = Budget()
_ANY_GOAL = [(0, 0)]


class Answers(NamedTuple):
    """A chunk's answers. Its paths, if they are kept, follow each other in `cells`."""

    costs: NDArray[np.float64]
    tallies: NDArray[np.int64]
    methods: NDArray[np.uint8]
    cells: NDArray[np.int32]
    seconds: float


class Abandoned(Exception):
    """The batch has failed or been interrupted elsewhere."""


def answer(
    engine: GridEngine, ends: NDArray[Any], paths: bool, stop: threading.Event | None = None
) -> Answers:
    """`ends` has a row of two spots for each query. The method can change between two queries."""
    began, count = clock(), len(ends)
    board, index = engine.board, engine.index
    sheet = Sheet(ends.ravel(), np.empty(count), np.zeros((count, 3), np.int64), paths)
    methods = np.zeros(count, np.uint8)
    workspace = board.borrow_workspace()
    try:
        paper, progress, method = workspace.paper, not_begun(0), ""
        row = written = 0
        while row < count:
            if stop is not None and stop.is_set():
                raise Abandoned
            if progress[0] == NOT_BEGUN and method != (best := index.method_for(1, _NO_BUDGET)):
                method, first, heuristic = best, row, TIGHTEST[board.moves]
                outfit = outfit_for(
                    method, board, index, workspace, _ANY_GOAL, heuristic, count - row
                )
                methods[row:] = METHODS.index(method)
            span = first, row, count if progress[0] == NOT_BEGUN else row + 1
            progress, done, written = find_each.typed(outfit.types)(
                outfit.finder,
                index.labels,
                board.exact.stride,
                sheet,
                span,
                progress,
                SLICE,
                paper,
                written,
            )
            if index.prepared is None:
                counts, expanded = sheet.tallies[row:done, CELLS], sheet.tallies[row:done, EXPANDED]
                index.record(expanded.sum(), expanded[counts == 0].sum())
            row = done
            if progress[0] == NEEDS_ROOM:
                outfit = outfit.grown(workspace)
            elif progress[0] == NEEDS_PAPER:
                paper, full = new_paper(2 * (written + sheet.tallies[row, CELLS])), paper
                paper[:written] = full[:written]
        cells = paper[:written].copy()
        if len(paper) <= MOST_PAPER_KEPT:
            workspace.paper = paper
    finally:
        board.give_back(workspace)
    if board.may_overflow and np.isinf(sheet.costs[sheet.tallies[:, CELLS] > 0]).any():
        raise too_dear()
    return Answers(sheet.costs, sheet.tallies, methods, cells, clock() - began)
