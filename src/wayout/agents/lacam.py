"""LaCAM: lazy constraints addition search (Okumura, AAAI 2023 and IJCAI 2023).

It is a depth-first search over *configurations*, each of which has a vertex for every agent. PIBT
makes one successor at a time. Each time the search returns to a configuration, it constrains the
first few agents to another combination of moves. So every successor is made in the end, and the
search is complete.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.agents.pibt import Pibt
from wayout.agents.roadmap import NOBODY, NOWHERE, WAIT
from wayout.search.budget import Budget
from wayout.search.kernels.growth import chunks
from wayout.search.kernels.progress import EXHAUSTED, FOUND, NEEDS_ROOM, RUNNING, Progress
from wayout.search.kernels.slices import run_in_slices
from wayout.search.result import Status

# The columns of `LaCAM.nodes`. The stack is a doubly linked ring through node 0, so that a node
# met again can move to the top. The next constraints are a number with a digit for each agent.
_PARENT, _HASH, _ABOVE, _BELOW, _CONSTRAINED, _COMBINATION = range(6)
_ROOT = 1
_FIRST_CAPACITY = 128
_RESTART_ODDS = 1000
_MOVES_IN_A_SLICE = 200_000


@record
class LaCAM:
    pibt: Pibt
    progress: Progress
    farthest_first: NDArray[np.int32]  # The agents. This order breaks ties of priority.
    configurations: NDArray[np.int32]  # A row for each node.
    orders: NDArray[np.int32]  # The agents by priority: longest away from its goal first.
    nodes: NDArray[np.int64]
    explored: NDArray[np.int32]  # A hash table of nodes, with open addressing.
    count: int = 1
    hashed: int = 1
    leader: int = NOBODY  # If there is one, the search ends as soon as it is
    near_enough: float = 0.0  # nearer its goal than this.

    @inline
    def search(self, allowance: int) -> None:
        progress = self.progress
        while self.hashed < self.count:
            self.explored[self._slot_for(self.hashed)] = self.hashed
            self.hashed += 1
        progress.outcome = RUNNING
        for _ in range(allowance):
            node = self.nodes[0, _BELOW]
            if node == 0 or self.count == len(self.nodes):
                progress.outcome = NEEDS_ROOM if node else EXHAUSTED
                return
            if self._is_goal(node):
                progress.outcome, progress.state = FOUND, node
                return
            progress.expanded += 1
            if self.nodes[node, _CONSTRAINED] > len(self.farthest_first):
                self._unlink(node)
            elif self._make_successor(node):
                self._push(self._node_for_successor(node))

    @inline
    def _is_goal(self, node: int) -> bool:
        pibt = self.pibt
        if self.leader != NOBODY:
            vertex = self.configurations[node, self.leader]
            return pibt.distance(self.leader, vertex) < self.near_enough
        for agent in self.farthest_first:
            if self.configurations[node, agent] != pibt.goal_of(agent):
                return False
        return True

    @inline
    def _make_successor(self, node: int) -> bool:
        """Write it in the first free row. False if the node's next constraints allow none."""
        pibt, node, count = self.pibt, unsigned(node), len(self.farthest_first)
        for agent in range(count):
            vertex = self.configurations[node, agent]
            pibt.place(agent, vertex)
            pibt.is_settled[agent] = vertex == pibt.goal_of(agent)
            if not pibt.tables.covers(pibt.table_of[agent], vertex):
                pibt.tables.cover(pibt.table_of[agent], vertex)
        is_possible = self._apply_next_constraints(node)
        for place in range(count):
            chooser = unsigned(self.orders[node, place])
            if is_possible and pibt.next[chooser] == NOWHERE:
                is_possible = pibt.move(chooser)
        for agent in range(count):
            self.configurations[unsigned(self.count), agent] = pibt.next[agent]
            pibt.clear(agent)
        return is_possible

    @inline
    def _apply_next_constraints(self, node: int) -> bool:
        """The combinations for one agent come first, then those for two, and so on."""
        pibt, nodes, roadmap = self.pibt, self.nodes, self.pibt.tables.roadmap
        digits, is_last, is_possible = nodes[node, _COMBINATION], True, True
        for place in range(nodes[node, _CONSTRAINED] - 1, -1, -1):
            agent = self.orders[node, place]
            degree = roadmap.degree(pibt.now[agent])
            digit, digits = digits % (degree + 1), digits // (degree + 1)
            is_last = is_last and digit == degree
            choice = (digit + (nodes[node, _HASH] >> place % 24)) % (degree + 1)
            arc = WAIT if choice == degree else roadmap.forward.first_arc[pibt.now[agent]] + choice
            is_possible = is_possible and pibt.reserve(agent, arc)
        nodes[node, _CONSTRAINED] += int(is_last)
        nodes[node, _COMBINATION] = 0 if is_last else nodes[node, _COMBINATION] + 1
        return is_possible

    @inline
    def _node_for_successor(self, parent: int) -> int:
        node = unsigned(self.count)
        slot = self._slot_for(node)
        if self.explored[slot]:
            return (
                _ROOT if self.pibt.rng.below(_RESTART_ODDS) == 0 else unsigned(self.explored[slot])
            )
        self.explored[slot], self.nodes[node, _PARENT] = node, parent
        self.count = self.hashed = node + 1
        place = 0
        for earlier in range(len(self.farthest_first)):
            agent = unsigned(self.orders[unsigned(parent), earlier])
            if self.configurations[node, agent] != self.pibt.goal_of(agent):
                self.orders[node, unsigned(place)] = agent
                place += 1
        for arrived in self.farthest_first:
            if self.configurations[node, unsigned(arrived)] == self.pibt.goal_of(arrived):
                self.orders[node, unsigned(place)] = arrived
                place += 1
        return node

    @inline
    def _slot_for(self, node: int) -> int:
        """The slot that holds the same configuration, or the free one where it belongs."""
        rows, code, mask = self.configurations, 0, len(self.explored) - 1
        for agent in range(len(self.farthest_first)):
            code = unsigned((code + rows[node, agent]) * 0x2545F491)
            code ^= code >> 15
        self.nodes[node, _HASH] = code
        slot = code & mask
        while self.explored[slot] and not self._are_equal(node, self.explored[slot]):
            slot = slot + 1 & mask
        return slot

    @inline
    def _are_equal(self, node: int, other: int) -> bool:
        for agent in range(len(self.farthest_first)):
            if self.configurations[node, agent] != self.configurations[other, agent]:
                return False
        return True

    @inline
    def _unlink(self, node: int) -> None:
        nodes = self.nodes
        above, below = nodes[node, _ABOVE], nodes[node, _BELOW]
        if nodes[above, _BELOW] == node:
            nodes[above, _BELOW], nodes[below, _ABOVE] = below, above
        nodes[node, _ABOVE] = 0

    @inline
    def _push(self, node: int) -> None:
        self._unlink(node)
        nodes, top = self.nodes, self.nodes[0, _BELOW]
        nodes[node, _ABOVE], nodes[node, _BELOW] = 0, top
        nodes[top, _ABOVE], nodes[0, _BELOW] = node, node


@kernel(steps=lambda search, allowance: 30 * len(search.farthest_first) * min(allowance, 8))
def _advance(search: LaCAM, allowance: int) -> None:
    search.search(allowance)


def lacam(
    pibt: Pibt, starts: NDArray[np.int32], order: NDArray[np.int32], budget: Budget, **ending: Any
) -> tuple[Status, NDArray[np.int32]]:
    """How the search ended, and if it found a plan, each agent's vertex at each time.

    The tables must cover the starts. `ending` is `leader` and `near_enough`, or nothing.
    """
    rows, nodes = np.zeros((2, len(starts)), np.int32), np.zeros((2, 6), np.int64)
    explored = np.zeros(4, np.int32)
    search = LaCAM(
        pibt, Progress(), order, rows + starts, rows + order, nodes, explored, 2, **ending
    )
    nodes[0, [_ABOVE, _BELOW]] = _ROOT
    tables_bytes = pibt.tables.bytes_for(pibt.tables.roadmap, len(pibt.tables.goals))

    def make_room() -> bool:
        capacity = max(2 * len(search.nodes), _FIRST_CAPACITY)
        if not budget.allows_memory(tables_bytes + capacity * (10 * len(starts) + 80)):
            return False
        for name in ("configurations", "orders", "nodes"):
            old = getattr(search, name)
            new = np.zeros((capacity, old.shape[1]), old.dtype)
            for chunk in chunks(old.size):
                new.ravel()[chunk] = old.ravel()[chunk]
            setattr(search, name, new)
        search.explored, search.hashed = np.zeros(2 * capacity, np.int32), _ROOT
        return True

    status = Status.GAVE_UP
    if make_room():
        size = _MOVES_IN_A_SLICE // len(starts) + 1
        status = run_in_slices(
            lambda allowance: _advance(search, allowance), make_room, search.progress, budget, size
        )
    chain, node = [], search.progress.state
    while node:
        chain.append(node)
        node = search.nodes.item(node, _PARENT)
    return status, search.configurations[chain[::-1]]
