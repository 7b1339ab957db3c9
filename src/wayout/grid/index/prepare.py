"""`prepare`: builds an index, and keeps it only if it is the quickest method."""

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
MOST_GAIN_OF_JPS_PLUS = 3.0  # It is seldom more than this many times as fast as plain JPS.
CLEAR_LEAD = 0.8  # JPS+ is kept only if it takes less than this share of the other method's time.


def prepare(board: Board, index: Index) -> None:
    """On any but a small grid, the kernels have much to do, so none begins in the interpreter."""
    if board.costs.size < FEWEST_CELLS or jit.thread_state.interpreting:
        _build(board, index)
        return
    with jit.machine_code_only():
        _build(board, index)
        # The queries' machine code is got ready now too, while the caller expects to wait.
        workspace, method = Workspace(board), index.method_for(1, Budget())
        for cell, _ in _sample(board, index)[:1]:
            rehearse_query(workspace, method, "one goal", cell, [cell])
            rehearse_query(workspace, method, "batch", cell, [cell])


def _build(board: Board, index: Index) -> None:
    """Build the index. With 8 moves, time it against JPS+ on some random queries.

    JPS+ is faster on open maps with scattered obstacles, where the subgoal graph is dense.
    """
    index.use(())
    components = find_components(board)
    index.set_prepared(_hierarchy_or_landmarks(board, components), components)
    if board.is_plain and board.moves == 8 and board.costs.size >= FEWEST_CELLS:
        # The workspace is not the pool's, so the pages that the slower method touched are freed.
        workspace, pairs = Workspace(board), _sample(board, index)
        method = index.method_for(1, Budget())
        to_beat = CLEAR_LEAD * min(_seconds(workspace, method, pairs) for _ in range(2))
        if _jps_plus_is_faster(workspace, index.jump_table, pairs, to_beat):
            index.set_prepared(None, components)
        else:
            index.jump_table = JumpTable(board)


def _jps_plus_is_faster(
    workspace: Workspace, table: JumpTable, pairs: list[list[int]], to_beat: float
) -> bool:
    """Plain JPS is timed first. If it is far behind, the diagonals need not be measured."""

    def takes_less(method: Method, most: float) -> bool:
        return any(_seconds(workspace, method, pairs, most) < most for _ in range(2))

    table.refresh(Budget())
    if not takes_less(table.method, MOST_GAIN_OF_JPS_PLUS * to_beat):
        return False
    table.complete(Budget())
    return takes_less(table.with_diagonals or table.method, to_beat)


def _hierarchy_or_landmarks(board: Board, components: Components) -> Method:
    """The hierarchy where the grid suits it, and landmarks where not."""
    if hierarchy := board.is_plain and build_hierarchy(board):
        return hierarchy
    if BYTES_PER_NODE * board.costs.size > machine_memory():
        raise LimitError(
            f"preparing this grid takes {BYTES_PER_NODE} bytes a cell, which is more memory "
            "than the machine has; search it unprepared"
        )
    return build_grid_landmarks(board, components.labels)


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
    search, began = method.reusable_search(workspace), jit.clock()
    for start, goal in pairs:
        search.progress.outcome = NOT_STARTED
        run_search(search, start, goal, workspace.path_buffer, Budget(), method.slice_size)
        if jit.clock() - began > most:
            break
    return jit.clock() - began
