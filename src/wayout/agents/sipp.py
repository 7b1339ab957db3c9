"""Safe interval path planning (SIPP): one agent's quickest way among the paths of the others.

It is A* whose states are *safe intervals*, the stretches of time in which a vertex is free. Only
the earliest arrival in each matters, since an agent can wait (Phillips and Likhachev, 2011).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.agents.distance_tables import DistanceTables
from wayout.agents.reservations import Reservations
from wayout.search.kernels.frontiers.heap import Heap

NO_PATH = -1
MOST_NODES = 1 << 20

# The columns of `Sipp.nodes`. `_END` is the first time after the interval. It becomes 0 when an
# earlier arrival in the same interval is found.
_VERTEX, _ARRIVAL, _END, _PARENT, _SIBLING = range(5)


@record
class Sipp:
    tables: DistanceTables
    plan: Reservations
    heap: Heap
    nodes: NDArray[np.int32]  # Node 0 stands for none.
    newest_at: NDArray[np.int32]  # Each vertex's nodes are in a linked list.
    count: int = 1
    work: int = 0  # Nodes made in all searches.

    @classmethod
    def of(cls, tables: DistanceTables, plan: Reservations) -> "Sipp":
        vertices = len(plan.busy)
        room = min(16 * vertices + 4 * plan.horizon, MOST_NODES)
        nodes, newest_at = np.zeros((room, 5), np.int32), np.zeros(vertices, np.int32)
        return cls(tables, plan, Heap.empty(room), nodes, newest_at)

    @inline
    def find(self, agent: int, limit: int, paths: NDArray[Any], row: int) -> int:
        """Write a path of at most `limit` steps in a row of `paths`, and return its length."""
        plan, nodes, roadmap = self.plan, self.nodes, self.tables.roadmap
        start, goal = plan.paths[agent, 0], self.tables.goals[agent]
        earliest, limit = plan.free_for_good(goal), min(limit, plan.horizon - 1)
        for old in range(1, self.count):
            self.newest_at[unsigned(nodes[old, _VERTEX])] = 0
        self.work += self.count
        self.count = 1
        self.heap.clear(0.0)
        if earliest <= limit:
            self._add(start, 0, plan.first_time(start, 0, True), 0, 0.0)
        while not self.heap.is_empty():
            node = unsigned(self.heap.pop())
            vertex, time, end = nodes[node, _VERTEX], nodes[node, _ARRIVAL], nodes[node, _END]
            if vertex == goal and end == plan.horizon:
                self._write_path(node, paths, row)
                return unsigned(time)
            for arc in roadmap.forward.arcs(vertex):
                head = roadmap.head(arc)
                steps = int(min(self.tables.distance(agent, head), plan.horizon * 1.0))
                arrival, latest = time + 1, min(end, limit - steps)
                while arrival <= latest:
                    arrival = plan.first_time(head, arrival, False)
                    if arrival > latest:
                        break
                    if plan.meets_halfway(roadmap, vertex, arc, arrival):
                        arrival += 1
                        continue
                    head_end = plan.first_time(head, arrival, True)
                    priority = max(arrival + steps, earliest) * 65536.0 + steps
                    self._add(head, arrival, head_end, node, priority)
                    arrival = head_end
        return NO_PATH

    @inline
    def _add(self, vertex: int, arrival: int, end: int, parent: int, priority: float) -> None:
        nodes, vertex, node = self.nodes, unsigned(vertex), unsigned(self.count)
        sibling = unsigned(self.newest_at[vertex])
        while sibling and nodes[sibling, _END] != end:
            sibling = unsigned(nodes[sibling, _SIBLING])
        if (sibling and nodes[sibling, _ARRIVAL] <= arrival) or node == len(nodes):
            return
        nodes[sibling, _END] = 0
        nodes[node, _VERTEX], nodes[node, _ARRIVAL], nodes[node, _END] = vertex, arrival, end
        nodes[node, _PARENT], nodes[node, _SIBLING] = parent, self.newest_at[vertex]
        self.newest_at[vertex] = node
        self.count += 1
        self.heap.push(node, priority)

    @inline
    def _write_path(self, node: int, paths: NDArray[Any], row: int) -> None:
        for time in range(self.nodes[node, _ARRIVAL], -1, -1):
            if time < self.nodes[node, _ARRIVAL]:
                node = unsigned(self.nodes[node, _PARENT])
            paths[row, time] = self.nodes[node, _VERTEX]
