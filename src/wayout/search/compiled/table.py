"""A hash table that numbers states in the order in which they are first seen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, prefetch, record, unsigned

ABSENT = -1
MOST_SLOTS = 1 << 32

_GOLDEN = np.uint64(0x9E37_79B9_7F4A_7C15)  # 2**64 over the golden ratio.
_HALF = np.uint64(32)
_LOOK_AHEAD = 16


def capacity_of(slots: int) -> int:
    """How many states a table of this many slots may hold. In a fuller one, probes get long."""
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


@record
class StateTable:
    """Open addressing with linear probing. A state's number is its *node*.

    A slot is 0, or its node plus one in the low bits and the rest of the state's hash above them.
    So a probe seldom reads a state's words unless they match.
    """

    words: NDArray[Any]  # Each node's state, one after another.
    slots: NDArray[Any]  # The length is a power of two.
    width: int
    size: int = 0

    needs_machine_code = True  # Its hash relies on 64-bit overflow.

    @classmethod
    def empty(cls, width: int, slots: int) -> "StateTable":
        words = np.empty(capacity_of(slots) * width, np.int64)
        return cls(words, np.zeros(slots, np.uint32), width)

    def rows(self) -> NDArray[np.int64]:
        """The states as a 2-D array, with a row for each node."""
        return self.words[: self.size * self.width].reshape(-1, self.width)

    @inline
    def has_room(self, count: int) -> bool:
        return (self.size + count) * self.width <= len(self.words)

    @inline
    def hash_of(self, words: NDArray[Any], row: int) -> int:
        """32 well-mixed bits."""
        mixed = np.uint64(0)
        for at in range(row * self.width, (row + 1) * self.width):
            mixed = (mixed ^ np.uint64(words[np.uint64(at)])) * _GOLDEN
            mixed ^= mixed >> _HALF
        return unsigned(np.int64((mixed * _GOLDEN) >> _HALF))  # type: ignore[arg-type]

    @inline
    def prefetch_slot(self, hashed: int) -> None:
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
        node = unsigned(self.size)
        self.size = node + 1
        self.fill(slot, node, hashed)
        copy_row(self.words, node, words, row, self.width)
        return node

    @inline
    def add(self, words: NDArray[Any], row: int, hashed: int) -> int:
        """The state's node. If the state is new it is added, and there must be room for it."""
        slot = self.probe(words, row, hashed)
        node = self.node_in(slot)
        return self.add_at(slot, words, row, hashed) if node == ABSENT else node

    @inline
    def find(self, words: NDArray[Any], row: int) -> int:
        """The state's node, or `ABSENT`."""
        return self.node_in(self.probe(words, row, self.hash_of(words, row)))


@kernel
def add_states(table: StateTable, words: NDArray[Any]) -> None:
    """Add each of these states that is new. There must be room."""
    for row in range(len(words) // table.width):
        table.add(words, row, table.hash_of(words, row))


@kernel
def find_state(table: StateTable, words: NDArray[Any]) -> int:
    """One state's node, or `ABSENT`."""
    return table.find(words, 0)


@kernel
def rehash(table: StateTable, first: int, last: int) -> None:
    """Give slots to a range of nodes whose words are already in place."""
    for node in range(first, last):
        if node + _LOOK_AHEAD < last:
            table.prefetch_slot(table.hash_of(table.words, node + _LOOK_AHEAD))
        hashed = table.hash_of(table.words, node)
        table.fill(table.probe(table.words, node, hashed), node, hashed)
