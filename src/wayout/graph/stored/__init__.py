"""An index as named arrays for a file, and the checks that make it safe to use again.

Kernels do not check indexes, so nothing that is read back is trusted. Only what is slow to find is
stored. The rest is worked out again from the map, and so cannot disagree with it.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from numpy.typing import DTypeLike, NDArray

# Raise this whenever the arrays of a grid's or a graph's index change in name, type or meaning.
INDEX_VERSION = 1

Arrays = dict[str, NDArray[Any]]


class StoredArrays(Protocol):
    """The arrays of an index in a file."""

    def __contains__(self, name: str) -> bool: ...

    def read(self, name: str, dtype: DTypeLike, shape: Sequence[int | None]) -> NDArray[Any]:
        """An array of this type and shape, aligned to a cache line. None stands for any length."""


class InvalidIndexError(Exception):
    """A stored index is not one that `prepare` could have built for its map."""


def require(holds: Any, problem: str) -> None:
    if not holds:
        raise InvalidIndexError(problem)
