"""`@kernel`: sends each call to the machine code for its argument types, or to the interpreter."""

from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar, overload

from wayout._jit.interpreter import interpret
from wayout._jit.markers import KernelWrapper, inline
from wayout._jit.modes import thread_state
from wayout._jit.tiering import Tiering

P = ParamSpec("P")
R = TypeVar("R")


class Kernel(KernelWrapper, Generic[P, R]):
    """A function that is compiled once for each set of argument types.

    Each compiled variant checks the types itself, in machine code, and returns `NotImplemented`
    if they are not its own. So a call spends no time in Python on working out types.
    """

    def __init__(self, source: Callable[P, R], steps: Callable[..., float] | None) -> None:
        self.__wrapped__ = source
        self.__doc__ = source.__doc__
        self._tiering = Tiering(source, steps)
        self._variants: tuple[Callable[..., Any], ...] = ()

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if thread_state.interpreting:
            return interpret(self.__wrapped__, args)  # type: ignore[no-any-return]
        for variant in self._variants:
            result: R = variant(*args)
            if result is not NotImplemented:
                return result
        new_variant = self._tiering.machine_code_for(args)
        if new_variant is None:
            return self._tiering.interpret(args)  # type: ignore[no-any-return]
        if new_variant not in self._variants:
            self._variants = (new_variant, *self._variants)
        result = new_variant(*args)
        assert result is not NotImplemented
        return result


@overload
def kernel(source: Callable[P, R]) -> Kernel[P, R]: ...
@overload
def kernel(*, steps: Callable[..., float]) -> Callable[[Callable[P, R]], Kernel[P, R]]: ...
def kernel(source: Any = None, *, steps: Any = None) -> Any:
    """Mark an entry point: a function that Python calls, with positional arguments only.

    Its parameters are typed as the fields of a `record` are. It returns nothing, a number or a
    tuple of numbers. When another kernel calls it, it is inlined there.

    Whether a call is worth machine code depends on how much work it is. A kernel with a parameter
    called `allowance` must be resumable, and is interpreted in short slices. Any other is assumed
    to take a step for each item of its longest array.

    Args:
        steps: Gives a better estimate of how many times the innermost loop runs. Its parameters
            are named after those of the kernel that it needs.
    """
    if source is None:
        return lambda source: Kernel(inline(source), steps)
    return Kernel(inline(source), steps)
