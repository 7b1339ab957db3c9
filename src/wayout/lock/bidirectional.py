"""Opens a lock of any size by searching from both ends: front-to-front A* (de Champeaux, 1983).

Plain A* is too slow here. If dead ends force a detour near the target, it must first expand every
code on a more direct path, and a lock of sixteen wheels has trillions of those. But dead ends can
enclose only a small region, so a search that starts inside it soon exhausts it.

Every path passes through a code in the forward frontier and a code in the backward frontier. The
costs of those two codes plus the distance between them are a lower bound on the path's length. Each
step expands a pair with the smallest such bound, and the search ends when the best known path is no
longer than that bound.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wayout.lock.wheels import Wheels
from wayout.search.query import Query
from wayout.search.result import Result, Status

NAME = "bidirectional"

_CODE_BYTES = 330
_EXPANDED = 1 << 29  # The sentinel cost in `_costs` for a code that has left the frontier.


class _HalfSearch:
    """The search from one end."""

    def __init__(
        self, wheels: Wheels, dead: frozenset[str], origins: Sequence[str], targets: Sequence[str]
    ) -> None:
        self._wheels = wheels
        self._dead = dead
        self._targets = targets
        self.cost_to: dict[str, int] = {}
        self._parent: dict[str, str | None] = {}
        self.frontier: dict[str, int] = {}  # Maps a code to its column in the arrays below.
        self._codes: list[str] = []
        self._notches = np.zeros((wheels.count, 64), np.int16 if wheels.base < 2**15 else np.int32)
        self._costs = np.zeros(64, np.int32)
        # A bucket queue: stacks of frontier codes, keyed by a lower bound on path length.
        self._buckets: dict[int, list[str]] = defaultdict(list)
        for code in origins:
            self._reach(code, 0, None, 0)

    def pop_within(self, bound: int) -> str | None:
        """Pop the newest frontier code that may lie on a path of `bound` turns, if any."""
        for lower in [lower for lower in sorted(self._buckets) if lower < bound]:
            self._buckets[bound] += self._buckets.pop(lower)
        stack = self._buckets.get(bound, [])
        while stack:
            if (code := stack.pop()) in self.frontier:
                return code
        self._buckets.pop(bound, None)
        return None

    def postpone(self, code: str, bound: int) -> None:
        self._buckets[bound].append(code)

    def next_bound(self) -> int:
        return min(self._buckets)

    def best_partner(self, code: str) -> tuple[str, int]:
        """The frontier code that minimises its cost plus its distance to `code`, and that sum."""
        if len(self._codes) > 2 * len(self.frontier) + 64:
            self._drop_expanded()
        count = len(self._codes)
        notches = np.array([self._wheels.notch[symbol] for symbol in code], self._notches.dtype)
        apart = np.abs(self._notches[:, :count] - notches[:, None])
        between = np.minimum(apart, self._wheels.base - apart).sum(axis=0, dtype=np.int32)
        lengths = between + self._costs[:count]
        ties = np.flatnonzero(lengths == lengths.min())
        nearest = ties[between[ties].argmin()]
        return self._codes[nearest], int(lengths[nearest])

    def expand(self, code: str, partner: str, bound: int) -> list[str]:
        """Remove `code` from the frontier, and return the neighbours whose costs improved."""
        self._costs[self.frontier.pop(code)] = _EXPANDED
        cost = self.cost_to[code] + 1
        reached = [
            neighbour
            for neighbour in self._wheels.neighbours(code)
            if neighbour not in self._dead and cost < self.cost_to.get(neighbour, math.inf)
        ]
        # Push the neighbours closest to the partner last, so that they are popped first.
        reached.sort(key=lambda neighbour: self._wheels.distance(neighbour, partner), reverse=True)
        for neighbour in reached:
            self._reach(neighbour, cost, code, bound)
        return reached

    def path_to(self, code: str | None) -> list[str]:
        path = []
        while code is not None:
            path.append(code)
            code = self._parent[code]
        return path[::-1]

    def _reach(self, code: str, cost: int, parent: str | None, bound: int) -> None:
        self.cost_to[code], self._parent[code] = cost, parent
        if code not in self.frontier:
            self.frontier[code] = len(self._codes)
            if len(self._codes) == len(self._costs):
                self._notches, self._costs = np.tile(self._notches, 2), np.tile(self._costs, 2)
            self._notches[:, len(self._codes)] = [self._wheels.notch[symbol] for symbol in code]
            self._codes.append(code)
        self._costs[self.frontier[code]] = cost
        left = min(self._wheels.distance(code, end) for end in self._targets)
        self._buckets[max(bound, cost + left)].append(code)

    def _drop_expanded(self) -> None:
        kept = list(self.frontier.values())
        self._notches[:, : len(kept)] = self._notches[:, kept]
        self._costs[: len(kept)] = self._costs[kept]
        self._codes = list(self.frontier)
        self.frontier = {code: column for column, code in enumerate(self._codes)}


def meet(wheels: Wheels, dead: frozenset[str], query: Query, goals: Sequence[str]) -> Result:
    """Find a shortest path from one of the starts to one of `goals`. None of them may be dead."""
    if at_a_goal := set(goals).intersection(query.starts):
        return query.result(NAME, Status.FOUND, [min(at_a_goal)], 0)
    forward = _HalfSearch(wheels, dead, query.starts, goals)
    backward = _HalfSearch(wheels, dead, goals, query.starts)
    side, other, budget = forward, backward, query.budget
    bound = expanded = peak = 0
    meeting, shortest = None, math.inf
    while shortest > bound and forward.frontier and backward.frontier:
        # An upper bound on the number of codes stored after this step.
        stored_codes = len(forward.cost_to) + len(backward.cost_to) + 4 * wheels.count
        bytes_needed = stored_codes * (_CODE_BYTES + 9 * wheels.count)
        # A step expands two codes, so the budget must have room for the second.
        if not (budget.allowance(expanded + 1, 1) and budget.allows_memory(bytes_needed)):
            return query.result(NAME, Status.GAVE_UP, (), None, expanded, peak)
        side, other = other, side
        code = side.pop_within(bound)
        if code is None:
            bound = side.next_bound()
            continue
        partner, rest = other.best_partner(code)
        if side.cost_to[code] + rest > bound:
            side.postpone(code, side.cost_to[code] + rest)
            continue
        if query.observers:
            query.report_expanded([(code, side.cost_to[code]), (partner, other.cost_to[partner])])
        for reached in side.expand(code, partner, bound) + other.expand(partner, code, bound):
            length = forward.cost_to.get(reached, math.inf) + backward.cost_to.get(
                reached, math.inf
            )
            if length < shortest:
                meeting, shortest = reached, length
        expanded += 2
        peak = max(peak, len(forward.frontier) + len(backward.frontier))
    if meeting is None:
        return query.result(NAME, Status.NO_PATH, (), None, expanded, peak)
    path = forward.path_to(meeting) + backward.path_to(meeting)[-2::-1]
    return query.result(NAME, Status.FOUND, path, len(path) - 1, expanded, peak)
