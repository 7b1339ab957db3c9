"""Works out what an outline, in cell coordinates, blocks on the grid.

1. A shape blocks each cell whose centre it covers or touches.
2. A line, or a shape too thin to cover any centre, blocks the cells that it runs through. The
   rim of a cell does not count, since shapes that are drawn by hand overlap their neighbours.
3. An outline that still passes between the centres of two open cells is a thin wall.

So no straight step between neighbouring cells crosses a shape.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.formats.tiled.projection import Points
from wayout.formats.tiled.shapes import Outline

# Obstacles are an array with these bits for each cell, so `|` combines them.
WALL, WALL_RIGHT, WALL_BELOW = 1, 2, 4
Obstacles = NDArray[np.uint8]

_RIM = 1 / 8
_EPSILON = 1e-6
_NUDGES = _EPSILON * np.array([2 + 1j, -1 + 2j, -2 - 1j, 1 - 2j])
_MAX_CROSSINGS = 1 << 24


class Footprint(NamedTuple):
    """Obstacles whose first cell is at (top, left)."""

    top: int
    left: int
    obstacles: NDArray[np.uint8]

    def add_to(self, grid: Obstacles, row: int = 0, col: int = 0) -> None:
        """Add the part that falls on `grid` when the footprint is moved by (row, col)."""
        top, left = self.top + row, self.left + col
        part = self.obstacles[max(-top, 0) :, max(-left, 0) :]
        target = grid[max(top, 0) :, max(left, 0) :][: part.shape[0], : part.shape[1]]
        target |= part[: target.shape[0], : target.shape[1]]

    def stamp(self, grid: Obstacles, rows: NDArray[np.intp], cols: NDArray[np.intp]) -> None:
        """Add a copy at each of these cells, looping over whichever is fewer."""
        cells = np.argwhere(self.obstacles)
        if len(rows) <= len(cells):
            for row, col in zip(rows.tolist(), cols.tolist(), strict=True):
                self.add_to(grid, row, col)
            return
        for row, col in cells.tolist():
            bits = int(self.obstacles[row, col])
            _set(grid, rows + self.top + row, cols + self.left + col, bits)


def footprint(outline: Outline, low: complex, high: complex) -> Footprint:
    """What the outline blocks among the cells from the corner `low` to the corner `high`."""
    xs, ys = outline.points.real.tolist(), outline.points.imag.tolist()
    if not all(map(math.isfinite, xs + ys)):
        raise ValueError("an object's position is not a number")
    if outline.is_closed and len(xs) == 4 and xs[1::2] == xs[2::-2] and ys[::2] == ys[1::2]:
        # Most shapes are upright rectangles, for which the first rule is enough.
        rows, cols = _centres(ys), _centres(xs)
        if rows[0] < rows[1] and cols[0] < cols[1]:
            (top, height), (left, width) = (
                _clip(rows, low.imag, high.imag),
                _clip(cols, low.real, high.real),
            )
            return Footprint(top, left, np.broadcast_to(np.uint8(WALL), (height, width)))

    top, height = _clip((min(ys) - 1, max(ys) + 1), low.imag, high.imag)
    left, width = _clip((min(xs) - 1, max(xs) + 1), low.real, high.real)
    obstacles = np.zeros((height, width), np.uint8)
    if len(xs) > 1 and obstacles.size:
        _draw(obstacles, Outline(outline.points - complex(left, top), outline.is_closed))
    return Footprint(top, left, obstacles)


def settled(obstacles: Obstacles) -> Obstacles:
    """The same obstacles without the thin walls that are beside a wall or on the border."""
    if obstacles.max(initial=0) <= WALL:
        return obstacles
    result = obstacles & np.uint8(WALL)
    is_open = result == 0
    result[:, :-1] |= (obstacles[:, :-1] & WALL_RIGHT) * (is_open[:, :-1] & is_open[:, 1:])
    result[:-1] |= (obstacles[:-1] & WALL_BELOW) * (is_open[:-1] & is_open[1:])
    return result


def thin_walls_of(obstacles: Obstacles) -> NDArray[np.uint8] | None:
    """The thin walls of settled obstacles, with a bit each for up, down, left and right."""
    if obstacles.max(initial=0) <= WALL:
        return None
    below, right = obstacles // WALL_BELOW & 1, obstacles // WALL_RIGHT & 1
    sides = np.roll(below, 1, 0), below, np.roll(right, 1, 1), right
    return np.asarray(sum(side << direction for direction, side in enumerate(sides)), np.uint8)


def _centres(ends: list[float]) -> tuple[int, int]:
    """The half-open range of cells whose centres are between the least and greatest of `ends`."""
    return math.ceil(min(ends) - 0.5 - _EPSILON), math.floor(max(ends) + 0.5 + _EPSILON)


def _clip(span: tuple[float, float], low: float, high: float) -> tuple[int, int]:
    """The first cell and the number of cells of `span` that are between `low` and `high`."""
    first = math.floor(min(max(span[0], low), high))
    return first, max(math.ceil(min(span[1], high)) - first, 0)


def _draw(obstacles: Obstacles, outline: Outline) -> None:
    height, width = obstacles.shape
    path = np.append(outline.points, outline.points[:1]) if outline.is_closed else outline.points
    if outline.is_closed:
        for nudge in _NUDGES:  # A centre on the outline is inside one of the nudged copies.
            rows, xs = _crossings(path + nudge, height)
            toggles = np.zeros((height, width + 1), np.uint8)
            np.bitwise_xor.at(toggles, (rows, np.ceil(xs - 0.5).clip(0, width).astype(int)), WALL)
            obstacles |= np.bitwise_xor.accumulate(toggles, axis=1)[:, :-1]
    is_thin = not obstacles.any()

    transposed = path.imag + 1j * path.real
    for view, points, bit in ((obstacles, path, WALL_RIGHT), (obstacles.T, transposed, WALL_BELOW)):
        rows, xs = _crossings(points, len(view))
        xs = xs.clip(-1, view.shape[1] + 1)
        _set(view, rows, np.floor(xs - 0.5).astype(int), bit)
        if is_thin:
            _block_inside_rim(view, xs, rows + 0.5)
    if is_thin and outline.is_closed and max(np.ptp(path.real), np.ptp(path.imag)) <= 1:
        middle = np.array([outline.middle])
        _block_inside_rim(obstacles, middle.real, middle.imag)


def _crossings(path: Points, height: int) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The row and the x of each point at which the path crosses the centre line of a row."""
    lines = np.ceil(path.imag - 0.5).clip(0, height).astype(np.intp)
    counts = abs(np.diff(lines)).astype(np.intp)
    if counts.sum() > _MAX_CROSSINGS:
        raise ValueError("a polygon has too many edges")
    edges = np.repeat(np.arange(len(counts)), counts)
    first_rows = np.minimum(lines[:-1], lines[1:])
    rows = np.arange(len(edges)) + (first_rows - (counts.cumsum() - counts))[edges]
    start, step = path[edges], np.diff(path)[edges]
    return rows, start.real + (rows + 0.5 - start.imag) / step.imag * step.real


def _block_inside_rim(obstacles: Obstacles, xs: NDArray[Any], ys: NDArray[Any]) -> None:
    reach = 0.5 - _RIM - _EPSILON
    inside = (abs(xs % 1 - 0.5) < reach) & (abs(ys % 1 - 0.5) < reach)
    _set(obstacles, np.floor(ys[inside]).astype(int), np.floor(xs[inside]).astype(int), WALL)


def _set(obstacles: Obstacles, rows: NDArray[np.intp], cols: NDArray[np.intp], bits: int) -> None:
    inside = (rows >= 0) & (rows < obstacles.shape[0]) & (cols >= 0) & (cols < obstacles.shape[1])
    obstacles[rows[inside], cols[inside]] |= bits
