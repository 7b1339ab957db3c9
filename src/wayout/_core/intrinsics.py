"""The machine instructions behind those of `jit`'s functions that Numba has no words for."""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from wayout._core import jit

_INT = ir.IntType(32)


def _compiled_as(function: Any, returns: Any, *takes: Any) -> Callable[[Any], Any]:
    """Have Numba compile a call of `function` by calling the decorated emitter."""

    def typer(context: Any) -> Any:
        def signature(*given: Any) -> Any:
            kinds = zip(given, takes, strict=True)
            return returns(*(kind if wanted is types.Array else wanted for kind, wanted in kinds))

        signature.pysig = inspect.signature(function)  # type: ignore[attr-defined]
        return signature

    type_callable(function)(typer)
    return lower_builtin(function, *takes)  # type: ignore[no-any-return]


def _call(builder: Any, name: str, returns: Any, *given: Any) -> Any:
    kind = ir.FunctionType(returns, [value.type for value in given])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), given)


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any, item: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [place]), item.as_pointer())


@_compiled_as(jit.lowest_bit, types.int64, types.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], context.get_constant(types.boolean, True))


@_compiled_as(jit.prefetch, types.none, types.Array, types.int64)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = _address(context, builder, signature.args[0], args[0], args[1], ir.IntType(8))
    to_read, every_level, as_data = _INT(0), _INT(3), _INT(1)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, to_read, every_level, as_data)
    return context.get_dummy_value()


@_compiled_as(jit.widest_gap, types.int64, types.Array, types.int64, types.Array, types.int64)
def _widest_gap(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lane = ir.IntType(16)
    vector, suffix = ir.VectorType(lane, jit.LANES), f"v{jit.LANES}i16"
    high, low = (
        builder.load(
            _address(context, builder, signature.args[at], args[at], args[at + 1], vector), align=2
        )
        for at in (0, 2)
    )
    gaps = _call(builder, f"llvm.usub.sat.{suffix}", vector, high, low)
    widest = _call(builder, f"llvm.vector.reduce.umax.{suffix}", lane, gaps)
    return builder.zext(widest, ir.IntType(64))
