"""A table of places on a map, each with an optional name: cells, nodes or points."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from wayout._core.column_names import find_name
from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats import voxel_queries
from wayout.formats.drawn.numbers import WRITTEN_NUMBER
from wayout.formats.geojson_places import is_geojson, read_features
from wayout.formats.graphs.node_finder import NodeFinder
from wayout.formats.graphs.positions import points_in
from wayout.formats.queries import parse_int
from wayout.formats.records import headings
from wayout.formats.records.delimited import NO_SEPARATOR, read_table
from wayout.formats.records.table import Table
from wayout.formats.records.values import looks_numeric
from wayout.formats.snapping import Snapper
from wayout.graph.access import info_of
from wayout.graph.model import Graph
from wayout.grid import access
from wayout.grid.model import Grid

_NODE = "(node|vertex)s?(id)?|osmid"
_NAME = "name|label|title", r"\w*name|(place|stop|site|city|town|location|station)s?", r"\w*id|code"
_PLACE = (
    "(cell|row|name|id|place|city|town|stop|station|site|location|point|source|target|origin"
    "|destination|depot|customer)s?(id|name)?|cities"
)
_ROW, _COL = "row|r|i", "col|column|c|j"
_PAIR = re.compile(r"[(\[]?\s*([^\s,;()\[\]]+)[\s,;]+([^\s,;()\[\]]+)\s*[)\]]?")

Reader = Callable[[int], Any]  # From a row to its cell or node.


class Place(NamedTuple):
    """`state` is a cell or a node. `name` is the file's name for it, if it has one."""

    state: Any
    name: str | None

    @property
    def label(self) -> str | int:
        """Its name, or else its node or its cell."""
        return self.name or (self.state if isinstance(self.state, int) else str(self.state))


def _is_header(names: list[str]) -> bool:
    return (
        headings.point_columns(names) is not None
        or find_name(names, _NODE, _PLACE) is not None
        or None not in (find_name(names, _ROW), find_name(names, _COL))
    )


def names_nodes(source: Source) -> bool:
    """Whether the places can only be nodes."""
    if is_geojson(source):
        return False
    table = read_table(source, _is_header)
    if table.find(_NODE) is not None:
        return table.find(_ROW) is None and headings.point_columns(table.names) is None
    return len(table.names) == 1 and not any(map(_PAIR.fullmatch, table.sample(0)))


def read_places(
    source: Source, space: Grid | Graph, are_points: bool, decimal: str | None = None
) -> Iterator[Place | InputError]:
    """Yield each row's place or its error. An error that affects the whole file is raised."""
    if is_geojson(source):
        yield from _features_as_places(source, space)
        return
    finder = NodeFinder(space.nodes if isinstance(space, Graph) else ())
    may_be_nodes = isinstance(space, Graph) and not are_points
    table = _table_of_nodes(source, finder) if may_be_nodes else _table_of_pairs(source, are_points)
    yield from table.problems
    if not len(table):
        raise source.error("there are no places; write one on each line")
    points = headings.point_columns(table.names)
    has_nodes = isinstance(space, Graph) and table.find(_NODE) is not None
    has_cells = isinstance(space, Grid) and None not in (table.find(_ROW), table.find(_COL))
    implies_points = points and (isinstance(space, Graph) or points.is_in_degrees)
    if isinstance(space, Grid) and len(space.shape) == 3:
        used: Sequence[int] = voxel_queries.index_columns(table, voxel_queries.AXES)
        read: Reader = partial(_voxel_in, list(map(table.cells, used)))
    elif are_points or (implies_points and not has_nodes and not has_cells):
        columns = points or headings.PointColumns(*_unnamed_pair(table, "name,x,y"), False)
        read = point_reader(table, columns, space, decimal)
        used = columns[:2]
    elif isinstance(space, Graph):
        read, used = _node_reader(table, finder)
    else:
        read, used = _cell_reader(table, space)
    names = _names(table, used)
    for row in range(len(table)):
        try:
            state = read(row)
            if isinstance(space, Grid):
                state = access.open_cell(space, state, "place")
            yield Place(state, names[row] or None)
        except InputError as error:
            yield table.error(str(error), row)


def _voxel_in(columns: list[list[str]], row: int) -> tuple[int, ...]:
    return tuple(parse_int(column[row].strip("()[] ")) for column in columns)


def _features_as_places(source: Source, space: Grid | Graph) -> Iterator[Place | InputError]:
    info: Any = access.info_of(space).any_frame() if isinstance(space, Grid) else info_of(space)
    snapper = Snapper(space, info.is_in_degrees)
    for feature in read_features(source, info.crs, info.is_in_degrees):
        try:
            if (points := feature.points()) is None:
                raise InputError(f"it is a {feature.geometry['type']}, and a place is a point")
            for x, y in points.tolist():
                state = snapper.state_at(x, y)
                if isinstance(space, Grid):
                    state = access.open_cell(space, state, "place")
                yield Place(state, feature.name)
        except InputError as error:
            yield source.error(f"feature {feature.number}: {error}")


def _table_of_nodes(source: Source, finder: NodeFinder) -> Table:
    def is_header(names: list[str]) -> bool:
        return _is_header(names) and any(finder.index(name) is None for name in names)

    # A list of nodes needs no quotes, though its names may have spaces and commas.
    whole = read_table(source, lambda names: False, NO_SEPARATOR)
    is_list = len(whole) and any(finder.index(name) is not None for name in whole.sample(0))
    return read_table(source, is_header, NO_SEPARATOR if is_list else None)


def _table_of_pairs(source: Source, are_points: bool) -> Table:
    table = read_table(source, _is_header)
    for column in range(len(table.names)):  # A pair may be one field, such as "(3, 4)".
        pairs = [_PAIR.fullmatch(cell[:200]) for cell in table.cells(column)]
        is_pair = [
            bool(pair and all(map(WRITTEN_NUMBER.fullmatch, pair.groups()))) for pair in pairs
        ]
        is_alone = sum(looks_numeric(table, other) for other in range(len(table.names))) <= 1
        if 2 * sum(is_pair) > len(pairs) and (is_alone or table.sample(column)[0][0] in "(["):
            halves = ("".join(f"{pair[at] if pair else ''}\n" for pair in pairs) for at in (1, 2))
            table.columns[column : column + 1] = halves
            table.names[column : column + 1] = ("x", "y") if are_points else ("row", "col")
            break
    return table


def point_reader(
    table: Table, columns: headings.PointColumns, space: Grid | Graph, decimal: str | None = None
) -> Reader:
    try:
        snapper = Snapper(space, columns.is_in_degrees)
    except InputError as error:
        raise table.source.error(str(error)) from None
    points = points_in(table, columns, {"decimal": decimal}).tolist()
    return lambda row: snapper.state_at(*points[row])


def node_reader(table: Table, column: int, finder: NodeFinder, role: str) -> Reader:
    cells = table.cells(column)

    def read(row: int) -> Any:
        if not cells[row]:
            raise InputError(f"the {role} is missing; name a node")
        return finder.node(cells[row], role)

    return read


def _node_reader(table: Table, finder: NodeFinder) -> tuple[Reader, Sequence[int]]:
    column = table.find(_NODE)
    if column is None:
        find = finder.index
        columns = table.columns_without_index()
        hits = {at: sum(find(cell) is not None for cell in table.sample(at)) for at in columns}
        best = [at for at in columns if hits[at] == max(hits.values())]
        numeric = [at for at in columns if looks_numeric(table, at)]
        if len(best) > 1 or (len(numeric) > 1 and not any(table.names)):
            raise table.source.error(
                "cannot tell which column has the nodes; write one place on each line under the "
                "header node, or pass --world if the places are X,Y points"
            )
        column = best[0]
    return node_reader(table, column, finder, "place"), [column]


def _cell_reader(table: Table, grid: Grid) -> tuple[Reader, Sequence[int]]:
    row, col = table.find(_ROW), table.find(_COL)
    if row is None or col is None:
        if points := headings.point_columns(table.names):
            if access.info_of(grid).frame is not None:
                raise table.source.error(
                    "x and y may be map units or cells; "
                    "pass --world, or name the columns col and row"
                )
            row, col = points.y, points.x
        else:
            row, col = _unnamed_pair(table, "name,row,col")
    rows, cols = table.cells(row), table.cells(col)
    # A program that writes 1 as 1.000 writes every number with decimals.
    has_bare_numbers = any(map(str.isdigit, rows + cols))
    thousands = "" if not has_bare_numbers else "," if table.separator == "," else ",."
    return lambda at: (parse_int(rows[at], thousands), parse_int(cols[at], thousands)), [row, col]


def _unnamed_pair(table: Table, header: str) -> tuple[int, int]:
    numeric = [column for column in table.columns_without_index() if looks_numeric(table, column)]
    if len(numeric) != 2 or any(table.names[column] for column in numeric):
        what = f"the header {brief(','.join(table.names))}" if any(table.names) else "these rows"
        raise table.source.error(
            f"cannot tell a place's two coordinates from {what}; begin with the header {header}",
            int(table.lines[0]),
        )
    return numeric[0], numeric[1]


def _names(table: Table, used: Sequence[int]) -> list[str]:
    free = [column for column in table.columns_without_index() if column not in used]
    named = find_name([table.names[column] for column in free], *_NAME)
    if named is not None:
        return table.cells(free[named])
    for column in free:
        if not table.names[column] or not looks_numeric(table, column):
            return table.cells(column)
    return [""] * len(table)
