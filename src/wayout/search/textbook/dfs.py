"""Depth-first search."""

from wayout.search.textbook.nodes import NO_PARENT, Expansions, Node, Problem


def dfs(problem: Problem, expanded: list[Node]) -> Expansions:
    """Expand the newest node first. The path that this finds can be far from the shortest.

    A state is marked when it is pushed, so it is on the stack at most once.
    """
    reached = set(problem.starts)
    stack: list[Node] = [(start, 0, NO_PARENT) for start in problem.starts]
    while stack:
        state, cost, _ = node = stack.pop()
        yield node, len(stack) + 1
        parent = len(expanded)
        expanded.append(node)
        for successor, step in problem.successors(state):
            if successor not in reached:
                reached.add(successor)
                stack.append((successor, cost + step, parent))
