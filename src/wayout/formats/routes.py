"""Writes a path as CSV or GeoJSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.formats import geojson
from wayout.grid import access
from wayout.grid.directions import are_long
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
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
    properties = geojson.properties_of(result, world_length(grid, result.path))
    return geojson.line_collection(points, frame.crs, frame.is_in_degrees, properties)
