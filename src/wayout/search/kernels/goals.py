"""When a search stops. A goal record has `contains(state)`, and `max_cost`, a limit on any path."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unlikely, unsigned


@record
class Goals:
    """Some goal states. The first is kept apart, because most searches have only one."""

    first: int
    others: NDArray[np.int64]  # In ascending order.

    max_cost = math.inf

    @classmethod
    def of(cls, states: Iterable[int]) -> "Goals":
        first, *others = sorted(states)
        return cls(first, np.array(others, np.int64))

    @inline
    def contains(self, state: int) -> Any:
        if unlikely(len(self.others) > 0):
            position = lower_bound(self.others, state)
            if position < len(self.others) and self.others[position] == state:
                return True
        return state == self.first


@record
class NoGoals:
    """The search goes on until it has closed every state that costs no more than `max_cost`."""

    max_cost: float = math.inf

    @inline
    def contains(self, state: int) -> bool:
        return False


@inline
def lower_bound(ascending: NDArray[Any], value: int) -> int:
    """Binary search for the position of the first item that is not less than `value`."""
    low, high = 0, len(ascending)
    while low < high:
        middle = unsigned((low + high) >> 1)
        if ascending[middle] < value:
            low = middle + 1
        else:
            high = middle
    return unsigned(low)
