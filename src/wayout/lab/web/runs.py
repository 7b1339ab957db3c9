"""Runs searches and records them for the page to replay."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout import _jit as jit
from wayout.grid.model import Grid
from wayout.lab.contenders import Contender
from wayout.lab.summary import excess_of, title_of
from wayout.lab.trace import NEVER, Trace, TraceRecorder
from wayout.search.engine import UnsuitableAlgorithmError
from wayout.search.solver import solve

ALGORITHMS = ("bfs", "dfs", "dijkstra", "astar", "jps", "theta")
_QUICK_SECONDS = 0.02
_EXACT_IN_FLOAT32 = 1e4  # Below this, float32 is accurate to the two decimals that the page shows.


def race(
    grid: Grid,
    algorithms: Sequence[Contender],
    heuristic: str | None = None,
    timeout: float | None = None,
) -> list[dict[str, Any]]:
    """For each algorithm, a recorded run or the reason that it does not support this grid."""
    with jit.machine_code_only():  # The page shows the times side by side.
        return _race(grid, algorithms, heuristic, timeout)


def _race(
    grid: Grid, algorithms: Sequence[Contender], heuristic: str | None, timeout: float | None
) -> list[dict[str, Any]]:
    optimum = solve(grid, heuristic=heuristic, timeout=timeout).cost
    runs: list[dict[str, Any]] = []
    for algorithm, title, strategy, *_ in algorithms:
        options: dict[str, Any] = {"algorithm": strategy, "timeout": timeout}
        options["heuristic"] = None if algorithm == "theta" else heuristic
        recorder = TraceRecorder(keeps_costs=True)
        try:
            seconds = solve(grid, observers=[recorder], **options).seconds
        except UnsuitableAlgorithmError as misfit:
            runs.append({"algorithm": algorithm, "title": title, "misfit": misfit.reason})
            continue
        # Time a fast search again, since the first search of a grid also allocates its buffers.
        if seconds < _QUICK_SECONDS:
            repeats = 9 if seconds < _QUICK_SECONDS / 10 else 2
            seconds = min(solve(grid, **options).seconds for _ in range(repeats))
        runs.append(
            recorded(recorder.trace, optimum)
            | {"algorithm": algorithm, "title": title, "seconds": seconds}
        )
    return runs


def recorded(trace: Trace, optimum: float | None) -> dict[str, Any]:
    """A trace as a message. Cells are row-major indices, and times are counts of expansions."""
    result, cols = trace.result, trace.grid.shape[1]
    assert result is not None and trace.costs is not None and trace.start is not None
    reached_at = np.minimum(trace.reached_at(), trace.expanded_at)
    reached_at[trace.start] = -1
    expanded, reached = _sorted_by_time(trace.expanded_at), _sorted_by_time(reached_at)
    reached["costs"] = _compact(trace.costs.ravel()[reached["cells"]])
    if trace.estimate is not None:
        reached["estimates"] = _compact(trace.estimate(*np.divmod(reached["cells"], cols)))
    excess = excess_of(result.cost, optimum) if result.found else None
    return {
        "algorithm": result.algorithm,
        "title": title_of(result.algorithm),
        "status": result.status,
        "cost": result.cost,
        "excess": None if excess == math.inf else excess,
        "count": result.expanded,
        "peakFrontier": result.peak_frontier,
        "seconds": result.seconds,
        "path": np.array(result.path, np.int32),
        "expanded": expanded,
        "reached": reached,
    }


def _sorted_by_time(times: NDArray[np.int32]) -> dict[str, NDArray[Any]]:
    cells = np.flatnonzero(times != NEVER)
    keys = np.sort((times.ravel()[cells].astype(np.int64) + 1) << 32 | cells)
    return {"cells": keys.astype(np.int32), "times": (keys >> 32).astype(np.int32)}


def _compact(values: NDArray[np.float64]) -> NDArray[Any]:
    return values.astype(np.float32) if np.nanmax(values, initial=0) < _EXACT_IN_FLOAT32 else values
