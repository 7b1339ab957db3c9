"""ALT: A*, landmarks and the triangle inequality (Goldberg and Harrelson, 2005).

If d is the cost of a cheapest path and L is a landmark, then d(v, goal) is at least
d(L, goal) - d(L, v), and at least d(v, L) - d(goal, L). The estimate is the largest such bound.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import LANES, inline, kernel, max_difference, record, unsigned
from wayout.graph.adjacency import Adjacency
from wayout.graph.expander import graph_search
from wayout.search.budget import Budget
from wayout.search.kernels.growth import chunks
from wayout.search.kernels.heuristics import KernelHeuristic
from wayout.search.kernels.nodes import NodeStore
from wayout.search.preparation import report_progress

LANDMARK_COUNT = LANES
BYTES_PER_NODE = 2 * LANDMARK_COUNT  # One cache line.
LARGEST = 0xFFFF
LEAST_UNIT, MOST_UNIT = 1e-305, 2e303


@record
class Landmarks:
    """Each node's distance from each even-numbered landmark, and to each odd-numbered one.

    Distances are rounded down to 16 bits. A distance *to* a landmark is stored as `LARGEST` minus
    it, so that both bounds become the goal's value minus the node's. A distance above `LARGEST` is
    stored as `LARGEST`. That can only reduce a difference, so each bound still holds.
    """

    distances: NDArray[np.uint16]  # `LANDMARK_COUNT` for each node.
    unit: Any  # The cost that a stored 1 stands for. The int 1 means that nothing was rounded.

    @property
    def is_exact(self) -> bool:
        return type(self.unit) is int

    def with_real_unit(self) -> "Landmarks":
        """The same table for a search that adds floats, which then needs no variant of its own."""
        return Landmarks(self.distances, float(self.unit))

    def nearest_of(self, goals: Sequence[int]) -> NDArray[np.uint16]:
        """A row that gives a lower bound on the cost to the nearest of these nodes."""
        return self.distances.reshape(-1, LANDMARK_COUNT)[list(goals)].min(axis=0)  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[Any, ...]:
        return _realigned, (self.distances, self.unit)


@record
class ALTHeuristic(KernelHeuristic):
    """The larger of the landmarks' bound and another heuristic's."""

    landmarks: Landmarks
    other: Any
    goal_rows: NDArray[np.uint16]  # The goal's distances are in here,
    goal_offset: int  # from this index on.
    rounding: int  # By how much a difference of rounded distances can exceed the true one.
    is_consistent: bool

    @classmethod
    def towards(cls, goals: Sequence[int], landmarks: Landmarks, other: Any) -> Any:
        """The heuristic for these goals. `aim_at` may be used later only if there is just one."""
        rows, offset = landmarks.distances, LANDMARK_COUNT * goals[0]
        if len(goals) > 1:
            rows, offset = landmarks.nearest_of(goals), 0
        return cls(landmarks, other, rows, offset, int(not landmarks.is_exact), landmarks.is_exact)

    @inline
    def aim_at(self, state: int, node: int) -> None:
        self.other.aim_at(state, node)
        self.goal_offset = LANDMARK_COUNT * node

    @inline
    def estimate(self, state: int, node: int) -> Any:
        return self.best_bound(state, node)

    @inline
    def best_bound(self, state: int, node: int) -> Any:
        distances, unit = self.landmarks.distances, self.landmarks.unit
        largest = max_difference(self.goal_rows, self.goal_offset, distances, LANDMARK_COUNT * node)
        return max((largest - self.rounding) * unit, self.other.estimate(state, node))


def build_landmarks(
    node_count: int, search: Callable[[int, bool], NodeStore], has_whole_costs: bool
) -> Landmarks:
    """Fill the table, for any space whose nodes are numbered.

    `search(landmark, backwards)` runs Dijkstra's algorithm from the landmark of that number.
    """
    landmarks = Landmarks(_aligned(LANDMARK_COUNT * node_count), 1)
    for landmark in range(LANDMARK_COUNT):
        nodes = search(landmark, landmark % 2 == 1)
        if landmark == 0:
            # A landmark is a peripheral node, so its greatest distance is near the diameter.
            farthest = float(nodes.costs.max(initial=0, where=nodes.reached()))
            if not has_whole_costs or 1.25 * farthest > LARGEST:
                landmarks.unit = min(max(1.5 * farthest, 1e-300), 1e308) / LARGEST
        for chunk in chunks(node_count):
            _store(landmarks.distances, landmark, nodes, landmarks.unit, chunk.start, chunk.stop)
        report_progress((landmark + 1) / LANDMARK_COUNT)
    return landmarks


def landmarks_of(graph: Adjacency) -> Landmarks:
    """Landmarks by farthest-point selection: each is as far as can be from those before it."""
    searches = graph_search(graph), graph_search(graph.reversed())
    nearest = np.full(graph.node_count, np.inf)

    def search_from(node: int, backwards: bool) -> NodeStore:
        search = searches[backwards]
        search.start_from_all(np.array([node]))
        search.run(Budget())
        np.minimum(nearest, search.nodes.costs, out=nearest, where=search.nodes.reached())
        return search.nodes  # type: ignore[no-any-return]

    # The first search only finds a far node to be the first landmark. It starts at the node of
    # highest degree, which is likely to be in the largest component.
    search_from(int(np.diff(graph.first_arc).argmax()), False)
    return build_landmarks(
        graph.node_count,
        lambda _, backwards: search_from(int(np.nan_to_num(nearest, posinf=0).argmax()), backwards),
        has_whole_costs=graph.costs.dtype.kind != "f",
    )


@kernel
def _store(
    distances: NDArray[Any], landmark: int, nodes: NodeStore, unit: float, first: int, end: int
) -> None:
    for position in range(first, end):
        node, distance = unsigned(position), LARGEST
        if nodes.is_reached(node):
            distance = int(min(nodes.costs[node] / unit, LARGEST))
        index = LANDMARK_COUNT * node + unsigned(landmark)
        distances[index] = LARGEST - distance if landmark % 2 == 1 else distance


def _aligned(size: int) -> NDArray[np.uint16]:
    """An array in which each node's distances fill one cache line."""
    space = np.zeros(size + LANDMARK_COUNT, np.uint16)
    return space[-space.ctypes.data % BYTES_PER_NODE // 2 :][:size]


def _realigned(distances: NDArray[Any], unit: Any) -> Landmarks:
    aligned = _aligned(len(distances))
    aligned[:] = distances
    return Landmarks(aligned, unit)
