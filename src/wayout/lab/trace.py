"""An observer that keeps what a drawing of a search needs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.moves import COL_STEP, ROW_STEP, Cell
from wayout.search.events import Event, EventKind
from wayout.search.result import Result

NEVER = np.iinfo(np.int32).max


class Trace:
    """A search of a grid, or with nothing recorded just the grid.

    Attributes:
        expanded_at: For each cell, how many were expanded before it, or `NEVER`.
        costs: If they are kept, each reached cell's last cost from the start.
        estimate: If the search was steered, a function from rows and columns to its estimates.
        jumps: If the search jumps, the cells that it jumped from and those that it first reached.
    """

    def __init__(
        self, grid: Grid, start: Cell | None, goals: Sequence[Cell], keeps_costs: bool = False
    ) -> None:
        self.grid, self.start, self.goals = grid, start, goals
        self.expanded_at = np.full(grid.shape, NEVER, np.int32)
        self.expanded = 0
        self.path: Sequence[Cell] = ()
        self.result: Result | None = None
        self.costs = np.full(grid.shape, np.nan) if keeps_costs else None
        self.estimate: Callable[[Any, Any], NDArray[np.float64]] | None = None
        self.jumps: tuple[Any, Any] | None = None

    @classmethod
    def of_path(cls, grid: Grid, path: Sequence[Cell]) -> "Trace":
        """A grid with a path, or with its own ends if that is empty."""
        trace = cls(grid, path[0], path[-1:]) if path else cls(grid, grid.start, grid.goals)
        trace.path = path
        return trace

    def add(self, rows: Any, cols: Any, costs: Any) -> None:
        """Note cells as expanded, in order. One that is expanded again keeps its first time."""
        times = np.arange(self.expanded, self.expanded + len(rows))
        cells = np.ravel_multi_index((rows, cols), self.grid.shape)
        expanded_at = self.expanded_at.ravel()
        expanded_at[cells] = np.minimum(expanded_at[cells], times)
        self.expanded += len(rows)
        if self.costs is not None:
            self.costs.ravel()[cells] = costs

    def reached_at(self) -> NDArray[np.int32]:
        """For each cell, when the expansion was that first put it in the frontier."""
        earliest = np.full(self.grid.shape, NEVER, np.int32)
        if self.jumps is not None:
            earliest[self.jumps[1]] = self.expanded_at[self.jumps[0]]
            return earliest
        rows, cols = self.grid.shape
        times = np.pad(self.expanded_at, 1, constant_values=NEVER)
        exits = access.exits_of(self.grid)
        if self.result:  # The search stops at its goal, and looks no further from there.
            times[self.path[-1][0] + 1, self.path[-1][1] + 1] = NEVER
        for (row, col), head, _ in self.grid.links:
            if self.grid[head] < np.inf:
                earliest[head] = min(earliest[head], times[row + 1, col + 1])
        for direction in range(self.grid.moves):
            beside = times[1 + ROW_STEP[direction] :, 1 + COL_STEP[direction] :][:rows, :cols]
            never_if_blocked = (~exits >> direction & 1) * np.int32(NEVER)
            np.minimum(earliest, beside | never_if_blocked, out=earliest)
        return earliest


class TracingObserver:
    """Records each search of a grid, and hands it to `_finished`."""

    _trace: Trace | None = None
    _keeps_costs = False

    def _should_record(self, grid: Grid) -> bool:
        """Whether a search of this grid is worth recording."""
        return True

    def _finished(self, result: Result) -> None:
        """Do something with `_trace`, which is None if the search was not recorded."""

    def notify(self, event: Event) -> None:
        """Take note of one event."""
        if event.kind == EventKind.STARTED:
            space = event.space
            self._trace = (
                Trace(space, event.state, event.goals, self._keeps_costs)
                if isinstance(space, Grid) and self._should_record(space)
                else None
            )
        elif event.result is None:
            if self._trace is not None:
                self._trace.add([event.state[0]], [event.state[1]], [event.cost])
        else:
            if self._trace is not None:
                self._trace.result, self._trace.path = event.result, event.result.path
            self._finished(event.result)

    @property
    def _notify_cells(self) -> Callable[[Any, Any, Any], None] | None:
        """What a grid may call with arrays of rows, columns and costs, in place of `notify`."""
        if type(self).notify is not TracingObserver.notify:
            return None
        return (lambda rows, cols, costs: None) if self._trace is None else self._trace.add

    def _notify_details(self, estimate: Any, jumps: Any, costs: Callable[[], Any]) -> None:
        """What a grid's kernels can tell besides the expansions. See `Trace`."""
        if self._trace is not None:
            self._trace.estimate, self._trace.jumps = estimate, jumps
            if self._keeps_costs:
                self._trace.costs = costs()


class TraceRecorder(TracingObserver):
    """Records a search of a grid, for the caller to read afterwards."""

    def __init__(self, keeps_costs: bool = False) -> None:
        self._keeps_costs = keeps_costs

    @property
    def trace(self) -> Trace:
        """The trace of the last search, which must have been of a grid."""
        assert self._trace is not None
        return self._trace
