"""Iterative-deepening A*, or IDA* (Korf, 1985)."""

import math

from wayout.search.space import State
from wayout.search.textbook.nodes import NO_PARENT, STATE, Expansions, Node, Problem

# The size of the transposition table. In a space no larger than this, each round is linear.
TABLE_SIZE = 1 << 16


def ida_star(problem: Problem, path: list[Node]) -> Expansions:
    """Search depth first in rounds. Each bound is the least f = g + h that exceeded the last.

    Of the expanded nodes it keeps only the path to the present one. A transposition table holds the
    best cost of the first states met (Reinefeld and Marsland, 1994). Without it, proving that a few
    hundred states hold no solution would mean following every path through them.
    """
    (start,), successors, heuristic, _ = problem
    table: dict[State, tuple[float, float]] = {}  # A cost, and the bound of the round that set it.
    on_path: set[State] = set()
    bound = heuristic(start)

    def is_duplicate(state: State, cost: float) -> bool:
        best, round_of_best = table.get(state, (math.inf, None))
        return cost > best or (cost == best and round_of_best == bound) or state in on_path

    while bound < math.inf:
        next_bound = math.inf
        stack: list[Node] = [(start, 0, NO_PARENT)]
        while stack:
            state, cost, parent = node = stack.pop()
            depth = parent + 1
            while len(path) > depth:
                on_path.remove(path.pop()[STATE])
            if is_duplicate(state, cost):
                continue
            yield node, len(stack) + 1
            on_path.add(state)
            path.append(node)
            if len(table) < TABLE_SIZE or state in table:
                table[state] = cost, bound
            for successor, step in reversed(successors(state)):
                if depth and successor == path[-2][STATE]:
                    continue
                estimate = cost + step + heuristic(successor)
                if estimate <= bound:
                    stack.append((successor, cost + step, depth))
                elif estimate < next_bound and not is_duplicate(successor, cost + step):
                    next_bound = estimate
        bound = next_bound
