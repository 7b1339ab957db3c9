"""The three functions that kernels call, which are compiled around a user's function.

Each takes the address of a state, those of buffers for next states and their costs, and the count
of moves that the buffers have room for.
"""

import inspect
from typing import Any

from numba import types

from wayout.search.compiled.calls import FAILED
from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.errors import Failure, Unsupported
from wayout.search.compiled.translation.native import missing
from wayout.search.compiled.translation.overloads import (
    current,
    intrinsic,
    primitive,
    resolve,
    static,
)
from wayout.search.compiled.translation.value_types import (
    FLOAT,
    INT,
    CachedFunction,
    FixedTuple,
    List,
    Method,
    Mixed,
    NumpyScalar,
    Span,
    Type,
    describe,
    tuple_of,
    without_none,
)
from wayout.search.compiled.values.functions import call_function, loading
from wayout.search.compiled.values.memory import context, fail, write
from wayout.search.compiled.values.numbers import REAL, WHOLE
from wayout.search.compiled.values.states import read_state, write_state

_MOST_MOVES = 1 << 27
_TOO_MANY_MOVES = Failure(
    f"a state has over {_MOST_MOVES:,} moves", "end the loop that yields them"
)
_LACKS_COST = "its moves lack a cost", "yield (next_state, cost) pairs"


@static
def _state_kind() -> Any:
    return current.get().state


@primitive
def _users_function() -> Any:
    return loading(current.get().captures.function)


def _begin(state: int) -> Any:
    context.top, context.depth = context.floor, 0
    return read_state(state, _state_kind())


def successors(state: int, next_states: int, costs: int, room: int) -> float:
    """Gives the count of moves. If that is more than `room`, the rest were not written."""
    context.next_states, context.costs, context.room, context.count = next_states, costs, room, 0
    _emit_moves(_users_function(), _begin(state))
    return float(context.count)


def goal(state: int, next_states: int, costs: int, room: int) -> float:
    return 1.0 if _users_function()(_begin(state)) else 0.0


def heuristic(state: int, next_states: int, costs: int, room: int) -> Any:
    estimate = _as_estimate(_users_function()(_begin(state)))
    return FAILED if estimate != estimate else max(estimate, 0.0)


def _number_in(kind: Type) -> Type:
    kind = without_none(kind)
    return kind.number if isinstance(kind, NumpyScalar) else kind


@primitive
def _as_estimate(value: Type) -> Any:
    if not isinstance(_number_in(value), REAL):
        raise Unsupported(f"it gives a {describe(value)}", "return a number")
    return resolve(_as_float, value)


def _as_float(value: Any) -> Any:
    return op.convert(value, FLOAT)


@primitive
def _emit_moves(function: Type, *args: Type) -> Any:
    """A generator writes each move as it yields it. Any other function's result is looped over."""
    if isinstance(function, Method):
        bound = resolve(_emit_moves, function.function, function.receiver, *args)
        return bound.result, lambda code, method, *values: bound.emit(
            code, code.blank(function.function), code.part(method, 0), *values
        )
    if isinstance(function, CachedFunction):  # Each state is expanded once, so nothing is kept.
        inner = resolve(_emit_moves, function.function, *args)
        return inner.result, lambda code, _, *values: inner.emit(
            code, code.blank(function.function), *values
        )
    call = call_function(function, *args, keywords=(), emits_moves=True)
    if function.code.co_flags & inspect.CO_GENERATOR:
        return call
    loop = resolve(_emit_each, call.result)
    return loop.result, lambda code, *values: loop.emit(code, call.emit(code, *values))


def _emit_each(moves: Any) -> None:
    for move in moves:
        op.emit_move(move)


@intrinsic(op.emit_move)
def _emit_move(move: Type) -> Any:
    if isinstance(move, Mixed | types.Optional):
        return None
    parts = move.parts if getattr(move, "is_tuple", False) else move
    if isinstance(parts, Span | List):
        parts = [parts.item] * 2
    if not isinstance(parts, FixedTuple | list) or len(parts) not in (2, 3):
        raise Unsupported(*_LACKS_COST)
    state, cost = map(_number_in, list(parts)[:2])
    if isinstance(state, Mixed) or isinstance(cost, Mixed):
        raise missing(op.emit_move, (state, cost))
    is_bare_pair = isinstance(state, REAL) and current.get().state == tuple_of([INT, INT])
    if is_bare_pair or not isinstance(cost, REAL):
        raise Unsupported(*_LACKS_COST)
    found = resolve(_write_move, move)

    def emit(code: Any, value: Any) -> Any:
        current.get().has_whole_costs &= isinstance(cost, WHOLE)
        return found.emit(code, value)

    return found.result, emit


def _write_move(move: Any) -> None:
    count = context.count
    if count < context.room:
        write_state(context.next_states + 8 * context.width * count, _state_kind(), move[0])
        write(context.costs + 8 * count, op.convert(move[1], FLOAT))
    elif count > _MOST_MOVES:
        fail(_TOO_MANY_MOVES)
    context.count = count + 1
