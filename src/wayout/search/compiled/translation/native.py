"""Leaves to Numba what has no overload: most arithmetic, `math`, and reading NumPy arrays."""

from functools import lru_cache
from typing import Any

from numba import types
from numba.core.registry import cpu_target
from numba.core.typing.templates import signature as make_signature

from wayout.search.compiled.translation.cures import cure_for, spelling_of
from wayout.search.compiled.translation.emitter import Emitter
from wayout.search.compiled.translation.errors import Unsupported
from wayout.search.compiled.translation.value_types import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    CapturedObject,
    FixedTuple,
    Mixed,
    NumpyScalar,
    Type,
    ValueType,
    describe,
    involves,
    tuple_of,
)

_WIDEST = {types.Boolean: BOOL, types.Integer: INT, types.Float: FLOAT, types.Complex: COMPLEX}


def missing(function: Any, args: tuple[Type, ...], keywords: tuple[str, ...] = ()) -> Unsupported:
    """The error for a call that nothing implements."""
    for kind in args:
        if isinstance(kind, Mixed):
            return Unsupported(
                f"a value here may be {describe(kind.first)} or {describe(kind.second)}",
                "keep one type in each variable and container (None may stand in for any type)",
            )
        if isinstance(kind, CapturedObject) and kind.obstacle:
            reason, cure = kind.obstacle
            return Unsupported(f"machine code cannot hold {describe(kind)}, since {reason}", cure)
        if isinstance(kind, CapturedObject):
            return Unsupported(
                f"{describe(kind)} is not a value that machine code can hold",
                "make it of numbers, strings, tuples, lists, sets, dicts and dataclasses, "
                "with one type of item in each container",
            )
    names = [""] * (len(args) - len(keywords)) + [f"{name}=" for name in keywords]
    given = ", ".join(name + describe(kind) for name, kind in zip(names, args, strict=True))
    return Unsupported(
        f"machine code has no {spelling_of(function)}" + f" for {given}" * bool(given),
        cure_for(function, args),
    )


@lru_cache(maxsize=1024)
def native_call(function: Any, args: tuple[Type, ...]) -> tuple[Type, Any]:
    """The result type and the emitter of Numba's own version of a function or an array's method."""
    typing, signature = cpu_target.typing_context, None
    is_method = isinstance(function, str)
    # Numba's `print` takes the GIL, and never releases it in code that has no Numba environment.
    if function is not print and not any(
        involves(kind, ValueType | types.Generator) for kind in args
    ):
        try:
            if is_method:
                callee = typing.resolve_getattr(args[0], function[1:])
            else:
                callee = typing.resolve_value_type(function)
            signature = typing.resolve_function_type(callee, args[is_method:], {})
        except Exception:  # Numba's errors have no common base.
            pass
    if signature is None or (result := _adopted(signature.return_type)) is None:
        raise missing(function, args)
    if isinstance(result, types.Array) and result.mutable:
        raise Unsupported("it makes a NumPy array", "make a list instead")
    is_from_numpy = (getattr(function, "__module__", None) or "").startswith("numpy")
    is_from_numpy |= bool(args) and isinstance(args[0], types.Array) and function not in (len, bool)
    wrapped = NumpyScalar(result) if is_from_numpy and result in _WIDEST.values() else result
    wanted = signature.as_function().args
    if len(wanted) != len(args):  # It has defaults, which only Numba's own calls fill in.
        raise missing(function, args)

    def emit(code: Emitter, *values: Any) -> Any:
        context, builder = code.context, code.builder
        cast = [context.cast(builder, *each) for each in zip(values, args, wanted, strict=False)]
        typed = make_signature(signature.return_type, *wanted[is_method:], recvr=signature.recvr)
        value = context.get_function(callee, typed)(builder, cast)
        value = context.cast(builder, value, signature.return_type, result)
        return value if wrapped == result else code.make(wrapped, value)

    return wrapped, emit


def native_attribute(kind: Type, name: str) -> tuple[Type, Any] | None:
    """The same for an attribute of a number, a slice or an array. None if it is a method."""
    try:
        found = cpu_target.typing_context.resolve_getattr(kind, name)
    except Exception:
        return None
    if found is None or isinstance(found, types.Callable):
        return None
    if (result := _adopted(found)) is None:
        raise missing(f".{name}", (kind,))

    def emit(code: Emitter, value: Any) -> Any:
        context, builder = code.context, code.builder
        value = context.get_getattr(kind, name)(context, builder, kind, value, name)
        return context.cast(builder, value, found, result)

    return result, emit


def _adopted(kind: Type) -> Type | None:
    """The type that one of Numba's is widened to, or None if values of it are not supported."""
    if isinstance(kind, FixedTuple):
        parts = list(map(_adopted, kind))
        return None if None in parts else tuple_of(parts)
    if isinstance(kind, types.Array | types.SliceType | types.NoneType):
        return kind
    if kind == types.uint64:  # It has values that an int64 lacks.
        return None
    return next((wide for cls, wide in _WIDEST.items() if isinstance(kind, cls)), None)
