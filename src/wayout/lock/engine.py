"""Picks the fastest exact way to open a lock."""

import copy
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, product

from wayout.lock.bitset import BitsetSearch
from wayout.lock.wheels import Wheels
from wayout.search.algorithms import ASTAR, IDA_STAR, Algorithm
from wayout.search.budget import Budget
from wayout.search.distances import DistancesQuery
from wayout.search.engine import Engine
from wayout.search.query import Query, initial_cost_of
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
    knows_its_moves = True

    def __init__(self, wheels: Wheels, deadends: frozenset[str]) -> None:
        self._wheels = wheels
        self._dead = deadends
        self._codes: int = wheels.base**wheels.count
        self.labels = wheels.turns_along

    def best_first(self, algorithm: Algorithm, query: Query) -> Result:
        return self._unless_jammed(algorithm.name, query, partial(super().best_first, algorithm))

    def ida_star(self, query: Query) -> Result:
        return self._unless_jammed(IDA_STAR.name, query, super().ida_star)

    def bidirectional(self, query: Query) -> Result:
        search = self._meet if query.initial_costs is None else super().bidirectional
        return self._unless_jammed("bidirectional", query, search)

    def auto(self, query: Query) -> Result:
        is_watched = query.partial or query.observers or query.budget.max_expanded is not None
        is_general = is_watched or not query.goals or query.initial_costs is not None
        return self._unless_jammed(ASTAR.name, query, super().auto if is_general else self._fastest)

    def _fastest(self, query: Query) -> Result:
        if query.budget.is_late():
            return query.result(ASTAR.name, Status.GAVE_UP)
        goals = self._live(query.goals)
        if path := self._straight_path(query.starts, goals, query.budget):
            return query.result("greedy", Status.FOUND, path, len(path) - 1, len(path), 1)
        if self._codes <= min(
            max(ALWAYS_BITSET, CODES_PER_DEAD_END * len(self._dead)), LARGEST_BITSET
        ):
            return BitsetSearch(self._wheels, self._dead).answer(query, goals)
        return self._meet(query)

    def _meet(self, query: Query) -> Result:
        from wayout.lock.bidirectional import meet  # It needs NumPy, which small locks never load.

        return meet(self._wheels, self._dead, query, self._live(query.goals))

    def _live(self, codes: Sequence[str]) -> list[str]:
        return [code for code in codes if code not in self._dead]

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

    def _unless_jammed(self, name: str, query: Query, search: Callable[[Query], Result]) -> Result:
        """Search from the live starts. If every start or every goal is dead, there is no need."""
        first = query.starts[0]
        if self._dead.issuperset(query.starts) and query.partial:
            return query.result(name, Status.NO_PATH, [first], initial_cost_of(query, first))
        if self._is_jammed(query) and not query.partial:
            return query.result(name, Status.NO_PATH)
        if not self._dead.isdisjoint(query.starts):
            query, is_live = copy.copy(query), [start not in self._dead for start in query.starts]
            query.starts = tuple(compress(query.starts, is_live))
            if query.initial_costs is not None:
                query.initial_costs = tuple(compress(query.initial_costs, is_live))
        return search(query)

    def _is_jammed(self, query: Query) -> bool:
        return any(ends and self._dead.issuperset(ends) for ends in (query.starts, query.goals))

    def _straight_path(
        self, starts: Sequence[str], goals: Sequence[str], budget: Budget
    ) -> list[str] | None:
        """A path on which every turn nears the goal. Between the nearest ends, it is shortest.

        It turns the wheel with the farthest to go, so as to keep the most ways open, and gives up
        if it is cornered or out of budget.
        """
        wheels = self._wheels
        start, goal = min(product(starts, goals), key=lambda ends: wheels.distance(*ends))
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
