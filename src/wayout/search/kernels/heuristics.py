"""What the kernels ask of a heuristic."""

from typing import Any

from wayout._jit import inline, record


@record
class KernelHeuristic:
    """The base class. A heuristic overrides `estimate`, and `aim_at` if it is to be reused.

    It is *consistent* if no move lowers the estimate by more than the move costs. A closed node's
    cost is then final, so the kernel can leave out the code that would reopen it.
    """

    is_consistent = False

    @inline
    def aim_at(self, state: int, node: int) -> None:
        """Estimate the cost to this one goal from now on."""

    @inline
    def estimate(self, state: int, node: int) -> Any:
        """A lower bound on the cost from a state to the nearest goal."""
        return 0


@record
class ConsistentHeuristic(KernelHeuristic):
    is_consistent = True


@record
class ZeroHeuristic(ConsistentHeuristic):
    """With this, A* is Dijkstra's algorithm."""
