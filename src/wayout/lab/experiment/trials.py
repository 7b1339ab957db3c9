"""Runs the algorithms on a maze, and makes a row of each one's figures."""

import statistics
import threading
from collections.abc import Sequence
from typing import NamedTuple

from wayout import _jit as jit
from wayout.grid.generators.catalogue import generate
from wayout.grid.model import Grid
from wayout.lab.contenders import Contender, built_in, textbook_version
from wayout.lab.experiment.entrants import Entrant, WatchedEntrant
from wayout.lab.summary import excess_of
from wayout.search.solver import solve

ALGORITHMS = ("bfs", "dfs", "dijkstra", "astar")
REPEATS = 7
TIMEOUT = 10  # Seconds for one search in plain Python.

# Trials on the threads of one Dask worker would distort each other's timings.
_TIMING_LOCK = threading.Lock()


class Row(NamedTuple):
    """One algorithm on one maze.

    With no path, `cells`, `cost` and `excess` are None. With a `problem` so are the times, and the
    counts too unless the search itself gave up.
    """

    maze: str
    algorithm: str
    ms: float | None
    ms_stdev: float | None  # None after a single repeat.
    expanded: int | None
    cells: int | None
    cost: float | None
    excess: float | None  # The fraction by which the cost exceeds the optimum.
    peak_frontier: int | None
    status: str = "found"
    problem: str | None = None
    plain_python: bool = False


class Trial(NamedTuple):
    """The results of every algorithm on one maze. There is a row for each contender, in order."""

    name: str
    maze: Grid
    rows: Sequence[Row]
    contenders: Sequence[Contender]
    is_solvable: bool

    def title_of(self, row: Row) -> str:
        return next(each.title for each in self.contenders if each.name == row.algorithm)


def standard_mazes() -> dict[str, Grid]:
    return {
        "simple 10x10": generate("backtracker", 10, seed=1),
        "dead ends 50x50": generate("prim", 50, seed=1),
        "tangled 100x100": generate("backtracker", 100, seed=4),
        "empty 30x30": generate("empty", 30),
        "no exit 20x20": generate("no-exit", 20),
        "weighted 40x40": generate("terrain", 40, seed=1),
    }


def with_fair_rivals(contenders: Sequence[Contender]) -> list[Contender]:
    """Beside a user's strategy, add the textbook versions of the others, or of the usual four."""
    if not any(contender.is_own for contender in contenders):
        return list(contenders)
    rivals = list(filter(None, map(textbook_version, contenders)))
    usual = (textbook_version(built_in(name)) for name in ALGORITHMS)
    return [*contenders, *(rivals or filter(None, usual))]


def run_trial(
    name: str, maze: Grid, contenders: Sequence[Contender], repeats: int, timeout: float
) -> Trial:
    """Time complete calls of `solve`, interleaving the algorithms' repeats."""
    with _TIMING_LOCK, jit.machine_code_only():
        optimum = solve(maze).cost
        entrants = [
            WatchedEntrant(each, maze, timeout) if each.is_python else Entrant(each, maze)
            for each in contenders
        ]
        for entrant in entrants:
            entrant.warm_up()
        for entrant in entrants * repeats:
            entrant.repeat()
    rows = [_row_of(name, entrant, optimum) for entrant in entrants]
    return Trial(name, maze, rows, contenders, optimum is not None)


def _row_of(maze: str, entrant: Entrant, optimum: float | None) -> Row:
    result = entrant.result
    ms = [] if entrant.problem else [1000 * seconds for seconds in entrant.seconds]
    cost = _as_number(result.cost) if result and result.cost is not None else None
    return Row(
        maze=maze,
        algorithm=entrant.contender.name,
        ms=statistics.fmean(ms) if ms else None,
        ms_stdev=statistics.stdev(ms) if len(ms) > 1 else None,
        expanded=None if result is None else int(result.expanded),
        cells=len(result.path) if result else None,
        cost=cost,
        excess=excess_of(cost, optimum),
        peak_frontier=None if result is None else int(result.peak_frontier),
        status=entrant.status,
        problem=entrant.problem,
        plain_python=entrant.contender.is_python,
    )


def _as_number(cost: float) -> float:
    """A user's strategy may give one of NumPy's numbers, or a fraction, which JSON cannot hold."""
    return cost if type(cost) is int else float(cost)
