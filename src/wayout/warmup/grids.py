"""Rehearses every job on a grid, with each kind of cost that an edit can give it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from wayout.formats.saved.builder import SavedMazeBuilder
from wayout.grid import access
from wayout.grid.board import LARGEST_COST_FOR_BUCKETS
from wayout.grid.fields import GridDistances
from wayout.grid.generators.rng import StableRNG
from wayout.grid.index import readiness
from wayout.grid.model import Grid
from wayout.grid.search.heuristics import SHORT_GAP_WEIGHTS
from wayout.grid.search.jump_distances import LONGEST_SIDE_IN_16_BITS, needs_32_bits
from wayout.lab.trace import TraceRecorder
from wayout.search.batch.solve_many import solve_many
from wayout.search.engine import UnsuitableAlgorithmError
from wayout.search.solver import solve
from wayout.search.surveys import distances, level_sizes
from wayout.warmup.rehearsal import Rehearsal
from wayout.warmup.saved import prepared_file
from wayout.warmup.trees import rehearse_trees

START, GOAL, OTHER_GOAL = (0, 0), (1, 1), (0, 2)


class GridKind(NamedTuple):
    """All that decides which machine code a grid needs, and that no edit can change."""

    moves: int
    is_long: bool = False  # A jump along it can take more than 16 bits.
    is_huge: bool = False  # A path of whole costs can cost more than 32 bits hold.

    @classmethod
    def of(cls, grid: Grid) -> "GridKind":
        costs = access.board_of(grid).costs
        is_huge = costs.size * LARGEST_COST_FOR_BUCKETS >= 2**32
        return cls(grid.moves, needs_32_bits(costs.shape), is_huge)

    def rehearsals(self) -> list[Rehearsal]:
        maps = [*MAPS, *["long"] * self.is_long, *HUGE_MAPS * (self.is_huge and self.moves == 4)]
        return grid_rehearsals(self.moves, maps, JOBS)


def grid_rehearsals(moves: int, maps: Collection[str], jobs: Collection[str]) -> list[Rehearsal]:
    """Each of the named `JOBS`, on each of the named maps."""
    return [
        Rehearsal(f"{moves} moves, {name}: {job}", partial(_rehearse, moves, name, JOBS[job]))
        for name, job in product(maps, jobs)
    ]


def _rehearse(moves: int, name: str, job: Callable[[Grid], object]) -> None:
    grid = Grid(_COSTS[name.removeprefix("huge, ")](), moves=moves, start=START, goals=[GOAL])
    if name == "links":
        grid.link(START, OTHER_GOAL)
    if name == "thin walls":
        access.add_thin_walls(grid, np.zeros(grid.shape, np.uint8))
    if name in HUGE_MAPS:
        access.board_of(grid).cost_type = np.int64
    job(grid)


def _scattered_walls(rows: int = 32, cols: int = 32) -> NDArray[Any]:
    """They are dense enough that `prepare` contracts nodes, and runs out of room for shortcuts."""
    is_open = StableRNG(0).words(rows * cols).reshape(rows, cols) % 5 > 0
    is_open[:2, :3] = True
    return is_open


def _stripes(one: float, other: float, pairs: int = 2) -> NDArray[Any]:
    return np.tile([one, other], (2, pairs))


_COSTS: dict[str, Callable[[], NDArray[Any]]] = {
    "one cost": _scattered_walls,
    "thin walls": partial(_stripes, 1, 1),
    "whole costs": partial(_stripes, 1, 2),
    "large whole costs": partial(_stripes, 250, 254, pairs=150),  # Its landmarks must be rounded.
    "fractional costs": partial(_stripes, 1, 1.5),
    "a wide range of costs": partial(_stripes, 0.1, 1e9),
    "links": partial(_stripes, 1, 2),
    "long": partial(_scattered_walls, 5, LONGEST_SIDE_IN_16_BITS),
}
MAPS = [name for name in _COSTS if name != "long"]
HUGE_MAPS = ["huge, one cost", "huge, whole costs", "huge, large whole costs"]


def _auto(grid: Grid) -> None:
    solve(grid)
    _later_engines(grid, "one goal")


def _several_goals(grid: Grid) -> None:
    solve(grid, goals=[GOAL, OTHER_GOAL])
    _later_engines(grid, "several goals")


def _batches(grid: Grid) -> None:
    solve_many(grid, [(START, GOAL)])
    _later_engines(grid, "batch")
    rehearse_trees(grid, START, GOAL)
    _fields(grid)  # A tree may be flooded, as a field is.


def _later_engines(grid: Grid, use: readiness.Use) -> None:
    """Those that "auto" takes up only after many queries."""
    board = access.board_of(grid)
    readiness.rehearse_components(board, use)
    if board.is_plain and board.moves == 8:
        readiness.rehearse_jps(board, use)


def _named_algorithms(grid: Grid) -> None:
    for algorithm in ("bfs", "dfs", "dijkstra", "astar"):
        solve(grid, algorithm=algorithm)


def _partial_paths(grid: Grid) -> None:
    solve(grid, partial=True)


def _options(algorithm: str, grid: Grid) -> None:
    """Every heuristic, with one goal and with several, and watched as the lab watches it."""
    for heuristic, goals in product([None, *SHORT_GAP_WEIGHTS], [[GOAL], [GOAL, OTHER_GOAL]]):
        options: dict[str, Any] = {"algorithm": algorithm, "heuristic": heuristic, "goals": goals}
        with suppress(UnsuitableAlgorithmError):
            recorder = TraceRecorder()
            solve(grid, observers=[recorder], **options)
            if recorder.trace.estimate is not None:
                recorder.trace.estimate(*np.array([START]).T)
            solve(grid, partial=True, **options)


def _fields(grid: Grid) -> None:
    distances(grid).path(GOAL)


def _other_surveys(grid: Grid) -> None:
    distances(grid, max_cost=0).path(START)
    cast(GridDistances, distances(grid)).fleeing().path(GOAL)
    level_sizes(grid)


def _edits(grid: Grid) -> None:
    grid[GOAL] = 0


def _smoothing_and_clearance(grid: Grid) -> None:
    board = access.board_of(grid)
    if board.thin_walls is None:
        grid.inflate(1)
    if board.is_uniform:
        grid.smooth(solve(grid))


def _prepare(grid: Grid) -> None:
    grid.prepare()
    solve(grid)
    solve_many(grid, [(START, GOAL)])


def _prepared_goals(grid: Grid) -> None:
    grid.prepare()
    solve(grid, goals=[GOAL, OTHER_GOAL])


def _saved_index(grid: Grid) -> None:
    SavedMazeBuilder().build(prepared_file(grid))


JOBS: dict[str, Callable[[Grid], None]] = {
    "auto": _auto,
    "several goals": _several_goals,
    "batches": _batches,
    "named algorithms": _named_algorithms,
    "partial paths": _partial_paths,
    "BFS and DFS with options": partial(_options, "bfs"),
    "A* with options": partial(_options, "astar"),
    "JPS": partial(_options, "jps"),
    "Theta*": partial(_options, "theta"),
    "fields": _fields,
    "other surveys": _other_surveys,
    "edits": _edits,
    "smoothing and clearance": _smoothing_and_clearance,
    "prepare": _prepare,
    "prepared, with several goals": _prepared_goals,
    "a saved index": _saved_index,
}
