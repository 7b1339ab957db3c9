"""What a finished Dijkstra search of a compiled space can tell."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.search.cheapest import Junctions
from wayout.search.fields import Distances
from wayout.search.machine.exploring import EXPANDED, appraise, list_tight_moves
from wayout.search.machine.store import TRACED_SLICE, Exploration
from wayout.search.machine.table import ABSENT
from wayout.search.space import State


class MachineDistances(Distances):
    """Every node in the table of a search with no goal was reached."""

    def __init__(self, search: Exploration) -> None:
        self._search = search
        self._layout = search.program.layout

    def _node_of(self, state: State) -> int:
        words = self._layout.words_of(state)
        return ABSENT if words is None else self._search.node_of(np.array(words, np.int64))

    def __getitem__(self, state: State) -> float:
        node = self._node_of(state)
        return (
            math.inf
            if node == ABSENT
            else self._search.program.as_cost(self._search.tree.cost_to[node])
        )

    def __iter__(self) -> Iterator[State]:
        rows = self._search.table.rows()
        for first in range(0, len(rows), TRACED_SLICE):
            yield from self._layout.states_of(rows[first : first + TRACED_SLICE])

    def __len__(self) -> int:
        return int(self._search.table.size[0])

    def path(self, state: State) -> Sequence[State]:
        node = self._node_of(state)
        return () if node == ABSENT else tuple(self._search.path_to(node))

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        rows = self._search.table.rows()
        states = rows if isinstance(self._layout.blank, tuple) else rows[:, 0]
        return states.copy(), self._search.tree.cost_to[: len(rows)].copy()


def junctions_of(search: Exploration, cost: float, tolerance: float) -> Junctions:
    """The junctions of a search that has settled every state within `cost`."""
    problem, table, tree = search.problem, search.table, search.tree
    settled = np.flatnonzero(tree.stages == EXPANDED)
    buffer = np.empty((TRACED_SLICE + len(problem.costs), 2), np.int64)
    pieces, done = [], 0
    while done < len(settled):
        if search.budget.is_late():
            raise search.budget.error()
        nodes, written = list_tight_moves(
            problem, table, tree, settled[done : done + TRACED_SLICE], tolerance, buffer
        )
        pieces.append(buffer[:written].copy())
        done += nodes
    pairs = np.concatenate(pieces)
    came_from = pairs[np.argsort(pairs[:, 0], kind="stable"), 1]
    ends = np.concatenate([[0], np.cumsum(np.bincount(pairs[:, 0], minlength=len(tree.stages)))])

    # No goal costs less than `cost`, so only the dearest nodes can be goals.
    dearest = settled[tree.cost_to[settled] >= cost]
    is_goal = np.empty(len(dearest))
    appraise(search.program.problem, table, dearest, is_goal)
    rows = table.rows()
    if (is_goal < 0).any():
        search.program.raise_user_error(rows[dearest[is_goal.argmin()]])
    return Junctions(
        search.program.as_cost(cost),
        start=int(search.starts[0]),
        goals=dearest[is_goal > 0].tolist(),
        before=lambda node: came_from[ends[node] : ends[node + 1]].tolist(),
        state_of=lambda node: search.program.layout.states_of(rows[node : node + 1])[0],
    )
