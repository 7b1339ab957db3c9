"""The low level of conflict-based search: one agent's quickest path under some constraints.

It builds a multi-valued decision diagram (MDD), which has a layer for each time with the vertices
that the agent can then be on. Of the quickest paths it takes one with the fewest conflicts.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.agents.conflicts import Paths
from wayout.agents.distance_tables import DistanceTables
from wayout.agents.roadmap import NOBODY, NOWHERE

NO_PATH, NEEDS_ROOM = -1, -2

# A constraint is a row. It forbids being on `vertex`, or with a `head` the move from the one to the
# other, at the times from `first` to `last`.
VERTEX, HEAD, FIRST, LAST = range(4)
_VERTEX, _TIME, _PARENT, _CONFLICTS = range(4)  # The columns of `Mdd.nodes`.


@record
class Mdd:
    """The arrays with an item for each vertex hold stamps, so they are never cleared."""

    tables: DistanceTables
    nodes: NDArray[np.int32]
    node_at: NDArray[np.int32]  # It is valid if that node is in the newest layer, on that vertex.
    forbidden: NDArray[np.int64]
    has_forbidden_move: NDArray[np.int64]
    occupied: NDArray[np.int64]
    occupant: NDArray[np.int32]
    leads_to_goal: NDArray[np.int64]
    stamp: int = 0
    count: int = 0

    @classmethod
    def of(cls, tables: DistanceTables) -> "Mdd":
        size = tables.roadmap.forward.node_count
        types = np.int32, np.int64, np.int64, np.int64, np.int32, np.int64
        return cls(tables, np.zeros((1024, 4), np.int32), *(np.zeros(size, each) for each in types))  # type: ignore[arg-type]

    @inline
    def begin_layer(self, constraints: NDArray[Any], time: int) -> None:
        self.stamp += 1
        for row in range(len(constraints)):
            if constraints[row, FIRST] <= time <= constraints[row, LAST]:
                if constraints[row, HEAD] == NOWHERE:
                    self.forbidden[constraints[row, VERTEX]] = self.stamp
                else:
                    self.has_forbidden_move[constraints[row, VERTEX]] = self.stamp

    @inline
    def allows(self, constraints: NDArray[Any], tail: int, head: int, time: int) -> bool:
        for row in range(len(constraints) if self.has_forbidden_move[tail] == self.stamp else 0):
            is_the_move = constraints[row, VERTEX] == tail and constraints[row, HEAD] == head
            if is_the_move and constraints[row, FIRST] == time:
                return False
        return bool(self.forbidden[head] != self.stamp)

    @inline
    def grow_forwards(
        self, paths: Paths, agent: int, constraints: NDArray[Any], earliest: int, latest: int
    ) -> int:
        """Add layers until a move ends on the goal at `earliest` or later, and return that node."""
        nodes, roadmap, goal = self.nodes, self.tables.roadmap, self.tables.goals[agent]
        nodes[0, _VERTEX], self.count, first = paths.vertex_at(agent, 0), 1, 0
        for time in range(1, latest + 1):
            self.begin_layer(constraints, time)
            for other in range(len(paths.spans)):
                if other != agent:
                    vertex = paths.vertex_at(other, time)
                    self.occupied[vertex], self.occupant[vertex] = self.stamp, other
            end, on_goal = self.count, NOBODY
            for parent in range(first, end):
                tail = unsigned(nodes[parent, _VERTEX])
                if self.count + roadmap.degree(tail) + 2 > len(nodes):
                    return NEEDS_ROOM
                first_arc = roadmap.forward.first_arc[tail]
                for choice in range(roadmap.degree(tail) + 1):
                    head = roadmap.head(first_arc + choice - 1) if choice else tail
                    is_in_time = time + self.tables.distance(agent, head) <= latest
                    if not (is_in_time and self.allows(constraints, tail, head, time)):
                        continue
                    if head == tail == goal:  # Waiting there is no arrival.
                        on_goal = parent
                    else:
                        self._offer(paths, parent, head, time, end)
            if time >= earliest and self._is_in_layer(goal, end):
                return unsigned(self.node_at[goal])
            if on_goal != NOBODY:
                self._offer(paths, on_goal, goal, time, end)
            first = end
        return NO_PATH

    @inline
    def _is_in_layer(self, vertex: int, first: int) -> Any:
        node = self.node_at[vertex]
        return first <= node < self.count and self.nodes[node, _VERTEX] == vertex

    @inline
    def _offer(self, paths: Paths, parent: int, head: int, time: int, first: int) -> None:
        nodes, tail = self.nodes, self.nodes[parent, _VERTEX]
        conflicts = nodes[parent, _CONFLICTS] + int(self.occupied[head] == self.stamp)
        if tail != head and self.occupied[tail] == self.stamp:
            conflicts += int(paths.vertex_at(self.occupant[tail], time - 1) == head)
        if not self._is_in_layer(head, first):
            self.node_at[head] = self.count
            self.count += 1
        elif nodes[self.node_at[head], _CONFLICTS] <= conflicts:
            return
        node = self.node_at[head]
        nodes[node, _VERTEX], nodes[node, _TIME] = head, time
        nodes[node, _PARENT], nodes[node, _CONFLICTS] = parent, conflicts

    @inline
    def write_backwards(self, last: int, constraints: NDArray[Any], path: NDArray[Any]) -> None:
        """Write the path in the form of `Paths.pool`, pruning each layer to find its width."""
        nodes, roadmap, length = self.nodes, self.tables.roadmap, self.nodes[last, _TIME]
        goal, on_path, node = nodes[last, _VERTEX], last + 0, self.count - 1
        path[length] = 2 * goal + 1
        self.leads_to_goal[goal] = self.stamp + 1
        for time in range(length, 0, -1):
            self.begin_layer(constraints, time)
            width = 0
            while node >= 0 and nodes[node, _TIME] >= time:
                node -= 1
            end = node
            while node >= 0 and nodes[node, _TIME] == time - 1:
                tail = nodes[node, _VERTEX]
                is_kept = time < length and self.leads_to_goal[tail] == self.stamp
                for arc in roadmap.forward.arcs(tail):
                    head = roadmap.head(arc)
                    if self.leads_to_goal[head] == self.stamp:
                        is_kept = is_kept or self.allows(constraints, tail, head, time)
                nodes[node, _CONFLICTS] = int(is_kept)
                node -= 1
            for kept in range(node + 1, end + 1):
                if nodes[kept, _CONFLICTS]:
                    self.leads_to_goal[nodes[kept, _VERTEX]] = self.stamp + 1
                    width += 1
            on_path = unsigned(nodes[on_path, _PARENT])
            path[time - 1] = 2 * nodes[on_path, _VERTEX] + int(width == 1)
        self.stamp += 1


@kernel(steps=lambda mdd, latest: min(20 * latest * math.sqrt(len(mdd.node_at)), 1e9))
def find_path(
    mdd: Mdd,
    paths: Paths,
    agent: int,
    constraints: NDArray[Any],
    earliest: int,
    latest: int,
    path: NDArray[Any],
) -> int:
    """Write the quickest path that arrives from `earliest` to `latest`, and return its length."""
    mdd.nodes[0, _CONFLICTS] = 0
    if earliest == 0 and paths.vertex_at(agent, 0) == mdd.tables.goals[agent]:
        path[0] = 2 * mdd.tables.goals[agent] + 1
        return 0
    last = mdd.grow_forwards(paths, agent, constraints, earliest, latest)
    if last < 0:
        return last
    mdd.write_backwards(last, constraints, path)
    return unsigned(mdd.nodes[last, _TIME])
