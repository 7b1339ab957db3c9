"""Members of an `Enum`. A member is its position in its class. An `IntEnum`'s is just an int."""

import enum
import operator
from typing import Any

import numpy as np
from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.errors import Unsupported
from wayout.search.compiled.translation.overloads import (
    FIRST,
    intrinsic,
    overload,
    resolve,
    static,
)
from wayout.search.compiled.translation.value_types import Constant, EnumMember, Type
from wayout.search.compiled.values.comparisons import compare
from wayout.search.compiled.values.functions import captured, loading
from wayout.search.compiled.values.sequences import item_at


def _is_enum_class(kind: Type) -> bool:
    return isinstance(kind, Constant) and isinstance(kind.value, enum.EnumType)


@static
def _members_of(cls: Any) -> Any:
    return tuple(cls)


@intrinsic(op.attribute, Constant, EnumMember, order=FIRST)
def _name_or_value(name: Constant, member: EnumMember) -> Any:
    if name.value not in ("name", "value"):
        return None
    column = [getattr(each, name.value) for each in member.cls]
    table = loading(captured(Constant([column]), "item", 0))
    found = resolve(_entry_for, table.result, member)
    return found.result, lambda code, _, value: found.emit(code, table.emit(code), value)


@intrinsic(op.attribute, Constant, types.Integer, order=FIRST)
def _attribute_of_int_enum(name: Constant, number: Type) -> Any:
    if name.value == "value":
        return number, lambda code, _, value: value
    if hasattr(int, name.value) or hasattr(np.int64, name.value):
        return None
    raise Unsupported(
        f"an int has no .{name.value}", "if it is a member of an IntEnum, use a plain Enum"
    )


def _entry_for(table: Any, member: Any) -> Any:
    return item_at(table, member.position)


@overload(op.iterate, _is_enum_class)
def _iterate(cls: Any) -> Any:
    return op.iterate(_members_of(cls))


@overload(len, _is_enum_class)
def _count(cls: Any) -> int:
    return len(_members_of(cls))


@overload(op.call, _is_enum_class, order=FIRST)
def _member_with_value(cls: Any, value: Any) -> Any:
    for member in cls:
        if _value_of(member) == value:
            return member
    raise ValueError


_value_of: Any = op.Generic("an enum's value")
overload(_value_of, EnumMember)(lambda member: member.value)
overload(_value_of)(lambda number: number)


@intrinsic(operator.eq, EnumMember, EnumMember)
def _equal(a: EnumMember, b: EnumMember) -> Any:
    return resolve(_have_one_position, a, b) if a == b else None


def _have_one_position(a: Any, b: Any) -> Any:
    return a.position == b.position


@overload(compare, EnumMember, EnumMember)
def _compare(a: Any, b: Any) -> Any:
    return a.position - b.position
