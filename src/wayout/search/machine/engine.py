"""Does each of an engine's jobs for a compiled function."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.search.budget import Budget
from wayout.search.cheapest import TOLERANCE, Junctions
from wayout.search.engines.plain import Engine, nearness_for
from wayout.search.fields import Distances, Sweep
from wayout.search.frontiers import Buckets, Frontier, Heap, Line
from wayout.search.machine.adapters import Adapters
from wayout.search.machine.exploring import appraise, widen
from wayout.search.machine.fields import MachineDistances, junctions_of
from wayout.search.machine.problem import NEEDS_ROOM, NO_FUNCTION, USER_ERROR
from wayout.search.machine.program import Program
from wayout.search.machine.rounds import search_in_rounds
from wayout.search.machine.store import SLICE, Exploration, Store
from wayout.search.query import Query
from wayout.search.result import Result, Status
from wayout.search.space import State

_RING = 256


class MachineEngine(Engine):
    def __init__(self, successors: Any) -> None:
        self._successors = successors
        self._adapters = Adapters()

    def _program(
        self,
        start: State,
        goals: Sequence[State] = (),
        predicate: Any = None,
        heuristic: Any = None,
    ) -> Program:
        functions: Any = {"successors": self._successors, "goal": predicate, "heuristic": heuristic}
        return Program(self._adapters, functions, start, goals)

    def search(self, algorithm: str, query: Query) -> Result:
        if algorithm == "idastar" and (query.observers or query.partial):
            return super().search(algorithm, query)  # The same order, and it can be watched.
        if algorithm == "auto":
            algorithm = "dijkstra" if query.heuristic is None else "astar"
        is_steered = algorithm in ("astar", "idastar")
        program = self._program(
            query.start, query.goals, query.predicate, query.heuristic if is_steered else None
        )
        if algorithm == "idastar":
            return search_in_rounds(program, query)

        search = Exploration(program, [query.start], query.budget, _frontier(algorithm, program))
        nearest = None
        if query.partial:
            nearness_for(query)
            nearest = _Nearest(search, self._program(query.start, heuristic=query.heuristic))
        for nodes in search.run(math.inf, traced=bool(query.partial or query.observers)):
            if nearest:
                nearest.consider(nodes)
            if query.observers:
                states = program.layout.states_of(search.table.rows()[nodes])
                query.report_expanded(
                    zip(states, map(program.as_cost, search.tree.cost_to[nodes]), strict=True)
                )
        end = search.node if search.status is Status.FOUND else nearest.node if nearest else None
        if end is None:
            return query.result(algorithm, search.status, (), None, *search.counts)
        cost = program.as_cost(search.tree.cost_to[end])
        return query.result(algorithm, search.status, search.path_to(end), cost, *search.counts)

    def distances(self, sweep: Sweep) -> Distances:
        if sweep.reverse:
            return super().distances(sweep)
        return MachineDistances(
            _settle(self._program(sweep.starts[0]), sweep.starts, sweep.budget, sweep.reach)
        )

    def level_sizes(self, sweep: Sweep) -> list[int]:
        store = Store(self._program(sweep.starts[0]), sweep.starts, sweep.budget)
        sizes, node = [], 0
        while (level_end := int(store.table.size[0])) > node:
            sizes.append(level_end - node)
            while node < level_end:
                allowance = sweep.budget.allowance(node, SLICE, paced=True)
                kernel = widen.typed("always")
                outcome, node, moves = kernel(
                    store.problem, store.table, node, min(node + allowance, level_end)
                )
                if outcome == USER_ERROR:
                    store.program.raise_user_error(store.table.rows()[node])
                if allowance == 0 or (outcome == NEEDS_ROOM and not store.make_room(moves)):
                    raise sweep.budget.error()
        return sizes

    def junctions(self, query: Query) -> Junctions | None:
        cheapest = self.search("dijkstra", query)
        if cheapest.status is Status.GAVE_UP:
            raise query.budget.error()
        if cheapest.cost is None:
            return None
        program = self._program(query.start, query.goals, query.predicate)
        tolerance = 0.0 if program.has_whole_costs else TOLERANCE
        search = _settle(program, [query.start], query.budget, cheapest.cost * (1 + tolerance))
        return junctions_of(search, cheapest.cost, tolerance)


def _frontier(algorithm: str, program: Program) -> Frontier:
    if algorithm in ("bfs", "dfs"):
        return Line.empty(newest_first=algorithm == "dfs")
    # Buckets give way to a heap at the first priority that they cannot take.
    return Buckets.empty(_RING) if program.has_whole_costs else Heap.empty()


def _settle(
    program: Program, starts: Sequence[State], budget: Budget, max_cost: float
) -> Exploration:
    """Dijkstra's algorithm out to `max_cost`, with no stop at a goal."""
    search = Exploration(program, starts, budget, _frontier("dijkstra", program))
    search.problem = search.problem._replace(predicate=NO_FUNCTION, goal_count=0)
    for _ in search.run(max_cost, traced=False):
        pass
    if search.status is Status.GAVE_UP:
        raise budget.error()
    return search


class _Nearest:
    """The expanded node with the least estimate, ties to the cheaper. `judge` has the heuristic."""

    def __init__(self, search: Exploration, judge: Program) -> None:
        self._search = search
        self._judge = judge
        self.node = int(search.starts[0])

    def consider(self, nodes: NDArray[np.int64]) -> None:
        nodes = np.concatenate([[self.node], nodes])
        estimates = np.empty(len(nodes))
        appraise(self._judge.problem, self._search.table, nodes, estimates)
        self.node = int(nodes[np.lexsort((self._search.tree.cost_to[nodes], estimates))[0]])
        if estimates.min() < 0:
            self._judge.raise_user_error(self._search.table.rows()[self.node])
