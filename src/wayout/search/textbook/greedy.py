"""Greedy best-first search (Doran and Michie, 1966)."""

from wayout.search.space import State
from wayout.search.textbook.nodes import COST, NO_PARENT, Expansions, Node, Problem
from wayout.search.textbook.priority_queue import PriorityQueue


def greedy(problem: Problem, expanded: list[Node]) -> Expansions:
    """Expand the node whose estimate is least, whatever it cost to reach.

    A state that is still in the frontier takes any cheaper path, but none is expanded twice.
    """
    best = {start: (start, 0, NO_PARENT) for start in problem.starts}
    frontier = PriorityQueue(list(best.values()))
    closed: set[State] = set()
    for node in frontier.pop_until_empty():
        state, cost, _ = node
        if state in closed:
            continue
        yield node, len(best) - len(closed)
        closed.add(state)
        expanded.append(node)
        for successor, step in problem.successors(state):
            known = best.get(successor)
            if known is None or (cost + step < known[COST] and successor not in closed):
                best[successor] = child = (successor, cost + step, len(expanded) - 1)
                frontier[problem.heuristic(successor)].append(child)
