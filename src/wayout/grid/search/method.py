"""A *method* is one way to answer a query on a grid. It puts together the record for a kernel."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from wayout.grid.board import Board
from wayout.grid.cells import pack_cell
from wayout.grid.search.heuristics import OPEN_GROUND, kernel_heuristic, tightest_for
from wayout.grid.search.turns import AnyHeadingHeuristic
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import WholeTerrain
from wayout.search.algorithms import ASTAR, BFS, DFS, DIJKSTRA, Algorithm, Order
from wayout.search.kernels.frontiers.buckets import BucketQueue
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.goals import Goals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.paths import SAME_GOALS, BestFirstPathSearch
from wayout.search.kernels.progress import Progress
from wayout.search.kernels.slices import SLICE

_ANY_GOAL = [pack_cell((0, 0))]


class Method(ABC):
    name: str  # As `Result.algorithm` gives it.
    uses_heuristic = True
    takes_whole_steps = True  # If not, a path's cost is a float even on a grid of whole costs.
    slice_size = SLICE
    skips_cells = False  # Whether it relies on a table of the walls, and so cannot avoid others.
    most_goals: float = math.inf  # With more, "auto" does not choose this method.

    @abstractmethod
    def new_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        """A `PathSearch` for these packed cells, with the heuristic of this name."""

    def for_dearer(self, board: Board) -> "Method | None":
        """What is left of an index when cells or links cost more than it was built for."""
        return None

    def reusable_search(self, workspace: Workspace) -> Any:
        """The search for any one goal, with the default heuristic. It is built only once."""
        search = workspace.searches.get(self)
        if search is None:
            search = workspace.searches[self] = self.search_for_any_goal(workspace)
        return search

    def search_for_any_goal(self, workspace: Workspace) -> Any:
        return self.new_search(workspace, _ANY_GOAL, tightest_for(workspace.board))

    def search_for(
        self, workspace: Workspace, start: int, goals: Sequence[int], heuristic: str | None
    ) -> tuple[Any, int]:
        """The search for a query, and the goal to pass to `find_path` with it."""
        if len(goals) == 1 and heuristic is None:
            return self.reusable_search(workspace), goals[0]
        heuristic = heuristic or tightest_for(workspace.board)
        return self.new_search(workspace, goals, heuristic), SAME_GOALS


class BestFirstMethod(Method):
    """BFS, DFS, Dijkstra's algorithm or A*, from cell to cell."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.name, self.uses_heuristic = algorithm.name, algorithm.uses_heuristic
        self._order = algorithm.order

    def new_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        return self.one_way_search(workspace, goals, heuristic)

    def one_way_search(
        self,
        workspace: Workspace,
        goals: Sequence[int],
        heuristic: str,
        improved: Callable[[Any], Any] | None = None,
    ) -> BestFirstPathSearch:
        """`improved` makes a better heuristic out of the named one."""
        board, expander = workspace.board, workspace.expander(workspace.board.quick)
        is_whole = type(board.quick) is WholeTerrain and heuristic in ("manhattan", OPEN_GROUND)
        if self._order is not Order.CHEAPEST:
            frontier = workspace.frontier(Deque, self._order is Order.NEWEST)
        elif is_whole:
            # A step raises a priority by its own cost, plus at most the cost of the step back.
            frontier = workspace.frontier(BucketQueue, 2 * board.largest_step)
        else:
            frontier = workspace.frontier(Heap)
        estimator: Any = ZeroHeuristic()
        if frontier.is_ordered and board.is_standard:
            scale = least_quick_cost(board) if self.uses_heuristic else 0.0
            estimator = kernel_heuristic(goals, heuristic, scale, is_whole, board.links)
        elif frontier.is_ordered:
            from wayout.grid.search.norms import norm_heuristic

            scale = least_quick_cost_per_length(board) * self.uses_heuristic
            estimator = norm_heuristic(board, goals, heuristic, scale, board.quick.lengths)
        estimator = improved(estimator) if improved else estimator
        if board.turn_costs is not None:
            expander.enters_once = not frontier.is_ordered
            estimator = AnyHeadingHeuristic(estimator, board.costs.size, estimator.is_consistent)
        nodes = workspace.nodes(board.cost_type)
        return BestFirstPathSearch(
            expander, estimator, Goals.of(goals), frontier, nodes, Progress()
        )


BEST_FIRST_METHODS = {each: BestFirstMethod(each) for each in (BFS, DFS, DIJKSTRA, ASTAR)}
ASTAR_METHOD = BEST_FIRST_METHODS[ASTAR]


def least_quick_cost(board: Board) -> float:
    """The least that a step costs in `board.quick`, for each cell of its length."""
    return 1.0 if board.is_uniform else board.least_rate


def least_quick_cost_per_length(board: Board) -> float:
    return 1.0 if board.is_uniform else least_cost_per_length(board)


def least_cost_per_length(board: Board) -> float:
    slopes = board.movement.slopes
    return board.cost_range.least * (1.0 if slopes is None else slopes.least)
