"""Small operations for kernels, in plain Python. `intrinsics` has their machine instructions."""

import operator
from typing import Any

LANES = 32  # This many 16-bit numbers fill a cache line.


def unsigned(index: int) -> int:
    """Show the compiler that an index is not negative, so that it leaves out the wrap-around test.

    The index must be less than 2**32.
    """
    return index & 0xFFFF_FFFF


def unlikely(condition: Any) -> bool:
    """Tell the compiler that a condition is seldom true, so it optimises for the other case."""
    return bool(condition)


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit. Compiled, it is one instruction."""
    return (bits & -bits).bit_length() - 1


def int_at(array: Any, index: int) -> int:
    """An item of a `MixedArray` as an int. Compiled, a byte does not go by way of a float."""
    return int(array[index])


def prefetch(array: Any, index: int) -> None:
    """Compiled, this starts to bring an item into the cache and does not wait for it."""


def max_difference(a: Any, a_index: int, b: Any, b_index: int) -> int:
    """The largest of `a[a_index + i] - b[b_index + i]` over `LANES` uint16s, or 0 if that is more.

    Compiled, it is a few vector instructions.
    """
    differences = map(operator.sub, a[a_index : a_index + LANES], b[b_index : b_index + LANES])
    return int(max(0, *differences))
