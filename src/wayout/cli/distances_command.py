"""Find the cost of reaching each cell or node from the start.

With a goal, a picture shows the route.
"""

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

import numpy as np

from wayout._core.files import suffix_of
from wayout.cli import grids, map_options, maps, options
from wayout.cli.output import DONE, telling_warnings
from wayout.grid import access
from wayout.grid.fields import GridDistances
from wayout.grid.model import Grid
from wayout.lab.exports import SURFACE_SUFFIXES, save_surface
from wayout.lab.summary import format_cost
from wayout.search.result import Result, Status
from wayout.search.surveys import distances

if TYPE_CHECKING:
    from wayout.graph.model import Graph


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a maze, map or graph; - reads standard input")
    maps.add_map_options(parser)
    add(
        "--source",
        action="append",
        metavar="R,C|NODE",
        help="one of several starts, or a .geojson file of them, in place of the file's",
    )
    add(
        "--nearest",
        metavar="FILE",
        help="also write the index of each cell's nearest start, from 0",
    )
    map_options.add_avoid(parser)
    add("--reverse", action="store_true", help="the cost of going to the start, not from it")
    add("--max-cost", type=options.amount, metavar="COST", help="leave out what costs more")
    add("--timeout", type=options.amount, metavar="SECONDS", help="stop after this long")
    options.add_outputs(
        parser,
        "write a raster (.tif, .asc, .npy), a picture (.png, .svg) "
        "or a graph's nodes (.csv, .geojson, .npy)",
    )
    add("--json", action="store_true", help="print the summary as JSON, and nothing else")


def run(arguments: Namespace) -> int:
    if arguments.nearest is not None:
        suffix_of(arguments.nearest, SURFACE_SUFFIXES)
        options.refuse_to_overwrite(arguments.nearest, arguments.file, arguments.elevation or "")
    for name in arguments.output:
        suffix_of(name, (*SURFACE_SUFFIXES, ".csv", ".geojson"))
        options.refuse_to_overwrite(name, arguments.file)
    space = maps.load_map(arguments.file, arguments)
    with grids.naming(arguments.file):
        if isinstance(space, Grid):
            starts, goals = _ends_on_grid(space, arguments)
            avoid = map_options.cells_to_avoid(space, arguments, starts)
        else:
            (starts, goals), avoid = _ends_on_graph(space, arguments), None
        field = distances(
            space,
            starts=starts,
            reverse=arguments.reverse,
            max_cost=arguments.max_cost,
            timeout=arguments.timeout,
            avoid=avoid,
        )
        route = None
        if goals:
            goal = min(goals, key=field.__getitem__)
            if path := field.path(goal):
                route = Result(Status.FOUND, path, field[goal], 0, 0, 0.0, "dijkstra")
        for name in arguments.output:
            with telling_warnings():
                save_surface(field, name, route=route)
        if arguments.nearest is not None:
            assert isinstance(field, GridDistances) and isinstance(space, Grid)
            with telling_warnings():
                save_surface(field.nearest(), arguments.nearest, like=space)

    costs = np.asarray(field)
    is_reached = np.isfinite(costs)
    summary = {
        "reached": int(is_reached.sum()),
        "farthest": float(costs.max(where=is_reached, initial=0)),
        "goal_cost": route.cost if route else None,
    }
    if arguments.json:
        print(json.dumps(summary))
    else:
        reached = f"{summary['reached']:,} {'cells' if isinstance(space, Grid) else 'nodes'}"
        print(f"{reached} are within reach, at up to {summary['farthest']:.10g}")
        if goals:
            print(
                f"The goal costs {format_cost(field[goal])}" if route else "No goal is among them"
            )
    return DONE


def _ends_on_grid(grid: Grid, arguments: Namespace) -> tuple[list[Any], list[Any]]:
    for name in arguments.output:
        suffix_of(name, SURFACE_SUFFIXES)
    starts = map_options.ends_at(arguments.source or (), grid, arguments)
    if arguments.start or not starts:
        starts.append(grid.default_start())
    goals = grids.goals_of(grid, arguments) or grid.goals
    return starts, [access.open_cell(grid, goal, "goal") for goal in goals]


def _ends_on_graph(graph: "Graph", arguments: Namespace) -> tuple[list[Any], list[Any]]:
    from wayout.cli import graphs
    from wayout.lab.graph_exports import FIELD_SUFFIXES

    for name in arguments.output:
        suffix_of(name, FIELD_SUFFIXES)
    graphs.refuse_grid_flags(arguments, "nearest", "avoid")
    graphs.check_outputs(graph, arguments.output)
    ends = graphs.Ends(graph, arguments)
    starts = [ends.node(text, "start") for text in arguments.source or ()]
    if arguments.start is not None or not starts:
        starts.append(ends.node(arguments.start, "start"))
    return starts, [ends.node(text, "goal") for text in arguments.goal or ()]
