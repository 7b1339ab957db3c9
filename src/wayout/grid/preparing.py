"""`prepare`: builds an index, and keeps it only where it is the quickest way."""

import math
from functools import partial

import numpy as np

from wayout._jit import clock
from wayout.grid.board import Board
from wayout.grid.finders import outfit_for
from wayout.grid.heuristics import spot_of
from wayout.grid.index.climbing import GOAL
from wayout.grid.index.planner import Index
from wayout.grid.kernels.expansion import NEEDS_ROOM, NO_TRACE, SLICE, not_begun
from wayout.grid.kernels.finding import find
from wayout.grid.workspace import Workspace
from wayout.search.budget import Budget

FEWEST_CELLS = 1 << 14  # On a smaller grid, either way is as quick as the call itself.
TRIALS = 40
CLEAR_LEAD = 0.8


def prepare(board: Board, index: Index) -> None:
    """Build the index. With 8 moves, race it against jump points, which win among sparse walls."""
    if index.is_prepared:
        return
    index.build()
    if board.is_plain and board.moves == 8 and board.costs.size >= FEWEST_CELLS:
        no_budget, pairs = Budget(), _sample(board, index)
        method = index.method_for(1, no_budget)
        # It is not given back, so that the pages which the loser touched are freed.
        seconds = partial(_seconds, board, index, board.borrow_workspace(), pairs)
        to_beat = CLEAR_LEAD * min(seconds(method) for _ in range(2))
        index.jumps.refresh(no_budget)
        jumping = min(seconds("jps", to_beat) for _ in range(2))
        index.keep(jumps=jumping < to_beat)
    index.is_prepared = True


def _sample(board: Board, index: Index) -> list[list[list[int]]]:
    """Pairs of cells that have a path between them."""
    cells = np.random.default_rng(0).integers(board.costs.size, size=(50 * TRIALS, 2))
    labels = index.labels[cells]
    cells = cells[(labels[:, 0] == labels[:, 1]) & board.exact.exits[cells].all(axis=1)][:TRIALS]
    return (np.stack(np.divmod(cells, board.exact.stride), -1) - 1).tolist()  # type: ignore[no-any-return]


def _seconds(
    board: Board,
    index: Index,
    workspace: Workspace,
    pairs: list[list[list[int]]],
    method: str,
    most: float = math.inf,
) -> float:
    """How long the kernels take over these queries, or some time above `most`."""
    seconds = 0.0
    for (row, col), (goal_row, goal_col) in pairs:
        outfit = outfit_for(method, board, index, workspace, [(goal_row, goal_col)], "octile")
        if method == "hierarchy":
            outfit.finder.found[GOAL] = spot_of((goal_row, goal_col))
        progress, began = not_begun(spot_of((row, col))), clock()
        while True:
            kernel = find.typed(outfit.types)
            progress = kernel(outfit.finder, progress, SLICE, NO_TRACE, workspace.paper)[0]
            if progress[0] != NEEDS_ROOM:
                break
            outfit = outfit.grown(workspace)
        seconds += clock() - began
        if seconds > most:
            break
    return seconds
