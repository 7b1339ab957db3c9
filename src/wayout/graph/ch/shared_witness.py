"""The witness search for a graph that has no heuristic. See `witness.py` for what a witness is.

With no estimate to guide it, a search for one pair of neighbours would cover the same ground as the
search for the next. So one Dijkstra search runs backwards from the goal, and serves every start.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.graph.adjacency import NO_NODE, infinity_for
from wayout.graph.ch.dynamic_graph import DynamicGraph
from wayout.search.kernels.frontiers.heap import Heap

MOST_EXPANDED = 250  # For each goal.


@record
class SharedWitnessSearch:
    """It is resumed for a start only if what it has found so far is no witness."""

    graph: DynamicGraph
    infinity: Any
    costs: NDArray[Any]  # To the goal.
    reached: NDArray[np.int32]
    frontier: Heap
    avoided: int = NO_NODE
    max_cost: float = 0.0  # No start's limit is higher.
    reached_count: int = 0
    expanded: int = 0
    work: int = 0  # About how many arcs have been looked at.

    @classmethod
    def over(cls, graph: DynamicGraph) -> "SharedWitnessSearch":
        nodes, infinity = graph.node_count, infinity_for(graph.costs)
        costs, reached = np.full(nodes, infinity), np.empty(nodes, np.int32)
        return cls(graph, infinity, costs, reached, Heap.empty(room=8192))

    @inline
    def set_goal(self, goal: int, avoided: int, max_cost: float) -> None:
        self.avoided, self.max_cost, self.expanded = avoided, max_cost, 0
        self.costs[goal], self.reached[0], self.reached_count = 0, goal, 1
        self.frontier.clear(0.0)
        self.frontier.push(goal, 0.0)

    @inline
    def clear_goal(self, goal: int, avoided: int) -> None:
        for position in range(self.reached_count):
            self.costs[unsigned(self.reached[position])] = self.infinity

    @inline
    def finds_path(self, start: int, limit: float) -> bool:
        """Whether it finds a path from `start` to the goal that costs no more than `limit`."""
        graph, costs, frontier = self.graph, self.costs, self.frontier
        if costs[start] <= limit or self.is_within_one_arc(start, limit):
            return True
        before, least_arc = self.expanded, self.infinity
        for arc in graph.arcs(start):
            if graph.heads[unsigned(arc)] != self.avoided:
                least_arc = min(least_arc, graph.costs[unsigned(arc)])
        while (
            not frontier.is_empty()
            and frontier.next_priority() + least_arc <= limit
            and self.expanded < MOST_EXPANDED
        ):
            priority = frontier.next_priority()
            node = unsigned(frontier.pop())
            if priority <= costs[node]:  # Otherwise the entry is stale.
                self.expand(node)
                if costs[start] <= limit:
                    return True
        return self.expanded > before and self.is_within_one_arc(start, limit)

    @inline
    def is_within_one_arc(self, node: int, limit: float) -> bool:
        graph = self.graph
        self.work += graph.degree[node] // 2
        for arc in graph.arcs(node):
            head = unsigned(graph.heads[unsigned(arc)])
            if graph.costs[unsigned(arc)] + self.costs[head] <= limit:
                return True
        return False

    @inline
    def expand(self, node: int) -> None:
        graph, costs, arc_list = self.graph, self.costs, node + self.graph.incoming
        self.expanded += 1
        self.work += graph.degree[arc_list]
        if not self.frontier.has_room(graph.degree[arc_list]):
            return
        cost_here = costs[node]
        for arc in graph.arcs(arc_list):
            tail = unsigned(graph.heads[unsigned(arc)])
            cost = cost_here + graph.costs[unsigned(arc)]
            if cost < costs[tail] and cost <= self.max_cost and tail != self.avoided:
                if costs[tail] == self.infinity:
                    self.reached[unsigned(self.reached_count)] = tail
                    self.reached_count += 1
                costs[tail] = cost
                self.frontier.push(tail, float(cost))
