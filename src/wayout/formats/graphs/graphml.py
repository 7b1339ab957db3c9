"""GraphML, as OSMnx, networkx, Gephi, igraph and yEd write it."""

from collections import defaultdict
from contextlib import suppress
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from wayout._core.column_names import plain_name
from wayout._core.errors import brief
from wayout._core.garbage import CollectionPaused
from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.documents import refuse_entities
from wayout.formats.graphs import positions
from wayout.formats.graphs.blueprint import GraphBlueprint, Nodes
from wayout.formats.graphs.costs import (
    cost_column,
    cost_note,
    costs_in,
    default_weights_to_one,
    is_cost_name,
)
from wayout.formats.graphs.directions import edges_one_way_or_both, join_directions
from wayout.formats.graphs.node_names import number_nodes
from wayout.formats.records import headings
from wayout.formats.records.table import Table, as_column
from wayout.grid.coordinate_systems import WGS84

# The attributes of the elements themselves. These names cannot clash with those of keys.
_ID, _SOURCE, _TARGET, _DIRECTED = "<node id>", "<edge source>", "<edge target>", "<edge way>"
_WITH_TEXT = ("data", "default", "EdgeLabel")


class _Elements:
    """The nodes or the edges: the line of each, and its value for each key that it has."""

    def __init__(self) -> None:
        self.lines: list[int] = []
        self.values: dict[str, dict[int, str]] = defaultdict(dict)
        self.defaults: dict[str, str] = {}

    def add(self, line: int, attributes: dict[str, str]) -> int:
        for name, value in attributes.items():
            self.values[name][len(self.lines)] = value
        self.lines.append(line)
        return len(self.lines) - 1

    def table(self, source: Source, first: list[str]) -> Table:
        names = list(dict.fromkeys([*first, *self.values, *self.defaults]))
        columns = []
        for name in names:
            cells = [self.defaults.get(name, "")] * len(self.lines)
            for row, value in self.values.pop(name, {}).items():
                cells[row] = value
            columns.append(as_column(cells))
        return Table(source, names, columns, np.array(self.lines, np.int64))


class _Document:
    """Parses as a stream, which unlike a tree knows each element's line and needs little memory."""

    def __init__(self, source: Source) -> None:
        self.nodes, self.edges, self.graph = _Elements(), _Elements(), _Elements()
        self._source = source
        self._key_names: dict[str, str] = {}
        self._key: dict[str, str] = {}
        self._owners = [(self.graph, 0)]  # The elements that are open, and their rows.
        self._edge_defaults: list[str] = []
        self._graph_count = 0
        self._data_name = ""
        self._text: list[str] = []
        text = source.text.lstrip()
        self._blank_lines = source.text.count("\n", 0, len(source.text) - len(text))
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        try:
            with CollectionPaused():
                parser.Parse(text, True)
        except expat.ExpatError as error:
            raise source.error(
                f"this is not valid XML ({expat.ErrorString(error.code)}); "
                "it is damaged or cut off, so save it again",
                error.lineno + self._blank_lines,
            ) from None

    @property
    def has_igraph_names(self) -> bool:
        """igraph writes the ids n0, n1 and so on, and keeps the user's names under this key."""
        return self._key_names.get("v_name") == "name"

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, line = tag.rpartition(":")[2], self._parser.CurrentLineNumber + self._blank_lines
        if tag in _WITH_TEXT:
            self._text.clear()
        if tag == "data":
            key = attributes.get("key", "")
            self._data_name = self._key_names.get(key, key)
        elif tag == "node":
            row = self.nodes.add(line, {_ID: attributes.get("id", "")})
            self._owners.append((self.nodes, row))
        elif tag == "edge":
            default = self._edge_defaults[-1] if self._edge_defaults else "true"
            own = {
                _SOURCE: attributes.get("source", ""),
                _TARGET: attributes.get("target", ""),
                _DIRECTED: attributes.get("directed", default).strip().lower(),
            }
            self._owners.append((self.edges, self.edges.add(line, own)))
        elif tag == "key":
            self._key = attributes
            is_graphics = "yfiles.type" in attributes and "attr.name" not in attributes
            key = attributes.get("id", "")
            self._key_names[key] = "" if is_graphics else attributes.get("attr.name", key)
        elif tag == "graph":
            self._start_graph(attributes, line)
        elif tag == "Geometry" and self._owners[-1][0] is self.nodes:
            self._take_yed_position(attributes)
        elif tag == "hyperedge":
            raise self._source.error("a hyperedge cannot be searched; replace it with edges", line)

    def _start_graph(self, attributes: dict[str, str], line: int) -> None:
        self._graph_count += not self._edge_defaults
        if self._graph_count > 1:
            raise self._source.error("a second graph begins here; keep one in a file", line)
        is_undirected = attributes.get("edgedefault", "").strip().lower() == "undirected"
        self._edge_defaults.append("false" if is_undirected else "true")

    def _take_yed_position(self, box: dict[str, str]) -> None:
        """yEd gives a node's top left corner, with y running down."""
        with suppress(ValueError):
            x, y, width, height = (float(box.get(key, 0)) for key in ("x", "y", "width", "height"))
            for name, value in (("x", x + width / 2), ("y", -y - height / 2)):
                self.nodes.values[name].setdefault(self._owners[-1][1], repr(value))

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("data", "EdgeLabel"):
            name = self._data_name if tag == "data" else "label"
            if name and (text := "".join(self._text).strip()):
                owner, row = self._owners[-1]
                owner.values[name][row] = text
        elif tag in ("node", "edge"):
            self._owners.pop()
        elif tag == "graph":
            self._edge_defaults.pop()
        elif tag == "default" and (name := self._key_names.get(self._key.get("id", ""), "")):
            for kind, elements in (("node", self.nodes), ("edge", self.edges)):
                if self._key.get("for", "all") in (kind, "all"):
                    elements.defaults[name] = "".join(self._text)


def read_graphml(source: Source, options: Options) -> GraphBlueprint:
    refuse_entities(source, "save the graph again without them")
    document = _Document(source)
    about = {name: values.get(0, "") for name, values in document.graph.values.items()}
    node_table = document.nodes.table(source, [_ID])
    table = document.edges.table(source, [_SOURCE, _TARGET, _DIRECTED])
    if not len(node_table) and not len(table):
        raise source.error("there are no nodes or edges; save the graph again")
    nodes, (declared, tails, heads) = number_nodes([(node_table, 0), (table, 0), (table, 1)])
    if len(node_table):
        _refuse_undeclared(table, np.isin(np.stack([tails, heads]), declared))
    names_note = []
    if document.has_igraph_names and (named := _named_nodes(node_table, declared)) is not None:
        nodes, renumbered = named
        declared, tails, heads = renumbered[declared], renumbered[tails], renumbered[heads]
        names_note = ["nodes by their 'name'"]
    is_one_way = np.array([cell not in ("false", "0") for cell in table.cells(2)], bool)
    del table.names[:3], table.columns[:3]

    options = options | {"decimal": options.get("decimal", "point")}
    costs, notes = _costs(table, options, is_osmnx="crs" in about)
    if "directed" in options or not len(table):
        edges = edges_one_way_or_both((tails, heads), costs, options.get("directed", True))
    else:
        edges = join_directions((tails, heads), costs, np.where(is_one_way, np.inf, costs), {})
    blueprint = GraphBlueprint(nodes, edges, names_note + notes)
    if columns := headings.point_columns(node_table.names):
        points = np.full((len(nodes), 2), np.nan)
        points[declared] = positions.points_in(node_table, columns, options)
        blueprint.positions = points
        blueprint.positions_origin = " and ".join(map(node_table.label, columns[:2]))
        blueprint.crs = WGS84 if columns.is_in_degrees else about.get("crs", "")
    if (column := table.find(positions.GEOMETRY)) is not None:
        blueprint.geometries = table.cells(column)
    return blueprint


def _named_nodes(
    node_table: Table, declared: NDArray[np.int64]
) -> tuple[Nodes, NDArray[np.int64]] | None:
    """The nodes by name, and each id's index among them, if every node has a name of its own."""
    column = node_table.find("name")
    if column is None or len(set(node_table.cells(column)) - {""}) < len(node_table):
        return None
    nodes, (indexes,) = number_nodes([(node_table, column)])
    if not len(nodes) == len(node_table) == declared.max() + 1:
        return None
    return nodes, indexes[np.argsort(declared)]


def _refuse_undeclared(table: Table, is_declared: NDArray[np.bool_]) -> None:
    if not is_declared.all():
        row = int(is_declared.all(axis=0).argmin())
        name = table.cells(int(is_declared[0, row]))[row]
        raise table.error(f"there is no <node> with the id {brief(name)}; add or correct it", row)


def _costs(table: Table, options: Options, is_osmnx: bool) -> tuple[NDArray[np.float64], list[str]]:
    others = ""
    plain = list(map(plain_name, table.names))
    if is_osmnx and "weight" not in options and "length" in plain and "weight" not in plain:
        options = options | {"weight": "length"}  # This is OSMnx's own default.
        others = ", ".join(
            brief(name) for name in table.names if is_cost_name(name) and name != "length"
        )
    filled = default_weights_to_one(table)
    cost = cost_column(table, (), options)
    costs = np.ones(len(table)) if cost is None else costs_in(table, cost, options)
    note = cost_note(table, cost) + f" (--weight can choose {others})" * bool(others)
    return costs, [note, *filled * (cost == table.find("weight"))]
