"""Writes GeoJSON (RFC 7946), which is in longitude and latitude."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, warn_caller
from wayout._core.gdal import import_rasterio, parse_crs
from wayout.formats.rasters.antimeridian import cut_at_antimeridian
from wayout.search.result import Result

_OWN_SYSTEMS = ("epsg:4326", "+init=epsg:4326", "ogc:crs84")


def properties_of(result: Result, length: float | None) -> dict[str, Any]:
    return {
        "status": result.status,
        "cost": result.cost,
        "steps": result.steps,
        "length": length,
        "algorithm": result.algorithm,
    }


def collection(features: list[dict[str, Any]]) -> bytes:
    """A node that JSON has no type for is written as its text."""
    document = {"type": "FeatureCollection", "features": features}
    return json.dumps(document, default=str).encode() + b"\n"


def line_collection(
    points: NDArray[np.float64], crs: str, x_is_continuous: bool, properties: dict[str, Any]
) -> bytes:
    """A single feature. A step goes the short way round the globe, unless `x_is_continuous`.

    That is for a raster in degrees, whose x shows which way a step goes.
    """
    if len(points) == 1:  # A line needs two positions.
        points = points.repeat(2, axis=0)
    longitudes, latitudes = in_degrees_if_known(points, crs).T.copy()
    if crs:
        # Longitude runs on past 180 rather than jump by a whole turn.
        expected = np.diff(points[:, 0]) if x_is_continuous else 0
        longitudes[1:] -= 360 * np.round((np.diff(longitudes) - expected) / 360).cumsum()
        lines = cut_at_antimeridian(np.stack([longitudes, latitudes], -1).round(9))
    else:
        lines = [points.tolist()]
    geometry = (
        {"type": "MultiLineString", "coordinates": lines}
        if len(lines) > 1
        else {"type": "LineString", "coordinates": lines[0]}
    )
    shown = geometry if len(points) else None
    return collection([{"type": "Feature", "geometry": shown, "properties": properties}])


def in_degrees_if_known(points: NDArray[np.float64], crs: str) -> NDArray[np.float64]:
    """Longitudes and latitudes, or with no `crs` the points as they are and a warning."""
    if not crs:
        warn_caller("the map names no coordinate system, so the GeoJSON is in its own units")
    if not crs or crs.lower() in _OWN_SYSTEMS:
        return points
    rasterio = import_rasterio("GeoJSON in longitude and latitude")
    system, (xs, ys) = parse_crs(rasterio, crs), points.T
    try:
        with rasterio.Env():
            longitudes, latitudes = np.array(rasterio.warp.transform(system, "OGC:CRS84", xs, ys))
        if not (np.isfinite(longitudes).all() and (abs(latitudes) <= 90).all()):
            raise ValueError("they are not on the globe")
    except Exception as error:  # GDAL's own errors have no public class.
        raise InputError(
            f"the map's coordinates cannot be turned into degrees ({str(error)[:80]}); "
            "write the route as .csv"
        ) from None
    return np.stack([longitudes, latitudes], -1).round(9)
