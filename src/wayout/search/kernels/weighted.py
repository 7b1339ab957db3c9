"""Weighted A* and greedy best-first search: `best_first`, with more weight on the estimate."""

import math
from typing import Any

from wayout._jit import inline, record
from wayout.search.kernels.paths import BestFirstPathSearch


@record
class WeightedSearch(BestFirstPathSearch):
    """Its frontier is a `StableHeap`. With a weight of infinity it is greedy search.

    If the heuristic is consistent, the path is within `weight` of the cheapest even though no state
    is reopened (Likhachev, Gordon and Thrun, 2003). Otherwise a state on the path may be given a
    cheaper parent later, so the path can cost less than the node store says.
    """

    weight: float

    is_suboptimal = True

    @inline
    def priority_of(self, cost: float, state: int, node: int) -> Any:
        estimate = float(self.heuristic.estimate(state, node))
        return estimate if self.weight == math.inf else cost + self.weight * estimate

    @inline
    def never_reopens(self) -> Any:
        return self.heuristic.is_consistent or self.weight == math.inf
