"""Draws a hex map as hexagons, and a staggered map as diamonds."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid import access
from wayout.grid.costs import bands
from wayout.grid.lattice import Lattice
from wayout.grid.world import Frame
from wayout.lab.canvas import MAX_CELL_PIXELS, Canvas
from wayout.lab.trace import Trace

SMALLEST_CELL = 3  # In pixels. Smaller cells show no shape, so they are drawn as squares.
SMALLEST_OUTLINED_CELL = 9
_OUTLINE_SHADE = 0.8


def frame_for(lattice: Lattice, shape: tuple[int, ...], scale: float) -> tuple[Frame, int, int]:
    """Cells whose centres are `scale` pixels apart, and the width and height that they cover."""
    axis = lattice.doubled_axis
    pitch = np.array(lattice.spacing) * np.where(np.arange(2) == axis, 2, 1) * scale
    # Along the shifted rows there is half a cell more. Across them, the tips stick out.
    tip = 1 / 6 if lattice.tiling == "hex" else 1 / 2
    before = np.where(np.arange(2) == axis, 0, tip) * pitch
    height, width = np.ceil(pitch * shape + np.where(before, 2 * before, pitch / 2)).astype(int)
    return Frame(pitch[1], 0, before[1], 0, pitch[0], before[0]), int(width), int(height)


def cell_numbers(
    lattice: Lattice, shape: tuple[int, ...], frame: Frame, width: int, height: int
) -> NDArray[np.int64]:
    """For each pixel, the flat index of its cell, or -1 outside the map."""
    numbers = np.empty((height, width), np.int64)
    for band in bands(height, 8 * width):
        ys, xs = np.mgrid[band, :width] + 0.5
        cells = frame.cells_at(np.c_[xs.ravel(), ys.ravel()], lattice)
        is_inside = ((cells >= 0) & (cells < shape)).all(axis=1)
        numbers[band] = np.where(is_inside, cells @ (shape[1], 1), -1).reshape(-1, width)
    return numbers


def scale_for(lattice: Lattice, shape: tuple[int, ...], side: int) -> float:
    return min(1000 * side / max(frame_for(lattice, shape, 1000)[1:]), 1.2 * MAX_CELL_PIXELS)


class OffsetCanvas(Canvas):
    def __init__(self, trace: Trace, side: int, framed: bool = True) -> None:
        super().__init__(trace, side, framed)
        self._lattice = lattice = access.lattice_of(trace.grid)
        scale = scale_for(lattice, trace.grid.shape, side)
        self._frame, width, height = frame_for(lattice, trace.grid.shape, scale)
        self._set_scale(scale * (0.85 if lattice.tiling == "hex" else 0.8), (width, height), framed)

    @cached_property
    def _numbers(self) -> NDArray[np.int64]:
        return cell_numbers(self._lattice, self._trace.grid.shape, self._frame, *self.size)

    def _pixels(self, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
        numbers = self._numbers
        pixels: NDArray[Any] = np.r_[colours.reshape(-1, 3), np.full((1, 3), 255, np.uint8)][
            numbers
        ]
        if self.scale >= SMALLEST_OUTLINED_CELL:
            is_edge = np.diff(numbers, axis=0, prepend=-1) != 0
            is_edge |= np.diff(numbers, axis=1, prepend=-1) != 0
            pixels[is_edge] = pixels[is_edge] * _OUTLINE_SHADE
        return pixels

    def points(self, cells: Any) -> NDArray[np.float64]:
        return self._frame.centres(np.reshape(cells, (-1, 2)), self._lattice) + self.margin

    def _corners(self, cells: NDArray[Any]) -> NDArray[np.float64]:
        return self.points(cells)


def shows_shapes(trace: Trace, side: int) -> bool:
    lattice, shape = access.lattice_of(trace.grid), trace.grid.shape
    return math.floor(scale_for(lattice, shape, side)) >= SMALLEST_CELL and max(shape) <= side
