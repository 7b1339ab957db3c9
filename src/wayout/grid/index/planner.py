"""`Index`: what is known about one version of a grid, and which method "auto" therefore uses.

Nothing is built unasked until the searches that it would have spared have cost several times as
much as building it. So "auto" is never much slower than A*, however often the grid is edited.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout._core.jit import LANES
from wayout._core.memory import machine_memory
from wayout.grid.board import Board
from wayout.grid.index.components import UNLABELLED, label_components
from wayout.grid.index.hierarchy import Hierarchy, build_hierarchy
from wayout.grid.index.landmarks import Landmarks, build_landmarks
from wayout.grid.index.upkeep import JumpKeeper
from wayout.grid.moves import Cell
from wayout.search.budget import Budget

# What each costs, in expansions that must have been spent without it, for each cell that it covers.
JUMP_TABLE_PRICE = 0.75
COMPONENTS_PRICE = 1.5
LEAST_PRICE = 2000

# A search that has a time-out builds only if it has this many seconds left for each cell.
SECONDS_TO_SPARE = 2e-7

MOST_GOALS = {"hierarchy": 64, "jps": 8}  # Their time goes with the number of goals.


class Index:
    """Many searches may use it at once, but `forget`, `build` and `keep` need it to themselves.

    Attributes:
        labels: Each padded cell's component, or nothing.
        prepared: What `build` made.
        climbers: The hierarchy's scratch, for each workspace.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self.is_prepared = False
        self.edits = 0
        self.jumps = JumpKeeper(board)
        self.labels: NDArray[np.uint32] = UNLABELLED
        self.prepared: Hierarchy | Landmarks | None = None
        self.climbers: dict[object, Any] = {}
        self._spent = self._spent_in_vain = 0.0

    def forget(self, boxes: NDArray[np.int64]) -> None:
        """The exits or costs in these boxes are about to change."""
        self.labels, self.prepared, self._spent_in_vain = UNLABELLED, None, 0
        self.is_prepared, self.edits = False, self.edits + 1
        self.climbers.clear()
        self.jumps.mark_stale(boxes)

    def build(self) -> None:
        """Build the hierarchy where the grid suits it, and landmarks where not."""
        board = self._board
        self.labels = label_components(board)
        hierarchy = build_hierarchy(board) if board.is_plain else None
        if hierarchy is None and 2 * LANES * board.costs.size > machine_memory():
            raise LimitError(
                f"preparing this grid takes {2 * LANES} bytes a cell, which is more memory "
                "than the machine has; search it unprepared"
            )
        self.prepared = hierarchy or build_landmarks(board, self.labels)

    def keep(self, jumps: bool) -> None:
        """Keep the jump table or what `build` made, and free the other."""
        self.climbers.clear()
        if jumps:
            self.prepared = None
        else:
            self.jumps = JumpKeeper(self._board)

    def method_for(self, goals: int, budget: Budget) -> str:
        """The fastest exact method for a query with so many goals. It builds what has paid."""
        board = self._board
        if self._spent_in_vain:
            self._consider_components(budget)
        if self.prepared is not None:
            if type(self.prepared) is Landmarks:
                return "landmarks"
            if goals <= MOST_GOALS["hierarchy"]:
                return "hierarchy"
        if not (board.is_plain and board.moves == 8) or goals > MOST_GOALS["jps"]:
            return "astar"
        if self.jumps.stale_cells and self.is_prepared:  # A copy comes without the table.
            self.jumps.refresh(budget)
        elif self.jumps.stale_cells and self._spent > LEAST_PRICE:
            self._consider_jumps(budget)
        return "astar" if self.jumps.stale_cells else "jps"

    def record(self, expanded: int, in_vain: int) -> None:
        """Note what "auto" has expanded, and how much of that in searches that found no path."""
        self._spent += expanded
        if not len(self.labels):
            self._spent_in_vain += in_vain

    def separates(self, start: Cell, goals: Sequence[Cell]) -> bool:
        """Whether it is known that no path leads from the start to any goal."""
        label, stride = self.labels.item, self._board.exact.stride
        own = label((start[0] + 1) * stride + start[1] + 1)
        for row, col in goals:  # noqa: SIM110 (a generator would take longer than the test)
            if label((row + 1) * stride + col + 1) == own:
                return False
        return True

    def _consider_components(self, budget: Budget) -> None:
        cells = self._board.costs.size
        price = COMPONENTS_PRICE * cells + LEAST_PRICE
        if self._spent_in_vain >= price and budget.seconds_left() > SECONDS_TO_SPARE * cells:
            self._spent_in_vain = 0
            self.labels = label_components(self._board)

    def _consider_jumps(self, budget: Budget) -> None:
        cells = self.jumps.stale_cells
        price = JUMP_TABLE_PRICE * cells + LEAST_PRICE
        if self._spent >= price and budget.seconds_left() > SECONDS_TO_SPARE * cells:
            self._spent -= price
            self.jumps.refresh(Budget())
