"""Lists and deques. All items have one type, which is the widest that the function puts in.

A list is the address of a header, so two names for it see the same changes. The header has the
`address` and `length` of the items, their `capacity` in bytes, and its `access`: one from outside
the function is read-only. A list that is made empty gets its `item_code` when its items first get a
type, so that it can never be read as two different types.
"""

import copy
import operator
from collections import Counter, deque
from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.errors import Failure, Unsupported
from wayout.search.compiled.translation.overloads import (
    ANY,
    LAST,
    intrinsic,
    overload,
    resolve,
    static,
)
from wayout.search.compiled.translation.tables import WRITABLE
from wayout.search.compiled.translation.value_types import (
    NOTHING,
    Constant,
    Cursor,
    Dict,
    List,
    Set,
    Span,
    Type,
    describe,
    join,
    join_all,
    without_none,
)
from wayout.search.compiled.values.iterators import items_of
from wayout.search.compiled.values.memory import (
    allocate,
    copy_bytes,
    fail,
    make,
    out_of_line,
    write,
)
from wayout.search.compiled.values.numbers import WHOLE
from wayout.search.compiled.values.sequences import (
    checked_position,
    item_at,
    item_kind,
    item_size,
    positions_in,
)

_FIRST_CAPACITY = 256  # Bytes. Memory that is not written to costs no time.
_READ_ONLY = Failure(
    "it changes something outside itself, or a frozenset",
    "change a copy, and use functools.cache for a table of results",
)


@static
def list_kind(item: Any) -> Any:
    if isinstance(item, Cursor | types.Generator):
        raise Unsupported("it puts a generator in a container", "put list(...) round the generator")
    return List(item)


@static
def _header_size(kind: Any) -> Any:
    return 8 * len(kind.header)


def new_container(kind: Any, capacity: int) -> Any:
    """An empty list, or the part of an empty set that is like a list."""
    header = allocate(_header_size(kind) + capacity)
    items = make(kind, header)
    items.address, items.length, items.capacity = header + _header_size(kind), 0, capacity
    items.access, items.item_code = WRITABLE, 0
    return items


@overload([op.make_list, list, deque])
def _empty_list() -> Any:
    return new_container(list_kind(NOTHING), _FIRST_CAPACITY)


@overload(op.make_list, ANY)
def _make_list(*items: Any) -> Any:
    return list(items)


@overload([list, deque, ".copy", copy.copy], List)
@overload([list, deque], (Span, Set))
def _copy(items: Any) -> Any:
    return copied(items, list_kind(item_kind(items)))


def copied(items: Any, kind: Any) -> Any:
    """A new list or set with the same items, and room for one more."""
    size = items.length * item_size(items)
    duplicate = new_container(kind, size + item_size(items))
    copy_bytes(duplicate.address, items.address, size)
    duplicate.length = items.length
    return duplicate


@overload([list, deque], ANY, order=LAST)
def _list(iterable: Any) -> Any:
    items = new_container(list_kind(items_of(iterable)), _FIRST_CAPACITY)
    for item in iterable:
        push(items, item)
    return items


def check_writable(items: Any) -> None:
    if items.access != WRITABLE:
        fail(_READ_ONLY)


@static
def _checked_item_kind(items: Any, item: Any) -> Any:
    if join(items.item, item) != items.item:
        raise Unsupported(
            f"it puts a {describe(item)} in a {describe(items)}",
            "make the container with an item of that type in it, in the function that fills it",
        )
    return items.item


def put(items: Any, position: int, item: Any) -> None:
    stored = op.convert(item, _checked_item_kind(items, item))
    write(items.address + position * item_size(items), stored)


def push(items: Any, item: Any) -> None:
    """Add to the end of a list or a set that is known to be writable."""
    length = items.length
    if (length + 1) * item_size(items) > items.capacity:
        _grow(make(list_kind(NOTHING), items.header), length * item_size(items), item_size(items))
    put(items, length, item)
    items.length = length + 1


def _grow(items: Any, used: int, extra: int) -> None:
    out_of_line()
    items.capacity = 2 * (used + extra)
    address = allocate(items.capacity)
    copy_bytes(address, items.address, used)
    items.address = address


@overload(".append", List)
def _append(items: Any, item: Any) -> None:
    check_writable(items)
    push(items, item)


@overload(".extend", List, (List, Span))
def _extend_by_sequence(items: Any, more: Any) -> None:
    check_writable(items)
    for position in range(len(more)):  # The length is read once, since the two may be one list.
        push(items, item_at(more, position))


@overload(".extend", List)
def _extend(items: Any, iterable: Any) -> None:
    check_writable(items)
    for item in iterable:
        push(items, item)


@overload(operator.iadd, List)
def _add_in_place(items: Any, iterable: Any) -> Any:
    items.extend(iterable)
    return items


@overload(operator.imul, List, WHOLE)
def _repeat_in_place(items: Any, count: int) -> Any:
    repeated = items * count
    items.clear()
    items.extend(repeated)
    return items


@overload(operator.setitem, List, WHOLE)
def _set_item(items: Any, index: int, item: Any) -> None:
    check_writable(items)
    put(items, checked_position(index, items.length), item)


@overload(operator.setitem, List, types.SliceType)
def _set_slice(items: Any, part: Any, iterable: Any) -> None:
    positions, new = positions_in(part, items.length), list(iterable)
    if part.step == 1:
        del items[part]
        for offset, item in enumerate(new):
            items.insert(positions.start + offset, item)
    else:
        for position, item in zip(positions, new, strict=True):
            items[position] = item


@overload(".insert", List, WHOLE)
def _insert(items: Any, index: int, item: Any) -> None:
    length, size = items.length, item_size(items)
    position = max(index + length, 0) if index < 0 else min(index, length)
    items.append(item)
    address = items.address + position * size
    copy_bytes(address + size, address, (length - position) * size)
    put(items, position, item)


@overload(".appendleft", List)
def _append_left(items: Any, item: Any) -> None:
    items.insert(0, item)


def cut(items: Any, position: int, count: int) -> None:
    """Remove some items, and keep the order of the rest."""
    check_writable(items)
    size = item_size(items)
    address = items.address + position * size
    items.length -= count
    copy_bytes(address, address + count * size, (items.length - position) * size)


@overload([".pop", operator.delitem], List, WHOLE)
@overload(".pop", List)
def _pop(items: Any, index: int = -1) -> Any:
    position = checked_position(index, items.length)
    if position == 0:
        return items.popleft()
    item = item_at(items, position)
    cut(items, position, 1)
    return item


@overload(".popleft", List)
def _pop_left(items: Any) -> Any:
    check_writable(items)
    item = items[0]
    items.address += item_size(items)
    items.capacity -= item_size(items)
    items.length -= 1
    return item


@overload(operator.delitem, List, types.SliceType)
def _delete_slice(items: Any, part: Any) -> None:
    positions = positions_in(part, items.length)
    if part.step == 1:
        cut(items, positions.start, positions.length)
    else:
        for count, position in enumerate(positions):
            cut(items, position - count if part.step > 0 else position, 1)


@overload(".remove", List)
def _remove(items: Any, item: Any) -> None:
    cut(items, items.index(item), 1)


@overload(".clear", List)
def _clear(items: Any) -> None:
    cut(items, 0, items.length)


@overload(".reverse", List)
def _reverse(items: Any) -> None:
    for low in range(items.length // 2):
        items[low], items[~low] = items[~low], items[low]


@overload(".rotate", List)
def _rotate(items: Any, places: int = 1) -> None:
    for _ in range(places % max(items.length, 1)):
        items.insert(0, items.pop())


@intrinsic(op.widen)
def _widened(how: Constant, container: Type, *added: Type) -> Any:
    """The type that a container needs for what is put in it. See `variables.py`."""
    container, item = without_none(container), added[-1]
    wanted = NOTHING
    if how.value == "same" and type(without_none(item)) is type(container):
        wanted = without_none(item) if isinstance(container, List | Set | Dict) else NOTHING
    elif isinstance(container, List | Set) and how.value != "same":
        if how.value == "many" or isinstance(added[0], types.SliceType):
            item = items_of(item)
        is_read = how.value == "element" and not isinstance(
            without_none(added[-1]), List | Set | Dict
        )
        wanted = NOTHING if is_read else type(container)(item)
    elif isinstance(container, Dict) and how.value in ("pair", "element"):
        wanted = Dict(added[0], item, container.default)
    elif isinstance(container, Dict) and how.value == "many":
        pairs = resolve(Counter if container.is_counter else dict, item).result
        wanted = Dict(pairs.item, pairs.value, container.default)
    return join_all([container, wanted]), None
