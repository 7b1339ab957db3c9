"""For the commands that take a map and a file of starts and goals."""

import re
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.cli import maps, options
from wayout.cli.output import telling_warnings
from wayout.formats import voxel_queries
from wayout.formats.queries import Question, read_queries
from wayout.grid.model import Grid

if TYPE_CHECKING:
    from wayout.graph.model import Graph


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("map", metavar="MAP", help="a maze, map or graph")
    add("queries", metavar="QUERIES", help="a .scen or CSV file; - reads standard input")
    add("--world", action="store_true", help="every place is X,Y in map units, such as metres")


def load_with_queries(
    arguments: Namespace, moving_ai_moves: int | None = None
) -> "tuple[Grid | Graph, Source, list[Question | InputError]]":
    """The map, the file of queries, and each of its rows or that row's error."""
    if arguments.map == arguments.queries == "-":
        raise InputError("the map and the queries cannot both be standard input; name a file")
    source = Source.read(options.file_or_stdin(arguments.queries))
    space = maps.load_map(arguments.map, arguments, _has_two_fields(source), moving_ai_moves)
    if not isinstance(space, Grid):  # The nodes' names are written as they are in the graph.
        source = Source(source.data, source.name, arguments.encoding)
    with telling_warnings():
        return space, source, _read(space, source, arguments)


def _has_two_fields(source: Source) -> bool:
    """Whether most rows have two fields, which can only be two nodes."""
    lines = source.data[:10_000].decode(errors="replace").strip().split("\n")
    counts = [len(re.findall(r"[^\s,;|]+", line)) for line in lines]
    return 2 * counts.count(2) > len(counts)


def _read(
    space: "Grid | Graph", source: Source, arguments: Namespace
) -> list[Question | InputError]:
    if not isinstance(space, Grid) or arguments.world:
        from wayout.formats.place_pairs import read_pairs

        return list(read_pairs(source, space, arguments.world, arguments.decimal))
    if len(space.shape) == 3:
        return list(voxel_queries.read_voxel_queries(source))
    rows = list(read_queries(source))
    shapes = {row.shape for row in rows if isinstance(row, Question)} - {None}
    if shapes and space.shape not in shapes:
        raise source.error(_other_map(shapes.pop(), space))
    return [
        source.error(_other_map(row.shape, space), row.line)
        if isinstance(row, Question) and row.shape not in (None, space.shape)
        else row
        for row in rows
    ]


def _other_map(shape: Any, grid: Grid) -> str:
    return (
        f"this is for a map of height {shape[0]} and width {shape[1]}, and the map given has "
        f"{grid.shape[0]} and {grid.shape[1]}; name the map that it was made for"
    )
