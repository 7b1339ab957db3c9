"""Options that adapt a loaded map: its units, its links, and the size of the moving agent."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.cli import options
from wayout.cli.output import say
from wayout.grid import access
from wayout.grid.arguments import amount, cells_within, footprint_of
from wayout.grid.edit.inflation import Inflation, checked_fade
from wayout.grid.lattice import LAYOUTS
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.grid.options import sides_in_map_units
from wayout.grid.world import cell_size_on


def add_options(parser: ArgumentParser, world: bool) -> None:
    add = parser.add_argument_group("fitting the map to the job").add_argument
    if world:
        add(
            "--world",
            action="store_true",
            default=False,
            help="every place is X,Y in map units, such as metres",
        )
        add("--nearest-open", action="store_true", help="move an end that is in a wall out of it")
    add(
        "--radius", type=options.amount, help="keep this far from walls, in map units or else cells"
    )
    add(
        "--fade-to",
        type=options.amount,
        metavar="DISTANCE",
        help="make cells nearer a wall than this dearer, so that a path keeps to the middle",
    )
    add(
        "--agent", type=_size, metavar="N|RxC", help="move a unit of this size by its top left cell"
    )
    for name, what in (
        ("--link", "a portal between two places"),
        ("--one-way", "a one-way portal"),
    ):
        add(name, type=_link, action="append", metavar="R,C:R,C[:COST]", help=f"{what}; repeat it")
    add("--edge-cost", choices=["enter", "mean"], help="pay for the cell entered, or for both")
    add(
        "--cell-size",
        type=_cell_size,
        metavar="map|N|HxW",
        help="make costs go with length in map units; map takes the file's own size",
    )
    add("--hex", choices=LAYOUTS, help="the cells are hexagons, with these rows or columns shifted")
    add("--staggered", choices=LAYOUTS, help="the same for the diamonds of an isometric map")
    add(
        "--elevation",
        metavar="FILE",
        help="heights, for walking times by Tobler's function; if it is the map, cells cost 1",
    )
    add("--turn-cost", type=options.amount, metavar="COST", help="the cost of a 90 degree turn")


def _size(text: str) -> Any:
    if not re.fullmatch(r"[1-9]\d{0,8}([x,][1-9]\d{0,8}){0,2}", text.lower()):
        raise ArgumentTypeError(f"{text!r} is not a size; write 2, or 2x3 for rows and columns")
    sides = tuple(map(int, re.split("[x,]", text.lower())))
    return sides[0] if len(sides) == 1 else sides


def _cell_size(text: str) -> Any:
    if text == "map":
        return text
    sides = tuple(map(options.amount, re.split("[x,]", text.lower())))
    return sides[0] if len(sides) == 1 else sides


def _link(text: str) -> tuple[Any, Any, float]:
    parts = text.split(":")
    if len(parts) not in (2, 3):
        raise ArgumentTypeError(f"{text!r} is not a link; write R,C:R,C or R,C:R,C:COST")
    cost = options.amount(parts[2]) if parts[2:] else 1.0
    return options.place(parts[0]), options.place(parts[1]), cost


def cell_at(place: Any, grid: Grid | None, arguments: Namespace) -> Cell:
    """Convert a position from the command line to a cell. `grid` is needed unless it is one."""
    if isinstance(place, str) and grid is not None:
        first, *others = cells_at([place], grid, arguments)
        if others:
            raise InputError(f"{place} has {len(others) + 1:,} cells, and one is needed here")
        return first
    if arguments.world and grid is not None:
        return tuple(grid.to_cell(place))
    if not all(type(number) is int for number in place):
        raise InputError(
            f"{','.join(map(str, place))} is not a cell; write ROW,COL in whole numbers"
            + ", or add --world for X,Y in map units" * (arguments.world is not None)
        )
    return place  # type: ignore[no-any-return]


def cells_at(places: Sequence[Any], grid: Grid, arguments: Namespace) -> list[Cell]:
    """The same for several, each of which may be a GeoJSON file of many."""
    cells: list[Cell] = []
    for place in places:
        if isinstance(place, str):
            from wayout.formats.geojson_places import cells_in_file

            options.refuse_to_overwrite_any(arguments, place)
            cells += cells_in_file(Source.read(place), grid)
        else:
            cells.append(cell_at(place, grid, arguments))
    return cells


def add_avoid(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--avoid",
        action="append",
        metavar="R,C",
        help="a cell or a .geojson to keep off; repeat it",
    )


def cells_to_avoid(grid: Grid, arguments: Namespace, starts: Sequence[Any]) -> list[Cell] | None:
    """With --agent, every place at which the unit would cover a cell that --avoid names."""
    if not arguments.avoid:
        return None
    cells = cells_at(arguments.avoid, grid, arguments)
    if not arguments.agent:
        return cells
    size = np.minimum(footprint_of(arguments.agent, len(grid.shape)), grid.shape)
    places: list[Cell] = []
    for cell in cells_within(grid.shape, cells, "avoid").tolist():
        covering = list(product(*map(range, np.maximum(cell - size + 1, 0), np.add(cell, 1))))
        if set(starts).isdisjoint(covering):  # Otherwise the cell is under the unit itself.
            places += covering
    return places


def ends_at(places: Sequence[Any], grid: Grid, arguments: Namespace) -> list[Cell]:
    """The same for starts or goals, which --nearest-open may move."""
    cells = cells_at(places, grid, arguments)
    return [moved_out_of_walls(cell, grid, arguments) for cell in cells]


def moved_out_of_walls(cell: Cell, grid: Grid, arguments: Namespace) -> Cell:
    nearest = grid.nearest_open(cell) if arguments.nearest_open else cell
    if nearest != cell:
        say(f"{cell} is not open, so {nearest} is used")
    return nearest


def _inflation(grid: Grid, arguments: Namespace) -> Inflation:
    frame, movement = access.info_of(grid).frame, access.board_of(grid).movement
    is_unmeasurable = frame is not None and (frame.is_in_degrees or frame.is_sheared)
    if movement.row_lengths is not None:
        sides = sides_in_map_units(movement, frame)
    elif frame is None or (is_unmeasurable and arguments.cell_size not in (None, "map")):
        sides = grid.cell_size
    else:
        sides = cell_size_on(frame)
    radius, fade_to = min(arguments.radius or 0, 1e300), arguments.fade_to
    if 0 < radius < min(sides):
        say(f"--radius is less than a cell, which is {min(sides):g}, so it has no effect")
    if fade_to is not None:
        fade_to = checked_fade(radius, amount("--fade-to", fade_to))
    return Inflation(radius, fade_to, sides)


def apply_options(grid: Grid, arguments: Namespace) -> Grid:
    """Apply --radius, --agent and then the links, so that a link on a blocked cell is an error."""
    if arguments.radius or arguments.fade_to is not None:
        grid = access.inflate_by(grid, _inflation(grid, arguments))
    if arguments.agent:
        grid = grid.for_agent(arguments.agent)
    for links, both_ways in ((arguments.link, True), (arguments.one_way, False)):
        for a, b, cost in links or ():
            grid.link(cell_at(a, grid, arguments), cell_at(b, grid, arguments), cost, both_ways)
    return grid
