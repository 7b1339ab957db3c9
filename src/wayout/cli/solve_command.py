"""Find the way through a maze, map or graph.

Cells are ROW,COL, counted from 0 at the top left. Nodes are named as the file names them.
Exit status: 0 found, 1 no path, 2 bad input, 3 gave up.
"""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING, Any

import wayout
from wayout._core.errors import InputError
from wayout._core.files import suffix_of
from wayout.cli import grids, map_options, maps, options
from wayout.cli.output import exit_status, print_json, say, telling_warnings
from wayout.cli.searching import search, strategy_of
from wayout.formats import routes
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.search.heuristics import SHORT_GAP_WEIGHTS
from wayout.lab import terminal
from wayout.lab.console import ConsoleView
from wayout.lab.summary import describe, format_cost
from wayout.search.events import Observer
from wayout.search.query import Query
from wayout.search.result import Result, Status
from wayout.search.strategies import PathFindingStrategy

if TYPE_CHECKING:
    from wayout.graph.model import Graph


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a maze, map or graph; - reads standard input")
    maps.add_map_options(parser)
    add(
        "--heuristic",
        choices=list(SHORT_GAP_WEIGHTS),
        help="for A*, greedy and beam; the default is the tightest safe one",
    )
    add("--partial", action="store_true", help="if no goal is reached, go as near as can be")
    add("--within", type=options.amount, metavar="CELLS", help="stop this near a goal")
    map_options.add_avoid(parser)
    add("--headings", action="store_true", help="add a column of headings to a .csv of the path")
    add(
        "--draw",
        action=BooleanOptionalAction,
        help="draw the maze; by default, if it fits the terminal",
    )
    add("--animate", action="store_true", help="play the search in the terminal")
    add("--smooth", action="store_true", help="pull the path taut, into waypoints at any angle")
    add(
        "--path",
        choices=["cells", "corners", "directions", "nodes"],
        help="also print the path, this way; a graph's is nodes",
    )
    options.add_outputs(
        parser, "write a picture (.png, .svg, .gif), a page (.html) or the path (.csv, .geojson)"
    )
    options.add_search_options(parser)


class _Smoothing(PathFindingStrategy):
    """Smooths within the search, so that its observers draw the waypoints."""

    def __init__(self, first: PathFindingStrategy) -> None:
        self._first = first

    def search(self, query: Query) -> Result:
        assert isinstance(query.space, Grid)  # It knows of any cells to avoid.
        return query.space.smooth(self._first.search(query))


def run(arguments: Namespace) -> int:
    observers, tables = _outputs(arguments)
    space = maps.load_map(arguments.file, arguments)
    if isinstance(space, Grid):
        return _solve_grid(space, arguments, observers, tables)
    return _solve_graph(space, arguments, observers, tables)


def _solve_graph(
    graph: "Graph", arguments: Namespace, observers: list[Observer], tables: list[str]
) -> int:
    from wayout.cli import graphs

    with grids.naming(arguments.file):
        graphs.refuse_grid_flags(arguments, "heuristic", "draw", "animate", "smooth")
        graphs.refuse_grid_flags(arguments, "within", "avoid", "headings")
        if arguments.path not in (None, "nodes"):
            raise InputError(
                f"--path {arguments.path} is for grids; for a graph, pass --path nodes"
            )
        graphs.check_outputs(graph, arguments.output)
        ends = graphs.Ends(graph, arguments)
        result = search(
            graph,
            arguments,
            start=ends.node(arguments.start, "start"),
            goals=[ends.node(goal, "goal") for goal in arguments.goal or [None]],
            partial=arguments.partial,
            observers=observers,
        )
        _save_tables(graph, result, tables)
        more = graphs.more_about(graph, result.path, arguments)
    if result.status is Status.NO_PATH:
        graphs.hint_at_undirected(graph)
    if arguments.json:
        print_json(result, **more)
        return exit_status(result)
    print(describe(result))
    _print_length(more)
    if arguments.path and result.path:
        print(" -> ".join(map(graphs.printable, result.path)))
    return exit_status(result)


def _solve_grid(
    grid: Grid, arguments: Namespace, observers: list[Observer], tables: list[str]
) -> int:
    if arguments.path == "nodes":
        raise InputError("--path nodes is for graphs; for a grid, pass --path cells")
    if access.info_of(grid).frame is None and any(
        name.lower().endswith(".geojson") for name in tables
    ):
        raise InputError("GeoJSON needs a ROS map or a raster, which has a place; write a .csv")
    if arguments.headings and not any(map(_is_csv, tables)):
        raise InputError("--headings is a column of the path's table; add --output FILE.csv")
    if arguments.heuristic and arguments.algorithm in ("bfs", "dfs", "dijkstra"):
        say(f"{arguments.algorithm} uses no heuristic, so --heuristic has no effect")
    if arguments.heuristic and arguments.algorithm == "bidirectional":
        say("bidirectional chooses its own heuristic, so --heuristic has no effect")
    animate = arguments.animate and not arguments.json and terminal.can_move_cursor(sys.stdout)
    if arguments.animate and not animate:
        say("--animate needs a terminal and no --json, so only the result is shown")
    draw = animate or (
        not arguments.json and (terminal.fits(grid) if arguments.draw is None else arguments.draw)
    )
    if arguments.world and arguments.within:
        side = min(access.info_of(grid).any_frame().cell_size)
        say(f"--within counts cells, even with --world; a cell is {side:g} map units")
    if draw:
        observers.append(ConsoleView(draw=True, animate=animate))
    first = strategy_of(arguments)
    with grids.naming(arguments.file):
        result = search(
            grid,
            arguments,
            _Smoothing(first) if arguments.smooth else first,
            goals=grids.goals_of(grid, arguments),
            heuristic=arguments.heuristic,
            partial=arguments.partial,
            observers=observers,
            avoid=map_options.cells_to_avoid(grid, arguments, [grid.start]),
            within=arguments.within,
        )
        _save_tables(grid, result, tables, arguments.headings)

    more = _more_about(grid, result, arguments)
    if arguments.json:
        print_json(result, moves=result.moves, **more)
        return exit_status(result)
    if not draw:
        if arguments.draw is None and not (arguments.output or arguments.path):
            size = "x".join(map(str, grid.shape))
            say(
                f"the maze ({size}) is too large for the terminal; try --output FILE.png, or --draw"
                if len(grid.shape) == 2
                else "to see the path in three projections, add --output FILE.png"
            )
        print(describe(result))
    _print_length(more)
    if arguments.path and result.path:
        shown = more.get(arguments.path, more.get("world_path", result.path))
        print(shown if isinstance(shown, str) else " ".join(",".join(map(str, at)) for at in shown))
    return exit_status(result)


def _save_tables(
    space: "Grid | Graph", result: Result, tables: list[str], headings: bool = False
) -> None:
    for table in tables:
        with telling_warnings():
            wayout.save_route(space, result, table, headings=headings and _is_csv(table))


def _is_csv(name: str) -> bool:
    return name.lower().endswith(".csv")


def _print_length(more: dict[str, Any]) -> None:
    if more.get("length") is not None:
        print(f"  length    {format_cost(more['length'])} map units")


def _more_about(grid: Grid, result: Result, arguments: Namespace) -> dict[str, Any]:
    """What --world and --path ask for."""
    path, more = grid.path_of(result.path), dict[str, Any]()
    if arguments.world and path:
        more["world_path"] = routes.world_points(grid, path).tolist()
        more["length"] = routes.world_length(grid, path)
    if arguments.path == "directions":
        more["directions"] = str(path.directions())
    elif arguments.path == "corners":
        corners = path.corners()
        more["corners"] = (
            routes.world_points(grid, corners).tolist() if arguments.world else list(corners)
        )
    return more


def _outputs(arguments: Namespace) -> tuple[list[Observer], list[str]]:
    """Observers that write the pictures, and the names of the other files."""
    views: list[Observer] = []
    tables = []
    for name in arguments.output:
        from wayout.lab import exports, pictures  # Pillow is slow to load.

        options.refuse_to_overwrite(name, arguments.file)
        if suffix_of(name, [*pictures.ENCODERS, *exports.ROUTE_TABLES]) in pictures.ENCODERS:
            views.append(wayout.PictureView(name))
        else:
            tables.append(name)
    return views, tables
