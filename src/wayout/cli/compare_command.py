"""Run the algorithms on your mazes, or on six standard ones, and compare them."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from rich.console import Console

from wayout._core import cluster
from wayout._core.errors import InputError
from wayout.cli import grids, options
from wayout.cli.output import DONE, say
from wayout.cli.progress import progress_bar
from wayout.grid.model import Grid
from wayout.lab.experiment.tables import terminal_table
from wayout.lab.experiment.trials import ALGORITHMS, REPEATS, Trial, run_trial, standard_mazes

_CHOICES = (*ALGORITHMS, "jps", "theta", "auto")
_UNLIMITED_WIDTH = 1000


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="mazes or maps; the default is the standard six")
    add(
        "--algorithms",
        action="append",
        metavar="A,B",
        help=f"any of {', '.join(_CHOICES)}; the default is the first four",
    )
    add(
        "--repeats",
        type=options.whole_number,
        default=REPEATS,
        metavar="N",
        help=f"the default is {REPEATS}",
    )
    add("--out", type=Path, metavar="DIR", help="write results.csv, pictures and report.md here")
    options.add_scheduler_option(parser)
    grids.add_maze_options(parser)
    add("--json", action="store_true", help="print the rows as JSON, and nothing else")


def run(arguments: Namespace) -> int:
    algorithms = _algorithms(arguments.algorithms)
    if arguments.repeats < 1:
        raise InputError("--repeats must be 1 or more")
    mazes = _mazes(arguments)
    if arguments.out is not None:
        from wayout.lab.experiment import report  # Matplotlib is slow to load.

        report.prepare_folder(arguments.out)

    trials = []
    with progress_bar("comparing", len(mazes), timed=True) as advance:
        for trial in _trials(mazes, algorithms, arguments):
            trials.append(trial)
            advance(1)
    if arguments.json:
        print(json.dumps([row._asdict() for trial in trials for row in trial.rows]))
    else:
        console = Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH, highlight=False)
        console.print(terminal_table(trials, console.options.ascii_only))
        over = f"the mean and its standard deviation over {arguments.repeats} runs"
        print(
            f"\nTime is {over if arguments.repeats > 1 else 'that of one run'}. A dash is no path."
        )
    if arguments.out is not None:
        report.write_folder(arguments.out, trials, arguments.repeats)
        say(f"wrote {arguments.out / 'report.md'}, with results.csv and the pictures beside it")
    return DONE


def _trials(mazes: dict[str, Grid], algorithms: list[str], arguments: Namespace) -> Iterator[Trial]:
    """Run the trials. On a cluster each maze stays on one worker, so its timings are comparable."""
    jobs = [(name, maze, algorithms, arguments.repeats) for name, maze in mazes.items()]
    outcomes: list[Callable[[], Trial]]
    with ExitStack() as stack:
        if arguments.scheduler is None:
            outcomes = [partial(run_trial, *job) for job in jobs]
        else:
            client = stack.enter_context(
                cluster.connected(arguments.scheduler, arguments.worker_timeout, say)
            )
            stack.enter_context(cluster.explaining_failures())
            outcomes = [client.submit(run_trial, *job, pure=False).result for job in jobs]
        for name, outcome in zip(mazes, outcomes, strict=True):
            with grids.naming(name):
                yield outcome()


def _algorithms(given: list[str] | None) -> list[str]:
    names = (
        ALGORITHMS
        if given is None
        else " ".join(given).lower().replace("a*", "astar").replace(",", " ").split() or [""]
    )
    for name in names:
        if name not in _CHOICES:
            raise InputError(
                f"cannot compare {name!r}; those with compiled kernels are {', '.join(_CHOICES)}"
            )
    return list(dict.fromkeys(names))


def _mazes(arguments: Namespace) -> dict[str, Grid]:
    """Load every maze up front, keyed by its file name, or by its path if two names are equal."""
    if not arguments.files:
        if given := grids.given_options(arguments):
            raise InputError(f"{given[0]} is for your own mazes; name a file")
        return standard_mazes()
    files = list(dict.fromkeys(arguments.files))
    names = [Path(file).name for file in files]
    return {
        name if names.count(name) == 1 else file: grids.load_with_ends(file, arguments)
        for name, file in zip(names, files, strict=True)
    }
