"""Priority inheritance with backtracking (PIBT): one collision-free step for every agent.

Agents choose in order of priority. One that wants an occupied vertex lends its priority to the
occupant, who must move first. If the occupant cannot, the agent tries its next choice (Okumura,
Machida, Défago and Tamura, 2022). The swap technique gets two agents past each other in a corridor
(Okumura, IJCAI 2023), and ties are broken by hindrance (Okumura and Nagai, 2025).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record, unsigned
from wayout.agents.distance_tables import DistanceTables
from wayout.agents.rng import Xorshift
from wayout.agents.roadmap import NOBODY, NOWHERE, WAIT

# The columns of `Pibt.frames`. The last three are places in `choices`.
_AGENT, _PARTNER, _FIRST, _NEXT, _END = range(5)
_NO_CHOICE_LEFT = -2
_JUNCTION = -2  # From `_onward`.
_TIE_BREAKS = 1 << 10


@record
class Pibt:
    """The state of one step. A kernel cannot recurse, so the chain of pushes is in `frames`."""

    tables: DistanceTables
    rng: Xorshift
    table_of: NDArray[np.int32]  # For each agent: its distance table,
    is_settled: NDArray[np.bool_]  # whether it would rather stay where it is,
    now: NDArray[np.int32]  # its vertex,
    next: NDArray[np.int32]  # and the one that it has reserved.
    agent_now: NDArray[np.int32]  # For each vertex.
    agent_next: NDArray[np.int32]
    frames: NDArray[np.int32]
    choices: NDArray[np.int32]  # Each frame's arcs, best first.
    ranks: NDArray[np.float64]

    @classmethod
    def of(cls, tables: DistanceTables, table_of: NDArray[np.int32], rng: Xorshift) -> "Pibt":
        roadmap, count = tables.roadmap, len(table_of)
        size, most = roadmap.forward.node_count, roadmap.most_choices()
        return cls(
            tables,
            rng,
            table_of,
            np.zeros(count, bool),
            np.full(count, NOWHERE, np.int32),
            np.full(count, NOWHERE, np.int32),
            np.full(size, NOBODY, np.int32),
            np.full(size, NOBODY, np.int32),
            np.zeros((count, 5), np.int32),
            np.zeros(min(count * most, len(roadmap.tails) + size), np.int32),
            np.zeros(most),
        )

    @inline
    def distance(self, agent: int, vertex: int) -> float:
        return self.tables.distance(self.table_of[unsigned(agent)], vertex)

    @inline
    def goal_of(self, agent: int) -> int:
        return unsigned(self.tables.goals[unsigned(self.table_of[unsigned(agent)])])

    @inline
    def place(self, agent: int, vertex: int) -> None:
        self.now[unsigned(agent)] = vertex
        self.agent_now[unsigned(vertex)] = agent

    @inline
    def clear(self, agent: int) -> None:
        """Forget an agent's vertex and its reservation."""
        agent = unsigned(agent)
        self.agent_now[unsigned(self.now[agent])] = NOBODY
        if self.next[agent] != NOWHERE:
            self.agent_next[unsigned(self.next[agent])] = NOBODY
            self.next[agent] = NOWHERE

    @inline
    def reserve(self, agent: int, arc: int) -> bool:
        """Reserve a move, or `WAIT`, unless it collides with one that is already reserved."""
        roadmap, here = self.tables.roadmap, unsigned(self.now[unsigned(agent)])
        there = here if arc == WAIT else roadmap.head(arc)
        if self.agent_next[there] != NOBODY:
            return False
        if arc != WAIT:
            if self._is_moving(there, here):
                return False
            rival = roadmap.rival_of(arc)
            while rival != arc:
                if self._is_moving(roadmap.tails[rival], roadmap.head(rival)):
                    return False
                rival = roadmap.rival_of(rival)
        self.next[unsigned(agent)] = there
        self.agent_next[there] = agent
        return True

    @inline
    def _is_moving(self, tail: int, head: int) -> Any:
        agent = self.agent_now[unsigned(tail)]
        return agent != NOBODY and self.next[unsigned(agent)] == head

    @inline
    def move(self, agent: int) -> bool:
        """Reserve a move for an agent and for all whom it pushes. False if it has none at all."""
        frames, depth, pushed = self.frames, -1, agent + 0
        while pushed != NOBODY:
            if pushed == _NO_CHOICE_LEFT:  # It stays, and whoever pushed it must choose again.
                stuck = frames[depth, _AGENT]
                self.next[stuck] = self.now[stuck]
                self.agent_next[self.now[stuck]] = stuck
                if depth == 0:
                    return False
                depth -= 1
            else:
                depth += 1
                self._rank_choices(depth, pushed)
            pushed = self._take_next_choice(depth)
        for level in range(depth, -1, -1):
            partner = frames[level, _PARTNER]
            has_first_choice = frames[level, _NEXT] == frames[level, _FIRST] + 1
            if partner != NOBODY and has_first_choice and self.next[partner] == NOWHERE:
                vacated = self.now[frames[level, _AGENT]]
                arc = self.tables.roadmap.arc_between(self.now[partner], vacated)
                if arc != WAIT:
                    self.reserve(partner, arc)
        return True

    @inline
    def _take_next_choice(self, depth: int) -> int:
        """Return the agent that must now make way, or `NOBODY`, or `_NO_CHOICE_LEFT`."""
        frames, depth = self.frames, unsigned(depth)
        agent = unsigned(frames[depth, _AGENT])
        for place in range(frames[depth, _NEXT], frames[depth, _END]):
            if self.reserve(agent, self.choices[unsigned(place)]):
                frames[depth, _NEXT] = place + 1
                occupant = self.agent_now[unsigned(self.next[agent])]
                must_move = occupant != NOBODY and self.next[unsigned(occupant)] == NOWHERE
                return occupant + 0 if must_move else NOBODY
        return _NO_CHOICE_LEFT

    @inline
    def _rank_choices(self, depth: int, agent: int) -> None:
        """Fill a frame with the agent's moves, sorted by what the rest of its way would cost."""
        roadmap, frames, depth = self.tables.roadmap, self.frames, unsigned(depth)
        here, costs = unsigned(self.now[unsigned(agent)]), roadmap.forward.costs
        first, count = frames[depth - 1, _END] + 0 if depth else 0, 1
        distance, least_cost = self.distance(agent, here), 1.0
        tie_unit = (2e-7 * distance if roadmap.is_weighted else 1.0) / _TIE_BREAKS
        if roadmap.is_weighted:
            for arc in roadmap.forward.arcs(here):
                least_cost = min(least_cost, costs[arc] + 1e-6 * distance)
        waiting = distance + least_cost
        is_lost = distance == math.inf
        self.choices[first] = WAIT
        self.ranks[0] = -1.0 if self.is_settled[agent] else waiting + tie_unit * self._tie_break()
        for arc in roadmap.forward.arcs(here):
            there = roadmap.head(arc)
            onward = self.distance(agent, there)
            if onward == math.inf and not is_lost:
                continue
            rank = onward + costs[arc] if roadmap.is_weighted else onward + 1
            rank = max(rank, waiting) if onward >= distance else rank
            rank += tie_unit * (self._tie_break() + self._hindrance(here, there))
            rank = self._tie_break() * 1.0 if is_lost else rank
            place = count
            while place > 0 and self.ranks[unsigned(place - 1)] > rank:
                self.ranks[unsigned(place)] = self.ranks[unsigned(place - 1)]
                self.choices[unsigned(first + place)] = self.choices[unsigned(first + place - 1)]
                place -= 1
            self.ranks[unsigned(place)], self.choices[unsigned(first + place)] = rank, arc
            count += 1
        best, partner = self.choices[first], NOBODY
        if best != WAIT:
            partner = self._swap_partner(agent, here, roadmap.head(best))
        for place in range(0 if partner == NOBODY else count // 2):  # It backs away.
            one, other = first + place, first + count - 1 - place
            self.choices[one], self.choices[other] = self.choices[other], self.choices[one]
        frames[depth, _AGENT], frames[depth, _PARTNER] = agent, partner
        frames[depth, _FIRST] = frames[depth, _NEXT] = first
        frames[depth, _END] = first + count

    @inline
    def _tie_break(self) -> int:
        return self.rng.below(_TIE_BREAKS // 4)

    @inline
    def _hindrance(self, here: int, there: int) -> int:
        """A penalty for each neighbour whose way to its own goal would be blocked by this move."""
        roadmap, count = self.tables.roadmap, 0
        for arc in roadmap.forward.arcs(here):
            beside = roadmap.head(arc)
            other = self.agent_now[beside]
            if other != NOBODY and beside != there:
                count += int(self.distance(other, there) < self.distance(other, here))
        return min(count, 3) * (_TIE_BREAKS // 4)

    @inline
    def _swap_partner(self, agent: int, here: int, wanted: int) -> int:
        """An agent that this one must lead back to a junction, where they can pass, or `NOBODY`."""
        roadmap, ahead, partner = self.tables.roadmap, self.agent_now[wanted] + 0, NOBODY
        if self._onward(here, wanted) == _JUNCTION and ahead == NOBODY:
            return NOBODY
        is_undecided = ahead != NOBODY and self.next[ahead] == NOWHERE
        if is_undecided and self._must_swap(agent, ahead, here, wanted):
            partner = ahead
        # Let a follower go first if it must go deeper into the corridor than this agent.
        for arc in roadmap.forward.arcs(here):
            follower = self.agent_now[roadmap.head(arc)] + 0
            is_candidate = partner == NOBODY and follower != NOBODY and follower != ahead
            if is_candidate and self._must_swap(follower, agent, here, wanted):
                partner = follower
        return partner if partner != NOBODY and self._leads_to_junction(wanted, here) else NOBODY

    @inline
    def _must_swap(self, pusher: int, pushed: int, behind: int, ahead: int) -> bool:
        """Whether pushing along the corridor would end with the two still in each other's way."""
        if self.table_of[pusher] == self.table_of[pushed]:
            return False
        while self.distance(pusher, ahead) < self.distance(pusher, behind):
            onward = self._onward(behind, ahead)
            if onward == _JUNCTION:
                return False
            if onward == NOWHERE:
                break
            behind, ahead = ahead, onward
        if self.distance(pushed, behind) >= self.distance(pushed, ahead):
            return False
        return behind == self.goal_of(pusher) or (
            self.distance(pusher, ahead) < self.distance(pusher, behind)
        )

    @inline
    def _leads_to_junction(self, behind: int, ahead: int) -> bool:
        origin = behind
        for _ in range(len(self.agent_now)):
            onward = self._onward(behind, ahead)
            if onward < 0 or onward == origin:
                return onward == _JUNCTION
            behind, ahead = ahead, onward
        return False

    @inline
    def _onward(self, behind: int, vertex: int) -> int:
        """The next vertex of a corridor, or `_JUNCTION`, or `NOWHERE` at a dead end."""
        roadmap, onward = self.tables.roadmap, NOWHERE
        for arc in roadmap.forward.arcs(vertex):
            neighbour = roadmap.head(arc)
            occupant = self.agent_now[neighbour]
            is_taken_for_good = (
                occupant != NOBODY
                and roadmap.degree(neighbour) == 1
                and self.goal_of(occupant) == neighbour
            )
            if neighbour != behind and not is_taken_for_good:
                if onward != NOWHERE:
                    return _JUNCTION
                onward = neighbour
        return onward
