"""A grid in a `.wayout` file."""

import math
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, Options, cell_size_on, check_size
from wayout.formats.saved import FORMAT
from wayout.formats.saved.index import has_index, read_index
from wayout.formats.saved.manifest import Contents, Fields, Manifest
from wayout.grid import access
from wayout.grid.arguments import cell_size_of
from wayout.grid.costs import BYTE_WALL, store
from wayout.grid.map_info import MapInfo
from wayout.grid.model import Grid
from wayout.grid.moves import CORNER_RULES, FIRST_DIAGONAL, Cell, thin_walls_agree
from wayout.grid.world import Frame

_CHOICES: dict[str, tuple[Any, ...]] = {
    "moves": (4, 8),
    "corners": CORNER_RULES,
    "edge_cost": ("enter", "mean"),
    "zero": ("wall", "free"),
}
_SETTINGS = (*_CHOICES, "cell_size")
_MOVEMENT = ("moves", "corners", "edge_cost", "cell_size")  # An index depends on these.
_FRAMES = ("frame", "pixel_frame")
_FIELDS = ("shape", *_SETTINGS, "start", *_FRAMES)
_ARRAYS = ("costs", "goals", "thin_walls", "link_cells", "link_costs")
_PICTURE, _REAL_WALLS = "notes/picture.npy", "notes/real_walls.npy"
_SIDES = (1 << FIRST_DIAGONAL) - 1


def contents_of(grid: Grid) -> Contents:
    """The caller must hold off edits until the contents are written."""
    info, costs = access.info_of(grid), access.stored_costs_of(grid)
    fields: dict[str, Any] = {name: getattr(grid, name) for name in ("shape", *_SETTINGS)}
    if grid.start is not None:
        fields["start"] = grid.start
    for name in _FRAMES:
        if (frame := getattr(info, name)) is not None:
            fields[name] = {"transform": list(map(float, frame[:6])), "crs": frame.crs}
    if info.clearance:
        fields["notes"] = {"clearance": info.clearance}

    if costs.dtype != np.uint8:  # An edit may have left them in a wider type than they need.
        costs = store(costs, zero_is_free=True)[1:-1, 1:-1]
    arrays = {"costs": costs}
    if grid.goals:
        arrays["goals"] = np.array(grid.goals, np.int32)
    if (thin_walls := access.thin_walls_of(grid)) is not None:
        arrays["thin_walls"] = thin_walls & _SIDES
    if links := grid.links:
        arrays["link_cells"] = np.array([link[:2] for link in links], np.int32)
        arrays["link_costs"] = np.array([link[2] for link in links], np.float64)

    extras = {}
    if info.picture is not None:
        extras[_PICTURE] = info.picture
    if info.real_walls is not None:
        rows, cols = grid.shape
        padded = np.unpackbits(info.real_walls, count=(rows + 2) * (cols + 2))
        extras[_REAL_WALLS] = padded.reshape(rows + 2, -1)[1:-1, 1:-1]
    index = access.index_of(grid)
    prepared = None
    if index.is_prepared:
        from wayout.grid.index.stored import index_arrays

        prepared = index_arrays(index)
    return Contents("grid", fields, arrays, extras, _movement_of(grid), prepared)


def _movement_of(grid: Grid) -> Options:
    return {name: getattr(grid, name) for name in _MOVEMENT}


@dataclass
class SavedBlueprint(Blueprint):
    """A grid as its file has it. Among costs that are bytes, `BYTE_WALL` is a wall.

    Attributes:
        settings: How to move, as arguments of `Grid`.
        prepared: The file, if it has an index.
    """

    settings: Options = field(default_factory=dict)
    thin_walls: NDArray[np.uint8] | None = None
    links: list[tuple[Cell, Cell, float]] = field(default_factory=list)
    info: MapInfo = field(default_factory=MapInfo)
    prepared: Manifest | None = None


def read_blueprint(manifest: Manifest, options: Options) -> SavedBlueprint:
    manifest.expect("grid", _FIELDS, _ARRAYS)
    archive, shape = manifest.archive, tuple(manifest.list_of("shape", int))
    if len(shape) > 2:
        raise manifest.too_new(f"a grid of {len(shape)} dimensions")
    settings = {name: manifest.choice(name, choices) for name, choices in _CHOICES.items()}
    if len(shape) < 2 or min(shape) < 1 or math.prod(shape) > archive.size("costs.npy"):
        raise manifest.wrong("shape")
    check_size(archive.source, options, *shape)
    try:
        settings["cell_size"] = cell_size_of(manifest.floats("cell_size", 2))
    except InputError:
        raise manifest.wrong("cell_size") from None

    costs = manifest.array("costs", shape, np.uint8, np.float32, np.float64, is_per_cell=True)
    least = costs.min()  # It is NaN if any cost is.
    if not (least >= 0 if settings["zero"] == "free" else least > 0):
        raise archive.damaged(f"a cell costs {least}")
    blueprint = SavedBlueprint(costs, moves=settings["moves"], settings=settings)
    if "start" in manifest:
        row, col = blueprint.start = tuple(manifest.list_of("start", int, 2))
        if not (0 <= row < shape[0] and 0 <= col < shape[1]):
            raise manifest.wrong("start")
    if "goals" in manifest.arrays:
        blueprint.goals = list(map(tuple, _cells(manifest, "goals", (None, 2), shape)))
    if "thin_walls" in manifest.arrays:
        walls = manifest.array("thin_walls", shape, np.uint8, is_per_cell=True)
        if walls.max() > _SIDES or not thin_walls_agree(walls):
            raise archive.damaged("its thin walls differ from one side to the other")
        blueprint.thin_walls = walls
    if "link_cells" in manifest.arrays or "link_costs" in manifest.arrays:
        blueprint.links = _links(manifest, shape)
    blueprint.info = _info(manifest, shape)
    blueprint.prepared = manifest if has_index(manifest) else None
    return blueprint


def _cells(manifest: Manifest, name: str, form: tuple[Any, ...], shape: tuple[int, ...]) -> Any:
    cells = manifest.array(name, form, np.int32)
    if ((cells < 0) | (cells >= shape)).any():
        raise manifest.archive.damaged(f"{name}.npy has a cell outside the grid")
    return cells.tolist()


def _links(manifest: Manifest, shape: tuple[int, ...]) -> list[tuple[Cell, Cell, float]]:
    ends = [tuple(map(tuple, pair)) for pair in _cells(manifest, "link_cells", (None, 2, 2), shape)]
    costs = manifest.array("link_costs", (len(ends),), np.float64)
    if not ((costs >= 0) & (costs < np.inf)).all():
        raise manifest.archive.damaged("a link's cost is negative or not finite")
    if len(set(ends)) < len(ends) or any(tail == head for tail, head in ends):
        raise manifest.archive.damaged("a link is listed twice, or joins a cell to itself")
    return [(tail, head, cost) for (tail, head), cost in zip(ends, costs.tolist(), strict=True)]


def _info(manifest: Manifest, shape: tuple[int, ...]) -> MapInfo:
    archive, notes = manifest.archive, manifest.part("notes")
    known: dict[str, Any] = {
        name: _frame(manifest.part(name)) for name in _FRAMES if name in manifest
    }
    if "clearance" in notes:
        known["clearance"] = notes.get("clearance", str)
        if not known["clearance"].isprintable():  # Messages quote it.
            raise notes.wrong("clearance")
    if _PICTURE in archive.names:
        known["picture"] = archive.array(_PICTURE, [np.uint8], (*shape, 3), is_per_cell=True)
    if _REAL_WALLS in archive.names:
        walls = archive.array(_REAL_WALLS, [np.uint8], shape, is_per_cell=True)
        known["real_walls"] = np.packbits(np.pad(walls, 1, constant_values=1))
    return MapInfo(Path(archive.source.name).name, **known)


def _frame(fields: Fields) -> Frame:
    fields.refuse_others(("transform", "crs"))
    a, b, c, d, e, f = fields.floats("transform", 6)
    if not 0 < abs(a * e - b * d) < math.inf:  # This is a cell's area.
        raise fields.wrong("transform")
    return Frame(a, b, c, d, e, f, fields.get("crs", str))


def build_grid(source: Source, blueprint: SavedBlueprint, options: Options) -> Grid:
    """The grid, with the caller's options in place of the file's settings and ends."""
    settings = blueprint.settings | {name: options[name] for name in _SETTINGS if name in options}
    try:
        if isinstance(size := settings["cell_size"], str) and size == "map":
            settings["cell_size"] = cell_size_on(blueprint.info.frame, settings["moves"])
        grid = Grid(_with_walls_marked(blueprint.costs), **settings)
        access.set_info(grid, blueprint.info)
        access.restore_ends(grid, blueprint.start, blueprint.goals)
        for name in ("start", "goals"):
            if name in options:
                setattr(grid, name, options[name])
    except InputError as error:
        raise source.error(str(error)) from None
    if blueprint.thin_walls is not None:
        access.add_thin_walls(grid, blueprint.thin_walls)
    access.restore_links(grid, blueprint.links)
    if _has_new_walls(grid, blueprint):  # As after an edit, the picture no longer shows the map.
        access.set_info(grid, blueprint.info._replace(picture=None, real_walls=None))
    rows, cols = grid.shape
    grid.reading = f"{FORMAT}, {rows}x{cols}: {grid.moves} moves"
    grid.reading += ", thin walls" * (blueprint.thin_walls is not None)
    grid.reading += ", links" * bool(blueprint.links)
    if blueprint.prepared is not None:
        grid.reading += _take_index(grid, blueprint, blueprint.prepared)
    return grid


def _take_index(grid: Grid, blueprint: SavedBlueprint, manifest: Manifest) -> str:
    """Give the grid the file's index if it still fits, and say what happened."""
    movement = _movement_of(grid)
    changed = [name for name, value in movement.items() if value != blueprint.settings[name]]
    for name in changed + ["zero"] * _has_new_walls(grid, blueprint):
        return f", without its index, which is for {name}={blueprint.settings[name]!r}"
    from wayout.grid.index.stored import restore_index

    restore = partial(restore_index, access.board_of(grid), access.index_of(grid))
    return ", prepared" * read_index(manifest, movement, restore)


def _with_walls_marked(costs: NDArray[Any]) -> NDArray[Any]:
    """The costs as `Grid` takes them. Infinity is a wall already, but `BYTE_WALL` is not."""
    return np.ma.MaskedArray(costs, costs == BYTE_WALL) if costs.dtype == np.uint8 else costs


def _has_new_walls(grid: Grid, blueprint: SavedBlueprint) -> bool:
    """Whether the option `zero` has turned free cells into walls."""
    return grid.zero != blueprint.settings["zero"] and not blueprint.costs.all()
