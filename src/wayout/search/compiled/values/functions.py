"""Calls, nested functions, and the reading of globals, cells and attributes.

Which function a call reaches is settled while compiling, except in `function_choices.py`.
"""

import inspect
import operator
from functools import cache
from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.captures import LIBRARIES, Captured, python_function
from wayout.search.compiled.translation.compilation import defaults_of
from wayout.search.compiled.translation.emitter import Emitter
from wayout.search.compiled.translation.errors import Unsupported
from wayout.search.compiled.translation.native import missing, native_attribute
from wayout.search.compiled.translation.overloads import (
    LAST,
    Implementation,
    binding,
    constant,
    converting,
    current,
    intrinsic,
    is_overloaded,
    resolve,
)
from wayout.search.compiled.translation.tables import field_names
from wayout.search.compiled.translation.value_types import (
    INT,
    CachedFunction,
    CapturedObject,
    Constant,
    FixedTuple,
    Function,
    Method,
    Mixed,
    Type,
    ValueType,
    describe,
)

_CONTAINERS = (str, tuple, list, set, frozenset, dict, int)


def captured(parent: int | Constant, step: str, name: Any) -> Captured:
    found: Captured = current.get().captures.capture(parent, step, name)
    return found


def loading(value: Captured) -> Implementation:
    """Code that ignores its arguments, and reads a captured value from the context."""
    kind, slot = value.kind, value.slot
    if slot is None:
        return Implementation(kind, lambda code, *_: code.blank(kind))
    return Implementation(kind, lambda code, *_: code.load(code.field(slot), kind))


@intrinsic(op.load_global, Constant, Function)
def _load_global(name: Constant, function: Function) -> Any:
    return loading(captured(int(function.owner), "global", name.value))


@intrinsic(op.load_cell, Constant, Function)
def _load_cell(name: Constant, function: Function) -> Any:
    if not function.is_nested:
        return loading(captured(int(function.owner), "cell", name.value))
    position = function.code.co_freevars.index(name.value)
    if (kind := function.cells.types[position]) == Constant(op.load_cell):
        return function, lambda code, _, itself: itself
    return kind, lambda code, _, itself: code.part(code.part(itself, 0), position)


@intrinsic(op.load_default, Constant, Function)
def _load_default(name: Constant, function: Function) -> Any:
    if not function.is_nested:
        return loading(captured(int(function.owner), "default", name.value))
    position = _defaults_of(function).index(name.value)
    kind = function.defaults.types[position]
    return kind, lambda code, _, itself: code.part(code.part(itself, 1), position)


def _defaults_of(function: Function) -> list[str]:
    """The names of the parameters that have defaults."""
    if function.is_nested:
        count = function.code.co_argcount
        return list(function.code.co_varnames[count - len(function.defaults) : count])
    source = python_function(current.get().captures.value_of(function.owner))
    return list(defaults_of(source)) if source else []


@intrinsic(op.make_function, Constant, Function)
def _make_function(code: Constant, outer: Function, cells: Type, defaults: Type) -> Any:
    kind = Function(code.value, outer.owner, cells, defaults)
    return kind, lambda emitter, _, __, *members: emitter.make(kind, *members)


@intrinsic(op.attribute, Constant, (CapturedObject, Constant))
def _attribute_of_outside_object(name: Constant, owner: Type) -> Any:
    if isinstance(owner, CapturedObject):
        if isinstance(current.get().captures.value_of(owner.entry), _CONTAINERS):
            raise missing(op.attribute, (owner,))
        return loading(captured(owner.entry, "attribute", name.value))
    if owner.value in _CONTAINERS:  # As in map(str.upper, words).
        return constant(_MethodName.of(name.value))
    return loading(captured(owner, "attribute", name.value))


class _MethodName:
    """A method that is not bound. It is a class so that it is not taken for a string."""

    def __init__(self, name: str) -> None:
        self.__name__ = f".{name}"

    @staticmethod
    @cache
    def of(name: str) -> "_MethodName":
        return _MethodName(name)


@intrinsic(op.attribute, order=LAST)
def _attribute(name: Constant, owner: Type) -> Any:
    if isinstance(owner, types.Optional | types.NoneType):
        return None
    if isinstance(owner, Mixed):
        raise missing(op.attribute, (owner,))
    number = getattr(owner, "number", owner)
    if not isinstance(number, ValueType) and (found := native_attribute(number, name.value)):
        read = converting([owner], [number], Implementation(*found))
        return read.result, lambda code, _, value: read.emit(code, value)
    kind = Method(Constant(_MethodName.of(name.value)), owner)
    return kind, lambda code, _, value: code.make(kind, value)


@intrinsic(op.set_attribute)
def _refuse_assignment(name: Constant, owner: Type, value: Type) -> Any:
    raise Unsupported(
        f"it assigns to .{name.value}",
        "use a frozen dataclass, and change it with dataclasses.replace",
    )


@intrinsic(op.constant_item, Constant, CapturedObject)
def _item_of_outside_object(index: Constant, owner: CapturedObject) -> Any:
    """A dict of settings may mix types, if each is read by a constant key."""
    return (
        None
        if isinstance(index.value, tuple)
        else loading(captured(owner.entry, "item", index.value))
    )


@intrinsic(op.named_item)
def _item_at_global(name: Constant, function: Function, items: Type, index: Type) -> Any:
    """A global that indexes a tuple of mixed types is compiled in, since it settles a type."""
    parts = getattr(items, "parts", items)
    if isinstance(parts, FixedTuple) and len(set(parts)) > 1 and index == INT:
        position = current.get().captures.freeze(
            captured(int(function.owner), "global", name.value)
        )
        part = binding(op.constant_item, [int(position)], items)
        return part.result, lambda code, _, __, value, ___: part.emit(code, value)
    found = resolve(operator.getitem, items, index)
    return found.result, lambda code, _, __, *values: found.emit(code, *values)


@intrinsic(op.call, Constant)
def _call_known(callee: Constant, *args: Type, keywords: tuple[str, ...]) -> Any:
    function = callee.value.__name__ if isinstance(callee.value, _MethodName) else callee.value
    if isinstance(function, type) and function.__module__.partition(".")[0] not in LIBRARIES:
        raise Unsupported(
            f"machine code cannot make a {function.__name__}",
            "make it a named tuple or a frozen dataclass, with no __post_init__ or __eq__",
        )
    found = resolve(function, *args, keywords=keywords)
    return found.result, lambda code, _, *values: found.emit(code, *values)


@intrinsic(op.call, Function)
def call_function(
    function: Function, *args: Type, keywords: tuple[str, ...], emits_moves: bool = False
) -> Any:
    return current.get().call(function, args, keywords, _defaults_of(function), emits_moves)


@intrinsic(op.call, Method)
def _call_method(method: Method, *args: Type, keywords: tuple[str, ...]) -> Any:
    found = resolve(op.call, method.function, method.receiver, *args, keywords=keywords)

    def emit(code: Emitter, bound: Any, *values: Any) -> Any:
        return found.emit(code, code.blank(method.function), code.part(bound, 0), *values)

    return found.result, emit


@intrinsic(op.call_unpacking)
def _call_unpacking(callee: Type, packed: Type, *named: Type, keywords: tuple[str, ...]) -> Any:
    """A sequence of unknown length must have as many items as the function has parameters."""
    count = len(packed) if isinstance(packed, FixedTuple) else None
    if isinstance(callee, Constant) and count is None and is_overloaded(("*", callee.value)):
        whole = resolve(("*", callee.value), packed, *named, keywords=keywords)
        return whole.result, lambda code, _, *values: whole.emit(code, *values)
    if isinstance(callee, Method) and count is None:
        name = getattr(callee.function, "value", None)
        if isinstance(name, _MethodName) and is_overloaded(("*", name.__name__)):
            bound = resolve(("*", name.__name__), callee.receiver, packed)
            return bound.result, lambda code, method, value: bound.emit(
                code, code.part(method, 0), value
            )
    if getattr(packed, "is_tuple", False):
        count = len(packed.parts)
    if count is None and (count := _count_of_parameters(callee)) is None:
        raise Unsupported(
            f"the {describe(packed)} that it passes with * has no known length",
            "unpack it into variables and pass those, or loop over it",
        )
    unpacked = binding(op.unpack, [count], packed)
    found = resolve(op.call, callee, *unpacked.result, *named, keywords=keywords)

    def emit(code: Emitter, function: Any, value: Any, *values: Any) -> Any:
        return found.emit(code, function, *code.parts(unpacked.emit(code, value)), *values)

    return found.result, emit


def _count_of_parameters(callee: Type) -> int | None:
    if isinstance(callee, Method):
        count = _count_of_parameters(callee.function)
        return count and count - 1
    if isinstance(callee, CachedFunction):
        return _count_of_parameters(callee.function)
    if isinstance(callee, Function):
        is_fixed = not callee.code.co_flags & inspect.CO_VARARGS and not _defaults_of(callee)
        return callee.code.co_argcount if is_fixed else None
    value = getattr(callee, "value", None)
    names = field_names(value) if isinstance(value, type) else None
    return len(names) if names else 2 if value is complex else None
