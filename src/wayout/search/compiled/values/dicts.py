"""Dicts and defaultdicts: a set of keys and a list of values, in the order of insertion.

Reading a missing key of a captured defaultdict gives the default, and does not add the key.
"""

import copy
import operator
from collections import defaultdict
from typing import Any

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.overloads import ANY, LAST, overload, resolve, static
from wayout.search.compiled.translation.value_types import (
    Constant,
    Dict,
    DictItems,
    Function,
    Type,
    tuple_of,
)
from wayout.search.compiled.values.lists import check_writable, cut, push, put
from wayout.search.compiled.values.memory import make
from wayout.search.compiled.values.sequences import item_at
from wayout.search.compiled.values.sets import ABSENT, forget_index, position_of

_missing: Any = op.Generic("a missing key")  # mapping, key, *default


@static
def _dict_kind(keys: Any, values: Any, default: Any) -> Any:
    return Dict(keys.item, values.item, default)


def dict_of(keys: Any, values: Any, default: Any) -> Any:
    return make(_dict_kind(keys, values, default), keys, values, default)


@overload([op.make_dict, dict])
def _empty_dict() -> Any:
    return dict_of(set(), [], ())


@overload(op.make_dict, ANY)
def _make_dict(*pairs: Any) -> Any:
    return dict(pairs)


@overload(dict, Dict)
def _plain_copy(mapping: Any) -> Any:
    return dict_of(set(mapping.key_set), list(mapping.value_list), ())


@overload(dict, ANY, order=LAST)
def _dict(pairs: Any) -> Any:
    mapping = {}
    for key, value in pairs:
        mapping[key] = value
    return mapping


@overload([".copy", copy.copy], Dict)
def _copy(mapping: Any) -> Any:
    return dict_of(set(mapping.key_set), list(mapping.value_list), mapping.default)


@static
def _kind_with_factory(factory: Any) -> Any:
    factory = factory if isinstance(factory, Function) else Constant(factory)
    return Dict(resolve(set).result.item, resolve(op.call, factory).result, tuple_of([factory]))


@overload(defaultdict, (Constant, Function))
def _defaultdict(factory: Any) -> Any:
    return make(_kind_with_factory(factory), set(), [], (factory,))


@overload(len, Dict)
def _length(mapping: Any) -> int:
    return len(mapping.key_set)


@overload(item_at, Dict)
def _key_at(mapping: Any, position: int) -> Any:
    return item_at(mapping.key_set, position)


@overload(operator.contains, Dict)
def _contains(mapping: Any, key: Any) -> bool:
    return key in mapping.key_set


@overload(operator.getitem, Dict)
def _get_item(mapping: Any, key: Any) -> Any:
    position = position_of(mapping.key_set, key)
    if position == ABSENT:
        return _missing(mapping, key, *mapping.default)
    return item_at(mapping.value_list, position)


@overload(_missing)
def _raise_key_error(mapping: Any, key: Any) -> Any:
    raise KeyError


@overload(_missing, ANY, ANY, (Constant, Function))
def _add_default(mapping: Any, key: Any, factory: Any) -> Any:
    return mapping.setdefault(key, factory())


@overload(_missing, ANY, ANY, ANY)
def _give_default(mapping: Any, key: Any, default: Any, *_: Any) -> Any:
    return default


@overload(".get", Dict)
def _get(mapping: Any, key: Any, default: Any = None) -> Any:
    position = position_of(mapping.key_set, key)
    return default if position == ABSENT else item_at(mapping.value_list, position)


@overload([operator.setitem, ".__setitem__"], Dict)
def _set_item(mapping: Any, key: Any, value: Any) -> None:
    position = position_of(mapping.key_set, key)
    check_writable(mapping.key_set)
    if position == ABSENT:
        push(mapping.key_set, key)
        push(mapping.value_list, value)
    else:
        put(mapping.value_list, position, value)


@overload(".setdefault", Dict)
def _set_default(mapping: Any, key: Any, default: Any) -> Any:
    if key not in mapping:
        _set_item(mapping, key, default)
    return item_at(mapping.value_list, position_of(mapping.key_set, key))


@overload([".pop", operator.delitem], Dict)
def _pop(mapping: Any, key: Any) -> Any:
    position = position_of(mapping.key_set, key)
    if position == ABSENT:
        raise KeyError
    cut(mapping.key_set, position, 1)
    forget_index(mapping.key_set)
    return mapping.value_list.pop(position)


@overload(".pop", Dict)
def _pop_or_default(mapping: Any, key: Any, default: Any) -> Any:
    return mapping.pop(key) if key in mapping else default


def _is_not_counter(kind: Type) -> bool:
    return isinstance(kind, Dict) and not kind.is_counter


@overload([".update", operator.ior], _is_not_counter)
def _update(mapping: Any, pairs: Any) -> Any:
    """A Counter is left out, since its `update` adds."""
    for key, value in dict(pairs).items():
        _set_item(mapping, key, value)
    return mapping


@overload(operator.or_, _is_not_counter, Dict)
def _merged(a: Any, b: Any) -> Any:
    merged = a.copy()
    merged.update(b)
    return merged


@overload(".keys", Dict)
def _keys(mapping: Any) -> Any:
    return mapping.key_set


@overload(".values", Dict)
def _values(mapping: Any) -> Any:
    return mapping.value_list


@static
def _items_kind(mapping: Any) -> Any:
    return DictItems(mapping)


@overload(".items", Dict)
def _items(mapping: Any) -> Any:
    return make(_items_kind(mapping), mapping)


@overload(len, DictItems)
def _count_of_items(items: Any) -> int:
    return len(items.mapping)


@overload(item_at, DictItems)
def _pair_at(items: Any, position: int) -> Any:
    return item_at(items.mapping.key_set, position), item_at(items.mapping.value_list, position)


@overload(operator.eq, Dict, Dict)
def _equal(a: Any, b: Any) -> Any:
    for key, value in a.items():
        if key not in b or b[key] != value:
            return False
    return len(a) == len(b)
