"""Tuples whose length is known while compiling. They live in registers, and may mix types.

A tuple that mixes types can be indexed or sliced only at fixed places. Any other operation, such as
`tuple(items)`, gives a `Span`, which acts the same but has one type of item. See `sequences.py`.
"""

import operator
from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.emitter import WORD, Emitter
from wayout.search.compiled.translation.errors import RAISED
from wayout.search.compiled.translation.overloads import (
    Implementation,
    constant,
    conversion,
    converting,
    failing,
    intrinsic,
    primitive,
    resolve,
)
from wayout.search.compiled.translation.value_types import (
    INT,
    NOTHING,
    Constant,
    FixedTuple,
    Type,
    join_all,
    tuple_of,
)
from wayout.search.compiled.values.sequences import item_at

_MOST_SELECTED = 4  # An item of a longer tuple is found through a copy on the stack.


@intrinsic(op.make_tuple)
def _make_tuple(*items: Type) -> Any:
    kind = tuple_of(items)
    return kind, lambda code, *values: code.make(kind, *values)


@intrinsic(len, FixedTuple)
def _length(parts: Type) -> Any:
    return constant(len(parts))


@intrinsic(tuple, FixedTuple)
def _same(parts: Type) -> Any:
    return parts, lambda code, value: value


@intrinsic(tuple)
def _empty() -> Any:
    return constant(())


@intrinsic(op.constant_item, Constant, FixedTuple)
def _part(index: Constant, parts: Type) -> Any:
    positions = range(len(parts))
    if isinstance(index.value, tuple):
        chosen = positions[slice(*index.value)]
        kind = tuple_of(parts.types[each] for each in chosen)
        return kind, lambda code, _, value: code.make(
            kind, *(code.part(value, at) for at in chosen)
        )
    if index.value not in range(-len(parts), len(parts)):
        return failing(RAISED)
    position = positions[index.value]
    return parts.types[position], lambda code, _, value: code.part(value, position)


@intrinsic(item_at, FixedTuple)
def _item_at(parts: Type, index: Type) -> Any:
    item = join_all(parts)
    if item is NOTHING:
        return item, lambda code, *_: code.blank(item)
    to_like_items = conversion(parts, types.UniTuple(item, len(parts)))

    def emit(code: Emitter, value: Any, position: Any) -> Any:
        builder, items = code.builder, to_like_items(code, value)
        if len(parts) > _MOST_SELECTED:
            return builder.load(builder.gep(code.variable(items), [WORD(0), position]))
        chosen, *others = code.parts(items)
        for at, other in enumerate(others, 1):
            chosen = builder.select(builder.icmp_signed("==", position, WORD(at)), other, chosen)
        return chosen

    return converting((parts, index), (parts, INT), Implementation(item, emit))


@intrinsic(op.unpack, Constant, FixedTuple)
def _unpack(count: Constant, parts: Type) -> Any:
    return (parts, lambda code, _, value: value) if len(parts) == count.value else failing(RAISED)


@intrinsic(operator.add, FixedTuple, FixedTuple)
def _concatenate(a: Type, b: Type) -> Any:
    kind = tuple_of([*a, *b])
    return kind, lambda code, x, y: code.make(kind, *code.parts(x), *code.parts(y))


@primitive
def each(function: Constant, *tuples: Type) -> Any:
    """`tuple(map(function, *tuples))`, for tuples that may mix types. The calls are in order."""
    calls = [resolve(function.value, *parts) for parts in zip(*tuples, strict=True)]
    kind = tuple_of(call.result for call in calls)

    def emit(code: Emitter, _: Any, *values: Any) -> Any:
        rows = zip(calls, *map(code.parts, values), strict=True)
        return code.make(kind, *[call.emit(code, *row) for call, *row in rows])

    return kind, emit


@primitive
def first_true(function: Constant, a: Type, b: Type) -> Any:
    """The first of `function(a[0], b[0])`, `function(a[1], b[1])` and so on that is not 0, or 0."""
    pairs = list(zip(a, b, strict=False))
    calls = [resolve(function.value, *pair) for pair in pairs]

    def emit(code: Emitter, _: Any, x: Any, y: Any) -> Any:
        builder = code.builder
        result, done = code.variable(WORD(0)), builder.append_basic_block()
        for position, call in enumerate(calls):
            value = call.emit(code, code.part(x, position), code.part(y, position))
            builder.store(conversion(call.result, INT)(code, value), result)
            is_true = builder.icmp_signed("!=", builder.load(result), WORD(0))
            builder.cbranch(is_true, done, following := builder.append_basic_block())
            builder.position_at_end(following)
        builder.branch(done)
        builder.position_at_end(done)
        return builder.load(result)

    return INT, emit
