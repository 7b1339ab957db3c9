"""Answer many queries of one map, on every core or on a Dask cluster.

QUERIES is a Moving AI .scen or .3dscen file, whose lengths are checked, or a CSV of
start_row,start_col,goal_row,goal_col, or for a graph a CSV of start,goal. Exit status: 0 done, 1 a
length differs from the published one, 2 a bad row, other bad input or a cluster that cannot do the
work.
"""

import json
import math
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wayout import _jit as jit
from wayout._core import cluster
from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.cli import map_queries, maps, options, preparing
from wayout.cli.output import BAD_INPUT, DONE, NO, say, text_writer
from wayout.cli.progress import progress_bar
from wayout.formats import voxel_queries
from wayout.formats.queries import COLUMNS, Question
from wayout.formats.records.writing import csv_line
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.search.batch.chunk import Answers
from wayout.search.batch.solve_many import answers_to, batch_engine_of, check_pair
from wayout.search.result import as_cost

if TYPE_CHECKING:
    from wayout.graph.model import Graph

# Preparing is weighed only for this many queries, by timing a sample of them.
MANY_QUERIES = 500
SAMPLE = 24


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    map_queries.add_arguments(parser)
    add("--paths", action="store_true", help="give each path, and not just its cost and steps")
    add("--json", action="store_true", help="print JSON Lines in place of CSV")
    add("--output", "-o", metavar="FILE", help="write the rows here; .jsonl implies --json")
    preparing.add_option(parser)
    options.add_worker_options(parser)
    maps.add_map_options(parser, ends=False)


def run(arguments: Namespace) -> int:
    if arguments.workers == 0:
        raise InputError("--workers must be 1 or more")
    if re.search(r"\.(png|svg|gif|html|geojson|tiff?|npy)$", arguments.output or "", re.IGNORECASE):
        raise InputError(
            f"batch writes rows, so {arguments.output} will not do; name a .csv or .jsonl"
        )
    options.refuse_to_overwrite(arguments.output, arguments.map, arguments.queries)
    space, source, read = map_queries.load_with_queries(arguments)
    tally: Counter[str] = Counter()
    questions, ends = _usable(space, source, read, tally)
    is_checked = bool(questions) and questions[0].length is not None
    if is_checked and not _is_as_published(space):
        say(
            "the published lengths are for the plain map with "
            f"{26 if len(questions[0].start) == 3 else 8} moves, so they are not checked"
        )
        is_checked = False
    is_grid = isinstance(space, Grid)

    with ExitStack() as stack:
        write = text_writer(arguments.output, stack)
        client = arguments.scheduler and stack.enter_context(
            cluster.connected(arguments.scheduler, arguments.worker_timeout, say)
        )
        preparing.prepare_if_wanted(space, arguments, lambda: _expected_seconds(space, ends))
        as_json = arguments.json or str(arguments.output).lower().endswith(
            (".jsonl", ".ndjson", ".json")
        )
        if not as_json:
            extras = ["published", "matches"] * is_checked + ["path"] * arguments.paths
            names = _names_of_ends(space)
            write(",".join(["line", *names, "status", "cost", "steps", *extras]) + "\n")
        shows_bar = arguments.output is not None or not sys.stdout.isatty()
        advance = stack.enter_context(progress_bar("solving", len(ends), shows_bar))
        chunks = answers_to(
            batch_engine_of(space), ends, arguments.paths, arguments.workers, client or None
        )
        as_line = _as_json if as_json else _cells_as_csv if is_grid else _nodes_as_csv
        waiting = iter(questions)
        for chunk in stack.enter_context(closing(chunks)):
            rows = list(_rows(space, waiting, chunk, is_checked, arguments.paths))
            write("".join(map(as_line, rows)))
            _count(rows, source, tally)
            advance(len(rows))

    say(_summary(tally, is_checked))
    return BAD_INPUT if tally["bad"] else NO if tally["differs"] else DONE


def _names_of_ends(space: "Grid | Graph") -> tuple[str, ...]:
    if not isinstance(space, Grid):
        return "start", "goal"
    return COLUMNS if len(space.shape) == 2 else voxel_queries.COLUMNS


def _is_as_published(space: "Grid | Graph") -> bool:
    return (
        isinstance(space, Grid)
        and not (space.links or access.info_of(space).clearance or set(space.cell_size) != {1})
        and not (space.turn_cost or space.slope_cost or space.staggered)
        and (space.moves, space.corners) == (3 ** len(space.shape) - 1, "never")
    )


def _usable(
    space: "Grid | Graph", source: Source, rows: list[Question | InputError], tally: Counter[str]
) -> tuple[list[Question], NDArray[np.int64]]:
    """The good rows, and their ends as the kernels take them. Each bad row is reported."""
    questions: list[Question] = []
    ends: list[int] = []
    engine = batch_engine_of(space)
    for row in rows:
        if isinstance(row, Question):
            try:
                ends += check_pair(space, engine, (row.start, row.goal))
                questions.append(row)
                continue
            except InputError as error:
                row = source.error(str(error), row.line)
        say(str(row))
        tally["bad"] += 1
    return questions, np.array(ends, np.int64).reshape(-1, 2)


def _expected_seconds(space: "Grid | Graph", ends: NDArray[np.int64]) -> float:
    if len(ends) < MANY_QUERIES:
        return 0
    sample = ends[:: len(ends) // SAMPLE].copy()
    engine = batch_engine_of(space)
    with jit.machine_code_only():
        seconds = min(engine.answer(sample, False).seconds for _ in range(2)) / len(sample)
    return seconds * len(ends)


def _rows(
    space: "Grid | Graph",
    waiting: Iterator[Question],
    chunk: Answers,
    is_checked: bool,
    paths: bool,
) -> Iterator[dict[str, Any]]:
    written, counts = 0, chunk.path_lengths.tolist()
    engine = batch_engine_of(space)
    is_whole = engine.has_whole_costs
    for question, count, cost in zip(
        islice(waiting, len(counts)), counts, chunk.costs.tolist(), strict=True
    ):
        row: dict[str, Any] = {
            "line": question.line,
            "start": question.start,
            "goal": question.goal,
            "status": "found" if count else "no_path",
            "cost": as_cost(cost, is_whole) if count else None,
            "steps": count - 1 if count else None,
        }
        if is_checked and question.length is not None:
            # Lengths are published to two places or six figures, and as 0 if there is no path.
            matches = math.isclose(row["cost"] or 0, question.length, rel_tol=1e-5, abs_tol=0.01)
            row |= {"published": question.length, "matches": matches}
        if paths:
            path = engine.path_type(chunk.paths[written : written + count])
            row["path"] = np.asarray(path).tolist() if isinstance(space, Grid) else list(path)
            written += count
        yield row


def _as_json(row: dict[str, Any]) -> str:
    return json.dumps(row) + "\n"


def _nodes_as_csv(row: dict[str, Any]) -> str:
    if "path" in row:
        row = row | {"path": json.dumps(row["path"], ensure_ascii=False, separators=(",", ":"))}
    return csv_line(row.values())


def _cells_as_csv(row: dict[str, Any]) -> str:
    fields = [row["line"], *row["start"], *row["goal"], row["status"], row["cost"], row["steps"]]
    if "matches" in row:
        fields += row["published"], json.dumps(row["matches"])
    if "path" in row:
        fields.append('"' + json.dumps(row["path"], separators=(",", ":")) + '"')
    return ",".join(["" if field is None else str(field) for field in fields]) + "\n"


def _count(rows: list[dict[str, Any]], source: Source, tally: Counter[str]) -> None:
    for row in rows:
        tally[row["status"]] += 1
        if row.get("matches") is False:
            tally["differs"] += 1
            found = "there is no path" if row["cost"] is None else f"it is {row['cost']:.6g}"
            problem = f"the published length is {row['published']:g}, but {found}"
            say(str(source.error(problem, row["line"])))


def _summary(tally: Counter[str], is_checked: bool) -> str:
    parts = [f"{tally['found']:,} found", f"{tally['no_path']:,} with no path"]
    if tally["bad"]:
        parts.append(f"{tally['bad']:,} bad and left out")
    if tally["differs"]:
        parts.append(f"{tally['differs']:,} unlike the published length")
    elif is_checked:
        parts.append("every length as published")
    return ", ".join(parts)
