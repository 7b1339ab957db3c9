"""`load_graph` picks the reader for a file, and builds a `Graph` from what that gives."""

import copy
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wayout._core.errors import InputError, brief
from wayout._core.source import PathOrFile, Source
from wayout._core.text import CODE_PAGES
from wayout.formats import saved
from wayout.formats.builder import Options, as_source, skipping
from wayout.formats.graphs import dimacs, positions
from wayout.formats.graphs.blueprint import GraphBlueprint
from wayout.formats.graphs.compression import expanded
from wayout.formats.graphs.edge_list import read_edge_list
from wayout.formats.graphs.geometries import shapes_of
from wayout.formats.graphs.graphml import read_graphml
from wayout.formats.graphs.recognition import graph_format, grid_format
from wayout.graph import access
from wayout.graph.info import GraphInfo
from wayout.graph.model import Graph


class _Format(NamedTuple):
    read: Callable[[Source, Options], GraphBlueprint]
    options: tuple[str, ...] = ()


FORMATS = {
    "dimacs": _Format(dimacs.read_dimacs),
    "edges": _Format(read_edge_list, ("weight", "columns")),
    "graphml": _Format(read_graphml, ("weight",)),
}
_COMMON_OPTIONS = ("directed", "positions", "crs", "encoding", "skip", "decimal")
# XML, JSON, GML, DOT and Pajek.
_OTHER_FORMATS = re.compile(
    r"\s*(<[?!a-z]|[\[\s]*\{|graph\s*\[|(strict\s+)?(di)?graph\b.*\{|\*vertices)", re.IGNORECASE
)


def load_graph(path: PathOrFile | Source, *, format: str | None = None, **options: Any) -> Graph:
    r"""Read a DIMACS `.gr` file, an edge list, GraphML or a `.wayout` file. Any may be gzipped.

    `graph.reading` then says how it was understood. The nodes are ints if every name in the file
    is a whole number, and otherwise strings.

    Args:
        path: A file's path, or an open file.
        format: "dimacs", "edges", "graphml" or "wayout", to use instead of detecting it.
        **options: `weight` names the column or attribute of costs, or is "none" for 1 each.
            `columns` names an edge list's two columns of nodes. `directed=False` makes every edge
            two-way. `positions` is a `.co` file or a table of nodes, and `crs` is their coordinate
            system. `encoding`, `skip` and `decimal` are as for `load`.

    >>> import io, wayout
    >>> roads = load_graph(io.StringIO("from,to,km\nAyr,Troon,13\nTroon,Irvine,11"))
    >>> roads.reading
    "edges, 3 nodes, 2 directed edges: 'from' to 'to', costs from 'km'"
    >>> wayout.solve(roads, "Ayr", "Irvine").cost
    24
    """
    options = {name: value for name, value in options.items() if value is not None}
    source = expanded(as_source(path, options.get("encoding")))
    if _is_saved(source, format):
        from wayout.formats.saved.graphs import read_graph

        return read_graph(source, options)
    source = _text_of(source, options)
    format = format or ("edges" if "columns" in options else _detected(source))
    if not (isinstance(format, str) and format in FORMATS):
        names = ", ".join([*FORMATS, saved.FORMAT])
        raise InputError(f"there is no format {brief(format)}; choose from {names}")
    _check_options(source, format, options)
    blueprint = FORMATS[format].read(source, options)

    companions = []
    if (other := _positions_file(source, format, options)) is not None:
        positions.take_from_file(blueprint, expanded(other), options)
        companions.append(other.name)
    crs, is_in_degrees = positions.settle_system(blueprint, source, options)
    tails, heads, costs, _, directed = blueprint.edges
    try:
        graph = access.graph_from_arrays(
            blueprint.nodes, tails, heads, costs, directed, blueprint.positions
        )
    except InputError as error:
        raise source.error(str(error)) from None
    name = Path(source.name).name
    access.set_info(
        graph, GraphInfo(name, tuple(companions), crs, is_in_degrees, shapes_of(blueprint))
    )
    graph.reading = _reading(format, blueprint, is_in_degrees)
    if source.encoding in CODE_PAGES:
        graph.reading += f", in {source.encoding}"
    return graph


def _is_saved(source: Source, format: object) -> bool:
    """The suffix counts only for a file that is cut off before its first member's name."""
    if format is not None:
        return isinstance(format, str) and format == saved.FORMAT
    has_suffix = source.name.lower().endswith(saved.SUFFIX)
    return saved.is_saved_file(source) or (has_suffix and source.data.startswith(b"PK"))


def _text_of(source: Source, options: Options) -> Source:
    """The source without the lines to skip. It is an error if it is not text."""
    if not source.data.strip():
        raise source.error("the file is empty; save the graph again")
    try:
        source.text  # noqa: B018
    except InputError as error:
        if source.data.startswith(b"PK"):
            raise source.error("this is a workbook or a zip file; save the edges as CSV") from None
        raise _error_if_a_grid(source) or error from None
    return skipping(source, options.get("skip", 0))


def _detected(source: Source) -> str:
    if format := graph_format(source):
        return format
    if dimacs.is_coordinates(source):
        raise source.error("this has only positions; name the .gr file that belongs with it")
    if error := _error_if_a_grid(source):
        raise error
    if _OTHER_FORMATS.match(source.text[:1000]):
        raise source.error(
            "this is not an edge list, DIMACS or GraphML; save it as one of those, "
            "or read it with networkx and pass that to Graph"
        )
    return "edges"


def _error_if_a_grid(source: Source) -> InputError | None:
    if format := grid_format(source):
        return source.error(
            f"this is a grid ({format}), not a graph; read it with load, "
            "or if it is an edge list pass format='edges'"
        )
    return None


def _check_options(source: Source, format: str, options: Options) -> None:
    known = (*FORMATS[format].options, *_COMMON_OPTIONS)
    for name in options:
        if name not in known:
            raise source.error(
                f"the {format} format has no option {name!r}; it has {', '.join(known)}"
            )
    if not isinstance(options.get("directed", True), bool | np.bool_):
        raise InputError(f"directed must be True or False, not {brief(options['directed'])}")


def _positions_file(source: Source, format: str, options: Options) -> Source | None:
    """The file that `positions` names, or else the `.co` beside a `.gr`."""
    if "positions" in options:
        return as_source(options["positions"], options.get("encoding"))
    if format == "dimacs":
        name = re.sub(r"(\.gr)?(\.gz)?$", "", Path(source.name).name, count=1, flags=re.IGNORECASE)
        empty = copy.copy(source)
        empty.text = ""  # The error for a missing companion searches the text, which is slow.
        # The challenge's graphs of times, USA-road-t, share the coordinates of USA-road-d.
        for stem in (name, name.replace("-road-t.", "-road-d.")):
            for ending in (".co", ".co.gz", ".CO"):
                with suppress(InputError):
                    return empty.companion(stem + ending)
    return None


def _reading(format: str, blueprint: GraphBlueprint, is_in_degrees: bool) -> str:
    notes = list(blueprint.notes)
    if blueprint.positions is not None:
        unplaced = int(np.isnan(blueprint.positions[:, 0]).sum())
        notes.append(
            f"positions{' in degrees' * is_in_degrees} from {blueprint.positions_origin}"
            + f" for all but {unplaced:,}" * bool(unplaced)
        )
    kind = "directed" if blueprint.edges.directed else "undirected"
    size = f"{len(blueprint.nodes):,} nodes, {len(blueprint.edges.costs):,} {kind} edges"
    return f"{format}, {size}" + f": {', '.join(notes)}" * bool(notes)
