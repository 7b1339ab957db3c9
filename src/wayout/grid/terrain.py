"""The map as a kernel sees it."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import MixedArray, inline, int_at, record, unsigned
from wayout.grid.cells import node_of, pack
from wayout.grid.stencil import Stencil

MIXED = -1.0  # The `common_cost` of a terrain whose cells differ.


@record
class Terrain:
    """What each cell costs, and which of the stencil's moves lead out of it."""

    costs: MixedArray
    exits: NDArray[Any]  # A bit for each move. None leads into a wall or off the grid.
    node_steps: NDArray[np.int64]  # For each move: what it adds to a node,
    packed_steps: NDArray[np.int64]  # what it adds to a packed cell,
    lengths: NDArray[np.float64]  # and how long it is.
    onward_moves: NDArray[np.int64]  # See `Stencil.onward_moves`.
    unrolled_steps: tuple[int, ...]  # `node_steps` again. A loop over a tuple is unrolled.
    stride: int
    common_cost: float = MIXED  # What a step of length 1 costs, if that is the same everywhere.
    unit_costs: bool = False  # Take every cell's cost as 1, which saves reading it.
    mean_costs: bool = False  # A step pays the mean of its two cells, not the cell that it enters.
    backwards: bool = False  # The search runs against the direction of travel.

    @classmethod
    def of(
        cls, costs: NDArray[Any], exits: NDArray[Any], stencil: Stencil, cell_size: Sequence[float]
    ) -> "Terrain":
        """A terrain over these padded arrays, which it shares with the caller."""
        steps = stencil.node_steps(costs.shape), stencil.packed_steps(costs.shape)
        lengths = stencil.lengths(cell_size)
        onward = stencil.onward_moves(prunes=len(set(cell_size)) == 1)
        return cls(
            costs.ravel(),
            exits.ravel(),
            *steps,
            lengths,
            onward,
            tuple(steps[0].tolist()),
            costs.shape[-1],
        )

    def replace(self, **changes: Any) -> "Terrain":
        return dataclasses.replace(self, **changes)

    def as_whole(self) -> "WholeTerrain":
        return WholeTerrain(*self._fields())

    def as_real(self) -> "Terrain":
        return Terrain(*self._fields())

    def _fields(self) -> list[Any]:
        return [getattr(self, field.name) for field in dataclasses.fields(self)]

    @inline
    def node_of(self, packed_cell: Any) -> Any:
        return node_of(packed_cell, self.stride)

    @inline
    def packed_cell_of(self, node: int) -> Any:
        row = unsigned(node) // unsigned(self.stride)
        return pack(row, node - row * self.stride)

    @inline
    def neighbour(self, node: int, move: int) -> int:
        return unsigned(node + self.node_steps[move])

    @inline
    def paid_node(self, node: int, move: int) -> int:
        """The cell that the traveller enters. In a backward search it is the one being expanded."""
        neighbour = self.neighbour(node, move)
        return node if self.backwards else neighbour

    @inline
    def cost_per_length(self, node: int, move: int) -> Any:
        if self.mean_costs:
            return 0.5 * self.costs[node] + 0.5 * self.costs[self.neighbour(node, move)]
        return self.costs[self.paid_node(node, move)]

    @inline
    def step_length(self, move: int) -> Any:
        return self.lengths[move]

    @inline
    def step_cost(self, node: int, move: int) -> Any:
        return self.lengths[move] * self.cost_per_length(node, move)


@record
class WholeTerrain(Terrain):
    """A terrain whose steps are 1 long and cost small integers, so a search needs no floats."""

    @inline
    def step_length(self, move: int) -> Any:
        return 1

    @inline
    def step_cost(self, node: int, move: int) -> Any:
        return int_at(self.costs, self.paid_node(node, move))
