"""Cost surfaces from a GIS: Esri ASCII grids, and GeoTIFF through the `geo` extra."""

import math
import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MapBlueprint, MazeBuilder, Options, check_size
from wayout.grid.world import Frame

_KEYS = "ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value".split()  # noqa: SIM905
_DEFAULT_NODATA = -9999.0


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


def _surface(costs: NDArray[Any], options: Options, frame: Frame | None) -> Blueprint:
    blueprint = MapBlueprint(costs, reading="values are costs, NODATA is a wall", frame=frame)
    if "zero" not in options and (zeros := int(np.ma.filled(costs == 0, False).sum())):
        blueprint.warnings = [f"{zeros:,} cell(s) of cost 0 are walls; --zero free makes them free"]
    return blueprint


class EsriMazeBuilder(MazeBuilder):
    """Reads an Esri ASCII grid of costs."""

    name = "esri"

    def recognises(self, source: Source) -> bool:
        return re.match(r"\s*(ncols|nrows)\s", source.text[:4096], re.IGNORECASE) is not None

    def read(self, source: Source, options: Options) -> Blueprint:
        lines = source.text.rstrip().split("\n")
        header, top = _esri_header(source, lines)
        rows, cols = int(header["nrows"]), int(header["ncols"])
        check_size(source, options, rows, cols)
        # A row may be wrapped over several lines, so only the total number of values is checked.
        pieces, count = [], 0
        for number, line in enumerate(lines[top:], top + 1):
            try:
                pieces.append(np.array(line.replace(",", ".").split(), float))
            except ValueError as error:
                raise source.error(
                    f"{str(error)[:80]}; each value must be a number", number
                ) from None
            count += len(pieces[-1])
            if count > rows * cols:
                break
        if count != rows * cols:
            is_wrapped = sum(len(piece) == cols for piece in pieces) < len(pieces) // 2
            bad_lines = [
                n
                for n, piece in enumerate(pieces, top + 1)
                if len(piece) not in (0, cols) and not is_wrapped
            ]
            raise source.error(
                f"the header promises {rows}x{cols} values, "
                f"and there are {'more' if count > rows * cols else count}; "
                "the file is damaged or cut off",
                bad_lines[0] if bad_lines else top + len(pieces),
            )
        costs = np.concatenate(pieces).reshape(rows, cols)
        nodata = header.get("nodata_value", _DEFAULT_NODATA)
        costs[np.isclose(costs, nodata, rtol=1e-7, atol=0)] = np.inf

        width, height = (header.get(key, header.get("cellsize", 1.0)) for key in ("dx", "dy"))
        left = header.get("xllcorner", header.get("xllcenter", width / 2) - width / 2)
        bottom = header.get("yllcorner", header.get("yllcenter", height / 2) - height / 2)
        frame = Frame.from_lower_left(left, bottom, width, height, 0.0, rows)
        with suppress(InputError):
            frame = frame._replace(crs=source.companion(f"{Path(source.name).stem}.prj").text)
        return _surface(costs, options, frame)


def _esri_header(source: Source, lines: list[str]) -> tuple[dict[str, float], int]:
    """The header's values, and how many lines it takes."""
    header: dict[str, float] = {}
    top = 0
    for line in lines:
        key, *values = line[:200].lower().split() or [""]
        if key and key not in _KEYS:
            break
        top += 1
        if key:
            try:
                (header[key],) = (float(value.replace(",", ".")) for value in values)
            except ValueError:
                raise source.error(f"{key} must be followed by one number", top) from None
            is_size = key in ("ncols", "nrows", "cellsize", "dx", "dy")
            if is_size and not (
                0 < header[key] < math.inf and (key[0] != "n" or header[key].is_integer())
            ):
                raise source.error(f"{key} must be above 0, and a count must be whole", top)
    for key in ("ncols", "nrows"):
        if key not in header:
            raise source.error(
                f"the header has no {key}; the file is damaged or cut off", max(top, 1)
            )
    return header, top


class GeoTiffMazeBuilder(MazeBuilder):
    """Reads a GeoTIFF of one band of costs."""

    name = "geotiff"
    suffixes = (".tif", ".tiff")

    def recognises(self, source: Source) -> bool:
        return source.data[:4] in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

    def read(self, source: Source, options: Options) -> Blueprint:
        rasterio = import_rasterio(f"{source.name}: GeoTIFF")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                with rasterio.MemoryFile(source.data) as file, file.open(driver="GTiff") as raster:
                    check_size(source, options, raster.height, raster.width)
                    bands, transform = raster.count, raster.transform
                    crs = raster.crs.to_wkt() if raster.crs else ""
                    scale, offset = raster.scales[0], raster.offsets[0]
                    costs = raster.read(1, masked=True)
        except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeError) as error:
            raise source.error(f"the GeoTIFF is damaged or cut off ({str(error)[-80:]})") from None
        if bands > 1:
            raise source.error(
                f"it has {bands} bands; save the band of costs alone, or a picture as PNG"
            )
        if (scale, offset) != (1, 0):
            costs = costs.astype(float) * scale + offset
        # In a uint8 blueprint 0 is always a wall, which would override `zero="free"`.
        elif costs.dtype == np.uint8:
            costs = costs.astype(np.uint16)
        return _surface(
            costs, options, Frame._make((*transform[:6], crs)) if transform.determinant else None
        )
