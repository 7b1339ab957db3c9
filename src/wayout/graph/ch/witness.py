"""The witness search, which decides whether a shortcut is needed.

A *witness* is a path that avoids the node being contracted and costs no more than the path through
it. Millions of these searches are run, and most end within two arcs. So this is not `best_first`:
it accepts any path within the limit, looks two arcs ahead, and may give up early. Giving up only
leaves a shortcut that was not needed.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.graph.adjacency import infinity_for
from wayout.graph.ch.dynamic_graph import DynamicGraph
from wayout.search.kernels.frontiers.heap import Heap

MOST_EXPANDED = 100


@record
class WitnessSearch:
    graph: DynamicGraph
    heuristic: Any
    infinity: Any
    last_arc_costs: NDArray[Any]  # For each node with an arc to the goal, that arc's cost.
    costs: NDArray[Any]
    reached: NDArray[np.int32]
    frontier: Heap
    work: int = 0  # About how many arcs have been looked at.

    @classmethod
    def over(cls, graph: DynamicGraph, heuristic: Any) -> "WitnessSearch":
        nodes, infinity = graph.node_count, infinity_for(graph.costs)
        return cls(
            graph,
            heuristic,
            infinity,
            last_arc_costs=np.full(nodes, infinity),
            costs=np.full(nodes, infinity),
            reached=np.empty(nodes, np.int32),
            frontier=Heap.empty(room=8192),
        )

    @inline
    def set_goal(self, goal: int, avoided: int, max_cost: float) -> None:
        graph = self.graph
        for arc in graph.arcs(goal + graph.incoming):
            self.last_arc_costs[unsigned(graph.heads[unsigned(arc)])] = graph.costs[unsigned(arc)]
        self.last_arc_costs[avoided] = self.infinity
        self.costs[avoided] = 0  # No path improves on this, so none enters the node.
        self.heuristic.aim_at(goal, goal)

    @inline
    def clear_goal(self, goal: int, avoided: int) -> None:
        graph = self.graph
        for arc in graph.arcs(goal + graph.incoming):
            self.last_arc_costs[unsigned(graph.heads[unsigned(arc)])] = self.infinity
        self.costs[avoided] = self.infinity
        self.work += graph.degree[goal + graph.incoming]

    @inline
    def finds_path(self, start: int, limit: float) -> bool:
        """Whether A* finds a path from `start` to the goal that costs no more than `limit`."""
        graph, costs, frontier = self.graph, self.costs, self.frontier
        if self.last_arc_costs[start] <= limit or self.is_within_two_arcs(start, limit):
            return True
        costs[start], self.reached[0], count = 0, start, 1
        frontier.clear(0.0)
        node, is_found = unsigned(start), False
        for _ in range(MOST_EXPANDED):
            self.work += graph.degree[node]
            if not frontier.has_room(graph.degree[node]):
                break
            for arc in graph.arcs(node):
                head = unsigned(graph.heads[unsigned(arc)])
                cost = costs[node] + graph.costs[unsigned(arc)]
                priority = cost + self.heuristic.estimate(head, head)
                if priority <= limit and cost < costs[head]:
                    if costs[head] == self.infinity:
                        self.reached[unsigned(count)] = head
                        count += 1
                    costs[head] = cost
                    frontier.push(head, float(priority))
            if frontier.is_empty():
                break
            node = unsigned(frontier.pop())
            if self.is_within_two_arcs(node, limit - costs[node]):
                is_found = True
                break
        for position in range(count):
            costs[unsigned(self.reached[position])] = self.infinity
        return is_found

    @inline
    def is_within_two_arcs(self, node: int, limit: float) -> bool:
        graph = self.graph
        self.work += graph.degree[node] // 4
        for arc in graph.arcs(node):
            head = unsigned(graph.heads[unsigned(arc)])
            if graph.costs[unsigned(arc)] + self.last_arc_costs[head] <= limit:
                return True
        return False
