"""The JIT policy: how a kernel's source is run.

A kernel is a plain Python function over numbers, arrays and `NamedTuple`s of them. It runs as
machine code, or, inside `interpreted()`, as it is written. Numba is imported by the first call
that needs it, so a small job pays neither for starting it nor for compiling.

Kernels keep three rules. They allocate nothing: a kernel that runs out of room returns a code and
its caller grows the arrays. They raise nothing: the caller validates first. And they are
resumable: each call does a bounded slice of work, so that time-outs and Ctrl-C get their turn.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from wayout._jit.modes import announcing_compiles, clock, compiling, interpreted, thread_state  # noqa: F401

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

HELPER_MARK = "_wayout_helper"
LANES = 32  # So many 16-bit numbers fill a cache line.


class Kernel(Generic[P, R]):
    """A function that is compiled when it is first called, once for each set of types."""

    def __init__(self, source: Callable[P, R]) -> None:
        self.source = source
        self.__doc__ = source.__doc__
        self._machine_code: Callable[P, R] | None = None
        self._entry_points: dict[object, Callable[P, R]] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if thread_state.interpreting:
            return self.source(*map(_with_python_numbers, args), **kwargs)
        return self._dispatcher()(*args, **kwargs)  # type: ignore[no-any-return]

    def typed(self, key: object) -> Callable[P, R]:
        """This kernel, for a caller whose arguments have the same types whenever `key` is the same.

        Working out the types of a few records takes Numba longer than a short search does, so it
        is done once for each key. With bounds checks on, each call is held to the promise.
        """
        if thread_state.interpreting:
            return self
        return self._entry_points.get(key) or functools.partial(self._first_typed_call, key)

    def _first_typed_call(self, key: object, *args: P.args, **kwargs: P.kwargs) -> R:
        entry_point = self._entry_points[key] = self._dispatcher().entry_point_for(args)
        return entry_point(*args, **kwargs)  # type: ignore[no-any-return]

    def _dispatcher(self) -> Any:
        if self._machine_code is None:
            with compiling():
                from wayout._core.compiler import dispatcher_for

                self._machine_code = dispatcher_for(self.source)
        return self._machine_code


def kernel(source: Callable[P, R]) -> Kernel[P, R]:
    """Mark an entry point: a function that Python calls and that runs without the GIL."""
    return Kernel(inline(source))


def inline(helper: F) -> F:
    """Mark a function, or a method of a `NamedTuple`, that kernels call. It stays plain Python."""
    setattr(helper, HELPER_MARK, True)
    return helper


@inline
def unsigned(index: int) -> int:
    """Show the compiler that `index` is not negative, which spares it the wrap-around check."""
    return index & 0xFFFF_FFFF


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit. Compiled, it is one instruction."""
    return (bits & -bits).bit_length() - 1


def prefetch(array: Any, place: int) -> None:
    """Compiled, this starts to bring an item into the cache and does not wait for it."""


def widest_gap(high: Any, high_at: int, low: Any, low_at: int) -> int:
    """The most by which one of `LANES` uint16s exceeds its like in another such row, or else 0.

    Compiled, it is a few vector instructions.
    """
    gaps = map(operator.sub, high[high_at : high_at + LANES], low[low_at : low_at + LANES])
    return int(max(0, *gaps))


def _with_python_numbers(argument: Any) -> Any:
    """Replace arrays by memoryviews, whose items are Python numbers.

    NumPy's scalars are slower, and they overflow where compiled arithmetic widens.
    """
    if isinstance(argument, tuple):
        parts = map(_with_python_numbers, argument)
        return type(argument)(*parts) if hasattr(argument, "_fields") else tuple(parts)
    return memoryview(argument) if hasattr(argument, "ndim") else argument
