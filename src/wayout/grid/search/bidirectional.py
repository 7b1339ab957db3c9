"""Bidirectional A* on a grid. The algorithm itself is in `search/kernels/bidirectional.py`.

Where costs vary, distance is a weak heuristic, and A* expands a wide region. Two searches that meet
in the middle expand about half as many cells.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, prefetch, record
from wayout.grid.board import Board
from wayout.grid.costs import sample_of
from wayout.grid.search.expander import GridExpander
from wayout.grid.search.heuristics import OPEN_GROUND, ManhattanHeuristic, OctileHeuristic
from wayout.grid.search.method import Method, least_cost_per_length
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import WholeTerrain
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.bidirectional import BalancedHeuristic, BidirectionalSearch, Meeting
from wayout.search.kernels.frontiers.buckets import BucketQueue, FIFOBucketQueue
from wayout.search.kernels.goals import NoGoals
from wayout.search.kernels.nodes import START, NodeStore
from wayout.search.kernels.progress import (
    Progress,
)

# Use this method only if more than this share of cells cost more than the cheapest. Otherwise the
# heuristic is often exact, and plain A* is faster.
LEAST_SHARE_ABOVE_CHEAPEST = 0.25
NEARLY_CHEAPEST = 1.0001  # A cell within this factor of the cheapest counts as that.

MOST_CELLS = 50_000_000  # The second node store takes 10 bytes a cell, so here up to 500 MB.
WIDEST_RANGE = 1e6  # The costliest step over the cheapest. No step is then lost in rounding.
BUCKETS_PER_MEAN_RISE = 4
MOST_BUCKETS_PER_MEAN_RISE = 64  # With more, skipping empty buckets is slower than a heap.
MOST_BUCKETS = 4096


@record
class WholeBalancedHeuristic(BalancedHeuristic):
    """With Manhattan distances the sum is always even, so its half is an integer."""

    @inline
    def estimate(self, state: int, node: int) -> Any:
        difference = self.to_goal.estimate(state, node) - self.to_start.estimate(state, node)
        return (difference + self.between_ends) >> 1


@record
class MeetingExpander(GridExpander):
    """Before it expands a cell, it looks for that cell in the other side's search."""

    other_nodes: NodeStore
    meeting: Meeting

    @inline
    def expand(self, search: BestFirstSearch, state: int, node: int) -> None:
        cost, meeting = search.nodes.costs[node], self.meeting
        self.prefetch_both(search.nodes, self.node_of(search.frontier.peek()))
        if self.other_nodes.is_reached(node) and cost + self.other_nodes.costs[node] < meeting.cost:
            meeting.cost, meeting.state = cost + self.other_nodes.costs[node], state
        # Once a path is known, a cell is not expanded unless it could be on a cheaper one.
        to_goal = search.heuristic.to_goal
        if meeting.cost == math.inf or cost + to_goal.estimate(state, node) < meeting.cost:
            self.relax_steps(search, state, node)

    @inline
    def prefetch_both(self, nodes: NodeStore, node: int) -> None:
        """Begin to fetch what the expansion of this node will read."""
        prefetch(self.other_nodes.marks, node)
        prefetch(self.terrain.exits, node)
        for row in range(-1, 2):
            prefetch(self.terrain.costs, node + row * self.terrain.stride)
            prefetch(nodes.marks, node + row * self.terrain.stride)
            prefetch(nodes.costs, node + row * self.terrain.stride)


@record
class GridBidirectionalSearch(BidirectionalSearch):
    @inline
    def join_halves(self) -> None:
        """Copy the backward half of the path into the forward search, which can then retrace it."""
        expander, nodes, state = (
            self.backward.expander,
            self.backward.nodes,
            self.meeting.state,
        )
        while nodes.move_into(expander.node_of(state)) != START:
            move = nodes.move_into(expander.node_of(state))
            state = expander.parent_of(nodes, state)
            self.forward.nodes.open(expander.node_of(state), 0, 0, move ^ 1)

    @inline
    def path_length(self, end: int) -> Any:
        return self.forward.expander.path_length(self.forward.nodes, end)

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> Any:
        return self.forward.expander.write_path(self.forward.nodes, end, path, is_wanted)


class BidirectionalMethod(Method):
    name = "bidirectional"
    most_goals = 1

    def __init__(self, bucket_width: float) -> None:
        self._bucket_width = bucket_width

    def new_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        board, meeting = workspace.board, Meeting()
        is_whole = type(board.quick) is WholeTerrain and board.is_standard
        to_goal, to_start = (_distance_on(board, goals, is_whole) for _ in range(2))

        def side(backwards: bool) -> BestFirstSearch:
            terrain = board.quick.replace(backwards=backwards)
            other_nodes = workspace.nodes(board.cost_type, not backwards)
            ends = (to_start, to_goal) if backwards else (to_goal, to_start)
            if is_whole:
                frontier = workspace.frontier(BucketQueue, 2 * board.largest_step, side=backwards)
            else:
                ring = 1 << int(_largest_rise(board) / self._bucket_width + 2).bit_length()
                per_cost = 1 / self._bucket_width
                frontier = workspace.frontier(FIFOBucketQueue, ring - 1, per_cost, side=backwards)
            return BestFirstSearch(
                MeetingExpander(terrain, board.exact.lengths, other_nodes, meeting),
                WholeBalancedHeuristic(*ends, 0) if is_whole else BalancedHeuristic(*ends, 0.0),
                NoGoals(),
                frontier,
                workspace.nodes(board.cost_type, backwards),
                Progress(),
            )

        return GridBidirectionalSearch(side(False), side(True), meeting, Progress())


def _distance_on(board: Board, goals: Sequence[int], is_whole: bool) -> Any:
    if board.is_standard:
        distance = ManhattanHeuristic if board.moves == 4 else OctileHeuristic
        return distance(int(board.least_rate) if is_whole else board.least_rate)
    from wayout.grid.search.norms import norm_heuristic

    scale = least_cost_per_length(board)
    return norm_heuristic(board, goals, OPEN_GROUND, scale, board.quick.lengths)


def bidirectional_method(board: Board) -> BidirectionalMethod | None:
    """The method, if a sample of the board's costs suggests that it is faster there than A*."""
    least, most = board.least_rate, board.step_range.most
    if board.links or not (least > 1e-290 and most < 1e290 and most <= WIDEST_RANGE * least):
        return None
    if board.costs.size > MOST_CELLS or board.turn_costs is not None:
        return None
    if board.lattice.layout and board.suits_buckets:  # There, A* on whole numbers is faster.
        return None
    rates = sample_of(board.costs) * min(board.cell_size)
    if np.count_nonzero(rates > NEARLY_CHEAPEST * least) <= LEAST_SHARE_ABOVE_CHEAPEST * len(rates):
        return None
    # A step raises a priority by about its cost less the least cost. Few cells are reopened if a
    # bucket is a fraction of that, and is also narrower than all but the cheapest few steps.
    mean_rise, widest = rates.mean() - least, rates[len(rates) // 20]
    width, narrowest = mean_rise / BUCKETS_PER_MEAN_RISE, _largest_rise(board) / MOST_BUCKETS
    if max(narrowest, mean_rise / MOST_BUCKETS_PER_MEAN_RISE) > widest:
        return None
    # With a power of two, the same frontiers are likely to serve after an edit.
    return BidirectionalMethod(2.0 ** round(math.log2(max(min(width, widest), narrowest))))


def _largest_rise(board: Board) -> float:
    """The most by which a step, even the longest, can raise a priority."""
    return (1.5 if board.is_standard else 2.5) * (board.step_range.most + board.least_rate)
