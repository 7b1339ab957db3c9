"""Writes a path as CSV or GeoJSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout.formats import geojson
from wayout.grid import access
from wayout.grid.directions import are_links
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
    is_link = are_links(cells, grid.links)
    return float(np.hypot(*np.diff(grid.to_world(cells), axis=0).T)[~is_link].sum())


def headings_along(grid: Grid, path: Sequence[Cell]) -> list[float]:
    """The direction of travel out of each cell, and into the last. See `save_route`."""
    if len(grid.shape) == 3:
        raise InputError("a heading is an angle in a plane, and this grid is 3-D; leave it out")
    if len(path) < 2:
        return [0.0] * len(path)
    frame, cells = access.info_of(grid).frame, np.asarray(path)
    if frame is None:
        down, across = np.diff(access.lattice_of(grid).centres(cells) * grid.cell_size, axis=0).T
        xs, ys = across, 0.0 - down
    else:
        points = grid.to_world(cells)
        xs, ys = np.diff(points, axis=0).T
        if frame.is_in_degrees:
            xs = xs * np.cos(np.radians(points[1:, 1] + points[:-1, 1]) / 2)
    angles = (np.arctan2(ys, xs).round(6) + 0.0).tolist()
    return [*angles, angles[-1]]


def as_csv(grid: Grid, result: Result, headings: bool = False) -> bytes:
    """One line per cell of the path, starting with x and y if the grid is georeferenced."""
    rows: list[Any] = [("layer", "row", "col")[-len(grid.shape) :], *result.path]
    if headings:
        angles = ["heading", *headings_along(grid, result.path)]
        rows = [(*cell, angle) for cell, angle in zip(rows, angles, strict=True)]
    if access.info_of(grid).frame is not None:
        points = [("x", "y"), *world_points(grid, result.path).tolist()]
        rows = [(*point, *cell) for point, cell in zip(points, rows, strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def as_geojson(grid: Grid, result: Result) -> bytes:
    """A single feature, in longitude and latitude (RFC 7946) if the map's CRS is known."""
    frame, points = access.info_of(grid).require_frame(), world_points(grid, result.path)
    properties = geojson.properties_of(result, world_length(grid, result.path))
    return geojson.line_collection(points, frame.crs, frame.is_in_degrees, properties)
