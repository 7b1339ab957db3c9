"""What the commands do differently on a graph. It is imported only once a file has given one."""

from argparse import ArgumentTypeError, Namespace
from typing import Any

import numpy as np

from wayout._core.errors import InputError
from wayout.cli import options
from wayout.cli.output import say, telling_warnings
from wayout.formats.graphs import routes
from wayout.formats.graphs.node_finder import NodeFinder
from wayout.formats.snapping import Snapper
from wayout.graph import access
from wayout.graph.model import Graph
from wayout.graph.shapes import key_of


class Ends:
    """Turns the ends on the command line into nodes: by name, or with --world by position."""

    def __init__(self, graph: Graph, arguments: Namespace) -> None:
        self._graph, self._finder = graph, NodeFinder(graph.nodes)
        self._snapper = Snapper(graph) if arguments.world else None

    def node(self, text: str | None, role: str) -> Any:
        if text is None:
            raise InputError(f"a graph has no {role} of its own; pass --{role} NODE")
        try:
            point = options.place(text)
        except ArgumentTypeError:
            point = None
        if self._snapper is not None:
            if point is None:
                raise InputError(f"with --world the {role} must be X,Y, not {text!r}")
            with telling_warnings():
                node = self._snapper.state_at(*point)
            x, y = self._graph.to_world([node])[0]
            say(f"the {role} is node {printable(node)}, at {x:.10g},{y:.10g}")
            return node
        has_positions = access.positions_of(self._graph) is not None
        if point is not None and has_positions and self._finder.index(text) is None:
            raise InputError(f"the {role} {text!r} is not a node; for a point X,Y, add --world")
        return self._finder.node(text, role)


def printable(node: object) -> str:
    """A node's name, with any control character escaped so that a terminal does not obey it."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(node))


def hint_at_undirected(graph: Graph) -> None:
    """Say why there may be no path, if the file seems to list each two-way edge once."""
    arcs = access.arcs_of(graph)
    if graph.directed and graph.reading.startswith("edges") and len(arcs.heads):
        tails, heads = arcs.tails(), arcs.heads
        if not np.isin(key_of(heads, tails), key_of(tails, heads)).any():
            say("every edge is one-way; if they go both ways, pass --undirected")


def refuse_grid_flags(arguments: Namespace, *names: str) -> None:
    if flags := options.given_flags(arguments, names):
        raise InputError(f"{flags[0]} is for grids, and this is a graph; leave it out")


def check_outputs(graph: Graph, names: list[str]) -> None:
    """Raise before the search if an output needs positions that the graph lacks."""
    for name in names:
        if name.lower().endswith((".geojson", ".png", ".svg")):
            routes.require_positions(graph, name)


def more_about(graph: Graph, path: Any, arguments: Namespace) -> dict[str, Any]:
    """What --world adds to a result."""
    if not (arguments.world and path):
        return {}
    return {"world_path": graph.to_world(path).tolist(), "length": routes.world_length(graph, path)}
