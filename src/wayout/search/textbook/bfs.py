"""Breadth-first search (Moore, 1959)."""

from collections import deque

from wayout.search.textbook.nodes import NO_PARENT, Expansions, Node, Problem


def bfs(problem: Problem, expanded: list[Node]) -> Expansions:
    """Expand the oldest node first, so that each state is reached in the fewest moves."""
    reached = set(problem.starts)
    queue: deque[Node] = deque((start, 0, NO_PARENT) for start in problem.starts)
    while queue:
        state, cost, _ = node = queue.popleft()
        yield node, len(queue) + 1
        parent = len(expanded)
        expanded.append(node)
        for successor, step in problem.successors(state):
            if successor not in reached:
                reached.add(successor)
                queue.append((successor, cost + step, parent))
