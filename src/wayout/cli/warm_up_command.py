"""Compile the machine code that these maps can need, so that no later run waits for it.

With no file, it compiles everything. The code is kept on disk, for the library too.
"""

import time
from argparse import ArgumentParser, Namespace

from wayout import _jit as jit
from wayout._core.errors import InputError
from wayout._jit.cache import unwritable_folders
from wayout.cli import grids
from wayout.cli.output import DONE, say
from wayout.cli.progress import progress_bar
from wayout.warmup.plan import rehearsals_for, run_rehearsals


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a maze or map")
    grids.add_maze_options(parser, ends=False)


def run(arguments: Namespace) -> int:
    if not arguments.files and (given := grids.given_options(arguments)):
        raise InputError(f"{given[0]} is for your own maps; name a file, or leave it out")
    began = time.perf_counter()
    rehearsals = rehearsals_for([grids.load_maze(name, arguments) for name in arguments.files])
    with (
        progress_bar("warming up", len(rehearsals), reports_in_logs=True) as advance,
        jit.announcing_compiles(None),
    ):
        run_rehearsals(rehearsals, lambda: advance(1))
    if unwritable_folders:
        raise InputError(
            f"the machine code could not be saved in {unwritable_folders[0]}; "
            "set NUMBA_CACHE_DIR to a folder that can be written to"
        )
    say(f"warmed up in {time.perf_counter() - began:.1f} s")
    return DONE
