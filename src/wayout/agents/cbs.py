"""Conflict-based search (CBS), which finds the cheapest plan (Sharon and others, 2015).

It is a best-first search of a tree. A node has a quickest path for each agent under the node's
constraints. Where two paths conflict, one child forbids that to one agent and one to the other. It
takes cardinal conflicts first, bypasses a split if a child is as cheap and has fewer conflicts
(Boyarski and others, 2015), and splits a conflict on a goal by arrival time (Li and others, 2021).
"""

import heapq
import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.agents import joint_search, mdd
from wayout.agents.conflicts import Paths, survey
from wayout.agents.problem import Problem, Schedule, cost_of
from wayout.agents.roadmap import NOWHERE
from wayout.search.budget import Budget
from wayout.search.kernels.growth import enlarged
from wayout.search.result import Status

_FOR_EVER = 2**31 - 1
_NODES_BEFORE_JOINT_SEARCH = 300
_BYTES_PER_NODE = 700


class Limits(NamedTuple):
    """One agent's constraints, as rows for `mdd`, and the times between which it must arrive."""

    rows: tuple[tuple[int, int, int, int], ...] = ()
    earliest: int = 0
    latest: int = _FOR_EVER

    def forbidding(self, vertex: int, head: int, first: int, last: int) -> "Limits":
        return self._replace(rows=(*self.rows, (vertex, head, first, last)))


class Node(NamedTuple):
    bound: int  # No plan below this node costs less.
    conflicts: int
    serial: int  # It falls, so that the newest of equal nodes comes first.
    cost: int
    spans: NDArray[np.int64]
    limits: dict[int, Limits]
    conflict: tuple[int, ...]


class _OutOfMemory(Exception):
    pass


class ConflictBasedSearch:
    def __init__(self, problem: Problem, cost_to_beat: int, budget: Budget) -> None:
        self._problem, self._cost_to_beat, self._budget = problem, cost_to_beat, budget
        self._mdd = mdd.Mdd.of(problem.tables)
        self._pool, self._used = 2 * problem.starts, len(problem.starts)
        self._is_matched = np.zeros(len(problem.starts), bool)
        self._serials = count(0, -1)
        self._frontier: list[Node] = []

    def best_nodes(self) -> Iterator[Node]:
        """Each node as it is expanded. One with no conflict is optimal, if any beats the cost."""
        agents = len(self._problem.starts)
        spans = np.stack([np.arange(agents), np.zeros(agents, np.int64)], 1)
        for agent, steps in enumerate(self._problem.shortest.tolist()):
            self._replan(spans, agent, Limits(), steps, steps)
            if self._budget.is_late():
                return
        frontier = self._frontier = [self._node(spans, {}, 0)]
        while frontier and frontier[0].bound < self._cost_to_beat and not self._budget.is_late():
            yield (node := heapq.heappop(frontier))
            for child in self._children(node):
                heapq.heappush(frontier, child)

    def schedule_of(self, node: Node) -> Schedule:
        firsts, lengths = node.spans.T
        return self._pool[firsts + np.minimum(np.arange(lengths.max() + 1)[:, None], lengths)] >> 1  # type: ignore[no-any-return]

    def _node(self, spans: NDArray[np.int64], limits: dict[int, Limits], least: int) -> Node:
        roadmap, cost = self._problem.tables.roadmap, int(spans[:, 1].sum())
        conflicts, more, *conflict = survey(Paths(self._pool, spans), roadmap, self._is_matched)
        bound = max(cost + more, least)
        return Node(bound, conflicts, next(self._serials), cost, spans, limits, tuple(conflict))

    def _children(self, node: Node) -> list[Node]:
        children = []
        for agent, changes in self._branches(node):
            spans, limits, length = (
                node.spans.copy(),
                node.limits | changes,
                node.spans.item(agent, 1),
            )
            most = length + self._cost_to_beat - 1 - node.cost
            if not self._replan(spans, agent, limits[agent], length, most):
                continue
            child = self._node(spans, limits, node.bound)
            if child.cost == node.cost and child.conflicts < node.conflicts:
                # The parent takes the path. Where all its quickest paths meet has not changed.
                new, old = (
                    self._pool[each[agent, 0] :][: length + 1] for each in (spans, node.spans)
                )
                new[:] = new & ~1 | old & 1
                return [self._node(spans, node.limits, node.bound)]
            children.append(child)
        return children

    def _branches(self, node: Node) -> Iterator[tuple[int, dict[int, Limits]]]:
        """For each child, the agent to plan again, and the constraints that differ."""
        one, other, time = node.conflict
        limits = {agent: node.limits.get(agent, Limits()) for agent in (one, other)}

        def vertex_at(agent: int, time: int) -> int:
            first, length = node.spans[agent].tolist()
            return int(self._pool[first + min(time, length)]) >> 1

        vertex = vertex_at(one, time)
        if vertex != vertex_at(other, time):
            for agent in (one, other):
                move = vertex_at(agent, time - 1), vertex_at(agent, time)
                yield agent, {agent: limits[agent].forbidding(*move, time, time)}
        elif time >= node.spans[one, 1]:  # The first has arrived: it comes later, or it stays.
            yield one, {one: limits[one]._replace(earliest=time + 1)}
            staying = limits[one]._replace(latest=min(limits[one].latest, time))
            kept_off = limits[other].forbidding(vertex, NOWHERE, time, _FOR_EVER)
            yield other, {one: staying, other: kept_off}
        else:
            for agent in (one, other):
                yield agent, {agent: limits[agent].forbidding(vertex, NOWHERE, time, time)}

    def _replan(
        self, spans: NDArray[np.int64], agent: int, limits: Limits, least: int, most: int
    ) -> bool:
        """Give an agent its quickest path, if `most` steps are enough. It needs `least` or more."""
        goal = self._problem.tables.goals.item(agent)
        on_goal = (row[3] + 1 for row in limits.rows if row[:2] == (goal, NOWHERE))
        earliest, most = max([limits.earliest, *on_goal]), min(most, limits.latest)
        rows, least, slack = np.array(limits.rows, np.int32).reshape(-1, 4), max(least, earliest), 1
        while least <= most:
            latest = min(least + slack, most)
            if self._used + latest >= len(self._pool):
                self._pool = enlarged(self._pool, 2 * (self._used + latest + 1))
                self._check_memory()
            paths, room = Paths(self._pool, spans), self._pool[self._used :]
            length = mdd.find_path(self._mdd, paths, agent, rows, earliest, latest, room)
            if length >= 0:
                spans[agent] = self._used, length
                self._used += length + 1
                return True
            if length == mdd.NEEDS_ROOM:
                self._mdd.nodes = np.zeros((2 * len(self._mdd.nodes), 4), np.int32)
                self._check_memory()
            else:
                least, slack = latest + 1, 2 * slack + 1
        return False

    def _check_memory(self) -> None:
        """The frontier may double before the pool next does."""
        nodes = 2 * len(self._frontier) * (_BYTES_PER_NODE + 64 * len(self._is_matched))
        arrays = self._problem.nbytes() + self._pool.nbytes + self._mdd.nodes.nbytes
        if not self._budget.allows_memory(nodes + arrays):
            raise _OutOfMemory


def cheapest(
    problem: Problem, known: Schedule, budget: Budget, report: Callable[[int, int], object]
) -> tuple[Status, Schedule]:
    """The cheapest schedule, or if a budget runs out, the one that is already known."""
    cost, bound = cost_of(known), -math.inf
    search = ConflictBasedSearch(problem, cost, budget)
    try:
        for expanded, node in enumerate(search.best_nodes()):
            if not node.conflicts:
                return Status.FOUND, search.schedule_of(node)
            if node.bound > bound:
                report(cost, bound := node.bound)
            if expanded == _NODES_BEFORE_JOINT_SEARCH and joint_search.is_small(problem):
                schedule = joint_search.cheapest(problem, budget)
                return (Status.GAVE_UP, known) if schedule is None else (Status.FOUND, schedule)
    except _OutOfMemory:
        return Status.GAVE_UP, known
    return Status.GAVE_UP if budget.is_late() else Status.FOUND, known
