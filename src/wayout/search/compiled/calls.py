"""How a kernel calls a user's compiled function."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

from wayout._jit import inline
from wayout.search.compiled.context import FIELDS

intrinsic: Any = _intrinsic

# Every adapter has this signature: the address of a state, those of buffers for next states and
# their costs, and the buffers' length. It returns the count of moves, or an estimate, or a truth.
ADAPTER = types.float64(types.intp, types.intp, types.intp, types.int64)
FAILED = -1.0  # What a call gives if the user's function raised.


@inline
def call(adapter: int, state: int, next_states: int, costs: int, room: int) -> float:
    """Call an adapter, given the address of its `Context`."""
    return _call(adapter, state, next_states, costs, room)  # type: ignore[no-any-return]


@inline
def address(words: Any, index: int) -> Any:
    return words.ctypes.data + words.itemsize * index


@intrinsic  # type: ignore[untyped-decorator]
def _call(typing: Any, adapter: Any, state: Any, next_states: Any, costs: Any, room: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = context.call_conv.get_function_type(ADAPTER.return_type, ADAPTER.args)
        fields = builder.inttoptr(args[0], args[0].type.as_pointer())
        entry = builder.load(builder.gep(fields, [args[0].type(FIELDS.index("entry"))]))
        result = cgutils.alloca_once(builder, ir.DoubleType())
        arguments = [result, builder.bitcast(fields, kind.args[1]), *args[1:]]
        status = builder.call(builder.inttoptr(entry, kind.as_pointer()), arguments)
        has_failed = builder.icmp_signed("!=", status, status.type(0))
        return builder.select(has_failed, ir.DoubleType()(FAILED), builder.load(result))

    return ADAPTER.return_type(types.intp, *ADAPTER.args), emit
