"""The tiles of a map's tilesets: their properties, collision shapes and images' positions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.tiled.documents import (
    Document,
    class_of,
    point_of,
    properties_of,
    read_document,
)
from wayout.formats.tiled.projection import Points, Projection, scaled
from wayout.formats.tiled.properties import Properties, blocks
from wayout.formats.tiled.shapes import Outline, outline_of

WITHOUT_FLIPS = 0x0FFF_FFFF  # The top four bits of a GID are flip and rotation flags.
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


@dataclass
class Tile:
    """A tile, with the fields of its tileset that say how it is drawn."""

    tileset: Document
    size: complex
    properties: Properties = field(default_factory=dict)
    class_name: str = ""
    shapes: Sequence[Document] = ()

    def outlines(self) -> list[Outline]:
        """Its collision shapes, in pixels from the top left of its image."""
        projection, corner = Projection(1, 1), 0j
        if (grid := self.tileset.get("grid", {})).get("orientation") == "isometric":
            # The shapes lie on one isometric cell at the bottom of the image.
            projection = Projection(float(grid["width"]), float(grid["height"]), True)
            corner = 1j * self.size.imag - projection.tile_anchor
        outlines = (outline_of(shape, projection) for shape in self.shapes)
        return [Outline(points + corner, is_closed) for points, is_closed in outlines]

    def drawn(self, points: Points, gid: int, size: complex) -> Points:
        """Where points of its image are drawn, from the bottom left of a box of this size."""
        scale = complex(size.real / self.size.real, size.imag / self.size.imag)
        if self.tileset.get("fillmode") == "preserve-aspect-fit":
            scale = min(scale.real, scale.imag) * (1 + 1j)
        points = scaled(points - self.size / 2, scale)
        if gid & _FLIP_DIAGONAL:
            points, size = points.imag + 1j * points.real, complex(size.imag, size.real)
        flips = complex(-1 if gid & _FLIP_X else 1, -1 if gid & _FLIP_Y else 1)
        offset = scaled(point_of(self.tileset.get("tileoffset", {})), scale)
        result: Points = scaled(points, flips) + size.conjugate() / 2 + offset
        return result


class Tilesets:
    """The tiles of a map or a template, by GID.

    Attributes:
        tiles: Those about which a tileset says something.
        problems: Why tilesets could not be read. A map whose walls are named can do without them.
    """

    def __init__(self, source: Source, entries: Sequence[Document], cell_size: complex) -> None:
        self.tiles: dict[int, Tile] = {}
        self.problems: list[InputError] = []
        self._plain_tiles = {0: Tile({}, cell_size)}  # By first GID.
        for entry in entries:
            tileset = entry
            if "source" in entry:
                try:
                    tileset = read_document(source.companion(entry["source"]))
                except InputError as error:
                    self.problems.append(error)
            plain = Tile(tileset, point_of(tileset, "tilewidth", "tileheight") or cell_size)
            self._plain_tiles[first := int(entry["firstgid"])] = plain
            self.tiles |= {first + id: _tile(plain, tile) for id, tile in _listed(tileset).items()}

    def __getitem__(self, gid: int) -> Tile:
        gid &= WITHOUT_FLIPS
        if gid in self.tiles:
            return self.tiles[gid]
        return self._plain_tiles[max(first for first in self._plain_tiles if first <= gid)]

    def values_of(self, name: str) -> dict[int, Any]:
        """The value of a property, for each tile that has it."""
        tiles = self.tiles.items()
        return {gid: tile.properties[name] for gid, tile in tiles if name in tile.properties}


def _listed(tileset: Document) -> dict[int, Document]:
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, list):
        listed = {int(tile["id"]): tile for tile in tiles}
    else:  # Before Tiled 1.2, tiles were keyed by ID and their properties were stored apart.
        listed = {int(id): tile for id, tile in tiles.items()}
    for id, properties in tileset.get("tileproperties", {}).items():
        listed[int(id)] = listed.get(int(id), {}) | {"properties": properties}
    return listed


def _tile(plain: Tile, tile: Document) -> Tile:
    size = plain.size
    if "imagewidth" in tile:  # In a collection of images, each tile has its own size.
        size = point_of(tile, "width", "height") or point_of(tile, "imagewidth", "imageheight")
    shapes = list(filter(_collides, tile.get("objectgroup", {}).get("objects", ())))
    return Tile(plain.tileset, size or plain.size, properties_of(tile), class_of(tile), shapes)


def _collides(shape: Document) -> bool:
    """A point is a marker, and a property can switch a shape off."""
    has_extent = point_of(shape, "width", "height") or shape.get("polygon") or shape.get("polyline")
    return bool(has_extent) and blocks(properties_of(shape)) is not False
