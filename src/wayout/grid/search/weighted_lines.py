"""What a straight line costs where costs vary: the integral of the cells that it crosses."""

import math

from wayout._jit import inline, record, unsigned
from wayout.grid.cells import col_of, row_of
from wayout.grid.search.segments import sign
from wayout.grid.terrain import Terrain


@record
class WeightedLines:
    """Lines run between the centres of packed cells. Walls are the job of `line_of_sight`."""

    terrain: Terrain
    height: float
    width: float

    @inline
    def length(self, begin: int, end: int) -> float:
        down = (row_of(end) - row_of(begin)) * self.height
        across = (col_of(end) - col_of(begin)) * self.width
        return math.sqrt(down * down + across * across)

    @inline
    def cost(self, begin: int, end: int) -> float:
        """It walks from cell to cell, as in Amanatides and Woo (1987).

        Distance along the line is counted in units that put every crossing at a whole number.
        """
        rows, cols = row_of(end) - row_of(begin), col_of(end) - col_of(begin)
        row_step, col_step = sign(rows) * self.terrain.stride, sign(cols)
        half_row, half_col = max(abs(cols), 1), max(abs(rows), 1)
        whole = 2 * half_row * half_col
        next_row, next_col = half_row if rows else whole, half_col if cols else whole
        node, done, mean, share = self.terrain.node_of(begin), 0, 0.0, 1 / whole
        while done < whole:
            crossing = min(next_row, next_col, whole)
            mean += self.terrain.costs[unsigned(node)] * ((crossing - done) * share)
            in_row, in_col, done = int(crossing == next_row), int(crossing == next_col), crossing
            node += in_row * row_step + in_col * col_step
            next_row, next_col = next_row + 2 * half_row * in_row, next_col + 2 * half_col * in_col
        return mean * self.length(begin, end)
