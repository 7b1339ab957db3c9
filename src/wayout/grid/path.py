"""A path on a grid."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import Cell

_CHUNK = 4096
_SHOWN = 12


class GridPath(Sequence[Cell]):
    """An immutable sequence of `(row, col)` tuples over an `(n, 2)` array, which it takes over.

    `np.asarray(path)` is that array, read-only and not copied.
    """

    __slots__ = ("_cells", "_grid")

    def __init__(self, cells: NDArray[np.int32]) -> None:
        cells.setflags(write=False)
        self._cells = cells
        self._grid: Any = None  # Known only so that a notebook can draw the path on it.

    def __len__(self) -> int:
        return len(self._cells)

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> "GridPath": ...
    def __getitem__(self, index: int | slice) -> "Cell | GridPath":
        if isinstance(index, slice):
            return GridPath(self._cells[index])
        row, col = self._cells[operator.index(index)].tolist()
        return row, col

    def __iter__(self) -> Iterator[Cell]:
        for first in range(0, len(self), _CHUNK):
            yield from zip(*self._cells[first : first + _CHUNK].T.tolist(), strict=True)

    def __contains__(self, cell: Any) -> bool:
        try:
            row, col = cell
            return bool(((self._cells[:, 0] == row) & (self._cells[:, 1] == col)).any())
        except (TypeError, ValueError):
            return False

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        cells = self._cells.view()
        return np.asarray(cells, dtype) if copy is None else np.array(cells, dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, GridPath):
            return np.array_equal(self._cells, other._cells)
        if isinstance(other, list | tuple):
            return list(self) == list(other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return GridPath, (self._cells,)

    def _repr_png_(self) -> bytes | None:
        return None if self._grid is None else self._grid._repr_png_(self)

    def __repr__(self) -> str:
        if len(self) <= _SHOWN:
            return f"GridPath({list(self)})"
        return f"GridPath([{self[0]}, {self[1]}, ..., {self[-2]}, {self[-1]}], {len(self)} cells)"
