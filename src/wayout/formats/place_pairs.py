"""Files of queries whose ends are nodes or points. `queries.py` reads those of cells."""

import copy
import re
from collections.abc import Iterator

from wayout._core.column_names import end_columns, plain_name
from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.graphs.node_finder import NodeFinder
from wayout.formats.places import Reader, node_reader, point_reader
from wayout.formats.queries import Question
from wayout.formats.records import headings
from wayout.formats.records.delimited import read_table
from wayout.formats.records.table import Table
from wayout.graph.model import Graph
from wayout.grid.model import Grid

_NODE_ADVICE = "write start,goal with one pair of nodes on each line"
_POINT_ADVICE = "write start_x,start_y,goal_x,goal_y with one pair of points on each line"


def _is_header(names: list[str]) -> bool:
    is_short = [plain_name(name) for name in names] in (["s", "t"], ["s", "g"], ["o", "d"])
    return is_short or bool(end_columns(names) or headings.end_point_columns(names))


def read_pairs(
    source: Source, space: Grid | Graph, are_points: bool, decimal: str | None = None
) -> Iterator[Question | InputError]:
    """Yield each row's query or its error. An error that affects the whole file is raised."""
    finder = NodeFinder(space.nodes if isinstance(space, Graph) else ())
    table = read_table(
        _without_dimacs_marks(source),
        lambda names: _is_header(names) and any(finder.index(name) is None for name in names),
    )
    yield from table.problems
    if not len(table):
        raise source.error(f"there are no queries; {_POINT_ADVICE if are_points else _NODE_ADVICE}")
    points = headings.end_point_columns(table.names)
    readers: list[Reader]
    if are_points or isinstance(space, Grid) or (points and not end_columns(table.names)):
        pair = points or _unnamed_points(table)
        readers = [point_reader(table, columns, space, decimal) for columns in pair]
    else:
        start, goal = end_columns(table.names) or _unnamed_nodes(table)
        readers = [
            node_reader(table, start, finder, "start"),
            node_reader(table, goal, finder, "goal"),
        ]
    for row, line in enumerate(table.lines.tolist()):
        try:
            yield Question(line, readers[0](row), readers[1](row))
        except InputError as error:
            yield source.error(str(error), line)


def _without_dimacs_marks(source: Source) -> Source:
    """A DIMACS `.p2p` file has a line `q START GOAL` for each query."""
    if re.search(r"(?m)^p aux sp p2p", source.text[:10_000]):
        source = copy.copy(source)
        source.text = re.sub(r"(?m)^([cp].*|q)", "", source.text)
    return source


def _unnamed_points(table: Table) -> tuple[headings.PointColumns, headings.PointColumns]:
    columns = table.columns_without_index()
    if len(columns) != 4 or any(table.names[column] for column in columns):
        raise _unclear(table, _POINT_ADVICE)
    x0, y0, x1, y1 = columns
    return headings.PointColumns(x0, y0, False), headings.PointColumns(x1, y1, False)


def _unnamed_nodes(table: Table) -> tuple[int, int]:
    columns = table.columns_without_index()
    if len(columns) != 2 or headings.names_an_end(table.names[columns[0]]):
        or_points = ", or pass --world if they are X,Y points" * (len(columns) == 4)
        raise _unclear(table, _NODE_ADVICE + or_points)
    return columns[0], columns[1]


def _unclear(table: Table, advice: str) -> InputError:
    names = table.names
    what = f"the header {brief(','.join(names))}" if any(names) else f"rows of {len(names)} fields"
    return table.error(f"cannot tell the start and the goal from {what}; {advice}", 0)
