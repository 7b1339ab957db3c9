"""Options and helpers shared by the commands that read a maze."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from wayout._core.errors import InputError
from wayout._core.files import WriteError
from wayout._core.source import Source
from wayout.cli import map_options, options
from wayout.cli.output import say, telling_warnings
from wayout.formats.builder import MAX_CELLS
from wayout.formats.loader import BUILDERS, load, parse_legend
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.moves import CORNER_RULES, Cell

_LOAD_OPTIONS = "moves corners format wall floor start_symbol goal_symbol legend zero header"
_LOAD_OPTIONS += " unknown layer tile_property max_cells edge_cost cell_size"
_LOAD_OPTIONS += " encoding skip decimal bits sheet threshold grid_lines cost_property level"
_LOAD_OPTIONS += " hex staggered elevation turn_cost"
_MAP_OPTIONS = "world radius agent link one_way edge_cost cell_size"
_MAP_OPTIONS += " fade_to nearest_open hex staggered elevation turn_cost"


def add_maze_options(
    parser: ArgumentParser,
    ends: bool = True,
    with_map_options: bool = True,
    graph_formats: Sequence[str] = (),
) -> None:
    """With `graph_formats`, an end may be a node, so it is left as text for `maps.load_map`."""
    end: dict[str, Any] = {"type": options.place, "metavar": "R,C"}
    if graph_formats:
        end = {"metavar": "R,C|NODE"}
    add = parser.add_argument
    parser.set_defaults(**dict.fromkeys(_MAP_OPTIONS.split()))
    if ends:
        add("--start", **end, help="where to begin, in place of the file's; or a .geojson file")
        add(
            "--goal",
            **end,
            action="append",
            help="where to go, in place of the file's; repeat it for the cheapest of several",
        )
    else:
        parser.set_defaults(start=None, goal=None)
    add(
        "--moves",
        type=int,
        choices=[4, 6, 8, 16, 18, 26] if with_map_options else [4, 8],
        help="8 allows diagonals and 16 knight's moves; in 3-D, 6, 18 or 26; "
        "the default is a .wayout file's own, all diagonals for Moving AI, else the fewest",
    )
    add(
        "--corners",
        choices=list(CORNER_RULES),
        help="whether a diagonal step may pass no wall (the default), one, or two",
    )

    if with_map_options:
        map_options.add_options(parser, world=ends)

    add = parser.add_argument_group("reading the file").add_argument
    add(
        "--format",
        choices=[*(builder.name for builder in BUILDERS), *graph_formats],
        help="by default its contents tell",
    )
    add("--encoding", metavar="NAME", help="a text file's encoding, such as cp1252")
    add(
        "--wall",
        metavar="SYMBOLS",
        help="the walls, such as X or 1; in a picture, dark or light; "
        "in a tile map, tile numbers, marked or all",
    )
    add("--floor", metavar="SYMBOLS", help="what costs 1")
    add("--start-symbol", metavar="SYMBOL", help="what marks the start; in a picture, a colour")
    add("--goal-symbol", metavar="SYMBOLS", help="what marks a goal; in a picture, a colour")
    add(
        "--legend",
        type=_legend,
        metavar="S=COST,...",
        help="other symbols' costs, such as '~=5,^=wall'",
    )
    add("--zero", choices=["wall", "free"], help="what a cost of 0 is")
    add("--header", choices=["xy", "rc"], help="whether ends in a header are x,y or row,col")
    add("--skip", type=options.whole_number, metavar="N", help="leave out the first N lines")
    add("--decimal", choices=["point", "comma"], help="the decimal mark of a table's numbers")
    add(
        "--bits",
        metavar="SIDES",
        help="the side of each bit of a wall mask, from the lowest: NESW, or open:NESW",
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add(
        "--threshold",
        type=float,
        metavar="GREY",
        help="the grey, from 0 to 255, that divides a picture's dark from its light",
    )
    add(
        "--grid-lines",
        choices=["wall", "free"],
        help="whether the lines between a picture's cells are walls",
    )
    add(
        "--unknown", choices=["wall", "free"], help="a ROS map's unknown cells; the default is wall"
    )
    add(
        "--layer",
        action="append",
        metavar="NAME",
        help="a Tiled or LDtk layer that blocks; repeat it for several",
    )
    add("--tile-property", metavar="NAME[=VALUE]", help="the Tiled property of tiles that block")
    add("--cost-property", metavar="NAME", help="the Tiled property that gives a tile's cost")
    add("--level", metavar="NAME", help="the level of an LDtk project")
    add(
        "--max-cells",
        type=options.whole_number,
        metavar="N",
        help=f"the limit on size; the default is {MAX_CELLS:,}",
    )


def _legend(text: str) -> dict[str, float]:
    try:
        return parse_legend(text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None


def load_maze(name: str, arguments: Namespace, source: Source | None = None) -> Grid:
    """Load a maze using the command's options. `source` is the file, if it has been read.

    `--goal` is not applied, because it may name a wall, which a grid's own goals cannot be. Use
    `goals_of` to get it.
    """
    given = {option: getattr(arguments, option) for option in _LOAD_OPTIONS.split()}
    given["goals"] = () if arguments.goal else None
    is_cell = isinstance(arguments.start, tuple) and not arguments.world
    if is_cell and not arguments.nearest_open:
        given["start"] = map_options.cell_at(arguments.start, None, arguments)
    with telling_warnings():
        maze = load(source or options.file_or_stdin(name), **given)
        say(f"read {'<stdin>' if name == '-' else name} as {maze.reading}")
    options.refuse_to_overwrite_any(arguments, *access.info_of(maze).companions)
    if arguments.corners and maze.moves in (4, 6):
        say("--corners is about diagonal steps, so it has no effect without --moves 8")
    with naming(name):
        start = maze.start
        if arguments.start:
            start = map_options.cell_at(arguments.start, maze, arguments)
            if not arguments.nearest_open:
                maze.start = start
        was_prepared = access.index_of(maze).is_prepared
        maze = map_options.apply_options(maze, arguments)
        if arguments.nearest_open:
            maze.start = start and map_options.moved_out_of_walls(start, maze, arguments)
            maze.goals = [
                map_options.moved_out_of_walls(goal, maze, arguments) for goal in maze.goals
            ]
    if was_prepared and not access.index_of(maze).is_prepared:
        say("the options change the map, so its index is not used; give them to wayout prepare")
    return maze


def given_options(arguments: Namespace) -> list[str]:
    """The maze-related flags that the user gave."""
    names = f"start goal {_LOAD_OPTIONS} {_MAP_OPTIONS}".split()
    return options.given_flags(arguments, names)


def goals_of(maze: Grid, arguments: Namespace) -> list[Cell] | None:
    """The cells that `--goal` names, if it was given."""
    return arguments.goal and map_options.ends_at(arguments.goal, maze, arguments)


def load_with_ends(name: str, arguments: Namespace) -> Grid:
    """Load a maze, and raise `InputError` unless it has a start and a goal."""
    maze = load_maze(name, arguments)
    with naming(name):
        maze.start = maze.default_start()
        maze.goals = goals_of(maze, arguments) or maze.default_goals()
    return maze


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Prefix the file's name to the message of any `InputError` raised in the block."""
    try:
        yield
    except WriteError:
        raise
    except InputError as error:
        raise InputError(f"{'<stdin>' if file == '-' else file}: {error}") from None
