"""Keeps the JPS+ table up to date. Only the rows and columns of an edit are measured again."""

import threading
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wayout.grid.board import Board
from wayout.grid.search.jps import JumpPointMethod
from wayout.grid.search.jps_plus import JPSPlusMethod
from wayout.grid.search.jps_rules import forcing_moves
from wayout.grid.search.jump_distances import JumpDistances, measure
from wayout.search.budget import Budget

COLUMN_WEIGHT = 4  # Down a column, each cell is in another cache line.
MOST_BOXES = 256
DIAGONAL_SECONDS_PER_CELL = 3e-8


class JumpTable:
    """`stale_cells` is about how many cells must be measured before `method` may be used.

    One edit can change diagonal distances all over the map, so it drops `with_diagonals` whole.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self._measuring = threading.Lock()
        self._unfinished: Iterator[object] | None = None
        self.with_diagonals: JPSPlusMethod | None = None
        self._mark_all_stale()

    @cached_property
    def _distances(self) -> JumpDistances:
        return JumpDistances.unmeasured(self._board.costs.shape)

    @cached_property
    def method(self) -> JumpPointMethod:
        return JumpPointMethod(self._distances, self._board.corners)

    def _mark_all_stale(self) -> None:
        rows, stride = self._board.costs.shape[-2:]
        self._stale = [(range(1, rows - 1), range(1, stride - 1))]
        self.stale_cells = rows * stride

    def mark_stale(self, boxes: NDArray[np.int64]) -> None:
        self._unfinished = self.with_diagonals = None
        rows, stride = self._board.costs.shape[-2:]
        if self.stale_cells == rows * stride:
            return
        for top, bottom, left, right in boxes[:MOST_BOXES].tolist():
            lines = range(top, bottom + 1), range(left, right + 1)
            if lines not in self._stale:
                self._stale.append(lines)
                crossed = len(lines[0]) * stride + COLUMN_WEIGHT * len(lines[1]) * rows
                self.stale_cells += crossed // 2 + 1  # Each in two of the four directions.
        if self.stale_cells >= rows * stride or max(len(boxes), len(self._stale)) > MOST_BOXES:
            self._mark_all_stale()

    def refresh(self, budget: Budget) -> bool:
        """Measure what is stale. Return False if the time ran out; the next call goes on."""
        board = self._board
        with self._measuring:
            distances, stops = self._distances, forcing_moves(board.corners)
            slices = self._unfinished or chain.from_iterable(
                measure(distances, board.exits, stops, *lines) for lines in self._stale
            )
            self._unfinished = None  # After Ctrl-C, the generators are spent and must begin again.
            for _ in slices:
                if budget.is_late():
                    self._unfinished = slices
                    return False
            self._stale, self.stale_cells = [], 0
        return True

    def complete(self, budget: Budget) -> None:
        """Measure the diagonals too, unless the time runs out first."""
        if self.with_diagonals is None and self.refresh(budget):
            if budget.seconds_left() < DIAGONAL_SECONDS_PER_CELL * self._board.costs.size:
                return
            with self._measuring:
                if self.with_diagonals is None:  # Another thread may have just made it.
                    self.with_diagonals = JPSPlusMethod(self._distances, self._board)
