"""Where a graph's nodes are: reading their positions, and finding the node nearest a point."""

import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.graph.edges import EdgeList
from wayout.graph.names import IntegerNodes

_UNKNOWN = (math.nan, math.nan)


def read_positions(positions: Any, edges: EdgeList) -> NDArray[np.float64]:
    """An x and a y for each node, in the order of their numbers. NaN means that it has none."""
    nodes = edges.nodes
    if isinstance(positions, Mapping):
        if len(edges.tails) and not any(nodes[end] in positions for end in chain(*edges[1:3])):
            example = brief(nodes[edges.tails[0]])
            raise InputError(f"positions has none of the graph's nodes, such as {example}")
        given = [positions.get(node, _UNKNOWN) for node in nodes]
        points = _as_points(given)
        if points is None:
            row = next(row for row, point in enumerate(given) if _as_points([point]) is None)
            raise InputError(
                f"the position of {brief(nodes[row])} must be (x, y), not {brief(given[row])}"
            )
        return points
    points = _as_points(positions)
    if points is None:
        raise InputError(
            f"positions must be {{node: (x, y)}} or an (n, 2) array, not {brief(positions)}"
        )
    numbers = np.asarray(nodes) if isinstance(nodes, IntegerNodes) else list(nodes)
    if not all(isinstance(node, int | np.integer) and 0 <= node < len(points) for node in numbers):
        raise InputError(
            f"row i of an array of positions is that of node i, so the nodes must be from 0 to "
            f"{len(points) - 1}; otherwise pass positions as {{node: (x, y)}}"
        )
    return points[numbers]


def networkx_positions(graph: Any) -> dict[Any, Any]:
    """Those in the attributes "x" and "y", as OSMnx has them, or in "pos", as networkx has."""
    positions = {
        node: (data["x"], data["y"]) if "x" in data and "y" in data else data["pos"]
        for node, data in graph.nodes(data=True)
        if ("x" in data and "y" in data) or "pos" in data
    }
    return {} if _as_points(list(positions.values())) is None else positions


def _as_points(given: Any) -> NDArray[np.float64] | None:
    with suppress(TypeError, ValueError, OverflowError):
        points = np.array(given, np.float64) if len(given) else np.empty((0, 2))
        if points.ndim == 2 and points.shape[1] == 2 and not np.isinf(points).any():
            return points
    return None


def nearest_number(points: NDArray[np.float64], xy: Any, is_in_degrees: bool) -> int:
    """The number of the node that is nearest a point. In degrees, that is along a great circle."""
    point = _as_points([xy])
    if point is None or np.isnan(point).any():
        raise InputError(f"a point must be (x, y), two numbers, not {brief(xy)}")
    across, up = (points - point).T
    if not is_in_degrees:
        return int(np.nanargmin(across * across + up * up))
    if abs(point[0, 1]) > 90:
        raise InputError(f"the point {brief(xy)} must be (longitude, latitude), in that order")
    narrowing = np.cos(np.radians(points[:, 1])) * math.cos(math.radians(point[0, 1]))
    haversine = np.sin(np.radians(up / 2)) ** 2 + narrowing * np.sin(np.radians(across / 2)) ** 2
    return int(np.nanargmin(haversine))
