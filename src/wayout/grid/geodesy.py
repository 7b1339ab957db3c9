"""True lengths on a raster whose cells are measured in degrees."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout.grid.stencil import Stencil
from wayout.grid.world import Frame

_WGS84 = 6_378_137.0, 298.257223563  # The equatorial radius in metres, and one over the flattening.
_ELLIPSOID = r'(?i)\b(?:SPHEROID|ELLIPSOID)\s*[\[(]\s*"[^"]*"\s*,\s*([\d.]+)\s*,\s*([\d.]+)'


def cell_sizes(frame: Frame, rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """A cell's height and width in metres, at each of these rows. A row may be a fraction."""
    named = re.search(_ELLIPSOID, frame.crs)
    radius, inverse_flattening = map(float, named.groups()) if named else _WGS84
    flattening = 1 / inverse_flattening if inverse_flattening else 0.0
    squared_eccentricity = flattening * (2 - flattening)
    latitudes = np.radians(np.clip(frame.f + frame.e * (rows + 0.5), -90, 90))
    denominator = 1 - squared_eccentricity * np.sin(latitudes) ** 2
    meridian = radius * (1 - squared_eccentricity) / denominator**1.5
    parallel = radius * np.cos(latitudes) / np.sqrt(denominator)
    return np.stack(
        [meridian * math.radians(abs(frame.e)), parallel * math.radians(abs(frame.a))], -1
    )


def row_lengths(frame: Frame, rows: int, stencil: Stencil) -> NDArray[np.float64]:
    """The length of each move out of each padded row. A step is measured at its middle."""
    if frame.b or frame.d:
        raise InputError(
            "its cells are in degrees and its rows do not follow the parallels; "
            "project it first, as gdalwarp does, or give cell_size in metres"
        )
    for latitude in (frame.f + frame.e * 0.5, frame.f + frame.e * (rows - 0.5)):
        if abs(latitude) > 90 + 1e-6:
            raise InputError(
                f"its coordinate system is in degrees, but a row is at latitude {latitude:g}; "
                "mend its coordinate system, or give cell_size in metres"
            )
    offsets = np.array(stencil.offsets)
    middles = np.clip(np.arange(-1, rows + 1)[:, None] + offsets[:, 0] / 2, 0, rows - 1)
    return np.linalg.norm(cell_sizes(frame, middles) * offsets, axis=-1)  # type: ignore[no-any-return]
