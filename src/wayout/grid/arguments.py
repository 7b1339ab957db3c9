"""Checks of the plain values that `Grid` and its methods are given."""

import math
from collections.abc import Iterable
from contextlib import suppress
from numbers import Real
from operator import index
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.moves import Cell

T = TypeVar("T")

_UNORDERED = frozenset({set, frozenset, dict})  # They cannot say which number is the row.


def cell_within(shape: tuple[int, ...], cell: Any, role: str) -> Cell:
    if len(shape) == 3:
        return _voxel_within(shape, cell, role)
    try:
        if type(cell) in _UNORDERED:
            raise TypeError
        row, col = cell
        row, col = index(row), index(col)
    except (TypeError, ValueError):
        raise InputError(
            f"the {role} must be (row, col), two whole numbers, not {brief(cell)}"
            + (" (goal is one cell, and goals is a list of them)" if role == "goal" else "")
        ) from None
    rows, cols = shape
    if not (0 <= row < rows and 0 <= col < cols):
        if row < 0 or col < 0:
            hint = ", and are never negative"
        else:
            hint = "; a cell is (row, col), not (x, y)" if col < rows and row < cols else ""
        raise InputError(
            f"the {role} {brief((row, col))} is outside the {rows}x{cols} grid: "
            f"rows run from 0 to {rows - 1} and columns from 0 to {cols - 1}{hint}"
        )
    return row, col


def _voxel_within(shape: tuple[int, ...], cell: Any, role: str) -> Cell:
    try:
        if type(cell) in _UNORDERED:
            raise TypeError
        layer, row, col = cell
        voxel = index(layer), index(row), index(col)
    except (TypeError, ValueError):
        raise InputError(
            f"the grid is 3-D, so the {role} must be three whole numbers, not {brief(cell)}"
        ) from None
    if not all(0 <= number < size for number, size in zip(voxel, shape, strict=True)):
        raise InputError(
            f"the {role} {brief(voxel)} is outside the {'x'.join(map(str, shape))} grid; "
            "a cell is an index into the array of costs, and is never negative"
        )
    return voxel


def cells_within(shape: tuple[int, ...], cells: Any, name: str) -> NDArray[np.int64]:
    """An array with a cell in each row, from some cells, one cell or a mask. It may be empty."""
    is_iterable = isinstance(cells, Iterable) and not isinstance(cells, str | bytes)
    listed = list(cells) if is_iterable and not hasattr(cells, "__array__") else cells
    try:
        array = np.ma.filled(listed, False) if hasattr(listed, "mask") else np.asarray(listed)
    except ValueError:
        array = np.array(None)
    if array.dtype == np.bool_ and array.shape == shape:
        return np.stack(np.unravel_index(np.flatnonzero(array), shape), 1)
    if array.size == 0:
        return np.zeros((0, len(shape)), np.int64)
    if array.dtype.kind not in "iu" or array.ndim not in (1, 2) or array.shape[-1] != len(shape):
        raise InputError(
            f"{name} must be a list of cells, or a mask of booleans of the grid's shape {shape}, "
            f"not {brief(cells)}" + "; try .astype(bool)" * (array.shape == shape)
        )
    array = array.reshape(-1, len(shape))
    for outside in array[((array < 0) | (array >= shape)).any(axis=1)][:1].tolist():
        cell_within(shape, outside, f"cell of {name}")
    return array.astype(np.int64)


def one_of(name: str, value: object, choices: tuple[T, ...]) -> T:
    for choice in choices:
        if np.isscalar(value) and value == choice:
            return choice
    raise InputError(f"{name} must be {' or '.join(map(repr, choices))}, not {brief(value)}")


def amount(name: str, value: Any) -> float:
    with suppress(OverflowError):
        if isinstance(value, Real) and 0 <= float(value) < math.inf:
            return float(value)
    raise InputError(f"{name} must be a finite number, 0 or more, not {brief(value)}")


def cell_size_of(value: Any, axes: int = 2) -> tuple[float, ...]:
    with suppress(TypeError, ValueError):
        sides = tuple(amount("", side) for side in _for_each_axis(value, axes))
        if len(sides) == axes and min(sides) >= 1e-100 and max(sides) <= 1e100:
            return sides
    each = "a height and a width" if axes == 2 else "one for each of the three axes"
    raise InputError(f"cell_size must be a number above 0, or {each}, not {brief(value)}")


def footprint_of(value: Any, axes: int) -> tuple[int, ...]:
    with suppress(TypeError, ValueError):
        sides = tuple(map(index, _for_each_axis(value, axes)))
        if len(sides) == axes and min(sides) >= 1:
            return sides
    each = "(rows, cols)" if axes == 2 else "one for each of the three axes"
    raise InputError(f"size must be a whole number, 1 or more, or {each}, not {brief(value)}")


def _for_each_axis(value: Any, axes: int) -> Any:
    return (value,) * axes if np.isscalar(value) else value
