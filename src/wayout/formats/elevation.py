"""Reads the file that `load` is given as `elevation`."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, warn_caller
from wayout._core.gdal import import_rasterio, parse_crs
from wayout._core.source import Source
from wayout.formats.arrays import read_array
from wayout.formats.builder import Blueprint, MapBlueprint, MazeBuilder, Options, as_source
from wayout.formats.rasters import EsriMazeBuilder, GeoTiffMazeBuilder
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.world import Frame

_MOST_SHIFT = 0.01  # Of a cell. Less than this is rounding in the files.


class _LevelGroundBuilder(MazeBuilder):
    """Gives every cell of an elevation model the cost 1."""

    name = "elevation"

    def __init__(self, shape: tuple[int, ...], frame: Frame | None) -> None:
        self._blueprint = MapBlueprint(np.ones(shape, bool), frame=frame, reading="each costs 1")

    def read(self, source: Source, options: Options) -> Blueprint:
        return self._blueprint


def load_with_elevation(source: Source, load: Callable[..., Grid], options: Options) -> Grid:
    """`load` reads `source` with the options that it is given."""
    model = as_source(options["elevation"])
    heights, frame = _read_heights(model, options)
    options = options | {"elevation": heights}
    if model.data == source.data:
        grid = _LevelGroundBuilder(heights.shape, frame).build(source, **options)
    else:
        grid = load(**options)
        own = access.info_of(grid).frame
        if frame is not None and own is not None and options.get("transform") is None:
            _check_aligned(frame, own, grid.shape)
        elif frame is not None and own is None:  # A plain table of costs takes the model's place.
            grid = load(**options | {"transform": frame})
    info = access.info_of(grid)
    if info.frame is None and options.get("cell_size") is None and set(grid.cell_size) == {1}:
        raise source.error(
            "a slope needs the size of a cell, in the units of the heights; "
            "pass cell_size (--cell-size)"
        )
    access.set_info(grid, info._replace(companions=(*info.companions, model.name)))
    grid.reading += f", heights from {Path(model.name).name}"
    return grid


def _read_heights(source: Source, options: Options) -> tuple[NDArray[Any], Frame | None]:
    """The heights, and their place in the world. NODATA is masked or infinite."""
    limit = {name: options[name] for name in ("max_cells",) if options.get(name) is not None}
    heights, frame = None, None
    if source.data.startswith(b"\x93NUMPY"):
        heights = read_array(source, limit)
    else:
        for builder in (GeoTiffMazeBuilder(), EsriMazeBuilder()):
            if heights is None and builder.recognises(source):
                blueprint = builder.read(source, limit | {"zero": "free"})
                assert isinstance(blueprint, MapBlueprint)
                heights, frame = blueprint.costs, blueprint.frame
    if heights is None or heights.dtype.kind not in "iuf":
        raise source.error("an elevation model must be a GeoTIFF, an Esri ASCII grid or a .npy")
    values = np.ma.filled(heights, 0)
    for void in (-9999, -32767, -32768):  # The usual marks of a gap.
        if (values == void).any():
            raise source.error(f"some heights are {void}; declare that as NODATA, or make them NaN")
    return heights, frame


def _are_other_systems(heights: Frame, costs: Frame) -> bool:
    """One system has many spellings, so this tests whether a point moves between the two."""
    if not (heights.crs and costs.crs) or heights.crs == costs.crs:
        return False
    try:
        rasterio = import_rasterio("comparing two coordinate systems")
        with rasterio.Env():
            systems = parse_crs(rasterio, heights.crs), parse_crs(rasterio, costs.crs)
            (x,), (y,) = rasterio.warp.transform(*systems, [heights.c], [heights.f])
    except Exception:  # GDAL's own errors have no public class.
        warn_caller("the elevation model is taken to be in the map's system")
        return False
    return not math.hypot(x - heights.c, y - heights.f) < min(costs.cell_size)


def _check_aligned(heights: Frame, costs: Frame, shape: tuple[int, ...]) -> None:
    corners = np.array([(0, 0), (0, shape[1]), (shape[0], 0)])
    if _are_other_systems(heights, costs):
        raise InputError(
            "the elevation model is in another coordinate system than the map; "
            "project one onto the other, as gdalwarp does"
        )
    shift = np.abs(heights.centres(corners) - costs.centres(corners)).max()
    if shift > _MOST_SHIFT * min(costs.cell_size):
        raise InputError(
            f"the elevation model lies elsewhere: its {heights.extent_in_words(*shape)}, and the "
            f"map's {costs.extent_in_words(*shape)}; resample one onto the other, as gdalwarp does"
        )
