"""Writes a field, or any other array, as a raster with the same georeferencing as its map."""

import math
import os
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, warn_caller
from wayout._core.files import write_file, writing
from wayout._core.gdal import import_rasterio, parse_crs
from wayout.grid import access
from wayout.grid.coordinate_systems import well_known_text
from wayout.grid.costs import bands
from wayout.grid.model import Grid
from wayout.grid.world import Frame

NODATA = -9999


def write_npy(file: BinaryIO, costs: NDArray[Any], frame: Frame | None) -> None:
    np.save(file, costs)


def write_esri(file: BinaryIO, costs: NDArray[Any], frame: Frame | None) -> None:
    rows, cols = costs.shape
    frame = frame or Frame.from_lower_left(0, 0, 1, 1, 0, rows)
    if frame.b or frame.d or frame.a < 0 or frame.e > 0:
        raise InputError("an Esri grid has north at the top, and this map is turned; write a .tif")
    header = {"ncols": cols, "nrows": rows, "xllcorner": frame.c}
    header["yllcorner"] = frame.f + rows * frame.e
    is_square = math.isclose(frame.a, -frame.e)
    header |= {"cellsize": frame.a} if is_square else {"dx": frame.a, "dy": -frame.e}
    header["NODATA_value"] = NODATA
    file.write("".join(f"{key} {value:.15g}\n" for key, value in header.items()).encode())
    for band in bands(rows, cols):
        np.savetxt(file, _with_nodata(costs[band]), "%.15g")


def write_geotiff(file: BinaryIO, costs: NDArray[Any], frame: Frame | None) -> None:
    rasterio, (rows, cols) = import_rasterio("GeoTIFF"), costs.shape
    crs = parse_crs(rasterio, frame.crs) if frame and frame.crs else None
    place = {"transform": rasterio.Affine(*frame[:6]), "crs": crs} if frame else {}
    layout = {"height": rows, "width": cols, "count": 1, "dtype": "float64", "nodata": NODATA}
    with warnings.catch_warnings(), rasterio.MemoryFile() as memory:
        warnings.simplefilter("ignore")
        with memory.open(
            driver="GTiff", compress="deflate", zlevel=1, bigtiff="if_safer", **layout, **place
        ) as raster:
            for band in bands(rows, cols):
                window = (band.start, band.stop), (0, cols)
                raster.write(_with_nodata(costs[band]), 1, window=window)
        file.write(memory.getbuffer())


def _with_nodata(costs: NDArray[Any]) -> NDArray[Any]:
    return np.where(np.isfinite(costs), costs, NODATA)


WRITERS = {".asc": write_esri, ".tif": write_geotiff, ".tiff": write_geotiff, ".npy": write_npy}


def write_raster(values: NDArray[Any], like: Grid, path: str | os.PathLike[str]) -> None:
    """Write a value for each cell of a grid. The path's suffix must be one of `WRITERS`."""
    suffix, frame = Path(path).suffix.lower(), access.info_of(like).frame
    if suffix != ".npy" and access.lattice_of(like).tiling != "square":
        raise InputError("a raster has square cells in two dimensions; write this as a .npy")
    crs = well_known_text(frame.crs) if suffix == ".asc" and frame else ""
    with writing(path) as file:
        WRITERS[suffix](file, values, frame)
    prj_file = Path(path).with_suffix(".prj")
    if crs:
        write_file(prj_file, crs.encode())
    elif suffix == ".asc" and prj_file.exists():
        warn_caller(f"{prj_file} is not of this map, which names no system; remove it")
