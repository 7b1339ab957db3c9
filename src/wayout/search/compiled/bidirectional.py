"""Bidirectional search of a compiled space. The algorithm is in `kernels/two_sided.py`."""

import numpy as np
from numpy.typing import NDArray

from wayout.search.checks import checked_successors
from wayout.search.compiled.cross_check import cross_check
from wayout.search.compiled.expander import CompiledExpander
from wayout.search.compiled.program import Program
from wayout.search.compiled.restarts import Reporter
from wayout.search.compiled.store import StateStore
from wayout.search.kernels.bidirectional import Meeting
from wayout.search.kernels.frontiers.stable_heap import StableHeap
from wayout.search.kernels.goals import NoGoals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.progress import USER_ERROR, Progress
from wayout.search.kernels.two_sided import Side, TwoSidedSearch
from wayout.search.query import Query, cost_in, initial_cost_of
from wayout.search.result import Result, Status
from wayout.search.space import Successors
from wayout.search.steps import are_equal_costs, refuse_predecessors


class CompiledBidirectionalSearch(StateStore):
    """The two sides share the table, so a state is the same node in both of their node stores."""

    _quadruples_below = 1 << 21

    def __init__(
        self,
        program: Program,
        reverse: Program,
        predecessors: Successors,
        query: Query,
        reporter: Reporter,
    ) -> None:
        """`reverse` has `predecessors` in the place of the successor function."""
        super().__init__(program, query.starts, query.budget)
        self._reverse, self._predecessors, self._query = reverse, predecessors, query
        self._reporter = reporter
        meeting, stores = Meeting(), [self._add_node_store(), self._add_node_store()]

        def side(expander: CompiledExpander, backwards: bool) -> Side:
            parts = ZeroHeuristic(), NoGoals(), StableHeap.empty(), stores[backwards]
            return Side(expander, *parts, expander.progress, stores[not backwards], meeting)

        self._forward = side(self.expander, False)
        self._backward = side(CompiledExpander(reverse.functions, self.table, Progress()), True)
        self._search = TwoSidedSearch(self._forward, self._backward, Progress())

    def answer(self) -> Result:
        query, search, meeting = self._query, self._search, self._forward.meeting
        search.start(self.starts, query.initial_costs, np.arange(len(query.goals), dtype=np.int64))
        on_expanded = self._report if query.observers else None
        status = search.run(query.budget, on_expanded, self._make_room, paced=True)
        for program, side in (self.program, self._forward), (self._reverse, self._backward):
            cross_check(program, self.table.rows(), self.closed_in(side.nodes))
        counts = search.progress.expanded, search.progress.peak_frontier
        if status is not Status.FOUND:
            return query.result("bidirectional", status, (), None, *counts)
        nodes = self._forward.nodes.path_to(meeting.state)
        nodes += self._backward.nodes.path_to(meeting.state)[-2::-1]
        path = self.states_at(nodes)
        cost = self.cost_along(nodes, initial_cost_of(query, path[0]))
        if not are_equal_costs(float(cost), meeting.cost):
            refuse_predecessors(query.space.successors, self._predecessors, path)
        cost = cost_in(query, cost, self.program.has_whole_costs)
        return query.result("bidirectional", status, path, cost, *counts)

    def _report(self, side: Side, nodes: NDArray[np.int64]) -> None:
        program = self.program if side is self._forward else self._reverse
        costs = (
            cost_in(self._query, cost, program.has_whole_costs) for cost in side.nodes.costs[nodes]
        )
        self._reporter.report(zip(self.states_at(nodes), costs, strict=True))

    def _raise_any_user_error(self) -> None:
        progress = self._backward.progress
        if progress.outcome == USER_ERROR:
            (state,) = self.states_at([progress.state])
            checked_successors(self._predecessors, state, backwards=True)(state)
            self._reverse.raise_user_error(self.table.rows()[progress.state])
        super()._raise_any_user_error()

    def _grow(self) -> bool:
        side = self._search.side_in_turn()
        functions = side.expander.functions
        has_room = self._grow_frontier(side.frontier, functions.move_count)
        return has_room and self._grow_for(functions)

    def _bytes_held(self) -> int:
        frontiers = self._forward.frontier.nbytes() + self._backward.frontier.nbytes()
        return super()._bytes_held() + int(frontiers) + self._reverse.functions.next_states.nbytes
