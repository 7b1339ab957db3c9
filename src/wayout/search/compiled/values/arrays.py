"""Captured NumPy arrays. They are read in place, through Numba, and every index is checked."""

import operator
from typing import Any

import numpy as np
from numba import types

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.errors import Unsupported
from wayout.search.compiled.translation.overloads import converting, intrinsic, overload, resolve
from wayout.search.compiled.translation.value_types import (
    INT,
    FixedTuple,
    NumpyScalar,
    Span,
    Type,
    tuple_of,
)
from wayout.search.compiled.values.sequences import item_at

_items_of: Any = op.Generic("an array's items")


@overload(item_at, types.Array)
def _row(array: Any, position: int) -> Any:
    return array[position]


@intrinsic(operator.getitem, types.Array, (FixedTuple, Span))
def _item(array: Type, index: Type) -> Any:
    """Numba takes only its own ints, in a tuple of a fixed length."""
    parts = [index.item] * array.ndim if isinstance(index, Span) else index
    wanted = tuple_of(
        INT if isinstance(part, NumpyScalar | types.Optional) else part for part in parts
    )
    if wanted == index:
        return None
    return converting((array, index), (array, wanted), resolve(operator.getitem, array, wanted))


@intrinsic([operator.setitem, operator.iadd, operator.isub, operator.imul], types.Array)
def _refuse_change(array: Type, *others: Type) -> Any:
    raise Unsupported("it changes something outside itself", "change a copy, made with list(...)")


@overload(".tolist", lambda kind: isinstance(kind, types.Array) and kind.ndim == 1)
def _to_list(array: Any) -> Any:
    return [item.item() for item in array]


@overload([".sum", np.sum], types.Array)
def _sum(array: Any) -> Any:
    return sum(_items_of(array))


@overload([".any", np.any], types.Array)
def _any(array: Any) -> Any:
    return any(_items_of(array))


@overload([".all", np.all], types.Array)
def _all(array: Any) -> Any:
    return all(_items_of(array))


@overload(_items_of, lambda array: array.ndim == 1)
def _items_of_row(array: Any) -> Any:
    return array


@overload(_items_of)
def _items_of_rows(array: Any) -> Any:
    for row in array:
        for item in _items_of(row):
            yield item


@overload(".item", NumpyScalar)
def _plain_number(scalar: Any) -> Any:
    return scalar.number
