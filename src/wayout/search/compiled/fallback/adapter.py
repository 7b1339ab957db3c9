"""Compiles a function with `numba.njit`, behind the signature that kernels call."""

import inspect
import operator
import warnings
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils

from wayout.search.compiled.calls import ADAPTER, FAILED, intrinsic
from wayout.search.compiled.context import Adapter, Context, Job
from wayout.search.compiled.fallback.captures import fingerprint, has_arrays_from_lists, translated
from wayout.search.compiled.layout import Layout
from wayout.search.compiled.translation.captures import python_function
from wayout.search.compiled.translation.emitter import Emitter

_ARITHMETIC = ("binop", "inplace_binop", "arrayexpr")
_NUMBERS = (types.Integer, types.Boolean, types.Float)


def compiled_by_numba(given: object, job: Job, layout: Layout) -> "_Compiled | None":
    """None if Numba cannot compile it either."""
    function = python_function(given)
    if function is None or not layout.is_fixed_size:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            warnings.simplefilter("ignore", numba.NumbaPendingDeprecationWarning)
            return _Compiled(function, job, layout)
    except Exception:  # Numba's errors have no common base.
        return None


class _Compiled:
    def __init__(self, function: FunctionType, job: Job, layout: Layout) -> None:
        (blank,) = layout.states_of(np.zeros((1, layout.width), np.int64))
        functions: dict[FunctionType, Any] = {}
        user = translated(function, functions)
        gives = user.get_call_template((numba.typeof(blank),), {})[0].cases[-1].return_type
        _refuse_known_traps(functions)
        if job == "heuristic" and not isinstance(gives, _NUMBERS):
            raise TypeError("a heuristic must give a number")
        self._has_whole_costs = job == "successors" and _has_whole_costs(gives, blank)
        source = _ADAPTERS[job](user, blank, 8 * layout.width)
        self._code = numba.njit(ADAPTER, no_cfunc_wrapper=True)(source).overloads[ADAPTER.args]
        self._address = self._code.library.get_pointer_to_function(self._code.fndesc.llvm_func_name)
        self._fingerprint = fingerprint(function)

    def adapter_for(self, function: object, layout: Layout, copies: object) -> Adapter | None:
        if fingerprint(function) != self._fingerprint:
            return None
        return Adapter(
            Context(self._address, layout.width, 0, (), self), self, self._has_whole_costs
        )


def _refuse_known_traps(functions: dict[FunctionType, Any]) -> None:
    """Refuse what Numba compiles, but to code that crashes or that differs from the Python."""
    has_lists = any(map(has_arrays_from_lists, functions))
    for function, dispatcher in functions.items():
        for compilation in dispatcher.overloads.values():
            for step, signature in compilation.type_annotation.calltypes.items():
                gives, takes = (
                    getattr(signature, "return_type", None),
                    getattr(signature, "args", ()),
                )
                if isinstance(gives, types.DictIteratorType) and inspect.isgeneratorfunction(
                    function
                ):
                    raise TypeError("a generator cannot loop over a dict")
                is_arithmetic = (
                    getattr(step, "op", "") in _ARITHMETIC
                    and getattr(step, "fn", None) is not operator.contains
                )
                is_on_list = any(
                    isinstance(kind, types.Array) and not kind.mutable for kind in takes
                )
                if has_lists and is_arithmetic and is_on_list:
                    raise TypeError("a captured list would be added or compared item by item")


def _has_whole_costs(gives: Any, blank: Any) -> bool:
    """It raises unless the function gives moves whose states are shaped like `blank`."""
    state, cost, *_ = gives.iterator_type.yield_type
    if not isinstance(cost, _NUMBERS) or not _is_shaped_like(state, blank):
        raise TypeError("the moves are not (next_state, cost) pairs")
    return not isinstance(cost, types.Float)


def _is_shaped_like(kind: Any, blank: Any) -> bool:
    if not isinstance(blank, tuple):
        return isinstance(kind, types.Boolean if blank is False else types.Integer | types.Boolean)
    is_tuple = isinstance(kind, types.BaseTuple) and len(kind) == len(blank)
    return is_tuple and all(map(_is_shaped_like, kind, blank))


@intrinsic  # type: ignore[untyped-decorator]
def _load(typing: Any, at: Any, like: Any) -> Any:
    """Read a value of the same type as `like` from the words at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = Emitter(context, builder)
        return code.load(code.pointer(args[0]), like)

    return like(types.intp, like), emit


@intrinsic  # type: ignore[untyped-decorator]
def _store(typing: Any, at: Any, value: Any, like: Any) -> Any:
    """Write a value to the words at an address, as the type of `like`."""

    def converted(context: Any, builder: Any, part: Any, kind: Any, wanted: Any) -> Any:
        if not isinstance(kind, types.BaseTuple):
            return context.cast(builder, part, kind, types.unliteral(wanted))
        parts = zip(Emitter(context, builder).parts(part), kind, wanted, strict=True)
        return cgutils.make_anonymous_struct(
            builder, [converted(context, builder, *each) for each in parts]
        )

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = Emitter(context, builder)
        code.store(code.pointer(args[0]), converted(context, builder, args[1], value, like))
        return context.get_dummy_value()

    return types.none(types.intp, value, like), emit


def _successors_adapter(successors: Any, blank: Any, state_bytes: int) -> Any:
    def adapter(state: int, next_states: int, costs: int, room: int) -> float:
        count = 0
        for move in successors(_load(state, blank)):
            if count == room:
                return count + 1
            _store(next_states + count * state_bytes, move[0], blank)
            _store(costs + count * 8, move[1], 0.0)
            count += 1
        return count

    return adapter


def _goal_adapter(is_goal: Any, blank: Any, state_bytes: int) -> Any:
    def adapter(state: int, next_states: int, costs: int, room: int) -> float:
        return 1.0 if is_goal(_load(state, blank)) else 0.0

    return adapter


def _heuristic_adapter(heuristic: Any, blank: Any, state_bytes: int) -> Any:
    def adapter(state: int, next_states: int, costs: int, room: int) -> float:
        estimate = float(heuristic(_load(state, blank)))
        return FAILED if estimate != estimate else max(estimate, 0.0)

    return adapter


_ADAPTERS = {
    "successors": _successors_adapter,
    "goal": _goal_adapter,
    "heuristic": _heuristic_adapter,
}
