"""Reads terrain costs from a numeric property of tiles and objects."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.formats.tiled.footprints import WALL
from wayout.formats.tiled.properties import number
from wayout.formats.tiled.tile_map import TileMap, among


def terrain_costs(tile_map: TileMap, name: str) -> NDArray[np.float64]:
    """Each cell's cost: that of the topmost tile or object with the property, or else 1."""

    def costs_of(values: Iterable[Any]) -> list[float]:
        costs = []
        for value in values:
            if (cost := number(value)) is None:
                raise tile_map.source.error(
                    f"the property {name!r} is {brief(value)}, which is no cost; "
                    "give --cost-property one that is a number"
                )
            costs.append(cost)
        return costs

    values = dict(sorted(tile_map.require_tilesets().values_of(name).items()))
    objects = [obj for obj in tile_map.objects if name in obj.properties]
    if not (values or objects):
        raise no_such_property(tile_map, name)
    tile_costs = np.array(costs_of(values.values()))
    costs = np.ones(tile_map.shape)
    for layer in tile_map.layers:
        if layer.has_tiles and values:
            gids = tile_map.gids(layer)
            has_cost = among(gids, values)
            costs[has_cost] = tile_costs[np.searchsorted(list(values), gids[has_cost])]
        regions = [obj for obj in objects if obj.layer is layer]
        for obj, cost in zip(
            regions, costs_of(obj.properties[name] for obj in regions), strict=True
        ):
            costs[tile_map.object_shapes([obj]) & WALL != 0] = cost
    return costs


def no_such_property(tile_map: TileMap, name: str) -> InputError:
    tiles = tile_map.tilesets.tiles.values()
    known = list(dict.fromkeys(key for tile in tiles for key in tile.properties))
    return tile_map.source.error(
        f"no tile has the property {brief(name)}; they have {brief(known)}"
    )
