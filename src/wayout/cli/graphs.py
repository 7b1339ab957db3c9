"""What the commands do differently on a graph. It is imported only once a file has given one."""

from argparse import ArgumentTypeError, Namespace
from typing import Any

from wayout._core.errors import InputError
from wayout.cli import options
from wayout.cli.output import say, telling_warnings
from wayout.formats.graphs import routes
from wayout.formats.graphs.node_names import node_finder, unknown_node
from wayout.formats.snapping import Snapper
from wayout.graph import access
from wayout.graph.model import Graph


class Ends:
    """Turns the ends on the command line into nodes: by name, or with --world by position."""

    def __init__(self, graph: Graph, arguments: Namespace) -> None:
        self._graph, self._find = graph, node_finder(graph.nodes)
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
            say(f"the {role} is node {node}, at {x:.10g},{y:.10g}")
            return node
        if (number := self._find(text)) is not None:
            return self._graph.nodes[number]
        if point is not None and access.positions_of(self._graph) is not None:
            raise InputError(f"the {role} {text!r} is not a node; for a point X,Y, add --world")
        raise unknown_node(text, role, self._graph.nodes)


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
