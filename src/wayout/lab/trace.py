"""Observers that record a search so that it can be drawn."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.grid.search.observers import ArrayObserver
from wayout.search.events import Event, EventKind
from wayout.search.result import Result

NEVER = np.iinfo(np.int32).max


class Trace:
    """The record of one search of a grid. An empty trace draws as just the grid.

    Attributes:
        expanded_at: For each cell, the number of expansions before its first, or `NEVER`.
        costs: With `keeps_costs`, the final cost from the start to each reached cell.
        estimate: The search's heuristic, if any, as a function of arrays of rows and columns.
        jumps: For jump point search, the origin and destination of the first jump to each cell.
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
        """A trace that shows only `path`, or the grid's start and goals if `path` is empty."""
        trace = cls(grid, path[0], path[-1:]) if path else cls(grid, grid.start, grid.goals)
        trace.path = path
        return trace

    def add(self, *arrays: Any) -> None:
        """Record expansions in order, from an array for each axis and then one of costs.

        A re-expanded cell keeps the time of its first expansion.
        """
        *axes, costs = arrays
        times = np.arange(self.expanded, self.expanded + len(costs), dtype=np.int32)
        cells = np.ravel_multi_index(axes, self.grid.shape)
        np.minimum.at(self.expanded_at.ravel(), cells, times)
        self.expanded += len(costs)
        if self.costs is not None:
            self.costs.ravel()[cells] = costs

    def reached_at(self) -> NDArray[np.int32]:
        """For each cell, the index of the expansion that first added it to the frontier."""
        earliest = np.full(self.grid.shape, NEVER, np.int32)
        if self.jumps is not None:
            earliest[self.jumps[1]] = self.expanded_at[self.jumps[0]]
            return earliest
        stencil, exits = access.lattice_of(self.grid).stencil, access.exits_of(self.grid)
        times = self.expanded_at.copy()
        # A search from one end stops at the goal without generating its neighbours.
        if self.result and self.path and self.result.algorithm != "bidirectional":
            times[self.path[-1]] = NEVER
        for tail, head, _ in self.grid.links:
            if self.grid[head] < np.inf:
                earliest[head] = min(earliest[head], times[tail])
        times = np.pad(times, stencil.padding, constant_values=NEVER)
        for direction, offset in enumerate(stencil.offsets):
            first = np.add(offset, stencil.padding)
            neighbour_times = times[tuple(map(slice, first, first + self.grid.shape))]
            never_if_blocked = (~exits >> direction & 1).astype(np.int32) * np.int32(NEVER)
            np.minimum(earliest, neighbour_times | never_if_blocked, out=earliest)
        return earliest


class TracingObserver(ArrayObserver):
    """Records each search of a grid, and calls `_finished` when the search ends."""

    _trace: Trace | None = None
    _keeps_costs = False

    def _should_record(self, grid: Grid) -> bool:
        """Whether a search of this grid is worth recording."""
        return True

    def _finished(self, result: Result) -> None:
        """Hook for subclasses. `_trace` is None if the search was not recorded."""

    def _notify_other(self, event: Event) -> None:
        """Hook for subclasses: an event of a search that is not of a grid."""

    def notify(self, event: Event) -> None:
        """Record one event."""
        if not isinstance(event.space, Grid):
            self._notify_other(event)
        if event.kind == EventKind.STARTED:
            space = event.space
            self._trace = (
                Trace(space, event.state, event.goals, self._keeps_costs)
                if isinstance(space, Grid) and self._should_record(space)
                else None
            )
        elif event.result is None:
            if self._trace is not None:
                self._trace.add(*([number] for number in event.state), [event.cost])
        else:
            if self._trace is not None:
                self._trace.result, self._trace.path = event.result, event.result.path
                if event.result.path:  # It may begin at any of several starts.
                    self._trace.start = event.result.path[0]
            self._finished(event.result)

    @property
    def _notify_cells(self) -> Callable[..., None] | None:
        """A bulk alternative to `notify` that takes the arguments of `Trace.add`.

        It is None if a subclass overrides `notify`, which must then receive every event.
        """
        if type(self).notify is not TracingObserver.notify:
            return None
        return (lambda *arrays: None) if self._trace is None else self._trace.add

    def _notify_details(self, estimate: Any, jumps: Any, costs: Callable[[], Any]) -> None:
        """Receive the heuristic, jumps and final costs from a grid search. See `Trace`."""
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
