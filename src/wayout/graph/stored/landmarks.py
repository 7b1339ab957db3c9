"""Stored landmarks. Their distances are checked against every arc of the map."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, max_difference, record
from wayout.graph.landmarks import LANDMARK_COUNT, LEAST_UNIT, MOST_UNIT, Landmarks
from wayout.graph.stored import Arrays, StoredArrays, require
from wayout.search.kernels.growth import chunks

_ROUNDING_OF_SUMS = 1e-6  # In units. The distances were sums of floats.
_OVERESTIMATE = "its landmarks overestimate the cost of a step"


class MapArcs(Protocol):
    """A record that knows the map's arcs."""

    def all_satisfy(self, check: "TriangleCheck", node: int) -> bool:
        """Whether `check.holds` for every arc out of a node. Inlined."""


@record
class TriangleCheck:
    """The triangle inequality: along an arc, no stored distance rises by more than its cost."""

    distances: NDArray[np.uint16]
    unit: float
    slack: float  # In units.

    @classmethod
    def of(cls, landmarks: Landmarks) -> "TriangleCheck":
        slack = 0.0 if landmarks.is_exact else 1 + _ROUNDING_OF_SUMS
        return cls(landmarks.distances, float(landmarks.unit), slack)

    @inline
    def holds(self, tail: int, head: int, cost: float) -> bool:
        rows = self.distances
        rise = max_difference(rows, LANDMARK_COUNT * head, rows, LANDMARK_COUNT * tail)
        return bool((rise - self.slack) * self.unit <= cost)


def landmark_arrays(landmarks: Landmarks) -> Arrays:
    """A unit of 0 stands for exact distances."""
    return {
        "landmark_distances": landmarks.distances.reshape(-1, LANDMARK_COUNT),
        "landmark_unit": np.array(0 if landmarks.is_exact else landmarks.unit, np.float64),
    }


def has_landmarks(stored: StoredArrays) -> bool:
    return "landmark_distances" in stored


def read_landmarks(stored: StoredArrays, arcs: MapArcs, node_count: int) -> Landmarks:
    distances = stored.read("landmark_distances", np.uint16, (node_count, LANDMARK_COUNT)).ravel()
    unit = float(stored.read("landmark_unit", np.float64, ()))
    require(unit == 0 or LEAST_UNIT < unit < MOST_UNIT, "the unit of its landmarks is out of range")
    landmarks = Landmarks(distances, unit or 1)
    check = TriangleCheck.of(landmarks)
    for chunk in chunks(node_count):
        require(_check_nodes(check, arcs, chunk.start, chunk.stop), _OVERESTIMATE)
    return landmarks


def check_arcs(
    landmarks: Landmarks, tails: NDArray[Any], heads: NDArray[Any], costs: NDArray[Any]
) -> None:
    """Check a few more arcs, which the map's record does not list."""
    check, rows = TriangleCheck.of(landmarks), landmarks.distances.reshape(-1, LANDMARK_COUNT)
    rises = (rows[heads].astype(np.int32) - rows[tails]).max(axis=1, initial=0)
    require(((rises - check.slack) * check.unit <= costs).all(), _OVERESTIMATE)


@kernel(steps=lambda first, end: 20 * (end - first))
def _check_nodes(check: TriangleCheck, arcs: MapArcs, first: int, end: int) -> bool:
    for node in range(first, end):  # noqa: SIM110 (a kernel has no generators)
        if not arcs.all_satisfy(check, node):
            return False
    return True
