"""Cost arrays for agents larger than a cell: rectangular footprints and obstacle inflation."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import kernel, unsigned
from wayout.grid.costs import bands, wall_of

# So that 0.15 m on cells of 0.05 m is three cells, though their quotient is a little less.
ROUNDING = 1 + 1e-12


def for_footprint(stored: NDArray[Any], size: tuple[int, ...]) -> NDArray[Any]:
    """For each cell, the highest cost in the block whose top left it is. Walls rank highest."""
    costs = stored.copy()
    for axis, wanted in enumerate(size):
        view, covered = np.moveaxis(costs, axis, 0), 1
        while covered < min(wanted, len(view)):  # Each round doubles the block.
            shift = min(covered, wanted - covered)
            np.maximum(view[:-shift], view[shift:], out=view[:-shift])
            covered += shift
    return costs


def inflated(stored: NDArray[Any], radius: float, spacing: tuple[float, ...]) -> NDArray[Any]:
    """Walls wherever a wall's centre is within `radius`. The border does not count as one."""
    (rows, cols), (height, width) = stored.shape, spacing
    radius = min(radius, math.hypot(rows * height, cols * width)) * ROUNDING
    rises = np.arange(min(int(radius / height), rows) + 1) * height
    half_chords = np.sqrt(np.maximum(radius**2 - rises**2, 0)) / width
    spans = np.append(np.minimum(half_chords, cols).astype(np.int64), -1)

    costs, inner_rows = stored.copy(), np.arange(1, rows - 1)
    for order in (inner_rows, inner_rows[::-1].copy()):
        gaps = np.full(cols, len(spans) - 1)
        for band in bands(len(order), cols):
            _sweep(stored, wall_of(stored), spans, order[band], gaps, costs)
    return costs


@kernel(steps=lambda rows, gaps: len(rows) * len(gaps))
def _sweep(
    stored: NDArray[Any],
    wall: float,
    spans: NDArray[Any],
    rows: NDArray[Any],
    gaps: NDArray[Any],
    costs: NDArray[Any],
) -> None:
    """Make a wall of each cell within the radius of a wall in the same or an earlier row.

    It is run once downwards and once upwards. Its time does not depend on the radius.

    `gaps` has how many rows back each column's last wall is, and `spans` how far to each side a
    disc reaches at that gap.
    """
    end = len(gaps) - 1
    for place in rows:
        row, covered = unsigned(place), 0
        for step in range(1, end):
            col = unsigned(step)
            gaps[col] = min(gaps[col] + 1, len(spans) - 1) if stored[row, col] < wall else 0
            covered = max(covered, col + spans[unsigned(gaps[col])])
            if covered >= col:
                costs[row, col] = stored[0, 0]
        covered = end
        for step in range(end - 1, 0, -1):
            col = unsigned(step)
            covered = min(covered, col - spans[unsigned(gaps[col])])
            if covered <= col:
                costs[row, col] = stored[0, 0]
