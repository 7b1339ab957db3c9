"""A path on a grid."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cells import Packing
from wayout.grid.directions import Directions, directions_along, turns_of
from wayout.grid.lattice import Lattice
from wayout.grid.moves import Cell

_CHUNK = 4096
_SHOWN = 12
_SQUARES = Lattice()


def array_view(array: NDArray[Any], dtype: Any, copy: bool | None) -> NDArray[Any]:
    """What `__array__` gives for an array that no caller may change."""
    view = array.view()
    view.setflags(write=False)
    return np.asarray(view, dtype) if copy is None else np.array(view, dtype, copy=copy)


class GridPath(Sequence[Cell]):
    """An immutable sequence of `(row, col)` tuples over an `(n, 2)` array, which it takes over.

    `np.asarray(path)` is that array, read-only and not copied. A volume's cells have three numbers.

    >>> import wayout
    >>> path = wayout.solve(wayout.Grid([[1, 1, 1]]), (0, 0), (0, 2)).path
    >>> path[-1], (0, 1) in path, np.asarray(path).shape
    ((0, 2), True, (3, 2))
    """

    __slots__ = ("_cells", "_grid", "_lattice")

    def __init__(
        self, cells: NDArray[np.int32], grid: Any = None, lattice: Lattice = _SQUARES
    ) -> None:
        cells.setflags(False)  # type: ignore[call-arg]  # `write=False` takes twice as long.
        self._cells = cells
        self._grid = grid  # Known only so that a notebook can draw the path on it.
        self._lattice = lattice

    def __len__(self) -> int:
        return len(self._cells)

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> "GridPath": ...
    def __getitem__(self, index: int | slice) -> "Cell | GridPath":
        if isinstance(index, slice):
            return GridPath(self._cells[index], None, self._lattice)
        return tuple(self._cells[operator.index(index)].tolist())

    def __iter__(self) -> Iterator[Cell]:
        for first in range(0, len(self), _CHUNK):
            yield from zip(*self._cells[first : first + _CHUNK].T.tolist(), strict=True)

    def __contains__(self, cell: Any) -> bool:
        try:
            matches = [axis == number for axis, number in zip(self._cells.T, cell, strict=True)]
            return bool(np.logical_and.reduce(matches).any())
        except (TypeError, ValueError):
            return False

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return array_view(self._cells, dtype, copy)

    def corners(self) -> "GridPath":
        """The ends, the cells where the path turns, and both ends of each link or longer line.

        >>> import wayout
        >>> wayout.solve(wayout.Grid([[1, 1, 1], [0, 0, 1]]), (0, 0), (1, 2)).path.corners()
        GridPath([(0, 0), (0, 2), (1, 2)])
        """
        return GridPath(self._cells[turns_of(self._cells, self._lattice)], None, self._lattice)

    def directions(self) -> Directions:
        """The path as legs, each a `direction`, a number of `steps` and an `end`.

        A move that is no step to a neighbour, such as a link or a knight's, has the direction "to".

        >>> import wayout
        >>> grid = wayout.Grid([[1, 1, 1], [0, 0, 1]])
        >>> legs = wayout.solve(grid, (0, 0), (1, 2)).path.directions()
        >>> str(legs), legs[0]
        ('right 2, down 1', Leg(direction='right', steps=2, end=(0, 2)))
        """
        return directions_along(self._cells, self._lattice)

    def _labels(self) -> tuple[str, ...]:
        """The direction of each step, for `Result.moves`."""
        return tuple(leg.direction for leg in self.directions() for _ in range(leg.steps))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, GridPath):
            return np.array_equal(self._cells, other._cells)
        if isinstance(other, list | tuple):
            return list(self) == list(other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return GridPath, (self._cells, None, self._lattice)

    def _repr_png_(self) -> bytes | None:
        return None if self._grid is None else self._grid._repr_png_(self)

    def __repr__(self) -> str:
        if len(self) <= _SHOWN:
            return f"GridPath({list(self)})"
        return f"GridPath([{self[0]}, {self[1]}, ..., {self[-2]}, {self[-1]}], {len(self)} cells)"


def path_from(packing: Packing, lattice: Lattice, written: NDArray[np.int32]) -> GridPath:
    """The path that a kernel has written."""
    return GridPath(packing.cells_of_path(written), None, lattice)
