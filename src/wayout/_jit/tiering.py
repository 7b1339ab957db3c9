"""Tiered execution: a kernel is interpreted until that has cost about what machine code would.

This is the ski rental problem. Nobody knows how much more work a program has, and with this rule it
takes at most about twice as long as if that were known. There are two prices: importing llvmlite to
load code from the disk cache, and importing Numba to compile code that is not there.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from time import perf_counter
from typing import Any

from wayout._core.garbage import CollectionPaused
from wayout._jit.interpreter import interpret
from wayout._jit.markers import is_record
from wayout._jit.modes import compiling, thread_settings, thread_state

# The first load takes about four times this, but a job that has come so far is seldom nearly done.
LOAD_SECONDS = 0.01
COMPILE_SECONDS = 1.5
SECONDS_PER_STEP = 1.5e-6  # In the interpreter.
INTERPRETED_ALLOWANCE = 128  # This many expansions take a millisecond or two.


class NeedsCompiling(Exception):
    """A kernel was called while `thread_state.may_compile` was false, and is not in the cache."""


class Tiering:
    """Decides how to run each call of one kernel that no loaded variant takes."""

    _seconds_in_all_kernels = 0.0

    def __init__(self, source: Callable[..., Any], steps: Callable[..., float] | None) -> None:
        self._source, self._steps = source, steps
        self._parameters = _parameters_of(source)
        self._seconds_by_signature: dict[Hashable, float] = defaultdict(float)
        self._last_signature: Hashable = None

    def machine_code_for(self, args: tuple[Any, ...]) -> Callable[..., Any] | None:
        """The variant for these arguments, or None if this call should be interpreted."""
        is_required = thread_state.interpreting is False or any(
            getattr(part, "needs_machine_code", False) for part in _parts_of(args)
        )
        expected = 0.0 if is_required else self._expected_seconds(args)
        if not (is_required or self._is_worth_loading(args, expected)):
            return None
        Tiering._seconds_in_all_kernels = LOAD_SECONDS  # From now on, loading is nearly free.
        with compiling():
            with CollectionPaused():
                from wayout._jit import loader
                from wayout._jit.signature import signature_of

            self._last_signature = signature = signature_of(self._source, args)
            is_due = self._seconds_by_signature[signature] + expected >= COMPILE_SECONDS
            if thread_state.may_compile and (is_required or is_due):
                return loader.load_or_compile(self._source, signature)
            variant = loader.load_if_cached(self._source, signature)
        if variant is None and is_required:
            raise NeedsCompiling
        return variant

    def interpret(self, args: tuple[Any, ...]) -> Any:
        """Run the call that `machine_code_for` has just declined, and count its time."""
        if "allowance" in self._parameters:
            at = self._parameters.index("allowance")
            args = (*args[:at], min(args[at], INTERPRETED_ALLOWANCE), *args[at + 1 :])
        signature, began = self._last_signature, perf_counter()
        with thread_settings(interpreting=True):  # For the kernels that this one calls.
            result = interpret(self._source, args)
        seconds = perf_counter() - began
        thread_state.seconds_waiting_to_compile += seconds
        Tiering._seconds_in_all_kernels += seconds
        self._seconds_by_signature[signature] += seconds
        return result

    def _is_worth_loading(self, args: tuple[Any, ...], expected: float) -> bool:
        spent = Tiering._seconds_in_all_kernels
        if "allowance" in self._parameters:
            # A search of a large space that outlasts its first slices is likely to be a long one.
            expected = min(SECONDS_PER_STEP * _longest_array(args), 4 * spent)
        return spent + expected >= LOAD_SECONDS

    def _expected_seconds(self, args: tuple[Any, ...]) -> float:
        if self._steps is not None:
            by_name = dict(zip(self._parameters, args, strict=True))
            return SECONDS_PER_STEP * self._steps(*map(by_name.get, _parameters_of(self._steps)))
        return 0.0 if "allowance" in self._parameters else SECONDS_PER_STEP * _longest_array(args)


def runs_without_compiling(job: Callable[[], object]) -> bool:
    """Run a job on machine code, but abandon it if a kernel is neither loaded nor in the cache."""
    try:
        with thread_settings(interpreting=False, may_compile=False):
            job()
    except NeedsCompiling:
        return False
    return True


def _parameters_of(function: Callable[..., Any]) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def _longest_array(args: tuple[Any, ...]) -> int:
    return max((len(part) for part in _parts_of(args) if getattr(part, "ndim", 0)), default=0)


def _parts_of(values: Iterable[Any]) -> Iterator[Any]:
    """Each value, followed by its fields if it is a record."""
    for value in values:
        yield value
        if is_record(value):
            yield from _parts_of(getattr(value, name) for name in value.__dataclass_fields__)
