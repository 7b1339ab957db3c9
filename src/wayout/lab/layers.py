"""What each cell of a drawing shows, independent of the output format."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.directions import are_links
from wayout.lab.trace import NEVER, Trace


class Layer(IntEnum):
    """What a cell shows. A higher value is drawn over a lower one."""

    FLOOR = 0
    WALL = 1
    EXPLORED = 2
    FRONTIER = 3
    PATH = 4
    GOAL = 5
    START = 6


def layers_of(
    trace: Trace, until: int = NEVER, reached_at: NDArray[np.int32] | None = None
) -> NDArray[np.uint8]:
    """The top `Layer` of each cell at the end, or after `until` expansions."""
    layers = np.isinf(trace.grid.costs).astype(np.uint8)
    if reached_at is not None:
        layers[reached_at < until] = Layer.FRONTIER
    layers[trace.expanded_at < until] = Layer.EXPLORED
    marks: list[tuple[Layer, Any]] = [
        (Layer.PATH, rasterised_path(trace) if until == NEVER else ()),
        (Layer.GOAL, trace.goals),
        (Layer.START, () if trace.start is None else [trace.start]),
    ]
    for layer, cells in marks:
        rows, cols = np.asarray(cells, np.intp).reshape(-1, 2).T
        layers[rows, cols] = layer
    return layers


def rasterised_path(trace: Trace) -> NDArray[Any]:
    """The path's cells, and those along the lines between its waypoints."""
    cells = np.asarray(trace.path, np.intp).reshape(-1, 2)
    moves = np.diff(cells, axis=0)
    steps = abs(moves).max(axis=1, initial=0)
    is_line = ~are_links(cells, trace.grid.links) & (trace.grid.staggered is None)
    lines = [
        np.linspace(cells[index], cells[index + 1], steps[index] + 1).round().astype(np.intp)
        for index in np.flatnonzero((steps > 1) & is_line)
    ]
    return np.concatenate([cells, *lines])


def frame_times(trace: Trace, frames: int) -> list[int]:
    """The expansion counts at which to draw an animation's frames, evenly spaced."""
    return sorted(set(np.linspace(0, trace.expanded, frames).round().astype(int).tolist()))


def pooled(values: NDArray[Any], block: int, reducer: np.ufunc, dtype: Any = None) -> NDArray[Any]:
    """Downsample by reducing each `block` x `block` square to one value, such as its maximum."""
    for axis in (0, 1):
        values = reducer.reduceat(values, np.arange(0, values.shape[axis], block), axis, dtype)
    return values
