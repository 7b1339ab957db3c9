"""The objects of object layers, completed from their templates and tiles."""

from collections.abc import Callable
from dataclasses import dataclass

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.tiled.documents import (
    Document,
    class_of,
    point_of,
    properties_of,
    read_document,
)
from wayout.formats.tiled.layers import Layer
from wayout.formats.tiled.projection import Points, Projection, scaled
from wayout.formats.tiled.properties import Properties
from wayout.formats.tiled.shapes import UNIT_SQUARE, Outline, outline_of, placed
from wayout.formats.tiled.tilesets import WITHOUT_FLIPS, Tile, Tilesets

_SHAPE_KEYS = {"ellipse", "capsule", "point", "polygon", "polyline", "text"}


@dataclass
class MapObject:
    """An object on an object layer.

    Attributes:
        gid: The number of its tile, if it has one from the map's own tilesets.
        problem: Why its template or tileset could not be read, if that is so.
    """

    document: Document
    layer: Layer
    name: str
    class_name: str
    properties: Properties
    tile: Tile | None
    gid: int | None
    problem: InputError | None

    def body(self, projection: Projection) -> Outline:
        """The ground that it stands on, in screen pixels."""
        if self.tile is None:
            points, is_closed = outline_of(self.document, projection)
            return Outline(points + self.layer.offset, is_closed)
        size = self._size(self.tile)
        if not projection.is_isometric:
            return Outline(self._drawn(self.tile, scaled(UNIT_SQUARE, self.tile.size), projection))
        # An isometric image stands upright on a diamond that is as wide as the image.
        depth = min(size.real / size.imag * projection.height / projection.width, 1)
        diamond = scaled(UNIT_SQUARE * (0.5 + 0.5j), complex(1, depth)) + complex(0.5, 1 - depth)
        return Outline(self._drawn(self.tile, scaled(diamond, self.tile.size), projection))

    def outlines(self, projection: Projection) -> list[Outline]:
        """What it collides with: the collision shapes of its tile, or else its body."""
        if self.tile is None or not self.tile.shapes:
            return [] if self.document.get("text") else [self.body(projection)]
        return [
            Outline(self._drawn(self.tile, points, projection), is_closed)
            for points, is_closed in self.tile.outlines()
        ]

    def _size(self, tile: Tile) -> complex:
        size = point_of(self.document, "width", "height")
        return complex(size.real or tile.size.real, size.imag or tile.size.imag)

    def _drawn(self, tile: Tile, points: Points, projection: Projection) -> Points:
        alignment = tile.tileset.get("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if projection.is_isometric else "bottomleft"
        anchor = complex(
            0 if "left" in alignment else 1 if "right" in alignment else 0.5,
            0 if "bottom" in alignment else -1 if "top" in alignment else -0.5,
        )
        size = self._size(tile)
        points = tile.drawn(points, int(self.document["gid"]), size) - scaled(size, anchor)
        return placed(points, self.document, projection) + self.layer.offset


def read_objects(
    source: Source, layers: list[Layer], tilesets: Callable[[], Tilesets], cell_size: complex
) -> list[MapObject]:
    """Every object, from the bottom layer up. `tilesets` is called only for tile objects."""
    templates: dict[str, tuple[Document, Tilesets]] = {}

    def complete(own: Document, layer: Layer) -> MapObject:
        base: Document = {}
        owner, problems = None, []
        if name := own.get("template"):
            try:
                if name not in templates:
                    templates[name] = _read_template(source.companion(name), cell_size)
                base, owner = templates[name]
            except InputError as error:
                problems.append(error)
        if own.keys() & _SHAPE_KEYS:
            base = {key: value for key, value in base.items() if key not in _SHAPE_KEYS}
        document, tile = base | own, None
        properties = properties_of(base) | properties_of(own)
        class_name = class_of(own) or class_of(base)
        if gid := int(document.get("gid", 0)):
            # A GID belongs to the tilesets of the file in which it is written.
            owner = tilesets() if "gid" in own or owner is None else owner
            tile, problems = owner[gid], problems + owner.problems
            properties, class_name = tile.properties | properties, class_name or tile.class_name
        name, problem = str(document.get("name", "")), next(iter(problems), None)
        own_gid = int(own.get("gid", 0)) & WITHOUT_FLIPS or None
        return MapObject(document, layer, name, class_name, properties, tile, own_gid, problem)

    return [complete(own, layer) for layer in layers for own in layer.document.get("objects", [])]


def _read_template(source: Source, cell_size: complex) -> tuple[Document, Tilesets]:
    """Tiled does not nest templates, so one that names another is not followed and cannot cycle."""
    template = read_document(source)
    entries = [template["tileset"]] if template.get("tileset") else []
    return template["object"], Tilesets(source, entries, cell_size)
