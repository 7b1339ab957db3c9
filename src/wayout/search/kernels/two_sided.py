"""What `algorithm="bidirectional"` runs: `textbook/bidirectional.py`, over any two expanders.

It takes any costs and any number of starts and goals, and its order does not depend on how the work
is sliced. `bidirectional.py` gives those up for speed, and is what "auto" runs between two ends.

The sides' heuristics must be consistent, and a state's two estimates must add up to 0. They then
only change what each move seems to cost, so the textbook's stopping rule holds for the priorities.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record
from wayout.search.budget import Budget
from wayout.search.kernels.best_first import NO_TRACE, BestFirstSearch, best_first
from wayout.search.kernels.bidirectional import Meeting
from wayout.search.kernels.nodes import NodeStore
from wayout.search.kernels.paths import SearchTree
from wayout.search.kernels.progress import EXHAUSTED, FOUND, RUNNING, Progress
from wayout.search.kernels.slices import SLICE, TRACED_SLICE, run_in_slices
from wayout.search.result import Status

NOWHERE = -1  # The meeting's state until the sides meet.

# Takes one side, and some states that it has just expanded.
OnExpanded = Callable[["Side", NDArray[np.int64]], None]


@record
class Side(BestFirstSearch):
    """It looks for each state that it reaches in the other side. Its frontier is a `StableHeap`."""

    other_nodes: NodeStore
    meeting: Meeting

    relax_alone = BestFirstSearch.relax

    @inline
    def relax(self, parent: int, state: int, node: int, cost: float, move: int) -> bool:
        is_kept = self.relax_alone(parent, state, node, cost, move)
        if is_kept and self.other_nodes.is_reached(node):
            meeting, total = self.meeting, cost + self.other_nodes.costs[node]
            if total < meeting.cost or meeting.state == NOWHERE:
                meeting.cost, meeting.state = total, state
        return is_kept

    @inline
    def least_priority(self) -> Any:
        """That of the next state, which must exist. Stale entries are dropped."""
        while self.nodes.is_closed(self.expander.node_of(self.frontier.peek())):
            self.frontier.pop()
        return self.frontier.lower_bound()

    @inline
    def reached_count(self) -> int:
        return self.progress.expanded + self.progress.frontier_size


@record
class TwoSidedSearch:
    forward: Side
    backward: Side
    progress: Progress
    is_forward: bool = True  # Whose turn it is.
    turn_priority: float = 0.0

    def start(self, starts: NDArray[np.int64], costs: Any, goals: NDArray[np.int64]) -> None:
        """`costs` are the starts' initial costs, or None."""
        forward, meeting = self.forward, self.forward.meeting
        forward.start_from_all(starts, costs, is_guided=True)
        self.backward.start_from_all(goals, None, is_guided=True)
        meeting.cost, meeting.state, ends = math.inf, NOWHERE, set(goals.tolist())
        for position, state in enumerate(starts.tolist()):
            if state in ends and (cost := 0 if costs is None else costs[position]) < meeting.cost:
                meeting.cost, meeting.state = float(cost), state
        self.progress.restart()
        self.is_forward, self.turn_priority = True, float(forward.frontier.lower_bound())

    def side_in_turn(self) -> Side:
        return self.forward if self.is_forward else self.backward

    def run(
        self,
        budget: Budget,
        on_expanded: OnExpanded | None = None,
        make_room: Callable[[], bool] | None = None,
        paced: bool = False,
    ) -> Status:
        """Go on with a search that has been started. The last two are as in `run_in_slices`."""
        trace = np.empty(TRACED_SLICE, np.int64) if on_expanded else NO_TRACE

        def advance(allowance: int) -> None:
            side, before = self.side_in_turn(), self.progress.expanded
            two_sided(self, allowance, trace)
            if on_expanded and self.progress.expanded > before:
                on_expanded(side, trace[: self.progress.expanded - before])

        make_room = make_room or (lambda: self.side_in_turn().make_room())
        return run_in_slices(advance, make_room, self.progress, budget, len(trace) or SLICE, paced)

    def path(self, no_path: NDArray[Any]) -> tuple[NDArray[np.int32], float]:
        """The path that was found, and its cost, as `SearchTree.path_to` gives them."""
        (first, first_cost), (second, second_cost) = (
            SearchTree(side.expander, side.nodes).path_to(side.meeting.state, no_path)
            for side in (self.forward, self.backward)
        )
        return np.concatenate([first, second[-2::-1]]), first_cost + second_cost

    @inline
    def take_stock(self) -> None:
        """Between two expansions, decide whether the search is over, and whose turn it is."""
        forward, backward, meeting = self.forward, self.backward, self.forward.meeting
        if forward.progress.frontier_size == 0 or backward.progress.frontier_size == 0:
            self.progress.outcome = EXHAUSTED if meeting.state == NOWHERE else FOUND
            return
        ahead, behind = forward.least_priority(), backward.least_priority()
        if meeting.state != NOWHERE and ahead + behind >= meeting.cost:
            self.progress.outcome = FOUND
        elif (ahead if self.is_forward else behind) != self.turn_priority:
            self.is_forward = forward.reached_count() <= backward.reached_count()
            self.turn_priority = ahead if self.is_forward else behind


@kernel
def two_sided(search: TwoSidedSearch, allowance: int, trace: NDArray[np.int64]) -> None:
    """Expand up to `allowance` more states. With a `trace`, stop too when the turn passes.

    If the side in turn cannot finish an expansion, its outcome is the search's.
    """
    forward, backward, progress = search.forward, search.backward, search.progress
    first, was_forward = progress.expanded, search.is_forward
    is_repeating, progress.outcome = progress.outcome != RUNNING, RUNNING
    while progress.outcome == RUNNING:
        done = progress.expanded - first
        if not is_repeating:
            search.take_stock()
            has_passed = len(trace) > 0 and search.is_forward != was_forward
            if progress.outcome != RUNNING or done == allowance or has_passed:
                break
            waiting = forward.progress.frontier_size + backward.progress.frontier_size
            progress.peak_frontier = max(progress.peak_frontier, waiting)
        if search.is_forward:
            best_first(forward, int(not is_repeating), trace[min(done, len(trace)) :])
            outcome = forward.progress.outcome
        else:
            best_first(backward, int(not is_repeating), trace[min(done, len(trace)) :])
            outcome = backward.progress.outcome
        progress.expanded = forward.progress.expanded + backward.progress.expanded
        is_repeating, progress.outcome = False, RUNNING if outcome == EXHAUSTED else outcome
