"""Picks the fastest exact way to open a lock."""

import sys
from collections.abc import Sequence

from wayout.lock.bitset import BitsetSearch
from wayout.lock.wheels import Wheels
from wayout.search.algorithms import ASTAR, IDA_STAR, Algorithm
from wayout.search.budget import Budget
from wayout.search.distances import DistancesQuery
from wayout.search.engine import Engine
from wayout.search.query import Query
from wayout.search.result import Result, Status
from wayout.search.shortest_paths import ShortestPathDAG
from wayout.search.space import Space

# A bitset's time grows with the number of codes, and the bidirectional search's with the number of
# dead ends in its way. Above `ALWAYS_BITSET` codes, a bitset pays only if dead ends are dense.
ALWAYS_BITSET = 1 << 20
LARGEST_BITSET = 1 << 27
CODES_PER_DEAD_END = 200
CODES_PER_QUERY = 10  # A search in plain Python expands this many in the time of one query.


class LockEngine(Engine):
    def __init__(self, wheels: Wheels, deadends: frozenset[str]) -> None:
        self._wheels = wheels
        self._dead = deadends
        self._codes: int = wheels.base**wheels.count

    def best_first(self, algorithm: Algorithm, query: Query) -> Result:
        jammed = self._result_if_jammed(algorithm, query)
        return super().best_first(algorithm, query) if jammed is None else jammed

    def ida_star(self, query: Query) -> Result:
        jammed = self._result_if_jammed(IDA_STAR, query)
        return super().ida_star(query) if jammed is None else jammed

    def auto(self, query: Query) -> Result:
        is_watched = query.partial or query.observers or query.budget.max_expanded is not None
        if is_watched or not query.goals or self._is_jammed(query):
            jammed = self._result_if_jammed(ASTAR, query)
            return super().auto(query) if jammed is None else jammed
        if query.budget.is_late():
            return query.result(ASTAR.name, Status.GAVE_UP)

        goals = [goal for goal in query.goals if goal not in self._dead]
        if path := self._straight_path(query.start, goals, query.budget):
            return query.result("greedy", Status.FOUND, path, len(path) - 1, len(path), 1)
        if self._codes <= min(
            max(ALWAYS_BITSET, CODES_PER_DEAD_END * len(self._dead)), LARGEST_BITSET
        ):
            return BitsetSearch(self._wheels, self._dead).answer(query, goals)
        from wayout.lock.bidirectional import meet  # It needs NumPy, which small locks never load.

        return meet(self._wheels, self._dead, query, goals)

    def costs_to(self, space: Space, start: str, goals: Sequence[str]) -> dict[str, float]:
        if len(goals) * CODES_PER_QUERY < self._codes or start in self._dead:
            return self.costs_one_by_one(space, start, goals)
        return super().costs_to(space, start, goals)

    def level_sizes(self, query: DistancesQuery) -> list[int]:
        if self._codes > LARGEST_BITSET or query.starts[0] in self._dead:
            return super().level_sizes(query)
        return BitsetSearch(self._wheels, self._dead).level_sizes(query.starts[0], query.budget)

    def shortest_path_dag(self, query: Query) -> ShortestPathDAG | None:
        # If dead ends surround the target, a search from both ends finds that out far sooner.
        if query.budget.max_expanded is None and self.auto(query).status is Status.NO_PATH:
            return None
        return None if self._is_jammed(query) else super().shortest_path_dag(query)

    def _result_if_jammed(self, algorithm: Algorithm, query: Query) -> Result | None:
        """The answer that needs no search, if the start or every goal is a dead end."""
        if query.start in self._dead and query.partial:
            return query.result(algorithm.name, Status.NO_PATH, [query.start], 0)
        if self._is_jammed(query) and not query.partial:
            return query.result(algorithm.name, Status.NO_PATH)
        return None

    def _is_jammed(self, query: Query) -> bool:
        return query.start in self._dead or (
            bool(query.goals) and self._dead.issuperset(query.goals)
        )

    def _straight_path(self, start: str, goals: Sequence[str], budget: Budget) -> list[str] | None:
        """A path on which every turn nears the nearest goal, which is therefore a shortest one.

        It turns the wheel with the farthest to go, so as to keep the most ways open, and gives up
        if it is cornered or out of budget.
        """
        wheels = self._wheels
        goal = min(goals, key=lambda goal: wheels.distance(start, goal))
        gaps = list(map(wheels.gap, start, goal))
        if not budget.allows_memory(sum(gaps) * sys.getsizeof(start)):
            return None
        path = [start]
        while (code := path[-1]) != goal:
            turns = (
                (wheel, code[:wheel] + symbol + code[wheel + 1 :])
                for wheel in sorted(range(wheels.count), key=gaps.__getitem__, reverse=True)
                for symbol in wheels.nearer(code[wheel], goal[wheel])
            )
            turn = next((turn for turn in turns if turn[1] not in self._dead), None)
            if turn is None or budget.is_late():
                return None
            gaps[turn[0]] -= 1
            path.append(turn[1])
        return path
