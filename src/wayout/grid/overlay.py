"""Closes some cells for one query, in a private copy of the grid's exits.

Making the copy takes one pass over the grid. It is then kept, and follows the grid's edits, so each
later query takes time in proportion to the cells that it closes. The kernels need not know of it.
"""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, unsigned
from wayout.grid.board import Board
from wayout.grid.cells import cells_in, parity_of
from wayout.grid.links import LinkSet
from wayout.grid.moves import COL_STEP, DOWN, FIRST_DIAGONAL, LEFT, RIGHT, ROW_STEP, UP
from wayout.grid.search.workspace import WorkspacePool


class Overlay:
    """`board` shares all but its exits with the grid's own."""

    def __init__(self, base: Board) -> None:
        self._base, self.exits = base, base.exits.copy()
        self.board = copy.copy(base)
        self.workspaces = WorkspacePool(self.board)
        self._nodes = np.zeros(0, np.int64)
        self._follow_base()
        # For each parity and move, the moves that cannot be made if its cell is closed.
        required, bits = base.stencil.required, 1 << np.arange(len(base.stencil.offsets))
        needs = (required[..., 0] & required[..., 1])[:, None] & bits[:, None] != 0
        self._needing = needs @ bits

    def _follow_base(self) -> None:
        base, exits = self._base, self.exits.ravel()
        vars(self.board).update(vars(base), exits=self.exits)
        self.board.exact, self.board.quick = (
            terrain.replace(exits=exits) for terrain in (base.exact, base.quick)
        )
        self.workspaces.forget_searches()

    def close(self, packed_cells: NDArray[np.int64]) -> None:
        base, board = self._base, self.board
        if board.edits != base.edits or board.links is not base.links:
            self._follow_base()
        self._nodes = base.exact.node_of(packed_cells)
        steps = base.exact.node_steps, base.exact.packed_steps
        tries_both_sides = base.corners == "cut" or base.thin_walls is not None
        _close(
            board.exact.exits,
            packed_cells,
            self._nodes,
            *steps,
            self._needing,
            *base.stencil.parity_bits,
            tries_both_sides and base.lattice.tiling == "square" and base.moves > FIRST_DIAGONAL,
        )
        if base.links:
            self._close_links(base.packing.unpack_cells(packed_cells))

    def _close_links(self, cells: NDArray[Any]) -> None:
        closed, links = set(map(tuple, cells.tolist())), self._base.links
        if any(cell in links.out_of or cell in links.heads for cell in closed):
            self.board.links = LinkSet(self._base.packing)
            for tail, head, cost in links.listed():
                if tail not in closed and head not in closed:
                    self.board.links.add(tail, head, cost)
            self.workspaces.forget_searches()

    def reopen(self) -> None:
        base = self._base.exact
        _reopen(self.board.exact.exits, base.exits, self._nodes, base.node_steps)


class OverlayPool:
    """It holds as many overlays as there have ever been such queries running at once."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._idle: list[Overlay] = []

    @contextmanager
    def closing(self, packed_cells: NDArray[np.int64]) -> Iterator[Overlay]:
        """After an error the overlay is dropped, since its exits may be in any state."""
        try:
            overlay = self._idle.pop()
        except IndexError:
            overlay = Overlay(self._board)
        overlay.close(packed_cells)
        yield overlay
        overlay.reopen()
        self._idle.append(overlay)

    def begin_edit(self) -> list[Overlay]:
        """The overlays are out of use until `end_edit`, in case Ctrl-C comes first."""
        idle, self._idle = self._idle, []
        return idle

    def end_edit(self, overlays: list[Overlay], boxes: NDArray[np.int64]) -> None:
        terrain = self._board.exact
        for overlay in overlays:
            _copy_boxes(overlay.exits.ravel(), terrain.exits, terrain.stride, boxes)
        self._idle = overlays

    def forget_searches(self) -> None:
        for overlay in self._idle:
            overlay.workspaces.forget_searches()


@kernel(steps=lambda nodes, node_steps: 2 * len(nodes) * len(node_steps))
def _close(
    exits: NDArray[Any],
    packed_cells: NDArray[Any],
    nodes: NDArray[Any],
    node_steps: NDArray[Any],
    packed_steps: NDArray[Any],
    needing: NDArray[Any],
    by_row: int,
    by_col: int,
    tries_both_sides: bool,
) -> None:
    for position in range(len(nodes)):
        exits[nodes[position]] = 0
        for move in range(len(node_steps)):
            origin = unsigned(min(max(nodes[position] - node_steps[move], 0), len(exits) - 1))
            parity = parity_of(packed_cells[position] - packed_steps[move], by_row, by_col)
            exits[origin] &= ~needing[parity, move]
    # A diagonal step that may pass on either side stays if two straight steps still go round.
    for position in range(len(nodes) if tries_both_sides else 0):
        for side in range(FIRST_DIAGONAL):
            origin = unsigned(nodes[position] + node_steps[side])
            for move in range(FIRST_DIAGONAL, 8):
                if exits[origin] & 1 << move:
                    down = DOWN if ROW_STEP[move] > 0 else UP
                    across = RIGHT if COL_STEP[move] > 0 else LEFT
                    one = _goes_round(exits, node_steps, origin, down, across)
                    if not (one or _goes_round(exits, node_steps, origin, across, down)):
                        exits[origin] &= ~(1 << move)


@inline
def _goes_round(exits: NDArray[Any], steps: NDArray[Any], node: int, first: int, then: int) -> bool:
    return bool(exits[node] & 1 << first) and bool(exits[node + steps[first]] & 1 << then)


@kernel(steps=lambda nodes, node_steps: len(nodes) * len(node_steps))
def _reopen(
    exits: NDArray[Any], original: NDArray[Any], nodes: NDArray[Any], node_steps: NDArray[Any]
) -> None:
    for node in nodes:
        exits[node] = original[node]
        for step in node_steps:
            neighbour = unsigned(min(max(node + step, 0), len(exits) - 1))
            exits[neighbour] = original[neighbour]


@kernel(steps=lambda boxes: cells_in(boxes))
def _copy_boxes(
    exits: NDArray[Any], original: NDArray[Any], stride: int, boxes: NDArray[Any]
) -> None:
    for box in range(len(boxes)):
        for row in range(boxes[box, 0], boxes[box, 1] + 1):
            for node in range(row * stride + boxes[box, 2], row * stride + boxes[box, 3] + 1):
                exits[unsigned(node)] = original[unsigned(node)]
