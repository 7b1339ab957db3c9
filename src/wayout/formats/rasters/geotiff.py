"""GeoTIFF, which GDAL reads together with its sidecar files."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.gdal import import_rasterio, opened
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size
from wayout.formats.rasters.blueprint import cost_surface
from wayout.formats.rasters.projection import with_prj
from wayout.formats.rasters.sidecars import TIFF_SIGNATURES, mask_file, sidecar
from wayout.grid.world import Frame


class GeoTiffMazeBuilder(MazeBuilder):
    """Reads a GeoTIFF of one band of costs."""

    name = "geotiff"
    suffixes = (".tif", ".tiff")

    def recognises(self, source: Source) -> bool:
        return source.data.startswith(TIFF_SIGNATURES)

    def read(self, source: Source, options: Options) -> Blueprint:
        rasterio = import_rasterio(f"{source.name}: GeoTIFF")
        found = {
            ".tif": source,
            ".tif.aux.xml": sidecar(source, "*.aux.xml"),
            ".tif.msk": mask_file(source),
            ".tfw": sidecar(source, ".tfw", "*w", ".wld"),
            ".tab": sidecar(source, ".tab"),
        }
        files = {suffix: file.data for suffix, file in found.items() if file and file.data}
        try:
            with opened(rasterio, "GTiff", {".tif": source.data} | files) as raster:
                check_size(source, options, raster.height, raster.width)
                costs, frame = _costs(source, raster), _frame(raster)
        except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeError) as error:
            raise source.error(f"the GeoTIFF is damaged or cut off ({str(error)[-80:]})") from None
        if frame and not frame.crs:
            frame = with_prj(source, frame)
        return cost_surface(costs, options, frame)


def _costs(source: Source, raster: Any) -> NDArray[Any]:
    """The first band, scaled, and masked wherever NODATA, a mask or an alpha band says so."""
    has_alpha = raster.count == 2 and raster.colorinterp[1].name == "alpha"
    if raster.count > 1 and not has_alpha:
        raise source.error(
            f"it has {raster.count} bands; save the band of costs alone, or a picture as PNG"
        )
    costs: NDArray[Any] = raster.read(1, masked=True)
    # GDAL applies only the first of a mask, NODATA and an alpha band.
    if raster.nodata is not None and raster.mask_flag_enums[0][0].name != "nodata":
        costs[np.ma.getdata(costs) == raster.nodata] = np.ma.masked
    if has_alpha:
        costs[raster.read(2) == 0] = np.ma.masked
    scale, offset = float(raster.scales[0]), float(raster.offsets[0])
    if (scale, offset) != (1, 0):
        costs = costs.astype(float) * scale + offset
    # In a uint8 blueprint 0 is always a wall, which would override `zero="free"`.
    return costs.astype(np.uint16) if costs.dtype == np.uint8 else costs


def _frame(raster: Any) -> Frame | None:
    """The raster's place. Control points alone give its cells no one size, so that has none."""
    transform = raster.transform
    if not transform.determinant or (transform.is_identity and (raster.gcps[0] or raster.rpcs)):
        return None
    return Frame._make((*transform[:6], raster.crs.to_wkt() if raster.crs else ""))
