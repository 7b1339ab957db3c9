"""`Index`: what is known about one version of a grid, and which method "auto" therefore uses.

Without `prepare`, a table is built only after the searches that it would have sped up have cost
several times as much as building it. So "auto" is never much slower than A*, however often the grid
is edited. Nor does it wait for a compiler in order to be faster; see `readiness`.
"""

import numpy as np
from numpy.typing import NDArray

from wayout.grid.board import Board
from wayout.grid.index.components import UNKNOWN_COMPONENTS, find_components
from wayout.grid.index.jump_table import JumpTable
from wayout.grid.index.readiness import (
    WORK,
    Rehearsal,
    Use,
    is_ready,
    rehearse_bidirectional,
    rehearse_components,
    rehearse_jps,
)
from wayout.grid.search.jps import JumpPointMethod
from wayout.grid.search.method import ASTAR_METHOD, Method
from wayout.search.budget import Budget

# A table is built once this many cells have been expanded for each cell that it must cover.
JUMP_TABLE_THRESHOLD = 0.75
DIAGONALS_THRESHOLD = 0.75  # If they are built apart from the rest of the jump table.
COMPONENTS_THRESHOLD = 1.5  # Only searches that found no path count.
LEAST_THRESHOLD = 2000  # This many expansions are added to each threshold.

# A search that has a time-out builds a table only if it has this many seconds left for each cell.
SECONDS_TO_SPARE = 2e-7


class Index:
    """Many searches may use it at once, but `forget` and `prepare.py` need it to themselves.

    Attributes:
        prepared: The hierarchy or the landmarks, if `prepare` has made them.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self.is_prepared = False
        self.jump_table = JumpTable(board)
        self.components = UNKNOWN_COMPONENTS
        self.prepared: Method | None = None
        self._for_varied_costs: Method | None = None
        self._expanded = self._expanded_without_path = 0.0
        self._ready: set[tuple[Rehearsal, Use]] = set()

    def forget(self, boxes: NDArray[np.int64]) -> None:
        """The exits or costs in these boxes are about to change."""
        self.components, self.prepared, self.is_prepared = UNKNOWN_COMPONENTS, None, False
        self._for_varied_costs, self._expanded_without_path = None, 0
        self.jump_table.mark_stale(boxes)
        self._ready.clear()  # The type of the costs may change.

    def method_for(self, goal_count: int, budget: Budget, use: Use = "one goal") -> Method:
        """The fastest exact method for a query. It first builds any table that is due."""
        board, table = self._board, self.jump_table
        if self._expanded_without_path:
            self._consider_components(budget)
        if self.prepared is not None and goal_count <= self.prepared.most_goals:
            return self.prepared
        if not board.is_uniform and goal_count == 1:
            method = self._for_varied_costs or self._choose_for_varied_costs()
            is_usable = method is ASTAR_METHOD or self._is_ready(rehearse_bidirectional, use)
            return method if is_usable else ASTAR_METHOD
        if not (board.is_plain and board.moves == 8) or goal_count > JumpPointMethod.most_goals:
            return ASTAR_METHOD
        if goal_count > 1:
            use = "several goals"
        elif table.with_diagonals is not None and (rehearse_jps, use) in self._ready:
            return table.with_diagonals
        if self.is_prepared:  # A copy of a prepared grid comes without the table.
            table.complete(budget)
        elif self._expanded > LEAST_THRESHOLD:
            self._consider_jump_table(budget, use)
        if table.stale_cells or not (self._is_ready(rehearse_jps, use) or self.is_prepared):
            return ASTAR_METHOD
        return (goal_count == 1 and table.with_diagonals) or table.method

    def record(self, expanded: int, without_path: int) -> None:
        """Note what "auto" has expanded, and how much of that was in searches with no path."""
        self._expanded += expanded
        WORK.expanded += expanded
        if without_path and not len(self.components.labels):
            self._expanded_without_path += without_path

    def _is_ready(self, rehearsal: Rehearsal, use: Use) -> bool:
        if (rehearsal, use) not in self._ready and is_ready(rehearsal, use, self._board):
            self._ready.add((rehearsal, use))
        return (rehearsal, use) in self._ready

    def _choose_for_varied_costs(self) -> Method:
        """Choose A* or bidirectional A* from a sample of the costs.

        Sampling is slower than a short search, so after an edit it waits until `LEAST_THRESHOLD`
        cells have been expanded.
        """
        if self._board.edits and self._expanded < LEAST_THRESHOLD:
            return ASTAR_METHOD
        from wayout.grid.search.bidirectional import bidirectional_method

        method = bidirectional_method(self._board) or ASTAR_METHOD
        self._for_varied_costs, self._expanded = method, 0
        return method

    def _consider_components(self, budget: Budget) -> None:
        cells = self._board.costs.size
        threshold = COMPONENTS_THRESHOLD * cells + LEAST_THRESHOLD
        if (
            self._expanded_without_path >= threshold
            and budget.seconds_left() > SECONDS_TO_SPARE * cells
            and self._is_ready(rehearse_components, "one goal")
        ):
            self._expanded_without_path = 0
            self.components = find_components(self._board)

    def _consider_jump_table(self, budget: Budget, use: Use) -> None:
        """Refresh or complete the jump table, once enough expansions justify the work."""
        table, cells = self.jump_table, self._board.costs.size
        if table.with_diagonals is not None:
            return
        is_whole_table = table.stale_cells in (0, cells)
        work = cells if is_whole_table else table.stale_cells
        threshold = (
            JUMP_TABLE_THRESHOLD if table.stale_cells else DIAGONALS_THRESHOLD
        ) * work + LEAST_THRESHOLD
        if (
            self._expanded >= threshold
            and budget.seconds_left() > SECONDS_TO_SPARE * work
            and self._is_ready(rehearse_jps, use)
        ):
            self._expanded -= threshold
            if is_whole_table:
                table.complete(Budget())
            else:
                table.refresh(Budget())
