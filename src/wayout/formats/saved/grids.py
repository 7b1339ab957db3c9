"""Reads and checks a grid in a `.wayout` file."""

import math
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, Options, check_size
from wayout.formats.saved import FORMAT
from wayout.formats.saved.grid_contents import (
    ARRAYS,
    BASE_COSTS,
    CHOICES,
    COST_TYPES,
    FIELDS,
    FRAMES,
    PICTURE,
    RARE_CHOICES,
    REAL_WALLS,
    SETTINGS,
    SIDES,
    TILINGS,
    movement_of,
)
from wayout.formats.saved.index import has_index, read_index
from wayout.formats.saved.manifest import Fields, Manifest
from wayout.grid import access
from wayout.grid.arguments import cell_size_of
from wayout.grid.costs import BYTE_WALL, size_in_words, store
from wayout.grid.edit.inflation import Inflation
from wayout.grid.map_info import MapInfo
from wayout.grid.model import Grid
from wayout.grid.moves import Cell, thin_walls_agree
from wayout.grid.slopes import SlopeTable
from wayout.grid.world import Frame


@dataclass
class SavedBlueprint(Blueprint):
    """A grid as its file has it. Among costs that are bytes, `BYTE_WALL` is a wall.

    Attributes:
        settings: How to move, as arguments of `Grid`.
        prepared: The file, if it has an index.
    """

    settings: Options = field(default_factory=dict)
    elevation: NDArray[Any] | None = None
    slope_factors: NDArray[np.float64] | None = None
    thin_walls: NDArray[np.uint8] | None = None
    links: list[tuple[Cell, Cell, float]] = field(default_factory=list)
    info: MapInfo = field(default_factory=MapInfo)
    prepared: Manifest | None = None


def read_blueprint(manifest: Manifest, options: Options) -> SavedBlueprint:
    manifest.expect("grid", FIELDS, ARRAYS)
    archive, shape = manifest.archive, tuple(manifest.list_of("shape", int))
    if len(shape) > 3:
        raise manifest.too_new(f"a grid of {len(shape)} dimensions")
    settings = {name: manifest.choice(name, choices) for name, choices in CHOICES.items()}
    if len(shape) < 2 or min(shape) < 1 or math.prod(shape) > archive.size("costs.npy"):
        raise manifest.wrong("shape")
    check_size(archive.source, options, *shape)
    for name in filter(manifest.__contains__, RARE_CHOICES):
        settings[name] = manifest.choice(name, RARE_CHOICES[name])
    if "turn_cost" in manifest:
        settings["turn_cost"] = manifest.number("turn_cost")
    try:
        is_by_row = manifest.is_equal("cell_size", "map")
        sides = () if is_by_row else manifest.floats("cell_size", len(shape))
        settings["cell_size"] = "map" if is_by_row else cell_size_of(sides, len(shape))
    except InputError:
        raise manifest.wrong("cell_size") from None

    costs = manifest.array("costs", shape, *COST_TYPES, is_per_cell=True)
    least = costs.min()  # It is NaN if any cost is.
    if not (least >= 0 if settings["zero"] == "free" else least > 0):
        raise archive.damaged(f"a cell costs {least}")
    blueprint = SavedBlueprint(costs, moves=settings["moves"], settings=settings)
    if "start" in manifest:
        blueprint.start = start = tuple(manifest.list_of("start", int, len(shape)))
        if not all(0 <= number < size for number, size in zip(start, shape, strict=True)):
            raise manifest.wrong("start")
    if "goals" in manifest.arrays:
        blueprint.goals = list(map(tuple, _cells(manifest, "goals", (None, len(shape)), shape)))
    if "thin_walls" in manifest.arrays:
        walls = manifest.array("thin_walls", shape, np.uint8, is_per_cell=True)
        if walls.ndim > 2 or walls.max() > SIDES or not thin_walls_agree(walls):
            raise archive.damaged("its thin walls differ from one side to the other")
        blueprint.thin_walls = walls
    if "link_cells" in manifest.arrays or "link_costs" in manifest.arrays:
        blueprint.links = _links(manifest, shape)
    _read_slopes(manifest, blueprint, shape)
    blueprint.info = _info(manifest, shape)
    blueprint.prepared = manifest if has_index(manifest) else None
    return blueprint


def _read_slopes(manifest: Manifest, blueprint: SavedBlueprint, shape: tuple[int, ...]) -> None:
    kind = blueprint.settings.get("slope_cost")
    has_arrays = "elevation" in manifest.arrays, "slope_factors" in manifest.arrays
    if has_arrays != (kind is not None, kind == "table"):
        raise manifest.archive.damaged("its slope_cost does not go with its arrays")
    if kind is not None:
        heights = manifest.array("elevation", shape, np.float32, np.float64, is_per_cell=True)
        blueprint.elevation = heights
    if kind == "table":
        factors = manifest.array("slope_factors", (*shape, None), np.float64)
        if not (factors >= 0).all():
            raise manifest.archive.damaged("a slope's factor is negative or NaN")
        blueprint.slope_factors = factors


def _cells(manifest: Manifest, name: str, form: tuple[Any, ...], shape: tuple[int, ...]) -> Any:
    cells = manifest.array(name, form, np.int32)
    if ((cells < 0) | (cells >= shape)).any():
        raise manifest.archive.damaged(f"{name}.npy has a cell outside the grid")
    return cells.tolist()


def _links(manifest: Manifest, shape: tuple[int, ...]) -> list[tuple[Cell, Cell, float]]:
    pairs = _cells(manifest, "link_cells", (None, 2, len(shape)), shape)
    ends = [tuple(map(tuple, pair)) for pair in pairs]
    costs = manifest.array("link_costs", (len(ends),), np.float64)
    if not ((costs >= 0) & (costs < np.inf)).all():
        raise manifest.archive.damaged("a link's cost is negative or not finite")
    if len(set(ends)) < len(ends) or any(tail == head for tail, head in ends):
        raise manifest.archive.damaged("a link is listed twice, or joins a cell to itself")
    return [(tail, head, cost) for (tail, head), cost in zip(ends, costs.tolist(), strict=True)]


def _info(manifest: Manifest, shape: tuple[int, ...]) -> MapInfo:
    archive, notes = manifest.archive, manifest.part("notes")
    known: dict[str, Any] = {
        name: _frame(manifest.part(name)) for name in FRAMES if name in manifest
    }
    if "clearance" in notes:
        known["clearance"] = notes.get("clearance", str)
        if not known["clearance"].isprintable():  # Messages quote it.
            raise notes.wrong("clearance")
    if "inflation" in notes and "clearance" in notes:
        known["inflation"] = _inflation(manifest, notes.part("inflation"), shape)
    if PICTURE in archive.names and len(shape) == 2:
        known["picture"] = archive.array(PICTURE, [np.uint8], (*shape, 3), is_per_cell=True)
    if REAL_WALLS in archive.names:
        walls = archive.array(REAL_WALLS, [np.uint8], shape, is_per_cell=True)
        known["real_walls"] = np.packbits(np.pad(walls, 1, constant_values=1))
    return MapInfo(Path(archive.source.name).name, **known)


def _inflation(manifest: Manifest, fields: Fields, shape: tuple[int, ...]) -> Inflation:
    radius, sides = fields.number("radius"), fields.floats("cell_size", len(shape))
    if not 1e-100 <= min(sides) <= max(sides) <= 1e100:
        raise fields.wrong("cell_size")
    if "fade_to" not in fields:
        return Inflation(radius, None, tuple(sides))
    costs = manifest.archive.array(BASE_COSTS, COST_TYPES, shape, is_per_cell=True)
    if not (fields.number("fade_to") > radius and costs.min() >= 0):
        raise fields.wrong("fade_to")
    base_costs = store(_with_walls_marked(costs), zero_is_free=True)
    return Inflation(radius, fields.number("fade_to"), tuple(sides), base_costs)


def _frame(fields: Fields) -> Frame:
    fields.refuse_others(("transform", "crs"))
    a, b, c, d, e, f = fields.floats("transform", 6)
    if not 0 < abs(a * e - b * d) < math.inf:  # This is a cell's area.
        raise fields.wrong("transform")
    return Frame(a, b, c, d, e, f, fields.get("crs", str))


def build_grid(source: Source, blueprint: SavedBlueprint, options: Options) -> Grid:
    """The grid, with the caller's options in place of the file's settings and ends."""
    settings = blueprint.settings | {name: options[name] for name in SETTINGS if name in options}
    try:
        if blueprint.slope_factors is not None and "slope_cost" not in options:
            for name in options.keys() & {"moves", "cell_size", "hex", "staggered", "elevation"}:
                if name == "elevation" or options[name] != blueprint.settings.get(name):
                    raise InputError(
                        f"its slope factors are for its own {name}; pass slope_cost too"
                    )
            settings["slope_cost"] = SlopeTable(blueprint.slope_factors)
        if "elevation" in options and "cell_size" not in options and blueprint.elevation is None:
            is_unset = np.all(np.asarray(settings.get("cell_size"), object) == 1)
            settings["cell_size"] = None if is_unset else settings["cell_size"]
        settings["elevation"] = options.get("elevation", blueprint.elevation)
        grid = Grid(_with_walls_marked(blueprint.costs), **settings, transform=blueprint.info.frame)
        if blueprint.links and grid.turn_cost:
            raise InputError("it has links, so it cannot have a turn cost")
        if blueprint.thin_walls is not None:
            access.add_thin_walls(grid, blueprint.thin_walls)
        access.set_info(grid, blueprint.info)
        access.restore_ends(grid, blueprint.start, blueprint.goals)
        for name in ("start", "goals"):
            if name in options:
                setattr(grid, name, options[name])
    except InputError as error:
        raise source.error(str(error)) from None
    access.restore_links(grid, blueprint.links)
    if _has_new_walls(grid, blueprint):  # As after an edit, the picture no longer shows the map.
        access.set_info(grid, blueprint.info._replace(picture=None, real_walls=None))
    grid.reading = f"{FORMAT}, {size_in_words(grid.shape)}: {grid.moves} moves"
    grid.reading += "".join(f", {name} {settings[name]}" for name in TILINGS if name in settings)
    grid.reading += ", slopes" * (grid.slope_cost is not None) + ", turn cost" * bool(
        grid.turn_cost
    )
    grid.reading += ", thin walls" * (blueprint.thin_walls is not None)
    grid.reading += ", links" * bool(blueprint.links)
    if blueprint.prepared is not None:
        has_new_slopes = not options.keys().isdisjoint(("elevation", "slope_cost"))
        grid.reading += _take_index(grid, blueprint, blueprint.prepared, has_new_slopes)
    return grid


def _take_index(
    grid: Grid, blueprint: SavedBlueprint, manifest: Manifest, has_new_slopes: bool
) -> str:
    """Give the grid the file's index if it still fits, and say what happened."""
    movement = movement_of(grid)
    if has_new_slopes:
        return ", without its index, which is for other slopes"
    saved = blueprint.settings
    changed = [
        name for name in SETTINGS if name != "zero" and movement.get(name) != saved.get(name)
    ]
    for name in changed + ["zero"] * _has_new_walls(grid, blueprint):
        return f", without its index, which is for {name}={saved.get(name)!r}"
    from wayout.grid.index.stored import restore_index

    restore = partial(restore_index, access.board_of(grid), access.index_of(grid))
    return ", prepared" * read_index(manifest, movement, restore)


def _with_walls_marked(costs: NDArray[Any]) -> NDArray[Any]:
    """The costs as `Grid` takes them. Infinity is a wall already, but `BYTE_WALL` is not."""
    return np.ma.MaskedArray(costs, costs == BYTE_WALL) if costs.dtype == np.uint8 else costs


def _has_new_walls(grid: Grid, blueprint: SavedBlueprint) -> bool:
    """Whether the option `zero` has turned free cells into walls."""
    return grid.zero != blueprint.settings["zero"] and not blueprint.costs.all()
