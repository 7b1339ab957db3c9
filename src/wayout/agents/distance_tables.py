"""Each vertex's distance to each goal, worked out only as far from the goal as its agents are."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout._jit import inline, kernel, record, unsigned
from wayout.agents.roadmap import Roadmap
from wayout.search.budget import Budget
from wayout.search.kernels.frontiers.heap import Heap

MOST_STEPS = 65_000

_MARGIN = 6  # A table reaches this many steps past an agent, and an eighth of its distance more.
_AT_GOAL = 1e-30  # A table of costs has this for 0, which means unknown.
_LEAST_GROWTH = 1 + 3e-7  # So that costs still fall at each step when they are held in 32 bits.
_VERTICES_IN_A_SLICE = 1 << 20


@record
class DistanceTables:
    """A row for each goal, in `costs` if the roadmap is weighted, or else in `steps`.

    An entry that is not known is 0, so the system need not give memory to what is never reached.
    """

    roadmap: Roadmap
    steps: NDArray[np.uint16]  # One more than the distance.
    costs: NDArray[np.float32]
    goals: NDArray[np.int32]
    radii: NDArray[np.float64]  # Every distance up to this is known. It is -1 if none is.
    queue: NDArray[np.int32]  # The rest is scratch.
    heap: Heap
    tentative: NDArray[np.float64]

    @classmethod
    def towards(cls, roadmap: Roadmap, goals: NDArray[np.int32]) -> "DistanceTables":
        size, weighted = roadmap.forward.node_count, roadmap.is_weighted
        return cls(
            roadmap,
            np.zeros((len(goals), size * (not weighted)), np.uint16),
            np.zeros((len(goals), size * weighted), np.float32),
            goals.copy(),
            np.full(len(goals), -1.0),
            np.zeros(size + 1, np.int32),
            Heap.empty(len(roadmap.tails) * weighted),
            np.zeros(size * weighted),
        )

    @staticmethod
    def bytes_for(roadmap: Roadmap, count: int) -> int:
        entry = 4 if roadmap.is_weighted else 2
        return roadmap.nbytes() + count * roadmap.forward.node_count * entry

    def rows(self) -> NDArray[Any]:
        return self.costs if self.roadmap.is_weighted else self.steps

    def cover_all(
        self, tables: NDArray[np.int32], vertices: NDArray[np.int32], budget: Budget
    ) -> bool:
        """`cover` each vertex in its table. False if the time ran out, after at least one table."""
        done, most = 0, _VERTICES_IN_A_SLICE // len(self.queue) + 1
        while done < len(tables):
            allowance = budget.allowance(0, most)
            if done and not allowance:
                return False
            done = _cover_some(self, tables, vertices, done, max(allowance, 1))
        if not self.roadmap.is_weighted and (self.radii == MOST_STEPS).any():
            raise LimitError(f"an agent can be at most {MOST_STEPS:,} steps from its goal")
        return True

    @inline
    def distance(self, table: int, vertex: int) -> float:
        """Past the table's radius it is a lower bound, and infinity if there is no path."""
        table, vertex = unsigned(table), unsigned(vertex)
        if self.roadmap.is_weighted:
            if self.costs[table, vertex] > 0:
                return self.costs[table, vertex] * 1.0  # type: ignore[no-any-return]
        elif self.steps[table, vertex] > 0:
            return self.steps[table, vertex] - 1.0  # type: ignore[no-any-return]
        return self.radii[table] + 1.0  # type: ignore[no-any-return]

    @inline
    def knows_a_way(self, table: int, vertex: int) -> bool:
        distance = self.distance(table, vertex)
        return bool(distance <= self.radii[table] and distance < math.inf)

    @inline
    def covers(self, table: int, vertex: int) -> bool:
        """Whether the distances of a vertex and of its neighbours are known."""
        return bool(self.distance(table, vertex) + 1 <= self.radii[table])

    @inline
    def cover(self, table: int, vertex: int) -> None:
        """With one-way arcs the whole table is made, so that no agent is sent down a dead end."""
        if self.roadmap.is_weighted:
            self._dijkstra(table, vertex)
        else:
            self._breadth_first(table, vertex)

    @inline
    def _reach_past(self, distance: float) -> float:
        return distance * 1.125 + _MARGIN if self.roadmap.is_symmetric else math.inf

    @inline
    def _breadth_first(self, table: int, vertex: int) -> None:
        """It goes on from the outermost ring. Finding that again saves a queue for each table."""
        steps, queue, arcs = self.steps, self.queue, self.roadmap.backward
        table, level, first, end = unsigned(table), int(max(self.radii[table], 0.0)), 0, 0
        if self.radii[table] < 0:
            steps[table, self.goals[table]] = 1
            queue[0], end = self.goals[table], 1
        else:
            for each in range(len(queue) - 1):
                if steps[table, each] == level + 1:
                    queue[end] = each
                    end += 1
        reach = math.inf
        while first < end and level < reach and level < MOST_STEPS:
            if reach == math.inf and steps[table, vertex] > 0:
                reach = self._reach_past(level * 1.0)
            level += 1
            ring_first, first = first, end
            for place in range(ring_first, first):
                for arc in arcs.arcs(queue[unsigned(place)]):
                    neighbour = unsigned(arcs.heads[unsigned(arc)])
                    known = unsigned(steps[table, neighbour])
                    # This has no branch, since one here could not be predicted.
                    is_new = int(known == 0)
                    steps[table, neighbour] = known + is_new * (level + 1)
                    queue[unsigned(end)] = neighbour
                    end += is_new
        self.radii[table] = level * 1.0 if first < end else math.inf

    @inline
    def _dijkstra(self, table: int, vertex: int) -> None:
        """It starts afresh each time. The reach grows by a fraction, so that is seldom."""
        heap, tentative, arcs = self.heap, self.tentative, self.roadmap.backward
        for each in range(len(tentative)):
            tentative[each] = math.inf
        tentative[self.goals[table]] = _AT_GOAL
        reach = math.inf
        heap.clear(_AT_GOAL)
        heap.push(self.goals[table], _AT_GOAL)
        while not heap.is_empty() and heap.next_priority() <= reach:
            cost = heap.next_priority()
            nearest = heap.pop()
            if cost > tentative[nearest]:
                continue
            self.costs[table, nearest] = cost
            if nearest == vertex:
                reach = self._reach_past(cost)
            for arc in arcs.arcs(nearest):
                further = max(cost + arcs.costs[arc], cost * _LEAST_GROWTH)
                if further < tentative[arcs.heads[arc]]:
                    tentative[arcs.heads[arc]] = further
                    heap.push(arcs.heads[arc], further)
        self.radii[table] = math.inf if heap.is_empty() else reach


@kernel(steps=lambda store, allowance, vertices: min(allowance, len(vertices)) * len(store.queue))
def _cover_some(
    store: DistanceTables, tables: NDArray[Any], vertices: NDArray[Any], done: int, allowance: int
) -> int:
    """Extend up to `allowance` tables, and return how many agents are now done."""
    while done < len(tables) and allowance > 0:
        if tables[done] >= 0 and not store.covers(tables[done], vertices[done]):
            store.cover(tables[done], vertices[done])
            allowance -= 1
        done += 1
    return done
