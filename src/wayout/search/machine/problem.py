"""The user's functions as a kernel sees them, and why a kernel returns."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline
from wayout.search.machine.calls import FAILED, address, call

AT_GOAL = 0
EXHAUSTED = 1
SLICE_SPENT = 2
NEEDS_ROOM = 3  # The buffer of moves, or one of the search's arrays, is full.
NEEDS_HEAP = 4  # A priority does not suit the buckets.
USER_ERROR = 5  # A function raised, or gave a bad cost or estimate.

NO_FUNCTION = 0


class Problem(NamedTuple):
    """The addresses of the adapters, and a buffer for the moves out of one state."""

    successors: int
    predicate: int
    heuristic: int
    goal_count: int  # Goal states are the first nodes of the table.
    width: int
    next_states: NDArray[Any]
    costs: NDArray[Any]
    hashes: NDArray[Any]

    def with_room_for(self, moves: int) -> "Problem":
        return self._replace(
            next_states=np.zeros(moves * self.width, np.int64),
            costs=np.zeros(moves),
            hashes=np.zeros(moves, np.int64),
        )

    @inline
    def generate(self, words: NDArray[Any], row: int) -> int:
        """Fill the buffer with a state's moves and count them.

        The count is negative on an error, and longer than the buffer if that is too short.
        """
        state, room = address(words, row * self.width), len(self.costs)
        count = int(
            call(self.successors, state, address(self.next_states, 0), address(self.costs, 0), room)
        )
        for move in range(min(count, room)):
            if not self.costs[move] >= 0:
                return int(FAILED)
        return count

    @inline
    def test_goal(self, words: NDArray[Any], row: int, node: int) -> float:
        """1 at a goal, 0 elsewhere, or `FAILED`."""
        if self.predicate == NO_FUNCTION:
            return 1.0 if 0 <= node < self.goal_count else 0.0
        return call(self.predicate, address(words, row * self.width), 0, 0, 0)

    @inline
    def cost_left(self, words: NDArray[Any], row: int) -> float:
        """The heuristic's estimate, or `FAILED`."""
        if self.heuristic == NO_FUNCTION:
            return 0.0
        return call(self.heuristic, address(words, row * self.width), 0, 0, 0)
