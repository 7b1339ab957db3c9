"""Build a map's index, and save the two together, so that later runs search it quickly at once.

The file keeps the effect of every option given here. Commands and `wayout.load` or
`wayout.load_graph` read it.
"""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wayout._core.errors import InputError
from wayout._core.files import check_writable
from wayout.cli import grids, maps, options
from wayout.cli.output import DONE, say
from wayout.cli.progress import preparation_bar
from wayout.formats.saved import SUFFIX
from wayout.formats.writer import save
from wayout.grid.model import Grid


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("map", metavar="MAP", help="a maze, map or graph; - reads standard input")
    add("--output", "-o", required=True, metavar=f"FILE{SUFFIX}", help="the file to write")
    maps.add_map_options(parser)


def run(arguments: Namespace) -> int:
    output = arguments.output
    if Path(output).suffix.lower() != SUFFIX:
        raise InputError(f"only a {SUFFIX} file holds an index; end {output!r} in {SUFFIX}")
    if maps.given_options(arguments):  # Without options, a file is written back with the same map.
        options.refuse_to_overwrite(output, arguments.map)
    check_writable(output)
    space = maps.load_map(arguments.map, arguments)
    with grids.naming(arguments.map):
        if isinstance(space, Grid):
            space.goals = grids.goals_of(space, arguments) or space.goals
        elif flags := options.given_flags(arguments, ("start", "goal", "world")):
            raise InputError(f"a graph has no ends of its own; leave out {flags[0]}")
    began = time.perf_counter()
    with preparation_bar():
        space.prepare()
    seconds = time.perf_counter() - began
    save(space, output)
    say(f"prepared in {seconds:.1f} s, and wrote {output}")
    return DONE
