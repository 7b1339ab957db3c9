"""Truth, identity, equality, order and hashing, for values that are made of other values.

Values that are equal in Python are equal here and have the same hash, whatever their types here:
`1` and `1.0`, or a fixed tuple and a `Span`.
"""

import operator
from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.errors import Unsupported
from wayout.search.compiled.translation.overloads import (
    ANY,
    FIRST,
    LAST,
    constant,
    intrinsic,
    overload,
    primitive,
    resolve,
    static,
)
from wayout.search.compiled.translation.tables import is_generated
from wayout.search.compiled.translation.value_types import (
    BOOL,
    NONE,
    CachedFunction,
    Constant,
    Dict,
    EnumMember,
    FixedTuple,
    Function,
    FunctionChoice,
    List,
    Mixed,
    Record,
    Set,
    Str,
    Type,
    describe,
    parts_of,
    without_none,
)
from wayout.search.compiled.values.memory import read_character
from wayout.search.compiled.values.numbers import NUMBER, REAL, WHOLE, shift_in_zeros
from wayout.search.compiled.values.sequences import TUPLE, item_at
from wayout.search.compiled.values.tuples import each, first_true

_ODD_MULTIPLIER = 0x2545F4914F6CDD1D
_FAMILIES = (NUMBER, Str, TUPLE, List, Set, Dict, Record, EnumMember)  # None equals another's.

compare: Any = op.Generic("order")  # a, b. Below 0 if a is first, and above 0 if b is.
_digest: Any = op.Generic("a hash")  # value. Its high bits are not yet well mixed.


@overload(bool, types.Optional)
def _truth_of_optional(value: Any) -> bool:
    return value is not None and bool(present(value))


@overload(bool, Mixed)
def _truth_of_mixed(value: Any) -> Any:
    return value.truth


@intrinsic(bool, (types.NoneType, Function, CachedFunction, FunctionChoice, EnumMember))
def _fixed_truth(value: Type) -> Any:
    return constant(value != NONE)


@intrinsic(bool)
def _false() -> Any:
    return constant(False)


@primitive
def present(value: Type) -> Any:
    """What an Optional holds. It must not be None."""
    if isinstance(value, types.Optional):
        return value.type, lambda code, given: code.part(given, 0)
    kind = without_none(value)
    return kind, lambda code, given: given if kind == value else code.blank(kind)


@intrinsic(operator.is_, ANY, types.NoneType)
def _is_none(value: Type, none: Type) -> Any:
    if isinstance(value, types.Optional):
        return BOOL, lambda code, given, _: code.builder.not_(code.part(given, 1))
    return None if isinstance(value, Mixed) else constant(value == NONE)


@intrinsic(operator.is_)
def _is(a: Type, b: Type) -> Any:
    if isinstance(a, Constant) and isinstance(b, Constant):
        return constant(a.value is b.value)
    if a == NONE or all(
        isinstance(without_none(kind), types.Boolean | EnumMember) for kind in (a, b)
    ):
        return resolve(operator.eq, a, b)
    raise Unsupported(f"it has 'is' between a {describe(a)} and a {describe(b)}", "use ==")


@overload(operator.is_not)
def _is_not(a: Any, b: Any) -> bool:
    return not operator.is_(a, b)


@overload(operator.ne, order=LAST)
def _not_equal(a: Any, b: Any) -> bool:
    return not operator.eq(a, b)


@overload(operator.eq, (types.Optional, types.NoneType), order=FIRST)
@overload(operator.eq, ANY, (types.Optional, types.NoneType), order=FIRST)
def _equal_or_both_none(a: Any, b: Any) -> Any:
    if a is None or b is None:
        return a is None and b is None
    return present(a) == present(b)


@intrinsic(operator.eq, FixedTuple, FixedTuple)
def _equal_fixed_tuples(a: Type, b: Type) -> Any:
    return resolve(_have_equal_parts, a, b) if len(a) == len(b) else constant(False)


def _have_equal_parts(a: Any, b: Any) -> bool:
    return not first_true(operator.ne, a, b)


@overload(operator.eq, TUPLE, TUPLE)
@overload(operator.eq, List, List)
def _equal_sequences(a: Any, b: Any) -> bool:
    if len(a) != len(b):
        return False
    for position in range(len(b)):
        if item_at(a, position) != item_at(b, position):
            return False
    return True


@intrinsic(operator.eq, order=LAST)
def _unrelated(a: Type, b: Type) -> Any:
    if any(getattr(kind, "is_tuple", False) for kind in (a, b)):
        return None
    families = {
        next((each for each in _FAMILIES if isinstance(kind, each)), None) for kind in (a, b)
    }
    is_unrelated = len(families) == 2 or getattr(a, "cls", None) is not getattr(b, "cls", None)
    return constant(False) if is_unrelated and None not in families else None


# `compare` orders every type that can be in a state, so that a frozenset has one encoding. Python's
# own operators use it only for types that Python orders too.


@overload(compare, REAL, REAL)
def _compare_numbers(a: Any, b: Any) -> Any:
    return (a > b) - (a < b)


@overload(compare, NUMBER, NUMBER)
def _compare_complex(a: Any, b: Any) -> Any:
    return compare((a.real, a.imag), (b.real, b.imag))


@overload(compare, (types.Optional, types.NoneType))
@overload(compare, ANY, (types.Optional, types.NoneType))
def _compare_with_none_first(a: Any, b: Any) -> Any:
    if a is None or b is None:
        return (b is None) - (a is None)
    return compare(present(a), present(b))


@overload(compare, Str, Str)
def _compare_strings(a: Any, b: Any) -> Any:
    for position in range(min(a.length, b.length)):
        if order := read_character(a.address + 4 * position) - read_character(
            b.address + 4 * position
        ):
            return order
    return a.length - b.length


@overload(compare, FixedTuple, FixedTuple)
def _compare_fixed_tuples(a: Any, b: Any) -> Any:
    return first_true(compare, a, b) or len(a) - len(b)


@overload(compare, TUPLE, TUPLE)
@overload(compare, List, List)
def _compare_sequences(a: Any, b: Any) -> Any:
    for position in range(min(len(a), len(b))):
        if order := compare(item_at(a, position), item_at(b, position)):
            return order
    return len(a) - len(b)


def _is_ordered(kind: Type) -> bool:
    """Whether Python orders it as `compare` does. A class's own `__lt__` might not."""
    if isinstance(kind, Record) and not is_generated(kind.cls.__lt__):  # type: ignore[operator]
        return False
    is_unordered = isinstance(kind, Set | Dict | types.Complex | EnumMember)
    return not is_unordered and all(map(_is_ordered, parts_of(kind)))


@static
def _check_ordered(value: Any) -> Any:
    if not _is_ordered(value):
        raise Unsupported(
            f"machine code cannot put a {describe(value)} in order",
            "give a key of numbers, strings or tuples, such as key=sorted for sets",
        )


def _order(a: Any, b: Any) -> Any:
    _check_ordered(a)
    return compare(a, b)


_ORDERED = (*TUPLE, Str, List, Record)


@overload(operator.lt, _ORDERED, _ORDERED)
def _is_less(a: Any, b: Any) -> Any:
    return _order(a, b) < 0


@overload(operator.le, _ORDERED, _ORDERED)
def _is_less_or_equal(a: Any, b: Any) -> Any:
    return _order(a, b) <= 0


@overload(operator.gt, _ORDERED, _ORDERED)
def _is_greater(a: Any, b: Any) -> Any:
    return _order(a, b) > 0


@overload(operator.ge, _ORDERED, _ORDERED)
def _is_greater_or_equal(a: Any, b: Any) -> Any:
    return _order(a, b) >= 0


def hash_of(value: Any) -> Any:
    digest = _digest(value) * _ODD_MULTIPLIER
    return (digest ^ shift_in_zeros(digest, 29)) * _ODD_MULTIPLIER


@overload(_digest, WHOLE)
def _digest_int(number: int) -> int:
    return number + 0


@overload(_digest, types.Float)
def _digest_float(number: float) -> int:
    """A whole float gives the same as its int."""
    if not abs(number) < 2.0**63:
        return 0
    return int(number) + int((number - int(number)) * 2.0**52)


@overload(_digest, types.Complex)
def _digest_complex(number: complex) -> Any:
    return _digest(number.real) + _digest(number.imag) * _ODD_MULTIPLIER


@overload(_digest, (types.Optional, types.NoneType))
def _digest_optional(value: Any) -> Any:
    return -1 if value is None else _digest(present(value))


@overload(_digest, Str)
def _digest_string(text: Any) -> Any:
    digest = 0
    for position in range(text.length):
        digest = digest * _ODD_MULTIPLIER + read_character(text.address + 4 * position)
    return digest


@overload(_digest, lambda kind: isinstance(kind, FixedTuple) and len(set(kind)) > 1)
def _digest_mixed_tuple(parts: Any) -> Any:
    return _digest(each(_digest, parts))


@overload(_digest, TUPLE)
def _digest_tuple(items: Any) -> Any:
    digest = 1
    for position in range(len(items)):
        digest = (digest ^ shift_in_zeros(digest, 32)) * _ODD_MULTIPLIER + _digest(
            item_at(items, position)
        )
    return digest


@overload(_digest, Set)
def _digest_set(members: Any) -> Any:
    digest = 0
    for member in members:
        digest += hash_of(member)
    return digest


@overload(_digest, Record)
def _digest_record(record: Any) -> Any:
    return _digest(record.parts)


@overload(_digest, EnumMember)
def _digest_member(member: Any) -> Any:
    return member.position
