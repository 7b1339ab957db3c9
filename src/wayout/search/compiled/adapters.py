"""Compiles a user's function behind the one signature that the kernels call."""

import inspect
import operator
import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any, Literal, NamedTuple

import numba
from numba import types
from numba.core import config
from numba.core.compiler_lock import global_compiler_lock

from wayout import _jit as jit
from wayout._core.errors import InputError, brief
from wayout.search.compiled.calls import ADAPTER, FAILED, WORD_BYTES, load, store
from wayout.search.compiled.captures import (
    fingerprint,
    has_arrays_from_lists,
    python_function,
    translated,
)
from wayout.search.compiled.diagnosis import explain, first_yield, refusal
from wayout.search.compiled.layout import Layout

Job = Literal["successors", "goal", "heuristic"]

_MOST_KEPT = 64
_ARITHMETIC = ("binop", "inplace_binop", "arrayexpr")
_NUMBERS = (types.Integer, types.Boolean, types.Float)


class Adapter(NamedTuple):
    address: int
    has_whole_costs: bool
    function: Any  # The user's function in Numba's form.
    machine_code: Any  # The address is good for as long as this lives.


class Adapters:
    """Compiles each function once, and again only if a value that it captures has changed."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Adapter] = {}

    def get(self, given: object, job: Job, layout: Layout) -> Adapter:
        function = python_function(given)
        if function is None:
            raise InputError(
                f"the {job} {brief(given)} cannot be compiled, because it is not a plain function; "
                "write it with def or lambda, or remove @wayout.compiled"
            )
        key = job, fingerprint(layout.blank), fingerprint(function)
        adapter = self._kept.get(key)
        if adapter is None:
            with jit.compiling(), global_compiler_lock, _with_bounds_checks():
                adapter = self._kept[key] = _compile(function, job, layout)
                if len(self._kept) > _MOST_KEPT:
                    del self._kept[next(iter(self._kept))]
        return adapter


@contextmanager
def _with_bounds_checks() -> Iterator[None]:
    """NUMBA_BOUNDSCHECK=0 would override the checks that a user's function is compiled with."""
    config.reload_config()
    before, config.BOUNDSCHECK = config.BOUNDSCHECK, None
    try:
        yield
    finally:
        config.BOUNDSCHECK = before


def _compile(function: FunctionType, job: Job, layout: Layout) -> Adapter:
    code = function.__code__
    try:
        inspect.signature(function).bind(layout.blank)
    except TypeError:
        raise refusal(
            code, code.co_firstlineno, "it is called with the state alone", "give it one argument"
        ) from None
    functions: dict[FunctionType, Any] = {}
    user = translated(function, functions)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            warnings.simplefilter("ignore", numba.NumbaPendingDeprecationWarning)
            gives = (
                user.get_call_template((numba.typeof(layout.blank),), {})[0].cases[-1].return_type
            )
            _refuse_known_traps(functions)
            is_whole = job == "successors" and _check_moves(function, gives, layout)
            if job == "heuristic" and not isinstance(gives, _NUMBERS):
                raise refusal(code, code.co_firstlineno, f"it gives {gives}", "return a number")
            source = _ADAPTERS[job](user, layout.blank, WORD_BYTES * layout.width)
            machine_code = numba.njit(ADAPTER, no_cfunc_wrapper=True)(source).overloads[
                ADAPTER.args
            ]
    except InputError:
        raise
    except Exception as error:  # Numba's errors have no common base.
        raise explain(error, (function.__code__ for function in functions)) from None
    address = machine_code.library.get_pointer_to_function(machine_code.fndesc.llvm_func_name)
    return Adapter(address, is_whole, user, machine_code)


def _refuse_known_traps(functions: dict[FunctionType, Any]) -> None:
    """Refuse what Numba compiles, but to code that crashes or that differs from the Python."""
    has_lists = any(map(has_arrays_from_lists, functions))
    for function, dispatcher in functions.items():
        code = function.__code__
        for compilation in dispatcher.overloads.values():
            for step, signature in compilation.type_annotation.calltypes.items():
                gives, takes = (
                    getattr(signature, "return_type", None),
                    getattr(signature, "args", ()),
                )
                if isinstance(gives, types.DictIteratorType) and inspect.isgeneratorfunction(
                    function
                ):
                    raise refusal(
                        code,
                        step.loc.line,
                        "a generator cannot loop over a dict",
                        "loop over a tuple",
                    )
                is_arithmetic = (
                    getattr(step, "op", "") in _ARITHMETIC
                    and getattr(step, "fn", None) is not operator.contains
                )
                if (
                    has_lists
                    and is_arithmetic
                    and any(isinstance(kind, types.Array) and not kind.mutable for kind in takes)
                ):
                    raise refusal(
                        code,
                        step.loc.line,
                        "a captured list cannot be added, repeated or compared whole",
                        "do that outside the function",
                    )


def _check_moves(function: FunctionType, gives: Any, layout: Layout) -> bool:
    """Refuse what is not a run of `(next_state, cost)` pairs, and say if the costs are whole."""
    code, line = function.__code__, first_yield(function.__code__)
    if isinstance(gives, types.Optional):
        raise refusal(code, line, "it returns None on some path", "use yield in place of a list")
    move = gives.iterator_type.yield_type if isinstance(gives, types.IterableType) else None
    if not (isinstance(move, types.BaseTuple) and len(move) == 2 and isinstance(move[1], _NUMBERS)):
        raise refusal(code, line, "its moves lack a cost", "yield (next_state, cost) pairs")
    if not _is_shaped_like(move[0], layout.blank):
        if isinstance(move[0], _NUMBERS) and layout.blank == (0, 0):
            raise refusal(code, line, "its moves lack a cost", "yield (next_state, cost) pairs")
        raise refusal(
            code,
            line,
            f"it yields a next state of type {move[0]}",
            "make it of ints, shaped like the start",
        )
    return not isinstance(move[1], types.Float)


def _is_shaped_like(kind: Any, blank: Any) -> bool:
    if not isinstance(blank, tuple):
        return isinstance(kind, types.Boolean if blank is False else types.Integer | types.Boolean)
    is_tuple = isinstance(kind, types.BaseTuple) and len(kind) == len(blank)
    return is_tuple and all(map(_is_shaped_like, kind, blank))


def _successors_adapter(successors: Any, blank: Any, state_bytes: int) -> Any:
    def adapter(state: int, next_states: int, costs: int, room: int) -> float:
        count = 0
        for next_state, cost in successors(load(state, blank)):
            if count == room:
                return count + 1
            store(next_states + count * state_bytes, next_state, 0)
            store(costs + count * WORD_BYTES, cost, 0.0)
            count += 1
        return count

    return adapter


def _goal_adapter(is_goal: Any, blank: Any, state_bytes: int) -> Any:
    def adapter(state: int, next_states: int, costs: int, room: int) -> float:
        return 1.0 if is_goal(load(state, blank)) else 0.0

    return adapter


def _heuristic_adapter(heuristic: Any, blank: Any, state_bytes: int) -> Any:
    def adapter(state: int, next_states: int, costs: int, room: int) -> float:
        estimate = float(heuristic(load(state, blank)))
        return FAILED if estimate != estimate else max(estimate, 0.0)

    return adapter


_ADAPTERS = {
    "successors": _successors_adapter,
    "goal": _goal_adapter,
    "heuristic": _heuristic_adapter,
}
