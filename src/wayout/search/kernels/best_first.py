"""The search loop. BFS, DFS, Dijkstra's algorithm and A* are this kernel with different parts.

`textbook/astar.py` is the same algorithm in plain Python. Here a *state* is a 64-bit integer whose
meaning only the expander knows, and a *node* is that state's index in the node store.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unlikely, unsigned
from wayout.search.budget import Budget
from wayout.search.kernels.nodes import START
from wayout.search.kernels.progress import (
    EXHAUSTED,
    FOUND,
    NEEDS_HEAP,
    NEEDS_ROOM,
    NOT_STARTED,
    RUNNING,
    Progress,
)
from wayout.search.kernels.slices import run_in_slices
from wayout.search.result import Status
from wayout.search.tolerances import REOPEN_TOLERANCE

NO_TRACE = np.zeros(0, np.int64)


class Expander(Protocol):
    """A record with these two inlined methods. `graph/expander.py` is the shortest example."""

    def node_of(self, state: int) -> int:
        """The state's index in the node store."""

    def expand(self, search: Any, state: int, node: int) -> None:
        """Call `search.relax` for each successor of the state.

        If the frontier fills up part way, it is called again for the same state.
        """


@record
class BestFirstSearch:
    """Everything that one search reads and writes."""

    expander: Any  # An `Expander`.
    heuristic: Any  # See `heuristics.py`.
    goals: Any  # See `goals.py`.
    frontier: Any  # See `frontiers/`.
    nodes: Any  # See `nodes.py`.
    progress: Progress

    is_suboptimal = False  # Whether a state may be closed before its cheapest path is known.

    @inline
    def relax(self, parent: int, state: int, node: int, cost: float, move: int) -> bool:
        """Offer a path that reaches `state` at a total of `cost`. Return whether it was kept.

        `parent` is the node being expanded, and `node` is that of `state`. `move` is a number below
        `START`, or `UNNUMBERED`.
        """
        nodes, frontier = self.nodes, self.frontier
        if cost > self.goals.max_cost:
            return False
        is_new, is_closed = not nodes.is_reached(node), nodes.is_closed(node)
        if frontier.is_ordered:
            to_beat = nodes.costs[node]
            if self.never_reopens():
                to_beat = 0 if is_closed else to_beat
            else:
                to_beat = to_beat * (1 - REOPEN_TOLERANCE if is_closed else 1.0)
            if not (is_new | (cost < to_beat)):
                return False
        elif not is_new:
            return False
        joins_frontier = is_new | is_closed
        priority = self.priority_of(cost, state, node)
        if unlikely(not (frontier.has_room(1) and frontier.accepts(priority))):
            if self.progress.outcome == RUNNING:  # A user's error comes first.
                self.progress.outcome = NEEDS_HEAP if frontier.has_room(1) else NEEDS_ROOM
            return False
        nodes.open(node, cost, parent, move)
        frontier.push_successor(state, priority, is_new)
        self.progress.frontier_size += int(joins_frontier)
        return True

    @inline
    def priority_of(self, cost: float, state: int, node: int) -> Any:
        return cost + self.heuristic.estimate(state, node)

    @inline
    def next_state(self) -> Any:
        return self.frontier.pop()

    @inline
    def is_final(self, node: int) -> Any:
        """Whether `relax` is sure to reject any path to this node. It has no branches."""
        if not self.frontier.is_ordered:
            return self.nodes.is_reached(node)
        return self.nodes.is_reached_and_closed(node) and self.never_reopens()

    @inline
    def never_reopens(self) -> Any:
        return self.heuristic.is_consistent and self.frontier.is_exact

    @inline
    def clear(self, least_priority: float) -> None:
        """Forget the last search. `nodes.has_stamps()` must be true; see `renew_stamps`."""
        self.nodes.forget_all()
        self.frontier.clear(least_priority)
        self.progress.restart()

    @inline
    def add_start(self, state: int, cost: float, priority: float) -> None:
        node = self.expander.node_of(state)
        self.nodes.open(node, cost, node, START)
        self.frontier.push(state, priority)
        self.progress.state = state
        self.progress.frontier_size += 1
        self.progress.peak_frontier += 1

    @inline
    def start_from(self, state: int) -> None:
        estimate = self.heuristic.estimate(state, self.expander.node_of(state))
        self.clear(estimate)
        self.add_start(state, 0, estimate)

    def start_from_all(
        self, states: NDArray[np.int64], initial_costs: Any = None, is_guided: bool = False
    ) -> None:
        """Begin a search from distinct states. Initial costs other than 0 need a heap.

        A start's priority is its initial cost, without the estimate unless `is_guided`, which needs
        a heap too. So with a heuristic and an unchecked `BucketQueue`, use `start_from`.
        """
        self.nodes.renew_stamps()
        self.frontier.clear(0)
        while not self.frontier.has_room(len(states)):
            self.frontier.grow()
        if initial_costs is None:
            initial_costs = np.zeros(len(states), self.nodes.costs.dtype)
        _add_starts(self, states, np.asarray(initial_costs, self.nodes.costs.dtype), is_guided)

    def make_room(self) -> bool:
        if self.progress.outcome == NOT_STARTED:
            self.nodes.renew_stamps()
        else:
            self.frontier.grow()
        return True

    def run(self, budget: Budget) -> Status:
        """Go on with a search that has been started, to its end or to the end of the budget."""
        assert self.progress.outcome != NOT_STARTED, "the search has no start"
        return run_in_slices(
            lambda allowance: best_first(self, allowance, NO_TRACE),
            self.make_room,
            self.progress,
            budget,
        )


@kernel
def best_first(search: BestFirstSearch, allowance: int, trace: NDArray[np.int64]) -> None:
    """Expand up to `allowance` more states, and list them in `trace` unless that is empty.

    With an ordered frontier this is A* (Hart, Nilsson and Raphael, 1968): every reached node has
    the cheapest path found so far, and the open one of least cost plus estimate is expanded next.
    With a queue or a stack, the first path found to a state is kept.

    An expansion that was cut short is repeated from its beginning when the search resumes. That is
    harmless, because relaxing a move for the second time changes nothing.
    """
    expander, nodes, progress = search.expander, search.nodes, search.progress
    is_repeating, done = progress.outcome != RUNNING, 0
    progress.outcome = RUNNING
    while progress.outcome == RUNNING:
        if not is_repeating:
            if progress.frontier_size == 0 or done == allowance:
                progress.outcome = EXHAUSTED if progress.frontier_size == 0 else RUNNING
                break
            progress.state = search.next_state()
        state, node = progress.state, expander.node_of(progress.state)
        if not is_repeating:
            if search.frontier.is_ordered and nodes.is_closed(node):
                continue  # A stale entry: the state was pushed again, with a lower cost.
            nodes.close(node)
            if unlikely(len(trace) > 0):
                trace[unsigned(done)] = state
            done += 1
            progress.frontier_size -= 1
            if search.goals.contains(state):
                progress.outcome = FOUND
                break
        is_repeating = False
        expander.expand(search, state, node)
        progress.peak_frontier = max(progress.peak_frontier, progress.frontier_size)
    progress.expanded += done


@kernel(steps=lambda states: 2 * len(states))
def _add_starts(
    search: BestFirstSearch, states: NDArray[np.int64], costs: NDArray[Any], is_guided: bool
) -> None:
    search.clear(0)
    for start in range(len(states)):
        state, cost = states[start], costs[start]
        if is_guided:
            search.add_start(
                state, cost, search.priority_of(cost, state, search.expander.node_of(state))
            )
        else:
            search.add_start(state, cost, cost)
        if search.progress.outcome != RUNNING:
            break
