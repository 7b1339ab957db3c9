"""A captured list in a form that machine code can hold, since it cannot share a Python list."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

LONGEST_TUPLE = 256
_MOST_NUMBERS_IN_A_TUPLE = 64  # Indexing a tuple is a chain of tests, so a table must be an array.


def as_constant(value: Any) -> Any:
    """A tuple or an array for a list. What cannot be either comes back as a list."""
    if type(value) not in (list, tuple):
        return value
    is_short = len(value) <= LONGEST_TUPLE
    # Tuples stay tuples where they can, because they may become parts of states.
    if is_short and (type(value) is tuple or any(isinstance(part, tuple) for part in value)):
        return tuple(map(as_constant, value))
    array = _exact_array(value)
    if array is not None:
        is_alike = len(set(map(type, _leaves(value)))) == 1
        is_small = array.ndim == 1 and array.size <= _MOST_NUMBERS_IN_A_TUPLE
        return tuple(value) if is_alike and is_small else array
    if not is_short:
        return list(value)
    return _ragged_rows(value) or tuple(map(as_constant, value))


def has_new_array(constant: Any, original: Any) -> bool:
    """Whether `as_constant` made an array of any part of `original`."""
    if isinstance(constant, tuple):
        return any(map(has_new_array, constant, original))
    return isinstance(constant, np.ndarray) and constant is not original


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for part in value:
            yield from _leaves(part)
    else:
        yield value


def _exact_array(value: Any) -> Any:
    """The numbers as an array, or None if they are ragged, not numbers, or would be rounded."""
    with suppress(ValueError):
        array = np.array(value) if len(value) else np.zeros(0, np.int64)
        if array.dtype.kind == "f":
            numbers = (leaf for leaf in _leaves(value) if isinstance(leaf, int))
            return array if all(abs(number) <= 2**53 for number in numbers) else None
        if array.dtype.kind in "biu":
            return array
    return None


def _ragged_rows(rows: list[Any]) -> tuple[Any, ...] | None:
    """Lists of different lengths as arrays of one type, so that a variable can index them."""
    if not all(isinstance(row, list) for row in rows):
        return None
    joined = _exact_array([item for row in rows for item in row])
    if joined is None:
        return None
    return tuple(np.split(joined, np.cumsum([len(row) for row in rows[:-1]])))
