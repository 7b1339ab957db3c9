"""One step of a crowd: PIBT, with priorities that last from step to step."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.agents.pibt import Pibt
from wayout.agents.roadmap import NOWHERE


@record
class CrowdState:
    """An agent that is not settled only ever moves forwards in `order`, so its turn comes."""

    pibt: Pibt
    order: NDArray[np.int32]  # The agents by priority.
    spare: NDArray[np.int32]
    has_new_goal: NDArray[np.bool_]
    gathering_radii: NDArray[np.float64]  # For each table, how far from its goal agents may settle.
    count: int = 0
    leader: int = -1  # The first agent, if it is not settled.
    leader_best: float = math.inf  # The nearest that it has been since it became the first,
    steps_stalled: int = 0  # and how long ago that was.
    fewest_travelling: int = 1 << 40  # The fewest agents not settled, since any goal last changed,
    leaders_since: int = 0  # and how many have been first since then.

    @inline
    def update_priorities(self) -> None:
        pibt, travelling, others = self.pibt, 0, 0
        for place in range(self.count):
            agent = unsigned(self.order[place])
            pibt.is_settled[agent] = self._can_settle(agent)
            if pibt.is_settled[agent] or self.has_new_goal[agent]:
                self.spare[unsigned(others)] = agent
                others += 1
            else:
                self.order[unsigned(travelling)] = agent
                travelling += 1
        if travelling < self.fewest_travelling:
            self.fewest_travelling, self.leaders_since = travelling, 0
        for is_settled in (False, True):
            for place in range(others):
                agent = unsigned(self.spare[place])
                self.has_new_goal[agent] = False
                if pibt.is_settled[agent] == is_settled:
                    self.order[unsigned(travelling)] = agent
                    travelling += 1

    @inline
    def _can_settle(self, agent: int) -> bool:
        """On its goal, or near a shared one with every way closer held by those who share it."""
        pibt, roadmap = self.pibt, self.pibt.tables.roadmap
        table, here = pibt.table_of[agent], pibt.now[agent]
        if here == pibt.goal_of(agent) or not pibt.tables.knows_a_way(table, here):
            return True
        distance = pibt.distance(agent, here)
        if distance > self.gathering_radii[table]:
            return False
        for arc in roadmap.forward.arcs(here):
            other = pibt.agent_now[roadmap.head(arc)]
            is_held = other >= 0 and pibt.table_of[other] == table and pibt.is_settled[other]
            if pibt.distance(agent, roadmap.head(arc)) < distance and not is_held:
                return False
        return True

    @inline
    def watch_leader(self) -> None:
        pibt, first = self.pibt, self.order[0] + 0
        leader = -1 if pibt.is_settled[first] else first
        distance = pibt.distance(first, pibt.now[first])
        self.steps_stalled += 1
        self.leaders_since += int(leader != self.leader)
        if leader != self.leader or leader < 0 or distance < self.leader_best:
            self.leader, self.leader_best, self.steps_stalled = leader, distance, 0


@kernel(steps=lambda state: 40 * state.count)
def step(state: CrowdState, script: NDArray[Any]) -> None:
    """Move every agent: by PIBT, or if `script` is not empty, to the vertices in it."""
    pibt = state.pibt
    state.update_priorities()
    state.watch_leader()
    for place in range(state.count):
        agent = unsigned(state.order[place])
        if len(script):
            pibt.next[agent] = script[agent]
        elif pibt.next[agent] == NOWHERE:
            pibt.move(agent)
    for place in range(state.count):
        state.spare[place] = pibt.next[unsigned(state.order[place])]
        pibt.clear(state.order[place])
    for place in range(state.count):
        pibt.place(state.order[place], state.spare[place])
