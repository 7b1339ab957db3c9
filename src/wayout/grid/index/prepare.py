"""`prepare`: builds an index, and keeps it only if it is the quickest method."""

import math

import numpy as np

from wayout._jit import clock
from wayout.grid.board import Board
from wayout.grid.index.index import Index
from wayout.grid.search.method import Method
from wayout.grid.search.queries import run_search
from wayout.grid.search.workspace import Workspace
from wayout.search.budget import Budget
from wayout.search.kernels.progress import NOT_STARTED

FEWEST_CELLS = 1 << 14  # On a smaller grid, either method takes less time than the call itself.
TRIALS = 40
CLEAR_LEAD = 0.8  # JPS+ is kept only if it takes less than this share of the other method's time.


def prepare(board: Board, index: Index) -> None:
    """Build the index. With 8 moves, time it against JPS+ on some random queries.

    JPS+ is faster on open maps with scattered obstacles, where the subgoal graph is dense.
    """
    index.build()
    if board.is_plain and board.moves == 8 and board.costs.size >= FEWEST_CELLS:
        # The workspace is not the pool's, so the pages that the slower method touched are freed.
        workspace, pairs = Workspace(board), _sample(board, index)
        method = index.method_for(1, Budget())
        to_beat = CLEAR_LEAD * min(_seconds(workspace, method, pairs) for _ in range(2))
        index.jump_table.complete(Budget())
        jps = index.jump_table.with_diagonals or index.jump_table.method
        index.keep(min(_seconds(workspace, jps, pairs, to_beat) for _ in range(2)) < to_beat)
    index.is_prepared = True


def _sample(board: Board, index: Index) -> list[list[int]]:
    """Pairs of packed cells that have a path between them."""
    nodes = np.random.default_rng(0).integers(board.costs.size, size=(50 * TRIALS, 2))
    labels = index.components.labels[nodes]
    nodes = nodes[(labels[:, 0] == labels[:, 1]) & board.exact.exits[nodes].all(axis=1)][:TRIALS]
    return board.exact.packed_cell_of(nodes).tolist()  # type: ignore[no-any-return]


def _seconds(
    workspace: Workspace, method: Method, pairs: list[list[int]], most: float = math.inf
) -> float:
    """How long a method takes over these queries. It stops as soon as that is more than `most`."""
    search, began = method.reusable_search(workspace), clock()
    for start, goal in pairs:
        search.progress.outcome = NOT_STARTED
        run_search(search, start, goal, workspace.path_buffer, Budget(), method.slice_size)
        if clock() - began > most:
            break
    return clock() - began
