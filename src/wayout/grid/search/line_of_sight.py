"""Line of sight between the centres of two cells."""

import math

from wayout._jit import inline, unsigned
from wayout.grid.cells import col_of, row_of
from wayout.grid.moves import DOWN, DOWN_LEFT, DOWN_RIGHT, LEFT, RIGHT, UP, UP_LEFT, UP_RIGHT
from wayout.grid.terrain import Terrain

_DIAGONAL_OF = (UP_LEFT, UP_RIGHT, DOWN_LEFT, DOWN_RIGHT)


@inline
def line_of_sight(terrain: Terrain, begin: int, end: int) -> bool:
    """Whether each crossing from cell to cell, on the line between two packed cells, is allowed.

    Where the line passes through a corner, that takes a diagonal step or both of the ways round it.
    """
    rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
    vertical, horizontal = DOWN if rows > 0 else UP, RIGHT if cols > 0 else LEFT
    diagonal = _DIAGONAL_OF[2 * int(rows > 0) + int(cols > 0)]
    row_step, col_step = terrain.node_steps[vertical], terrain.node_steps[horizontal]
    exits, rows, cols = terrain.exits, abs(rows), abs(cols)
    node, last = terrain.node_of(begin), terrain.node_of(end)
    lead = cols - rows  # How much sooner the line meets the next column than the next row.
    while node != last:
        if lead == 0:
            by_row = exits[node] >> vertical & exits[unsigned(node + row_step)] >> horizontal
            by_col = exits[node] >> horizontal & exits[unsigned(node + col_step)] >> vertical
            if not (exits[node] >> diagonal | by_row & by_col) & 1:
                return False
            node, lead = unsigned(node + row_step + col_step), 2 * (cols - rows)
        else:
            move = horizontal if lead > 0 else vertical
            if not exits[node] >> move & 1:
                return False
            node = terrain.neighbour(node, move)
            lead += -2 * rows if lead > 0 else 2 * cols
    return True


@inline
def line_length(begin: int, end: int) -> float:
    rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
    return math.sqrt(rows * rows + cols * cols)
