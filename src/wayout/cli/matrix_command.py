"""Find the cost between every two of some places on a map or graph.

PLACES has one on each line: a node, or ROW,COL for a cell, or with --world X,Y. A column of names
labels the matrix, which has a row for each place and a column for each target. Where there is no
path, the cost is inf, or null in JSON. Exit status: 0 done, 2 bad input.
"""

import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from wayout import _jit as jit
from wayout._core import cluster
from wayout._core.errors import InputError
from wayout._core.files import suffix_of, writing
from wayout._core.source import Source
from wayout.cli import graphs, maps, options, preparing
from wayout.cli.output import DONE, say, telling_warnings, text_writer
from wayout.cli.progress import busy
from wayout.formats import matrices
from wayout.formats.builder import as_source
from wayout.formats.places import Place, names_nodes, read_places
from wayout.graph.model import Graph
from wayout.grid.model import Grid
from wayout.search.batch.cost_matrix import cost_matrix

SUFFIXES = (".csv", ".json", ".npy")
MOST_ERRORS_SHOWN = 20
# Preparing is weighed only for this many rows and columns, by timing a sample of the rows.
MANY_PLACES = 100
SAMPLE = 4


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("map", metavar="MAP", help="a maze, map or graph")
    add("places", metavar="PLACES", help="a list or CSV of places; - reads standard input")
    add("--targets", metavar="FILE", help="the places to go to; by default, PLACES again")
    add("--json", action="store_true", help="print JSON in place of CSV")
    add("--output", "-o", metavar="FILE", help=f"write the matrix here: {', '.join(SUFFIXES)}")
    preparing.add_option(parser)
    add("--world", action="store_true", help="every place is X,Y in map units, such as metres")
    options.add_worker_options(parser)
    maps.add_map_options(parser, ends=False)


def run(arguments: Namespace) -> int:
    names = [arguments.places, *[arguments.targets] * (arguments.targets is not None)]
    if [arguments.map, *names].count("-") > 1:
        raise InputError("only one of the files can be standard input; name the others")
    if arguments.workers == 0:
        raise InputError("--workers must be 1 or more")
    suffix = _output_suffix(arguments)
    options.refuse_to_overwrite(arguments.output, arguments.map, *names)
    files = [as_source(options.file_or_stdin(name), arguments.encoding) for name in names]
    expects_nodes = not arguments.world and names_nodes(files[0])
    space = maps.load_map(arguments.map, arguments, expects_nodes)
    lists = [_places_in(file, space, arguments) for file in files]
    sources, targets = lists[0], lists[-1]

    with ExitStack() as stack:
        # The output is opened first, so that a wrong name does not waste the work.
        if suffix == ".npy":
            file = stack.enter_context(writing(arguments.output))
        else:
            write = text_writer(arguments.output, stack)
        client = arguments.scheduler and stack.enter_context(
            cluster.connected(arguments.scheduler, arguments.worker_timeout, say)
        )
        states = [[place.state for place in places] for places in lists]
        preparing.prepare_if_wanted(space, arguments, lambda: _expected_seconds(space, states))
        with busy("finding the costs"):
            costs = cost_matrix(space, *states, workers=arguments.workers, executor=client or None)
        if suffix == ".npy":
            np.save(file, costs)
        else:
            as_text = matrices.as_json if suffix == ".json" else matrices.as_csv
            for text in as_text(sources, targets, costs):
                write(text)
    unreached = int(np.isinf(costs).sum())
    say(f"{len(sources):,} by {len(targets):,} costs, {unreached:,} with no path")
    if unreached and isinstance(space, Graph):
        graphs.hint_at_undirected(space)
    return DONE


def _expected_seconds(space: Grid | Graph, states: list[list[Any]]) -> float:
    """The time that an index could save. On a grid it saves little, so that counts as none."""
    sources, targets = states[0], states[-1]
    searches = min(len(sources), len(targets))
    if isinstance(space, Grid) or searches < MANY_PLACES:
        return 0
    seconds = []
    with jit.machine_code_only():
        for source in sources[:: len(sources) // SAMPLE]:
            began = time.perf_counter()
            cost_matrix(space, [source], targets[:: len(targets) // MANY_PLACES], workers=1)
            seconds.append(time.perf_counter() - began)
    return float(np.median(seconds)) * searches


def _output_suffix(arguments: Namespace) -> str:
    """The kind of output. A name with no suffix, such as /dev/stdout, takes text."""
    if arguments.output is None or not Path(arguments.output).suffix:
        return ".json" if arguments.json else ".csv"
    suffix = suffix_of(arguments.output, SUFFIXES)
    if arguments.json and suffix != ".json":
        raise InputError(f"--json does not go in {arguments.output}; end the name in .json")
    return suffix


def _places_in(file: Source, space: Grid | Graph, arguments: Namespace) -> list[Place]:
    """One bad place stops the job, since leaving it out would move the other rows and columns."""
    with telling_warnings():
        rows = list(read_places(file, space, arguments.world, arguments.decimal))
    errors = [row for row in rows if isinstance(row, InputError)]
    if len(errors) > 1:
        for error in errors[:MOST_ERRORS_SHOWN]:
            say(str(error))
        raise file.error(f"{len(errors):,} places are bad; correct or remove them")
    if errors:
        raise errors[0]
    return [row for row in rows if isinstance(row, Place)]
