"""The walls that the options `layer`, `tile_property` and `wall` ask for."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from wayout._core.errors import brief
from wayout.formats.builder import Options
from wayout.formats.tiled import names
from wayout.formats.tiled.costs import no_such_property
from wayout.formats.tiled.footprints import Obstacles
from wayout.formats.tiled.found_walls import WallEvidence, off_the_floor, whole_layers
from wayout.formats.tiled.layers import Layer
from wayout.formats.tiled.properties import is_true, number
from wayout.formats.tiled.tile_map import TileMap, among
from wayout.formats.tiled.words import listed, words_of


def given_walls(tile_map: TileMap, options: Options) -> tuple[Obstacles, str]:
    """The obstacles and their description. With another option, `layer` says where to look."""
    given = [str(name) for name in listed(options.get("layer", []))]
    layers = _layers_called(tile_map, given) if given else tile_map.layers
    if "tile_property" not in options and "wall" not in options:
        kind = "tiles" if all(layer.has_tiles for layer in layers) else "contents"
        return whole_layers(tile_map, layers), f"walls are the {kind} of {brief(given)}"

    obstacles, reasons = tile_map.no_obstacles(), []
    if (wanted := options.get("tile_property")) is not None:
        obstacles |= _by_property(tile_map, layers, str(wanted))
        reasons.append(f"the tile property {wanted!r}")
    if "wall" in options:
        words = words_of(options["wall"])
        if words in (["marked"], ["all"]):
            evidence = WallEvidence(tile_map, layers)
            obstacles |= evidence.marked if words == ["marked"] else evidence.everything()
            reasons.append("what is marked" + " or named" * (words == ["all"]) + " as blocking")
        else:
            obstacles |= _by_number(tile_map, layers, words)
            reasons.append(f"the tile numbers {','.join(words)}")
    where = brief(given) if given else "every layer"
    return obstacles, f"walls by {' and '.join(reasons)} in {where}"


def _layers_called(tile_map: TileMap, given: list[str]) -> list[Layer]:
    chosen: set[Layer] = set()
    for name in given:
        # A layer's own name outranks a group's.
        found = [layer for layer in tile_map.layers if layer.name == name]
        found = found or [layer for layer in tile_map.layers if layer.is_called(name)]
        if not found:
            known = [layer.name for layer in tile_map.layers]
            raise tile_map.source.error(
                f"there is no layer {brief(name)}; give --layer one of {brief(known)}"
            )
        chosen.update(found)
    return [layer for layer in tile_map.layers if layer in chosen]


def _by_number(tile_map: TileMap, layers: list[Layer], words: list[str]) -> Obstacles:
    if not (words and all(re.fullmatch(r"[0-9]{1,9}", word) for word in words)):
        raise tile_map.source.error(
            f"--wall takes tile numbers such as 2,5, or marked or all, not {brief(','.join(words))}"
        )
    numbers = set(map(int, words))
    is_wall, is_empty = np.zeros(tile_map.shape, bool), np.ones(tile_map.shape, bool)
    for layer in layers:
        if layer.has_tiles:
            gids = tile_map.gids(layer)
            is_wall |= among(gids, numbers - {0})
            is_empty &= gids == 0
    if 0 in numbers:
        is_wall |= is_empty
    obstacles = is_wall | tile_map.object_shapes(
        obj for obj in tile_map.objects if obj.layer in layers and obj.gid in numbers
    )
    if not obstacles.any():
        tile_map.warn(
            f"no cell has the tile numbers {','.join(words)}; "
            "a tile's number is its ID plus its tileset's firstgid"
        )
    return obstacles


def _by_property(tile_map: TileMap, layers: list[Layer], wanted: str) -> Obstacles:
    """`wanted` is the name of a property that is true or false, or else NAME=VALUE."""
    tilesets = tile_map.require_tilesets()
    name, equals, target = (wanted, "", "") if tilesets.values_of(wanted) else wanted.partition("=")
    values = tilesets.values_of(name)
    objects = [obj for obj in tile_map.objects if name in obj.properties and obj.layer in layers]
    every_value = [*values.values(), *(obj.properties[name] for obj in objects)]
    if not every_value:
        raise no_such_property(tile_map, name)
    is_passing = not equals and bool(names.PASSING.fullmatch(name))
    if is_passing and values and all(map(is_true, every_value)):
        return off_the_floor(tile_map, layers, values)

    def is_wall(value: Any) -> bool:
        return _key(value) == _key(target) if equals else is_true(value) != is_passing

    obstacles = tile_map.object_shapes(obj for obj in objects if is_wall(obj.properties[name]))
    blocking = [gid for gid, value in values.items() if is_wall(value)]
    for layer in layers:
        if layer.has_tiles:
            obstacles |= among(tile_map.gids(layer), blocking)
    if equals and not any(map(is_wall, every_value)):
        raise tile_map.source.error(
            f"no tile has {wanted}; give --tile-property one of {brief(_distinct(every_value))}"
        )
    if not (equals or is_passing or names.BLOCKING.fullmatch(name)):
        kinds = _distinct(filter(is_true, every_value))
        is_flag = set(kinds) <= {"true", "yes"} or (len(kinds) == 1 and not obstacles.all())
        if not is_flag and set(kinds) != {"true", "1"}:
            raise tile_map.source.error(
                f"the property {name!r} is not true or false, but {brief(kinds)}; pass "
                f"--cost-property {name} for costs, or --tile-property {name}=VALUE for walls"
            )
    return obstacles


def _key(value: Any) -> str:
    """A spelling that is the same for equal values from TMX, JSON and the command line."""
    return str(value).lower() if (amount := number(value)) is None else f"{amount:.15g}"


def _distinct(values: Iterable[Any]) -> list[str]:
    return sorted(set(map(_key, values)))
