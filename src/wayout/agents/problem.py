"""What the planners share: agents on a roadmap, and schedules.

A *schedule* is an array with a row for each time and a column for each agent, which holds vertices.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.agents.distance_tables import DistanceTables
from wayout.agents.lacam import lacam
from wayout.agents.pibt import Pibt
from wayout.agents.rng import Xorshift
from wayout.search.budget import Budget
from wayout.search.result import Status

Schedule = NDArray[np.int32]


class Problem(NamedTuple):
    """Agent `i` has table `i`, which covers its start. `shortest` is its distance from its goal."""

    tables: DistanceTables
    starts: NDArray[np.int32]
    shortest: NDArray[np.int32]
    seed: int

    def nbytes(self) -> int:
        return self.tables.bytes_for(self.tables.roadmap, len(self.starts))

    def first_plan(self, budget: Budget, attempt: int = 0) -> tuple[Status, Schedule]:
        agents = np.arange(len(self.starts), dtype=np.int32)
        pibt = Pibt.of(self.tables, agents, Xorshift.seeded(self.seed, attempt))
        farthest_first = agents[np.argsort(-self.shortest, kind="stable")]
        return lacam(pibt, self.starts, farthest_first, budget)


def arrival_times(schedule: Schedule) -> NDArray[np.int32]:
    """When each agent last arrives."""
    is_away = schedule[::-1] != schedule[-1]
    return np.where(is_away.any(axis=0), len(schedule) - is_away.argmax(axis=0), 0).astype(np.int32)


def cost_of(schedule: Schedule) -> int:
    return int(arrival_times(schedule).sum())
