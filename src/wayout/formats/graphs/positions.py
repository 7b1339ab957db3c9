"""The nodes' positions: from a `.co` file, a table of nodes, or columns beside the edges."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.graphs import dimacs
from wayout.formats.graphs.blueprint import GraphBlueprint
from wayout.formats.graphs.geometries import parse_lines
from wayout.formats.graphs.node_finder import NodeFinder
from wayout.formats.graphs.node_names import number_nodes
from wayout.formats.records import headings
from wayout.formats.records.delimited import read_table
from wayout.formats.records.table import Table
from wayout.formats.records.values import numbers_in
from wayout.grid.coordinate_systems import WGS84, are_on_the_globe, system_named

GEOMETRY = "geometry|geom|thegeom|wkt"

_NODE = "(node|vertex|stop|station)?id|osmid", "node|vertex", "name|label|code|city|station|stop"
_ADVICE = "write id,x,y or id,lon,lat with one node on each line"


def points_in(table: Table, columns: headings.PointColumns, options: Options) -> NDArray[Any]:
    """Each row's x and y, or NaN for both if either is missing."""
    cure = "write the coordinate alone"
    points = np.stack([numbers_in(table, column, options, cure) for column in columns[:2]], -1)
    points[~np.isfinite(points).all(axis=1)] = np.nan
    if columns.is_in_degrees and not are_on_the_globe(points):
        row = int((np.abs(points) > (360, 90)).any(axis=1).argmax())
        raise table.error(
            f"longitude {points[row, 0]:.10g} and latitude {points[row, 1]:.10g} are not on the "
            "globe; write degrees, or name the columns x and y",
            row,
        )
    return points


def take_from_edges(
    blueprint: GraphBlueprint,
    table: Table,
    ends: tuple[NDArray[Any], NDArray[Any]],
    options: Options,
) -> None:
    """Use the columns that give each edge's two points, or else the ends of its geometry."""
    if (column := table.find(GEOMETRY)) is not None:
        blueprint.geometries = table.cells(column)
    positions = np.full((len(blueprint.nodes), 2), np.nan)
    if pair := headings.end_point_columns(table.names):
        for nodes, columns in zip(ends, pair, strict=True):
            points = points_in(table, columns, options)
            is_known = ~np.isnan(points[:, 0])
            positions[nodes[is_known]] = points[is_known]
        _place(blueprint, positions, "their columns", pair[0].is_in_degrees)
    elif blueprint.geometries:
        points, first = parse_lines(blueprint.geometries)
        rows = np.flatnonzero(np.diff(first))
        positions[ends[0][rows]] = points[first[rows]]
        positions[ends[1][rows]] = points[first[rows + 1] - 1]
        # OSMnx writes no coordinate system, and its maps are in degrees unless they are projected.
        is_osm = table.find("osmid") is not None
        _place(blueprint, positions, "the geometry", is_osm and are_on_the_globe(points))


def take_from_file(blueprint: GraphBlueprint, source: Source, options: Options) -> None:
    """Use a `.co` file or a table of nodes. A node that only the table has is added, alone."""
    if dimacs.is_coordinates(source):
        _take_from_dimacs(blueprint, source, options)
        return
    table = read_table(source, lambda names: headings.point_columns(names) is not None)
    if table.problems:
        raise table.problems[0]
    columns = headings.point_columns(table.names)
    if columns is None and len(table.names) == 3 and not any(table.names):
        columns = headings.PointColumns(1, 2, False)
    if columns is None or len(table.names) < 3 or not len(table):
        raise source.error(f"cannot find the nodes and their positions; {_ADVICE}")
    node = table.find(*_NODE)
    if node is None:
        node = min(set(range(3)) - set(columns[:2]))
    points, indexes = points_in(table, columns, options), _indexes_of(blueprint, table, node)
    positions = np.full((len(blueprint.nodes), 2), np.nan)
    positions[indexes] = points
    if (differs := (np.abs(positions[indexes] - points) > 0).any(axis=1)).any():
        row = int(differs.argmax())
        name = brief(table.cells(node)[row])
        raise table.error(f"node {name} has another position further down; keep one", row)
    is_osm = table.find("osmid") is not None and are_on_the_globe(points)
    _place(blueprint, positions, Path(source.name).name, columns.is_in_degrees or is_osm)


def _indexes_of(blueprint: GraphBlueprint, table: Table, column: int) -> NDArray[np.int64]:
    named, (rows,) = number_nodes([(table, column)])
    names = named.tolist() if isinstance(named, np.ndarray) else named
    has_text = isinstance(blueprint.nodes[0], str) if len(blueprint.nodes) else False
    find = NodeFinder(blueprint.nodes).index
    indexes = np.array([-1 if (at := find(str(name))) is None else at for name in names])
    new = np.flatnonzero(indexes < 0)
    if len(new) == len(names):
        raise table.source.error(
            f"none of the nodes in {table.label(column)}, such as {brief(names[0])}, is in the "
            "graph; name the column of nodes id"
        )
    if len(new):
        indexes[new] = len(blueprint.nodes) + np.arange(len(new))
        old = (
            blueprint.nodes.tolist() if isinstance(blueprint.nodes, np.ndarray) else blueprint.nodes
        )
        blueprint.nodes = [*old, *(str(names[at]) if has_text else names[at] for at in new)]
        blueprint.notes.append(
            f"{len(new):,} of the nodes with no edges (such as {brief(names[new[0]])})"
        )
    return indexes[rows]


def _take_from_dimacs(blueprint: GraphBlueprint, source: Source, options: Options) -> None:
    numbers, points, lines = dimacs.read_coordinates(source)
    nodes = blueprint.nodes
    if isinstance(nodes, range):
        indexes = np.where(numbers < nodes.stop, numbers - nodes.start, -1)
    else:
        find = NodeFinder(nodes).index
        indexes = np.array([-1 if (at := find(str(n))) is None else at for n in numbers.tolist()])
    if (is_bad := (indexes < 0) | ~np.isfinite(points).all(axis=1)).any():
        row = int(is_bad.argmax())
        problem = "is not in the graph" if indexes[row] < 0 else "has no finite position"
        raise source.error(
            f"node {numbers[row]} {problem}; correct it, or name the graph's own file with "
            "positions= (--positions)",
            int(lines[row]),
        )
    if not len(numbers):
        raise source.error("there are no positions; write 'v NODE X Y' for each node")
    # Smaller numbers than these would be a map of the sea off Africa, and are usually metres.
    is_scaled = bool((points == points.round()).all()) and are_on_the_globe(points / 1e6)
    if "crs" in options:
        is_scaled = system_named(options["crs"])[1] and not are_on_the_globe(points)
    else:
        is_scaled = is_scaled and bool((np.abs(points) > (1e6, 1e7)).any())
    positions = np.full((len(nodes), 2), np.nan)
    positions[indexes] = points / 1e6 if is_scaled else points
    name = Path(source.name).name + " (millionths of a degree)" * is_scaled
    _place(blueprint, positions, name, is_scaled)


def _place(
    blueprint: GraphBlueprint, positions: NDArray[Any], origin: str, is_in_degrees: bool
) -> None:
    if not np.isnan(positions).all():
        blueprint.positions, blueprint.positions_origin = positions, origin
        blueprint.crs = WGS84 if is_in_degrees else ""


def settle_system(blueprint: GraphBlueprint, source: Source, options: Options) -> tuple[str, bool]:
    """The positions' coordinate system and whether it is in degrees. `crs` overrides the file."""
    if blueprint.positions is None:
        if "crs" in options:
            raise source.error("crs= (--crs) is for positions, and it has none; pass --positions")
        return "", False
    try:
        crs, is_in_degrees = system_named(options.get("crs", blueprint.crs))
    except InputError as error:
        raise source.error(str(error)) from None
    if is_in_degrees and not are_on_the_globe(blueprint.positions):
        raise source.error(
            f"its positions are not longitudes and latitudes, which {brief(crs)} has; "
            "pass the right crs= (--crs)"
        )
    return crs, is_in_degrees
