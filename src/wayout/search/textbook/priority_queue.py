"""The frontier of Dijkstra's algorithm and of A*."""

from collections.abc import Iterator
from heapq import heappop, heappush

from wayout.search.textbook.nodes import Node


class PriorityQueue(dict[float, list[Node]]):
    """A stack of nodes for each priority. To push a node, write `queue[priority].append(node)`.

    Ties go to the newest node, which in A* is the nearest to the goal. Only priorities are
    compared, so states need no ordering.
    """

    def __init__(self, starts: list[Node]) -> None:
        self._priorities: list[float] = []
        if starts:
            self[0].extend(starts)

    def __missing__(self, priority: float) -> list[Node]:
        heappush(self._priorities, priority)
        return self.setdefault(priority, [])

    def least_priority(self) -> float:
        """That of the node which is next."""
        return self._priorities[0]

    def peek(self) -> Node:
        return self[self._priorities[0]][-1]

    def pop_until_empty(self) -> Iterator[Node]:
        """Yield the node of least priority, again and again. Nodes may be pushed in between."""
        priorities = self._priorities
        while priorities:
            stack = self[priorities[0]]
            if len(stack) == 1:
                del self[heappop(priorities)]
            yield stack.pop()
