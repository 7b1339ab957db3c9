"""A stored contraction hierarchy.

Only its shape is stored: the ranks, each arc's head, each shortcut's halves, and the core's
parents. Every cost is added up again from the map's own arcs. So whatever the file holds, a
hierarchy that is accepted unpacks into real arcs whose costs sum to the cost that a query reports.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.graph.adjacency import NO_NODE, Adjacency, infinity_for
from wayout.graph.ch.dynamic_graph import NO_ARC
from wayout.graph.ch.hierarchy import LARGEST_CORE, Hierarchy
from wayout.graph.stored import Arrays, StoredArrays, require

NO_COST = -1
NO_PARENT = 0xFFFF  # In the stored table of parents, where there is no path.

# A shortcut passes few nodes twice. Without a limit, nested ones could take years to unpack.
MOST_HOPS_PER_NODE = 16

_NODES_IN_A_SLICE = 1 << 16

# The list that an arc is in, and how many original arcs it stands for.
_LIST, _HOPS = range(2)


class OriginalArcs(Protocol):
    """A record that knows the graph which was contracted."""

    def cost(self, tail: int, head: int) -> Any:
        """The cost of the arc from one rank to another, or `NO_COST` if there is none. Inlined."""


def hierarchy_arrays(hierarchy: Hierarchy, ranks: NDArray[np.int32]) -> Arrays:
    """What a client keeps in the halves of an original arc is left out."""
    upward, halves = hierarchy.upward, hierarchy.halves
    parents = np.where(hierarchy.core_costs < hierarchy.infinity, hierarchy.core_parents, NO_PARENT)
    np.fill_diagonal(parents, NO_PARENT)
    return {
        "ranks": ranks,
        "first_arc": upward.first_arc,
        "heads": upward.heads,
        "halves": np.where(halves[:, :1] < 0, NO_ARC, halves),
        "core_parents": parents.astype(np.uint16),
    }


def has_hierarchy(stored: StoredArrays) -> bool:
    return "ranks" in stored


def read_order(stored: StoredArrays, node_count: int) -> NDArray[np.int32]:
    """For each rank, the number of its node."""
    ranks = stored.read("ranks", np.int32, (node_count,))
    require(((ranks >= 0) & (ranks < node_count)).all(), "a rank is out of range")
    order = np.full(node_count, NO_NODE, np.int32)
    order[ranks] = np.arange(node_count)
    require((order != NO_NODE).all(), "two nodes have the same rank")
    return order


def read_hierarchy(
    stored: StoredArrays, originals: OriginalArcs, nodes: int, cost_type: type, is_symmetric: bool
) -> Hierarchy:
    incoming = 0 if is_symmetric else nodes
    first_arc = stored.read("first_arc", np.int32, (nodes + incoming + 1,))
    is_ascending = first_arc[0] == 0 and (first_arc[1:] >= first_arc[:-1]).all()
    require(is_ascending, "its lists of arcs overlap")
    arcs = int(first_arc[-1])
    heads = stored.read("heads", np.int32, (arcs,))
    parents = stored.read("core_parents", np.uint16, (None, None))
    core_size = len(parents)
    require(parents.shape[1] == core_size <= min(nodes, LARGEST_CORE), "its core's size is wrong")

    costs: NDArray[Any] = np.empty(arcs, cost_type)
    hierarchy = Hierarchy(
        Adjacency(first_arc, heads, costs),
        halves=stored.read("halves", np.int32, (arcs, 2)),
        incoming=incoming,
        infinity=infinity_for(costs),
        first_core=nodes - core_size,
        core_costs=np.empty((core_size, core_size), cost_type),
        core_parents=parents,
    )
    arcs_job = ArcRestorer(
        hierarchy,
        originals,
        facts=np.zeros((arcs, 2), np.int32),
        last_list=np.full(nodes, NO_NODE, np.int32),
        most_hops=min(MOST_HOPS_PER_NODE * nodes, 1 << 30),
    )
    for first in range(0, nodes, _NODES_IN_A_SLICE):
        is_valid = _restore_arcs(arcs_job, first, min(first + _NODES_IN_A_SLICE, nodes))
        require(is_valid, "an arc is neither one of the map's nor a shortcut for two lower ones")
    core_job = CoreRestorer(
        hierarchy,
        np.full((core_size, core_size), NO_ARC, np.int32),
        np.empty(core_size, np.int32),
    )
    require(_restore_core(core_job), "the parents in its core do not form paths")
    return hierarchy


@record
class ArcRestorer:
    """Fills in the arcs' costs from the lowest rank up, and checks their heads and halves."""

    hierarchy: Hierarchy
    originals: Any
    facts: NDArray[np.int32]  # For each arc that is done, its `_LIST` and its `_HOPS`.
    last_list: NDArray[np.int32]  # For each node, the last list that had an arc to it.
    most_hops: int

    @inline
    def restore_list(self, node: int, is_incoming: bool) -> bool:
        hierarchy = self.hierarchy
        arc_list = node + (hierarchy.incoming if is_incoming else 0)
        lowest = min(node + 1, hierarchy.first_core)
        for arc in hierarchy.upward.arcs(arc_list):
            head = hierarchy.upward.heads[arc]
            if not lowest <= head < len(self.last_list) or head == node:
                return False
            if self.last_list[unsigned(head)] == arc_list:
                return False
            self.last_list[unsigned(head)] = arc_list
            if hierarchy.halves[arc, 0] == NO_ARC:
                is_valid = self.restore_original(arc, node, head, is_incoming)
            else:
                is_valid = self.restore_shortcut(arc, node, head, is_incoming)
            if not (is_valid and hierarchy.upward.costs[arc] < hierarchy.infinity):
                return False
            self.facts[arc, _LIST] = arc_list
        return True

    @inline
    def restore_original(self, arc: int, node: int, head: int, is_incoming: bool) -> bool:
        cost = self.originals.cost(head if is_incoming else node, node if is_incoming else head)
        self.hierarchy.upward.costs[arc], self.facts[arc, _HOPS] = cost, 1
        self.hierarchy.halves[arc, 0], self.hierarchy.halves[arc, 1] = ~node, head
        return bool(cost != NO_COST)

    @inline
    def restore_shortcut(self, arc: int, node: int, head: int, is_incoming: bool) -> bool:
        """The halves must be done already, so no shortcut is cyclic."""
        hierarchy, facts = self.hierarchy, self.facts
        heads, costs, incoming = hierarchy.upward.heads, hierarchy.upward.costs, hierarchy.incoming
        first, second = unsigned(hierarchy.halves[arc, 0]), unsigned(hierarchy.halves[arc, 1])
        if max(first, second) >= len(heads):
            return False
        via = facts[first, _LIST] - (0 if is_incoming else incoming)
        first_hops, second_hops = facts[first, _HOPS], facts[second, _HOPS]
        if not (
            0 <= via < min(node, hierarchy.first_core)
            and facts[second, _LIST] == via + (incoming if is_incoming else 0)
            and heads[first] == node
            and heads[second] == head
            and min(first_hops, second_hops) > 0
            and first_hops <= self.most_hops - second_hops
        ):
            return False
        costs[arc], facts[arc, _HOPS] = costs[first] + costs[second], first_hops + second_hops
        return True


@kernel(steps=lambda first, end: 50 * (end - first))
def _restore_arcs(job: ArcRestorer, first: int, end: int) -> bool:
    for node in range(first, end):
        for side in range(2 if job.hierarchy.incoming else 1):
            if not job.restore_list(node, side == 1):
                return False
    return True


@record
class CoreRestorer:
    """Fills in the core's costs by following its parents. Nodes are numbered within the core."""

    hierarchy: Hierarchy
    arcs: NDArray[np.int32]  # By head and then by tail.
    stack: NDArray[np.int32]

    @inline
    def tabulate_arcs(self, node: int) -> None:
        """As in unpacking, the arc between two nodes is the one that the lower of them has."""
        hierarchy = self.hierarchy
        upward, first_core = hierarchy.upward, hierarchy.first_core
        for arc in upward.arcs(first_core + node):
            if upward.heads[arc] > first_core + node:
                self.arcs[upward.heads[arc] - first_core, node] = arc
        for arc in upward.arcs(first_core + node + hierarchy.incoming):
            if upward.heads[arc] > first_core + node:
                self.arcs[node, upward.heads[arc] - first_core] = arc

    @inline
    def restore_row(self, start: int) -> bool:
        costs, parents = self.hierarchy.core_costs, self.hierarchy.core_parents
        stack, infinity = self.stack, self.hierarchy.infinity
        for node in range(len(stack)):
            costs[start, node] = infinity if parents[start, node] == NO_PARENT else NO_COST
        costs[start, start] = 0
        for end in range(len(stack)):
            node, height = unsigned(end), 0
            while costs[start, node] == NO_COST:
                is_cycle = height == len(stack)
                if is_cycle or parents[start, node] >= len(stack):
                    return False
                stack[unsigned(height)], height = node, height + 1
                node = unsigned(parents[start, node])
            cost = costs[start, node]
            while height > 0:
                parent, height = node, height - 1
                node = unsigned(stack[unsigned(height)])
                arc = self.arcs[node, parent]
                if arc == NO_ARC:
                    return False
                cost += self.hierarchy.upward.costs[unsigned(arc)]
                if cost >= infinity:
                    return False
                costs[start, node] = cost
        return True


@kernel(steps=lambda job: 3 * len(job.stack) ** 2)
def _restore_core(job: CoreRestorer) -> bool:
    for node in range(len(job.stack)):
        job.tabulate_arcs(node)
    for start in range(len(job.stack)):  # noqa: SIM110 (a kernel has no generators)
        if not job.restore_row(unsigned(start)):
            return False
    return True
