"""Finds the type of a Python value, and copies the value to memory that machine code can read.

Both work on a *column* at a time: all the items of a container, then all of their first parts, and
so on. That leaves the loops to `map` and NumPy, so a set of a million tuples is copied quickly.
"""

import dataclasses
import enum
import operator
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping
from itertools import chain
from types import BuiltinFunctionType, FunctionType, MappingProxyType
from typing import Any

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from wayout.search.compiled.translation.emitter import words_in
from wayout.search.compiled.translation.value_types import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    NONE,
    NOTHING,
    RANGE,
    STR,
    Constant,
    Dict,
    EnumMember,
    FixedTuple,
    FunctionChoice,
    List,
    Mixed,
    NumpyScalar,
    Record,
    Set,
    Span,
    Type,
    involves,
    join,
    join_all,
    tuple_of,
)

WRITABLE, FROZEN, OUTSIDE = range(3)  # The `access` of a list or a set.
_LONGEST_FIXED_TUPLE = 8  # In a table, a longer tuple of like items is a `Span`.
COUNTER_DEFAULT = (0, 0)  # See `Dict`.
_DEEPEST = 10
_SIMPLE = {bool: BOOL, float: FLOAT, complex: COMPLEX, str: STR, range: RANGE, type(None): NONE}
_NUMPY_KINDS = {"b": BOOL, "i": INT, "u": INT, "f": FLOAT, "c": COMPLEX}
_DTYPES = {BOOL: np.int64, INT: np.int64, FLOAT: np.float64, COMPLEX: np.complex128}
_IMMUTABLE = {tuple, frozenset, bytes}


def is_data(kind: Type) -> bool:
    return not involves(kind, Mixed | Constant)


def field_names(cls: Any) -> tuple[str, ...] | None:
    """Those of a named tuple or a dataclass that is made and compared in the usual way."""
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        base = next(each for each in cls.__mro__ if "_fields" in vars(each))
        is_usual = cls.__new__ is base.__new__ and cls.__eq__ is tuple.__eq__
        return tuple(cls._fields) if is_usual else None
    if not dataclasses.is_dataclass(cls) or hasattr(cls, "__post_init__"):
        return None
    fields, options = dataclasses.fields(cls), getattr(cls, "__dataclass_params__", None)
    is_usual = (
        options is not None
        and options.eq
        and all(is_generated(getattr(cls, name)) for name in ("__init__", "__eq__"))
    )
    if not is_usual or not all(field.init and field.compare for field in fields):
        return None
    return tuple(field.name for field in fields)


def _is_mutable(cls: Any) -> bool:
    return not issubclass(cls, tuple) and not cls.__dataclass_params__.frozen


def _have_only_fields(records: list[Any], names: tuple[str, ...]) -> bool:
    return all(len(getattr(each, "__dict__", ())) <= len(names) for each in records)


def is_generated(method: Any) -> bool:
    """Whether `dataclasses` wrote it, or it is not written in Python at all."""
    return not hasattr(method, "__code__") or method.__code__.co_filename == "<string>"


def type_of(values: list[Any], for_table: bool = False, outer: tuple[type, ...] = ()) -> Type:
    """The one type that holds all the values. It involves a `Constant` or `Mixed` if none does.

    `outer` has the classes of the containers that the values are in.
    """
    depth, classes = len(outer), set(map(type, values))
    if len(classes) != 1:
        groups = ([each for each in values if type(each) is cls] for cls in classes)
        kind = join_all(type_of(group, for_table, outer) for group in groups)
        is_rounded = kind == FLOAT and any(
            type(each) is int and abs(each) > 2**53 for each in values
        )
        return Mixed(INT, FLOAT) if is_rounded else kind
    (cls,) = classes

    def inner(items: Any) -> Type:
        return type_of(list(items), for_table, (*outer, cls))

    if cls in _SIMPLE:
        return _SIMPLE[cls]
    if issubclass(cls, int | np.uint64):
        return INT if min(values) >= -(2**63) and max(values) < 2**63 else Constant(cls)
    if issubclass(cls, np.generic) and np.dtype(cls).kind in _NUMPY_KINDS:
        return NumpyScalar(_NUMPY_KINDS[np.dtype(cls).kind])
    if issubclass(cls, np.str_):
        return STR
    if issubclass(cls, enum.Enum):
        is_plain = cls._member_type_ is object and not issubclass(cls, enum.Flag)  # type: ignore[attr-defined]
        return EnumMember(cls) if is_plain else Constant(cls)
    if cls is np.ndarray:
        return join_all(set(map(_array_type, values)))
    if for_table and depth and cls in (FunctionType, BuiltinFunctionType):
        return FunctionChoice(frozenset(map(Constant, values)))
    if depth > _DEEPEST:
        return Constant(cls)
    if (names := field_names(cls)) is not None:
        # One that can change stays an object if it is alone, since it may have other attributes.
        if _is_mutable(cls) and not (
            for_table and depth and cls not in outer and _have_only_fields(values, names)
        ):
            return Constant(cls)
        return Record(
            cls, tuple_of(inner(map(operator.attrgetter(name), values)) for name in names)
        )
    if cls is tuple:
        lengths = set(map(len, values))
        if len(lengths) == 1 and not (for_table and max(lengths) > _LONGEST_FIXED_TUPLE):
            parts = [inner(map(operator.itemgetter(at), values)) for at in range(max(lengths))]
            # A captured tuple of pairs or of strings is a table, whose length may change.
            is_table = for_table and not depth and len(set(parts)) == 1 and parts[0] not in _DTYPES
            return Span(parts[0]) if is_table else tuple_of(parts)
        return Span(inner(chain.from_iterable(values)))
    if cls is deque and any(each.maxlen is not None for each in values):
        return Constant(cls)
    if cls in (list, deque, bytes, bytearray):
        return List(inner(chain.from_iterable(values)))
    if cls in (set, frozenset):
        return Set(inner(chain.from_iterable(values)))
    if cls in (dict, defaultdict, Counter, MappingProxyType) or cls.__name__ == "OrderedDict":
        default = inner(map(_default_of, values))
        items = join(
            inner(chain.from_iterable(each.values() for each in values)), join_all(default)
        )
        keys = inner(chain.from_iterable(values))
        return Dict(keys, items, tuple_of([items] * len(default)))
    return Constant(cls)


def _default_of(mapping: Mapping[Any, Any]) -> tuple[Any, ...]:
    """What a missing key gives, in a tuple. The tuple is empty if a missing key is an error."""
    if isinstance(mapping, Counter):
        return COUNTER_DEFAULT
    factory = getattr(mapping, "default_factory", None)
    return (factory(),) if factory else ()


def _array_type(array: NDArray[Any]) -> Type:
    if array.dtype.kind not in "biufc" or not array.dtype.isnative or array.dtype == np.float16:
        return Constant(np.ndarray)
    return numba.typeof(array).copy(readonly=True)


class Table:
    """A copy of a value. `words` are the value itself, and may point to more."""

    def __init__(self, value: Any, kind: Type) -> None:
        self._value = value
        self._arrays: list[Any] = []
        self._checks: list[Callable[[], bool]] = []
        self.words: list[int] = self._pack([value], kind)[0].tolist()

    def holds(self, value: Any) -> bool:
        """Whether this is the value that was copied, and nothing inside it has changed since."""
        return value is self._value and all(check() for check in self._checks)

    def _address_of(self, array: NDArray[Any]) -> int:
        self._arrays.append(array)
        return int(array.ctypes.data)

    def _pack(self, values: list[Any], kind: Type) -> NDArray[np.int64]:
        """A row of words for each value, in the order of the members of its type."""
        if not values or kind in (NONE, NOTHING):
            return np.zeros((len(values), words_in(kind)), np.int64)
        if kind in _DTYPES:
            return np.array(values, _DTYPES[kind]).view(np.int64).reshape(len(values), -1)
        match kind:
            case NumpyScalar():
                return self._pack(values, kind.number)
            case types.Optional():
                is_present = np.array([each is not None for each in values])
                rows = np.zeros((len(values), words_in(kind)), np.int64)
                rows[is_present, :-1] = self._pack([v for v in values if v is not None], kind.type)
                rows[:, -1] = is_present
                return rows
            case FixedTuple():
                columns = (list(map(operator.itemgetter(at), values)) for at in range(len(kind)))
                return _beside(len(values), *map(self._pack, columns, kind))
            case Record():
                return (
                    self._pack(values, kind.parts)
                    if kind.is_tuple
                    else self._pack_fields(values, kind)
                )
            case FunctionChoice():
                return self._pack([id(Constant(each)) for each in values], INT)
            case EnumMember():
                positions = {member: at for at, member in enumerate(kind.cls)}
                return self._pack(list(map(positions.get, values)), INT)
            case Span():
                return self._pack_items(values, kind.item)
            case List() | Set():
                return self._pack_headers(values, kind)
            case Dict():
                keys = self._pack_headers(values, Set(kind.item))
                items = self._pack_headers([each.values() for each in values], List(kind.value))
                default = self._pack(list(map(_default_of, values)), kind.default)
                return _beside(len(values), keys, items, default)
            case types.Array():
                described = list(map(_array_words, values))
                self._checks.append(lambda: list(map(_array_words, values)) == described)
                return np.array(described, np.int64)
        if kind == RANGE:
            return np.array([(each.start, each.step, len(each)) for each in values], np.int64)
        text = np.frombuffer("".join(values).encode("utf-32-le", "surrogatepass"), np.uint32)
        return _spans(values, self._address_of(text), 4)

    def _pack_fields(self, records: list[Any], kind: Record) -> NDArray[np.int64]:
        names = field_names(kind.cls) or ()

        def fields() -> list[list[Any]]:
            return [[getattr(each, name) for name in names] for each in records]

        rows = fields()
        if _is_mutable(kind.cls):
            self._checks.append(
                lambda: (
                    _have_only_fields(records, names)
                    and all(
                        map(operator.is_, chain.from_iterable(fields()), chain.from_iterable(rows))
                    )
                )
            )
        return self._pack(rows, kind.parts)

    def _pack_items(self, containers: list[Any], item: Type) -> NDArray[np.int64]:
        """The address and the length of each container's items."""
        items, checks_before = list(chain.from_iterable(containers)), len(self._checks)
        rows = np.ascontiguousarray(self._pack(items, item))
        if not set(map(type, containers)) <= _IMMUTABLE:
            # An item that can change must be the very object that is being watched.
            needs_identity = len(self._checks) > checks_before
            self._checks.append(_watcher(containers, items, needs_identity))
        return _spans(containers, self._address_of(rows), rows.itemsize * rows.shape[1])

    def _pack_headers(self, containers: list[Any], kind: List | Set) -> NDArray[np.int64]:
        headers = np.zeros(len(containers), [(name, np.int64) for name in kind.header])
        headers["address"], headers["length"] = self._pack_items(containers, kind.item).T
        headers["access"] = [FROZEN if type(each) is frozenset else OUTSIDE for each in containers]
        if isinstance(kind, Set):  # The index is left empty, for the first look-up to fill.
            sizes = 1 << np.ceil(np.log2(2 * headers["length"] + 2)).astype(np.int64)
            first = self._address_of(np.zeros(sizes.sum(), np.int64))
            headers["slots"], headers["mask"] = first + 8 * (sizes.cumsum() - sizes), sizes - 1
        addresses = self._address_of(headers) + headers.itemsize * np.arange(len(containers))
        return addresses[:, np.newaxis]


def _watcher(containers: list[Any], items: list[Any], needs_identity: bool) -> Callable[[], bool]:
    lengths = list(map(len, containers))

    def is_unchanged() -> bool:
        if list(map(len, containers)) != lengths:
            return False
        now: list[Any] = []
        for container in containers:
            now += container
        return all(map(operator.is_, now, items)) if needs_identity else now == items

    return is_unchanged


def _beside(count: int, *columns: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.hstack([np.zeros((count, 0), np.int64), *columns])


def _spans(containers: list[Any], first: int, item_bytes: int) -> NDArray[np.int64]:
    lengths = np.fromiter(map(len, containers), np.int64, len(containers))
    return np.column_stack([first + item_bytes * (lengths.cumsum() - lengths), lengths])


def _array_words(array: NDArray[Any]) -> list[int]:
    """Numba's description of an array that it does not own. The items are read in place."""
    data = array.__array_interface__["data"][0]
    return [0, 0, array.size, array.itemsize, data, *array.shape, *array.strides]
