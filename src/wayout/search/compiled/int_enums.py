"""Turns ints in states back into the members of an `IntEnum`, which machine code holds as ints."""

from collections.abc import Callable
from enum import Enum
from itertools import chain
from typing import Any

from wayout.search.compiled.translation.tables import field_names
from wayout.search.compiled.translation.value_types import (
    INT,
    FixedTuple,
    Record,
    Set,
    Span,
    Type,
    without_none,
)

Restorer = Callable[[Any], Any]


def restorer_for(kind: Type, examples: list[Any]) -> Restorer | None:
    """A function that puts members where the examples have them. None if they have none."""
    restore = _restorer(without_none(kind), [each for each in examples if each is not None])
    return restore and (lambda value: None if value is None else restore(value))


def _restorer(kind: Type, examples: list[Any]) -> Restorer | None:
    if kind == INT:
        classes = {type(each) for each in examples if isinstance(each, Enum)}
        return _member_finder(*classes) if len(classes) == 1 else None
    if isinstance(kind, Span | Set):
        item = restorer_for(kind.item, list(chain.from_iterable(examples)))
        return item and (lambda items: type(items)(map(item, items)))
    if isinstance(kind, FixedTuple):
        parts = [
            restorer_for(part, [each[at] for each in examples]) for at, part in enumerate(kind)
        ]
        if any(parts):
            return lambda values: tuple(
                part(value) if part else value for part, value in zip(parts, values, strict=True)
            )
    if isinstance(kind, Record):
        names = field_names(kind.cls) or ()

        def fields(record: Any) -> Any:
            return record if kind.is_tuple else [getattr(record, name) for name in names]

        if restore := _restorer(kind.parts, list(map(fields, examples))):
            return lambda record: kind.cls(**dict(zip(names, restore(fields(record)), strict=True)))
    return None


def _member_finder(cls: Any) -> Restorer:
    def member(number: int) -> Any:
        try:
            found = cls(number)
        except ValueError:
            return number
        return found if found == number else number

    return member
