"""The bidirectional search of a graph. The algorithm is in `search/kernels/bidirectional.py`."""

from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.graph.expander import GraphExpander
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.bidirectional import BidirectionalSearch, Meeting
from wayout.search.kernels.nodes import NodeStore


@record
class MeetingExpander(GraphExpander):
    """Before it expands a node, it looks for that node in the other side's search."""

    other_nodes: NodeStore
    meeting: Meeting
    to_other_end: Any  # A heuristic that is used only to prune, so it need not be consistent.

    @inline
    def expand(self, search: BestFirstSearch, state: int, node: int) -> None:
        cost, meeting = search.nodes.costs[node], self.meeting
        if self.other_nodes.is_reached(node) and cost + self.other_nodes.costs[node] < meeting.cost:
            meeting.cost, meeting.state = cost + self.other_nodes.costs[node], state
        if cost + self.to_other_end.estimate(state, node) < meeting.cost:
            self.relax_arcs(search, node)


@record
class GraphBidirectionalSearch(BidirectionalSearch):
    @inline
    def start(self, start: int, goal: int) -> None:
        self.forward.expander.to_other_end.aim_at(goal, goal)
        self.start_both(start, goal)

    @inline
    def path_length(self, end: int) -> Any:
        expander, middle = self.forward.expander, self.meeting.state
        before = expander.path_length(self.forward.nodes, middle)
        return before + expander.path_length(self.backward.nodes, middle) - 1

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> Any:
        expander, node = self.forward.expander, unsigned(self.meeting.state)
        before = expander.path_length(self.forward.nodes, node)
        expander.write_path(self.forward.nodes, node, path[:before], is_wanted)
        for position in range(before, len(path)):
            path[position] = node = unsigned(self.backward.nodes.parents[node])
        return self.meeting.cost
