"""`Index`: what is known about one version of a grid, and which method "auto" therefore uses.

Without `prepare`, a table is built only after the searches that it would have sped up have cost
several times as much as building it. So "auto" is never much slower than A*, however often the grid
is edited.
"""

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout._core.memory import machine_memory
from wayout.graph.landmarks import BYTES_PER_NODE
from wayout.grid.board import Board
from wayout.grid.index.components import UNKNOWN_COMPONENTS, find_components
from wayout.grid.index.hierarchy import build_hierarchy
from wayout.grid.index.jump_table import JumpTable
from wayout.grid.index.landmarks import build_grid_landmarks
from wayout.grid.search.bidirectional import bidirectional_method
from wayout.grid.search.jps import JumpPointMethod
from wayout.grid.search.method import ASTAR_METHOD, Method
from wayout.grid.search.workspace import Workspace
from wayout.search.budget import Budget

# A table is built once this many cells have been expanded for each cell that it must cover.
JUMP_TABLE_THRESHOLD = 0.75
DIAGONALS_THRESHOLD = 0.75  # If they are built apart from the rest of the jump table.
COMPONENTS_THRESHOLD = 1.5  # Only searches that found no path count.
LEAST_THRESHOLD = 2000  # This many expansions are added to each threshold.

# A search that has a time-out builds a table only if it has this many seconds left for each cell.
SECONDS_TO_SPARE = 2e-7


class Index:
    """Many searches may use it at once, but `forget`, `build` and `keep` need it to themselves.

    Attributes:
        prepared: The hierarchy or the landmarks, if `build` has made them.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self.is_prepared = False
        self.jump_table = JumpTable(board)
        self.components = UNKNOWN_COMPONENTS
        self.prepared: Method | None = None
        self._for_varied_costs: Method | None = None
        self._expanded = self._expanded_without_path = 0.0

    def forget(self, boxes: NDArray[np.int64]) -> None:
        """The exits or costs in these boxes are about to change."""
        self.components, self.prepared, self.is_prepared = UNKNOWN_COMPONENTS, None, False
        self._for_varied_costs, self._expanded_without_path = None, 0
        self.jump_table.mark_stale(boxes)

    def build(self) -> None:
        """Build the hierarchy where the grid suits it, and landmarks where not."""
        board = self._board
        self.components = find_components(board)
        hierarchy = build_hierarchy(board) if board.is_plain else None
        if hierarchy is None and BYTES_PER_NODE * board.costs.size > machine_memory():
            raise LimitError(
                f"preparing this grid takes {BYTES_PER_NODE} bytes a cell, which is more memory "
                "than the machine has; search it unprepared"
            )
        self.prepared = hierarchy or build_grid_landmarks(Workspace(board), self.components.labels)

    def keep(self, jump_table: bool) -> None:
        """Keep either the jump table or what `build` made, and free the other."""
        if jump_table:
            self.prepared = None
        else:
            self.jump_table = JumpTable(self._board)

    def method_for(self, goal_count: int, budget: Budget) -> Method:
        """The fastest exact method for a query. It first builds any table that is due."""
        board, table = self._board, self.jump_table
        if self._expanded_without_path:
            self._consider_components(budget)
        if self.prepared is not None and goal_count <= self.prepared.most_goals:
            return self.prepared
        if not board.is_uniform and goal_count == 1:
            return self._for_varied_costs or self._choose_for_varied_costs()
        if not (board.is_plain and board.moves == 8) or goal_count > JumpPointMethod.most_goals:
            return ASTAR_METHOD
        if goal_count == 1 and table.with_diagonals is not None:
            return table.with_diagonals
        if self.is_prepared:  # A copy of a prepared grid comes without the table.
            table.complete(budget)
        elif self._expanded > LEAST_THRESHOLD:
            self._consider_jump_table(budget)
        if table.stale_cells:
            return ASTAR_METHOD
        return (goal_count == 1 and table.with_diagonals) or table.method

    def record(self, expanded: int, without_path: int) -> None:
        """Note what "auto" has expanded, and how much of that was in searches with no path."""
        self._expanded += expanded
        if without_path and not len(self.components.labels):
            self._expanded_without_path += without_path

    def _choose_for_varied_costs(self) -> Method:
        """Choose A* or bidirectional A* from a sample of the costs.

        Sampling is slower than a short search, so after an edit it waits until `LEAST_THRESHOLD`
        cells have been expanded.
        """
        if self._board.edits and self._expanded < LEAST_THRESHOLD:
            return ASTAR_METHOD
        method = bidirectional_method(self._board) or ASTAR_METHOD
        self._for_varied_costs, self._expanded = method, 0
        return method

    def _consider_components(self, budget: Budget) -> None:
        cells = self._board.costs.size
        threshold = COMPONENTS_THRESHOLD * cells + LEAST_THRESHOLD
        if (
            self._expanded_without_path >= threshold
            and budget.seconds_left() > SECONDS_TO_SPARE * cells
        ):
            self._expanded_without_path = 0
            self.components = find_components(self._board)

    def _consider_jump_table(self, budget: Budget) -> None:
        """Refresh or complete the jump table, once enough expansions justify the work."""
        table, cells = self.jump_table, self._board.costs.size
        if table.with_diagonals is not None:
            return
        is_whole_table = table.stale_cells in (0, cells)
        work = cells if is_whole_table else table.stale_cells
        threshold = (
            JUMP_TABLE_THRESHOLD if table.stale_cells else DIAGONALS_THRESHOLD
        ) * work + LEAST_THRESHOLD
        if self._expanded >= threshold and budget.seconds_left() > SECONDS_TO_SPARE * work:
            self._expanded -= threshold
            if is_whole_table:
                table.complete(Budget())
            else:
                table.refresh(Budget())
