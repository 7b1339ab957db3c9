"""The arrays that one search writes to. They are kept, at their grown size, for the next."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np

from wayout.grid.board import Board
from wayout.grid.search.expander import expander_for
from wayout.grid.search.path_buffer import new_path_buffer
from wayout.grid.terrain import Terrain
from wayout.search.kernels.nodes import NodeStore, ParentNodeStore


class Workspace:
    """One thread's node stores and frontiers. Pages that no search touches take up no memory.

    Attributes:
        searches: For each method, a search record that can be aimed at any one goal.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.path_buffer = new_path_buffer()
        self.searches: dict[Hashable, Any] = {}
        self._parts: dict[Hashable, Any] = {}

    def nodes(self, cost_type: type, side: bool = False) -> NodeStore:
        """A bidirectional search has a second store and a second frontier, for its other `side`."""
        key = NodeStore, cost_type, side
        if key not in self._parts:
            self._parts[key] = NodeStore.empty(self.board.node_count, cost_type)
        return self._parts[key]  # type: ignore[no-any-return]

    @cached_property
    def nodes_with_parents(self) -> ParentNodeStore:
        nodes = ParentNodeStore.empty(self.board.costs.size, np.float64)
        nodes.costs = self.nodes(np.float64).costs  # Only one of the two is in use at a time.
        return nodes

    def frontier(self, kind: Any, *arguments: Any, side: bool = False) -> Any:
        """The frontier that `kind.empty(*arguments)` makes."""
        key = kind, arguments, side
        if key not in self._parts:
            self._parts[key] = kind.empty(*arguments)
        return self._parts[key]

    def expander(self, terrain: Terrain, side: bool = False, with_turns: bool = True) -> Any:
        key = "the link into each node", side
        if self.board.links and key not in self._parts:
            self._parts[key] = np.zeros(self.board.costs.size, np.uint32)
        return expander_for(self.board, terrain, self._parts.get(key), with_turns)


class WorkspacePool:
    """It holds as many workspaces as there have ever been searches running at once.

    A search that raises does not give its workspace back. Ctrl-C can stop an interpreted kernel at
    any line, which leaves the arrays inconsistent.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self._idle: list[Workspace] = []
        self.give_back = self._idle.append

    def borrow(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(self._board)

    def forget_searches(self) -> None:
        """Drop the search records, when the board or its index changes. None may be in use."""
        for workspace in self._idle:
            workspace.searches.clear()
