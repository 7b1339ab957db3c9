"""The types that values have in machine code, and the type of a variable that holds two of them.

Numbers, None, tuples of a fixed length and NumPy arrays have Numba's own types. The rest are here.
None of them owns memory: an address points into the arena or into a captured table.
"""

import inspect
import itertools
from collections.abc import Iterable
from functools import reduce
from types import CodeType
from typing import Any, ClassVar

from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

Type = Any  # Any of Numba's types, or a `ValueType`.

BOOL, INT, FLOAT, COMPLEX = types.boolean, types.int64, types.float64, types.complex128
NONE = types.none
_NUMBERS = (BOOL, INT, FLOAT, COMPLEX)  # Each can hold the values of those before it.
_serial_numbers = itertools.count()


class ValueType(types.Type):  # type: ignore[misc]
    """A struct of named `members`. Two types are equal if their class and parameters are."""

    header: ClassVar[tuple[str, ...]] = ()  # The words that the member `header` points to.

    def __init__(self, *parameters: Any) -> None:
        self.parameters = parameters
        self.members: dict[str, Type] = {}
        self.define(*parameters)
        super().__init__(f"{type(self).__name__}{next(_serial_numbers)}")

    def __init_subclass__(cls) -> None:
        register_model(cls)(
            lambda manager, kind: models.StructModel(manager, kind, list(kind.members.items()))
        )

    def define(self, *parameters: Any, **unused: Any) -> None:
        """Name the parameters, and fill in `members`."""

    @property
    def key(self) -> Any:
        return self.parameters


class Nothing(ValueType):
    """The type of the items of an empty container, and of the result of code that never returns."""


class Mixed(ValueType):
    """A value that may be of either of two types with no common type. Only its truth is kept."""

    def define(self, first: Type, second: Type) -> None:
        self.first, self.second = first, second
        self.members = {"truth": BOOL}


class NumpyScalar(ValueType):
    """A number from an array. It differs from Python's in that `~` on a bool means `not`."""

    def define(self, number: Type) -> None:
        self.number = number
        self.members = {"number": number}


class Str(ValueType):
    """A string, as code points of four bytes each."""

    def define(self) -> None:
        self.members = {"address": INT, "length": INT}


class Span(ValueType):
    """A tuple whose length is known only at run time."""

    def define(self, item: Type) -> None:
        self.item = item
        self.members = {"address": INT, "length": INT}


class List(ValueType):
    """A list or a deque. `values/lists.py` explains the header."""

    header = ("address", "length", "capacity", "access", "item_code")

    def define(self, item: Type) -> None:
        self.item = item
        self.members = {"header": INT}


class Set(ValueType):
    """A set or a frozenset: a list of its members, and a hash index. See `values/sets.py`."""

    header = (*List.header, "slots", "mask", "indexed", "filled")

    def define(self, item: Type) -> None:
        self.item = item
        self.members = {"header": INT}


class Dict(ValueType):
    """A set of keys and a list of values, in the same order.

    `default` is a tuple. For a defaultdict it holds what a missing key gives. A Counter's holds
    that twice, which tells the two apart.
    """

    def define(self, key: Type, value: Type, default: Type) -> None:
        self.item, self.value, self.default = key, value, default
        self.is_counter = len(default) == 2
        self.members = {"key_set": Set(key), "value_list": List(value), "default": default}


class DictItems(ValueType):
    def define(self, mapping: Dict) -> None:
        self.members = {"mapping": mapping}


class Range(ValueType):
    def define(self) -> None:
        self.members = {"start": INT, "step": INT, "length": INT}


class Record(ValueType):
    """A dataclass or a named tuple. `parts` is the type of the tuple of its fields."""

    def define(self, cls: type, parts: Type) -> None:
        self.cls, self.parts = cls, parts
        self.is_tuple = issubclass(cls, tuple)
        self.members = {"parts": parts}


class EnumMember(ValueType):
    def define(self, cls: Any) -> None:
        self.cls = cls
        self.members = {"position": INT}


class StackPointer(types.EphemeralPointer):  # type: ignore[misc]
    """A pointer to a variable. Wherever it is stored or returned, the variable is copied."""


@register_model(StackPointer)
class _StackPointerModel(models.EphemeralPointerModel):  # type: ignore[misc]
    def from_data(self, builder: Any, value: Any) -> Any:
        return cgutils.alloca_once_value(builder, value)


class Cursor(ValueType):
    """An iterator over a sequence. Its position is on the stack, so that it can be a register."""

    def define(self, sequence: Type) -> None:
        self.sequence = sequence
        self.members = {"sequence": sequence, "position": StackPointer(INT)}


class SharedIterator(ValueType):
    """An iterator that has been moved to the arena, so that several variables can advance it."""

    def define(self, iterator: Type) -> None:
        self.iterator = iterator
        self.members = {"address": INT}


class Constant(ValueType):
    """An object that is known while compiling, such as a builtin, a class or a module."""

    def define(self, value: Any) -> None:
        self.value = value

    @property
    def key(self) -> Any:
        return _identity(self.value)


def _identity(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_identity, value))
    return repr(value) if type(value) in (int, str) else id(value)


class CapturedObject(ValueType):
    """An object from outside the function that is not data. Its attributes may be captured.

    `entry` is its number among the captures, and `name` is how the user's code spells it.
    `obstacle` says why it is not data and what to do about that, if there is more to say.
    """

    def define(self, entry: int, name: str, obstacle: tuple[str, str] | None) -> None:
        self.entry, self.spelling, self.obstacle = entry, name, obstacle


class Function(ValueType):
    """A Python function.

    `owner` says where its globals are: it is a number among the captures for a user's function, and
    a module's name for one of wayout's. A function that is made in machine code carries its `cells`
    and `defaults` as tuples. For any other, both are `NONE`.
    """

    def define(self, code: CodeType, owner: int | str, cells: Type, defaults: Type) -> None:
        self.code, self.owner, self.cells, self.defaults = code, owner, cells, defaults
        self.is_nested = cells != NONE
        self.members = {"cells": cells, "defaults": defaults} if self.is_nested else {}


class CachedFunction(ValueType):
    """A function under `functools.cache` or `lru_cache`."""

    def define(self, function: Function) -> None:
        self.function = function


class Method(ValueType):
    """A function, of the type `function`, that is bound to its first argument."""

    def define(self, function: Type, receiver: Type) -> None:
        self.function, self.receiver = function, receiver
        self.members = {"receiver": receiver}


class FunctionChoice(ValueType):
    """One of several functions that carry no values. Its `tag` is the `id` of that one's type."""

    def define(self, options: frozenset[Type]) -> None:
        self.options = options
        self.members = {"tag": INT}


NOTHING, STR, RANGE = Nothing(), Str(), Range()
FixedTuple = types.BaseTuple


def tuple_of(parts: Iterable[Type]) -> Type:
    return types.Tuple(tuple(parts))


def parts_of(kind: Type) -> tuple[Type, ...]:
    """The types that a type is made of."""
    if isinstance(kind, FixedTuple):
        return tuple(kind)
    if isinstance(kind, types.Optional):
        return (kind.type,)
    parameters = kind.parameters if isinstance(kind, ValueType) else ()
    return tuple(part for part in parameters if isinstance(part, types.Type))


def involves(kind: Type, classes: Any) -> bool:
    """Whether the type, or any type inside it, is an instance of these classes."""
    return isinstance(kind, classes) or any(involves(part, classes) for part in set(parts_of(kind)))


def depth_of(kind: Type) -> int:
    return 1 + max(map(depth_of, set(parts_of(kind))), default=0)


def join_all(kinds: Iterable[Type]) -> Type:
    return reduce(join, kinds, NOTHING)


def join(a: Type, b: Type) -> Type:
    """The narrowest type that can hold the values of both."""
    if a == b or b is NOTHING or isinstance(a, Mixed):
        return a
    if a is NOTHING or isinstance(b, Mixed):
        return b
    if may_be_none(a) or may_be_none(b):
        joined = join(without_none(a), without_none(b))
        return joined if isinstance(joined, Mixed) else types.Optional(joined)
    if isinstance(a, NumpyScalar) or isinstance(b, NumpyScalar):
        return join(getattr(a, "number", a), getattr(b, "number", b))
    if a in _NUMBERS and b in _NUMBERS:
        return max(a, b, key=_NUMBERS.index)
    if isinstance(a, Record) or isinstance(b, Record):
        return _join_with_record(*((a, b) if isinstance(a, Record) else (b, a)))
    if isinstance(a, FixedTuple) and isinstance(b, FixedTuple) and len(a) == len(b):
        return tuple_of(map(join, a, b))
    if isinstance(a, FixedTuple | Span) and isinstance(b, FixedTuple | Span):
        return Span(join_all(parts_of(a) + parts_of(b)))
    if type(a) is type(b) and isinstance(a, List | Set):
        return type(a)(join(a.item, b.item))
    if isinstance(a, Dict) and isinstance(b, Dict) and len(a.default) == len(b.default):
        return Dict(*map(join, a.parameters, b.parameters))
    if options_in(a) and options_in(b):
        return FunctionChoice(options_in(a) | options_in(b))
    return b if _supersedes(b, a) else a if _supersedes(a, b) else Mixed(a, b)


def options_in(kind: Type) -> frozenset[Type]:
    """The functions that a value may be, if a `FunctionChoice` can hold it."""
    if isinstance(kind, FunctionChoice):
        return kind.options
    is_builtin = isinstance(kind, Constant) and inspect.isroutine(kind.value)
    carries_nothing = isinstance(kind, Function) and not any(map(parts_of, parts_of(kind)))
    is_bare = is_builtin or carries_nothing or isinstance(kind, CachedFunction)
    return frozenset([kind] if is_bare else [])


def _supersedes(new: Any, old: Any) -> bool:
    """Whether two closures, iterators or the like differ only as the types inside have widened.

    That happens while types are being inferred. No value is ever converted from one to the other.
    """
    if type(new) is not type(old):
        return False
    if isinstance(new, types.Generator):
        pairs = [(new.gen_func, old.gen_func), *zip(new.arg_types, old.arg_types, strict=False)]
    elif isinstance(new, ValueType):
        pairs = list(zip(new.parameters, old.parameters, strict=True))
    else:
        return False
    return all(
        join(x, y) == x if isinstance(x, types.Type) and isinstance(y, types.Type) else x == y
        for x, y in pairs
    )


def _join_with_record(record: Record, other: Type) -> Type:
    if isinstance(other, Record) and other.cls is record.cls:
        return Record(record.cls, join(record.parts, other.parts))
    if not record.is_tuple or isinstance(other, Record):
        return Mixed(record, other)
    parts = join(record.parts, other)
    return Record(record.cls, parts) if isinstance(parts, FixedTuple) else parts


def only_fills_in(narrow: Type, wide: Type) -> bool:
    """Whether `wide` is `narrow` with item types for empty containers. They are stored alike."""
    if narrow == wide or narrow is NOTHING:
        return True
    if isinstance(narrow, FixedTuple) and isinstance(wide, FixedTuple):
        return len(narrow) == len(wide) and all(map(only_fills_in, narrow, wide))
    is_alike = type(narrow) is type(wide) and getattr(narrow, "cls", 0) is getattr(wide, "cls", 0)
    is_container = isinstance(narrow, Span | List | Set | Dict | Record | types.Optional)
    return is_alike and is_container and all(map(only_fills_in, parts_of(narrow), parts_of(wide)))


def is_fixed_size(kind: Type) -> bool:
    """Whether it is made of ints and bools alone, and always of the same number of them."""
    if isinstance(kind, FixedTuple | Record):
        return all(map(is_fixed_size, set(parts_of(kind))))
    return kind in (INT, BOOL)


def may_be_none(kind: Type) -> bool:
    return isinstance(kind, types.Optional | types.NoneType)


def without_none(kind: Type) -> Type:
    return NOTHING if kind == NONE else kind.type if isinstance(kind, types.Optional) else kind


_NAMES = {
    types.Boolean: "bool",
    types.Integer: "int",
    types.Float: "float",
    types.Complex: "complex",
    types.NoneType: "None",
    types.Array: "array",
    types.SliceType: "slice",
    Str: "str",
    Range: "range",
    Nothing: "...",
    (Cursor, SharedIterator, types.Generator): "iterator",
    (Function, CachedFunction, Method, FunctionChoice): "function",
    DictItems: "dict_items",
}


def describe(kind: Type) -> str:
    """The type as a Python annotation would spell it."""
    inside = ", ".join(map(describe, parts_of(kind)))
    match kind:
        case Mixed():
            return f"{describe(kind.first)} | {describe(kind.second)}"
        case types.Optional():
            return f"{inside} | None"
        case NumpyScalar():
            return inside
        case Span():
            return f"tuple[{inside}, ...]"
        case FixedTuple():
            return f"tuple[{inside}]" if len(inside) < 60 else "tuple"
        case List() | Set():
            return f"{type(kind).__name__.lower()}[{inside}]"
        case Dict():
            return f"dict[{describe(kind.item)}, {describe(kind.value)}]"
        case Record() | EnumMember():
            return str(kind.cls.__name__)
        case CapturedObject():
            return repr(kind.spelling)
        case Constant():
            return str(getattr(kind.value, "__name__", type(kind.value).__name__))
    return next((name for cls, name in _NAMES.items() if isinstance(kind, cls)), str(kind))
