"""A priority queue whose items are their own priorities: distinct node numbers."""

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, lowest_bit, record, unsigned

WORD_SHIFT = 5  # A word has 32 bits.
WORD_MASK = 31


@record
class BitsetQueue:
    """A bitset in three levels. A bit of an upper level says that a word below it is not zero.

    A push or a pop has no branch that depends on the items, and so is faster than a heap's. Until
    the queue is next empty, no number may be pushed that is below the last one popped.
    """

    bottom: NDArray[np.uint32]
    middle: NDArray[np.uint32]
    top: NDArray[np.uint32]
    size: int = 0
    first_word: int = 0  # Of the top level. Those before it are zero.

    @classmethod
    def for_numbers_below(cls, limit: int) -> "BitsetQueue":
        bottom, middle, top = (
            np.zeros((limit >> WORD_SHIFT * level) + 1, np.uint32) for level in (1, 2, 3)
        )
        return cls(bottom, middle, top)

    @inline
    def rewind(self) -> None:
        """Empty the queue, and allow any number again."""
        while self.size > 0:
            self.pop()
        self.first_word = 0

    @inline
    def push(self, number: int) -> None:
        low = unsigned(number) >> WORD_SHIFT
        mid = low >> WORD_SHIFT
        self.bottom[low] |= 1 << (number & WORD_MASK)
        self.middle[mid] |= 1 << (low & WORD_MASK)
        self.top[mid >> WORD_SHIFT] |= 1 << (mid & WORD_MASK)
        self.size += 1

    @inline
    def pop(self) -> int:
        """Remove the least number."""
        while self.top[unsigned(self.first_word)] == 0:
            self.first_word += 1
        high = unsigned(self.first_word)
        mid = unsigned((high << WORD_SHIFT) + lowest_bit(self.top[high]))
        low = unsigned((mid << WORD_SHIFT) + lowest_bit(self.middle[mid]))
        number = (low << WORD_SHIFT) + lowest_bit(self.bottom[low])
        # `word & (word - 1)` clears the lowest bit, and `word & (word - 0)` changes nothing.
        self.bottom[low] &= self.bottom[low] - 1
        self.middle[mid] &= self.middle[mid] - int(self.bottom[low] == 0)
        self.top[high] &= self.top[high] - int(self.middle[mid] == 0)
        self.size -= 1
        return unsigned(number)
