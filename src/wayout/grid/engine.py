"""Sends each job on a grid to its kernels, unless the job calls the user's Python."""

import numpy as np

from wayout.grid import searching
from wayout.grid.board import Board
from wayout.grid.fields import GridDistances, flood_levels, junctions_of, spread
from wayout.search.cheapest import TOLERANCE, Junctions
from wayout.search.engines.plain import Engine
from wayout.search.fields import Sweep
from wayout.search.query import Query
from wayout.search.result import Result, Status


class GridEngine(Engine):
    def __init__(self, board: Board) -> None:
        self._board = board

    def search(self, algorithm: str, query: Query) -> Result:
        steered_by_python = algorithm in ("auto", "astar") and callable(query.heuristic)
        if query.predicate is not None or steered_by_python or algorithm == "idastar":
            return super().search(algorithm, query)
        return searching.search(self._board, algorithm, query)

    def distances(self, sweep: Sweep) -> GridDistances:
        return spread(self._board, sweep)

    def level_sizes(self, sweep: Sweep) -> list[int]:
        return np.bincount(flood_levels(self._board, sweep)).tolist()  # type: ignore[no-any-return]

    def junctions(self, query: Query) -> Junctions | None:
        if query.predicate is not None:
            return super().junctions(query)
        cheapest = self.search("astar", query)
        if cheapest.status is Status.GAVE_UP:
            raise query.budget.error()
        if cheapest.cost is None:
            return None
        tolerance = 0 if self._board.has_whole_steps else TOLERANCE
        reach = cheapest.cost * (1 + tolerance)
        field = self.distances(Sweep(query.space, [query.start], query.budget, reach))
        goals = [goal for goal in query.goals if goal in field]
        return junctions_of(
            self._board, np.asarray(field), cheapest.cost, query.start, goals, tolerance
        )
