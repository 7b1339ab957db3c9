"""`prepare`: chooses the index that suits a grid, and builds it.

The choice depends on counted work and never on the clock, so every run makes the same one. The unit
of work is one node reached in a hierarchy.
"""

import math

import numpy as np

from wayout import _jit as jit
from wayout._core.errors import LimitError
from wayout._core.memory import machine_memory
from wayout.graph.landmarks import BYTES_PER_NODE
from wayout.grid.board import Board
from wayout.grid.index.components import Components, find_components
from wayout.grid.index.hierarchy import build_hierarchy
from wayout.grid.index.index import Index
from wayout.grid.index.jump_table import JumpTable
from wayout.grid.index.landmarks import build_grid_landmarks
from wayout.grid.index.readiness import rehearse_query
from wayout.grid.search.method import Method
from wayout.grid.search.workspace import Workspace
from wayout.search.budget import Budget
from wayout.search.kernels.paths import run_search
from wayout.search.kernels.progress import NOT_STARTED

FEWEST_CELLS = 1 << 14  # On a smaller grid, either method takes less time than the call itself.
TRIALS = 40

# JPS+ does this much work for each jump point that it expands, and for each left in its frontier.
WORK_PER_JUMP_POINT = 2.0
WORK_PER_FRONTIER_ENTRY = 0.5
LEAST_WORK_WITH_LANDMARKS = 4  # For each cell of the grid's side.


def prepare(board: Board, index: Index) -> None:
    """On any but a small grid, the kernels have much to do, so none begins in the interpreter."""
    if board.costs.size < FEWEST_CELLS or jit.thread_state.interpreting:
        _build(board, index)
        return
    with jit.machine_code_only():
        _build(board, index)
        # The queries' machine code is got ready now too, while the caller expects to wait.
        workspace, method = Workspace(board), index.method_for(1, Budget())
        for cell, _ in _sample(board, index.components)[:1]:
            rehearse_query(workspace, method, "one goal", cell, [cell])
            rehearse_query(workspace, method, "batch", cell, [cell])


def _build(board: Board, index: Index) -> None:
    index.use(())
    components = find_components(board)
    if board.is_plain and board.moves == 8 and board.costs.size >= FEWEST_CELLS:
        method = _better_than_jps_plus(board, index.jump_table, components)
        if method is not None:
            index.jump_table = JumpTable(board)
    else:
        method = (board.is_plain and build_hierarchy(board)) or _landmarks(board, components)
    index.set_prepared(method, components)


def _better_than_jps_plus(board: Board, table: JumpTable, components: Components) -> Method | None:
    """An index that does less work than JPS+ on some random queries, if there is one.

    JPS+ is faster on open maps with scattered obstacles, where the subgoal graph is dense. Its
    table is quick to build, so it goes first, and sets the mark that an index must beat.
    """
    table.complete(Budget())
    assert table.with_diagonals is not None
    pairs = _sample(board, components)
    jump_points, frontier = _mean_counts(board, table.with_diagonals, pairs)
    to_beat = WORK_PER_JUMP_POINT * jump_points + WORK_PER_FRONTIER_ENTRY * frontier
    method: Method | None = build_hierarchy(board, to_beat)
    if method is None and to_beat > LEAST_WORK_WITH_LANDMARKS * math.sqrt(board.costs.size):
        method = _landmarks(board, components)
    return method if method and _mean_counts(board, method, pairs)[0] < to_beat else None


def _landmarks(board: Board, components: Components) -> Method:
    if BYTES_PER_NODE * board.costs.size > machine_memory():
        raise LimitError(
            f"preparing this grid takes {BYTES_PER_NODE} bytes a cell, which is more memory "
            "than the machine has; search it unprepared"
        )
    return build_grid_landmarks(board, components.labels)


def _sample(board: Board, components: Components) -> list[list[int]]:
    """Pairs of packed cells that have a path between them."""
    nodes = np.random.default_rng(0).integers(board.costs.size, size=(50 * TRIALS, 2))
    labels = components.labels[nodes]
    nodes = nodes[(labels[:, 0] == labels[:, 1]) & board.exact.exits[nodes].all(axis=1)][:TRIALS]
    return board.exact.packed_cell_of(nodes).tolist()  # type: ignore[no-any-return]


def _mean_counts(board: Board, method: Method, pairs: list[list[int]]) -> tuple[float, float]:
    """How many states a query expands, and how large its frontier gets."""
    workspace = Workspace(board)  # It is not the pool's, so the pages that it touches are freed.
    search, expanded, frontier = method.reusable_search(workspace), 0, 0
    for start, goal in pairs:
        search.progress.outcome = NOT_STARTED
        run_search(search, start, goal, workspace.path_buffer, Budget(), method.slice_size)
        expanded += search.progress.expanded
        frontier += search.progress.peak_frontier
    return expanded / max(len(pairs), 1), frontier / max(len(pairs), 1)
