"""The walls of a map when no option says what they are.

A map can show its walls in two ways. It can mark tiles and objects, by a property, a class or a
collision shape. Or it can name a layer as the walls. The marks and the named layer both count,
but a named tile layer may be mere artwork, with doors in it, so these are questions for the user:

- two named layers that differ;
- a named tile layer that blocks a cell which the marks leave open. Collision shapes that lie
  within the layer raise no question, as they only refine some of its tiles.
"""

import shlex
from collections.abc import Collection

import numpy as np

from wayout._core.errors import InputError, brief
from wayout.formats.tiled import names
from wayout.formats.tiled.ends import is_end
from wayout.formats.tiled.footprints import WALL, Obstacles, settled
from wayout.formats.tiled.layers import Layer
from wayout.formats.tiled.objects import MapObject
from wayout.formats.tiled.properties import blocks, is_true, value_that_blocks
from wayout.formats.tiled.tile_map import TileMap, among, without_flips

_SHAPES = "tiles' collision shapes"


class WallEvidence:
    """Everything that some layers say about walls.

    Attributes:
        marked: What the marked tiles and objects block.
        marks: A description of each kind of mark that is in use.
        named: What each layer that is named as walls would block. Empty layers are left out, and
            so are those whose tiles' properties say which of them block.
        artwork: The names in `named` that have tile layers.
        verdicts: For each tile whose properties say so, whether it blocks.
        property_names: The tile properties that give the verdicts.
        doubts: Warnings about tiles on named layers that are left open.
        partly_shaped: The layers, other than a ground that fills the map, on which only some
            tiles have collision shapes. Platform games often give shapes to the slopes alone.
    """

    def __init__(self, tile_map: TileMap, layers: list[Layer]) -> None:
        self.marked = tile_map.no_obstacles()
        self.marks: dict[str, None] = {}
        self.named: dict[str, Obstacles] = {}
        self.artwork: set[str] = set()
        self.doubts: list[str] = []
        self.partly_shaped: list[str] = []
        self._tile_map, self._layers = tile_map, layers
        tiles = tile_map.require_tilesets().tiles
        verdicts = {gid: blocks(tile.properties) for gid, tile in tiles.items()}
        self.verdicts = {gid: verdict for gid, verdict in verdicts.items() if verdict is not None}
        used_names = dict.fromkeys(name for tile in tiles.values() for name in tile.properties)
        self.property_names = [name for name in used_names if value_that_blocks(name) is not None]
        self._shaped = {
            gid: tile for gid, tile in tiles.items() if tile.shapes and gid not in self.verdicts
        }
        for layer in layers:
            if layer.has_tiles:
                self._add_tiles(layer)
            else:
                self._add_objects(layer)

    def everything(self) -> Obstacles:
        """What is marked, and all that is on any layer named as walls."""
        named = [layer for layer in self._layers if layer.walls_name is not None]
        return self.marked | whole_layers(self._tile_map, named)

    def _add_tiles(self, layer: Layer) -> None:
        if not (self.verdicts or self._shaped or layer.walls_name is not None):
            return
        flipped = self._tile_map.gids(layer, with_flips=True)
        gids = without_flips(flipped)
        is_wall = among(gids, [gid for gid, verdict in self.verdicts.items() if verdict])
        if is_wall.any():
            self._mark(is_wall.view(np.uint8), f"the tile property {self.property_names[0]!r}")
        if self._shaped:
            shapes = self._tile_map.tile_shapes(flipped, self._shaped)
            self._mark(shapes, _SHAPES)
            if shapes.any() and not gids.all():
                is_plain = (gids != 0) & ~among(gids, {*self.verdicts, *self._shaped})
                self.partly_shaped += [layer.name] * bool(is_plain.any())
        if layer.walls_name is None:
            return
        is_unmarked = (gids != 0) & ~among(gids, self.verdicts)
        if not is_wall.any():
            if is_unmarked.any():
                self._name(layer.walls_name, (gids != 0).view(np.uint8))
                self.artwork.add(layer.walls_name)
        elif count := np.count_nonzero(is_unmarked & ~among(gids, self._shaped)):
            self.doubts.append(
                f"{count} of the tiles of {layer.name!r} lack the property that blocks, so they "
                "are open; to block them, pass --wall all"
            )

    def _add_objects(self, layer: Layer) -> None:
        if layer.walls_name is not None:
            self._name(layer.walls_name, whole_layers(self._tile_map, [layer]))
        objects = [obj for obj in self._tile_map.objects if obj.layer is layer and _is_marked(obj)]
        if objects:
            self._mark(self._tile_map.object_shapes(objects), "collision objects")

    def _mark(self, obstacles: Obstacles, description: str) -> None:
        if obstacles.any():
            self.marked |= obstacles
            self.marks[description] = None

    def _name(self, name: str, obstacles: Obstacles) -> None:
        if obstacles.any():
            self.named[name] = settled(obstacles | self.named.get(name, obstacles))


def found_walls(tile_map: TileMap, may_have_none: bool) -> tuple[Obstacles, str]:
    """The obstacles and their description, or an error that names the options which settle it."""
    evidence, error = WallEvidence(tile_map, tile_map.layers), tile_map.source.error
    obstacles = evidence.marked
    reasons = [f"walls by {' and '.join(evidence.marks)} in every layer"] * bool(evidence.marks)
    if evidence.named:
        (name, named), *others = evidence.named.items()
        if any(not np.array_equal(named, other) for _, other in others):
            flags = " or ".join(f"--layer {shlex.quote(name)}" for name in evidence.named)
            raise error(
                f"the layers {brief(list(evidence.named))} could each be the walls, "
                f"and they differ; pass {flags}, or --wall all for everything that may block"
            )
        is_artwork = evidence.artwork == evidence.named.keys()
        both = settled(obstacles | named)
        is_refined = evidence.marks.keys() <= {_SHAPES} and (both == named).all()
        if is_artwork and not is_refined and (both != settled(obstacles)).any():
            raise error(
                f"the layer {name!r} could be the walls, or {' and '.join(evidence.marks)} could "
                f"mark them, and they differ; pass --layer {shlex.quote(name)} or --wall marked, "
                "or --wall all for both"
            )
        obstacles = both
        kind = "tiles" if is_artwork else "contents"
        reasons.append(f"walls are the {kind} of {brief(list(evidence.named))}")

    if not evidence.marks:
        _check_floor(tile_map, evidence, obstacles)
    is_declared = evidence.verdicts or any(
        layer.walls_name is not None for layer in tile_map.layers
    )
    if not (reasons or is_declared or may_have_none):
        raise _nothing_blocks(tile_map)
    if evidence.partly_shaped and not evidence.named and evidence.marks.keys() == {_SHAPES}:
        tile_map.warn(
            f"only the tiles of {brief(evidence.partly_shaped)} that have collision shapes block; "
            "pass --layer if all of a layer does, or --wall marked to confirm"
        )
    for doubt in evidence.doubts:
        tile_map.warn(doubt)
    return obstacles, ", ".join(reasons) or "nothing is marked as a wall"


def whole_layers(tile_map: TileMap, layers: list[Layer]) -> Obstacles:
    """Every tile of these layers, and every object but the ends and those marked as passable."""
    obstacles = tile_map.object_shapes(
        obj
        for obj in tile_map.objects
        if obj.layer in layers and not is_end(obj) and blocks(obj.properties) is not False
    )
    for layer in layers:
        if layer.has_tiles:
            obstacles |= tile_map.gids(layer) != 0
    return obstacles


def off_the_floor(tile_map: TileMap, layers: list[Layer], floor: Collection[int]) -> Obstacles:
    """Every cell whose topmost tile is not one of `floor`."""
    is_floor = np.zeros(tile_map.shape, bool)
    for layer in layers:
        if layer.has_tiles:
            gids = tile_map.gids(layer)
            is_floor = np.where(gids == 0, is_floor, among(gids, floor))
    return (~is_floor).view(np.uint8)


def _is_marked(obj: MapObject) -> bool:
    if (verdict := blocks(obj.properties)) is None:
        verdict = bool(
            names.WALLS.fullmatch(obj.class_name or obj.name) or (obj.tile and obj.tile.shapes)
        )
    return verdict and not is_end(obj)


def _check_floor(tile_map: TileMap, evidence: WallEvidence, obstacles: Obstacles) -> None:
    """Where only the floor is marked, the other cells may be walls or may have been left alone."""
    for name in filter(names.PASSING.fullmatch, evidence.property_names):
        floor = tile_map.tilesets.values_of(name)
        if not all(map(is_true, floor.values())):
            continue
        others = off_the_floor(tile_map, tile_map.layers, floor)
        if not others.all() and (others > obstacles & WALL).any():
            raise tile_map.source.error(
                f"some tiles are marked as {name!r}, and nothing says whether the others block; "
                f"pass --tile-property {name} if they do, or --wall all if only named layers do"
            )


def _nothing_blocks(tile_map: TileMap) -> InputError:
    used: set[int] = set()
    for layer in tile_map.layers:
        if layer.has_tiles:
            used.update(np.unique(tile_map.gids(layer)).tolist())
    layers = [layer.name for layer in tile_map.layers]
    if not layers:
        return tile_map.source.error("the map has no tile layers and no object layers")
    return tile_map.source.error(
        f"nothing says which tiles block; pass --layer with one of {brief(layers)}, "
        f"--wall with tile numbers from {brief(sorted(used))}, --tile-property or --cost-property"
    )
