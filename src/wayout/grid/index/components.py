"""Connected components: no path leads from a cell to one with another label."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, lowest_bit, unsigned
from wayout.grid.board import Board
from wayout.grid.kernels.terrain import Terrain
from wayout.grid.moves import LEFT, UP, UP_LEFT, UP_RIGHT

SLICE = 1 << 22

UNLABELLED = np.zeros(0, np.uint32)

_ABOVE = 1 << UP
_ABOVE_OR_ASLANT = _ABOVE | 1 << UP_LEFT | 1 << UP_RIGHT


def label_components(board: Board) -> NDArray[np.uint32]:
    """For each padded cell, the first cell of its component."""
    cells = board.costs.size
    labels = np.empty(cells, np.uint32)
    # Unless it squeezes between walls, a diagonal step joins nothing that straight ones do not.
    upward = _ABOVE_OR_ASLANT if board.corners == "squeeze" else _ABOVE
    for first in range(0, cells, SLICE):
        _join(board.exact, upward, labels, first, min(first + SLICE, cells))
    if board.links:  # A one-way link joins its ends too, so equal labels promise no path.
        ends = np.array([link[:2] for link in board.links.listed()]) + 1
        _join_pairs(labels, ends @ (board.exact.stride, 1))
    for first in range(0, cells, SLICE):
        _flatten(labels, first, min(first + SLICE, cells))
    return labels


@kernel
def _join(terrain: Terrain, upward: int, labels: NDArray[Any], first: int, end: int) -> None:
    """Union-find, in reading order. A label always points to the same cell or an earlier one."""
    label = labels[first - 1] if first else 0
    for place in range(first, end):
        cell = unsigned(place)
        exits = terrain.exits[cell]
        labels[cell] = label = label if exits >> LEFT & 1 else cell
        exits &= upward
        while exits:
            above = terrain.neighbour(cell, lowest_bit(exits))
            exits &= exits - 1
            if labels[above] != label:
                labels[cell] = label = _unite(labels, label, labels[above])


@kernel
def _join_pairs(labels: NDArray[Any], pairs: NDArray[Any]) -> None:
    for pair in range(len(pairs)):
        _unite(labels, pairs[pair, 0], pairs[pair, 1])


@inline
def _unite(labels: NDArray[Any], one: int, other: int) -> int:
    one, other = _root(labels, one), _root(labels, other)
    labels[max(one, other)] = min(one, other)
    return min(one, other)


@inline
def _root(labels: NDArray[Any], cell: int) -> int:
    cell = unsigned(cell)
    while labels[cell] != cell:
        labels[cell] = labels[labels[cell]]
        cell = labels[cell]
    return cell


@kernel
def _flatten(labels: NDArray[Any], first: int, end: int) -> None:
    for cell in range(first, end):
        labels[unsigned(cell)] = labels[labels[unsigned(cell)]]
