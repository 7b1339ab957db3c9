"""Sends each job on a grid to its kernels, unless the job calls the user's Python.

Jobs other than a plain search import their modules when first needed, so a program starts sooner.
"""

import sys
import threading
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._core.read_write_lock import ReadWriteLock
from wayout.grid.batch import answer_on_grid, pack_pairs
from wayout.grid.board import Board
from wayout.grid.edit import assignment
from wayout.grid.edit.selection import Selection
from wayout.grid.index.baseline import Edited, Way
from wayout.grid.index.index import BeforeEdit, Index
from wayout.grid.overlay import OverlayPool
from wayout.grid.path import path_from
from wayout.grid.search.method import BEST_FIRST_METHODS, Method
from wayout.grid.search.queries import run_query, run_two_sided
from wayout.grid.search.workspace import WorkspacePool
from wayout.search.algorithms import ASTAR, Algorithm
from wayout.search.batch.chunk import Answers
from wayout.search.batch.engine import BatchEngine
from wayout.search.batch.tree import Tree
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.engine import does_not_fit
from wayout.search.query import Query, has_one_start, initial_cost_of, simplified
from wayout.search.result import Result, Status
from wayout.search.shortest_paths import ShortestPathDAG
from wayout.search.tolerances import is_tie, tie_tolerance

_NO_TURNS = "it needs a grid with no turn cost"
_MOST_STEPS = 2.0**53


class GridEngine(BatchEngine):
    lock: ReadWriteLock

    def __init__(self, board: Board) -> None:
        self.board = board
        self.index = Index(board)
        self.lock = ReadWriteLock()
        self.workspaces = WorkspacePool(board)
        self.overlays = OverlayPool(board)
        self.path_type = partial(path_from, board.packing, board.lattice)

    def auto(self, query: Query) -> Result:
        board = self.board
        if query.predicate is not None or callable(query.heuristic):
            result = super().auto(query)
        elif (
            query.partial
            or query.observers
            or query.budget.max_expanded is not None
            or not has_one_start(query)
        ):
            # These depend on which cells are expanded, so the method must be predictable. Manhattan
            # distance overestimates with 8 moves, and is the default with 4.
            is_safe = board.is_standard and query.heuristic != "manhattan"
            result = self._run_named(ASTAR, query, query.heuristic if is_safe else None)
        else:
            return self.fastest(query)
        if board.prefers_few_steps and len(result.path) > 1:
            goals = query.goals if result and query.goals else [result.path[-1]]
            start, simple = result.path[0], simplified(query, goals)
            simple.start = start
            return _with_path_of(self.fastest(simple), result, query, initial_cost_of(query, start))
        return result

    def fastest(self, query: Query) -> Result:
        """A cheapest path to goal cells, for a query that no one watches."""
        return self.run_and_record(self.index.method_for(len(query.goals), query.budget), query)

    def run_and_record(self, method: Method, query: Query) -> Result:
        index, pack_cell = self.index, self.board.packing.pack_cell
        start = pack_cell(query.starts[0])
        if all(index.components.separates(start, pack_cell(goal)) for goal in query.goals):
            return query.result("components", Status.NO_PATH)
        result = self._run(method, query, None)
        index.record(result.expanded, result.expanded if result.status is Status.NO_PATH else 0)
        return result

    def best_first(self, algorithm: Algorithm, query: Query) -> Result:
        heuristic = query.heuristic if algorithm.uses_heuristic else None
        if query.predicate is not None or callable(heuristic):
            return super().best_first(algorithm, query)
        return self._run_named(algorithm, query, heuristic)

    def _run_named(self, algorithm: Algorithm, query: Query, heuristic: Any) -> Result:
        if algorithm in BEST_FIRST_METHODS and has_one_start(query):
            return self._run(BEST_FIRST_METHODS[algorithm], query, heuristic)
        from wayout.grid.search.general import GeneralMethod

        if algorithm.width and self.board.turn_costs is not None:
            raise does_not_fit("beam", _NO_TURNS, ["greedy"])
        if self._has_no_unit_for(query):
            return super().best_first(algorithm, query)
        return self._run(GeneralMethod(algorithm), query, heuristic)

    def bidirectional(self, query: Query) -> Result:
        if self.board.turn_costs is not None:
            raise does_not_fit("bidirectional", _NO_TURNS, ["greedy"])
        if self._has_no_unit_for(query):
            return super().bidirectional(query)
        workspace = self.workspaces.borrow()
        result = run_two_sided(workspace, query)
        self.workspaces.give_back(workspace)
        return result

    def _has_no_unit_for(self, query: Query) -> bool:
        """Kernels count the steps of a uniform grid. Initial costs must be stated in steps too."""
        costs, unit = query.initial_costs, self.board.unit
        return costs is not None and max(costs) > unit * _MOST_STEPS

    def jump_point_search(self, query: Query) -> Result:
        if reason := self.why_not_jps(query):
            raise does_not_fit("jps", reason, [] if self._why_not_theta(query) else ["theta"])
        table = self.index.jump_table
        if table.stale_cells and not table.refresh(query.budget):
            return query.result("jps", Status.GAVE_UP)
        return self._run(table.method, query, query.heuristic)

    def theta_star(self, query: Query) -> Result:
        from wayout.grid.search.theta_star import THETA_STAR_METHOD

        if reason := self._why_not_theta(query):
            raise does_not_fit("theta", reason, [] if self.why_not_jps(query) else ["jps"])
        result = self._run(THETA_STAR_METHOD, query, None)
        if result and not (self.board.is_uniform or self.board.mean_costs):
            from wayout.grid.search.smoothing import smoothed

            # Steps are then charged in another way than lines are, and can come out cheaper.
            steps = self.auto(simplified(query, query.goals))
            if steps.cost is not None and result.cost is not None and steps.cost < result.cost:
                return _with_path_of(smoothed(self.board, steps), result, query)
        return result

    def _run(self, method: Method, query: Query, heuristic: Any) -> Result:
        workspace = self.workspaces.borrow()
        result = run_query(workspace, method, query, heuristic)
        self.workspaces.give_back(workspace)
        return result

    def why_not_jps(self, query: Query) -> str | None:
        if self.board.moves != 8:
            return self.board.movement.why_not_flat() or "it needs 8 moves"
        if reason := self.board.why_not_uniform() or _why_not_as_kernel(query):
            return reason
        if not self.board.is_plain:
            return "it needs a grid with no thin walls"
        if query.partial:
            return "it skips most cells, so a partial search cannot find the nearest one"
        return None

    def _why_not_theta(self, query: Query) -> str | None:
        if reason := self.board.why_not_any_angle() or _why_not_as_kernel(query):
            return reason
        is_safe = query.heuristic in (None, "euclidean")
        return None if is_safe else "only the euclidean heuristic suits paths at any angle"

    def distances(self, query: DistancesQuery) -> Distances:
        from wayout.grid.surveys import distance_field

        return distance_field(self.board, query)

    def starts_in_mask(self, mask: Any) -> NDArray[np.int64]:
        from wayout.grid.surveys import starts_in_mask

        return starts_in_mask(self.board, mask)

    def level_sizes(self, query: DistancesQuery) -> list[int]:
        from wayout.grid.surveys import move_counts

        return np.bincount(move_counts(self.board, query)).tolist()  # type: ignore[no-any-return]

    def shortest_path_dag(self, query: Query) -> ShortestPathDAG | None:
        from wayout.grid.search.shortest_path_dag import dag_of

        if self.board.turn_costs is not None:
            raise InputError("shortest_paths needs a grid with no turn cost; solve gives one path")
        if query.predicate is not None or self.board.links or self.board.exact.may_forbid:
            return super().shortest_path_dag(query)
        cheapest = self.best_first(ASTAR, query)
        if cheapest.status is Status.GAVE_UP:
            raise query.budget.error()
        if cheapest.cost is None:
            return None
        tolerance = tie_tolerance(cheapest.cost)
        # The field adds in another order, and subnormal costs round by more than the tolerance.
        limit = cheapest.cost * (1 + tolerance) + sys.float_info.min
        field = self.distances(DistancesQuery(query.space, [query.start], query.budget, limit))
        least = min(field[goal] for goal in query.goals)
        goals = [goal for goal in query.goals if goal in field and is_tie(field[goal], least)]
        return dag_of(self.board, np.asarray(field), cheapest.cost, query.start, goals, tolerance)

    @property
    def has_whole_costs(self) -> bool:
        return self.board.has_whole_steps

    @property
    def is_prepared(self) -> bool:
        return self.index.is_prepared

    @property
    def size(self) -> int:
        return self.board.costs.size

    def suits_trees(self, reads_paths: bool) -> bool:
        return not (self.board.may_overflow or (reads_paths and self.board.prefers_few_steps))

    def new_tree(self, backwards: bool) -> Tree:
        from wayout.grid.surveys import new_tree

        return new_tree(self.board, backwards)

    def encode_pairs(self, pairs: Any) -> NDArray[np.int64] | None:
        return pack_pairs(self.board, pairs)

    def encode_end(self, space: Any, state: Any, role: str) -> int:
        return self.board.packing.pack_cell(space._open_cell(state, role))  # noqa: SLF001

    def answer(
        self, ends: NDArray[np.int64], keeps_paths: bool, stop: threading.Event | None = None
    ) -> Answers:
        workspace = self.workspaces.borrow()
        answers = answer_on_grid(workspace, self.index, ends, keeps_paths, stop)
        self.workspaces.give_back(workspace)
        return answers

    # The next three need the lock to be held for editing.

    def set_costs(self, where: Selection, costs: assignment.NewCosts) -> None:
        before = self._begin_edit(where, where.boxes)
        overlays = self.overlays.begin_edit()
        assignment.apply(self.board, where, costs)
        self.overlays.end_edit(overlays, where.boxes)
        self.index.end_edit(where, before)

    def set_links(self, ways: list[Way], cost: float | None) -> None:
        """Add or replace these links, or with no cost, remove them."""
        before, links = self._begin_edit(ways, assignment.NO_BOXES), self.board.links
        for way in ways:
            if cost is None:
                links.remove(*way)
            else:
                links.add(*way, cost)
        self.board.derive()
        self.index.end_edit(ways, before)

    def prepare(self) -> None:
        if not self.index.is_up_to_date:
            from wayout.grid.index.prepare import prepare

            self.workspaces.forget_searches()
            self.overlays.forget_searches()
            prepare(self.board, self.index)

    def _begin_edit(self, edited: Edited, boxes: NDArray[np.int64]) -> BeforeEdit:
        self.board.edits += 1
        self.workspaces.forget_searches()
        return self.index.begin_edit(edited, boxes)

    def snapshot(self) -> tuple[Any, ...]:
        """What `restored` needs. No later edit changes it."""
        return self.board.snapshot(), {"builds": self.index.builds}

    @classmethod
    def restored(cls, board: tuple[Any, ...], index: dict[str, Any]) -> "GridEngine":
        engine = cls(Board.restored(*board))
        engine.index.use(index.get("builds", ()))
        return engine

    def __reduce__(self) -> tuple[Any, ...]:
        return self.restored, self.snapshot()


def _why_not_as_kernel(query: Query) -> str | None:
    """JPS and Theta* have no version in plain Python."""
    if query.predicate is not None or callable(query.heuristic):
        return "it takes goal cells and a named heuristic, not functions"
    if not has_one_start(query):
        return "it takes one start, with no initial cost"
    return None


def _with_path_of(better: Result, result: Result, query: Query, initial_cost: float = 0) -> Result:
    """`result`, with the path of a later search, unless that ran out of time."""
    if better.cost is None:
        return result
    counts = result.expanded, result.peak_frontier
    cost = initial_cost + better.cost
    return query.result(result.algorithm, result.status, better.path, cost, *counts)
