"""Works out which moves lead out of each cell: for a whole grid, or around an edit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import MixedArray, kernel, unsigned
from wayout.grid.cells import cells_in, inner, pack, parity_of
from wayout.grid.costs import bands, is_open, wall_of
from wayout.grid.stencil import NEVER_OPEN, Stencil

LARGE_BOX = 4096  # From this many cells, NumPy's vector operations are faster than the kernel.


def all_exits(costs: NDArray[Any], stencil: Stencil) -> NDArray[Any]:
    """Each padded cell's mask of exits."""
    exits = np.zeros(costs.shape, stencil.exits_type)
    _fill_box(exits, costs, stencil, [slice(1, size + 1) for size in inner(costs).shape])
    return exits


def refresh_exits(
    exits: NDArray[Any],
    costs: NDArray[Any],
    stencil: Stencil,
    steps: tuple[int, ...],
    boxes: NDArray[np.int64],
) -> None:
    """Each box is a top, bottom, left and right, inclusive, in the rows that packed cells have.

    `steps` has what each move adds to a node.
    """
    if len(boxes) == 1 and costs.ndim == 2:
        top, bottom, left, right = boxes[0].tolist()
        if (bottom + 1 - top) * (right + 1 - left) >= LARGE_BOX:
            _fill_box(exits, costs, stencil, [slice(top, bottom + 1), slice(left, right + 1)])
            return
    rules = steps, stencil.required, *stencil.parity_bits
    _refresh_cells(exits.ravel(), costs.ravel(), wall_of(costs), costs.shape[-1], boxes, *rules)


def _fill_box(exits: NDArray[Any], costs: NDArray[Any], stencil: Stencil, box: list[slice]) -> None:
    beyond = stencil.padding - 1  # How far a move can reach past the border.
    for band in bands(*exits[tuple(box)].shape):
        part = [slice(box[0].start + band.start, box[0].start + band.stop), *box[1:]]
        wanted = [(side.start - 1 - beyond, side.stop + 1 + beyond) for side in part]
        around = is_open(costs[tuple(slice(max(first, 0), end) for first, end in wanted)])
        if beyond:
            ends = zip(wanted, costs.shape, strict=True)
            around = np.pad(around, [(max(-a, 0), max(b - size, 0)) for (a, b), size in ends])
        exits[tuple(part)] = stencil.exits(around, (part[stencil.parity_axis or 0].start - 1) & 1)


@kernel(steps=lambda boxes, steps: len(steps) * cells_in(boxes) / 4)
def _refresh_cells(
    exits: NDArray[Any],
    costs: MixedArray,
    wall: float,
    stride: int,
    boxes: NDArray[Any],
    steps: tuple[int, ...],
    required: NDArray[Any],
    by_row: int,
    by_col: int,
) -> None:
    for box in range(len(boxes)):
        for row in range(boxes[box, 0], boxes[box, 1] + 1):
            last_surroundings, mask = -1, 0
            for col in range(boxes[box, 2], boxes[box, 3] + 1):
                node, blocked = unsigned(row * stride + col), NEVER_OPEN
                parity = parity_of(pack(row, col), by_row, by_col)
                for move in range(len(steps)):
                    # A move that reaches past the border reads a corner of it instead.
                    neighbour = min(max(node + steps[move], 0), len(exits) - 1)
                    blocked |= int(costs[unsigned(neighbour)] >= wall) << move
                if 2 * blocked + parity != last_surroundings:  # Most cells of a box have the same.
                    last_surroundings, mask = 2 * blocked + parity, 0
                    for move in range(len(steps)):
                        one, other = required[parity, move, 0], required[parity, move, 1]
                        mask |= int(min(blocked & one, blocked & other) == 0) << move
                exits[node] = mask if costs[node] < wall else 0
