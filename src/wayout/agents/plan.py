"""What `solve_together` gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.agents.problem import Schedule, arrival_times
from wayout.agents.sites import Sites
from wayout.search.result import Status


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """Paths on which no two agents collide. It is true if its status is "found".

    `np.asarray(plan)` has every agent's place at every time, indexed by time and then by agent.

    Attributes:
        status: "found", "no_path" or "gave_up". A search for the optimum that gave up still has
            the valid plan that it began with, if it got that far.
        lower_bound: The cost if agents could pass through each other. None if one is cut off from
            its goal, or if a budget ran out before that was known.
        cut_off: Some agents that could not reach their goals even alone.
        seconds: The time taken, without compiling.

    >>> import wayout
    >>> plan = wayout.solve_together(wayout.Grid([[1, 1, 1]]), [((0, 0), (0, 2))])
    >>> plan.cost, plan.paths
    (2, (GridPath([(0, 0), (0, 1), (0, 2)]),))
    """

    status: Status
    lower_bound: int | None
    cut_off: tuple[int, ...]
    seconds: float
    _sites: Sites = field(kw_only=True)
    _schedule: Schedule = field(kw_only=True)

    @cached_property
    def paths(self) -> tuple[Sequence[Any], ...]:
        """Each agent's place at each time until it last arrives. Empty if there is no plan."""
        ends = arrival_times(self._schedule).tolist() if len(self._schedule) else []
        return tuple(
            self._sites.path_of(self._schedule[: end + 1, agent].copy())
            for agent, end in enumerate(ends)
        )

    @cached_property
    def cost(self) -> int | None:
        """The sum of the times at which each agent last arrives."""
        return int(arrival_times(self._schedule).sum()) if len(self._schedule) else None

    @property
    def makespan(self) -> int | None:
        """The time at which the last agent arrives."""
        return len(self._schedule) - 1 if len(self._schedule) else None

    @property
    def found(self) -> bool:
        """Whether every agent reaches its goal."""
        return self.status is Status.FOUND

    def __bool__(self) -> bool:
        return self.found

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if not self._schedule.size:
            return np.zeros(self._schedule.shape, dtype or np.int32)
        return np.asarray(self._sites.array_of(self._schedule), dtype)

    def __repr__(self) -> str:
        figures = f", cost {self.cost}, makespan {self.makespan}" * bool(len(self._schedule))
        count = self._schedule.shape[1]
        return f"<Plan for {count:,} agent{'s' * (count != 1)}: {self.status}{figures}>"
