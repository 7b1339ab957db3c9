"""What a finished Dijkstra search of a compiled space can tell."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.search.compiled.expander import evaluate, list_tight_moves
from wayout.search.compiled.store import CompiledSearch
from wayout.search.compiled.table import ABSENT
from wayout.search.compiled.translation.value_types import BOOL, INT
from wayout.search.distances import Distances
from wayout.search.kernels.slices import TRACED_SLICE
from wayout.search.shortest_paths import ShortestPathDAG
from wayout.search.space import State


class CompiledDistances(Distances):
    """Every node in the table of a search with no goal was reached."""

    def __init__(self, search: CompiledSearch, has_whole_initial_costs: bool) -> None:
        self._search = search
        self._as_cost = search.program.as_cost if has_whole_initial_costs else float
        self._layout = search.program.layout

    def _node_of(self, state: State) -> int:
        words = self._layout.words_of(state)
        return ABSENT if words is None else self._search.node_of(np.array(words, np.int64))

    def __getitem__(self, state: State) -> float:
        node = self._node_of(state)
        return math.inf if node == ABSENT else self._as_cost(self._search.nodes.costs[node])

    def __iter__(self) -> Iterator[State]:
        rows = self._search.table.rows()
        for first in range(0, len(rows), TRACED_SLICE):
            yield from self._layout.states_of(rows[first : first + TRACED_SLICE])

    def __len__(self) -> int:
        return self._search.table.size

    def path(self, state: State) -> Sequence[State]:
        node = self._node_of(state)
        return () if node == ABSENT else tuple(self._search.path_to(node))

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        rows = self._search.table.rows()
        if not self._layout.is_fixed_size:
            return super().arrays()
        states = rows[:, 0] if self._layout.kind in (INT, BOOL) else rows
        return states.copy(), self._search.nodes.costs[: len(rows)].copy()


def dag_of(search: CompiledSearch, cost: float, tolerance: float) -> ShortestPathDAG:
    """The cheapest paths, from a search that has closed every state within `cost`."""
    functions, table, nodes = search.program.functions, search.table, search.nodes
    closed = search.closed_in(nodes)
    buffer = np.empty((TRACED_SLICE + len(functions.costs), 2), np.int64)
    pieces, done = [], 0
    while done < len(closed):
        if search.budget.is_late():
            raise search.budget.error()
        count, written = list_tight_moves(
            search.expander, nodes, closed[done : done + TRACED_SLICE], tolerance, buffer
        )
        pieces.append(buffer[:written].copy())
        done += count
    pairs = np.concatenate(pieces)
    parents = pairs[np.argsort(pairs[:, 0], kind="stable"), 1]
    ends = np.concatenate([[0], np.cumsum(np.bincount(pairs[:, 0], minlength=table.size))])

    # No goal costs less than `cost`, so only the costliest nodes can be goals.
    costliest = closed[nodes.costs[closed] >= cost]
    is_goal = np.empty(len(costliest))
    evaluate(functions, table.words, costliest, is_goal)
    rows = table.rows()
    if (is_goal < 0).any():
        search.program.raise_user_error(rows[costliest[is_goal.argmin()]])
    return ShortestPathDAG(
        search.program.as_cost(cost),
        start=int(search.starts[0]),
        goals=costliest[is_goal > 0].tolist(),
        predecessors=lambda node: parents[ends[node] : ends[node + 1]].tolist(),
        state_of=lambda node: search.program.layout.states_of(rows[node : node + 1])[0],
    )
