"""Whether "auto" may take up a faster engine now, without making the program wait for a compiler.

An engine is *ready* if its machine code is loaded or in the disk cache. The way to find out is to
rehearse it on a tiny board that has the same types. An engine that is not ready is compiled once
"auto" has searched for as long as that takes, on any of the process's grids.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from wayout import _jit as jit
from wayout.grid.board import Board
from wayout.grid.cells import pack_cell
from wayout.grid.costs import store
from wayout.grid.index.components import UNKNOWN_COMPONENTS, find_components
from wayout.grid.index.jump_table import JumpTable
from wayout.grid.movement import Movement
from wayout.grid.search.jump_distances import LONGEST_SIDE_IN_16_BITS, needs_32_bits
from wayout.grid.search.method import Method
from wayout.grid.search.workspace import Workspace
from wayout.search.batch.chunk import BatchArrays, answer_chunk
from wayout.search.budget import NO_LIMITS
from wayout.search.kernels.paths import run_search

Use = Literal["one goal", "several goals", "batch"]  # Each has machine code of its own.
Rehearsal = Callable[[Board, Use], None]

SECONDS_PER_EXPANSION = 5e-8
EXPANSIONS_TO_COMPILE = 2 * jit.COMPILE_SECONDS / SECONDS_PER_EXPANSION  # For about two kernels.
EXPANSIONS_BETWEEN_CHECKS = 1_000_000  # Something else may have compiled the engine meanwhile.

# Until there have been this many expansions, a board of fewer cells is searched in the interpreter.
# Even looking in the cache would take longer.
SMALL_JOB = 4096


class _Work:
    expanded: float = 0  # By "auto" in this process, since it last paid for an engine.


WORK = _Work()
_ready: set[object] = set()
_last_checked: dict[object, float] = {}


def is_ready(rehearsal: Rehearsal, use: Use, board: Board) -> bool:
    """Whether the engine that `rehearsal` runs may be used. If it is due, this compiles it."""
    key = rehearsal, use, board.moves, board.cost_type, needs_32_bits(board.costs.shape)
    if key in _ready or jit.thread_state.interpreting is not None:
        return True
    if (
        not board.is_standard
    ):  # It has no tiny board, and takes up a table only after long searches.
        return True
    if key in _last_checked:
        if abs(WORK.expanded - _last_checked[key]) < EXPANSIONS_BETWEEN_CHECKS:
            return False
    elif max(WORK.expanded, board.costs.size) < SMALL_JOB:
        return False
    with jit.compiling():
        if not jit.runs_without_compiling(lambda: rehearsal(board, use)):
            _last_checked[key] = WORK.expanded
            if WORK.expanded < EXPANSIONS_TO_COMPILE:
                return False
            WORK.expanded -= EXPANSIONS_TO_COMPILE
            with jit.machine_code_only():
                rehearsal(board, use)
    _ready.add(key)
    return True


def rehearse_components(board: Board, use: Use) -> None:
    tiny = _tiny_board(board)
    tiny.links.add((0, 0), (1, 1), 1.0)
    find_components(tiny)


def rehearse_jps(board: Board, use: Use) -> None:
    """Plain JPS serves several goals, and serves after an edit. JPS+ serves the rest."""
    is_long = needs_32_bits(board.costs.shape)
    tiny = _tiny_board(board, cols=LONGEST_SIDE_IN_16_BITS if is_long else 2)
    table = JumpTable(tiny)
    table.complete(NO_LIMITS)
    _search(tiny, table.method, use)
    if use != "several goals" and table.with_diagonals:
        _search(tiny, table.with_diagonals, use)


def rehearse_bidirectional(board: Board, use: Use) -> None:
    from wayout.grid.search.bidirectional import BidirectionalMethod

    tiny = _tiny_board(board, last_cost=1.5 if board.cost_type is np.float64 else 2)
    tiny.cost_type = board.cost_type
    _search(tiny, BidirectionalMethod(bucket_width=1.0), use)


def rehearse_landmarks(board: Board, use: Use) -> None:
    from wayout.grid.index.landmarks import build_grid_landmarks

    is_whole = board.cost_type is not np.float64
    tiny = _tiny_board(board, last_cost=1 if board.is_uniform else 2 if is_whole else 1.5)
    if board.links:
        tiny.links.add((0, 0), (1, 1), 1.0)
        tiny.derive()
    _search(tiny, build_grid_landmarks(tiny, find_components(tiny).labels), use)


def _tiny_board(like: Board, cols: int = 2, last_cost: float = 1) -> Board:
    costs = np.ones((2, cols))
    costs[-1, -1] = last_cost
    return Board(store(costs, zero_is_free=False), Movement(like.lattice))


def _search(board: Board, method: Method, use: Use) -> None:
    start, *goals = map(pack_cell, [(0, 0), (1, 1), (1, 0)][: 3 if use == "several goals" else 2])
    rehearse_query(Workspace(board), method, use, start, goals)


def rehearse_query(
    workspace: Workspace, method: Method, use: Use, start: int, goals: list[int]
) -> None:
    """Run one query between packed cells, on the kernel for this use."""
    search, goal = method.search_for(workspace, start, goals, None)
    if use == "batch":
        batch = BatchArrays.for_queries(np.array([[start, goal]]), workspace.path_buffer, True)
        answer_chunk(batch, lambda: (method.name, search, UNKNOWN_COMPONENTS), None, None)
    else:
        run_search(search, start, goal, workspace.path_buffer, NO_LIMITS, method.slice_size)
