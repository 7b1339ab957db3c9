"""All the cheapest paths between two ends: counted and listed without being stored."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from wayout._core.errors import InputError, brief
from wayout.search.budget import Budget
from wayout.search.space import Space, State

TOLERANCE = 1e-9  # Float costs within this share of each other tie. Whole ones must be equal.

_NODES_PER_CHECK = 4096
_NODE_BYTES = 250


def is_tie(cost: float, least: float) -> bool:
    """Whether `cost` is as good as `least`."""
    if isinstance(cost, float) or isinstance(least, float):
        return cost <= least * (1 + TOLERANCE)
    return cost <= least


class Junctions(NamedTuple):
    """An engine's account of the cheapest paths. A node is whatever it knows a state by."""

    cost: float
    start: Hashable
    goals: Sequence[Hashable]  # Those that tie for cheapest.
    before: Callable[[Any], Iterable[Any]]  # The nodes from which a cheapest way enters this one.
    state_of: Callable[[Any], State]


class ShortestPaths:
    """What `wayout.shortest_paths` returns. Iterating over it yields each path, one at a time.

    It is true if there is a path. Two paths differ if their states do.

    >>> import wayout
    >>> best = wayout.shortest_paths(wayout.Grid([[1, 1], [1, 1]]), (0, 0), (1, 1))
    >>> best.cost, best.count, sorted(path[1] for path in best)
    (2, 2, [(0, 1), (1, 0)])
    """

    def __init__(self, space: Space, junctions: Junctions | None, budget: Budget) -> None:
        self._space = space
        self._cost = junctions.cost if junctions else None
        self._states: list[State] = []  # Numbered in the order found, going back from the goals.
        self._before: list[list[int]] = []
        self._goals = range(0)
        self._start = 0
        if junctions is not None:
            self._walk_back(junctions, budget)

    def _walk_back(self, junctions: Junctions, budget: Budget) -> None:
        nodes = list(dict.fromkeys(junctions.goals))
        self._goals = range(len(nodes))
        numbers = {node: number for number, node in enumerate(nodes)}
        for done, node in enumerate(nodes, 1):  # The list grows as it is walked.
            if done % _NODES_PER_CHECK == 0 and (
                budget.is_late() or not budget.allows_memory(done * _NODE_BYTES)
            ):
                raise budget.error()
            earlier = []
            for came in junctions.before(node):
                number = numbers.setdefault(came, len(nodes))
                if number == len(nodes):
                    nodes.append(came)
                earlier.append(number)
            self._before.append(list(dict.fromkeys(earlier)))
        self._start = numbers[junctions.start]
        self._states = list(map(junctions.state_of, nodes))

    @property
    def cost(self) -> float | None:
        """What each of the paths costs, or None if there is none."""
        return self._cost

    @cached_property
    def states(self) -> frozenset[State]:
        """The states that lie on at least one of the paths."""
        return frozenset(self._states)

    @cached_property
    def count(self) -> int:
        """How many paths there are, however many. A zero-cost cycle on one is an `InputError`."""
        ways_on = dict.fromkeys(self._goals, 1)  # From each node to a goal, until it is passed on.
        total = 0
        for node in self._backwards:
            total = ways_on.pop(node)
            for came in self._before[node]:
                ways_on[came] = ways_on.get(came, 0) + total
        return total

    @cached_property
    def _backwards(self) -> list[int]:
        """The nodes, each before those that lead to it, so the start last (Kahn, 1962)."""
        leads_to = [0] * len(self._states)
        for earlier in self._before:
            for came in earlier:
                leads_to[came] += 1
        order = [goal for goal in self._goals if leads_to[goal] == 0]
        for node in order:
            for came in self._before[node]:
                leads_to[came] -= 1
                if leads_to[came] == 0:
                    order.append(came)
        if len(order) < len(self._states):
            near = next(state for state, left in zip(self._states, leads_to, strict=True) if left)
            raise InputError(
                f"a cycle of zero cost at {brief(near)} makes endless cheapest paths; "
                "give its moves a cost, or use only .cost and .states"
            )
        return order

    def __iter__(self) -> Iterator[Sequence[State]]:
        return self._paths() if self._backwards else iter(())

    def _paths(self) -> Iterator[Sequence[State]]:
        trail: list[State] = []
        choices: list[Iterator[int]] = [iter(self._goals)]
        while choices:
            node = next(choices[-1], None)
            if node is None:
                choices.pop()
                del trail[-1:]
                continue
            trail.append(self._states[node])
            choices.append(iter(self._before[node]))
            if node == self._start:
                yield self._space.path_of(trail[::-1])

    def __bool__(self) -> bool:
        return self._cost is not None

    def __repr__(self) -> str:
        return f"<ShortestPaths of cost {self._cost} over {len(self._states):,} states>"
