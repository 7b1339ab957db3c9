"""Turns kernel source into machine code with Numba. Only `jit` imports it, and only on demand."""

import inspect
import threading
from collections.abc import Callable, Iterable, Iterator
from types import FunctionType
from typing import Any

from numba import types
from numba.core import config
from numba.core.registry import CPUDispatcher
from numba.extending import overload_method, register_jitable, typeof_impl

from wayout._core import intrinsics, jit  # noqa: F401 (importing it registers them)
from wayout._core.kernel_cache import cache_for

# Kernels allocate nothing, so they do without Numba's run time and its reference counts, which
# would otherwise be raised and lowered around each helper that is handed an array.
_BARE = {"_nrt": False, "error_model": "numpy"}
_INLINED = {**_BARE, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

_registry_lock = threading.RLock()
_registered: set[object] = set()


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    """A compiled function that learns its helpers, and keeps its compile time off the clock."""

    def compile(self, sig: Any) -> Any:
        with jit.compiling():
            helpers = list(_helpers_of(self.py_func, sig))
            with _registry_lock:
                for helper in helpers:
                    _register(helper)
                self._cache = cache_for(self.py_func, helpers)
                return super().compile(sig)

    def entry_point_for(self, args: tuple[Any, ...]) -> Any:
        """The machine code for arguments of these types. It trusts each call to pass the same."""
        signature = tuple(map(self.typeof_pyval, args))
        entry_point = self.compile(signature)

        def checked(*args: Any) -> Any:
            assert tuple(map(self.typeof_pyval, args)) == signature, "one key, two sets of types"
            return entry_point(*args)

        return checked if config.BOUNDSCHECK else entry_point


def dispatcher_for(source: Callable[..., Any]) -> Callable[..., Any]:
    """The compiled form of a kernel. Each new set of argument types is compiled when it is met."""
    options = {**_BARE, "nopython": True, "nogil": True, "no_cfunc_wrapper": True}
    dispatcher: Callable[..., Any] = _Dispatcher(source, targetoptions=options)
    return dispatcher


def _is_helper(value: object) -> bool:
    return isinstance(value, FunctionType) and hasattr(value, jit.HELPER_MARK)


def _methods_of(argument_types: Iterable[Any]) -> Iterator[Any]:
    for argument in argument_types:
        if isinstance(argument, types.BaseNamedTuple):
            yield from (
                method for _, method in inspect.getmembers(argument.instance_class, _is_helper)
            )
            yield from _methods_of(argument.types)


def _helpers_of(source: Any, argument_types: Iterable[Any]) -> Iterator[Any]:
    """Each helper that a kernel can reach, through its globals or as a method of an argument."""
    seen = set()
    waiting = [source, *_methods_of(argument_types)]
    while waiting:
        function = waiting.pop()
        if function not in seen:
            seen.add(function)
            if function is not source:
                yield function
            named = map(function.__globals__.get, function.__code__.co_names)
            sources = (value.source if isinstance(value, jit.Kernel) else value for value in named)
            waiting += filter(_is_helper, sources)


def _register(helper: Any) -> None:
    is_method = "." in helper.__qualname__
    key = helper.__name__ if is_method else helper
    if key in _registered:
        return
    _registered.add(key)
    if is_method:
        _register_method(helper.__name__, inspect.signature(helper))
    else:
        register_jitable(**_INLINED)(helper)


def _register_method(name: str, signature: inspect.Signature) -> None:
    """Resolve `record.name(...)` by the record's class, as Python does, but when compiling.

    Numba keeps one signature for a name, so methods that share a name take the same arguments.
    """

    def resolve(record: Any, *args: Any) -> Any:
        method = getattr(record.instance_class, name, None)
        return method if _is_helper(method) else None

    resolve.__signature__ = signature  # type: ignore[attr-defined]
    overload_method(types.BaseNamedTuple, name, jit_options=_INLINED, strict=False)(resolve)


@typeof_impl.register(jit.Kernel)  # type: ignore[untyped-decorator]
def _type_of_kernel(called: jit.Kernel[..., Any], context: Any) -> Any:
    """A kernel that another kernel calls is inlined there, as a helper is."""
    typing_context = CPUDispatcher.targetdescr.typing_context
    typing_context.refresh()
    return typing_context.resolve_value_type(called.source)
