"""Where a map's cells lie in the world."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief


class Frame(NamedTuple):
    """An affine map of cells' corners: x = a·col + b·row + c, and y = d·col + e·row + f."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float
    crs: str = ""  # As well-known text, if the file names one.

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
        return self.crs.lstrip().upper().startswith(("GEOGCS", "GEOGCRS"))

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
