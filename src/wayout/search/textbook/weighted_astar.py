"""Weighted A* (Pohl, 1970)."""

from wayout.search.space import State
from wayout.search.textbook.astar import astar
from wayout.search.textbook.nodes import Expansions, Node, Problem


def weighted_astar(problem: Problem, expanded: list[Node], weight: float) -> Expansions:
    """A*, with each estimate multiplied by `weight`.

    If the heuristic never overestimates, the first goal to be expanded costs at most `weight` times
    as much as a cheapest one.
    """

    def estimate(state: State) -> float:
        return weight * problem.heuristic(state)

    return astar(problem._replace(heuristic=estimate), expanded)
