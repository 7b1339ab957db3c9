"""Walk a maze yourself. Arrows or WASD move, U undoes, R redoes, H gives a hint and Q quits.

With 8 moves, Home, Page Up, End and Page Down (or 7, 9, 1 and 3) go diagonally.
"""

import shutil
import sys
from argparse import ArgumentParser, Namespace

from wayout._core.errors import InputError
from wayout.cli import grids, options
from wayout.cli.output import DONE
from wayout.grid import access
from wayout.grid.generators.catalogue import generate
from wayout.grid.model import Grid
from wayout.lab.game.state import GameState

_MAX_SHAPE = 31, 51
_STATUS_LINES = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a maze; the default is a new one")
    parser.add_argument("--seed", type=options.whole_number, metavar="N", help="for the new maze")
    grids.add_maze_options(parser, with_map_options=False)


def run(arguments: Namespace) -> int:
    if arguments.file == "-":
        raise InputError("play reads its keys from standard input; save the maze and name the file")
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "play needs a terminal for its keys and its screen; without one, use wayout solve"
        )
    maze = (
        _new_maze(arguments)
        if arguments.file is None
        else grids.load_with_ends(arguments.file, arguments)
    )
    with grids.naming(arguments.file or "the new maze"):
        access.require_squares(maze, "this command")
    state = GameState(maze)
    from wayout.lab.game.screen import Game

    game = Game(state)
    game.run()
    print(state.message if state.is_at_exit else state.score())
    return game.return_code or DONE


def _new_maze(arguments: Namespace) -> Grid:
    """Generate a maze that fits the terminal, with some loops so that routes differ in length."""
    columns, lines = shutil.get_terminal_size()
    room = lines - _STATUS_LINES, columns // 2
    rows, cols = (
        (max(min(space, most), 7) - 1) | 1 for space, most in zip(room, _MAX_SHAPE, strict=True)
    )
    given = {
        "start": arguments.start,
        "goals": arguments.goal,
        "moves": arguments.moves,
        "corners": arguments.corners,
    }
    return generate(
        "backtracker",
        (rows, cols),
        seed=arguments.seed,
        loops=0.3,
        **{name: value for name, value in given.items() if value},
    )
