"""A stencil: a grid's neighbourhood as data, for any number of axes."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cells import pack
from wayout.search.kernels.nodes import MOVE_BITS, START

Offset = tuple[int, ...]

# For each move, one or two alternative lists of cells that must be open. With none, it is no move.
Passes = dict[Offset, Sequence[Sequence[Offset]]]

NEVER_OPEN = 1 << 32  # In a mask of `required`, this bit forbids the move.


class Stencil(NamedTuple):
    """The moves out of a cell. A move's number is also its bit in a cell's mask of *exits*.

    Opposite moves are listed next to each other, so the opposite of a move is `move ^ 1`. On a hex
    map the moves depend on a cell's *parity*: whether its row, or its column, is even or odd.

    Attributes:
        offsets: What each move adds to a cell's coordinates.
        required: For each parity and move, two masks of moves. The move is allowed if, for either
            mask, every cell that its moves lead to is open. Both include the move itself.
        parity_axis: The axis whose coordinate gives a cell's parity, if that matters.
    """

    offsets: tuple[Offset, ...]
    required: NDArray[np.int64]
    parity_axis: int | None = None

    @classmethod
    def of(
        cls, passes: Passes, odd_passes: Passes | None = None, parity_axis: int | None = None
    ) -> "Stencil":
        offsets = tuple(passes)
        if len(offsets) > START or offsets[1::2] != tuple(map(_opposite, offsets[::2])):
            raise ValueError(f"a stencil has up to {START} moves, each followed by its opposite")

        def masks(move: Offset, ways: Sequence[Sequence[Offset]]) -> list[int]:
            bits = [sum(1 << offsets.index(cell) for cell in {move, *way}) for way in ways]
            return [bits[0], bits[-1]] if bits else [NEVER_OPEN] * 2

        required = [
            [masks(move, each[move]) for move in offsets] for each in (passes, odd_passes or passes)
        ]
        return cls(offsets, np.array(required, np.int64), parity_axis)

    @property
    def is_allowed(self) -> NDArray[np.bool_]:
        """For each parity, which moves it has at all."""
        return self.required[..., 0] != NEVER_OPEN  # type: ignore[no-any-return]

    @property
    def parity_bits(self) -> tuple[int, int]:
        """The arguments of `cells.parity_of`."""
        return int(self.parity_axis == 0), int(self.parity_axis == 1)

    @property
    def padding(self) -> int:
        """How far a move reaches along any axis."""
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

    def exits(self, is_open: NDArray[np.bool_], first_parity: int = 0) -> NDArray[Any]:
        """The mask of allowed moves for each cell of an array, without a margin of `padding`."""
        padding, bit = self.padding, self.exits_type.type

        def open_at(offset: Offset) -> NDArray[np.bool_]:
            steps = zip(offset, is_open.shape, strict=True)
            return is_open[tuple(slice(padding + by, size - padding + by) for by, size in steps)]

        def all_open(mask: int, part: Any) -> Any:
            cells = (cell for move, cell in enumerate(self.offsets) if mask >> move & 1)
            return reduce(np.logical_and, (open_at(cell)[part] for cell in cells))

        here = open_at((0,) * is_open.ndim)
        exits = np.zeros(here.shape, self.exits_type)
        for parity, part in self._parts(first_parity):
            for move, masks in enumerate(self.required[parity].tolist()):
                if NEVER_OPEN not in masks:
                    ways = (all_open(mask, part) for mask in set(masks))
                    exits[part] |= reduce(np.logical_or, ways).view(np.uint8) * bit(1 << move)
        exits *= here.view(np.uint8)
        return exits

    def _parts(self, first_parity: int) -> list[tuple[int, Any]]:
        """Each parity, with the key that picks its cells out of an array."""
        if self.parity_axis is None:
            return [(0, ...)]
        before = (slice(None),) * self.parity_axis
        return [(first ^ first_parity, (*before, slice(first, None, 2))) for first in (0, 1)]


def _opposite(offset: Offset) -> Offset:
    return tuple(-step for step in offset)


def _flat_steps(offsets: NDArray[np.int64], shape: Sequence[int]) -> NDArray[np.int64]:
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return offsets @ np.array(strides, np.int64)
