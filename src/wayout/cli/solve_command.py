"""Find the way through a maze or map. Cells are ROW,COL, counted from 0 at the top left.

Exit status: 0 found, 1 no path, 2 bad input, 3 gave up.
"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from wayout._core import jit
from wayout._core.errors import InputError
from wayout.cli import options
from wayout.cli.output import exit_status, print_json, say
from wayout.formats.loading import load
from wayout.grid.heuristics import SLANTS
from wayout.grid.moves import OPEN_SIDES_NEEDED
from wayout.lab import terminal
from wayout.lab.console import ConsoleView
from wayout.lab.summary import describe
from wayout.search.solver import solve

# Up to this many cells times moves, plain Python is done sooner than Numba would have started.
SMALL_JOB = 250_000


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a text maze or a Moving AI map; - reads standard input")
    add("--start", type=options.cell, metavar="R,C", help="where to begin, in place of the file's")
    add(
        "--goal",
        type=options.cell,
        metavar="R,C",
        action="append",
        help="where to go, in place of the file's; repeat it for the cheapest of several",
    )
    add(
        "--moves",
        type=int,
        choices=[4, 8],
        help="8 allows diagonals; the default is 8 for Moving AI maps, else 4",
    )
    add(
        "--corners",
        choices=list(OPEN_SIDES_NEEDED),
        help="whether a diagonal step may pass no wall (the default), one, or two",
    )
    add("--heuristic", choices=list(SLANTS), help="for A*; the default is the tightest safe one")
    add("--partial", action="store_true", help="if no goal is reached, go as near as can be")
    add(
        "--draw",
        action=BooleanOptionalAction,
        help="draw the maze; by default, if it fits the terminal",
    )
    options.add_search_options(parser)


def run(arguments: Namespace) -> int:
    grid = load(
        options.file_or_stdin(arguments.file),
        start=arguments.start,
        moves=arguments.moves,
        corners=arguments.corners,
    )
    rows, cols = grid.shape
    if arguments.corners and grid.moves == 4:
        say("--corners is about diagonal steps, so it has no effect without --moves 8")
    draw = not arguments.json and (
        terminal.fits(grid) if arguments.draw is None else arguments.draw
    )
    try:
        with jit.interpreted(rows * cols * grid.moves <= SMALL_JOB):
            result = solve(
                grid,
                goals=arguments.goal,
                algorithm=arguments.algorithm,
                heuristic=arguments.heuristic,
                max_expanded=arguments.max_expanded,
                timeout=arguments.timeout,
                partial=arguments.partial,
                observers=[ConsoleView(draw=True)] if draw else [],
            )
    except InputError as error:
        raise InputError(
            f"{'<stdin>' if arguments.file == '-' else arguments.file}: {error}"
        ) from None

    if arguments.json:
        print_json(result)
    elif not draw:
        if arguments.draw is None:
            say(f"the maze ({rows}x{cols}) is too large for the terminal; --draw draws it anyway")
        print(describe(result))
    return exit_status(result)
