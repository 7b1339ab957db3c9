"""`@kernel`: sends each call to the machine code for its argument types, or to the interpreter."""

from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from wayout._jit.interpreter import interpret
from wayout._jit.markers import KernelWrapper, inline
from wayout._jit.modes import compiling, thread_state

P = ParamSpec("P")
R = TypeVar("R")


class Kernel(KernelWrapper, Generic[P, R]):
    """A function that is compiled once for each set of argument types, when that is first met.

    Each compiled variant checks the types itself, in machine code, and returns `NotImplemented`
    if they are not its own. So a call spends no time in Python on working out types.
    """

    def __init__(self, source: Callable[P, R]) -> None:
        self.__wrapped__ = source
        self.__doc__ = source.__doc__
        self._variants: tuple[Callable[..., Any], ...] = ()

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if thread_state.interpreting:
            return interpret(self.__wrapped__, args)  # type: ignore[no-any-return]
        for variant in self._variants:
            result: R = variant(*args)
            if result is not NotImplemented:
                return result
        result = self._add_variant(args)(*args)
        assert result is not NotImplemented
        return result

    def _add_variant(self, args: tuple[Any, ...]) -> Callable[..., Any]:
        with compiling():
            from wayout._jit.loader import load_variant

            variant = load_variant(self.__wrapped__, args)
        if variant not in self._variants:
            self._variants = (variant, *self._variants)
        return variant


def kernel(source: Callable[P, R]) -> Kernel[P, R]:
    """Mark an entry point: a function that Python calls, with positional arguments only.

    Its parameters are typed as the fields of a `record` are. It returns nothing, a number or a
    tuple of numbers. When another kernel calls it, it is inlined there.
    """
    return Kernel(inline(source))
