"""Iterators, and the builtins that make them. Each is lazy and runs once, as in Python.

A generator, whether a user's or one from this file, is one of Numba's: a struct on the stack, which
LLVM can turn back into a plain loop. Once a variable names it, it moves to the arena.
"""

from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.emitter import WORD, Emitter
from wayout.search.compiled.translation.overloads import (
    ANY,
    FIRST,
    current,
    intrinsic,
    overload,
    resolve,
    static,
)
from wayout.search.compiled.translation.value_types import (
    BOOL,
    INT,
    NOTHING,
    Constant,
    Cursor,
    Dict,
    DictItems,
    FixedTuple,
    SharedIterator,
    Span,
    Type,
    join_all,
    tuple_of,
)
from wayout.search.compiled.values.memory import allocate
from wayout.search.compiled.values.sequences import SEQUENCE, SIZED, item_at

ITERATOR = (Cursor, SharedIterator, types.Generator)
_LONGEST_IN_REGISTERS = 4


@static
def items_of(iterable: Any) -> Any:
    """The type of the items."""
    if not isinstance(iterable, types.Type):  # It is a class, such as an enum.
        iterable = Constant(iterable)
    step = resolve(op.advance, resolve(op.iterate, iterable).result).result
    return NOTHING if step is NOTHING else step[0]


@intrinsic(op.iterate, ITERATOR)
def _itself(iterator: Type) -> Any:
    return iterator, lambda code, value: value


@overload(
    op.iterate, lambda kind: isinstance(kind, FixedTuple) and len(kind) > _LONGEST_IN_REGISTERS
)
def _iterate_over_copy(items: Any) -> Any:
    return op.iterate(op.convert(items, _span_kind(items)))


@static
def _span_kind(parts: Any) -> Any:
    return Span(join_all(parts))


@intrinsic(op.iterate, (*SIZED, types.Array))
def _cursor(sequence: Type) -> Any:
    kind = Cursor(sequence)
    return kind, lambda code, value: code.make(kind, value, code.variable(WORD(0)))


@intrinsic(op.advance, Cursor)
def _advance_cursor(cursor: Cursor) -> Any:
    length, item = resolve(len, cursor.sequence), resolve(item_at, cursor.sequence, INT)
    kind = tuple_of([item.result, BOOL])

    def emit(code: Emitter, value: Any) -> Any:
        builder, (sequence, pointer) = code.builder, code.parts(value)
        position, step = builder.load(pointer), code.variable(code.blank(kind))
        has_item = builder.icmp_signed("<", position, length.emit(code, sequence))
        with builder.if_then(has_item):
            builder.store(code.make(kind, item.emit(code, sequence, position), has_item), step)
            builder.store(builder.add(position, WORD(1)), pointer)
        return builder.load(step)

    return kind, emit


@intrinsic(op.advance, types.Generator)
def _resume(generator: Type) -> Any:
    compilation, yields = current.get(), generator.yield_type
    item = yields if yields is NOTHING else yields[0]
    kind = tuple_of([item, BOOL])

    def emit(code: Emitter, value: Any) -> Any:
        name = compilation.generators[generator].lowered(compilation.library).name_of_next()
        given, has_item = code.call(name, yields, [generator], [value])
        return code.make(kind, given if item is NOTHING else code.part(given, 0), has_item)

    return kind, emit


@intrinsic(op.share)
def _share(iterator: Type) -> Any:
    if not isinstance(iterator, Cursor | types.Generator):
        return _itself(iterator)
    kind, allocation = SharedIterator(iterator), resolve(allocate, INT)

    def emit(code: Emitter, value: Any) -> Any:
        stored = code.context.get_data_type(iterator)
        address = allocation.emit(code, WORD(code.context.get_abi_sizeof(stored) + 7 & -8))
        code.context.pack_value(code.builder, iterator, value, code.pointer(address, stored))
        return code.make(kind, address)

    return kind, emit


@intrinsic(op.advance, SharedIterator)
def _advance_shared(shared: SharedIterator) -> Any:
    iterator, inner = shared.iterator, resolve(op.advance, shared.iterator)

    def emit(code: Emitter, value: Any) -> Any:
        context, builder = code.context, code.builder
        pointer = code.pointer(code.part(value, 0), context.get_data_type(iterator))
        model = context.data_model_manager[iterator]
        on_stack = model.from_data(builder, builder.load(pointer))
        step = inner.emit(code, on_stack)
        context.pack_value(builder, iterator, on_stack, pointer)
        return step

    return inner.result, emit


@overload(iter, ANY)
def _iter(iterable: Any) -> Any:
    return op.share(op.iterate(iterable))


@overload(next, ITERATOR)
def _next(iterator: Any) -> Any:
    for item in iterator:
        return item
    raise StopIteration


@overload(next, ITERATOR)
def _next_or_default(iterator: Any, default: Any) -> Any:
    for item in iterator:
        return item
    return default


@overload(enumerate)
def _enumerate(iterable: Any, start: int = 0) -> Any:
    for item in iterable:
        yield start, item
        start += 1


@overload(reversed, (*SEQUENCE, Dict, DictItems, types.Array))
def _reversed(items: Any) -> Any:
    position = len(items)
    while 0 < position <= len(items):
        position -= 1
        yield item_at(items, position)


@overload(zip, ANY)
def _zip_one(iterable: Any, strict: bool = False) -> Any:
    for item in iterable:
        yield (item,)


@overload(zip, ANY, ANY, order=FIRST)
def _zip_two(a: Any, b: Any, *, strict: bool = False) -> Any:
    others = op.iterate(b)
    for item in a:
        other, has_other = op.advance(others)
        if not has_other:
            if strict:
                raise ValueError
            return
        yield item, other
    if strict and op.advance(others)[1]:
        raise ValueError


@overload(zip, ANY, ANY, ANY, order=FIRST)
def _zip_more(a: Any, *others: Any) -> Any:
    for item, rest in zip(a, zip(*others)):
        yield (item,) + rest


@overload(("*", zip))
def _transpose(iterables: Any) -> Any:
    """`zip(*rows)`, where the count of rows is known only at run time."""
    rows = list(iterables)
    for position in range(min([len(row) for row in rows], default=0)):
        yield tuple(row[position] for row in rows)


@overload(map, ANY, ANY)
def _map(function: Any, iterable: Any) -> Any:
    for item in iterable:
        yield function(item)


@overload(map, ANY, ANY, ANY)
def _map_several(function: Any, *iterables: Any) -> Any:
    for items in zip(*iterables):
        yield function(*items)


@overload(filter, types.NoneType)
def _filter_true(function: None, iterable: Any) -> Any:
    return filter(bool, iterable)


@overload(filter)
def _filter(function: Any, iterable: Any) -> Any:
    for item in iterable:
        if function(item):
            yield item
