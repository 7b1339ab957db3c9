"""All the cheapest paths between two ends: counted and listed without being stored."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from wayout._core.errors import InputError, brief
from wayout.search.budget import Budget
from wayout.search.checks import checked_successors
from wayout.search.space import Space, State
from wayout.search.tolerances import TIE_TOLERANCE

_NODES_PER_CHECK = 4096
_NODE_BYTES = 250


class ShortestPathDAG(NamedTuple):
    """The moves that lie on cheapest paths. A node is whatever the engine identifies a state by."""

    cost: float
    start: Hashable
    goals: Sequence[Hashable]  # Those that tie for cheapest.
    predecessors: Callable[[Any], Iterable[Any]]  # The nodes just before one on cheapest paths.
    state_of: Callable[[Any], State]


class ShortestPaths:
    """What `wayout.shortest_paths` returns. Iterating over it yields each path, one at a time.

    It is true if there is a path. Two paths differ if their states do.

    >>> import wayout
    >>> best = wayout.shortest_paths(wayout.Grid([[1, 1], [1, 1]]), (0, 0), (1, 1))
    >>> best.cost, best.count, sorted(path[1] for path in best)
    (2, 2, [(0, 1), (1, 0)])
    """

    def __init__(self, space: Space, dag: ShortestPathDAG | None, budget: Budget) -> None:
        self._space = space
        self._cost = dag.cost if dag else None
        self._states: list[State] = []  # Numbered in the order found, going back from the goals.
        self._predecessors: list[list[int]] = []
        self._goals = range(0)
        self._start = 0
        if dag is not None:
            self._collect_from_goals(dag, budget)
            if isinstance(dag.cost, float) and self._cycle_near() is not None:
                self._drop_false_ties(dag.cost, budget)

    def _collect_from_goals(self, dag: ShortestPathDAG, budget: Budget) -> None:
        self._predecessors = []
        nodes = list(dict.fromkeys(dag.goals))
        self._goals = range(len(nodes))
        numbers = {node: number for number, node in enumerate(nodes)}
        for done, node in enumerate(nodes, 1):  # The list grows as it is walked.
            if done % _NODES_PER_CHECK == 0 and (
                budget.is_late() or not budget.allows_memory(done * _NODE_BYTES)
            ):
                raise budget.error()
            earlier = []
            for parent in dag.predecessors(node):
                number = numbers.setdefault(parent, len(nodes))
                if number == len(nodes):
                    nodes.append(parent)
                earlier.append(number)
            self._predecessors.append(list(dict.fromkeys(earlier)))
        self._start = numbers[dag.start]
        self._states = list(map(dag.state_of, nodes))

    def _drop_false_ties(self, cost: float, budget: Budget) -> None:
        """Choose among the collected moves again, if any is so cheap that the tolerance hid it."""
        from wayout.search.exact_ties import exact_ties

        states, moves_into = self._states, self._moves_into(budget)
        steps = (step for moves in moves_into for step in moves.values() if step)
        least_step = min(steps, default=math.inf)
        if least_step > TIE_TOLERANCE * cost:
            return
        goals, parents = exact_ties(moves_into, self._start, self._goals, least_step, budget)
        dag = ShortestPathDAG(cost, self._start, goals, parents.__getitem__, states.__getitem__)
        self._collect_from_goals(dag, budget)
        del self._reverse_order

    def _moves_into(self, budget: Budget) -> list[dict[int, float]]:
        """For each node, the cost of the cheapest move from each of its predecessors."""
        successors = checked_successors(self._space.successors, self._states[self._start])
        numbers = {state: number for number, state in enumerate(self._states)}
        moves_into = [dict.fromkeys(earlier, math.inf) for earlier in self._predecessors]
        for parent, state in enumerate(self._states):
            if budget.is_late():
                raise budget.error()
            for successor, step in successors(state):
                if successor in numbers and parent in (moves := moves_into[numbers[successor]]):
                    moves[parent] = min(moves[parent], step)
        return moves_into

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
        self._require_no_cycle()
        paths_from = dict.fromkeys(self._goals, 1)  # Each entry is dropped once it is used.
        total = 0
        for node in self._reverse_order:
            total = paths_from.pop(node)
            for parent in self._predecessors[node]:
                paths_from[parent] = paths_from.get(parent, 0) + total
        return total

    @cached_property
    def _reverse_order(self) -> list[int]:
        """The nodes in reverse topological order, so the start is last (Kahn, 1962).

        Those on a cycle, and before one, are left out.
        """
        out_degree = [0] * len(self._states)
        for earlier in self._predecessors:
            for parent in earlier:
                out_degree[parent] += 1
        order = [goal for goal in self._goals if out_degree[goal] == 0]
        for node in order:
            for parent in self._predecessors[node]:
                out_degree[parent] -= 1
                if out_degree[parent] == 0:
                    order.append(parent)
        return order

    def _cycle_near(self) -> int | None:
        """The node nearest the goals that lies on a cycle, or before one."""
        if len(self._reverse_order) == len(self._states):
            return None
        return min(set(range(len(self._states))).difference(self._reverse_order))

    def _require_no_cycle(self) -> None:
        if (node := self._cycle_near()) is not None:
            raise InputError(
                f"a cycle of zero cost at {brief(self._states[node])} makes endless cheapest "
                "paths; give its moves a cost, or use only .cost and .states"
            )

    def __iter__(self) -> Iterator[Sequence[State]]:
        self._require_no_cycle()
        return self._paths()

    def _paths(self) -> Iterator[Sequence[State]]:
        reversed_path: list[State] = []
        choices: list[Iterator[int]] = [iter(self._goals)]
        while choices:
            node = next(choices[-1], None)
            if node is None:
                choices.pop()
                del reversed_path[-1:]
                continue
            reversed_path.append(self._states[node])
            choices.append(iter(self._predecessors[node]))
            if node == self._start:
                yield self._space.path_of(reversed_path[::-1])

    def __bool__(self) -> bool:
        return self._cost is not None

    def __repr__(self) -> str:
        return f"<ShortestPaths of cost {self._cost} over {len(self._states):,} states>"
