"""Run the algorithms on your mazes, or on six standard ones, and compare them."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stdout
from functools import partial
from pathlib import Path

from rich.console import Console

from wayout._core import cluster
from wayout._core.errors import InputError
from wayout.cli import contenders, grids, options
from wayout.cli.output import DONE, say
from wayout.cli.progress import progress_bar
from wayout.grid.model import Grid
from wayout.lab.contenders import Contender
from wayout.lab.experiment import tables
from wayout.lab.experiment.trials import (
    ALGORITHMS,
    REPEATS,
    TIMEOUT,
    Trial,
    run_trial,
    standard_mazes,
    with_fair_rivals,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="mazes or maps; the default is the standard six")
    add(
        "--algorithms",
        action="append",
        metavar="A,B",
        help=f"{contenders.HELP}; the default is {','.join(ALGORITHMS)}",
    )
    add(
        "--repeats",
        type=options.whole_number,
        default=REPEATS,
        metavar="N",
        help=f"the default is {REPEATS}",
    )
    add(
        "--timeout",
        type=options.amount,
        default=TIMEOUT,
        metavar="SECONDS",
        help=f"stop a search in plain Python after this long; the default is {TIMEOUT}",
    )
    add("--out", type=Path, metavar="DIR", help="write a report, results.csv and the mazes here")
    options.add_scheduler_option(parser)
    grids.add_maze_options(parser)
    add("--json", action="store_true", help="print the rows as JSON, and nothing else")


def run(arguments: Namespace) -> int:
    algorithms = with_fair_rivals(
        contenders.parse_algorithms(arguments.algorithms or [*ALGORITHMS])
    )
    if not arguments.timeout:
        raise InputError("--timeout must be more than 0")
    if arguments.repeats < 1:
        raise InputError("--repeats must be 1 or more")
    mazes = _mazes(arguments)
    if arguments.out is not None:
        from wayout.lab.experiment import report  # Matplotlib is slow to load.

        report.prepare_folder(arguments.out, mazes)

    trials = []
    # What a user's strategy prints must not get into the table or the JSON.
    with progress_bar("comparing", len(mazes), timed=True) as advance, redirect_stdout(sys.stderr):
        for trial in _trials(mazes, algorithms, arguments):
            trials.append(trial)
            advance(1)
    if arguments.json:
        print(json.dumps([row._asdict() for trial in trials for row in trial.rows]))
    else:
        _print_table(trials, arguments.repeats)
    if arguments.out is not None:
        report.write_folder(arguments.out, trials, arguments.repeats, arguments.timeout)
        say(f"wrote {arguments.out / 'report.md'}, with results.csv, pictures and mazes beside it")
    return DONE


def _print_table(trials: list[Trial], repeats: int) -> None:
    width = None if sys.stdout.isatty() else tables.UNLIMITED_WIDTH
    console = Console(width=width, highlight=False, markup=False, emoji=False)
    console.print(tables.terminal_table(trials, console.options.ascii_only, console.width))
    console.print("", *tables.notes(trials, repeats), sep="\n")


def _trials(
    mazes: dict[str, Grid], algorithms: list[Contender], arguments: Namespace
) -> Iterator[Trial]:
    """Run the trials. On a cluster each maze stays on one worker, so its timings are comparable."""
    settings = algorithms, arguments.repeats, arguments.timeout
    jobs = [(name, maze, *settings) for name, maze in mazes.items()]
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
