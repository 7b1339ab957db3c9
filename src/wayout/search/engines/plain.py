"""The textbook loops in plain Python, for any hashable state."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from typing import Any

from wayout._core.errors import InputError
from wayout.search.engines.checks import Moves, checked_heuristic, checked_successors
from wayout.search.query import Query
from wayout.search.result import Result, Status
from wayout.search.space import Heuristic, State

# A node is one way to a state: [state, cost, parent node, whether it waits in the frontier].
# It is a list because the loops make millions, and nothing else mutable is as quick to make.
Node = list[Any]
STATE, COST, PARENT, WAITING = range(4)

# An algorithm is an order of expansion. It yields each node with the size of the frontier that the
# node was taken from, and generates the node's successors only when it is asked for the next.
Expansions = Iterator[tuple[Node, int]]

SLICE = 4096
ROUNDING = 1e-12


def flood(moves_from: Callable[[State], Moves], start: State, newest_first: bool) -> Expansions:
    """Breadth-first order, or depth-first if `newest_first`. The first way to a state stands."""
    reached = {start}
    frontier: deque[Node] = deque([[start, 0, None]])
    take = frontier.pop if newest_first else frontier.popleft
    while frontier:
        node = take()
        yield node, len(frontier) + 1
        for state, step in moves_from(node[STATE]):
            if state not in reached:
                reached.add(state)
                frontier.append([state, node[COST] + step, node])


def best_first(
    moves_from: Callable[[State], Moves], starts: list[State], heuristic: Heuristic | None
) -> Expansions:
    """A* (Hart, Nilsson and Raphael, 1968), which with no heuristic is Dijkstra's algorithm.

    A state that is reached more cheaply after its expansion is expanded again, so the heuristic
    need not be consistent. Nodes of one priority share a stack: ties go to the newest, which is
    nearest the goal, and states are never compared.
    """
    best: dict[State, Node] = {start: [start, 0, None, True] for start in starts}
    stacks: dict[float, list[Node]] = {0: list(best.values())}
    priorities: list[float] = [0]
    waiting = len(best)
    while waiting:
        stack = stacks[priorities[0]]
        node = stack.pop()
        if not stack:
            del stacks[heappop(priorities)]
        if not node[WAITING]:
            continue
        node[WAITING] = False
        yield node, waiting
        waiting -= 1
        cost_here = node[COST]
        for state, step in moves_from(node[STATE]):
            cost = cost_here + step
            known = best.get(state)
            if known is None:
                waiting += 1
            elif cost >= known[COST]:
                continue
            elif known[WAITING]:
                known[WAITING] = False
            elif isinstance(cost, float) and math.isclose(cost, known[COST], rel_tol=ROUNDING):
                continue  # The same cost, summed in another order.
            else:
                waiting += 1
            best[state] = child = [state, cost, node, True]
            priority = cost if heuristic is None else cost + heuristic(state)
            if priority in stacks:
                stacks[priority].append(child)
            else:
                stacks[priority] = [child]
                heappush(priorities, priority)


def states_to(node: Node | None) -> list[State]:
    """The states on the way to `node`, from the start."""
    states = []
    while node is not None:
        states.append(node[STATE])
        node = node[PARENT]
    return states[::-1]


def search(algorithm: str, query: Query) -> Result:
    """Answer `query` with the algorithm of this name."""
    moves_from = checked_successors(query.space.successors, query.start)
    if algorithm in ("bfs", "dfs"):
        return _follow(flood(moves_from, query.start, algorithm == "dfs"), algorithm, query)
    heuristic = None if algorithm == "dijkstra" else query.estimator()
    if algorithm == "auto":
        algorithm = "astar" if heuristic else "dijkstra"
    expansions = best_first(moves_from, [query.start], heuristic and checked_heuristic(heuristic))
    return _follow(expansions, algorithm, query)


def _follow(expansions: Expansions, algorithm: str, query: Query) -> Result:
    """Take expansions until one is a goal, there are no more, or the budget is spent."""
    is_goal = query.goal_test()
    nearness = _nearness(query) if query.partial else None
    watched = query.partial or bool(query.observers)
    status, end, nearest = Status.NO_PATH, None, (math.inf, math.inf)
    expanded = allowed = peak_frontier = 0
    for node, frontier_size in expansions:
        if frontier_size > peak_frontier:
            peak_frontier = frontier_size
        if expanded == allowed:
            allowed += query.budget.allowance(expanded, SLICE)
            if expanded == allowed:
                status = Status.GAVE_UP
                break
        expanded += 1
        if watched:
            query.report_expanded([(node[STATE], node[COST])])
            if nearness and (rank := (nearness(node[STATE]), node[COST])) < nearest:
                end, nearest = node, rank
        if is_goal(node[STATE]):
            status, end = Status.FOUND, node
            break
    if end is None and query.partial:
        end = [query.start, 0, None]
    cost = None if end is None else end[COST]
    return query.result(algorithm, status, states_to(end), cost, expanded, peak_frontier)


def _nearness(query: Query) -> Heuristic:
    nearness = query.space.nearness_to(query.goals) or query.estimator()
    if nearness is None:
        raise InputError(
            "partial=True needs to know which state is nearest the goal; pass a heuristic"
        )
    return checked_heuristic(nearness)
