"""Functions under `functools.cache` or `lru_cache`.

One that is recursive, or that returns a container, remembers its results until the search ends.
They stay in the arena, whose floor is raised above them, and become read-only. Any other is simply
called each time, which is usually quicker than looking its result up.
"""

from typing import Any, NamedTuple

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.emitter import Emitter, words_in
from wayout.search.compiled.translation.overloads import (
    binding,
    conversion,
    current,
    intrinsic,
    overload,
    primitive,
    resolve,
)
from wayout.search.compiled.translation.tables import OUTSIDE, WRITABLE
from wayout.search.compiled.translation.value_types import (
    NONE,
    NOTHING,
    CachedFunction,
    Constant,
    Dict,
    FixedTuple,
    List,
    Record,
    Set,
    Span,
    Type,
    involves,
    tuple_of,
)
from wayout.search.compiled.values.comparisons import present
from wayout.search.compiled.values.lists import push
from wayout.search.compiled.values.memory import context
from wayout.search.compiled.values.sequences import item_at
from wayout.search.compiled.values.sets import ABSENT, position_of, update_index
from wayout.search.compiled.values.tuples import each

_seal: Any = op.Generic("a cached value")  # It makes sure that reading the value allocates nothing.


@intrinsic(op.call, CachedFunction)
def _call_cached(cached: CachedFunction, *args: Type, keywords: tuple[str, ...]) -> Any:
    function, source = cached.function, cached.function.code
    direct = resolve(op.call, function, *args, keywords=keywords)
    is_recursive = source.co_name in source.co_names + source.co_freevars
    is_worthwhile = is_recursive or involves(direct.result, List | Set | Dict | Span)
    if keywords or direct.result is NOTHING or not is_worthwhile:
        return direct.result, lambda code, _, *values: direct.emit(
            code, code.blank(function), *values
        )
    kind = Dict(tuple_of(args), direct.result, tuple_of(()))
    slot = _Slot(current.get().captures.reserve((function, kind), words_in(kind)), kind)
    found = binding(_remembered, [slot], function, kind.item)
    return found.result, lambda code, _, *values: found.emit(
        code, code.blank(function), code.make(kind.item, *values)
    )


class _Slot(NamedTuple):
    """Where in the context a function's table of results is."""

    position: int
    kind: Dict


@primitive
def _load(slot: Constant) -> Any:
    position, kind = slot.value
    return kind, lambda code, _: code.load(code.field(position), kind)


@primitive
def _store(slot: Constant, table: Type) -> Any:
    position, kind = slot.value
    as_table = conversion(table, kind)

    def emit(code: Emitter, _: Any, value: Any) -> Any:
        code.store(code.field(position), as_table(code, value))
        return code.blank(NONE)

    return NONE, emit


def _remembered(slot: Any, function: Any, key: Any) -> Any:
    if _load(slot).key_set.header == 0:
        _store(slot, {})
        context.floor = context.top
    table = _load(slot)
    if (position := position_of(table.key_set, key)) != ABSENT:
        return item_at(table.value_list, position)
    result = function(*key)
    _seal((key, result))
    push(table.key_set, key)
    push(table.value_list, result)
    update_index(table.key_set)
    context.floor = context.top
    return result


@overload(_seal, lambda kind: not involves(kind, List | Set | Dict))
def _seal_nothing(value: Any) -> None:
    pass


@overload(_seal, Span)
def _seal_items(items: Any) -> None:
    for item in items:
        _seal(item)


@overload(_seal, List)
def _seal_list(items: Any) -> None:
    if items.access == WRITABLE:
        items.access = OUTSIDE
    _seal_items(items)


@overload(_seal, Set)
def _seal_set(members: Any) -> None:
    update_index(members)
    _seal_list(members)


@overload(_seal, Dict)
def _seal_dict(mapping: Any) -> None:
    _seal((mapping.key_set, mapping.value_list))


@overload(_seal, FixedTuple)
def _seal_parts(parts: Any) -> None:
    each(_seal, parts)


@overload(_seal, Record)
def _seal_record(record: Any) -> None:
    _seal(record.parts)


@overload(_seal, types.Optional)
def _seal_optional(value: Any) -> None:
    if value is not None:
        _seal(present(value))
