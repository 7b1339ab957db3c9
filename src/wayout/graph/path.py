"""A path through a graph."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.graph.names import Nodes, NodeSequence, nodes_at, nodes_of

NO_NODES = np.zeros(0, np.int32)


class GraphPath(NodeSequence):
    """An immutable sequence of the caller's own nodes, which are looked up only when asked for."""

    __slots__ = ("_nodes", "_numbers")

    def __init__(self, nodes: Nodes, numbers: NDArray[np.int32]) -> None:
        self._nodes, self._numbers = nodes, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return GraphPath(self._nodes, self._numbers[index])
        return self._nodes[self._numbers.item(operator.index(index))]

    def __iter__(self) -> Iterator[Any]:
        return iter(nodes_at(self._nodes, self._numbers))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(list(self), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds only the nodes that are on the path."""
        distinct, numbers = np.unique(self._numbers, return_inverse=True)
        return GraphPath, (nodes_of(nodes_at(self._nodes, distinct)), numbers.astype(np.int32))
