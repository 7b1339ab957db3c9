"""`save`, which writes a maze only if the file will load back as the same maze."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief, warn_caller
from wayout._core.files import WriteError, write_file, writing
from wayout.formats import movingai, saved
from wayout.formats.codes import GOAL_CODE, START_CODE
from wayout.formats.drawn import text
from wayout.formats.images import pictures
from wayout.grid import access
from wayout.grid.costs import bands, is_open
from wayout.grid.model import Grid

if TYPE_CHECKING:
    from wayout.graph.model import Graph

# Each format's name, its encoder, and the highest cost that it can hold.
FORMATS = {"text": (text.encode, 9), "map": (movingai.encode, 1), "png": (pictures.encode, 9)}
_SUFFIXES = {"": "text", ".txt": "text", ".maze": "text", ".map": "map", ".png": "png"}
_SUFFIXES[saved.SUFFIX] = saved.FORMAT
_CURE = f"save it as {saved.SUFFIX}"


_RASTERS = (".tif", ".tiff", ".asc", ".npy")


def save(grid: "Grid | Graph", path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Write a grid or a graph to a file, replacing any existing file.

    The format is "wayout", "text", "map" or "png", by default chosen from the suffix. A `.wayout`
    file holds everything, with the index that `prepare` built. A `.tif`, an `.asc` or a `.npy`
    holds the costs alone, the first two with their place in the world.

    The others hold a grid's walls, costs, start and goals, and a grid that they cannot represent
    raises `InputError`. They leave movement settings such as `moves` to the options of `load`; a
    warning lists the ones that this grid will need.

    >>> import wayout
    >>> save(Grid([[1, 0, 1], [1, 3, 1]], start=(0, 0), goals=[(0, 2)]), "maze.txt")
    >>> wayout.solve(wayout.load("maze.txt")).cost
    6
    """
    if not ((isinstance(grid, Grid) or _is_graph(grid)) and isinstance(path, str | os.PathLike)):
        raise InputError(
            f"save takes a Grid or a Graph and then a path, not {brief(grid)} and {brief(path)}"
        )
    try:
        if isinstance(grid, Grid) and format is None and Path(path).suffix.lower() in _RASTERS:
            from wayout.formats.surfaces import write_raster

            write_raster(grid.costs, grid, path)
            return
        is_by_suffix = format is None and (isinstance(grid, Grid) or _has_known_suffix(path))
        name = format_of(path) if is_by_suffix else format or ""
        if isinstance(name, str) and name == saved.FORMAT:
            from wayout.formats.saved.writer import write_whole

            with writing(path) as file:
                write_whole(grid, file)
            return
        if not isinstance(grid, Grid):
            raise InputError(f"only the {saved.FORMAT} format holds a graph; {_CURE}")
        contents = access.without_edits(grid, encode, grid, name)
    except WriteError:
        raise
    except InputError as error:
        raise InputError(f"cannot save {os.fspath(path)}: {error}") from None
    write_file(path, contents)
    defaults = {
        "moves": 8 if name == "map" else 4,
        "corners": "never",
        "edge_cost": "enter",
        "cell_size": (1, 1),
        **dict.fromkeys(("hex", "staggered", "slope_cost")),
        "turn_cost": 0,
    }
    if needed := [
        f"{key}={getattr(grid, key)!r}" for key in defaults if getattr(grid, key) != defaults[key]
    ]:
        warn_caller(f"{os.fspath(path)} does not say how to move; load it with {', '.join(needed)}")


def _is_graph(space: object) -> bool:
    from wayout.graph.model import Graph

    return isinstance(space, Graph)


def _has_known_suffix(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in _SUFFIXES


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(
            f"the suffix {suffix!r} names no format; use .wayout, .txt, .map or .png, "
            f"or for the costs alone {', '.join(_RASTERS)}"
        )
    return _SUFFIXES[suffix]


def encode(grid: Grid, format: str) -> bytes:
    if not (isinstance(format, str) and format in FORMATS):
        names = ", ".join([saved.FORMAT, *FORMATS])
        raise InputError(f"there is no format {brief(format)}; choose from {names}")
    if access.thin_walls_of(grid) is not None:
        raise InputError(
            f"it has thin walls between its cells, which the {format} format cannot hold; {_CURE}"
        )
    if len(grid.shape) == 3:
        raise InputError(f"it is 3-D, which the {format} format cannot hold; {_CURE}")
    if grid.links:
        raise InputError(f"it has links, which the {format} format cannot hold; {_CURE}")
    encoder, max_cost = FORMATS[format]
    codes = _cost_codes(grid, format, max_cost)
    if grid.start in grid.goals:
        raise InputError(
            f"{grid.start} is both the start and a goal, and a cell can have one mark; {_CURE}"
        )
    notes = b""
    for cell in (*dict.fromkeys(grid.goals), *filter(None, [grid.start])):
        if format == "text" and codes[cell] > 1:
            notes += text.hidden_cost_note(cell, codes[cell])
        elif grid[cell] != 1:
            raise InputError(
                f"an end must stand on a cell of cost 1, and {cell} costs {grid[cell]}; {_CURE}"
            )
        codes[cell] = START_CODE if cell == grid.start else GOAL_CODE
    return notes + encoder(codes)


def _cost_codes(grid: Grid, format: str, max_cost: int) -> NDArray[np.uint8]:
    """Each cell's cost, with 0 for a wall."""
    stored = access.stored_costs_of(grid)
    codes = np.zeros(grid.shape, np.uint8)
    for band in bands(*grid.shape):
        costs, opens = stored[band], is_open(stored[band])
        if (
            unsupported := opens & ((costs < 1) | (costs > max_cost) | (costs != np.floor(costs)))
        ).any():
            row, col = np.argwhere(unsupported)[0].tolist()
            holds = (
                f"only the cost 1; {_CURE}, text or PNG"
                if max_cost == 1
                else f"whole costs from 1 to 9; {_CURE}"
            )
            raise InputError(
                f"cell {(band.start + row, col)} costs {costs[row, col]}, "
                f"and the {format} format holds {holds}"
            )
        np.copyto(codes[band], costs, "unsafe", where=opens)
    return codes
