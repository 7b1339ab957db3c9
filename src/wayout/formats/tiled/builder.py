"""Builds a grid from a Tiled map: its walls, its costs, its start and its goals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MapBlueprint, MazeBuilder, Options
from wayout.formats.documents import explaining_damage
from wayout.formats.tiled.costs import terrain_costs
from wayout.formats.tiled.documents import is_tiled
from wayout.formats.tiled.ends import goals_among, starts_among
from wayout.formats.tiled.footprints import WALL, settled, thin_walls_of
from wayout.formats.tiled.found_walls import found_walls
from wayout.formats.tiled.given_walls import given_walls
from wayout.formats.tiled.objects import MapObject
from wayout.formats.tiled.tile_map import TileMap
from wayout.formats.tiled.words import listed
from wayout.grid.moves import Cell


class TiledMazeBuilder(MazeBuilder):
    """Reads TMX or JSON. Walls are marked tiles and objects, or the contents of a layer."""

    name = "tiled"
    suffixes = (".tmx", ".tmj")
    options = ("layer", "tile_property", "cost_property", "wall")

    def recognises(self, source: Source) -> bool:
        return is_tiled(source.text)

    def read(self, source: Source, options: Options) -> Blueprint:
        with explaining_damage(source, "map", "Tiled"), np.errstate(all="raise", under="ignore"):
            return _read(source, options)


def _read(source: Source, options: Options) -> Blueprint:
    tile_map = TileMap(source, options)
    cost_property = options.get("cost_property")
    if listed(options.get("layer", [])) or options.keys() & {"tile_property", "wall"}:
        obstacles, reading = given_walls(tile_map, options)
    else:
        obstacles, reading = found_walls(tile_map, may_have_none=cost_property is not None)
    obstacles = settled(obstacles)
    is_open = obstacles & WALL == 0
    costs: NDArray[Any] = is_open
    if cost_property is not None:
        if "layer" in options and not is_open.any():
            raise source.error(
                "--layer names the walls, and these cover the map; "
                "leave it out, as --cost-property reads every layer"
            )
        costs = np.where(is_open, terrain_costs(tile_map, str(cost_property)), np.inf)
        is_open = np.isfinite(costs)
        reading += f", costs by the property {cost_property!r}"
    if (thin_walls := thin_walls_of(obstacles)) is not None:
        reading += ", thin walls where a shape passes between cells"
    lattice = tile_map.staggering.lattice if tile_map.staggering else None
    if lattice:
        reading += f", {lattice.tiling} {lattice.layout}"
        for name in options.keys() & {"hex", "staggered"}:
            reading += f", but searched as {name} {options[name]}"
    if tile_map.first_tile:
        reading += ", cell (0, 0) is the tile at x {1}, y {0}".format(*tile_map.first_tile)

    def open_cells(objects: list[MapObject]) -> list[Cell]:
        rows, cols = tile_map.shape
        return [
            (row, col)
            for row, col in map(tile_map.cell_of, objects)
            if 0 <= row < rows and 0 <= col < cols and is_open[row, col]
        ]

    starts = open_cells(starts_among(tile_map.objects))
    goals = open_cells(goals_among(tile_map.objects))
    reading += ", start at its object" * (len(starts) == 1) + ", goal at its object" * bool(goals)
    return MapBlueprint(
        costs,
        starts[0] if len(starts) == 1 else None,
        goals,
        reading=reading,
        warnings=list(tile_map.warnings),
        thin_walls=thin_walls,
        pixel_frame=tile_map.frame,
        lattice=lattice,
    )
