"""The three ways in which a cell is named.

- A caller's *cell* is `(row, col)`.
- The grid is padded with a border of walls and stored flat. A *node* is an index into those arrays,
  so a node's neighbours are at fixed offsets and no search tests for the edge.
- A *packed cell* is a padded row and column in one integer. It is the state that the kernels put in
  a frontier, because both the node and the heuristic follow from it without a division. With more
  than two axes, the row is the flat index over all axes but the last.
"""

from typing import Any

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


def pack_cell(cell: Cell) -> int:
    return (cell[0] + 1 << ROW_SHIFT) + cell[1] + 1


def pack_cells(cells: ArrayLike) -> NDArray[np.int64]:
    return pack(*(np.asarray(cells, np.int64).reshape(-1, 2).T + 1))  # type: ignore[no-any-return]


def unpack_cells(packed_cells: NDArray[np.int64]) -> NDArray[np.int32]:
    """An array with a caller's cell in each row."""
    return np.stack([row_of(packed_cells), col_of(packed_cells)], 1).astype(np.int32) - 1


def cells_in(boxes: NDArray[np.int64]) -> int:
    """The total area of some boxes. Each row is a top, bottom, left and right, all inclusive."""
    return int((boxes[:, 1] + 1 - boxes[:, 0]) @ (boxes[:, 3] + 1 - boxes[:, 2]))
