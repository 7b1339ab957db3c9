"""Runs a kernel's source as plain Python."""

from collections.abc import Callable
from typing import Any, TypeVar

from wayout._jit.markers import is_record

R = TypeVar("R")


def interpret(source: Callable[..., R], args: tuple[Any, ...]) -> R:
    """Call `source` with each array replaced by a memoryview, whose items are Python numbers.

    NumPy's scalars are slower, and they overflow where compiled arithmetic widens. Records are
    copied for this, since other threads may be reading them, and changed numbers are copied back.
    """
    copies: dict[Any, Any] = {}
    numbers: list[tuple[Any, str, Any]] = []
    result = source(*[_converted(value, copies, numbers) for value in args])
    for original, name, before in numbers:
        if (after := getattr(copies[original], name)) is not before:
            setattr(original, name, after)
    return result


def _converted(value: Any, copies: dict[Any, Any], numbers: list[tuple[Any, str, Any]]) -> Any:
    """It adds each record to `copies`, and each number field with its first value to `numbers`."""
    if not is_record(value):
        return memoryview(value) if getattr(value, "ndim", 0) else value
    if value not in copies:
        copies[value] = copy = object.__new__(type(value))
        for name in value.__dataclass_fields__:
            field = getattr(value, name)
            setattr(copy, name, replacement := _converted(field, copies, numbers))
            if replacement is field:
                numbers.append((value, name, field))
    return copies[value]
