"""`avoid` and `within` on a grid."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.arguments import amount, cells_within
from wayout.grid.engine import GridEngine
from wayout.grid.fields import GridDistances
from wayout.grid.nearby import open_cells_within
from wayout.grid.overlay import Overlay
from wayout.grid.search.method import ASTAR_METHOD
from wayout.grid.surveys import distance_field
from wayout.search.distances import DistancesQuery
from wayout.search.query import Query
from wayout.search.result import Result


class AvoidingEngine(GridEngine):
    """Searches an overlay. Closing cells makes no path cheaper, so the grid's index still holds."""

    def __init__(self, base: GridEngine, overlay: Overlay) -> None:
        vars(self).update(vars(base), board=overlay.board, workspaces=overlay.workspaces)
        self._base = base

    def fastest(self, query: Query) -> Result:
        method = self.index.method_for(len(query.goals), query.budget)
        if not method.skips_cells:
            return self.run_and_record(method, query)
        # The hierarchy and jump points cannot go round the cells, but they are so quick that it
        # pays to see first whether their path needs to.
        result = self._base.run_and_record(method, query)
        if not result or self._is_open(np.asarray(result.path)):
            return result
        return self.run_and_record(ASTAR_METHOD, query)

    def _is_open(self, path: NDArray[Any]) -> bool:
        terrain = self.board.exact
        nodes = terrain.node_of(self.board.packing.pack_cells(path))
        is_move = np.diff(nodes)[:, None] == terrain.node_steps
        return bool((terrain.exits[nodes[:-1]] >> is_move.argmax(axis=1) & 1).all())

    def why_not_jps(self, query: Query) -> str | None:
        return super().why_not_jps(query) or "its table of jumps does not have the cells to avoid"


def answer_restricted(
    engine: GridEngine,
    view_on: Callable[[GridEngine], Any],
    query: Query,
    avoid: Any,
    within: Any,
    run: Callable[[Query, bool], Result],
) -> Result:
    """`view_on` makes a stand-in for the grid, which uses another engine."""
    board, query = engine.board, copy.copy(query)
    has_goal = True
    if within is not None:
        goals = open_cells_within(board, query, amount("within", within))
        query.goals, has_goal = goals or query.goals, bool(goals)
    if avoid is None:
        return run(query, has_goal)
    closed = _packed_cells_to_avoid(engine, avoid, query.starts)
    if has_goal and query.goals:
        has_goal = not set(board.packing.pack_cells(query.goals).tolist()) <= set(closed.tolist())
    with engine.overlays.closing(closed) as overlay:
        query.space = view_on(AvoidingEngine(engine, overlay))
        return run(query, has_goal)


def field_avoiding(engine: GridEngine, query: DistancesQuery, avoid: Any) -> GridDistances:
    closed = _packed_cells_to_avoid(engine, avoid, query.starts)
    with engine.overlays.closing(closed) as overlay:
        field = distance_field(overlay.board, query, is_overlay=True)
    field._note_avoided(engine.board, partial(engine.overlays.closing, closed))  # noqa: SLF001
    return field


def smoothed_avoiding(engine: GridEngine, result: Result, avoid: Any) -> Result:
    from wayout.grid.search.smoothing import smoothed

    if avoid is None or not getattr(result, "path", None):
        return smoothed(engine.board, result)
    with engine.overlays.closing(_packed_cells_to_avoid(engine, avoid, result.path[:1])) as overlay:
        return smoothed(overlay.board, result)


def _packed_cells_to_avoid(engine: GridEngine, avoid: Any, starts: Any) -> NDArray[np.int64]:
    packing = engine.board.packing
    closed = packing.pack_cells(cells_within(engine.board.shape, avoid, "avoid"))
    return closed[np.isin(closed, packing.pack_cells(starts), invert=True)]
