"""Beam search (Lowerre, 1976)."""

from wayout.search.space import State
from wayout.search.textbook.nodes import COST, NO_PARENT, Expansions, Node, Problem


class BeamExhausted(Exception):
    """The beam is empty, but it has dropped states, so there may still be a path."""


def beam(problem: Problem, expanded: list[Node], width: int) -> Expansions:
    """Expand a level at a time, and keep the `width` best states of each.

    Goals are best, and then the states of least cost plus estimate. Ties go to the newest. A state
    that is dropped is forgotten, so a later level may reach it again.
    """
    best: dict[State, Node] = {start: (start, 0, NO_PARENT) for start in problem.starts}
    closed: set[State] = set()
    level, frontier_size, has_dropped = list(best), len(best), False

    def rank(state: State) -> tuple[bool, float]:
        return not problem.is_goal(state), best[state][COST] + problem.heuristic(state)

    while level:
        reached = []
        for state in level:
            _, cost, _ = node = best[state]
            yield node, frontier_size
            closed.add(state)
            expanded.append(node)
            for successor, step in problem.successors(state):
                known = best.get(successor)
                if known is None or (cost + step < known[COST] and successor not in closed):
                    best[successor] = (successor, cost + step, len(expanded) - 1)
                    reached.append(successor)
            frontier_size = len(best) - len(closed)
        waiting = (state for state in dict.fromkeys(reversed(reached)) if state not in closed)
        ranked = sorted(waiting, key=rank)
        level, has_dropped = ranked[:width], has_dropped or len(ranked) > width
        for state in ranked[width:]:
            del best[state]
    if has_dropped:
        raise BeamExhausted
