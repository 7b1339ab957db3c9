"""A raster's coordinate system, from its `.prj`."""

import re

from wayout._core.gdal import import_rasterio, parse_crs
from wayout._core.source import Source
from wayout.formats.rasters.sidecars import sidecar
from wayout.grid.world import Frame

_ARC_SECONDS = re.compile(r"^(\s*units\s+)ds\b", re.IGNORECASE | re.MULTILINE)


def with_prj(source: Source, frame: Frame) -> Frame:
    """The frame, in the system that the `.prj` beside the raster names, if there is one."""
    prj = sidecar(source, ".prj")
    if prj is None or not prj.text.strip():
        return frame
    frame = frame._replace(crs=prj.text)
    if prj.text.lstrip().upper().startswith("EPSG:"):  # A code does not show its units.
        rasterio = import_rasterio(f"{prj.name}: an EPSG code")
        return frame._replace(crs=parse_crs(rasterio, prj.text).to_wkt())
    if frame.is_in_degrees and _ARC_SECONDS.search(frame.crs):
        in_degrees = [term / 3600 for term in frame[:6]]
        return Frame._make((*in_degrees, _ARC_SECONDS.sub(r"\1DD", frame.crs)))
    return frame
