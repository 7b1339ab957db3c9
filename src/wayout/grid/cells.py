"""The three ways in which a cell is named.

- A caller's *cell* is `(row, col)`, or `(layer, row, col)` in a volume.
- The grid is padded with a border of walls and stored flat. A *node* is an index into those arrays,
  so a node's neighbours are at fixed offsets and no search tests for the edge.
- A *packed cell* is a padded row and column in one integer. It is the state that the kernels put in
  a frontier, because both the node and the heuristic follow from it without a division. With more
  than two axes, the row is the flat index over all axes but the last.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout._jit import inline, unsigned
from wayout.grid.moves import Cell

ROW_SHIFT = 32


@inline
def pack(row: Any, col: Any) -> Any:
    """The packed cell with this padded row and column."""
    return (row << ROW_SHIFT) + col


@inline
def row_of(packed_cell: Any) -> Any:
    return packed_cell >> ROW_SHIFT


@inline
def col_of(packed_cell: Any) -> Any:
    return unsigned(packed_cell)


@inline
def node_of(packed_cell: Any, stride: int) -> Any:
    return unsigned(row_of(packed_cell) * stride + col_of(packed_cell))


@inline
def parity_of(packed_cell: Any, by_row: int, by_col: int) -> Any:
    """1 if the caller's row, or column, is odd. See `Stencil.parity_bits`."""
    return (row_of(packed_cell) + 1) & by_row | (packed_cell + 1) & by_col


def pack_cell(cell: Cell) -> int:
    return (cell[0] + 1 << ROW_SHIFT) + cell[1] + 1


def pack_cells(cells: ArrayLike) -> NDArray[np.int64]:
    return pack(*(np.asarray(cells, np.int64).reshape(-1, 2).T + 1))  # type: ignore[no-any-return]


def unpack_cells(packed_cells: NDArray[np.int64]) -> NDArray[np.int32]:
    """An array with a caller's cell in each row."""
    return np.stack([row_of(packed_cells), col_of(packed_cells)], 1).astype(np.int32) - 1


class Packing(NamedTuple):
    """The same conversions for any grid. `height` is a volume's padded rows in a layer, or 0."""

    height: int = 0

    def pack_cell(self, cell: Cell) -> int:
        if self.height:
            return pack_cell(((cell[0] + 1) * self.height + cell[1], cell[2]))
        return pack_cell(cell)

    def pack_cells(self, cells: ArrayLike) -> NDArray[np.int64]:
        if not self.height:
            return pack_cells(cells)
        layers, rows, cols = np.asarray(cells, np.int64).reshape(-1, 3).T + 1
        return pack(layers * self.height + rows, cols)  # type: ignore[no-any-return]

    def unpack_cells(self, packed_cells: NDArray[np.int64]) -> NDArray[np.int32]:
        return self.cells_of_path(unpack_cells(packed_cells))

    def cells_of_path(self, written: NDArray[np.int32]) -> NDArray[np.int32]:
        """Kernels write a path as rows and columns, even in a volume."""
        if not self.height:
            return written
        layers, rows = np.divmod(written[:, 0], self.height)
        return np.stack([layers - 1, rows, written[:, 1]], 1)


def inner(padded: NDArray[Any]) -> NDArray[Any]:
    """A view without the border."""
    return padded[1:-1, 1:-1] if padded.ndim == 2 else padded[1:-1, 1:-1, 1:-1]


def cells_in(boxes: NDArray[np.int64]) -> int:
    """The total area of some boxes. Each row is a top, bottom, left and right, all inclusive."""
    return int((boxes[:, 1] + 1 - boxes[:, 0]) @ (boxes[:, 3] + 1 - boxes[:, 2]))
