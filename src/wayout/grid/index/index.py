"""`Index`: what is known about one version of a grid, and which method "auto" therefore uses.

Without `prepare`, a table is built only after the searches that it would have sped up have cost
several times as much as building it. So "auto" is never much slower than A*, however often the grid
is edited. Nor does it wait for a compiler in order to be faster; see `readiness`.

Landmarks are built by the same rule, but only on a prepared grid whose index an edit has spoilt.
"""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.board import Board
from wayout.grid.index.baseline import Baseline, Differences, Edited
from wayout.grid.index.components import UNKNOWN_COMPONENTS, Components, find_components
from wayout.grid.index.jump_table import JumpTable
from wayout.grid.index.readiness import (
    WORK,
    Rehearsal,
    Use,
    is_ready,
    rehearse_bidirectional,
    rehearse_components,
    rehearse_jps,
    rehearse_landmarks,
)
from wayout.grid.search.jps import JumpPointMethod
from wayout.grid.search.method import ASTAR_METHOD, BEST_FIRST_METHODS, Method
from wayout.search.algorithms import BFS
from wayout.search.budget import Budget

# A table is built once this many cells have been expanded for each cell that it must cover.
JUMP_TABLE_THRESHOLD = 0.75
DIAGONALS_THRESHOLD = 0.75  # If they are built apart from the rest of the jump table.
COMPONENTS_THRESHOLD = 1.5  # Only searches that found no path count.
LANDMARKS_THRESHOLD = 48.0  # It doubles each time, in case edits spoil the new ones too.
LEAST_THRESHOLD = 2000  # This many expansions are added to each threshold.

# A search that has a time-out builds a table only if it has this many seconds left for each cell.
SECONDS_TO_SPARE = 2e-7
SECONDS_TO_SPARE_FOR_LANDMARKS = 1e-5

MOST_CELLS_FOR_LANDMARKS = 1 << 22  # On a larger grid, only `prepare` takes so much memory.


class Build(NamedTuple):
    """An index, and the map that it was built for."""

    method: Method | None  # The hierarchy or the landmarks. None stands for JPS+.
    components: Components
    baseline: Baseline


BeforeEdit = Sequence[tuple[Build, Differences]]


class Index:
    """Many searches may use it at once, but an edit and `prepare.py` need it to themselves.

    Attributes:
        builds: What `prepare` built, and then any landmarks that "auto" built in its place. Each is
            kept through all edits, since a later edit may undo them.
        prepared: The hierarchy or the landmarks, if either is right for the grid as it is now.
        is_up_to_date: Whether the grid is just as it was when it was prepared.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self.builds: tuple[Build, ...] = ()
        self.is_up_to_date = self._is_edited = False
        self.jump_table = JumpTable(board)
        self.components = UNKNOWN_COMPONENTS
        self.prepared: Method | None = None
        self._for_varied_costs: Method | None = None
        self._fewest_steps: Any = None
        self._expanded = self._expanded_without_path = self._expanded_without_index = 0.0
        self._landmarks_threshold = LANDMARKS_THRESHOLD
        self._building = threading.Lock()
        self._ready: set[tuple[Rehearsal, Use]] = set()

    @property
    def is_prepared(self) -> bool:
        """Whether an index is in use."""
        return self.is_up_to_date or self.prepared is not None

    def set_prepared(self, method: Method | None, components: Components) -> None:
        """Take an index that was built for the grid as it is now."""
        self._expanded_without_index, self._landmarks_threshold = 0, LANDMARKS_THRESHOLD
        self._is_edited = False
        self.use((Build(method, components, Baseline.of(self._board)),))

    def use(self, builds: tuple[Build, ...]) -> None:
        """Keep these builds, and use what is right for the grid in the first that has any."""
        prepared, components = None, UNKNOWN_COMPONENTS
        for method, labels, baseline in reversed(builds):
            if not baseline.differences.cheaper:
                components = labels
                if method and baseline.differences.dearer:
                    method = method.for_dearer(self._board)
                prepared = method or prepared
        self.builds, self.prepared, self.components = builds, prepared, components
        # The JPS+ table is not kept, so only "auto" or `prepare` brings it back after an edit.
        is_unchanged = bool(builds) and not any(builds[0].baseline.differences)
        self.is_up_to_date = is_unchanged and not (builds[0].method is None and self._is_edited)

    def begin_edit(self, edited: Edited, boxes: NDArray[np.int64]) -> BeforeEdit:
        """These cells or links, and the exits in these boxes, are about to change.

        Nothing is trusted until `end_edit`, in case Ctrl-C comes first.
        """
        builds, self.builds, self.is_up_to_date = self.builds, (), False
        self.components, self.prepared, self._is_edited = UNKNOWN_COMPONENTS, None, True
        self._for_varied_costs, self._expanded_without_path = None, 0
        self.jump_table.mark_stale(boxes)
        self._ready.clear()  # The type of the costs may change.
        return [(each, each.baseline.compare(self._board, edited)) for each in builds]

    def end_edit(self, edited: Edited, before: BeforeEdit) -> None:
        if before:
            builds = []
            for (method, components, baseline), differences in before:
                baseline = baseline.after_edit(differences, baseline.compare(self._board, edited))
                builds.append(Build(method, components, baseline))
            self.use(tuple(builds))

    def method_for(self, goal_count: int, budget: Budget, use: Use = "one goal") -> Method:
        """The fastest exact method for a query. It first builds any table that is due."""
        board, table = self._board, self.jump_table
        if self._expanded_without_path:
            self._consider_components(budget)
        if self.prepared is None and self.builds:
            self._consider_landmarks(budget, use if goal_count == 1 else "several goals")
        if board.prefers_few_steps:
            return self._for_fewest_steps()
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
        if self.is_up_to_date:  # A copy of a prepared grid comes without the table.
            table.complete(budget)
        elif self._expanded > LEAST_THRESHOLD:
            self._consider_jump_table(budget, use)
        if table.stale_cells or not (self._is_ready(rehearse_jps, use) or self.is_up_to_date):
            return ASTAR_METHOD
        return (goal_count == 1 and table.with_diagonals) or table.method

    def record(self, expanded: int, without_path: int) -> None:
        """Note what "auto" has expanded, and how much of that was in searches with no path."""
        self._expanded += expanded
        WORK.expanded += expanded
        if self.prepared is None:
            self._expanded_without_index += expanded
        if without_path:
            self._expanded_without_path += without_path

    def _is_ready(self, rehearsal: Rehearsal, use: Use) -> bool:
        if (rehearsal, use) not in self._ready and is_ready(rehearsal, use, self._board):
            self._ready.add((rehearsal, use))
        return (rehearsal, use) in self._ready

    def _for_fewest_steps(self) -> Method:
        from wayout.grid.search.fewest_steps import FewestStepsMethod

        if self._board.is_uniform:  # Every step is free.
            return BEST_FIRST_METHODS[BFS]
        method, prepared = self._fewest_steps, self.prepared
        cheapest = ASTAR_METHOD if prepared is None or prepared.skips_cells else prepared
        if method is None or method.cheapest is not cheapest:
            self._fewest_steps = method = FewestStepsMethod(cheapest)
        return method  # type: ignore[no-any-return]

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

    def _consider_landmarks(self, budget: Budget, use: Use) -> None:
        """Where JPS+ applies, it is about as fast as landmarks, and much quicker to mend."""
        board, cells = self._board, self._board.costs.size
        if board.is_plain and board.moves == 8:
            self._expanded_without_index = 0
        elif (
            self._expanded_without_index >= self._landmarks_threshold * cells + LEAST_THRESHOLD
            and cells <= MOST_CELLS_FOR_LANDMARKS
            and budget.seconds_left() > SECONDS_TO_SPARE_FOR_LANDMARKS * cells
            and self._is_ready(rehearse_landmarks, use)
        ):
            with self._building:
                if self._expanded_without_index:  # Another thread may have just built them.
                    self._build_landmarks()

    def _build_landmarks(self) -> None:
        from wayout.grid.index.landmarks import build_grid_landmarks

        baseline, board = self.builds[-1].baseline.lowered_to(self._board)
        components = find_components(board)
        method = build_grid_landmarks(board, components.labels)
        self.use((self.builds[0], Build(method, components, baseline)))
        self._expanded_without_index = 0
        self._landmarks_threshold *= 2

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
