"""Dataclasses and named tuples, with their methods, properties and operators.

A record is the tuple of its fields. Its class must make and compare it in the usual way: no
`__post_init__`, `__new__` or `__eq__` of its own, and no field that is left out of comparisons.
Machine code cannot assign to a field, so it treats every dataclass as frozen.
"""

import dataclasses
import inspect
import operator
from functools import cached_property
from typing import Any

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.compilation import bind
from wayout.search.compiled.translation.emitter import Emitter
from wayout.search.compiled.translation.errors import Failure, Unsupported
from wayout.search.compiled.translation.overloads import (
    ANY,
    FIRST,
    LAST,
    Implementation,
    binding,
    constant,
    current,
    intrinsic,
    overload,
    resolve,
    static,
)
from wayout.search.compiled.translation.tables import field_names, is_generated
from wayout.search.compiled.translation.value_types import (
    Constant,
    Dict,
    EnumMember,
    Method,
    Record,
    Str,
    Type,
    parts_of,
    tuple_of,
)
from wayout.search.compiled.values.comparisons import compare
from wayout.search.compiled.values.functions import captured, loading
from wayout.search.compiled.values.memory import fail, kind_of, make
from wayout.search.compiled.values.numbers import ARITHMETIC, BITWISE, COMPARISONS, UNARY

_NOT_A_FIELD = Failure("getattr is given a name that is not a field's", "read that one directly")


def _is_record_class(kind: Type) -> bool:
    is_class = isinstance(kind, Constant) and isinstance(kind.value, type)
    return is_class and field_names(kind.value) is not None


@static
def _names_of(record: Any) -> Any:
    return field_names(record.cls)


def _record_of(cls: type, fields: list[Implementation]) -> Implementation:
    """Each field's code takes all the arguments of the call."""
    kind = Record(cls, tuple_of(field.result for field in fields))

    def emit(code: Emitter, *values: Any) -> Any:
        return code.make(
            kind, code.make(kind.parts, *[field.emit(code, *values) for field in fields])
        )

    return Implementation(kind, emit)


def _argument(kind: Type, position: int) -> Implementation:
    return Implementation(kind, lambda code, *values: values[position])


@intrinsic(op.call, _is_record_class, order=FIRST)
def _construct(callee: Constant, *args: Type, keywords: tuple[str, ...]) -> Any:
    cls, signature = callee.value, inspect.signature(callee.value)
    defaults = {
        name: each.default
        for name, each in signature.parameters.items()
        if each.default is not each.empty
    }
    if dataclasses.is_dataclass(cls):
        fields = (each for each in dataclasses.fields(cls) if callable(each.default_factory))
        defaults |= {each.name: each.default_factory() for each in fields}  # type: ignore[operator]
    given = bind(signature, cls.__name__, len(args), keywords, defaults)
    return _record_of(
        cls,
        [
            _argument(args[given[name]], given[name] + 1)
            if name in given
            else loading(captured(Constant(defaults), "item", name))
            for name in field_names(cls) or ()
        ],
    )


@intrinsic([dataclasses.replace, "._replace"], Record)
def _replace(record: Record, *args: Type, keywords: tuple[str, ...]) -> Any:
    names = field_names(record.cls) or ()
    if len(args) != len(keywords) or not set(keywords) <= set(names):
        return None

    def field(name: str) -> Implementation:
        if name in keywords:
            return _argument(args[keywords.index(name)], keywords.index(name) + 1)
        old = binding(op.attribute, [name], record)
        return Implementation(old.result, lambda code, value, *_: old.emit(code, value))

    return _record_of(record.cls, list(map(field, names)))


def _is_replace(kind: Type) -> bool:
    return isinstance(kind, Constant) and kind.value is dataclasses.replace


@overload(op.with_keywords, _is_replace, Record, Dict)
def _replace_by_names(function: Any, record: Any, changes: Any) -> Any:
    values = list(record.parts)
    for name, value in changes.items():
        values[_names_of(record).index(name)] = value
    return make(kind_of(record), tuple(values))


@intrinsic(op.with_keywords, order=LAST)
def _refuse_keywords(*args: Type) -> Any:
    raise Unsupported("it passes arguments with **", "name each argument")


@static
def _other_attributes(record: Any) -> Any:
    fields = _names_of(record)
    return tuple(name for name in dir(record.cls) if name not in fields and name[:2] != "__")


@overload(getattr, Record, Str)
def _field_by_name(record: Any, name: str, *default: Any) -> Any:
    for position, field in enumerate(_names_of(record)):
        if field == name:
            return record.parts[position]
    if not name.startswith("__") and name not in _other_attributes(record):
        return default[0]  # Without a default this raises, as Python does.
    return fail(_NOT_A_FIELD)


def _has_no_inner_dataclass(kind: Type) -> bool:
    return all(
        not (isinstance(part, Record) and not part.is_tuple) and _has_no_inner_dataclass(part)
        for part in parts_of(kind)
    )


# Python's `astuple` would turn the inner dataclasses into tuples too.
@overload(
    dataclasses.astuple, lambda kind: isinstance(kind, Record) and _has_no_inner_dataclass(kind)
)
def _as_tuple(record: Any) -> Any:
    return record.parts


@intrinsic(op.attribute, Constant, (Record, EnumMember))
def _attribute(name: Constant, owner: Type) -> Any:
    names = field_names(owner.cls) or ()
    if name.value in names:
        position = names.index(name.value)
        return owner.parts.types[position], lambda code, _, value: code.part(
            code.part(value, 0), position
        )
    found = class_attribute(owner, name.value)
    return found and (found.result, lambda code, _, value: found.emit(code, value))


def class_attribute(owner: Type, name: str) -> Implementation | None:
    """A method, property or constant that the user's class defines. The code takes the instance."""
    cls = Constant(owner.cls)
    value = inspect.getattr_static(owner.cls, name, None)
    if isinstance(value, property | cached_property):
        descriptor = current.get().captures.capture(cls, "class attribute", name).number
        getter = captured(
            descriptor, "attribute", "fget" if isinstance(value, property) else "func"
        ).kind
        found = resolve(op.call, getter, owner)
        return Implementation(
            found.result, lambda code, it: found.emit(code, code.blank(getter), it)
        )
    if inspect.isfunction(value) or hasattr(value, "cache_info"):
        if name == "_replace" or (name.startswith("__") and is_generated(value)):
            return None
        method = Method(captured(cls, "class attribute", name).kind, owner)
        return Implementation(method, lambda code, it: code.make(method, it))
    if value is None or (
        inspect.ismethoddescriptor(value) and not isinstance(value, staticmethod | classmethod)
    ):
        return None
    return loading(captured(cls, "attribute", name))


def _register_special_method(function: Any, name: str, position: int = 0) -> None:
    """`position` is that of the argument whose method it is."""

    @intrinsic(function, *[ANY] * position, (Record, EnumMember), order=FIRST)
    def implement(*args: Type) -> Any:
        if (method := class_attribute(args[position], name)) is None:
            return None
        call = resolve(op.call, method.result, *args[:position], *args[position + 1 :])

        def emit(code: Emitter, *values: Any) -> Any:
            bound = method.emit(code, values[position])
            return call.emit(code, bound, *values[:position], *values[position + 1 :])

        return call.result, emit


for _function in [*ARITHMETIC, *BITWISE, *UNARY, *COMPARISONS, abs, len, bool, str]:
    _register_special_method(_function, f"__{_function.__name__.rstrip('_')}__")
for _function in [*ARITHMETIC, *BITWISE]:
    _register_special_method(_function, f"__r{_function.__name__.rstrip('_')}__", position=1)
_register_special_method(operator.gt, "__lt__", position=1)
_register_special_method(operator.getitem, "__getitem__")
_register_special_method(operator.contains, "__contains__")
_register_special_method(op.iterate, "__iter__")


@intrinsic(bool, lambda kind: isinstance(kind, Record) and not kind.is_tuple)
def _truth(record: Record) -> Any:
    return resolve(_has_length, record) if hasattr(record.cls, "__len__") else constant(True)


def _has_length(record: Any) -> bool:
    return len(record) > 0


@intrinsic(operator.eq, Record, Record)
def _equal(a: Record, b: Record) -> Any:
    return resolve(_have_equal_fields, a, b) if a.cls is b.cls else None


def _have_equal_fields(a: Any, b: Any) -> Any:
    return a.parts == b.parts


@overload(compare, Record, Record)
def _compare(a: Any, b: Any) -> Any:
    return compare(a.parts, b.parts)
