"""What the kernels ask of a heuristic."""

from typing import Any

from wayout._jit import inline, record


@record
class ZeroHeuristic:
    """With this, A* is Dijkstra's algorithm. Other heuristics inherit from it and override.

    A heuristic is *consistent* if no move lowers the estimate by more than the move costs. A closed
    node's cost is then final, so the kernel leaves out the code that would reopen it.
    """

    is_consistent = True

    @inline
    def aim_at(self, state: int, node: int) -> None:
        """Estimate the cost to this one goal from now on."""

    @inline
    def estimate(self, state: int, node: int) -> Any:
        """A lower bound on the cost from a state to the nearest goal."""
        return 0
