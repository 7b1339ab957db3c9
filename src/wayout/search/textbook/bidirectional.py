"""Bidirectional Dijkstra (Nicholson, 1966; Pohl, 1971)."""

from collections.abc import Callable, Iterable

from wayout.search.space import State
from wayout.search.textbook.nodes import COST, NO_PARENT, STATE, Expansions, Moves, Node
from wayout.search.textbook.priority_queue import PriorityQueue


class Side:
    """Dijkstra's algorithm from one end. `ends` are the states there, each with its first cost."""

    def __init__(
        self, ends: Iterable[tuple[State, float]], moves: Callable[[State], Moves]
    ) -> None:
        self.moves = moves
        self.best: dict[State, Node] = {}
        self.frontier = PriorityQueue([])
        self.nodes = self.frontier.pop_until_empty()
        self.waiting = 0
        for state, cost in ends:
            self.reach((state, cost, NO_PARENT))

    def reach(self, node: Node) -> None:
        self.waiting += node[STATE] not in self.best
        self.best[node[STATE]] = node
        self.frontier[node[COST]].append(node)

    def least_cost(self) -> float:
        """That of the next node. Any that a cheaper path has made stale are dropped."""
        while (node := self.frontier.peek()) is not self.best[node[STATE]]:
            next(self.nodes)
        return self.frontier.least_priority()


class Meeting:
    """The cheapest path found so far, as the last node of each of its halves."""

    halves: tuple[Node, Node] | None = None
    cost: float = 0

    def offer(self, forward: Node, backward: Node) -> None:
        if self.halves is None or forward[COST] + backward[COST] < self.cost:
            self.halves, self.cost = (forward, backward), forward[COST] + backward[COST]


def bidirectional(
    forward: Side, backward: Side, meeting: Meeting, expanded: list[Node]
) -> Expansions:
    """Search from both ends, until `meeting` is a cheapest path or there can be none.

    The first meeting need not be the cheapest. But any path not yet seen passes through both
    frontiers, so it costs at least as much as their cheapest nodes together.

    The side that has reached fewer states takes a turn, which lasts until its least cost rises.
    """
    for state in filter(backward.best.__contains__, forward.best):
        meeting.offer(forward.best[state], backward.best[state])
    side, other, turn_cost = forward, backward, None
    while forward.waiting and backward.waiting:
        least = side.least_cost()
        if meeting.halves and least + other.least_cost() >= meeting.cost:
            return
        if least != turn_cost:
            is_forward = turn_cost is None or len(forward.best) <= len(backward.best)
            side, other = (forward, backward) if is_forward else (backward, forward)
            turn_cost = side.least_cost()
        state, cost, _ = node = next(side.nodes)
        yield node, forward.waiting + backward.waiting
        side.waiting -= 1
        expanded.append(node)
        for neighbour, step in side.moves(state):
            known = side.best.get(neighbour)
            if known is None or cost + step < known[COST]:
                side.reach((neighbour, cost + step, len(expanded) - 1))
                if neighbour in other.best:
                    meeting.offer(forward.best[neighbour], backward.best[neighbour])
