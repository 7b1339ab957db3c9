"""Chooses the code for an operation, from the types of its arguments.

An overload is written in one of two ways. `@overload` marks a Python function, which is compiled
for each set of types that it is called with. `@intrinsic` marks a function that takes the types,
and returns the type of the result and a function that emits LLVM instructions.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

from numba import types

from wayout.search.compiled.translation import operations
from wayout.search.compiled.translation.emitter import Emitter
from wayout.search.compiled.translation.errors import RAISED, UNKNOWN_ITEMS, Failure, Unsupported
from wayout.search.compiled.translation.native import missing, native_call
from wayout.search.compiled.translation.value_types import (
    NONE,
    NOTHING,
    Constant,
    NumpyScalar,
    Record,
    Type,
    depth_of,
)

F = TypeVar("F", bound=Callable[..., Any])

ANY = object  # As a pattern, it matches every type.
FIRST, NORMAL, LAST = range(3)  # Overloads are tried in this order.
_DEEPEST_TYPE = 16

current: ContextVar[Any] = ContextVar("the `Compilation` in progress")


class Fill(NamedTuple):
    """A call puts items in an empty container, which makes it a `kind`. See `fills.py`."""

    position: int  # That of the argument.
    cell: str | None  # If the argument is a nested function, the variable that has the container.
    kind: Type


class Implementation(NamedTuple):
    result: Type
    emit: Callable[..., Any]  # It takes an `Emitter` and the values of the arguments.
    fills: Sequence[Fill] = ()


class _Overload(NamedTuple):
    order: int
    patterns: tuple[Any, ...]
    source: Any
    is_intrinsic: bool


_overloads: defaultdict[Any, list[_Overload]] = defaultdict(list)
_signature = cache(inspect.signature)


def overload(functions: Any, *patterns: Any, order: int = NORMAL) -> Callable[[F], F]:
    """Use a Python function for calls whose first arguments match these patterns.

    `functions` is a function, a method's name such as ".append", or a list of these. A pattern is a
    class of types, a tuple of such classes, or a function that tests a type.
    """
    return _registrar(functions, patterns, order, is_intrinsic=False)


def intrinsic(functions: Any, *patterns: Any, order: int = NORMAL) -> Callable[[F], F]:
    """The same for a function of types. By returning None it leaves a call to later overloads."""
    return _registrar(functions, patterns, order, is_intrinsic=True)


def primitive(source: Callable[..., Any]) -> Any:
    """An intrinsic that other overloads call by its own name."""
    return intrinsic(source)(source)


def static(source: Callable[..., Any]) -> Any:
    """A function that runs while compiling. It gets its arguments' types, and gives a constant.

    An argument that is itself a constant, such as a type, is passed as that constant.
    """

    @intrinsic(source)
    def evaluate(*args: Type) -> Implementation:
        return constant(source(*(arg.value if isinstance(arg, Constant) else arg for arg in args)))

    return source


def _registrar(functions: Any, patterns: Any, order: int, is_intrinsic: bool) -> Callable[[F], F]:
    def register(source: F) -> F:
        for function in functions if isinstance(functions, list) else [functions]:
            _overloads[function].append(_Overload(order, patterns, source, is_intrinsic))
            _overloads[function].sort(key=lambda each: each.order)
        return source

    return register


def is_overloaded(function: Any) -> bool:
    return function in _overloads


def is_builtin(function: Any) -> bool:
    """Whether it is one of the Python functions that overloads are written with."""
    return isinstance(function, FunctionType) and (function.__module__ or "").startswith(
        "wayout.search.compiled.values."
    )


def resolve(function: Any, *args: Type, keywords: tuple[str, ...] = ()) -> Implementation:
    """The code for a call. `keywords` names the last arguments."""
    found: Implementation = current.get().once(
        (function, args, keywords), lambda: _resolve(function, args, keywords)
    )
    return found


def _resolve(function: Any, args: tuple[Type, ...], keywords: tuple[str, ...]) -> Implementation:
    if NOTHING in args:
        return failing(UNKNOWN_ITEMS)
    positional = args[: len(args) - len(keywords)]
    for each in _overloads.get(function, ()):
        if len(positional) < len(each.patterns) or not all(map(_fits, positional, each.patterns)):
            continue
        if (found := _try(each, args, keywords)) is not None:
            if depth_of(found.result) > _DEEPEST_TYPE:
                raise Unsupported("it nests values without end", "keep them in a list or a tuple")
            return found
    if is_builtin(function) and not is_overloaded(function):
        return current.get().call_builtin(function, args, keywords)  # type: ignore[no-any-return]
    for position, kind in enumerate(args):
        if (inner := _unwrapped(kind)) is not None:
            narrower = [*args[:position], inner, *args[position + 1 :]]
            return converting(args, narrower, resolve(function, *narrower, keywords=keywords))
    try:
        if not keywords:
            return Implementation(*native_call(function, args))
        raise missing(function, args, keywords)
    except Unsupported:
        if NONE in positional and is_overloaded(function):
            return failing(RAISED)  # Python raises too, if it ever gets here.
        raise


def _fits(kind: Type, pattern: Any) -> bool:
    return bool(pattern(kind)) if isinstance(pattern, FunctionType) else isinstance(kind, pattern)


def _try(
    each: _Overload, args: tuple[Type, ...], keywords: tuple[str, ...]
) -> Implementation | None:
    signature = _signature(each.source)
    takes_keywords = each.is_intrinsic and "keywords" in signature.parameters
    if each.is_intrinsic and keywords and not takes_keywords:
        return None
    try:
        if each.is_intrinsic:
            signature.bind_partial(*args) if takes_keywords else signature.bind(*args)
        else:
            signature.bind(*args[len(keywords) :], **dict.fromkeys(keywords))
    except TypeError:
        return None
    if not each.is_intrinsic:
        return current.get().call_builtin(each.source, args, keywords)  # type: ignore[no-any-return]
    found = each.source(*args, keywords=keywords) if takes_keywords else each.source(*args)
    return None if found is None else Implementation(*found)


def _unwrapped(kind: Type) -> Type | None:
    """What a value counts as when no overload takes it as it is."""
    if isinstance(kind, types.Optional):
        return kind.type
    if isinstance(kind, NumpyScalar):
        return kind.number
    return kind.parts if isinstance(kind, Record) and kind.is_tuple else None


def constant(value: Any) -> Implementation:
    """Code that ignores its arguments, and gives this value."""
    found = resolve(operations.constant, Constant(value))
    return Implementation(found.result, lambda code, *args: found.emit(code, None))


def failing(failure: Failure) -> Implementation:
    def emit(code: Emitter, *args: Any) -> Any:
        code.fail(failure)
        return code.blank(NOTHING)

    return Implementation(NOTHING, emit)


def conversion(source: Type, target: Type) -> Callable[[Emitter, Any], Any]:
    """A function that emits the conversion of a value."""
    if source == target:
        return lambda code, value: value
    if source is NOTHING:
        return lambda code, value: code.blank(target)
    found = resolve(operations.convert, source, Constant(target))
    widened = conversion(found.result, target)
    return lambda code, value: widened(code, found.emit(code, value, code.blank(Constant(target))))


def converting(
    given: Sequence[Type], wanted: Sequence[Type], then: Implementation
) -> Implementation:
    """Code that converts its arguments, and passes them on."""
    conversions = list(map(conversion, given, wanted))

    def emit(code: Emitter, *values: Any) -> Any:
        converted = (each(code, value) for each, value in zip(conversions, values, strict=True))
        return then.emit(code, *converted)

    return Implementation(then.result, emit)


def binding(function: Any, constants: Sequence[Any], *args: Type, **options: Any) -> Implementation:
    """The code for a call whose first arguments are these constants. It takes only the others."""
    kinds = list(map(Constant, constants))
    found = resolve(function, *kinds, *args, **options)
    if not kinds:
        return found
    return Implementation(
        found.result, lambda code, *values: found.emit(code, *map(code.blank, kinds), *values)
    )
