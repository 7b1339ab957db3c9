"""Whether a command's work is enough to pay for indexing the map first."""

import math
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from wayout.cli.output import say
from wayout.cli.progress import preparation_bar
from wayout.grid.model import Grid

if TYPE_CHECKING:
    from wayout.graph.model import Graph

PREPARING_SECONDS_A_CELL = 4e-6
PREPARING_SECONDS_A_NODE = 2e-5


def add_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--prepare",
        action=BooleanOptionalAction,
        help="index the map first; by default, if the work would take longer without",
    )


def prepare_if_wanted(
    space: "Grid | Graph", arguments: Namespace, expected_seconds: Callable[[], float]
) -> None:
    """Do as `--prepare` says. Without it, compare the time of the work with that of preparing."""
    if isinstance(space, Grid):
        seconds = PREPARING_SECONDS_A_CELL * math.prod(space.shape) * max(space.moves / 8, 1)
    else:
        seconds = PREPARING_SECONDS_A_NODE * len(space.nodes)
    if arguments.prepare or (arguments.prepare is None and expected_seconds() > 1 + seconds):
        say("preparing the map")
        with preparation_bar():
            space.prepare()
