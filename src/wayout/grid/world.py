"""Where a map's cells lie in the world."""

import math
import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.lattice import Lattice

# The first match decides, since a projected system contains the geographic one that it is based on.
_KIND_OF_SYSTEM = r"""(?ix)
    (?P<geographic> \b(GEOGCS|GEOGCRS|GEOGRAPHICCRS)\s*[\[(] | \bCS\s*[\[(]\s*ellipsoidal
        | ^EPSG:4326$ | \bprojection\s+geographic | \+proj=(longlat|latlong|lonlat|latlon) )
    | \b(PROJCS|PROJCRS|PROJECTEDCRS|DERIVEDPROJCRS)\s*[\[(]
"""
_SQUARES = Lattice()
_AROUND = np.array([(row, col) for row in (0, -1, 1) for col in (0, -1, 1)])
_MAX_SHEAR = 1e-4  # The cosine between a cell's sides. Less than this is rounding in the file.


class Frame(NamedTuple):
    """An affine map of cells' corners: x = a·col + b·row + c, and y = d·col + e·row + f.

    On a hex or staggered map, a shifted row's columns each count half a cell more, or the reverse.
    """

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

    def centres(self, cells: object, lattice: Lattice = _SQUARES) -> NDArray[np.float64]:
        places = _pairs(cells, "cells") + 0.5
        if (axis := lattice.doubled_axis) is not None:
            places[..., axis] += lattice.shift_of(np.floor(places[..., 1 - axis]).astype(int)) / 2
        row, col = places.T
        return np.stack(
            [self.a * col + self.b * row + self.c, self.d * col + self.e * row + self.f], -1
        )

    def cells_at(self, points: object, lattice: Lattice = _SQUARES) -> NDArray[np.int64]:
        """The cell that holds a point, or each of several. It may be outside the map."""
        xy = _pairs(points, "a point", may_be_infinite=True)
        if not (is_finite := np.isfinite(xy).all(axis=-1, keepdims=True)).all():
            xy = np.where(is_finite, xy, self.centres((-9, -9)))
        col, row = np.linalg.solve([[self.a, self.b], [self.d, self.e]], (xy - (self.c, self.f)).T)
        places = np.stack([row, col], -1).clip(-2, 2**40)
        cells: NDArray[np.int64] = np.floor(places).astype(np.int64)
        if (axis := lattice.doubled_axis) is None:
            return cells
        near = cells[..., None, :] + _AROUND
        if lattice.tiling == "hex":
            gaps = self.centres(near.reshape(-1, 2), lattice).reshape(near.shape) - xy[..., None, :]
        else:  # In doubled coordinates a diamond is a square, whose points are nearest its centre.
            doubled = (places - 0.5) * np.where(np.arange(2) == axis, 2, 1)
            gaps = lattice.coordinates(near) - doubled[..., None, :]
        return cells + _AROUND[(gaps**2).sum(axis=-1).argmin(axis=-1)]  # type: ignore[no-any-return]


def cell_size_on(frame: Frame | None, moves: object = 8) -> tuple[float, float]:
    """The height and width of a map's cells. It is an error unless they give true lengths."""
    if frame is None:
        raise InputError("it does not say how large its cells are; give cell_size as a number")
    if frame.is_in_degrees:
        raise InputError(
            "its cells are measured in degrees, which are no lengths; "
            'project it first, as gdalwarp does, or give cell_size as "map" or in metres'
        )
    height, width = frame.cell_size
    # Shear changes no length along a row or a column. Equal sides allow paths at any angle.
    if frame.is_sheared and (moves != 4 or height == width):
        raise InputError(
            "its cells are sheared, so a height and a width do not give their diagonals; "
            "resample it first, as gdalwarp does, or give cell_size as a number"
        )
    return height, width


def _pairs(given: Any, what: str, may_be_infinite: bool = False) -> NDArray[np.float64]:
    with suppress(TypeError, ValueError):
        pairs = np.asarray(given, float)
        pairs = pairs.reshape(0, 2) if pairs.shape == (0,) else pairs
        is_finite = may_be_infinite or np.isfinite(pairs).all()
        if pairs.ndim in (1, 2) and pairs.shape[-1] == 2 and is_finite:
            return pairs
    raise InputError(f"{what} must be given as pairs of numbers, not {brief(given)}")
