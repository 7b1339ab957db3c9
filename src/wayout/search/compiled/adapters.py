"""Compiles a user's functions behind the one signature that kernels call, and keeps the results."""

import inspect
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from types import CodeType, MethodType
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from numba.core import config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from wayout import _jit as jit
from wayout._core.errors import InputError, brief
from wayout._core.garbage import CollectionPaused
from wayout.search.compiled.context import Adapter, Context, Job
from wayout.search.compiled.diagnosis import refusal
from wayout.search.compiled.fallback.adapter import compiled_by_numba
from wayout.search.compiled.layout import Layout
from wayout.search.compiled.translation.captures import Captures, python_function
from wayout.search.compiled.translation.compilation import Compilation
from wayout.search.compiled.translation.errors import Place, Unsupported
from wayout.search.compiled.translation.linking import MachineCode
from wayout.search.compiled.translation.overloads import current
from wayout.search.compiled.translation.value_types import INT, NONE, Function
from wayout.search.compiled.values import entry_points
from wayout.search.compiled.values.memory import ARENA_BYTES

_MOST_KEPT = 64


class _Translation:
    """The machine code for one function. It serves while what it captures keeps its types."""

    def __init__(self, function: object, job: Job, layout: Layout) -> None:
        cpu_target.target_context.refresh()
        self._captures = Captures(function)
        compilation = Compilation(self._captures, layout.kind)
        token = current.set(compilation)
        try:
            source = getattr(entry_points, job)
            itself = Function(source.__code__, source.__module__, NONE, NONE)
            entry = compilation.instance((INT, INT, INT, INT, itself)).lowered(compilation.library)
        finally:
            current.reset(token)
        self._captures.forget_values()
        self._machine_code = MachineCode(compilation.library, entry.name)
        self._has_whole_costs, self._places = compilation.has_whole_costs, compilation.places

    def adapter_for(self, function: object, layout: Layout, copies: Any) -> Adapter | None:
        if (gathered := self._captures.gather(function, copies)) is None:
            return None
        words, tables = gathered
        context = Context(
            self._machine_code.address, layout.width, ARENA_BYTES, words, (self, tables)
        )
        return Adapter(context, self, self._has_whole_costs, self._places)


class Adapters:
    """Compiles each function once, and again only if the type of something it captures changes.

    Machine code is shared by all spaces, so a closure that is made again compiles nothing. The
    copies of captured tables belong to one space, and go when it does.
    """

    _kept: ClassVar[list[tuple[Hashable, Any]]] = []  # The latest is first.

    def __init__(self) -> None:
        self._copies = threading.local()  # Machine code fills in a table's index as it goes.

    def _adapter(self, compiled: Any, given: object, layout: Layout) -> Adapter | None:
        copies = vars(self._copies).setdefault("by_code", WeakKeyDictionary())
        adapter: Adapter | None = compiled.adapter_for(
            given, layout, copies.setdefault(compiled, {})
        )
        return adapter

    def get(self, given: object, job: Job, layout: Layout) -> Adapter:
        function = python_function(given.__func__ if isinstance(given, MethodType) else given)
        if function is None:
            raise InputError(
                f"the {job} {brief(given)} cannot be compiled, because it is not a plain function; "
                "write it with def or lambda, or remove @wayout.compiled"
            )
        key = job, function.__code__, function.__code__.co_filename, layout.kind
        for kept_key, compiled in self._kept:
            if kept_key == key and (adapter := self._adapter(compiled, given, layout)):
                return adapter
        with jit.compiling(), global_compiler_lock, CollectionPaused(), _with_bounds_checks():
            compiled = _compile(given, function.__code__, job, layout)
        Adapters._kept = [(key, compiled), *self._kept[: _MOST_KEPT - 1]]
        if adapter := self._adapter(compiled, given, layout):
            return adapter
        raise refusal(
            Place(function.__code__, function.__code__.co_firstlineno),
            "something that it reads is of another kind each time",
            "keep that in a variable before the search",
        )


@contextmanager
def _with_bounds_checks() -> Iterator[None]:
    """NUMBA_BOUNDSCHECK=0 would override the checks that a user's function is compiled with."""
    config.reload_config()
    before, config.BOUNDSCHECK = config.BOUNDSCHECK, None
    try:
        yield
    finally:
        config.BOUNDSCHECK = before


def _compile(given: Any, code: CodeType, job: Job, layout: Layout) -> Any:
    first_line = Place(code, code.co_firstlineno)
    try:
        inspect.signature(given).bind(None)
    except TypeError:
        raise refusal(
            first_line, "it is called with the state alone", "give it one argument"
        ) from None
    try:
        return _Translation(given, job, layout)
    except Unsupported as error:
        if fallback := compiled_by_numba(given, job, layout):
            return fallback
        raise refusal(error.place or first_line, error.reason, error.cure) from None
