"""A crowd's distance tables, one for each goal, which are kept for a while after their last use."""

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout.agents.distance_tables import DistanceTables
from wayout.agents.roadmap import Roadmap
from wayout.search.budget import Budget

_SPARE_TABLES = 16
_ROOM_TO_GATHER = 1.3  # Agents settle among this many of the nearest vertices for each of them.


class SharedTables:
    def __init__(self, roadmap: Roadmap, goals: NDArray[np.int32], budget: Budget) -> None:
        """It makes room for these goals. Nobody is using a table yet."""
        self._roadmap, self._budget = roadmap, budget
        count = self._affordable(len(np.unique(goals)))
        self.tables = DistanceTables.towards(roadmap, np.zeros(count, np.int32))
        self.gathering_radii = np.zeros(count)
        self._table_for: dict[int, int] = {}
        self._users = [0] * count
        self._unused = dict.fromkeys(range(count))  # The one unused for longest comes first.
        self._recounted: set[int] = set()

    def _affordable(self, needed: int) -> int:
        for count in (needed + needed // 2 + _SPARE_TABLES, needed + needed // 16 + 1, needed):
            if self._budget.allows_memory(DistanceTables.bytes_for(self._roadmap, count)):
                return count
        size = DistanceTables.bytes_for(self._roadmap, needed)
        raise LimitError(f"{needed:,} goals need {size:,} bytes on this map; raise max_memory")

    def acquire(self, goal: int) -> int:
        table = self._table_for.get(goal)
        if table is None:
            if not self._unused:
                self._grow()
            tables, table = self.tables, next(iter(self._unused))
            if self._table_for.get(tables.goals.item(table)) == table:
                del self._table_for[tables.goals.item(table)]
                tables.rows()[table] = 0
            tables.goals[table], tables.radii[table], self._table_for[goal] = goal, -1, table
        self._unused.pop(table, None)
        self._count(table, 1)
        return table

    def release(self, table: int) -> None:
        self._count(table, -1)
        if not self._users[table]:
            self._unused[table] = None

    def _count(self, table: int, change: int) -> None:
        self._users[table] += change
        self.gathering_radii[table] = 0
        if self._users[table] > 1:
            self._recounted.add(table)

    def _grow(self) -> None:
        old, had = self.tables, len(self._users)
        more = self._affordable(had + 1) - had
        self.tables = new = DistanceTables.towards(self._roadmap, np.pad(old.goals, (0, more)))
        new.rows()[:had], new.radii[:had] = old.rows(), old.radii
        self.gathering_radii = np.pad(self.gathering_radii, (0, more))
        self._users += [0] * more
        self._unused.update(dict.fromkeys(range(had, had + more)))

    def update_gathering_radii(self) -> None:
        """The tables must cover their agents."""
        for table in self._recounted:
            if self._users[table] > 1:
                row = self.tables.rows()[table]
                known = row[row > 0]
                last = min(int(_ROOM_TO_GATHER * self._users[table]), len(known)) - 1
                radius = float(np.partition(known, last)[last])
                self.gathering_radii[table] = radius - (not self._roadmap.is_weighted)
        self._recounted.clear()
