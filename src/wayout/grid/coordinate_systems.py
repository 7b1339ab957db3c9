"""What the positions of a graph's nodes or a grid's cells are measured in."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._core.gdal import import_rasterio, parse_crs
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


def frame_of(transform: Any, crs: Any) -> Frame | None:
    """A caller's transform, in rasterio's order, and coordinate system."""
    if transform is None:
        if crs is not None:
            raise InputError("crs needs a transform, which says where the cells lie in it")
        return None
    try:
        a, b, c, d, e, f, *last_row = np.asarray(tuple(transform), float).ravel().tolist()
        is_valid = last_row in ([], [0, 0, 1]) and np.isfinite([c, f, a * e - b * d]).all()
    except (TypeError, ValueError):
        is_valid = False
    if is_valid and c == e == 0 and f and not hasattr(transform, "to_gdal"):
        raise InputError(
            f"the transform {brief(transform)} seems to be in GDAL's order; "
            f"pass it as {(b, c, a, e, f, d)}, or as rasterio.Affine.from_gdal(*transform)"
        )
    if not is_valid or a * e == b * d:
        raise InputError(
            "transform must be rasterio's Affine, or six numbers a, b, c, d, e, f such that a "
            "cell's corner is at x = a*col + b*row + c and y = d*col + e*row + f, "
            f"not {brief(transform)}"
        )
    name, is_in_degrees = system_named(crs.to_wkt() if hasattr(crs, "to_wkt") else crs or "")
    frame = Frame(a, b, c, d, e, f, name)
    if is_in_degrees and not frame.is_in_degrees:  # Unlike a code, the full text shows its units.
        return frame._replace(crs=well_known_text(name))
    return frame


def well_known_text(crs: str) -> str:
    """What a `.prj` file holds. A code or a PROJ string needs the geo extra."""
    if not re.match(r"EPSG:|\+", crs):
        return crs
    return str(parse_crs(import_rasterio(f"writing out the system {crs}"), crs).to_wkt())
