"""The caller's nodes, and the numbers by which kernels know them."""

import operator
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief

ABSENT = -1

_SHOWN = 12


class NodeSequence(Sequence[Any]):
    """An immutable sequence of a caller's nodes. It equals a list or a tuple of the same nodes."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, NodeSequence | list | tuple):
            return list(self) == list(other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        name = type(self).__name__
        if len(self) <= _SHOWN:
            return f"{name}({list(self)})"
        ends = f"{self[0]!r}, {self[1]!r}, ..., {self[-2]!r}, {self[-1]!r}"
        return f"{name}([{ends}], {len(self)} nodes)"


class Nodes(NodeSequence):
    """A graph's nodes. A node's position in the sequence is its number."""

    def __init__(self, nodes: Sequence[Hashable]) -> None:
        self._nodes: Any = nodes

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {node: number for number, node in enumerate(self._nodes)}

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, index: Any) -> Any:
        return self._nodes[index]

    def __iter__(self) -> Iterator[Any]:
        yield from self._nodes

    def __contains__(self, node: object) -> bool:
        return self._find(node) != ABSENT

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._nodes,)

    def _find(self, node: Any) -> int:
        try:
            return self._numbers.get(node, ABSENT)
        except TypeError:
            return ABSENT

    def index(self, node: Any, *bounds: Any) -> int:
        """The node's number."""
        return super().index(node, *bounds) if bounds else number_of(self, node, "node")


class IntegerNodes(Nodes):
    """Nodes that are integers in ascending order. They are kept in an array, with no dict."""

    def __getitem__(self, index: Any) -> Any:
        return self._nodes[index].tolist()

    def __iter__(self) -> Iterator[Any]:
        yield from self._nodes.tolist()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._nodes, dtype)

    def _find(self, node: Any) -> int:
        nodes = self._nodes
        with suppress(TypeError, ValueError, OverflowError, IndexError):
            if type(node) is not int:
                # As in a dict, 2.0 is the same key as 2.
                node = int(node) if hash(node) == hash(int(node)) else operator.index(node)
            number = node - nodes.item(0)  # This is right if there are no gaps.
            if not (0 <= number < len(nodes) and nodes.item(number) == node):
                number = int(nodes.searchsorted(np.int64(node)))
            if nodes.item(number) == node:
                return int(number)
        return ABSENT


def nodes_of(nodes: Any) -> Nodes:
    """Wrap a range, an array of integers or a list of distinct hashables, keeping their order."""
    if isinstance(nodes, Nodes):
        return nodes
    if isinstance(nodes, range):
        nodes = np.arange(nodes.start, nodes.stop, nodes.step, dtype=np.int64)
    elif not isinstance(nodes, np.ndarray) and set(map(type, nodes)) == {int}:
        with suppress(OverflowError):
            nodes = np.array(nodes, np.int64)
    if not isinstance(nodes, np.ndarray):
        return Nodes(tuple(nodes))
    if np.can_cast(nodes.dtype, np.int64) and (nodes[1:] > nodes[:-1]).all():
        return IntegerNodes(nodes.astype(np.int64))  # type: ignore[arg-type]
    return Nodes(tuple(nodes.tolist()))


def number_of(nodes: Nodes, node: Any, role: str) -> int:
    """A node's number. If the graph has no such node, the error calls it the `role`."""
    number = nodes._find(node)
    if number == ABSENT:
        raise InputError(
            f"the {role} {brief(node)} is not a node of the graph; {_hint(nodes, node, role)}"
        )
    return number


def numbers_of(nodes: Nodes, given: Any) -> NDArray[np.int64] | None:
    """The numbers of a whole array of integer nodes at once. None if they must go one by one."""
    if isinstance(nodes, IntegerNodes) and len(nodes):
        with suppress(ValueError, TypeError):
            wanted, known = np.asarray(given), nodes._nodes
            if wanted.dtype.kind in "iu" and np.can_cast(wanted.dtype, np.int64):
                has_gaps = known.item(-1) - known.item(0) >= len(known)
                numbers = known.searchsorted(wanted) if has_gaps else wanted - known[:1]
                if (known.take(numbers, mode="clip") == wanted).all():
                    return np.ascontiguousarray(numbers, np.int64)
    return None


def nodes_at(nodes: Nodes, numbers: NDArray[Any]) -> list[Any]:
    if isinstance(nodes, IntegerNodes):
        return nodes._nodes[numbers].tolist()  # type: ignore[no-any-return]
    return list(map(nodes._nodes.__getitem__, numbers.tolist()))


def _hint(nodes: Nodes, node: Any, role: str) -> str:
    for respell in (str, int, tuple):
        with suppress(TypeError, ValueError, OverflowError):
            if not isinstance(node, float) and respell(node) in nodes:
                return f"it has {brief(respell(node))}, which is of another type"
    if isinstance(node, list | set) and role == "goal":
        return "pass several nodes as goals"
    if not nodes:
        return "it has no nodes"
    return f"its nodes are {', '.join(map(brief, nodes[:3]))}{', ...' * (len(nodes) > 3)}"
