"""Of all the cheapest paths, finds one that has the fewest moves.

Where moves can be free, a cheapest path may wander. So A* first goes on past the goal, until every
state that can be on a cheapest path has its final cost. A move is then *tight* if it reaches a
state at that cost, and a breadth-first search of the tight moves gives the path.
"""

import math
from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, record
from wayout.search.kernels.best_first import BestFirstSearch, best_first
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.paths import BestFirstPathSearch
from wayout.search.kernels.progress import (
    EXHAUSTED,
    FOUND,
    NEEDS_ROOM,
    NOT_STARTED,
    RUNNING,
    Progress,
)
from wayout.search.tolerances import REOPEN_TOLERANCE

# The phases.
TO_THE_GOAL, PAST_THE_GOAL, TIGHT_MOVES = range(3)


@record
class TightSearch(BestFirstPathSearch):
    """It takes only the moves that are tight in `cheapest`, and cost at most `least_cost`."""

    cheapest: NodeStore
    least_cost: float = math.inf

    relax_any_move = BestFirstSearch.relax

    @inline
    def relax(self, parent: int, state: int, node: int, cost: float, move: int) -> bool:
        limit = min(self.cheapest.costs[node], self.least_cost) * (1 + REOPEN_TOLERANCE)
        if not (self.cheapest.is_reached(node) and cost <= limit):
            return False
        return self.relax_any_move(parent, state, node, cost, move)


@record
class FewestMovesSearch:
    """A `PathSearch`. `first` is A*, and `second` has a queue and a node store of its own."""

    first: BestFirstPathSearch
    second: TightSearch
    progress: Progress
    phase: int = TO_THE_GOAL

    def make_room(self) -> bool:
        if self.progress.outcome == NOT_STARTED:
            self.first.nodes.renew_stamps()
            self.second.nodes.renew_stamps()
        else:
            (self.second if self.phase == TIGHT_MOVES else self.first).frontier.grow()
        return True

    @inline
    def start(self, start: int, goal: int) -> None:
        if self.first.nodes.has_stamps() and self.second.nodes.has_stamps():
            self.first.start(start, goal)
            self.second.start(start, goal)
            self.progress.restart()
            self.phase = TO_THE_GOAL

    @inline
    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        first, second, progress = self.first, self.second, self.progress
        last, progress.outcome = progress.expanded + allowance, RUNNING
        while progress.outcome == RUNNING and progress.expanded < last:
            if self.phase == TIGHT_MOVES:
                best_first(second, last - progress.expanded, trace)
                progress.outcome, progress.state = second.progress.outcome, second.progress.state
            else:
                best_first(
                    first, last - progress.expanded if self.phase == TO_THE_GOAL else 1, trace
                )
                self.take_stock()
            progress.expanded = first.progress.expanded + second.progress.expanded
        progress.peak_frontier = max(first.progress.peak_frontier, second.progress.peak_frontier)

    @inline
    def take_stock(self) -> None:
        """After some expansions of the first search, move on to the next phase if it is time."""
        first, outcome = self.first, self.first.progress.outcome
        if outcome == NEEDS_ROOM or (outcome == EXHAUSTED and self.phase == TO_THE_GOAL):
            self.progress.outcome = outcome
            return
        if outcome == FOUND and self.phase == TO_THE_GOAL:
            self.second.least_cost = first.nodes.costs[first.expander.node_of(first.progress.state)]
            self.phase = PAST_THE_GOAL
        first.progress.outcome = RUNNING
        if self.phase == PAST_THE_GOAL and (
            first.progress.frontier_size == 0
            or first.frontier.lower_bound() > self.second.least_cost * (1 + REOPEN_TOLERANCE)
        ):
            self.phase = TIGHT_MOVES

    @inline
    def path_length(self, end: int) -> Any:
        return self.second.path_length(end)

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> Any:
        return self.second.write_path(end, path, is_wanted)
