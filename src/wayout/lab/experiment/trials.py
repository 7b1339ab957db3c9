"""Running and timing the algorithms."""

import statistics
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from wayout import _jit as jit
from wayout.grid.generators.catalogue import generate
from wayout.grid.model import Grid
from wayout.lab.summary import excess_of
from wayout.search.solver import solve

ALGORITHMS = ("bfs", "dfs", "dijkstra", "astar")
REPEATS = 7
REPEAT_SECONDS = 0.01  # A fast search is looped until one repeat takes at least this long.

# Trials on the threads of one Dask worker would distort each other's timings.
_TIMING_LOCK = threading.Lock()


class Row(NamedTuple):
    """One algorithm on one maze. With no path, `cells`, `cost` and `excess` are None."""

    maze: str
    algorithm: str
    ms: float
    ms_stdev: float | None  # None after a single repeat.
    expanded: int
    cells: int | None
    cost: float | None
    excess: float | None  # The fraction by which the cost exceeds the optimum.
    peak_frontier: int


class Trial(NamedTuple):
    """The results of every algorithm on one maze."""

    name: str
    maze: Grid
    rows: Sequence[Row]


def standard_mazes() -> dict[str, Grid]:
    return {
        "simple 10x10": generate("backtracker", 10, seed=1),
        "dead ends 50x50": generate("prim", 50, seed=1),
        "tangled 100x100": generate("backtracker", 100, seed=4),
        "empty 30x30": generate("empty", 30),
        "no exit 20x20": generate("no-exit", 20),
        "weighted 40x40": generate("terrain", 40, seed=1),
    }


def run_trial(name: str, maze: Grid, algorithms: Sequence[str], repeats: int) -> Trial:
    """Time complete calls of `solve` on compiled kernels, interleaving the algorithms' repeats."""
    with _TIMING_LOCK, jit.machine_code_only():
        optimum = solve(maze).cost
        results = [solve(maze, algorithm=algorithm) for algorithm in algorithms]  # The warm-up.
        loops = [_loops_needed(maze, algorithm) for algorithm in algorithms]
        rounds = [
            [_seconds(maze, *pair) for pair in zip(algorithms, loops, strict=True)]
            for _ in range(repeats)
        ]
    rows = [
        Row(
            maze=name,
            algorithm=algorithm,
            ms=1000 * statistics.fmean(times),
            ms_stdev=1000 * statistics.stdev(times) if repeats > 1 else None,
            expanded=result.expanded,
            cells=len(result.path) or None,
            cost=result.cost,
            excess=excess_of(result.cost, optimum),
            peak_frontier=result.peak_frontier,
        )
        for algorithm, result, times in zip(
            algorithms, results, zip(*rounds, strict=True), strict=True
        )
    ]
    return Trial(name, maze, rows)


def _seconds(maze: Grid, algorithm: str, loops: int) -> float:
    began = time.perf_counter()
    for _ in range(loops):
        solve(maze, algorithm=algorithm)
    return (time.perf_counter() - began) / loops


def _loops_needed(maze: Grid, algorithm: str) -> int:
    loops = 1
    while loops * _seconds(maze, algorithm, loops) < REPEAT_SECONDS:
        loops *= 2
    return loops
