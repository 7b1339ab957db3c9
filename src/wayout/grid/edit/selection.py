"""The cells that a key such as `[2, 3:9]` or `[mask]` picks out of a grid."""

from collections.abc import Callable
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.moves import Cell

_KEYS = "grid[row, col], with slices or lists of rows and columns, or grid[mask]"
_LONGEST_GAP = 8


class Selection(NamedTuple):
    """Some cells of a grid.

    Attributes:
        key: Picks them out of an unpadded array.
        shape: The shape of what it picks.
        boxes: Padded, inclusive boxes that hold them and their neighbours, but not the border.
    """

    key: tuple[Any, Any]
    shape: tuple[int, ...]
    boxes: NDArray[np.int64]
    grid_shape: tuple[int, int]

    def cell_at(self, place: tuple[int, ...]) -> Cell:
        """The cell that is at `place` in what the key picks."""
        row, col = (
            int(np.broadcast_to(numbers, self.grid_shape)[self.key][place])
            for numbers in np.indices(self.grid_shape, sparse=True)
        )
        return row, col

    def distinct_key(self) -> tuple[Any, Any]:
        """A key that picks the same cells, each only once."""
        rows, cols = self.key
        if isinstance(rows, slice) or isinstance(cols, slice):
            rows, cols = (part if isinstance(part, slice) else np.unique(part) for part in self.key)
            return rows, cols
        width = self.grid_shape[1]
        return np.divmod(np.unique(rows * width + cols), width)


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
    return Selection(cell, (), np.array([box], np.int64), shape)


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
            row_spans, col_spans = _spans(rows)[:, None], _spans(cols)
        else:
            row_spans, col_spans = (np.stack([part, part], -1) for part in (rows, cols))
        boxes = np.concatenate(np.broadcast_arrays(row_spans, col_spans), -1).reshape(-1, 4)
    except (TypeError, ValueError):
        raise InputError(f"{brief(key)} picks no cells; write {_KEYS}") from None

    limits = np.repeat(shape, 2)
    for top, _, left, _ in boxes[((boxes < 0) | (boxes >= limits)).any(axis=1)][:1].tolist():
        inside((top, left), "cell")
    boxes = np.clip(boxes.astype(np.int64) + np.array([0, 2, 0, 2]), 1, limits)
    return Selection(
        key, np.broadcast_to(False, shape)[key].shape, np.ascontiguousarray(boxes), shape
    )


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


def _spans(numbers: Any) -> NDArray[Any]:
    """The least and the greatest of each stretch of numbers that lie close together."""
    if isinstance(numbers, range) and numbers and abs(numbers.step) <= _LONGEST_GAP:
        return np.array([sorted((numbers[0], numbers[-1]))])
    return np.ravel(numbers).repeat(2).reshape(-1, 2)
