"""Compile the machine code that these maps can need, so that no later run waits for it.

With no file, it compiles everything, or all that --moves needs.
The code is kept on disk, for the library too.
"""

import time
from argparse import ArgumentParser, Namespace

from wayout import _jit as jit
from wayout._core.errors import InputError
from wayout._jit.cache import why_code_is_not_saved
from wayout.cli import maps
from wayout.cli.output import DONE, say
from wayout.cli.progress import progress_bar
from wayout.grid.model import Grid
from wayout.warmup.plan import rehearsals_for, run_rehearsals


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a maze, map or graph")
    maps.add_map_options(parser, ends=False)


def run(arguments: Namespace) -> int:
    if not arguments.files and (given := set(maps.given_options(arguments)) - {"--moves"}):
        raise InputError(f"{min(given)} is for your own maps; name a file, or leave it out")
    began = time.perf_counter()
    spaces = [maps.load_map(name, arguments) for name in arguments.files]
    if arguments.moves and not spaces:
        spaces = [Grid([[1]], moves=arguments.moves)]
    rehearsals = rehearsals_for(spaces)
    with (
        progress_bar("warming up", len(rehearsals), reports_in_logs=True) as advance,
        jit.announcing_compiles(None),
    ):
        for rehearsal in rehearsals:
            run_rehearsals([rehearsal])
            if problem := why_code_is_not_saved():
                raise InputError(problem)
            advance(1)
    say(f"warmed up in {time.perf_counter() - began:.1f} s")
    return DONE
