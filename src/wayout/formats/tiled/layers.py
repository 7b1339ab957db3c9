"""Decodes the tile IDs of a Tiled layer."""

import base64
import binascii
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Options, check_size
from wayout.formats.tiled.documents import Document

_WITHOUT_FLIPS = 0x0FFF_FFFF  # The top four bits are flip and rotation flags.
_ANY_ZLIB_HEADER = 32 + zlib.MAX_WBITS


def all_layers(parent: Document) -> Iterator[Document]:
    for layer in parent.get("layers", []):
        yield layer
        yield from all_layers(layer)


def chunks_of(
    source: Source, options: Options, layer: Document
) -> Iterator[tuple[int, int, NDArray[Any]]]:
    """Yield (top, left, tile IDs) for each chunk. A finite layer is a single chunk."""
    for chunk in layer.get("chunks", [layer | {"x": 0, "y": 0}]):
        rows, cols = int(chunk["height"]), int(chunk["width"])
        check_size(source, options, rows, cols)
        tiles = _numbers(source, layer, chunk["data"], rows * cols)
        if len(tiles) != rows * cols or min(rows, cols) < 1:
            raise _layer_error(source, layer, f"does not have {rows}x{cols} tiles")
        yield int(chunk["y"]), int(chunk["x"]), (tiles & _WITHOUT_FLIPS).reshape(rows, cols)


def _numbers(source: Source, layer: Document, data: Any, count: int) -> NDArray[Any]:
    compression = layer.get("compression") or None
    try:
        if layer.get("encoding") != "base64":
            return np.array(
                data.replace(",", " ").split() if isinstance(data, str) else data, np.int64
            ).ravel()
        raw = base64.b64decode(data)
        if compression in ("zlib", "gzip"):
            # Inflate at most one tile more than expected, to stop a decompression bomb.
            inflater = zlib.decompressobj(_ANY_ZLIB_HEADER)
            raw = inflater.decompress(raw, 4 * max(count, 0) + 4)
            raw = raw if inflater.eof else b""
        tiles = np.frombuffer(raw, "<u4") if compression in (None, "zlib", "gzip") else None
    except (ValueError, OverflowError, binascii.Error, zlib.error):
        raise _layer_error(source, layer, "has tiles that cannot be decoded") from None
    if tiles is None:
        raise source.error(
            f"layers compressed by {compression} are not read; in Tiled, choose zlib or CSV"
        )
    return tiles


def _layer_error(source: Source, layer: Document, problem: str) -> Exception:
    name = layer.get("name", "")
    return source.error(
        f"the layer {name!r} {problem}; the file is damaged or cut off", source.line_of(f'"{name}"')
    )
