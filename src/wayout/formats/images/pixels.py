"""Decodes image files. Pillow is imported only when there is an image to read."""

import io
import re
import struct
import warnings
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import WayoutError
from wayout._core.source import Source
from wayout.formats.builder import Options, check_size

# Each format's first bytes, and the name that Pillow gives its decoder.
_SIGNATURES = {
    rb"\x89PNG\r\n": "Png",
    rb"GIF8[79]a": "Gif",
    rb"BM....\0\0\0\0": "Bmp",
    rb"\xff\xd8\xff": "Jpeg",
    rb"P[1-6]\s+[#\d]": "Ppm",
}


def decoder_for(source: Source) -> str | None:
    return next(
        (
            name
            for start, name in _SIGNATURES.items()
            if re.match(start, source.data[:64], re.DOTALL)
        ),
        None,
    )


def read_pixels(
    source: Source, options: Options, upright: bool = True
) -> tuple[NDArray[np.uint8], dict[Any, Any]]:
    """Decode an image into an array of RGBA pixels and its metadata."""
    from PIL import Image, ImageOps

    name = decoder_for(source)
    if name is None:
        raise source.error("this is no PNG, GIF, BMP, JPEG or PGM image; it may be damaged")
    # Bypass `Image.open`, so that no other decoder is tried and `max_cells` is the size limit.
    decoder = getattr(import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with decoder(io.BytesIO(source.data)) as file:
                check_size(source, options, file.height, file.width)
                image = (ImageOps.exif_transpose(file) or file) if upright else file
                # Pillow's conversion would clip 16-bit values instead of scaling them.
                if image.mode.startswith("I"):
                    image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
                return np.asarray(image.convert("RGBA")), dict(file.info)
    except WayoutError:
        raise
    except (
        OSError,
        SyntaxError,
        ValueError,
        EOFError,
        IndexError,
        TypeError,
        struct.error,
        Image.DecompressionBombError,
    ) as error:
        raise source.error(f"the picture is damaged or cut off ({str(error)[:80]})") from None
