"""The cost of every state within reach."""

import math
import sys
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from wayout._core.errors import InputError
from wayout.search.budget import Budget
from wayout.search.space import Space, State

if TYPE_CHECKING:
    from numpy.typing import NDArray


class DistancesQuery(NamedTuple):
    """A search with no goal, as an engine is asked for it.

    Attributes:
        starts: They are checked and distinct.
        initial_costs: The cost of each start, if any is not 0. None is above `max_cost`.
        positions: Where each start is in the caller's list, if some were left out.
    """

    space: Space
    starts: Sequence[State]
    budget: Budget
    max_cost: float = math.inf
    reverse: bool = False
    initial_costs: Sequence[float] | None = None
    positions: Sequence[int] | None = None

    @property
    def has_whole_initial_costs(self) -> bool:
        return all(cost % 1 == 0 for cost in self.initial_costs or ())

    @property
    def float_max_cost(self) -> float:
        """`max_cost` for a kernel. An int that is too large for a float becomes infinity."""
        return math.inf if self.max_cost > sys.float_info.max else float(self.max_cost)


class Distances(Mapping[State, float]):
    """What `wayout.distances` returns: a mapping from each state that was reached to its cost.

    Looking up any other state gives infinity.

    >>> import wayout
    >>> field = wayout.distances(lambda n: [(n + 1, 2)], 0, max_cost=4)
    >>> dict(field), field[9], field.path(2)
    ({0: 0, 1: 2, 2: 4}, inf, (0, 1, 2))
    """

    @abstractmethod
    def path(self, state: State) -> Sequence[State]:
        """A cheapest path from the nearest start to `state`; empty if it was not reached."""

    def arrays(self) -> "tuple[NDArray[Any], NDArray[Any]]":
        """The states and their costs as two NumPy arrays. A tuple of numbers makes a row."""
        import numpy as np

        states = np.fromiter(self, object, len(self))
        with suppress(ValueError):
            if (numbers := np.array(list(self))).dtype.kind in "biuf":
                states = numbers
        return states, np.array(list(self.values()), float)

    def __contains__(self, state: object) -> bool:
        try:
            return self[state] < math.inf
        except InputError:
            return False

    def get(self, state: State, default: Any = None) -> Any:
        """The cost of `state`, or `default` if it was not reached."""
        return default if state not in self else self[state]  # noqa: SIM401

    def __repr__(self) -> str:
        return f"<Distances to {len(self):,} states>"
