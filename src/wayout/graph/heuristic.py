"""The straight-line heuristic of a graph whose nodes have positions.

Nothing ties a graph's costs to its positions: they may be minutes and degrees. So a straight line
is priced at the least that any arc costs for each unit of its own length. By the triangle
inequality no path is cheaper than that, whatever the positions are.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.graph.adjacency import Adjacency
from wayout.search.kernels.heuristics import ConsistentHeuristic

_MARGIN = 1 - 1e-9  # Rounding then cannot make an estimate too high.
_LARGEST_COORDINATE = 1e150  # Its square is a finite float.
_LARGEST_ESTIMATE = 2.0**48  # Above this, rounding could hide a difference of 1 in whole costs.
_MOST_MEAN_COSTS = 1e9  # In an estimate. With more, rounding could hide an ordinary arc's cost.


class Plane(NamedTuple):
    """The positions, as far as they can guide a search.

    Attributes:
        rate: The least that any arc costs for each unit of its length. 0 means no guidance.
        tightness: The share of all the arcs' costs that their estimates account for.
    """

    points: NDArray[np.float64]
    rate: float
    tightness: float

    @classmethod
    def of(cls, graph: Adjacency, points: NDArray[np.float64] | None) -> "Plane":
        if points is None or not (abs(points) < _LARGEST_COORDINATE).all():
            return NO_PLANE
        tails = graph.tails()
        across, up = (points[graph.heads] - points[tails]).T
        if not (across.any() or up.any()):
            return NO_PLANE
        # A degree of longitude is shorter than one of latitude, by the cosine of the latitude. Any
        # squeeze is safe, so that one is tried too, and the tighter fit is kept.
        squeezes = 1.0, abs(math.cos(math.radians(points[:, 1].mean())))
        fits = [(*_fit(graph.costs, np.hypot(each * across, up)), each) for each in squeezes]
        tightness, rate, squeeze = max(fits)
        points = (points - points.mean(axis=0)) * (squeeze, 1.0)
        # Centring and squeezing round the points, so the rate is measured again on the result.
        _, rate = _fit(graph.costs, np.hypot(*(points[graph.heads] - points[tails]).T))
        most = min(_LARGEST_ESTIMATE, _MOST_MEAN_COSTS * graph.costs.mean())
        if not 0 < rate * float(abs(points).max()) < most:
            return NO_PLANE
        return cls(np.ascontiguousarray(points), rate, tightness)


NO_PLANE = Plane(np.zeros((0, 2)), 0.0, 0.0)


def _fit(costs: NDArray[np.float64], lengths: NDArray[np.float64]) -> tuple[float, float]:
    """The tightness and the rate for arcs of these lengths."""
    is_long = lengths > 0
    with np.errstate(over="ignore"):
        rate = _MARGIN * float((costs[is_long] / lengths[is_long]).min(initial=math.inf))
    if not 0 < rate < math.inf:
        return 0.0, 0.0
    return rate * float(lengths.sum()) / float(costs.sum()), rate


@record
class StraightLineHeuristic(ConsistentHeuristic):
    """The cost of a straight line to the bounding box of the goals. With a rate of 0 it is 0."""

    points: NDArray[np.float64]
    rate: float
    left: float = 0.0
    bottom: float = 0.0
    right: float = 0.0
    top: float = 0.0

    @classmethod
    def towards(cls, goals: Sequence[int], plane: Plane) -> "StraightLineHeuristic":
        if not (plane.rate and goals):
            return cls(plane.points, plane.rate)
        points = plane.points[list(goals)]
        return cls(
            plane.points, plane.rate, *points.min(axis=0).tolist(), *points.max(axis=0).tolist()
        )

    @inline
    def aim_at(self, state: int, node: int) -> None:
        if self.rate > 0:
            self.left = self.right = self.points[unsigned(node), 0]
            self.bottom = self.top = self.points[unsigned(node), 1]

    @inline
    def estimate(self, state: int, node: int) -> Any:
        if self.rate == 0:
            return 0.0
        x, y = self.points[unsigned(node), 0], self.points[unsigned(node), 1]
        across = x - min(max(x, self.left), self.right)
        up = y - min(max(y, self.bottom), self.top)
        return self.rate * math.sqrt(across * across + up * up)
