"""Runs searches and records them for the page to replay."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout import _jit as jit
from wayout.grid.model import Grid
from wayout.lab.contenders import Contender, built_in, textbook_version
from wayout.lab.summary import excess_of, title_of
from wayout.lab.trace import NEVER, Trace, TraceRecorder
from wayout.lab.verdicts import failure_of, fault_of
from wayout.lab.watchdog import OverdueError, within
from wayout.search.engine import UnsuitableAlgorithmError
from wayout.search.result import Result
from wayout.search.solver import solve

_NAMES = "bfs dfs dijkstra astar jps theta bidirectional greedy astar:1.5 beam:10"
ALGORITHMS = tuple(map(built_in, _NAMES.split()))
_SECONDS_OF_REPEATS = 0.02
_MOST_REPEATS = 9
_SEARCHES_IN_A_RUN = 2.2  # A traced one and a timed one, with a little to spare.
_LONG_SECONDS = 0.5  # A search that takes longer is timed only once.
_EXACT_IN_FLOAT32 = 1e4  # Below this, float32 is accurate to the two decimals that the page shows.


def race(
    grid: Grid,
    algorithms: Sequence[Contender],
    heuristic: str | None = None,
    timeout: float | None = None,
) -> list[dict[str, Any]]:
    """For each algorithm, a recorded run or the reason that it does not support this grid."""
    has_own = any(each.is_own for each in algorithms)
    with jit.machine_code_only():  # The page shows the times side by side.
        optimum = solve(grid, timeout=timeout).cost
        runs = [_run(grid, each, heuristic, timeout, optimum) for each in algorithms]
        for each, run in zip(algorithms, runs, strict=True):
            textbook = textbook_version(each) if has_own else None
            if textbook and "status" in run:
                run["pythonSeconds"] = _seconds(grid, textbook, heuristic, timeout)
    return runs


def _run(
    grid: Grid, each: Contender, heuristic: str | None, timeout: float | None, optimum: float | None
) -> dict[str, Any]:
    """Whatever a user's strategy does, it spoils only its own pane."""
    names = {"algorithm": each.name, "title": each.title, "isPython": each.is_python}
    heuristic = None if each.name == "theta" else heuristic
    work = partial(_traced_and_timed, grid, each, heuristic, timeout, optimum)
    try:
        if not each.is_own:
            return work() | names
        return within(_SEARCHES_IN_A_RUN * (timeout or math.inf), work) | names
    except UnsuitableAlgorithmError as misfit:
        return names | {"misfit": misfit.reason}
    except OverdueError:
        return names | {"crash": "it did not end in time"}
    except (Exception, SystemExit) as error:
        if not each.is_own:
            raise
        return names | {"crash": failure_of(error)}


def _traced_and_timed(
    grid: Grid, each: Contender, heuristic: str | None, timeout: float | None, optimum: float | None
) -> dict[str, Any]:
    """A user's strategy gets a copy of the grid, since it might edit it."""
    recorder, searched = TraceRecorder(keeps_costs=True), grid.copy() if each.is_own else grid
    result = _solve(searched, each, heuristic, timeout, [recorder])
    fault = fault_of(grid, result) if each.is_own else None
    try:
        run = recorded(recorder.trace, optimum) | {"fault": fault}
    except (ArithmeticError, LookupError, TypeError, ValueError):
        if fault is None:
            raise
        return {"crash": fault}  # The answer is too far wrong to be drawn.
    if result.limit != "timeout":  # Recording takes time, so the search is run again.
        run["seconds"] = _seconds(searched, each, heuristic, timeout)
    return run


def _solve(
    grid: Grid, each: Contender, heuristic: str | None, timeout: float | None, observers: Any = ()
) -> Result:
    return solve(
        grid, algorithm=each.strategy, heuristic=heuristic, timeout=timeout, observers=observers
    )


def _seconds(grid: Grid, each: Contender, heuristic: str | None, timeout: float | None) -> float:
    """The least time of two or more untraced searches, since the first may set up buffers."""
    times: list[float] = []
    while len(times) < _MOST_REPEATS and (len(times) < 2 or sum(times) < _SECONDS_OF_REPEATS):
        times.append(_solve(grid, each, heuristic, timeout).seconds)
        if times[0] > _LONG_SECONDS:
            break
    return min(times)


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
    cost = None if result.cost is None or not math.isfinite(result.cost) else float(result.cost)
    excess = excess_of(cost, optimum) if result.found else None
    return {
        "algorithm": result.algorithm,
        "title": title_of(result.algorithm),
        "method": str(result.algorithm),
        "status": result.status,
        "cost": cost,
        "excess": None if excess == math.inf else excess,
        "count": int(result.expanded),
        "peakFrontier": int(result.peak_frontier),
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
