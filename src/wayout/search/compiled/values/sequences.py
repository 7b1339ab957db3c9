"""What tuples, strings, ranges and lists have in common.

A *sequence* is any type with `len` and `item_at`, and the rest is built on those two. Sets and
dicts have them too, so that they can be looped over. A slice of a string or of a `Span` shares its
memory.
"""

import operator
from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.emitter import WORD, Emitter, words_in
from wayout.search.compiled.translation.errors import RAISED, UNKNOWN_ITEMS
from wayout.search.compiled.translation.overloads import (
    ANY,
    LAST,
    Implementation,
    binding,
    constant,
    converting,
    failing,
    intrinsic,
    overload,
    resolve,
    static,
)
from wayout.search.compiled.translation.value_types import (
    INT,
    NOTHING,
    RANGE,
    Constant,
    Dict,
    DictItems,
    FixedTuple,
    List,
    Range,
    Set,
    Span,
    Str,
    Type,
    tuple_of,
)
from wayout.search.compiled.values.memory import (
    ARENA_BYTES,
    TOO_LARGE,
    fail,
    kind_of,
    make,
    size_of,
)
from wayout.search.compiled.values.numbers import WHOLE

TUPLE = (FixedTuple, Span)
SEQUENCE = (*TUPLE, Str, Range, List)
SIZED = (*SEQUENCE, Set, Dict, DictItems)

item_at: Any = op.Generic("an item")  # sequence, position. The position is not checked.
rebuilt: Any = op.Generic("a sequence")  # like, items. The list's items, as that kind of sequence.


@static
def item_kind(sequence: Any) -> Any:
    return resolve(item_at, sequence, INT).result


@intrinsic(len, (Span, Str, Range, List, Set))
def _length(sequence: Type) -> Any:
    return binding(op.member, ["length"], sequence)


@intrinsic(item_at, (Span, List, Set), types.Integer)
def _item_in_memory(sequence: Type, index: Type) -> Any:
    if sequence.item is NOTHING:
        return failing(UNKNOWN_ITEMS)
    address = binding(op.member, ["address"], sequence)

    def emit(code: Emitter, value: Any, position: Any) -> Any:
        offset = code.builder.mul(position, WORD(words_in(sequence.item)))
        first = code.builder.gep(code.pointer(address.emit(code, value)), [offset])
        return code.load(first, sequence.item)

    return sequence.item, emit


@overload(bool, SIZED)
def _is_not_empty(items: Any) -> bool:
    return len(items) != 0


def checked_position(index: int, length: int) -> int:
    position = index + length if index < 0 else index
    if position < 0 or position >= length:
        raise IndexError
    return position


@overload(operator.getitem, SEQUENCE, WHOLE)
def _item(items: Any, index: int) -> Any:
    return item_at(items, checked_position(index, len(items)))


@intrinsic(op.constant_item, order=LAST)
def _constant_item(index: Constant, items: Type) -> Any:
    """For anything but a fixed tuple, an index that is a constant is like any other."""
    if isinstance(items, types.Optional) or getattr(items, "is_tuple", False):
        return None
    key = constant(slice(*index.value) if isinstance(index.value, tuple) else index.value)
    found = resolve(operator.getitem, items, key.result)
    return found.result, lambda code, _, value: found.emit(code, value, key.emit(code))


@intrinsic(op.unpack, Constant, (Span, Str, Range, List, Set))
def _unpack(count: Constant, items: Type) -> Any:
    length, item = resolve(len, items), resolve(item_at, items, INT)
    kind = tuple_of([item.result] * count.value)

    def emit(code: Emitter, _: Any, value: Any) -> Any:
        is_wrong = code.builder.icmp_signed("!=", length.emit(code, value), WORD(count.value))
        code.fail_if(is_wrong, RAISED)
        return code.make(kind, *(item.emit(code, value, WORD(at)) for at in range(count.value)))

    return kind, emit


@intrinsic(op.unpack, order=LAST)
def _unpack_iterable(count: Constant, items: Type) -> Any:
    if isinstance(items, types.Optional) or getattr(items, "is_tuple", False):
        return None
    listed = resolve(list, items)
    found = resolve(op.unpack, count, listed.result)
    return found.result, lambda code, n, value: found.emit(code, n, listed.emit(code, value))


@overload(op.split)
def _split(iterable: Any, before: int, after: int) -> Any:
    items = list(iterable)
    end = len(items) - after
    if end < before:
        raise ValueError
    return items[:before], items[before:end], items[end:]


@intrinsic(slice)
def _slice(*bounds: Type) -> Any:
    """Numba makes the slice. It stands for a missing bound by a very large or very small int."""
    wanted = [INT if isinstance(kind, WHOLE) else kind for kind in bounds]
    return None if wanted == list(bounds) else converting(bounds, wanted, resolve(slice, *wanted))


def positions_in(part: Any, length: int) -> Any:
    """`range(length)[part]`."""
    if part.step == 0:
        raise ValueError
    lowest = 0 if part.step > 0 else -1
    start = part.start + length if part.start < 0 else part.start
    stop = part.stop + length if part.stop < 0 else part.stop
    highest = length + lowest
    return range(min(max(start, lowest), highest), min(max(stop, lowest), highest), part.step)


@static
def item_size(sequence: Any) -> Any:
    return 4 if isinstance(sequence, Str) else size_of(sequence.item)


@overload(operator.getitem, (Span, Str), lambda part: part == types.slice2_type)
def _view(items: Any, part: Any) -> Any:
    positions = positions_in(part, items.length)
    return make(
        kind_of(items), items.address + positions.start * item_size(items), positions.length
    )


@overload(operator.getitem, FixedTuple, types.SliceType)
def _slice_of_fixed_tuple(items: Any, part: Any) -> Any:
    return _tuple(items)[part]


@overload(operator.getitem, SEQUENCE, types.SliceType)
def _copy_of_slice(items: Any, part: Any) -> Any:
    chosen = []
    for position in positions_in(part, len(items)):
        chosen.append(item_at(items, position))
    return rebuilt(items, chosen)


@overload(rebuilt, TUPLE)
def _as_tuple(like: Any, items: Any) -> Any:
    return make(_span_kind(items), items.address, items.length)


@overload(rebuilt, (List, Range))
def _as_list(like: Any, items: Any) -> Any:
    return items


@static
def _span_kind(items: Any) -> Any:
    return Span(items.item)


@overload(tuple, Span)
def _same_tuple(items: Any) -> Any:
    return items


@overload(tuple, ANY, order=LAST)
def _tuple(iterable: Any) -> Any:
    return _as_tuple((), list(iterable))


@overload(operator.add, TUPLE, TUPLE, order=LAST)
@overload(operator.add, List, List)
def _concatenate(a: Any, b: Any) -> Any:
    joined: Any = []
    joined.extend(a)
    joined.extend(b)
    return rebuilt(a, joined)


@overload(operator.mul, (*TUPLE, List, Str), WHOLE)
def _repeat(items: Any, count: int) -> Any:
    if count > ARENA_BYTES:
        fail(TOO_LARGE)
    repeated: Any = []
    for _ in range(count):
        for item in items:
            repeated.append(item)
    return rebuilt(items, repeated)


@overload(operator.mul, WHOLE, (*TUPLE, List, Str))
def _repeat_reflected(count: int, items: Any) -> Any:
    return items * count


@overload(".index", (*TUPLE, List, Range))
def _index(items: Any, value: Any, start: int = 0, stop: int = ARENA_BYTES) -> Any:
    for position in positions_in(slice(start, stop), len(items)):
        if item_at(items, position) == value:
            return position
    raise ValueError


@overload(".count", (*TUPLE, List, Range))
def _count(items: Any, value: Any) -> int:
    count = 0
    for item in items:
        count += item == value
    return count


@overload(range, WHOLE)
def _range_to(stop: int) -> Any:
    return make(RANGE, 0, 1, stop if stop > 0 else 0)


@overload(range, WHOLE, WHOLE)
def _range_between(start: int, stop: int) -> Any:
    return make(RANGE, start, 1, stop - start if stop > start else 0)


@overload(range, WHOLE, WHOLE, WHOLE)
def _range(start: int, stop: int, step: int) -> Any:
    distance = stop - start if step > 0 else start - stop
    return make(RANGE, start, step, max((distance + abs(step) - 1) // abs(step), 0))


@intrinsic(item_at, Range, types.Integer)
def _item_of_range(numbers: Type, index: Type) -> Any:
    def emit(code: Emitter, value: Any, position: Any) -> Any:
        start, step, _ = code.parts(value)
        return code.builder.add(start, code.builder.mul(step, position))

    return Implementation(INT, emit)


@overload(operator.contains, Range, WHOLE)
def _is_in_range(numbers: Any, number: int) -> Any:
    position, rest = divmod(number - numbers.start, numbers.step)
    return rest == 0 and 0 <= position < numbers.length
