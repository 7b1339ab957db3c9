"""Making a search's arrays larger."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

_CHUNK = 1 << 21  # Arrays are copied and rehashed in pieces, so that Ctrl-C is never kept waiting.


def chunks(length: int) -> Iterator[slice]:
    return (slice(first, min(first + _CHUNK, length)) for first in range(0, length, _CHUNK))


def enlarged(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A copy with zeros after it."""
    larger = np.zeros(length, array.dtype)
    for chunk in chunks(len(array)):
        larger[chunk] = array[chunk]
    return larger


def doubled(array: NDArray[Any]) -> NDArray[Any]:
    return enlarged(array, 2 * len(array))
