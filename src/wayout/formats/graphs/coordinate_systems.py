"""What a graph's positions are measured in."""

import re

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.formats.rasters.gdal import import_rasterio, parse_crs
from wayout.grid.world import Frame

WGS84 = "EPSG:4326"
NO_CRS = "none"

_WGS84_NAMES = re.compile(r"(\+init=)?epsg:4326|(ogc:)?crs84|wgs ?84|degrees", re.IGNORECASE)
_PROJECTED_CODE = re.compile(r"EPSG:(32[67]\d\d|3857)")  # UTM and web Mercator, which OSMnx uses.


def system_named(name: object) -> tuple[str, bool]:
    """The system's usual spelling, or "" for none, and whether it is in degrees."""
    if isinstance(name, int):
        name = str(name)
    if not isinstance(name, str):
        raise InputError(f"crs must be text such as {WGS84!r}, or {NO_CRS!r}, not {brief(name)}")
    name = name.strip()
    if name.lower() in ("", NO_CRS):
        return "", False
    if code := re.fullmatch(r"(?:(?:\+init=)?epsg:)?(\d{4,6})", name, re.IGNORECASE):
        name = f"EPSG:{code[1]}"
    if _WGS84_NAMES.fullmatch(name):
        return WGS84, True
    if _PROJECTED_CODE.fullmatch(name):
        return name, False
    if code:  # A code does not show its units.
        rasterio = import_rasterio(f"the coordinate system {name}")
        try:
            return name, bool(parse_crs(rasterio, name).is_geographic)
        except InputError:
            pass
    elif name.startswith("+") or re.match(r"\w+\[", name):
        return name, Frame(1, 0, 0, 0, 1, 0, name).is_in_degrees
    raise InputError(
        f"there is no coordinate system {brief(name)}; "
        f"pass crs= (--crs) as a code such as {WGS84}, or as {NO_CRS}"
    )


def are_on_the_globe(points: NDArray[np.float64]) -> bool:
    """Whether the points could be longitudes and latitudes. NaN is ignored."""
    return not (np.abs(points) > (360, 90)).any()
