"""The decorator. It compiles nothing, and imports nothing heavy, until the first search."""

import functools
import inspect
from collections.abc import Callable, Iterable
from types import FunctionType, MethodType
from typing import Any, Generic, ParamSpec, TypeVar

from wayout import _jit as jit
from wayout._core.errors import InputError, brief
from wayout.search.space import Space, State

P = ParamSpec("P")
R = TypeVar("R")


class CompiledFunction(Space, Generic[P, R]):
    """A successor function that searches run as machine code. Calling it runs the Python."""

    __wrapped__: Callable[P, R]
    __qualname__: str

    def __init__(self, function: Callable[P, R]) -> None:
        functools.update_wrapper(self, function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.__wrapped__(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def bound_to(self, instance: Any) -> "CompiledFunction[..., Any]":
        """The space of an object whose method this is. The latest is kept, with its tables."""
        space: Any = vars(self).get("_latest")
        if space is None or space.__wrapped__.__self__ is not instance:
            space = self._latest = CompiledFunction(MethodType(self.__wrapped__, instance))
        space.predecessors = getattr(instance, "predecessors", None)
        return space  # type: ignore[no-any-return]

    def __reduce__(self) -> str:
        return self.__qualname__

    def __repr__(self) -> str:
        return f"<compiled {self.__qualname__}>"

    def successors(self, state: State) -> Iterable[tuple[State, float]]:
        function: Any = self.__wrapped__
        return function(state)  # type: ignore[no-any-return]

    @functools.cached_property
    def _engine(self) -> Any:
        with jit.compiling():
            from wayout.search.compiled.engine import CompiledEngine

        return CompiledEngine(self.__wrapped__)


def compiled(function: Callable[P, R]) -> CompiledFunction[P, R]:
    """Have searches run this successor function as machine code.

    Its states are made of ints of 64 bits, strings, tuples, frozensets, frozen dataclasses and the
    like. A goal predicate or a heuristic that is passed with it is compiled too, as are the plain
    functions that any of them call. docs/spaces.md has the table of what compiles.

    >>> import wayout
    >>> @compiled
    ... def jumps(n):
    ...     yield n + 1, 1
    ...     yield 3 * n, 1
    >>> wayout.solve(jumps, 1, lambda n: n % 1000 == 0).steps
    9
    >>> list(jumps(5))
    [(6, 1), (15, 1)]
    """
    if isinstance(function, CompiledFunction):
        return function
    if not isinstance(inspect.unwrap(getattr(function, "__func__", function)), FunctionType):
        raise InputError(
            f"@wayout.compiled needs a plain function, made by def or lambda, not {brief(function)}"
        )
    return CompiledFunction(function)
