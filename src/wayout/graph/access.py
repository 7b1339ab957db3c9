"""What wayout's other packages may ask of a graph, beyond its public methods.

These are functions, not methods, so that they do not become part of the released interface.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout.graph.adjacency import Adjacency
from wayout.graph.edges import EdgeList
from wayout.graph.engine import GraphEngine
from wayout.graph.fields import GraphDistances
from wayout.graph.info import GraphInfo
from wayout.graph.methods import Method
from wayout.graph.model import Graph
from wayout.graph.names import nodes_of
from wayout.graph.network import Network


def graph_from_arrays(
    nodes: Any,
    tails: ArrayLike,
    heads: ArrayLike,
    costs: ArrayLike,
    directed: bool,
    positions: NDArray[np.float64] | None = None,
) -> Graph:
    """A graph of these distinct nodes, in this order. `tails` and `heads` must index `nodes`.

    `nodes` is a range, an array of integers or a list. `positions` has a row for each node, with
    NaN where there is none.
    """
    edges = EdgeList(
        nodes_of(nodes), np.asarray(tails), np.asarray(heads), np.asarray(costs, float)
    )
    graph = Graph.__new__(Graph)
    graph._set_up(GraphEngine(Network.of(edges, directed, positions), edges.nodes))
    return graph


def arcs_of(graph: Graph) -> Adjacency:
    """With no loops or parallel arcs, and each node's arcs in the order of their heads."""
    return graph._network.forward


def is_symmetric(graph: Graph) -> bool:
    return graph._network.is_symmetric


def positions_of(graph: Graph) -> NDArray[np.float64] | None:
    return graph._network.points


def graph_of(field: GraphDistances) -> Graph:
    assert isinstance(field._graph, Graph)
    return field._graph


def info_of(graph: Graph) -> GraphInfo:
    return graph._info


def set_info(graph: Graph, info: GraphInfo) -> None:
    graph._info = info


def index_of(graph: Graph) -> Any:
    """What `prepare` built: a `RankedHierarchy`, `Landmarks` or None."""
    return getattr(graph._engine.method, "index", None)


def set_index(graph: Graph, index: Any) -> None:
    """Give a graph an index that `index_of` gave for the same arcs. It is not checked."""
    from wayout.graph.prepare import method_with

    set_method(graph, method_with(graph._network, index))


def set_method(graph: Graph, method: Method) -> None:
    """Choose what "auto" uses for one goal."""
    graph._engine.method = method
