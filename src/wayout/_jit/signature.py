"""Derives the types of a kernel's arguments from their values."""

import ctypes
import dataclasses
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from wayout._jit.markers import MixedArray, is_record

POINTER_BYTES = ctypes.sizeof(ctypes.c_void_p)


class Number(NamedTuple):
    kind: type  # `int`, `float` or `bool`.
    cls: type | None  # The class that the value must have, or None if `kind` was declared.


class Array(NamedTuple):
    dtype: str  # NumPy's one-letter code.
    ndim: int


class Mixed(NamedTuple):
    dtypes: str = "Bfd"  # Any of these.


class Tuple(NamedTuple):
    items: tuple["ArgumentType", ...]


class Field(NamedTuple):
    name: str
    offset: int  # Where a Python object of the record's class keeps it, in bytes.
    type: "ArgumentType"


class Record(NamedTuple):
    cls: type
    number: int  # A record that is reached twice has the same number in both places.
    fields: tuple[Field, ...]


ArgumentType = Number | Array | Mixed | Tuple | Record
Signature = tuple[ArgumentType, ...]


def signature_of(source: Callable[..., Any], args: tuple[Any, ...]) -> Signature:
    """The type of each argument. Calls that have equal signatures share their machine code."""
    records: dict[int, Record] = {}  # By `id`, so that this keeps no array alive.

    def type_of(value: Any, declared: object, name: str) -> ArgumentType:
        if declared in (int, float, bool):
            return Number(declared, None)
        if declared is MixedArray:
            return Mixed()
        if is_record(value):
            if id(value) not in records:
                fields = tuple(
                    Field(field, offset, type_of(getattr(value, field), annotation, field))
                    for field, offset, annotation in _slots_of(value.__class__)
                )
                records[id(value)] = Record(type(value), len(records), fields)
            return records[id(value)]
        if type(value) is tuple:
            return Tuple(tuple(type_of(item, None, name) for item in value))
        if type(value) is np.ndarray and value.flags.c_contiguous and value.dtype.isnative:
            return Array(value.dtype.char, value.ndim)
        for kind, numpy_kind in ((bool, np.bool_), (int, np.integer), (float, np.floating)):
            if isinstance(value, (kind, numpy_kind)):
                return Number(kind, type(value))
        raise TypeError(
            f"the kernel {source.__qualname__} cannot take a {type(value).__name__} as {name}; "
            "pass a number, a C-contiguous array, a tuple or a record"
        )

    names = source.__code__.co_varnames[: source.__code__.co_argcount]
    return tuple(
        type_of(value, source.__annotations__.get(name), name)
        for name, value in zip(names, args, strict=True)
    )


def walk(types: tuple[ArgumentType, ...]) -> Iterator[ArgumentType]:
    """Each of these types, followed by its parts."""
    for each in types:
        yield each
        if isinstance(each, Tuple):
            yield from walk(each.items)
        elif isinstance(each, Record):
            yield from walk(tuple(field.type for field in each.fields))


def constants_of(signature: Signature) -> tuple[object, ...]:
    """The Python objects that a variant refers to.

    Their addresses differ from one process to the next, so they cannot be in cached machine code.
    A variant is given this tuple when it is loaded, and finds each object by its position.
    """
    classes = (part.cls for part in walk(signature) if isinstance(part, Number | Record))
    return None, NotImplemented, IndexError, tuple, np.ndarray, *dict.fromkeys(classes)


@cache
def _slots_of(cls: Any) -> list[tuple[str, int, object]]:
    """Each field's name, offset and annotation. An offset is found by looking for a known value."""
    slots = []
    for field in dataclasses.fields(cls):
        blank, marker = object.__new__(cls), object()
        setattr(blank, field.name, marker)
        words = (ctypes.c_size_t * (cls.__basicsize__ // POINTER_BYTES)).from_address(id(blank))
        slots.append((field.name, list(words).index(id(marker)) * POINTER_BYTES, field.type))
    return slots
