"""What kernels and adapters do below the level of Python: addresses and raw words."""

import itertools
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic as _intrinsic

from wayout._jit import inline

intrinsic: Any = _intrinsic

WORD_BYTES = 8

# Every adapter has this signature: the address of a state, those of buffers for next states and
# their costs, and the buffers' length. It returns the count of moves, or an estimate, or a truth.
ADAPTER = types.float64(types.intp, types.intp, types.intp, types.int64)
FAILED = -1.0  # What a call gives if the user's function raised.


@inline
def call(adapter: int, state: int, next_states: int, costs: int, room: int) -> float:
    """Call the adapter at an address."""
    return _call(adapter, state, next_states, costs, room)  # type: ignore[no-any-return]


@inline
def address(words: Any, index: int) -> Any:
    return words.ctypes.data + words.itemsize * index


@intrinsic  # type: ignore[untyped-decorator]
def _call(typing: Any, adapter: Any, state: Any, next_states: Any, costs: Any, room: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        function_type = convention.get_function_type(ADAPTER.return_type, ADAPTER.args)
        function = builder.inttoptr(args[0], function_type.as_pointer())
        status, value = convention.call_function(
            builder, function, ADAPTER.return_type, ADAPTER.args, args[1:]
        )
        return builder.select(status.is_error, value.type(FAILED), value)

    return ADAPTER.return_type(types.intp, *ADAPTER.args), emit


@intrinsic  # type: ignore[untyped-decorator]
def load(typing: Any, at: Any, like: Any) -> Any:
    """Read a value of the same type as `like` from the words at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = _words(builder, args[0], ir.IntType(64))

        def build(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [build(part) for part in kind])
            return context.cast(builder, builder.load(next(words)), types.int64, kind)

        return build(like)

    return like(types.intp, like), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(typing: Any, at: Any, value: Any, like: Any) -> Any:
    """Write each number in `value` to the words at an address, as the type of the number `like`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word_type = types.unliteral(like)
        words = _words(builder, args[0], context.get_value_type(word_type))

        def write(part: Any, kind: Any) -> None:
            if isinstance(kind, types.BaseTuple):
                for position, inner in enumerate(kind):
                    write(builder.extract_value(part, position), inner)
            else:
                builder.store(context.cast(builder, part, kind, word_type), next(words))

        write(args[1], value)
        return context.get_dummy_value()

    return types.none(types.intp, value, like), emit


def _words(builder: Any, at: Any, word_type: Any) -> Any:
    first = builder.inttoptr(at, word_type.as_pointer())
    return (builder.gep(first, [ir.IntType(64)(position)]) for position in itertools.count())
