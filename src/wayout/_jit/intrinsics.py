"""The machine instructions for the functions of `primitives`."""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from wayout._jit import primitives
from wayout._jit.mixed_array import MIXED_ARRAY, MixedArrayType, item_address, load_item

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


def _implements(function: Any, returns: Any, *takes: Any) -> Callable[[Any], Any]:
    """Have Numba compile a call of `function` by calling the decorated emitter."""

    def typer(context: Any) -> Any:
        def signature(*given: Any) -> Any:
            kinds = zip(given, takes, strict=True)
            return returns(*(kind if wanted is types.Array else wanted for kind, wanted in kinds))

        signature.pysig = inspect.signature(function)  # type: ignore[attr-defined]
        return signature

    type_callable(function)(typer)
    return lower_builtin(function, *takes)  # type: ignore[no-any-return]


def call_by_name(builder: Any, name: str, returns: Any, *given: Any) -> Any:
    """Emit a call of an LLVM intrinsic or a C function."""
    kind = ir.FunctionType(returns, [value.type for value in given])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), given)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, item: Any) -> Any:
    if kind == MIXED_ARRAY:
        return item_address(builder, array, index)
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), item.as_pointer())


@_implements(primitives.unsigned, types.int64, types.int64)
def _unsigned(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.and_(args[0], _INT64(0xFFFF_FFFF))


@_implements(primitives.unlikely, types.boolean, types.boolean)
def _unlikely(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return call_by_name(builder, "llvm.expect.i1", args[0].type, args[0], args[0].type(0))


@_implements(primitives.lowest_bit, types.int64, types.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], context.get_constant(types.boolean, True))


@_implements(primitives.int_at, types.int64, MIXED_ARRAY, types.int64)
def _int_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    def as_int(item: Any) -> Any:
        return (builder.zext if isinstance(item.type, ir.IntType) else builder.fptosi)(item, _INT64)

    return load_item(context, builder, args[0], args[1], as_int)


@lower_builtin(primitives.prefetch, MixedArrayType, types.int64)  # type: ignore[untyped-decorator]
@_implements(primitives.prefetch, types.none, types.Array, types.int64)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = _address(context, builder, signature.args[0], args[0], args[1], ir.IntType(8))
    to_read, every_level, as_data = _INT32(0), _INT32(3), _INT32(1)
    call_by_name(builder, "llvm.prefetch.p0", ir.VoidType(), address, to_read, every_level, as_data)
    return context.get_dummy_value()


@_implements(primitives.max_difference, types.int64, *[types.Array, types.int64] * 2)
def _max_difference(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lane = ir.IntType(16)
    vector, suffix = ir.VectorType(lane, primitives.LANES), f"v{primitives.LANES}i16"
    a, b = (
        builder.load(
            _address(context, builder, signature.args[at], args[at], args[at + 1], vector), align=2
        )
        for at in (0, 2)
    )
    differences = call_by_name(builder, f"llvm.usub.sat.{suffix}", vector, a, b)
    largest = call_by_name(builder, f"llvm.vector.reduce.umax.{suffix}", lane, differences)
    return builder.zext(largest, _INT64)
