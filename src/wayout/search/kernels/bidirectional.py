"""Bidirectional A* with balanced heuristics (Ikeda and others, 1994; Goldberg and Harrelson, 2005).

One search runs forwards from the start and another backwards from the goal. Both are `best_first`,
and they take turns. With a heuristic of zero, this is bidirectional Dijkstra.

Each side estimates half of (distance to its goal - distance to its start + distance between the
two). A state's two estimates then always add up to the distance between the ends. So no path can be
cheaper than the two frontiers' least priorities together, less that distance.
"""

import math
from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, record
from wayout.search.kernels.best_first import BestFirstSearch, best_first
from wayout.search.kernels.heuristics import ConsistentHeuristic
from wayout.search.kernels.progress import (
    EXHAUSTED,
    FOUND,
    NEEDS_ROOM,
    NOT_STARTED,
    RUNNING,
    Progress,
)

LONGEST_TURN = 256  # In expansions.


@record
class BalancedHeuristic(ConsistentHeuristic):
    to_goal: Any
    to_start: Any
    between_ends: Any

    @inline
    def estimate(self, state: int, node: int) -> Any:
        difference = self.to_goal.estimate(state, node) - self.to_start.estimate(state, node)
        return 0.5 * (difference + self.between_ends)


@record
class Meeting:
    """The cheapest path found so far, as the state at which its two halves meet."""

    cost: float = math.inf
    state: int = 0


@record
class BidirectionalSearch:
    """A `PathSearch`. A subclass has `path_length` and `write_path`.

    Each side's expander must look for the state that it expands in the other side's node store, and
    update `meeting` if that makes a cheaper path.
    """

    forward: BestFirstSearch
    backward: BestFirstSearch
    meeting: Meeting
    progress: Progress

    def make_room(self) -> bool:
        for side in (self.forward, self.backward):
            if self.progress.outcome == NOT_STARTED:
                side.nodes.renew_stamps()
            elif side.progress.outcome == NEEDS_ROOM:
                side.frontier.grow()
        return True

    @inline
    def start(self, start: int, goal: int) -> None:
        self.start_both(start, goal)

    @inline
    def start_both(self, start: int, goal: int) -> None:
        forward, backward = self.forward, self.backward
        if not (forward.nodes.has_stamps() and backward.nodes.has_stamps()):
            return
        forward.heuristic.to_goal.aim_at(goal, forward.expander.node_of(goal))
        forward.heuristic.to_start.aim_at(start, forward.expander.node_of(start))
        between_ends = forward.heuristic.to_goal.estimate(start, forward.expander.node_of(start))
        forward.heuristic.between_ends = backward.heuristic.between_ends = between_ends
        forward.start_from(start)
        backward.start_from(goal)
        self.progress.restart()
        self.progress.state, self.meeting.cost = goal, math.inf

    @inline
    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        forward, backward, progress = self.forward, self.backward, self.progress
        last, progress.outcome = progress.expanded + allowance, RUNNING
        while progress.outcome == RUNNING and progress.expanded < last:
            turn = min(last - progress.expanded, LONGEST_TURN, 4 + progress.expanded // 16)
            # An expansion that was cut short is finished first. Otherwise the side with the
            # smaller frontier takes the next turn.
            is_forward = forward.progress.frontier_size <= backward.progress.frontier_size
            if forward.progress.outcome == NEEDS_ROOM or (
                is_forward and backward.progress.outcome != NEEDS_ROOM
            ):
                best_first(forward, turn, trace)
                progress.outcome = forward.progress.outcome
            else:
                best_first(backward, turn, trace)
                progress.outcome = backward.progress.outcome
            progress.expanded = forward.progress.expanded + backward.progress.expanded
            least = forward.frontier.lower_bound() + backward.frontier.lower_bound()
            is_proved = least - forward.heuristic.between_ends >= self.meeting.cost
            if progress.outcome != NEEDS_ROOM and (is_proved or progress.outcome == EXHAUSTED):
                progress.outcome = FOUND if self.meeting.cost < math.inf else EXHAUSTED
        progress.peak_frontier = forward.progress.peak_frontier + backward.progress.peak_frontier
        if progress.outcome == FOUND:
            self.join_halves()

    @inline
    def join_halves(self) -> None:
        """Called when the cheapest path is known, for a subclass to get ready to retrace it."""
