"""A hash table that numbers states in the order in which they are first seen."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.search.machine.calls import prefetch

ABSENT = -1
MOST_SLOTS = 1 << 32

_GOLDEN = np.uint64(0x9E37_79B9_7F4A_7C15)  # 2**64 over the golden ratio.
_HALF = np.uint64(32)
_LOOK_AHEAD = 16


def capacity_of(slots: int) -> int:
    """How many states a table of this many slots may hold. Fuller, probes grow long."""
    return slots // 4 * 3


@inline
def copy_row(to: NDArray[Any], to_row: int, words: NDArray[Any], row: int, width: int) -> None:
    for part in range(width):
        to[np.uint64(to_row * width + part)] = words[np.uint64(row * width + part)]


@inline
def rows_match(a: NDArray[Any], a_row: int, b: NDArray[Any], b_row: int, width: int) -> bool:
    for part in range(width):
        if a[np.uint64(a_row * width + part)] != b[np.uint64(b_row * width + part)]:
            return False
    return True


class Table(NamedTuple):
    """Open addressing with linear probing. A state's number is its *node*.

    A slot is 0, or its node plus one in the low bits and the rest of the state's hash above them.
    So a probe seldom reads a state's words unless they match.
    """

    words: NDArray[Any]  # Each node's state, one after another.
    slots: NDArray[Any]  # The length is a power of two.
    size: NDArray[Any]  # One item.
    width: int

    @classmethod
    def empty(cls, width: int, slots: int) -> "Table":
        words = np.empty(capacity_of(slots) * width, np.int64)
        return cls(words, np.zeros(slots, np.uint32), np.zeros(1, np.int64), width)

    def rows(self) -> NDArray[np.int64]:
        """The states as a 2-D array, with a row for each node."""
        return self.words[: self.size[0] * self.width].reshape(-1, self.width)

    @inline
    def can_take(self, count: int) -> Any:
        return (self.size[0] + count) * self.width <= len(self.words)

    @inline
    def hash_of(self, words: NDArray[Any], row: int) -> int:
        """32 well-mixed bits."""
        mixed = np.uint64(0)
        for at in range(row * self.width, (row + 1) * self.width):
            mixed = (mixed ^ np.uint64(words[np.uint64(at)])) * _GOLDEN
            mixed ^= mixed >> _HALF
        return unsigned(np.int64((mixed * _GOLDEN) >> _HALF))  # type: ignore[arg-type]

    @inline
    def warm(self, hashed: int) -> None:
        prefetch(self.slots, hashed & (len(self.slots) - 1))

    @inline
    def probe(self, words: NDArray[Any], row: int, hashed: int) -> int:
        """The slot that holds the state, or else the empty one where it belongs."""
        mask = unsigned(len(self.slots) - 1)
        slot = hashed & mask
        while self.slots[slot] != 0:
            has_tag = self.slots[slot] ^ hashed <= mask
            if has_tag and rows_match(self.words, self.node_in(slot), words, row, self.width):
                break
            slot = (slot + 1) & mask
        return slot

    @inline
    def node_in(self, slot: int) -> int:
        """The node in a slot, or `ABSENT`."""
        return unsigned(self.slots[slot] & (len(self.slots) - 1)) - 1

    @inline
    def fill(self, slot: int, node: int, hashed: int) -> None:
        self.slots[slot] = (hashed & ~(len(self.slots) - 1)) | (node + 1)

    @inline
    def add_at(self, slot: int, words: NDArray[Any], row: int, hashed: int) -> int:
        """Put a new state in its empty slot, and return its node."""
        node = unsigned(self.size[0])
        self.size[0] = node + 1
        self.fill(slot, node, hashed)
        copy_row(self.words, node, words, row, self.width)
        return node


@kernel
def add_states(table: Table, words: NDArray[Any]) -> None:
    """Add each of these states that is new. There must be room."""
    for row in range(len(words) // table.width):
        hashed = table.hash_of(words, row)
        slot = table.probe(words, row, hashed)
        if table.node_in(slot) == ABSENT:
            table.add_at(slot, words, row, hashed)


@kernel
def find_state(table: Table, words: NDArray[Any]) -> int:
    """One state's node, or `ABSENT`."""
    return table.node_in(table.probe(words, 0, table.hash_of(words, 0)))


@kernel
def rehash(table: Table, first: int, last: int) -> None:
    """Give slots to a range of nodes whose words are already in place."""
    for node in range(first, last):
        if node + _LOOK_AHEAD < last:
            table.warm(table.hash_of(table.words, node + _LOOK_AHEAD))
        hashed = table.hash_of(table.words, node)
        table.fill(table.probe(table.words, node, hashed), node, hashed)
