"""Sets and frozensets. Members are kept in the order in which they were added, unlike Python's.

A small set is searched from end to end. A larger one gets a hash index when it is first searched,
so a set that is only copied never pays for one. The index has `mask + 1` `slots`, of which `filled`
are in use, and covers the first `indexed` members. A slot holds the top half of a hash, and a
position plus one. Removing a member leaves its slot behind, so each match is checked.
"""

import copy
import operator
from typing import Any

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.overloads import ANY, LAST, overload, static
from wayout.search.compiled.translation.tables import FROZEN, WRITABLE
from wayout.search.compiled.translation.value_types import INT, NOTHING, Set, join
from wayout.search.compiled.values.comparisons import hash_of
from wayout.search.compiled.values.iterators import items_of
from wayout.search.compiled.values.lists import (
    check_writable,
    copied,
    list_kind,
    new_container,
    push,
    put,
)
from wayout.search.compiled.values.memory import (
    allocate,
    kind_of,
    out_of_line,
    read,
    write,
    zero_bytes,
)
from wayout.search.compiled.values.numbers import shift_in_zeros
from wayout.search.compiled.values.sequences import item_at

ABSENT = -1
_MOST_WITHOUT_INDEX = 12
_FIRST_CAPACITY = 256
_POSITION_BITS = (1 << 32) - 1


@static
def set_kind(item: Any) -> Any:
    return Set(list_kind(item).item)


def new_set(kind: Any) -> Any:
    members = new_container(kind, _FIRST_CAPACITY)
    forget_index(members)
    return members


def forget_index(members: Any) -> None:
    members.mask = members.indexed = members.filled = 0


def position_of(members: Any, key: Any) -> Any:
    if members.length > _MOST_WITHOUT_INDEX:
        return _look_up(members, key)
    for position in range(members.length):
        if item_at(members, position) == key:
            return position
    return ABSENT


def _look_up(members: Any, key: Any) -> Any:
    if members.indexed < members.length:
        update_index(members)
    slot = tag = shift_in_zeros(hash_of(key), 32)
    while entry := read(members.slots + 8 * (slot & members.mask), INT):
        position = (entry & _POSITION_BITS) - 1
        is_likely = shift_in_zeros(entry, 32) == tag and position < members.length
        if is_likely and item_at(members, position) == key:
            return position
        slot += 1
    return ABSENT


def update_index(members: Any) -> None:
    out_of_line()
    if 2 * (members.filled + members.length - members.indexed) > members.mask:
        size = 32
        while size < 4 * members.length:
            size *= 2
        members.slots = allocate(8 * size)
        zero_bytes(members.slots, 8 * size)
        members.mask, members.indexed, members.filled = size - 1, 0, 0
    for position in range(members.indexed, members.length):
        _index_member(members, position)
    members.indexed = members.length


def _index_member(members: Any, position: int) -> None:
    slot = tag = shift_in_zeros(hash_of(item_at(members, position)), 32)
    while read(members.slots + 8 * (slot & members.mask), INT):
        slot += 1
    write(members.slots + 8 * (slot & members.mask), tag << 32 | position + 1)
    members.filled += 1


def _remove_at(members: Any, position: int) -> None:
    """The last member takes its place."""
    check_writable(members)
    last = members.length - 1
    put(members, position, item_at(members, last))
    members.length, members.indexed = last, min(members.indexed, last)
    if 2 * members.filled >= members.mask:
        forget_index(members)
    elif position < members.indexed:
        _index_member(members, position)


@overload(operator.contains, Set)
def _contains(members: Any, key: Any) -> Any:
    return position_of(members, key) != ABSENT


@overload([op.make_set, set])
def _empty_set() -> Any:
    return new_set(set_kind(NOTHING))


@overload(op.make_set, ANY)
def _make_set(*items: Any) -> Any:
    return set(items)


@overload(set, Set)
def _mutable_copy(members: Any) -> Any:
    duplicate = copied(members, kind_of(members))
    forget_index(duplicate)
    return duplicate


@overload(set, ANY, order=LAST)
def _set(iterable: Any) -> Any:
    members = new_set(set_kind(items_of(iterable)))
    members.update(iterable)
    return members


@overload(frozenset)
def _frozenset(iterable: Any = ()) -> Any:
    members: Any = set(iterable)
    members.access = FROZEN
    return members


def _like(original: Any, result: Any) -> Any:
    """The result of an operator is frozen if its left side is."""
    result.access = FROZEN if original.access == FROZEN else WRITABLE
    return result


@overload([".copy", copy.copy], Set)
def _copy(members: Any) -> Any:
    return _like(members, set(members))


@overload(".add", Set)
def _add(members: Any, item: Any) -> None:
    check_writable(members)
    if item not in members:
        push(members, item)


@overload(".update", Set)
def _update(members: Any, iterable: Any) -> None:
    for item in iterable:
        members.add(item)


@overload(".discard", Set)
def _discard(members: Any, item: Any) -> None:
    if (position := position_of(members, item)) != ABSENT:
        _remove_at(members, position)


@overload(".remove", Set)
def _remove(members: Any, item: Any) -> None:
    if item not in members:
        raise KeyError
    members.discard(item)


@overload(".pop", Set)
def _pop(members: Any) -> Any:
    if not members:
        raise KeyError
    item = item_at(members, members.length - 1)
    _remove_at(members, members.length - 1)
    return item


@overload(".clear", Set)
def _clear(members: Any) -> None:
    check_writable(members)
    members.length = 0
    forget_index(members)


def _add_those(result: Any, members: Any, other: Any, are_in_other: bool) -> Any:
    """Add the members that are in `other`, or that are not. None of them may be in `result`."""
    for item in members:
        if (item in other) == are_in_other:
            push(result, item)
    return result


@static
def _joined_kind(a: Any, b: Any) -> Any:
    return join(a, b)


@overload(operator.or_, Set, Set)
def _union(a: Any, b: Any) -> Any:
    return _like(a, _add_those(op.convert(set(a), _joined_kind(a, b)), b, a, False))


@overload(operator.sub, Set, Set)
def _difference(a: Any, b: Any) -> Any:
    return _like(a, _add_those(new_set(kind_of(a)), a, b, False))


@overload(operator.and_, Set, Set)
def _intersection(a: Any, b: Any) -> Any:
    result = new_set(_joined_kind(a, b))
    if a.length <= b.length:
        return _like(a, _add_those(result, a, b, True))
    return _like(a, _add_those(result, b, a, True))


@overload(operator.xor, Set, Set)
def _symmetric_difference(a: Any, b: Any) -> Any:
    return _like(a, _add_those(_add_those(new_set(_joined_kind(a, b)), a, b, False), b, a, False))


@overload(operator.ior, Set, Set)
def _union_in_place(a: Any, b: Any) -> Any:
    if a.access == FROZEN:
        return a | b
    a.update(b)
    return a


def _replaced(members: Any, result: Any) -> Any:
    """What an operator such as `-=` gives: a frozenset stays as it is, and a set is changed."""
    if members.access == FROZEN:
        return result
    members.clear()
    for item in result:
        push(members, item)
    return members


@overload([operator.isub, ".difference_update"], Set)
def _difference_in_place(a: Any, b: Any) -> Any:
    return _replaced(a, a.difference(b))


@overload([operator.iand, ".intersection_update"], Set)
def _intersection_in_place(a: Any, b: Any) -> Any:
    return _replaced(a, a - (a - _as_set(b)))


@overload(operator.ixor, Set, Set)
def _symmetric_difference_in_place(a: Any, b: Any) -> Any:
    return _replaced(a, a ^ b)


@overload([operator.le, ".issubset"], Set)
def _is_subset(a: Any, iterable: Any) -> bool:
    b = _as_set(iterable)
    for item in a:
        if item not in b:
            return False
    return True


@overload(operator.eq, Set, Set)
def _equal(a: Any, b: Any) -> Any:
    return a.length == b.length and a <= b


@overload(operator.lt, Set, Set)
def _is_proper_subset(a: Any, b: Any) -> Any:
    return a.length < b.length and a <= b


@overload([operator.ge, ".issuperset"], Set)
def _is_superset(a: Any, iterable: Any) -> Any:
    return _as_set(iterable) <= a


@overload(operator.gt, Set, Set)
def _is_proper_superset(a: Any, b: Any) -> Any:
    return b < a


@overload(".isdisjoint", Set)
def _is_disjoint(a: Any, iterable: Any) -> bool:
    return not a & _as_set(iterable)


@overload(".union", Set)
def _union_method(a: Any, iterable: Any) -> Any:
    return a | _as_set(iterable)


@overload(".difference", Set)
def _difference_method(a: Any, iterable: Any) -> Any:
    return a - _as_set(iterable)


@overload(".intersection", Set)
def _intersection_method(a: Any, iterable: Any) -> Any:
    return a & _as_set(iterable)


@overload(".union", Set, ANY, ANY)
def _union_of_several(a: Any, first: Any, *others: Any) -> Any:
    return a.union(first).union(*others)


@overload(("*", ".union"), Set)
def _union_of_all(a: Any, iterables: Any) -> Any:
    return a | {item for iterable in iterables for item in iterable}


@overload(".symmetric_difference", Set)
def _symmetric_difference_method(a: Any, iterable: Any) -> Any:
    return a ^ _as_set(iterable)


_as_set: Any = op.Generic("a set")


@overload(_as_set, Set)
def _same_set(members: Any) -> Any:
    return members


overload(_as_set)(_set)
