"""`save_route` and `save_surface`, which choose the output format from the file's suffix."""

import os
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout._core.errors import InputError, brief
from wayout._core.files import suffix_of, write_file
from wayout.formats import routes, surfaces
from wayout.grid import access
from wayout.grid.fields import GridDistances
from wayout.grid.model import Grid
from wayout.grid.path import GridPath
from wayout.lab.pictures import ENCODERS
from wayout.lab.trace import Trace
from wayout.search.distances import Distances
from wayout.search.result import Result

if TYPE_CHECKING:
    from wayout.graph.model import Graph

ROUTE_TABLES = (".csv", ".geojson")
_PICTURES = (".png", ".svg")
SURFACE_SUFFIXES = (*surfaces.WRITERS, *_PICTURES)


def save_route(
    grid: "Grid | Graph", result: Result, path: str | os.PathLike[str], *, headings: bool = False
) -> None:
    """Write a result's path: as a table (.csv), a line (.geojson) or a picture (.png, .svg).

    On a ROS map, a raster or a graph with positions, the table begins with x and y in map units.
    A graph needs positions for all but the table.

    With `headings`, a grid's table ends with the direction of travel in radians, anticlockwise from
    the x axis, as a robot's yaw is. With no map units, x is to the right and y is up.

    >>> import wayout
    >>> grid = Grid([[1, 1]])
    >>> save_route(grid, wayout.solve(grid, (0, 0), (0, 1)), "route.csv")
    >>> from pathlib import Path
    >>> Path("route.csv").read_text().split()
    ['row,col', '0,0', '0,1']
    """
    suffix = suffix_of(path, (*ROUTE_TABLES, *_PICTURES))
    if headings and not (isinstance(grid, Grid) and suffix == ".csv"):
        raise InputError("headings are a column of a grid's route; write it as a .csv")
    if not isinstance(grid, Grid):
        from wayout.lab import graph_exports

        write_file(path, graph_exports.route_file(grid, result, suffix))
        return
    route = _path_on(grid, result)
    if suffix in ROUTE_TABLES:
        is_table = suffix == ".csv"
        contents = (
            routes.as_csv(grid, result, headings) if is_table else routes.as_geojson(grid, result)
        )
        write_file(path, contents)
        return
    trace = Trace.of_path(grid, route)
    trace.result = result
    write_file(path, ENCODERS[suffix](trace))


def save_surface(
    field: Distances | ArrayLike,
    path: str | os.PathLike[str],
    *,
    route: Result | None = None,
    like: Grid | None = None,
) -> None:
    """Write a grid's `distances` as a raster (.tif, .asc, .npy) or as a picture (.png, .svg).

    A raster has the map's georeferencing, and NODATA in unreachable cells. A picture also shows
    `route`. A graph's field is written as a table (.csv), points (.geojson), an array in the order
    of its nodes (.npy) or a picture.

    With `like`, it writes any array of that grid's shape, such as a sum of two fields. Among whole
    numbers, such as `field.nearest()` gives, a negative one is NODATA.

    >>> import wayout
    >>> save_surface(wayout.distances(Grid([[1, 2, 0]]), (0, 0)), "cost.asc")
    >>> from pathlib import Path
    >>> Path("cost.asc").read_text().splitlines()[-1]
    '0 2 -9999'
    """
    if like is None and isinstance(field, np.ndarray):
        raise InputError("an array does not know its place; pass the grid that it is of as like=")
    if like is None and not isinstance(field, GridDistances):
        from wayout.lab import graph_exports

        write_file(path, graph_exports.field_file(field, path, route))
        return
    suffix = suffix_of(path, SURFACE_SUFFIXES)
    grid = access.grid_of(field) if like is None else like  # type: ignore[arg-type]
    values = _values_on(grid, field)
    has_labels = values.dtype.kind in "iu"
    if suffix != ".npy" and has_labels:
        values = np.where(values < 0, np.inf, values)
    if suffix not in _PICTURES:
        surfaces.write_raster(values, grid, path)
        return
    if values.ndim == 3:
        raise InputError(
            "a 3-D field has no picture; write a .npy, or draw a route with save_route"
        )
    from wayout.lab.heatmap import surface_picture  # Matplotlib is slow to load.

    cells = () if route is None else _path_on(grid, route)
    kind = "field" if isinstance(field, GridDistances) else "labels" if has_labels else "values"
    write_file(path, surface_picture(values, grid, cells, kind, suffix[1:]))


def _values_on(grid: object, field: Any) -> NDArray[Any]:
    if not isinstance(grid, Grid):
        raise InputError(f"like must be a Grid, not {brief(grid)}")
    values = (
        np.ma.filled(field.astype(float), np.inf) if np.ma.is_masked(field) else np.asarray(field)
    )
    if values.shape != grid.shape or values.dtype.kind not in "biuf":
        raise InputError(
            f"the array must be numbers of the grid's shape, {grid.shape}, "
            f"not {values.dtype} of shape {values.shape}"
        )
    return values.astype(np.uint8) if values.dtype == np.bool_ else values


def _path_on(grid: Grid, result: Result) -> GridPath:
    if not (isinstance(result, Result) and isinstance(result.path, GridPath)):
        raise InputError(f"a route is a Result on a Grid, not {brief(result)} on {brief(grid)}")
    cells = np.asarray(result.path)
    if cells.shape[1] != len(grid.shape) or (cells >= grid.shape).any():
        raise InputError("the path leaves this grid; pass the one that was searched")
    if result and not result.path:
        raise InputError("this result has a cost but no path; solve it with paths=True")
    return result.path
