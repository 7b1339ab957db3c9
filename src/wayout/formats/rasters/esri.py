"""Esri ASCII grids, read by the rules of GDAL's AAIGrid driver but without it."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.gdal import import_rasterio, opened
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size
from wayout.formats.rasters.blueprint import cost_surface
from wayout.formats.rasters.esri_header import KEYS, Header, as_number, read_header
from wayout.formats.rasters.projection import with_prj
from wayout.formats.rasters.sidecars import mask_file, sidecar

_FLOAT32_ROUNDING = 4 * 2.0**-23
_FLOAT32_MAX = 3.4028235e38
_FLOAT32_MAX_ROUNDING = 1e-3  # Programs write it to as few as two figures.


class EsriMazeBuilder(MazeBuilder):
    """Reads an Esri ASCII grid of costs."""

    name = "esri"

    def recognises(self, source: Source) -> bool:
        head = source.text[:4096].lower()
        return bool(
            re.match(rf"\s*({'|'.join(KEYS)})\s", head) and re.search(r"\bn(cols|rows)\s", head)
        )

    def read(self, source: Source, options: Options) -> Blueprint:
        lines = source.text.rstrip().split("\n")
        header = read_header(source, lines)
        check_size(source, options, header.rows, header.cols)
        costs, end = _values(source, header, lines)
        body = lines[header.length : end]
        is_nodata = _is_nodata(costs, header.nodata, body)

        auxiliary = _auxiliary_metadata(source)
        scale, offset = (as_number(auxiliary.get(key, "")) for key in ("Scale", "Offset"))
        if scale not in (None, 1) or offset:
            costs = costs * (1 if scale is None else scale) + (offset or 0)
        costs[is_nodata] = np.inf
        if mask := mask_file(source):
            costs[_read_mask(mask, costs.shape) == 0] = np.inf

        warnings = [
            f"line {line} is skipped, since an Esri header has no such keyword"
            for line in header.skipped[:1]
        ]
        if "," in source.text and not re.search(r",(?!\d{3}\b)", source.text):
            warnings.append("commas are read as decimal marks; if they mark thousands, remove them")
        frame = with_prj(source, header.frame._replace(crs=auxiliary.get("SRS", "")))
        return cost_surface(costs, options, frame, warnings)


def _values(source: Source, header: Header, lines: list[str]) -> tuple[NDArray[np.float64], int]:
    """The values, and the line on which they end. Words after that are notes, and are skipped.

    A row may be wrapped over several lines, so only the total number of values is checked.
    """
    rows, cols, top = header.rows, header.cols, header.length
    nodata_is_word = as_number(header.nodata) is None
    pieces, count = [], 0
    for number, line in enumerate(lines[top:], top + 1):
        words = line.replace(",", ".").split()
        if nodata_is_word:
            words = ["nan" if word.lower() == header.nodata else word for word in words]
        try:
            pieces.append(np.array(words, float))
        except ValueError as error:
            if count == rows * cols:
                break
            raise source.error(f"{str(error)[:80]}; each value must be a number", number) from None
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
    return np.concatenate(pieces).reshape(rows, cols), top + len(pieces)


def _is_nodata(values: NDArray[np.float64], nodata: str, body: list[str]) -> NDArray[np.bool_]:
    """In a grid of integers NODATA matches exactly, and in any other to float32's precision."""
    number = as_number(nodata)
    if number is None or not math.isfinite(number):
        return np.asarray(values == number if number else np.isnan(values))
    is_extreme = math.isclose(abs(number), _FLOAT32_MAX, rel_tol=_FLOAT32_MAX_ROUNDING)
    margin = abs(number) * (_FLOAT32_MAX_ROUNDING if is_extreme else _FLOAT32_ROUNDING)
    is_near = (values >= number - margin) & (values <= number + margin)
    if (values[is_near] == number).all() or re.search("[.,eE]", "".join([nodata, *body])):
        return is_near
    return np.asarray(values == number)


def _auxiliary_metadata(source: Source) -> dict[str, str]:
    """The scale, the offset and the coordinate system, of those that an `.aux.xml` gives."""
    file = sidecar(source, "*.aux.xml")
    if file is None:
        return {}
    from html import unescape

    elements = re.findall(r"<(Scale|Offset|SRS)\b[^<>]*>([^<]*)<", file.text)
    return {name: unescape(text).strip() for name, text in elements}


def _read_mask(mask: Source, shape: tuple[int, ...]) -> Any:
    rasterio = import_rasterio(f"{mask.name}: a raster's mask")
    try:
        with opened(rasterio, "GTiff", {".tif": mask.data}) as raster:
            if raster.shape == shape:
                return raster.read(1)
    except rasterio.errors.RasterioError:
        pass
    raise mask.error("this mask is damaged, or not of its raster's size; mend or remove it")
