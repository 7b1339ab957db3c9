"""Puts together the finder for each method, from a board, its index and a workspace."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout.grid.board import Board
from wayout.grid.heuristics import boxed_goals, kernel_goals, spot_of
from wayout.grid.index.climbing import Climber
from wayout.grid.index.hierarchy import Hierarchy
from wayout.grid.index.jumping import UNTRACED, Jumper
from wayout.grid.index.landmarks import Landmarks
from wayout.grid.index.planner import Index
from wayout.grid.kernels.finding import Finder, retrace
from wayout.grid.kernels.links import NO_LINKS
from wayout.grid.kernels.sighting import Sighter
from wayout.grid.kernels.terrain import WholeTerrain
from wayout.grid.kernels.walking import Walker
from wayout.grid.moves import Cell
from wayout.grid.workspace import Workspace, new_paper

_LINES = {"bfs": "queue", "dfs": "stack"}
_UNSTEERED = ("bfs", "dfs", "dijkstra")


class Outfit(NamedTuple):
    """A finder, the kind of frontier that it has from the workspace, and a key to its types."""

    finder: Any
    kind: str
    types: object

    def grown(self, workspace: Workspace) -> "Outfit":
        return self._replace(finder=self.finder._replace(frontier=workspace.grow(self.kind)))


def outfit_for(
    method: str,
    board: Board,
    index: Index,
    workspace: Workspace,
    cells: Sequence[Cell],
    heuristic: str,
    searches: int = 1,
) -> Outfit:
    """What it takes to search for the goal `cells`. The hierarchy is told its goal later."""
    prepared, terrain = index.prepared, board.quick
    if method == "hierarchy":
        assert type(prepared) is Hierarchy
        if workspace not in index.climbers:
            climber = Climber.over(prepared, board.unit)
            index.climbers[workspace] = Outfit(
                climber, "", (method, prepared.sights.runs.steps.dtype)
            )
        return index.climbers[workspace]  # type: ignore[no-any-return]

    if method == "theta":
        sighter = Sighter(
            terrain,
            boxed_goals(cells, "euclidean", 1.0),
            workspace.frontier("heap"),
            workspace.fresh_scratch(of_floats=True),
            workspace.parents(),
        )
        return Outfit(sighter, "heap", (method, board.types))

    rate = 0.0 if method in _UNSTEERED else 1.0 if terrain.unit_costs else board.least_rate
    is_whole = type(terrain) is WholeTerrain and heuristic == "manhattan"
    links = board.links_for(workspace)
    goals: Any = (
        kernel_goals(cells, heuristic, rate, is_whole)
        if links is NO_LINKS
        else board.links.steering(boxed_goals(cells, heuristic, rate))
    )
    scratch = workspace.fresh_scratch(searches)
    types: object = type(goals)
    if method == "jps":
        table, heap = index.jumps.table, workspace.frontier("heap")
        jumper = Jumper(terrain, table, goals, heap, scratch, workspace.parents(), UNTRACED)
        return Outfit(jumper, "heap", (method, board.types, types, table.runs.steps.dtype))
    if method == "landmarks":
        assert type(prepared) is Landmarks
        goals = prepared.guiding(goals, list(map(spot_of, cells)))
        is_whole = is_whole and goals.is_consistent()
        types = types, type(prepared.quantum)
    kind = _LINES.get(method) or ("buckets" if is_whole else "heap")
    walker = Walker(terrain, links, board.exact.lengths, goals, workspace.frontier(kind), scratch)
    return Outfit(walker, kind, (board.types, types, kind))


def read_path(
    finder: Finder, end: int, paper: NDArray[np.int32]
) -> tuple[NDArray[np.int32], float]:
    """The cells on the way to the spot `end` that a search has found, and their cost."""
    count, cost = retrace(finder, end, paper)
    if count <= len(paper):
        return paper[:count].copy(), cost
    paper = new_paper(count)
    return paper, retrace(finder, end, paper)[1]


def too_dear() -> LimitError:
    return LimitError("the path's cost is too large for a 64-bit float; scale the costs down")
