"""Converts between Tiled's coordinate systems. A point is a complex number, x + iy, with y down.

Screen pixels are those of the map as it is drawn. Cell coordinates are col + i·row. Objects are
stored in pixels along the axes of the grid, which are screen pixels unless the map is isometric.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.world import Frame

Points = NDArray[np.complex128]


def scaled(points: Any, scale: complex) -> Any:
    """Multiply x by the real part of `scale`, and y by its imaginary part."""
    return points.real * scale.real + 1j * points.imag * scale.imag


class Projection(NamedTuple):
    """How a grid is drawn. The screen's origin is the corner of the tile at x 0, y 0."""

    width: float
    height: float
    is_isometric: bool = False

    def cells_to_screen(self, cells: Any) -> Any:
        if self.is_isometric:
            cells = cells * (0.5 + 0.5j)
        return scaled(cells, complex(self.width, self.height))

    def screen_to_cells(self, points: Any) -> Any:
        cells = points.real / self.width + 1j * (points.imag / self.height)
        return cells * (1 - 1j) if self.is_isometric else cells

    def objects_to_screen(self, points: Any) -> Any:
        return self.cells_to_screen(points / self.height) if self.is_isometric else points

    @property
    def tile_anchor(self) -> complex:
        """Where the bottom left of a tile's image is drawn, from the corner of its cell."""
        return complex(-self.width / 2 if self.is_isometric else 0, self.height)

    def frame(self, corner: complex) -> Frame:
        """The frame of a grid whose cell (0, 0) has its corner at this screen pixel."""
        across, down = self.cells_to_screen(1 + 0j), self.cells_to_screen(1j)
        return Frame(across.real, down.real, corner.real, across.imag, down.imag, corner.imag)
