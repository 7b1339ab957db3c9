"""Sends each job on a grid to its kernels, unless the job calls the user's Python."""

from typing import Any

import numpy as np

from wayout.grid import searching
from wayout.grid.board import Board
from wayout.grid.fields import GridDistances, flood_levels, spread
from wayout.grid.index.planner import Index
from wayout.grid.junctions import junctions_of
from wayout.search.cheapest import TOLERANCE, Junctions
from wayout.search.engines.plain import Engine
from wayout.search.fields import Sweep
from wayout.search.query import Query
from wayout.search.result import Result, Status
from wayout.search.strategies import does_not_fit

_PORTABLE = ("labels", "prepared", "is_prepared", "edits")  # What a copy takes of the index.


class GridEngine(Engine):
    own_algorithms = ("jps", "theta")

    def __init__(self, board: Board) -> None:
        self.board = board
        self.index = Index(board)

    def search(self, algorithm: str, query: Query) -> Result:
        if algorithm in self.own_algorithms and (reason := self._misfit(algorithm, query)):
            fitting = [name for name in self.own_algorithms if not self._misfit(name, query)]
            raise does_not_fit(algorithm, reason, fitting)
        steered_by_python = algorithm in ("auto", "astar") and callable(query.heuristic)
        if query.predicate is not None or steered_by_python or algorithm == "idastar":
            return super().search(algorithm, query)
        return searching.search(self.board, self.index, algorithm, query)

    def _misfit(self, algorithm: str, query: Query) -> str | None:
        board = self.board
        if algorithm == "jps" and board.moves != 8:
            return "it needs 8 moves"
        if not board.is_level:
            return board.why_not_level()
        if query.predicate is not None or callable(query.heuristic):
            return "it takes goal cells and a named heuristic, not functions"
        if algorithm == "theta":
            is_safe = query.heuristic in (None, "euclidean")
            return None if is_safe else "only the euclidean heuristic suits paths at any angle"
        if not board.is_plain:
            return "it needs a grid with no thin walls"
        if query.partial:
            return "it leaps over cells, so it cannot tell a partial search the nearest"
        return None

    def snapshot(self) -> tuple[Any, ...]:
        """What `restored` needs. No later edit changes it."""
        return self.board.snapshot(), {name: getattr(self.index, name) for name in _PORTABLE}

    @classmethod
    def restored(cls, board: tuple[Any, ...], index: dict[str, Any]) -> "GridEngine":
        engine = cls(Board.restored(*board))
        vars(engine.index).update(index)
        return engine

    def __reduce__(self) -> tuple[Any, ...]:
        return self.restored, self.snapshot()

    def distances(self, sweep: Sweep) -> GridDistances:
        return spread(self.board, sweep)

    def level_sizes(self, sweep: Sweep) -> list[int]:
        return np.bincount(flood_levels(self.board, sweep)).tolist()  # type: ignore[no-any-return]

    def junctions(self, query: Query) -> Junctions | None:
        if query.predicate is not None or self.board.links:
            return super().junctions(query)
        cheapest = self.search("astar", query)
        if cheapest.status is Status.GAVE_UP:
            raise query.budget.error()
        if cheapest.cost is None:
            return None
        tolerance = 0 if self.board.has_whole_steps else TOLERANCE
        reach = cheapest.cost * (1 + tolerance)
        field = self.distances(Sweep(query.space, [query.start], query.budget, reach))
        goals = [goal for goal in query.goals if goal in field]
        return junctions_of(
            self.board, np.asarray(field), cheapest.cost, query.start, goals, tolerance
        )
