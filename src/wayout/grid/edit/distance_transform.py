"""The exact Euclidean distance transform (Felzenszwalb and Huttenlocher, 2012)."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel
from wayout.grid.costs import bands
from wayout.grid.lattice import Lattice


def distances_to(
    is_wall: NDArray[np.bool_], lattice: Lattice, cell_size: tuple[float, ...]
) -> NDArray[np.float64]:
    """From each cell's centre to the nearest wall's. It is infinity if there is no wall."""
    places: Any = ...
    if lattice.layout:  # In doubled coordinates the centres lie on a rectangular lattice.
        places = tuple(lattice.coordinates(np.indices(is_wall.shape).T).T)
        spread = np.zeros([axis.max() + 1 for axis in places], bool)
        spread[places], is_wall = is_wall, spread
    squares = np.where(is_wall, 0.0, math.inf)
    for spacing in np.multiply(lattice.spacing, cell_size)[::-1]:
        lines = squares.reshape(-1, squares.shape[-1])
        scratch = np.empty(lines.shape[1], np.int64), *np.empty((2, lines.shape[1]))
        for band in bands(*lines.shape):
            _lower_envelopes(lines[band], float(spacing) ** 2, *scratch)
        squares = np.ascontiguousarray(np.moveaxis(squares, -1, 0))
    return np.sqrt(squares, out=squares)[places]  # type: ignore[no-any-return]


@kernel(steps=lambda lines: 3 * lines.size)
def _lower_envelopes(
    lines: NDArray[Any],
    weight: float,
    vertices: NDArray[Any],
    heights: NDArray[Any],
    begins: NDArray[Any],
) -> None:
    """Replace each `line[x]` by the least of `line[v] + weight * (x - v)**2` over all v.

    Each v gives a parabola. Those that are lowest somewhere are kept on a stack, each with the x
    at which it begins to be lowest.
    """
    for line in range(len(lines)):
        count = 0
        for x in range(len(vertices)):
            height, begin = lines[line, x], -math.inf
            if height < math.inf:
                while count > 0:
                    begin = _crossing(vertices[count - 1], heights[count - 1], x, height, weight)
                    if begin > begins[count - 1]:
                        break
                    count, begin = count - 1, -math.inf
                vertices[count], heights[count], begins[count] = x, height, begin
                count += 1
        lowest = 0
        for x in range(len(vertices) if count else 0):
            while lowest + 1 < count and begins[lowest + 1] < x:
                lowest += 1
            gap = x - vertices[lowest]
            lines[line, x] = heights[lowest] + weight * (gap * gap)


@inline
def _crossing(left: int, left_height: float, right: int, height: float, weight: float) -> float:
    return 0.5 * ((height - left_height) / (weight * (right - left)) + left + right)
