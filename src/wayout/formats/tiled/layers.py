"""Lists a map's layers, and decodes the global tile IDs (GIDs) of a tile layer."""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Options, check_size
from wayout.formats.tiled import names
from wayout.formats.tiled.documents import Document, point_of, properties_of
from wayout.formats.tiled.properties import blocks

_ANY_ZLIB_HEADER = 32 + zlib.MAX_WBITS


@dataclass(eq=False)
class Layer:
    """A tile layer or an object layer, with what it inherits from the groups around it.

    Attributes:
        path: The names of its groups, and then its own.
        offset: In screen pixels.
        walls_name: The name of the layer or group that declares it to be walls, if one does.
    """

    document: Document
    path: tuple[str, ...]
    offset: complex
    walls_name: str | None

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def has_tiles(self) -> bool:
        return "data" in self.document or "chunks" in self.document

    def is_called(self, name: str) -> bool:
        """Whether `name` is its name, its path, or the name or path of a group around it."""
        return f"/{name}/" in f"/{'/'.join(self.path)}/"


def all_layers(parent: Document, group: Layer | None = None) -> Iterator[Layer]:
    """The tile and object layers, from the bottom up. Hidden ones count: collisions often are."""
    group = group or Layer(parent, (), 0, None)
    for document in parent.get("layers", []):
        name = str(document.get("name", ""))
        is_walls = blocks(properties_of(document))
        if is_walls is None and any(map(names.WALLS.fullmatch, (name, document.get("class", "")))):
            is_walls = True
        layer = Layer(
            document,
            (*group.path, name),
            group.offset + point_of(document, "offsetx", "offsety"),
            group.walls_name if is_walls is None else name if is_walls else None,
        )
        if layer.has_tiles or "objects" in document:
            yield layer
        yield from all_layers(document, layer)


def chunks_of(
    source: Source, options: Options, layer: Document, is_infinite: bool
) -> Iterator[tuple[int, int, NDArray[np.uint32]]]:
    """Yield (top, left, GIDs with their flip flags) for each chunk. A finite layer is one chunk."""
    if is_infinite and "chunks" not in layer and not str(layer["data"] or "").strip():
        return
    for chunk in layer.get("chunks", [layer | {"x": 0, "y": 0}]):
        rows, cols = int(chunk["height"]), int(chunk["width"])
        check_size(source, options, rows, cols)
        gids = _numbers(source, layer, chunk["data"], rows * cols) if min(rows, cols) > 0 else None
        if gids is None or len(gids) != rows * cols:
            raise _layer_error(source, layer, f"does not have {rows}x{cols} tiles")
        yield int(chunk["y"]), int(chunk["x"]), gids.astype(np.uint32).reshape(rows, cols)


def _numbers(source: Source, layer: Document, data: Any, count: int) -> NDArray[Any]:
    compression = layer.get("compression") or None
    is_base64 = layer.get("encoding") == "base64"
    if is_base64 and compression not in (None, "zlib", "gzip", "zstd"):
        raise source.error(
            f"layers compressed by {compression} are not read; in Tiled, choose zlib or CSV"
        )
    try:
        if not is_base64:
            return np.array(
                data.replace(",", " ").split() if isinstance(data, str) else data, np.int64
            ).ravel()
        raw = base64.b64decode(data)
        if compression:
            # Unpack at most one tile more than expected, to stop a decompression bomb.
            raw = (_unzstd if compression == "zstd" else _inflate)(raw, 4 * count + 4)
        return np.frombuffer(raw, "<u4")
    except (ValueError, OverflowError, zlib.error):
        raise _layer_error(source, layer, "has tiles that cannot be decoded") from None


def _inflate(packed: bytes, limit: int) -> bytes:
    inflater = zlib.decompressobj(_ANY_ZLIB_HEADER)
    raw = inflater.decompress(packed, limit)
    return raw if inflater.eof else b""


def _unzstd(packed: bytes, limit: int) -> bytes:
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(packed).read(limit)
    except zstandard.ZstdError as error:
        raise ValueError(error) from None


def _layer_error(source: Source, layer: Document, problem: str) -> Exception:
    name = layer.get("name", "")
    return source.error(
        f"the layer {name!r} {problem}; the file is damaged or cut off", source.line_of(f'"{name}"')
    )
