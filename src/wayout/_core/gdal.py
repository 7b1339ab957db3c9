"""GDAL, through rasterio. It is given files in memory, so it reads only what wayout has read."""

import re
import uuid
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from wayout._core.errors import InputError, brief

_ONE_CELL = b"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1\n"


def import_rasterio(purpose: str) -> Any:
    """Import rasterio, or raise an `InputError` that says how to install it."""
    try:
        import rasterio
        import rasterio.warp
    except ImportError:
        raise InputError(
            f'{purpose} needs the geo extra; in a clone of wayout, run pip install ".[geo]"'
        ) from None
    return rasterio


@contextmanager
def opened(rasterio: Any, driver: str, files: dict[str, bytes]) -> Iterator[Any]:
    """Open a dataset. `files` maps the suffix of the raster, and then each sidecar's, to bytes."""
    folder = uuid.uuid4().hex
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(rasterio.Env())
        raster, *_ = [
            stack.enter_context(rasterio.MemoryFile(data, folder, f"raster{suffix}"))
            for suffix, data in files.items()
        ]
        yield stack.enter_context(raster.open(driver=driver))


def parse_crs(rasterio: Any, text: str) -> Any:
    """The coordinate system in well-known text, an old `.prj`, a PROJ string or an EPSG code."""
    try:
        with rasterio.Env():
            if code := re.fullmatch(r"\s*EPSG:(\d+)\s*", text, re.IGNORECASE):
                return rasterio.CRS.from_epsg(code[1])
            if text.lstrip().startswith("+"):
                return rasterio.CRS.from_proj4(text)
            return rasterio.CRS.from_wkt(text)
    except rasterio.errors.CRSError:
        # Only GDAL's drivers read ArcInfo's list of keywords.
        with opened(rasterio, "AAIGrid", {".asc": _ONE_CELL, ".prj": text.encode()}) as raster:
            if raster.crs:
                return raster.crs
    raise InputError(
        f"GDAL cannot read the map's coordinate system, {brief(text)}; mend or remove its .prj"
    )
