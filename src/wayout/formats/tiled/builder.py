"""Builds a grid from a Tiled map: its blocked cells, its start and its goals."""

import re
from typing import Any

import numpy as np

from wayout._core.errors import WayoutError, brief
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size
from wayout.formats.tiled.documents import Document, read_document
from wayout.formats.tiled.layers import all_layers, chunks_of
from wayout.grid.moves import Cell

_BLOCKING = re.compile(
    r"(is_?)?(collides?|collidable|collisions?|solid|block(ed|ing|s)?|walls?|obstacles?)",
    re.IGNORECASE,
)
_PASSING = re.compile(r"(is_?)?(walkable|passable)", re.IGNORECASE)
_STARTS = re.compile(r"(player[ _]?)?(start|spawn)([ _]?point)?", re.IGNORECASE)
_GOALS = re.compile(r"goal|exit|finish|end", re.IGNORECASE)


class TiledMazeBuilder(MazeBuilder):
    """Reads TMX or JSON. Walls are identified by a tile property or by a layer's name."""

    name = "tiled"
    suffixes = (".tmx", ".tmj")
    options = ("layer", "tile_property")

    def recognises(self, source: Source) -> bool:
        head = source.text[:4096].lstrip()
        if "{" in head and ('"layers"' in source.text or '"tilewidth"' in source.text):
            return True
        return head.startswith("<") and re.search(r"<(map\s|!DOCTYPE\s)", head) is not None

    def read(self, source: Source, options: Options) -> Blueprint:
        try:
            return _read(source, options)
        except WayoutError:
            raise
        except (
            KeyError,
            TypeError,
            ValueError,
            AttributeError,
            ArithmeticError,
            RecursionError,
        ) as error:
            problem = (
                f"the key {error} is missing" if isinstance(error, KeyError) else str(error)[:80]
            )
            raise source.error(
                f"this is not a sound Tiled map ({problem}); save it again from Tiled"
            ) from None


def _read(source: Source, options: Options) -> Blueprint:
    document = read_document(source)
    orientation = document.get("orientation", "orthogonal")
    if orientation not in ("orthogonal", "isometric"):
        raise source.error(
            f"the cells of a {orientation} map are no square grid; "
            "use an orthogonal or isometric one"
        )
    layers = [layer for layer in all_layers(document) if "data" in layer or "chunks" in layer]
    chosen, blocking, reading = _what_blocks(source, options, document, layers)

    top, left, rows, cols = 0, 0, int(document["height"]), int(document["width"])
    if chunks := [chunk for layer in layers for chunk in layer.get("chunks", [])]:
        top, left = (min(int(chunk[key]) for chunk in chunks) for key in "yx")
        rows = max(int(chunk["y"]) + int(chunk["height"]) for chunk in chunks) - top
        cols = max(int(chunk["x"]) + int(chunk["width"]) for chunk in chunks) - left
        reading += f", cell (0, 0) is the tile at x {left}, y {top}"
    check_size(source, options, rows, cols)
    is_wall = np.zeros((rows, cols), bool)
    for layer in chosen:
        for y, x, tiles in chunks_of(source, options, layer):
            if not chunks and tiles.shape != (rows, cols):
                raise source.error(
                    f"the layer {layer.get('name')!r} is not {rows}x{cols}, as the map is"
                )
            place = slice(y - top, y - top + len(tiles)), slice(x - left, x - left + tiles.shape[1])
            is_wall[place] |= tiles != 0 if blocking is None else np.isin(tiles, blocking)

    def cells_named(pattern: re.Pattern[str]) -> list[Cell]:
        cells = [(row - top, col - left) for row, col in _objects(document, pattern, orientation)]
        return [
            (row, col)
            for row, col in cells
            if 0 <= row < rows and 0 <= col < cols and not is_wall[row, col]
        ]

    starts, goals = cells_named(_STARTS), cells_named(_GOALS)
    reading += ", start at its object" * (len(starts) == 1) + ", goal at its object" * bool(goals)
    return Blueprint(~is_wall, starts[0] if len(starts) == 1 else None, goals, reading=reading)


def _what_blocks(
    source: Source, options: Options, document: Document, layers: list[Document]
) -> tuple[list[Document], list[int] | None, str]:
    """The layers to check, the tile IDs that block (None for all), and a description of both."""
    names = [str(layer.get("name", "")) for layer in layers]
    given, wanted = options.get("layer", []), options.get("tile_property")
    given = [given] if isinstance(given, str) else list(given)
    for name in given:
        if name not in names:
            raise source.error(f"there is no tile layer {brief(name)}; choose from {brief(names)}")
    if wanted is not None or not given:
        tiles_by_property = _tile_properties(source, document)
        found = [
            name
            for name in tiles_by_property
            if (
                name == wanted
                if wanted is not None
                else _BLOCKING.fullmatch(name) or _PASSING.fullmatch(name)
            )
        ]
        if found:
            blocking = [
                tile
                for name in found
                for tile, value in tiles_by_property[name]
                if _is_true(value) != bool(_PASSING.fullmatch(name))
            ]
            chosen = [
                layer for layer, name in zip(layers, names, strict=True) if name in (given or names)
            ]
            return (
                chosen,
                blocking,
                f"walls by the tile property {found[0]!r} "
                f"in {brief(given) if given else 'every layer'}",
            )
        if wanted is not None:
            raise source.error(
                f"no tile has the property {brief(wanted)}; "
                f"they have {brief(list(tiles_by_property))}"
            )
        given = list(filter(_BLOCKING.fullmatch, names))
    if not given:
        raise source.error(
            f"nothing says which tiles block; "
            f"pass --layer with one of {brief(names)}, or --tile-property"
        )
    chosen = [layer for layer, name in zip(layers, names, strict=True) if name in given]
    return chosen, None, f"walls are the tiles of {brief(given)}"


def _tile_properties(source: Source, document: Document) -> dict[str, list[tuple[int, Any]]]:
    """For each property, the tiles that have it and their values."""
    found: dict[str, list[tuple[int, Any]]] = {}
    for entry in document.get("tilesets", []):
        tileset = read_document(source.companion(entry["source"])) if "source" in entry else entry
        tiles = tileset.get("tiles", [])
        listed = {
            tile["id"]: {one["name"]: one["value"] for one in tile.get("properties", [])}
            for tile in tiles
            if isinstance(tiles, list)
        }
        # Before Tiled 1.2, the properties were stored under "tileproperties".
        for number, properties in (listed | tileset.get("tileproperties", {})).items():
            for name, value in properties.items():
                found.setdefault(str(name), []).append(
                    (int(entry["firstgid"]) + int(number), value)
                )
    return found


def _is_true(value: object) -> bool:
    return str(value).lower() not in ("false", "0", "no", "", "none")


def _objects(document: Document, pattern: re.Pattern[str], orientation: str) -> list[Cell]:
    """The cell at the centre of each object whose name matches `pattern`."""
    cells = []
    for obj in (obj for layer in all_layers(document) for obj in layer.get("objects", [])):
        if pattern.fullmatch(str(obj.get("name", ""))):
            tile_height = float(document["tileheight"])
            tile_width = tile_height if orientation == "isometric" else float(document["tilewidth"])
            # A tile object's y is its bottom edge, and any other object's y is its top edge.
            y = float(obj["y"]) + float(obj.get("height", 0)) / (-2 if "gid" in obj else 2)
            cells.append(
                (
                    int(y // tile_height),
                    int((float(obj["x"]) + float(obj.get("width", 0)) / 2) // tile_width),
                )
            )
    return cells
