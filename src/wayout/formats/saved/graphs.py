"""A graph in a `.wayout` file."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError
from wayout._core.source import Source
from wayout.formats.saved import FORMAT, edge_shapes
from wayout.formats.saved.index import has_index, read_index
from wayout.formats.saved.manifest import Contents, Manifest
from wayout.formats.saved.node_names import NAMES, encode_names, read_names
from wayout.graph import access
from wayout.graph.info import GraphInfo
from wayout.graph.model import Graph
from wayout.graph.names import IntegerNodes
from wayout.graph.stored.index import index_arrays, restore_index

_FIELDS = ("directed", "crs", "in_degrees")
_ARRAYS = ("nodes", "tails", "heads", "costs", "positions", *edge_shapes.ARRAYS)


def contents_of(graph: Graph) -> Contents:
    arcs, info = access.arcs_of(graph), access.info_of(graph)
    fields: dict[str, Any] = {"directed": graph.directed}
    if info.crs:
        fields["crs"] = info.crs
    if info.is_in_degrees:
        fields["in_degrees"] = True

    arrays: dict[str, NDArray[Any]] = {}
    extras = {}
    if isinstance(graph.nodes, IntegerNodes):
        arrays["nodes"] = np.asarray(graph.nodes, np.int64)
    else:
        extras[NAMES] = encode_names(graph.nodes)
    tails = arcs.tails()
    kept = slice(None) if graph.directed else tails < arcs.heads
    arrays |= {"tails": tails[kept], "heads": arcs.heads[kept], "costs": arcs.costs[kept]}
    if (positions := access.positions_of(graph)) is not None:
        arrays["positions"] = positions
    if info.shapes is not None:
        arrays |= edge_shapes.shape_arrays(info.shapes)
    settings = {"directed": graph.directed}
    return Contents("graph", fields, arrays, extras, settings, index_arrays(graph))


def read_graph(source: Source, options: dict[str, Any]) -> Graph:
    """Of the options of `load_graph`, only `directed=False` can change a saved graph."""
    manifest = Manifest(source)
    manifest.expect("graph", _FIELDS, _ARRAYS)
    was_directed = manifest.get("directed", bool)
    is_directed = _direction(source, was_directed, options)
    archive, nodes = manifest.archive, _nodes(manifest)
    costs = manifest.array("costs", (None,), np.float64)
    if not ((costs >= 0) & (costs < np.inf)).all():
        raise archive.damaged("an edge's cost is negative or not finite")
    tails, heads = (manifest.array(name, costs.shape, np.int32) for name in ("tails", "heads"))
    if len(costs) and not all(
        0 <= ends.min() <= ends.max() < len(nodes) for ends in (tails, heads)
    ):
        raise archive.damaged("an edge's end is not one of the nodes")
    positions = None
    if "positions" in manifest.arrays:
        positions = manifest.array("positions", (len(nodes), 2), np.float64)
        if np.isinf(positions).any():
            raise archive.damaged("a position is infinite")
    shapes = edge_shapes.read_shapes(manifest, len(nodes), was_directed)
    if shapes is not None and is_directed != was_directed:
        shapes = edge_shapes.without_directions(shapes, tails, heads, costs)

    try:
        graph = access.graph_from_arrays(nodes, tails, heads, costs, is_directed, positions)
    except LimitError as error:
        raise LimitError(f"{source.name}: {error}") from None
    info = GraphInfo(
        Path(source.name).name,
        crs=manifest.get("crs", str) if "crs" in manifest else "",
        is_in_degrees="in_degrees" in manifest and manifest.get("in_degrees", bool),
        shapes=shapes,
    )
    access.set_info(graph, info)
    edges = len(access.arcs_of(graph).heads) // (1 if is_directed else 2)
    kind = "directed" if is_directed else "undirected"
    graph.reading = f"{FORMAT}, {len(nodes):,} nodes, {edges:,} {kind} edges"
    graph.reading += ", positions" * (positions is not None)
    if has_index(manifest):
        if is_directed != was_directed:
            graph.reading += ", without its index, which is for directed edges"
        elif read_index(manifest, {"directed": is_directed}, partial(restore_index, graph)):
            graph.reading += ", prepared"
    return graph


def _direction(source: Source, was_directed: bool, options: dict[str, Any]) -> bool:
    for name in options.keys() - {"directed"}:
        raise source.error(f"a graph in the {FORMAT} format has no option {name!r}; leave it out")
    is_directed = options.get("directed", was_directed)
    if not isinstance(is_directed, bool | np.bool_):
        raise InputError("directed must be True or False")
    if is_directed and not was_directed:
        raise source.error("its edges were saved without their directions; leave out directed")
    return bool(is_directed)


def _nodes(manifest: Manifest) -> NDArray[np.int64] | list[Hashable]:
    if "nodes" in manifest.arrays:
        numbers = manifest.array("nodes", (None,), np.int64)
        if (numbers[1:] <= numbers[:-1]).any():
            raise manifest.archive.damaged("nodes.npy is not in ascending order")
        return numbers
    names = read_names(manifest)
    if len(set(names)) < len(names):
        raise manifest.archive.damaged("a node is listed twice")
    if any(name is None or name != name for name in names):
        raise manifest.archive.damaged("a node is null or NaN")
    return names
