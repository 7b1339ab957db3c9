"""Dijkstra's algorithm (1959), also called uniform-cost search."""

from wayout.search.textbook.nodes import COST, NO_PARENT, Expansions, Node, Problem
from wayout.search.textbook.priority_queue import PriorityQueue


def dijkstra(problem: Problem, expanded: list[Node]) -> Expansions:
    """Expand the cheapest node first. No move costs less than 0, so its cost is then final."""
    best = {start: (start, 0, NO_PARENT) for start in problem.starts}
    frontier = PriorityQueue(list(best.values()))
    for node in frontier.pop_until_empty():
        state, cost, _ = node
        if best[state] is not node:
            continue  # A cheaper path to this state was found after the node was pushed.
        parent = len(expanded)
        yield node, len(best) - parent
        expanded.append(node)
        for successor, step in problem.successors(state):
            new_cost, known = cost + step, best.get(successor)
            if known is None or new_cost < known[COST]:
                best[successor] = child = (successor, new_cost, parent)
                frontier[new_cost].append(child)
