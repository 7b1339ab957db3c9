"""`Crowd`: agents that move a step at a time, while their goals and their map change."""

import heapq
from collections.abc import Iterable
from operator import index
from typing import Any

import numpy as np

from wayout._core.errors import InputError, LimitError, brief
from wayout.agents import crowd_step
from wayout.agents.lacam import lacam
from wayout.agents.pibt import Pibt
from wayout.agents.positions import Positions
from wayout.agents.rng import Xorshift
from wayout.agents.roadmap import NOBODY, NOWHERE
from wayout.agents.shared_tables import SharedTables
from wayout.agents.sites import checked_end, require_distinct, sites_of
from wayout.search.budget import NO_LIMITS, Budget
from wayout.search.engine import engine_of

_PATIENCE = 24  # Steps in which the first agent gets no nearer, before LaCAM is asked for a way.
_LEADERS_ALLOWED = 8  # If so many take turns and no more agents settle, they are in a livelock.
_MOVES_FOR_LACAM = 200_000
_NO_SCRIPT = np.zeros(0, np.int32)


class Crowd:
    """Agents on a grid or a graph, who take one step at a time and never collide.

    They follow the map's costs and its edits. Those who share a goal gather round it. Agents are
    numbered from 0 in the order given, and keep their numbers. A crowd is for one thread at a time.

    Args:
        goals: One for each agent.
        max_memory: The most bytes for the map and the tables. Past it, a call raises `LimitError`.

    >>> import wayout
    >>> crowd = Crowd(wayout.Grid([[1, 1, 1, 1]]), [(0, 0), (0, 1)], [(0, 2), (0, 3)])
    >>> crowd.step()
    Positions([(0, 1), (0, 2)])
    >>> crowd.remove(1)
    >>> crowd.step()[0]
    (0, 2)
    """

    def __init__(
        self,
        space: object,
        positions: Iterable[Any],
        goals: Iterable[Any],
        seed: int = 0,
        *,
        max_memory: int | None = None,
    ) -> None:
        self._space, self._rng = sites_of(space).space, Xorshift.seeded(seed)
        self._memory, self._lock = Budget(max_memory=max_memory), engine_of(self._space).lock
        starts, self._goals = self._checked(positions, "start"), self._checked(goals, "goal")
        if len(starts) != len(self._goals):
            raise InputError(
                f"there are {len(starts)} positions and {len(self._goals)} goals; give one goal "
                "for each agent, such as [goal] * len(positions)"
            )
        require_distinct(starts, "start")
        self._free_numbers: list[int] = []
        self._is_script_for_all = False
        self._lock.reading(self._build, starts, list(range(len(starts))))

    def _checked(self, states: Any, role: Any) -> list[Any]:
        if not isinstance(states, Iterable) or isinstance(states, str):
            raise InputError(f"a crowd needs a list with each agent's {role}, not {brief(states)}")
        return [checked_end(self._space, state, role, agent) for agent, state in enumerate(states)]

    def _build(self, positions: list[Any], order: list[int]) -> None:
        """Make everything that depends on the map. `order` has the agents by priority."""
        sites = sites_of(self._space)
        if not self._memory.allows_memory(size := sites.bytes_to_build()):
            raise LimitError(f"a crowd needs {size:,} bytes on this map; raise max_memory")
        starts, goals = ([each[agent] for agent in order] for each in (positions, self._goals))
        roadmap = sites.build(with_costs=True, kept=starts + goals)
        shared = SharedTables(roadmap, sites.vertices_of(goals), self._memory)
        state = self._new_state(shared, len(positions))
        vertices, pibt = sites.vertices_of(starts), state.pibt
        state.order[: len(order)], state.count = order, len(order)
        pibt.now[order], pibt.agent_now[vertices] = vertices, order
        pibt.table_of[order] = list(map(shared.acquire, sites.vertices_of(goals).tolist()))
        self._sites, self._shared, self._state, self._script = sites, shared, state, list[Any]()
        self._edits, self._leaders_allowed = sites.edits(), _LEADERS_ALLOWED

    def _new_state(self, shared: SharedTables, agents: int) -> crowd_step.CrowdState:
        room = 2 * agents + 8
        pibt = Pibt.of(shared.tables, np.full(room, -1, np.int32), self._rng)
        order, spare = np.zeros(room, np.int32), np.zeros(room, np.int32)
        return crowd_step.CrowdState(
            pibt, order, spare, np.zeros(room, bool), shared.gathering_radii
        )

    def _follow_edits(self) -> None:
        if self._edits != self._sites.edits():
            self._build(list(self.positions), self._state.order[: self._state.count].tolist())

    @property
    def positions(self) -> Positions:
        """Each agent's cell or node. `np.asarray` of it has a row for each."""
        return Positions(self._sites, self._state.pibt.now[: len(self._goals)].copy())

    @property
    def goals(self) -> tuple[Any, ...]:
        """Each agent's goal, or None if it was removed."""
        return tuple(self._goals)

    def __getstate__(self) -> dict[str, Any]:
        """A copy makes its own tables."""
        return {
            "_space": self._space,
            "_memory": self._memory,
            "_rng": Xorshift(self._rng.state),
            "_goals": self._goals.copy(),
            "_free_numbers": self._free_numbers.copy(),
            "agents": (list(self.positions), self._state.order[: len(self)].tolist()),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        agents = state.pop("agents")
        vars(self).update(state, _lock=engine_of(state["_space"]).lock, _is_script_for_all=False)
        self._lock.reading(self._build, *agents)

    def __len__(self) -> int:
        return self._state.count

    def __repr__(self) -> str:
        return f"<Crowd of {len(self):,} agents>"

    def step(self, *, timeout: float | None = None) -> Positions:
        """Let each agent move or wait, and return the new positions.

        A new goal or an edit needs new distances. `timeout` limits the seconds spent on those:
        an agent whose distances are not ready waits, and the work goes on in the next step. Each
        step makes at least one goal's distances.
        """
        budget = NO_LIMITS if timeout is None else Budget(timeout=timeout)
        self._lock.reading(self._follow_edits)
        state, shared, count = self._state, self._shared, len(self._goals)
        if state.count:
            pibt = state.pibt
            pibt.tables, state.gathering_radii = shared.tables, shared.gathering_radii
            if shared.tables.cover_all(pibt.table_of[:count], pibt.now[:count], budget):
                shared.update_gathering_radii()
                if state.steps_stalled >= _PATIENCE and not self._script:
                    self._find_a_way_for_the_leader(timeout)
                if state.leaders_since >= self._leaders_allowed and not self._script:
                    self._find_a_way_for_all(timeout)
            crowd_step.step(state, self._script.pop() if self._script else _NO_SCRIPT)
        return self.positions

    def _find_a_way_for_the_leader(self, timeout: float | None) -> None:
        """PIBT can stall at a dead end. LaCAM finds moves for all that bring the leader nearer."""
        state, leader = self._state, self._state.leader
        state.steps_stalled = 0
        if leader == state.order[0] and not state.has_new_goal[leader]:
            is_found = self._write_script(timeout, leader=0, near_enough=state.leader_best)
            state.has_new_goal[leader] = not is_found  # Then the others have their turns.

    def _find_a_way_for_all(self, timeout: float | None) -> None:
        """With PIBT, agents can push each other off their goals for ever. LaCAM ends that."""
        self._state.leaders_since = 0
        if len(set(self._goals) - {None}) == len(self):
            self._write_script(timeout)
        self._leaders_allowed *= 2

    def _write_script(self, timeout: float | None, **ending: Any) -> bool:
        """Plan the next steps with a short search by LaCAM, and say whether it found any."""
        pibt, agents = self._state.pibt, self._state.order[: len(self)].copy()
        _, schedule = lacam(
            Pibt.of(pibt.tables, pibt.table_of[agents], self._rng),
            pibt.now[agents],
            np.arange(len(agents), dtype=np.int32),
            Budget(_MOVES_FOR_LACAM // (len(agents) + 8) + 50, timeout),
            **ending,
        )
        script = np.zeros((len(schedule), len(pibt.now)), np.int32)
        script[:, agents] = schedule
        self._script, self._is_script_for_all = list(script[:0:-1]), not ending
        return bool(len(schedule))

    def set_goal(self, agent: int, cell: Any) -> None:
        """Send an agent somewhere else. It then gives way to those who have travelled longer."""
        agent = self._number(agent)
        self._lock.reading(self._set_goal, agent, cell)

    def _set_goal(self, agent: int, cell: Any) -> None:
        goal = checked_end(self._space, cell, "goal", agent)
        if goal != self._goals[agent]:
            self._follow_edits()
            state = self._state
            table = self._shared.acquire(self._sites.vertices_of([goal]).item())
            self._shared.release(state.pibt.table_of.item(agent))
            state.pibt.table_of[agent], self._goals[agent] = table, goal
            state.has_new_goal[agent] = True
            self._note_change(agent)

    def _note_change(self, agent: int) -> None:
        """An agent has come, gone or changed its goal."""
        state, self._leaders_allowed = self._state, _LEADERS_ALLOWED
        state.fewest_travelling, state.leaders_since = len(state.order) + 1, 0
        if agent == state.leader:
            state.leader, self._script = NOBODY, []
        if self._is_script_for_all:
            self._script = []

    def add(self, position: Any, goal: Any) -> int:
        """Add an agent, and return its number: the lowest that is not in use."""
        return self._lock.reading(self._add, position, goal)

    def _add(self, position: Any, goal: Any) -> int:
        agent = self._free_numbers[0] if self._free_numbers else len(self._goals)
        position = checked_end(self._space, position, "start", agent)
        goal = checked_end(self._space, goal, "goal", agent)
        self._follow_edits()
        vertex, goal_vertex = self._sites.vertices_of([position, goal]).tolist()
        if (other := self._state.pibt.agent_now[vertex]) != NOBODY:
            raise InputError(f"agent {other} is at {brief(position)}; add the new one elsewhere")
        if agent == len(self._state.order):
            self._make_room()
        state = self._state
        state.pibt.table_of[agent] = self._shared.acquire(goal_vertex)
        state.pibt.place(agent, vertex)
        state.order[state.count], state.has_new_goal[agent] = agent, True
        state.count += 1
        if self._free_numbers:
            heapq.heappop(self._free_numbers)
        self._goals[agent : agent + 1], self._script = [goal], []
        self._note_change(agent)
        return agent

    def _make_room(self) -> None:
        old, count = self._state, self._state.count
        new = self._new_state(self._shared, count)
        new.order[:count], new.has_new_goal[:count], new.count = old.order, old.has_new_goal, count
        new.pibt.now[:count], new.pibt.table_of[:count] = old.pibt.now, old.pibt.table_of
        new.pibt.agent_now = old.pibt.agent_now
        self._state = new

    def remove(self, agent: int) -> None:
        """Take an agent off the map. The others keep their numbers."""
        agent, state = self._number(agent), self._state
        order = state.order[: state.count]
        state.count -= 1
        state.order[: state.count] = order[order != agent]
        state.pibt.agent_now[state.pibt.now[agent]] = NOBODY
        self._shared.release(state.pibt.table_of.item(agent))
        state.pibt.now[agent], state.pibt.table_of[agent], self._goals[agent] = NOWHERE, -1, None
        heapq.heappush(self._free_numbers, agent)
        self._note_change(agent)

    def _number(self, agent: Any) -> int:
        number = index(agent) if hasattr(agent, "__index__") else -1
        if not 0 <= number < len(self._goals) or self._state.pibt.now[number] == NOWHERE:
            raise InputError(f"there is no agent {brief(agent)}; crowd.positions lists them")
        return number
