"""A* (Hart, Nilsson and Raphael, 1968)."""

from wayout.search.space import State
from wayout.search.textbook.nodes import COST, NO_PARENT, Expansions, Node, Problem
from wayout.search.textbook.priority_queue import PriorityQueue
from wayout.search.tolerances import is_clearly_less


def astar(problem: Problem, expanded: list[Node]) -> Expansions:
    """Expand the node whose cost plus estimate is least.

    If the heuristic never overestimates, the first goal to be expanded has a cheapest path. It need
    not be consistent, because a closed state is reopened if a cheaper path to it turns up.
    """
    best = {start: (start, 0, NO_PARENT) for start in problem.starts}
    frontier = PriorityQueue(list(best.values()))
    closed: set[State] = set()
    heuristic = problem.heuristic
    for node in frontier.pop_until_empty():
        state, cost, _ = node
        if best[state] is not node:
            continue  # A cheaper path to this state was found after the node was pushed.
        yield node, len(best) - len(closed)
        closed.add(state)
        parent = len(expanded)
        expanded.append(node)
        for successor, step in problem.successors(state):
            new_cost, known = cost + step, best.get(successor)
            if known is not None:
                if new_cost >= known[COST]:
                    continue
                if successor in closed and not is_clearly_less(new_cost, known[COST]):
                    continue
                closed.discard(successor)
            best[successor] = child = (successor, new_cost, parent)
            frontier[new_cost + heuristic(successor)].append(child)
