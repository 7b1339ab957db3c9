"""ALT on a grid: where its landmarks go, and how it is searched.

The table and the heuristic are in `graph/landmarks.py`.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, prefetch, record
from wayout.graph.landmarks import (
    LANDMARK_COUNT,
    LEAST_UNIT,
    MOST_UNIT,
    ALTHeuristic,
    Landmarks,
    build_landmarks,
)
from wayout.grid.board import Board
from wayout.grid.index.bidirectional_alt import BidirectionalALT, ring_for
from wayout.grid.search.dijkstra import dijkstra
from wayout.grid.search.heuristics import ManhattanHeuristic, OctileHeuristic
from wayout.grid.search.method import ASTAR_METHOD, Method, least_quick_cost
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import WholeTerrain
from wayout.search.budget import Budget
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.goals import Goals
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.paths import BestFirstPathSearch
from wayout.search.kernels.progress import Progress

MOST_SAMPLES = 1 << 18
SMALLEST_SHARE = 1 / 256  # Of the open cells. A smaller component is quickly searched anyway.


@record
class GridALTHeuristic(ALTHeuristic):
    stride: int = 0

    @inline
    def estimate(self, state: int, node: int) -> Any:
        """A node is estimated when it is pushed. Its expansion will mostly wait for its neighbours'
        distances to come from memory, so they are prefetched now.
        """
        for step in (-self.stride, -1, 1, self.stride):
            prefetch(self.landmarks.distances, LANDMARK_COUNT * (node + step))
        return self.best_bound(state, node)


@record
class LandmarkSearch:
    """A `PathSearch` that goes from both ends, unless the query seems to cross a plain.

    There the distance over open ground is exact and beats the rounded landmarks. A* follows it in a
    line, while the bidirectional search would visit every one of the many paths that tie.
    """

    one_way: BestFirstPathSearch
    both_ways: BidirectionalALT
    progress: Progress  # The two searches share it.
    is_one_way: bool = False

    def make_room(self) -> bool:
        return (self.one_way if self.is_one_way else self.both_ways).make_room()

    @inline
    def start(self, start: int, goal: int) -> None:
        both_ways, over_open_ground = self.both_ways, self.one_way.heuristic.other
        first, last = both_ways.expander.node_of(start), both_ways.expander.node_of(goal)
        over_open_ground.aim_at(goal, last)
        self.is_one_way = over_open_ground.estimate(start, first) > both_ways.bound(first, last)
        if self.is_one_way:
            self.one_way.start(start, goal)
        else:
            both_ways.start(start, goal)

    @inline
    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        if self.is_one_way:
            self.one_way.advance(allowance, trace)
        else:
            self.both_ways.advance(allowance, trace)

    @inline
    def path_length(self, end: int) -> Any:
        if self.is_one_way:
            return self.one_way.path_length(end)
        return self.both_ways.path_length(end)

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> Any:
        if self.is_one_way:
            return self.one_way.write_path(end, path, is_wanted)
        return self.both_ways.write_path(end, path, is_wanted)


class LandmarkMethod(Method):
    name = "landmarks"

    def __init__(self, landmarks: Landmarks, board: Board) -> None:
        """The distances are those of `board.quick`."""
        self.landmarks, self._board_unit = landmarks, board.unit

    def for_dearer(self, board: Board) -> "LandmarkMethod | None":
        """The bounds still hold, but `board.quick` may now count costs in another unit."""
        landmarks = self.landmarks
        if board.unit == self._board_unit:
            return self
        if not (board.unit and self._board_unit):  # Every step is free, or was.
            return None
        unit = landmarks.unit * (self._board_unit / board.unit)
        is_in_range = LEAST_UNIT < unit < MOST_UNIT
        return LandmarkMethod(Landmarks(landmarks.distances, unit), board) if is_in_range else None

    def new_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        board, landmarks = workspace.board, self.landmarks
        if len(goals) == 1 and board.is_standard and (ring := ring_for(board, landmarks)):
            both_ways = BidirectionalALT.over(workspace, landmarks, ring)
            distance = ManhattanHeuristic if board.moves == 4 else OctileHeuristic
            one_way = BestFirstPathSearch(
                both_ways.expander,
                self._heuristic(board, goals, distance(least_quick_cost(board)), is_whole=False),
                Goals.of(goals),
                workspace.frontier(Heap),
                workspace.nodes(np.float64),
                both_ways.progress,
            )
            return LandmarkSearch(one_way, both_ways, both_ways.progress)
        return self.one_way_search(workspace, goals, heuristic)

    def one_way_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        board = workspace.board
        is_whole = self.landmarks.is_exact and type(board.quick) is WholeTerrain
        search = ASTAR_METHOD.one_way_search(
            workspace, goals, heuristic, partial(self._heuristic, board, goals, is_whole=is_whole)
        )
        if not is_whole:
            search.frontier = workspace.frontier(Heap)
        return search

    def _heuristic(self, board: Board, goals: Sequence[int], other: Any, is_whole: bool) -> Any:
        nodes = list(map(board.quick.node_of, goals))
        heuristic = GridALTHeuristic.towards(nodes, self.landmarks, other)
        heuristic.stride = board.quick.stride
        if not is_whole:
            heuristic.landmarks = self.landmarks.with_real_unit()
        return heuristic


def build_grid_landmarks(board: Board, labels: NDArray[np.uint32]) -> LandmarkMethod:
    """Distances are those of `board.quick` without turns. Each large component has its own."""
    workspace = Workspace(board)
    chosen, nodes = _choose(board, labels), workspace.nodes(board.cost_type)

    def search(landmark: int, backwards: bool) -> NodeStore:
        expander = workspace.expander(board.quick.replace(backwards=backwards), with_turns=False)
        dijkstra(expander, board, nodes, chosen[landmark], Budget())
        return nodes

    is_whole = type(board.quick) is WholeTerrain
    return LandmarkMethod(build_landmarks(board.costs.size, search, is_whole), board)


def _choose(board: Board, labels: NDArray[np.uint32]) -> NDArray[np.int64]:
    """For each landmark number, a packed cell in each large component.

    A component is cut into sectors around its centre, and the farthest cell of each is chosen. In a
    volume it is the farthest in each of some evenly spread directions.
    """
    nodes = np.arange(board.costs.size, step=1 + board.costs.size // MOST_SAMPLES)
    if len(nodes) < board.costs.size:  # An evenly spaced sample could keep to a few columns.
        nodes = np.random.default_rng(0).integers(board.costs.size, size=len(nodes))
    nodes = nodes[board.exact.exits[nodes] != 0]
    components, sizes = np.unique(labels[nodes], return_counts=True)
    chosen = []
    for component in components[sizes >= SMALLEST_SHARE * len(nodes)]:
        members = nodes[labels[nodes] == component]
        points = list(map(_centred, np.unravel_index(members, board.costs.shape)))
        farthest = _by_sector(*points) if len(points) == 2 else _by_direction(np.array(points))
        chosen.append(board.exact.packed_cell_of(members[farthest]))
    return np.array(chosen, np.int64).reshape(-1, LANDMARK_COUNT).T.copy()


def _by_sector(rows: NDArray[Any], cols: NDArray[Any]) -> Any:
    points = cols + 1j * rows
    sectors = np.angle(points) * LANDMARK_COUNT / math.tau
    return [
        np.argmax(np.abs(points) / np.maximum(2 * _sectors_from(sectors, landmark), 1) ** 4)
        for landmark in range(LANDMARK_COUNT)
    ]


def _by_direction(points: NDArray[Any]) -> Any:
    """The directions are a Fibonacci lattice on the sphere. A point far to the side counts less."""
    heights = np.linspace(-1, 1, LANDMARK_COUNT)
    around = np.sqrt(1 - heights**2) * np.exp(1j * math.pi * (3 - 5**0.5) * np.arange(len(heights)))
    directions, radii = np.c_[heights, around.real, around.imag], np.linalg.norm(points, axis=0)
    return [np.argmax(direction @ points - 0.8 * radii) for direction in directions]


def _centred(numbers: NDArray[Any]) -> Any:
    return (numbers - numbers.mean()) / max(numbers.std(), 1)


def _sectors_from(sectors: NDArray[Any], landmark: int) -> Any:
    half = LANDMARK_COUNT / 2
    return np.abs((sectors - landmark + half) % LANDMARK_COUNT - half)
