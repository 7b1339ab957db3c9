"""How the arcs of a grid's hierarchy turn back into cells.

Unpacking a shortcut waits for memory at every level. So in place of its two halves, an arc holds
what the path needs of it wherever that fits in the same 64 bits:

- An original arc holds a *segment*: its row and column offsets.
- A shortcut of few steps holds a *walk*: its moves, from its owner on, and their count.

In both, the first number is negative, which tells `Unpacker` that it need go no deeper.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.graph.ch.dynamic_graph import NO_ARC
from wayout.graph.ch.hierarchy import Hierarchy
from wayout.grid.cells import col_of, pack, row_of
from wayout.grid.index.subgoals import MOVE_BY_SIGNS, SubgoalGraph, steps_in
from wayout.grid.moves import STEPS
from wayout.grid.search.segments import sign, write_cell, write_segment
from wayout.search.kernels.growth import chunks

_SIGN = 1 << 31
_ROWS_BIAS = -(1 << 30)  # It is added to a segment's row offset.
_FIRST_SEGMENT = -_SIGN + (1 << 28)  # A lower first number is a walk's. No grid is so tall.
_COUNT_BITS = 5
_MOVES_BITS = 55


@record
class CellWriter:
    """Writes the segments and walks that `Unpacker` finds as cells."""

    subgoals: SubgoalGraph
    packed_steps: NDArray[np.int64]
    move_bits: int
    packed_cell: int = 0  # The last cell that was written,
    position: int = 0  # and its position in the path.

    @classmethod
    def on(cls, subgoals: SubgoalGraph) -> "CellWriter":
        steps = pack(*np.array(STEPS, np.int64).T)
        return cls(subgoals, steps, 3 if subgoals.has_diagonals else 2)

    @inline
    def begin(self, path: NDArray[Any], node: int) -> None:
        self.go_to(path, self.subgoals.packed_cells[node])

    @inline
    def follow(self, path: NDArray[Any], first: int, second: int, is_downward: bool) -> None:
        if first >= _FIRST_SEGMENT:
            step = pack(first - _ROWS_BIAS, second)
            self.go_to(path, self.packed_cell - step if is_downward else self.packed_cell + step)
            return
        moves, count = _read_walk(first, second)
        position, cell = self.position, self.packed_cell
        for step in range(count):
            cell += self.packed_steps[self.move_of(moves, count, step, is_downward)]
            write_cell(path, position + 1 + step, cell)
        self.position, self.packed_cell = position + count, cell

    @inline
    def go_to(self, path: NDArray[Any], end: int) -> None:
        has_diagonals = self.subgoals.has_diagonals
        self.position = write_segment(path, self.position, self.packed_cell, end, has_diagonals)
        self.packed_cell = end

    @inline
    def move_of(self, moves: int, count: int, step: int, is_downward: bool) -> int:
        """One step of a walk, which is followed backwards if `is_downward`."""
        place = count - 1 - step if is_downward else step
        move = moves >> self.move_bits * place & (1 << self.move_bits) - 1
        return unsigned(move ^ int(is_downward))

    @inline
    def moves_of(self, first: int, second: int, is_downward: bool) -> tuple[int, int]:
        """The moves that `follow` makes for a short segment or a walk, and their count."""
        moves = count = 0
        if first < _FIRST_SEGMENT:
            stored, count = _read_walk(first, second)
            if not is_downward:
                return stored, count
            for step in range(count):
                moves |= self.move_of(stored, count, step, True) << self.move_bits * step
            return moves, count
        direction = -1 if is_downward else 1
        rows, cols = direction * (first - _ROWS_BIAS), direction * second
        while rows != 0 or cols != 0:
            down, right = sign(rows), sign(cols) if self.subgoals.has_diagonals or rows == 0 else 0
            moves |= MOVE_BY_SIGNS[3 * (down + 1) + right + 1] << self.move_bits * count
            rows, cols, count = rows - down, cols - right, count + 1
        return moves, count


@inline
def _read_walk(first: int, second: int) -> tuple[int, int]:
    bits = (first + _SIGN << 32) + second + _SIGN
    return bits >> _COUNT_BITS, bits & (1 << _COUNT_BITS) - 1


def store_walks(hierarchy: Hierarchy, subgoals: SubgoalGraph) -> None:
    """Replace the halves of the original arcs and of the short shortcuts."""
    writer = CellWriter.on(subgoals)
    for chunk in chunks(len(hierarchy.halves)):
        _store_walks(hierarchy, writer, chunk.start, chunk.stop)


def halves_without_walks(hierarchy: Hierarchy, subgoals: SubgoalGraph) -> NDArray[np.int32]:
    """A copy of the halves, with those of the short shortcuts found again."""
    halves, writer = hierarchy.halves.copy(), CellWriter.on(subgoals)
    for chunk in chunks(hierarchy.node_count):
        _find_halves(hierarchy, writer, halves, chunk.start, chunk.stop)
    return halves


@kernel(steps=lambda first, end: 20 * (end - first))
def _store_walks(hierarchy: Hierarchy, writer: CellWriter, first: int, end: int) -> None:
    """A shortcut's halves come before it, and are shorter, so they are done already."""
    halves, cells = hierarchy.halves, writer.subgoals.packed_cells
    most_steps = _MOVES_BITS // writer.move_bits
    for arc in range(first, end):
        one, other = halves[arc, 0], halves[arc, 1]
        if one < 0:
            halves[arc, 0] = _ROWS_BIAS + row_of(cells[other]) - row_of(cells[~one])
            halves[arc, 1] = col_of(cells[other]) - col_of(cells[~one])
        elif steps_in(hierarchy.upward.costs[arc])[0] <= most_steps:
            down, count = writer.moves_of(halves[one, 0], halves[one, 1], True)
            up, more = writer.moves_of(halves[other, 0], halves[other, 1], False)
            bits = (down | up << writer.move_bits * count) << _COUNT_BITS | count + more
            halves[arc, 0], halves[arc, 1] = (bits >> 32) - _SIGN, unsigned(bits) - _SIGN


@kernel(steps=lambda first, end: 100 * (end - first))
def _find_halves(
    hierarchy: Hierarchy, writer: CellWriter, halves: NDArray[Any], first: int, end: int
) -> None:
    """The node that a shortcut bypasses is the highest of the subgoals inside its walk."""
    subgoals, upward = writer.subgoals, hierarchy.upward
    for owner in range(first, end):
        for arc in upward.arcs(owner):
            if halves[arc, 0] < _FIRST_SEGMENT:
                moves, count = _read_walk(halves[arc, 0], halves[arc, 1])
                cell, via = subgoals.packed_cells[owner], 0
                for step in range(count - 1):
                    cell += writer.packed_steps[writer.move_of(moves, count, step, False)]
                    via = max(via, subgoals.subgoal_at[subgoals.node_of(cell)])
                halves[arc, 0] = halves[arc, 1] = NO_ARC
                for half in upward.arcs(via):
                    if upward.heads[half] == owner:
                        halves[arc, 0] = half
                    if upward.heads[half] == upward.heads[arc]:
                        halves[arc, 1] = half
