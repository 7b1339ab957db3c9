"""Node contraction: the preprocessing that turns a graph into a hierarchy.

Nodes are removed one at a time, the least important first. If the only cheapest path between two of
a node's neighbours led through it, a shortcut replaces that path. A removed node keeps the arcs
that it had, and those all join it to nodes that are removed later, which rank *higher*.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record
from wayout.graph.ch.dynamic_graph import DynamicGraph, grown_capacity
from wayout.graph.ch.shared_witness import SharedWitnessSearch
from wayout.graph.ch.witness import WitnessSearch
from wayout.search.budget import Budget
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.progress import EXHAUSTED, FOUND, NEEDS_ROOM, RUNNING, Progress
from wayout.search.kernels.slices import run_in_slices
from wayout.search.preparation import report_progress
from wayout.search.result import Status

SLICE = 1 << 22  # In arcs looked at.
MOST_SHORTCUTS = 1 << 16  # A node that needs more is left in the core.

FIRST_IMPORTANCE_PER_ARC = 0.1  # An underestimate, which is corrected when the node is popped.


@record
class Ordering:
    """How the next node to contract is chosen. Importance is measured in levels."""

    shortcut_weight: float = 4.0  # A higher one gives fewer shortcuts, but more levels.
    slack: float = 1.0  # A node that is this close to the least important is not put back.


DEFAULT_ORDERING = Ordering()


@record
class Contraction:
    """`progress.expanded` counts the arcs that have been looked at."""

    graph: DynamicGraph
    witnesses: Any  # A `WitnessSearch` or a `SharedWitnessSearch`.
    ordering: Ordering
    queue: Heap
    levels: NDArray[np.int32]  # Each is above that of every neighbour contracted before it.
    is_contracted: NDArray[np.bool_]
    shortcuts: NDArray[np.int32]  # Those that a node needs, each as its arc in and its arc out.
    progress: Progress
    nodes_to_go: int
    room_needed: int = 0

    @inline
    def find_shortcuts(self, node: int) -> int:
        """Fill `shortcuts` for this node, and return how many it needs."""
        graph, witnesses, count = self.graph, self.witnesses, 0
        first_in = graph.first_arc[node + graph.incoming]
        end_in = first_in + graph.degree[node + graph.incoming]
        costliest_in = 0.0
        for arc_in in range(first_in, end_in):
            costliest_in = max(costliest_in, graph.costs[arc_in])
        for arc_out in graph.arcs(node):
            if graph.incoming == 0:
                first_in = arc_out + 1  # In a symmetric graph, each pair is tried once.
            if first_in == end_in:
                break
            goal = graph.heads[arc_out]
            witnesses.set_goal(goal, node, costliest_in + graph.costs[arc_out])
            for arc_in in range(first_in, end_in):
                start, cost = graph.heads[arc_in], graph.costs[arc_in] + graph.costs[arc_out]
                if start != goal and not witnesses.finds_path(start, cost):
                    if count < MOST_SHORTCUTS:
                        self.shortcuts[count, 0], self.shortcuts[count, 1] = arc_in, arc_out
                    count += 1
            witnesses.clear_goal(goal, node)
        return count

    @inline
    def degree_of(self, node: int) -> Any:
        graph = self.graph
        return graph.degree[node] + (graph.degree[node + graph.incoming] if graph.incoming else 0)

    @inline
    def importance(self, node: int, shortcuts: int) -> Any:
        """The contraction priority: weighted shortcuts per removed arc, plus the node's level."""
        per_arc = shortcuts / max(self.degree_of(node), 1)
        return self.ordering.shortcut_weight * per_arc + self.levels[node]

    @inline
    def room_to_contract(self, node: int) -> int:
        """An upper bound on the unused arc slots that contracting this node needs.

        A full list is copied to a block 1.5 times as large, so all its copies together take up to
        three times its final capacity.
        """
        graph, arcs = self.graph, 0
        for side in range(2 if graph.incoming else 1):
            for arc in graph.arcs(node + side * graph.incoming):
                degree = graph.degree[graph.heads[arc] + (1 - side) * graph.incoming]
                arcs += 3 * grown_capacity(degree + self.degree_of(node))
        return arcs

    @inline
    def contract(self, node: int, shortcuts: int) -> None:
        graph = self.graph
        for side in range(2 if graph.incoming else 1):
            for arc in graph.arcs(node + side * graph.incoming):
                neighbour = graph.heads[arc]
                graph.remove_arc(neighbour + (1 - side) * graph.incoming, node)
                self.levels[neighbour] = max(self.levels[neighbour], self.levels[node] + 1)
        for shortcut in range(shortcuts):
            arc_in, arc_out = self.shortcuts[shortcut, 0], self.shortcuts[shortcut, 1]
            tail, head = graph.heads[arc_in], graph.heads[arc_out]
            cost = graph.costs[arc_in] + graph.costs[arc_out]
            graph.add_arc(head + graph.incoming, tail, cost, node)
            graph.add_arc(tail, head, cost, node)
        self.is_contracted[node] = True
        self.nodes_to_go -= 1


def contract(
    graph: DynamicGraph,
    heuristic: Any,
    core_size: int,
    most_work: float,
    most_arcs: float,
    ordering: Ordering = DEFAULT_ORDERING,
    is_on_course: Callable[[int, int], bool] | None = None,
) -> NDArray[np.intp] | None:
    """Contract all but `core_size` nodes, and return all the nodes from the lowest rank up.

    The core comes last, and its nodes keep their arcs to each other. `heuristic` guides the witness
    searches, and may be None. If the graph is too dense for the two limits, the result is None.
    So it is as soon as `is_on_course(work so far, nodes left)` is false.
    """
    nodes = graph.node_count
    job = Contraction(
        graph,
        SharedWitnessSearch.over(graph)
        if heuristic is None
        else WitnessSearch.over(graph, heuristic),
        ordering,
        Heap.empty(room=nodes),
        levels=np.zeros(nodes, np.int32),
        is_contracted=np.zeros(nodes, bool),
        shortcuts=np.empty((MOST_SHORTCUTS, 2), np.int32),
        progress=Progress(),
        nodes_to_go=nodes - core_size,
    )

    def advance(allowance: int) -> None:
        _contract_some(job, allowance)
        report_progress(1 - job.nodes_to_go / (nodes - core_size))
        work, left = job.progress.expanded, job.nodes_to_go + core_size
        if is_on_course and job.nodes_to_go and not is_on_course(work, left):
            job.progress.outcome = EXHAUSTED

    def make_room() -> bool:
        graph.make_room(job.room_needed)
        return len(graph.heads) <= most_arcs

    if job.nodes_to_go > 0:
        _fill_queue(job)
        budget = Budget(max_expanded=most_work)  # type: ignore[arg-type]
        if run_in_slices(advance, make_room, job.progress, budget, SLICE) is not Status.FOUND:
            return None
    job.levels[~job.is_contracted] = job.levels.max(initial=0) + 1
    return np.argsort(job.levels, kind="stable")  # Within a level, neighbours stay close in memory.


@kernel
def _fill_queue(job: Contraction) -> None:
    job.queue.clear(-1.0)
    for node in range(len(job.levels)):
        job.queue.push(node, FIRST_IMPORTANCE_PER_ARC * job.degree_of(node))


@kernel
def _contract_some(job: Contraction, allowance: int) -> None:
    """Lazy updates: a node's importance is recomputed when it is popped, and it may be put back."""
    graph, queue, witnesses, progress = job.graph, job.queue, job.witnesses, job.progress
    progress.outcome, until = RUNNING, witnesses.work + allowance
    while job.nodes_to_go > 0 and witnesses.work < until and not queue.is_empty():
        node = queue.pop()
        witnesses.work += 1
        shortcuts = job.find_shortcuts(node)
        importance = job.importance(node, shortcuts)
        if shortcuts > MOST_SHORTCUTS:
            continue
        if not queue.is_empty() and importance > queue.next_priority() + job.ordering.slack:
            queue.push(node, importance)
            continue
        job.room_needed = job.room_to_contract(node)
        if graph.used + job.room_needed > len(graph.heads):
            queue.push(node, importance)
            progress.outcome = NEEDS_ROOM
            break
        job.contract(node, shortcuts)
    progress.expanded = witnesses.work
    if job.nodes_to_go == 0 or queue.is_empty():
        progress.outcome = FOUND if job.nodes_to_go == 0 else EXHAUSTED
