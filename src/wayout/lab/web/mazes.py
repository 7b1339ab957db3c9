"""Converts grids to and from the messages that the page uses."""

from typing import Any

import numpy as np

from wayout._core.errors import InputError, LimitError
from wayout.grid import access
from wayout.grid.arguments import cell_within
from wayout.grid.costs import BYTE_WALL
from wayout.grid.model import Grid
from wayout.grid.moves import thin_walls_agree
from wayout.lab.web.wire import field

MAX_CELLS = 1 << 22
MAX_SIDE = 1 << 14  # The largest canvas side that browsers support.
MAX_GOALS_OR_LINKS = 10_000  # Applies to each separately.


def fits(rows: int, cols: int) -> bool:
    return rows * cols <= MAX_CELLS and max(rows, cols) <= MAX_SIDE


def check_size(rows: int, cols: int) -> None:
    if not fits(rows, cols):
        raise LimitError(
            f"{rows}x{cols} is past the page's limit of {MAX_CELLS:,} cells, and {MAX_SIDE:,} "
            "to a side; crop the map, or have wayout solve draw it as a .png"
        )


def lacked_by_page(grid: Grid) -> list[str]:
    lacks = {
        "3-D grids": len(grid.shape) == 3,
        "staggered maps": grid.staggered,
        "elevation": grid.elevation is not None,
        "turn costs": grid.turn_cost,
        "maps in degrees": access.board_of(grid).movement.row_lengths is not None,
    }
    return [name for name in lacks if lacks[name]]


def can_show(grid: Grid) -> bool:
    return not lacked_by_page(grid) and fits(*grid.shape)


def check_grid(grid: Grid) -> None:
    if lacked := lacked_by_page(grid):
        raise InputError(f"the lab in a browser has no {lacked[0]}; have wayout solve draw a .png")
    check_size(*grid.shape)


def to_message(grid: Grid, name: str) -> dict[str, Any]:
    """The grid as a message. A wall is 255 if the costs are bytes, or infinity if floats."""
    check_grid(grid)
    return {
        "name": name,
        "rows": grid.shape[0],
        "cols": grid.shape[1],
        "costs": access.stored_costs_of(grid),
        "thinWalls": access.thin_walls_of(grid),
        "start": grid.start,
        "goals": grid.goals,
        "links": grid.links,
        "moves": grid.moves,
        "hex": grid.hex,
        "transform": grid.transform,
        "crs": grid.crs,
        "corners": grid.corners,
        "edgeCost": grid.edge_cost,
        "cellSize": grid.cell_size,
    }


def from_message(maze: Any) -> Grid:
    """The grid that a request describes."""
    shape = rows, cols = field(maze, "rows", int), field(maze, "cols", int)
    check_size(rows, cols)
    costs, goals, links = (
        field(maze, "costs", np.ndarray),
        field(maze, "goals", list),
        field(maze, "links", list),
    )
    thin_walls = field(maze, "thinWalls", np.ndarray | None)
    if min(shape) < 1 or any(
        part.size != rows * cols for part in (costs, thin_walls) if part is not None
    ):
        raise InputError(f"the request's cells do not make a maze of {rows}x{cols}")
    if max(len(goals), len(links)) > MAX_GOALS_OR_LINKS:
        raise LimitError(f"the page takes at most {MAX_GOALS_OR_LINKS:,} exits, and as many links")
    if costs.dtype == np.uint8:
        costs = np.ma.masked_equal(costs, BYTE_WALL)
    grid = Grid(
        costs.reshape(shape),
        moves=field(maze, "moves", int),
        corners=field(maze, "corners", str),
        edge_cost=field(maze, "edgeCost", str),
        cell_size=field(maze, "cellSize", list),
        hex=field(maze, "hex", str | None),
        transform=field(maze, "transform", list | None),
        crs=field(maze, "crs", str | None),
        zero="free",
        start=field(maze, "start", list),
        goals=goals,
    )
    if thin_walls is not None:
        access.require_squares(grid, "a maze with thin walls")
        access.add_thin_walls(grid, _checked_symmetric(thin_walls.reshape(shape)))
    for link in links:
        if not (isinstance(link, list) and len(link) == 3):
            raise InputError("a link is two cells and a cost")
        if all(grid[cell_within(grid.shape, end, "link's end")] < np.inf for end in link[:2]):
            grid.link(link[0], link[1], link[2], both_ways=False)
    return grid


def _checked_symmetric(walls: Any) -> Any:
    """Check that each thin wall blocks both directions, as the search kernels assume."""
    if walls.dtype != np.uint8 or not thin_walls_agree(walls):
        raise InputError("the request's thin walls differ from one side to the other")
    return walls
