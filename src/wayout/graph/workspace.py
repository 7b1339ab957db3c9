"""The arrays that one search of a graph writes to. They are kept for the next search."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np

from wayout.graph.frontiers import Buckets, new_frontier
from wayout.graph.network import Network
from wayout.search.kernels.frontiers.deque import Deque
from wayout.search.kernels.nodes import ParentNodeStore

PATH_BUFFER_NODES = 1 << 14


class Side:
    """The node store and the frontiers of a search in one direction."""

    def __init__(self, network: Network) -> None:
        self.nodes = ParentNodeStore.empty(network.node_count, np.float64)
        self._frontiers: dict[Hashable, Any] = {}

    def frontier(self, buckets: Buckets | None) -> Any:
        """A bucket queue, or with None a heap."""
        if buckets not in self._frontiers:
            self._frontiers[buckets] = new_frontier(buckets)
        return self._frontiers[buckets]

    def frontier_of(self, kind: Any) -> Any:
        """The frontier that `kind.empty()` makes."""
        if kind not in self._frontiers:
            self._frontiers[kind] = kind.empty()
        return self._frontiers[kind]

    @cached_property
    def queue(self) -> Deque:
        return Deque.empty(newest_first=False)

    @cached_property
    def stack(self) -> Deque:
        return Deque.empty(newest_first=True)


class Workspace:
    """One thread's scratch space. Pages that no search touches take up no memory.

    Attributes:
        searches: For each method, a search record that can be aimed at any one goal.
    """

    def __init__(self, network: Network) -> None:
        self.network = network
        self.path_buffer = np.empty(PATH_BUFFER_NODES, np.int32)
        self.searches: dict[Hashable, Any] = {}

    @cached_property
    def forward(self) -> Side:
        return Side(self.network)

    @cached_property
    def backward(self) -> Side:
        return Side(self.network)
