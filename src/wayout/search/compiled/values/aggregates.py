"""The builtins that reduce an iterable to one value."""

import functools
import math
import operator
import sys
from typing import Any

from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.overloads import ANY, overload
from wayout.search.compiled.translation.value_types import FLOAT, DictItems, List, Range, Type
from wayout.search.compiled.values.iterators import ITERATOR, items_of
from wayout.search.compiled.values.sequences import TUPLE

key_of: Any = op.Generic("a key")  # The `key=` of a builtin, and an item.


@overload(key_of, types.NoneType)
def _item_itself(key: None, item: Any) -> Any:
    return item


@overload(key_of)
def _apply_key(key: Any, item: Any) -> Any:
    return key(item)


@overload(any)
def _any(iterable: Any) -> bool:
    for item in iterable:
        if item:
            return True
    return False


@overload(all)
def _all(iterable: Any) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


@overload(operator.contains, (*TUPLE, *ITERATOR, List, Range, DictItems))
def _contains(iterable: Any, value: Any) -> bool:
    for item in iterable:
        if item == value:
            return True
    return False


def _is_summed_with_compensation(iterable: Type) -> bool:
    return sys.version_info >= (3, 12) and items_of(iterable) == FLOAT


@overload(sum, _is_summed_with_compensation)
def _sum_floats(iterable: Any, start: Any = 0) -> Any:
    """Neumaier's summation, which Python uses from 3.12."""
    total, error = float(start), 0.0
    for item in iterable:
        new = total + item
        error += (total - new) + item if abs(total) >= abs(item) else (item - new) + total
        total = new
    return total + error if math.isfinite(error) else total


@overload(sum)
def _sum(iterable: Any, start: Any = 0) -> Any:
    for item in iterable:
        start = start + item
    return start


@overload(math.prod)
def _product(iterable: Any, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


@overload(math.dist)
def _distance(p: Any, q: Any) -> float:
    return math.sqrt(sum(float(a - b) ** 2 for a, b in zip(p, q, strict=True)))


@overload(functools.reduce)
def _reduce_from(function: Any, iterable: Any, total: Any) -> Any:
    for item in iterable:
        total = function(total, item)
    return total


@overload(functools.reduce)
def _reduce(function: Any, iterable: Any) -> Any:
    iterator = op.iterate(iterable)
    return _reduce_from(function, iterator, next(iterator))


def _best(iterable: Any, key: Any, is_better: Any, *default: Any) -> Any:
    """The first item that no other beats."""
    iterator = op.iterate(iterable)
    best, has_any = op.advance(iterator)
    if not has_any:
        return default[0]  # Without a default this raises, as Python does.
    best_key = key_of(key, best)
    for item in iterator:
        if is_better(item_key := key_of(key, item), best_key):
            best, best_key = item, item_key
    return best


@overload(min, ANY, ANY)
def _smaller(a: Any, b: Any) -> Any:
    return b if b < a else a


@overload(max, ANY, ANY)
def _larger(a: Any, b: Any) -> Any:
    return b if b > a else a


@overload(min, ANY, ANY)
def _least_argument(*items: Any, key: Any = None) -> Any:
    return _best(items, key, operator.lt)


@overload(max, ANY, ANY)
def _greatest_argument(*items: Any, key: Any = None) -> Any:
    return _best(items, key, operator.gt)


@overload([min, ("*", min)])
def _least(iterable: Any, *, key: Any = None) -> Any:
    return _best(iterable, key, operator.lt)


@overload([max, ("*", max)])
def _greatest(iterable: Any, *, key: Any = None) -> Any:
    return _best(iterable, key, operator.gt)


@overload(min)
def _least_or_default(iterable: Any, *, default: Any, key: Any = None) -> Any:
    return _best(iterable, key, operator.lt, default)


@overload(max)
def _greatest_or_default(iterable: Any, *, default: Any, key: Any = None) -> Any:
    return _best(iterable, key, operator.gt, default)
