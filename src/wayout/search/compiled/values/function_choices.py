"""Variables and tables that hold one of several functions. A call is a switch over all of them."""

import operator
from typing import Any

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.emitter import WORD, Emitter
from wayout.search.compiled.translation.errors import RAISED
from wayout.search.compiled.translation.overloads import (
    ANY,
    FIRST,
    Implementation,
    conversion,
    intrinsic,
    resolve,
)
from wayout.search.compiled.translation.value_types import (
    BOOL,
    Constant,
    FunctionChoice,
    Type,
    join,
    join_all,
    options_in,
)
from wayout.search.compiled.values.conversions import names_a
from wayout.search.compiled.values.functions import captured


@intrinsic(op.convert, ANY, names_a(FunctionChoice))
def _to_choice(source: Type, target: Constant) -> Any:
    kind = target.value
    if join(source, kind) != kind:
        return None
    if isinstance(source, FunctionChoice):
        return kind, lambda code, value, _: code.make(kind, code.part(value, 0))
    return kind, lambda code, *_: code.make(kind, WORD(id(source)))


@intrinsic(op.call, FunctionChoice)
def _call(choice: FunctionChoice, *args: Type, keywords: tuple[str, ...]) -> Any:
    return _switch(op.call, choice, args, keywords)


@intrinsic(op.call_unpacking, FunctionChoice, order=FIRST)
def _call_unpacking(choice: FunctionChoice, *args: Type, keywords: tuple[str, ...]) -> Any:
    return _switch(op.call_unpacking, choice, args, keywords)


def _is_function(kind: Type) -> bool:
    return bool(options_in(kind))


@intrinsic([operator.eq, operator.is_], FunctionChoice, _is_function, order=FIRST)
@intrinsic([operator.eq, operator.is_], _is_function, FunctionChoice, order=FIRST)
def _is_same(a: Type, b: Type) -> Any:
    """One function has a tag as an item of a table, and another as a global."""
    kind = join(a, b)
    pairs = [(x, y) for x in options_in(a) for y in options_in(b) if _callee(x) == _callee(y)]

    def emit(code: Emitter, *values: Any) -> Any:
        builder, is_same = code.builder, code.blank(BOOL).type(0)
        tags = [
            code.part(conversion(source, kind)(code, value), 0)
            for source, value in zip((a, b), values, strict=True)
        ]
        for pair in pairs:
            matches = (
                builder.icmp_signed("==", tag, WORD(id(option)))
                for tag, option in zip(tags, pair, strict=True)
            )
            is_same = builder.or_(is_same, builder.and_(*matches))
        return is_same

    return BOOL, emit


def _callee(option: Type) -> Type:
    """A function from a table is known only as an object, so it is captured like a global."""
    if isinstance(option, Constant):
        return captured(option, "function", "").kind
    return option


def _switch(
    operation: Any, choice: FunctionChoice, args: tuple[Type, ...], keywords: tuple[str, ...]
) -> Implementation:
    callees = {id(option): _callee(option) for option in choice.options}
    calls = {
        tag: resolve(operation, callee, *args, keywords=keywords) for tag, callee in callees.items()
    }
    kind = join_all(call.result for call in calls.values())
    widened = {tag: conversion(call.result, kind) for tag, call in calls.items()}

    def emit(code: Emitter, function: Any, *values: Any) -> Any:
        builder, result = code.builder, code.variable(code.blank(kind))
        unknown, done = builder.append_basic_block(), builder.append_basic_block()
        switch = builder.switch(code.part(function, 0), unknown)
        for tag, call in calls.items():
            switch.add_case(WORD(tag), block := builder.append_basic_block())
            builder.position_at_end(block)
            value = call.emit(code, code.blank(callees[tag]), *values)
            builder.store(widened[tag](code, value), result)
            builder.branch(done)
        builder.position_at_end(unknown)
        code.fail(RAISED)
        builder.branch(done)
        builder.position_at_end(done)
        return builder.load(result)

    return Implementation(kind, emit, [fill for call in calls.values() for fill in call.fills])
