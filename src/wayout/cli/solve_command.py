"""Find the way through a maze or map. Cells are ROW,COL, counted from 0 at the top left.

Exit status: 0 found, 1 no path, 2 bad input, 3 gave up.
"""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from wayout.cli import grids, options
from wayout.cli.output import exit_status, print_json, say
from wayout.grid.heuristics import SLANTS
from wayout.lab import terminal
from wayout.lab.console import ConsoleView
from wayout.lab.summary import describe
from wayout.search.events import Observer
from wayout.search.solver import solve


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a maze or map; - reads standard input")
    grids.add_maze_options(parser)
    add("--heuristic", choices=list(SLANTS), help="for A*; the default is the tightest safe one")
    add("--partial", action="store_true", help="if no goal is reached, go as near as can be")
    add(
        "--draw",
        action=BooleanOptionalAction,
        help="draw the maze; by default, if it fits the terminal",
    )
    add("--animate", action="store_true", help="play the search in the terminal")
    add("--output", "-o", metavar="FILE", help="write a picture: .png, .svg, or an animated .gif")
    options.add_search_options(parser)


def run(arguments: Namespace) -> int:
    observers = [] if arguments.output is None else [_picture_view(arguments)]
    grid = grids.load_maze(arguments.file, arguments)
    animate = arguments.animate and not arguments.json and terminal.can_move_cursor(sys.stdout)
    if arguments.animate and not animate:
        say("--animate needs a terminal and no --json, so only the result is shown")
    draw = animate or (
        not arguments.json and (terminal.fits(grid) if arguments.draw is None else arguments.draw)
    )
    if draw:
        observers.append(ConsoleView(draw=True, animate=animate))
    with grids.naming(arguments.file), grids.engine_for(grid.shape, grid.moves):
        result = solve(
            grid,
            goals=arguments.goal,
            algorithm=arguments.algorithm,
            heuristic=arguments.heuristic,
            max_expanded=arguments.max_expanded,
            timeout=arguments.timeout,
            partial=arguments.partial,
            observers=observers,
        )

    if arguments.json:
        print_json(result)
    elif not draw:
        if arguments.draw is None and arguments.output is None:
            size = "x".join(map(str, grid.shape))
            say(
                f"the maze ({size}) is too large for the terminal; try --output FILE.png, or --draw"
            )
        print(describe(result))
    return exit_status(result)


def _picture_view(arguments: Namespace) -> Observer:
    from wayout.lab.pictures import PictureView

    options.refuse_to_overwrite(arguments.output, arguments.file)
    return PictureView(arguments.output)
