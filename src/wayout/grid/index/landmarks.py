"""ALT on a grid: where its landmarks go. The heuristic itself is in `graph/landmarks.py`."""

import math
from collections.abc import Sequence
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
from wayout.grid.cells import pack
from wayout.grid.search.dijkstra import dijkstra
from wayout.grid.search.method import ASTAR_METHOD, Method
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import WholeTerrain
from wayout.search.budget import Budget
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.nodes import NodeStore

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
        terrain, search = (
            workspace.board.quick,
            ASTAR_METHOD.new_search(workspace, goals, heuristic),
        )
        nodes = list(map(terrain.node_of, goals))
        search.heuristic = GridALTHeuristic.towards(nodes, self.landmarks, search.heuristic)
        search.heuristic.stride = terrain.stride
        if not (self.landmarks.is_exact and type(terrain) is WholeTerrain):
            search.heuristic.landmarks = self.landmarks.with_real_unit()
            search.frontier = workspace.frontier(Heap)
        return search


def build_grid_landmarks(board: Board, labels: NDArray[np.uint32]) -> LandmarkMethod:
    """Distances are those of `board.quick`. Each large component has landmarks of its own."""
    workspace = Workspace(board)
    chosen, nodes = _choose(board, labels), workspace.nodes(board.cost_type)

    def search(landmark: int, backwards: bool) -> NodeStore:
        expander = workspace.expander(board.quick.replace(backwards=backwards))
        dijkstra(expander, board.step_range, nodes, chosen[landmark], Budget())
        return nodes

    is_whole = type(board.quick) is WholeTerrain
    return LandmarkMethod(build_landmarks(board.costs.size, search, is_whole), board)


def _choose(board: Board, labels: NDArray[np.uint32]) -> NDArray[np.int64]:
    """For each landmark number, a packed cell in each large component.

    A component is cut into sectors around its centre, and the farthest cell of each is chosen.
    """
    stride = board.costs.shape[1]
    nodes = np.arange(board.costs.size, step=1 + board.costs.size // MOST_SAMPLES)
    if len(nodes) < board.costs.size:  # An evenly spaced sample could keep to a few columns.
        nodes = np.random.default_rng(0).integers(board.costs.size, size=len(nodes))
    nodes = nodes[board.exact.exits[nodes] != 0]
    components, sizes = np.unique(labels[nodes], return_counts=True)
    chosen = []
    for component in components[sizes >= SMALLEST_SHARE * len(nodes)]:
        rows, cols = np.divmod(nodes[labels[nodes] == component], stride)
        points = _centred(cols) + 1j * _centred(rows)
        sectors = np.angle(points) * LANDMARK_COUNT / math.tau
        farthest = [
            np.argmax(np.abs(points) / np.maximum(2 * _sectors_from(sectors, landmark), 1) ** 4)
            for landmark in range(LANDMARK_COUNT)
        ]
        chosen.append(pack(rows[farthest], cols[farthest]))
    return np.array(chosen, np.int64).reshape(-1, LANDMARK_COUNT).T.copy()


def _centred(numbers: NDArray[Any]) -> Any:
    return (numbers - numbers.mean()) / max(numbers.std(), 1)


def _sectors_from(sectors: NDArray[Any], landmark: int) -> Any:
    half = LANDMARK_COUNT / 2
    return np.abs((sectors - landmark + half) % LANDMARK_COUNT - half)
