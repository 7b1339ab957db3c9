"""The cells that a key such as `[2, 3:9]` or `[mask]` picks out of a grid."""

from collections.abc import Callable
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.moves import Cell

_KEYS = "grid[row, col], with slices or lists of rows and columns, or grid[mask]"


class Selection(NamedTuple):
    """Some cells of a grid.

    Attributes:
        key: Picks them out of an unpadded array.
        shape: The shape of what it picks.
        boxes: Padded, inclusive boxes that hold them and their neighbours, but not the border.
        padded_rows: The rows that they are in.
    """

    key: tuple[Any, Any]
    shape: tuple[int, ...]
    boxes: NDArray[np.int64]
    padded_rows: slice | NDArray[Any]
    grid_shape: tuple[int, int]

    def cell_at(self, place: tuple[int, ...]) -> Cell:
        """The cell that is at `place` in what the key picks."""
        row, col = (
            int(np.broadcast_to(numbers, self.grid_shape)[self.key][place])
            for numbers in np.indices(self.grid_shape, sparse=True)
        )
        return row, col


def is_one_cell(key: Any) -> bool:
    """False for the keys that `select` reads as several cells."""
    if isinstance(key, tuple):
        return not any(map(_is_several, key))
    is_table = isinstance(key, list) and any(map(_is_several, key))
    return not (isinstance(key, slice) or key is ... or is_table or getattr(key, "ndim", 0) == 2)


def _is_several(part: Any) -> bool:
    return isinstance(part, slice | list | range) or getattr(part, "ndim", 0) > 0


def one_cell(cell: Cell, shape: tuple[int, int]) -> Selection:
    row, col = cell
    box = max(row, 1), min(row + 2, shape[0]), max(col, 1), min(col + 2, shape[1])
    return Selection(cell, (), np.array([box], np.int64), slice(row + 1, row + 2), shape)


def select(key: Any, shape: tuple[int, int], inside: Callable[[Any, str], Cell]) -> Selection:
    """Slices work as in NumPy. A number outside the grid is an error, which `inside` raises."""
    if not isinstance(key, tuple):
        key = (key, slice(None)) if isinstance(key, slice) else _masked(key, shape)
    try:
        rows, cols = (
            range(size)[part] if isinstance(part, slice) else _whole_numbers(part)
            for part, size in zip(key, shape, strict=True)
        )
        key = tuple(
            part if isinstance(part, slice) else numbers
            for part, numbers in zip(key, (rows, cols), strict=True)
        )
        if isinstance(rows, range) or isinstance(cols, range):
            each_row, each_col = np.ravel(_ends(rows))[:, None], np.ravel(_ends(cols))
        else:
            each_row, each_col = rows, cols
        each_row, each_col = (part.ravel() for part in np.broadcast_arrays(each_row, each_col))
    except (TypeError, ValueError):
        raise InputError(f"{brief(key)} picks no cells; write {_KEYS}") from None

    is_outside = (each_row < 0) | (each_row >= shape[0]) | (each_col < 0) | (each_col >= shape[1])
    for place in np.flatnonzero(is_outside)[:1]:
        inside((each_row[place], each_col[place]), "cell")
    picked = np.broadcast_to(False, shape)[key].shape
    if not len(each_row):
        return Selection(key, picked, np.zeros((0, 4), np.int64), slice(0, 0), shape)
    boxes = np.stack([each_row, each_row, each_col, each_col], axis=1).astype(np.int64)
    padded_rows: slice | NDArray[Any]
    if isinstance(rows, range) or isinstance(cols, range):
        boxes = np.array([[each_row.min(), each_row.max(), each_col.min(), each_col.max()]])
        padded_rows = slice(boxes[0, 0] + 1, boxes[0, 1] + 2)
    else:
        padded_rows = np.unique(each_row) + 1
    boxes = np.clip(boxes + np.array([0, 2, 0, 2]), 1, np.repeat(shape, 2))
    return Selection(key, picked, boxes, padded_rows, shape)


def _masked(key: Any, shape: tuple[int, int]) -> tuple[Any, ...]:
    if key is Ellipsis:
        return slice(None), slice(None)
    mask = np.asarray(key)
    if mask.dtype != np.bool_ or mask.shape != shape:
        raise InputError(
            f"a mask must be booleans of the grid's shape, {shape}, "
            f"not {mask.dtype} of shape {mask.shape}; write {_KEYS}"
        )
    return np.nonzero(mask)


def _whole_numbers(part: Any) -> Any:
    if not np.ndim(part):
        return index(part)
    numbers = np.asarray(part)
    if numbers.size and numbers.dtype.kind not in "iu":
        raise TypeError
    return numbers.astype(np.int64)


def _ends(numbers: Any) -> Any:
    """A slice's first and last numbers stand for it."""
    return [*numbers[:1], *numbers[-1:]] if isinstance(numbers, range) else numbers
