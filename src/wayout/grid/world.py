"""Where a map's cells lie in the world."""

import math
import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief

# The first match decides, since a projected system contains the geographic one that it is based on.
_KIND_OF_SYSTEM = r"""(?ix)
    (?P<geographic> \b(GEOGCS|GEOGCRS|GEOGRAPHICCRS)\s*[\[(] | \bCS\s*[\[(]\s*ellipsoidal
        | \bprojection\s+geographic | \+proj=(longlat|latlong|lonlat|latlon) )
    | \b(PROJCS|PROJCRS|PROJECTEDCRS|DERIVEDPROJCRS)\s*[\[(]
"""
_MAX_SHEAR = 1e-4  # The cosine between a cell's sides. Less than this is rounding in the file.


class Frame(NamedTuple):
    """An affine map of cells' corners: x = a·col + b·row + c, and y = d·col + e·row + f."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float
    crs: str = ""  # If the file names one: well-known text, or whatever its `.prj` holds.

    @classmethod
    def from_lower_left(
        cls, x: float, y: float, width: float, height: float, yaw: float, rows: int
    ) -> "Frame":
        """For cells of this size, turned anticlockwise by `yaw` about the lower left corner."""
        cos, sin = math.cos(yaw), math.sin(yaw)
        return cls(
            width * cos,
            height * sin,
            x - rows * height * sin,
            width * sin,
            -height * cos,
            y + rows * height * cos,
        )

    @property
    def cell_size(self) -> tuple[float, float]:
        """A cell's height and width. Those that differ only by rounding are made the same."""
        height, width = math.hypot(self.b, self.e), math.hypot(self.a, self.d)
        height, width = float(f"{height:.14g}"), float(f"{width:.14g}")
        return (width, width) if math.isclose(height, width) else (height, width)

    @property
    def is_in_degrees(self) -> bool:
        """Whether the system is geographic, alone or as the horizontal part of a compound one."""
        kind = re.search(_KIND_OF_SYSTEM, self.crs) if self.crs else None
        return bool(kind and kind["geographic"])

    @property
    def is_sheared(self) -> bool:
        """Whether a cell's sides are not at right angles, so that its two diagonals differ."""
        height, width = self.cell_size
        return abs(self.a * self.b + self.d * self.e) > _MAX_SHEAR * height * width

    def extent_in_words(self, rows: int, cols: int) -> str:
        xs, ys = self.centres(np.array([(0, 0), (0, cols), (rows, 0), (rows, cols)]) - 0.5).T
        across, up = (f"from {each.min():.9g} to {each.max():.9g}" for each in (xs, ys))
        return f"x runs {across} and y {up}"

    def centres(self, cells: object) -> NDArray[np.float64]:
        row, col = (_pairs(cells, "cells") + 0.5).T
        return np.stack(
            [self.a * col + self.b * row + self.c, self.d * col + self.e * row + self.f], -1
        )

    def cell_at(self, point: object) -> tuple[int, int]:
        xy = _pairs(point, "a point")
        if xy.ndim != 1:
            raise InputError(f"a point is one (x, y), not {brief(point)}")
        col, row = np.linalg.solve([[self.a, self.b], [self.d, self.e]], xy - (self.c, self.f))
        return math.floor(np.clip(row, -1, 2**62)), math.floor(np.clip(col, -1, 2**62))


def _pairs(given: Any, what: str) -> NDArray[np.float64]:
    with suppress(TypeError, ValueError):
        pairs = np.asarray(given, float)
        if pairs.ndim in (1, 2) and pairs.shape[-1] == 2 and np.isfinite(pairs).all():
            return pairs
    raise InputError(f"{what} must be given as pairs of numbers, not {brief(given)}")
