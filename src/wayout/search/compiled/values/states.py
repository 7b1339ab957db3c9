"""Reads a state from its row of words, and writes one. `layout.py` describes the two encodings."""

from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.errors import Failure
from wayout.search.compiled.translation.overloads import ANY, overload, static
from wayout.search.compiled.translation.tables import FROZEN
from wayout.search.compiled.translation.value_types import (
    INT,
    Constant,
    EnumMember,
    FixedTuple,
    Nothing,
    Record,
    Set,
    Span,
    Str,
    is_fixed_size,
)
from wayout.search.compiled.values.comparisons import compare, present
from wayout.search.compiled.values.conversions import DOES_NOT_FIT, names_a
from wayout.search.compiled.values.lists import list_kind, new_container, push
from wayout.search.compiled.values.memory import (
    context,
    copy_bytes,
    fail,
    make,
    read,
    read_byte,
    size_of,
    write,
    write_byte,
    write_character,
    zero_bytes,
)
from wayout.search.compiled.values.numbers import WHOLE, shift_in_zeros
from wayout.search.compiled.values.sequences import item_kind, rebuilt
from wayout.search.compiled.values.sets import forget_index
from wayout.search.compiled.values.sorting import insertion_sort
from wayout.search.compiled.values.strings import code_at, new_text
from wayout.search.compiled.values.tuples import each

NEEDS_ROOM = Failure(
    "a state is longer in machine code than in Python", "keep its ints within 64 bits"
)
_LONGEST_IN_REGISTERS = 8

read_state: Any = op.Generic("a state")  # address, type
write_state: Any = op.Generic("a state")  # address, type, state
_encode: Any = op.Generic("a state")  # value
_decode: Any = op.Generic("a state")  # type


def _is_long_tuple(kind: Constant) -> bool:
    is_of_ints = isinstance(kind.value, types.UniTuple) and kind.value.dtype == INT
    return is_of_ints and len(kind.value) > _LONGEST_IN_REGISTERS


@static
def _length_of(kind: Any) -> Any:
    return len(kind)


_INTS = Span(INT)


@overload(read_state, ANY, _is_long_tuple)
def _read_in_place(address: int, kind: Any) -> Any:
    return make(_INTS, address, _length_of(kind))


@overload(read_state, ANY, lambda kind: is_fixed_size(kind.value))
def _read_words(address: int, kind: Any) -> Any:
    return read(address, kind)


@overload(read_state)
def _read_bytes(address: int, kind: Any) -> Any:
    context.cursor = address
    return _decode(kind)


@overload(write_state, ANY, _is_long_tuple, lambda state: state == _INTS)
def _copy_words(address: int, kind: Any, state: Any) -> None:
    if len(state) != _length_of(kind):
        fail(DOES_NOT_FIT)
    copy_bytes(address, state.address, size_of(kind))


@overload(write_state, ANY, lambda kind: is_fixed_size(kind.value))
def _write_words(address: int, kind: Any, state: Any) -> None:
    write(address, op.convert(state, kind))


@overload(write_state)
def _write_bytes(address: int, kind: Any, state: Any) -> None:
    _encode_row(address, op.convert(state, kind))


def _encode_row(address: int, state: Any) -> None:
    zero_bytes(address, 8 * context.width)
    context.cursor, context.row_end = address, address + 8 * context.width
    _encode(state)


def _write_count(number: int) -> None:
    """Seven bits to a byte, the lowest first. The top bit of a byte says that another follows."""
    while True:
        if context.cursor == context.row_end:
            fail(NEEDS_ROOM)
        rest = shift_in_zeros(number, 7)
        write_byte(context.cursor, number | 128 if rest else number)
        context.cursor += 1
        if not rest:
            return
        number = rest


def _read_count() -> Any:
    number = shift = 0
    while True:
        byte = read_byte(context.cursor)
        context.cursor += 1
        number |= (byte & 127) << (shift & 63)
        if byte < 128:
            return number
        shift += 7


@overload(_encode, WHOLE)
def _encode_int(number: int) -> None:
    _write_count(number << 1 ^ number >> 63)


@overload(_decode, names_a(*WHOLE))
def _decode_int(kind: Any) -> Any:
    zigzag = _read_count()
    return op.convert(shift_in_zeros(zigzag, 1) ^ -(zigzag & 1), kind)


@overload(_encode, types.Complex)
def _encode_complex(number: complex) -> None:
    _encode(op.convert(number.real, INT))
    _encode(op.convert(number.imag, INT))


@overload(_decode, names_a(types.Complex))
def _decode_complex(kind: Any) -> complex:
    return complex(float(_decode(INT)), float(_decode(INT)))


@overload(_encode, Str)
def _encode_string(text: Any) -> None:
    _write_count(text.length)
    start, all_bits = context.cursor, 0
    if text.length > context.row_end - start:
        fail(NEEDS_ROOM)
    for position in range(text.length):  # This is the whole job if the text is in ASCII.
        all_bits |= code_at(text, position)
        write_byte(start + position, code_at(text, position))
    if all_bits < 128:
        context.cursor = start + text.length
    else:
        for position in range(text.length):
            _write_count(code_at(text, position))


@overload(_decode, names_a(Str))
def _decode_string(kind: Any) -> Any:
    text = new_text(_read_count())
    for position in range(text.length):
        write_character(text.address + 4 * position, _read_count())
    return text


@overload(_encode, types.NoneType)
def _encode_none(value: None) -> None:
    pass


@overload(_decode, names_a(types.NoneType))
def _decode_none(kind: Any) -> None:
    pass


@overload(_decode, names_a(Nothing))
def _decode_nothing(kind: Any) -> None:
    raise AssertionError  # Only an empty container has such items.


@overload(_encode, types.Optional)
def _encode_optional(value: Any) -> None:
    _write_count(int(value is not None))
    if value is not None:
        _encode(present(value))


@static
def _inner_kind(kind: Any) -> Any:
    return kind.parts if isinstance(kind, Record) else kind.type


@overload(_decode, names_a(types.Optional))
def _decode_optional(kind: Any) -> Any:
    return _decode(_inner_kind(kind)) if _read_count() else None


@overload(_encode, FixedTuple)
def _encode_parts(parts: Any) -> None:
    each(_encode, parts)


@static
def _kinds_of_parts(kind: Any) -> Any:
    return tuple(kind)


@overload(_decode, names_a(FixedTuple))
def _decode_parts(kind: Any) -> Any:
    return each(_decode, _kinds_of_parts(kind))


@overload(_encode, Record)
def _encode_record(record: Any) -> None:
    _encode(record.parts)


@overload(_decode, names_a(Record))
def _decode_record(kind: Any) -> Any:
    return make(kind, _decode(_inner_kind(kind)))


@overload(_encode, EnumMember)
def _encode_member(member: Any) -> None:
    _write_count(member.position)


@overload(_decode, names_a(EnumMember))
def _decode_member(kind: Any) -> Any:
    return make(kind, _read_count())


@overload(_encode, Span)
def _encode_items(items: Any) -> None:
    _write_count(len(items))
    for item in items:
        _encode(item)


def _decode_items(kind: Any) -> Any:
    count = _read_count()
    items = new_container(kind, count * size_of(item_kind(kind)))
    for _ in range(count):
        push(items, _decode(item_kind(kind)))
    return items


@overload(_decode, names_a(Span))
def _decode_span(kind: Any) -> Any:
    return rebuilt((), _decode_items(list_kind(item_kind(kind))))


def _in_order(members: Any) -> Any:
    items = list(members)
    insertion_sort(items, lambda a, b: compare(a, b) < 0)
    return items


@overload(compare, Set, Set)
def _compare_sets(a: Any, b: Any) -> Any:
    return compare(_in_order(a), _in_order(b))


@overload(_encode, Set)
def _encode_set(members: Any) -> None:
    _encode_items(_in_order(members))


@overload(_decode, names_a(Set))
def _decode_set(kind: Any) -> Any:
    members = _decode_items(kind)
    forget_index(members)
    members.access = FROZEN
    return members
