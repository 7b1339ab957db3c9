"""Counters. Where one differs from a dict, the overload here is tried first."""

import operator
from collections import Counter
from typing import Any

from wayout.search.compiled.translation.overloads import ANY, FIRST, overload
from wayout.search.compiled.translation.tables import COUNTER_DEFAULT
from wayout.search.compiled.translation.value_types import Dict, Type
from wayout.search.compiled.values.dicts import dict_of


def _is_counter(kind: Type) -> bool:
    return isinstance(kind, Dict) and kind.is_counter


@overload(Counter)
def _counter(iterable: Any = ()) -> Any:
    counts = dict_of(set(), [0][:0], COUNTER_DEFAULT)
    for item in iterable:
        counts[item] = counts[item] + 1
    return counts


@overload(Counter, Dict, order=FIRST)
def _counter_of_counts(mapping: Any) -> Any:
    return dict_of(set(mapping.key_set), list(mapping.value_list), COUNTER_DEFAULT)


@overload(operator.delitem, _is_counter, order=FIRST)
def _delete(counts: Any, key: Any) -> None:
    counts.pop(key, 0)


@overload(operator.le, _is_counter, _is_counter)
def _is_included(a: Any, b: Any) -> bool:
    return all(a[key] <= b[key] for key in a) and all(a[key] <= b[key] for key in b)


@overload(operator.ge, _is_counter, _is_counter)
def _includes(a: Any, b: Any) -> Any:
    return b <= a


@overload(operator.eq, _is_counter, _is_counter, order=FIRST)
def _equal(a: Any, b: Any) -> Any:
    """A count of 0 equals a missing key."""
    return a <= b <= a


@overload(".update", _is_counter, ANY)
def _update(counts: Any, iterable: Any) -> None:
    for key, count in Counter(iterable).items():
        counts[key] = counts[key] + count


@overload(operator.add, _is_counter, _is_counter)
def _sum(a: Any, b: Any) -> Any:
    return _positive_counts(operator.add, a, b)


@overload(operator.sub, _is_counter, _is_counter)
def _difference(a: Any, b: Any) -> Any:
    return _positive_counts(operator.sub, a, b)


@overload(operator.or_, _is_counter, _is_counter)
def _union(a: Any, b: Any) -> Any:
    return _positive_counts(max, a, b)


@overload(operator.ior, _is_counter, _is_counter, order=FIRST)
def _union_in_place(a: Any, b: Any) -> Any:
    return _replaced(a, a | b)


def _positive_counts(combine: Any, a: Any, b: Any) -> Any:
    totals = {key: combine(a[key], b[key]) for key in a.key_set | b.key_set}
    return Counter({key: count for key, count in totals.items() if count > 0})


@overload(operator.iadd, _is_counter, _is_counter, order=FIRST)
def _add_in_place(a: Any, b: Any) -> Any:
    return _replaced(a, a + b)


@overload(operator.isub, _is_counter, _is_counter, order=FIRST)
def _subtract_in_place(a: Any, b: Any) -> Any:
    return _replaced(a, a - b)


def _replaced(counts: Any, result: Any) -> Any:
    counts.key_set.clear()
    counts.value_list.clear()
    counts.update(result)
    return counts


@overload(".most_common", _is_counter)
def _most_common(counts: Any, n: Any = None) -> Any:
    pairs = sorted(counts.items(), key=lambda pair: -pair[1])
    return pairs if n is None else pairs[: max(n, 0)]


@overload(".elements", _is_counter)
def _elements(counts: Any) -> Any:
    for key, count in counts.items():
        for _ in range(count):
            yield key
