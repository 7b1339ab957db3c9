"""The cells that a key such as `[2, 3:9]` or `[mask]` picks out of a grid."""

from collections.abc import Callable
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.moves import Cell

_KEYS = {
    2: "grid[row, col], with slices or lists of rows and columns, or grid[mask]",
    3: "grid[layer, row, col], with a number, a slice or a list for all three, or grid[mask]",
}
_LONGEST_GAP = 8


class Selection(NamedTuple):
    """Some cells of a grid.

    Attributes:
        key: Picks them out of an unpadded array.
        shape: The shape of what it picks.
        boxes: Padded, inclusive boxes that hold them and the cells one move away, but not the
            border. In a volume each box lies in one layer, and has the rows of packed cells.
    """

    key: tuple[Any, ...]
    shape: tuple[int, ...]
    boxes: NDArray[np.int64]
    grid_shape: tuple[int, ...]

    def cell_at(self, place: tuple[int, ...]) -> Cell:
        """The cell that is at `place` in what the key picks."""
        return tuple(
            int(np.broadcast_to(numbers, self.grid_shape)[self.key][place])
            for numbers in np.indices(self.grid_shape, sparse=True)
        )

    def distinct_key(self) -> tuple[Any, ...]:
        """A key that picks the same cells, each only once."""
        listed = [axis for axis, part in enumerate(self.key) if not isinstance(part, slice)]
        if not listed:
            return self.key
        sizes = [self.grid_shape[axis] for axis in listed]
        flat = np.unique(np.ravel_multi_index([self.key[axis] for axis in listed], sizes))
        distinct = dict(zip(listed, np.unravel_index(flat, sizes), strict=True))
        return tuple(distinct.get(axis, part) for axis, part in enumerate(self.key))


def is_one_cell(key: Any) -> bool:
    """False for the keys that `select` reads as several cells."""
    if isinstance(key, tuple):
        return not any(map(_is_several, key))
    is_table = isinstance(key, list) and any(map(_is_several, key))
    return not (isinstance(key, slice) or key is ... or is_table or getattr(key, "ndim", 0) >= 2)


def _is_several(part: Any) -> bool:
    return isinstance(part, slice | list | range) or getattr(part, "ndim", 0) > 0


def one_cell(cell: Cell, shape: tuple[int, ...], reach: int) -> Selection:
    """`reach` is how far a move goes along an axis."""
    if len(shape) == 3 or reach > 1:
        return Selection(cell, (), _with_neighbours(np.repeat([cell], 2, 1), shape, reach), shape)
    row, col = cell
    box = max(row, 1), min(row + 2, shape[0]), max(col, 1), min(col + 2, shape[1])
    return Selection(cell, (), np.array([box], np.int64), shape)


def select(
    key: Any, shape: tuple[int, ...], reach: int, inside: Callable[[Any, str], Cell]
) -> Selection:
    """Slices work as in NumPy. A number outside the grid is an error, which `inside` raises."""
    if not isinstance(key, tuple):
        key = (key, *_everything(shape)[1:]) if isinstance(key, slice) else _masked(key, shape)
    try:
        parts = [
            range(size)[part] if isinstance(part, slice) else _whole_numbers(part)
            for part, size in zip(key, shape, strict=True)
        ]
        key = tuple(
            part if isinstance(part, slice) else numbers
            for part, numbers in zip(key, parts, strict=True)
        )
        # Lists of numbers go together, and each slice is combined with all else.
        spans = [
            _spans(part).reshape(-1, *[1] * (axis + _most_axes(parts)), 2)
            if isinstance(part, range)
            else np.stack([part, part], -1)
            for axis, part in enumerate(parts)
        ]
        boxes = np.concatenate(np.broadcast_arrays(*spans), -1).reshape(-1, 2 * len(shape))
    except (TypeError, ValueError):
        raise InputError(f"{brief(key)} picks no cells; write {_KEYS[len(shape)]}") from None

    for box in boxes[((boxes < 0) | (boxes >= np.repeat(shape, 2))).any(axis=1)][:1].tolist():
        inside(tuple(box[::2]), "cell")
    picked = np.broadcast_to(False, shape)[key].shape
    return Selection(key, picked, _with_neighbours(boxes, shape, reach), shape)


def _most_axes(parts: list[Any]) -> int:
    return max(0 if isinstance(part, range) else np.ndim(part) for part in parts)


def _with_neighbours(boxes: NDArray[Any], shape: tuple[int, ...], reach: int) -> NDArray[np.int64]:
    """From boxes with a first and a last index on each axis, the boxes of a `Selection`."""
    margins = np.tile([1 - reach, 1 + reach], len(shape))
    boxes = np.clip(boxes.astype(np.int64) + margins, 1, np.repeat(shape, 2))
    if len(shape) == 3:
        depths = boxes[:, 1] + 1 - boxes[:, 0]
        layers = np.arange(depths.sum()) + (boxes[:, 0] - (depths.cumsum() - depths)).repeat(depths)
        boxes = boxes[:, 2:].repeat(depths, axis=0)
        boxes[:, :2] += (shape[1] + 2) * layers[:, None]
    return np.ascontiguousarray(boxes)


def _everything(shape: tuple[int, ...]) -> tuple[slice, ...]:
    return (slice(None),) * len(shape)


def _masked(key: Any, shape: tuple[int, ...]) -> tuple[Any, ...]:
    if key is Ellipsis:
        return _everything(shape)
    mask = np.asarray(key)
    if mask.dtype != np.bool_ or mask.shape != shape:
        raise InputError(
            f"a mask must be booleans of the grid's shape, {shape}, "
            f"not {mask.dtype} of shape {mask.shape}; write {_KEYS[len(shape)]}"
            + "; for a list of cells, grid[tuple(zip(*cells))]"
            * (mask.shape[1:] == (len(shape),))
        )
    return np.nonzero(mask)


def _whole_numbers(part: Any) -> Any:
    if not np.ndim(part):
        return index(part)
    numbers = np.asarray(part)
    if numbers.size and numbers.dtype.kind not in "iu":
        raise TypeError
    return numbers.astype(np.int64)


def _spans(numbers: range) -> NDArray[Any]:
    """The least and the greatest of each stretch of numbers that lie close together."""
    if numbers and abs(numbers.step) <= _LONGEST_GAP:
        return np.array([sorted((numbers[0], numbers[-1]))])
    return np.array(numbers, np.int64).repeat(2).reshape(-1, 2)
