"""Open the lab in a browser: draw a maze, and watch the algorithms race. Ctrl-C stops it."""

import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wayout._core.errors import InputError
from wayout.cli import grids, options
from wayout.cli.contenders import parse_algorithms
from wayout.cli.output import DONE, say
from wayout.grid.generators.catalogue import generate
from wayout.lab.web import actions, server
from wayout.lab.web.guard import is_loopback

PORT = 8765


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a maze or map to begin with")
    add("--port", type=options.whole_number, default=PORT, help=f"{PORT} by default; 0 takes any")
    add("--host", default="127.0.0.1", help="by default only this machine can reach the lab")
    add("--open", action="store_true", help="open the page in your browser")
    add(
        "--algorithms",
        action="append",
        metavar="A,B",
        help="those to race first; mine.py:Greedy adds a strategy of your own",
    )
    grids.add_maze_options(parser)


def run(arguments: Namespace) -> int:
    if not arguments.host:
        raise InputError("--host is empty; write 0.0.0.0 for every address of this machine")
    chosen = [] if arguments.algorithms is None else parse_algorithms(arguments.algorithms)
    listener, address = server.listen(arguments.host, arguments.port)
    with listener:
        app = server.make_app(_initial_maze(arguments), arguments.host, chosen)
        if not is_loopback(arguments.host):
            say(
                "warning: the lab has no password, and anyone who can reach this machine can use it"
            )
        print(f"The lab is at {address} (Ctrl-C stops it)", flush=True)
        if arguments.open:
            webbrowser.open(address)
        server.server_for(app).run([listener])
    return DONE


def _initial_maze(arguments: Namespace) -> actions.Message:
    if arguments.file is None:
        if given := grids.given_options(arguments):
            raise InputError(f"{given[0]} is for your own maze; name a file, or set it in the page")
        grid = generate("terrain", (21, 45), seed=3, start=(6, 13), goals=[(15, 37)])
        return actions.maze_message(grid, "terrain, seed 3", [])
    grid = grids.load_maze(arguments.file, arguments)
    with grids.naming(arguments.file):
        grid.goals = grids.goals_of(grid, arguments) or grid.goals
        return actions.maze_message(grid, Path(arguments.file).name, [])
