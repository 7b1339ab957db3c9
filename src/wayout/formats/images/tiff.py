"""Tells a TIFF that is a picture from one that is a raster of costs."""

import numpy as np

from wayout._core.errors import WayoutError
from wayout._core.source import Source
from wayout.formats.images.pixels import opened
from wayout.formats.rasters.sidecars import sidecar

# GeoTIFF's scale, tie points, transformation and keys, and GDAL's metadata, NODATA and RPCs.
_GEO_TAGS = (33550, 33922, 34264, 34735, 42112, 42113, 50844)
_SIDECARS = (".tfw", ".tifw", ".tiffw", ".wld", ".prj", ".tab", "*.aux.xml", "*.msk")
_PICTURE_MODES = ("1", "P", "PA", "LA", "RGB", "RGBA", "RGBX", "CMYK", "YCbCr")
_MAX_INSPECTED = 1 << 26  # A larger grey TIFF is not decoded just to see what it is.


def is_picture(source: Source) -> bool:
    """Whether a TIFF has no georeferencing, and has colours or is plainly black and white."""
    if sidecar(source, *_SIDECARS):
        return False
    try:
        with opened(source) as file:
            if any(tag in file.tag_v2 for tag in _GEO_TAGS):
                return False
            if file.mode in _PICTURE_MODES:
                return True
            if file.mode[:4] not in ("L", "I;16") or file.width * file.height > _MAX_INSPECTED:
                return False
            values = np.asarray(file)
    except WayoutError:  # GDAL reads kinds of TIFF that Pillow does not.
        return False
    grey = values >> 8 if values.max() > 255 else values
    white, black = np.mean(grey >= 224), np.mean(grey < 32)
    # Small numbers that outnumber the zeros are costs, not black.
    has_costs = np.count_nonzero((values > 0) & (values < 10)) > np.count_nonzero(values == 0)
    return bool(white >= 0.1 and white + black >= 0.6 and grey.min() < 128 and not has_costs)
