"""The values that a user's function takes from outside itself: globals, cells and defaults.

While compiling, each is noted as an *entry*: the way to reach it from the function, such as "the
global `game`, its attribute `walls`". Before each search the entries are followed again. Data is
copied into the context, so it may change freely while its type stays the same. Anything else, such
as a helper function, must be as it was, or the function is compiled again.
"""

import builtins
import inspect
import sys
from collections import deque
from collections.abc import Callable, Hashable
from enum import Enum
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numba

from wayout.search.compiled.context import FIELDS
from wayout.search.compiled.translation.emitter import words_in
from wayout.search.compiled.translation.errors import Unsupported
from wayout.search.compiled.translation.tables import Table, is_data, type_of
from wayout.search.compiled.translation.value_types import (
    INT,
    NONE,
    CachedFunction,
    CapturedObject,
    Constant,
    Function,
    Method,
    Mixed,
    Type,
    describe,
    only_fills_in,
    parts_of,
)
from wayout.search.space import Space

LIBRARIES = {"numpy", "numba", *sys.stdlib_module_names}


def python_function(value: object) -> FunctionType | None:
    """The user's own Python function that `value` is or wraps, if any."""
    if isinstance(value, Space) or is_cached(value):
        value = getattr(value, "__wrapped__", None)
    elif isinstance(value, numba.core.dispatcher.Dispatcher):
        value = value.py_func  # It is compiled afresh, since it may lack bounds checks.
    if not isinstance(value, FunctionType):
        return None
    return None if (value.__module__ or "").partition(".")[0] in LIBRARIES else value


def is_cached(value: object) -> bool:
    return hasattr(type(value), "cache_info")


def _global(value: Any, name: str) -> Any:
    names = python_function(value).__globals__  # type: ignore[union-attr]
    return names[name] if name in names else vars(builtins)[name]


def _cell(value: Any, name: str) -> Any:
    function: Any = python_function(value)
    return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents


def _default(value: Any, name: str) -> Any:
    function: Any = python_function(value)
    if name in (function.__kwdefaults__ or ()):
        return function.__kwdefaults__[name]
    code = function.__code__
    return function.__defaults__[code.co_varnames.index(name) - code.co_argcount]


_STEPS: dict[str, Callable[[Any, Any], Any]] = {
    "function": lambda function, _: function,
    "global": _global,
    "cell": _cell,
    "default": _default,
    "attribute": getattr,
    "class attribute": inspect.getattr_static,
    "item": lambda container, key: container[key],
}


class _Entry(NamedTuple):
    parent: int | Constant  # An earlier entry, or a class or a module.
    step: str
    name: Any
    kind: Type
    slot: int | None  # Where in the context it goes, if it is data.
    check: Callable[[Any, list[Any]], bool]  # It takes the value, and those of earlier entries.


class Captured(NamedTuple):
    kind: Type
    slot: int | None
    number: int


class Captures:
    """Entry 0 is the function itself."""

    def __init__(self, function: object) -> None:
        self._entries: list[_Entry] = []
        self._values: list[Any] = []  # They are dropped once the function is compiled.
        self._known: dict[Hashable, Captured] = {}
        self._size = len(FIELDS)
        self.function = self._add(Constant(None), "function", "", function)

    def value_of(self, number: int) -> Any:
        return self._values[number]

    def forget_values(self) -> None:
        self._values.clear()

    def reserve(self, key: Hashable, words: int) -> int:
        """The position of some words of the context, which are 0 when a search begins."""
        if key not in self._known:
            self._known[key] = Captured(NONE, self._size, -1)
            self._size += words
        return int(self._known[key].slot or 0)

    def capture(self, parent: int | Constant, step: str, name: Any) -> Captured:
        key = parent, step, name
        if key not in self._known:
            try:
                owner = self._values[parent] if isinstance(parent, int) else parent.value
                value = _STEPS[step](owner, name)
            except (LookupError, AttributeError, ValueError, TypeError):
                raise Unsupported(
                    f"{name!r} is not defined", "define it before the search"
                ) from None
            self._known[key] = self._add(parent, step, name, value)
        return self._known[key]

    def freeze(self, captured: Captured) -> Any:
        """The value of some data that the code depends on. A change to it compiles again."""
        value, entry = self._values[captured.number], self._entries[captured.number]
        self._entries[captured.number] = entry._replace(check=lambda new, _: new == value)
        return value

    def _add(self, parent: int | Constant, step: str, name: Any, value: Any) -> Captured:
        number, slot = len(self._entries), None
        if type(value) is int and not -(2**63) <= value < 2**63:
            raise Unsupported(
                f"{name!r} is an int of more than 64 bits",
                "use math.inf for a bound, and a frozenset or a tuple for a long bit mask",
            )
        kind, check = self._classify(value, number, name)
        if check is None:
            slot, check = self._size, lambda new, _: True
            self._size += words_in(kind)
        self._entries.append(_Entry(parent, step, name, kind, slot, check))
        self._values.append(value)
        if isinstance(value, MethodType):
            function = self.capture(number, "attribute", "__func__")
            receiver = self.capture(number, "attribute", "__self__")
            return Captured(Method(function.kind, receiver.kind), receiver.slot, number)
        return Captured(kind, slot, number)

    def _classify(self, value: Any, number: int, name: Any) -> tuple[Type, Any]:
        """The value's type, and how to tell that a later value will do. Data has no such test."""
        for earlier, entry in enumerate(self._entries):
            if self._values[earlier] is value and entry.slot is None:
                return entry.kind, lambda new, values: new is values[earlier]  # noqa: B023
        if function := python_function(value):
            code, cached = function.__code__, is_cached(value)
            kind = Function(code, number, NONE, NONE)
            return (
                CachedFunction(kind) if cached else kind,
                lambda new, _: (
                    getattr(python_function(new), "__code__", None) == code
                    and is_cached(new) == cached
                ),
            )
        if is_data(kind := type_of([value], for_table=True)):
            return kind, None
        is_library = type(value).__module__.partition(".")[0] in LIBRARIES and callable(value)
        if isinstance(value, type | ModuleType) or (
            is_library and not isinstance(value, MethodType)
        ):
            return Constant(value), lambda new, _: new is value or new == value
        cls = type(value)
        return CapturedObject(
            number, str(name), _obstacle_in(kind)
        ), lambda new, _: type(new) is cls

    def gather(
        self, function: object, copies: dict[int, Table]
    ) -> tuple[list[int], list[Table]] | None:
        """The words that follow a context's fields, and the tables that they point into.

        It gives None if the machine code does not suit the values as they are now. `copies` has the
        table that was last made for each entry.
        """
        words, values, tables = [0] * self._size, list[Any](), []
        for number, (parent, step, name, kind, slot, check) in enumerate(self._entries):
            owner = values[parent] if isinstance(parent, int) else parent.value
            try:
                value = _STEPS[step](owner, name) if number else function
            except (LookupError, AttributeError, ValueError, TypeError):
                return None
            if not check(value, values):
                return None
            values.append(value)
            if slot is None:
                continue
            if kind is INT and type(value) is int and -(2**63) <= value < 2**63:
                words[slot] = value
            elif table := _up_to_date(copies, number, value, kind):
                words[slot : slot + len(table.words)] = table.words
                tables.append(table)
            else:
                return None
        return words[len(FIELDS) :], tables


def _obstacle_in(kind: Type) -> tuple[str, str] | None:
    """Why a value of this type is not data, and the cure."""
    if isinstance(kind, Mixed):
        if isinstance(kind.first, Constant) or isinstance(kind.second, Constant):
            return _obstacle_in(kind.first) or _obstacle_in(kind.second)
        return (
            f"it mixes {describe(kind.first)} with {describe(kind.second)}",
            "keep one type of item in each list, set and dict, and make each record a tuple, a "
            "named tuple or a dataclass",
        )
    if not isinstance(kind, Constant):
        return next(filter(None, map(_obstacle_in, parts_of(kind))), None)
    cls = kind.value
    if issubclass(cls, Enum):
        return f"{cls.__name__} is a Flag or has a base such as str", "use an Enum or an IntEnum"
    if cls is deque:
        return "it has a deque with a maxlen", "copy that with list(...) before the search"
    if cls.__module__.partition(".")[0] in LIBRARIES:
        return None
    return (
        f"it has an object of the class {cls.__name__}",
        "use a named tuple, or a dataclass with no __post_init__ or __eq__ and no attributes but "
        "its fields, and have these refer to each other by name or index",
    )


def _up_to_date(copies: dict[int, Table], number: int, value: Any, kind: Type) -> Table | None:
    if number not in copies or not copies[number].holds(value):
        if not only_fills_in(type_of([value], for_table=True), kind):
            return None
        copies[number] = Table(value, kind)
    return copies[number]
