"""The textbook algorithms in plain Python, for any hashable state."""

import math
from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any, Final

from wayout.search.engines.checks import MovesFrom
from wayout.search.space import Heuristic, State

# A node is one way to a state: the state, its cost, and its parent's place in the *trail*, which is
# the list of expanded nodes. The loops make millions. A bare tuple is the quickest to make, and one
# that holds no other node is soon left alone by the garbage collector.
Node = tuple[State, Any, int]
STATE: Final = 0
COST: Final = 1
PARENT: Final = 2
NO_PARENT = -1

# An algorithm is an order of expansion. It yields each node with the size of the frontier that the
# node was taken from, and generates the node's successors only when it is asked for the next.
Expansions = Iterator[tuple[Node, int]]

ROUNDING = 1e-12  # Float costs as close as this are one cost, summed in two orders.

# IDA* remembers this many states. In a space no larger it never walks in circles.
REMEMBERED = 1 << 16


def flood(moves_from: MovesFrom, start: State, newest_first: bool, trail: list[Node]) -> Expansions:
    """Breadth-first order, or depth-first if `newest_first`. The first way to a state stands."""
    reached = {start}
    frontier: deque[Node] = deque([(start, 0, NO_PARENT)])
    take = frontier.pop if newest_first else frontier.popleft
    while frontier:
        node = take()
        yield node, len(frontier) + 1
        place = len(trail)
        trail.append(node)
        for state, step in moves_from(node[STATE]):
            if state not in reached:
                reached.add(state)
                frontier.append((state, node[COST] + step, place))


def best_first(
    moves_from: MovesFrom, starts: list[State], heuristic: Heuristic | None, trail: list[Node]
) -> Expansions:
    """A* (Hart, Nilsson and Raphael, 1968), which with no heuristic is Dijkstra's algorithm.

    A state that is reached more cheaply after its expansion is expanded again, so the heuristic
    need not be consistent. Nodes of one priority share a stack: ties go to the newest, which is
    nearest the goal, and states are never compared.
    """
    best: dict[State, Node] = {start: (start, 0, NO_PARENT) for start in starts}
    stacks: dict[float, list[Node]] = {0: list(best.values())}
    priorities: list[float] = [0]
    waiting = len(best)
    expanded: set[State] = set()  # Without a heuristic none is ever bettered, so none is listed.
    while waiting:
        stack = stacks[priorities[0]]
        node = stack.pop()
        if not stack:
            del stacks[heappop(priorities)]
        if best[node[STATE]] is not node:
            continue
        if heuristic:
            expanded.add(node[STATE])
        yield node, waiting
        waiting -= 1
        cost_here, place = node[COST], len(trail)
        trail.append(node)
        for state, step in moves_from(node[STATE]):
            cost = cost_here + step
            known = best.get(state)
            if known is None:
                waiting += 1
            elif cost >= known[COST]:
                continue
            elif state in expanded:
                if isinstance(cost, float) and math.isclose(cost, known[COST], rel_tol=ROUNDING):
                    continue
                expanded.remove(state)
                waiting += 1
            best[state] = child = (state, cost, place)
            priority = cost if heuristic is None else cost + heuristic(state)
            if priority in stacks:
                stacks[priority].append(child)
            else:
                stacks[priority] = [child]
                heappush(priorities, priority)


def deepening(
    moves_from: MovesFrom, start: State, heuristic: Heuristic | None, trail: list[Node]
) -> Expansions:
    """IDA* (Korf, 1985): depth-first rounds, each bounded by the least estimate that the last cut.

    A round never steps onto its own path. It also keeps the best cost of the first states that it
    meets, and drops dearer ways to those (Reinefeld and Marsland, 1994). Without that, proving that
    a space of a few hundred states has no solution would mean walking every path in it.
    """
    remembered: dict[State, tuple[float, float]] = {}  # A cost, and the bound of its round.
    path: set[State] = set()  # Here the trail is only the way to the present node.
    bound = heuristic(start) if heuristic else 0

    def is_needless(state: State, cost: float) -> bool:
        best, round_of_best = remembered.get(state, (math.inf, None))
        return cost > best or (cost == best and round_of_best == bound) or state in path

    while bound < math.inf:
        next_bound = math.inf
        frontier: list[Node] = [(start, 0, NO_PARENT)]
        while frontier:
            node = frontier.pop()
            depth = node[PARENT] + 1
            while len(trail) > depth:
                path.remove(trail.pop()[STATE])
            if is_needless(node[STATE], node[COST]):
                continue
            yield node, len(frontier) + 1
            path.add(node[STATE])
            trail.append(node)
            if len(remembered) < REMEMBERED or node[STATE] in remembered:
                remembered[node[STATE]] = node[COST], bound
            for state, step in reversed(moves_from(node[STATE])):
                if depth and state == trail[-2][STATE]:
                    continue
                cost = node[COST] + step
                estimate = cost + heuristic(state) if heuristic else cost
                if estimate <= bound:
                    frontier.append((state, cost, depth))
                elif estimate < next_bound and not is_needless(state, cost):
                    next_bound = estimate
        bound = next_bound


def states_to(node: Node | None, trail: list[Node]) -> list[State]:
    """The states on the way to `node`, from the start."""
    states = []
    while node is not None:
        states.append(node[STATE])
        node = None if node[PARENT] == NO_PARENT else trail[node[PARENT]]
    return states[::-1]
