"""A plan, with a table of which agent is on each vertex at each time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, lowest_bit, record, unsigned
from wayout.agents.roadmap import NOBODY, Roadmap


@record
class Reservations:
    """An agent holds its goal from its arrival to the horizon, which is a multiple of 32."""

    paths: NDArray[np.int32]  # A row for each agent.
    lengths: NDArray[np.int32]  # The time of each one's last arrival.
    busy: NDArray[np.uint32]  # For each vertex, a bit for each time.
    occupants: NDArray[np.uint16]  # For each vertex and time. It is stale where the bit is 0.
    horizon: int

    @classmethod
    def empty(cls, agents: int, vertices: int, horizon: int) -> "Reservations":
        return cls(
            np.zeros((agents, horizon), np.int32),
            np.full(agents, -1, np.int32),
            np.zeros((vertices, horizon // 32), np.uint32),
            np.zeros((vertices, horizon), np.uint16),
            horizon,
        )

    @inline
    def add(self, agent: int, source: NDArray[Any], row: int, length: int) -> None:
        """Give an agent that has no path the one in a row of `source`."""
        agent, row = unsigned(agent), unsigned(row)
        self.lengths[agent] = length
        for time in range(length + 1):
            vertex = unsigned(source[row, unsigned(time)])
            self.paths[agent, unsigned(time)] = vertex
            self.occupants[vertex, unsigned(time)] = agent
        goal = unsigned(source[row, length])
        for time in range(length, self.horizon):
            self.occupants[goal, unsigned(time)] = agent
        self._flip(agent)

    @inline
    def remove(self, agent: int) -> None:
        if self.lengths[agent] >= 0:
            self._flip(agent)
            self.lengths[agent] = -1

    @inline
    def _flip(self, agent: int) -> None:
        length = unsigned(self.lengths[agent])
        for time in range(length):
            self.busy[unsigned(self.paths[agent, time]), unsigned(time >> 5)] ^= 1 << (time & 31)
        goal, bits = self.paths[agent, length], unsigned(-1 << (length & 31))
        for word in range(length >> 5, self.horizon >> 5):
            self.busy[goal, word] ^= bits
            bits = 0xFFFF_FFFF

    @inline
    def occupant(self, vertex: int, time: int) -> int:
        vertex, time = unsigned(vertex), unsigned(time)
        if unsigned(self.busy[vertex, time >> 5]) >> (time & 31) & 1:
            return unsigned(self.occupants[vertex, time])
        return NOBODY

    @inline
    def first_time(self, vertex: int, time: int, is_busy: bool) -> int:
        """The first time from this one at which a vertex is busy, or free. Or else the horizon."""
        invert, word = 0 if is_busy else 0xFFFF_FFFF, time >> 5
        wanted = -1 << (time & 31)
        while word < self.horizon >> 5:
            bits = (unsigned(self.busy[unsigned(vertex), unsigned(word)]) ^ invert) & wanted
            if bits:
                return 32 * word + lowest_bit(bits)
            word, wanted = word + 1, -1
        return self.horizon

    @inline
    def free_for_good(self, vertex: int) -> int:
        """The time from which nobody comes to a vertex any more."""
        time, busy = 0, self.first_time(vertex, 0, True)
        while busy < self.horizon:
            time = self.first_time(vertex, busy, False)
            busy = self.first_time(vertex, time, True)
        return time

    @inline
    def meets_halfway(self, roadmap: Roadmap, tail: int, arc: int, arrival: int) -> bool:
        """Whether a move would swap with another agent's, or cross it."""
        other_tail, other_head, rival = roadmap.head(arc), tail + 0, arc + 0
        while True:
            other = self.occupant(other_head, arrival)
            if other != NOBODY and other == self.occupant(other_tail, arrival - 1):
                return True
            rival = roadmap.rival_of(rival)
            if rival == arc:
                return False
            other_tail, other_head = unsigned(roadmap.tails[rival]), roadmap.head(rival)

    @inline
    def admits(self, roadmap: Roadmap, source: NDArray[Any], row: int, length: int) -> bool:
        """Whether the path in a row of `source` collides with none."""
        for time in range(1, length + 1):
            tail, head = source[row, time - 1], source[row, time]
            if self.occupant(head, time) != NOBODY:
                return False
            if tail != head and self.meets_halfway(
                roadmap, tail, roadmap.arc_between(tail, head), time
            ):
                return False
        return self.first_time(source[row, length], length, True) == self.horizon
