"""Turns a user's points into the cells or nodes that they stand for."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, warn_caller
from wayout.formats.graphs.routes import require_positions
from wayout.graph import access as graph_access
from wayout.graph.model import Graph
from wayout.graph.positions import nearest_number
from wayout.grid import access as grid_access
from wayout.grid.model import Grid


class Snapper:
    """Finds the cell that contains each of many points, or the node that is nearest it."""

    def __init__(self, space: Grid | Graph, are_degrees: bool = False) -> None:
        """`are_degrees` says that the points are known to be longitudes and latitudes."""
        self._space = space
        if isinstance(space, Grid):
            frame = grid_access.info_of(space).require_frame() if are_degrees else None
            self._is_projected = frame is not None and not frame.is_in_degrees
        else:
            positions, info = require_positions(space, "a point"), graph_access.info_of(space)
            self._is_projected = not info.is_in_degrees and bool(
                info.crs or (np.abs(positions) > (360, 90)).any()
            )
        if are_degrees and self._is_projected:
            raise InputError(
                "the points are longitudes and latitudes, and the map is not in degrees; "
                "give them as x and y in the map's units, or as GeoJSON"
            )

    def state_at(self, x: float, y: float) -> Any:
        if not (math.isfinite(x) and math.isfinite(y)):
            raise InputError("a coordinate is missing; give both x and y")
        if isinstance(self._space, Grid):
            return self._space.to_cell((x, y))
        numbers, points, ys = self._by_y
        is_in_degrees = graph_access.info_of(self._space).is_in_degrees
        self._check_near(x, y, is_in_degrees)
        # The nearest of the nodes with a similar y limits how much the nearest node's y can differ.
        middle, count = int(ys.searchsorted(y)), 4 * math.isqrt(len(ys))
        reach = np.hypot(*(points[max(middle - count, 0) : middle + count] - (x, y)).T).min()
        first = max(int(ys.searchsorted(y - reach)) - 1, 0)
        last = int(ys.searchsorted(y + reach, "right")) + 1
        order = first + np.argsort(numbers[first:last])  # So that ties go as in `nearest_node`.
        nearest = order[nearest_number(points[order], (x, y), is_in_degrees)]
        return self._space.nodes[int(numbers[nearest])]

    @cached_property
    def _by_y(self) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.float64]]:
        """The nodes that have positions, in order of y: their numbers, points and y."""
        assert isinstance(self._space, Graph)
        positions = require_positions(self._space, "a point")
        numbers = np.flatnonzero(~np.isnan(positions).any(axis=1))
        numbers = numbers[np.argsort(positions[numbers, 1])]
        return numbers, positions[numbers], positions[numbers, 1]

    @cached_property
    def _bounds(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return self._by_y[1].min(axis=0), self._by_y[1].max(axis=0)

    def _check_near(self, x: float, y: float, is_in_degrees: bool) -> None:
        """A point far from every node is usually in other units, or has its x and y swapped."""
        low, high = self._bounds
        margin = (high - low).max()
        is_near, is_near_if_swapped = (
            bool(((low - margin <= point) & (point <= high + margin)).all())
            for point in ((x, y), (y, x))
        )
        if is_near:
            return
        far = (
            f"the point {x:.10g},{y:.10g} is far from the graph, whose x runs from {low[0]:.9g} to "
            f"{high[0]:.9g} and y from {low[1]:.9g} to {high[1]:.9g}"
        )
        if is_near_if_swapped:
            order = "the longitude before the latitude" if is_in_degrees else "x before y"
            raise InputError(f"{far}; write {order}")
        if abs(x) <= 180 and abs(y) <= 90 and self._is_projected:
            raise InputError(f"{far}; write it in those units, not in degrees")
        warn_caller(far)
