"""Options that adapt a loaded map: its units, its links, and the size of the moving agent."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from wayout._core.errors import InputError
from wayout.cli import options
from wayout.cli.output import say
from wayout.formats.builder import cell_size_on
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.moves import Cell


def add_options(parser: ArgumentParser, world: bool) -> None:
    add = parser.add_argument_group("fitting the map to the job").add_argument
    if world:
        add(
            "--world",
            action="store_true",
            default=False,
            help="every place is X,Y in map units, such as metres",
        )
    add(
        "--radius", type=options.amount, help="keep this far from walls, in map units or else cells"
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


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([1-9]\d{0,8})(?:[x,]([1-9]\d{0,8}))?", text.lower())):
        raise ArgumentTypeError(f"{text!r} is not a size; write 2, or 2x3 for rows and columns")
    return int(match[1]), int(match[2] or match[1])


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
    """Convert a position from the command line to a cell. `grid` is needed only with --world."""
    if arguments.world and grid is not None:
        return grid.to_cell(place)
    if not all(type(number) is int for number in place):
        raise InputError(
            f"{place[0]},{place[1]} is not a cell; write ROW,COL in whole numbers"
            + ", or add --world for X,Y in map units" * (arguments.world is not None)
        )
    return place  # type: ignore[no-any-return]


def apply_options(grid: Grid, arguments: Namespace) -> Grid:
    """Apply --radius, --agent and then the links, so that a link on a blocked cell is an error."""
    if arguments.radius:
        frame = access.info_of(grid).frame
        is_unmeasurable = frame is not None and (frame.is_in_degrees or frame.is_sheared)
        has_own_size = frame is None or (
            is_unmeasurable and arguments.cell_size not in (None, "map")
        )
        spacing = grid.cell_size if has_own_size else cell_size_on(frame)
        if arguments.radius < min(spacing):
            say(f"--radius is less than a cell, which is {min(spacing):g}, so it has no effect")
        grid = access.inflate_in_map_units(grid, arguments.radius, spacing)
    if arguments.agent:
        grid = grid.for_agent(arguments.agent)
    for links, both_ways in ((arguments.link, True), (arguments.one_way, False)):
        for a, b, cost in links or ():
            grid.link(cell_at(a, grid, arguments), cell_at(b, grid, arguments), cost, both_ways)
    return grid
