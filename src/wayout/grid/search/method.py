"""A *method* is one way to answer a query on a grid. It puts together the record for a kernel."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from wayout.grid.board import Board
from wayout.grid.cells import pack_cell
from wayout.grid.search.heuristics import TIGHTEST, kernel_heuristic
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
            search = self.new_search(workspace, _ANY_GOAL, TIGHTEST[workspace.board.moves])
            workspace.searches[self] = search
        return search

    def search_for(
        self, workspace: Workspace, start: int, goals: Sequence[int], heuristic: str | None
    ) -> tuple[Any, int]:
        """The search for a query, and the goal to pass to `find_path` with it."""
        if len(goals) == 1 and heuristic is None:
            return self.reusable_search(workspace), goals[0]
        heuristic = heuristic or TIGHTEST[workspace.board.moves]
        return self.new_search(workspace, goals, heuristic), SAME_GOALS


class BestFirstMethod(Method):
    """BFS, DFS, Dijkstra's algorithm or A*, from cell to cell."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.name, self.uses_heuristic = algorithm.name, algorithm.uses_heuristic
        self._order = algorithm.order

    def new_search(
        self, workspace: Workspace, goals: Sequence[int], heuristic: str
    ) -> BestFirstPathSearch:
        board = workspace.board
        is_whole = type(board.quick) is WholeTerrain and heuristic == "manhattan"
        scale = least_quick_cost(board) if self.uses_heuristic else 0.0
        if self._order is not Order.CHEAPEST:
            frontier = workspace.frontier(Deque, self._order is Order.NEWEST)
        elif is_whole:
            # A step raises a priority by its own cost, plus at most the cost of the step back.
            frontier = workspace.frontier(BucketQueue, 2 * board.largest_step)
        else:
            frontier = workspace.frontier(Heap)
        return BestFirstPathSearch(
            workspace.expander(board.quick),
            kernel_heuristic(goals, heuristic, scale, is_whole, board.links)
            if frontier.is_ordered
            else ZeroHeuristic(),
            Goals.of(goals),
            frontier,
            workspace.nodes(board.cost_type),
            Progress(),
        )


BEST_FIRST_METHODS = {each: BestFirstMethod(each) for each in (BFS, DFS, DIJKSTRA, ASTAR)}
ASTAR_METHOD = BEST_FIRST_METHODS[ASTAR]


def least_quick_cost(board: Board) -> float:
    """The least that a step costs in `board.quick`, for each cell of its length."""
    return 1.0 if board.is_uniform else board.least_rate
