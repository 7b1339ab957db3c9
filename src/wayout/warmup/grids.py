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
from wayout.grid.index.components import find_components
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.grid.search.heuristics import SHORT_GAP_WEIGHTS
from wayout.grid.search.jump_distances import LONGEST_SIDE_IN_16_BITS, needs_32_bits
from wayout.lab.trace import TraceRecorder
from wayout.search.batch.solve_many import solve_many
from wayout.search.engine import UnsuitableAlgorithmError
from wayout.search.solver import solve
from wayout.search.strategies import BeamStrategy
from wayout.search.surveys import distances, level_sizes
from wayout.warmup.agents import rehearse_crowd
from wayout.warmup.rehearsal import Rehearsal
from wayout.warmup.saved import prepared_file
from wayout.warmup.trees import rehearse_trees


class GridKind(NamedTuple):
    """All that decides which machine code a grid needs, and that no edit can change."""

    moves: int
    is_long: bool = False  # A jump along it can take more than 16 bits.
    is_huge: bool = False  # A path of whole costs can cost more than 32 bits hold.
    tiling: str = "square"
    has_slopes: bool = False  # Lengths that differ from row to row need the same code.
    has_turns: bool = False
    zero_is_free: bool = False

    @classmethod
    def of(cls, grid: Grid) -> "GridKind":
        board = access.board_of(grid)
        movement, costs = board.movement, board.costs
        return cls(
            grid.moves,
            board.is_standard and needs_32_bits(costs.shape),
            costs.size * LARGEST_COST_FOR_BUCKETS >= 2**32,
            board.lattice.tiling,
            movement.slopes is not None or movement.row_lengths is not None,
            bool(grid.turn_cost),
            movement.zero_is_free,
        )

    def rehearsals(self) -> list[Rehearsal]:
        has_whole_steps = self.moves <= 6 and not (self.has_slopes or self.has_turns)
        maps = [*MAPS, *["long"] * self.is_long, *HUGE_MAPS * (self.is_huge and has_whole_steps)]
        if self.tiling != "square" or self.moves > 8:
            maps.remove("thin walls")
        if not self.is_standard or self.zero_is_free:
            maps += RARE_MAPS + FREE_MAPS * self.zero_is_free
        if self.has_turns:
            maps = [name for name in maps if not name.endswith("links")]
        return self.some_rehearsals(maps, JOBS)

    @property
    def is_standard(self) -> bool:
        return self.tiling == "square" and not (self.moves > 8 or self.has_slopes or self.has_turns)

    def some_rehearsals(self, maps: Collection[str], jobs: Collection[str]) -> list[Rehearsal]:
        """Each of the named `JOBS`, on each of the named maps."""
        flags = {"slopes": self.has_slopes, "turns": self.has_turns, "free": self.zero_is_free}
        words = [self.tiling] * (self.tiling != "square") + [name for name in flags if flags[name]]
        title = ", ".join([f"{self.moves} moves", *words])
        return [
            Rehearsal(f"{title}, {name}: {job}", partial(self._rehearse, name, JOBS[job]))
            for name, job in product(maps, jobs)
        ]

    def _rehearse(self, name: str, job: Callable[[Grid], object]) -> None:
        costs = _COSTS[name.removeprefix("huge, ")]()
        costs = costs[None] if self.tiling == "cubic" else costs
        options: dict[str, Any] = {"moves": self.moves, "turn_cost": self.has_turns}
        if self.tiling in ("hex", "staggered"):
            options[self.tiling] = "even-r"
        if self.has_slopes:
            options["elevation"] = np.zeros(costs.shape)
        grid = Grid(costs, zero="free" if self.zero_is_free else "wall", **options)
        start, goal, other_goal = _places_on(grid)
        grid.start, grid.goals = start, [goal]
        if name.endswith("links"):
            grid.link(start, other_goal)
        if name == "thin walls":
            access.add_thin_walls(grid, np.zeros(grid.shape, np.uint8))
        if name in HUGE_MAPS:
            access.board_of(grid).cost_type = np.int64
        job(grid)


def _places_on(grid: Grid) -> list[Cell]:
    """A start, a goal and another goal."""
    return [(0, *cell)[-len(grid.shape) :] for cell in ((0, 0), (1, 1), (0, 2))]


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
    "a wide range with links": partial(_stripes, 0.1, 1e9),
    "whole costs, most of them least": lambda: np.pad([[2]], [(1, 0), (8, 0)], constant_values=1),
    "free cells": partial(_stripes, 0, 2),
    "free cells alone": partial(_stripes, 0, 0),
    "free cells and fractions": partial(_stripes, 0, 1.5),
    "free cells and fractions with links": partial(_stripes, 0, 1.5),
    "long": partial(_scattered_walls, 5, LONGEST_SIDE_IN_16_BITS),
}
RARE_MAPS = ["a wide range with links", "whole costs, most of them least"]
FREE_MAPS = [name for name in _COSTS if name.startswith("free")]
MAPS = [name for name in _COSTS if name not in ("long", *RARE_MAPS, *FREE_MAPS)]
HUGE_MAPS = ["huge, one cost", "huge, whole costs", "huge, large whole costs"]


def _auto(grid: Grid) -> None:
    solve(grid)
    _later_engines(grid, "one goal")


def _several_goals(grid: Grid) -> None:
    solve(grid, goals=_places_on(grid)[1:])
    _later_engines(grid, "several goals")


def _batches(grid: Grid) -> None:
    solve_many(grid, [_places_on(grid)[:2]])
    _later_engines(grid, "batch")
    rehearse_trees(grid, *_places_on(grid)[:2])
    _fields(grid)  # A tree may be flooded, as a field is.


def _later_engines(grid: Grid, use: readiness.Use) -> None:
    """Those that "auto" takes up only after many queries."""
    board = access.board_of(grid)
    if not board.is_standard:
        find_components(board)
        return
    readiness.rehearse_components(board, use)
    if board.is_plain and board.moves == 8:
        readiness.rehearse_jps(board, use)


def _named_algorithms(grid: Grid) -> None:
    for algorithm in ("bfs", "dfs", "dijkstra", "astar"):
        solve(grid, algorithm=algorithm)


def _other_algorithms(grid: Grid) -> None:
    """Greedy search runs the machine code of weighted A*, and of A* from several starts."""
    starts = _places_on(grid)[::2]
    for algorithm in ("bfs", "greedy", BeamStrategy(2), "bidirectional"):
        with suppress(UnsuitableAlgorithmError):
            recorder = TraceRecorder()
            solve(grid, starts=starts, algorithm=algorithm, observers=[recorder])
            if recorder.trace.estimate is not None:
                recorder.trace.estimate(*np.array(starts).T)
            solve(grid, starts=starts, algorithm=algorithm, partial=True)


def _partial_paths(grid: Grid) -> None:
    solve(grid, partial=True)


def _options(algorithm: str, grid: Grid) -> None:
    """Every heuristic, with one goal and with several, and watched as the lab watches it."""
    names = SHORT_GAP_WEIGHTS if access.board_of(grid).is_standard else ["euclidean"]
    for heuristic, goals in product([None, *names], [grid.goals, _places_on(grid)[1:]]):
        options: dict[str, Any] = {"algorithm": algorithm, "heuristic": heuristic, "goals": goals}
        with suppress(UnsuitableAlgorithmError):
            recorder = TraceRecorder()
            solve(grid, observers=[recorder], **options)
            if recorder.trace.estimate is not None:
                recorder.trace.estimate(*np.array([grid.start]).T)
            solve(grid, partial=True, **options)


def _fields(grid: Grid) -> None:
    distances(grid).path(grid.goals[0])


def _other_surveys(grid: Grid) -> None:
    distances(grid, max_cost=0).path(grid.default_start())
    cast(GridDistances, distances(grid)).nearest()
    cast(GridDistances, distances(grid, starts={grid.start: 1})).nearest()
    distances(grid, starts={grid.start: 1}, reverse=True).path(grid.goals[0])
    distances(grid, reverse=True).path(grid.goals[0])
    if not grid.turn_cost:
        cast(GridDistances, distances(grid)).fleeing().path(grid.goals[0])
    level_sizes(grid)


def _edits(grid: Grid) -> None:
    solve(grid, avoid=[])  # An edit then has an overlay to keep up to date.
    grid[grid.goals[0]] = 0


def _smoothing_and_clearance(grid: Grid) -> None:
    board = access.board_of(grid)
    if board.thin_walls is None:
        grid.inflate(1)
        grid.inflate(1, fade_to=2)
    if board.why_not_any_angle() is None:
        grid.smooth(solve(grid))


def _prepare(grid: Grid) -> None:
    grid.prepare()
    solve(grid)
    solve_many(grid, [_places_on(grid)[:2]])


def _prepared_goals(grid: Grid) -> None:
    grid.prepare()
    solve(grid, goals=_places_on(grid)[1:])


def _prepared_and_levelled(grid: Grid) -> None:
    """The landmarks outlive an edit that leaves one cost, where no search needs fewest steps."""
    if grid.zero == "free":
        grid.prepare()
        is_open = np.isfinite(grid.costs)
        grid[is_open] = grid.costs[is_open].max()
        solve(grid)
        solve(grid, goals=_places_on(grid)[1:])
        solve_many(grid, [_places_on(grid)[:2]])


def _saved_index(grid: Grid) -> None:
    SavedMazeBuilder().build(prepared_file(grid))


JOBS: dict[str, Callable[[Grid], None]] = {
    "auto": _auto,
    "several goals": _several_goals,
    "batches": _batches,
    "named algorithms": _named_algorithms,
    "other algorithms, and several starts": _other_algorithms,
    "partial paths": _partial_paths,
    "BFS and DFS with options": partial(_options, "bfs"),
    "A* with options": partial(_options, "astar"),
    "JPS": partial(_options, "jps"),
    "Theta*": partial(_options, "theta"),
    "fields": _fields,
    "other surveys": _other_surveys,
    "edits": _edits,
    "a crowd": lambda grid: rehearse_crowd(grid, *_places_on(grid)[:2]),
    "smoothing and clearance": _smoothing_and_clearance,
    "prepare": _prepare,
    "prepared, with several goals": _prepared_goals,
    "prepared, and then of one cost": _prepared_and_levelled,
    "a saved index": _saved_index,
}
