"""Writes a path as CSV or GeoJSON."""

import json
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout.formats.rasters.antimeridian import cut_at_antimeridian
from wayout.formats.rasters.gdal import import_rasterio, parse_crs
from wayout.grid import access
from wayout.grid.directions import are_long
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.grid.world import Frame
from wayout.search.result import Result


def world_points(grid: Grid, path: Sequence[Cell]) -> NDArray[np.float64]:
    """The path in map coordinates, rounded to hide floating-point error."""
    decimals = 7 - int(np.floor(np.log10(min(access.info_of(grid).any_frame().cell_size))))
    return grid.to_world(np.asarray(path)).round(decimals) + 0.0


def world_length(grid: Grid, path: Sequence[Cell]) -> float | None:
    """The path's length in map units, excluding links. None if it is empty or in degrees."""
    if not path or access.info_of(grid).any_frame().is_in_degrees:
        return None
    cells = np.asarray(path)
    is_link = are_long(cells) & bool(grid.links)
    return float(np.hypot(*np.diff(grid.to_world(cells), axis=0).T)[~is_link].sum())


def as_csv(grid: Grid, result: Result) -> bytes:
    """One line per cell of the path, starting with x and y if the grid is georeferenced."""
    rows: list[Any] = [("row", "col"), *result.path]
    if access.info_of(grid).frame is not None:
        points = [("x", "y"), *world_points(grid, result.path).tolist()]
        rows = [(*point, *cell) for point, cell in zip(points, rows, strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def as_geojson(grid: Grid, result: Result) -> bytes:
    """A single feature, in longitude and latitude (RFC 7946) if the map's CRS is known."""
    frame, points = access.info_of(grid).require_frame(), world_points(grid, result.path)
    if len(points) == 1:  # A line needs two positions.
        points = points.repeat(2, axis=0)
    if frame.crs:
        lines = cut_at_antimeridian(_in_degrees(points, frame))
    else:
        lines = [points.tolist()]
        warnings.warn(
            "the map names no coordinate system, so the GeoJSON is in its own units", stacklevel=3
        )
    geometry = (
        {"type": "MultiLineString", "coordinates": lines}
        if len(lines) > 1
        else {"type": "LineString", "coordinates": lines[0]}
    )
    feature = {
        "type": "Feature",
        "geometry": geometry if len(points) else None,
        "properties": {
            "status": result.status,
            "cost": result.cost,
            "steps": result.steps,
            "length": world_length(grid, result.path),
            "algorithm": result.algorithm,
        },
    }
    return json.dumps({"type": "FeatureCollection", "features": [feature]}).encode() + b"\n"


def _in_degrees(points: NDArray[np.float64], frame: Frame) -> NDArray[np.float64]:
    """Longitude and latitude. Longitude runs on past 180 rather than jump by a whole turn."""
    rasterio = import_rasterio("GeoJSON in longitude and latitude")
    crs, (xs, ys) = parse_crs(rasterio, frame.crs), points.T
    try:
        with rasterio.Env():
            longitudes, latitudes = np.array(rasterio.warp.transform(crs, "OGC:CRS84", xs, ys))
        if not (np.isfinite(longitudes).all() and (abs(latitudes) <= 90).all()):
            raise ValueError("they are not on the globe")
    except Exception as error:  # GDAL's own errors have no public class.
        raise InputError(
            f"the map's coordinates cannot be turned into degrees ({str(error)[:80]}); "
            "write the route as .csv"
        ) from None
    # A step goes the short way round, except that a map in degrees shows which way it goes.
    expected = np.diff(xs) if frame.is_in_degrees else 0
    longitudes[1:] -= 360 * np.round((np.diff(longitudes) - expected) / 360).cumsum()
    return np.stack([longitudes, latitudes], -1).round(9)
