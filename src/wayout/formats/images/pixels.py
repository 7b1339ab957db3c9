"""Decodes image files. Pillow is imported only when there is an image to read."""

import io
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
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
    rb"RIFF....WEBP": "WebP",
    rb"II[*+]\0|MM\0[*+]": "Tiff",
}
_ORIENTATION = 274  # The EXIF tag, and what undoes each of its values.
_UNDO = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE"}
_UNDO |= {6: "ROTATE_90", 7: "TRANSVERSE", 8: "ROTATE_270"}


def decoder_for(source: Source) -> str | None:
    return next(
        (
            name
            for start, name in _SIGNATURES.items()
            if re.match(start, source.data[:64], re.DOTALL)
        ),
        None,
    )


@contextmanager
def opened(source: Source) -> Iterator[Any]:
    """Open an image without decoding it. Within the block, a damaged one is an `InputError`."""
    from PIL import Image

    name = decoder_for(source)
    if name is None:
        raise source.error(
            "this is no PNG, GIF, BMP, JPEG, WebP, TIFF or PGM image; it may be damaged"
        )
    # Bypass `Image.open`, so that no other decoder is tried and `max_cells` is the size limit.
    decoder = getattr(import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with decoder(io.BytesIO(source.data)) as file:
                yield file
    except WayoutError:
        raise
    except (
        OSError,
        SyntaxError,
        ValueError,
        EOFError,
        IndexError,
        TypeError,
        OverflowError,
        struct.error,
        Image.DecompressionBombError,
    ) as error:
        raise source.error(f"the picture is damaged or cut off ({str(error)[:80]})") from None


def read_pixels(
    source: Source, options: Options, *, upright: bool = True, stretch: bool = False
) -> tuple[NDArray[np.uint8], dict[Any, Any]]:
    """Decode an image into an array of RGBA pixels and its metadata.

    Args:
        source: The image file.
        options: Those of `load`, for `max_cells`.
        upright: Whether to turn the image as its EXIF orientation says.
        stretch: Whether to spread a small range of 16-bit values over all the greys.
    """
    from PIL import Image, ImageOps

    with opened(source) as file:
        check_size(source, options, file.height, file.width)
        image = file
        if upright:
            image = ImageOps.exif_transpose(file) or file
        elif file.format == "TIFF" and (undo := _UNDO.get(file.getexif().get(_ORIENTATION))):
            image = file.transpose(Image.Transpose[undo])  # Pillow turns a TIFF as it decodes it.
        # Pillow's conversion would clip 16-bit values instead of scaling them.
        if image.mode.startswith("I") or (stretch and image.mode == "F"):
            image = Image.fromarray(_eight_bits(np.asarray(image), stretch))
        return np.asarray(image.convert("RGBA")), dict(file.info)


def _eight_bits(values: NDArray[Any], stretch: bool) -> NDArray[np.uint8]:
    low, high = float(values.min()), float(values.max())
    is_whole = values.dtype.kind != "f" and low >= 0
    if stretch and is_whole and high <= 255:
        return values.astype(np.uint8)
    if not stretch or (is_whole and high < 1 << 16 and not 0 < high - low < 1 << 14):
        return np.asarray(values >> 8).astype(np.uint8)
    greys = (values.astype(np.float32) - low) * (255 / (high - low or 1))
    return np.asarray(np.rint(greys), np.uint8)
