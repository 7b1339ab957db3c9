"""Does each of an engine's jobs for a compiled function."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.search.algorithms import ASTAR, DIJKSTRA, Algorithm, Order
from wayout.search.budget import Budget
from wayout.search.compiled.adapters import Adapters
from wayout.search.compiled.bidirectional import CompiledBidirectionalSearch
from wayout.search.compiled.distances import CompiledDistances, dag_of
from wayout.search.compiled.expander import evaluate
from wayout.search.compiled.ida_star import run_ida_star
from wayout.search.compiled.layouts import Layouts
from wayout.search.compiled.program import Program
from wayout.search.compiled.restarts import Reporter, restarting
from wayout.search.compiled.store import CompiledSearch, StateStore
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.engine import Engine, require_heuristic
from wayout.search.kernels.beam import Beam
from wayout.search.kernels.frontiers.buckets import CheckedBucketQueue
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.frontiers.stable_heap import StableHeap
from wayout.search.plain import nearness_for
from wayout.search.query import Query, cost_in, has_one_start
from wayout.search.result import Result, Status
from wayout.search.shortest_paths import ShortestPathDAG
from wayout.search.space import Space, State
from wayout.search.tolerances import tie_tolerance

_LARGEST_RISE = 255  # A priority that rises by more moves the search from buckets to a heap.


class CompiledEngine(Engine):
    def __init__(self, successors: Any) -> None:
        self._successors = successors
        self._adapters, self._layouts = Adapters(), Layouts(successors)

    def _program(
        self,
        starts: Sequence[State],
        goals: Sequence[State] = (),
        predicate: Any = None,
        heuristic: Any = None,
        successors: Any = None,
    ) -> Program:
        successors = self._successors if successors is None else successors
        functions: Any = {"successors": successors, "goal": predicate, "heuristic": heuristic}
        return Program(self._adapters, self._layouts, functions, starts, goals)

    def auto(self, query: Query) -> Result:
        if self.prefers_both_ends(query):
            return self.bidirectional(query)
        return self.best_first(DIJKSTRA if query.heuristic is None else ASTAR, query)

    def best_first(self, algorithm: Algorithm, query: Query) -> Result:
        require_heuristic(algorithm, query)
        return self._best_first(algorithm, query, Reporter(query))

    @restarting
    def _best_first(self, algorithm: Algorithm, query: Query, reporter: Reporter) -> Result:
        reporter.restart()
        heuristic = query.heuristic if algorithm.uses_heuristic else None
        program = self._program(query.starts, query.goals, query.predicate, heuristic)
        are_starts_level = has_one_start(query) or (heuristic is None and not query.initial_costs)
        frontier = _frontier(algorithm, program, are_starts_level)
        search = CompiledSearch(
            program, query.starts, query.budget, frontier, None, query.initial_costs, algorithm
        )
        as_cost = partial(cost_in, query, has_whole_steps=program.has_whole_costs)
        nearest = None
        if query.partial:
            nearness_for(query)  # It raises if there is no heuristic.
            nearest = _Nearest(search, self._program(query.starts, heuristic=query.heuristic))

        def on_slice(nodes: NDArray[np.int64]) -> None:
            if nearest:
                nearest.consider(nodes)
            if query.observers:
                costs = map(as_cost, search.nodes.costs[nodes])
                reporter.report(zip(search.states_at(nodes), costs, strict=True))

        status = search.run(on_slice if query.partial or query.observers else None)
        search.cross_check()
        counts = search.progress.expanded, search.progress.peak_frontier
        end = search.progress.state if status is Status.FOUND else nearest.node if nearest else None
        if end is None:
            return query.result(algorithm.name, status, (), None, *counts)
        nodes, cost = search.nodes.path_to(end), search.nodes.costs[end]
        if 1 < algorithm.weight < math.inf:  # A state on the path may have been reopened since.
            cost = search.cost_along(nodes, search.nodes.costs[nodes[0]])
        return query.result(algorithm.name, status, search.states_at(nodes), as_cost(cost), *counts)

    def bidirectional(self, query: Query) -> Result:
        return self._bidirectional(query, self.predecessors_for(query), Reporter(query))

    @restarting
    def _bidirectional(self, query: Query, predecessors: Any, reporter: Reporter) -> Result:
        reporter.restart()
        program = self._program(query.starts, query.goals)
        reverse = self._program(query.starts, successors=predecessors)
        return CompiledBidirectionalSearch(program, reverse, predecessors, query, reporter).answer()

    @restarting
    def ida_star(self, query: Query) -> Result:
        if query.observers or query.partial:
            return super().ida_star(query)  # It expands in the same order, and can be watched.
        program = self._program(query.starts, query.goals, query.predicate, query.heuristic)
        return run_ida_star(program, query)

    @restarting
    def distances(self, query: DistancesQuery) -> Distances:
        if query.reverse or not query.starts:
            return super().distances(query)
        program, budget = self._program(query.starts), query.budget
        search = _dijkstra(program, query.starts, budget, query.float_max_cost, query.initial_costs)
        return CompiledDistances(search, query.has_whole_initial_costs)

    @restarting
    def costs_to(self, space: Space, start: State, goals: Sequence[State]) -> dict[State, float]:
        """The search stops at each goal in turn, and is resumed."""
        program, budget = self._program([start], goals), Budget()
        search = CompiledSearch(program, [start], budget, _frontier(DIJKSTRA, program))
        costs: dict[State, float] = {}
        while len(costs) < len(goals) and (status := search.run()) is not Status.NO_PATH:
            if status is Status.GAVE_UP:
                raise budget.error()
            node = search.progress.state
            (goal,) = program.layout.states_of(search.table.rows()[node : node + 1])
            costs[goal] = search.nodes.costs.item(node)
        search.cross_check()
        return costs

    @restarting
    def level_sizes(self, query: DistancesQuery) -> list[int]:
        return StateStore(self._program(query.starts), query.starts, query.budget).level_sizes()

    @restarting
    def shortest_path_dag(self, query: Query) -> ShortestPathDAG | None:
        cheapest = self.best_first(DIJKSTRA, query)
        if cheapest.status is Status.GAVE_UP:
            raise query.budget.error()
        if cheapest.cost is None:
            return None
        program = self._program([query.start], query.goals, query.predicate)
        tolerance = tie_tolerance(cheapest.cost)
        search = _dijkstra(program, [query.start], query.budget, cheapest.cost * (1 + tolerance))
        return dag_of(search, cheapest.cost, tolerance)


def _frontier(algorithm: Algorithm, program: Program, are_starts_level: bool = True) -> Any:
    """Buckets need every start to have a priority of 0."""
    if algorithm.is_suboptimal:
        return Beam.empty() if algorithm.width else StableHeap.empty()
    if algorithm.order is not Order.CHEAPEST:
        return Deque.empty(newest_first=algorithm.order is Order.NEWEST)
    suits_buckets = program.has_whole_costs and are_starts_level
    return CheckedBucketQueue.empty(_LARGEST_RISE) if suits_buckets else Heap.empty()


def _dijkstra(
    program: Program,
    starts: Sequence[State],
    budget: Budget,
    max_cost: float,
    initial_costs: Sequence[float] | None = None,
) -> CompiledSearch:
    """A finished search of every state within `max_cost`."""
    frontier = _frontier(DIJKSTRA, program, initial_costs is None)
    search = CompiledSearch(program, starts, budget, frontier, max_cost, initial_costs)
    if search.run() is Status.GAVE_UP:
        raise budget.error()
    search.cross_check()
    return search


class _Nearest:
    """Tracks the expanded node of least estimate, ties going to the cheaper one."""

    def __init__(self, search: CompiledSearch, with_heuristic: Program) -> None:
        self._search = search
        self._program = with_heuristic
        self.node = int(search.starts[0])

    def consider(self, nodes: NDArray[np.int64]) -> None:
        nodes = np.concatenate([[self.node], nodes])
        estimates = np.empty(len(nodes))
        evaluate(self._program.functions, self._search.table.words, nodes, estimates)
        self.node = int(nodes[np.lexsort((self._search.nodes.costs[nodes], estimates))[0]])
        if estimates.min() < 0:
            self._program.raise_user_error(self._search.table.rows()[self.node])
