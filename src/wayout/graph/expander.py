"""A graph as `best_first` takes it. A state is simply a node's number."""

from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, prefetch, record, unsigned
from wayout.graph.adjacency import Adjacency
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.goals import NoGoals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.nodes import UNNUMBERED, ParentNodeStore
from wayout.search.kernels.progress import Progress


@record
class GraphExpander:
    graph: Adjacency

    @inline
    def node_of(self, state: int) -> int:
        return unsigned(state)

    @inline
    def expand(self, search: BestFirstSearch, state: int, node: int) -> None:
        self.relax_arcs(search, node)

    @inline
    def relax_arcs(self, search: BestFirstSearch, node: int) -> None:
        graph, cost = self.graph, search.nodes.costs[node]
        upcoming = unsigned(graph.first_arc[unsigned(search.frontier.peek())])
        prefetch(graph.heads, upcoming)
        prefetch(graph.costs, upcoming)
        for arc in graph.arcs(node):
            head = unsigned(graph.heads[unsigned(arc)])
            prefetch(graph.first_arc, head)
            search.relax(node, head, head, cost + graph.costs[unsigned(arc)], UNNUMBERED)

    @inline
    def path_length(self, nodes: ParentNodeStore, end: int) -> int:
        length, node = 1, unsigned(end)
        while nodes.parents[node] != node:
            length, node = length + 1, unsigned(nodes.parents[node])
        return length

    @inline
    def write_path(
        self, nodes: ParentNodeStore, end: int, path: NDArray[Any], is_wanted: bool
    ) -> Any:
        node = unsigned(end)
        for position in range(len(path) - 1, -1, -1):
            path[position], node = node, unsigned(nodes.parents[node])
        return nodes.costs[unsigned(end)]


def graph_search(graph: Adjacency, heuristic: Any = None, goals: Any = None) -> BestFirstSearch:
    """A* on a graph. By default it is Dijkstra's algorithm, and runs until it has closed all."""
    return BestFirstSearch(
        GraphExpander(graph),
        heuristic or ZeroHeuristic(),
        goals or NoGoals(),
        Heap.empty(),
        ParentNodeStore.empty(graph.node_count, graph.costs.dtype.type),
        Progress(),
    )
