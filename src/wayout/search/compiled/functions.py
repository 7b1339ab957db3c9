"""The user's compiled functions as the kernels call them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record
from wayout.search.compiled.calls import FAILED, address, call

NO_FUNCTION = 0


@record
class UserFunctions:
    """The addresses of the adapters, and a buffer for the moves out of one state."""

    successors: int
    predicate: int
    heuristic: int
    goal_count: int  # If the goals are states, they are the first nodes of the table.
    width: int
    next_states: NDArray[np.int64]
    costs: NDArray[np.float64]
    hashes: NDArray[np.int64]
    move_count: int = 0  # As `generate` last returned it.

    needs_machine_code = True  # It calls the adapters by their addresses.

    def resize_buffer(self, moves: int) -> None:
        self.next_states = np.zeros(moves * self.width, np.int64)
        self.costs, self.hashes = np.zeros(moves), np.zeros(moves, np.int64)

    @inline
    def generate(self, words: NDArray[Any], row: int) -> int:
        """Fill the buffer with a state's moves and count them.

        The count is negative on an error, and more than the buffer's length if that is too short.
        """
        state, room = address(words, row * self.width), len(self.costs)
        count = int(
            call(self.successors, state, address(self.next_states, 0), address(self.costs, 0), room)
        )
        for move in range(min(count, room)):
            if not self.costs[move] >= 0:
                count = int(FAILED)
        self.move_count = count
        return count

    @inline
    def test_goal(self, words: NDArray[Any], row: int, node: int) -> float:
        """1 at a goal, 0 elsewhere, or `FAILED`."""
        if self.predicate == NO_FUNCTION:
            return 1.0 if 0 <= node < self.goal_count else 0.0
        return call(self.predicate, address(words, row * self.width), 0, 0, 0)

    @inline
    def estimate(self, words: NDArray[Any], row: int) -> float:
        """The heuristic's value, or `FAILED`."""
        if self.heuristic == NO_FUNCTION:
            return 0.0
        return call(self.heuristic, address(words, row * self.width), 0, 0, 0)
