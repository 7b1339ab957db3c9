"""`save_route` and `save_surface`, which choose the output format from the file's suffix."""

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wayout._core.errors import InputError, brief
from wayout._core.files import suffix_of, write_file, writing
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

ROUTE_TABLES = {".csv": routes.as_csv, ".geojson": routes.as_geojson}
_PICTURES = (".png", ".svg")
SURFACE_SUFFIXES = (*surfaces.WRITERS, *_PICTURES)


def save_route(grid: "Grid | Graph", result: Result, path: str | os.PathLike[str]) -> None:
    """Write a result's path: as a table (.csv), a line (.geojson) or a picture (.png, .svg).

    On a ROS map, a raster or a graph with positions, the table begins with x and y in map units.
    A graph needs positions for all but the table.

    >>> import wayout
    >>> grid = Grid([[1, 1]])
    >>> save_route(grid, wayout.solve(grid, (0, 0), (0, 1)), "route.csv")
    >>> Path("route.csv").read_text().split()
    ['row,col', '0,0', '0,1']
    """
    suffix = suffix_of(path, (*ROUTE_TABLES, *_PICTURES))
    if not isinstance(grid, Grid):
        from wayout.lab import graph_exports

        write_file(path, graph_exports.route_file(grid, result, suffix))
        return
    route = _path_on(grid, result)
    if suffix in ROUTE_TABLES:
        write_file(path, ROUTE_TABLES[suffix](grid, result))
        return
    trace = Trace.of_path(grid, route)
    trace.result = result
    write_file(path, ENCODERS[suffix](trace))


def save_surface(
    field: Distances, path: str | os.PathLike[str], *, route: Result | None = None
) -> None:
    """Write a grid's `distances` as a raster (.tif, .asc, .npy) or as a picture (.png, .svg).

    A raster has the map's georeferencing, and NODATA in unreachable cells. A picture also shows
    `route`. A graph's field is written as a table (.csv), points (.geojson), an array in the order
    of its nodes (.npy) or a picture.

    >>> import wayout
    >>> save_surface(wayout.distances(Grid([[1, 2, 0]]), (0, 0)), "cost.asc")
    >>> Path("cost.asc").read_text().splitlines()[-1]
    '0 2 -9999'
    """
    if not isinstance(field, GridDistances):
        from wayout.lab import graph_exports

        write_file(path, graph_exports.field_file(field, path, route))
        return
    suffix = suffix_of(path, SURFACE_SUFFIXES)
    grid = access.grid_of(field)
    costs, frame = np.asarray(field), access.info_of(grid).frame
    if suffix in _PICTURES:
        from wayout.lab.heatmap import surface_picture  # Matplotlib is slow to load.

        cells = () if route is None else _path_on(grid, route)
        write_file(path, surface_picture(costs, frame, cells, bool(grid.links), suffix[1:]))
        return
    with writing(path) as file:
        surfaces.WRITERS[suffix](file, costs, frame)
    if suffix == ".asc":
        prj_file = Path(path).with_suffix(".prj")
        if frame and frame.crs:
            write_file(prj_file, frame.crs.encode())
        elif prj_file.exists():
            warnings.warn(
                f"{prj_file} is not of this map, which names no system; remove it", stacklevel=2
            )


def _path_on(grid: Grid, result: Result) -> GridPath:
    if not (isinstance(result, Result) and isinstance(result.path, GridPath)):
        raise InputError(f"a route is a Result on a Grid, not {brief(result)} on {brief(grid)}")
    if (np.asarray(result.path) >= grid.shape).any():
        raise InputError("the path leaves this grid; pass the one that was searched")
    if result and not result.path:
        raise InputError("this result has a cost but no path; solve it with paths=True")
    return result.path
