"""Opens a command's file as a grid or as a graph. What only graphs need is imported on demand."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.cli import grids, options
from wayout.cli.output import say, telling_warnings
from wayout.formats import saved
from wayout.formats.builder import as_source, skipping
from wayout.formats.movingai import MovingAIMazeBuilder
from wayout.formats.not_mazes import EdgeListError
from wayout.grid.model import Grid

if TYPE_CHECKING:
    from wayout.graph.model import Graph

GRAPH_FORMATS = ("dimacs", "edges", "graphml")

_GRAPH_OPTIONS = ("weight", "columns", "undirected", "positions", "crs")
_SHARED_FLAGS = ("--start", "--goal", "--world", "--format", "--encoding", "--skip", "--decimal")


def add_map_options(parser: ArgumentParser, ends: bool = True) -> None:
    """Add the options that `load_map` reads."""
    grids.add_maze_options(parser, ends, graph_formats=GRAPH_FORMATS)
    add = parser.add_argument_group("reading a graph").add_argument
    add("--weight", metavar="NAME", help="the column or attribute of costs; none makes each 1")
    add("--columns", metavar="FROM,TO", help="an edge list's columns of nodes, by name or from 1")
    add("--undirected", action="store_true", help="let every edge be used both ways")
    add("--positions", metavar="FILE", help="the nodes' positions: a .co file, or a table id,x,y")
    add("--crs", metavar="NAME", help="the positions' system, such as EPSG:4326, or none")


def given_options(arguments: Namespace) -> list[str]:
    """The flags of `add_map_options` that the user gave."""
    return grids.given_options(arguments) + options.given_flags(arguments, _GRAPH_OPTIONS)


def load_map(
    name: str, arguments: Namespace, expects_nodes: bool = False, moving_ai_moves: int | None = None
) -> "Grid | Graph":
    """Load a grid or a graph using the command's options.

    A narrow table of numbers could be either. It is a grid, unless `--format` says otherwise or the
    job makes sense only on a graph: a flag is for graphs, an end is no cell, or `expects_nodes`.
    For a grid, the ends in `arguments` are changed from text to pairs of numbers.
    `moving_ai_moves` replaces the default of a Moving AI map.
    """
    source = as_source(options.file_or_stdin(name), arguments.encoding)
    if arguments.format in GRAPH_FORMATS:
        return _load_graph(source, arguments, arguments.format)
    if arguments.format in (None, saved.FORMAT) and saved.holds_graph(source):
        return _load_graph(source, arguments, saved.FORMAT)
    may_be_graph = arguments.format is None and not saved.is_saved_file(source)
    graph_flags = options.given_flags(arguments, _GRAPH_OPTIONS)
    bad_end = _bad_end(arguments)
    wants_graph = may_be_graph and bool(graph_flags or bad_end or expects_nodes)
    if wants_graph and (format := _graph_format(source, arguments, may_guess=True)):
        return _load_graph(source, arguments, format)
    if bad_end:
        arguments.parser.error(bad_end)
    if graph_flags:
        raise source.error(
            f"{graph_flags[0]} is for graphs, and this is not one; leave it out, "
            "or if this is an edge list pass --format edges"
        )

    on_grid = Namespace(**vars(arguments))
    is_unset = not (arguments.moves or arguments.hex or arguments.staggered)
    if moving_ai_moves and is_unset and MovingAIMazeBuilder().recognises(source):
        on_grid.moves = moving_ai_moves
    for option, value in _ends(arguments).items():
        is_list = isinstance(value, list)
        setattr(
            on_grid, option, list(map(options.place, value)) if is_list else options.place(value)
        )
    try:
        grid = grids.load_maze(name, on_grid, source)
    except InputError as error:
        is_edges = isinstance(error, EdgeListError)
        if may_be_graph and (format := _graph_format(source, arguments, may_guess=is_edges)):
            return _load_graph(source, arguments, format)
        raise
    vars(arguments).update(vars(on_grid))
    return grid


def _ends(arguments: Namespace) -> dict[str, Any]:
    given = {
        option: getattr(arguments, option, None) for option in ("start", "goal", "source", "avoid")
    }
    return {option: value for option, value in given.items() if value is not None}


def _bad_end(arguments: Namespace) -> str | None:
    """What is wrong with the first end that is not a pair of numbers, if there is one."""
    for option, value in _ends(arguments).items():
        for text in value if isinstance(value, list) else [value]:
            try:
                options.place(text)
            except ArgumentTypeError as error:
                return f"argument --{option}: {error}"
    return None


def _graph_format(source: Source, arguments: Namespace, may_guess: bool) -> str | None:
    from wayout.formats.graphs.recognition import graph_format

    with suppress(InputError):
        source = skipping(source, arguments.skip or 0)
    return "edges" if arguments.columns else graph_format(source, may_guess)


def _load_graph(source: Source, arguments: Namespace, format: str) -> "Graph":
    from wayout.formats.graphs.loader import load_graph
    from wayout.graph.access import info_of

    for flag in grids.given_options(arguments):
        if flag not in _SHARED_FLAGS:
            raise source.error(f"{flag} is for grids, and this is a graph; leave it out")
    names = ("weight", "columns", "positions", "crs", "encoding", "skip", "decimal")
    given = {option: getattr(arguments, option) for option in names}
    with telling_warnings():
        graph = load_graph(
            source, format=format, directed=False if arguments.undirected else None, **given
        )
        say(f"read {source.name} as {graph.reading}")
    options.refuse_to_overwrite_any(arguments, *info_of(graph).companions)
    return graph
