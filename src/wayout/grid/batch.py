"""The grid's part in `solve_many`: checking the pairs, and answering a chunk of them."""

import threading
from array import array
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import MixedArray, kernel
from wayout.grid.board import Board
from wayout.grid.cells import pack
from wayout.grid.index.index import Index
from wayout.grid.search.path_buffer import cost_overflow
from wayout.grid.search.workspace import Workspace
from wayout.search.batch.chunk import Answers, BatchArrays, answer_chunk
from wayout.search.budget import NO_LIMITS

LARGEST_BUFFER_KEPT = 1 << 21  # In cells.


def pack_pairs(board: Board, pairs: Any) -> NDArray[np.int64] | None:
    """A row of two packed cells for each pair. None unless all are open cells given as integers."""
    with suppress(ValueError, TypeError, OverflowError):
        cells = _as_array(pairs)
        if board.costs.ndim == 3:
            return _pack_voxel_pairs(board, cells)
        if cells.dtype.kind in "iu" and cells.shape[1:] == (2, 2):
            ends = np.empty((len(cells), 2), np.int64)
            cells = np.array(cells, np.int64, order="C")
            if _pack_pairs(board.exact.costs, board.costs.shape, board.wall, cells, ends):
                return ends
    return None


def _pack_voxel_pairs(board: Board, cells: NDArray[Any]) -> NDArray[np.int64] | None:
    if cells.dtype.kind not in "iu" or cells.shape[1:] != (2, 3):
        return None
    if ((cells < 0) | (cells >= board.shape)).any():
        return None
    ends = board.packing.pack_cells(cells).reshape(-1, 2)
    return ends if (board.exact.costs[board.exact.node_of(ends)] < board.wall).all() else None


def _as_array(pairs: Any) -> NDArray[Any]:
    """NumPy takes a microsecond to read a pair of tuples, and a prepared query may take three."""
    if type(pairs) is list and _all_have_two(pairs):
        cells = list(chain.from_iterable(pairs))
        if _all_have_two(cells):
            return np.asarray(array("q", list(chain.from_iterable(cells)))).reshape(-1, 2, 2)
    return np.asarray(pairs)


def _all_have_two(items: list[Any]) -> bool:
    return set(map(type, items)) <= {tuple, list} and set(map(len, items)) == {2}


def answer_on_grid(
    workspace: Workspace,
    index: Index,
    ends: NDArray[np.int64],
    keeps_paths: bool,
    stop: threading.Event | None,
) -> Answers:
    """Answer a chunk of queries. "auto" may build a table part way, and so change its method."""

    def choose() -> tuple[str, Any, Any]:
        method = index.method_for(1, NO_LIMITS, "batch")
        return method.name, method.reusable_search(workspace), index.components

    batch = BatchArrays.for_queries(ends, workspace.path_buffer, keeps_paths)
    record = None if index.is_up_to_date else index.record
    answers = answer_chunk(batch, choose, record, stop)
    if len(batch.path_buffer) <= LARGEST_BUFFER_KEPT:
        workspace.path_buffer = batch.path_buffer
    if workspace.board.may_overflow and np.isinf(answers.costs[answers.path_lengths > 0]).any():
        raise cost_overflow()
    return answers


@kernel(steps=lambda cells: len(cells))
def _pack_pairs(
    costs: MixedArray, shape: tuple[int, ...], wall: float, cells: NDArray[Any], ends: NDArray[Any]
) -> bool:
    for query in range(len(cells)):
        for end in range(2):
            row, col = cells[query, end, 0] + 1, cells[query, end, 1] + 1
            is_inside = 0 < row < shape[0] and 0 < col < shape[1]
            if not (is_inside and costs[row * shape[1] + col] < wall):
                return False
            ends[query, end] = pack(row, col)
    return True
