"""A Tiled map, with its tiles and objects laid on one grid."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.builder import Options, check_size
from wayout.formats.tiled.documents import point_of, read_document
from wayout.formats.tiled.footprints import WALL, Obstacles, footprint
from wayout.formats.tiled.layers import Layer, all_layers, chunks_of
from wayout.formats.tiled.objects import MapObject, read_objects
from wayout.formats.tiled.projection import Projection
from wayout.formats.tiled.shapes import Outline
from wayout.formats.tiled.staggering import Staggering
from wayout.formats.tiled.tilesets import WITHOUT_FLIPS, Tile, Tilesets
from wayout.grid.moves import Cell
from wayout.grid.world import Frame

Gids = NDArray[np.uint32]


class TileMap:
    """A parsed map. Tile layers are decoded on demand, so that one is in memory at a time.

    Attributes:
        first_tile: For an infinite map, the (y, x) of the tile that is cell (0, 0).
        warnings: What the user should know about the reading. It is a dict to drop repeats.
    """

    def __init__(self, source: Source, options: Options) -> None:
        self.source, self._options = source, options
        self._document = document = read_document(source)
        self.warnings: dict[str, None] = {}
        if "layers" not in document and "tilewidth" in document and "width" not in document:
            raise source.error("this is a tileset; open a map that uses it")
        orientation = document.get("orientation", "orthogonal")
        if orientation not in ("orthogonal", "isometric", "hexagonal", "staggered"):
            raise source.error(
                f"a map of the orientation {orientation} cannot be read; "
                "use an orthogonal, isometric, hexagonal or staggered one"
            )
        self._cell_size = size = point_of(document, "tilewidth", "tileheight")
        self._projection = Projection(size.real, size.imag, orientation == "isometric")
        self.layers = list(all_layers(document))

        self.first_tile: Cell | None = None
        self.shape = int(document["height"]), int(document["width"])
        if chunks := [chunk for layer in self.layers for chunk in layer.document.get("chunks", [])]:
            top, left = (min(int(chunk[key]) for chunk in chunks) for key in "yx")
            bottom = max(int(chunk["y"]) + int(chunk["height"]) for chunk in chunks)
            right = max(int(chunk["x"]) + int(chunk["width"]) for chunk in chunks)
            self.first_tile, self.shape = (top, left), (bottom - top, right - left)
        check_size(source, options, *self.shape)

        # An offset that every tile layer shares moves the grid itself.
        offsets = {layer.offset for layer in self.layers if layer.has_tiles}
        self._offset = offsets.pop() if len(offsets) == 1 else 0j
        top, left = self.first_tile or (0, 0)
        self._corner = self._offset + self._projection.cells_to_screen(complex(left, top))
        self.staggering = None
        if orientation in ("hexagonal", "staggered"):
            self.staggering = Staggering.of(document, size, self.first_tile, self._offset)

    @cached_property
    def tilesets(self) -> Tilesets:
        return Tilesets(self.source, self._document.get("tilesets", []), self._cell_size)

    def require_tilesets(self) -> Tilesets:
        if problems := self.tilesets.problems:
            raise InputError(f"{problems[0]}, or name the walls with --layer or --wall alone")
        return self.tilesets

    @cached_property
    def objects(self) -> list[MapObject]:
        objects = read_objects(self.source, self.layers, lambda: self.tilesets, self._cell_size)
        for obj in objects:
            if obj.problem:
                problem = str(obj.problem).removeprefix(self.source.name).lstrip(":, ")
                self.warn(f"an object may be missed or misplaced ({problem})")
        return objects

    @property
    def frame(self) -> Frame | None:
        """In the pixels of the map's image, which begins at an isometric map's left corner."""
        if self.staggering:
            return self.staggering.frame
        width, height, is_isometric = self._projection
        if not (0 < width < np.inf and 0 < height < np.inf):
            return None
        margin = int(self._document["height"]) * width / 2 if is_isometric else 0
        return self._projection.frame(self._corner + margin)

    def warn(self, warning: str) -> None:
        self.warnings[warning] = None

    def no_obstacles(self) -> Obstacles:
        return np.zeros(self.shape, np.uint8)

    def gids(self, layer: Layer, with_flips: bool = False) -> Gids:
        """A tile layer's GIDs, in the cells that are nearest to where they are drawn."""
        is_infinite = bool(self.first_tile) or self._document.get("infinite") in (True, "1")
        top, left = self.first_tile or (0, 0)
        down = across = 0
        offset = layer.offset - self._offset
        # On an isometric map, a layer that is moved straight up is a storey above the same cells.
        if self.staggering:
            if abs(offset.real) >= self._cell_size.real / 2:
                self.warn(f"the layer {layer.name!r} has an offset, which is left out")
        elif offset.real or (offset and not self._projection.is_isometric):
            shift = self._projection.screen_to_cells(offset)
            down, across = round(shift.imag), round(shift.real)
        gids = np.zeros(self.shape, np.uint32)
        for y, x, chunk in chunks_of(self.source, self._options, layer.document, is_infinite):
            if not self.first_tile and chunk.shape != self.shape:
                rows, cols = self.shape
                raise self.source.error(
                    f"the layer {layer.name!r} is not {rows}x{cols}, as the map is"
                )
            row, col = y - top + down, x - left + across
            chunk = chunk[max(-row, 0) :, max(-col, 0) :]
            target = gids[max(row, 0) :, max(col, 0) :][: chunk.shape[0], : chunk.shape[1]]
            target[:] = chunk[: target.shape[0], : target.shape[1]]
        if down or across:
            self.warn(
                f"the layer {layer.name!r} has an offset, so its tiles are read where they are "
                f"drawn: moved by {down} in rows and {across} in columns"
            )
        return gids if with_flips else without_flips(gids)

    def tile_shapes(self, gids: Gids, tiles: Mapping[int, Tile]) -> Obstacles:
        """What the collision shapes of `tiles` block, in a layer's GIDs with their flips."""
        if self.staggering:  # Here a tile that has a shape blocks its own cell.
            shaped = [gid for gid, tile in tiles.items() if any(True for _ in tile.outlines())]
            return among(without_flips(gids), shaped) * np.uint8(WALL)
        obstacles, extent = self.no_obstacles(), complex(*self.shape[::-1])
        rows, cols = np.nonzero(among(without_flips(gids), tiles))
        found = gids[rows, cols]
        for gid in np.unique(found).tolist():
            tile, is_here = tiles[gid & WITHOUT_FLIPS], found == gid
            size = self._cell_size if tile.tileset.get("tilerendersize") == "grid" else tile.size
            for points, is_closed in tile.outlines():
                points = tile.drawn(points, gid, size) + self._projection.tile_anchor
                outline = Outline(self._projection.screen_to_cells(points), is_closed)
                footprint(outline, -extent, extent).stamp(obstacles, rows[is_here], cols[is_here])
        return obstacles

    def object_shapes(self, objects: Iterable[MapObject]) -> Obstacles:
        """What these objects block."""
        obstacles, extent = self.no_obstacles(), complex(*self.shape[::-1])
        for obj in objects:
            if obj.problem:
                raise obj.problem
            for outline in obj.outlines(self._projection):
                if self.staggering:
                    self.staggering.block(obstacles, outline)
                else:
                    footprint(self._in_cells(outline), 0, extent).add_to(obstacles)
        return obstacles

    def cell_of(self, obj: MapObject) -> Cell:
        """The cell at the middle of an object, which may be outside the grid."""
        if self.staggering:
            return self.staggering.cell_at(obj.body(self._projection).middle)
        middle = self._in_cells(obj.body(self._projection)).middle
        # Rounding error must not move a point on a cell's edge into the cell before.
        return int(round(middle.imag, 9) // 1), int(round(middle.real, 9) // 1)

    def _in_cells(self, outline: Outline) -> Outline:
        points = self._projection.screen_to_cells(outline.points - self._corner)
        return Outline(points, outline.is_closed)


def without_flips(gids: Gids) -> Gids:
    return gids & np.uint32(WITHOUT_FLIPS)


def among(gids: Gids, chosen: Collection[int]) -> NDArray[np.bool_]:
    return np.isin(gids, list(chosen)) if chosen else np.zeros(gids.shape, bool)
