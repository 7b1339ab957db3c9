"""What the textbook algorithms take and what they yield."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, NamedTuple

from wayout.search.space import Heuristic, State

# A node is one path to a state: the state, the path's cost, and the index of the node's parent in
# the list of expanded nodes. A search makes millions of them. A bare tuple is the quickest thing to
# make, and the garbage collector soon stops visiting one that does not refer to another node.
Node = tuple[State, Any, int]
STATE: Final = 0
COST: Final = 1
PARENT: Final = 2
NO_PARENT = -1

# Each node is yielded with the size of the frontier that it was taken from. Its successors are
# generated only when the caller asks for the next node.
Expansions = Iterator[tuple[Node, int]]

Moves = list[tuple[State, float]]


class Problem(NamedTuple):
    starts: Sequence[State]
    successors: Callable[[State], Moves]
    heuristic: Heuristic = lambda state: 0
    is_goal: Callable[[State], object] = lambda state: False  # Only a beam looks ahead for goals.


def path_to(node: Node | None, expanded: list[Node]) -> list[State]:
    """The states on the path to `node`, beginning with the start."""
    states = []
    while node is not None:
        states.append(node[STATE])
        node = None if node[PARENT] == NO_PARENT else expanded[node[PARENT]]
    return states[::-1]
