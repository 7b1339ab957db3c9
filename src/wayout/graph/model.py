"""`Graph`: nodes of any kind, and edges that each have a cost."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout._core.errors import InputError, brief
from wayout._core.garbage import CollectionPaused
from wayout.graph.edges import DEFAULT_WEIGHT, read_edges
from wayout.graph.engine import GraphEngine
from wayout.graph.heuristic import StraightLineHeuristic
from wayout.graph.info import GraphInfo
from wayout.graph.names import nodes_at, number_of
from wayout.graph.network import Network
from wayout.graph.path import GraphPath
from wayout.graph.positions import nearest_number, networkx_positions, read_positions
from wayout.search.result import as_cost
from wayout.search.space import Heuristic, Role, Space, is_networkx_graph

_SYSTEMS_IN_DEGREES = ("epsg:4326", "ogc:crs84")


class Graph(Space):
    """A network to search. Its states are the caller's own nodes, which may be any hashables.

    It keeps its own copy of the edges, and never changes. Of parallel edges the cheapest counts. A
    cost of 0 is a free edge, and one of infinity is no edge.

    Args:
        edges: `(tail, head, cost)` triples or an `(n, 3)` array, `{tail: {head: cost}}`, a
            networkx graph, or a SciPy sparse matrix, each of whose stored entries is an edge.
            Edges given as `(tail, head)` cost 1.
        directed: With False, each edge can be used both ways. The default is what a networkx graph
            says, and otherwise True.
        weight: The attribute that holds the cost, where edges have attributes. With None, every
            edge costs 1.
        positions: `{node: (x, y)}`, or an array whose row i is the position of node i. They guide
            the search, and never make it inexact. A networkx graph's own are used by default.

    >>> import wayout
    >>> roads = Graph([("A", "B", 1), ("B", "C", 2), ("A", "C", 4)], directed=False)
    >>> result = wayout.solve(roads, "C", "A")
    >>> result.cost, list(result.path)
    (3, ['C', 'B', 'A'])
    """

    _engine: GraphEngine

    def __init__(
        self,
        edges: Any,
        *,
        directed: bool | None = None,
        weight: Hashable = DEFAULT_WEIGHT,
        positions: Mapping[Any, Any] | ArrayLike | None = None,
    ) -> None:
        if directed not in (None, True, False):
            raise InputError(f"directed must be True, False or None, not {brief(directed)}")
        is_directed, crs = directed is None or bool(directed), ""
        with CollectionPaused():
            if is_networkx_graph(edges):
                is_directed &= edges.is_directed()
                if positions is None:
                    positions, crs = networkx_positions(edges) or None, edges.graph.get("crs", "")
            listed = read_edges(edges, weight, positions if isinstance(positions, Mapping) else ())
            points = None if positions is None else read_positions(positions, listed)
        self._set_up(GraphEngine(Network.of(listed, is_directed, points), listed.nodes))
        is_in_degrees = str(crs).lower().endswith(_SYSTEMS_IN_DEGREES)
        self._info = GraphInfo(crs=str(crs), is_in_degrees=is_in_degrees)

    def _set_up(self, engine: GraphEngine) -> None:
        self._engine, self._nodes, self._network = engine, engine.nodes, engine.network
        self._info = GraphInfo()
        self.reading = ""  # How its file was understood, if it has one.

    @property
    def nodes(self) -> Sequence[Any]:
        """Every node. `np.asarray(field)` has a field's costs in this order."""
        return self._nodes

    @property
    def directed(self) -> bool:
        """False if every edge can be used both ways."""
        return self._network.is_directed

    def to_world(self, nodes: Iterable[Any]) -> NDArray[np.float64]:
        """The x and y of a node, or of each of several, such as a path."""
        points, is_one = self._points(), not isinstance(nodes, GraphPath) and nodes in self._nodes
        several = not is_one and isinstance(nodes, Iterable) and not isinstance(nodes, str)
        numbers = [number_of(self._nodes, node, "node") for node in (nodes if several else [nodes])]
        for unknown in np.flatnonzero(np.isnan(points[numbers]).any(axis=1))[:1]:
            raise InputError(f"the node {brief(self._nodes[numbers[unknown]])} has no position")
        return points[numbers] if several else points[numbers][0]

    def nearest_node(self, xy: ArrayLike) -> Any:
        """The node whose position is nearest a point.

        >>> Graph([("A", "B", 1)], positions={"A": (0, 0), "B": (3, 4)}).nearest_node((2, 2))
        'B'
        """
        return self._nodes[nearest_number(self._points(), xy, self._info.is_in_degrees)]

    def _points(self) -> NDArray[np.float64]:
        points = self._network.points
        if points is None or np.isnan(points).any(axis=1).all():
            raise InputError(
                "this graph's nodes have no positions; pass positions to give them some"
            )
        return points

    def prepare(self) -> None:
        """Spend some time and memory now, so that each later "auto" search is much quicker.

        It builds a contraction hierarchy, or landmarks where the graph has no hierarchy to find.

        >>> import wayout
        >>> ring = Graph([(node, (node + 1) % 50, 1) for node in range(50)])
        >>> ring.prepare()
        >>> wayout.solve(ring, 40, 10).algorithm
        'hierarchy'
        """
        self._engine.prepare()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_engine": self._engine.method if self._engine.is_prepared else None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        engine = GraphEngine(state["_network"], state["_nodes"])
        engine.method = state["_engine"] or engine.method
        vars(self).update(state, _engine=engine)

    def __repr__(self) -> str:
        arcs = len(self._network.forward.heads)
        edges = f"{arcs:,} directed" if self.directed else f"{arcs // 2:,} undirected"
        return f"<Graph of {len(self._nodes):,} nodes and {edges} edges>"

    # What follows makes a graph a `Space`.

    def successors(self, state: Any) -> Iterator[tuple[Any, float]]:
        """Yield `(node, cost)` for each edge out of a node, in the order of `nodes`."""
        return self._edges_at(state, backwards=False)

    def predecessors(self, state: Any) -> Iterator[tuple[Any, float]]:
        """Yield `(node, cost)` for each edge into a node."""
        return self._edges_at(state, backwards=True)

    def _edges_at(self, state: Any, backwards: bool) -> Iterator[tuple[Any, float]]:
        graph, number = self._network.arcs(backwards), number_of(self._nodes, state, "node")
        arcs = slice(*graph.first_arc[number : number + 2].tolist())
        is_whole = self._network.has_whole_costs
        costs = (as_cost(cost, is_whole) for cost in graph.costs[arcs].tolist())
        return zip(nodes_at(self._nodes, graph.heads[arcs]), costs, strict=True)

    def check_state(self, state: Any, role: Role) -> Any:
        name = {"target": "goal", "state": "node"}.get(role, role)
        return self._nodes[number_of(self._nodes, state, name)]

    def heuristic_for(self, goals: Sequence[Any], name: str | None) -> Heuristic | None:
        if name is not None or not goals or not self._network.plane.rate:
            return super().heuristic_for(goals, name)
        number = self._nodes.index
        heuristic = StraightLineHeuristic.towards(list(map(number, goals)), self._network.plane)
        return lambda node: float(heuristic.estimate(0, number(node)))

    def nearness_to(self, goals: Sequence[Any]) -> Heuristic | None:
        points, number = self._network.points, self._nodes.index
        if points is None or not goals or np.isnan(points[list(map(number, goals))]).any():
            return None
        ends = self.to_world(list(goals))
        squeeze = math.cos(math.radians(ends[0, 1])) if self._info.is_in_degrees else 1.0

        def distance(node: Any) -> float:
            x, y = points[number(node)].tolist()
            least: float = min(math.hypot(squeeze * (x - a), y - b) for a, b in ends.tolist())
            return math.inf if math.isnan(least) else least

        return distance

    def path_of(self, states: Sequence[Any]) -> GraphPath:
        if type(states) is GraphPath:
            return states
        return GraphPath(self._nodes, np.array(list(map(self._nodes.index, states)), np.int32))
