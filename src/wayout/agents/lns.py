"""Large neighbourhood search (MAPF-LNS; Li, Chen, Harabor, Stuckey and Koenig, 2021).

It takes the paths of a few agents out of a valid plan, plans them again one by one with SIPP, and
keeps the new paths unless they cost more. Each size and kind of neighbourhood is chosen in
proportion to what it has lately gained for its work.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.agents.distance_tables import DistanceTables
from wayout.agents.reservations import Reservations
from wayout.agents.rng import Xorshift
from wayout.agents.roadmap import NOBODY
from wayout.agents.sipp import NO_PATH, Sipp

LOG_ROWS = 512
_SIZES = 5  # A neighbourhood has 1, 2, 4, 8 or 16 agents.
_LARGEST = 1 << _SIZES - 1
_BLOCKERS, _NEARBY, _KINDS = range(3)
_MEMORY = 0.99  # How much of its record a neighbourhood keeps at each use.
_AGENT, _LENGTH, _GROUP_SIZE = range(3)  # The columns of `Lns.log`.


@record
class Lns:
    """One thread's search, with its own copy of the plan."""

    sipp: Sipp
    rng: Xorshift
    shortest: NDArray[np.int32]  # Each agent's distance from its goal.
    old_paths: NDArray[np.int32]  # Of the neighbourhood.
    old_lengths: NDArray[np.int32]
    log_paths: NDArray[np.int32]  # The changes that it made, for another thread to adopt.
    log: NDArray[np.int32]  # The neighbourhood that is being tried comes after them.
    gains: NDArray[np.float64]  # For each size and kind of neighbourhood.
    efforts: NDArray[np.float64]
    logged: int = 0
    size: int = 0

    @classmethod
    def of(
        cls, tables: DistanceTables, shortest: NDArray[np.int32], horizon: int, rng: Xorshift
    ) -> "Lns":
        plan = Reservations.empty(len(shortest), tables.roadmap.forward.node_count, horizon)
        return cls(
            Sipp.of(tables, plan),
            rng,
            shortest,
            np.zeros((_LARGEST, horizon), np.int32),
            np.zeros(_LARGEST, np.int32),
            np.zeros((LOG_ROWS, horizon), np.int32),
            np.zeros((LOG_ROWS, 3), np.int32),
            np.ones(_SIZES * _KINDS),
            np.ones(_SIZES * _KINDS),
        )

    @inline
    def try_one(self) -> None:
        arm, work = self._choose_arm(), self.sipp.work
        first, wanted = self._delayed_agent(), 1 << arm % _SIZES
        self.size = 0
        self._include(first)
        for attempt in range(4 * wanted):
            if self.size < wanted:
                member = self._member(self.rng.below(self.size) if attempt & 1 else 0)
                self._walk(member, wanted, arm // _SIZES == _BLOCKERS)
        for place in range(
            1 + self.rng.below(2), self.size
        ):  # Half the time the first stays first.
            one, other = self.logged + place, self.logged + place - self.rng.below(place + 1)
            self.log[one, _AGENT], self.log[other, _AGENT] = (
                self.log[other, _AGENT],
                self.log[one, _AGENT],
            )
        gain = self._replan(True)
        self.sipp.work += 16 * self.size
        self.gains[arm] = _MEMORY * self.gains[arm] + max(gain, 0)
        self.efforts[arm] = _MEMORY * self.efforts[arm] + (self.sipp.work - work)
        if gain >= 0:
            self.log[self.logged, _GROUP_SIZE] = self.size
            self.logged += self.size

    @inline
    def _member(self, place: int) -> int:
        return unsigned(self.log[self.logged + place, _AGENT])

    @inline
    def _choose_arm(self) -> int:
        total = 0.0
        for arm in range(len(self.gains)):
            total += self.gains[arm] / self.efforts[arm]
        left = total * self.rng.below(1 << 20) / (1 << 20)
        for arm in range(len(self.gains) if self.rng.below(16) else 0):
            left -= self.gains[arm] / self.efforts[arm]
            if left < 0:
                return arm
        return self.rng.below(len(self.gains))

    @inline
    def _delayed_agent(self) -> int:
        """The most delayed of a few agents taken at random."""
        lengths, best, most = self.sipp.plan.lengths, 0, -1
        for draw in range(64):
            agent = self.rng.below(len(lengths))
            delay = lengths[agent] - self.shortest[agent]
            if delay > most:
                best, most = agent, delay
            if most > 0 and draw >= 2:
                break
        return best

    @inline
    def _include(self, agent: int) -> None:
        for place in range(self.size):
            if self._member(place) == agent:
                return
        if agent != NOBODY:
            self.log[self.logged + self.size, _AGENT] = agent
            self.size += 1

    @inline
    def _walk(self, agent: int, wanted: int, seeks_shortcut: bool) -> None:
        """Walk at random from a point on an agent's path, and include those who are met.

        A walk that seeks a shortcut goes only where the agent could still arrive earlier.
        """
        plan, tables, rng = self.sipp.plan, self.sipp.tables, self.rng
        roadmap, length = tables.roadmap, plan.lengths[agent]
        if seeks_shortcut and length > self.shortest[agent] and rng.below(2):
            self._include(plan.occupant(tables.goals[agent], length - 1))
        time = rng.below(length + 1)
        vertex = unsigned(plan.paths[agent, time])
        for _ in range(4 * length if seeks_shortcut else 8):
            degree = roadmap.degree(vertex)
            if self.size >= wanted or degree == 0 or time + 1 >= plan.horizon:
                return
            head = roadmap.head(roadmap.forward.first_arc[vertex] + rng.below(degree))
            if not seeks_shortcut:
                vertex = head
                self._include(plan.occupant(vertex, time))
            elif time + 1 + tables.distance(agent, head) < length:
                self._include(plan.occupant(head, time + rng.below(2)))
                vertex, time = head, time + 1

    @inline
    def _replan(self, searches: bool) -> int:
        """Replace the neighbourhood's paths, and return the gain, or else -1 and change nothing.

        The new paths are searched for, or else they are the ones already in the log.
        """
        plan, slack, done = self.sipp.plan, 0, 0
        for place in range(self.size):
            agent = self._member(place)
            self.old_lengths[place] = plan.lengths[agent]
            for time in range(plan.lengths[agent] + 1):
                self.old_paths[place, unsigned(time)] = plan.paths[agent, unsigned(time)]
            slack += plan.lengths[agent] - self.shortest[agent]
            plan.remove(agent)
        while done < self.size:
            agent, row = self._member(done), self.logged + done
            length = self.log[row, _LENGTH] + 0
            if searches:
                length = self.sipp.find(agent, self.shortest[agent] + slack, self.log_paths, row)
            elif not plan.admits(self.sipp.tables.roadmap, self.log_paths, row, length):
                break
            slack -= length - self.shortest[agent]
            if length == NO_PATH or slack < 0:
                break
            self.log[row, _LENGTH] = length
            plan.add(agent, self.log_paths, row, length)
            done += 1
        if done == self.size:
            return slack
        for place in range(done):
            plan.remove(self._member(place))
        for place in range(self.size):
            plan.add(self._member(place), self.old_paths, place, self.old_lengths[place])
        return -1

    @inline
    def adopt_logged(self, end: int) -> None:
        self.logged = 0
        while self.logged < end:
            self.size = unsigned(self.log[self.logged, _GROUP_SIZE])
            self._replan(False)
            self.logged += self.size


@kernel(steps=lambda allowance: 20 * allowance)
def search(lns: Lns, allowance: int) -> None:
    """Try neighbourhoods until SIPP has made about `allowance` nodes, or the log is full."""
    lns.logged = lns.sipp.work = 0
    while lns.sipp.work < allowance and lns.logged + _LARGEST <= LOG_ROWS:
        lns.try_one()


@kernel(steps=lambda end: 100 * end)
def adopt(lns: Lns, end: int) -> None:
    """Make each of the changes in the log, up to `end`, that still fits and costs no more."""
    lns.adopt_logged(end)


@kernel(steps=lambda paths: paths.size)
def copy_plan(plan: Reservations, paths: NDArray[Any], lengths: NDArray[Any]) -> None:
    for agent in range(len(lengths)):
        is_same = plan.lengths[agent] == lengths[agent]
        for time in range(lengths[agent] + 1 if is_same else 0):
            is_same &= plan.paths[agent, unsigned(time)] == paths[agent, unsigned(time)]
        if not is_same:
            plan.remove(agent)
    for agent in range(len(lengths)):
        if plan.lengths[agent] < 0:
            plan.add(agent, paths, agent, lengths[agent])
