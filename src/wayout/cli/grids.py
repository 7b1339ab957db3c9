"""What the commands that work on mazes share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from wayout._core import jit
from wayout._core.errors import InputError
from wayout.cli import options
from wayout.cli.output import say
from wayout.formats.loading import load
from wayout.grid.model import Grid
from wayout.grid.moves import OPEN_SIDES_NEEDED

# Up to this many steps, plain Python is done sooner than Numba would have started.
SMALL_JOB = 250_000


def engine_for(shape: tuple[int, int], steps_per_cell: int) -> AbstractContextManager[None]:
    """Within this, a small job runs the kernels' source and a large one their machine code."""
    return jit.interpreted(shape[0] * shape[1] * steps_per_cell <= SMALL_JOB)


def add_maze_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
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


def load_maze(name: str, arguments: Namespace) -> Grid:
    """Read a file as the options say. `--goal` is left to the caller, since it may be a wall."""
    maze = load(
        options.file_or_stdin(name),
        start=arguments.start,
        moves=arguments.moves,
        corners=arguments.corners,
    )
    if arguments.corners and maze.moves == 4:
        say("--corners is about diagonal steps, so it has no effect without --moves 8")
    return maze


def load_with_ends(name: str, arguments: Namespace) -> Grid:
    """A maze that is sure to have a start and a goal."""
    maze = load_maze(name, arguments)
    with naming(name):
        maze.default_start()
        maze.goals = arguments.goal or maze.default_goals()
    return maze


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Put the file's name before the message of any bad input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{'<stdin>' if file == '-' else file}: {error}") from None
