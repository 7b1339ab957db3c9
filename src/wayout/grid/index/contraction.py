"""Contracting a graph into a hierarchy (Geisberger, Sanders, Schultes and Delling, 2008).

Nodes are taken out one by one, the least important first. Where the only shortest way between two
of a node's neighbours led through it, a shortcut takes its place. A node keeps the arcs that it had
when it went, and those all lead *up*, to nodes that went later.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.grid.index.graph import Graph, room_for
from wayout.grid.index.subgoals import Sights, leg_length
from wayout.search.frontiers import Heap

FAR = 1 << 61

SLICE = 1 << 23  # In arcs looked at.
MOST_SHORTCUTS = 1 << 16  # A node that needs more stays in the core.
MOST_SETTLED = 100  # A witness search that stops early only leaves a needless shortcut.

# Importance, in levels.
SHORTCUT_WEIGHT = 4.0
FIRST_GUESS = 0.1  # For each arc. It is low, so that a node comes up before it is due.
NEAR_ENOUGH = 1.0  # A node this near the least important is not put back.

# Slots of `counters`.
REMAINING = 0
WORK = 1
ROOM_NEEDED = 2


class Witnesses(NamedTuple):
    """The scratch of the local searches for a *witness*: a way round a node that is no longer."""

    spots: NDArray[Any]
    has_diagonals: bool
    last_arc: NDArray[Any]  # For each neighbour of the search's goal, its length to the goal.
    length_to: NDArray[Any]
    touched: NDArray[Any]
    frontier: Heap


class Contraction(NamedTuple):
    graph: Graph
    queue: Heap
    level: NDArray[Any]  # More than that of each neighbour that went before.
    is_gone: NDArray[Any]
    witnesses: Witnesses
    shortcuts: NDArray[Any]  # Those that a node would need, each as two of its arcs.
    counters: NDArray[Any]

    @inline
    def plan_shortcuts(self, node: int) -> int:
        """Fill `shortcuts` for this node, and return how many it needs."""
        graph, last_arc = self.graph, self.witnesses.last_arc
        count, end = 0, graph.first[node] + graph.degree[node]
        self.witnesses.length_to[node] = 0  # So no search goes through it.
        for arc in range(graph.first[node], end - 1):
            goal = graph.to[arc]
            for step in graph.arcs(goal):
                last_arc[unsigned(graph.to[unsigned(step)])] = graph.length[unsigned(step)]
            last_arc[node] = FAR
            for other in range(arc + 1, end):
                start, limit = graph.to[other], graph.length[arc] + graph.length[other]
                if last_arc[start] > limit and not self.has_witness(start, goal, limit):
                    if count < MOST_SHORTCUTS:
                        self.shortcuts[count, 0], self.shortcuts[count, 1] = arc, other
                    count += 1
            for step in graph.arcs(goal):
                last_arc[unsigned(graph.to[unsigned(step)])] = FAR
            self.counters[WORK] += graph.degree[goal]
        self.witnesses.length_to[node] = FAR
        return count

    @inline
    def has_witness(self, start: int, goal: int, limit: int) -> bool:
        """A*, which stops at any way that is within the limit and never strays past it."""
        graph = self.graph
        spots, has_diagonals, _, length_to, touched, frontier = self.witnesses
        if self.is_two_arcs_away(start, limit):
            return True
        length_to[start], touched[0], count = 0, start, 1
        frontier.clear(0.0)
        here, is_found = unsigned(start), False
        for _ in range(MOST_SETTLED):
            self.counters[WORK] += graph.degree[here]
            if not frontier.has_room(graph.degree[here]):
                break
            for arc in graph.arcs(here):
                there = unsigned(graph.to[unsigned(arc)])
                length = length_to[here] + graph.length[unsigned(arc)]
                at_least = length + leg_length(spots[there], spots[goal], has_diagonals)
                if at_least <= limit and length < length_to[there]:
                    if length_to[there] == FAR:
                        touched[unsigned(count)] = there
                        count += 1
                    length_to[there] = length
                    frontier.push(there, float(at_least))
            if frontier.is_empty():
                break
            here = unsigned(frontier.pop())
            if self.is_two_arcs_away(here, limit - length_to[here]):
                is_found = True
                break
        for place in range(count):
            length_to[unsigned(touched[place])] = FAR
        return is_found

    @inline
    def is_two_arcs_away(self, node: int, limit: int) -> bool:
        graph, last_arc = self.graph, self.witnesses.last_arc
        self.counters[WORK] += graph.degree[node] // 4
        for arc in graph.arcs(node):
            if graph.length[unsigned(arc)] + last_arc[unsigned(graph.to[unsigned(arc)])] <= limit:
                return True
        return False

    @inline
    def importance(self, node: int, shortcuts: int) -> Any:
        """Low for a node that leaves few shortcuts, in a part that has lost few nodes."""
        return SHORTCUT_WEIGHT * shortcuts / max(self.graph.degree[node], 1) + self.level[node]

    @inline
    def room_to_take_out(self, node: int) -> int:
        graph, arcs = self.graph, 0
        for arc in graph.arcs(node):  # Growing by halves takes up to three times the last size.
            arcs += 3 * room_for(graph.degree[graph.to[arc]] + graph.degree[node])
        return arcs

    @inline
    def take_out(self, node: int, shortcuts: int) -> None:
        graph = self.graph
        for arc in graph.arcs(node):
            neighbour = graph.to[arc]
            graph.remove(neighbour, node)
            self.level[neighbour] = max(self.level[neighbour], self.level[node] + 1)
        for place in range(shortcuts):
            arc, other = self.shortcuts[place, 0], self.shortcuts[place, 1]
            length = graph.length[arc] + graph.length[other]
            graph.join(graph.to[arc], graph.to[other], length, node)
            graph.join(graph.to[other], graph.to[arc], length, node)
        self.is_gone[node] = True
        self.counters[REMAINING] -= 1


def contract(
    graph: Graph, sights: Sights, core: int, most_work: int, most_arcs: int
) -> NDArray[Any] | None:
    """Take out all but `core` nodes. Return all the nodes in an order in which each arc leads up.

    The core's come last, and keep their arcs to each other. Past either limit, return None.
    """
    nodes = len(graph.first)
    job = Contraction(
        graph,
        Heap.empty(room=nodes),
        level=np.zeros(nodes, np.int32),
        is_gone=np.zeros(nodes, bool),
        witnesses=Witnesses(
            sights.spots,
            sights.has_diagonals,
            last_arc=np.full(nodes, FAR),
            length_to=np.full(nodes, FAR),
            touched=np.empty(nodes, np.int32),
            frontier=Heap.empty(room=8192),
        ),
        shortcuts=np.empty((MOST_SHORTCUTS, 2), np.int32),
        counters=np.array([nodes, 0, 0]),
    )
    if nodes > core:
        _enqueue(job)
    while job.counters[REMAINING] > core:
        _contract_some(job, core, job.counters[WORK] + SLICE)
        if job.counters[ROOM_NEEDED]:
            graph.make_room(job.counters[ROOM_NEEDED])
        is_stuck = job.queue.is_empty() and job.counters[REMAINING] > core
        if is_stuck or job.counters[WORK] > most_work or len(graph.to) > most_arcs:
            return None
    job.level[~job.is_gone] = job.level.max(initial=0) + 1
    return np.argsort(job.level, kind="stable")  # Within a level, neighbours stay near in memory.


@kernel
def _enqueue(job: Contraction) -> None:
    job.queue.clear(-1.0)
    for node in range(len(job.level)):
        job.queue.push(node, FIRST_GUESS * job.graph.degree[node])


@kernel
def _contract_some(job: Contraction, core: int, until: int) -> None:
    """A node's importance is worked out afresh when it comes up. If that has risen, it waits."""
    graph, queue, counters = job.graph, job.queue, job.counters
    counters[ROOM_NEEDED] = 0
    while counters[REMAINING] > core and counters[WORK] < until and not queue.is_empty():
        node = queue.pop()
        counters[WORK] += 1
        shortcuts = job.plan_shortcuts(node)
        importance = job.importance(node, shortcuts)
        if shortcuts > MOST_SHORTCUTS:
            continue
        if not queue.is_empty() and importance > queue.next_priority() + NEAR_ENOUGH:
            queue.push(node, importance)
        elif graph.used[0] + job.room_to_take_out(node) > len(graph.to):
            queue.push(node, importance)
            counters[ROOM_NEEDED] = job.room_to_take_out(node)
            return
        else:
            job.take_out(node, shortcuts)
