"""Constants, and the conversion of a value to another type.

Converting to a wider type always succeeds. A next state is also converted to the type of the
space's states, which may be narrower, and then a value that does not fit stops the search.
"""

import enum
import operator
from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.emitter import WORD, Emitter
from wayout.search.compiled.translation.errors import UNKNOWN_ITEMS, Failure, Unsupported
from wayout.search.compiled.translation.native import missing
from wayout.search.compiled.translation.overloads import (
    ANY,
    FIRST,
    LAST,
    Implementation,
    constant,
    conversion,
    converting,
    failing,
    intrinsic,
    overload,
    resolve,
    static,
)
from wayout.search.compiled.translation.tables import WRITABLE
from wayout.search.compiled.translation.value_types import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    NONE,
    NOTHING,
    Constant,
    Dict,
    EnumMember,
    FixedTuple,
    List,
    Mixed,
    NumpyScalar,
    Record,
    Set,
    Span,
    Type,
    join,
    only_fills_in,
    tuple_of,
)
from wayout.search.compiled.values.comparisons import present
from wayout.search.compiled.values.lists import list_kind, new_container, push
from wayout.search.compiled.values.memory import allocate, fail, make, size_of, write
from wayout.search.compiled.values.numbers import NUMBER
from wayout.search.compiled.values.sequences import TUPLE, item_at, item_kind
from wayout.search.compiled.values.sets import forget_index

DOES_NOT_FIT = Failure(
    "a value has another type in machine code than in Python, or is None where it must not be",
    "keep one type in each variable",
)
_SIMPLE = {bool: BOOL, int: INT, float: FLOAT, complex: COMPLEX, type(None): NONE}


@intrinsic(op.constant, order=LAST)
def _constant(given: Constant) -> Any:
    value = given.value
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise Unsupported(
            "it has an int of more than 64 bits",
            "use math.inf for a bound, and a frozenset or a tuple for a long bit mask",
        )
    if kind := _SIMPLE.get(type(value)):
        return kind, lambda code, _: code.context.get_constant_generic(code.builder, kind, value)
    if isinstance(value, enum.IntEnum):
        return constant(int(value))
    if isinstance(value, enum.Enum):
        member = EnumMember(type(value))
        return member, lambda code, _: code.make(member, WORD(list(type(value)).index(value)))
    builders = {tuple: op.make_tuple, frozenset: op.make_tuple, slice: slice}
    if type(value) not in builders:
        return given, lambda code, _: code.blank(given)
    items = (value.start, value.stop, value.step) if type(value) is slice else tuple(value)
    parts = list(map(constant, items[:2] if type(value) is slice and value.step is None else items))
    built = resolve(builders[type(value)], *(part.result for part in parts))
    # A frozenset constant is only ever searched, looped over, or copied into a set.
    return built.result, lambda code, _: built.emit(code, *(part.emit(code) for part in parts))


def names_a(*classes: Any) -> Any:
    """A pattern for an argument that is a constant type, of one of these classes."""
    return lambda kind: isinstance(kind.value, classes)


@intrinsic(op.convert, order=FIRST)
def _unchanged(source: Type, target: Constant) -> Any:
    return (source, lambda code, value, _: value) if source == target.value else None


@intrinsic(op.convert, ANY, names_a(Mixed), order=FIRST)
def _keep_truth(source: Type, target: Constant) -> Any:
    try:
        truth = resolve(bool, source)
    except Unsupported:
        truth = failing(DOES_NOT_FIT)
    as_bool = conversion(truth.result, BOOL)
    kind = target.value
    return kind, lambda code, value, _: code.make(kind, as_bool(code, truth.emit(code, value)))


@intrinsic(op.convert, Mixed)
def _refuse_mixed(source: Mixed, target: Constant) -> Any:
    raise missing(op.convert, (source,))


@intrinsic(op.convert, ANY, names_a(types.Optional))
def _to_optional(source: Type, target: Constant) -> Any:
    kind = target.value
    if source == NONE:
        return kind, lambda code, *_: code.blank(kind)
    is_optional = isinstance(source, types.Optional)
    inner = conversion(source.type if is_optional else source, kind.type)

    def emit(code: Emitter, value: Any, _: Any) -> Any:
        value, is_present = code.parts(value) if is_optional else (value, code.blank(BOOL).type(1))
        result = code.variable(code.blank(kind))
        with code.builder.if_then(is_present):
            code.builder.store(code.make(kind, inner(code, value), is_present), result)
        return code.builder.load(result)

    return kind, emit


@overload(op.convert, types.Optional, names_a(types.NoneType))
def _to_none(value: Any, kind: Any) -> None:
    if value is not None:
        fail(DOES_NOT_FIT)


@overload(op.convert, types.Optional)
def _from_optional(value: Any, kind: Any) -> Any:
    if value is None:
        fail(DOES_NOT_FIT)
    return op.convert(present(value), kind)


@overload(op.convert, NumpyScalar)
def _from_numpy(value: Any, kind: Any) -> Any:
    return op.convert(value.number, kind)


@intrinsic(op.convert, NUMBER, names_a(*NUMBER))
def _between_numbers(source: Type, target: Constant) -> Any:
    kind = target.value

    def emit(code: Emitter, value: Any, _: Any) -> Any:
        context, builder = code.context, code.builder
        if join(source, kind) == kind:
            via = INT if source == BOOL else source
            return context.cast(builder, context.cast(builder, value, source, via), via, kind)
        real = (code.part(value, 0), FLOAT) if source == COMPLEX else (value, source)
        if real[1] == FLOAT and kind == INT:  # LLVM leaves an overflow undefined.
            size = resolve(abs, FLOAT).emit(code, real[0])
            code.fail_if(builder.fcmp_unordered(">=", size, size.type(2.0**63)), DOES_NOT_FIT)
        narrow = context.cast(builder, *real, kind)
        is_equal = resolve(operator.eq, kind, source).emit(code, narrow, value)
        code.fail_if(builder.not_(is_equal), DOES_NOT_FIT)
        return narrow

    return kind, emit


@intrinsic(op.convert, FixedTuple, names_a(FixedTuple))
def _between_fixed_tuples(source: Type, target: Constant) -> Any:
    kind = target.value
    if len(source) != len(kind):
        return failing(DOES_NOT_FIT)
    made = Implementation(kind, lambda code, *parts: code.make(kind, *parts))
    converted = converting(source, kind, made)
    return kind, lambda code, value, _: converted.emit(code, *code.parts(value))


@intrinsic(op.convert, Span, names_a(FixedTuple))
def _to_fixed_tuple(source: Span, target: Constant) -> Any:
    kind, unpacked = target.value, resolve(op.unpack, Constant(len(target.value)), source)
    converted = conversion(unpacked.result, kind)

    def emit(code: Emitter, value: Any, _: Any) -> Any:
        is_wrong = code.builder.icmp_signed("!=", code.part(value, 1), WORD(len(kind)))
        code.fail_if(is_wrong, DOES_NOT_FIT)
        return converted(code, unpacked.emit(code, None, value))

    return kind, emit


@static
def _kind_of_copy(parts: Any, span: Any) -> Any:
    return tuple_of([span.item] * len(parts))


@overload(op.convert, FixedTuple, names_a(Span))
def _to_span(parts: Any, kind: Any) -> Any:
    items = op.convert(parts, _kind_of_copy(parts, kind))
    address = allocate(size_of(items))
    write(address, items)
    return make(kind, address, len(parts))


@overload(op.convert, Span, names_a(Span))
def _between_spans(items: Any, kind: Any) -> Any:
    converted = _converted_copy(items, list_kind(item_kind(kind)))
    return make(kind, converted.address, converted.length)


def _converted_copy(items: Any, kind: Any) -> Any:
    converted = new_container(kind, len(items) * size_of(item_kind(kind)))
    for position in range(len(items)):
        push(converted, op.convert(item_at(items, position), item_kind(kind)))
    return converted


@intrinsic(op.convert, (List, Set), names_a(List, Set))
def _between_containers(source: Type, target: Constant) -> Any:
    if type(source) is not type(target.value):
        return None
    if only_fills_in(source, target.value):
        return resolve(_with_items_known, source, target)
    return resolve(_widened_set if isinstance(source, Set) else _converted_copy, source, target)


def _widened_set(members: Any, kind: Any) -> Any:
    converted = _converted_copy(members, kind)
    forget_index(converted)
    converted.access = members.access
    return converted


@static
def _item_code(items: Any, kind: Any) -> Any:
    """A number for the type of the items, or 0 if the container's own type already says it."""
    return id(kind.item) if items.item is NOTHING else 0


def _with_items_known(items: Any, kind: Any) -> Any:
    """The same container, under a type that says more about its items."""
    same, code = make(kind, items.header), _item_code(items, kind)
    if code == 0:
        for item in items:
            op.convert(item, item_kind(kind))
    elif items.access == WRITABLE and items.item_code == 0:
        items.item_code = code
    elif items.item_code != code and items.length > 0:
        fail(UNKNOWN_ITEMS)
    elif items.item_code != code and items.access == WRITABLE:
        empty: Any = set()  # It is in use under another type. An empty set is also an empty list.
        return make(kind, empty.header)
    return same


@overload(op.convert, Dict, names_a(Dict))
def _between_dicts(mapping: Any, kind: Any) -> Any:
    return make(kind, mapping.key_set, mapping.value_list, mapping.default)


@intrinsic(op.convert, (Record, *TUPLE), names_a(Record, *TUPLE))
def _through_parts(source: Type, target: Constant) -> Any:
    """A named tuple may become a plain one, and the other way round."""
    kind = target.value
    if isinstance(join(source, kind), Mixed):
        return None
    is_from_record, is_to_record = isinstance(source, Record), isinstance(kind, Record)
    inner = conversion(
        source.parts if is_from_record else source, kind.parts if is_to_record else kind
    )

    def emit(code: Emitter, value: Any, _: Any) -> Any:
        parts = inner(code, code.part(value, 0) if is_from_record else value)
        return code.make(kind, parts) if is_to_record else parts

    return kind, emit


@intrinsic(op.convert, order=LAST)
def _impossible(source: Type, target: Constant) -> Any:
    return failing(DOES_NOT_FIT)


@overload(int)
def _zero() -> int:
    return 0


@overload(float)
def _float_zero() -> float:
    return 0.0


@overload(str)
def _empty_text() -> str:
    return ""
