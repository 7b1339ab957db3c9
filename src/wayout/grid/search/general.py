"""The searches of a grid that no bucket queue suits, because priorities fall or begin far apart.

They are greedy search, weighted A*, beam search, bidirectional search and any search from several
starts. Each adds costs as floats and has one kind of heuristic, so it needs little machine code.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from wayout.grid.board import Board
from wayout.grid.search.heuristics import BoxHeuristic, LinkHeuristic, tightest_for
from wayout.grid.search.method import Method, least_quick_cost, least_quick_cost_per_length
from wayout.grid.search.norms import norm_heuristic
from wayout.grid.search.turns import AnyHeadingHeuristic
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import Terrain, WholeTerrain
from wayout.search.algorithms import Algorithm, Order
from wayout.search.kernels.beam import Beam, BeamSearch
from wayout.search.kernels.bidirectional import BalancedHeuristic, Meeting
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.frontiers.stable_heap import StableHeap
from wayout.search.kernels.goals import Goals, NoGoals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.paths import BestFirstPathSearch
from wayout.search.kernels.progress import Progress
from wayout.search.kernels.two_sided import Side, TwoSidedSearch
from wayout.search.kernels.weighted import WeightedSearch


class GeneralMethod(Method):
    """Any of the best-first algorithms. Its search can be started from several cells."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.name, self.uses_heuristic = algorithm.name, algorithm.uses_heuristic
        self._algorithm = algorithm

    def new_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        board, algorithm, terrain = workspace.board, self._algorithm, _real_terrain(workspace.board)
        if algorithm.width:  # A cell that the parent reached may have been dropped since.
            terrain = terrain.replace(onward_moves=board.stencil.onward_moves(prunes=False))
        expander, nodes = workspace.expander(terrain), workspace.nodes(np.float64)
        is_ordered = algorithm.order is Order.CHEAPEST
        estimator: Any = ZeroHeuristic()
        if is_ordered:
            scale = _least_cost(board) * self.uses_heuristic
            is_blind = algorithm.weight == math.inf and not scale  # Free cells make the scale 0.
            estimator = _distance_to(board, goals, heuristic, 1.0 if is_blind else scale)
        if board.turn_costs is not None:
            expander.enters_once = not is_ordered
            estimator = AnyHeadingHeuristic(estimator, board.costs.size, estimator.is_consistent)
        parts = expander, estimator, Goals.of(goals)
        if not is_ordered:
            frontier = workspace.frontier(Deque, algorithm.order is Order.NEWEST)
            return BestFirstPathSearch(*parts, frontier, nodes, Progress())
        if algorithm.width:
            return BeamSearch(*parts, workspace.frontier(Beam), nodes, Progress(), algorithm.width)
        frontier = workspace.frontier(StableHeap)
        return WeightedSearch(*parts, frontier, nodes, Progress(), algorithm.weight)

    def reusable_search(self, workspace: Workspace) -> Any:
        """One is kept for each name, since there is no end to the weights and widths."""
        algorithm, searches = self._algorithm, workspace.searches
        if self.name not in searches:
            searches[self.name] = self.search_for_any_goal(workspace)
        search = searches[self.name]
        if algorithm.width:
            search.width = algorithm.width
        elif algorithm.is_suboptimal:
            search.weight = algorithm.weight
        return search


def two_sided_search(
    workspace: Workspace, starts: Sequence[int], goals: Sequence[int]
) -> TwoSidedSearch:
    """Balanced estimates need a distance that is the same both ways, so with links they are 0."""
    board, meeting = workspace.board, Meeting()
    scale = 0.0 if board.links or board.may_overflow else _least_cost(board)
    ends = [_distance_to(board, each, tightest_for(board), scale) for each in (goals, starts)]
    ends = [each.direct for each in ends] if board.links else ends
    forward, backward = (
        Side(
            workspace.expander(_real_terrain(board).replace(backwards=backwards), side=backwards),
            BalancedHeuristic(ends[backwards], ends[not backwards], 0.0),
            NoGoals(),
            workspace.frontier(StableHeap, side=backwards),
            workspace.nodes(np.float64, backwards),
            Progress(),
            workspace.nodes(np.float64, not backwards),
            meeting,
        )
        for backwards in (False, True)
    )
    return TwoSidedSearch(forward, backward, Progress())


def _real_terrain(board: Board) -> Terrain:
    return board.quick.as_real() if type(board.quick) is WholeTerrain else board.quick


def _least_cost(board: Board) -> float:
    return least_quick_cost(board) if board.is_standard else least_quick_cost_per_length(board)


def _distance_to(board: Board, cells: Sequence[int], name: str, scale: float) -> Any:
    if not board.is_standard:
        return norm_heuristic(board, cells, name, scale, board.quick.lengths)
    direct = BoxHeuristic.around(cells, name, scale)
    return LinkHeuristic.over(direct, board.links.groups) if board.links else direct
