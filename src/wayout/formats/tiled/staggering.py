"""Tiled's hexagonal and staggered maps, in which every other row or column is shifted."""

from typing import Any, NamedTuple

import numpy as np

from wayout.formats.tiled.footprints import WALL, Obstacles, footprint
from wayout.formats.tiled.shapes import Outline
from wayout.grid.lattice import Lattice
from wayout.grid.world import Frame

_SAMPLES_PER_CELL = 8
_MOST_SAMPLES = 1 << 16


class Staggering(NamedTuple):
    """`frame` is in screen pixels, with cell (0, 0) at the map's first tile."""

    lattice: Lattice
    frame: Frame

    @classmethod
    def of(cls, document: Any, size: complex, first_tile: Any, offset: complex) -> "Staggering":
        axis, index = document.get("staggeraxis", "y"), document.get("staggerindex", "odd")
        if axis not in ("x", "y") or index not in ("odd", "even"):
            raise ValueError(f"it is staggered along {axis!r} at {index!r}")
        is_hex, (top, left) = document["orientation"] == "hexagonal", first_tile or (0, 0)
        side = int(document.get("hexsidelength", 0)) if is_hex else 0
        # Tiled rounds a tile's sides down to even numbers, and the slanting part to whole pixels.
        width, height = 2 * (size.real // 2), 2 * (size.imag // 2)
        across = (width - side) // 2 + side if axis == "x" else width
        down = (height - side) // 2 + side if axis == "y" else height
        if not (0 < across < np.inf and 0 < down < np.inf):
            raise ValueError("its tiles have no size")
        corner = offset + complex(left * across, top * down)
        corner += complex(width - across, height - down) / 2
        is_odd = (index == "odd") != bool((left if axis == "x" else top) % 2)
        layout = f"{'odd' if is_odd else 'even'}-{'q' if axis == 'x' else 'r'}"
        lattice = (
            Lattice("hex", 6, "never", layout) if is_hex else Lattice("staggered", layout=layout)
        )
        return cls(lattice, Frame(across, 0, corner.real, 0, down, corner.imag))

    def cell_at(self, point: complex) -> tuple[int, ...]:
        return tuple(self.frame.cells_at((point.real, point.imag), self.lattice).tolist())

    def block(self, obstacles: Obstacles, outline: Outline) -> None:
        """A shape blocks the cells whose centres it covers. A line blocks those that it crosses."""
        frame, (rows, cols) = self.frame, obstacles.shape
        across, down = (2, 1) if self.lattice.doubled_axis else (1, 2)
        # In doubled coordinates the centres are those of every other cell of a square grid.
        xs = ((outline.points.real - frame.c) / frame.a - 0.5) * across + 0.5
        ys = ((outline.points.imag - frame.f) / frame.e - 0.5) * down + 0.5
        extent = complex(across * cols, down * rows)
        top, left, bits = footprint(Outline(xs + 1j * ys, outline.is_closed), 0, extent)
        points = np.argwhere(bits & WALL) + np.array([top, left])
        cells = points // (down, across)
        cells = cells[(self.lattice.coordinates(cells) == points).all(axis=1)]
        if not (outline.is_closed and len(cells)):
            cells = self._crossed_by(outline)
        obstacles[tuple(cells[((cells >= 0) & (cells < obstacles.shape)).all(axis=1)].T)] |= WALL

    def _crossed_by(self, outline: Outline) -> Any:
        path = (
            np.append(outline.points, outline.points[:1]) if outline.is_closed else outline.points
        )
        along = np.append(0, abs(np.diff(path)).cumsum())
        count = _SAMPLES_PER_CELL * along[-1] / min(self.frame.cell_size) + 2
        points = np.interp(np.linspace(0, along[-1], int(min(count, _MOST_SAMPLES))), along, path)
        return self.frame.cells_at(np.c_[points.real, points.imag], self.lattice)
