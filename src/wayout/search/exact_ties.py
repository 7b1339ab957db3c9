"""Decides which paths are cheapest in exact arithmetic, where float sums lose small moves.

After a move of 1e22, moves of 1 change no float total, so going to and fro seems to be free.
"""

import heapq
from collections.abc import Sequence
from fractions import Fraction

from wayout.search.budget import Budget
from wayout.search.tolerances import TIE_TOLERANCE

# For each node, the cost of the move from each node before it.
MovesInto = Sequence[dict[int, float]]


def exact_ties(
    moves_into: MovesInto, start: int, goals: Sequence[int], least_step: float, budget: Budget
) -> tuple[list[int], list[list[int]]]:
    """The cheapest goals, and each node's predecessors on cheapest paths.

    The tolerance is a share of a move's cost, and not of the total, so no cycle that costs anything
    can tie. `least_step` is the least cost above 0.
    """
    cost_to = _exact_costs(moves_into, start, budget)

    def ties(total: Fraction, step: float, least: Fraction) -> bool:
        return total + Fraction(step) - least <= TIE_TOLERANCE * max(step, least_step)

    cheapest = min(cost_to[goal] for goal in goals)
    return [goal for goal in goals if ties(cost_to[goal], 0, cheapest)], [
        [parent for parent, step in moves.items() if ties(cost_to[parent], step, cost_to[node])]
        for node, moves in enumerate(moves_into)
    ]


def _exact_costs(moves_into: MovesInto, start: int, budget: Budget) -> dict[int, Fraction]:
    """Dijkstra's algorithm, on fractions."""
    moves_from: list[list[tuple[int, float]]] = [[] for _ in moves_into]
    for node, moves in enumerate(moves_into):
        for parent, step in moves.items():
            moves_from[parent].append((node, step))
    cost_to: dict[int, Fraction] = {}
    frontier = [(Fraction(0), start)]
    while frontier:
        if budget.is_late():
            raise budget.error()
        cost, node = heapq.heappop(frontier)
        if node not in cost_to:
            cost_to[node] = cost
            for child, step in moves_from[node]:
                if child not in cost_to:
                    heapq.heappush(frontier, (cost + Fraction(step), child))
    return cost_to
