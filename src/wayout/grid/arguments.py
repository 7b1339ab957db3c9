"""Checks of the plain values that `Grid` and its methods are given."""

import math
from contextlib import suppress
from numbers import Real
from operator import index
from typing import Any, TypeVar

import numpy as np

from wayout._core.errors import InputError, brief
from wayout.grid.moves import Cell

T = TypeVar("T")

_UNORDERED = frozenset({set, frozenset, dict})  # They cannot say which number is the row.


def cell_within(shape: tuple[int, int], cell: Any, role: str) -> Cell:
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


def cell_size_of(value: Any) -> tuple[float, float]:
    with suppress(TypeError, ValueError):
        height, width = (amount("", side) for side in _pair(value))
        if min(height, width) >= 1e-100 and max(height, width) <= 1e100:
            return height, width
    raise InputError(
        f"cell_size must be a number above 0, or a height and a width, not {brief(value)}"
    )


def footprint_of(value: Any) -> tuple[int, int]:
    with suppress(TypeError, ValueError):
        rows, cols = map(index, _pair(value))
        if min(rows, cols) >= 1:
            return rows, cols
    raise InputError(f"size must be a whole number, 1 or more, or (rows, cols), not {brief(value)}")


def _pair(value: Any) -> Any:
    return (value, value) if np.isscalar(value) else value
