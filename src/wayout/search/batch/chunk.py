"""Answers a chunk of queries on this thread, with one call of the kernel for many of them."""

import math
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._jit import clock, inline, kernel, record
from wayout.search.budget import NO_LIMITS
from wayout.search.kernels.best_first import NO_TRACE
from wayout.search.kernels.paths import PathSearch
from wayout.search.kernels.progress import (
    EXHAUSTED,
    FOUND,
    NEEDS_ROOM,
    NOT_STARTED,
    RUNNING,
    Progress,
)
from wayout.search.kernels.slices import run_in_slices

LARGEST_CHUNK = 1024
PER_QUERY = "costs", "path_lengths", "expanded", "peak_frontiers"  # Fields of `Answers`.


class Answers(NamedTuple):
    """A chunk's answers. A query that the components answer has no path and expands nothing."""

    costs: NDArray[np.float64]
    path_lengths: NDArray[np.int64]
    expanded: NDArray[np.int64]
    peak_frontiers: NDArray[np.int64]
    algorithms: dict[int, str]  # The name of each method, under the first row that it answered.
    paths: NDArray[np.int32]  # One after another, if they are kept.
    seconds: float

    def algorithm_of_each(self) -> NDArray[np.object_]:
        counts = np.diff([*self.algorithms, len(self.costs)])
        return np.repeat(np.array(list(self.algorithms.values()), object), counts)

    def each_path(self) -> list[NDArray[np.int32]]:
        return np.split(self.paths, np.cumsum(self.path_lengths[:-1]))


class Abandoned(Exception):
    """The batch has failed or been interrupted elsewhere."""


@record
class _NoComponents:
    @inline
    def separates(self, start: int, goal: int) -> bool:
        return False


NO_COMPONENTS = _NoComponents()  # For a space that cannot tell in advance that there is no path.


@record
class BatchArrays:
    """A chunk's queries and its answers so far. `progress.state` is the row being answered."""

    ends: NDArray[np.int64]
    costs: NDArray[np.float64]
    path_lengths: NDArray[np.int64]
    expanded: NDArray[np.int64]
    peak_frontiers: NDArray[np.int64]
    path_buffer: NDArray[np.int32]
    keeps_paths: bool
    progress: Progress
    written: int = 0  # How much of the buffer is in use.

    @classmethod
    def for_queries(
        cls, ends: NDArray[np.int64], path_buffer: NDArray[np.int32], keeps_paths: bool
    ) -> "BatchArrays":
        lengths, expanded, peaks = np.zeros((3, len(ends)), np.int64)
        costs = np.empty(len(ends))
        return cls(ends, costs, lengths, expanded, peaks, path_buffer, keeps_paths, Progress())

    def grow_path_buffer(self) -> None:
        full, length = self.path_buffer, self.written + self.path_lengths[self.progress.state]
        self.path_buffer = np.empty((2 * length, *full.shape[1:]), full.dtype)
        self.path_buffer[: self.written] = full[: self.written]


def answer_chunk(
    batch: BatchArrays,
    choose: Callable[[], tuple[str, PathSearch, Any]],
    record_work: Callable[[int, int], None] | None,
    stop: threading.Event | None,
) -> Answers:
    """Answer every query.

    Args:
        choose: Gives a method's name, its search, and a record whose inlined `separates(start,
            goal)` is true if there is certainly no path. It is asked again between slices.
        record_work: Takes the count of expansions, and of those in queries that found no path.
    """
    began, progress = clock(), batch.progress
    name, search, components = choose()
    search.progress.outcome, algorithms = NOT_STARTED, {0: name}

    def advance(allowance: int) -> None:
        nonlocal name, search, components
        if stop is not None and stop.is_set():
            raise Abandoned
        row, is_between_queries = progress.state, search.progress.outcome == NOT_STARTED
        if is_between_queries and row:
            name, search, components = choose()
            search.progress.outcome, algorithms[row] = NOT_STARTED, name
        end = len(batch.costs) if is_between_queries else row + 1
        _answer_rows(search, components, batch, end, allowance, NO_TRACE)
        if record_work:
            expanded, lengths = batch.expanded[row : progress.state], batch.path_lengths[row:]
            record_work(expanded.sum(), expanded[lengths[: len(expanded)] == 0].sum())

    def make_room() -> bool:
        if search.progress.outcome != FOUND:
            return search.make_room()
        batch.grow_path_buffer()
        return True

    run_in_slices(advance, make_room, progress, NO_LIMITS)
    paths = batch.path_buffer[: batch.written].copy()
    counts = batch.path_lengths, batch.expanded, batch.peak_frontiers
    return Answers(batch.costs, *counts, algorithms, paths, clock() - began)


@kernel
def _answer_rows(
    search: PathSearch,
    components: Any,
    batch: BatchArrays,
    end: int,
    allowance: int,
    no_trace: NDArray[Any],
) -> None:
    """Go on with the queries before row `end`. Writing a path counts against the allowance too."""
    query, progress = search.progress, batch.progress
    progress.outcome = RUNNING
    while progress.state < end and allowance > 0:
        row = progress.state
        if query.outcome == NOT_STARTED:
            batch.costs[row] = math.inf
            if components.separates(batch.ends[row, 0], batch.ends[row, 1]):
                progress.state += 1
                continue
            search.start(batch.ends[row, 0], batch.ends[row, 1])
        if query.outcome != NOT_STARTED and query.outcome != FOUND:
            allowance += query.expanded
            search.advance(allowance - query.expanded, no_trace)
            allowance -= query.expanded
        if query.outcome == FOUND:
            batch.path_lengths[row] = length = search.path_length(query.state)
            if batch.written + length > len(batch.path_buffer):
                progress.outcome = NEEDS_ROOM
                return
            path = batch.path_buffer[batch.written : batch.written + length]
            batch.costs[row] = search.write_path(query.state, path, batch.keeps_paths)
            batch.written += length if batch.keeps_paths else 0
            allowance -= length
        elif query.outcome != EXHAUSTED:
            progress.outcome = RUNNING if query.outcome == RUNNING else NEEDS_ROOM
            return
        batch.expanded[row], batch.peak_frontiers[row] = query.expanded, query.peak_frontier
        progress.state, query.outcome = row + 1, NOT_STARTED
    if progress.state == len(batch.costs):
        progress.outcome = FOUND
