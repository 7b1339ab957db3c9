"""A stencil: a grid's neighbourhood as data, for any number of axes."""

import math
from collections.abc import Sequence
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cells import pack
from wayout.grid.moves import STEPS, Corners
from wayout.search.kernels.nodes import MOVE_BITS, START

Offset = tuple[int, ...]


class Stencil(NamedTuple):
    """The moves out of a cell. A move's number is also its bit in a cell's mask of *exits*.

    Opposite moves are listed next to each other, so the opposite of a move is `move ^ 1`.

    Attributes:
        offsets: What each move adds to a cell's coordinates.
        required: For each move, two masks of moves. The move is allowed if, for either mask, every
            cell that its moves lead to is open. Both include the move itself.
    """

    offsets: tuple[Offset, ...]
    required: NDArray[np.int64]

    @classmethod
    def of(cls, passes: dict[Offset, Sequence[Sequence[Offset]]]) -> "Stencil":
        """`passes` has, for each move, one or two alternative lists of cells that must be open."""
        offsets = tuple(passes)
        if len(offsets) > START or offsets[1::2] != tuple(map(_opposite, offsets[::2])):
            raise ValueError(f"a stencil has up to {START} moves, each followed by its opposite")
        required = [
            [sum(1 << offsets.index(cell) for cell in {move, *ways[way]}) for way in (0, -1)]
            for move, ways in passes.items()
        ]
        return cls(offsets, np.array(required, np.int64))

    @property
    def padding(self) -> int:
        """How thick the border of walls must be, so that no move leaves the array."""
        return int(np.abs(self.offsets).max())

    @property
    def exits_type(self) -> Any:
        return np.min_scalar_type((1 << len(self.offsets)) - 1)

    def lengths(self, cell_size: Sequence[float]) -> NDArray[np.float64]:
        return np.array([math.hypot(*np.multiply(offset, cell_size)) for offset in self.offsets])

    def node_steps(self, padded_shape: Sequence[int]) -> NDArray[np.int64]:
        """What each move adds to a node."""
        return _flat_steps(np.array(self.offsets, np.int64), padded_shape)

    def packed_steps(self, padded_shape: Sequence[int]) -> NDArray[np.int64]:
        """What each move adds to a packed cell."""
        offsets = np.array(self.offsets, np.int64)
        return pack(_flat_steps(offsets[:, :-1], padded_shape[:-1]), offsets[:, -1])  # type: ignore[no-any-return]

    def onward_moves(self, prunes: bool) -> NDArray[np.int64]:
        """For each move of arrival, a mask of the moves that a search need try next.

        It leaves out the move back. If `prunes`, it also leaves out moves to cells that are one
        straight step from the parent, which has already offered them a path that is as cheap. That
        is true only if cells are square, and no straight step between open cells is forbidden.
        """
        offsets = np.array(self.offsets)
        from_parent = np.abs(offsets[:, None] + offsets).sum(axis=2)
        masks = np.full(MOVE_BITS + 1, -1, np.int64)
        masks[: len(offsets)] = (from_parent > int(prunes)) @ (1 << np.arange(len(offsets)))
        return masks

    def exits(self, is_open: NDArray[np.bool_]) -> NDArray[Any]:
        """The mask of allowed moves for each cell of a padded array, without the padding."""
        padding, bit = self.padding, self.exits_type.type

        def open_at(offset: Offset) -> NDArray[np.bool_]:
            steps = zip(offset, is_open.shape, strict=True)
            return is_open[tuple(slice(padding + by, size - padding + by) for by, size in steps)]

        def all_open(mask: int) -> Any:
            cells = (open_at(cell) for move, cell in enumerate(self.offsets) if mask >> move & 1)
            return reduce(np.logical_and, cells)

        here = open_at((0,) * is_open.ndim)
        exits = np.zeros(here.shape, self.exits_type)
        for move, masks in enumerate(self.required.tolist()):
            is_allowed = reduce(np.logical_or, map(all_open, set(masks)))
            exits |= is_allowed.view(np.uint8) * bit(1 << move)
        exits *= here.view(np.uint8)
        return exits


@cache
def square_stencil(moves: int, corners: Corners) -> Stencil:
    """The first 4 or all 8 of `moves.STEPS`."""

    def passes(row: int, col: int) -> list[list[Offset]]:
        sides: list[Offset] = [(row, 0), (0, col)]
        if corners == "squeeze" or not (row and col):
            return [[]]
        return [sides] if corners == "never" else [[side] for side in sides]

    return Stencil.of({step: passes(*step) for step in STEPS[:moves]})


def _opposite(offset: Offset) -> Offset:
    return tuple(-step for step in offset)


def _flat_steps(offsets: NDArray[np.int64], shape: Sequence[int]) -> NDArray[np.int64]:
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return offsets @ np.array(strides, np.int64)
