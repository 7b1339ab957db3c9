"""What "auto" runs with `zero="free"`. The algorithm is in `search/kernels/fewest_moves.py`."""

from collections.abc import Sequence
from typing import Any

from wayout.grid.search.method import Method
from wayout.grid.search.workspace import Workspace
from wayout.search.kernels.fewest_moves import FewestMovesSearch, TightSearch
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.goals import Goals
from wayout.search.kernels.heuristics import ZeroHeuristic
from wayout.search.kernels.progress import Progress


class FewestStepsMethod(Method):
    def __init__(self, cheapest: Any) -> None:
        """`cheapest` is A* or the landmarks."""
        self.cheapest, self.name = cheapest, cheapest.name

    def new_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        board, first = workspace.board, self.cheapest.one_way_search(workspace, goals, heuristic)
        second = TightSearch(
            workspace.expander(board.quick, side=True),
            ZeroHeuristic(),
            Goals.of(goals),
            workspace.frontier(Deque, False),
            workspace.nodes(board.cost_type, side=True),
            Progress(),
            first.nodes,
        )
        return FewestMovesSearch(first, second, Progress())
