"""The files that a GIS keeps beside a raster, found by the raster's own name."""

import copy
from contextlib import suppress
from pathlib import Path

from wayout._core.errors import InputError
from wayout._core.source import Source

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def sidecar(source: Source, *endings: str) -> Source | None:
    """The first file whose name is the raster's stem and one of `endings`, in either case.

    A `*` in an ending stands for the raster's own suffix.
    """
    # The error for a missing companion searches the text for its name, which is slow in a raster.
    empty = copy.copy(source)
    empty.text = ""
    path = Path(source.name)
    for ending in endings:
        for cased in (ending, ending.upper()):
            with suppress(InputError):
                return empty.companion(path.stem + cased.replace("*", path.suffix))
    return None


def mask_file(source: Source) -> Source | None:
    """The raster's `.msk`. It must be a TIFF, since GDAL would follow the links in some formats."""
    mask = sidecar(source, "*.msk")
    if mask and not mask.data.startswith(TIFF_SIGNATURES):
        raise mask.error("a raster's mask must be a TIFF; write it again, or remove it")
    return mask
