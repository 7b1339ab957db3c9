"""The hierarchy's query: search upwards from both ends, and meet below the core or across it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, prefetch, record, unsigned
from wayout.graph.adjacency import NO_NODE
from wayout.graph.ch.bitset_queue import BitsetQueue
from wayout.graph.ch.hierarchy import Hierarchy

FEW_PAIRS = 100  # With fewer pairs of access nodes, trying all is quicker than pruning them.


@record
class UpwardSearch:
    """The search from one end. The nodes of the core that it reaches are its *access nodes*.

    Its graph has no cycles, since arcs lead only to higher numbers. So it expands nodes in order of
    number, not of cost, and each node's cost is final when its turn comes.
    """

    hierarchy: Hierarchy
    backwards: bool
    heuristic: Any  # A lower bound on the cost between a node and the query's other end.
    frontier: BitsetQueue
    costs: NDArray[Any]
    parents: NDArray[np.int32]
    reached: NDArray[np.int32]
    access_nodes: NDArray[np.int32]
    reached_count: int = 0
    access_count: int = 0
    peak_frontier: int = 0

    @classmethod
    def over(cls, hierarchy: Hierarchy, backwards: bool, heuristic: Any) -> "UpwardSearch":
        nodes = hierarchy.node_count
        parents, reached, access_nodes = (np.empty(nodes, np.int32) for _ in range(3))
        frontier, costs = BitsetQueue.for_numbers_below(nodes), np.full(nodes, hierarchy.infinity)
        return cls(hierarchy, backwards, heuristic, frontier, costs, parents, reached, access_nodes)

    @inline
    def clear(self) -> None:
        for position in range(self.reached_count):
            self.costs[unsigned(self.reached[position])] = self.hierarchy.infinity
        self.reached_count = self.access_count = 0
        self.frontier.rewind()

    @inline
    def begin_at(self, node: int) -> None:
        self.clear()
        self.relax(node, 0, NO_NODE)

    @inline
    def relax(self, node: int, cost: float, parent: int) -> None:
        """Offer a path to a node. A node at which the search begins has the parent `NO_NODE`."""
        node = unsigned(node)
        old_cost = self.costs[node]
        if cost >= old_cost:
            return
        self.costs[node], self.parents[node] = cost, parent
        if old_cost != self.hierarchy.infinity:
            return
        self.reached[unsigned(self.reached_count)] = node
        self.reached_count += 1
        if node < self.hierarchy.first_core:
            self.frontier.push(node)
            upward = self.hierarchy.upward
            prefetch(upward.heads, upward.first_arc[node])
            prefetch(upward.costs, upward.first_arc[node])
        else:
            self.access_nodes[unsigned(self.access_count)] = node
            self.access_count += 1

    @inline
    def upward_search(self) -> None:
        """Reach every node above those that have been offered, as far as the core."""
        upward, frontier = self.hierarchy.upward, self.frontier
        offset = self.hierarchy.incoming if self.backwards else 0
        self.peak_frontier = frontier.size
        while frontier.size > 0:
            node = frontier.pop()
            if not self.is_stalled(node):
                for arc in upward.arcs(node + offset):
                    cost = self.costs[node] + upward.costs[unsigned(arc)]
                    self.relax(upward.heads[unsigned(arc)], cost, node)
                self.peak_frontier = max(self.peak_frontier, frontier.size)

    @inline
    def is_stalled(self, node: int) -> bool:
        """Stall-on-demand: if a path down from a higher node is as cheap, skip this one."""
        upward, least = self.hierarchy.upward, self.hierarchy.infinity
        for arc in upward.arcs(node + (0 if self.backwards else self.hierarchy.incoming)):
            higher = unsigned(upward.heads[unsigned(arc)])
            least = min(least, self.costs[higher] + upward.costs[unsigned(arc)])
        return bool(least <= self.costs[node])

    @inline
    def best_access_node(self, target: int) -> tuple[int, Any]:
        """The access node that is best for reaching a node of the core, and the cost that way."""
        best, least = unsigned(self.access_nodes[0]), self.hierarchy.infinity
        for position in range(self.access_count):
            node = unsigned(self.access_nodes[position])
            cost = self.costs[node] + self.hierarchy.core_cost(target, node, not self.backwards)
            if cost < least:
                best, least = node, cost
        return best, least

    @inline
    def prune_by_bound(self, bound: float) -> None:
        """Drop each access node whose cost plus estimate exceeds the cost of a known path."""
        kept = 0
        for position in range(self.access_count):
            self.access_nodes[unsigned(kept)] = node = unsigned(self.access_nodes[position])
            kept += int(self.costs[node] + self.heuristic.estimate(node, node) <= bound)
        self.access_count = kept

    @inline
    def prune_dominated(self) -> None:
        """Drop each access node that is reached as cheaply by way of another."""
        nodes, costs, count, kept = self.access_nodes, self.costs, self.access_count, 0
        while kept < count:
            cheapest = kept
            for position in range(kept + 1, count):
                if costs[unsigned(nodes[position])] < costs[unsigned(nodes[cheapest])]:
                    cheapest = position
            node = unsigned(nodes[cheapest])
            nodes[cheapest], nodes[kept] = nodes[kept], node
            kept += 1
            left = kept
            for position in range(kept, count):
                nodes[unsigned(left)] = other = unsigned(nodes[position])
                detour = costs[node] + self.hierarchy.core_cost(node, other, self.backwards)
                left += int(detour > costs[other])
            count = left
        self.access_count = count


@record
class CHQuery:
    """One thread's scratch space for queries, and the last query's answer.

    To run a query, `clear` both searches, `relax` in each the nodes at which it may begin, and call
    `run`. `cost` is then the hierarchy's infinity if there is no path.
    """

    hierarchy: Hierarchy
    forward: UpwardSearch
    backward: UpwardSearch
    cost: Any
    forward_top: int = NO_NODE  # The highest node of the path in the search from the start,
    backward_top: int = NO_NODE  # and in the search from the goal.

    @classmethod
    def over(cls, hierarchy: Hierarchy, to_goal: Any, to_start: Any) -> "CHQuery":
        forward = UpwardSearch.over(hierarchy, False, to_goal)
        backward = UpwardSearch.over(hierarchy, True, to_start)
        return cls(hierarchy, forward, backward, hierarchy.infinity)

    @inline
    def run(self) -> None:
        forward, backward = self.forward, self.backward
        forward.upward_search()
        backward.upward_search()
        self.cost, self.forward_top, self.backward_top = self.hierarchy.infinity, NO_NODE, NO_NODE
        for position in range(backward.reached_count):
            node = unsigned(backward.reached[position])
            self.offer(forward.costs[node] + backward.costs[node], node, node)
        if forward.access_count * backward.access_count > FEW_PAIRS:
            self.prune_access_nodes()
        for position in range(forward.access_count):
            first = unsigned(forward.access_nodes[position])
            for other in range(backward.access_count):
                last = unsigned(backward.access_nodes[other])
                across = self.hierarchy.core_cost(first, last, False)
                self.offer(forward.costs[first] + across + backward.costs[last], first, last)

    @inline
    def offer(self, cost: float, forward_top: int, backward_top: int) -> None:
        if cost < self.cost:
            self.cost, self.forward_top, self.backward_top = cost, forward_top, backward_top

    @inline
    def prune_access_nodes(self) -> None:
        """Find one good path across the core, by choosing the best access node at each end in turn.

        Its cost is then a bound for pruning.
        """
        forward, backward = self.forward, self.backward
        first, _ = forward.best_access_node(backward.access_nodes[0])
        last, _ = backward.best_access_node(first)
        first, cost = forward.best_access_node(last)
        self.offer(cost + backward.costs[last], first, last)
        forward.prune_by_bound(self.cost)
        forward.prune_dominated()
        backward.prune_by_bound(self.cost)
        backward.prune_dominated()

    @inline
    def list_nodes(self, nodes: NDArray[Any]) -> int:
        """Write the path's nodes, last first, and count them. Shortcuts are not yet unpacked."""
        node, top = self.backward_top, self.forward_top
        count, lower = 0, node
        while self.backward.parents[lower] != NO_NODE:
            count, lower = count + 1, self.backward.parents[lower]
        lower = node
        for position in range(count - 1, -1, -1):
            nodes[position] = lower = self.backward.parents[lower]
        while node != top:
            nodes[count] = node
            count, node = count + 1, self.hierarchy.core_parent(top, node)
        while node != NO_NODE:
            nodes[count] = node
            count, node = count + 1, self.forward.parents[node]
        return count
